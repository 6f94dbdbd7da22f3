package modp

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDotAgainstBigIntegers(t *testing.T) {
	const most, p = 1<<PairedBits - 1, Field(1<<PairedBits - 27)
	defer func(was bool) { hasAVX2 = was }(hasAVX2)
	for _, hasAVX2 = range []bool{hasAVX2, false} {
		random := rand.New(rand.NewPCG(7, 8))
		for trial := range 800 {
			n := trial / 2
			if n >= 380 {
				n += n%4*mostPairs - 390
			}
			var a, b Paired
			var low [2][]uint32
			want := new(big.Int)
			for range max(n, 0) {
				// Every other trial has the largest sums that there can be.
				x, y := []uint64{most, 0, random.Uint64N(most)}[trial%2*random.IntN(3)], []uint64{most, random.Uint64N(most)}[trial%2]
				a.Push(x)
				b.Push(y)
				low[0], low[1] = append(low[0], uint32(x)), append(low[1], uint32(y))
				want.Add(want, new(big.Int).Mul(big.NewInt(int64(x)), big.NewInt(int64(y))))
			}
			_ = append(a.values, most, most, most) // what lies past the end does not count
			got := a.Dot(&b)
			require.Zero(t, want.Cmp(new(big.Int).SetBits([]big.Word{big.Word(got.Lo), big.Word(got.Hi), big.Word(got.Top)})), "length %d, AVX2 %v", n, hasAVX2)
			require.Equal(t, p.Reduce(false, want.Bits()), got.Mod(p))
			require.Equal(t, uint32(got.Lo), WrappingDot(low[0], low[1]))
		}
	}
}

func BenchmarkDot(b *testing.B) {
	u, v := NewPaired(make([]uint64, 250)), NewPaired(make([]uint64, 250))
	defer func(was bool) { hasAVX2 = was }(hasAVX2)
	for name, vector := range map[string]bool{"best": hasAVX2, "portable": false} {
		hasAVX2 = vector
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				u.Dot(&v)
			}
		})
	}
}
