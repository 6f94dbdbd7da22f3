package samplingtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

// The ways to fail, besides [audit.ErrContract].
var (
	// ErrBiased means that the output has the wrong law given some stopping time.
	ErrBiased = errors.New("is biased")
	// ErrInexact means that it has the wrong law over all times, or that a run may never stop.
	ErrInexact = errors.New("is not exact")
	// ErrUndecided means that an audit saw too little to judge.
	ErrUndecided = errors.New("is undecided")
)

// The defaults take a few seconds for a sampler that remembers much.
const (
	defaultStates  = 3 // the least on which a chain can be irreversible
	defaultChains  = 8
	defaultHorizon = 30
	defaultBudget  = 60_000
	lastBudget     = 64 * defaultBudget // for an audit that has decided nothing yet
)

// A Config varies the test. The zero value is a good one.
type Config struct {
	Options sampling.Options // for the algorithm
	States  int              // chains have from 2 states to so many; by default 3
	Count   int              // the chains of each size; by default 8
	Seed    int              // the same seed gives the same chains
	// Chains, if not nil, gives all Count chains. A counterexample then shrinks only as
	// far as the algorithm's Needs and Fits allow, so they should describe these chains.
	Chains *rapid.Generator[*chain.Chain]

	// Horizon is a time that every audit must reach. By default each goes as far towards
	// 30 as its budget allows.
	Horizon int
	// Budget is the replays for one audit. By default it is 60,000, and up to 64 times
	// that if nothing is decided; with a Horizon, it is [audit.DefaultBudget].
	Budget int64

	// Within, if not nil, is for a sampler that is exact but not interruptible. Bias at
	// one time is allowed, and each audit must show that the law over all times is
	// right to within this distance in total variation, which is less than 1.
	Within *big.Rat
}

// Coverage says how much a test that passed has shown.
type Coverage struct {
	Chains, Audits int
	States         int // of the largest chain
	Time           int // every audit reached it, or holds for all times
	AllTimes       int // the audits that hold for all times
}

func (c Coverage) String() string {
	if c.Audits == 0 {
		return "no audits"
	}
	scope := fmt.Sprintf("%s on %s of up to %s", words.Count(c.Audits, "audit", "audits"), words.Count(c.Chains, "chain", "chains"), words.Count(c.States, "state", "states"))
	if c.AllTimes == c.Audits {
		return scope + ", for all times"
	}
	return fmt.Sprintf("%s, to time %d at least", scope, c.Time)
}

// Check tests that an algorithm is interruptible: that given the time at which it
// stops, its output has the stationary law, and any tree the tree law. Of the algorithm
// it uses Name, Build, and what restricts its chains, options and copies; it believes
// neither Exact nor Interruptible.
//
// The chains are skewed, and positive, sparse, periodic or reversible, the smallest
// first. A passive sampler runs from several starts on each. An error that concerns one
// of them is a [*Failure], with the chain shrunk. It is an error too if on some chain no
// run was seen to stop, or if the algorithm accepts none.
func Check(ctx context.Context, a sampling.Algorithm, cfg Config) (Coverage, error) {
	if cfg.States < 0 || cfg.States == 1 || cfg.Count < 0 || cfg.Budget < 0 || cfg.Horizon < 0 || cfg.Horizon > audit.MaxHorizon {
		return Coverage{}, fmt.Errorf("a test needs 2 states or more, a horizon up to %d, and no negative number", audit.MaxHorizon)
	}
	if cfg.Within != nil && (cfg.Within.Sign() < 0 || cfg.Within.Cmp(one) >= 0) {
		return Coverage{}, fmt.Errorf("a distance must be at least 0 and less than 1, not %s", cfg.Within.RatString())
	}
	a.Name = cmp.Or(a.Name, "the sampler")
	if _, err := a.New(cmp.Or(cfg.States, defaultStates), cfg.Options); err != nil && cfg.Chains == nil {
		return Coverage{}, err
	}
	t := tester{a, cfg, cfg.Budget == 0 && cfg.Horizon == 0}
	chains, err := t.chains()
	if err != nil {
		return Coverage{}, err
	}
	covered := Coverage{Time: t.horizon()}
	var undecided error // which yields to a counterexample
	for _, c := range chains {
		covered.Chains, covered.States = covered.Chains+1, c.N()
		for _, start := range t.starts(c, covered.Chains) {
			report, fault := t.audit(ctx, c, start, t.horizon())
			switch {
			case ctx.Err() != nil:
				return Coverage{}, ctx.Err()
			case fault == nil && (report.AllTimes || cfg.Within != nil && report.Exactness == audit.Proved):
				covered.AllTimes++
			case fault == nil:
				covered.Time = min(covered.Time, report.Reached)
			case errors.Is(fault, ErrUndecided):
				undecided, t.patient = cmp.Or(undecided, error(fault)), false
			default:
				return Coverage{}, t.shrink(ctx, fault)
			}
			covered.Audits++
		}
	}
	if undecided != nil {
		return Coverage{}, undecided
	}
	return covered, nil
}

var one = big.NewRat(1, 1)

type tester struct {
	algorithm sampling.Algorithm
	Config
	patient bool // an undecided audit is tried again with more budget
}

func (t tester) horizon() int { return cmp.Or(t.Horizon, defaultHorizon) }

// audit judges one chain, which the algorithm has prepared, from one start.
func (t tester) audit(ctx context.Context, c *chain.Chain, start []int, horizon int) (*audit.Report, *Failure) {
	cfg := audit.Config{Horizon: horizon, Start: start, Budget: t.Budget}
	if t.Horizon == 0 {
		cfg.Budget = cmp.Or(t.Budget, defaultBudget)
	}
	for ; ; cfg.Budget *= 4 {
		r, f := t.judge(ctx, c, cfg)
		if !t.patient || f == nil || !errors.Is(f, ErrUndecided) || r.Limit == nil || cfg.Budget >= lastBudget {
			return r, f
		}
	}
}

func (t tester) judge(ctx context.Context, c *chain.Chain, cfg audit.Config) (*audit.Report, *Failure) {
	s := t.algorithm.Build(c.N(), t.Options)
	_, cfg.Trees = s.(sampling.TreeSampler)
	r, err := audit.Check(ctx, s, c, cfg)
	f := &Failure{Name: t.algorithm.Name, Chain: c, Start: cfg.Start, Report: r, Err: err}
	switch {
	case err != nil:
	case r.Bias != nil && t.Within == nil:
		f.Err, f.Time = ErrBiased, r.Bias.Time
	case r.Exactness == audit.Refuted:
		f.Err = ErrInexact
	case t.Within != nil && r.Exactness == audit.Proved:
	case len(r.Law) == 0,
		r.Limit != nil && (t.Horizon > 0 || errors.Is(r.Limit, audit.ErrCoins)),
		t.Within != nil && new(big.Rat).Add(r.Stopped, t.Within).Cmp(one) < 0:
		f.Err = ErrUndecided
	}
	if f.Err == nil {
		return r, nil
	}
	return r, f
}
