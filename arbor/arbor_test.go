package arbor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/matrix"
)

// A weighting gives the edge from i to j its weight.
type weighting func(i, j int) poly.Poly

func directed(i, j int) poly.Poly   { return poly.Var(Variable(10, i, j)) }
func undirected(i, j int) poly.Poly { return directed(min(i, j), max(i, j)) }
func backwards(i, j int) poly.Poly  { return directed(j, i) }

// assorted draws weights that repeat, cancel and have several terms.
func assorted(t *rapid.T) weighting {
	a, b := poly.Var("a"), poly.Var("b")
	pool := []poly.Poly{a, a, b, a.Neg(), poly.Int(1), poly.Rat(big.NewRat(2, 3)), poly.Int(1).Sub(a), a.Mul(b)}
	return func(int, int) poly.Poly { return arbitrary.Pick(t, pool...) }
}

// drawGraph is chaintest.Graph with a root, which most often has a tree.
func drawGraph(t *rapid.T, least, most, extra int, bothWays bool, weight weighting) (g *Graph, root int) {
	shape := arbitrary.Shape{Kind: arbitrary.Symmetric, Least: least, Most: most, Extra: extra}
	if !bothWays {
		shape.Kind = arbitrary.Pick(t, arbitrary.Rooted, arbitrary.Strong, arbitrary.Rooted, arbitrary.Rooted, 0)
	}
	targets, root := shape.Graph(t)
	g = New(len(targets), slices.Concat(arbitrary.Weigh(targets, 0, weight)...))
	t.Logf("root %d of %#v", root, g)
	return g, root
}

// bruteForce tries every choice of parents, in order.
func bruteForce(g *Graph, root int) []Tree {
	var trees []Tree
	var choose func(Tree)
	choose = func(tree Tree) {
		switch i := len(tree); i {
		case g.N():
			for j := range tree {
				for range tree {
					if j != root {
						j = tree[j]
					}
				}
				if j != root {
					return
				}
			}
			trees = append(trees, slices.Clone(tree))
		case root:
			choose(append(tree, -1))
		default:
			for _, j := range g.out[i] {
				choose(append(tree, j))
			}
		}
	}
	choose(nil)
	return trees
}

// total returns the total weight of the edges from i to j.
func (g *Graph) total(i, j int) poly.Poly {
	var weights []poly.Poly
	for k, to := range g.out[i] {
		if to == j {
			weights = append(weights, g.weight(i, k))
		}
	}
	return poly.Sum(weights...)
}

func sumOfWeights(g *Graph, trees []Tree) poly.Poly {
	var weights []poly.Poly
	for _, tree := range trees {
		weight := poly.Int(1)
		for i, j := range tree {
			if j >= 0 {
				weight = weight.Mul(g.total(i, j))
			}
		}
		weights = append(weights, weight)
	}
	return poly.Sum(weights...)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func requireSame(t arbitrary.T, want, got poly.Poly) {
	t.Helper()
	if !want.Equal(got) {
		require.Failf(t, "the polynomials differ", "want %v\n got %v", want, got)
	}
}

func written(t arbitrary.T, g *Graph, root int, options WriteOptions) string {
	var text bytes.Buffer
	require.NoError(t, g.Write(t.Context(), &text, root, options))
	return text.String()
}

func TestTreesAgreeWithBruteForce(t *testing.T) {
	withHead := 0
	arbitrary.Check(t, 240, func(t *rapid.T) {
		least, most, extra := 1, 7, 6
		if rapid.Bool().Draw(t, "long enough to have a head") {
			least, most, extra = 17, 22, 1
		}
		g, root := drawGraph(t, least, most, extra, false, directed)
		want, got := bruteForce(g, root), slices.SortedFunc(g.Trees(root), slices.Compare)
		if !slices.EqualFunc(want, got, slices.Equal) {
			t.Fatalf("%v to %d:\n%s", g.out, root, cmp.Diff(want, got))
		}
		require.EqualValues(t, len(want), must(g.Count(t.Context(), root)).Int64())
		require.Equal(t, len(want) == 0, len(g.CutOff(root)) > 0)
		for _, limit := range []int{len(want), len(want) / 2} {
			count, ok, err := g.CountAtMost(t.Context(), root, int64(limit))
			require.NoError(t, err)
			require.Equal(t, len(want) <= limit, ok)
			require.True(t, !ok || count == int64(len(want)))
		}
		e := g.enumeration(root)
		for b := range e.batches {
			require.NotEmpty(t, b.ways, "a dead end")
		}
		if len(e.head) > 0 {
			withHead++
		}
	})
	assert.Greater(t, withHead, 50)
}

func TestEveryRouteGivesTheSamePolynomial(t *testing.T) {
	arbitrary.Check(t, 300, func(t *rapid.T) {
		number := func(int, int) poly.Poly {
			return poly.Rat(arbitrary.Ring{Lengths: []int{3}, Fractions: true}.Number(t))
		}
		kind := arbitrary.Int(t, 0, 4)
		weight := []weighting{directed, undirected, backwards, assorted(t), number}[kind]
		least, most, extra := 1, 6, 4
		if arbitrary.Pick(t, false, false, true) && kind != 1 {
			least, most, extra = maxLaplace+1, maxLaplace+3, 1
		}
		g, root := drawGraph(t, least, most, extra, kind == 1, weight)
		want := sumOfWeights(g, bruteForce(g, root))
		requireSame(t, want, must(g.Expand(t.Context(), root)))
		requireSame(t, want, must(g.Determinant(t.Context(), root)))
		requireSame(t, want, must(bareiss(t.Context(), g.symbolicLaplacian(root))))
		requireSame(t, want, must(g.Polynomial(t.Context(), root)))
		for tree, weight := range g.WeightedTrees(root) {
			requireSame(t, sumOfWeights(g, []Tree{tree}), weight)
		}
		if kind < 3 {
			requireSame(t, want, must(poly.Parse(t.Context(), written(t, g, root, WriteOptions{}))))
		}
	})
}

func TestInterpolation(t *testing.T) {
	tried := 0
	arbitrary.Check(t, 60, func(t *rapid.T) {
		homogeneous := func(int, int) poly.Poly { return poly.Var(arbitrary.Pick(t, "x0", "x1", "x2")) }
		g, root := drawGraph(t, 2, 6, 4, false, arbitrary.Pick(t, homogeneous, assorted(t)))
		if len(g.CutOff(root)) > 0 {
			return
		}
		for _, b := range g.blocks(root) {
			if len(b.names()) > 0 {
				minors, err := must(matrix.Plan(t.Context(), b.symbolicLaplacian(0), true)).Minors(t.Context())
				if errors.Is(err, matrix.ErrZeroPivot) { // weights of both signs have cancelled
					continue
				}
				requireSame(t, must(b.Expand(t.Context(), 0)), must(minors, err)[0])
				tried++
			}
		}
	})
	assert.Greater(t, tried, 50)
	requireSame(t, must(grid(5).Determinant(t.Context(), 3)), must(grid(5).Polynomial(t.Context(), 3)))
}

func TestCompleteGraphs(t *testing.T) {
	for n, cayley := range []int{1: 1, 1, 3, 16, 125, 1296, 16807} {
		for root := range n {
			if n > 5 && root != 0 && root != n-2 {
				continue
			}
			g := Complete(n)
			w := must(g.Expand(t.Context(), root))
			require.Equal(t, cayley, w.Len())
			require.True(t, slices.IsSortedFunc(slices.Collect(g.Trees(root)), slices.Compare))
			require.EqualValues(t, cayley, must(g.Count(t.Context(), root)).Int64())
			requireSame(t, must(g.Determinant(t.Context(), root)), w)
			require.Equal(t, w.String(), written(t, g, root, WriteOptions{}))
			require.Equal(t, w.LaTeX(), written(t, g, root, WriteOptions{LaTeX: true}))
			if n < 7 { // an undirected polynomial is the same for every root
				u := CompleteUndirected(n)
				requireSame(t, must(u.Determinant(t.Context(), 0)), must(u.Expand(t.Context(), root)))
			}
		}
	}
}

// At N=8 the work is dealt out to several cores in many pieces.
func TestExpandAndWriteAgreeAtEight(t *testing.T) {
	g, told := Complete(8), int64(0)
	w := must(g.Expand(t.Context(), 0))
	require.Equal(t, 262144, w.Len())
	assert.True(t, w.String() == written(t, g, 0, WriteOptions{Progress: func(terms, _ int64, _ string) { told = terms }}))
	assert.EqualValues(t, 262144, told)
}

func TestNewKeepsParallelEdgesOnly(t *testing.T) {
	a, b := poly.Var("a"), poly.Var("b")
	g := New(3, []Edge{{From: 1, To: 0, Weight: a}, {From: 1, To: 1, Weight: b}, {From: 1, To: 0, Weight: b}, {From: 2, To: 1, Weight: poly.Poly{}}})
	assert.EqualValues(t, [][]int{nil, {0, 0}, nil}, g.out)
	assert.Equal(t, "a + b", g.total(1, 0).String())
	assert.Equal(t, []int{2}, g.CutOff(0))
	assert.Panics(t, func() { New(2, []Edge{{From: 0, To: 2, Weight: a}}) })
	assert.Panics(t, func() { g.Trees(3) })
}

// cycle joins each of n states, numbered at random, to both its neighbours.
func cycle(n int, weight weighting) *Graph {
	order := rand.New(rand.NewPCG(3, 0)).Perm(n)
	var edges []Edge
	for k, i := range order {
		j := order[(k+1)%n]
		edges = append(edges, Edge{From: i, To: j, Weight: weight(i, j)}, Edge{From: j, To: i, Weight: weight(j, i)})
	}
	return New(n, edges)
}

func TestLongCycleStaysSparse(t *testing.T) {
	g := cycle(5000, directed)
	assert.Equal(t, "5000", must(g.Count(t.Context(), 0)).String())
	assert.Len(t, must(g.Certify(t.Context(), 0)).Point, 2*4999)
	assert.Equal(t, 1000, 1+strings.Count(written(t, cycle(1000, directed), 0, WriteOptions{}), "+"))
}

func TestCountAtMost(t *testing.T) {
	arbitrary.Check(t, 200, func(t *rapid.T) {
		g, root := drawGraph(t, 1, 7, 3, rapid.Bool().Draw(t, "both ways"), directed)
		trees := int64(len(bruteForce(g, root)))
		for _, limit := range []int64{max(trees-1, 0), trees, 2 * trees} {
			count, ok, err := g.CountAtMost(t.Context(), root, limit)
			require.NoError(t, err)
			require.Equal(t, trees <= limit, ok)
			require.True(t, !ok || count == trees)
		}
	})
}

func TestLongCycleWithRepeatedWeightsIsRefused(t *testing.T) {
	g := cycle(10_000, func(i, j int) poly.Poly { return poly.Var(fmt.Sprint("x", (i+j)%2)) })
	_, err := g.Polynomial(t.Context(), 0)
	assert.ErrorIs(t, err, ErrTooLarge)
}

func TestABC(t *testing.T) {
	for n := 1; n <= 7; n++ {
		var edges []Edge
		for i := range n {
			for j := range n {
				edges = append(edges, Edge{From: i, To: j, Weight: abcWeight(i, j)})
			}
		}
		for root := range n {
			factors := must(ABC(t.Context(), n, root))
			require.Len(t, factors, n-1)
			requireSame(t, must(New(n, edges).Determinant(t.Context(), root)), productOf(factors))
			for _, f := range factors {
				assert.Equal(t, ByDegree, f.Proof)
			}
		}
	}
	for root, lead := range []string{"beta", "alpha"} {
		want := must(poly.Parse(t.Context(), lead+"*(beta + 39*gamma)^38"))
		requireSame(t, want, productOf(must(ABC(t.Context(), 40, root))))
	}
}

func TestLimits(t *testing.T) {
	_, err := Complete(40).Expand(t.Context(), 0)
	assert.ErrorIs(t, err, ErrTooLarge)
	_, err = Complete(10).Polynomial(t.Context(), 0)
	assert.ErrorIs(t, err, ErrTooLarge)
	var edges []Edge
	for i := range 60 {
		for k := range 8 {
			j := (7*i + k*k*k + 1) % 60
			edges = append(edges, Edge{From: i, To: j, Weight: poly.Var(fmt.Sprint("x", (i+j)%9))})
		}
	}
	g, root := New(60, edges), 0
	_, err = g.Polynomial(t.Context(), root)
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.ErrorIs(t, g.Write(t.Context(), io.Discard, root, WriteOptions{}), ErrSharedWeights)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

func TestLongWorkStops(t *testing.T) {
	full := errors.New("the disk is full")
	err := Complete(12).Write(t.Context(), writerFunc(func([]byte) (int, error) { return 0, full }), 0, WriteOptions{})
	assert.ErrorIs(t, err, full)

	ctx, cancel := context.WithCancel(t.Context())
	err = Complete(12).Write(ctx, io.Discard, 0, WriteOptions{Progress: func(int64, int64, string) { cancel() }})
	assert.ErrorIs(t, err, context.Canceled)
	_, err = Complete(9).Expand(ctx, 0)
	assert.ErrorIs(t, err, context.Canceled)
	_, err = Complete(9).Determinant(ctx, 0)
	assert.ErrorIs(t, err, context.Canceled)
}
