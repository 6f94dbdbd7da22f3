package mixing

import (
	"cmp"
	"math"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/internal/arbitrary"
)

func weighted(t *testing.T, rows ...[]int64) *Chain {
	c, err := chain.FromWeights(rows)
	require.NoError(t, err)
	m, err := New(t.Context(), c)
	require.NoError(t, err)
	return m
}

func mixingTime(t arbitrary.T, c *Chain, within *big.Rat) int64 {
	table, err := c.Time(t.Context(), within)
	require.NoError(t, err)
	return table[len(table)-1].Time
}

// With moves a and b, the law from state 0 is π + (1−a−b)ᵗ·π₁·(1, −1).
func TestTwoStates(t *testing.T) {
	c := weighted(t, []int64{2, 1}, []int64{1, 5})
	law, distance, err := c.Law(t.Context(), 0, 5)
	require.NoError(t, err)
	assert.Equal(t, "17/48 31/48 1/48", law[0].String()+" "+law[1].String()+" "+distance.String())
	assert.EqualValues(t, 2, mixingTime(t, c, big.NewRat(1, 4)))
	assert.EqualValues(t, 3, mixingTime(t, c, big.NewRat(1, 6)), "d(2) is 1/6, and so not below it")
	assert.EqualValues(t, 0, mixingTime(t, c, big.NewRat(3, 4)))
	assert.EqualValues(t, 300, mixingTime(t, c, new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), 300))))

	slow := weighted(t, []int64{1e7 - 1, 1}, []int64{1, 1e7 - 1})
	assert.EqualValues(t, math.Ceil(math.Log(0.5)/math.Log1p(-2e-7)), mixingTime(t, slow, big.NewRat(1, 4)))
}

func TestBoundsHoldTheExactDistances(t *testing.T) {
	arbitrary.Check(t, 40, func(t *rapid.T) {
		c, err := New(t.Context(), chaintest.Chain(chaintest.Irreducible, chaintest.States(2, 7), chaintest.Sparse(2), chaintest.Bits(6)).Draw(t, "c").Lazy())
		require.NoError(t, err)
		within := big.NewRat(1, 1009)
		bounds, err := c.bySquaring(t.Context(), within)
		require.NoError(t, err)
		for k, d := range bounds {
			want, err := c.Worst(t.Context(), d.Time)
			require.NoError(t, err)
			assert.Equal(t, k == len(bounds)-1, want.Cmp(within) < 0)
			over, slack := want.Sub(want, d.Value), cmp.Or(d.Slack, new(big.Rat))
			assert.True(t, over.Sign() >= 0 && over.Cmp(slack) <= 0 && slack.Cmp(big.NewRat(1, 1e12)) < 0)
		}
		assert.Equal(t, mixingTime(t, c, within), bounds[len(bounds)-1].Time)
	})
}

func TestBoundsLeaveATieUndecided(t *testing.T) {
	_, err := weighted(t, []int64{2, 1}, []int64{1, 5}).bySquaring(t.Context(), big.NewRat(1, 6))
	assert.ErrorIs(t, err, errTie)
}

func TestRefusals(t *testing.T) {
	_, err := weighted(t, []int64{0, 1}, []int64{1, 0}).Time(t.Context(), big.NewRat(1, 4))
	assert.ErrorIs(t, err, ErrPeriodic)
	_, _, err = weighted(t, []int64{2, 1}, []int64{1, 5}).Law(t.Context(), 0, 1e9)
	assert.ErrorIs(t, err, ErrTooLarge)
	_, err = weighted(t, []int64{1e15, 1}, []int64{1, 1e15}).Time(t.Context(), big.NewRat(1, 4))
	assert.ErrorIs(t, err, ErrTooLarge)
}

func TestBoundsThatMeetAreExact(t *testing.T) {
	table, err := weighted(t, []int64{1, 1}, []int64{1, 1}).bySquaring(t.Context(), big.NewRat(1, 4))
	require.NoError(t, err)
	assert.Zero(t, table[0].Value.Sign())
	assert.Nil(t, table[0].Slack)
}

func TestALateTieIsRefusedWithoutStepping(t *testing.T) {
	c, reports := weighted(t, []int64{1e7 - 1, 1}, []int64{1, 1e7 - 1}), 0
	c.Progress = func(int64, int64, string) { reports++ }
	_, _, err := c.byStepping(t.Context(), big.NewRat(1, 1e18), quickWork)
	require.NoError(t, err)
	quick := reports
	_, err = c.Time(t.Context(), big.NewRat(1, 1e18))
	require.ErrorIs(t, err, ErrTooLarge)
	assert.Less(t, reports, 2*quick+100)
}
