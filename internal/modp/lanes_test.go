package modp

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLanesAgainstFields(t *testing.T) {
	defer func(had bool) { hasAVX2 = had }(hasAVX2)
	random := rand.New(rand.NewPCG(1, 1))
	for _, hasAVX2 = range []bool{hasAVX2, false} {
		for _, terms := range []int{1, 15, 1023} {
			var primes []Field
			for p := range Primes(LaneBits(terms)) {
				if primes = append(primes, p); len(primes) == Width {
					break
				}
			}
			f := NewFields([Width]Field(primes))
			for trial := range 20 {
				// The same product each time makes the largest sum.
				a, b := new(big.Int).Lsh(big.NewInt(random.Int64()), 9), big.NewInt(-random.Int64N(1<<(3*trial)))
				x, sums, taken := make([]Lanes, 1), make([]Lanes, 3), make([]Lanes, 1)
				var m, dot Lanes
				f.Set(&x[0], a)
				f.Set(&m, b)
				for range terms {
					f.AddMul(sums, []int32{2}, x, &m)
				}
				inverse := sums[2]
				f.Inv(&inverse)
				f.Take(taken, []int32{2}, sums, &x[0])
				f.Dot(&dot, []int32{1, 0}, []Lanes{x[0], m}, []Lanes{m, x[0]})
				require.Equal(t, make([]Lanes, 3), sums)
				for l, p := range primes {
					a, b := p.Reduce(false, a.Bits()), p.Reduce(true, b.Bits())
					sum := p.Mul(p.Mul(a, b), uint64(terms))
					require.Equal(t, p.Mul(sum, a), f.Lane(&taken[0], l))
					require.Equal(t, p.Pow(sum, uint64(p)-2), f.Lane(&inverse, l))
					require.Equal(t, p.Add(p.Mul(a, a), p.Mul(b, b)), f.Lane(&dot, l))
				}
			}
		}
	}
}

func TestPrimesSkipPseudoprimes(t *testing.T) {
	count := 0
	for range Primes(12) {
		count++
	}
	require.Equal(t, 563, count)                       // π(4096), less one for 2
	require.False(t, Field(341550071728321).isPrime()) // which passes for every base below 23
}
