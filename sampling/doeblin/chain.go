package doeblin

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"sort"
	"strconv"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/sampling"
)

var (
	// ErrLimit is wrapped by every refusal of a job as too large.
	ErrLimit = job.Limit("past the limit")
	// ErrSliceLimit is the ErrLimit of an exact slice chain.
	ErrSliceLimit = fmt.Errorf("%w of an exact slice chain", ErrLimit)
	// ErrNoCoalescence reports paths that were still apart when the steps ran out.
	ErrNoCoalescence = errors.New("no coalescence")
)

// Noise is ξ_t, the randomness of one time.
type Noise struct {
	key, seed uint64
	t         int
}

func noiseAt(seed uint64, t int) Noise {
	return Noise{sampling.NewRand(seed, uint64(t)).Uint64(), seed, t}
}

// Back is the noise of k times earlier. A step that uses it has driving that is
// stationary and ergodic, but not independent from one time to the next.
func (xi Noise) Back(k int) Noise { return noiseAt(xi.seed, xi.t-k) }

// Of is state x's own stream. A step that uses nothing else gives the fully
// independent coupling.
func (xi Noise) Of(x int) *sampling.Rand { return sampling.NewRand(xi.key, uint64(x)+1) }

// Shared is one stream that is the same for every state.
func (xi Noise) Shared() *sampling.Rand { return sampling.NewRand(xi.key, 0) }

// A Chain is an irreducible, positive recurrent chain with a coupling.
type Chain struct {
	// Step is h. It must have no randomness but xi.
	Step func(x int, xi Noise) int
	// States is their number, or 0 if every x ≥ 0 is a state.
	States int
	// Period is 1 if left at 0.
	Period int
	// Lookback is needed by a countable chain, whose past cannot be searched to
	// the end. A slice of the bridge graph of star is made of the paths that
	// left star in the last Lookback(star) steps, so it must make the chance
	// negligible that an older path is still apart from them.
	Lookback func(star int) int
	// Move is the chance that one step from x ends at y, if it is known.
	Move func(x, y int) *big.Rat
	// Pi is the law of the bi-recurrent path, if it is known.
	Pi func(x int) *big.Rat
	// Names, if not nil, name the states in place of their numbers.
	Names []string

	matrix      *chain.Chain // of a finite chain, if known
	independent bool         // Step is the fully independent coupling of matrix
	fall        *fall        // set if this is that example
	creeps      bool         // countable, and never goes down by more than 1
}

// Name is the name of state x.
func (c Chain) Name(x int) string {
	if x < len(c.Names) {
		return c.Names[x]
	}
	return strconv.Itoa(x)
}

// NameAll gives the names of some states.
func (c Chain) NameAll(states []int) []string {
	names := make([]string, len(states))
	for k, x := range states {
		names[k] = c.Name(x)
	}
	return names
}

func (c Chain) period() int { return cmp.Or(c.Period, 1) }

func (c Chain) has(x int) bool { return x >= 0 && (c.States == 0 || x < c.States) }

// check says whether c has a bridge graph for star.
func (c Chain) check(star int) error {
	switch {
	case c.Step == nil || c.States < 0 || c.Period < 0:
		return errors.New("a chain needs a Step, and neither States nor Period may be negative")
	case !c.has(star):
		return fmt.Errorf("%d is not a state", star)
	case c.States == 0 && (c.Lookback == nil || c.Lookback(star) < 1):
		return errors.New("a countable chain needs a positive Lookback")
	}
	return nil
}

// Independent couples a finite chain so that every state steps by itself. Rates
// are uniformised.
func Independent(c *chain.Chain) (Chain, error) {
	c = c.Uniformised()
	coupled, err := finite(c)
	if err != nil {
		return Chain{}, err
	}
	draws := sampling.NewSimulator(c)
	coupled.Step, coupled.independent = func(x int, xi Noise) int { return draws.Step(x, xi.Of(x)) }, true
	return coupled, nil
}

// Shared couples a finite chain by putting one uniform number through the inverse
// distribution function of every row. That may never coalesce.
func Shared(c *chain.Chain) (Chain, error) {
	c = c.Uniformised()
	coupled, err := finite(c)
	if err != nil {
		return Chain{}, err
	}
	cuts := make([][]sampling.Chance, c.N())
	for x := range cuts {
		sum := new(big.Rat)
		for _, e := range c.Row(x) {
			sum = new(big.Rat).Add(sum, e.Weight)
			cuts[x] = append(cuts[x], sampling.NewChance(sum))
		}
	}
	coupled.Step = func(x int, xi Noise) int {
		u := xi.Shared().Uniform()
		return c.Row(x)[sort.Search(len(cuts[x]), func(k int) bool { return u.Below(cuts[x][k]) })].To
	}
	return coupled, nil
}

func finite(c *chain.Chain) (Chain, error) {
	closed, transient := c.Classes()
	names := c.States()
	if len(closed) > 1 || len(transient) > 0 {
		outside := append(transient, closed[len(closed)-1].States[0])[0]
		return Chain{}, fmt.Errorf("%w: state %s cannot reach state %s, and a bridge graph needs every state to reach every other",
			sampling.ErrReducible, names[closed[0].States[0]], names[outside])
	}
	return Chain{States: c.N(), Period: closed[0].Period, Names: names, Move: c.At, matrix: c}, nil
}
