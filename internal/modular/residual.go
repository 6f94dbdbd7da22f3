package modular

import (
	"math/bits"

	"github.com/polycheck/polycheck/internal/sparse"
)

// A wordRow is a row of −A with each entry in the same number of words of two's
// complement. Arithmetic on it wraps around, which loses nothing because the
// new residual is known to fit. Small entries thus cost one multiplication.
type wordRow struct {
	cols  []int32    // nil if the row is stored in full
	words [][]uint64 // words[t][k] is word t of entry k, lowest first
}

func newWordRow(row *sparse.Row, n, width int) wordRow {
	r, full := wordRow{words: make([][]uint64, width)}, 2*len(row.Cols) > n
	if !full {
		n, r.cols = len(row.Cols), row.Cols
	}
	for t := range r.words {
		r.words[t] = make([]uint64, n)
	}
	for k, j := range row.Cols {
		words := row.Words(k)
		if full {
			k = int(j)
		}
		var w, borrow uint64
		for t := range r.words {
			if w = uint64(int64(w) >> 63); t < len(words) {
				w = words[t]
			}
			r.words[t][k], borrow = bits.Sub64(0, w, borrow)
		}
	}
	return r
}

// subtract sets r to r + digit − row·x.
func (row wordRow) subtract(r []uint64, digit int64, x []uint64) {
	if row.cols != nil {
		var buffer [16]uint64
		gathered := buffer[:0]
		for _, j := range row.cols {
			gathered = append(gathered, x[j])
		}
		x = gathered
	}
	// The carry is a signed number of three words.
	c0, c1, c2 := uint64(digit), uint64(digit>>63), uint64(digit>>63)
	top := len(r) - 1
	for t, words := range row.words[:top] {
		var carry uint64
		x := x[:len(words)]
		for k, w := range words {
			hi, lo := bits.Mul64(w, x[k])
			c0, carry = bits.Add64(c0, lo, 0)
			c1, carry = bits.Add64(c1, hi, carry)
			c2, _ = bits.Add64(c2, 0, carry)
		}
		r[t], carry = bits.Add64(r[t], c0, 0)
		c0, carry = bits.Add64(c1, 0, carry)
		c1 = c2 + carry
		c2 = uint64(int64(c1) >> 63)
	}
	r[top] += c0 + wrappingDot(row.words[top], x)
}

func wrappingDot(a, b []uint64) (sum uint64) {
	b = b[:len(a)]
	for i := 3; i < len(a); i += 4 {
		sum += a[i-3]*b[i-3] + a[i-2]*b[i-2] + a[i-1]*b[i-1] + a[i]*b[i]
	}
	for i := len(a) &^ 3; i < len(a); i++ {
		sum += a[i] * b[i]
	}
	return sum
}

// divideExactly divides r by p modulo 2^(64·len(r)), from the low end.
func divideExactly(r []uint64, p, pInverse uint64) {
	var owed uint64
	for t := range r {
		w, borrow := bits.Sub64(r[t], owed, 0)
		r[t] = w * pInverse
		owed, _ = bits.Mul64(r[t], p)
		owed += borrow
	}
}
