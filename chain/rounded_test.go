package chain

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/dyadic"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/sparse"
)

// skewed has counts of every length up to so many bits, and so has bottlenecks.
func skewed(random *rand.Rand, n, bits int, rates bool, neighbours func(i int) []int) *Chain {
	rows := make([]Counts, n)
	for i := range rows {
		for _, j := range neighbours(i) {
			rows[i].AddInt(j, new(big.Int).Lsh(big.NewInt(1+random.Int64N(1000)), uint(random.IntN(bits))))
		}
	}
	return Must(FromCounts(nil, rows, rates))
}

func whole(c *Chain) Class {
	closed, _ := c.Classes()
	return closed[0]
}

func TestRoundedLawAgreesWithExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	estimated := 0
	for trial := range 120 {
		n, digits := 50+random.IntN(30), 1+random.IntN(25)
		c := skewed(random, n, []int{1, 10, 150}[trial%3], trial%7 == 0, []func(i int) []int{
			func(i int) []int { return []int{max(i-1, 0), min(i+1, n-1)} },
			func(i int) []int { return []int{(i + 1) % n, (i + n - 1) % n} },
			func(i int) []int { return []int{(i + 1) % n, random.IntN(n), random.IntN(n)} },
			func(i int) []int { return append(random.Perm(n)[:n*2/3], (i+1)%n) },
		}[trial%4])
		want, err := c.Law(t.Context(), whole(c))
		require.NoError(t, err)
		got, err := c.RoundedLaw(t.Context(), whole(c), digits, 80*(trial/12%2))
		require.NoError(t, err)
		require.Equal(t, want.Reversible, got.Reversible)
		for i, num := range want.Pi.Num {
			require.Equal(t, exact.Quotient(num, want.Pi.Den, digits), got.Decimals[i], "trial %d", trial)
		}
		if got.Pi.Den == nil {
			estimated++
		}
	}
	assert.Greater(t, estimated, 60)
}

// However wrong y is, the accuracy that it is granted must be true.
func TestAccuracyIsNeverOverstated(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	granted := 0
	for trial := range 200 {
		n := 3 + random.IntN(10)
		c := skewed(random, n, 60, true, func(i int) []int { return []int{(i + 1) % n, random.IntN(n)} })
		law, err := c.Law(t.Context(), whole(c))
		require.NoError(t, err)
		// The error is planted in a run of states, where only the run's edges feel it.
		y, surplus, planted, run := dyadic.Make(n, 0), dyadic.Make(n, 0), 10+random.IntN(100), 1+random.IntN(n-1)
		for i, w := range law.Pi.Num {
			if y[i].Mant.Lsh(w, uint(planted)); i < run {
				y[i].Mant.Add(&y[i].Mant, w)
			}
		}
		require.NoError(t, c.addSurplus(t.Context(), surplus, func(i int) *dyadic.Number { return &y[i] }))
		accuracy := c.accuracy(y, surplus)
		require.LessOrEqual(t, accuracy, planted, "trial %d", trial)
		if accuracy > planted-16 {
			granted++
		}
	}
	assert.Equal(t, 200, granted, "the bound is far from the truth")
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
