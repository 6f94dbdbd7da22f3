package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/sampling"
)

var (
	// ErrNoCoalescence reports that the bounds were still apart at the limit. To
	// carry on without bias, raise the limit and keep the seed.
	ErrNoCoalescence = errors.New("no coalescence")
	// ErrOrder reports that the bounds crossed, which disproves the update's [Order].
	// A false claim that never makes them cross goes unseen.
	ErrOrder = errors.New("the update is not as monotone or anti-monotone as it claims")
)

// An Order says what an update does to two states x ≤ y under the same randomness.
type Order int

// The orders.
const (
	Monotone     Order = iota // the result from x is at most that from y
	AntiMonotone              // it is at least that
)

// A Run picks one sample. Runs that differ in Seed or Index are independent.
type Run struct {
	Seed, Index uint64
	// MaxSteps is the furthest back to look, in steps of a Chain or sweeps of
	// Spins. It does not change a sample that is found. Zero allows [DefaultUpdates].
	// For a [Recycler] it is a deadline, and zero is none.
	MaxSteps int
	// Progress hears of each horizon that is long enough to wait for.
	Progress job.Progress
}

// DefaultUpdates bounds the steps back times the updates in a step, unless a
// [Run] says otherwise. It is some seconds' work at the rate of BenchmarkSample.
const DefaultUpdates = 1 << 27

// leastSteps leaves room for a system of very many sites that mixes quickly.
const leastSteps = 256

// A Chain is given by its update function, on partially ordered states.
type Chain[S any] struct {
	Bottom, Top S
	Order       Order
	// Update takes one step. It must not change x, and must have no randomness but u.
	Update func(x S, u sampling.Uniform) S
	// Leq is the partial order.
	Leq func(x, y S) bool
}

// Sample draws from the stationary law, and says from how many steps back.
func (c Chain[S]) Sample(ctx context.Context, run Run) (x S, steps int, err error) {
	b := &chainBounds[S]{Chain: c}
	if steps, err = fromThePast(ctx, b, run, 1); err != nil {
		return x, 0, err
	}
	return b.lower, steps, nil
}

// Spins is a chain that sweeps through its sites in order, drawing each again
// given the rest. States are compared site by site.
type Spins[T cmp.Ordered] struct {
	Bottom, Top []T
	Order       Order
	// Update gives the new value at a site. It must not change x, and must have
	// no randomness but u.
	Update func(x []T, site int, u sampling.Uniform) T
}

// Sample draws from the stationary law, and says from how many sweeps back.
func (s Spins[T]) Sample(ctx context.Context, run Run) (x []T, sweeps int, err error) {
	if len(s.Bottom) != len(s.Top) {
		return nil, 0, fmt.Errorf("the bottom state has %d sites and the top state %d", len(s.Bottom), len(s.Top))
	}
	b := &spinBounds[T]{Spins: s}
	if sweeps, err = fromThePast(ctx, b, run, len(s.Top)); err != nil {
		return nil, 0, err
	}
	return b.lower, sweeps, nil
}

// bounds are two states between which all the others lie.
type bounds interface {
	reset()
	step(r *sampling.Rand) (ordered bool)
	met() bool
}

// fromThePast doubles the horizon until the bounds have met by time 0. The
// randomness of the times from −2T to −T is one stream, which is replayed at
// every later horizon, so nothing is stored.
func fromThePast(ctx context.Context, b bounds, run Run, updatesPerStep int) (horizon int, err error) {
	updatesPerStep = max(updatesPerStep, 1)
	limit := cmp.Or(run.MaxSteps, max(DefaultUpdates/updatesPerStep, leastSteps))
	poll := 1 + 4096/updatesPerStep
	key := sampling.NewRand(run.Seed, run.Index).Uint64()
	for next := 1; 0 < next && next <= limit; next *= 2 {
		if horizon = next; horizon >= poll {
			run.Progress.Report(int64(horizon), 0, fmt.Sprint(horizon, " sweeps back"))
		}
		b.reset()
		for start := horizon; start > 0; start /= 2 {
			r := sampling.NewRand(key, uint64(start))
			for t := range start - start/2 {
				if t%poll == 0 && ctx.Err() != nil {
					return 0, ctx.Err()
				}
				if !b.step(r) {
					return 0, ErrOrder
				}
			}
		}
		if b.met() {
			return horizon, nil
		}
	}
	return 0, fmt.Errorf("%w: the bounds started at time -%d are still apart at time 0", ErrNoCoalescence, horizon)
}

type chainBounds[S any] struct {
	Chain[S]
	lower, upper S
}

func (b *chainBounds[S]) reset() { b.lower, b.upper = b.Bottom, b.Top }

func (b *chainBounds[S]) met() bool { return b.Leq(b.upper, b.lower) }

func (b *chainBounds[S]) step(r *sampling.Rand) bool {
	u := r.Uniform()
	b.lower, b.upper = b.Update(b.lower, u), b.Update(b.upper, u)
	if b.Order == AntiMonotone {
		b.lower, b.upper = b.upper, b.lower
	}
	return b.Leq(b.lower, b.upper)
}

type spinBounds[T cmp.Ordered] struct {
	Spins[T]
	lower, upper []T
	merged       bool // from then on only lower is kept up
}

func (b *spinBounds[T]) reset() {
	b.lower, b.upper, b.merged = append(b.lower[:0], b.Bottom...), append(b.upper[:0], b.Top...), false
}

func (b *spinBounds[T]) met() bool { return b.merged }

func (b *spinBounds[T]) step(r *sampling.Rand) bool {
	if b.merged {
		for site := range b.lower {
			b.lower[site] = b.Update(b.lower, site, r.Uniform())
		}
		return true
	}
	forLower, forUpper := b.lower, b.upper
	if b.Order == AntiMonotone {
		forLower, forUpper = b.upper, b.lower
	}
	for site := range b.lower {
		u := r.Uniform()
		low, high := b.Update(forLower, site, u), b.Update(forUpper, site, u)
		if low > high {
			return false
		}
		b.lower[site], b.upper[site] = low, high
	}
	b.merged = slices.Equal(b.lower, b.upper)
	return true
}
