package model

// Fill and Huber's Randomness Recycler, for the hard-core model.
//
// It keeps a set A of sites on which the state has the hard-core law of the graph
// on A, given all that has happened to A and so given the time. Take the first
// site v outside A. With probability 1/(1+λ) it joins A, empty. Otherwise it joins
// occupied, if no neighbour is. Otherwise let w be its first occupied neighbour.
// All that has been learnt is that w is occupied, that w's neighbours are therefore
// empty, and that so are v's neighbours before w: those sites leave A, and the rest
// is recycled. The run ends when A holds every site.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/sampling"
)

// A Recycler draws the hard-core model on any graph. It is interruptible, but quick
// only at a small activity. It is safe for concurrent use.
type Recycler struct {
	neighbours [][]int32
	occupy     sampling.Chance
}

// NewRecycler takes a graph on so many sites as its edges, in which a state with k
// occupied sites weighs activity^k.
func NewRecycler(sites int, edges [][2]int, activity *big.Rat) (*Recycler, error) {
	if sites < 1 || sites > math.MaxInt32 || activity.Sign() <= 0 {
		return nil, fmt.Errorf("the hard-core model needs sites and a positive activity, not %d and %s", sites, activity.RatString())
	}
	r := &Recycler{make([][]int32, sites), chanceOfOdds(activity)}
	for _, e := range edges {
		v, w := e[0], e[1]
		if min(v, w) < 0 || max(v, w) >= sites || v == w {
			return nil, fmt.Errorf("the edge from %d to %d does not join two of the %d sites", v, w, sites)
		}
		r.neighbours[v], r.neighbours[w] = append(r.neighbours[v], int32(w)), append(r.neighbours[w], int32(v))
	}
	return r, nil
}

// A recycling is a run under way.
type recycling struct {
	occupied []uint8
	outside  []uint64 // the sites outside A, as bits
	first    int      // no earlier word of outside has any
}

func (r *Recycler) begin() *recycling {
	n := len(r.neighbours)
	s := &recycling{occupied: make([]uint8, n), outside: slices.Repeat([]uint64{math.MaxUint64}, (n+63)/64)}
	s.outside[len(s.outside)-1] >>= -n & 63
	return s
}

// try takes one step, in which the coin says whether the site would be occupied.
// It reports whether the run has finished.
func (r *Recycler) try(s *recycling, occupy bool) bool {
	word := &s.outside[s.first]
	v := 64*s.first + bits.TrailingZeros64(*word)
	k := -1
	if occupy {
		k = slices.IndexFunc(r.neighbours[v], func(w int32) bool { return s.occupied[w] == 1 })
	}
	if k < 0 {
		s.occupied[v], *word = bit(occupy), *word&(*word-1)
	} else {
		w := r.neighbours[v][k]
		s.occupied[w] = 0
		s.remove(r.neighbours[v][:k+1])
		s.remove(r.neighbours[w])
	}
	for s.first < len(s.outside) && s.outside[s.first] == 0 {
		s.first++
	}
	return s.first == len(s.outside)
}

func (s *recycling) remove(sites []int32) {
	for _, v := range sites {
		s.outside[v/64] |= 1 << (v % 64)
		s.first = min(s.first, int(v/64))
	}
}

// attempt returns the sites of a run that ends by the deadline, or nil.
func (r *Recycler) attempt(ctx context.Context, random *sampling.Rand, deadline int) (sites []uint8, steps int) {
	s := r.begin()
	for steps < deadline && (steps%(1<<16) != 0 || ctx.Err() == nil) {
		if steps++; r.try(s, random.Uniform().Below(r.occupy)) {
			return s.occupied, steps
		}
	}
	return nil, steps
}

// Sample draws a state, with 1 at each occupied site, and says how many sites its
// run tried. A run that passes run.MaxSteps is abandoned for another, which leaves
// the sample exact. Sample goes on until its context ends: see [Recycler.Afford].
func (r *Recycler) Sample(ctx context.Context, run Run) (sites []uint8, steps int, err error) {
	for random := sampling.NewRand(run.Seed, run.Index); ctx.Err() == nil; {
		if sites, steps = r.attempt(ctx, random, cmp.Or(run.MaxSteps, math.MaxInt)); sites != nil {
			return sites, steps, nil
		}
	}
	return nil, 0, ctx.Err()
}

const (
	// pilotSteps is half a second, and leaves the largest grid 30 tries of each site.
	pilotSteps, pilotSamples = 1 << 25, 8
	// hopelessSteps, over all samples, is a quarter of an hour or so.
	hopelessSteps = 1e11
)

// Afford refuses, with [sampling.ErrHopeless], to draw count samples if a pilot
// finds that they would take too long. It does not use the run's seed.
func (r *Recycler) Afford(ctx context.Context, run Run, count int) error {
	random, n := sampling.NewRand(0, 1<<63), len(r.neighbours)
	budget, work, samples := max(pilotSteps, 32*n), 0, 0
	for work < budget && samples < pilotSamples && (samples == 0 || work < budget/16) && ctx.Err() == nil {
		sites, steps := r.attempt(ctx, random, min(cmp.Or(run.MaxSteps, budget), budget-work))
		if work += steps + n/64 + 16; sites != nil {
			samples++
		}
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case samples == 0 && run.MaxSteps > 0:
		return fmt.Errorf("%w: no pilot run of the recycler filled the %d sites within %d steps", sampling.ErrHopeless, n, min(run.MaxSteps, budget))
	case samples == 0:
		return fmt.Errorf("%w: at this activity the recycler loses sites as fast as it gains them, and a pilot had not filled %d in %d steps", sampling.ErrHopeless, n, budget)
	case float64(work)/float64(samples)*float64(count) > hopelessSteps:
		return fmt.Errorf("%w: the recycler needs about %d steps for each of %d samples", sampling.ErrHopeless, work/samples, count)
	}
	return nil
}

// RecycledHardCore is [HardCore], drawn by a [Recycler].
func RecycledHardCore(size int, activity *big.Rat) (*Model, error) {
	m, err := HardCore(size, activity)
	if err != nil {
		return nil, err
	}
	var edges [][2]int
	for v := range size * size {
		if v%size > 0 {
			edges = append(edges, [2]int{v - 1, v})
		}
		if v >= size {
			edges = append(edges, [2]int{v - size, v})
		}
	}
	r, err := NewRecycler(size*size, edges, activity)
	if err != nil {
		return nil, err
	}
	m.method, m.sample, m.afford = "the Randomness Recycler", r.Sample, r.Afford
	return m, nil
}
