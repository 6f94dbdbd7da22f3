package sampling

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/polycheck/polycheck/chain"
)

// Default names the algorithm to use when there is no reason for another.
const Default = "passive-popping"

// Needs is a set of conditions that an algorithm puts on its chain or its options.
type Needs uint

const (
	// AssumptionA is Crank and Fill's: the first state can step to every state.
	AssumptionA Needs = 1 << iota
	// Reversible is detailed balance.
	Reversible
	// Aperiodic is met by [Algorithm.Prepare], which makes a periodic chain lazy.
	Aperiodic
	// Root is a root given in the [Options].
	Root
)

// An Algorithm is a named way to sample, and what is known about it. Yours may
// stand wherever one of the [Algorithms] does.
type Algorithm struct {
	Name, Summary string
	Passive       bool // it only watches
	Exact         bool // its output has the law π
	Interruptible bool // and has it given the time taken
	Trees         bool // it is a TreeSampler
	Takes         Takes
	Needs         Needs

	// LeastCopies is what a passive one needs, or 0 for one copy a state.
	LeastCopies int
	// Build makes the sampler, from options that [Algorithm.New] has checked.
	Build func(n int, o Options) Sampler
	// Fits, if not nil, refuses a chain for a reason that Needs cannot state.
	Fits func(c *chain.Chain) error
	// MeanTicks, if not nil, forecasts a sample on a chain that fits, in place of a pilot run.
	MeanTicks func(ctx context.Context, c *chain.Chain) (*big.Float, error)
}

// Algorithms lists the algorithms, the default first.
func Algorithms() []Algorithm {
	return []Algorithm{{
		Name: Default, Summary: "cycle popping, each copy serving one state",
		Passive: true, Exact: true, Interruptible: true, Trees: true, Takes: poppingOptions,
		Build: func(n int, o Options) Sampler { return newPopping(n, o) },
	}, {
		Name: "crank-fill-4.1", Summary: "Algorithm 4.1; the first state must step to all",
		Passive: true, Exact: true, Interruptible: true, Trees: true, Needs: AssumptionA,
		Build: func(n int, _ Options) Sampler { return crankFill41{treeMemory{n}} },
	}, {
		Name: "crank-fill-4.3", Summary: "Algorithm 4.3, for any irreducible chain",
		Passive: true, Exact: true, Interruptible: true, Trees: true,
		Build: func(n int, _ Options) Sampler { return crankFill43{treeMemory{n}} },
	}, {
		Name: "random-map", Summary: "one draw for each state, until they form a tree",
		Passive: true, Exact: true, Interruptible: true, Trees: true, Takes: TakesCopies,
		Build: func(n int, o Options) Sampler { return randomMap{treeMemory{n}, max(n, o.Copies)} },
	}, {
		Name: "two-copy", Summary: "two copies of a reversible chain",
		Passive: true, Exact: true, Interruptible: true, Needs: Reversible, LeastCopies: 2,
		Build: func(n int, _ Options) Sampler { return twoCopy{n} },
	}, {
		Name: "shared-popping", Summary: "cycle popping, from one trajectory or more",
		Passive: true, Exact: true, Trees: true, Takes: poppingOptions, LeastCopies: 1,
		Build: func(n int, o Options) Sampler { return newSharedPopping(n, o) },
	}, {
		Name: "propp-wilson", Summary: "coupling from the past, from one trajectory",
		Passive: true, Exact: true, LeastCopies: 1,
		Build: func(n int, _ Options) Sampler { return proppWilson{n} },
	}, {
		Name: "lovasz-winkler", Summary: "the random map, served by one trajectory",
		Passive: true, Exact: true, Trees: true, LeastCopies: 1,
		Build: func(n int, _ Options) Sampler { return lovaszWinkler{randomMap{treeMemory{n}, 1}} },
	}, {
		Name: "naive", Summary: "run a while and stop",
		Passive: true, Takes: TakesLength, LeastCopies: 1,
		Build: func(n int, o Options) Sampler { return naive{cmp.Or(o.Length, 2*n)} },
	}, {
		Name: "cycle-popping", Summary: "Wilson's algorithm, with or without a root",
		Exact: true, Interruptible: true, Trees: true, Takes: TakesRoot | TakesOdds,
		Build: func(n int, o Options) Sampler { return newWilson(n, o) },
	}, {
		Name: "aldous-broder", Summary: "first entrances of a reversible chain, from a root",
		Exact: true, Trees: true, Takes: TakesRoot, Needs: Reversible | Root,
		Build: func(n int, o Options) Sampler { return aldousBroder{treeMemory{n}, o.Root} },
	}, {
		Name: "cftp", Summary: "coupling from the past, every state stepping by itself",
		Exact: true, Needs: Aperiodic,
		Build: func(n int, _ Options) Sampler { return cftp{n: n} },
	}, {
		Name: "fill", Summary: "Fill's rejection algorithm, for a reversible chain",
		Exact: true, Interruptible: true, Needs: Aperiodic | Reversible,
		Build: func(n int, _ Options) Sampler { return fill{n} },
	}}
}

const poppingOptions = TakesCopies | TakesQueue | TakesOdds

func newPopping(n int, o Options) *popping {
	return &popping{treeMemory: treeMemory{n}, copies: max(n, o.Copies),
		queue: cmp.Or(o.Queue, defaultQueue(n)), odds: rising(cmp.Or(o.Odds, firstOdds(n)), 2, 1)}
}

func newWilson(n int, o Options) *wilson {
	return &wilson{treeMemory{n}, o.root(), cmp.Or(o.Odds, firstOdds(n))}
}

// Lookup finds one of the [Algorithms] by name.
func Lookup(name string) (Algorithm, error) {
	for _, a := range Algorithms() {
		if a.Name == name {
			return a, nil
		}
	}
	return Algorithm{}, fmt.Errorf("unknown algorithm %q: choose from %s", name, names(func(Algorithm) bool { return true }))
}

// names lists the algorithms that have a property.
func names(has func(Algorithm) bool) string {
	var list []string
	for _, a := range Algorithms() {
		if has(a) {
			list = append(list, a.Name)
		}
	}
	return strings.Join(list, ", ")
}
