package rule

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/proofs/verify"
	"github.com/polycheck/polycheck/sampling"
)

// ErrInvalid is wrapped by the refusal of a rule that does not verify.
var ErrInvalid = errors.New("the rule is invalid")

// A Rule has been verified. It is immutable.
type Rule struct{ file *verify.Rule }

// Read reads a rule's file and verifies it.
func Read(ctx context.Context, in io.Reader) (*Rule, error) {
	result, err := verify.Check(ctx, in)
	switch {
	case err != nil:
		return nil, err
	case result.Kind != "rule":
		return nil, errors.New("it is a certificate that there is no rule, and cannot be run")
	case !result.Valid:
		return nil, fmt.Errorf("%w: %s", ErrInvalid, result.Reason)
	}
	return &Rule{result.Rule}, nil
}

// Numbering gives each named state its number in a rule, from 0. States named 1 to N
// keep their numbers; otherwise they are numbered in order, and byName is false.
func Numbering(states []string) (numbers []int, byName bool) {
	byName = true
	for _, name := range states {
		n, _ := strconv.Atoi(name)
		numbers, byName = append(numbers, n-1), byName && 1 <= n && n <= len(states) && name == strconv.Itoa(n)
	}
	for i := 0; !byName && i < len(states); i++ {
		numbers[i] = i
	}
	return numbers, byName
}

// For returns the rule with its states in the order of these, by their [Numbering].
func (r *Rule) For(states []string) (*Rule, error) {
	if err := r.checkStates(len(states)); err != nil {
		return nil, err
	}
	numbers, _ := Numbering(states)
	places := func(path []int) (moved []int) {
		for _, state := range path {
			moved = append(moved, slices.Index(numbers, state))
		}
		return moved
	}
	f := &verify.Rule{Class: r.file.Class, Start: places(r.file.Start), Steps: permuted(r.file.Steps, numbers), Family: permuted(r.file.Family, numbers)}
	for _, stop := range r.file.Stops {
		moved := verify.Stop{Output: slices.Index(numbers, stop.Output), Weight: stop.Weight}
		for _, path := range stop.Paths {
			moved.Paths = append(moved.Paths, places(path))
		}
		f.Stops = append(f.Stops, moved)
	}
	return &Rule{f}, nil
}

func permuted[Entry any](matrix [][]Entry, order []int) (rows [][]Entry) {
	for i := range matrix {
		rows = append(rows, make([]Entry, len(order)))
		for j := range order {
			rows[i][j] = matrix[order[i]][order[j]]
		}
	}
	return rows
}

// Start gives the states in which the copies begin a trial. A run may start anywhere,
// but is quickest from these.
func (r *Rule) Start() []int { return slices.Clone(r.file.Start) }

// Algorithm runs the rule. It refuses a chain that is not of the rule's class; for a
// log, see [Rule.Screen].
func (r *Rule) Algorithm() sampling.Algorithm {
	s := newSampler(r.file)
	return sampling.Algorithm{
		Name: "rule", Summary: "a saved rule, tried whenever the copies are in its start states",
		Passive: true, Exact: true, Interruptible: true, LeastCopies: s.Copies(),
		Build: func(int, sampling.Options) sampling.Sampler { return s },
		Fits:  r.fits, MeanTicks: r.meanTicks,
	}
}

// chances gives a trial's chance of each output, at each time at which it can stop.
func (r *Rule) chances(c *chain.Chain) map[int][]big.Rat {
	p, byTime := make([][]*big.Rat, c.N()), map[int][]big.Rat{}
	for i := range p {
		for j := range p {
			p[i] = append(p[i], c.At(i, j))
		}
	}
	for _, stop := range r.file.Stops {
		top, bottom := new(big.Int).Set(stop.Weight.Num()), new(big.Int).Set(stop.Weight.Denom())
		for _, path := range stop.Paths {
			for t, to := range path[1:] {
				top.Mul(top, p[path[t]][to].Num())
				bottom.Mul(bottom, p[path[t]][to].Denom())
			}
		}
		if byTime[timeOf(stop)] == nil {
			byTime[timeOf(stop)] = make([]big.Rat, c.N())
		}
		f := &byTime[timeOf(stop)][stop.Output]
		f.Add(f, new(big.Rat).SetFrac(top, bottom))
	}
	return byTime
}

func timeOf(stop verify.Stop) int { return len(stop.Paths[0]) - 1 }

// meanTicks charges each failed trial the mean time between the copies' visits to the
// start, which is 1/∏π by Kac's lemma.
func (r *Rule) meanTicks(ctx context.Context, c *chain.Chain) (*big.Float, error) {
	pi, err := c.Stationary(ctx)
	if err != nil {
		return nil, err
	}
	success, last := new(big.Rat), 1
	for time, f := range r.chances(c) {
		for j := range f {
			success.Add(success, &f[j])
		}
		last = max(last, time)
	}
	ticks := new(big.Rat).Inv(success)
	ticks.Sub(ticks, big.NewRat(1, 1))
	for _, state := range r.file.Start {
		ticks.Quo(ticks, pi[state])
	}
	return new(big.Float).SetPrec(64).SetRat(ticks.Add(ticks, big.NewRat(int64(last), 1))), nil
}
