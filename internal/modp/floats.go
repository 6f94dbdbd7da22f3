package modp

//go:generate go run -C gen . -set floats -pkg modp -out ../floats_amd64.s -stubs ../floats_amd64.go

import (
	"math"
	"sync"
)

// Floats is a field of at most [FastBits] bits whose elements stay as the floats
// of vector.go, for work that is mostly in vector loops. Each has size at most
// 0.7p, so only 0 stands for zero.
//
// A loop's factor c is one element, or else a multiple of 4 of them that repeats
// along the vector: one for each of several problems that advance together.
type Floats struct {
	Field
	modulus
}

// NewFloats returns the field modulo p.
func NewFloats(p Field) *Floats { return &Floats{p, newModulus(p)} }

// Float returns the element for a residue from 0 to p − 1.
func (l *Floats) Float(a uint64) float64 { return l.balanced(a) }

// Residue undoes Float.
func (l *Floats) Residue(x float64) uint64 { return l.Signed(int64(x)) }

// Times returns x·y.
func (l *Floats) Times(x, y float64) float64 { return l.mul(x, y) }

// Balance returns the element for an integer.
func (l *Floats) Balance(x float64) float64 { return l.reduce(x) }

// Inverse returns 1/x, for x other than 0.
func (l *Floats) Inverse(x float64) float64 { return l.balanced(l.Inv(l.Residue(x))) }

// Scale sets z to x·c.
func (l *Floats) Scale(z, x, c []float64) {
	if x = x[:len(z)]; hasAVX2 {
		floatMulAVX2(z, x, c, l.p, l.inverse)
		return
	}
	for i := 0; i < len(z); i += len(c) {
		for j, w := range c[:min(len(c), len(z)-i)] {
			z[i+j] = l.mul(x[i+j], w)
		}
	}
}

// AddScaled adds x·c to the first len(x) elements of z.
func (l *Floats) AddScaled(z, x, c []float64) {
	if z = z[:len(x)]; hasAVX2 {
		floatMulAddAVX2(z, x, c, l.p, l.inverse)
	} else {
		l.accumulate(z, x, c, 1)
	}
}

// SubScaled takes x·c from the first len(x) elements of z.
func (l *Floats) SubScaled(z, x, c []float64) {
	if z = z[:len(x)]; hasAVX2 {
		floatMulSubAVX2(z, x, c, l.p, l.inverse)
	} else {
		l.accumulate(z, x, c, -1)
	}
}

func (l *Floats) accumulate(z, x, c []float64, sign float64) {
	for i := 0; i < len(z); i += len(c) {
		for j, w := range c[:min(len(c), len(z)-i)] {
			z[i+j] = l.reduce(l.mul(x[i+j], sign*w) + z[i+j])
		}
	}
}

// ShortPrime is a prime small enough that a float holds a sum of three products.
const ShortPrime = 1<<26 - 5

// Eliminate sets z[i] to a·z[i] − b·x[i+1] − c·x[i], for a prime up to [ShortPrime].
func (l *Floats) Eliminate(z, x []float64, a, b, c float64) {
	if x = x[:len(z)+1]; hasAVX2 {
		floatEliminateAVX2(z, x, a, b, c, l.p, l.inverse)
		return
	}
	for i := range z {
		z[i] = l.reduce(a*z[i] - b*x[i+1] - c*x[i])
	}
}

// Invert replaces each element by its inverse, unless one is 0.
func (l *Floats) Invert(x []float64) bool {
	var room [64]float64
	p := prime{Field: l.Field, modulus: l.modulus}
	return p.invert(x, append(room[:0], make([]float64, len(x))...))
}

// RootOrder is the order of a [Fourier] field's root of unity.
const RootOrder = maxPoints

// A Fourier is the field of one of the transform's primes.
type Fourier struct {
	Floats
	prime *prime
}

// NewFourier returns the field of the i-th prime, from 0.
func NewFourier(i int) *Fourier {
	p := firstPrimes(i + 1)[i]
	return &Fourier{Floats{p.Field, p.modulus}, p}
}

// Root returns the root of unity to the power e.
func (f *Fourier) Root(e int) float64 { return f.balanced(f.Pow(f.prime.root, uint64(e))) }

// A Transform takes Size coefficients, a power of two, to their polynomial's
// values at so many Points, which are roots of unity of that order.
type Transform struct {
	Size, Points int
	field        *Fourier
	tree         *transform
	overSize     float64
}

// Transform returns one with at least so many points.
func (f *Fourier) Transform(length int) Transform {
	n, m := points(length)
	var room []float64
	if n > keptPoints {
		room = make([]float64, n)
	}
	return Transform{n, m, f, f.prime.transform(n, room), -float64(uint64(f.Field) / uint64(n))}
}

// Forward turns x[:Size] into values, and returns them.
func (t *Transform) Forward(x []float64) []float64 {
	t.tree.forward(x[:t.Size], 0, t.Points)
	t.field.scale(x[:t.Points], x, 1)
	return x[:t.Points]
}

// Backward turns values into coefficients, and returns them. It needs room for Size.
func (t *Transform) Backward(x []float64) []float64 {
	clear(x[t.Points:t.Size])
	t.tree.backward(x[:t.Size], 0, t.Points)
	t.field.scale(x[:t.Points], x, t.overSize)
	return x[:t.Points]
}

// A logarithm is found in two halves of logBits, each in a table (Pohlig and Hellman).
const logBits = 14

type logTable struct {
	logs     map[uint64]int // of the powers of root^(2^logBits)
	inverses []float64      // of the powers of root
}

var logTables sync.Map // for each *prime

func (f *Fourier) logTable() *logTable {
	if t, ok := logTables.Load(f.prime); ok {
		return t.(*logTable)
	}
	t := &logTable{make(map[uint64]int, 1<<logBits), make([]float64, 1<<logBits)}
	step, back := f.Root(1<<logBits), f.Root(RootOrder-1)
	for e, power, inverse := 0, 1.0, 1.0; e < 1<<logBits; e++ {
		t.logs[f.Residue(power)], t.inverses[e] = e, inverse
		power, inverse = f.mul(power, step), f.mul(inverse, back)
	}
	logTables.Store(f.prime, t)
	return t
}

// Logs returns, for each element of x, the e with Root(e) equal to it, or
// [math.MaxInt] if there is none.
func (f *Fourier) Logs(x []float64) []int {
	t, logs, raised := f.logTable(), make([]int, len(x)), make([]float64, (len(x)+3)&^3)
	copy(raised, x)
	for range logBits {
		f.Scale(raised, raised, raised)
	}
	for i := range logs {
		if low, ok := t.logs[f.Residue(raised[i])]; ok {
			logs[i] = low + t.logs[f.Residue(f.mul(x[i], t.inverses[low]))]<<logBits
		} else {
			logs[i] = math.MaxInt
		}
	}
	return logs
}
