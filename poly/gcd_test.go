package poly

import (
	"context"
	"fmt"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/internal/modp"
)

func requireGCD(t arbitrary.T, want, a, b Poly) {
	t.Helper()
	got, err := GCD(t.Context(), a, b)
	require.NoError(t, err)
	_, want = want.Primitive()
	requireSame(t, want, got)
}

func TestGCDCases(t *testing.T) {
	for _, c := range [][3]string{
		{"0", "0", "0"},
		{"0", "-2*x+4", "x-2"},
		{"6", "4*x", "1"},
		{"x^2*y", "x*y^3*z+x*y", "x*y"},
		{"x/2-1/3", "4-9*x^2", "3*x-2"},
		{"x^60-1", "x^42-1", "x^6-1"},
		{"x^4-y^4", "x^6+y^6", "x^2+y^2"},
		{"(a+b)*(c+d)*(e+f)", "(a+b)*(c-d)*(e+f)*(g+h)", "(a+b)*(e+f)"},
		{"(y+1)*(x*y+2)*(x+y)", "(y+1)*(x*y+2)*(x-y)*(y+3)", "(y+1)*(x*y+2)"},
		{"(x+y)*((y+1)*x*y+1)*(x+1)", "(x+y)*((y+1)*x*y+2)*(x+1)", "(x+y)*(x+1)"},
		{"(1e80*x+7^90*y+1)*(x+y)", "(1e80*x+7^90*y+1)*(x-y)", "1e80*x+7^90*y+1"},
		{"(x+y)*(z^1e12+x)", "(x+y)*(x-1)", "x+y"},
		// The first prime, P, loses a degree, a term, or the difference between cofactors.
		{"(P*x+1)*(x+2)", "(P*x+1)*(x+3)", "P*x+1"},
		{"(x+P*y+y^2+1)*(x+y)", "(x+P*y+y^2+1)*(x-y)", "x+P*y+y^2+1"},
		{"(x+y)*(x+1)*(y+2)", "(x+y)*(x+1+P)*(y+3)", "x+y"},
		{"x+1", "x+1+P", "1"},
		// And so does the short prime, S.
		{"(S*x+1)*(x+2)", "(S*x+1)*(x+3)", "S*x+1"},
		{"(x+S+1)*(x+2)", "(x+S+1)*(x+3)", "x+S+1"},
		{"(x+1)*(x+2)", "(x+1)*(x+2+S)", "x+1"},
		{"x+S", "x", "1"},
		{"-6*x^3+6*x", "4*x^2/3+4*x/3", "x^2+x"},
		{"x^6e9-y^4", "x^9e9+y^6", "x^3e9+y^2"},
	} {
		var ps [3]Poly
		for i, text := range c {
			ps[i] = parse(t, text).Subst(map[string]Poly{"P": Int(int64(modp.NewFourier(0).Field)), "S": Int(modp.ShortPrime)})
		}
		requireGCD(t, ps[2], ps[0], ps[1])
		requireGCD(t, ps[2], ps[1], ps[0])
	}
}

func TestGCDFindsAPlantedFactor(t *testing.T) {
	forFamilies(t, 400, func(t *rapid.T, f family) {
		f.exponents, f.vars, f.terms = pick(f.t, []int{1}, []int{1, 2, 3}), pick(f.t, 1, 2, 3, 4, 8, 70), min(f.terms, 5)
		g, a, k := f.poly().Mul(f.poly()), f.poly(), f.poly()
		// Whatever divides both a and k·a + 1 divides 1.
		requireGCD(t, g, g.Mul(a), g.Mul(k.Mul(a).Add(Int(1))))
	})
}

func TestPrimitive(t *testing.T) {
	content, p := parse(t, "-4/3*x+2/5").Primitive()
	assert.Equal(t, "-2/15 10*x - 3", fmt.Sprint(content, p))
	content, p = Poly{}.Primitive()
	assert.Equal(t, "0/1 0", fmt.Sprint(content, p))
}

func TestGCDLimits(t *testing.T) {
	_, err := GCD(t.Context(), parse(t, "x^1e9-1"), parse(t, "x^3-1"))
	require.ErrorIs(t, err, ErrTooLarge)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = GCD(ctx, Var("x"), Var("x"))
	require.ErrorIs(t, err, context.Canceled)
}

// subsetSums multiplies, over the non-empty subsets of x1, …, x4 but the given
// ones, the sum of the subset: the shape of the Tsetlin library's tree sums.
func subsetSums(without ...int) Poly {
	product := Int(1)
	for set := 1; set < 16; set++ {
		var sum Poly
		for i := range 4 {
			sum = sum.Add(Var(fmt.Sprint("x", i+1)).Scale(big.NewRat(int64(set>>i&1), 1)))
		}
		power := 2
		for _, w := range without {
			if w == set {
				power--
			}
		}
		product = product.Mul(sum.Pow(power))
	}
	return product
}

func TestGCDOfDenseProducts(t *testing.T) {
	requireGCD(t, subsetSums(3, 7, 12, 14), subsetSums(3, 7), subsetSums(12, 14))
}

func BenchmarkGCDDense(b *testing.B) {
	g, x, y := subsetSums(3, 7, 12, 14), subsetSums(3, 7), subsetSums(12, 14)
	for b.Loop() {
		requireGCD(b, g, x, y)
	}
}

// Long enough for halving, for several rounds of sparse interpolation, and for
// more variables than one logarithm spells.
func TestGCDOfLongPolynomials(t *testing.T) {
	for seed, shape := range []struct{ vars, terms, degree, bits int }{
		{1, 1500, 1200, 20}, {1, 40, 30, 900}, {2, 300, 20, 70}, {2, 12, 900, 8}, {3, 60, 40, 8}, {7, 400, 5, 8}, {40, 30, 3, 60},
	} {
		exponents := upTo(shape.degree)
		single := rapid.Custom(func(t *rapid.T) Poly {
			return family{t: t, vars: shape.vars, perTerm: 8, terms: 2, bits: []int{shape.bits}, exponents: exponents}.poly()
		})
		random := func(terms int) (p Poly) {
			for range terms {
				seed++
				p = p.Add(single.Example(seed))
			}
			return p
		}
		g, a, k := random(shape.terms), random(min(shape.terms, 2000/shape.vars/shape.vars+5)), random(4)
		requireGCD(t, g, g.Mul(a), g.Mul(k.Mul(a).Add(Int(1))))
		if shape.vars == 1 { // a and a² + 1 would need only two steps
			b := random(shape.terms)
			requireGCD(t, g, g.Mul(a), g.Mul(b))
		}
	}
}
