package sampling

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/digraph"
)

// The time scales of a chain, in floating point, for forecasts only.
//
// All come from G, where G(i,j) is the mean number of visits to j from i before
// a root r is reached. Wilson's algorithm takes Σ G(i,i) steps, the commute time
// between i and r is G(i,i)/πᵢ, and the trees with root r weigh 1/det G.

// Floating point saturates at these, and a forecast is then marked AtLeast.
const tiny, huge = 1e-300, 1e300

// A step is an edge with its probability in floating point.
type step struct {
	to int
	p  float64
}

// floatRows leaves out the loops, which the other entries determine.
func floatRows(c *chain.Chain) [][]step {
	rows := make([][]step, c.N())
	for i := range rows {
		row := c.Counts(i)
		rows[i] = make([]step, 0, row.Len())
		for k := range row.Len() {
			if row.To(k) != i {
				rows[i] = append(rows[i], step{row.To(k), max(row.Float(k), tiny)})
			}
		}
	}
	return rows
}

// movesOver is the graph of the steps whose chance is at least theta.
func movesOver(rows [][]step, theta float64) digraph.Graph {
	g := make(digraph.Graph, len(rows))
	var targets []int
	for i, row := range rows {
		targets = targets[:0]
		for _, s := range row {
			if s.p >= theta {
				targets = append(targets, s.to)
			}
		}
		g[i] = slices.Clone(targets)
	}
	return g
}

// timescales describes a chain as seen from one root.
type timescales struct {
	pi        []float64
	logTrees  float64 // the log of the weight of the trees with that root
	visits    float64 // Σ G(i,i)
	out, back float64 // the longest mean passage times from the root, and to it
	rough     bool    // the chain was too large to solve, so the times are lower bounds
}

// measure finds the time scales from a root, or if that is -1 from the mode of π.
func measure(ctx context.Context, rows [][]step, root int) (timescales, error) {
	t, err := measureFrom(ctx, rows, max(root, 0))
	if err != nil || root >= 0 {
		t.visits = max(t.visits, t.back) // which sharpens a rough bound
		return t, err
	}
	if mode := floats.MaxIdx(t.pi); t.pi[mode] > 2*t.pi[0] {
		if t, err = measureFrom(ctx, rows, mode); err != nil {
			return t, err
		}
		root = mode
	}
	t.logTrees -= math.Log(max(t.pi[max(root, 0)], tiny)) // now the trees with any root
	return t, nil
}

func measureFrom(ctx context.Context, rows [][]step, root int) (timescales, error) {
	e := newEnvelope(rows, root)
	if e == nil {
		return roughScales(ctx, rows, root)
	}
	if err := e.remove(ctx); err != nil {
		return timescales{}, err
	}
	pi, back := e.lawAndReturns()
	t := timescales{pi: make([]float64, len(rows))}
	for k, g := range e.visits() {
		if t.pi[e.order[k]] = pi[k]; k == 0 {
			continue
		}
		t.logTrees += math.Log(e.exit[k])
		t.visits += saturate(g)
		t.back = max(t.back, saturate(back[k]))
		// The one subtraction: the margin keeps its rounding from passing for a long time.
		t.out = max(t.out, saturate(g/pi[k])-saturate(back[k])*(1+1e-9))
	}
	return t, nil
}

func saturate(x float64) float64 {
	if x < huge {
		return x
	}
	return huge // also for NaN, which comes only of an overflow
}

// roughScales bounds the times of a chain too well connected to solve. Such a
// chain is slow because of a rare state, which iteration finds, a cut that only
// small entries cross, or a long way against the drift.
func roughScales(ctx context.Context, rows [][]step, root int) (timescales, error) {
	const sweeps = 100
	n := len(rows)
	exit := make([]float64, n)
	for i, row := range rows {
		for _, s := range row {
			exit[i] += s.p
		}
		exit[i] = max(exit[i], tiny)
	}
	// The chain of jumps, made lazy, is not slowed by states that hold for long.
	law, next := slices.Repeat([]float64{1 / float64(n)}, n), make([]float64, n)
	for sweep := 0; sweep < sweeps && ctx.Err() == nil; sweep++ {
		floats.ScaleTo(next, 0.25, law)
		for i, row := range rows {
			share := 0.75 * law[i] / exit[i]
			for _, s := range row {
				next[s.to] += share * s.p
			}
		}
		law, next = next, law
	}
	floats.Div(law, exit)
	floats.Scale(1/floats.Sum(law), law)
	t := timescales{pi: law, rough: true, back: crossingTime(rows, root)}
	for i := range rows {
		if i != root {
			t.logTrees += math.Log(exit[i])
			t.visits += 1 / exit[i]
			t.out = max(t.out, saturate(1/(exit[i]*law[i]))/2)
		}
	}
	t.visits = max(t.visits, t.back)
	out, back := climbingTimes(rows, root)
	t.out, t.back = max(t.out, out), max(t.back, back)
	return t, ctx.Err()
}

// climbingTimes are lower bounds on the mean passage time from the root to the
// state furthest from it, and on the longest to the root.
func climbingTimes(rows [][]step, root int) (out, back float64) {
	next := movesOver(rows, 0)
	level, into := next.Distances(root), next.Reversed()
	if !slices.Contains(level, -1) {
		level = into.Distances(slices.Index(level, slices.Max(level)))
		out = descent(rows, level, level[root])
	}
	level = into.Distances(root)
	return out, descent(rows, level, slices.Max(level))
}

// descent bounds the mean time from a level to level 0, where no step goes down
// by more than one. Level d takes at least T(d) = min (1 + up·T(d+1))/down over
// its states, since then T(1) + … + T(level) falls by at most 1 a tick on average.
func descent(rows [][]step, level []int, from int) (time float64) {
	if slices.Contains(level, -1) {
		return 0
	}
	members := make([][]int, slices.Max(level)+1)
	for i, d := range level {
		members[d] = append(members[d], i)
	}
	above := 0.0
	for d := len(members) - 1; d > 0; d-- {
		least := float64(huge)
		for _, i := range members[d] {
			var up, down float64
			for _, s := range rows[i] {
				if level[s.to] > d {
					up += s.p
				} else if level[s.to] < d {
					down += s.p
				}
			}
			least = min(least, (1+up*above)/down)
		}
		if above = least; d <= from {
			time = saturate(time + least)
		}
	}
	return time
}

// crossingTime is a lower bound on the longest mean passage time to the root.
// If some state is cut off once entries under θ are dropped, it waits for one of
// them, which a tick brings with probability at most θ times the largest degree.
func crossingTime(rows [][]step, root int) float64 {
	degree := len(slices.MaxFunc(rows, func(a, b []step) int { return cmp.Compare(len(a), len(b)) }))
	time := 1.0
	for _, theta := range []float64{1e-4, 1e-6, 1e-8, 1e-9, 1e-10, 1e-11, 1e-12, 1e-14, 1e-16, 1e-20, 1e-50} {
		if len(movesOver(rows, theta).Reversed().Unreached(root)) == 0 {
			break
		}
		time = max(time, 1/(theta*float64(degree)))
	}
	return time
}
