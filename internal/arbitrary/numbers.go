package arbitrary

import (
	"maps"
	"math/big"
	"slices"

	"pgregory.net/rapid"
)

// Int draws from least to most, and favours the ends.
func Int(t *rapid.T, least, most int) int { return rapid.IntRange(least, most).Draw(t, "int") }

// Pick draws one of some values, and shrinks to the first.
func Pick[V any](t *rapid.T, from ...V) V { return rapid.SampledFrom(from).Draw(t, "pick") }

// Lengths lists the lengths in bits that are worth trying, up to a limit: a short
// one, those on either side of a word's edge, and the limit.
func Lengths(bits int) []int {
	shorter := slices.DeleteFunc([]int{3, 31, 32, 62, 63, 64, 65, 128}, func(n int) bool { return n >= bits })
	return append(shorter, bits)
}

// Natural draws a positive number of at most one of the lengths, and often of just that.
func Natural(t *rapid.T, lengths ...int) *big.Int {
	bits, full := Pick(t, lengths...), rapid.Bool().Draw(t, "full")
	x, one := new(big.Int), big.NewInt(1)
	for left := bits - 1; left > 0; left -= 64 {
		size := min(left, 64)
		x.Lsh(x, uint(size)).Or(x, new(big.Int).SetUint64(rapid.Uint64Max(^uint64(0)>>(64-size)).Draw(t, "word")))
	}
	if x.Add(x, one); full {
		x.Sub(new(big.Int).Lsh(one, uint(bits)), x)
	}
	return x
}

// A Ring says what polynomials to draw.
type Ring struct {
	Vars           []string
	Terms, PerTerm int // the most terms, and variables in one
	Exponent       *rapid.Generator[int]
	Lengths        []int // of numerators and denominators
	Fractions      bool
}

// A Term is a coefficient, and the exponents of some variables.
type Term struct {
	Coef   *big.Rat
	Powers map[string]int
}

// Number draws a coefficient, which is not 0.
func (r Ring) Number(t *rapid.T) *big.Rat {
	x := new(big.Rat).SetInt(Natural(t, r.Lengths...))
	if rapid.Bool().Draw(t, "negative") {
		x.Neg(x)
	}
	if r.Fractions && rapid.Bool().Draw(t, "fraction") {
		x.Quo(x, new(big.Rat).SetInt(Natural(t, r.Lengths...)))
	}
	return x
}

// Draw draws the terms of a polynomial. No two have the same monomial.
func (r Ring) Draw(t *rapid.T) (terms []Term) {
	term := rapid.Custom(func(t *rapid.T) Term {
		term := Term{r.Number(t), map[string]int{}}
		for range Int(t, 0, min(r.PerTerm, len(r.Vars))) {
			term.Powers[Pick(t, r.Vars...)] = r.Exponent.Draw(t, "exponent")
		}
		return term
	})
	for range Int(t, 1, r.Terms) {
		// A term is drawn even if it is dropped, so that dropping it moves no later draw.
		keep, next := Int(t, 0, 15) > 0, term.Draw(t, "term")
		if keep && !slices.ContainsFunc(terms, func(old Term) bool { return maps.Equal(old.Powers, next.Powers) }) {
			terms = append(terms, next)
		}
	}
	return terms
}
