package modular

import (
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// A liftedRow is a row of A, made ready for lifting.
type liftedRow interface {
	// width is the number of words in the row's residual, which is in two's complement.
	width() int
	// advance sets the residual r to (r + digit − row·x)/p.
	advance(r []uint64, digit int64, x *digitVector)
}

// newLiftedRow prepares a row whose norm has so many bits.
func newLiftedRow(row *sparse.Row, n, normBits int) liftedRow {
	size := normBits + 2 // the residual stays within norm + 1, and has a sign
	if isFull(row, n, size) {
		full := newFullRow(row, n, size)
		return &full
	}
	return newWordRow(row, (size+63)/64)
}

// A digitVector is a digit of every unknown, in the forms that the rows want.
type digitVector struct {
	p, pInverse uint64 // the inverse is modulo 2^64
	values      []uint64
	paired      modp.Paired
	low         []uint32
	scratch     []uint64
}

func (x *digitVector) set(values []uint64) {
	x.values, x.paired, x.low = values, modp.NewPaired(values), x.low[:0]
	for _, v := range values {
		x.low = append(x.low, uint32(v))
	}
}

func (x *digitVector) room(n int) []uint64 {
	x.scratch = slices.Grow(x.scratch[:0], n)
	return x.scratch[:n]
}

// A wordRow is a row of −A with each entry in the same number of words of two's
// complement. Arithmetic on it wraps around, which loses nothing because the
// new residual is known to fit. Small entries thus cost one multiplication.
type wordRow struct {
	cols  []int32
	words [][]uint64 // words[t][k] is word t of entry k, lowest first
}

func newWordRow(row *sparse.Row, width int) *wordRow {
	r, minus := &wordRow{row.Cols, make([][]uint64, width)}, make([]uint64, width)
	for t := range r.words {
		r.words[t] = make([]uint64, len(row.Cols))
	}
	for k := range row.Cols {
		negated(minus, row.Words(k))
		for t, w := range minus {
			r.words[t][k] = w
		}
	}
	return r
}

// negated sets z to −x, in two's complement.
func negated(z, x []uint64) {
	var w, borrow uint64
	for t := range z {
		if w = uint64(int64(w) >> 63); t < len(x) {
			w = x[t]
		}
		z[t], borrow = bits.Sub64(0, w, borrow)
	}
}

func (row *wordRow) width() int { return len(row.words) }

func (row *wordRow) advance(r []uint64, digit int64, v *digitVector) {
	x := v.room(len(row.cols))
	for k, j := range row.cols {
		x[k] = v.values[j]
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
	for k, w := range row.words[top] {
		c0 += w * x[k]
	}
	r[top] += c0
	divideExactly(r, v.p, v.pInverse)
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
