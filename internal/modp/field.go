package modp

import (
	"iter"
	"math/big"
	"math/bits"
	"slices"
)

// A Field is the integers modulo a prime below 2⁶³. Its elements run from 0 to
// p − 1.
type Field uint64

// Primes yields the odd primes below 2^size, largest first, for a size up to 61.
func Primes(size int) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for p := Field(1)<<size - 1; p > 2; p -= 2 {
			if p.isPrime() && !yield(p) {
				return
			}
		}
	}
}

// isPrime is Miller and Rabin's test of an odd number. With these bases it is exact
// below 3·10¹⁸ (Jiang and Deng), and ten times as quick as math/big's.
func (p Field) isPrime() bool {
	bases, last := [...]uint64{2, 3, 5, 7, 11, 13, 17, 19, 23}, uint64(p-1)
	for _, base := range bases {
		if uint64(p)%base == 0 {
			return uint64(p) == base
		}
	}
	twos := bits.TrailingZeros64(last)
	for _, base := range bases {
		x := p.Pow(base%uint64(p), last>>twos)
		if x == 1 {
			continue
		}
		for k := 1; k < twos && x != last; k++ {
			x = p.Mul(x, x)
		}
		if x != last {
			return false
		}
	}
	return true
}

// Add returns a + b.
func (p Field) Add(a, b uint64) uint64 { return min(a+b, a+b-uint64(p)) }

// Sub returns a − b.
func (p Field) Sub(a, b uint64) uint64 { return min(a-b, a-b+uint64(p)) }

// Mul returns a·b.
func (p Field) Mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, uint64(p))
	return r
}

// Inv returns 1/a, for a other than 0.
func (p Field) Inv(a uint64) uint64 {
	x, y := int64(0), int64(1)
	for r := uint64(p); a != 0; {
		x, y = y, x-int64(r/a)*y
		r, a = a, r%a
	}
	return p.Signed(x)
}

// Pow returns aᵉ.
func (p Field) Pow(a, e uint64) uint64 {
	power := uint64(1)
	for ; e > 0; e, a = e/2, p.Mul(a, a) {
		if e%2 == 1 {
			power = p.Mul(power, a)
		}
	}
	return power
}

// Reduce returns the residue of the integer with that sign and magnitude.
func (p Field) Reduce(negative bool, words []big.Word) (r uint64) {
	for _, w := range slices.Backward(words) {
		_, r = bits.Div64(r, uint64(w), uint64(p))
	}
	if negative {
		return p.Sub(0, r)
	}
	return r
}

// Signed returns the residue of an integer from −p to p − 1.
func (p Field) Signed(x int64) uint64 { return uint64(x + x>>63&int64(p)) }

// A Multiplier is a residue with ⌊2⁶⁴·Value/p⌋, which spares each product by it
// a division (Shoup).
type Multiplier struct{ Value, quotient uint64 }

// Multiplier prepares for many products by one residue.
func (p Field) Multiplier(value uint64) Multiplier {
	quotient, _ := bits.Div64(value, 0, uint64(p))
	return Multiplier{value, quotient}
}

// MulBy returns a·m, for any word a.
func (p Field) MulBy(a uint64, m Multiplier) uint64 {
	q, _ := bits.Mul64(a, m.quotient)
	return p.Add(a*m.Value-q*uint64(p), 0)
}

// AddMul adds c·x to the first len(x) elements of z. It is several times as
// fast for a prime of at most [FastBits] bits.
func (p Field) AddMul(z, x []uint64, c uint64) {
	z = z[:len(x)]
	if n := len(x) &^ 3; hasAVX2 && p < 1<<FastBits && n > 4 {
		m := newModulus(p)
		addMulAVX2(z[:n], x, p.balanced(c), m.p, m.inverse)
		for i := n; i < len(x); i++ {
			z[i] = p.Add(z[i], p.Mul(x[i], c))
		}
		return
	}
	by := p.Multiplier(c)
	for i, a := range x {
		z[i] = p.Add(z[i], p.MulBy(a, by))
	}
}

// balanced returns the residue of size at most p/2.
func (p Field) balanced(a uint64) float64 {
	if a > uint64(p)/2 {
		return float64(int64(a - uint64(p)))
	}
	return float64(int64(a))
}
