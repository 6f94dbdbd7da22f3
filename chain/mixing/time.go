package mixing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
)

const (
	// MaxStates keeps a squaring to about a second, and all of them to 400 MB.
	MaxStates = 1000
	// MaxTime is the latest time at which the bounds are still close.
	MaxTime = 1 << 44
)

// CheckSize refuses a chain that is too large for [Chain.Time], before [New] has solved it.
func CheckSize(c *chain.Chain) error {
	if c.N() > MaxStates {
		return job.Limit("the chain has %d states, and the limit for a mixing time is %d", c.N(), MaxStates)
	}
	return nil
}

// Time finds the first time at which d is below within, which must lie between 0
// and 1. It returns d at 0, at the powers of 2 up to then, at the time before, and
// last at that time itself. The time is exact, even where the distances are bounds.
func (c *Chain) Time(ctx context.Context, within *big.Rat) ([]Distance, error) {
	switch period := c.chain.Period(); {
	case within.Sign() <= 0 || within.Cmp(big.NewRat(1, 1)) >= 0:
		return nil, job.Advise("%v must lie between 0 and 1, not %s", job.Option{Name: "Within"}, within.RatString())
	case period > 1:
		return nil, fmt.Errorf("%w, with period %d, so its law never comes near π; its lazy version (I + P)/2 does", ErrPeriodic, period)
	}
	if err := CheckSize(c.chain); err != nil {
		return nil, err
	}
	exact, done, err := c.byStepping(ctx, within, quickWork)
	if done || err != nil {
		return exact, err
	}
	bounded, err := c.bySquaring(ctx, within)
	if errors.Is(err, errTie) {
		// The bounds have shown that the answer is after this time, which may be too late already.
		if after := bounded[max(0, len(bounded)-2)].Time; c.newWalk().affords(c.chain.N(), after, after, maxWork) {
			if exact, done, err = c.byStepping(ctx, within, maxWork); done || err != nil {
				return exact, err
			}
		}
		return nil, job.Limit("the distance comes too close to %s for bounds of %d bits to tell, at a time too late for exact fractions", within.RatString(), fixedBits)
	}
	if err != nil {
		return nil, err
	}
	// Of two figures for one time the first stays, which is the exact one.
	all := slices.Concat(exact, bounded)
	slices.SortStableFunc(all, func(a, b Distance) int { return cmp.Compare(a.Time, b.Time) })
	return slices.CompactFunc(all, func(a, b Distance) bool { return a.Time == b.Time }), nil
}

// byStepping goes as far as its budget allows.
func (c *Chain) byStepping(ctx context.Context, within *big.Rat, budget float64) (table []Distance, done bool, err error) {
	w, n := c.newWalk(), c.chain.N()
	if !w.affords(n, 0, 1, budget) {
		least := slices.MinFunc(c.pi.Num, (*big.Int).Cmp)
		start := new(big.Rat).SetFrac(new(big.Int).Sub(c.pi.Den, least), c.pi.Den)
		return []Distance{{Value: start}}, start.Cmp(within) < 0, nil
	}
	var lastNum, lastDen *big.Int
	for w.start(c.everyState()); ctx.Err() == nil; w.step() {
		c.Progress.Report(0, 0, fmt.Sprint("time ", w.time))
		num, den := w.gap()
		done = new(big.Int).Mul(num, within.Denom()).Cmp(new(big.Int).Mul(den, within.Num())) < 0
		if done && w.time > 0 && table[len(table)-1].Time < w.time-1 {
			table = append(table, Distance{Time: w.time - 1, Value: new(big.Rat).SetFrac(lastNum, lastDen)})
		}
		if lastNum, lastDen = num, den; done || w.time&(w.time-1) == 0 {
			table = append(table, Distance{Time: w.time, Value: new(big.Rat).SetFrac(num, den)})
		}
		if done || !w.affords(n, w.time+1, w.time+2, budget) {
			break
		}
	}
	return table, done, ctx.Err()
}

var errTie = errors.New("the bounds do not decide")

// bySquaring doubles the time until d is below within, and then halves the step.
// d(0) must not be below it.
func (c *Chain) bySquaring(ctx context.Context, within *big.Rat) (table []Distance, err error) {
	pi := make([]uint64, c.chain.N())
	for y, p := range c.pi.Num {
		pi[y] = fixed(p, c.pi.Den)
	}
	var above, below Distance // the latest that is not below within, and the earliest that is
	mixed := func(p power) bool {
		c.Progress.Report(0, 0, fmt.Sprint("time ", p.t))
		d := p.distance(pi)
		if err = cmp.Or(err, ctx.Err()); d.Value.Cmp(within) >= 0 {
			above = d
			return false
		}
		if below = d; d.Slack != nil && new(big.Rat).Add(d.Value, d.Slack).Cmp(within) >= 0 {
			err = cmp.Or(err, errTie)
		}
		return true
	}
	var powers []power
	for p := c.firstPower(); !mixed(p) && err == nil; p = p.times(ctx, p) {
		if powers, table = append(powers, p), append(table, above); p.t == MaxTime {
			return nil, job.Limit("the chain has not mixed by time %d, which is the limit", p.t)
		}
	}
	for k := len(powers) - 2; k >= 0 && err == nil; k-- {
		last := &powers[len(powers)-1]
		if p := last.times(ctx, powers[k]); !mixed(p) {
			*last = p
		}
	}
	if len(powers) > 0 {
		table = append(table, above)
	}
	return append(table, below), err
}
