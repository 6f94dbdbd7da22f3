package arbor

import (
	"fmt"
	"io"
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/matrix"
)

// BenchmarkExpand9 builds w₁ at N=9. Its check is the number of terms.
func BenchmarkExpand9(b *testing.B) {
	terms := 0
	for b.Loop() {
		terms = must(Complete(9).Expand(b.Context(), 0)).Len()
		// Each run starts as the peer's does, with no memory to reuse.
		b.StopTimer()
		debug.FreeOSMemory()
		b.StartTimer()
	}
	b.ReportMetric(float64(terms), "check")
}

func BenchmarkWrite9(b *testing.B) {
	for b.Loop() {
		require.NoError(b, Complete(9).Write(b.Context(), io.Discard, 0, WriteOptions{}))
	}
}

func BenchmarkDeterminant(b *testing.B) {
	rows := func() []matrix.Row { return Complete(6).symbolicLaplacian(0) }
	b.Run("laplace", func(b *testing.B) {
		for b.Loop() {
			must(matrix.Expand(b.Context(), rows(), func(int, int) error { return nil }))
		}
	})
	b.Run("bareiss", func(b *testing.B) {
		for b.Loop() {
			must(bareiss(b.Context(), rows()))
		}
	})
}

func BenchmarkFactors200(b *testing.B) {
	g := triangles(200)
	for b.Loop() {
		must(g.Factors(b.Context(), 0, 10))
	}
}

// grid is a square with one weight across and another down.
func grid(side int) *Graph {
	var edges []Edge
	for i := range side * side {
		for _, e := range []Edge{{From: i, To: i + 1, Weight: poly.Var("a")}, {From: i, To: i + side, Weight: poly.Var("b")}} {
			if e.To < side*side && (e.To == i+side || e.To%side > 0) {
				edges = append(edges, e, Edge{From: e.To, To: i, Weight: e.Weight})
			}
		}
	}
	return New(side*side, edges)
}

// BenchmarkPolynomial interpolates grids beside elimination.
func BenchmarkPolynomial(b *testing.B) {
	for _, side := range []int{8, 14, 19} {
		b.Run(fmt.Sprint("interpolate", side), func(b *testing.B) {
			for b.Loop() {
				must(grid(side).Polynomial(b.Context(), 0))
			}
		})
	}
	b.Run("eliminate8", func(b *testing.B) {
		for b.Loop() {
			must(grid(8).Determinant(b.Context(), 0))
		}
	})
}
