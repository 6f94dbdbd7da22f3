package poly

import (
	"context"
	"fmt"
)

// A meter counts the steps of long work, to notice cancellation without asking
// the context at every step. A nil meter never stops anything.
type meter struct {
	ctx       context.Context
	steps     int
	nextCheck int
	limit     int // of steps; 0 for none
}

const (
	// stepNanos is about how long a step takes: see BenchmarkStep.
	stepNanos = 60.0
	// checkEvery is about a millisecond of steps.
	checkEvery = 1 << 15
)

func (m *meter) spend(steps int) error {
	if m == nil {
		return nil
	}
	if m.steps += steps; m.steps < m.nextCheck {
		return nil
	}
	return m.check()
}

func (m *meter) check() error {
	if m.limit > 0 && m.steps > m.limit {
		return fmt.Errorf("%w: it takes more than the limit of %d steps", ErrTooLarge, m.limit)
	}
	m.nextCheck = m.steps + checkEvery
	return m.ctx.Err()
}

// watcher returns a meter for work that m has paid for, which only watches for
// cancellation.
func (m *meter) watcher() *meter {
	if m == nil {
		return nil
	}
	return &meter{ctx: m.ctx, nextCheck: checkEvery}
}

// pay spends the steps of so many nanoseconds, and returns a watcher for that work.
func (m *meter) pay(nanos float64) (*meter, error) {
	if err := m.spend(1 + int(min(nanos/stepNanos, 1<<50))); err != nil || nanos < checkEvery {
		return nil, err
	}
	return m.watcher(), nil
}

func (m *meter) context() context.Context {
	if m == nil {
		return context.Background()
	}
	return m.ctx
}

var errExponent = fmt.Errorf("%w: an exponent would pass the limit of %d", ErrTooLarge, MaxExponent)

// must is for work without a meter, which can fail only by errExponent.
func must(p *packed, err error) Poly {
	if err != nil {
		panic(fmt.Errorf("poly: %w", err))
	}
	return wrap(p)
}
