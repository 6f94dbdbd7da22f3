package doeblin

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
)

func TestIndependentDrivingGivesAMarkovPath(t *testing.T) {
	weights := [][]int64{{6, 1, 3}, {1, 1, 8}, {5, 4, 1}}
	matrix, err := chain.FromWeights(weights)
	require.NoError(t, err)
	for _, couple := range []func(*chain.Chain) (Chain, error){Independent, Shared} {
		c, err := couple(matrix)
		require.NoError(t, err)
		// Each triple is from a graph of its own, so the counts are multinomial.
		var counts [3][3][3]float64
		for seed := range uint64(20000) {
			w, err := Graph{Chain: c, Seed: seed}.Window(t.Context(), 0, -1, 1)
			require.NoError(t, err)
			path := w.Paths[0]
			counts[path[0]][path[1]][path[2]]++
		}
		chiSquare := 0.0
		for _, from := range counts {
			for x, to := range from {
				for y, count := range to {
					want := (to[0] + to[1] + to[2]) * float64(weights[x][y]) / 10
					chiSquare += (count - want) * (count - want) / want
				}
			}
		}
		assert.Less(t, chiSquare, 42.3, "the 99.9% point for 18 degrees of freedom")
	}
}

func TestDependentDrivingKeepsThePathButNotMarkov(t *testing.T) {
	c, err := Example("bursts")
	require.NoError(t, err)
	r, err := Survey(t.Context(), Graph{Chain: c, Seed: 1}, Options{Width: 30, Runs: 600})
	require.NoError(t, err)
	assert.True(t, r.Holds() && r.SamePath)
	for _, b := range r.Balances {
		assert.True(t, b.SizeBiased.Balanced(), b.Transport)
	}
	assert.False(t, r.Balances[2].Plain.Balanced())

	// With the last coin the state is Markov, and its law falls by the root ρ of ρ² + 3ρ = 2.
	// A rise leaves heads, and a fall does so with chance ρ/(2+ρ). From heads the next step
	// rises half the time, and from tails never.
	rho := (math.Sqrt(17) - 3) / 2
	for before, want := range map[string]float64{"0": 0.5, "2": 1 - rho/(2*(2+rho))} {
		turn := r.Turns[slices.IndexFunc(r.Turns, func(t Turn) bool { return t.Before == before && t.From == "1" })]
		assert.InDelta(t, want, turn.Chance.Mean, turn.Chance.Margin, before)
		assert.False(t, turn.Agrees())
	}
}
