package audit_test

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

func weighted(t *testing.T, rows ...[]int64) *chain.Chain {
	c, err := chain.FromWeights(rows)
	require.NoError(t, err)
	return c
}

// skewed is not reversible, and has π = (35, 28, 40)/103.
func skewed(t *testing.T) *chain.Chain {
	return weighted(t, []int64{3, 1, 3}, []int64{5, 4, 5}, []int64{2, 3, 3})
}

func sampler(t *testing.T, name string, n int, o sampling.Options) sampling.Sampler {
	all := append(sampling.Algorithms(), sampling.Controls()...)
	s, err := all[slices.IndexFunc(all, func(a sampling.Algorithm) bool { return a.Name == name })].New(n, o)
	require.NoError(t, err)
	return s
}

func check(t *testing.T, s sampling.Sampler, c *chain.Chain, cfg audit.Config) *audit.Report {
	report, err := audit.Check(t.Context(), s, c, cfg)
	require.NoError(t, err)
	return report
}

const (
	dense      = chaintest.Positive
	periodic   = chaintest.Periodic
	reversible = chaintest.Reversible
)

// lopsided is an irreducible chain whose stationary law is not uniform. An audit is too
// slow to repeat for a hundred.
func lopsided(t *testing.T, seed, n int, kind chaintest.Property) *chain.Chain {
	return chaintest.Chain(kind, chaintest.Irreducible, chaintest.States(n, n), chaintest.Sparse(n)).Filter(func(c *chain.Chain) bool {
		pi, err := c.Stationary(t.Context())
		require.NoError(t, err)
		return pi[0].Cmp(big.NewRat(1, int64(n))) != 0
	}).Example(seed)
}

// starts lists every row of states.
func starts(n, copies int) [][]int {
	rows := [][]int{{}}
	for range copies {
		var longer [][]int
		for _, row := range rows {
			for x := range n {
				longer = append(longer, append(slices.Clone(row), x))
			}
		}
		rows = longer
	}
	return rows
}

func TestPassiveSamplersAreInterruptibleFromEveryStart(t *testing.T) {
	for _, tc := range []struct {
		name       string
		n, horizon int
		options    sampling.Options
		shapes     []chaintest.Property
	}{
		{"crank-fill-4.1", 2, 8, sampling.Options{}, []chaintest.Property{dense}},
		{"crank-fill-4.1", 3, 6, sampling.Options{}, []chaintest.Property{dense}},
		{"crank-fill-4.3", 2, 18, sampling.Options{}, []chaintest.Property{dense, 0}},
		{"crank-fill-4.3", 3, 9, sampling.Options{}, []chaintest.Property{periodic}},
		{"random-map", 3, 4, sampling.Options{}, []chaintest.Property{dense, 0, periodic}},
		{"random-map", 2, 5, sampling.Options{Copies: 3}, []chaintest.Property{dense}},
		{"passive-popping", 2, 7, sampling.Options{}, []chaintest.Property{dense, 0}},
		{"passive-popping", 3, 4, sampling.Options{}, []chaintest.Property{0, periodic}},
		{"passive-popping", 3, 6, sampling.Options{Queue: 1}, []chaintest.Property{periodic}},
		{"passive-popping", 2, 4, sampling.Options{Queue: 1, Copies: 3}, []chaintest.Property{dense}},
		{"two-copy", 2, 16, sampling.Options{}, []chaintest.Property{reversible | dense}},
		{"two-copy", 3, 6, sampling.Options{}, []chaintest.Property{reversible | dense, reversible}},
		{"two-copy", 3, 14, sampling.Options{}, []chaintest.Property{reversible | periodic}},
		{"two-copy", 4, 9, sampling.Options{}, []chaintest.Property{reversible | periodic}},
	} {
		t.Run(fmt.Sprintf("%s/N=%d", tc.name, tc.n), func(t *testing.T) {
			t.Parallel()
			s := sampler(t, tc.name, tc.n, tc.options)
			_, trees := s.(sampling.TreeSampler)
			for k, kind := range tc.shapes {
				c := lopsided(t, 10*tc.horizon+k, tc.n, kind)
				for _, start := range starts(tc.n, s.(sampling.Passive).Copies()) {
					report := check(t, s, c, audit.Config{Horizon: tc.horizon, Start: start, Trees: trees})
					assert.Equal(t, audit.Interruptible, report.Verdict, "%#v from %v: %+v", c, start, report.Bias)
				}
			}
		})
	}
}

func TestCyclePoppingIsInterruptible(t *testing.T) {
	for seed, kind := range []chaintest.Property{dense, 0, 0, periodic} {
		c := lopsided(t, seed, 4, kind)
		for root := -1; root < 4; root++ {
			s := sampler(t, "cycle-popping", 4, sampling.Options{Rooted: root >= 0, Root: root})
			assert.Equal(t, audit.Interruptible, check(t, s, c, audit.Config{Horizon: 10, Trees: true}).Verdict)
		}
	}
}

func TestReach(t *testing.T) {
	for name, horizon := range map[string]int{"crank-fill-4.1": 20, "crank-fill-4.3": 20, "passive-popping": 6} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := check(t, sampler(t, name, 3, sampling.Options{}), skewed(t), audit.Config{Horizon: horizon, Trees: true})
			assert.Equal(t, audit.Interruptible, report.Verdict)
			assert.Equal(t, horizon, report.Reached)
		})
	}
}

// Each original is audited with the same options and horizon as its control, so
// the bias comes of the one change.
func TestControlsAreBiased(t *testing.T) {
	for _, tc := range []struct {
		name, original string
		options        sampling.Options
		time           int
	}{
		{"lovasz-winkler", "random-map", sampling.Options{}, 3},
		{"naive", "random-map", sampling.Options{}, 6},
		{"two-copy", "random-map", sampling.Options{}, 4},
		{"crank-fill-4.1/no-event-b", "crank-fill-4.1", sampling.Options{}, 2},
		{"crank-fill-4.3/early", "", sampling.Options{}, 3},
		{"passive-popping/root-skips-wait", "", sampling.Options{}, 2},
		{"passive-popping/coin-on-arrival", "passive-popping", sampling.Options{}, 3},
		{"passive-popping/drop-oldest", "passive-popping", sampling.Options{Queue: 1}, 4},
		{"passive-popping/drop-oldest", "passive-popping", sampling.Options{Queue: 2}, 5},
		{"passive-popping/wilson-order", "passive-popping", sampling.Options{}, 3},
		{"aldous-broder", "cycle-popping", sampling.Options{Rooted: true}, 2},
	} {
		cfg := audit.Config{Horizon: tc.time, Trees: tc.options.Rooted}
		report := check(t, sampler(t, tc.name, 3, tc.options), skewed(t), cfg)
		if assert.Equal(t, audit.Biased, report.Verdict, tc.name) {
			assert.Equal(t, tc.time, report.Bias.Time, tc.name)
		}
		if tc.original != "" {
			assert.Equal(t, audit.Interruptible, check(t, sampler(t, tc.original, 3, tc.options), skewed(t), cfg).Verdict, tc.original)
		}
	}
}

func TestWilsonOrderFailsOnlyOnAGenericChain(t *testing.T) {
	const name = "passive-popping/wilson-order"
	s, cfg := sampler(t, name, 3, sampling.Options{Odds: 2}), audit.Config{Horizon: 6}
	var got, want []string
	for _, o := range check(t, s, skewed(t), cfg).Bias.Outcomes {
		got, want = append(got, o.Got.String()), append(want, o.Want.String())
	}
	assert.Equal(t, []string{"775/3431", "1016/3431", "1640/3431"}, got)
	assert.Equal(t, []string{"35/103", "28/103", "40/103"}, want)
	assert.Equal(t, audit.Interruptible, check(t, s, chain.Uniform(3), cfg).Verdict)
}

// wrongTree gives the right root, but hangs every other state from it.
type wrongTree struct{ sampling.Passive }

func (s wrongTree) AppendTree(dst []int, m sampling.Memory) []int {
	tree := slices.Repeat([]int{s.State(m)}, 3)
	tree[s.State(m)] = -1
	return append(dst, tree...)
}

func TestWholeTreesAreChecked(t *testing.T) {
	s := wrongTree{sampler(t, "random-map", 3, sampling.Options{}).(sampling.Passive)}
	assert.Equal(t, audit.Interruptible, check(t, s, skewed(t), audit.Config{Horizon: 3}).Verdict)
	assert.Equal(t, audit.Biased, check(t, s, skewed(t), audit.Config{Horizon: 3, Trees: true}).Verdict)
}

func TestLawOfAlgorithm41(t *testing.T) {
	law := func(n, horizon int) (got []string) {
		stops, err := audit.Law(t.Context(), sampler(t, "crank-fill-4.1", n, sampling.Options{}), chain.Uniform(n), audit.Config{Horizon: horizon})
		require.NoError(t, err)
		for _, s := range stops {
			got = append(got, fmt.Sprint(s.Time, s.State, s.Probability))
		}
		return got
	}
	assert.Equal(t, []string{"2 0 2/243", "2 1 2/243", "2 2 2/243"}, law(3, 3))
	assert.Equal(t, []string{"2 0 1/16", "2 1 1/16", "4 0 3/256", "4 1 3/256"}, law(2, 4))
}

// scriptedCoins plays back some coins, and notes the range of the first one past them.
type scriptedCoins struct {
	script []int
	wants  int
}

func (c *scriptedCoins) Intn(n int) (x int) {
	if len(c.script) > 0 {
		x, c.script = c.script[0], c.script[1:]
	} else if c.wants == 0 {
		c.wants = n
	}
	return x
}

func (c *scriptedCoins) OneIn(n int) bool { return c.Intn(n) == 0 }

// bruteForce runs every history from the beginning, and merges nothing.
func bruteForce(s sampling.Passive, c *chain.Chain, horizon int) map[string]string {
	sums := map[string]*big.Rat{}
	var extend func(rows [][]int, script []int, p *big.Rat)
	extend = func(rows [][]int, script []int, p *big.Rat) {
		coins := &scriptedCoins{script: script}
		watcher := sampling.NewWatcher(s, coins)
		var sample sampling.Sample
		var ok bool
		for _, row := range rows {
			sample, ok = watcher.Feed(row)
		}
		switch key := fmt.Sprint(sample.Steps, sample.State); {
		case coins.wants > 0:
			for x := range coins.wants {
				extend(rows, append(slices.Clone(script), x), new(big.Rat).Mul(p, big.NewRat(1, int64(coins.wants))))
			}
		case ok && sums[key] == nil:
			sums[key] = p
		case ok:
			sums[key].Add(sums[key], p)
		case len(rows) <= horizon:
			for _, row := range starts(c.N(), s.Copies()) {
				q := new(big.Rat).Set(p)
				for l, x := range row {
					q.Mul(q, c.At(rows[len(rows)-1][l], x))
				}
				extend(append(slices.Clone(rows), row), script, q)
			}
		}
	}
	extend([][]int{make([]int, s.Copies())}, nil, big.NewRat(1, 1))
	law := map[string]string{}
	for key, p := range sums {
		law[key] = p.String()
	}
	return law
}

func TestMergingAgreesWithBruteForce(t *testing.T) {
	c := weighted(t, []int64{2, 1}, []int64{3, 4})
	for name, horizon := range map[string]int{"passive-popping": 3, "random-map": 4, "two-copy": 5, "lovasz-winkler": 7} {
		s := sampler(t, name, 2, sampling.Options{})
		law, err := audit.Law(t.Context(), s, c, audit.Config{Horizon: horizon})
		require.NoError(t, err)
		got := map[string]string{}
		for _, stop := range law {
			got[fmt.Sprint(stop.Time, stop.State)] = stop.Probability.String()
		}
		require.NotEmpty(t, got)
		assert.Empty(t, cmp.Diff(bruteForce(s.(sampling.Passive), c, horizon), got), name)
	}
}

func TestUndecided(t *testing.T) {
	s := sampler(t, "crank-fill-4.3", 3, sampling.Options{})
	early := check(t, s, skewed(t), audit.Config{Horizon: 3})
	assert.Equal(t, audit.Undecided, early.Verdict)
	assert.NoError(t, early.Limit)

	cut := check(t, sampler(t, "random-map", 3, sampling.Options{}), skewed(t), audit.Config{Horizon: 50, Budget: 50000})
	assert.Equal(t, audit.Undecided, cut.Verdict)
	assert.ErrorIs(t, cut.Limit, audit.ErrBudget)
	require.NotEmpty(t, cut.Law)
	assert.Equal(t, cut.Reached, cut.Law[len(cut.Law)-1].Time)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := audit.Check(ctx, s, skewed(t), audit.Config{Horizon: 20})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFiniteMemoriesSettleAllTimes(t *testing.T) {
	c := weighted(t, []int64{2, 1}, []int64{3, 4})
	settled := func(name string, horizon int) bool {
		return check(t, sampler(t, name, 2, sampling.Options{}), c, audit.Config{Horizon: horizon}).AllTimes
	}
	assert.False(t, settled("crank-fill-4.1", 6))
	assert.True(t, settled("crank-fill-4.1", 20))
	assert.False(t, settled("two-copy", 20), "its count of trials grows without end")
}
