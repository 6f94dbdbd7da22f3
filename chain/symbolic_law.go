package chain

import (
	"cmp"
	"context"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

// A SymbolicLaw is the stationary law of one closed class.
type SymbolicLaw struct {
	Class
	Reversible bool       // for all values of the variables
	Pi         []Quotient // the probability of each of States
}

// Law returns the stationary law of one of the chain's closed classes, having
// verified πP = π as an identity.
func (s *Symbolic) Law(ctx context.Context, class Class) (SymbolicLaw, error) {
	r := s.newRing(ctx)
	// Equation j balances the flows into and out of j. Any one is redundant, and
	// without the last, each has its own unknown on the diagonal.
	place := positions(class.States)
	equations := newEquations(len(class.States))
	for k, i := range class.States {
		for _, e := range s.rows[i] {
			equations[place[e.To]].Add(k, e.Weight)
			equations[k].Add(k, e.Weight.Neg())
		}
	}
	last := len(equations) - 1
	y := r.solve(equations[:last], equations[last])
	w := slices.Clone(y)
	for k := range w {
		if scale := s.scale[class.States[k]]; !scale.Equal(poly.Int(1)) {
			w[k] = r.mul(y[k], scale)
		}
	}
	if r.err != nil {
		return SymbolicLaw{}, r.err
	}
	law, total := SymbolicLaw{Class: class, Reversible: true}, poly.Sum(w...)
	if slices.ContainsFunc(w, poly.Poly.IsZero) {
		return SymbolicLaw{}, errNeverPositive
	}
	law.Pi = r.quotients(w, total)
	for k, i := range class.States {
		law.Reversible = law.Reversible && !slices.ContainsFunc(s.rows[i], func(e SymbolicEdge) bool {
			return !r.mul(y[k], e.Weight).Equal(r.mul(y[place[e.To]], s.At(e.To, i)))
		})
	}
	if r.splitDenominators(law.Pi); r.err != nil {
		return SymbolicLaw{}, r.err
	}
	return law, nil
}

// solve returns the kernel of the equations, having put it back into them and
// into any that should follow.
func (r *ring) solve(equations []equation, implied ...equation) []poly.Poly {
	y := r.kernel(equations)
	if r.err == nil && !r.solves(y, slices.Concat(equations, implied)) {
		r.err = cmp.Or(r.err, errUnverified)
	}
	return y
}

// Absorption is as for a Chain.
func (s *Symbolic) Absorption(ctx context.Context) ([][]Quotient, error) {
	closed, transient := s.Classes()
	if err := checkTable("absorption probabilities", len(transient), len(closed)); err != nil {
		return nil, err
	}
	r := s.newRing(ctx)
	table := make([][]Quotient, len(closed))
	for k, class := range closed {
		inside := positions(class.States)
		table[k] = s.firstStep(r, transient, func(i int) (entering poly.Poly) {
			for _, e := range s.rows[i] {
				if _, ok := inside[e.To]; ok {
					entering = entering.Add(e.Weight)
				}
			}
			return entering
		})
		if r.err != nil {
			return nil, r.err
		}
	}
	return table, nil
}

// HittingTimes is as for a Chain.
func (s *Symbolic) HittingTimes(ctx context.Context, targets ...int) ([]Quotient, error) {
	return s.hittingTimes(s.newRing(ctx), targets...)
}

// PassageTimes is as for a Chain.
func (s *Symbolic) PassageTimes(ctx context.Context) ([][]Quotient, error) {
	r := s.newRing(ctx) // one limit for the whole table
	table, held := make([][]Quotient, s.N()), 0
	for j := range table {
		table[j], _ = s.hittingTimes(r, j)
		for _, q := range table[j] {
			held += q.Num.Len() + q.Den.Len()
		}
		if r.hold(held); r.err != nil {
			return nil, r.err
		}
	}
	return table, nil
}

func (s *Symbolic) hittingTimes(r *ring, targets ...int) ([]Quotient, error) {
	states := sureToHit(s.support(), targets)
	h := s.firstStep(r, states, func(i int) poly.Poly { return s.scale[i] })
	if r.err != nil {
		return nil, r.err
	}
	times := slices.Repeat([]Quotient{{Num: poly.Int(1)}}, s.N())
	for _, i := range targets {
		times[i] = Quotient{Den: poly.Int(1)}
	}
	for k, i := range states {
		times[i] = h[k]
	}
	return times, nil
}

// firstStep solves the equations at the head of hitting.go on these states. A
// last unknown, which stands for 1, makes them homogeneous.
func (s *Symbolic) firstStep(r *ring, states []int, b func(i int) poly.Poly) []Quotient {
	place, one := positions(states), len(states)
	equations := newEquations(len(states))
	for k, i := range states {
		equations[k].Add(one, b(i).Neg())
		for _, e := range s.rows[i] {
			equations[k].Add(k, e.Weight)
			if j, ok := place[e.To]; ok {
				equations[k].Add(j, e.Weight.Neg())
			}
		}
	}
	y := r.solve(equations)
	if r.err != nil {
		return nil
	}
	return r.quotients(y[:one], y[one])
}

func newEquations(n int) []equation {
	equations := make([]equation, n)
	for k := range equations {
		equations[k] = equation{}
	}
	return equations
}

// positions maps each of the states to its place among them.
func positions(states []int) map[int]int {
	place := make(map[int]int, len(states))
	for k, i := range states {
		place[i] = k
	}
	return place
}
