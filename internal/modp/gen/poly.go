package main

// The loops of poly/kernels.go.

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { sets["poly"] = func() { addMulWords(); addProducts() } }

func param(name string) reg.Register { return Load(Param(name), GP64()) }

// unrolled runs body on n elements, four at a time and then singly.
func unrolled(n reg.Register, body func(count int)) {
	for _, loop := range []struct {
		name  string
		count int
	}{{"fours", 4}, {"ones", 1}} {
		JMP(LabelRef(loop.name + "_test"))
		Label(loop.name)
		body(loop.count)
		SUBQ(U8(loop.count), n)
		Label(loop.name + "_test")
		CMPQ(n, U8(loop.count))
		JGE(LabelRef(loop.name))
	}
}

func addMulWords() {
	TEXT("addMulWordsADX", NOSPLIT, "func(z, x *uint, n int, y uint) uint")
	Pragma("noescape")
	z, x, n, carry, zero := param("z"), param("x"), param("n"), GP64(), GP64()
	Load(Param("y"), reg.RDX)
	XORQ(carry, carry)
	unrolled(n, func(count int) {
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
	Store(carry, ReturnIndex(0))
	RET()
}

// A digit is two words: the offset of its slot in bytes, and its signed value.
func addProducts() {
	TEXT("addProductsAMD64", NOSPLIT, "func(sums *uint64, a *uint, m int, b *uint, n int)")
	Pragma("noescape")
	a, m, x := param("a"), param("m"), GP64()
	Label("row")
	row, b, n := param("sums"), param("b"), param("n")
	ADDQ(Mem{Base: a}, row)
	MOVQ(Mem{Base: a, Disp: 8}, x)
	unrolled(n, func(count int) {
		for i := range count {
			at := GP64()
			MOVQ(Mem{Base: b, Disp: 16 * i}, at)
			MOVQ(Mem{Base: b, Disp: 16*i + 8}, reg.RAX)
			IMULQ(x)
			ADDQ(reg.RAX, Mem{Base: row, Index: at, Scale: 1})
			ADCQ(reg.RDX, Mem{Base: row, Index: at, Scale: 1, Disp: 8})
		}
		ADDQ(U8(16*count), b)
	})
	ADDQ(U8(16), a)
	DECQ(m)
	JNE(LabelRef("row"))
	RET()
}
