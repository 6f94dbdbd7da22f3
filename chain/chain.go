// Package chain holds a finite Markov chain with rational or polynomial
// weights, and answers questions about it exactly: its classes and their
// periods, its stationary laws, and its absorption probabilities and mean
// passage times.
//
// States count from 0. A chain is immutable, sparse, and safe for concurrent
// use. It keeps the numbers that it was made from and hands out its own slices,
// so a caller must change neither. Computed answers belong to the caller.
package chain

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/modular"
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
	rows  [][]Edge
	rates bool
	// Row i is counts[i]/scale[i], in whole numbers, for the solvers.
	counts [][]*big.Int
	scale  []*big.Int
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
	rows := make([][]Edge, len(weights))
	for i, row := range weights {
		if len(row) != len(weights) {
			return nil, invalid("row %d has %d entries, not %d", i+1, len(row), len(weights))
		}
		sum := new(big.Int)
		for j, w := range row {
			if w < 0 {
				return nil, invalid("the weight from %d to %d is negative", i+1, j+1)
			}
			sum.Add(sum, big.NewInt(w))
		}
		shares := make(map[int64]*big.Rat) // a long row repeats its weights
		for j, w := range row {
			if w == 0 {
				continue
			}
			if shares[w] == nil {
				shares[w] = new(big.Rat).SetFrac(big.NewInt(w), sum)
			}
			rows[i] = append(rows[i], Edge{To: j, Weight: shares[w]})
		}
	}
	return New(nil, rows)
}

// Uniform is the chain on n ≥ 1 states whose every entry is 1/n.
func Uniform(n int) *Chain {
	row := make([]Edge, n)
	for j := range row {
		row[j] = Edge{To: j, Weight: big.NewRat(1, int64(n))}
	}
	return must(New(nil, slices.Repeat([][]Edge{row}, n)))
}

func must(c *Chain, err error) *Chain {
	if err != nil {
		panic(err)
	}
	return c
}

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func build(states []string, rows [][]Edge, rates bool) (*Chain, error) {
	n := len(rows)
	names, err := newNames(states, n)
	if err != nil {
		return nil, err
	}
	c := &Chain{names, make([][]Edge, n), rates, make([][]*big.Int, n), make([]*big.Int, n)}
	var small smallCounts
	for i, row := range rows {
		if c.rows[i], err = c.tidy(i, row); err != nil {
			return nil, err
		}
		weights := make([]*big.Rat, len(c.rows[i]))
		for k, e := range c.rows[i] {
			weights[k] = e.Weight
		}
		whole := modular.NewVector(weights)
		c.counts[i], c.scale[i] = small.share(whole.Num), whole.Den
		if total := sum(whole.Num); !rates && total.Cmp(whole.Den) != 0 {
			return nil, invalid("the row of state %s sums to %s, not 1", c.states[i], exact.Format(new(big.Rat).SetFrac(total, whole.Den)))
		}
	}
	return c, nil
}

// smallCounts holds one copy of each small count. A dense chain repeats them so
// often that sharing keeps every pass over its counts within the cache.
type smallCounts [1 << smallBits]*big.Int

const smallBits = 8

// share replaces the small counts by the shared copies, in place.
func (s *smallCounts) share(counts []*big.Int) []*big.Int {
	for k, count := range counts {
		if v := count.Int64(); count.BitLen() <= smallBits {
			if s[v] == nil {
				s[v] = big.NewInt(v)
			}
			counts[k] = s[v]
		}
	}
	return counts
}

// tidy returns row i in order, with one positive edge to each neighbour.
func (c *Chain) tidy(i int, row []Edge) ([]Edge, error) {
	row = slices.Clone(row)
	slices.SortFunc(row, func(a, b Edge) int { return cmp.Compare(a.To, b.To) })
	out := row[:0]
	for _, e := range row {
		switch {
		case e.To < 0 || e.To >= c.N():
			return nil, c.noSuchState(i, e.To)
		case e.Weight.Sign() == 0 || c.rates && e.To == i:
		case e.Weight.Sign() < 0:
			return nil, c.negative(i, e.To, e.Weight)
		case len(out) > 0 && out[len(out)-1].To == e.To:
			out[len(out)-1].Weight = new(big.Rat).Add(out[len(out)-1].Weight, e.Weight)
		default:
			e.From = i
			out = append(out, e)
		}
	}
	return slices.Clip(out), nil
}

func sum(terms []*big.Int) *big.Int {
	total := new(big.Int)
	for _, t := range terms {
		total.Add(total, t)
	}
	return total
}

// total is the sum of the counts in row i, which the caller must not change.
func (c *Chain) total(i int) *big.Int {
	if c.rates {
		return sum(c.counts[i])
	}
	return c.scale[i] // as build has checked
}

// IsRates reports whether the weights are rates in continuous time.
func (c *Chain) IsRates() bool { return c.rates }

// Row returns the edges of positive weight out of state i, in order of their
// targets. A chain of rates has no edge from a state to itself.
func (c *Chain) Row(i int) []Edge { return c.rows[i] }

// At returns the weight of the edge from i to j, or 0 if Row(i) has none.
func (c *Chain) At(i, j int) *big.Rat {
	if k, ok := c.find(i, j); ok {
		return c.rows[i][k].Weight
	}
	return new(big.Rat)
}

func (c *Chain) find(i, j int) (int, bool) {
	return slices.BinarySearchFunc(c.rows[i], j, func(e Edge, to int) int { return cmp.Compare(e.To, to) })
}

// Uniformised returns a chain in discrete time with the same stationary laws:
// c itself, or I + Q/λ for rates Q. Here λ is 11/10 of the largest exit rate,
// so that every state has a loop and the result is aperiodic, as c is.
func (c *Chain) Uniformised() *Chain {
	if !c.rates {
		return c
	}
	fastest := new(big.Rat)
	for i := range c.rows {
		if exit := new(big.Rat).SetFrac(sum(c.counts[i]), c.scale[i]); exit.Cmp(fastest) > 0 {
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
	rows := make([][]Edge, c.N())
	for i, row := range c.rows {
		for _, e := range row {
			rows[i] = append(rows[i], Edge{To: e.To, Weight: new(big.Rat).Mul(e.Weight, factor)})
		}
		stay := new(big.Rat).SetFrac(sum(c.counts[i]), c.scale[i])
		rows[i] = append(rows[i], Edge{To: i, Weight: stay.Sub(big.NewRat(1, 1), stay.Mul(stay, factor))})
	}
	return must(New(c.states, rows))
}
