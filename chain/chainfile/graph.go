package chainfile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// An Edge leads From a state To another, as indices of File.States. It is also an arbor.Edge.
type Edge = digraph.Edge[poly.Poly]

// Edges lists the edges with their loops and repeats, and an undirected one in both
// directions. An entry of 0 is no edge, so a Weight of 0 means that none was given.
// The weights of a sequence are its counts.
func (f *File) Edges() []Edge { return numerators(f.edges(f.arcs())) }

func (f *File) edges(entries []entry) []chain.QuotientEdge {
	edges := make([]chain.QuotientEdge, 0, len(entries))
	for _, e := range entries {
		if !e.isZero() {
			edges = append(edges, chain.QuotientEdge{From: int(e.from), To: int(e.to), Weight: f.numbers.formula(e.weight)})
		}
	}
	return edges
}

func numerators(edges []chain.QuotientEdge) []Edge {
	return mapped(edges, func(e chain.QuotientEdge) Edge { return Edge{From: e.From, To: e.To, Weight: e.Weight.Num} })
}

// arcs are the entries, and if they are undirected their opposites.
func (f *File) arcs() []entry {
	if !f.Undirected {
		return f.entries
	}
	arcs := append(make([]entry, 0, 2*len(f.entries)), f.entries...)
	for _, e := range f.entries {
		if e.from != e.to {
			arcs = append(arcs, e.reversed())
		}
	}
	return arcs
}

// group sorts entries into a list for each state, by one of their ends.
func (f *File) group(entries []entry, end func(entry) int32) [][]entry {
	groups, sizes, sorted := make([][]entry, len(f.States)), make([]int, len(f.States)), true
	var before int32
	for k := range entries {
		i := end(entries[k])
		sizes[i]++
		sorted, before = sorted && before <= i, i
	}
	room := entries // which a table's rows need not leave
	if !sorted {
		room = make([]entry, len(entries))
	}
	for i, size := range sizes {
		if groups[i], room = room[:size:size], room[size:]; !sorted {
			groups[i] = groups[i][:0]
		}
	}
	for k := 0; !sorted && k < len(entries); k++ {
		i := end(entries[k])
		groups[i] = append(groups[i], entries[k])
	}
	return groups
}

func origin(e entry) int32      { return e.from }
func destination(e entry) int32 { return e.to }

// Graph returns the graph with its weights as given, never rescaled, and notes for
// the user. An edge that has no weight gets a variable of its own.
func (f *File) Graph() (*arbor.Graph, []string) {
	edges, notes := f.named()
	return arbor.New(len(f.States), numerators(edges)), notes
}

// ClearedGraph is Graph with the weights out of each state multiplied by their common
// denominator, its scale. A tree's weight is so multiplied by every scale but the root's.
func (f *File) ClearedGraph(ctx context.Context) (g *arbor.Graph, scales []poly.Poly, notes []string, err error) {
	edges, notes := f.named()
	rows, cleared := make([][]chain.QuotientEdge, len(f.States)), make([]Edge, 0, len(edges))
	for _, e := range edges {
		rows[e.From] = append(rows[e.From], e)
	}
	for _, row := range rows {
		whole, scale, err := chain.Cleared(ctx, row)
		if err != nil {
			return nil, nil, nil, err
		}
		cleared, scales = append(cleared, whole...), append(scales, scale)
	}
	return arbor.New(len(f.States), cleared), scales, notes, nil
}

// named returns the edges but the loops, each with a weight.
func (f *File) named() (edges []chain.QuotientEdge, notes []string) {
	edges = slices.DeleteFunc(f.edges(f.entries), func(e chain.QuotientEdge) bool { return e.From == e.To })
	_, notes = f.targets()
	parts := numerators(edges)
	for _, e := range edges { // whose variables are taken too
		if !e.Weight.IsWhole() {
			parts = append(parts, Edge{Weight: e.Weight.Den})
		}
	}
	if !arbor.NameEdges(parts, f.States) {
		notes = append(notes, "the variables number the states in the order "+words.List(f.States))
	}
	for k := range edges {
		e := &edges[k]
		if e.Weight.Num = parts[k].Weight; f.Undirected {
			edges = append(edges, chain.QuotientEdge{From: e.To, To: e.From, Weight: e.Weight})
		}
	}
	return edges, notes
}

// Unweighted is Graph with every weight 1, which is quicker for counting trees.
func (f *File) Unweighted() (*arbor.Graph, []string) {
	targets, notes := f.targets()
	return arbor.Unweighted(targets), notes
}

// targets lists where the edges from each state lead, and notes the first that is repeated.
func (f *File) targets() (targets [][]int, notes []string) {
	targets = make([][]int, len(f.States))
	last := slices.Repeat([]int{-1}, len(f.States)) // state to have led to each
	for i, row := range f.group(f.arcs(), origin) {
		targets[i] = make([]int, 0, len(row))
		for _, e := range row {
			if e.isZero() || e.from == e.to {
				continue
			}
			if last[e.to] == i && notes == nil {
				notes = []string{fmt.Sprintf("parallel edges, as from %s to %s, make different trees", f.States[i], f.States[e.to])}
			}
			last[e.to], targets[i] = i, append(targets[i], int(e.to))
		}
	}
	return targets, notes
}

// undirect makes every edge run both ways. A list such as a symmetric matrix may
// give an edge in both directions; then the two must agree, and are one edge.
func (r *reader) undirect() error {
	f := r.file
	lower, upper := func(e entry) int32 { return min(e.from, e.to) }, func(e entry) int32 { return max(e.from, e.to) }
	weights := func(edges []entry) (texts []string) {
		for _, e := range edges {
			texts = append(texts, f.numbers.formula(e.weight).String())
		}
		slices.Sort(texts)
		return texts
	}
	all := slices.DeleteFunc(f.entries, entry.isZero)
	once := make([]entry, 0, len(all))
	for _, rest := range f.group(all, lower) {
		slices.SortStableFunc(rest, func(a, b entry) int { return cmp.Or(cmp.Compare(upper(a), upper(b)), cmp.Compare(a.from, b.from)) })
		for len(rest) > 0 {
			e := rest[0]
			take := func(from, to int32) (run []entry) {
				n := 0
				for n < len(rest) && rest[n].from == from && rest[n].to == to {
					n++
				}
				run, rest = rest[:n], rest[n:]
				return run
			}
			there, back := take(e.from, e.to), take(e.to, e.from)
			if len(back) > 0 && (len(there)+len(back) > 2 || e.weight != back[0].weight) && !slices.Equal(weights(there), weights(back)) {
				a, b := f.States[e.from], f.States[e.to]
				return fmt.Errorf("an undirected edge has one weight for both directions, but %s to %s differs from %s to %s", a, b, b, a)
			}
			once = append(once, there...)
		}
	}
	if len(once) < len(all) {
		r.note("an edge that is given in both directions counts once")
	}
	f.entries, f.Undirected, f.dense = once, true, false
	return nil
}

// substitute gives variables their values, all at once.
func (f *File) substitute(ctx context.Context, values map[string]poly.Poly) error {
	var vars []string
	for _, e := range f.entries {
		if e.form == asFormula {
			vars = append(vars, f.numbers.formula(e.weight).Vars()...)
		}
	}
	slices.SortFunc(vars, poly.CompareVars)
	if vars = slices.Compact(vars); len(vars) == 0 {
		return job.Advise("%v has nothing to replace: the chain has no variables", useSet)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(vars, name) {
			return job.Advise("%v: the chain has no variable %q; it has %s", useSet, name, words.List(vars))
		}
		for _, used := range values[name].Vars() {
			if _, replaced := values[used]; replaced {
				return job.Advise("%v: the value of %s uses %s, which is also being set", useSet, name, used)
			}
		}
	}
	for k := range f.entries {
		e := &f.entries[k]
		if e.form != asFormula {
			continue
		}
		value, err := f.numbers.formula(e.weight).Subst(ctx, values)
		if err == nil {
			e.weight, err = f.numbers.keepFormula(value)
		}
		if err == nil && e.sign < 0 && e.from != e.to {
			err = f.numbers.errNegative(e.weight)
		}
		if err != nil {
			return job.Advise("after %v, %s: %w", useSet, f.where(*e), err)
		}
	}
	return nil
}
