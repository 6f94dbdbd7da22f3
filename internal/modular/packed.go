package modular

// A row's residual is no longer than the row's norm, so for small entries its
// new value is known from a few low bits of row·x. Those bits of two products
// fit in one word:
//
//	(a₀ + a₁·2^w)(x₁ + x₀·2^w) ≡ a₀x₁ + (a₀x₀ + a₁x₁)·2^w  modulo 2^64.
//
// That halves both the multiplications and the memory that a step reads.

import "github.com/polycheck/polycheck/internal/sparse"

const (
	// packedBits is how many low bits are kept, of x and of the result.
	packedBits = 21
	// packedShift is w. The terms a₀x₁ add up to less than 2^(w−1) in magnitude,
	// so rounding removes them.
	packedShift = 64 - packedBits
	// packedNormBits is the length of the largest norm whose residual fits, with its sign.
	packedNormBits = packedBits - 2
)

// A packedRow is a row of −A in full, with two entries to a word.
type packedRow []uint64

func newPackedRow(row *sparse.Row, n int) packedRow {
	words := make(packedRow, (n+1)/2)
	for k, j := range row.Cols {
		words[j/2] -= row.Words(k)[0] << (j % 2 * packedShift)
	}
	return words
}

// pack puts the low bits of x into words, two to each.
func pack(words, x []uint64) {
	clear(words)
	for j, v := range x {
		words[j/2] |= v % (1 << packedBits) << ((j + 1) % 2 * packedShift)
	}
}

// next returns (r + digit − row·x)/p for a packed x, in two's complement.
func (row packedRow) next(r uint64, digit int64, x []uint64, pInverse uint64) uint64 {
	r += uint64(digit) + (wrappingDot(row, x)+1<<(packedShift-1))>>packedShift
	return uint64(int64(r*pInverse<<packedShift) >> packedShift)
}
