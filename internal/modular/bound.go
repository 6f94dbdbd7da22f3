package modular

// Det needs as many primes as its bound is long, and Hadamard's can be far too
// long: 65,000 bits for a cycle on 50,000 states, which has 50,000 trees.
//
// A Laplacian has a better one. Say that row i has the weights w_ij = −a_ij ≥ 0
// off the diagonal, and a sum w_i∅ ≥ 0, which is the weight of an edge to a root.
// Eliminating state k multiplies the determinant by the pivot d_k = Σ_j w_kj,
// and adds w_ik·w_kj/d_k to w_ij, with no subtraction (Grassmann, Taksar and
// Heyman). The determinant is a sum over trees, and each takes one weight from
// each row. So it is at most the product of the rows' totals, it grows if a
// weight is raised, and a relative error of ε in a row moves it by at most ε.
// Floating point therefore loses less than a bit in 2^49 operations.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/polycheck/polycheck/internal/sparse"
)

// tiny is what smaller factors are raised to, so that no product underflows.
const tiny = 0x1p-500

// detBits returns a k with |det a| < 2^k. Unless it is to be tight, the core's rows
// count with their totals, which spares it cubic work.
func detBits(ctx context.Context, f *sparse.Fill, a sparse.Matrix, tight bool) (int, error) {
	n := len(a)
	weights := make([]float64, n+1) // of one row, by step; the root is last
	chances := make([][]float64, n) // by step: its row, divided by its pivot
	product, bits := 1.0, 2         // which cover the rounding
	for s, i := range f.Rows {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		shift, ok := loadWeights(weights, f.Step, &a[i], i)
		if !ok {
			return a.HadamardBits(), nil
		}
		for t := range f.Earlier(s) {
			if t >= f.Sparse && !tight {
				break
			}
			w := max(weights[t], tiny)
			if weights[t] = 0; t >= f.Sparse {
				floats.AddScaled(weights[t+1:], w, chances[t])
				continue
			}
			for k, j := range f.Upper[t] {
				weights[j] += w * chances[t][k]
			}
			weights[n] += w * chances[t][len(f.Upper[t])]
		}
		pivot := 0.0
		if weights[s] = 0; s >= f.Sparse && !tight {
			pivot = floats.Sum(weights[f.Sparse:])
			clear(weights[f.Sparse:])
		} else {
			upper := f.Upper[s]
			if s < f.Sparse { // the fill lists the root only for the core
				upper = append(slices.Clip(upper), int32(n))
			}
			chances[s] = make([]float64, len(upper))
			for _, j := range upper {
				pivot += weights[j]
			}
			for k, j := range upper {
				chances[s][k], weights[j] = max(weights[j]/max(pivot, tiny*tiny), tiny), 0
			}
		}
		var exp int
		product, exp = math.Frexp(product * max(pivot, tiny))
		bits += shift + exp
	}
	return max(bits, 0), nil
}

// loadWeights takes in the weights of row i divided by 2^shift, which brings their
// total below 1. It reports false if the row is not a Laplacian's.
func loadWeights(weights []float64, step []int32, row *sparse.Row, i int32) (shift int, ok bool) {
	shift = row.Norm().BitLen()
	for k, j := range row.Cols {
		if j != i {
			if row.Sign(k) > 0 {
				return 0, false
			}
			weights[step[j]] = max(-row.Float(k, shift), tiny)
		}
	}
	var root sparse.Row
	if root.AppendInt(0, row.Sum()); root.Sign(0) > 0 {
		weights[len(weights)-1] = max(root.Float(0, shift), tiny)
	}
	return shift, root.Sign(0) >= 0
}
