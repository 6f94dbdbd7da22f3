package search

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
)

// A Class is a family of chains on which one rule must work.
type Class string

// The classes. In each, the allowed moves and all holds have positive chance.
const (
	General    Class = "general"    // every chain, the same for all copies
	Reversible Class = "reversible" // every reversible chain, the same for all copies
	Distinct   Class = "distinct"   // two states, and for each copy a chain of its own with the common π
)

// Limits on a problem. Package verify accepts all that lies within them.
const (
	MaxStates      = 12
	MaxCopies      = 32
	MaxTransitions = 250     // copies × horizon, so that an exponent fits in a byte
	MaxTrees       = 200_000 // over all roots: the complete graph on 7 states has 117,649
	MaxMonomials   = 10_000_000
	MaxExponents   = 200_000_000 // monomials × variables, which is what fills the memory
)

// ErrTooLarge is wrapped by the error for a problem past a limit.
var ErrTooLarge = job.ErrTooLarge

// An Edge is a move that the chains may make. It has no weight.
type Edge = digraph.Edge[struct{}]

// A Problem asks whether some rule that watches Copies copies of a chain, all
// started in state 0, can stop by time Horizon with an exact sample.
type Problem struct {
	States, Copies, Horizon int
	Class                   Class
	Support                 []Edge // the allowed moves, or nil for all; holds are always allowed
}

// Validate says what is wrong with p, if anything, apart from its size.
func (p Problem) Validate() error {
	switch {
	case !slices.Contains([]Class{General, Reversible, Distinct}, p.Class):
		return fmt.Errorf("the class must be general, reversible or distinct, not %q", p.Class)
	case p.States < 2 || p.States > MaxStates:
		return fmt.Errorf("the number of states must be from 2 to %d, not %d", MaxStates, p.States)
	case p.Class == Distinct && p.States != 2:
		return fmt.Errorf("the class distinct has 2 states, not %d: a rule for more would give one for 2", p.States)
	case p.Copies < 1 || p.Copies > MaxCopies:
		return fmt.Errorf("the number of copies must be from 1 to %d, not %d", MaxCopies, p.Copies)
	case p.Horizon < 0:
		return fmt.Errorf("the horizon must be at least 0, not %d", p.Horizon)
	case p.Horizon > MaxTransitions/p.Copies:
		return fmt.Errorf("%w: copies × horizon is %d × %d, and the limit is %d", ErrTooLarge, p.Copies, p.Horizon, MaxTransitions)
	}
	return p.validateSupport()
}

// A OneWayError reports a move that no reversible chain can make, because the
// support lacks the move back.
type OneWayError struct{ Edge }

func (e OneWayError) Error() string {
	return fmt.Sprintf("the support has the move %d→%d but not %[2]d→%[1]d, so no chain on it is reversible", e.From+1, e.To+1)
}

func (p Problem) validateSupport() error {
	for _, e := range p.Support {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= p.States {
			return fmt.Errorf("the support has the move %d→%d, but the states are 1 to %d", e.From+1, e.To+1, p.States)
		}
	}
	edges := p.Moves()
	g := make(digraph.Graph, p.States)
	for _, e := range edges {
		if p.Class == Reversible && !slices.Contains(edges, Edge{From: e.To, To: e.From}) {
			return OneWayError{e}
		}
		g[e.From] = append(g[e.From], e.To)
	}
	const noWay = "the support has no way from state %d to state %d, so no chain on it is irreducible"
	if cut := g.Unreached(0); cut != nil {
		return fmt.Errorf(noWay, 1, cut[0]+1)
	}
	if cut := g.Reversed().Unreached(0); cut != nil {
		return fmt.Errorf(noWay, cut[0]+1, 1)
	}
	return nil
}

// Moves lists the allowed moves in order, once each and without holds.
func (p Problem) Moves() []Edge {
	var edges []Edge
	for i := range p.States {
		for j := range p.States {
			if i != j && (p.Support == nil || slices.Contains(p.Support, Edge{From: i, To: j})) {
				edges = append(edges, Edge{From: i, To: j})
			}
		}
	}
	return edges
}

// Pairs lists the allowed moves as files have them, with states counted from 1, or
// is nil if there is no support.
func (p Problem) Pairs() (pairs [][2]int) {
	if p.Support != nil {
		for _, e := range p.Moves() {
			pairs = append(pairs, [2]int{e.From + 1, e.To + 1})
		}
	}
	return pairs
}
