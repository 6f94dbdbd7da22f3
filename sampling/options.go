package sampling

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/polycheck/polycheck/internal/job"
)

// MaxCopies bounds the copies that are simulated, of which a few times N are enough.
const MaxCopies = 1_000_000

// ErrNeedsRoot refuses an algorithm that draws trees only towards a given root.
var ErrNeedsRoot = errors.New("needs a root")

// Options vary an algorithm. The zero value gives the defaults.
type Options struct {
	Rooted bool // draw a tree whose root is Root
	Root   int
	Copies int // to be watched, if more than are needed
	Queue  int // the draws that cycle popping keeps for a state
	Odds   int // 1/ε in the first attempt of cycle popping with no root given; at least 2
	Length int // the ticks that naive waits; by default 2N
}

// Takes is a set of the [Options] that make a difference to an algorithm.
type Takes uint

// The options.
const (
	TakesRoot Takes = 1 << iota
	TakesCopies
	TakesQueue
	TakesOdds
	TakesLength
)

// root is the root that was asked for, or -1.
func (o Options) root() int {
	if o.Rooted {
		return o.Root
	}
	return -1
}

// Check refuses what the algorithm would ignore, in the options or the run.
func (a Algorithm) Check(o Options, run Run) error {
	if run.Trees && !a.Trees {
		return fmt.Errorf("%s draws a state, and no tree; %s and cycle-popping draw trees", a.Name, Default)
	}
	for _, option := range []struct {
		Takes
		given bool
		what  string
	}{
		{TakesCopies, o.Copies != 0, "number of copies"},
		{TakesQueue, o.Queue != 0, "queue"},
		{TakesOdds, o.Odds != 0, "odds"},
		{TakesLength, o.Length != 0, "length"},
	} {
		if option.given && a.Takes&option.Takes == 0 {
			return fmt.Errorf("%s takes no %s; that is for %s", a.Name, option.what, takers(option.Takes))
		}
	}
	return nil
}

func takers(option Takes) string { return names(func(a Algorithm) bool { return a.Takes&option != 0 }) }

// Copies is the number of copies of an n-state chain that the algorithm must
// watch, or 0 if it is active.
func (a Algorithm) Copies(n int) int {
	if !a.Passive {
		return 0
	}
	return cmp.Or(a.LeastCopies, n)
}

// New makes the sampler for chains of n states. It is [Passive] if a.Passive,
// and otherwise [Active]. It leaves unwatched any copies that it has no use for.
func (a Algorithm) New(n int, o Options) (Sampler, error) {
	switch {
	case a.Build == nil:
		return nil, fmt.Errorf("the algorithm %q has no Build", a.Name)
	case n < 1:
		return nil, fmt.Errorf("%s needs a chain with at least one state", a.Name)
	case o.Copies < 0 || o.Queue < 0 || o.Length < 0:
		return nil, fmt.Errorf("%s cannot take a negative number of copies, queue or length", a.Name)
	case o.Copies > MaxCopies:
		return nil, job.Limit("the limit is %d copies, not %d", MaxCopies, o.Copies)
	case o.Queue > maxQueue:
		return nil, job.Limit("a queue holds %d draws at most, not %d", maxQueue, o.Queue)
	case o.Odds != 0 && (o.Odds < 2 || o.Odds > 1<<maxHalvings):
		return nil, fmt.Errorf("the first 1/ε must be from 2 to 2^%d, not %d", maxHalvings, o.Odds)
	case o.Copies > 0 && o.Copies < a.Copies(n):
		return nil, fmt.Errorf("%s needs %d copies of a chain of %d states, not %d", a.Name, a.Copies(n), n, o.Copies)
	case o.Rooted && a.Takes&TakesRoot == 0:
		return nil, fmt.Errorf("%s draws its own root; these can be given one: %s", a.Name, takers(TakesRoot))
	case o.Rooted && (o.Root < 0 || o.Root >= n):
		return nil, fmt.Errorf("the root is not one of the %d states", n)
	case !o.Rooted && a.Needs&Root != 0:
		return nil, fmt.Errorf("%s %w: its root is where it starts, and no sample of π", a.Name, ErrNeedsRoot)
	}
	return a.Build(n, o), nil
}
