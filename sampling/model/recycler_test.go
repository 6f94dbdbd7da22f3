package model

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/sampling"
)

// firstBias follows every run exactly, and returns the first time at which the
// runs that stop do not have the hard-core law, or 0. It also counts the times
// at which some stop.
func firstBias(r *Recycler, edges [][2]int, activity *big.Rat, horizon int, try func(*recycling, bool) bool) (time, stops int) {
	n, independent := len(r.neighbours), 0
	for set := range 1 << n {
		if !slices.ContainsFunc(edges, func(e [2]int) bool { return (set>>e[0])&(set>>e[1])&1 == 1 }) {
			independent++
		}
	}
	type mass struct {
		*recycling
		weight *big.Rat // the probability, times (1+λ)^time
	}
	live := map[string]mass{"": {r.begin(), big.NewRat(1, 1)}}
	for time = 1; time <= horizon; time++ {
		next, stopped := map[string]mass{}, map[string]mass{}
		for _, m := range live {
			for occupy, odds := range map[bool]*big.Rat{false: big.NewRat(1, 1), true: activity} {
				s, into := &recycling{slices.Clone(m.occupied), slices.Clone(m.outside), m.first}, next
				if try(s, occupy) {
					into = stopped
				}
				key, weight := fmt.Sprint(*s), new(big.Rat).Mul(m.weight, odds)
				if old, seen := into[key]; seen {
					weight.Add(weight, old.weight)
				}
				into[key] = mass{s, weight}
			}
		}
		constants := map[string]bool{}
		for _, m := range stopped {
			constants[m.weight.Quo(m.weight, power(activity, Grid{Sites: m.occupied}.Ones())).String()] = true
		}
		if live = next; len(stopped) == 0 {
			continue
		}
		if stops++; len(constants) > 1 || len(stopped) != independent {
			return time, stops
		}
	}
	return 0, stops
}

func TestRecyclerIsExactAtEveryTime(t *testing.T) {
	for name, edges := range map[string][][2]int{
		"2×3 grid":  {{0, 1}, {1, 2}, {3, 4}, {4, 5}, {0, 3}, {1, 4}, {2, 5}},
		"star":      {{5, 0}, {5, 1}, {5, 2}, {5, 3}, {5, 4}},
		"triangles": {{2, 0}, {0, 1}, {1, 2}, {4, 2}, {3, 4}, {2, 3}, {3, 4}},
	} {
		for _, activity := range []*big.Rat{big.NewRat(2, 3), big.NewRat(3, 1)} {
			r, err := NewRecycler(6, edges, activity)
			require.NoError(t, err)
			time, stops := firstBias(r, edges, activity, 30, r.try)
			assert.Zero(t, time, name)
			assert.Greater(t, stops, 15, name)

			// To forget what was learnt of w's other neighbours is biased.
			time, _ = firstBias(r, edges, activity, 30, func(s *recycling, occupy bool) bool {
				before, outside := slices.Clone(s.occupied), s.outside[0]
				done := r.try(s, occupy)
				for w := range before {
					if before[w] > s.occupied[w] {
						s.outside[0] = outside | 1<<w
					}
				}
				return done
			})
			assert.NotZero(t, time, name)
		}
	}
}

func TestRecyclerMeetsADeadlineWithoutBias(t *testing.T) {
	m, err := RecycledHardCore(3, big.NewRat(1, 1))
	require.NoError(t, err)
	batch, err := m.Draw(t.Context(), Run{Seed: 1, MaxSteps: 15}, 20000)
	require.NoError(t, err)
	total := 0
	for g, steps := range batch.All() {
		require.LessOrEqual(t, steps, 15)
		total += g.Ones()
	}
	// The 3×3 grid has 1, 9, 24, 22, 6 and 1 independent sets of each size.
	assert.InDelta(t, 152.0/63, float64(total)/20000, 0.025)
}

func TestRecyclerRefusesWhatIsHopeless(t *testing.T) {
	m, err := RecycledHardCore(4, big.NewRat(1, 9))
	require.NoError(t, err)
	_, err = m.Draw(t.Context(), Run{MaxSteps: 15}, 1)
	assert.ErrorIs(t, err, sampling.ErrHopeless)
	_, err = NewRecycler(2, [][2]int{{1, 1}}, big.NewRat(1, 1))
	assert.ErrorContains(t, err, "does not join")
}

func TestANegativeCountIsRefused(t *testing.T) {
	m, err := RecycledHardCore(2, big.NewRat(1, 1))
	require.NoError(t, err)
	_, err = m.Draw(t.Context(), Run{}, -1)
	assert.ErrorContains(t, err, "cannot be -1")
}
