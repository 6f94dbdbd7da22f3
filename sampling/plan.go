package sampling

import (
	"context"
	"errors"
	"iter"

	"github.com/polycheck/polycheck/chain"
)

// Draw takes exact samples from c by the [Default] algorithm. It refuses a chain
// on which that could not finish, and a run that would take too long.
func Draw(ctx context.Context, c *chain.Chain, run Run) ([]Sample, error) {
	plan, err := Algorithms()[0].Plan(ctx, c, Options{}, run)
	if err != nil {
		return nil, err
	}
	var samples []Sample
	for sample, err := range plan.Samples(ctx) {
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	return samples, nil
}

// A Plan is a run that is known to be sound and, unless it was forced, affordable.
type Plan struct {
	// Notes say how the chain was adapted, and what else the user should know.
	Notes []string
	// Seed is the run's, and may still be changed: no check depends on it.
	Seed uint64

	chain   *chain.Chain
	sampler Sampler
	run     Run
}

// Plan makes every check that comes before a run: [Algorithm.Check],
// [Algorithm.Prepare] and [Algorithm.Afford].
func (a Algorithm) Plan(ctx context.Context, c *chain.Chain, o Options, run Run) (*Plan, error) {
	if err := a.Check(o, run); err != nil {
		return nil, err
	}
	c, notes, err := a.Prepare(c, o)
	if err != nil {
		return nil, err
	}
	if !a.Exact {
		notes = append(notes, a.Name+" is not exact: its samples need not have the stationary law")
	}
	if err := a.Afford(ctx, c, o, run); run.Force && errors.Is(err, ErrHopeless) {
		notes = append(notes, err.Error())
	} else if err != nil {
		return nil, err
	}
	sampler, err := a.New(c.N(), o)
	if err != nil {
		return nil, err
	}
	if p, ok := sampler.(Passive); ok {
		if err := checkStart(run.Start, p.Copies(), c.N()); err != nil {
			return nil, err
		}
	}
	return &Plan{notes, run.Seed, c, sampler, run}, nil
}

// Samples streams the run, as [Simulator.Samples] does.
func (p *Plan) Samples(ctx context.Context) iter.Seq2[Sample, error] {
	run := p.run
	run.Seed = p.Seed
	return NewSimulator(p.chain).Samples(ctx, p.sampler, run)
}
