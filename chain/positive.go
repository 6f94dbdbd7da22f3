package chain

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/poly"
)

// errNeverPositive also comes of a system that has no solution, or several. Were
// there values that made all weights positive, the theory of chains would apply.
var errNeverPositive = invalid("no values of the variables make every entry positive")

// newRing begins an answer, which fails at once if it would hold for no values.
// The chain itself may be of use, with values that make some entries 0.
func (s *Symbolic) newRing(ctx context.Context) *ring {
	return &ring{ctx: ctx, limit: maxWork, err: cmp.Or(ctx.Err(), s.contradiction())}
}

// contradiction finds the plain reasons why the weights cannot all be positive.
// To find every reason would take real algebraic geometry.
func (s *Symbolic) contradiction() error {
	type signed struct {
		primitive string
		sign      int
	}
	seen := map[signed]QuotientEdge{}
	entry := func(e QuotientEdge) string {
		return fmt.Sprintf("the entry from %s to %s is %.200s", s.states[e.From], s.states[e.To], e.Weight)
	}
	for i, row := range s.entries {
		numbers, formulas := new(big.Rat), false
		for _, e := range row {
			if value, ok := e.Weight.Num.Constant(); ok && e.Weight.IsWhole() {
				numbers.Add(numbers, value)
				continue
			}
			if formulas = true; minusSquares(e.Weight.Num) && minusSquares(e.Weight.Den.Neg()) {
				return fmt.Errorf("%w: %s", errNeverPositive, entry(e))
			}
			content, primitive := e.Weight.Num.Primitive()
			text := primitive.String() + "/" + e.Weight.Den.String()
			if other, ok := seen[signed{text, -content.Sign()}]; ok {
				return fmt.Errorf("%w: %s, and %s", errNeverPositive, entry(other), entry(e))
			}
			seen[signed{text, content.Sign()}] = e
		}
		if formulas && !s.rates && numbers.Cmp(big.NewRat(1, 1)) >= 0 {
			return fmt.Errorf("%w: the numbers in the row of state %s already sum to %s", errNeverPositive, s.states[i], exact.Format(numbers))
		}
	}
	return nil
}

// minusSquares reports whether every term is a negative multiple of a square.
func minusSquares(p poly.Poly) bool {
	for t := range p.Terms() {
		if t.Coef.Sign() > 0 || slices.ContainsFunc(t.Powers, func(x poly.Power) bool { return x.Exp%2 == 1 }) {
			return false
		}
	}
	return true
}
