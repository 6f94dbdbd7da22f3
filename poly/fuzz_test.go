package poly

import (
	"encoding/xml"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
)

func FuzzParseNumber(f *testing.F) {
	for _, seed := range []string{"0.125", "9999999999999999999", "0.9999999999999999999", "12.5e-18", "-1/3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := ParseNumber(text)
		if err != nil || strings.Contains(text, "/") {
			return
		}
		want, ok := new(big.Rat).SetString(strings.ReplaceAll(strings.TrimSpace(text), "−", "-"))
		require.True(t, ok)
		require.Equal(t, want.String(), got.String())
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"beta*(beta+(N-1)*gamma)^(N-2)", "β[β+(N−1)γ]ᴺ⁻²", "-(a-b)/-2*(1/3)^-N", "(x^N-1)/(x-1)", "2.5e-3x(1-x)", `\rho_2\cdot{p₂₁}`, "0*(1/0)^0",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkExpression(t, text) })
}

// Mutated bytes seldom parse, so this feeds the same check from the grammar.
func TestRandomExpressions(t *testing.T) {
	var draw func(t *rapid.T, depth int) string
	draw = func(t *rapid.T, depth int) string {
		if depth == 0 || arbitrary.Int(t, 0, 4) == 0 {
			return pick(t, "0", "1", "2", "0.5", "N", "N", "x", "y")
		}
		format := pick(t, "%s+%s", "%s-%s", "%s*%s", "%s/%s", "%s^%s", "(%s+%s)", "(%s-%s)", "(%s*%s)", "(%s/%s)", "(-%s*%s)", "(%s)²*-%s")
		return fmt.Sprintf(format, draw(t, depth-1), draw(t, depth-1))
	}
	arbitrary.Check(t, 2000, func(t *rapid.T) { checkExpression(t, draw(t, 3)) })
}

// checkExpression checks that what is read prints as text with the same meaning,
// and that Bind changes neither a value nor whether there is one.
func checkExpression(t arbitrary.T, text string) {
	e, err := ParseExpr(text)
	if err != nil {
		require.ErrorAs(t, err, new(*ExprError))
		return
	}
	require.NoError(t, xml.Unmarshal([]byte(e.MathML()), new(struct{})))
	require.Equal(t, strings.Count(e.LaTeX(), "{"), strings.Count(e.LaTeX(), "}"))
	expand := func(e Expr) (Poly, error) {
		return e.expand(&meter{ctx: t.Context(), limit: 20_000}, map[string]Poly{"N": Int(3)})
	}
	want, wantErr := expand(e)
	for _, same := range []Expr{e, e.Bind(map[string]int{"N": 3})} {
		again, err := ParseExpr(same.String())
		got := Poly{}
		if err == nil {
			got, err = expand(again)
		}
		if strings.Contains(fmt.Sprint(err, wantErr), ErrTooLarge.Error()) {
			return
		}
		require.Equal(t, wantErr == nil, err == nil, "%v: %v, but %v: %v", e, wantErr, same, err)
		requireSame(t, want, got)
	}
}
