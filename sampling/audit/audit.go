package audit

import (
	"cmp"
	"context"
	"fmt"
	"math/big"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/sampling"
)

const (
	// MaxHorizon is the last time that an audit can reach.
	MaxHorizon = 2000
	// MaxStates is the size of the largest chain that it takes. A node has a byte for a state.
	MaxStates = 200
	// MaxCoins is the most that a sampler may toss in one tick.
	MaxCoins = 1000
	// DefaultBudget lasts some tens of seconds. It counts replays, each of one tick
	// from one memory; one with a long memory or long numbers counts as several.
	DefaultBudget = 30_000_000
	// maxLayerBytes bounds the memories of one time, to keep an audit within about 1 GB.
	maxLayerBytes = 256 << 20
	// nodeBytes is what a node takes besides its key and the digits of its weight.
	nodeBytes = 128
)

// ErrBudget reports an audit that grew too large before it reached its horizon.
var ErrBudget = job.Limit("the audit ran out of its budget")

// ErrCoins is the [ErrBudget] of a sampler that may toss coins without end, which no
// horizon or budget can mend.
var ErrCoins = fmt.Errorf("%w of %d coins in one tick: spread them over ticks", ErrBudget, MaxCoins)

// A Config says how far and how finely to audit.
type Config struct {
	Horizon int   // the last time
	Start   []int // a state for each copy; by default all are in the first
	Trees   bool  // follow whole trees, and not only their roots
	Budget  int64 // replays; by default DefaultBudget
	// Progress hears of each time done and its number of memories.
	Progress job.Progress
}

func (cfg Config) budget() int64 { return cmp.Or(cfg.Budget, DefaultBudget) }

func (cfg Config) progress(time, memories int) {
	cfg.Progress.Report(int64(time), int64(cfg.Horizon), fmt.Sprint(memories, " memories"))
}

// A Stop is the probability that a run ends at one time with one output. A law
// lists them in order of time, state and tree, and leaves out what cannot happen.
type Stop[W any] struct {
	Time        int
	State       int
	Tree        []int // nil unless Config.Trees
	Probability W
}

// Law returns the law of time and output up to the horizon, on c or, for rates,
// on its uniformised chain. With [ErrBudget] it returns the times it completed.
func Law(ctx context.Context, s sampling.Sampler, c *chain.Chain, cfg Config) (law []Stop[*big.Rat], err error) {
	f, err := newNumeric(s, c.Uniformised(), cfg)
	if err != nil {
		return nil, err
	}
	err = f.run(ctx, cfg, func(t tick[*big.Int]) { law = appendStops(law, t, fraction) })
	return law, err
}

func fraction(num, den *big.Int) *big.Rat { return new(big.Rat).SetFrac(num, den) }

func newNumeric(s sampling.Sampler, c *chain.Chain, cfg Config) (*flow[*big.Int], error) {
	if err := checkStates(c.N()); err != nil {
		return nil, err
	}
	targets, weights, den := wholeRows(c)
	r, err := newReplayer(s, targets, cfg)
	return &flow[*big.Int]{replayer: r, ring: new(integers), weights: weights, stepDen: den}, err
}

func checkStates(n int) error {
	if n > MaxStates {
		return job.Limit("an audit takes chains of up to %d states, and this has %d", MaxStates, n)
	}
	return nil
}

// wholeRows puts the entries of c over one denominator.
func wholeRows(c *chain.Chain) (targets [][]int, weights [][]*big.Int, den *big.Int) {
	var entries []*big.Rat
	targets, weights = make([][]int, c.N()), make([][]*big.Int, c.N())
	for i := range targets {
		for _, e := range c.Row(i) {
			targets[i], entries = append(targets[i], e.To), append(entries, e.Weight)
		}
	}
	whole := modular.NewVector(entries)
	rest := whole.Num
	for i, row := range targets {
		weights[i], rest = rest[:len(row)], rest[len(row):]
	}
	return targets, weights, whole.Den
}

// integers is the ring of the numeric audit.
type integers struct{ product big.Int }

func (*integers) whole(x *big.Int) *big.Int { return new(big.Int).Set(x) }

func (*integers) mul(dst, a, b *big.Int) *big.Int {
	if dst == nil {
		dst = new(big.Int)
	}
	return dst.Mul(a, b)
}

func (z *integers) addMul(dst, a, b *big.Int) *big.Int {
	if dst == nil {
		return z.mul(nil, a, b)
	}
	return dst.Add(dst, z.product.Mul(a, b))
}
