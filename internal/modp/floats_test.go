package modp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func (l *Floats) random(r *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = math.Trunc((1.4*r.Float64() - 0.7) * l.p)
	}
	return x
}

func TestFloatsAgainstWords(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand) {
		for range 300 {
			l := NewFloats([]Field{65537, NewFourier(0).Field}[r.IntN(2)])
			width := []int{1, 4, 12}[r.IntN(3)]
			n := width * r.IntN(12)
			z, x, c := l.random(r, n), l.random(r, n), l.random(r, width)
			product, sum, difference := slices.Clone(z), slices.Clone(z), slices.Clone(z)
			l.Scale(product, x, c)
			l.AddScaled(sum, x, c)
			l.SubScaled(difference, x, c)
			for i := range z {
				old, term := l.Residue(z[i]), l.Mul(l.Residue(x[i]), l.Residue(c[i%width]))
				require.Equal(t, []uint64{term, l.Add(old, term), l.Sub(old, term)},
					[]uint64{l.Residue(product[i]), l.Residue(sum[i]), l.Residue(difference[i])})
				require.Less(t, max(math.Abs(product[i]), math.Abs(sum[i]), math.Abs(difference[i])), 0.7*l.p)
			}
		}
	})
}

func TestEliminate(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand) {
		l := NewFloats(ShortPrime)
		for n := range 20 {
			z, x, by := l.random(r, n), l.random(r, n+1), l.random(r, 3)
			got := slices.Clone(z)
			l.Eliminate(got, x, by[0], by[1], by[2])
			for i := range z {
				require.Zero(t, (int64(by[0]*z[i])-int64(by[1]*x[i+1])-int64(by[2]*x[i])-int64(got[i]))%ShortPrime)
				require.Less(t, math.Abs(got[i]), 0.51*ShortPrime)
			}
		}
	})
}

func TestLogs(t *testing.T) {
	f, want := NewFourier(1), []int{0, 1, 1 << logBits, 123456789, RootOrder - 1}
	x := []float64{0, 3}
	for _, e := range want {
		x = append(x, f.Root(e))
	}
	require.Equal(t, append([]int{math.MaxInt, math.MaxInt}, want...), f.Logs(x))
}
