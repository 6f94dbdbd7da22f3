package arbor

// By Tutte's matrix-tree theorem, w is the determinant of the Laplacian D − A
// with the root's row and column removed. For three states and the root 1,
//
//	| p21+p23   −p23   |
//	|  −p32    p31+p32 |  =  p21·p31 + p21·p32 + p23·p31.
//
// The term p23·p32, a cycle, cancels. Nothing here looks at a tree, so this is
// an independent check on enumeration.

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/matrix"
)

// maxLaplace is the largest order expanded by minors, of which there are 2^order.
// That never forms a product larger than the answer's parts, where elimination
// squares them: see BenchmarkDeterminant.
const maxLaplace = 10

// Determinant returns the tree polynomial of root by the matrix-tree theorem.
func (g *Graph) Determinant(ctx context.Context, root int) (poly.Poly, error) {
	if rows, ok := g.numbers(root); ok && g.N() > 2 {
		return g.numericDeterminant(ctx, root, rows)
	}
	if g.N()-1 <= maxLaplace {
		minors, err := matrix.Expand(ctx, g.symbolicLaplacian(root), func(int, int) error { return nil })
		if err != nil {
			return poly.Poly{}, err
		}
		return minors[g.N()-1], nil
	}
	return bareiss(ctx, g.symbolicLaplacian(root))
}

// numbers returns the weights from each state but root, if all are constants.
func (g *Graph) numbers(root int) ([][]*big.Rat, bool) {
	rows := make([][]*big.Rat, g.N())
	for _, i := range g.others(root) {
		for k := range g.out[i] {
			x, ok := g.weight(i, k).Constant()
			if !ok {
				return nil, false
			}
			rows[i] = append(rows[i], x)
		}
	}
	return rows, true
}

func (g *Graph) numericDeterminant(ctx context.Context, root int, rows [][]*big.Rat) (poly.Poly, error) {
	whole, denominators := make([][]*big.Int, len(rows)), make([]*big.Int, len(rows))
	for i, row := range rows {
		v := modular.NewVector(row)
		whole[i], denominators[i] = v.Num, v.Den
	}
	det, err := modular.Det(ctx, g.laplacian(root, func(i, k int) *big.Int { return whole[i][k] }), g.effort)
	if err != nil {
		return poly.Poly{}, err
	}
	return poly.Rat(new(big.Rat).SetFrac(det, product(denominators))), nil
}

func (g *Graph) symbolicLaplacian(root int) []matrix.Row {
	rows := make([]matrix.Row, g.N()-1)
	for r, i := range g.others(root) {
		rows[r] = matrix.Row{}
		var weights []poly.Poly
		for k, j := range g.out[i] {
			weights = append(weights, g.weight(i, k))
			if col := reducedIndex(j, root); j != root {
				rows[r].Add(col, weights[k].Neg())
			}
		}
		rows[r].Add(r, poly.Sum(weights...))
	}
	return rows
}

// bareiss eliminates without fractions, shortest row first. A row with nothing
// in the pivot's column would only be scaled, so it is left as it is, and
// remembers the pivot of its last change as the divisor for its next.
func bareiss(ctx context.Context, rows []matrix.Row) (poly.Poly, error) {
	pivot := poly.Int(1)
	divisors := slices.Repeat([]poly.Poly{pivot}, len(rows))
	pivotCols, left := make([]int, len(rows)), make([]int, len(rows))
	for r := range left {
		left[r] = r
	}
	for len(left) > 0 {
		r := slices.MinFunc(left, func(a, b int) int { return len(rows[a]) - len(rows[b]) })
		left = slices.DeleteFunc(left, func(a int) bool { return a == r })
		if len(rows[r]) == 0 {
			return poly.Poly{}, nil
		}
		source, err := combine(ctx, pivot, rows[r], poly.Poly{}, nil, divisors[r])
		if err != nil {
			return poly.Poly{}, err
		}
		col := r
		if source[col].IsZero() {
			col = slices.Min(slices.Collect(maps.Keys(source)))
		}
		pivot, pivotCols[r], rows[r] = source[col], col, nil
		delete(source, col)
		for _, i := range left {
			if entry, ok := rows[i][col]; ok {
				delete(rows[i], col)
				if rows[i], err = combine(ctx, pivot, rows[i], entry, source, divisors[i]); err != nil {
					return poly.Poly{}, err
				}
				divisors[i] = pivot
			}
		}
	}
	for r := range pivotCols { // sorting by exchanges finds the sign
		for c := pivotCols[r]; c != r; c = pivotCols[r] {
			pivotCols[r], pivotCols[c] = pivotCols[c], c
			pivot = pivot.Neg()
		}
	}
	return pivot, nil
}

// combine returns (a·x − b·y)/divisor, which must be exact.
func combine(ctx context.Context, a poly.Poly, x matrix.Row, b poly.Poly, y matrix.Row, divisor poly.Poly) (matrix.Row, error) {
	either, row := maps.Clone(x), matrix.Row{}
	maps.Copy(either, y)
	for col := range either {
		ax, err := a.MulContext(ctx, x[col])
		if err != nil {
			return nil, err
		}
		by, err := b.MulContext(ctx, y[col])
		if err != nil {
			return nil, err
		}
		entry, err := ax.Sub(by).DivContext(ctx, divisor)
		if err != nil {
			return nil, err
		}
		row.Add(col, entry)
	}
	return row, nil
}
