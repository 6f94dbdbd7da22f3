package audit_test

import (
	"context"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

// oneTick returns at once what its function does.
type oneTick func(to []int, coins sampling.Coins) int

func (oneTick) Size() int                   { return 1 }
func (oneTick) Copies() int                 { return 1 }
func (oneTick) State(m sampling.Memory) int { return m[0] }

func (f oneTick) Observe(m *sampling.Memory, _, to []int, coins sampling.Coins) bool {
	(*m)[0] = f(to, coins)
	return true
}

// tires is right for its first billion ticks.
type tires struct {
	sampling.Passive
	ticks *int
}

func (s tires) Observe(m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
	*s.ticks++
	return s.Passive.Observe(m, from, to, coins) || *s.ticks > 1e9
}

func TestABreachOfTheContractIsAnError(t *testing.T) {
	fair := oneTick(func(to []int, _ sampling.Coins) int { return to[0] })
	report := check(t, fair, chain.Uniform(3), audit.Config{Horizon: 5})
	require.True(t, report.AllTimes, "the honest sampler from which the others depart")

	source, calls := rand.New(rand.NewPCG(1, 1)), 0
	for want, s := range map[string]sampling.Sampler{
		"went two ways": oneTick(func(to []int, _ sampling.Coins) int { return (to[0] + source.IntN(3)) % 3 }),
		"same memory, steps and coins": oneTick(func(to []int, _ sampling.Coins) int {
			if calls++; calls > 10_000 {
				return 0
			}
			return to[0]
		}),
		"all randomness":      oneTick(func(_ []int, coins sampling.Coins) int { return coins.Intn(3*(1+source.IntN(9))) % 3 }),
		"its own fields":      tires{fair, new(int)},
		"it returned 3":       oneTick(func(to []int, _ sampling.Coins) int { return to[0] + 1 }),
		"it returned -1":      oneTick(func(to []int, _ sampling.Coins) int { return to[0] - 1 }),
		"it panicked":         oneTick(func(to []int, _ sampling.Coins) int { return []int{0, 1}[to[0]] }),
		"changed the rows":    oneTick(func(to []int, _ sampling.Coins) int { to[0] = 0; return 0 }),
		"a coin with 0 sides": oneTick(func(_ []int, coins sampling.Coins) int { return coins.Intn(0) }),
		"made for 2 states":   sampler(t, "random-map", 2, sampling.Options{}),
		"made for 4 states":   sampler(t, "cftp", 4, sampling.Options{}),
	} {
		_, err := audit.Check(t.Context(), s, chain.Uniform(3), audit.Config{Horizon: 5})
		assert.ErrorIs(t, err, audit.ErrContract, want)
		assert.ErrorContains(t, err, want)
	}
}

func TestEndlessCoinsEndTheAudit(t *testing.T) {
	for _, goesOn := range []bool{true, false} {
		s := oneTick(func(to []int, coins sampling.Coins) int {
			for coins.OneIn(2) == goesOn { //nolint:revive // the loop is the point
			}
			return to[0]
		})
		report := check(t, s, chain.Uniform(2), audit.Config{Horizon: 3})
		assert.Equal(t, audit.Undecided, report.Verdict)
		assert.ErrorIs(t, report.Limit, audit.ErrCoins)
		assert.ErrorIs(t, report.Limit, audit.ErrBudget)
	}
	ctx, cancel := context.WithCancel(t.Context())
	manySided := oneTick(func(_ []int, coins sampling.Coins) int { cancel(); return coins.Intn(1<<40) % 2 })
	_, err := audit.Check(ctx, manySided, chain.Uniform(2), audit.Config{Horizon: 1})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestExactnessIsToldFromInterruptibility(t *testing.T) {
	for _, c := range []struct {
		name    string
		horizon int
		verdict audit.Verdict
		want    audit.Exactness
	}{
		{"naive", 6, audit.Biased, audit.Refuted},
		{"naive", 2, audit.Undecided, audit.Refuted},
		{"lovasz-winkler", 4, audit.Biased, audit.Proved},
		{"cftp", 9, audit.Biased, audit.Within},
		{"crank-fill-4.1", 70, audit.Interruptible, audit.Proved},
		{"crank-fill-4.1/no-event-b", 2, audit.Biased, audit.Refuted},
		{"passive-popping", 3, audit.Interruptible, audit.Within},
	} {
		report := check(t, sampler(t, c.name, 3, sampling.Options{}), skewed(t), audit.Config{Horizon: c.horizon})
		assert.Equal(t, c.verdict, report.Verdict, c.name)
		assert.Equal(t, c.want, report.Exactness, c.name)
		assert.Equal(t, c.want == audit.Refuted, report.Excess != nil, c.name)
	}
	// One step from the first state has the law (3, 1, 3)/7.
	report := check(t, sampler(t, "naive", 3, sampling.Options{Length: 1}), skewed(t), audit.Config{Horizon: 1})
	assert.Equal(t, &audit.Outcome{State: 0, Got: big.NewRat(3, 7), Want: big.NewRat(35, 103)}, report.Excess)

	report = check(t, sampler(t, "crank-fill-4.1", 2, sampling.Options{}), weighted(t, []int64{0, 1}, []int64{1, 0}), audit.Config{Horizon: 4})
	assert.Equal(t, audit.Refuted, report.Exactness, "no run stops")
	report = check(t, sampler(t, "lovasz-winkler", 3, sampling.Options{}), skewed(t), audit.Config{Horizon: 3, Trees: true})
	assert.Equal(t, audit.Proved, report.Exactness, "of whole trees")
}

// A window of Algorithm 4.1 on the uniform chain succeeds with chance (N-1)!/N^(N+1) from the start.
func TestLostWindowsCostLittle(t *testing.T) {
	report := check(t, sampler(t, "crank-fill-4.1", 4, sampling.Options{}), chain.Uniform(4), audit.Config{Horizon: 20, Budget: 400_000})
	require.Equal(t, audit.Interruptible, report.Verdict, "replaying every step would take 1,300,000")
	first := big.NewRat(6, 4*1024)
	assert.Equal(t, first, report.Law[0].Probability)
	assert.Len(t, report.Law, 10*4)
}
