package poly

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestArithmeticAgreesWithAMap(t *testing.T) {
	forFamilies(t, 400, func(t *rapid.T, f family) {
		a, b := requireCanonical(t, f.poly()), f.poly()
		before := a.String() + b.String()
		require.Equal(t, fmt.Sprint(modelOf(a, b)), fmt.Sprint(modelOf(requireCanonical(t, a.Add(b)))))
		product := model{}
		for s := range a.Terms() {
			for u := range b.Terms() {
				product.add(new(big.Rat).Mul(s.Coef, u.Coef), s.Powers, u.Powers)
			}
		}
		require.Equal(t, fmt.Sprint(product), fmt.Sprint(modelOf(requireCanonical(t, a.Mul(b)))))
		require.Equal(t, before, a.String()+b.String(), "operands are untouched")
	})
}

func TestRingLaws(t *testing.T) {
	forFamilies(t, 400, func(t *rapid.T, f family) {
		a, b, c := f.poly(), f.poly(), f.poly()
		requireSame(t, a.Add(b), b.Add(a))
		requireSame(t, a.Mul(b), b.Mul(a))
		requireSame(t, a.Add(b).Add(c), Sum(a, b, c))
		requireSame(t, a.Mul(b.Mul(c)), Product(a, b, c))
		requireSame(t, a.Mul(b).Add(a.Mul(c)), a.Mul(b.Add(c)))
		requireSame(t, a, a.Add(b).Sub(b))
		requireSame(t, Poly{}, a.Add(a.Neg()))
		requireSame(t, a, a.Mul(Int(1)))
		requireSame(t, a.Add(a), a.Scale(big.NewRat(2, 1)))
		requireSame(t, a, FromTerms(slices.Collect(a.Terms())))
	})
}

func TestSumOfMany(t *testing.T) {
	forFamilies(t, 100, func(t *rapid.T, f family) {
		f.terms = min(f.terms, 2)
		var want Poly
		var ps []Poly
		for range 30 {
			p := f.poly()
			if len(ps) > 0 && f.below(3) == 0 {
				p = pick(f.t, ps...).Mul(Int(pick[int64](f.t, -1, 1)))
			}
			want, ps = want.Add(p), append(ps, p)
		}
		requireSame(t, want, Sum(ps...))
	})
}

func TestDivUndoesMul(t *testing.T) {
	forFamilies(t, 600, func(t *rapid.T, f family) {
		a, b := f.poly(), f.poly()
		q, err := a.Mul(b).Div(b)
		if b.IsZero() {
			require.ErrorIs(t, err, ErrDivisionByZero)
			return
		}
		require.NoError(t, err)
		requireSame(t, a, q)
		if b.Len() > 1 && b.Degree() < 100 { // then b divides no single term
			f.terms = 1
			if stray := f.poly(); stray.Len() == 1 {
				_, err = a.Mul(b).Add(stray).Div(b)
				require.ErrorIs(t, err, ErrNotDivisible)
			}
		}
	})
}

func TestPowIsRepeatedMul(t *testing.T) {
	forFamilies(t, 200, func(t *rapid.T, f family) {
		f.terms = min(f.terms, 4)
		a, n := f.poly(), f.below(11)
		want := Product(slices.Repeat([]Poly{a}, n)...)
		requireSame(t, want, a.Pow(n))
		if n > 0 && a.Len() > 1 {
			requireSame(t, want, must(powBinomial(nil, a.packed(), n)))
			requireSame(t, want, must(powSquaring(nil, a.packed(), n)))
			if a.packed().deficits(n) != nil {
				requireSame(t, want, must(powRecurrence(nil, a.packed(), n)))
			}
		}
	})
}

func TestCalculus(t *testing.T) {
	forFamilies(t, 300, func(t *rapid.T, f family) {
		a, b, v := f.poly(), f.poly(), f.name()
		requireSame(t, a.Derivative(v).Mul(b).Add(a.Mul(b.Derivative(v))), a.Mul(b).Derivative(v))
		var parts []Poly
		for _, k := range append([]int{0}, f.exponents...) {
			parts = append(parts, requireCanonical(t, a.Coefficient(v, k)).Mul(Var(v).Pow(k)))
		}
		requireSame(t, a, Sum(parts...))
		if a.IsZero() || b.IsZero() {
			return
		}
		require.Equal(t, a.Degree()+b.Degree(), a.Mul(b).Degree())
		require.Equal(t, a.Order(v)+b.Order(v), a.Mul(b).Order(v))
		require.Equal(t, a.DegreeIn(v)+b.DegreeIn(v), a.Mul(b).DegreeIn(v))
		weight := func(name string) int { return (int(name[len(name)-1])%3 - 1) * math.MaxInt }
		requireSame(t, a.Lightest(weight).Mul(b.Lightest(weight)), a.Mul(b).Lightest(weight))
	})
}

func TestSubstIsTermByTerm(t *testing.T) {
	forFamilies(t, 500, func(t *rapid.T, f family) {
		f.exponents, f.perTerm = []int{1, 1, 2, 3}, min(f.perTerm, 4)
		a, values := f.poly(), map[string]Poly{}
		f.terms = pick(f.t, 1, 3)
		for _, v := range a.Vars() {
			if f.below(4) > 0 {
				values[v] = pick(f.t, f.poly(), Var(f.name()), Rat(f.number()), Int(int64(f.below(3))))
			}
		}
		var want Poly
		for term := range a.Terms() {
			product := Rat(term.Coef)
			for _, p := range term.Powers {
				value, ok := values[p.Var]
				if !ok {
					value = Var(p.Var)
				}
				product = product.Mul(value.Pow(p.Exp))
			}
			want = want.Add(product)
		}
		requireSame(t, want, a.Subst(values))
	})
}

func TestSmallCases(t *testing.T) {
	x, y := Var("x"), Var("y")
	p := Sum(x.Pow(3).Mul(y).Scale(big.NewRat(3, 2)), x.Mul(y).Neg(), x)
	assert.Equal(t, "3/2*x^3*y - x*y + x", p.String())
	assert.Equal(t, []int{4, 3, 1, 0, 0}, []int{p.Degree(), p.DegreeIn("x"), p.Order("x"), p.Order("y"), p.DegreeIn("z")})
	assert.Equal(t, "-x*y + x", p.Lightest(func(v string) int { return map[string]int{"x": 1}[v] }).String())
	value, err := p.Eval(map[string]*big.Rat{"x": big.NewRat(2, 3), "y": big.NewRat(-1, 2)})
	require.NoError(t, err)
	assert.Equal(t, "7/9", value.String())
	_, err = p.Eval(map[string]*big.Rat{"x": value})
	require.EqualError(t, err, "no value for y")
	assert.Equal(t, "0 -1 -9223372036854775808", fmt.Sprint(Poly{}, Poly{}.Degree(), Int(math.MinInt64)))
}

func TestVariablesSortNaturally(t *testing.T) {
	want := []string{"", "a", "p", "p0", "p00", "p02", "p2", "p2_9", "p2_10", "p2a", "p10", "p10_1", "p21", "p_1", "q"}
	for i, a := range want {
		for j, b := range want {
			assert.Equal(t, i < j, CompareVars(a, b) < 0, "%q, %q", a, b)
		}
	}
}

func TestExponentsNeverWrap(t *testing.T) {
	top := Var("x").Pow(MaxExponent)
	assert.Equal(t, MaxExponent, top.Degree())
	_, err := top.MulContext(t.Context(), Var("x"))
	require.ErrorIs(t, err, ErrTooLarge)
	_, err = top.PowContext(t.Context(), 1<<16)
	require.ErrorIs(t, err, ErrTooLarge)
	_, err = top.SubstContext(t.Context(), map[string]Poly{"x": top})
	require.ErrorIs(t, err, ErrTooLarge)
	assert.Panics(t, func() { top.Mul(top) })
}

func TestLongWorkStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p := Sum(Var("x"), Var("y"), Int(1)).Pow(20)
	_, err := p.MulContext(ctx, p)
	require.ErrorIs(t, err, context.Canceled)
	_, err = p.PowContext(ctx, 1000)
	require.ErrorIs(t, err, context.Canceled)
	_, err = p.Mul(p).DivContext(ctx, p)
	require.ErrorIs(t, err, context.Canceled)
	_, err = p.SubstContext(ctx, map[string]Poly{"x": p})
	require.ErrorIs(t, err, context.Canceled)
}

func TestFromMultilinear(t *testing.T) {
	build := func(n int, chunks ...[]uint64) (Poly, error) {
		vars, sizes := make([]string, n), make([]int, len(chunks))
		for i := range vars {
			vars[i] = fmt.Sprintf("x%d", i)
		}
		for k, chunk := range chunks {
			sizes[k] = len(chunk) / ((n + 63) / 64)
		}
		return FromMultilinear(t.Context(), vars, sizes, func(k int, room []uint64) error {
			copy(room, chunks[k])
			return nil
		})
	}
	p, err := build(81, []uint64{1 << 63, 1 << 47, 1 << 63, 0}, nil, []uint64{1, 1 << 63, 0, 0})
	require.NoError(t, err)
	assert.Equal(t, "x0*x80 + x0 + x63*x64 + 1", requireCanonical(t, p).String())
	p, err = build(3)
	require.NoError(t, err)
	assert.True(t, p.IsZero())

	_, err = build(64, []uint64{2, 2})
	require.ErrorIs(t, err, errUnordered)
	_, err = build(64, []uint64{3, 2}, nil, []uint64{2})
	require.ErrorIs(t, err, errUnordered)
	_, err = build(81, []uint64{1, 0, 1, 1 << 63})
	require.ErrorIs(t, err, errUnordered)
	_, err = build(3, []uint64{1 << 60})
	require.ErrorContains(t, err, "variable 4 of only 3")
	_, err = FromMultilinear(t.Context(), []string{"x10", "x9"}, nil, nil)
	require.ErrorContains(t, err, "does not come before")
}
