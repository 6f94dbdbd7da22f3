package sampling

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOneTrajectoryFitsSkewedAndPeriodicChains(t *testing.T) {
	for name, tc := range map[string]struct {
		rows [][]int64
		pi   []int64
	}{
		"sticky":   {[][]int64{{18, 1, 1}, {1, 1, 8}, {5, 4, 1}}, []int64{98, 13, 17}},
		"period 3": {[][]int64{{0, 1, 4, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}, {1, 0, 0, 0}}, []int64{5, 1, 4, 5}},
		"rotation": {[][]int64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, []int64{1, 1, 1}},
	} {
		c := weighted(t, tc.rows...)
		for _, s := range []Sampler{
			mustNew(t, "propp-wilson", c.N(), Options{}),
			mustNew(t, "shared-popping", c.N(), Options{}),
			mustNew(t, "shared-popping", c.N(), Options{Copies: 2, Queue: 1, Odds: 2}),
			mustNew(t, "shared-popping", c.N(), Options{Copies: 7}),
		} {
			samples := draw(t, c, s, Run{Count: 20000, Seed: 1})
			assertFits(t, inProportion(tc.pi...), stateCounts(c.N(), samples), fmt.Sprintf("%T on %s", s, name))
		}
	}
}

func TestSharedPoppingFitsTheTreeLaw(t *testing.T) {
	rows := [][]int64{{6, 1, 3}, {1, 1, 8}, {5, 4, 1}} // of equal sums, so a tree weighs their product
	counts := map[[3]int]float64{}
	for _, s := range draw(t, weighted(t, rows...), mustNew(t, "shared-popping", 3, Options{}), Run{Count: 30000, Seed: 1, Trees: true}) {
		counts[[3]int(s.Tree)]++
	}
	assert.Len(t, counts, 9)
	var weights []int64
	var seen []float64
	for tree, count := range counts {
		weight := int64(1)
		for i, j := range tree {
			if j >= 0 {
				weight *= rows[i][j]
			}
		}
		weights, seen = append(weights, weight), append(seen, count)
	}
	assertFits(t, inProportion(weights...), seen, "trees")
}

func TestSharedPoppingHalvesTheTicks(t *testing.T) {
	for name, most := range map[string]float64{"uniform10": 75, "cycle20": 1250} {
		c := tickTargets(t)[name]
		ticks := func(name string) float64 {
			return meanTicks(draw(t, c, mustNew(t, name, c.N(), Options{}), Run{Count: 1000, Seed: 1}))
		}
		ours := ticks("shared-popping")
		assert.Less(t, ours, most, name)
		assert.Less(t, ours, 0.55*ticks("propp-wilson"), name)
	}
}
