package chain

import (
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
)

// A Class is a closed communicating class: a set of states that all reach one
// another, and that the chain never leaves.
type Class struct {
	States []int // in increasing order
	Period int   // 1 in continuous time
}

// Classes returns the closed classes, in order of their first states, and the
// transient states, which are all the others.
func (c *Chain) Classes() (closed []Class, transient []int) {
	return classes(c.support(), c.rates)
}

// support lists the states that each can reach in one step, in order.
func (c *Chain) support() digraph.Graph {
	g := make(digraph.Graph, c.N())
	for i, row := range c.counts {
		g[i] = make([]int, len(row.Cols))
		for k, j := range row.Cols {
			g[i][k] = int(j)
		}
	}
	return g
}

// Irreducible reports whether every state can reach every other.
func (c *Chain) Irreducible() bool {
	closed, transient := c.Classes()
	return len(closed) == 1 && len(transient) == 0
}

// Period is the least common multiple of the periods of the closed classes. It
// is 1 exactly when the law at time t converges from every start.
func (c *Chain) Period() int {
	closed, _ := c.Classes()
	period := 1
	for _, class := range closed {
		period *= class.Period / gcd(period, class.Period)
	}
	return period
}

func classes(g digraph.Graph, rates bool) (closed []Class, transient []int) {
	components, component := g.Components(), make([]int, len(g))
	for k, states := range components {
		for _, i := range states {
			component[i] = k
		}
	}
	depth := make([]int, len(g))
	for k, states := range components {
		leaks := slices.ContainsFunc(states, func(i int) bool {
			return slices.ContainsFunc(g[i], func(j int) bool { return component[j] != k })
		})
		switch {
		case leaks:
			transient = append(transient, states...)
		case rates:
			closed = append(closed, Class{states, 1})
		default:
			closed = append(closed, Class{states, periodAt(g, states[0], depth)})
		}
	}
	slices.Sort(transient)
	return closed, transient
}

// periodAt is the gcd of the lengths of the cycles in the closed class of root,
// which is the gcd of depth(i) + 1 − depth(j) over its edges, for the depths of
// a search. Those start at 0 for unseen, and classes can share the slice.
func periodAt(g digraph.Graph, root int, depth []int) int {
	period := 0
	depth[root] = 1
	for queue := []int{root}; len(queue) > 0 && period != 1; queue = queue[1:] {
		i := queue[0]
		for _, j := range g[i] {
			if depth[j] == 0 {
				depth[j] = depth[i] + 1
				queue = append(queue, j)
			}
			period = gcd(period, depth[i]+1-depth[j])
		}
	}
	return period
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
