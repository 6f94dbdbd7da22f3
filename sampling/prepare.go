package sampling

import (
	"errors"
	"fmt"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/words"
)

// The ways in which a chain can be unfit for an algorithm.
var (
	ErrReducible     = errors.New("the chain is reducible")
	ErrAssumptionA   = errors.New("the chain breaks Assumption A")
	ErrNotReversible = errors.New("the chain is not reversible")
	ErrUnreachable   = errors.New("no tree has that root")
)

// Adapt returns the chain that the algorithm runs on in place of c, which has
// the same stationary law and tree law, with a note on each change.
func (a Algorithm) Adapt(c *chain.Chain) (adapted *chain.Chain, notes []string) {
	if c.IsRates() {
		c = c.Uniformised()
		notes = append(notes, "the rates were uniformised, which keeps the stationary law; a tick is one step of that chain")
	}
	if a.Needs&Aperiodic != 0 && c.Irreducible() && c.Period() > 1 {
		notes = append(notes, fmt.Sprintf("the chain has period %d, so %s runs on its lazy version, which has the same stationary law", c.Period(), a.Name))
		c = c.Lazy()
	}
	return c, notes
}

// Prepare is [Algorithm.Adapt], but refuses a chain on which the algorithm
// might never finish, or would be wrong.
func (a Algorithm) Prepare(c *chain.Chain, o Options) (adapted *chain.Chain, notes []string, err error) {
	if _, err := a.New(c.N(), o); err != nil {
		return nil, nil, err
	}
	c, notes = a.Adapt(c)
	states := c.States()
	if o.Rooted {
		if cut := moves(c).Reversed().Unreached(o.Root); len(cut) > 0 {
			return nil, nil, fmt.Errorf("%w: %s cannot reach %s", ErrUnreachable, words.List(words.Pick(states, cut)), states[o.Root])
		}
	}
	if (!o.Rooted || a.Needs&Reversible != 0) && !c.Irreducible() {
		from, to := separated(c)
		return nil, nil, fmt.Errorf("%w: state %s cannot reach state %s, and %s needs every state to reach every other",
			ErrReducible, states[from], states[to], a.Name)
	}
	for j := 0; a.Needs&AssumptionA != 0 && j < c.N(); j++ {
		if c.At(0, j).Sign() == 0 {
			return nil, nil, fmt.Errorf("%w: %s needs the first state to step to every state, but %s never steps to %s; crank-fill-4.3 and %s do without it",
				ErrAssumptionA, a.Name, states[0], states[j], Default)
		}
	}
	if a.Needs&Reversible != 0 && !c.Reversible() {
		instead := Default
		if o.Rooted {
			instead = "cycle-popping"
		}
		return nil, nil, fmt.Errorf("%w, so %s would be biased; %s works on any irreducible chain", ErrNotReversible, a.Name, instead)
	}
	if a.Fits != nil {
		if err := a.Fits(c); err != nil {
			return nil, nil, err
		}
	}
	return c, notes, nil
}

// moves is the graph of the steps that c can take.
func moves(c *chain.Chain) digraph.Graph {
	g := make(digraph.Graph, c.N())
	for i := range g {
		row := c.Counts(i)
		for k := range row.Len() {
			g[i] = append(g[i], row.To(k))
		}
	}
	return g
}

// separated finds, in a reducible chain, a state that cannot reach another.
func separated(c *chain.Chain) (from, to int) {
	g := moves(c)
	if cut := g.Reversed().Unreached(0); len(cut) > 0 {
		return cut[0], 0
	}
	return 0, g.Unreached(0)[0]
}
