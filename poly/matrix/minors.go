package matrix

import (
	"context"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

// A Row holds the entries that are not zero, by column.
type Row map[int]poly.Poly

// Add adds p to the entry in a column.
func (r Row) Add(column int, p poly.Poly) {
	if r[column] = r[column].Add(p); r[column].IsZero() {
		delete(r, column)
	}
}

// Expand returns the signed minors of m rows in the columns 0 to m: entry j is
// (−1)^(m−j) times the determinant without column j.
//
// It builds the minors of the last rows on each set of columns from those with
// one row fewer, in m·2^m products of an entry with a minor. It never divides, and
// never multiplies two long polynomials, so it suits few rows with many variables.
// Before each product it gives allow the number of pairs of terms to be multiplied
// and of terms held, and stops at an error.
func Expand(ctx context.Context, rows []Row, allow func(pairs, held int) error) ([]poly.Poly, error) {
	m := len(rows)
	minors := map[uint]poly.Poly{0: poly.Int(1)}
	for r, row := range slices.Backward(rows) {
		larger, held := map[uint]poly.Poly{}, 0
		for set := range uint(2) << m {
			if bits.OnesCount(set) != m-r {
				continue
			}
			var parts []poly.Poly
			for column, entry := range row {
				bit := uint(1) << column
				minor := minors[set&^bit]
				if minor.IsZero() { // as it is if the column is not in the set
					continue
				}
				if bits.OnesCount(set&(bit-1))%2 == 1 {
					entry = entry.Neg()
				}
				if err := allow(entry.Len()*minor.Len(), held); err != nil {
					return nil, err
				}
				part, err := entry.MulContext(ctx, minor)
				if err != nil {
					return nil, err
				}
				parts = append(parts, part)
			}
			larger[set] = poly.Sum(parts...)
			held += larger[set].Len()
		}
		minors = larger
	}
	y := make([]poly.Poly, m+1)
	for j := range y {
		if y[j] = minors[2<<m-1-1<<j]; (m-j)%2 == 1 {
			y[j] = y[j].Neg()
		}
	}
	return y, nil
}
