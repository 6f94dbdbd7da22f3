package poly

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParseSumCutsOnlyBetweenSummands(t *testing.T) {
	summand := " - (x - 1)*-y + 1e-1*z^2" + strings.Repeat(" ", 7001) + "-x*(y\n+2)"
	for _, n := range []int{1, 200} {
		got, err := ParseSum(t.Context(), strings.Repeat(summand, n))
		require.NoError(t, err)
		requireSame(t, parse(t, "z^2/10 - y - 2x").Mul(Int(int64(n))), got)
	}
	for from := 1; from <= 19; from++ {
		require.Equal(t, 19, nextSummand("1e-5*-(x+y)*`a+b`*2+z", from))
	}
	_, err := ParseSum(t.Context(), "x^2 -\n1\n\nx + 2\n")
	require.ErrorContains(t, err, "line 4: no operator")
	_, err = ParseSum(t.Context(), "α^2 +\r\n β + $\r\n")
	require.ErrorContains(t, err, "line 2, column 6: ")
	_, err = ParseSum(t.Context(), strings.Repeat(summand, 200)+" + $")
	require.ErrorContains(t, err, "line 201, column 7: ")
	_, err = ParseSum(t.Context(), "("+strings.Repeat(summand, 200)+")")
	require.ErrorIs(t, err, ErrTooLarge)
}
