package main

// The loops of ../dot.go. In the first, each sum, of 59 bits, is cut at bit 30. The products of the
// parts have weights 1, 2³⁰ and 2⁶⁰ and are below 2⁶⁰, so a lane holds sixteen of
// them. Then they are cut again, and join four columns that cannot overflow.

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { sets["dot"] = func() { sumPairs(); wrappingDot() } }

// wrappingDot takes a positive multiple of eight entries.
func wrappingDot() {
	TEXT("wrappingDotAVX2", NOSPLIT, "func(a, b []uint32) uint32")
	Pragma("noescape")
	a, b, n, sum := base("a"), base("b"), Load(Param("a").Len(), GP64()), YMM()
	VPXOR(sum, sum, sum)
	i := GP64()
	XORQ(i, i)
	Label("loop")
	VPADDD(binary(VPMULLD, load(Mem{Base: a, Index: i, Scale: 4}), Mem{Base: b, Index: i, Scale: 4}), sum, sum)
	ADDQ(U8(8), i)
	CMPQ(i, n)
	JLT(LabelRef("loop"))
	half, result := XMM(), GP32()
	VEXTRACTI128(U8(1), sum, half)
	VPADDD(sum.AsX(), half, half)
	VPHADDD(half, half, half)
	VPHADDD(half, half, half)
	VMOVD(half, result)
	Store(result, ReturnIndex(0))
	finish()
}

func sumPairs() {
	const cut, run = 30, 14 * 8 // the last run takes the ragged block as well
	masks := GLOBL("masks", RODATA|NOPTR)
	for i := range 16 {
		DATA(8*i, I64(i/8-1))
	}
	TEXT("sumPairsAVX2", NOSPLIT, "func(a, b []uint64) (lo, hi uint64)")
	Pragma("noescape")
	a, b, n, left, low := base("a"), base("b"), Load(Param("a").Len(), GP64()), GP64(), constant(1<<cut-1)
	var sums [3]vec
	var columns [4]vec
	zero := func(z []vec) {
		for i := range z {
			if z[i] == nil {
				z[i] = YMM()
			}
			VPXOR(z[i], z[i], z[i])
		}
	}
	split := func(x vec) [2]vec { return [2]vec{binary(VANDPD, x, low), binary(VPSRLQ, x, U8(cut))} }
	block := func(s, t vec) {
		y := split(t)
		for i, x := range split(s) {
			for j := range y {
				VPADDQ(binary(VPMULUDQ, x, y[j]), sums[i+j], sums[i+j])
			}
		}
	}
	zero(columns[:])
	zero(sums[:])

	// The ragged block at the end is read through a mask.
	whole, mask := GP64(), GP64()
	MOVQ(n, whole)
	ANDQ(I8(-8), whole)
	ANDQ(U8(7), n)
	NEGQ(n)
	LEAQ(masks, mask)
	var last [2][2]vec
	Label("run")
	MOVQ(U32(run), left)
	CMPQ(whole, left)
	CMOVQLT(whole, left)
	SUBQ(left, whole)
	TESTQ(left, left)
	JEQ(LabelRef("ragged"))
	Label("block")
	block(binary(VPADDQ, load(Mem{Base: a}), Mem{Base: b, Disp: 32}), binary(VPADDQ, load(Mem{Base: a, Disp: 32}), Mem{Base: b}))
	ADDQ(U8(64), a)
	ADDQ(U8(64), b)
	SUBQ(U8(8), left)
	JNE(LabelRef("block"))
	TESTQ(whole, whole)
	JEQ(LabelRef("ragged"))
	flush := func() {
		for i, sum := range sums {
			for j, part := range split(sum) {
				VPADDQ(part, columns[i+j], columns[i+j])
			}
		}
	}
	flush()
	zero(sums[:])
	JMP(LabelRef("run"))
	Label("ragged")
	for half := range 2 {
		m := load(Mem{Base: mask, Index: n, Scale: 8, Disp: 64 + 32*half})
		for v, at := range []Mem{{Base: a}, {Base: b}} {
			last[v][half] = YMM()
			VPMASKMOVQ(at.Offset(32*half), m, last[v][half])
		}
	}
	block(binary(VPADDQ, last[0][0], last[1][1]), binary(VPADDQ, last[0][1], last[1][0]))
	flush()

	var c [4]Op
	for i := 0; i < 4; i += 2 {
		pair, upper := binary(VPADDQ, binary(VPUNPCKLQDQ, columns[i], columns[i+1]), binary(VPUNPCKHQDQ, columns[i], columns[i+1])), XMM()
		VEXTRACTI128(U8(1), pair, upper)
		VPADDQ(pair.AsX(), upper, upper)
		c[i], c[i+1] = GP64(), GP64()
		VMOVQ(upper, c[i])
		VPEXTRQ(U8(1), upper, c[i+1])
	}
	lo, hi := GP64(), GP64()
	MOVQ(c[0], lo)
	MOVQ(c[3], hi)
	SHLQ(U8(3*cut-64), hi)
	for i := 1; i <= 2; i++ {
		over := GP64()
		MOVQ(c[i], over)
		SHRQ(U8(64-i*cut), over)
		SHLQ(U8(i*cut), c[i])
		ADDQ(c[i], lo)
		ADCQ(over, hi)
	}
	Store(lo, Return("lo"))
	Store(hi, Return("hi"))
	finish()
}
