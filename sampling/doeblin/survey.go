package doeblin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
)

// Options say what to survey.
type Options struct {
	Star  int // x*
	Width int // the window runs from time −Width to 0
	// Runs is the number of independent graphs behind a simulated figure. If 0,
	// each kind of figure takes what is quick, from MinRuns to DefaultRuns.
	Runs int
	// Places is the decimal places of a Bounded figure, by default DefaultPlaces.
	Places int
	// Simulate does without the exact slice chain, and so without its limits.
	Simulate bool
	// Transports are the user's own, which are simulated.
	Transports []Transport
	// Progress hears what is under way.
	Progress job.Progress
}

// The defaults and limits of [Options].
const (
	MinRuns       = 100
	DefaultRuns   = 4000
	MaxRuns       = 1_000_000
	DefaultPlaces = 20
)

// A Report holds the figures about one bridge graph. A part that could not be
// worked out is empty, and Notes says why.
type Report struct {
	MeanSlice  Figure `json:"mean_slice"`
	MeanReturn Figure `json:"mean_return"`
	// Slices is the law of a slice: all of it, or its first few for a countable chain.
	Slices   []SliceChance `json:"slice_law,omitempty"`
	Balances []Balance     `json:"transports,omitempty"`
	// Path is the law of the bi-recurrent path at time 0, for the first few states.
	Path []PathChance `json:"path_law,omitempty"`
	// Turns test whether that path is a Markov chain with the matrix P.
	Turns []Turn `json:"path_turns,omitempty"`
	Past  []Past `json:"past"`
	// Spurious says how many bi-infinite paths are not bi-recurrent: "none",
	// "infinitely many" or "undecided".
	Spurious string `json:"spurious_paths"`
	// Bridges counts the first states whose bridge graphs were each searched for
	// the bi-recurrent path, and SamePath says whether all found the same one.
	Bridges        int             `json:"bridges_compared"`
	SamePath       bool            `json:"same_path"`
	Intersections  []Intersection  `json:"intersections,omitempty"`
	Neighbourhoods []Neighbourhood `json:"neighbourhoods,omitempty"`
	// Window is nil if the past of the survey's own graph did not settle.
	Window *Window  `json:"-"`
	Notes  []string `json:"-"`
}

// A SliceChance is the probability of one slice.
type SliceChance struct {
	Names  []string `json:"slice"`
	Chance Figure   `json:"probability"`
}

// A PathChance sets the chance that the bi-recurrent path is in a state beside π.
type PathChance struct {
	Name   string `json:"state"`
	Chance Figure `json:"probability"`
	Pi     Figure `json:"pi"`
}

// Past says how much is left at time 0 of time −Steps.
type Past struct {
	Steps int `json:"steps"`
	// Distance is sup_x ‖P^Steps(x,·) − π‖ in total variation.
	Distance Figure `json:"distance"`
	// Reached is the mean number of states on which a path from then ends. A
	// countable chain counts those below LowRows, from starts below LowRows+Steps.
	Reached Figure `json:"reached"`
}

// LowRows is the number of states of a countable chain that [Past] looks at, and
// the fewest that a window or picture of it is reckoned to have.
const LowRows = 8

// An Intersection is the mean size of a slice of what the bridge graphs of the
// first few states have in common.
type Intersection struct {
	Bridges int    `json:"bridges"`
	Size    Figure `json:"mean_slice"`
}

// A Neighbourhood is the law of a root's in-degree, which in a tree is all there
// is to the shape of its ball of radius 1. The last degree includes all higher ones.
type Neighbourhood struct {
	// Root is "window", "size-biased" or "plain". The first is a uniform vertex of
	// the paths that leave x* in a window of so many Times.
	Root     string                `json:"root"`
	Times    int                   `json:"times,omitempty"`
	InDegree [degreeClasses]Figure `json:"in_degree"`
}

const degreeClasses = 5

// Holds reports whether all that was decided exactly agrees with the theory.
func (r *Report) Holds() bool {
	if r.MeanSlice.Basis == Exact && r.MeanSlice.Value.Cmp(r.MeanReturn.Value) > 0 || r.Bridges > 0 && !r.SamePath {
		return false
	}
	return !slices.ContainsFunc(r.Balances, func(b Balance) bool {
		return b.SizeBiased.Excess.Basis == Exact && !b.SizeBiased.Balanced()
	})
}

type surveyor struct {
	Graph
	Options
	*Report
	ctx   context.Context
	pi    func(x int) Figure
	roots []Neighbourhood // size-biased and plain
}

// Survey works out what it can exactly, and simulates the rest on graphs whose
// seeds come from g's. If the past does not settle it returns what is known
// without it or, if that is no mean slice, an [ErrNoCoalescence].
func Survey(ctx context.Context, g Graph, o Options) (*Report, error) {
	o.Places = cmp.Or(o.Places, DefaultPlaces)
	if err := cmp.Or(g.checkWindow(o.Star, -o.Width, 0), o.check(g.Chain)); err != nil {
		return nil, err
	}
	s := &surveyor{Graph: g, Options: o, Report: &Report{Spurious: "undecided"}, ctx: ctx}
	for _, steps := range []int{1, 4, 16, 64} {
		s.Past = append(s.Past, Past{Steps: steps})
	}
	if err := s.solve(); err != nil {
		return nil, err
	}
	s.announce("the window")
	window, err := g.Window(ctx, o.Star, -o.Width, 0)
	if errors.Is(err, ErrNoCoalescence) && s.MeanSlice.Known() {
		s.Notes = append(s.Notes, fmt.Sprintf("there is no window, and nothing is simulated: %v", err))
		s.Neighbourhoods = s.roots
		return s.Report, nil
	} else if err != nil {
		return nil, err
	}
	s.Report.Window = window
	if err := s.simulate(); err != nil {
		return nil, err
	}
	s.Neighbourhoods = append(s.Neighbourhoods, s.roots...)
	return s.Report, nil
}

func (o Options) check(c Chain) error {
	switch {
	case o.Runs != 0 && (o.Runs < MinRuns || o.Runs > MaxRuns):
		return fmt.Errorf("the runs must number from %d to %d, not %d", MinRuns, MaxRuns, o.Runs)
	case o.Places < 1 || o.Places > MaxPlaces:
		return fmt.Errorf("the digits must number from 1 to %d, not %d", MaxPlaces, o.Places)
	case c.creeps && o.Star > MaxStar:
		return fmt.Errorf("an example has bridge graphs for the states from 0 to %d, not %d", MaxStar, o.Star)
	}
	for _, t := range o.Transports {
		if t.Send == nil || t.Reach < 0 || t.Reach > MaxVertices/4 {
			return fmt.Errorf("the transport %q needs a Send, and a Reach from 0 to %d", t.Name, MaxVertices/4)
		}
	}
	return nil
}

func (s *surveyor) announce(what string) { s.Progress.Report(0, 0, what) }
