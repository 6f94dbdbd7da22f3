package poly

// The innermost loops, on words and on the digits of grid.go.

//go:generate go run -C ../internal/modp/gen . -set poly -pkg poly -out ../../../poly/kernels_amd64.s -stubs ../../../poly/kernels_amd64.go

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"runtime"

	"golang.org/x/sys/cpu"
)

// generated says whether to use the loops in assembly.
var generated = runtime.GOARCH == "amd64" && cpu.X86.HasBMI2 && cpu.X86.HasADX

// bit is 1 for true. The compiler needs no branch for it.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// addMulWords adds x·y to the first len(x) words of z, and returns the carry.
func addMulWords(z, x []big.Word, y big.Word) big.Word {
	if z = z[:len(x)]; generated && len(x) > 3 {
		return big.Word(addMulWordsADX((*uint)(&z[0]), (*uint)(&x[0]), len(x), uint(y)))
	}
	var carry uint
	for i, w := range x {
		hi, lo := bits.Mul(uint(w), uint(y))
		lo, c := bits.Add(lo, uint(z[i]), 0)
		hi, _ = bits.Add(hi, 0, c)
		lo, c = bits.Add(lo, carry, 0)
		carry, _ = bits.Add(hi, 0, c)
		z[i] = big.Word(lo)
	}
	return big.Word(carry)
}

// subWords sets z to x − y, in two's complement.
func subWords(z, x, y []big.Word) {
	var borrow, w uint
	x, y = x[:len(z)], y[:len(z)]
	for i := range z {
		w, borrow = bits.Sub(uint(x[i]), uint(y[i]), borrow)
		z[i] = big.Word(w)
	}
}

// addProducts adds the product of each digit of a and each of b to the sum at
// the sum of their slots, which the caller has seen to be in range.
func addProducts(sums []int128, a, b []digit) {
	if generated && len(a) > 0 && len(b) > 0 {
		addProductsAMD64(&sums[0].lo, &a[0].at, len(a), &b[0].at, len(b))
		return
	}
	for _, x := range a {
		row := sums[x.at/slotBytes:]
		for _, y := range b {
			s := &row[y.at/slotBytes]
			*s = s.add(product128(x.value, y.value))
		}
	}
}

//go:noinline
func markRow(marks []byte, b []digit) {
	for ; len(b) > 4; b = b[4:] {
		marks[b[0].at/slotBytes], marks[b[1].at/slotBytes], marks[b[2].at/slotBytes], marks[b[3].at/slotBytes] = 1, 1, 1, 1
	}
	for i := range b {
		marks[b[i].at/slotBytes] = 1
	}
}

// markBlock is how many marks packMarks reads.
const markBlock = 64

// packMarks returns a block of marks as the bits of a word.
func packMarks(marks *[markBlock]byte) uint64 {
	word := func(i int) uint64 { return binary.LittleEndian.Uint64(marks[8*i:]) }
	a, b, c, d, e, f, g, h := word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)
	if a|b|c|d|e|f|g|h == 0 {
		return 0
	}
	// The product gathers the low bit of each byte in the top byte.
	pack := func(x uint64) uint64 { return x * 0x0102040810204080 >> 56 }
	return pack(a) | pack(b)<<8 | pack(c)<<16 | pack(d)<<24 | pack(e)<<32 | pack(f)<<40 | pack(g)<<48 | pack(h)<<56
}
