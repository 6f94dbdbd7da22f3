package chain

import (
	"context"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

// Factor makes each quotient print as a quotient of products of polynomials that
// are irreducible over the rationals. Past the budget of [poly.Factor], the error
// wraps [ErrTooLarge].
func Factor(ctx context.Context, quotients ...*Quotient) (err error) {
	var last Quotient // the states of a law mostly share a denominator
	for _, q := range quotients {
		if q.top, err = factored(ctx, q.Num); err != nil {
			return err
		}
		if q.bottom = last.bottom; q.bottom == nil || !q.Den.Equal(last.Den) {
			if q.bottom, err = factored(ctx, q.Den); err != nil {
				return err
			}
		}
		last = *q
	}
	return nil
}

// factored turns factors such as p − 1 round, so that a chance looks positive.
func factored(ctx context.Context, p poly.Poly) (*poly.Factorization, error) {
	f, err := poly.Factor(ctx, p)
	for i, factor := range f.Factors {
		if looksNegative(factor.Poly) {
			if f.Factors[i].Poly = factor.Poly.Neg(); factor.Multiplicity%2 == 1 {
				f.Constant.Neg(f.Constant)
			}
		}
	}
	return &f, err
}

// isOneFactor reports whether f is a number or a power of one factor.
func isOneFactor(f *poly.Factorization) bool {
	return len(f.Factors) == 0 && f.Constant.IsInt() || len(f.Factors) == 1 && f.Constant.Cmp(big.NewRat(1, 1)) == 0
}

// isSum reports whether f prints as a sum, with no brackets.
func isSum(f *poly.Factorization) bool {
	return isOneFactor(f) && slices.ContainsFunc(f.Factors, func(f poly.Irreducible) bool { return f.Multiplicity == 1 && f.Poly.Len() > 1 })
}

// Over returns q's numerator, written as in q, over another denominator.
func (q Quotient) Over(den poly.Poly) Quotient { return Quotient{Num: q.Num, Den: den, top: q.top} }

// Denominator returns q's denominator over 1, factored if q is.
func (q Quotient) Denominator() Quotient {
	return Quotient{Num: q.Den, Den: poly.Int(1), top: q.bottom}
}
