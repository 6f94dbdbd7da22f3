package arbitrary

import (
	"math/big"
	"slices"

	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/digraph"
)

// A Kind is a set of properties of a graph.
type Kind uint

// The properties. Complete, Symmetric and Periodic each imply Strong.
const (
	Complete  Kind = 1 << iota // every edge, and every loop
	Strong                     // strongly connected
	Symmetric                  // with each edge its reverse, of the same weight
	Periodic                   // the lengths of the cycles have a common factor
	Split                      // not strongly connected
	Rooted                     // every state reaches some one state
)

// A Shape says what graphs to draw. In all of them, each state has an edge.
type Shape struct {
	Kind        Kind
	Least, Most int // states; Periodic and Split need 2
	Extra       int // the most edges from a state, besides those that the kind needs
}

// Graph draws each state's targets, in order. If the kind is Rooted or Strong, every
// state reaches root.
func (s Shape) Graph(t *rapid.T) (g digraph.Graph, root int) {
	n := Int(t, s.Least, s.Most)
	g = make(digraph.Graph, n)
	name := make([]int, n)
	for i := range name {
		name[i] = i
	}
	if s.Kind&Complete != 0 {
		return slices.Repeat(digraph.Graph{name}, n), 0
	}
	states, b := name, builder{t, g}
	allowed := func(int) []int { return states }
	switch {
	case s.Kind&Periodic != 0:
		allowed = b.phases(s.Kind&Symmetric != 0)
	case s.Kind&(Strong|Symmetric) != 0:
		b.ears()
	case s.Kind&Rooted != 0:
		for i := 1; i < n; i++ {
			b.join(i, Int(t, max(0, i-3), i-1))
		}
	case s.Kind&Split != 0:
		closed := Int(t, 1, n-1)
		allowed = func(i int) []int {
			if i < closed {
				return states[:closed]
			}
			return states
		}
	}
	extra := Int(t, 0, s.Extra)
	for i := range g {
		targets := rapid.SampledFrom(allowed(i))
		if len(g[i]) == 0 {
			b.join(i, targets.Draw(t, "target"))
		}
		g[i] = append(g[i], rapid.SliceOfN(targets, 0, extra).Draw(t, "extra")...)
	}
	name = rapid.Permutation(states).Draw(t, "names")
	named := builder{t, make(digraph.Graph, n)}
	for i, row := range g {
		for _, j := range row {
			if named.join(name[i], name[j]); s.Kind&Symmetric != 0 {
				named.join(name[j], name[i])
			}
		}
	}
	for i, row := range named.g {
		slices.Sort(row)
		named.g[i] = slices.Compact(row)
	}
	return named.g, name[0]
}

type builder struct {
	t *rapid.T
	g digraph.Graph
}

func (b builder) join(i, j int) { b.g[i] = append(b.g[i], j) }

// ears adds paths of new states that leave the old ones and return to them. Every
// strongly connected graph is made so, with or without a cycle through all its states.
func (b builder) ears() {
	for size := 1; size < len(b.g); {
		at, old := Int(b.t, 0, size-1), size
		end := Pick(b.t, at, Int(b.t, 0, old-1))
		for more := true; more; more = size < len(b.g) && rapid.Bool().Draw(b.t, "longer") {
			b.join(at, size)
			at, size = size, size+1
		}
		b.join(at, end)
	}
}

// phases makes a cycle, and sets each other state beside one of its states. It returns
// the states that may follow each.
func (b builder) phases(symmetric bool) (next func(i int) []int) {
	period := 2
	if !symmetric {
		period = Int(b.t, 2, len(b.g))
	}
	members, phase := make([][]int, period), make([]int, len(b.g))
	next = func(i int) []int { return members[(phase[i]+1)%period] }
	for i := range b.g {
		if i < period {
			phase[i] = i
			b.join(i, (i+1)%period)
		} else {
			phase[i] = Int(b.t, 0, period-1)
			b.join(Pick(b.t, members[(phase[i]+period-1)%period]...), i)
			b.join(i, Pick(b.t, next(i)...))
		}
		members[phase[i]] = append(members[phase[i]], i)
	}
	return next
}

// Weigh gives each edge a weight, in order. If the kind is Symmetric, an edge and its
// reverse share one.
func Weigh[W any](g digraph.Graph, kind Kind, weight func(i, j int) W) [][]digraph.Edge[W] {
	rows := make([][]digraph.Edge[W], len(g))
	for i, row := range g {
		for _, j := range row {
			e := digraph.Edge[W]{From: i, To: j}
			if kind&Symmetric != 0 && j < i {
				e.Weight = rows[j][slices.Index(g[j], i)].Weight
			} else {
				e.Weight = weight(i, j)
			}
			rows[i] = append(rows[i], e)
		}
	}
	return rows
}

// Rows draws a chain's probabilities or rates, in proportion to whole numbers of the lengths.
func (s Shape) Rows(t *rapid.T, rates bool, lengths ...int) [][]digraph.Edge[*big.Rat] {
	g, _ := s.Graph(t)
	weight := rapid.Custom(func(t *rapid.T) *big.Rat { return new(big.Rat).SetInt(Natural(t, lengths...)) })
	rows := Weigh(g, s.Kind, func(int, int) *big.Rat { return weight.Draw(t, "weight") })
	for i := 0; i < len(rows) && !rates; i++ {
		total := new(big.Rat)
		for _, e := range rows[i] {
			total.Add(total, e.Weight)
		}
		for k, e := range rows[i] {
			rows[i][k].Weight = new(big.Rat).Quo(e.Weight, total)
		}
	}
	return rows
}
