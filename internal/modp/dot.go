package modp

//go:generate go run -C gen . -set dot -pkg modp -out ../dot_amd64.s -stubs ../dot_amd64.go

// Factoring a dense matrix and solving with it are all dot products. Winograd's
// identity
//
//	a₀b₀ + a₄b₄ = (a₀ + b₄)(a₄ + b₀) − a₀a₄ − b₀b₄
//
// halves their multiplications, since the last two terms belong to one vector
// each, and every vector is used many times (BenchmarkDot). Each of the first four
// places in a block of eight is paired with the one four later, or with 0 past the end.

import "math/bits"

// PairedBits is the length of the longest entry of a [Paired].
const PairedBits = 58

// A Wide is a natural number of three words.
type Wide struct{ Lo, Hi, Top uint64 }

// Add returns w + v.
func (w Wide) Add(v Wide) Wide {
	lo, carry := bits.Add64(w.Lo, v.Lo, 0)
	hi, carry := bits.Add64(w.Hi, v.Hi, carry)
	return Wide{lo, hi, w.Top + v.Top + carry}
}

func (w Wide) sub(v Wide) Wide {
	lo, borrow := bits.Sub64(w.Lo, v.Lo, 0)
	hi, borrow := bits.Sub64(w.Hi, v.Hi, borrow)
	return Wide{lo, hi, w.Top - v.Top - borrow}
}

// Cut returns the low PairedBits bits of w, and the rest.
func (w Wide) Cut() (uint64, Wide) {
	const k = PairedBits
	return w.Lo % (1 << k), Wide{w.Lo>>k | w.Hi<<(64-k), w.Hi>>k | w.Top<<(64-k), w.Top >> k}
}

// Mod returns the residue of w, whose top word is less than p.
func (w Wide) Mod(p Field) uint64 {
	if w.Top != 0 || w.Hi >= uint64(p) {
		_, w.Hi = bits.Div64(w.Top, w.Hi, uint64(p))
	}
	_, r := bits.Div64(w.Hi, w.Lo, uint64(p))
	return r
}

// A Paired is a vector that is ready for many dot products.
type Paired struct {
	values []uint64
	own    Wide // v₀v₄ + v₁v₅ + …
}

// NewPaired returns a vector of the values, which grows into their spare capacity.
func NewPaired(values []uint64) Paired {
	v := Paired{values: values[:0]}
	for _, value := range values {
		v.Push(value)
	}
	return v
}

// Push appends an entry.
func (v *Paired) Push(value uint64) {
	if n := len(v.values); n&4 != 0 {
		hi, lo := bits.Mul64(v.values[n-4], value)
		v.own = v.own.Add(Wide{lo, hi, 0})
	}
	v.values = append(v.values, value)
}

// Dot returns the exact dot product with a vector of the same length.
func (v *Paired) Dot(u *Paired) (sum Wide) {
	a, b := v.values, u.values[:len(v.values)]
	for ; len(a) > mostPairs; a, b = a[mostPairs:], b[mostPairs:] {
		sum = sum.Add(sumPairs(a[:mostPairs], b))
	}
	return sum.Add(sumPairs(a, b)).sub(v.own).sub(u.own)
}

// WrappingDot returns the dot product of two vectors of one length, modulo 2³².
func WrappingDot(a, b []uint32) (sum uint32) {
	b = b[:len(a)]
	if n := len(a) &^ 7; hasAVX2 && n > 0 {
		sum, a, b = wrappingDotAVX2(a[:n], b), a[n:], b[n:]
	}
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum += a[0]*b[0] + a[1]*b[1] + a[2]*b[2] + a[3]*b[3]
	}
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// mostPairs is the longest vector whose products of sums add up within two words.
const mostPairs = 2 << (128 - 2*(PairedBits+1))

func sumPairs(a, b []uint64) (w Wide) {
	if hasAVX2 {
		w.Lo, w.Hi = sumPairsAVX2(a, b)
		return w
	}
	add := func(x, y uint64) {
		hi, lo := bits.Mul64(x, y)
		var carry uint64
		w.Lo, carry = bits.Add64(w.Lo, lo, 0)
		w.Hi, _ = bits.Add64(w.Hi, hi, carry)
	}
	for b = b[:len(a)]; len(a) >= 8 && len(b) >= 8; a, b = a[8:], b[8:] {
		add(a[0]+b[4], a[4]+b[0])
		add(a[1]+b[5], a[5]+b[1])
		add(a[2]+b[6], a[6]+b[2])
		add(a[3]+b[7], a[7]+b[3])
	}
	for i := range min(len(a), 4) {
		if i+4 < len(a) {
			add(a[i]+b[i+4], a[i+4]+b[i])
		} else {
			add(a[i], b[i])
		}
	}
	return w
}
