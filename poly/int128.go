package poly

import "math/bits"

// int128 is an integer in two's complement.
type int128 struct{ lo, hi uint64 }

func product128(x, y int64) int128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return int128{lo, hi - uint64(x>>63&y) - uint64(y>>63&x)}
}

func (a int128) add(b int128) int128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, _ := bits.Add64(a.hi, b.hi, carry)
	return int128{lo, hi}
}

func (a int128) sub(b int128) int128 {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	hi, _ := bits.Sub64(a.hi, b.hi, borrow)
	return int128{lo, hi}
}

func (a int128) less(b int128) bool {
	return int64(a.hi) < int64(b.hi) || a.hi == b.hi && a.lo < b.lo
}

func (a int128) neg() int128 { return int128{}.sub(a) }

// abs returns the sign and the magnitude.
func (a int128) abs() (negative bool, size int128) {
	if int64(a.hi) < 0 {
		return true, a.neg()
	}
	return false, a
}

func dot128(x, y []int64) (sum int128) {
	for i, c := range y[:len(x)] {
		sum = sum.add(product128(x[i], c))
	}
	return sum
}
