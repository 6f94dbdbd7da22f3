package polytest

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
)

// An Option varies the polynomials.
type Option func(*arbitrary.Ring)

// Poly generates polynomials, among them 0 and constants. By default they have up to
// 6 terms in x, y and z, with exponents up to 4, and fractions of 4-bit numbers.
func Poly(options ...Option) *rapid.Generator[poly.Poly] {
	ring := arbitrary.Ring{Fractions: true}
	for _, option := range append([]Option{Vars("x", "y", "z"), Terms(6), Exponents(4), Bits(4)}, options...) {
		option(&ring)
	}
	return rapid.Custom(func(t *rapid.T) poly.Poly {
		var terms []poly.Term
		for _, drawn := range ring.Draw(t) {
			term := poly.Term{Coef: drawn.Coef}
			for name, exp := range drawn.Powers {
				term.Powers = append(term.Powers, poly.Power{Var: name, Exp: exp})
			}
			terms = append(terms, term)
		}
		return poly.FromTerms(terms)
	})
}

// Vars names the variables. With none, the polynomials are constants.
func Vars(names ...string) Option {
	names = slices.Clone(names)
	return func(r *arbitrary.Ring) { r.Vars, r.PerTerm = names, len(names) }
}

// Terms sets the most terms.
func Terms(most int) Option {
	mustBePositive("Terms", most)
	return func(r *arbitrary.Ring) { r.Terms = most }
}

// Exponents sets the highest power of a variable, up to [poly.MaxExponent].
func Exponents(most int) Option {
	if mustBePositive("Exponents", most); most > poly.MaxExponent {
		panic(fmt.Sprintf("polytest: Exponents(%d) is past poly.MaxExponent", most))
	}
	return func(r *arbitrary.Ring) { r.Exponent = rapid.IntRange(1, most) }
}

// Bits sets the greatest length of a numerator or denominator. Lengths at the edge
// of a machine word are favoured.
func Bits(most int) Option {
	mustBePositive("Bits", most)
	return func(r *arbitrary.Ring) { r.Lengths = arbitrary.Lengths(most) }
}

// Whole keeps to whole coefficients.
func Whole() Option { return func(r *arbitrary.Ring) { r.Fractions = false } }

func mustBePositive(option string, n int) {
	if n < 1 {
		panic(fmt.Sprintf("polytest: %s(%d) must be at least 1", option, n))
	}
}
