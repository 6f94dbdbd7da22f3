package arbor

// A tree polynomial splits in two ways, and by Mihalák, Uznański and Yordanov
// (arXiv 1507.07727) in no other while each edge has a variable of its own.
//
// Dominators. Say that d dominates i if every path from i to the root passes
// through d. The nearest such d is i's parent in the dominator tree. An edge i→j
// is in no tree if i dominates j. Otherwise j is d or lies under a sibling s of i,
// and since every path from j comes to s, the edge may as well lead there. Each
// family of siblings is then a graph of its own with d for a root.
//
// Strong components. Within a family, a cycle cannot leave a strong component, so
// each component chooses its edges by itself, with everything outside it for a root.
//
// The components are the blocks. No state of a block dominates another, so one
// round of each splitting is enough.

import (
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/poly"
)

// A block is a graph with the root 0 whose state i+1 is states[i] of the whole.
// Each of its edges is in some tree.
type block struct {
	*Graph
	states []int
	whole  *Graph
	kept   [][]int // which of each state's edges in the whole it has; nil for all
}

// origin returns edge k of state i as a state of the whole and an edge of that.
func (b block) origin(i, k int) (state, edge int) {
	if state = b.states[i-1]; b.kept != nil {
		return state, b.kept[state][k]
	}
	return state, k
}

// edge returns the ends, in the whole, of edge k of state i.
func (b block) edge(i, k int) (from, to int) {
	i, k = b.origin(i, k)
	return i, b.whole.out[i][k]
}

// blocks splits a graph in which no state is cut off from root. The product of
// their tree polynomials is its own. They come in order of their first state.
func (g *Graph) blocks(root int) []block {
	if g.complete && g.N() > 1 {
		return []block{g.block(g.others(root), nil, g.out, make([]int, g.N()))}
	}
	kept, targets := g.siblingEdges(root)
	// The edges that remain lead only across or up the dominator tree, and none
	// leaves the root, so a component is the root alone or lies in one family.
	components := slices.DeleteFunc(targets.Components(), func(states []int) bool { return states[0] == root })
	blocks, local := make([]block, len(components)), make([]int, g.N())
	for b, states := range components {
		blocks[b] = g.block(states, kept, targets, local)
	}
	return blocks
}

// block makes the block of the given states, whose kept edges lead to targets.
// It leaves the scratch space local all zero, as it finds it.
func (g *Graph) block(states []int, kept, targets [][]int, local []int) block {
	for i, state := range states {
		local[state] = i + 1
	}
	b := block{&Graph{out: make([][]int, len(states)+1), complete: g.complete, effort: g.effort}, states, g, kept}
	for i, state := range states {
		b.out[i+1] = make([]int, len(targets[state]))
		for k, j := range targets[state] {
			b.out[i+1][k] = local[j]
		}
	}
	for _, state := range states {
		local[state] = 0
	}
	b.weight = func(i, k int) poly.Poly { return g.weight(b.origin(i, k)) }
	return b
}

// siblingEdges returns the edges of each state that are in some tree, and for
// each the sibling or the parent in the dominator tree that it may as well lead to.
func (g *Graph) siblingEdges(root int) (kept [][]int, targets digraph.Graph) {
	// In preorder, the child of d that j lies under is the last that is not after j.
	preorder, children := make([]int, g.N()), g.out.Reversed().DominatorTree(root)
	parent := make([]int, g.N())
	for stack, count := []int{root}, 0; len(stack) > 0; count++ {
		i := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		preorder[i] = count
		for _, child := range slices.Backward(children[i]) {
			stack, parent[child] = append(stack, child), i
		}
	}
	kept, targets = make([][]int, g.N()), make([][]int, g.N())
	for d, family := range children {
		for _, i := range family {
			kept[i], targets[i] = make([]int, 0, len(g.out[i])), make([]int, 0, len(g.out[i]))
			for k, j := range g.out[i] {
				if j != d && parent[j] != d {
					after, _ := slices.BinarySearchFunc(family, preorder[j]+1, func(s, at int) int { return preorder[s] - at })
					j = family[after-1]
				}
				if j != i {
					kept[i], targets[i] = append(kept[i], k), append(targets[i], j)
				}
			}
		}
	}
	return kept, targets
}
