package doeblin

// A window depends on the whole past, but only finitely much of it need be drawn.
//
// The slices obey B_{t+1} = {x*} ∪ h(B_t, ξ_t), which is monotone in B_t. So for a
// finite chain run it from time t−T both from {x*} and from all states: once the
// two agree, that is B_t. They agree when every path has been through x*, so this
// ends under any coupling.
//
// A bi-recurrent path goes through x*, so it lies in every slice. Once the paths
// out of B_{t−T} have merged by time t, what is left is β_t. A chain of period d
// keeps d paths that never meet, and each of them is bi-recurrent.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

const (
	// MaxVertices is the most times × states in a window.
	MaxVertices = 1 << 22
	// DefaultSteps is a few seconds' work at the rate of BenchmarkWindow.
	DefaultSteps = 1 << 25
	// maxTime keeps sums of times from overflowing.
	maxTime = 1 << 60
)

// A Graph is one Doeblin graph. Each arrow is a function of the seed and its
// vertex alone, so windows agree wherever they overlap.
type Graph struct {
	Chain Chain
	Seed  uint64
	// MaxSteps is the most arrows to follow in settling the past of one window.
	// It does not change a window that is found. Zero means [DefaultSteps].
	MaxSteps int
}

func (g Graph) noise(t int) Noise { return noiseAt(g.Seed, t) }

// Next is the state at time t+1 to which the arrow from (t, x) points.
func (g Graph) Next(t, x int) int { return g.Chain.Step(x, g.noise(t)) }

// A Window is the part of a bridge graph from one time to another.
type Window struct {
	Graph
	Star, From, To int
	// Paths[k][t-From] is the state at time t of the k-th bi-recurrent path.
	// There is one, unless the chain is periodic.
	Paths  [][]int
	slices [][]int
}

// Slice lists the states of the bridge graph at time t, in order.
func (w *Window) Slice(t int) []int { return w.slices[t-w.From] }

// InBridge reports whether (t, x) is in the bridge graph.
func (w *Window) InBridge(t, x int) bool {
	_, found := slices.BinarySearch(w.Slice(t), x)
	return found
}

// PathAt lists the state of each bi-recurrent path at time t.
func (w *Window) PathAt(t int) (states []int) {
	for _, path := range w.Paths {
		states = append(states, path[t-w.From])
	}
	return states
}

// Window finds the bridge graph of star, and the bi-recurrent path in it, from
// one time to another.
func (g Graph) Window(ctx context.Context, star, from, to int) (*Window, error) {
	if err := g.checkWindow(star, from, to); err != nil {
		return nil, err
	}
	w := g.walker(ctx)
	window := w.window(star, from, to)
	w.addPaths(window)
	if w.err != nil {
		return nil, w.err
	}
	return window, nil
}

func (g Graph) checkWindow(star, from, to int) error {
	if err := g.Chain.check(star); err != nil {
		return err
	}
	rows := cmp.Or(g.Chain.States, max(star+1, LowRows))
	switch {
	case from > to || from < -maxTime || to > maxTime:
		return fmt.Errorf("a window cannot run from time %d to time %d", from, to)
	case to-from >= MaxVertices/rows:
		return fmt.Errorf("%w: a window may hold %d vertices, and this has %d times by %d states", ErrLimit, MaxVertices, to-from+1, rows)
	}
	return nil
}

// A walker follows arrows. After its first error its answers are rubbish, but safe.
type walker struct {
	Graph
	ctx         context.Context
	steps, poll int
	err         error
}

func (g Graph) walker(ctx context.Context) *walker { return &walker{Graph: g, ctx: ctx} }

// advance replaces a set of states at time t by its image, in order.
func (w *walker) advance(set []int, t int) []int {
	xi := w.noise(t)
	for k, x := range set {
		if y := w.Chain.Step(x, xi); w.Chain.has(y) {
			set[k] = y
		} else if w.err == nil {
			w.err = fmt.Errorf("the step from %d gave %d, which is not a state", x, y)
		}
	}
	if w.steps += len(set); w.steps >= w.poll && w.err == nil {
		w.poll, w.err = w.steps+1<<14, w.ctx.Err()
	}
	slices.Sort(set)
	return slices.Compact(set)
}

// bridge replaces the slice at time t by the next.
func (w *walker) bridge(slice []int, star, t int) []int {
	slice = w.advance(slice, t)
	if k, found := slices.BinarySearch(slice, star); !found {
		return slices.Insert(slice, k, star)
	}
	return slice
}

// searching reports whether a search that began at so many steps may go on.
func (w *walker) searching(began int, unfinished string) bool {
	if limit := cmp.Or(w.MaxSteps, DefaultSteps); w.err == nil && w.steps-began > limit {
		w.err = fmt.Errorf("%w: %s after %d steps", ErrNoCoalescence, unfinished, limit)
	}
	return w.err == nil
}

// firstDepth spares the shortest tries, which seldom succeed.
const firstDepth = 8

// slice is B_t.
func (w *walker) slice(star, t int) []int {
	const unfinished = "some paths have still not joined the bridge graph"
	began := w.steps
	if w.Chain.States == 0 {
		slice := []int{star}
		for s := t - w.Chain.Lookback(star); s < t && w.searching(began, unfinished); s++ {
			slice = w.bridge(slice, star, s)
		}
		return slice
	}
	for depth := firstDepth; ; depth *= 2 {
		lower, upper := []int{star}, states(w.Chain.States)
		for s := t - depth; s < t && w.searching(began, unfinished); s++ {
			if len(upper) == len(lower) {
				lower = w.bridge(lower, star, s)
				upper = lower
			} else {
				lower, upper = w.bridge(lower, star, s), w.bridge(upper, star, s)
			}
		}
		if len(upper) == len(lower) || w.err != nil {
			return lower
		}
	}
}

// path lists the states of the bi-recurrent paths at time t, as the bridge graph
// of star finds them.
func (w *walker) path(star, t int) []int {
	began := w.steps
	for depth := firstDepth; ; depth *= 2 {
		set := w.slice(star, t-depth)
		for s := t - depth; s < t && w.searching(began, "the paths of the bridge graph have still not merged"); s++ {
			set = w.advance(set, s)
		}
		if len(set) <= w.Chain.period() || w.err != nil {
			return set
		}
	}
}

// window has no Paths yet.
func (w *walker) window(star, from, to int) *Window {
	return w.grow(w.slice(star, from), star, from, to)
}

// grow makes the window whose first slice is given.
func (w *walker) grow(first []int, star, from, to int) *Window {
	window := &Window{Graph: w.Graph, Star: star, From: from, To: to, slices: make([][]int, to-from+1)}
	window.slices[0] = first
	for t, vertices := from, 0; t < to && w.err == nil; t++ {
		last := window.Slice(t)
		window.slices[t+1-from] = w.bridge(append(make([]int, 0, len(last)+1), last...), star, t)
		if vertices += len(last); vertices > MaxVertices {
			w.err = fmt.Errorf("%w: a window may hold %d vertices", ErrLimit, MaxVertices)
		}
	}
	return window
}

func (w *walker) addPaths(window *Window) {
	for _, x := range w.path(window.Star, window.From) {
		path := []int{x}
		for t := window.From; t < window.To && w.err == nil; t++ {
			path = append(path, w.advance([]int{path[len(path)-1]}, t)[0])
		}
		window.Paths = append(window.Paths, path)
	}
}

// states lists 0, …, n-1.
func states(n int) []int {
	all := make([]int, n)
	for x := range all {
		all[x] = x
	}
	return all
}
