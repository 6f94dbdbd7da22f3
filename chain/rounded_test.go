package chain

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/internal/dyadic"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/sparse"
)

// drawChain is chaintest.Chain, with weights of the given lengths.
func drawChain(t *rapid.T, shape arbitrary.Shape, rates bool, lengths ...int) *Chain {
	return rapid.Custom(func(t *rapid.T) *Chain { return Must(build(nil, shape.Rows(t, rates, lengths...), rates)) }).Draw(t, "c")
}

func whole(c *Chain) Class {
	closed, _ := c.Classes()
	return closed[0]
}

func TestRoundedLawAgreesWithExact(t *testing.T) {
	estimated := 0
	arbitrary.Check(t, 120, func(t *rapid.T) {
		shape := arbitrary.Pick(t, arbitrary.Shape{Kind: arbitrary.Strong, Extra: 3}, arbitrary.Shape{Kind: arbitrary.Strong},
			arbitrary.Shape{Kind: arbitrary.Symmetric}, arbitrary.Shape{Kind: arbitrary.Complete}, arbitrary.Shape{Kind: arbitrary.Strong, Extra: 12})
		shape.Least, shape.Most = 50, 80
		c := drawChain(t, shape, arbitrary.Int(t, 0, 6) == 6, arbitrary.Pick(t, []int{10}, []int{10, 20}, arbitrary.Lengths(160))...)
		digits := arbitrary.Int(t, 1, 25)
		want, err := c.Law(t.Context(), whole(c))
		require.NoError(t, err)
		got, err := c.RoundedLaw(t.Context(), whole(c), digits, arbitrary.Pick(t, 0, 80))
		require.NoError(t, err)
		require.Equal(t, want.Reversible, got.Reversible)
		if got.Decimals == nil { // the law is short
			require.Equal(t, show(want.Pi.Rats()), show(got.Pi.Rats()))
			return
		}
		for i, num := range want.Pi.Num {
			require.Equal(t, exact.Quotient(num, want.Pi.Den, digits), got.Decimals[i])
		}
		if got.Pi.Den == nil {
			estimated++
		}
	})
	assert.Greater(t, estimated, 60)
}

// However wrong y is, the accuracy that it is granted must be true.
func TestAccuracyIsNeverOverstated(t *testing.T) {
	arbitrary.Check(t, 200, func(t *rapid.T) {
		c := drawChain(t, arbitrary.Shape{Kind: arbitrary.Strong, Least: 3, Most: 12, Extra: 2}, true, arbitrary.Lengths(70)...)
		n := c.N()
		law, err := c.Law(t.Context(), whole(c))
		require.NoError(t, err)
		// The error is planted in a run of states, where only the run's edges feel it.
		y, surplus, planted, run := dyadic.Make(n, 0), dyadic.Make(n, 0), arbitrary.Int(t, 10, 109), arbitrary.Int(t, 1, n-1)
		for i, w := range law.Pi.Num {
			if y[i].Mant.Lsh(w, uint(planted)); i < run {
				y[i].Mant.Add(&y[i].Mant, w)
			}
		}
		require.NoError(t, c.addSurplus(t.Context(), surplus, func(i int) *dyadic.Number { return &y[i] }))
		accuracy := c.accuracy(y, surplus)
		require.LessOrEqual(t, accuracy, planted)
		require.Greater(t, accuracy, planted-16, "the bound is far from the truth")
	})
}

func TestEachApproximationSucceeds(t *testing.T) {
	a := newApproximation(shortcuts(300), 100)
	require.NoError(t, newSweeps(a).run(t.Context(), 1e9))
	assert.NotNil(t, a.proved)

	a = newApproximation(cycle(300), 100)
	require.NoError(t, newSweeps(a).run(t.Context(), 1e7))
	assert.Nil(t, a.proved, "a long cycle mixes too slowly for sweeps")
	o, err := sparse.NewOrder(t.Context(), a.counts.Pattern(), 300)
	require.NoError(t, err)
	require.NoError(t, a.eliminate(t.Context(), o.Fill(a.counts.Pattern())))
	assert.NotNil(t, a.proved)
}

// Jobs go round three servers. That is not reversible, and by Gordon and Newell π is in
// proportion to the product of each server's mean time to the power of its queue.
func TestRefiningMatchesAProductForm(t *testing.T) {
	const jobs = 24
	place := func(q [3]int) int { return (q[0]+q[1])*(q[0]+q[1]+1)/2 + q[0] }
	for _, rates := range [][3]uint64{{7, 8, 9}, {1, 9, 10}, {10, 9, 1}, {1, 1 << 40, 1 << 40}} {
		rows := make([]Counts, place([3]int{jobs})+1)
		want, total := make([]*big.Rat, len(rows)), new(big.Rat)
		for k := range (jobs + 1) * (jobs + 1) {
			q := [3]int{k / (jobs + 1), k % (jobs + 1)}
			if q[2] = jobs - q[0] - q[1]; q[2] < 0 {
				continue
			}
			weight := big.NewRat(1, 1)
			for s, rate := range rates {
				for range q[s] {
					weight.Quo(weight, big.NewRat(int64(rate), 1))
				}
				if next := q; q[s] > 0 {
					next[s]--
					next[(s+1)%3]++
					rows[place(q)].Add(place(next), rate)
				}
			}
			want[place(q)] = weight
			total.Add(total, weight)
		}
		c := Must(FromCounts(nil, rows, true))
		a := newApproximation(c, 150)
		o, err := sparse.NewOrder(t.Context(), a.counts.Pattern(), len(rows))
		require.NoError(t, err)
		require.NoError(t, newSweeps(a).refine(t.Context(), o.Fill(a.counts.Pattern())))
		if rates[1] > 100 {
			require.Nil(t, a.proved, "these weights are past the range of floats")
			continue
		}
		require.NotNil(t, a.proved, rates)
		got := dyadic.Decimals(c.probabilities(a.proved, 150), 150, 30)
		for i := range want {
			require.Equal(t, exact.Decimal(want[i].Quo(want[i], total), 30), got[i])
		}
	}
}

func TestRoundedTimesAgreeWithExact(t *testing.T) {
	estimated := 0
	arbitrary.Check(t, 80, func(t *rapid.T) {
		shape := arbitrary.Pick(t, arbitrary.Shape{Kind: arbitrary.Strong, Extra: 3}, arbitrary.Shape{Kind: arbitrary.Strong},
			arbitrary.Shape{Kind: arbitrary.Symmetric}, arbitrary.Shape{Extra: 3})
		shape.Least, shape.Most = 3, 70
		c := drawChain(t, shape, arbitrary.Pick(t, false, true), arbitrary.Pick(t, []int{2}, []int{10, 20}, arbitrary.Lengths(100))...)
		digits, shortBits, targets := arbitrary.Int(t, 1, 25), arbitrary.Pick(t, 0, 80), []int{0, arbitrary.Int(t, 0, 2)}
		want, err := c.HittingTimes(t.Context(), targets...)
		require.NoError(t, err)
		states := sureToHit(c.support(), targets)
		if len(states) == 0 {
			return
		}
		got, err := c.roundedTimes(t.Context(), states, digits, shortBits)
		if require.NoError(t, err); got == nil {
			return
		}
		estimated++
		long := want.Den.BitLen() > shortBits
		for _, i := range states {
			text := exact.Quotient(want.Num[i], want.Den, digits)
			if want.Num[i].Cmp(want.Den) == 0 {
				text = "1"
			}
			require.Equal(t, text, got[i])
			long = long || want.Num[i].BitLen() > 2*shortBits
		}
		require.True(t, long)
	})
	assert.Greater(t, estimated, 20)
}

// A fair walk on a cycle of n states takes k(n − k) steps from a distance of k.
func TestRoundedTimesOnALongCycle(t *testing.T) {
	const n = 3001
	rows := make([]Counts, n+2)
	for i := range n {
		rows[i].Add((i+1)%n, 1)
		rows[i].Add((i+n-1)%n, 1)
	}
	rows[n].Add(0, 1)
	rows[n+1].Add(n+1, 1)
	c := Must(FromCounts(nil, rows, false))
	_, decimals, err := c.RoundedHittingTimes(t.Context(), 9, 0, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"0", "3000.00000", "2251500.00", "1", ""}, []string{decimals[0], decimals[1], decimals[1500], decimals[n], decimals[n+1]})
	times, decimals, err := c.RoundedHittingTimes(t.Context(), 9, 80, 0)
	require.NoError(t, err)
	assert.Nil(t, decimals)
	assert.Equal(t, "2251500", times.Strings()[1500])

	states := sureToHit(c.support(), []int{0})
	assert.Nil(t, c.reversed(c.laplacian(states), states, slices.Repeat([]*big.Int{big.NewInt(1)}, n)), "equal weights leave no slack")
}

// Random permutations make a chain that is far too full to eliminate, and whose law is
// short. At two digits, 1/16000 is a tie.
func TestShortLawIsRecognised(t *testing.T) {
	const n = 8000
	random, rows := rand.New(rand.NewPCG(3, 3)), make([]Counts, n)
	for k := range uint64(5) {
		for i, j := range random.Perm(n) {
			rows[i].Add(j, k+1)
		}
	}
	// Rates of their own keep the first guess from being right.
	for i := range rows {
		rows[i].Scale = big.NewInt(int64(1 + 2*(i%2)))
	}
	c := Must(FromCounts(nil, rows, true))
	law, err := c.RoundedLaw(t.Context(), whole(c), 15, 80)
	require.NoError(t, err)
	assert.Nil(t, law.Decimals)
	assert.Equal(t, "1/16000 3/16000", show(law.Pi.Rats()[:2]))
	law, err = c.RoundedLaw(t.Context(), whole(c), 2, 0)
	require.NoError(t, err)
	assert.Equal(t, []string{"6.2e-05", "0.00019"}, law.Decimals[:2])
}

func TestCountsMakeTheSameChain(t *testing.T) {
	rows := make([]Counts, 2)
	rows[0].AddWords(1, 0, 2)
	rows[0].Add(0, 1<<63)
	rows[0].Add(0, 1<<63)
	rows[1].Add(0, 7)
	rows[1].Add(1, 0)
	c := Must(FromCounts(nil, rows, false))
	assert.Equal(t, "1/3 2/3 1 0", show([]*big.Rat{c.At(0, 0), c.At(0, 1), c.At(1, 0), c.At(1, 1)}))
	assert.Len(t, c.Row(1), 1)
	rows[1].Scale = big.NewInt(8)
	_, err := FromCounts(nil, rows, false)
	require.ErrorContains(t, err, "state 2 sums to 7/8")
}

// The hub of this star has a probability within 2^−n of 1/4, which at one digit is a tie.
func TestNearTieIsSettled(t *testing.T) {
	for n, needsExact := range map[uint]bool{60: false, 400: true} {
		for side, want := range map[int64]string{1: "0.3", -1: "0.2"} {
			// With 300 leaves, π at the hub is 1/(1 + 300·out/back).
			out := new(big.Int).Lsh(big.NewInt(1), n)
			back := new(big.Int).Add(new(big.Int).Mul(out, big.NewInt(100)), big.NewInt(side))
			rows := make([]Counts, 301)
			for i := 1; i < len(rows); i++ {
				rows[0].AddInt(i, out)
				rows[i].AddInt(0, back)
			}
			c := Must(FromCounts(nil, rows, true))
			law, err := c.RoundedLaw(t.Context(), whole(c), 1, 0)
			require.NoError(t, err)
			assert.Equal(t, want, law.Decimals[0])
			assert.Equal(t, needsExact, law.Pi.Den != nil)
		}
	}
}
