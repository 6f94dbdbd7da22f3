package arbor

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/poly"
)

// ErrTooLarge is wrapped by every refusal of a job that is past a limit.
var ErrTooLarge = job.ErrTooLarge

// An Edge has the fields From, To and Weight. It is also a chain.SymbolicEdge.
type Edge = digraph.Edge[poly.Poly]

// A Graph is a directed graph whose edges have polynomials for weights.
type Graph struct {
	// out[i] lists where the edges from i lead, never to i itself. Parallel
	// edges repeat a state.
	out digraph.Graph
	// weight gives the weight of edge k of state i. A function keeps the million
	// variables of a large complete graph out of memory.
	weight func(i, k int) poly.Poly
	// complete says that every pair of states is joined, with a variable of its own.
	complete bool
	effort   modular.Effort
}

// With returns the same graph with other options for its determinants of numbers.
func (g *Graph) With(options chain.Options) *Graph {
	other := *g
	other.effort = modular.Effort{Progress: options.Progress, Force: options.Force}
	return &other
}

// New returns the graph on n states with the given edges. Parallel edges stay
// apart, and so make different trees. Loops and edges of weight zero add nothing
// to a tree polynomial and are left out.
func New(n int, edges []Edge) *Graph {
	sorted := slices.Clone(edges)
	slices.SortStableFunc(sorted, func(a, b Edge) int { return a.To - b.To })
	weights := make([][]poly.Poly, n)
	g := &Graph{out: make([][]int, n), weight: func(i, k int) poly.Poly { return weights[i][k] }}
	for _, e := range sorted {
		g.mustHave(e.From)
		g.mustHave(e.To)
		if e.From != e.To && !e.Weight.IsZero() {
			g.out[e.From] = append(g.out[e.From], e.To)
			weights[e.From] = append(weights[e.From], e.Weight)
		}
	}
	return g
}

// Unweighted returns the graph with an edge of weight 1 from each state i to each of
// targets[i], but for loops. It is the quick way to make a graph for [Graph.Count].
// The graph keeps the slices, and puts them in order.
func Unweighted(targets [][]int) *Graph {
	one := poly.Int(1)
	g := &Graph{out: targets, weight: func(int, int) poly.Poly { return one }}
	for i, row := range targets {
		slices.Sort(row)
		targets[i] = slices.DeleteFunc(row, func(j int) bool {
			g.mustHave(j)
			return j == i
		})
	}
	return g
}

// FromChain returns the graph of a chain's moves, weighted by their probabilities or rates.
func FromChain(c *chain.Chain) *Graph {
	var edges []Edge
	for i := range c.N() {
		for _, e := range c.Row(i) {
			edges = append(edges, Edge{From: i, To: e.To, Weight: poly.Rat(e.Weight)})
		}
	}
	return New(c.N(), edges)
}

// Complete returns the graph on n states with an edge from each state i to each
// other state j, weighted by Variable(n, i, j).
func Complete(n int) *Graph {
	return complete(n, func(i, j int) string { return Variable(n, i, j) })
}

// CompleteUndirected is like [Complete], but both directions of an edge share
// the variable that names the lower state first.
func CompleteUndirected(n int) *Graph {
	return complete(n, func(i, j int) string { return Variable(n, min(i, j), max(i, j)) })
}

func complete(n int, name func(i, j int) string) *Graph {
	g := &Graph{out: make([][]int, n), complete: true}
	for i := range n {
		g.out[i] = make([]int, 0, n-1)
		for j := range n {
			if j != i {
				g.out[i] = append(g.out[i], j)
			}
		}
	}
	g.weight = func(i, k int) poly.Poly { return poly.Var(name(i, g.out[i][k])) }
	return g
}

// Variable names the edge from i to j among n states: p21 for the edge from 1 to
// 0, or p2_1 once n is 10 or more.
func Variable(n, i, j int) string {
	if n < 10 {
		return "p" + strconv.Itoa(i+1) + strconv.Itoa(j+1)
	}
	return "p" + strconv.Itoa(i+1) + "_" + strconv.Itoa(j+1)
}

// N returns the number of states.
func (g *Graph) N() int { return len(g.out) }

// CutOff returns the states with no path to root. There is a tree exactly when
// there are none.
func (g *Graph) CutOff(root int) []int {
	g.mustHave(root)
	return g.out.Reversed().Unreached(root)
}

// ranks numbers the states in order of their distance to root, with -1 for
// those that are cut off.
func (g *Graph) ranks(root int) []int {
	g.mustHave(root)
	return g.out.Reversed().Ranks(root)
}

// others lists every state but root.
func (g *Graph) others(root int) []int {
	g.mustHave(root)
	states := make([]int, 0, g.N()-1)
	for i := range g.N() {
		if i != root {
			states = append(states, i)
		}
	}
	return states
}

func (g *Graph) mustHave(state int) {
	if state < 0 || state >= g.N() {
		panic(fmt.Sprintf("arbor: no state %d in a graph of %d", state, g.N()))
	}
}
