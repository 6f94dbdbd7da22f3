package polytest_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/polytest"
)

type extent struct{ terms, exponent, numBits, denBits, vars int }

func TestOptionsAreReachedAndNotPassed(t *testing.T) {
	for want, options := range map[extent][]polytest.Option{
		{6, 4, 4, 4, 3}:                    nil,
		{1, 0, 64, 1, 0}:                   {polytest.Vars(), polytest.Bits(64), polytest.Whole()},
		{3, 1, 1, 1, 2}:                    {polytest.Vars("a", "b"), polytest.Terms(3), polytest.Exponents(1), polytest.Bits(1)},
		{9, poly.MaxExponent, 200, 200, 3}: {polytest.Terms(9), polytest.Exponents(poly.MaxExponent), polytest.Bits(200)},
	} {
		var got extent
		zeros, polys := 0, polytest.Poly(options...)
		arbitrary.Check(t, 500, func(t *rapid.T) {
			p := polys.Draw(t, "p")
			if got.terms, got.vars = max(got.terms, p.Len()), max(got.vars, len(p.Vars())); p.IsZero() {
				zeros++
			}
			for term := range p.Terms() {
				got.numBits, got.denBits = max(got.numBits, term.Coef.Num().BitLen()), max(got.denBits, term.Coef.Denom().BitLen())
				for _, power := range term.Powers {
					got.exponent = max(got.exponent, power.Exp)
				}
			}
		})
		assert.Equal(t, want, got)
		assert.True(t, zeros > 0 && zeros < 75, "%d zeros", zeros)
	}
	assert.Panics(t, func() { polytest.Terms(0) })
	assert.Panics(t, func() { polytest.Exponents(poly.MaxExponent + 1) })
}

func TestFailuresShrink(t *testing.T) {
	wide := polytest.Poly(polytest.Bits(200), polytest.Terms(20))
	for want, bad := range map[string]func(poly.Poly) bool{
		"0":     func(poly.Poly) bool { return true },
		"x + 1": func(p poly.Poly) bool { return p.Len() > 1 },
		"y^3":   func(p poly.Poly) bool { return p.DegreeIn("y") > 2 },
		"1/2": func(p poly.Poly) bool {
			content, _ := p.Primitive()
			return !content.IsInt()
		},
	} {
		assert.Equal(t, fmt.Sprintf("poly.MustParse(%q)", want), arbitrary.Smallest(t, wide, bad))
	}
}

func TestPolySurvivesJSON(t *testing.T) {
	polys := polytest.Poly(polytest.Vars("x", "β", "a b", "`\"\\", "", "\xff", "2"), polytest.Bits(200), polytest.Exponents(poly.MaxExponent))
	arbitrary.Check(t, 300, func(t *rapid.T) {
		want, got := []poly.Poly{polys.Draw(t, "p")}, []poly.Poly{}
		data, err := json.Marshal(want)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(data, &got))
		require.Empty(t, cmp.Diff(want, got))
	})
	assert.Contains(t, cmp.Diff(poly.Var("x"), poly.MustParse("1+x")), "x + 1")
	for _, bad := range []string{`{}`, `3`, `""`, `"x+"`, `"1/x"`, `"1/0"`, `"(x+y+1)^100000"`} {
		p := poly.Var("kept")
		assert.Error(t, json.Unmarshal([]byte(bad), &p), bad)
		assert.Equal(t, "kept", p.String())
	}
}

func TestLongPolySurvivesJSONOrIsRefused(t *testing.T) {
	long := poly.MustParse("x+y+z+1").Pow(55)
	data, err := json.Marshal(long)
	require.NoError(t, err)
	require.Greater(t, len(data), poly.MaxLength)
	var got poly.Poly
	require.NoError(t, json.Unmarshal(data, &got))
	assert.True(t, long.Equal(got))

	huge, _ := new(big.Rat).SetString(strings.Repeat("7", poly.MaxDigits+1))
	_, err = json.Marshal(poly.Rat(huge))
	assert.ErrorIs(t, err, poly.ErrTooLarge)
}

// In a test, rapid.Check draws the examples.
func ExamplePoly() {
	fmt.Printf("%#v\n", polytest.Poly(polytest.Vars("a", "b"), polytest.Terms(3)).Example(4))
	// Output: poly.MustParse("4*a")
}
