package chain

// A row of quotients is kept as polynomials over one Scale, as a row of fractions is
// kept as whole numbers. The equations of law.go and hitting.go then hold unchanged.

import (
	"context"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/poly"
)

// A QuotientEdge is a transition whose probability or rate is a quotient of
// polynomials, such as a/(a + b).
type QuotientEdge = digraph.Edge[Quotient]

// Whole returns p as a quotient.
func Whole(p poly.Poly) Quotient { return Quotient{Num: p, Den: poly.Int(1)} }

// IsWhole reports whether q is its numerator.
func (q Quotient) IsWhole() bool { return q.Den.Equal(poly.Int(1)) }

// Vars returns the variables of q, in order.
func (q Quotient) Vars() []string {
	return slices.Compact(slices.SortedFunc(slices.Values(append(q.Num.Vars(), q.Den.Vars()...)), poly.CompareVars))
}

// NewQuotient divides num by each of dens. The result is in lowest terms, and is [Whole]
// if it is a polynomial.
func NewQuotient(ctx context.Context, num poly.Poly, dens ...poly.Poly) (Quotient, error) {
	dens = slices.DeleteFunc(slices.Clone(dens), poly.Int(1).Equal)
	if len(dens) == 0 {
		return Whole(num), nil
	}
	r, q := &ring{ctx: ctx, limit: maxWork}, Whole(num)
	for _, den := range dens {
		if den.IsZero() {
			return Quotient{}, poly.ErrDivisionByZero
		}
		if den.Degree() > 0 {
			q.Num, den = r.lowest(q.Num, den)
		}
		q.Den = r.mul(q.Den, den)
	}
	if x, ok := q.Den.Constant(); ok && r.err == nil {
		return Whole(q.Num.Scale(new(big.Rat).Inv(x))), nil
	}
	// Only numbers are left to cancel.
	content, _ := q.Den.Primitive()
	if top, _ := q.Num.Primitive(); r.err == nil {
		factor := new(big.Rat).SetInt(new(big.Rat).Quo(top, content).Denom())
		if factor.Quo(factor, content); looksNegative(q.Den) != (factor.Sign() < 0) {
			factor.Neg(factor)
		}
		q.Num, q.Den = q.Num.Scale(factor), q.Den.Scale(factor)
	}
	return q, r.err
}

// Subst replaces some of the variables, all at once, within the limits of [poly.Expr.Expand].
func (q Quotient) Subst(ctx context.Context, values map[string]poly.Poly) (Quotient, error) {
	num, err := q.Num.Expr().Expand(ctx, values)
	if err != nil {
		return Quotient{}, err
	}
	den, err := q.Den.Expr().Expand(ctx, values)
	if err != nil {
		return Quotient{}, err
	}
	return NewQuotient(ctx, num, den)
}

// Cleared returns a row's edges times their least common denominator, and that.
func Cleared(ctx context.Context, row []QuotientEdge) (edges []SymbolicEdge, scale poly.Poly, err error) {
	r, scale, whole := &ring{ctx: ctx, limit: maxWork}, poly.Int(1), true
	for _, e := range row {
		if e.Weight.Den.IsZero() {
			return nil, poly.Poly{}, poly.ErrDivisionByZero
		}
		if !e.Weight.IsWhole() && !e.Weight.Den.Equal(scale) {
			missing, _ := r.lowest(e.Weight.Den, scale)
			scale, whole = r.mul(scale, missing), false
		}
	}
	edges = make([]SymbolicEdge, len(row))
	held := 0
	for k, e := range row {
		if edges[k] = (SymbolicEdge{From: e.From, To: e.To, Weight: e.Weight.Num}); !whole {
			edges[k].Weight = r.mul(e.Weight.Num, r.div(scale, e.Weight.Den))
			held += edges[k].Weight.Len()
			r.hold(held)
		}
	}
	return edges, scale, r.err
}

// Total returns the sum of a row's weights, as [NewQuotient] would.
func Total(ctx context.Context, row []QuotientEdge) (Quotient, error) {
	edges, scale, err := Cleared(ctx, row)
	if err != nil {
		return Quotient{}, err
	}
	return clearedTotal(ctx, edges, scale)
}

// clearedTotal is [Total] for a row that is [Cleared] already.
func clearedTotal(ctx context.Context, edges []SymbolicEdge, scale poly.Poly) (Quotient, error) {
	terms := make([]poly.Poly, len(edges))
	for k, e := range edges {
		terms[k] = e.Weight
	}
	return NewQuotient(ctx, poly.Sum(terms...), scale)
}
