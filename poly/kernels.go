package poly

// The innermost loops, each in Go and, for x86, in generated assembly.

//go:generate go run -C ../internal/modp/gen . -set poly -pkg poly -out ../../../poly/kernels_amd64.s -stubs ../../../poly/kernels_amd64.go

import (
	"math/big"
	"math/bits"

	"golang.org/x/sys/cpu"
)

// generated says whether to use the loops in assembly.
var generated = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasADX

// bit is 1 for true. The compiler needs no branch for it.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// addMulWords adds x·y to the first len(x) + len(y) words of z, and returns the carry.
func addMulWords(z, x, y []big.Word) big.Word {
	if z = z[:len(x)+len(y)]; generated {
		return big.Word(addMulWordsADX((*uint)(&z[0]), (*uint)(&x[0]), len(x), (*uint)(&y[0]), len(y)))
	}
	var pending uint
	for j, by := range y {
		var carry uint
		for i, w := range x {
			hi, lo := bits.Mul(uint(w), uint(by))
			lo, c := bits.Add(lo, uint(z[i+j]), 0)
			hi, _ = bits.Add(hi, 0, c)
			lo, c = bits.Add(lo, carry, 0)
			carry, _ = bits.Add(hi, 0, c)
			z[i+j] = big.Word(lo)
		}
		carry, pending = bits.Add(carry, uint(z[len(x)+j]), pending)
		z[len(x)+j] = big.Word(carry)
	}
	return big.Word(pending)
}

// inverseOfOdd returns 1/d modulo 2⁶⁴.
func inverseOfOdd(d uint64) uint64 {
	inverse := 3*d ^ 2 // right to 5 bits, and each step doubles that
	for range 4 {
		inverse *= 2 - d*inverse
	}
	return inverse
}

// divideWords sets z to x/d, and reports whether that is exact. It works from the
// low end, where dividing by an odd number is multiplying by its inverse (Hensel).
func divideWords(z, x []big.Word, d uint64) bool {
	z = z[:len(x)]
	twos := bits.TrailingZeros64(d) & 63
	d >>= twos
	inverse := inverseOfOdd(d)
	even := uint64(x[0])&(1<<twos-1) == 0
	var carry uint64
	for i, w := range x {
		if w >>= twos; i+1 < len(x) {
			w |= x[i+1] << 1 << (63 - twos)
		}
		rest, borrow := bits.Sub64(uint64(w), carry, 0)
		q := rest * inverse
		hi, _ := bits.Mul64(q, d)
		z[i], carry = big.Word(q), hi+borrow
	}
	return even && carry == 0
}

// addProducts adds the product of each digit of a and each of b to the sum, of
// one word or two, at the sum of their places. The caller checks their range.
func addProducts(sums []uint64, a, b []digit, wide bool) {
	switch {
	case generated && wide:
		addProducts128(&sums[0], &a[0].at, len(a), &b[0].at, len(b))
	case generated:
		addProducts64(&sums[0], &a[0].at, len(a), &b[0].at, len(b))
	default:
		for _, x := range a {
			addRow(sums[x.at/8:], b, x.value, wide)
		}
	}
}

func addRow(sums []uint64, b []digit, x int64, wide bool) {
	for _, y := range b {
		if at := y.at / 8; wide {
			sum := int128{sums[at], sums[at+1]}.add(product128(x, y.value))
			sums[at], sums[at+1] = sum.lo, sum.hi
		} else {
			sums[at] += uint64(x * y.value)
		}
	}
}

const blockWords = 64

// lastBlock returns the start of the last block that has a word other than 0,
// and a bit for each such word.
func lastBlock(words []uint64) (at int, found uint64) {
	if generated {
		return lastBlockAVX2(words)
	}
	for at = len(words); at > 0 && found == 0; {
		at -= blockWords
		for i := 0; i < blockWords; i += 8 {
			if x := (*[8]uint64)(words[at+i:]); x[0]|x[1]|x[2]|x[3]|x[4]|x[5]|x[6]|x[7] != 0 {
				for k := range x {
					found |= uint64(bit(x[k] != 0)) << ((i + k) & 63)
				}
			}
		}
	}
	return at, found
}

// vectorWords is how many results the next two loops make at once.
const vectorWords = 16

// convolve sets each z[k] to the sum of a[len(a)−1−i]·b[k+i]. The factors fit 32
// bits, and z's length is a multiple of vectorWords.
func convolve(z, a, b []int64) {
	if b = b[:len(z)+len(a)-1]; generated {
		convolveAVX2(z, a, b)
		return
	}
	clear(z)
	for i, x := range a {
		for k, y := range b[len(a)-1-i:][:len(z)] {
			z[k] += x * y
		}
	}
}

// moveBits makes the moves within each word.
func moveBits(out, exps []uint64, moves []move) {
	n := 0
	if out = out[:len(exps)]; generated && len(out) >= vectorWords && len(moves) > 0 {
		n = len(out) &^ (vectorWords - 1)
		moveBitsAVX2(out[:n], exps, &moves[0].from, len(moves))
	}
	for i := n; i < len(exps); i++ {
		var y uint64
		for k := range moves {
			y |= bits.RotateLeft64(exps[i]&moves[k].mask, moves[k].rotate)
		}
		out[i] = y
	}
}
