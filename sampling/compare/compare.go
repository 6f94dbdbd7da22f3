package compare

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/sampling"
)

const (
	// DefaultCount is the number of samples asked of each sampler by default.
	DefaultCount = 20_000
	// MaxCount bounds the samples, which are kept in memory.
	MaxCount = 2_000_000

	// stepsPerSample, times the count, is each sampler's budget in steps of the
	// chain: a second or so by default. A costlier sampler draws fewer samples.
	stepsPerSample = 2500
	// minSamples is the fewest that are worth drawing. Below it, cost is forecast.
	minSamples = 50
)

// Options vary a comparison.
type Options struct {
	Count int // samples from each sampler, as far as its budget allows
	Seed  uint64
	// Algorithms are compared in order; by default, [sampling.Algorithms]. To see yours
	// beside those, append it to them.
	Algorithms []sampling.Algorithm
	// Progress hears the name of each sampler as it begins.
	Progress job.Progress
}

// A Comparison has an entry for each algorithm.
type Comparison struct {
	Pi      []*big.Rat
	Entries []Entry
}

// An Entry is one algorithm on the chain. Just one of Refusal, Forecast and Run is set.
type Entry struct {
	sampling.Algorithm
	Refusal  error              // why it does not apply to this chain
	Forecast *sampling.Forecast // its cost, if it is too slow to run
	Run      *Run
}

// Samplers compares algorithms on an irreducible chain.
func Samplers(ctx context.Context, c *chain.Chain, opts Options) (*Comparison, error) {
	opts.Count = cmp.Or(opts.Count, DefaultCount)
	if opts.Count < minSamples || opts.Count > MaxCount {
		return nil, fmt.Errorf("the number of samples must be from %d to %d, not %d", minSamples, MaxCount, opts.Count)
	}
	algorithms := sampling.Algorithms()
	if _, _, err := algorithms[0].Prepare(c, sampling.Options{}); err != nil {
		return nil, err
	}
	if len(opts.Algorithms) > 0 {
		algorithms = opts.Algorithms
	}
	pi, err := c.Stationary(ctx)
	if err != nil {
		return nil, err
	}
	result := &Comparison{Pi: pi}
	for k, a := range algorithms {
		opts.Progress.Report(int64(k), int64(len(algorithms)), a.Name)
		entry, err := result.measure(ctx, a, c, opts)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.Name, err)
		}
		result.Entries = append(result.Entries, entry)
	}
	return result, nil
}

func (r *Comparison) measure(ctx context.Context, a sampling.Algorithm, c *chain.Chain, opts Options) (Entry, error) {
	entry := Entry{Algorithm: a}
	if c, _, entry.Refusal = a.Prepare(c, sampling.Options{}); entry.Refusal != nil {
		return entry, ctx.Err()
	}
	forecast, err := a.Forecast(ctx, c, sampling.Options{})
	if err != nil {
		return entry, err
	}
	// The count is fixed before any sample is seen: to stop when a budget ran out
	// would be a deadline, and would bias some samplers.
	steps, _ := forecast.Steps().Float64()
	count := int(min(float64(opts.Count), float64(max(opts.Count, DefaultCount))*stepsPerSample/steps))
	if count < minSamples {
		entry.Forecast = &forecast
		return entry, nil
	}
	sampler, err := a.New(c.N(), sampling.Options{})
	if err != nil {
		return entry, err
	}
	samples := make([]sampling.Sample, 0, count)
	for sample, err := range sampling.NewSimulator(c).Samples(ctx, sampler, sampling.Run{Count: count, Seed: opts.Seed}) {
		if err != nil {
			return entry, err
		}
		samples = append(samples, sample)
	}
	slices.SortFunc(samples, func(a, b sampling.Sample) int { return cmp.Compare(a.Steps, b.Steps) })
	entry.Run = summarise(samples, floats(r.Pi))
	return entry, nil
}

func floats(law []*big.Rat) []float64 {
	values := make([]float64, len(law))
	for i, x := range law {
		values[i], _ = x.Float64()
	}
	return values
}
