package poly

import (
	"context"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/internal/modp"
)

func factorOf(t arbitrary.T, p Poly) Factorization {
	t.Helper()
	f, err := Factor(t.Context(), p)
	require.NoError(t, err, "%v", p)
	for _, factor := range f.Factors {
		requireCanonical(t, factor.Poly)
	}
	return f
}

func TestFactorPrints(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-3/4": "-3/4", "x": "x", "-x-1": "-(x + 1)", "x^2/2-2": "1/2*(x - 2)*(x + 2)",
		"beta^3 + 6beta^2*gamma + 9beta*gamma^2": "beta*(beta + 3*gamma)^2",
		"x^3*y-x*y^3":                            "x*y*(x - y)*(x + y)",
		"x^1e12*y+y+1":                           "x^1000000000000*y + y + 1",
		// The first large prime, P, loses a term or a degree.
		"(x^2+P*y+y^2+1)*(x^2+y^3+2)": "(x^2 + y^2 + P*y + 1)*(x^2 + y^3 + 2)",
		"(P*x^2+y^2+1)*(x^2+P*y^3+2)": "(P*x^2 + y^2 + 1)*(x^2 + P*y^3 + 2)",
	} {
		prime := fmt.Sprint(modp.NewFourier(0).Field)
		p := parse(t, strings.ReplaceAll(text, "P", prime))
		got := factorOf(t, p).String()
		assert.Equal(t, strings.ReplaceAll(want, "P", prime), got)
		requireSame(t, p, parse(t, got))
	}
}

// testdata/factors.py wrote the table.
func TestFactorAgainstFLINT(t *testing.T) {
	table, err := os.ReadFile("testdata/factors.txt")
	require.NoError(t, err)
	lines := strings.Split(strings.TrimSpace(string(table)), "\n")
	require.Greater(t, len(lines), 200)
	for _, line := range lines {
		fields, want, got := strings.Split(line, ";"), map[string]string{}, map[string]string{}
		f := factorOf(t, parse(t, fields[0]))
		for i := 2; i < len(fields); i += 2 {
			_, factor := parse(t, fields[i]).Primitive()
			want[factor.String()] = fields[i+1]
		}
		for _, factor := range f.Factors {
			got[factor.Poly.String()] = fmt.Sprint(factor.Multiplicity)
		}
		require.Equal(t, want, got, fields[0])
		require.Len(t, f.Factors, len(want))
		require.Equal(t, strings.TrimPrefix(fields[1], "-"), new(big.Rat).Abs(f.Constant).RatString())
	}
}

func TestFactorsOfAProductAreThoseOfItsParts(t *testing.T) {
	forFamilies(t, 300, func(t *rapid.T, f family) {
		f.exponents, f.vars, f.terms = pick(f.t, []int{1}, []int{1, 2, 3}), pick(f.t, 1, 2, 3, 4, 8, 70), min(f.terms, 6)
		a, b := f.poly(), f.poly()
		if a.IsZero() || b.IsZero() {
			return
		}
		powers := map[string]int{}
		for i, p := range []Poly{a, b, Product(a, b, b)} {
			for _, factor := range factorOf(t, p).Factors {
				powers[factor.Poly.String()] += []int{1, 2, -1}[i] * factor.Multiplicity
			}
		}
		for factor, power := range powers {
			require.Zero(t, power, factor)
		}
	})
}

// swinnertonDyer is the minimal polynomial of the sum of the primes' square roots.
func swinnertonDyer(primes ...int64) Poly {
	f := Var("x")
	for _, p := range primes {
		shifted, parts := f.Subst(map[string]Poly{"x": Var("x").Add(Var("r"))}), [2]Poly{}
		for e := range shifted.DegreeIn("r") + 1 {
			parts[e%2] = parts[e%2].Add(shifted.Coefficient("r", e).Mul(Int(p).Pow(e / 2)))
		}
		f = parts[0].Pow(2).Sub(parts[1].Pow(2).Mul(Int(p)))
	}
	return f
}

func TestFactorWithManyLocalFactors(t *testing.T) {
	a, b := swinnertonDyer(2, 3, 5, 7, 11, 17), swinnertonDyer(2, 3, 5, 7, 11, 13, 17)
	assert.Equal(t, fmt.Sprintf("(%v)*(%v)", a, b), factorOf(t, a.Mul(b)).String())
	assert.Len(t, factorOf(t, parse(t, "x^2310-1")).Factors, 32, "one for each divisor")
}

func TestFactorOfVandermonde(t *testing.T) {
	var differences []Poly
	for i := range 6 {
		for j := range i {
			differences = append(differences, parse(t, fmt.Sprintf("x%d-x%d", j, i)))
		}
	}
	assert.Len(t, factorOf(t, Product(differences...)).Factors, 15)
}

func TestAWrongFactorIsCaught(t *testing.T) {
	s, p := newAlgebra(nil), parse(t, "(x-1)*(x+1)^2").packed()
	require.NoError(t, s.multipliesTo([]Irreducible{{parse(t, "x-1"), 1}, {parse(t, "x+1"), 2}}, p))
	require.ErrorIs(t, s.multipliesTo([]Irreducible{{parse(t, "x-1"), 2}, {parse(t, "x+1"), 1}}, p), errNotProduct)
}

func TestFactorLimits(t *testing.T) {
	_, err := FactorWithin(t.Context(), parse(t, "x^2000+x+3"), 10_000)
	require.ErrorIs(t, err, ErrFactorBudget)
	require.ErrorIs(t, err, ErrTooLarge)
	_, err = Factor(t.Context(), parse(t, "x^1e9+x+1"))
	require.ErrorIs(t, err, ErrTooLarge)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Factor(ctx, Var("x"))
	require.ErrorIs(t, err, context.Canceled)
}

func TestOverC(t *testing.T) {
	for text, want := range map[string]string{
		"2x+3y": "true", "x*y^2+y^4+1": "true", "x^3+y^2": "true", "x^2+y^2+z^2": "true", "x^2+y^2+1": "true",
		"x^6+y^6+z^6": "true", "x^4-2(y^2+z)*x^2+(y^2-z)^2+1": "true", "(x+y+z)^8+x*y*z^2": "true",
		"x^2+1": "false", "x^2+y^2": "false", "x^3-2y^6": "false", "x^2*y^2+1": "false", "(x+z)^2+(y+1)^2": "false",
		"(x*y+1)^2-2(y^2+z)^2": "false",
		"(x+y+1)^4+1":          "false", "(x*y+x^2*z)^3+(x*y+x^2*z)+1": "false", "(x+y)^4+z^4": "false",
		"x^3+2y^3+4z^3-6x*y*z": "unknown", // it splits into three
	} {
		f := factorOf(t, parse(t, text)).Factors
		require.Len(t, f, 1, text)
		answer, err := f[0].OverC(t.Context())
		require.NoError(t, err)
		got := "unknown"
		if answer.Irreducible != nil {
			got = fmt.Sprint(*answer.Irreducible)
		}
		assert.Equal(t, want, got, text)
		assert.Equal(t, got == "unknown", answer.Reason == "")
	}
}

func TestMultiplicitiesFarApart(t *testing.T) {
	for _, text := range []string{"(x + 1)*(x^3 + 2)^4*(3*x^4 + x + 1)^19", "(x + y)^7*(x*y + 2)^7", "(x - 1)^2*(x + 1)^30"} {
		assert.Equal(t, text, factorOf(t, parse(t, text)).String())
	}
}

func TestQuadratics(t *testing.T) {
	for _, want := range [][]string{
		{"2*x + 3", "5*x - 7"}, {"x + y", "x*y - 1"}, {"x*y + z^2", "x*z + y^3"}, {"3*x*y - z^2 + 1"},
		{"x + y^1099511627776", "x + y^1099511627776 + 1"}, {"x^2 - 2*y^2"}, {"x^2 + y^4"}, {"x^2 - y^3"}, {"x^2 - y^4 - 4*y^3"},
		{"x^2 - y^400 - 4*y^399 - 4"}, // the series for a root runs on
	} {
		for multiplicity := 1; multiplicity*len(want) <= 2; multiplicity++ {
			product := Int(1)
			for _, text := range want {
				product = product.Mul(parse(t, text).Pow(multiplicity))
			}
			var got []string
			for _, f := range factorOf(t, product).Factors {
				assert.Equal(t, multiplicity, f.Multiplicity)
				got = append(got, requireCanonical(t, f.Poly).String())
			}
			assert.ElementsMatch(t, want, got)
		}
	}
}

func TestIsComposite(t *testing.T) {
	for text, want := range map[string]bool{
		"(x^2+y)^3-2": true, "(x*y+z)^2+x*y+z+5": true, "(x^2+y)^3-x": false, "(x+y)^4+x*y": false, "x+y": false, "x^3+y^3+1": false,
	} {
		got, err := newAlgebra(nil).isComposite(parse(t, text).packed())
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

// A norm from a larger field splits over it, whether or not the prime has the root.
func TestNormsAreNeverIrreducibleOverC(t *testing.T) {
	tried := 0
	forFamilies(t, 60, func(t *rapid.T, f family) {
		f.exponents, f.vars, f.terms, f.bits = []int{1, 2}, 3, 4, []int{2, 3}
		a, b, d := f.poly(), f.poly(), Int(pick[int64](f.t, 2, 3, 5, -7))
		k := pick(f.t, 2, 3)
		factors := factorOf(t, a.Pow(k).Sub(b.Pow(k).Mul(d))).Factors
		if len(factors) == 1 && factors[0].Multiplicity == 1 {
			answer, err := factors[0].OverC(t.Context())
			require.NoError(t, err)
			require.True(t, answer.Irreducible == nil || !*answer.Irreducible, factors[0].Poly)
			tried++
		}
	})
	assert.Greater(t, tried, 15)
}

// Each list is of irreducibles: Selmer's, Eisenstein's, or of degree 1 in a variable.
func TestShortcuts(t *testing.T) {
	for _, c := range []struct {
		factors []string
		parts   int // that splitQuickly returns
	}{
		{[]string{"x^4 - x - 1"}, 1}, {[]string{"x^5 - x - 1"}, 1}, {[]string{"x^3 + 2"}, 1},
		{[]string{"x^2 + 2", "x^3 + 2"}, 0}, {[]string{"x^2 + 2", "x^2 + 3"}, 0}, {[]string{"x^3 + 2", "x^3 + 3"}, 0},
		{[]string{"6*x - 35", "x^2 + 2"}, 2}, {[]string{"x - 562949953421311", "x^4 + 2"}, 2},
		{[]string{"x - 1", "x - 223092871"}, 0}, // one root twice, modulo every prime
		{[]string{"x^7*y^3 + y^9*z^2 + 5*z^4"}, 1}, {[]string{"x^2 + y^3"}, 1},
		{[]string{"x + y", "x - y"}, 0}, {[]string{"x + y + 1", "x + 2*y + 3"}, 0},
		{[]string{"x*y + 2*z", "x^3 + 3*y*z^4", "x^9*z + 5*y^7"}, 2},
		{[]string{"x*y^3 + 2*z^2 - 7", "3*x*z^5 - y^2"}, 2}, {[]string{"x*y + 2", "x*y + 2", "x^9*z + 36893488147419103233*y"}, 2},
	} {
		product := parse(t, "("+strings.Join(c.factors, ")*(")+")")
		parts, err := newAlgebra(nil).splitQuickly(product.packed())
		require.NoError(t, err)
		assert.Len(t, parts, c.parts, c.factors)
		var got []string
		for _, f := range factorOf(t, product).Factors {
			got = append(got, slices.Repeat([]string{f.Poly.String()}, f.Multiplicity)...)
		}
		assert.ElementsMatch(t, c.factors, got)
	}
}

func TestAProductHasNoRigidPolygon(t *testing.T) {
	forFamilies(t, 300, func(t *rapid.T, f family) {
		f.vars, f.exponents = pick(t, 2, 3, 5), []int{1, 2, 3, 7}
		if a, b := f.poly(), f.poly(); a.Len() > 1 && b.Len() > 1 {
			require.False(t, newAlgebra(nil).hasRigidPolygon(a.Mul(b).packed()))
		}
	})
}
