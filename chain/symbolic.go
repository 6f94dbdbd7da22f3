package chain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// A SymbolicEdge is a transition whose probability or rate is a polynomial.
type SymbolicEdge = digraph.Edge[poly.Poly]

// A Symbolic is a chain whose weights are polynomials. Its answers hold for all
// values of the variables that make every edge's weight positive.
type Symbolic struct {
	names
	rows  [][]SymbolicEdge
	rates bool
}

// NewSymbolic is New or NewRates for polynomial weights. A row of probabilities
// must sum to 1 identically.
func NewSymbolic(states []string, rows [][]SymbolicEdge, rates bool) (*Symbolic, error) {
	names, err := newNames(states, len(rows))
	if err != nil {
		return nil, err
	}
	s := &Symbolic{names, make([][]SymbolicEdge, len(rows)), rates}
	for i, row := range rows {
		parallel := map[int][]poly.Poly{}
		for _, e := range row {
			if e.To < 0 || e.To >= len(rows) {
				return nil, s.noSuchState(i, e.To)
			}
			if !rates || e.To != i {
				parallel[e.To] = append(parallel[e.To], e.Weight)
			}
		}
		var weights []poly.Poly
		for _, j := range slices.Sorted(maps.Keys(parallel)) {
			w := poly.Sum(parallel[j]...)
			if value, ok := w.Constant(); ok && value.Sign() < 0 {
				return nil, s.negative(i, j, value)
			}
			if !w.IsZero() {
				s.rows[i], weights = append(s.rows[i], SymbolicEdge{From: i, To: j, Weight: w}), append(weights, w)
			}
		}
		if total := poly.Sum(weights...); !rates && !total.Equal(poly.Int(1)) {
			return nil, invalid("the row of state %s sums to %.200s, not 1", s.states[i], total)
		}
	}
	return s, nil
}

// IsRates reports whether the weights are rates in continuous time.
func (s *Symbolic) IsRates() bool { return s.rates }

// Row returns the edges out of state i whose weights are not identically 0, in
// order of their targets. A chain of rates has no edge from a state to itself.
func (s *Symbolic) Row(i int) []SymbolicEdge { return s.rows[i] }

// At returns the weight of the edge from i to j, or 0 if Row(i) has none.
func (s *Symbolic) At(i, j int) poly.Poly {
	if k, ok := slices.BinarySearchFunc(s.rows[i], j, func(e SymbolicEdge, to int) int { return cmp.Compare(e.To, to) }); ok {
		return s.rows[i][k].Weight
	}
	return poly.Poly{}
}

// Vars returns the variables in the weights, in order.
func (s *Symbolic) Vars() []string {
	var vars []string
	for _, row := range s.rows {
		for _, e := range row {
			vars = append(vars, e.Weight.Vars()...)
		}
	}
	slices.SortFunc(vars, poly.CompareVars)
	return slices.Compact(vars)
}

// Classes is as for a Chain.
func (s *Symbolic) Classes() (closed []Class, transient []int) { return classes(s.support(), s.rates) }

func (s *Symbolic) support() digraph.Graph {
	g := make(digraph.Graph, s.N())
	for i, row := range s.rows {
		for _, e := range row {
			g[i] = append(g[i], e.To)
		}
	}
	return g
}

// Set gives every variable a value, and checks that the result is a chain.
func (s *Symbolic) Set(values map[string]*big.Rat) (*Chain, error) {
	if unset := slices.DeleteFunc(s.Vars(), func(v string) bool { return values[v] != nil }); len(unset) > 0 {
		return nil, fmt.Errorf("there is no value for %s", words.List(unset))
	}
	rows := make([][]Edge, s.N())
	for i, row := range s.rows {
		for _, e := range row {
			w, err := e.Weight.Eval(values)
			if err != nil {
				return nil, err
			}
			rows[i] = append(rows[i], Edge{To: e.To, Weight: w})
		}
	}
	return build(s.states, rows, s.rates)
}

// Subst replaces some of the variables, all at once, and checks as much as
// NewSymbolic does.
func (s *Symbolic) Subst(ctx context.Context, values map[string]poly.Poly) (*Symbolic, error) {
	rows := make([][]SymbolicEdge, s.N())
	for i, row := range s.rows {
		for _, e := range row {
			w, err := e.Weight.Expr().Expand(ctx, values) // which has limits
			if err != nil {
				return nil, err
			}
			rows[i] = append(rows[i], SymbolicEdge{From: i, To: e.To, Weight: w})
		}
	}
	return NewSymbolic(s.states, rows, s.rates)
}
