package arbor

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
)

// Edges lists the edges in order of their ends, with no loop and no weight 0.
func (g *Graph) Edges() []Edge {
	var edges []Edge
	for i, row := range g.out {
		for k, j := range row {
			edges = append(edges, Edge{From: i, To: j, Weight: g.weight(i, k)})
		}
	}
	return edges
}

// Equal reports whether two graphs have the same states and [Graph.Edges]. Package go-cmp calls it.
func (g *Graph) Equal(h *Graph) bool {
	return g == h || g != nil && h != nil && g.N() == h.N() && slices.EqualFunc(g.Edges(), h.Edges(), func(a, b Edge) bool {
		return a.From == b.From && a.To == b.To && a.Weight.Equal(b.Weight)
	})
}

// GoString writes g, for the verb %#v, as Go code that rebuilds it.
func (g *Graph) GoString() string {
	if g == nil {
		return "(*arbor.Graph)(nil)"
	}
	var edges []string
	for _, e := range g.Edges() {
		edges = append(edges, fmt.Sprintf("{From: %d, To: %d, Weight: %#v}", e.From, e.To, e.Weight))
	}
	return fmt.Sprintf("arbor.New(%d, []arbor.Edge{%s})", g.N(), strings.Join(edges, ", "))
}

// String is [Graph.GoString].
func (g *Graph) String() string { return g.GoString() }

// The pointers tell a missing field from 0.
type (
	graphJSON struct {
		States *int       `json:"states"`
		Edges  []edgeJSON `json:"edges"`
	}
	edgeJSON struct {
		From   *int       `json:"from"`
		To     *int       `json:"to"`
		Weight *poly.Poly `json:"weight"`
	}
)

// maxJSONStates keeps a few bytes from claiming gigabytes.
const maxJSONStates = 5_000_000

// MarshalJSON writes {"states": 2, "edges": [{"from": 0, "to": 1, "weight": "a"}]}.
func (g Graph) MarshalJSON() ([]byte, error) {
	out := graphJSON{new(g.N()), []edgeJSON{}}
	for _, e := range g.Edges() {
		out.Edges = append(out.Edges, edgeJSON{&e.From, &e.To, &e.Weight})
	}
	return json.Marshal(out)
}

// UnmarshalJSON reads what [Graph.MarshalJSON] writes, and refuses any other shape.
func (g *Graph) UnmarshalJSON(data []byte) error {
	var in *graphJSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&in); {
	case err != nil || in == nil: // null changes nothing, by convention
		return err
	case in.States == nil || *in.States < 0:
		return fmt.Errorf("a graph needs its number of %q", "states")
	case *in.States > maxJSONStates:
		return job.Limit("a graph in JSON has up to %d states, not %d", maxJSONStates, *in.States)
	}
	edges := make([]Edge, len(in.Edges))
	for k, e := range in.Edges {
		if e.From == nil || e.To == nil || e.Weight == nil || min(*e.From, *e.To) < 0 || max(*e.From, *e.To) >= *in.States {
			return fmt.Errorf("edge %d needs a weight, and two ends from 0 to %d", k+1, *in.States-1)
		}
		edges[k] = Edge{From: *e.From, To: *e.To, Weight: *e.Weight}
	}
	*g = *New(*in.States, edges)
	return nil
}
