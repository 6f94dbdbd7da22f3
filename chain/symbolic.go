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

// A Symbolic is a chain whose weights are polynomials, or quotients of them. Its
// answers hold for all values of the variables that make every edge's weight positive.
type Symbolic struct {
	names
	entries [][]QuotientEdge
	// Row i is also rows[i]/scale[i], in polynomials.
	rows  [][]SymbolicEdge
	scale []poly.Poly
	rates bool
}

// NewSymbolic is New or NewRates for polynomial weights. A row of probabilities
// must sum to 1 identically.
func NewSymbolic(states []string, rows [][]SymbolicEdge, rates bool) (*Symbolic, error) {
	entries := make([][]QuotientEdge, len(rows))
	for i, row := range rows {
		for _, e := range row {
			entries[i] = append(entries[i], QuotientEdge{To: e.To, Weight: Whole(e.Weight)})
		}
	}
	return FromQuotients(context.Background(), states, entries, rates) // which has only sums to do
}

// FromQuotients is [NewSymbolic] for weights that come from [NewQuotient] or [Whole].
func FromQuotients(ctx context.Context, states []string, rows [][]QuotientEdge, rates bool) (*Symbolic, error) {
	n := len(rows)
	names, err := newNames(states, n)
	if err != nil {
		return nil, err
	}
	s := &Symbolic{names, make([][]QuotientEdge, n), make([][]SymbolicEdge, n), make([]poly.Poly, n), rates}
	for i, row := range rows {
		if s.entries[i], err = s.tidy(ctx, i, row); err != nil {
			return nil, err
		}
		if s.rows[i], s.scale[i], err = Cleared(ctx, s.entries[i]); err != nil {
			return nil, err
		}
		if rates {
			continue
		}
		total, err := clearedTotal(ctx, s.rows[i], s.scale[i])
		if err != nil {
			return nil, err
		}
		if !total.Num.Equal(total.Den) {
			return nil, invalid("the row of state %s sums to %.200s, not 1", s.states[i], total)
		}
	}
	return s, nil
}

// tidy returns row i in order, with one edge to each neighbour.
func (s *Symbolic) tidy(ctx context.Context, i int, row []QuotientEdge) (entries []QuotientEdge, err error) {
	parallel := map[int][]QuotientEdge{}
	for _, e := range row {
		if e.To < 0 || e.To >= s.N() {
			return nil, s.noSuchState(i, e.To)
		}
		if !s.rates || e.To != i {
			parallel[e.To] = append(parallel[e.To], e)
		}
	}
	for _, j := range slices.Sorted(maps.Keys(parallel)) {
		w := parallel[j][0].Weight
		if len(parallel[j]) > 1 {
			if w, err = Total(ctx, parallel[j]); err != nil {
				return nil, err
			}
		}
		if value, ok := w.Num.Constant(); ok && w.IsWhole() && value.Sign() < 0 {
			return nil, s.negative(i, j, value)
		}
		if !w.Num.IsZero() {
			entries = append(entries, QuotientEdge{From: i, To: j, Weight: w})
		}
	}
	return entries, nil
}

// IsRates reports whether the weights are rates in continuous time.
func (s *Symbolic) IsRates() bool { return s.rates }

// Entries returns the edges out of state i whose weights are not identically 0, in
// order of their targets. A chain of rates has no edge from a state to itself.
func (s *Symbolic) Entries(i int) []QuotientEdge { return s.entries[i] }

// Row returns the same edges as polynomials. If [FromQuotients] has given them
// denominators, they are [Cleared] of those.
func (s *Symbolic) Row(i int) []SymbolicEdge { return s.rows[i] }

// At returns the weight in Row(i) of the edge to j, or 0 if it has none.
func (s *Symbolic) At(i, j int) poly.Poly {
	if k, ok := slices.BinarySearchFunc(s.rows[i], j, func(e SymbolicEdge, to int) int { return cmp.Compare(e.To, to) }); ok {
		return s.rows[i][k].Weight
	}
	return poly.Poly{}
}

// Vars returns the variables in the weights, in order.
func (s *Symbolic) Vars() []string {
	var vars []string
	for _, row := range s.entries {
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
	for i, row := range s.entries {
		for _, e := range row {
			num, err := e.Weight.Num.Eval(values)
			if err != nil {
				return nil, err
			}
			den, err := e.Weight.Den.Eval(values)
			if err != nil {
				return nil, err
			}
			if den.Sign() == 0 {
				return nil, invalid("the entry from %s to %s divides by zero", s.states[i], s.states[e.To])
			}
			rows[i] = append(rows[i], Edge{To: e.To, Weight: new(big.Rat).Quo(num, den)})
		}
	}
	return build(s.states, rows, s.rates)
}

// Subst replaces some of the variables, all at once, and checks as much as
// NewSymbolic does.
func (s *Symbolic) Subst(ctx context.Context, values map[string]poly.Poly) (*Symbolic, error) {
	rows := make([][]QuotientEdge, s.N())
	for i, row := range s.entries {
		for _, e := range row {
			w, err := e.Weight.Subst(ctx, values)
			if err != nil {
				return nil, err
			}
			rows[i] = append(rows[i], QuotientEdge{To: e.To, Weight: w})
		}
	}
	return FromQuotients(ctx, s.states, rows, s.rates)
}
