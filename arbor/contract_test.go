package arbor

import (
	"testing"

	"github.com/polycheck/polycheck/poly"
)

// BenchmarkContract9 expands w₁ at N = 9 by general arithmetic, as FLINT's side of
// the comparison must: each state chooses its parent in turn, and the sums are
// shared between choices that contract the graph alike.
func BenchmarkContract9(b *testing.B) {
	const n = 9
	type tops [n]int // where each state's arrows end so far
	var w poly.Poly
	for b.Loop() {
		sums := map[tops]poly.Poly{}
		var rest func(i int, top tops) poly.Poly
		rest = func(i int, top tops) poly.Poly {
			if i == n {
				return poly.Int(1)
			}
			if sum, known := sums[top]; known {
				return sum
			}
			var terms []poly.Poly
			for j := range n {
				if next := top; top[j] != i {
					for k := range next {
						if next[k] == i {
							next[k] = top[j]
						}
					}
					terms = append(terms, poly.Var(Variable(n, i, j)).Mul(rest(i+1, next)))
				}
			}
			sums[top] = poly.Sum(terms...)
			return sums[top]
		}
		w = rest(1, tops{0, 1, 2, 3, 4, 5, 6, 7, 8})
	}
	b.ReportMetric(float64(w.Len()), "check")
}
