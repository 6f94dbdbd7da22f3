package modp

// The same sparse elimination is often wanted for many primes, or at many points.
// A row's indices are then read once for eight residues, which fill a cache line
// and two vectors. The residues are floats, as in vector.go.

import (
	"math"
	"math/big"
	"math/bits"
)

//go:generate go run -C gen . -set lanes -pkg modp -out ../lanes_amd64.s -stubs ../lanes_amd64.go

// Width is the number of lanes.
const Width = 8

// Lanes are a residue for each of Width fields, or a sum of such residues that has
// not been reduced. Zero is zero.
type Lanes = [Width]float64

// Fields has a field for each lane. They need not differ.
type Fields struct {
	// The primes, their reciprocals, and the bits of each p − 2 with bit FastBits − 1
	// on top. The assembly knows this layout.
	table [3]Lanes
	p     [Width]Field
	small int64 // numbers up to this size are their own residues
}

// LaneBits is the length of the longest primes with which a sum of so many terms
// needs no reduction.
func LaneBits(terms int) int { return min(FastBits, 53-bits.Len(uint(terms))) }

// NewFields takes primes of at most [FastBits] bits.
func NewFields(primes [Width]Field) *Fields {
	f := &Fields{p: primes, small: 1 << FastBits}
	for l, p := range primes {
		f.table[0][l], f.table[1][l] = float64(p), 1/float64(p)
		f.table[2][l] = math.Float64frombits(uint64(p-2) << (64 - FastBits))
		f.small = min(f.small, int64(p/2))
	}
	return f
}

func (f *Fields) lane(l int) modulus { return modulus{f.table[0][l], f.table[1][l]} }

// Set sets z to the residues of x.
func (f *Fields) Set(z *Lanes, x *big.Int) {
	if v := x.Int64(); x.IsInt64() && -f.small <= v && v <= f.small {
		w := float64(v)
		*z = Lanes{w, w, w, w, w, w, w, w}
		return
	}
	for l, p := range f.p {
		if l > 0 && p == f.p[l-1] {
			z[l] = z[l-1]
		} else {
			f.SetLane(z, l, p.Reduce(x.Sign() < 0, x.Bits()))
		}
	}
}

// SetLane sets one lane of z to an element of its field.
func (f *Fields) SetLane(z *Lanes, l int, x uint64) { z[l] = f.p[l].balanced(x) }

// Lane returns one lane of x, which is reduced, as an element of its field.
func (f *Fields) Lane(x *Lanes, l int) uint64 { return f.p[l].Signed(int64(x[l])) }

// AddMul adds m·x[k] to z[at[k]] for each k. Only x need be reduced.
func (f *Fields) AddMul(z []Lanes, at []int32, x []Lanes, m *Lanes) {
	if x = x[:len(at)]; hasAVX2 {
		addMulLanesAVX2(z, at, x, m, &f.table)
		return
	}
	for l := range Width {
		p := f.lane(l)
		w := p.reduce(m[l])
		for k, j := range at {
			z[j][l] += p.mul(x[k][l], w)
		}
	}
}

// Take sets z[k] to m·x[at[k]], reduced, and clears x[at[k]], for each k.
func (f *Fields) Take(z []Lanes, at []int32, x []Lanes, m *Lanes) {
	if z = z[:len(at)]; hasAVX2 {
		takeLanesAVX2(z, at, x, m, &f.table)
		return
	}
	for l := range Width {
		p := f.lane(l)
		w := p.reduce(m[l])
		for k, j := range at {
			z[k][l], x[j][l] = p.reduce(p.mul(p.reduce(x[j][l]), w)), 0
		}
	}
}

// Dot sets z to the sum of x[k]·y[at[k]]. All three are reduced.
func (f *Fields) Dot(z *Lanes, at []int32, x, y []Lanes) {
	if x = x[:len(at)]; hasAVX2 {
		dotLanesAVX2(z, at, x, y, &f.table)
		return
	}
	for l := range Width {
		p, sum := f.lane(l), 0.0
		for k, j := range at {
			sum = p.reduce(sum + p.mul(x[k][l], y[j][l]))
		}
		z[l] = sum
	}
}

// Mul multiplies z by x, and reduces it. Neither need be reduced.
func (f *Fields) Mul(z, x *Lanes) {
	product := [...]Lanes{{}, *z}
	f.Take(product[:], []int32{1}, product[:], x)
	*z = product[0]
}

// Inv replaces z by its reduced inverse, or by 0 in a lane where it has none.
func (f *Fields) Inv(z *Lanes) {
	if hasAVX2 {
		invLanesAVX2(z, &f.table) // by Fermat's theorem, which needs no branch
		return
	}
	for l, p := range f.p {
		if z[l] = f.lane(l).reduce(z[l]); z[l] != 0 {
			f.SetLane(z, l, p.Inv(f.Lane(z, l)))
		}
	}
}
