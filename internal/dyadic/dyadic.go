// Package dyadic has numbers of the form m·2^e, for work that mixes exact sums with
// rounded products. Unlike big.Float they round only when told to, and align by
// whole words, which makes short ones several times as quick.
package dyadic

import (
	"math"
	"math/big"
)

// word is the step between exponents, in bits.
const word = 64

// A Number is Mant·2^exp. With only Mant set, it is that integer.
type Number struct {
	Mant big.Int
	exp  int // a multiple of word
}

// Make returns n zeros, side by side, with room for so many bits each.
func Make(n, bits int) []Number {
	room := bits/word + 2
	numbers, words := make([]Number, n), make([]big.Word, n*room)
	for i := range numbers {
		numbers[i].Mant.SetBits(words[i*room : i*room : (i+1)*room])
	}
	return numbers
}

// Log returns the k with 2^(k−1) ≤ |z| < 2^k, or for 0 less than any other k.
func (z *Number) Log() int {
	if z.Mant.Sign() == 0 {
		return math.MinInt / 4
	}
	return z.Mant.BitLen() + z.exp
}

// SetInt sets z to x.
func (z *Number) SetInt(x *big.Int) *Number {
	z.Mant.Set(x)
	z.exp = 0
	return z
}

// Clear sets z to 0.
func (z *Number) Clear() { z.Mant.SetBits(z.Mant.Bits()[:0]) }

// SetFloat sets z to x·2^shift, give or take 2^(shift−64).
func (z *Number) SetFloat(x float64, shift int) *Number {
	z.exp = (shift - word) &^ (word - 1)
	fraction, exp := math.Frexp(x)
	shifted(&z.Mant, z.Mant.SetInt64(int64(fraction*(1<<53))), exp-53+shift-z.exp)
	return z
}

// Float returns about z/2^shift.
func (z *Number) Float(shift int) float64 {
	var top big.Int
	cut := z.Mant.BitLen() - 62
	return math.Ldexp(float64(shifted(&top, &z.Mant, -cut).Int64()), cut+z.exp-shift)
}

// Floor sets to to ⌊z·2^shift⌋.
func (z *Number) Floor(to *big.Int, shift int) *big.Int { return shifted(to, &z.Mant, z.exp+shift) }

func shifted(z, x *big.Int, by int) *big.Int {
	if by >= 0 {
		return z.Lsh(x, uint(by))
	}
	return z.Rsh(x, uint(-by))
}

// Mul sets z to x·y, exactly. It is quickest if z is neither.
func (z *Number) Mul(x, y *Number) *Number {
	z.Mant.Mul(&x.Mant, &y.Mant)
	z.exp = x.exp + y.exp
	return z
}

// Compact drops the words of zeros that a sum has left at the low end of z.
func (z *Number) Compact() {
	if zeros := int(z.Mant.TrailingZeroBits()) &^ (word - 1); zeros > 0 {
		z.Mant.Rsh(&z.Mant, uint(zeros))
		z.exp += zeros
	}
}

// A Calculator has a precision, and room for its working. Whatever it rounds is off
// by less than 2^−Bits of itself.
type Calculator struct {
	Bits    int
	product Number
	t, rest big.Int
}

// Add adds x to z, exactly.
func (c *Calculator) Add(z, x *Number) {
	switch {
	case x.Mant.Sign() == 0:
	case z.exp == x.exp || z.Mant.Sign() == 0:
		z.Mant.Add(&z.Mant, &x.Mant)
		z.exp = x.exp
	case z.exp < x.exp:
		z.Mant.Add(&z.Mant, c.t.Lsh(&x.Mant, uint(x.exp-z.exp)))
	default:
		z.Mant.Add(c.t.Lsh(&z.Mant, uint(z.exp-x.exp)), &x.Mant)
		z.exp = x.exp
	}
}

// AddMul adds x·y to z, exactly.
func (c *Calculator) AddMul(z, x, y *Number) { c.Add(z, c.product.Mul(x, y)) }

// Round sets z to x, rounded down.
func (c *Calculator) Round(z, x *Number) *Number {
	cut := max(x.Mant.BitLen()-c.Bits-1, 0) &^ (word - 1)
	z.Mant.Rsh(&x.Mant, uint(cut))
	z.exp = x.exp + cut
	return z
}

// Mul sets z to x·y, rounded.
func (c *Calculator) Mul(z, x, y *Number) *Number { return c.Round(z, c.product.Mul(x, y)) }

// Quo sets z to x/y, rounded, for x ≥ 0 and y > 0.
func (c *Calculator) Quo(z, x, y *Number) *Number {
	shift := (c.Bits + 1 + y.Mant.BitLen() - x.Mant.BitLen() + word) &^ (word - 1)
	c.product.Mant.QuoRem(shifted(&c.t, &x.Mant, shift), &y.Mant, &c.rest)
	z.Mant.Set(&c.product.Mant)
	z.exp = x.exp - shift - y.exp
	return z
}

// Sum returns the sum of positive terms, rounded. Its time does not depend on how far
// apart they are in size.
func (c *Calculator) Sum(terms []Number) *Number {
	top := math.MinInt
	for i := range terms {
		top = max(top, terms[i].Log())
	}
	sum := &Number{exp: (top - c.Bits - word) &^ (word - 1)}
	for i := range terms {
		sum.Mant.Add(&sum.Mant, terms[i].Floor(&c.t, -sum.exp))
	}
	return sum
}
