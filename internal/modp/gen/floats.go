package main

// The loops of ../floats.go.

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

func init() { sets["floats"] = floatKernels }

// floatKernel writes a loop that stores step(z, x, c) in z.
func floatKernel(name string, step func(m modulus, z func() vec, x, c vec) vec) {
	m := kernel(name, "z, x, c []float64")
	i, j, n, whole, period := GP64(), GP64(), Load(Param("z").Len(), GP64()), GP64(), Load(Param("c").Len(), GP64())
	z, x, c := Mem{Base: base("z"), Index: i, Scale: 8}, Mem{Base: base("x"), Index: i, Scale: 8}, Mem{Base: base("c"), Index: j, Scale: 8}
	loop := func(label string, end Op, by uint8, body func()) {
		JMP(LabelRef(label + "Test"))
		Label(label)
		body()
		ADDQ(U8(by), i)
		Label(label + "Test")
		CMPQ(i, end)
		JLT(LabelRef(label))
	}
	zero := GP64()
	XORQ(zero, zero)
	XORQ(i, i)
	XORQ(j, j)
	MOVQ(n, whole)
	ANDQ(I8(-4), whole)
	CMPQ(period, U8(1))
	JEQ(LabelRef("scalar"))
	loop("lanes", whole, 4, func() {
		VMOVUPD(step(m, func() vec { return load(z) }, load(x), load(c)), z)
		ADDQ(U8(4), j)
		CMPQ(j, period)
		CMOVQEQ(zero, j)
	})
	finish()
	Label("scalar")
	w := broadcast(c)
	loop("fours", whole, 4, func() { VMOVUPD(step(m, func() vec { return load(z) }, load(x), w), z) })
	loop("ones", n, 1, func() { VMOVSD(step(m, func() vec { return broadcast(z) }, broadcast(x), w).AsX(), z) })
	finish()
}

func eliminateKernel() {
	m, a, b, c := kernel("floatEliminate", "z, x []float64, a, b, c float64"), scalar("a"), scalar("b"), scalar("c")
	i := Load(Param("z").Len(), GP64())
	z, x := Mem{Base: base("z"), Index: i, Scale: 8}, Mem{Base: base("x"), Index: i, Scale: 8}
	loop := func(label string, by uint8, get func(Op) vec, put func(vec)) {
		JMP(LabelRef(label + "Test"))
		Label(label)
		sum := binary(VMULPD, a, get(z))
		VFNMADD231PD(get(x.Offset(8)), b, sum)
		VFNMADD231PD(get(x), c, sum)
		put(m.reduce(sum))
		Label(label + "Test")
		SUBQ(U8(by), i)
		JGE(LabelRef(label))
		ADDQ(U8(by), i)
	}
	// From the top down, since the next step starts from the top.
	loop("fours", 4, load, func(v vec) { VMOVUPD(v, z) })
	loop("ones", 1, broadcast, func(v vec) { VMOVSD(v.AsX(), z) })
	finish()
}

func floatKernels() {
	eliminateKernel()
	floatKernel("floatMul", func(m modulus, _ func() vec, x, c vec) vec { return m.mul(x, c) })
	floatKernel("floatMulAdd", func(m modulus, load func() vec, x, c vec) vec {
		z, high := load(), binary(VMULPD, x, c)
		VFMSUB132PD(c, high, x)
		q := add(high, z)
		VFMADD132PD(m.inverse, m.rounder, q)
		VFNMADD231PD(m.p, sub(q, m.rounder), high)
		return add(high, add(x, z))
	})
	floatKernel("floatMulSub", func(m modulus, load func() vec, x, c vec) vec {
		z, high := load(), binary(VMULPD, x, c)
		VFMSUB132PD(c, high, x)
		q := sub(z, high)
		VFMADD132PD(m.inverse, m.rounder, q)
		VFMADD231PD(m.p, sub(q, m.rounder), high)
		return sub(sub(z, x), high)
	})
}
