package sampling

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/polycheck/polycheck/chain"
)

// assertFits fails one time in a million if counts follow the law.
func assertFits(t *testing.T, law []*big.Rat, counts []float64, what string) {
	t.Helper()
	var total float64
	for _, count := range counts {
		total += count
	}
	var got, want []float64
	for i, p := range law {
		if f, _ := p.Float64(); f > 0 {
			got, want = append(got, counts[i]), append(want, f*total)
		} else {
			assert.Zero(t, counts[i], what)
		}
	}
	if len(got) > 1 {
		p := distuv.ChiSquared{K: float64(len(got) - 1)}.Survival(stat.ChiSquare(got, want))
		assert.Greater(t, p, 1e-6, "%s: got %v, want %v", what, got, want)
	}
}

func TestCellsAddUpToTheRow(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var d dealer
	for range 200 {
		row, rest := make([]chain.Edge, 1+r.IntN(12)), big.NewRat(1, 1)
		for j := range row {
			part := big.NewRat(1+r.Int64N(5), 6+r.Int64N(1<<r.IntN(62)))
			if j == len(row)-1 {
				part.SetInt64(1)
			}
			row[j] = chain.Edge{To: j, Weight: part.Mul(part, rest)}
			rest.Sub(rest, part)
		}
		shares := make([]cell, 1<<(cellBits(len(row))+r.UintN(2)))
		d.deal(shares, chain.Must(chain.New(nil, slices.Repeat([][]chain.Edge{row}, len(row)))).Counts(0))
		got := make([]big.Rat, len(row))
		for i, c := range shares {
			part := new(big.Int).Set(d.part(i))
			require.True(t, part.Sign() >= 0 && part.Cmp(d.whole) < 0)
			first := new(big.Rat).SetFrac(part, d.whole)
			require.EqualValues(t, part.Quo(part.Lsh(part, 32), d.whole).Uint64(), d.cut(i))
			got[c.second^c.flip].Add(&got[c.second^c.flip], first)
			got[c.second].Add(&got[c.second], first.Sub(big.NewRat(1, 1), first))
		}
		for j, e := range row {
			assert.Equal(t, e.Weight.String(), got[j].Quo(&got[j], big.NewRat(int64(len(shares)), 1)).String())
		}
	}
}

// With two cells, the rare state has the share 2p of the first. So it must be
// drawn when U is just under 2p and not when just over, however late they differ.
func TestDrawsAreExactToTheLastBit(t *testing.T) {
	for _, text := range []string{"1/3", "1e-20", "1e-40", "1/4", "0.2499999999999999999999999999999", "0.2500000000000000000000000000001"} {
		p, _ := new(big.Rat).SetString(text)
		row := []chain.Edge{{To: 0, Weight: p}, {To: 1, Weight: new(big.Rat).Sub(big.NewRat(1, 1), p)}}
		c, err := chain.New(nil, [][]chain.Edge{row, row})
		require.NoError(t, err)
		const bits = 32 + 4*64
		share := new(big.Int).Lsh(p.Num(), bits+1)
		share.Quo(share, p.Denom())
		for offset, want := range map[int64]int{-1: 0, 1: 1} {
			u, left := new(big.Int).Add(share, big.NewInt(offset)), uint(bits)
			next := func(n uint) uint64 {
				left -= n
				return new(big.Int).And(new(big.Int).Rsh(u, left), new(big.Int).SetUint64(1<<n-1)).Uint64()
			}
			got := NewSimulator(c).stepWith(0, next(32)<<32, func() uint64 { return next(64) })
			assert.Equal(t, want, got, "p = %s, offset %d", text, offset)
		}
	}
}

func TestGuideAgreesWithTheTable(t *testing.T) {
	r := NewRand(1, 0)
	for _, n := range []int{1, 3, 10, maxGuided} {
		sim := NewSimulator(denseChain(t, n, true))
		require.NotNil(t, sim.guide().draws)
		for range 20000 {
			from, index := r.Intn(n), r.Intn(1<<guideBits)
			if to := sim.guide().draw(from, uint64(index)); to != n {
				require.Equal(t, sim.stepWith(from, sim.widen(uint64(index), r.Uint64()), r.Uint64), to)
			}
		}
	}
}

func TestWalkAgreesWithSingleDraws(t *testing.T) {
	for _, n := range []int{1, 3, 10, maxGuided} {
		sim := NewSimulator(denseChain(t, n, true))
		for _, length := range []int{0, 1, perWord, 2*perWord - 1, 5003} {
			r, from := NewRand(2, uint64(length)), n/2
			got, want := make([]int32, length), make([]int32, length)
			sim.Walk(got, from, NewRand(2, uint64(length)))
			var word uint64
			for i := range want {
				if i >= length-length%perWord {
					from = sim.Step(from, r)
				} else {
					if word >>= guideBits; i%perWord == 0 {
						word = r.Uint64()
					}
					if to := sim.guide().draw(from, word); to != n {
						from = to
					} else {
						from = sim.stepWith(from, sim.widen(word%(1<<guideBits), r.Uint64()), r.Uint64)
					}
				}
				want[i] = int32(from)
			}
			require.Equal(t, want, got, "%d states, %d steps", n, length)
		}
	}
}

func TestWalkFollowsEveryRow(t *testing.T) {
	star := sparseChain(t, 20, func(i int, add func(int, int64)) {
		for j := range 20 {
			if i == 0 || j == 0 || i == j {
				add(j, int64(j+1))
			}
		}
	})
	require.NotNil(t, NewSimulator(star).rows, "the star should test rows of unequal width")
	for name, c := range map[string]*chain.Chain{"guided": denseChain(t, 10, false), "often tied": denseChain(t, 65, true), "star": star, "wide": lazyCycle(t, 130)} {
		path := make([]int32, 2_000_003)
		NewSimulator(c).Walk(path, 0, NewRand(1, 0))
		n := c.N()
		counts, from := make([]float64, n*n), 0
		for _, to := range path {
			counts[from*n+int(to)]++
			from = int(to)
		}
		for i := range n {
			law := make([]*big.Rat, n)
			for j := range law {
				law[j] = c.At(i, j)
			}
			assertFits(t, law, counts[i*n:][:n], name)
		}
	}
}

// Without its rejection step Intn would give the residues of this bound the odds 3:3:2.
func TestIntnIsUniform(t *testing.T) {
	r, counts, third := NewRand(1, 0), make([]float64, 3), big.NewRat(1, 3)
	for range 30000 {
		counts[r.Intn(3<<61)%3]++
	}
	assertFits(t, []*big.Rat{third, third, third}, counts, "Intn")
}
