package main

// The loops of ../vector.go, on four residues at once.

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { sets["vector"] = vectorKernels }

type vec = reg.VecVirtual

// A modulus holds p, 1/p and the rounding constant in every lane.
type modulus struct{ p, inverse, rounder vec }

// kernel starts a function whose last parameters are p and 1/p.
func kernel(name, params string) modulus {
	TEXT(name+"AVX2", NOSPLIT, "func("+params+", p, inverse float64)")
	Pragma("noescape")
	return modulus{scalar("p"), scalar("inverse"), constant(0x4338000000000000)}
}

func finish() { VZEROUPPER(); RET() }

func scalar(name string) vec {
	at, _ := Param(name).Resolve()
	return broadcast(at.Addr)
}

func constant(bits uint64) vec {
	r, x := GP64(), XMM()
	MOVQ(U64(bits), r)
	VMOVQ(r, x)
	return broadcast(x)
}

func base(name string) reg.Register { return Load(Param(name).Base(), GP64()) }

func broadcast(a Op) vec { z := YMM(); VBROADCASTSD(a, z); return z }
func load(a Op) vec      { z := YMM(); VMOVUPD(a, z); return z }

func binary(op func(...Op), a, b Op) vec { z := YMM(); op(b, a, z); return z }
func add(a, b Op) vec                    { return binary(VADDPD, a, b) }
func sub(a, b Op) vec                    { return binary(VSUBPD, a, b) }

// reduce overwrites x.
func (m modulus) reduce(x vec) vec {
	q := load(m.rounder)
	VFMADD231PD(m.inverse, x, q)
	VFNMADD231PD(m.p, sub(q, m.rounder), x)
	return x
}

// mul overwrites x.
func (m modulus) mul(x vec, w Op) vec {
	high := binary(VMULPD, x, w)
	VFMSUB132PD(w, high, x)
	return add(m.reduce(high), x)
}

// each runs body on every four elements of the named slices, which are as long
// as the first.
func each(body func(at ...Mem), names ...string) {
	i, n := GP64(), Load(Param(names[0]).Len(), GP64())
	var at []Mem
	for _, name := range names {
		at = append(at, Mem{Base: base(name), Index: i, Scale: 8})
	}
	XORQ(i, i)
	JMP(LabelRef("test"))
	Label("loop")
	body(at...)
	ADDQ(U8(4), i)
	Label("test")
	CMPQ(i, n)
	JLT(LabelRef("loop"))
	finish()
}

func (m modulus) forward(x [4]vec, w, left, right Op) [4]vec {
	a, b, c, d := m.reduce(x[0]), x[1], m.mul(x[2], w), m.mul(x[3], w)
	b, d = add(b, d), sub(b, d)
	a, c = add(a, c), sub(a, c)
	b, d = m.mul(b, left), m.mul(d, right)
	return [4]vec{add(a, b), sub(a, b), add(c, d), sub(c, d)}
}

func (m modulus) backward(x [4]vec, w, left, right Op) [4]vec {
	a, b := add(x[0], x[1]), m.mul(sub(x[0], x[1]), left)
	c, d := add(x[2], x[3]), m.mul(sub(x[2], x[3]), right)
	return [4]vec{m.reduce(add(a, c)), add(b, d), m.mul(sub(a, c), w), m.mul(sub(b, d), w)}
}

type butterfly func(m modulus, x [4]vec, w, left, right Op) [4]vec

// pass writes a pass over blocks of four quarters of at least four residues.
func pass(name string, step butterfly) {
	m := kernel(name, "x, roots []float64, node, quarter int")
	x, end, roots, children, quarter, third, stop := base("x"), GP64(), base("roots"), GP64(), GP64(), GP64(), GP64()
	LEAQ(Mem{Base: x, Index: Load(Param("x").Len(), GP64()), Scale: 8}, end)
	node := Load(Param("node"), GP64())
	LEAQ(Mem{Base: roots, Index: node, Scale: 8}, roots)
	LEAQ(Mem{Base: roots, Index: node, Scale: 8}, children)
	SHLQ(U8(3), Load(Param("quarter"), quarter))
	LEAQ(Mem{Base: quarter, Index: quarter, Scale: 2}, third)
	at := [4]Mem{{Base: x}, {Base: x, Index: quarter, Scale: 1}, {Base: x, Index: quarter, Scale: 2}, {Base: x, Index: third, Scale: 1}}
	Label("block")
	w, left, right := broadcast(Mem{Base: roots}), broadcast(Mem{Base: children}), broadcast(Mem{Base: children, Disp: 8})
	LEAQ(at[1], stop)
	Label("loop")
	for i, v := range step(m, [4]vec{load(at[0]), load(at[1]), load(at[2]), load(at[3])}, w, left, right) {
		VMOVUPD(v, at[i])
	}
	ADDQ(U8(32), x)
	CMPQ(x, stop)
	JCS(LabelRef("loop"))
	ADDQ(third, x)
	ADDQ(U8(8), roots)
	ADDQ(U8(16), children)
	CMPQ(x, end)
	JCS(LabelRef("block"))
	finish()
}

func transpose(x [4]vec) (z [4]vec) {
	low0, high0 := binary(VUNPCKLPD, x[0], x[1]), binary(VUNPCKHPD, x[0], x[1])
	low1, high1 := binary(VUNPCKLPD, x[2], x[3]), binary(VUNPCKHPD, x[2], x[3])
	for i := range z {
		z[i] = YMM()
	}
	VINSERTF128(U8(1), low1.AsX(), low0, z[0])
	VINSERTF128(U8(1), high1.AsX(), high0, z[1])
	VPERM2F128(U8(0x31), low1, low0, z[2])
	VPERM2F128(U8(0x31), high1, high0, z[3])
	return z
}

// leaves writes the pass over blocks of four, which takes a block to a lane.
func leaves(name string, step butterfly) {
	m := kernel(name, "x, roots []float64, node int")
	x, n, roots, children := base("x"), Load(Param("x").Len(), GP64()), base("roots"), GP64()
	node := Load(Param("node"), GP64())
	LEAQ(Mem{Base: roots, Index: node, Scale: 8}, roots)
	LEAQ(Mem{Base: roots, Index: node, Scale: 8}, children)
	Label("loop")
	pairs := load(Mem{Base: children})
	left, right := binary(VUNPCKLPD, pairs, Mem{Base: children, Disp: 32}), binary(VUNPCKHPD, pairs, Mem{Base: children, Disp: 32})
	VPERMPD(U8(0xd8), left, left)
	VPERMPD(U8(0xd8), right, right)
	var v [4]vec
	for i := range v {
		v[i] = load(Mem{Base: x, Disp: 32 * i})
	}
	for i, v := range step(m, v, Mem{Base: roots}, left, right) {
		VMOVUPD(v, Mem{Base: x, Disp: 32 * i})
	}
	ADDQ(U32(128), x)
	ADDQ(U8(32), roots)
	ADDQ(U8(64), children)
	SUBQ(U8(16), n)
	JGT(LabelRef("loop"))
	finish()
}

// addRadix is radix.add, of ../primes.go.
func addRadix() {
	TEXT("addRadixAMD64", NOSPLIT, "func(z *uint, n int, table *uint64, digits []uint64, residues *float64, stride int)")
	Pragma("noescape")
	end, count, residue, stride, offset := base("digits"), Load(Param("digits").Len(), GP64()), param("residues"), param("stride"), GP64()
	MOVQ(U64(1<<49), offset)
	Label("digit")
	VCVTTSD2SIQ(Mem{Base: residue}, reg.RAX)
	ADDQ(offset, reg.RAX)
	MOVQ(reg.RAX, Mem{Base: end})
	ADDQ(U8(8), end)
	LEAQ(Mem{Base: residue, Index: stride, Scale: 8}, residue)
	DECQ(count)
	JNE(LabelRef("digit"))

	z, n, table, lo, hi, i := param("z"), param("n"), param("table"), GP64(), GP64(), GP64()
	XORQ(hi, hi)
	Label("column")
	MOVQ(hi, lo)
	XORQ(hi, hi)
	for _, word := range []Mem{{Base: z}, {Base: table}} {
		ADDQ(word, lo)
		ADCQ(U8(0), hi)
	}
	MOVQ(Mem{Base: table, Disp: 8}, i)
	LEAQ(Mem{Base: table, Index: i, Scale: 8, Disp: 16}, table)
	NEGQ(i)
	JEQ(LabelRef("store"))
	Label("product")
	MOVQ(Mem{Base: end, Index: i, Scale: 8}, reg.RAX)
	MULQ(Mem{Base: table, Index: i, Scale: 8})
	ADDQ(reg.RAX, lo)
	ADCQ(reg.RDX, hi)
	INCQ(i)
	JNE(LabelRef("product"))
	Label("store")
	MOVQ(lo, Mem{Base: z})
	ADDQ(U8(8), z)
	DECQ(n)
	JNE(LabelRef("column"))
	RET()
}

func vectorKernels() {
	addRadix()
	pass("forward4", modulus.forward)
	pass("backward4", modulus.backward)
	leaves("forwardLeaves", func(m modulus, x [4]vec, w, left, right Op) [4]vec { return m.forward(transpose(x), w, left, right) })
	leaves("backwardLeaves", func(m modulus, x [4]vec, w, left, right Op) [4]vec { return transpose(m.backward(x, w, left, right)) })

	m, w := kernel("forward2", "x, y []float64, w float64"), scalar("w")
	each(func(at ...Mem) {
		a, b := m.reduce(load(at[0])), m.mul(load(at[1]), w)
		VMOVUPD(add(a, b), at[0])
		VMOVUPD(sub(a, b), at[1])
	}, "x", "y")

	m, w = kernel("backward2", "x, y []float64, w float64"), scalar("w")
	each(func(at ...Mem) {
		a, b := load(at[0]), load(at[1])
		VMOVUPD(m.reduce(add(a, b)), at[0])
		VMOVUPD(m.mul(sub(a, b), w), at[1])
	}, "x", "y")

	m = kernel("times", "z, x, y []float64")
	each(func(at ...Mem) { VMOVUPD(m.mul(load(at[1]), load(at[2])), at[0]) }, "z", "x", "y")

	m, w = kernel("scale", "z, x []float64, w float64"), scalar("w")
	each(func(at ...Mem) { VMOVUPD(m.reduce(m.mul(load(at[1]), w)), at[0]) }, "z", "x")

	m, w = kernel("addScaled", "z, x, y []float64, w float64"), scalar("w")
	each(func(at ...Mem) { VMOVUPD(m.reduce(add(m.mul(load(at[2]), w), at[1])), at[0]) }, "z", "x", "y")

	// A word below 2⁵² is the low bits of itself plus 2⁵², as a float.
	m, w = kernel("addMul", "z, x []uint64, w float64"), scalar("w")
	offset, zero := constant(0x4330000000000000), constant(0)
	float := func(at Mem) vec { return sub(binary(VORPD, offset, at), offset) }
	each(func(at ...Mem) {
		r, negative := m.reduce(add(m.mul(float(at[1]), w), float(at[0]))), YMM()
		VCMPPD(U8(1), zero, r, negative)
		VMOVUPD(binary(VXORPD, add(add(r, offset), binary(VANDPD, negative, m.p)), offset), at[0])
	}, "z", "x")
}
