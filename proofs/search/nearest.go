package search

// The floating-point half of propose.go: the point of the columns' convex hull that is
// nearest to 0, by Lawson and Hanson's least squares with no negative unknown. Unlike
// the simplex method it does not mind that nearly every right side is 0.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"
)

const (
	// noise is what rounding leaves of a vector of length 1. In the systems tried, true
	// lengths were over 1e-5 and false ones under 1e-13.
	noise = 1e-11
	// flopsPerLookup converts arithmetic on floats to the meter's units.
	flopsPerLookup = 40
)

// orthonormalise makes an orthonormal basis of the rows' first width entries, in place,
// and returns the rows that hold it. Any further entries follow along.
func orthonormalise(ctx context.Context, rows [][]float64, width int, m *meter) (basis []int, err error) {
	taken := make([]bool, len(rows))
	for {
		longest, length := -1, noise*noise
		for r, row := range rows {
			if l := floats.Dot(row[:width], row[:width]); l > length && !taken[r] {
				longest, length = r, l
			}
		}
		if longest < 0 {
			return basis, nil
		}
		basis, taken[longest] = append(basis, longest), true
		q := rows[longest]
		floats.Scale(1/math.Sqrt(length), q)
		for r, row := range rows {
			if !taken[r] {
				floats.AddScaled(row, -floats.Dot(row[:width], q[:width]), q)
			}
		}
		if err := m.spend(ctx, len(rows)*len(q)/flopsPerLookup); err != nil {
			return nil, err
		}
	}
}

// A leastSquares holds rows whose last entry is the right side. They are rotated so that
// the columns of the support, in order, are upper triangular.
type leastSquares struct {
	rows    [][]float64
	support []int
}

func (l *leastSquares) triangulate(from int) {
	for p := from; p < len(l.support); p++ {
		top, column := l.rows[p], l.support[p]
		for _, row := range l.rows[p+1:] {
			if row[column] != 0 {
				h := math.Hypot(top[column], row[column])
				gonum.Implementation{}.Drot(len(row), top, 1, row, 1, top[column]/h, row[column]/h)
				row[column] = 0
			}
		}
	}
}

// best gives the unknowns of the support the values that leave the least error.
func (l *leastSquares) best() []float64 {
	z := make([]float64, len(l.support))
	for p := len(z) - 1; p >= 0; p-- {
		row := l.rows[p]
		z[p] = row[len(row)-1]
		for k := p + 1; k < len(z); k++ {
			z[p] -= row[l.support[k]] * z[k]
		}
		z[p] /= row[l.support[p]]
	}
	return z
}

// nearest returns the columns and their weights, of sum about 1, that bring the rows
// nearest to 0.
func nearest(ctx context.Context, rows [][]float64, width int, m *meter) (support []int, x []float64, err error) {
	l := &leastSquares{rows: [][]float64{slices.Repeat([]float64{1}, width+1)}}
	for _, row := range rows {
		l.rows = append(l.rows, append(slices.Clone(row), 0))
	}
	for range 20 * len(l.rows) { // rounding could make it cycle
		slope := make([]float64, width+1) // and last, the square of the error
		for _, row := range l.rows[len(l.support):] {
			floats.AddScaled(slope, row[width], row)
		}
		column := floats.MaxIdx(slope[:width])
		if miss := math.Sqrt(slope[width]); miss < noise/100 || !(slope[column] > noise*miss) {
			break
		}
		l.support, x = append(l.support, column), append(x, 0)
		l.triangulate(len(x) - 1)
		for { // go towards the best values, until one would turn negative
			z, share, leaves := l.best(), 1.0, -1
			for p := range z {
				if s := x[p] / (x[p] - z[p]); z[p] < 0 && s <= share {
					share, leaves = s, p
				}
			}
			for p := range x {
				x[p] += share * (z[p] - x[p])
			}
			if err := m.spend(ctx, 3*len(l.rows)*width/flopsPerLookup); err != nil {
				return nil, nil, err
			}
			if leaves < 0 {
				break
			}
			l.support, x = slices.Delete(l.support, leaves, leaves+1), slices.Delete(x, leaves, leaves+1)
			l.triangulate(leaves)
		}
	}
	return l.support, x, nil
}
