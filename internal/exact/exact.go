// Package exact prints rational numbers for people: as a fraction when that is
// short, and otherwise as a correctly rounded decimal.
package exact

import (
	"fmt"
	"math"
	"math/big"
	"strings"
)

const (
	// shortLength is the most characters in a fraction that counts as short.
	shortLength = 25
	// Digits is how many significant digits Format gives a decimal.
	Digits = 15
)

// Format returns x as a fraction such as "2/5" if that is short, and otherwise
// as a decimal of Digits significant digits.
func Format(x *big.Rat) string {
	if IsShort(x) {
		return x.RatString()
	}
	return Decimal(x, Digits)
}

// IsShort reports whether [Format] gives x as a fraction.
func IsShort(x *big.Rat) bool {
	// The first test spares the conversion of a huge number.
	return x.Num().BitLen()+x.Denom().BitLen() <= 4*shortLength && len(x.RatString()) <= shortLength
}

// Decimal returns x rounded to so many significant digits, at least one, with a
// tie going to the even digit. It uses an exponent below 0.0001, as in
// "1.50e-20", and wherever zeros would stand for digits that were dropped.
func Decimal(x *big.Rat, digits int) string { return Quotient(x.Num(), x.Denom(), digits) }

// Quotient is Decimal of num/den, which need not be in lowest terms; den > 0.
func Quotient(num, den *big.Int, digits int) string {
	if num.Sign() == 0 {
		return "0"
	}
	sign := ""
	if num.Sign() < 0 {
		sign = "-"
	}
	return sign + Written(round(new(big.Int).Abs(num), den, digits))
}

// Written places the point in significant digits, the first of which counts 10^exp.
func Written(text string, exp int) string {
	point := func(at int) string { return strings.TrimSuffix(text[:at]+"."+text[at:], ".") }
	switch {
	case exp < -4 || exp >= len(text):
		return fmt.Sprintf("%se%+03d", point(1), exp)
	case exp < 0:
		return "0." + strings.Repeat("0", -exp-1) + text
	default:
		return point(exp + 1)
	}
}

// round returns the leading digits of num/den, and the power of ten of the first.
func round(num, den *big.Int, digits int) (text string, exp int) {
	// The estimate is never too high, and at most two too low.
	exp = int(math.Floor(float64(num.BitLen()-den.BitLen()-1)*math.Log10(2) - 1e-6))
	if shift := digits - 1 - exp; shift >= 0 {
		num = new(big.Int).Mul(num, pow10(shift))
	} else {
		den = new(big.Int).Mul(den, pow10(-shift))
	}
	limit := pow10(digits)
	q, r := new(big.Int).QuoRem(num, den, new(big.Int))
	for ; q.Cmp(limit) >= 0; exp++ {
		den = new(big.Int).Mul(den, big.NewInt(10))
		q.QuoRem(num, den, r)
	}
	if side := r.Lsh(r, 1).Cmp(den); side > 0 || side == 0 && q.Bit(0) == 1 {
		q.Add(q, big.NewInt(1))
	}
	if q.Cmp(limit) == 0 {
		exp++
	}
	return q.String()[:digits], exp
}

func pow10(k int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(k)), nil) }
