package arbor

import (
	"context"
	"errors"
	"math/big"

	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
)

// Count returns the number of trees that point towards root, whatever their
// weights. A sparse graph stays sparse.
func (g *Graph) Count(ctx context.Context, root int) (*big.Int, error) {
	g.mustHave(root)
	if g.complete {
		return Cayley(g.N()), nil
	}
	if len(g.CutOff(root)) > 0 {
		return new(big.Int), nil
	}
	var counts []*big.Int
	for _, b := range g.blocks(root) {
		count, err := b.count(ctx)
		if err != nil {
			return nil, err
		}
		counts = append(counts, count)
	}
	return product(counts), nil
}

// Cayley returns n^(n−2), the number of trees towards any one root of the complete
// graph on n ≥ 1 states.
func Cayley(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(n)), big.NewInt(int64(max(n-2, 0))), nil)
}

func (b block) count(ctx context.Context) (*big.Int, error) {
	switch {
	case b.complete:
		return Cayley(b.N()), nil
	case b.N() == 2:
		return big.NewInt(int64(len(b.out[1]))), nil
	}
	return modular.Det(ctx, b.unweighted(), b.effort)
}

// countAtMost takes one factoring to refuse, as a count is at least its residue.
func (b block) countAtMost(ctx context.Context, limit int64) (count int64, ok bool, err error) {
	if b.N() > 2 && !b.complete {
		lu, err := modular.Factor(ctx, b.unweighted(), modular.Prime)
		if err != nil && !errors.Is(err, modular.ErrSingular) || err == nil && int64(lu.Det()) > limit {
			return 0, false, err
		}
	}
	exact, err := b.count(ctx)
	if err != nil || exact.Cmp(big.NewInt(limit)) > 0 {
		return 0, false, err
	}
	return exact.Int64(), true, nil
}

func (b block) unweighted() sparse.Matrix {
	one := big.NewInt(1)
	return b.laplacian(0, func(int, int) *big.Int { return one })
}

// CountAtMost is like Count for a job that has a limit: it returns ok = false if
// there are more trees than that, most often without the work of counting them.
func (g *Graph) CountAtMost(ctx context.Context, root int, limit int64) (count int64, ok bool, err error) {
	// Edges that lead to a lower rank close no cycle, so any choice of them is a tree.
	rank, least := g.ranks(root), 1.0
	for _, i := range g.others(root) {
		if rank[i] < 0 {
			return 0, true, nil
		}
		lower := 0.0
		for _, j := range g.out[i] {
			if rank[j] < rank[i] {
				lower++
			}
		}
		least *= lower
	}
	if least > 2*float64(limit) { // the margin covers rounding
		return 0, false, nil
	}
	count = 1
	for _, b := range g.blocks(root) {
		trees, ok, err := b.countAtMost(ctx, limit/count)
		if !ok {
			return 0, false, err
		}
		count *= trees
	}
	return count, true, nil
}

// laplacian returns D − A without root's row and column, where edge k of state i
// has the given weight and D holds each state's total.
func (g *Graph) laplacian(root int, weight func(i, k int) *big.Int) sparse.Matrix {
	a := make(sparse.Matrix, g.N()-1)
	for row, i := range g.others(root) {
		total, minus := new(big.Int), new(big.Int)
		for k := range g.out[i] {
			total.Add(total, weight(i, k))
		}
		// In its place, the diagonal spares a sort of most rows.
		a[row].Grow(len(g.out[i])+1, 1)
		for k, j := range g.out[i] {
			if j > i && total != nil {
				a[row].AppendInt(row, total)
				total = nil
			}
			if j != root {
				a[row].AppendInt(reducedIndex(j, root), minus.Neg(weight(i, k)))
			}
		}
		if total != nil {
			a[row].AppendInt(row, total)
		}
	}
	return a
}

// reducedIndex is the place of state i once root is removed.
func reducedIndex(i, root int) int {
	if i > root {
		return i - 1
	}
	return i
}

// product multiplies by halves, which keeps many small factors from taking
// quadratic time.
func product(xs []*big.Int) *big.Int {
	switch len(xs) {
	case 0:
		return big.NewInt(1)
	case 1:
		return xs[0]
	}
	return new(big.Int).Mul(product(xs[:len(xs)/2]), product(xs[len(xs)/2:]))
}
