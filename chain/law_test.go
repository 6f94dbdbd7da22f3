package chain

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
)

func show(x []*big.Rat) string {
	texts := make([]string, len(x))
	for i, r := range x {
		if texts[i] = "inf"; r != nil {
			texts[i] = r.RatString()
		}
	}
	return strings.Join(texts, " ")
}

// table reads rows such as "1/2 1/2".
func table(lines ...string) [][]Edge {
	rows := make([][]Edge, len(lines))
	for i, line := range lines {
		for j, field := range strings.Fields(line) {
			w, _ := new(big.Rat).SetString(field)
			rows[i] = append(rows[i], Edge{To: j, Weight: w})
		}
	}
	return rows
}

func TestInvalid(t *testing.T) {
	for want, rows := range map[string][][]Edge{
		"there are no states":                     nil,
		"the row of state 2 sums to 9/10, not 1":  table("1 0", ".5 .4"),
		"the row of state 1 sums to 0, not 1":     table("0"),
		"from 1 to 2 is -1, which is negative":    table("2 -1", "0 1"),
		"state 1 has an edge to state number 2 o": table("0 1"),
	} {
		_, err := New(nil, rows)
		require.ErrorIs(t, err, ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
	_, err := New([]string{"a", "a"}, table("1 0", "0 1"))
	assert.ErrorContains(t, err, "two states are named a")
	_, err = FromWeights([][]int64{{1, 1}, {1}})
	assert.ErrorContains(t, err, "row 2 has 1 entries")
}

func TestRates(t *testing.T) {
	c := Must(NewRates(nil, table("-3 3", "1/2 -1/2")))
	for _, same := range []*Chain{c, c.Uniformised(), c.Lazy()} {
		pi, err := same.Stationary(t.Context())
		require.NoError(t, err)
		assert.Equal(t, "1/7 6/7", show(pi))
		assert.Equal(t, 1, same.Period())
	}
	times, err := c.HittingTimes(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, "1/3 0", show(times.Rats()))
	assert.Equal(t, "1", Must(NewRates(nil, table("0"))).Uniformised().At(0, 0).RatString())
}

func TestAnExitAtTheEdgeOfAWord(t *testing.T) {
	c := Must(NewRates(nil, table("0 1 0", "4611686018427387904 0 4611686018427387904", "1 0 0")))
	pi, err := c.Stationary(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "9223372036854775808/13835058055282163713 1/13835058055282163713 4611686018427387904/13835058055282163713", show(pi))
}

func TestClasses(t *testing.T) {
	c := Must(FromWeights([][]int64{
		{0, 0, 0, 0, 1, 0, 1},
		{0, 0, 0, 1, 0, 0, 0},
		{0, 0, 0, 0, 1, 0, 0},
		{0, 0, 0, 0, 0, 1, 0},
		{0, 0, 1, 0, 0, 0, 0},
		{0, 1, 0, 0, 0, 0, 0},
		{1, 0, 0, 1, 0, 0, 0},
	}))
	closed, transient := c.Classes()
	assert.Empty(t, cmp.Diff([]Class{{[]int{1, 3, 5}, 3}, {[]int{2, 4}, 2}}, closed))
	assert.Equal(t, []int{0, 6}, transient)
	assert.Equal(t, 6, c.Period())
	assert.False(t, c.Irreducible())
	assert.False(t, c.Reversible())
	_, err := c.Stationary(t.Context())
	require.ErrorIs(t, err, ErrSeveralLaws)

	absorption, err := c.Absorption(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "1/3 2/3", show(absorption[0].Rats()))
	assert.Equal(t, "2/3 1/3", show(absorption[1].Rats()))
	times, err := c.HittingTimes(t.Context(), 1)
	require.NoError(t, err)
	assert.Equal(t, "inf 0 inf 2 inf 1 inf", show(times.Rats()))
	times, err = c.HittingTimes(t.Context(), 3, 4)
	require.NoError(t, err)
	assert.Equal(t, "2 1 1 0 0 2 2", show(times.Rats()))
}

// Each answer is put into its definition, in plain rational arithmetic.
func TestRandomChains(t *testing.T) {
	reversibles := 0
	arbitrary.Check(t, 400, func(t *rapid.T) {
		shape := arbitrary.Shape{Kind: arbitrary.Pick(t, 0, arbitrary.Symmetric, arbitrary.Split, arbitrary.Strong), Least: 2, Most: 7, Extra: 4}
		if shape.Kind == 0 {
			shape.Least = 1
		}
		c := drawChain(t, shape, false, arbitrary.Lengths(arbitrary.Pick(t, 2, 7, 62, 65))...)
		n := c.N()
		closed, transient := c.Classes()
		absorption, err := c.Absorption(t.Context())
		require.NoError(t, err)
		passage, err := c.PassageTimes(t.Context())
		require.NoError(t, err)
		allReversible := true
		for k, class := range closed {
			law, err := c.Law(t.Context(), class)
			require.NoError(t, err)
			pi, h := slices.Repeat([]*big.Rat{{}}, n), slices.Repeat([]*big.Rat{{}}, n)
			for s, p := range law.Pi.Rats() {
				pi[class.States[s]], h[class.States[s]] = p, big.NewRat(1, 1)
			}
			for s, p := range absorption[k].Rats() {
				h[transient[s]] = p
			}
			reversible, common := true, new(big.Int)
			for j := range n {
				inflow := new(big.Rat)
				for i := range n {
					flow := new(big.Rat).Mul(pi[i], c.At(i, j))
					reversible = reversible && flow.Cmp(new(big.Rat).Mul(pi[j], c.At(j, i))) == 0
					inflow.Add(inflow, flow)
				}
				require.Equal(t, pi[j].RatString(), inflow.RatString())
				require.Equal(t, h[j].RatString(), meanAfterStep(c, j, h).RatString())
			}
			for _, w := range law.Pi.Num {
				common.GCD(nil, nil, common, w)
			}
			require.Equal(t, "1", common.String())
			require.Equal(t, reversible, law.Reversible)
			if allReversible = allReversible && reversible; reversible && len(class.States) > 3 {
				reversibles++
			}

			// Kac: the mean return time is 1/π.
			j := class.States[0]
			times, err := c.HittingTimes(t.Context(), j)
			require.NoError(t, err)
			require.Equal(t, times.Strings(), passage[j].Strings())
			require.Zero(t, times.Den.Cmp(passage[j].Den))
			back := meanAfterStep(c, j, times.Rats())
			require.Equal(t, pi[j].RatString(), back.Inv(back.Add(back, big.NewRat(1, 1))).RatString())
			for s, m := range times.Num {
				require.Equal(t, h[s].RatString() == "1", m != nil)
			}
		}
		require.Equal(t, allReversible, c.Reversible())
	})
	assert.Greater(t, reversibles, 20)
}

// These are large enough for the vector loops, with entries of one limb and of two.
func TestDenseChainsAgainstFractions(t *testing.T) {
	const n = 35
	random := rand.New(rand.NewPCG(1, 2))
	for _, most := range []int64{9, 1 << 40, 1 << 62} {
		weights := make([][]int64, n)
		for k := range n * n {
			weights[k/n] = append(weights[k/n], random.Int64N(most))
		}
		c := Must(FromWeights(weights))
		law, err := c.Law(t.Context(), Class{States: c.from(0)})
		require.NoError(t, err)
		passage, err := c.PassageTimes(t.Context())
		require.NoError(t, err)
		for _, j := range []int{0, n - 1} {
			times := passage[j].Rats()
			for i, want := range times {
				if i == j { // Kac's formula
					want, _ = new(big.Rat).SetString(law.Pi.Strings()[j])
					want.Inv(want)
				}
				got := meanAfterStep(c, i, times)
				require.Zero(t, want.Cmp(got.Add(got, big.NewRat(1, 1))), "from %d to %d", i, j)
			}
		}
	}
}

func meanAfterStep(c *Chain, i int, f []*big.Rat) *big.Rat {
	mean := new(big.Rat)
	for _, e := range c.Row(i) {
		mean.Add(mean, new(big.Rat).Mul(e.Weight, f[e.To]))
	}
	return mean
}

func TestVerifyCatchesAWrongLaw(t *testing.T) {
	c := Must(FromWeights(splitMixCounts(6)))
	law, err := c.Law(t.Context(), whole(c))
	weights := law.Pi.Num
	require.NoError(t, err)
	require.NoError(t, c.verify(t.Context(), weights))
	for i := range weights {
		wrong := slices.Clone(weights)
		wrong[i] = new(big.Int).Add(wrong[i], big.NewInt(1))
		require.ErrorIs(t, c.verify(t.Context(), wrong), errUnverified)
	}
	require.ErrorIs(t, c.verify(t.Context(), slices.Repeat([]*big.Int{{}}, 6)), errUnverified)

	s, err := c.newFirstStep(t.Context(), []int{1, 2}, 1)
	require.NoError(t, err)
	s.a[0].Append(0, 7)
	_, err = s.solve(t.Context(), c.scale[1:3])
	require.ErrorIs(t, err, errUnverified)
}

func TestBalanceAgreesWithLifting(t *testing.T) {
	c := birthDeath(300)
	lifted, err := c.solve(t.Context())
	require.NoError(t, err)
	balanced, err := c.balance(t.Context(), func(int, int) error { return nil })
	require.NoError(t, err)
	assert.Empty(t, cmp.Diff(lifted, balanced, cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })))
}

// A fair game that stops at 0 or n is won from i with chance i/n, and lasts i(n − i).
func TestLongGamblersRuin(t *testing.T) {
	const n = 6000
	c := randomWalk(n+1, 1, func(i int) []int {
		if i%n == 0 {
			return []int{i}
		}
		return []int{i - 1, i + 1}
	})
	absorption, err := c.Absorption(t.Context())
	require.NoError(t, err)
	times, err := c.HittingTimes(t.Context(), 0, n)
	require.NoError(t, err)
	for k, p := range absorption[1].Rats() {
		i := int64(k + 1)
		require.Zero(t, p.Cmp(big.NewRat(i, n)))
		require.Equal(t, i*(n-i), times.Num[i].Int64())
	}
	_, err = c.PassageTimes(t.Context())
	require.ErrorIs(t, err, ErrTooLarge)
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []*Chain{birthDeath(9), cycle(9), Must(New(nil, table("0 1 0", "0 0 1", "1 0 0")))} {
		_, err := c.Stationary(ctx)
		require.ErrorIs(t, err, context.Canceled)
		_, err = c.PassageTimes(ctx)
		require.ErrorIs(t, err, context.Canceled)
	}
}
