package arbor

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/polycheck/polycheck/poly"
)

func TestNameEdges(t *testing.T) {
	for _, c := range []struct {
		states, want []string
		byName       bool
	}{
		{[]string{"3", "1"}, []string{"p13_2", "p13_3", "p31"}, true},
		{[]string{"30", "1"}, []string{"p1_30", "p1_30_2", "p30_1"}, true},
		{[]string{"rain", "S2"}, []string{"p_S2_rain", "p_S2_rain_2", "p_rain_S2"}, true},
		{[]string{"a+b", "c"}, []string{"p21", "p21_2", "p12"}, false},
	} {
		edges := []Edge{{From: 1}, {From: 1}, {To: 1}, {From: 0, To: 1, Weight: poly.Var("p13")}}
		assert.Equal(t, c.byName, NameEdges(edges, c.states))
		for k, want := range append(c.want, "p13") {
			assert.Equal(t, want, edges[k].Weight.String())
		}
	}
}

// Euler's seven bridges have 21 spanning trees.
func TestMultigraph(t *testing.T) {
	var bridges []Edge
	for _, ends := range [][2]int{{0, 1}, {0, 1}, {0, 2}, {0, 2}, {0, 3}, {1, 3}, {2, 3}} {
		bridges = append(bridges, Edge{From: ends[0], To: ends[1]})
	}
	NameEdges(bridges, []string{"A", "B", "C", "D"})
	g := New(4, BothWays(bridges))
	for root := range 4 {
		w := must(g.Expand(t.Context(), root))
		assert.Equal(t, 21, w.Len())
		assert.Equal(t, "21", must(g.Count(t.Context(), root)).String())
		requireSame(t, must(g.Determinant(t.Context(), 0)), w)
		assert.True(t, proves(must(g.Certify(t.Context(), root)), w))
	}
}
