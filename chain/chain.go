package chain

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
)

// ErrInvalid is wrapped by every complaint that weights do not make a chain.
var ErrInvalid = errors.New("not a Markov chain")

// An Edge is a transition From a state To another, whose Weight is its probability
// or rate. In the rows that make a chain, From may be left out.
type Edge = digraph.Edge[*big.Rat]

// A Chain runs in discrete time with transition probabilities, or in
// continuous time with rates.
type Chain struct {
	names
	rates bool
	// Row i is counts[i]/scale[i], in order, in lowest terms and without zeros.
	counts sparse.Matrix
	scale  []*big.Int
	edges  []atomic.Pointer[[]Edge] // the rows that have been asked for

	options Options
}

// Options say how long work on a [Chain] should go.
type Options struct {
	// Progress, if not nil, hears that done units of work are finished out of total.
	Progress job.Progress
	// Force allows work that is expected to take more than an hour, which is otherwise
	// refused at once, with ErrTooLarge. The limits on memory remain.
	Force bool
}

// With returns the same chain with other options.
func (c *Chain) With(options Options) *Chain {
	other := *c
	other.options = options
	return &other
}

// effort is for one of so many systems. Several report their progress together.
func (c *Chain) effort(systems int) modular.Effort {
	e := modular.Effort{Force: c.options.Force, Systems: systems}
	if systems == 1 {
		e.Progress = c.options.Progress
	}
	return e
}

// New makes a chain from transition probabilities, whose rows must sum to 1.
// Edges may come in any order, and those with the same ends are added. If
// states is nil they are named 1, 2, ….
func New(states []string, rows [][]Edge) (*Chain, error) { return build(states, rows, false) }

// NewRates makes a chain in continuous time from its rates. It ignores edges
// from a state to itself, since the others determine the diagonal.
func NewRates(states []string, rows [][]Edge) (*Chain, error) { return build(states, rows, true) }

// FromWeights makes a chain by dividing each row of a square matrix by its sum.
func FromWeights(weights [][]int64) (*Chain, error) {
	rows := make([]Counts, len(weights))
	for i, row := range weights {
		if len(row) != len(weights) {
			return nil, invalid("row %d has %d entries, not %d", i+1, len(row), len(weights))
		}
		rows[i].Grow(len(row))
		for j, w := range row {
			if w < 0 {
				return nil, invalid("the weight from %d to %d is negative", i+1, j+1)
			}
			rows[i].Add(j, uint64(w))
		}
	}
	return FromCounts(nil, rows, false)
}

// Uniform is the chain on n ≥ 1 states whose every entry is 1/n.
func Uniform(n int) *Chain {
	var row Counts
	for j := range n {
		row.Add(j, 1)
	}
	return Must(FromCounts(nil, slices.Repeat([]Counts{row}, n), false))
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func build(states []string, rows [][]Edge, rates bool) (*Chain, error) {
	counts := make([]Counts, len(rows))
	for i, row := range rows {
		weights := make([]*big.Rat, len(row))
		for k, e := range row {
			weights[k] = e.Weight
		}
		whole := modular.NewVector(weights)
		counts[i].Scale = whole.Den
		counts[i].Grow(len(row))
		for k, e := range row {
			counts[i].AddInt(min(max(e.To, -1), math.MaxInt32), whole.Num[k])
		}
	}
	return FromCounts(states, counts, rates)
}

func sum(terms []*big.Int) *big.Int {
	total := new(big.Int)
	for _, t := range terms {
		total.Add(total, t)
	}
	return total
}

// IsRates reports whether the weights are rates in continuous time.
func (c *Chain) IsRates() bool { return c.rates }

// Uniformised returns a chain in discrete time with the same stationary laws:
// c itself, or I + Q/λ for rates Q. Here λ is 11/10 of the largest exit rate,
// so that every state has a loop and the result is aperiodic, as c is.
func (c *Chain) Uniformised() *Chain {
	if !c.rates {
		return c
	}
	fastest := new(big.Rat)
	for i := range c.counts {
		if exit := new(big.Rat).SetFrac(c.total(i), c.scale[i]); exit.Cmp(fastest) > 0 {
			fastest = exit
		}
	}
	if fastest.Sign() == 0 {
		return c.slowed(fastest)
	}
	return c.slowed(fastest.Quo(big.NewRat(10, 11), fastest))
}

// Lazy returns (I + P)/2, where P is the uniformised chain. It has the same
// stationary laws and is aperiodic.
func (c *Chain) Lazy() *Chain { return c.Uniformised().slowed(big.NewRat(1, 2)) }

// slowed multiplies every weight by a factor, and gives the rest to the diagonal.
func (c *Chain) slowed(factor *big.Rat) *Chain {
	rows := make([]Counts, c.N())
	var t big.Int
	for i, row := range c.counts {
		rows[i].Scale = new(big.Int).Mul(c.scale[i], factor.Denom())
		for k, j := range row.Cols {
			rows[i].AddInt(int(j), t.Mul(row.Int(k, &t), factor.Num()))
		}
		rows[i].AddInt(i, t.Sub(rows[i].Scale, rows[i].Sum()))
	}
	return Must(FromCounts(c.states, rows, false))
}
