package main

// The loops of ../lanes.go. Each Lanes is two vectors.

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() { sets["lanes"] = laneKernels }

const fastBits = 49

// The parameters are described by their layout, which keeps the generator from
// depending on the package that it writes.
const (
	lanes  = "[8]float64"
	fields = "[3][8]float64" // p, 1/p and the exponent
)

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

// laneKernel starts a function whose last parameter is the fields.
func laneKernel(name, params string) (halves [2]modulus, f Mem) {
	TEXT(name+"LanesAVX2", NOSPLIT, "func("+params+", f *"+fields+")")
	Pragma("noescape")
	f, rounder := pointer("f"), constant(0x4338000000000000)
	for h := range halves {
		halves[h] = modulus{load(f.Offset(32 * h)), load(f.Offset(64 + 32*h)), rounder}
	}
	return halves, f
}

// eachIndex runs body on both halves of inOrder[k] and indexed[at[k]], for each k.
func eachIndex(inOrder, indexed string, body func(h int, next, picked Mem)) {
	next, table, at, n, j := base(inOrder), base(indexed), base("at"), Load(Param("at").Len(), GP64()), GP64()
	JMP(LabelRef("test"))
	Label("loop")
	MOVLQSX(Mem{Base: at}, j)
	SHLQ(U8(6), j)
	for h := range 2 {
		body(h, Mem{Base: next, Disp: 32 * h}, Mem{Base: table, Index: j, Scale: 1, Disp: 32 * h})
	}
	ADDQ(U8(64), next)
	ADDQ(U8(4), at)
	Label("test")
	DECQ(n.(reg.GPVirtual))
	JGE(LabelRef("loop"))
}

func reduced(m [2]modulus, x Mem) [2]vec {
	return [2]vec{m[0].reduce(load(x)), m[1].reduce(load(x.Offset(32)))}
}

func zero() vec { z := YMM(); VXORPD(z, z, z); return z }

func laneKernels() {
	const scatter = "z []" + lanes + ", at []int32, x []" + lanes + ", m *" + lanes
	m, _ := laneKernel("addMul", scatter)
	w := reduced(m, pointer("m"))
	eachIndex("x", "z", func(h int, x, z Mem) { VMOVUPD(add(m[h].mul(load(x), w[h]), z), z) })
	finish()

	m, _ = laneKernel("take", scatter)
	w, none := reduced(m, pointer("m")), zero()
	eachIndex("z", "x", func(h int, z, x Mem) {
		VMOVUPD(m[h].reduce(m[h].mul(m[h].reduce(load(x)), w[h])), z)
		VMOVUPD(none, x)
	})
	finish()

	m, _ = laneKernel("dot", "z *"+lanes+", at []int32, x, y []"+lanes)
	sum := [2]vec{zero(), zero()}
	eachIndex("x", "y", func(h int, x, y Mem) {
		VADDPD(m[h].mul(load(x), y), sum[h], sum[h])
		m[h].reduce(sum[h])
	})
	z := pointer("z")
	VMOVUPD(sum[0], z)
	VMOVUPD(sum[1], z.Offset(32))
	finish()

	// From the exponent's low bit up, so that squares and products overlap. Both
	// stay below 0.6p without being reduced again.
	m, f := laneKernel("inv", "z *"+lanes)
	z = pointer("z")
	square, power, shift := reduced(m, z), [2]vec{constant(0x3ff0000000000000), constant(0x3ff0000000000000)}, GP64()
	MOVQ(U32(fastBits-1), shift)
	Label("loop")
	for h := range 2 {
		count, bit := XMM(), load(f.Offset(128+32*h))
		VMOVQ(shift, count)
		VPSLLQ(count, bit, bit)
		VBLENDVPD(bit, m[h].mul(load(power[h]), square[h]), power[h], power[h])
		VMOVUPD(m[h].mul(load(square[h]), square[h]), square[h])
	}
	DECQ(shift)
	JGE(LabelRef("loop"))
	for h := range 2 {
		VMOVUPD(m[h].reduce(power[h]), z.Offset(32*h))
	}
	finish()
}
