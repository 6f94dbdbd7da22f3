package samplingtest_test

import (
	"context"
	"errors"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
	"github.com/polycheck/polycheck/sampling/samplingtest"
)

func failure(t *testing.T, a sampling.Algorithm, cfg samplingtest.Config, want error) (f *samplingtest.Failure) {
	t.Helper()
	covered, err := samplingtest.Check(t.Context(), a, cfg)
	require.ErrorIs(t, err, want, a.Name)
	require.ErrorAs(t, err, &f)
	assert.Zero(t, covered)
	return f
}

func TestEveryAlgorithmIsWhatItClaims(t *testing.T) {
	for _, a := range sampling.Algorithms() {
		t.Run(a.Name, func(t *testing.T) {
			cfg := samplingtest.Config{Count: 3, Budget: 20_000, Options: sampling.Options{Rooted: a.Needs&sampling.Root != 0}}
			switch a.Name {
			case "two-copy": // which stops late
				cfg.Count, cfg.Budget = 1, 0
			case "crank-fill-4.3": // whose first window on a dense chain takes a second
				cfg.Count, cfg.Budget, cfg.Chains = 2, 0, chaintest.Chain(chaintest.Irreducible, chaintest.Sparse(1), chaintest.States(3, 3))
			}
			if !a.Interruptible {
				_ = failure(t, a, cfg, samplingtest.ErrBiased)
				cfg.Within = big.NewRat(99, 100)
			}
			if !a.Exact {
				_ = failure(t, a, cfg, samplingtest.ErrInexact)
				return
			}
			covered, err := samplingtest.Check(t.Context(), a, cfg)
			require.NoError(t, err)
			assert.Equal(t, 3, covered.States)
		})
	}
}

func TestEveryControlFailsOnASmallChain(t *testing.T) {
	for _, a := range sampling.Controls() {
		cfg := samplingtest.Config{Count: 2, Budget: 5000}
		if a.Name == "passive-popping/drop-oldest" { // a long queue is not full in time
			cfg.Options.Queue = 1
		}
		f := failure(t, a, cfg, samplingtest.ErrBiased)
		assert.Regexp(t, `FromWeights\(\[\]\[\]int64[{}, 012]+\)`, f.Error())

		s, err := a.New(f.Chain.N(), cfg.Options)
		require.NoError(t, err)
		_, trees := s.(sampling.TreeSampler)
		report, err := audit.Check(t.Context(), s, f.Chain, audit.Config{Horizon: f.Time, Start: f.Start, Trees: trees})
		require.NoError(t, err)
		assert.Equal(t, f.Time, report.Bias.Time, "the case stands alone")
	}
}

// variant is arrows, with a change to its ticks.
type variant struct {
	arrows
	observe func(s arrows, m *sampling.Memory, from, to []int, coins sampling.Coins) bool
}

func (variant) Size() int { return 2 }

func (v variant) Observe(m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
	return v.observe(v.arrows, m, from, to, coins)
}

func varied(observe func(s arrows, m *sampling.Memory, from, to []int, coins sampling.Coins) bool) sampling.Algorithm {
	return sampling.Algorithm{Fits: aperiodic, Build: func(n int, _ sampling.Options) sampling.Sampler { return variant{arrows{n}, observe} }}
}

func TestBiasesThatEasyCasesHide(t *testing.T) {
	twoCopy, err := sampling.Lookup("two-copy")
	require.NoError(t, err)
	twoCopy.Needs = 0
	f := failure(t, twoCopy, samplingtest.Config{Count: 2, Budget: 20_000}, samplingtest.ErrBiased)
	assert.False(t, f.Chain.Reversible(), "every chain of two states is reversible")

	die := varied(func(s arrows, m *sampling.Memory, _, _ []int, coins sampling.Coins) bool {
		(*m)[0] = coins.Intn(s.n)
		return true
	})
	_ = failure(t, die, samplingtest.Config{Count: 1}, samplingtest.ErrBiased)

	assumesItsStart := varied(func(s arrows, m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
		first := (*m)[1] == 0
		(*m)[1] = 1
		return first && from[0] != 0 || s.Observe(m, from, to, coins)
	})
	assert.Equal(t, []int{1, 0}, failure(t, assumesItsStart, samplingtest.Config{}, samplingtest.ErrBiased).Start)

	givesUp := varied(func(s arrows, m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
		(*m)[1]++
		return s.Observe(m, from, to, coins) || (*m)[1] == 25
	})
	assert.Equal(t, 25, failure(t, givesUp, samplingtest.Config{}, samplingtest.ErrBiased).Time)
}

func TestNothingDecidedIsNoPass(t *testing.T) {
	counts := varied(func(_ arrows, m *sampling.Memory, _, _ []int, _ sampling.Coins) bool { (*m)[1]++; return false })
	small := samplingtest.Config{States: 2, Count: 1}
	assert.ErrorContains(t, failure(t, counts, small, samplingtest.ErrUndecided), "no run stops by time 30")

	right := varied(arrows.Observe)
	small.Horizon, small.Budget = 30, 100
	assert.ErrorContains(t, failure(t, right, small, samplingtest.ErrUndecided), "raise Config.Budget")

	popping := sampling.Algorithms()[0]
	_ = failure(t, popping, samplingtest.Config{States: 2, Count: 1, Horizon: 3, Within: big.NewRat(1, 100)}, samplingtest.ErrUndecided)

	right.Fits = nil
	assert.ErrorContains(t, failure(t, right, samplingtest.Config{}, samplingtest.ErrInexact), "a run may never stop")

	right.Fits = func(*chain.Chain) error { return errors.New("unfit") }
	_, err := samplingtest.Check(t.Context(), right, samplingtest.Config{Count: 1})
	require.ErrorIs(t, err, samplingtest.ErrUndecided)
	assert.ErrorContains(t, err, "unfit")
}

func TestOwnChains(t *testing.T) {
	cfg := samplingtest.Config{Count: 2, Chains: chaintest.Chain(chaintest.Positive, chaintest.States(2, 2), chaintest.Bits(80), chaintest.Rates())}
	covered, err := samplingtest.Check(t.Context(), varied(arrows.Observe), cfg)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 2, covered.Audits}, []int{covered.Chains, covered.States, covered.AllTimes})

	lovaszWinkler, err := sampling.Lookup("lovasz-winkler")
	require.NoError(t, err)
	assert.Regexp(t, `int64[{}, 012]+\)`, failure(t, lovaszWinkler, cfg, samplingtest.ErrBiased).Error())
}

func TestMistakesAreErrors(t *testing.T) {
	calls := 0
	impure := varied(func(_ arrows, m *sampling.Memory, _, _ []int, _ sampling.Coins) bool {
		calls++
		(*m)[0] = calls % 2
		return true
	})
	_ = failure(t, impure, samplingtest.Config{}, audit.ErrContract)

	for _, cfg := range []samplingtest.Config{{States: 1}, {Count: -1}, {Horizon: -1}, {Within: big.NewRat(1, 1)}} {
		_, err := samplingtest.Check(t.Context(), varied(arrows.Observe), cfg)
		assert.Error(t, err)
	}
	_, err := samplingtest.Check(t.Context(), sampling.Algorithm{}, samplingtest.Config{})
	assert.EqualError(t, err, `the algorithm "the sampler" has no Build`)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = samplingtest.Check(ctx, varied(arrows.Observe), samplingtest.Config{Count: 1})
	assert.ErrorIs(t, err, context.Canceled)
}
