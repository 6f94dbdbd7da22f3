package modular

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/modp"
)

func pairedOf(values []uint64) (v paired) {
	for _, value := range values {
		v.push(value, Prime)
	}
	return v
}

// randomResidues are often at the ends of their range.
func randomResidues(random *rand.Rand, n int) []uint64 {
	x := make([]uint64, n)
	for i := range x {
		x[i] = []uint64{0, Prime - 1, 1<<packedBits - 1, random.Uint64N(Prime)}[random.IntN(4)]
	}
	return x
}

func plainDot(a, b []uint64) (sum uint64) {
	for i := range a {
		sum = (sum + modp.Field(Prime).Mul(a[i], b[i])) % Prime
	}
	return sum
}

func TestPairedDotAgainstPlain(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for trial := range 200 {
		n := trial%40 + trial/40*(wideTerms/2-10)
		a, b := randomResidues(random, n), randomResidues(random, n)
		require.Equal(t, plainDot(a, b), pairedOf(a).dot(pairedOf(b), Prime), "length %d", n)
	}
}

func TestPackedRowAgainstBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	p := big.NewInt(Prime)
	pInverse := new(big.Int).ModInverse(p, new(big.Int).Lsh(big.NewInt(1), 64)).Uint64()
	for trial := range 5000 {
		// The row has the largest norm allowed, and often a single sign.
		const norm = 1<<packedNormBits - 1
		n, left := 1+random.IntN(20), int64(norm)
		x, row, sum := randomResidues(random, n), make([]Entry, n), new(big.Int)
		for k, j := range random.Perm(n) {
			v := left
			if k < n-1 {
				v = random.Int64N(left + 1)
			}
			left -= v
			row[j] = Entry{j, big.NewInt(v * []int64{1, -1, 1 - 2*random.Int64N(2)}[trial%3])}
			sum.Sub(sum, new(big.Int).Mul(row[j].Value, new(big.Int).SetUint64(x[j])))
		}
		r := random.Int64N(2*norm+3) - norm - 1
		want, rest := new(big.Int).QuoRem(sum.Add(sum, big.NewInt(r)), p, new(big.Int))
		packed := make([]uint64, (n+1)/2)
		pack(packed, x)
		got := newPackedRow(&Matrix{row}.rows()[0], n).next(uint64(r), -rest.Int64(), packed, pInverse)
		require.Equal(t, want.Int64(), int64(got), "trial %d", trial)
	}
}

func TestLiftingAgainSolves(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	again := 0
	for range 30 {
		n := 30 + random.IntN(30)
		a, b := randomMatrix(random, n, 0, 100), make([]*big.Int, n)
		for i := range a { // a cycle makes the answer long
			a[i] = append(a[i], Entry{i, randomInt(random, 200)}, Entry{(i + 1) % n, big.NewInt(1)})
		}
		// Unknowns with small denominators of their own may be missed by the probe.
		for i := range 4 {
			a, b = append(a, []Entry{{n + i, big.NewInt(int64(2 + i))}}), append(b, big.NewInt(1))
		}
		for range 5 {
			b[random.IntN(n)] = randomInt(random, 1+random.IntN(200))
		}
		s, err := NewSolver(t.Context(), a.rows(), Effort{})
		require.NoError(t, err)
		x, err := s.Solve(t.Context(), b)
		require.NoError(t, err)
		requireSolves(t, a, x, b)
		if s.newLifting(nil, b, x.Den).liftsAgain(x.Den.BitLen() / primeBits) {
			again++
		}
	}
	require.Greater(t, again, 15)
}

func BenchmarkDot(b *testing.B) {
	x := randomResidues(rand.New(rand.NewPCG(1, 1)), 500)
	u, v := pairedOf(x[:250]), pairedOf(x[250:])
	b.Run("Paired", func(b *testing.B) {
		for b.Loop() {
			u.dot(v, Prime)
		}
	})
	b.Run("Plain", func(b *testing.B) {
		for b.Loop() {
			var w wide
			for i, value := range u.values {
				w = w.addMul(value, v.values[i])
			}
			w.mod(Prime)
		}
	})
}
