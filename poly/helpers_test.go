package poly

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
)

// requireCanonical asserts the invariants listed on packed, and returns p.
func requireCanonical(t arbitrary.T, p Poly) Poly {
	t.Helper()
	a := p.packed()
	require.Equal(t, p.IsZero(), a.len() == 0)
	require.Len(t, a.exps, a.len()*a.words)
	require.True(t, slices.Equal(a.vars, sortVars(slices.Clone(a.vars))), "variables in order")
	degrees, content := make([]int, len(a.vars)), new(big.Int).Set(a.denominator())
	longest := 0
	for i, c := range a.coefs.entries {
		var x view
		value := x.of(&a.coefs, c)
		if value.Sign() == 0 || isInline(c) != (value.BitLen() <= inlineBits) || i > 0 && slices.Compare(a.monomial(i-1), a.monomial(i)) <= 0 {
			t.Fatalf("term %d is zero, badly stored or out of order in %v", i, p)
		}
		content.GCD(nil, nil, content, value)
		longest = max(longest, value.BitLen())
		for v, e := range a.powers(a.monomial(i)) {
			degrees[v] = max(degrees[v], e)
		}
	}
	require.Equal(t, longest, a.coefs.bitLen())
	require.NotContains(t, degrees, 0, "every variable occurs")
	require.Equal(t, newLayout(a.vars, highest(degrees)), a.layout)
	require.True(t, isOne(content) && (a.den == nil || a.den.Cmp(bigOne) > 0), "lowest terms")
	return p
}

func requireSame(t arbitrary.T, want, got Poly) {
	t.Helper()
	if !want.Equal(requireCanonical(t, got)) {
		t.Fatalf("want %v\n got %v", want, got)
	}
}

// A family draws polynomials of one shape, as polytest does. A test may change the shape
// between draws.
type family struct {
	t                    *rapid.T
	vars, terms, perTerm int
	exponents            []int
	bits                 []int
	fractions            bool
}

// newFamily varies the number of words in a monomial and in a coefficient, and
// favours values on either side of a field's or a word's edge.
func newFamily(t *rapid.T) family {
	return family{
		t: t, vars: pick(t, 1, 2, 3, 5, 21, 22, 33, 64, 65, 130), terms: pick(t, 5, 12, 2, 1), perTerm: pick(t, 3, 8, 1),
		exponents: pick(t, []int{1}, []int{1, 2, 3}, []int{1, 3, 4, 7, 8}, []int{1, 127, 128, 255}, []int{1, 1<<31 - 1, 1 << 31, 1<<32 - 1}),
		bits:      pick(t, []int{2}, []int{1, 30, 31, 32}, []int{1, 61, 62}, []int{2, 62, 63, 64, 65, 128, 200}),
		fractions: pick(t, false, false, true),
	}
}

func pick[T any](t *rapid.T, from ...T) T { return arbitrary.Pick(t, from...) }

func (f family) below(n int) int { return arbitrary.Int(f.t, 0, n-1) }

func (f family) ring() arbitrary.Ring {
	r := arbitrary.Ring{Terms: f.terms, PerTerm: f.perTerm, Exponent: rapid.SampledFrom(f.exponents), Lengths: f.bits, Fractions: f.fractions}
	for v := range f.vars {
		r.Vars = append(r.Vars, fmt.Sprint("x", v))
	}
	return r
}

func (f family) name() string { return fmt.Sprint("x", f.below(f.vars)) }

func (f family) number() *big.Rat {
	return arbitrary.Ring{Lengths: f.bits, Fractions: f.fractions}.Number(f.t)
}

func (f family) poly() Poly {
	return rapid.Custom(func(t *rapid.T) Poly {
		var terms []Term
		for _, drawn := range f.ring().Draw(t) {
			term := Term{Coef: drawn.Coef}
			for name, exp := range drawn.Powers {
				term.Powers = append(term.Powers, Power{name, exp})
			}
			terms = append(terms, term)
		}
		return FromTerms(terms)
	}).Draw(f.t, "poly")
}

func upTo(n int) (list []int) {
	for k := range n {
		list = append(list, k+1)
	}
	return list
}

func forFamilies(t *testing.T, n int, property func(t *rapid.T, f family)) {
	t.Helper()
	arbitrary.Check(t, n, func(t *rapid.T) { property(t, newFamily(t)) })
}

// A model is a polynomial as a map from printed monomials to coefficients. It
// shares no arithmetic with the package.
type model map[string]*big.Rat

func (m model) add(c *big.Rat, powers ...[]Power) {
	exponents := map[string]int{}
	for _, p := range slices.Concat(powers...) {
		exponents[p.Var] += p.Exp
	}
	key := fmt.Sprint(exponents)
	if m[key] == nil {
		m[key] = new(big.Rat)
	}
	if m[key].Add(m[key], c).Sign() == 0 {
		delete(m, key)
	}
}

func modelOf(ps ...Poly) model {
	m := model{}
	for _, p := range ps {
		for t := range p.Terms() {
			m.add(t.Coef, t.Powers)
		}
	}
	return m
}
