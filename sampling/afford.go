package sampling

import (
	"context"
	"fmt"
	"math/big"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
)

// ErrHopeless reports a run that would be right, but would take too long.
var ErrHopeless = job.Limit("this run is hopeless")

const (
	// hopelessTotal, over all samples, is ten minutes or so on one core.
	hopelessTotal = 1e11
	// A pilot of a deadline stops after so many steps, or so many samples.
	pilotSteps, pilotSamples = 5e7, 8
	// pilotStream is one that no sample uses.
	pilotStream = 1 << 63
)

// Afford refuses a run on c, which has passed [Algorithm.Prepare], if a deadline
// would bias it or, with [ErrHopeless], if it would take too long. It does not
// use the run's seed, so a refusal tells nothing about the samples.
func (a Algorithm) Afford(ctx context.Context, c *chain.Chain, o Options, run Run) error {
	if run.MaxSteps > 0 && !a.Interruptible {
		return fmt.Errorf("%s is not interruptible, so a deadline would bias it; these are: %s",
			a.Name, names(func(a Algorithm) bool { return a.Interruptible }))
	}
	f, err := a.Forecast(ctx, c, o)
	if err != nil {
		return err
	}
	if run.MaxSteps > 0 {
		if f, err = a.underDeadline(ctx, c, o, run, f); err != nil {
			return err
		}
	}
	ticks := FormatTicks(f.Ticks) + " ticks"
	if f.Copies > 1 {
		ticks += fmt.Sprintf(" of %d copies", f.Copies)
	}
	if f.AtLeast {
		ticks += ", or more,"
	}
	cost := fmt.Sprintf("%s needs about %s for a sample, going by %s", a.Name, ticks, f.Basis)
	total := new(big.Float).Mul(f.Steps(), big.NewFloat(float64(run.Count)))
	switch {
	case f.Hopeless():
		return fmt.Errorf("%w: %s", ErrHopeless, cost)
	case total.Cmp(big.NewFloat(hopelessTotal)) > 0:
		return fmt.Errorf("%w: %s, which makes %s steps of the chain for %d samples", ErrHopeless, cost, FormatTicks(total), run.Count)
	}
	return nil
}

// underDeadline revises a forecast for runs that are abandoned and begun again.
// That can cost far more or, by freeing copies from a trap, far less.
func (a Algorithm) underDeadline(ctx context.Context, c *chain.Chain, o Options, run Run, f Forecast) (Forecast, error) {
	deadline := big.NewFloat(float64(run.MaxSteps))
	if f.window > 0 {
		if run.MaxSteps < f.window {
			return f, fmt.Errorf("%s takes at least %d ticks, so a deadline of %d would abandon every run", a.Name, f.window, run.MaxSteps)
		}
		if deadline.Cmp(f.Ticks) < 0 {
			f.Ticks = deadline.Quo(deadline, f.within(run.MaxSteps))
		}
		return f, nil
	}
	// A forecast that is only a lower bound does not show that the deadline can be met.
	roomy := deadline.Cmp(f.Ticks) >= 0
	if roomy && !f.AtLeast {
		return f, nil
	}
	sampler, err := a.New(c.N(), o)
	if err != nil {
		return f, err
	}
	ticks, runs, samples := pilot(ctx, c, sampler, run, run.MaxSteps)
	if err := ctx.Err(); err != nil {
		return f, err
	}
	if samples == 0 && roomy && runs <= pilotSamples {
		return f, nil // the pilot was too short to tell
	}
	if samples == 0 {
		about := "about"
		if f.AtLeast {
			about = "at least"
		}
		return f, fmt.Errorf("%w: no pilot run of %s, out of %d, finished within %d ticks; with no deadline a sample takes %s %s ticks",
			ErrHopeless, a.Name, runs, run.MaxSteps, about, FormatTicks(f.Ticks))
	}
	return Forecast{Ticks: big.NewFloat(float64(ticks) / float64(samples)), Copies: f.Copies, Basis: "a pilot run"}, nil
}

// pilot runs a sampler with a deadline, on a stream of its own, until it has a few
// samples or has spent its budget.
func pilot(ctx context.Context, c *chain.Chain, sampler Sampler, run Run, deadline int64) (ticks, runs, samples int64) {
	r := NewSimulator(c).newRunner(sampler, run)
	r.rand.seed(0, pilotStream)
	copies := max(1, len(r.from))
	budget := int64(pilotSteps/copies + 1)
	for work := int64(0); work < budget && samples < pilotSamples && ctx.Err() == nil; runs++ {
		steps, finished := r.attempt(ctx, min(deadline, budget-work))
		if ticks += steps; finished {
			samples++
		}
		work += steps + 1 + int64(sampler.Size()/(16*copies)) // clearing a memory is work too
	}
	return ticks, runs, samples
}
