package sampling

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkSteps10 is the measurement behind guideBits.
func BenchmarkSteps10(b *testing.B) {
	sim, r := NewSimulator(denseChain(b, 10, true)), NewRand(1, 0)
	var path []int32
	for b.Loop() {
		path = make([]int32, 1e7)
		sim.Walk(path, 0, r)
	}
}

// BenchmarkWilson100 draws one rooted tree on one core, as Boost's
// random_spanning_tree does. Its check is 1e6 times the mean weight of an edge.
func BenchmarkWilson100(b *testing.B) {
	const n, checked = 100, 20000
	weights := denseWeights(n, false)
	sampler := mustNew(b, "cycle-popping", n, Options{Rooted: true})
	r := NewSimulator(weighted(b, weights...)).newRunner(sampler, Run{Seed: 1, Trees: true})
	for k := 0; b.Loop(); k++ {
		r.sample(b.Context(), k)
	}
	var total int64
	for k := range checked {
		for i, parent := range r.sample(b.Context(), k).Tree {
			if parent >= 0 {
				total += weights[i][parent]
			}
		}
	}
	b.ReportMetric(1e6*float64(total)/(checked*(n-1)), "check")
}

// BenchmarkMeanTicks is the measurement behind firstOdds and defaultQueue; 0
// stands for the default.
func BenchmarkMeanTicks(b *testing.B) {
	for name, c := range tickTargets(b) {
		n := c.N()
		for _, o := range []Options{{}, {Odds: 2}, {Odds: n / 2}, {Odds: 4 * n}, {Queue: 4}, {Queue: 16}, {Queue: maxQueue}} {
			for _, algorithm := range []string{Default, "shared-popping", "propp-wilson"} {
				if mustLookup(b, algorithm).Check(o, Run{}) != nil {
					continue
				}
				b.Run(fmt.Sprintf("%s/%s/odds=%d/queue=%d", algorithm, name, o.Odds, o.Queue), func(b *testing.B) {
					samples := draw(b, c, mustNew(b, algorithm, n, o), Run{Count: b.N, Seed: 1})
					require.Len(b, samples, b.N)
					b.ReportMetric(meanTicks(samples), "ticks/op")
				})
			}
		}
	}
}

// BenchmarkDefault draws one sample with the default algorithm, on one core.
func BenchmarkDefault(b *testing.B) {
	for _, n := range []int{3, 100} {
		b.Run(fmt.Sprint("N=", n), func(b *testing.B) {
			r := NewSimulator(denseChain(b, n, true)).newRunner(mustNew(b, Default, n, Options{}), Run{Seed: 1})
			for k := 0; b.Loop(); k++ {
				r.sample(b.Context(), k)
			}
		})
	}
}
