package chain

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/poly"
)

// Limits on one symbolic answer, whose length can grow exponentially with the
// number of states. They admit the chain on 8 states with a variable for every
// edge, whose law has 8^7 terms.
const (
	// MaxSymbolicStates is the most unknowns in one system.
	MaxSymbolicStates = 1000
	// MaxTerms is the most terms held at one stage of the work, or in one product
	// before like terms are collected.
	MaxTerms = 4_000_000
	// maxWork is the most pairs of terms that are multiplied in all.
	maxWork = 200_000_000
	// callPairs is what any product counts for, besides its pairs.
	callPairs = 20
)

// A ring does polynomial arithmetic within the limits. After its first error it
// does nothing and returns zeros, so a caller need only look at err at the end
// of each stage.
type ring struct {
	ctx         context.Context
	work, limit int
	err         error
}

func (r *ring) refuse(format string, limit int) {
	r.err = cmp.Or(r.err, fmt.Errorf("%w: the polynomials need more than "+format, ErrTooLarge, limit))
}

// hold notes that so many terms are held at once.
func (r *ring) hold(terms int) {
	if terms > MaxTerms {
		r.refuse("%d terms", MaxTerms)
	}
}

// foresee refuses early an elimination with so many steps left, if at the pace of
// the last few it would use half of all the work allowed. Steps seldom get cheaper:
// the Tsetlin library on 5 books is refused with under a third of that half done.
// Spent holds the work done before each step so far.
func (r *ring) foresee(spent []int, left int) {
	const window = 8
	if k := len(spent) - 1 - window; k >= 0 && r.work-spent[0]+(r.work-spent[k])/window*left > r.limit/2 {
		r.refuse("%d multiplications of terms to eliminate the unknowns", r.limit/2)
	}
}

// spend notes a product of so many pairs of terms, and returns the ring's error.
func (r *ring) spend(pairs int) error {
	r.hold(pairs)
	if r.work += pairs + callPairs; r.work > r.limit {
		r.refuse("%d multiplications of terms", r.limit)
	}
	r.err = cmp.Or(r.err, r.ctx.Err())
	return r.err
}

func (r *ring) mul(a, b poly.Poly) (product poly.Poly) {
	if r.spend(a.Len()*b.Len()) == nil {
		product, r.err = a.MulContext(r.ctx, b)
	}
	return product
}

func (r *ring) div(a, b poly.Poly) (quotient poly.Poly) {
	if r.err == nil {
		quotient, r.err = a.DivContext(r.ctx, b)
		r.work += quotient.Len() * b.Len()
	}
	return quotient
}

// cancel divides the polynomials, in place, by their greatest common divisor,
// and leaves them with whole coefficients that have no common factor.
func (r *ring) cancel(ps []poly.Poly) {
	var common poly.Poly
	for _, p := range slices.SortedFunc(slices.Values(ps), func(a, b poly.Poly) int { return a.Len() - b.Len() }) {
		if r.err != nil || common.Degree() == 0 {
			break
		}
		common, r.err = poly.GCD(r.ctx, common, p)
	}
	if r.err != nil || common.IsZero() {
		return
	}
	contents := make([]*big.Rat, len(ps))
	for k := range ps {
		if common.Degree() > 0 {
			ps[k] = r.div(ps[k], common)
		}
		contents[k], _ = ps[k].Primitive()
	}
	whole, shared := modular.NewVector(contents), new(big.Int)
	for _, num := range whole.Num {
		shared.GCD(nil, nil, shared, num)
	}
	if r.err == nil && shared.Cmp(whole.Den) != 0 {
		for k := range ps {
			ps[k] = ps[k].Scale(new(big.Rat).SetFrac(whole.Den, shared))
		}
	}
}

// lowest returns a/b in lowest terms.
func (r *ring) lowest(a, b poly.Poly) (num, den poly.Poly) {
	pair := []poly.Poly{a, b}
	r.cancel(pair)
	return pair[0], pair[1]
}
