package modular

// Factoring a dense matrix and solving with it are all dot products. Winograd's
// identity
//
//	a₀b₀ + a₁b₁ = (a₀ + b₁)(a₁ + b₀) − a₀a₁ − b₀b₁
//
// halves their multiplications, since the last two terms belong to one vector
// each, and every vector is used many times (BenchmarkDot).

import (
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// A paired is a vector of residues, with its own term of Winograd's identity.
type paired struct {
	values []uint64
	own    uint64 // v₀v₁ + v₂v₃ + …
}

func (v *paired) push(value uint64, p modp.Field) {
	if n := len(v.values); n%2 == 1 {
		v.own = wide{0, v.own}.addMul(v.values[n-1], value).mod(p)
	}
	v.values = append(v.values, value)
}

// dot returns the dot product modulo p with a vector of the same length.
func (v paired) dot(u paired, p modp.Field) uint64 {
	// A product of sums is four times as large as one of residues, and covers two places.
	const most = wideTerms / 2
	a, b, r := v.values, u.values, 2*uint64(p)-v.own-u.own
	for ; len(a) >= most; a, b = a[most:], b[most:] {
		r = addPairs(wide{0, r}, a[:most], b).mod(p)
	}
	return addPairs(wide{0, r}, a, b).mod(p)
}

// addPairs is where a dense solve spends most of its time. Counting from 7
// lets the compiler drop the bounds checks.
func addPairs(w wide, a, b []uint64) wide {
	b = b[:len(a)]
	for i := 7; i < len(a); i += 8 {
		w = w.addMul(a[i-7]+b[i-6], a[i-6]+b[i-7])
		w = w.addMul(a[i-5]+b[i-4], a[i-4]+b[i-5])
		w = w.addMul(a[i-3]+b[i-2], a[i-2]+b[i-3])
		w = w.addMul(a[i-1]+b[i], a[i]+b[i-1])
	}
	for i := len(a)&^7 + 1; i < len(a); i += 2 {
		w = w.addMul(a[i-1]+b[i], a[i]+b[i-1])
	}
	if last := len(a) - 1; len(a)%2 == 1 {
		w = w.addMul(a[last], b[last])
	}
	return w
}

// A denseRow is a row of a factored dense matrix. Each part runs from the edge
// of the matrix towards the diagonal, which is the order of substitution.
type denseRow struct {
	lower, upper paired
	inverse      uint64 // of the pivot
}

// factorDense factors a in place by Doolittle's method, in which each entry is
// one dot product and so needs one reduction. It permutes cols as it does the
// columns.
func factorDense(work *meter, a [][]uint64, cols []int32, p modp.Field) ([]denseRow, error) {
	rows := make([]denseRow, len(a))
	columns := make([]paired, len(a)) // of the upper factor, so far
	for j := range columns {
		columns[j].values = make([]uint64, 0, j)
	}
	for i, row := range a {
		if err := work.spend(denseNanos * float64(i) * (float64(len(a)) - float64(i)/2)); err != nil {
			return nil, err
		}
		lower := paired{values: row[:0]}
		for j, column := range columns {
			if row[j] = p.Sub(row[j], lower.dot(column, p)); j < i {
				lower.push(p.Mul(row[j], rows[j].inverse), p)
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
			columns[j].push(row[j], p)
		}
	}
	for i, row := range a {
		upper := row[i+1:]
		slices.Reverse(upper)
		rows[i].upper.values = upper[:0]
		for _, v := range upper {
			rows[i].upper.push(v, p)
		}
	}
	return rows, nil
}

// solveDense replaces b by the solution.
func solveDense(rows []denseRow, b []uint64, p modp.Field) {
	known := paired{values: b[:0]}
	for i := range rows {
		known.push(p.Sub(b[i], rows[i].lower.dot(known, p)), p)
	}
	slices.Reverse(b)
	known = paired{values: b[:0]}
	for k := range rows {
		row := &rows[len(rows)-1-k]
		known.push(p.Mul(p.Sub(b[k], row.upper.dot(known, p)), row.inverse), p)
	}
	slices.Reverse(b)
}
