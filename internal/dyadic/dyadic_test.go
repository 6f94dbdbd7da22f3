package dyadic

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/exact"
)

func (z *Number) rat() *big.Rat {
	one := big.NewInt(1)
	return new(big.Rat).SetFrac(new(big.Int).Lsh(&z.Mant, uint(max(z.exp, 0))), one.Lsh(one, uint(max(-z.exp, 0))))
}

func TestAgainstFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	number := func() *Number {
		x := new(Number).SetFloat(1+random.Float64(), random.IntN(800)-400)
		for range random.IntN(4) {
			x.Mul(x, new(Number).SetFloat(1+random.Float64(), 0))
		}
		return x
	}
	for range 500 {
		c, x, y := Calculator{Bits: 100 + random.IntN(100)}, number(), number()
		near := func(want *big.Rat, got *Number) {
			miss := new(big.Rat).Sub(want, got.rat())
			require.True(t, miss.Sign() >= 0 && miss.Mul(miss, (&Number{Mant: *new(big.Int).Lsh(big.NewInt(1), uint(c.Bits))}).rat()).Cmp(want) < 0)
		}
		sum, quotient := new(big.Rat).Add(x.rat(), y.rat()), new(big.Rat).Quo(x.rat(), y.rat())
		near(new(big.Rat).Mul(x.rat(), y.rat()), c.Mul(new(Number), x, y))
		near(quotient, c.Quo(new(Number), x, y))
		near(sum, c.Sum([]Number{*x, *y}))
		digits := 1 + random.IntN(20)
		require.Equal(t, []string{exact.Decimal(quotient, digits)}, Decimals([]Number{*c.Quo(new(Number), x, y)}, c.Bits, digits))
		c.Add(x, y)
		x.Compact()
		require.Equal(t, sum.String(), x.rat().String())
	}
}

func TestDecimalsAtTheEdges(t *testing.T) {
	for text, want := range map[string][]string{
		"0.125": nil, "0.12500000000000001": nil, "0.995": nil, "0.125000001": {"0.13"}, "0.124999999": {"0.12"},
		"0.001": {"0.0010"}, "0.000999999": {"0.0010"}, "0.001005": {"0.0010"}, "0.000994": {"0.00099"}, "1e-5000": {"1.0e-5000"},
	} {
		x, _ := new(big.Rat).SetString(text)
		c := Calculator{Bits: 100}
		estimate := c.Quo(new(Number), new(Number).SetInt(x.Num()), new(Number).SetInt(x.Denom()))
		assert.Equal(t, want, Decimals([]Number{*estimate}, 40, 2), text)
	}
}
