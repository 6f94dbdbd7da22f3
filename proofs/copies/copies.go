package copies

// Let the parent of a state be the last other state on every path from it to state 0.
// Without v, all states below v in that tree are cut off from 0, and each can still
// reach the child of v above it. Their sink components are therefore those of the graph
// on v's children, in which one leads to another if it has a move to that one or below.
// The other states all reach 0, so they hold one more sink component at most: that of
// 0, if 0 cannot reach any child of v without passing v.

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
)

// ErrTooLarge is wrapped by the refusal of a rule that is past a limit.
var ErrTooLarge = job.ErrTooLarge

// A Count is the least number of copies for a graph, and where it comes from.
type Count struct {
	Copies int
	Sinks  []int // s_v for each state v, which adds 2 − s_v to Copies

	graph digraph.Graph // nil if it is complete
}

// A ReducibleError names a state that cannot reach another.
type ReducibleError struct{ From, To int }

func (e ReducibleError) Error() string {
	return fmt.Sprintf("the graph has no way from state %d to state %d, so no chain on it is irreducible", e.From+1, e.To+1)
}

func checkStates(n int) error {
	if n < 2 {
		return fmt.Errorf("the graph must have at least 2 states, not %d: with one there is nothing to sample", n)
	}
	return nil
}

// Complete is [Least] for the complete graph, which less any state is one component.
func Complete(states int) (*Count, error) {
	if err := checkStates(states); err != nil {
		return nil, err
	}
	return &Count{Copies: states, Sinks: slices.Repeat([]int{1}, states)}, nil
}

// Least counts the copies for the graph in which state i has moves to targets[i].
// Loops and repeats make no difference. The count keeps targets, and does not change it.
func Least(targets [][]int) (*Count, error) {
	n, g := len(targets), digraph.Graph(targets)
	if err := checkStates(n); err != nil {
		return nil, err
	}
	for i, row := range g {
		if slices.ContainsFunc(row, func(j int) bool { return j < 0 || j >= n }) {
			return nil, fmt.Errorf("state %d has a move that leaves the %d states", i+1, n)
		}
	}
	sources := g.Reversed()
	if cut := g.Unreached(0); cut != nil {
		return nil, ReducibleError{0, cut[0]}
	}
	if cut := sources.Unreached(0); cut != nil {
		return nil, ReducibleError{cut[0], 0}
	}
	back, forth := newTree(sources.DominatorTree(0)), newTree(g.DominatorTree(0))
	c := &Count{Sinks: make([]int, n), graph: g}
	for _, child := range sinks(back.siblings(sources)) {
		if child != 0 {
			c.Sinks[back.parent[child]]++
		}
	}
	for v, children := range back.children {
		if v != 0 && !slices.ContainsFunc(children, func(child int) bool { return !forth.above(v, child) }) {
			c.Sinks[v]++
		}
		c.Copies += 2 - c.Sinks[v]
	}
	return c, nil
}

// A tree hangs from state 0.
type tree struct {
	children                   digraph.Graph
	preorder                   []int
	parent, depth, place, size []int // by state; place is in preorder, and size is of the subtree
}

func newTree(children digraph.Graph) *tree {
	n := len(children)
	t := &tree{children: children, parent: make([]int, n), depth: make([]int, n), place: make([]int, n), size: make([]int, n)}
	var visit func(v int)
	visit = func(v int) {
		t.place[v], t.preorder = len(t.preorder), append(t.preorder, v)
		for _, child := range children[v] {
			t.parent[child], t.depth[child] = v, t.depth[v]+1
			visit(child)
		}
		t.size[v] = len(t.preorder) - t.place[v]
	}
	visit(0)
	return t
}

func (t *tree) above(v, w int) bool {
	return t.place[v] <= t.place[w] && t.place[w] < t.place[v]+t.size[v]
}

// siblings lists, for each state, the siblings that have a move to it or below it. A
// move from x leads to x's parent or below that, or else x could avoid its parent.
func (t *tree) siblings(sources digraph.Graph) digraph.Graph {
	in, line := make(digraph.Graph, len(sources)), make([]int, len(sources))
	for _, y := range t.preorder {
		line[t.depth[y]] = y // and before it, the states above y
		for _, x := range sources[y] {
			if x != 0 && y != t.parent[x] {
				in[line[t.depth[x]]] = append(in[line[t.depth[x]]], x)
			}
		}
	}
	return in
}

// sinks returns one state of each sink component, given the edges into each state.
// Search backwards from each state not yet met: every sink component holds one start.
// Any other start leads to a later one, so the same again, last first, drops it.
func sinks(sources digraph.Graph) []int {
	starts := make([]int, len(sources))
	for v := range starts {
		starts[v] = v
	}
	for range 2 {
		met := make([]bool, len(sources))
		var kept, queue []int
		for _, start := range starts {
			if met[start] {
				continue
			}
			met[start], kept = true, append(kept, start)
			for queue = append(queue, start); len(queue) > 0; queue = queue[1:] {
				for _, x := range sources[queue[0]] {
					if !met[x] {
						met[x], queue = true, append(queue, x)
					}
				}
			}
		}
		starts = kept
		slices.Reverse(starts)
	}
	return starts
}
