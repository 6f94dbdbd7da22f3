package poly

// Most long text is a flat sum of terms, such as String prints. That is read
// straight into a termList. Anything else, and anything near a limit, is left to
// parse.go and expand.go, which alone give errors.

import (
	"math/big"
	"math/bits"
	"strings"
)

const (
	maxFlatExponentDigits = 8 // so that a term's exponents cannot add up to MaxExponent
	maxFlatDigits         = MaxDigits / 4
)

// readFlat returns the value of text if it is a sum of products of names, their
// powers, one integer and one integer divisor, and no name is in env.
func readFlat(text string, env *byName[Poly]) (*packed, bool) {
	list := newTermList()
	defer list.release()
	for i := skipSpaces(text, 0); ; {
		negative := i < len(text) && text[i] == '-'
		if negative || i < len(text) && text[i] == '+' {
			i = skipSpaces(text, i+1)
		} else if len(list.ends) > 0 {
			return nil, false
		}
		if i = list.readTerm(text, i, negative); i < 0 {
			return nil, false
		}
		if i == len(text) {
			break
		}
	}
	for _, name := range list.names {
		if _, ok := env.get(name); ok {
			return nil, false
		}
	}
	p := list.sum(MaxBytes / 8 / 4)
	return p, p != nil
}

func skipSpaces(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\n') {
		i++
	}
	return i
}

// readTerm reads the term at i, and returns where the next starts, or −1.
func (l *termList) readTerm(text string, i int, negative bool) int {
	num, den := "", ""
	for divisor := false; ; i = skipSpaces(text, i+1) {
		end := skipDigits(text, i)
		switch {
		case end-i > maxFlatDigits || i == len(text):
			return -1
		case end > i && divisor && den == "" && strings.Trim(text[i:end], "0") != "":
			den = text[i:end]
		case end > i && !divisor && num == "":
			num = text[i:end]
		case divisor || !isLetter(text[i]):
			return -1
		default:
			end = skipPlainName(text, i)
			name, e := text[i:end], uint64(1)
			if end < len(text) && (text[end] == '^' || strings.HasPrefix(text[end:], "**")) {
				i = end + 1 + bit(text[end] == '*')
				if end = skipDigits(text, i); end == i || end-i > maxFlatExponentDigits {
					return -1
				}
				e = wordValue(text[i:end])
			}
			l.power(name, int(e))
		}
		if i = skipSpaces(text, end); i == len(text) || text[i] != '*' && text[i] != '/' {
			l.nums.pushDecimal(negative, num)
			l.dens.pushDecimal(false, den)
			l.endTerm()
			return i
		}
		divisor = text[i] == '/'
	}
}

// wordDigits is the most decimal digits that always fit a word.
const wordDigits = 19

func wordValue(digits string) (x uint64) {
	for i := range len(digits) {
		x = 10*x + uint64(digits[i]-'0')
	}
	return x
}

// pushDecimal appends the number with those digits, or 1 if there are none.
func (s *integers) pushDecimal(negative bool, digits string) {
	if len(digits) < wordDigits {
		s.pushInline((int64(wordValue(digits)) + int64(bit(digits == ""))) * int64(1-2*bit(negative)))
		return
	}
	z := s.open(len(digits)/wordDigits + 1)[:0]
	for n := len(digits) % wordDigits; digits != ""; digits, n = digits[n:], wordDigits {
		carry := uint(wordValue(digits[:n]))
		for k, w := range z {
			hi, lo := bits.Mul(uint(w), 1e19)
			lo, c := bits.Add(lo, carry, 0)
			z[k], carry = big.Word(lo), hi+c
		}
		z = append(z, big.Word(carry))
	}
	s.close(negative, z)
}
