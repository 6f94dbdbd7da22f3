package search

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
)

// A Class is a family of chains on which one rule must work.
type Class string

// The classes. In the first three, the allowed moves and all holds have positive chance.
const (
	General    Class = "general"    // every chain, the same for all copies
	Reversible Class = "reversible" // every reversible chain, the same for all copies
	Distinct   Class = "distinct"   // two states, and for each copy a chain of its own with the common π
	OwnFamily  Class = "family"     // the chains of a [Family], the same for all copies
)

// Limits on a problem. Package verify accepts all that lies within them.
const (
	MaxStates      = 12
	MaxCopies      = 32
	MaxTransitions = 250     // copies × horizon, so that an exponent fits in a byte
	MaxTrees       = 200_000 // over all roots: the complete graph on 7 states has 117,649
	MaxMonomials   = 10_000_000
	MaxExponents   = 200_000_000 // monomials × variables, which is what fills the memory
	MaxTerms       = 2_000_000   // in a family's products of entries, multiplied out

	maxDegree = 120  // of a family's law
	maxDigits = 1000 // in a weight
)

// ErrTooLarge is wrapped by the error for a problem past a limit.
var ErrTooLarge = job.ErrTooLarge

// An Edge is a move that the chains may make. It has no weight.
type Edge = digraph.Edge[struct{}]

// A Problem asks whether some rule that watches Copies copies of a chain
// can stop by time Horizon with an exact sample.
type Problem struct {
	States, Copies, Horizon int
	Class                   Class
	Support                 []Edge  // the allowed moves, or nil for all; holds are always allowed
	Start                   []int   // each copy's state at time 0, or nil for state 0
	Family                  *Family // in the class OwnFamily, which has no Support
}

func (p Problem) start(c int) int {
	if p.Start == nil {
		return 0
	}
	return p.Start[c]
}

// Starts lists the copies' first states as files have them, counted from 1, or is
// nil if all are the first.
func (p Problem) Starts() (states []int) {
	if slices.ContainsFunc(p.Start, func(state int) bool { return state != 0 }) {
		for _, state := range p.Start {
			states = append(states, state+1)
		}
	}
	return states
}

// MostTransitions is the limit on copies × horizon, which is lower in a family.
func (p Problem) MostTransitions() int {
	if p.Family == nil {
		return MaxTransitions
	}
	return MaxTransitions/max(1, p.Family.degree) - p.States
}

// Validate says what is wrong with p, if anything, apart from its size.
func (p Problem) Validate() error {
	switch {
	case (p.Class == OwnFamily) != (p.Family != nil) || p.Family != nil && (p.Support != nil || p.States != p.Family.States()):
		return job.Advise("the class family, and no other, takes its states and its support from %v", job.Option{Name: "Family"})
	case !slices.Contains([]Class{General, Reversible, Distinct, OwnFamily}, p.Class):
		return fmt.Errorf("the class must be general, reversible or distinct, not %q", p.Class)
	case p.States < 2 || p.States > MaxStates:
		return fmt.Errorf("the number of states must be from 2 to %d, not %d", MaxStates, p.States)
	case p.Class == Distinct && p.States != 2:
		return fmt.Errorf("the class distinct has 2 states, not %d: a rule for more would give one for 2", p.States)
	case p.Copies < 1 || p.Copies > MaxCopies:
		return fmt.Errorf("the number of copies must be from 1 to %d, not %d", MaxCopies, p.Copies)
	case p.Horizon < 0:
		return fmt.Errorf("the horizon must be at least 0, not %d", p.Horizon)
	case p.Horizon > p.MostTransitions()/p.Copies:
		return fmt.Errorf("%w: copies × horizon is %d × %d, and the limit is %d", ErrTooLarge, p.Copies, p.Horizon, p.MostTransitions())
	case p.Start != nil && len(p.Start) != p.Copies:
		return fmt.Errorf("there must be one start state for each copy: %d, not %d", p.Copies, len(p.Start))
	case p.Start != nil && (slices.Min(p.Start) < 0 || slices.Max(p.Start) >= p.States):
		return fmt.Errorf("the start states must be from 1 to %d", p.States)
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
