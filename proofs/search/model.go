package search

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/arbor"
)

// A model writes the chains of a class in free variables: the move i→j has chance
// p_ij in general, s_ij·u_j with s symmetric if reversible, and p_ij·rho_c for copy
// c if the copies are distinct.
type model struct {
	Problem
	names  []string
	moves  [][][]move      // by copy, then by the state left
	w      [][]factor      // the terms of polynomials w_j that are in proportion to π
	walked map[int]float64 // what walks has found, by horizon
}

// A move has the chance that its factor gives.
type move struct {
	to int
	factor
}

func newModel(p Problem) (*model, error) {
	m := &model{Problem: p, walked: map[int]float64{}, moves: make([][][]move, p.Copies), w: make([][]factor, p.States)}
	edges := p.Moves()
	for c := range m.moves {
		m.moves[c] = make([][]move, p.States)
		for _, e := range edges {
			m.moves[c][e.From] = append(m.moves[c][e.From], move{e.To, m.chance(c, e)})
		}
	}
	if p.Class != Reversible {
		return m, m.listTrees(edges)
	}
	for j := range m.w {
		m.w[j] = []factor{{m.variable(fmt.Sprint("u", j+1))}}
	}
	return m, nil
}

func (m *model) variable(name string) int {
	if !slices.Contains(m.names, name) {
		m.names = append(m.names, name)
	}
	return slices.Index(m.names, name)
}

func (m *model) chance(c int, e Edge) factor {
	if m.Class == Reversible {
		s := "s" + arbor.Variable(m.States, min(e.From, e.To), max(e.From, e.To))[len("p"):]
		return factor{m.variable(s), m.variable(fmt.Sprint("u", e.To+1))}
	}
	f := factor{m.variable(arbor.Variable(m.States, e.From, e.To))}
	if m.Class == Distinct {
		f = append(f, m.variable(fmt.Sprint("rho", c+1)))
	}
	return f
}

func (m *model) listTrees(edges []Edge) error {
	targets := make([][]int, m.States)
	var p [MaxStates][MaxStates]int
	for _, e := range edges {
		targets[e.From] = append(targets[e.From], e.To)
		p[e.From][e.To] = m.chance(0, e)[0]
	}
	g, count := arbor.Unweighted(targets), 0
	for root := range m.w {
		for tree := range g.Trees(root) {
			if count++; count > MaxTrees {
				return fmt.Errorf("%w: the graph has more than %d trees, which is the limit", ErrTooLarge, MaxTrees)
			}
			term := make(factor, 0, m.States-1)
			for i, parent := range tree {
				if i != root {
					term = append(term, p[i][parent])
				}
			}
			m.w[root] = append(m.w[root], term)
		}
	}
	return nil
}
