// Package digraph searches directed graphs that are given as lists of targets.
package digraph

import (
	"slices"

	"gonum.org/v1/gonum/graph/flow"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// A Graph lists where the edges from each state lead. No method changes it.
type Graph [][]int

// Reversed returns the graph with every edge turned round.
func (g Graph) Reversed() Graph {
	in, degrees, edges := make(Graph, len(g)), make([]int, len(g)), 0
	for _, targets := range g {
		for _, j := range targets {
			degrees[j]++
		}
		edges += len(targets)
	}
	store := make([]int, edges)
	for j, d := range degrees {
		if d > 0 {
			in[j], store = store[:0:d], store[d:]
		}
	}
	for i, targets := range g {
		for _, j := range targets {
			in[j] = append(in[j], i)
		}
	}
	return in
}

// Ranks numbers the states in order of their distance from the starts, with -1
// for those to which no path leads.
func (g Graph) Ranks(starts ...int) []int {
	rank := slices.Repeat([]int{-1}, len(g))
	var queue []int
	visit := func(states []int) {
		for _, i := range states {
			if rank[i] < 0 {
				rank[i], queue = len(queue), append(queue, i)
			}
		}
	}
	visit(starts)
	for next := 0; next < len(queue); next++ {
		visit(g[queue[next]])
	}
	return rank
}

// Distances gives the fewest edges from start to each state, or -1.
func (g Graph) Distances(start int) []int {
	d := slices.Repeat([]int{-1}, len(g))
	d[start] = 0
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, j := range g[queue[0]] {
			if d[j] < 0 {
				d[j], queue = d[queue[0]]+1, append(queue, j)
			}
		}
	}
	return d
}

// Unreached returns, in order, the states to which no path leads from the starts.
func (g Graph) Unreached(starts ...int) (rest []int) {
	for i, rank := range g.Ranks(starts...) {
		if rank < 0 {
			rest = append(rest, i)
		}
	}
	return rest
}

// Components returns the strong components of a graph that has some state. Each
// is in order, and they are in order of their first states.
func (g Graph) Components() (components [][]int) {
	for _, nodes := range topo.TarjanSCC(view(g.thinned())) {
		states := ids(nodes)
		slices.Sort(states)
		components = append(components, states)
	}
	slices.SortFunc(components, func(a, b []int) int { return a[0] - b[0] })
	return components
}

// thinned has the same components, and far fewer edges if the graph is dense and
// its lists are in order. A state with edges to and from state 0 needs no edge to
// another such state.
func (g Graph) thinned() Graph {
	near := make([]bool, len(g))
	for _, j := range g[0] {
		near[j] = j != 0 && len(g[j]) > 0 && g[j][0] == 0
	}
	thin := slices.Clone(g)
	for i, row := range g {
		if near[i] {
			thin[i] = nil
			for _, j := range row {
				if !near[j] {
					thin[i] = append(thin[i], j)
				}
			}
		}
	}
	return thin
}

// DominatorTree returns the edges that lead to each state from the last other
// state that lies on every path to it from root.
func (g Graph) DominatorTree(root int) Graph {
	dominators, tree := flow.Dominators(simple.Node(root), view(g.thinnedFrom(root))), make(Graph, len(g))
	for i := range tree {
		tree[i] = ids(dominators.DominatedBy(int64(i)))
	}
	return tree
}

// thinnedFrom has the same dominators, and far fewer edges if the graph is dense. A
// state needs no further way in once it has the edge from root, or edges from two
// states that have.
func (g Graph) thinnedFrom(root int) Graph {
	thin, ways, last := make(Graph, len(g)), make([]int, len(g)), make([]int, len(g))
	near := make([]bool, len(g))
	for _, j := range g[root] {
		near[j], ways[j] = true, 2
	}
	for i, row := range g {
		for _, j := range row {
			if i != root && ways[j] >= 2 || last[j] == i+1 {
				continue
			}
			if thin[i], last[j] = append(thin[i], j), i+1; near[i] {
				ways[j]++
			}
		}
	}
	return thin
}
