package modp

// Residues as floats, which are exact: nothing here is approximate but the
// choice among equivalent residues.
//
// For integers x and w, let h be x·w rounded. A fused multiply-add gives the
// error x·w − h exactly, and another gives h − q·p exactly, where q is h/p
// rounded to an integer. Their sum is a residue of x·w. With p < 2⁴⁹, |w| ≤ p/2
// and |x| ≤ k·p for k ≤ 8, its size is at most (1/2 + k/16)·p.
//
// Every loop takes and leaves residues of size at most 2p, in vectors whose
// length is a multiple of 4. Roots and factors w have size at most p/2.

import (
	"math"

	"golang.org/x/sys/cpu"
)

// hasAVX2 is a variable so that tests can run the portable loops too.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// FastBits is the length of the longest prime that the vector loops take.
const FastBits = 49

// Adding rounder to a number of size below 2⁵¹ leaves no bits for a fraction.
const rounder = 3 << 51

type modulus struct{ p, inverse float64 }

func newModulus(p Field) modulus { return modulus{float64(p), 1 / float64(p)} }

// reduce returns a residue of size at most p/2, or a hair more.
func (m modulus) reduce(x float64) float64 {
	return math.FMA(rounder-math.FMA(x, m.inverse, rounder), m.p, x)
}

func (m modulus) mul(x, w float64) float64 {
	high := float64(x * w) // the conversion forbids the compiler to fuse it
	return m.reduce(high) + math.FMA(x, w, -high)
}

// split is two levels of the transform, at a node and its children.
func (m modulus) split(a, b, c, d float64, roots []float64, node int) (_, _, _, _ float64) {
	a, c, d = m.reduce(a), m.mul(c, roots[node]), m.mul(d, roots[node])
	a, b, c, d = a+c, m.mul(b+d, roots[2*node]), a-c, m.mul(b-d, roots[2*node+1])
	return a + b, a - b, c + d, c - d
}

// join undoes split, times 4, given the inverse roots.
func (m modulus) join(a, b, c, d float64, roots []float64, node int) (_, _, _, _ float64) {
	a, b, c, d = a+b, m.mul(a-b, roots[2*node]), c+d, m.mul(c-d, roots[2*node+1])
	return m.reduce(a + c), b + d, m.mul(a-c, roots[node]), m.mul(b-d, roots[node])
}

// forward4 splits each block of four quarters, the first at the given node.
// Quarters of 1 leave each 16 results transposed, as the vector loop finds them.
func (m modulus) forward4(x, roots []float64, node, quarter int) {
	switch {
	case hasAVX2 && quarter == 1:
		forwardLeavesAVX2(x, roots, node, m.p, m.inverse)
	case hasAVX2:
		forward4AVX2(x, roots, node, quarter, m.p, m.inverse)
	default:
		for y, q := x, quarter; len(y) > 0; y, node = y[4*q:], node+1 {
			for i := range q {
				y[i], y[i+q], y[i+2*q], y[i+3*q] = m.split(y[i], y[i+q], y[i+2*q], y[i+3*q], roots, node)
			}
		}
		if quarter == 1 {
			transpose(x)
		}
	}
}

// backward4 undoes forward4, times 4.
func (m modulus) backward4(x, roots []float64, node, quarter int) {
	switch {
	case hasAVX2 && quarter == 1:
		backwardLeavesAVX2(x, roots, node, m.p, m.inverse)
	case hasAVX2:
		backward4AVX2(x, roots, node, quarter, m.p, m.inverse)
	default:
		if quarter == 1 {
			transpose(x)
		}
		for y, q := x, quarter; len(y) > 0; y, node = y[4*q:], node+1 {
			for i := range q {
				y[i], y[i+q], y[i+2*q], y[i+3*q] = m.join(y[i], y[i+q], y[i+2*q], y[i+3*q], roots, node)
			}
		}
	}
}

func transpose(x []float64) {
	for ; len(x) >= 16; x = x[16:] {
		x[1], x[2], x[3], x[6], x[7], x[11], x[4], x[8], x[12], x[9], x[13], x[14] =
			x[4], x[8], x[12], x[9], x[13], x[14], x[1], x[2], x[3], x[6], x[7], x[11]
	}
}

// forward2 sets x and y to x + w·y and x − w·y.
func (m modulus) forward2(x, y []float64, w float64) {
	if y = y[:len(x)]; hasAVX2 {
		forward2AVX2(x, y, w, m.p, m.inverse)
		return
	}
	for i := range x {
		a, b := m.reduce(x[i]), m.mul(y[i], w)
		x[i], y[i] = a+b, a-b
	}
}

// backward2 sets x and y to x + y and w·(x − y).
func (m modulus) backward2(x, y []float64, w float64) {
	if y = y[:len(x)]; hasAVX2 {
		backward2AVX2(x, y, w, m.p, m.inverse)
		return
	}
	for i := range x {
		x[i], y[i] = m.reduce(x[i]+y[i]), m.mul(x[i]-y[i], w)
	}
}

// times sets z to x·y, element by element.
func (m modulus) times(z, x, y []float64) {
	if x, y = x[:len(z)], y[:len(z)]; hasAVX2 {
		timesAVX2(z, x, y, m.p, m.inverse)
		return
	}
	for i := range z {
		z[i] = m.mul(x[i], y[i])
	}
}

// scale sets z to w·x, reduced.
func (m modulus) scale(z, x []float64, w float64) {
	if x = x[:len(z)]; hasAVX2 {
		scaleAVX2(z, x, w, m.p, m.inverse)
		return
	}
	for i := range z {
		z[i] = m.reduce(m.mul(x[i], w))
	}
}

// addScaled sets z to x + w·y, reduced.
func (m modulus) addScaled(z, x, y []float64, w float64) {
	if x, y = x[:len(z)], y[:len(z)]; hasAVX2 {
		addScaledAVX2(z, x, y, w, m.p, m.inverse)
		return
	}
	for i := range z {
		z[i] = m.reduce(m.mul(y[i], w) + x[i])
	}
}
