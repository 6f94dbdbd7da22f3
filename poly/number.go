package poly

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Limits on numbers that are read or, by [Expr.Expand], computed.
const (
	// MaxDigits is the most decimal digits in a number.
	MaxDigits = 50_000
	// MaxDecimalExponent is the largest size of the n in 1e-n.
	MaxDecimalExponent = 10_000
)

// ErrNotNumber means that text is not of a form that [ParseNumber] reads.
var ErrNotNumber = errors.New("not a number")

// ParseNumber reads, exactly, a signed decimal such as 12, -0.25, .5 or 1e-20,
// or a quotient of two such as 1/3. Space around a number is ignored. The error
// is [ErrNotNumber] or [ErrDivisionByZero], or wraps [ErrTooLarge].
func ParseNumber(text string) (*big.Rat, error) {
	top, bottom, quotient := strings.Cut(text, "/")
	top, negative, ok := signedDecimal(top)
	if !ok {
		return nil, ErrNotNumber
	}
	if quotient {
		var flip bool
		if bottom, flip, ok = signedDecimal(bottom); !ok {
			return nil, ErrNotNumber
		}
		negative = negative != flip
	}
	r, err := decimalValue(top)
	if err != nil {
		return nil, err
	}
	if quotient {
		den, err := decimalValue(bottom)
		if err != nil {
			return nil, err
		}
		if den.Sign() == 0 {
			return nil, ErrDivisionByZero
		}
		r.Quo(r, den)
	}
	if negative {
		r.Neg(r)
	}
	return r, nil
}

// signedDecimal strips space and a sign, and reports whether a decimal is left.
func signedDecimal(text string) (decimal string, negative, ok bool) {
	text = strings.TrimSpace(text)
	n, negative := signLength(text)
	text = text[n:]
	return text, negative, text != "" && decimalLength(text) == len(text)
}

// signLength returns the length of the sign that text starts with, if any.
func signLength(text string) (n int, negative bool) {
	switch {
	case strings.HasPrefix(text, "+"):
		return 1, false
	case strings.HasPrefix(text, "-"):
		return 1, true
	case strings.HasPrefix(text, "−"):
		return len("−"), true
	}
	return 0, false
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// decimalLength returns the length of the unsigned decimal that text starts with.
func decimalLength(text string) int {
	end := skipDigits(text, 0)
	if end < len(text) && text[end] == '.' {
		if stop := skipDigits(text, end+1); stop > 1 {
			end = stop
		}
	}
	if end > 0 && end < len(text) && text[end]|0x20 == 'e' {
		sign, _ := signLength(text[end+1:])
		if stop := skipDigits(text, end+1+sign); stop > end+1+sign {
			end = stop
		}
	}
	return end
}

// splitDecimal splits 2.5e-3 into 2.5 and −3. An exponent too long for an int
// comes back as the largest one.
func splitDecimal(text string) (mantissa string, exponent int) {
	for i := range len(text) {
		if text[i]|0x20 == 'e' {
			sign, negative := signLength(text[i+1:])
			if exponent, _ = strconv.Atoi(text[i+1+sign:]); negative {
				exponent = -exponent
			}
			return text[:i], exponent
		}
	}
	return text, 0
}

// decimalValue returns the value of text that decimalLength accepts whole.
func decimalValue(text string) (*big.Rat, error) {
	mantissa, exponent := splitDecimal(text)
	whole, fraction, _ := strings.Cut(mantissa, ".")
	switch digits := len(whole) + len(fraction); {
	case digits > MaxDigits:
		return nil, fmt.Errorf("%w: a number has %d digits, and the limit is %d", ErrTooLarge, digits, MaxDigits)
	case max(exponent, -exponent) > MaxDecimalExponent:
		return nil, fmt.Errorf("%w: the exponent of %s is past the limit of ±%d", ErrTooLarge, excerpt(text), MaxDecimalExponent)
	}
	if r := shortDecimal(whole, fraction, len(fraction)-exponent); r != nil {
		return r, nil
	}
	r, _ := new(big.Rat).SetString(mantissa + "e" + strconv.Itoa(exponent))
	return r, nil
}

// shortDecimal returns the digits over 10^places if both fit a word, or nil.
// Only twos and fives can cancel, so it needs no greatest common divisor.
func shortDecimal(whole, fraction string, places int) *big.Rat {
	if places < 0 || places > wordDigits || len(strings.TrimLeft(whole, "0"))+len(fraction) > wordDigits {
		return nil
	}
	var num uint64
	for _, digits := range [...]string{whole, fraction} {
		for i := range len(digits) {
			num = 10*num + uint64(digits[i]-'0')
		}
	}
	den := uint64(1)
	for range places {
		if num%2 == 0 {
			num /= 2
		} else {
			den *= 2
		}
		if num%5 == 0 {
			num /= 5
		} else {
			den *= 5
		}
	}
	r := new(big.Rat).SetUint64(num)
	r.Denom().SetUint64(den)
	return r
}

// excerpt shortens text for a message.
func excerpt(text string) string {
	const most = 40
	count := 0
	for i := range text {
		if count++; count > most {
			return text[:i] + "…"
		}
	}
	return text
}
