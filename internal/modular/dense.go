package modular

import (
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// A denseRow is a row of a factored dense matrix. Each part runs from the edge
// of the matrix towards the diagonal, which is the order of substitution.
type denseRow struct {
	lower, upper modp.Paired
	inverse      uint64 // of the pivot
}

// factorDense factors a in place by Doolittle's method, in which each entry is
// one dot product and so needs one reduction. It permutes cols as it does the
// columns.
func factorDense(work *meter, a [][]uint64, cols []int32, p modp.Field) ([]denseRow, error) {
	rows := make([]denseRow, len(a))
	columns := make([]modp.Paired, len(a)) // of the upper factor, so far
	for j := range columns {
		columns[j] = modp.NewPaired(make([]uint64, 0, j))
	}
	for i, row := range a {
		if err := work.spend(denseNanos*float64(i)*(float64(len(a))-float64(i)/2) + dotNanos*float64(len(a))); err != nil {
			return nil, err
		}
		lower := modp.NewPaired(row[:0])
		for j := range columns {
			if row[j] = p.Sub(row[j], lower.Dot(&columns[j]).Mod(p)); j < i {
				lower.Push(p.Mul(row[j], rows[j].inverse))
			}
		}
		k := i + slices.IndexFunc(row[i:], func(v uint64) bool { return v != 0 })
		if k < i {
			return nil, ErrSingular
		}
		if k > i {
			cols[i], cols[k] = cols[k], cols[i]
			columns[i], columns[k] = columns[k], columns[i]
			for _, r := range a {
				r[i], r[k] = r[k], r[i]
			}
		}
		rows[i] = denseRow{lower: lower, inverse: p.Inv(row[i])}
		for j := i + 1; j < len(row); j++ {
			columns[j].Push(row[j])
		}
	}
	for i, row := range a {
		upper := row[i+1:]
		slices.Reverse(upper)
		rows[i].upper = modp.NewPaired(upper)
	}
	return rows, nil
}

// solveDense replaces b by the solution.
func solveDense(rows []denseRow, b []uint64, p modp.Field) {
	known := modp.NewPaired(b[:0])
	for i := range rows {
		known.Push(p.Sub(b[i], rows[i].lower.Dot(&known).Mod(p)))
	}
	slices.Reverse(b)
	known = modp.NewPaired(b[:0])
	for k := range rows {
		row := &rows[len(rows)-1-k]
		known.Push(p.Mul(p.Sub(b[k], row.upper.Dot(&known).Mod(p)), row.inverse))
	}
	slices.Reverse(b)
}
