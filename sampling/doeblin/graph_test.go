package doeblin

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/formats/dot"

	"github.com/polycheck/polycheck/chain/chaintest"
)

func window(t testing.TB, g Graph, star, from, to int) *Window {
	w, err := g.Window(t.Context(), star, from, to)
	require.NoError(t, err)
	return w
}

func someChains(t *testing.T) []Chain {
	shared, err := Shared(threeState(t))
	require.NoError(t, err)
	return []Chain{
		independent(t, threeState(t)), shared, example(t, "fall"), example(t, "fall-positive"), example(t, "queue"),
		independent(t, chaintest.Chain(chaintest.Irreducible, chaintest.States(12, 12)).Example(1).Lazy()),
		independent(t, fromWeights(t, []int64{0, 1, 0}, []int64{1, 0, 3}, []int64{0, 1, 0})),
	}
}

func TestWindowsMeetTheDefinitionAndGrow(t *testing.T) {
	const longAgo = -500
	for k, c := range someChains(t) {
		for seed := range uint64(5) {
			g, star := Graph{Chain: c, Seed: seed}, int(seed%3)
			small, large := window(t, g, star, -5, 5), window(t, g, star, -70, 20)
			bridge := map[Vertex]bool{}
			for start := longAgo; start <= 20; start++ {
				for v := (Vertex{start, star}); v.T <= 20 && !bridge[v]; v = (Vertex{v.T + 1, g.Next(v.T, v.X)}) {
					bridge[v] = true
				}
			}
			old := star
			for s := longAgo; s <= 20; s, old = s+1, g.Next(s, old) {
				if s < large.From {
					continue
				}
				want := slices.DeleteFunc(states(40), func(x int) bool { return !bridge[Vertex{s, x}] })
				require.Equal(t, want, large.Slice(s), "chain %d, seed %d, time %d", k, seed, s)
				require.Contains(t, large.PathAt(s), old)
				require.Len(t, large.PathAt(s), c.period())
				if small.From <= s && s <= small.To {
					require.Equal(t, large.Slice(s), small.Slice(s))
					require.ElementsMatch(t, large.PathAt(s), small.PathAt(s))
				}
			}
		}
	}
}

func TestPathIsTheChain(t *testing.T) {
	c := threeState(t)
	path := window(t, Graph{Chain: independent(t, c)}, 2, 0, 30000).Paths[0]
	var steps [3][3]float64
	for k, x := range path[1:] {
		steps[path[k]][x]++
	}
	for i, row := range steps {
		for j, count := range row {
			p, _ := c.At(i, j).Float64()
			assert.InDelta(t, p, count/(row[0]+row[1]+row[2]), 0.02)
		}
	}
}

func covers(simulated Figure, x *big.Rat) bool {
	want, _ := x.Float64()
	return simulated.Basis == Simulated && simulated.Mean-simulated.Margin <= want && want <= simulated.Mean+simulated.Margin
}

func survey(t *testing.T, c Chain, o Options) *Report {
	r, err := Survey(t.Context(), Graph{Chain: c, Seed: 1}, o)
	require.NoError(t, err)
	require.Empty(t, r.Notes)
	require.True(t, r.Holds())
	return r
}

func TestSimulationCoversExactFigures(t *testing.T) {
	c := independent(t, threeState(t))
	want := solved(t, c, Options{Star: 1})
	c.matrix = nil // as if it had been given as code
	got := survey(t, c, Options{Star: 1, Simulate: true})
	check := func(simulated, exact Figure) {
		t.Helper()
		assert.True(t, covers(simulated, exact.Value), "%s against %s", simulated, exact)
		assert.False(t, covers(simulated, new(big.Rat).Add(exact.Value, big.NewRat(1, 4))), "%s is too wide", simulated)
	}
	check(got.MeanSlice, want.MeanSlice)
	check(got.MeanReturn, want.MeanReturn)
	for k, b := range want.Balances {
		for _, pair := range [][2]Flow{{got.Balances[k].SizeBiased, b.SizeBiased}, {got.Balances[k].Plain, b.Plain}} {
			check(pair[0].Sent, pair[1].Sent)
			check(pair[0].Received, pair[1].Received)
			check(pair[0].Excess, pair[1].Excess)
		}
	}
	for x, p := range got.Path {
		check(p.Chance, want.pi(x))
	}
	const shortest, longest, sizeBiased, plain = 0, 3, 4, 5
	for k := range degreeClasses {
		check(got.Neighbourhoods[longest].InDegree[k], want.roots[0].InDegree[k])
		check(got.Neighbourhoods[sizeBiased].InDegree[k], want.roots[0].InDegree[k])
		check(got.Neighbourhoods[plain].InDegree[k], want.roots[1].InDegree[k])
	}
	assert.False(t, covers(got.Neighbourhoods[shortest].InDegree[0], want.roots[0].InDegree[0].Value))
	assert.False(t, covers(got.Neighbourhoods[longest].InDegree[0], want.roots[1].InDegree[0].Value))
	assert.True(t, got.SamePath)
	assert.False(t, covers(got.Intersections[2].Size, big.NewRat(1, 1)), "a finite chain's bridge graphs share more than the path")
}

func TestFallsFormulasAgainstItsGraphs(t *testing.T) {
	for _, name := range []string{"fall", "fall-positive"} {
		for _, star := range []int{0, 2} {
			c := example(t, name)
			s := solved(t, c, Options{Star: star, Places: 10})
			columns, err := s.repeat(2+len(s.Slices), func(w *walker, row []float64) {
				slice := w.slice(star, 0)
				row[0] = float64(len(slice))
				if w.path(star, 0)[0] == star {
					row[1] = 1
				}
				if k := slices.IndexFunc(s.Slices, func(s SliceChance) bool { return slices.Equal(s.Names, c.NameAll(slice)) }); k >= 0 {
					row[2+k] = 1
				}
			})
			require.NoError(t, err)
			assert.True(t, covers(Estimate(columns[0]), s.MeanSlice.Value), name)
			assert.True(t, covers(Estimate(columns[1]), c.Pi(star)), name)
			for k, slice := range s.Slices {
				assert.True(t, covers(Estimate(columns[2+k]), slice.Chance.Value), "%s %v", name, slice)
			}
		}
	}
}

func TestSpuriousPathsKeepTheIntersectionLarge(t *testing.T) {
	fall, queue := survey(t, example(t, "fall"), Options{Runs: 200}), survey(t, example(t, "queue"), Options{Runs: 200})
	assert.Equal(t, "infinitely many", fall.Spurious)
	assert.InDelta(t, LowRows, fall.Past[3].Reached.Mean, 0)
	assert.Equal(t, fall.Intersections[0].Size, fall.Intersections[4].Size)
	assert.Less(t, queue.Past[3].Reached.Mean, 2.0)
	assert.Less(t, queue.Intersections[4].Size.Mean-1, (queue.Intersections[0].Size.Mean-1)/2)
}

// A Lookback that is far too short leaves each bridge graph with its own path.
func TestDifferentPathsAreSeen(t *testing.T) {
	c := example(t, "queue")
	c.Lookback = func(int) int { return 1 }
	r, err := Survey(t.Context(), Graph{Chain: c}, Options{Runs: MinRuns})
	require.NoError(t, err)
	assert.False(t, r.Holds())
}

func TestTroubleIsReported(t *testing.T) {
	never, err := Shared(fromWeights(t, []int64{1, 1, 0}, []int64{0, 1, 1}, []int64{1, 1, 0}))
	require.NoError(t, err)
	_, err = Survey(t.Context(), Graph{Chain: never, MaxSteps: 10000}, Options{})
	require.ErrorIs(t, err, ErrNoCoalescence)

	slow := independent(t, fromWeights(t, []int64{1e15, 1}, []int64{1, 1e15}))
	r, err := Survey(t.Context(), Graph{Chain: slow, MaxSteps: 10000}, Options{})
	require.NoError(t, err)
	assert.Equal(t, "1.500000000000", r.MeanSlice.Value.FloatString(12))
	assert.Nil(t, r.Window)
	assert.Len(t, r.Notes, 1)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Graph{Chain: never}.Window(ctx, 0, 0, 0)
	require.ErrorIs(t, err, context.Canceled)
	_, err = Graph{Chain: never}.Window(t.Context(), 0, 0, MaxVertices/3)
	require.ErrorIs(t, err, ErrLimit)

	away := Chain{States: 2, Step: func(x int, _ Noise) int { return x + 1 }}
	_, err = Graph{Chain: away}.Window(t.Context(), 0, 0, 0)
	require.ErrorContains(t, err, "gave 2, which is not a state")
	away.States = 0
	_, err = Graph{Chain: away}.Window(t.Context(), 0, 0, 0)
	require.ErrorContains(t, err, "Lookback")
}

func TestPictures(t *testing.T) {
	c := independent(t, threeState(t))
	c.Names = []string{`<b>&"`, "a\\", "tab\x01"}
	w := window(t, Graph{Chain: c}, 0, -9, 0)
	var b bytes.Buffer
	require.NoError(t, w.WriteSVG(&b, 0))
	var svg struct {
		Texts  []string `xml:"text"`
		Layers []struct {
			Dots []struct{} `xml:"circle"`
		} `xml:"g"`
	}
	require.NoError(t, xml.Unmarshal(b.Bytes(), &svg))
	assert.Subset(t, svg.Texts, []string{`<b>&"`, `a\`, "tab ", "the bi-recurrent path"})
	inBridge := len(slices.Concat(w.slices...))
	for l, want := range map[layer]int{layerPath: 10, layerBridge: inBridge - 10, layerDoeblin: 30 - inBridge} {
		assert.Len(t, svg.Layers[l].Dots, want+1, "one more is in the legend")
	}

	b.Reset()
	require.NoError(t, w.WriteDOT(&b, 0))
	_, err := dot.ParseBytes(b.Bytes())
	require.NoError(t, err)
	for s := w.From; s < w.To; s++ {
		for x := range 3 {
			assert.Contains(t, b.String(), fmt.Sprintf(`"%d,%d" -> "%d,%d"`, s, x, s+1, w.Next(s, x)))
		}
	}

	b.Reset()
	fall := window(t, Graph{Chain: example(t, "fall"), Seed: 1}, 0, -30, 0)
	require.NoError(t, fall.WriteDOT(&b, 4))
	assert.True(t, strings.Contains(b.String(), `-> "above `) && strings.Contains(b.String(), "spurious"))
	require.ErrorIs(t, fall.WriteSVG(&b, 1000), ErrLimit)
}

func BenchmarkWindow(b *testing.B) {
	g := Graph{Chain: independent(b, positive(10, 3))}
	steps := 0
	for b.Loop() {
		w := g.walker(b.Context())
		w.window(0, 0, 10000)
		steps += w.steps
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(steps), "ns/step")
}
