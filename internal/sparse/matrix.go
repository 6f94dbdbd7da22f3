// Package sparse holds matrices of integers, and plans their elimination. The
// plan depends only on where the entries are, so it serves every kind of number.
//
//	row.go     a row, packed in words
//	matrix.go  a matrix, and Hadamard's bound
//	order.go   the order of elimination, and its cost
//	fill.go    the entries that each step makes
package sparse

import (
	"math"
	"math/big"
)

// A Matrix is square, and given by its rows. Entries left out are 0, and entries in
// the same place are added.
type Matrix []Row

// Merged returns a with every row merged.
func (a Matrix) Merged() Matrix {
	merged := make(Matrix, len(a))
	for i := range a {
		merged[i] = a[i].Merged()
	}
	return merged
}

// Transposed returns the transpose, whose rows are in order.
func (a Matrix) Transposed() Matrix {
	lengths, widths := make([]int, len(a)), make([]int, len(a))
	for _, row := range a {
		for _, j := range row.Cols {
			lengths[j], widths[j] = lengths[j]+1, max(widths[j], row.width)
		}
	}
	t := make(Matrix, len(a))
	for j := range t {
		t[j].Grow(lengths[j], widths[j])
	}
	for i := range a {
		for k, j := range a[i].Cols {
			t[j].AppendFrom(i, &a[i], k)
		}
	}
	return t
}

// Symmetric reports whether a, whose rows are merged, equals its transpose.
func (a Matrix) Symmetric() bool {
	// Rows are in order, so the mirror of each entry is the next one in its row.
	next := make([]int, len(a))
	var x, y big.Int
	for i := range a {
		for k, j := range a[i].Cols {
			t := next[j]
			if next[j]++; t == len(a[j].Cols) || int(a[j].Cols[t]) != i || i < int(j) && a[i].Int(k, &x).Cmp(a[j].Int(t, &y)) != 0 {
				return false
			}
		}
	}
	return true
}

// Pattern returns where the entries are.
func (a Matrix) Pattern() Pattern {
	p := make(Pattern, len(a))
	for i, row := range a {
		p[i] = row.Cols
	}
	return p
}

// HadamardBits returns a k with |det a| < 2^k, from the lengths of the merged rows.
func (a Matrix) HadamardBits() int {
	product, bits := 1.0, 2 // which cover the rounding of up to 2^50 entries
	for i := range a {
		shift, squares := a[i].Norm().BitLen(), 0.0
		for k := range a[i].Cols {
			x := a[i].Float(k, shift)
			squares += x * x
		}
		var exp int
		product, exp = math.Frexp(product * math.Sqrt(squares))
		bits += shift + exp
	}
	return bits
}
