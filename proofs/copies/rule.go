package copies

// Let c_v = 2 − s_v, and for a product of moves let d_v be its exits from v less its
// entries to v. No tree has d_v above c_v. Take m to be a path from state 0 to each v
// with c_v = 1, and −c_v paths back from each v with c_v < 0. Then for any tree T the
// moves of m·T split into Σ c_v walks from state 0, of which c_v − d_v(T) end at v.
// Hold in state 0 until each walk must begin, and output the root of T. The chance is
// T's weight times a factor that all trees share.

import (
	"context"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/proofs/search"
)

// Rule builds a rule with c.Copies copies, which has a stop for each spanning tree.
// It runs no search: the answer is only the form in which rules are saved.
func (c *Count) Rule(ctx context.Context) (search.Answer, error) {
	n := len(c.Sinks)
	if n > search.MaxStates {
		return search.Answer{}, job.Limit("a rule has at most %d states, not %d", search.MaxStates, n)
	}
	a := search.Answer{Problem: search.Problem{States: n, Copies: c.Copies, Class: search.General}, Verdict: search.Possible}
	for i, targets := range c.graph {
		for _, j := range targets {
			a.Support = append(a.Support, search.Edge{From: i, To: j})
		}
	}
	g := make(digraph.Graph, n)
	for _, e := range a.Moves() {
		g[e.From] = append(g[e.From], e.To)
	}
	shared, trees := c.shared(g), arbor.Unweighted(g)
	for root := range n {
		for tree := range trees.Trees(root) {
			if len(a.Rule) == search.MaxTrees {
				return search.Answer{}, job.Limit("a rule needs a stop for each spanning tree, and the graph has too many trees: over %d", search.MaxTrees)
			}
			moves := slices.Clone(shared)
			for i, parent := range tree {
				if i != root {
					moves[i] = append(slices.Clip(moves[i]), parent)
				}
			}
			a.Rule = append(a.Rule, search.Stop{Paths: split(moves, c.Copies), Output: root, Weight: big.NewRat(1, 1)})
			for _, walk := range a.Rule[len(a.Rule)-1].Paths {
				a.Horizon = max(a.Horizon, len(walk)-1)
			}
		}
	}
	for _, stop := range a.Rule {
		for k, walk := range stop.Paths {
			stop.Paths[k] = append(make([]int, a.Horizon+1-len(walk), a.Horizon+1), walk...)
		}
	}
	if err := a.Validate(); err != nil {
		return search.Answer{}, err
	}
	return a, ctx.Err()
}

// shared lists the moves of m, along shortest paths.
func (c *Count) shared(g digraph.Graph) digraph.Graph {
	m := make(digraph.Graph, len(g))
	path := func(from, to int) {
		for left := g.Reversed().Distances(to); from != to; {
			next := g[from][slices.IndexFunc(g[from], func(j int) bool { return left[j] < left[from] })]
			m[from], from = append(m[from], next), next
		}
	}
	for v, sinks := range c.Sinks {
		if sinks == 1 {
			path(0, v)
		}
		for range sinks - 2 {
			path(v, 0)
		}
	}
	return m
}

// split uses up the moves in so many walks from state 0. The walks take turns, to be
// about as long as each other, until all are stuck. The moves that are left form
// cycles, and each is joined to the shortest walk that meets it.
func split(moves digraph.Graph, count int) [][]int {
	step := func(walk *[]int) bool {
		at := (*walk)[len(*walk)-1]
		if len(moves[at]) == 0 {
			return false
		}
		*walk, moves[at] = append(*walk, moves[at][0]), moves[at][1:]
		return true
	}
	walks := make([][]int, count)
	for k := range walks {
		walks[k] = []int{0}
	}
	for moved := true; moved; {
		moved = false
		for k := range walks {
			moved = step(&walks[k]) || moved
		}
	}
	hasMoves := func(state int) bool { return len(moves[state]) > 0 }
	for {
		best := -1
		for k, walk := range walks {
			if slices.ContainsFunc(walk, hasMoves) && (best < 0 || len(walk) < len(walks[best])) {
				best = k
			}
		}
		if best < 0 {
			return walks
		}
		t := slices.IndexFunc(walks[best], hasMoves)
		cycle := []int{walks[best][t]}
		for more := true; more; {
			more = step(&cycle)
		}
		walks[best] = slices.Replace(walks[best], t, t+1, cycle...)
	}
}
