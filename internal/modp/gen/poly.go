package main

// The loops of poly/kernels.go.

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	sets["poly"] = func() {
		addMulWords()
		addProducts("addProducts64", false)
		addProducts("addProducts128", true)
		lastBlock()
		convolve()
		moveBits()
		merge()
	}
}

func param(name string) reg.Register { return Load(Param(name), GP64()) }

// unrolled runs body on n elements, so many at a time. The last count is 1.
func unrolled(n reg.Register, counts []int, body func(count int)) {
	for _, count := range counts {
		name := fmt.Sprint("by", count)
		JMP(LabelRef(name + "_test"))
		Label(name)
		body(count)
		SUBQ(U8(count), n)
		Label(name + "_test")
		CMPQ(n, U8(count))
		JGE(LabelRef(name))
	}
}

func addMulWords() {
	TEXT("addMulWordsADX", NOSPLIT, "func(z, x *uint, n int, y *uint, m int) uint")
	Pragma("noescape")
	row, y, m, carry, zero, z := param("z"), param("y"), param("m"), GP64(), GP64(), GP64()
	pending := GP64()
	XORQ(pending, pending)
	Label("row")
	x, n := param("x"), param("n")
	MOVQ(row, z)
	MOVQ(Mem{Base: y}, reg.RDX)
	XORQ(carry, carry)
	unrolled(n, []int{8, 4, 2, 1}, func(count int) {
		XORQ(zero, zero) // and both carry flags
		for i := range count {
			lo, hi := GP64(), GP64()
			MULXQ(Mem{Base: x, Disp: 8 * i}, lo, hi)
			ADCXQ(carry, lo)
			ADOXQ(Mem{Base: z, Disp: 8 * i}, lo)
			MOVQ(lo, Mem{Base: z, Disp: 8 * i})
			MOVQ(hi, carry)
		}
		ADCXQ(zero, carry)
		ADOXQ(zero, carry)
		ADDQ(U8(8*count), x)
		ADDQ(U8(8*count), z)
	})
	// The carry waits for the next row's, so that no branch depends on it.
	ADDQ(pending, carry)
	MOVL(U32(0), pending.As32())
	ADCQ(U8(0), pending)
	ADDQ(carry, Mem{Base: z})
	ADCQ(U8(0), pending)
	ADDQ(U8(8), row)
	ADDQ(U8(8), y)
	DECQ(m)
	JNE(LabelRef("row"))
	Store(pending, ReturnIndex(0))
	RET()
}

// A digit is two words: the offset of its sum in bytes, and its signed value.
func addProducts(name string, wide bool) {
	TEXT(name, NOSPLIT, "func(sums *uint64, a *uint, m int, b *uint, n int)")
	Pragma("noescape")
	a, m, x := param("a"), param("m"), GP64()
	Label("row")
	row, b, n := param("sums"), param("b"), param("n")
	ADDQ(Mem{Base: a}, row)
	MOVQ(Mem{Base: a, Disp: 8}, x)
	unrolled(n, []int{4, 1}, func(count int) {
		for i := range count {
			at := GP64()
			MOVQ(Mem{Base: b, Disp: 16 * i}, at)
			MOVQ(Mem{Base: b, Disp: 16*i + 8}, reg.RAX)
			if sum := (Mem{Base: row, Index: at, Scale: 1}); wide {
				IMULQ(x)
				ADDQ(reg.RAX, sum)
				ADCQ(reg.RDX, sum.Offset(8))
			} else {
				IMULQ(x, reg.RAX)
				ADDQ(reg.RAX, sum)
			}
		}
		ADDQ(U8(16*count), b)
	})
	ADDQ(U8(16), a)
	DECQ(m)
	JNE(LabelRef("row"))
	RET()
}

func zeros() vec { z := YMM(); VPXOR(z, z, z); return z }

func lastBlock() {
	TEXT("lastBlockAVX2", NOSPLIT, "func(words []uint64) (at int, found uint64)")
	Pragma("noescape")
	at, found, none := Load(Param("words").Len(), GP64()), GP64(), zeros()
	block := Mem{Base: base("words"), Index: at, Scale: 8}
	XORQ(found, found)
	Label("loop")
	TESTQ(at, at)
	JEQ(LabelRef("done"))
	SUBQ(U8(64), at)
	all := [2]vec{load(block), load(block.Offset(32))}
	for i := 2; i < 16; i++ {
		VPOR(block.Offset(32*i), all[i%2], all[i%2])
	}
	VPOR(all[0], all[1], all[0])
	VPTEST(all[0], all[0])
	JEQ(LabelRef("loop"))
	for i := 0; i < 16; i += 2 {
		low, high, eight := YMM(), YMM(), GP64()
		VPCMPEQQ(block.Offset(32*i), none, low)
		VPCMPEQQ(block.Offset(32*i+32), none, high)
		VSHUFPS(U8(0x88), high, low, low)
		VPERMQ(U8(0xd8), low, low)
		VMOVMSKPS(low, eight.As32())
		SHLQ(U8(4*i), eight)
		ORQ(eight, found)
	}
	NOTQ(found)
	Label("done")
	Store(at, Return("at"))
	Store(found, Return("found"))
	finish()
}

// eachBlock fills z sixteen words at a time. The body builds them in vectors that start
// as zeros, from a source that moves on in step with z.
func eachBlock(z, left, source reg.Register, body func(sums [4]vec)) {
	Label("block")
	sums := [4]vec{zeros(), zeros(), zeros(), zeros()}
	body(sums)
	for i, sum := range sums {
		VMOVUPD(sum, Mem{Base: z, Disp: 32 * i})
	}
	ADDQ(U32(128), z)
	ADDQ(U32(128), source)
	SUBQ(U8(16), left)
	JGT(LabelRef("block"))
	finish()
}

func convolve() {
	TEXT("convolveAVX2", NOSPLIT, "func(z, a, b []int64)")
	Pragma("noescape")
	z, left, b := base("z"), Load(Param("z").Len(), GP64()), base("b")
	eachBlock(z, left, b, func(sums [4]vec) {
		window, a, n := GP64(), base("a"), Load(Param("a").Len(), GP64())
		MOVQ(b, window)
		Label("loop")
		x := broadcast(Mem{Base: a, Index: n, Scale: 8, Disp: -8})
		for i, sum := range sums {
			VPADDQ(binary(VPMULDQ, x, Mem{Base: window, Disp: 32 * i}), sum, sum)
		}
		ADDQ(U8(8), window)
		DECQ(n)
		JNE(LabelRef("loop"))
	})
}

// A move is four words, of which the last two are a rotation and a mask.
func moveBits() {
	TEXT("moveBitsAVX2", NOSPLIT, "func(z, x []uint64, moves *int, n int)")
	Pragma("noescape")
	z, left, x, full := base("z"), Load(Param("z").Len(), GP64()), base("x"), constant(64)
	eachBlock(z, left, x, func(sums [4]vec) {
		move, n := param("moves"), param("n")
		Label("loop")
		up, mask := broadcast(Mem{Base: move, Disp: 16}), broadcast(Mem{Base: move, Disp: 24})
		down := binary(VPSUBQ, full, up)
		for i, sum := range sums {
			field := binary(VANDPD, mask, Mem{Base: x, Disp: 32 * i})
			VPOR(binary(VPSLLVQ, field, up), sum, sum)
			VPOR(binary(VPSRLVQ, field, down), sum, sum)
		}
		ADDQ(U8(32), move)
		DECQ(n)
		JNE(LabelRef("loop"))
	})
}

// An operand is a shortTerms: two slices, a monomial and a factor. The next
// monomial of each is fetched before it is known which will be needed.
func merge() {
	TEXT("mergeAMD64", NOSPLIT, "func(exps *uint64, sums *int64, a, b *[]uint64, i, j, k int) (newI, newJ, newK int)")
	Pragma("noescape")
	const length, coefs, monomial, factor = 8, 24, 48, 56
	terms, at, k := [2]reg.Register{param("a"), param("b")}, [2]reg.Register{param("i"), param("j")}, param("k")
	x, exps, sums := [2]reg.Register{GP64(), GP64()}, param("exps"), param("sums")
	field := func(side, offset int) Mem { return Mem{Base: terms[side], Disp: offset} }
	fetch := func(to reg.Register, side, list, ahead int) {
		MOVQ(field(side, list), to)
		MOVQ(Mem{Base: to, Index: at[side], Scale: 8, Disp: 8 * ahead}, to)
	}
	u, v, w := GP64(), GP64(), GP64()
	for side := range x {
		fetch(x[side], side, 0, 0)
		ADDQ(field(side, monomial), x[side])
	}
	Label("loop")
	for side, product := range []reg.Register{u, v} {
		LEAQ(Mem{Base: at[side], Disp: 1}, w)
		CMPQ(w, field(side, length))
		JGE(LabelRef("done"))
		fetch(product, side, coefs, 0)
		IMULQ(field(side, factor), product)
	}
	XORQ(w, w)
	CMPQ(x[0], x[1])
	CMOVQCS(w, u)
	CMOVQHI(w, v)
	MOVQ(x[0], w)
	CMOVQCS(x[1], w)
	ADDQ(v, u)
	JEQ(LabelRef("done"))
	MOVQ(w, Mem{Base: exps, Index: k, Scale: 8})
	MOVQ(u, Mem{Base: sums, Index: k, Scale: 8})
	// Doubling a number, or its negative, overflows just if it is not inline.
	MOVQ(u, v)
	NEGQ(v)
	ADDQ(u, u)
	JOS(LabelRef("done"))
	ADDQ(v, v)
	JOS(LabelRef("done"))
	INCQ(k)
	for side, next := range []reg.Register{u, v} {
		fetch(next, side, 0, 1)
		ADDQ(field(side, monomial), next)
	}
	for side, next := range []reg.Register{u, v} {
		CMPQ(x[side], w)
		CMOVQCC(next, x[side])
		SBBQ(I8(-1), at[side])
	}
	JMP(LabelRef("loop"))
	Label("done")
	for i, r := range []reg.Register{at[0], at[1], k} {
		Store(r, ReturnIndex(i))
	}
	RET()
}
