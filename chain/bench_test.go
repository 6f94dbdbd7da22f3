package chain

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

// splitMixCounts is a matrix of counts from 1 to 100 that any language can repeat.
func splitMixCounts(n int) [][]int64 {
	seed := uint64(1)
	counts := make([][]int64, n)
	for i := range counts {
		for range n {
			seed += 0x9E3779B97F4A7C15
			z := (seed ^ seed>>30) * 0xBF58476D1CE4E5B9
			z = (z ^ z>>27) * 0x94D049BB133111EB
			counts[i] = append(counts[i], int64((z^z>>31)%100+1))
		}
	}
	return counts
}

// BenchmarkStationary500 finds the classes and the law, verifies it, and puts
// every entry in lowest terms. Its check is the first numerator modulo 10^9 + 7.
func BenchmarkStationary500(b *testing.B) {
	c := Must(FromWeights(splitMixCounts(500)))
	var pi []*big.Rat
	for b.Loop() {
		var err error
		pi, err = c.Stationary(b.Context())
		require.NoError(b, err)
	}
	b.ReportMetric(float64(new(big.Int).Mod(pi[0].Num(), big.NewInt(1e9+7)).Int64()), "check")
}

// randomWalk has random counts up to most on the edges to each state's neighbours.
func randomWalk(n int, most int64, neighbours func(i int) []int) *Chain {
	random := rand.New(rand.NewPCG(1, 1))
	rows := make([][]Edge, n)
	for i := range rows {
		total := new(big.Rat)
		for _, j := range neighbours(i) {
			w := big.NewRat(1+random.Int64N(most), 1)
			rows[i] = append(rows[i], Edge{To: j, Weight: w})
			total.Add(total, w)
		}
		for _, e := range rows[i] {
			e.Weight.Quo(e.Weight, total)
		}
	}
	return Must(New(nil, rows))
}

func birthDeath(n int) *Chain {
	return randomWalk(n, 100, func(i int) []int { return []int{max(i-1, 0), i, min(i+1, n-1)} })
}

func cycle(n int) *Chain {
	return randomWalk(n, 100, func(i int) []int { return []int{(i + n - 1) % n, i, (i + 1) % n} })
}

func grid(side int) *Chain {
	return randomWalk(side*side, 10, func(i int) []int {
		x, y := i%side, i/side
		return []int{y*side + max(x-1, 0), y*side + min(x+1, side-1), max(y-1, 0)*side + x, min(y+1, side-1)*side + x}
	})
}

// shortcuts is a one-way cycle with two random edges more from each state.
func shortcuts(n int) *Chain {
	random := rand.New(rand.NewPCG(2, 2))
	return randomWalk(n, 100, func(i int) []int { return []int{(i + 1) % n, random.IntN(n), random.IntN(n)} })
}

func BenchmarkSparse(b *testing.B) {
	for _, shape := range []struct {
		name  string
		chain *Chain
	}{{"BirthDeath5000", birthDeath(5000)}, {"Cycle5000", cycle(5000)}, {"Grid70", grid(70)}, {"Random4000", shortcuts(4000)}} {
		b.Run(shape.name, func(b *testing.B) {
			closed, _ := shape.chain.Classes()
			for b.Loop() {
				law, err := shape.chain.Law(b.Context(), closed[0])
				require.NoError(b, err)
				b.ReportMetric(float64(law.Pi.Den.BitLen()), "bits")
			}
		})
	}
}

// BenchmarkRounded has a chain for each way to approximate a law.
func BenchmarkRounded(b *testing.B) {
	for name, c := range map[string]*Chain{
		"Tree": birthDeath(20000), "SweepDense": Must(FromWeights(splitMixCounts(500))), "SweepSparse": shortcuts(20000),
		"EliminateCycle": cycle(20000), "EliminateGrid": grid(70),
	} {
		b.Run(name, func(b *testing.B) {
			closed, _ := c.Classes()
			for b.Loop() {
				law, err := c.RoundedLaw(b.Context(), closed[0], 15, 0)
				require.NoError(b, err)
				require.Nil(b, law.Pi.Den)
			}
		})
	}
}
