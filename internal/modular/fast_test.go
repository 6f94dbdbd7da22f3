package modular

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/sparse"
)

// randomResidues are often at the ends of their range.
func randomResidues(random *rand.Rand, n int) []uint64 {
	x := make([]uint64, n)
	for i := range x {
		x[i] = []uint64{0, Prime - 1, 1<<32 - 1, random.Uint64N(Prime)}[random.IntN(4)]
	}
	return x
}

func TestRowsAgainstBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	p, one := big.NewInt(Prime), big.NewInt(1)
	x := digitVector{p: Prime, pInverse: new(big.Int).ModInverse(p, new(big.Int).Lsh(one, 64)).Uint64()}
	for trial := range 3000 {
		// The row has the largest norm that its limbs allow, and often a single sign.
		normBits := []int{30, 31, 62, 63, 88, 89, 146, 30 + 58*16, 1 + random.IntN(300)}[random.IntN(9)]
		norm := new(big.Int).Sub(new(big.Int).Lsh(one, uint(normBits)), one)
		n, left := 1+random.IntN(2*minLimbEntries), new(big.Int).Set(norm)
		x.set(randomResidues(random, n))
		row, sum := make([]Entry, n), new(big.Int)
		for k, j := range random.Perm(n) {
			v := new(big.Int).Set(left)
			if k < n-1 {
				v.Quo(v, big.NewInt(1+random.Int64N(int64(n))))
			}
			left.Sub(left, v)
			row[j] = Entry{j, v.Mul(v, big.NewInt([]int64{1, -1, 1 - 2*random.Int64N(2)}[trial%3]))}
			sum.Sub(sum, new(big.Int).Mul(v, new(big.Int).SetUint64(x.values[j])))
		}
		var old sparse.Row
		old.AppendInt(0, norm.Mul(norm.Add(norm, one), big.NewInt(random.Int64N(3)-1)))
		want, rest := new(big.Int).QuoRem(sum.Add(sum, norm), p, new(big.Int))
		lifted := newLiftedRow(&Matrix{row}.rows()[0], n, normBits)
		r := make([]uint64, lifted.width())
		sparse.AddWords(r, old.Words(0))
		lifted.advance(r, -rest.Int64(), &x)
		require.Equal(t, want.String(), sparse.SetWords(new(big.Int), r).String(), "trial %d", trial)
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

func TestTimesAgainstBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	for trial := range 60 {
		n, size := minLimbEntries-2+random.IntN(20), []int{3, 58, 64, 116, 300}[trial%5]
		a, x := make(Matrix, n), make([]*big.Int, n)
		ones := new(big.Int).Not(new(big.Int).Lsh(big.NewInt(-1), uint(size))) // which carry the most
		for j := range x {
			if x[j] = randomInt(random, 1+random.IntN(500)); trial%10 != 0 {
				x[j].Abs(x[j])
			}
			if trial%4 == 1 {
				x[j] = ones
			}
		}
		want := make([]big.Int, n)
		for i := range a {
			for _, j := range random.Perm(n)[:random.IntN(n+1)] {
				v := []*big.Int{ones, randomInt(random, size)}[i%2]
				a[i] = append(a[i], Entry{j, v})
				want[i].Add(&want[i], new(big.Int).Mul(v, x[j]))
			}
		}
		got, err := Times(t.Context(), a.rows().Merged(), x)
		require.NoError(t, err)
		for i := range want {
			require.Equal(t, want[i].String(), got[i].String(), "trial %d, row %d", trial, i)
		}
	}
}
