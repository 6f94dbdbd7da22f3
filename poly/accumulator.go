package poly

import (
	"math/big"
	"math/bits"
	"slices"
	"sync"

	"github.com/polycheck/polycheck/internal/modp"
)

// An accumulator sums products of entries. Those of inline entries go to three
// words in two's complement, which 2⁶³ of them cannot overflow. Others go to one
// of two magnitudes, by their sign, so that a carry seldom runs far.
type accumulator struct {
	lo, mid, hi uint64
	parts       [2][]big.Word // to add and to subtract; both as long, with a word to spare
	value       *big.Int      // allocated on first need
	short       *[3]big.Word  // likewise
}

// addProduct adds the product of entry x of s and entry y of t.
func (a *accumulator) addProduct(s *integers, x int64, t *integers, y int64) {
	if !isInline(x) || !isInline(y) {
		var u, v [1]big.Word
		a.addWords(x^y < 0, s.magnitude(x, &u), t.magnitude(y, &v))
		return
	}
	a.add128(product128(x, y))
}

func (a *accumulator) add128(p int128) {
	var carry uint64
	a.lo, carry = bits.Add64(a.lo, p.lo, 0)
	a.mid, carry = bits.Add64(a.mid, p.hi, carry)
	a.hi += uint64(int64(p.hi)>>63) + carry
}

// add adds entry x of s.
func (a *accumulator) add(s *integers, x int64) {
	if isInline(x) {
		a.add128(int128{uint64(x), uint64(x >> 63)})
		return
	}
	words := s.words(x)
	if len(words) > 2 {
		a.addWords(x < 0, words, bigOne.Bits())
		return
	}
	sign := uint64(x >> 63)
	var carry uint64
	high := uint64(words[len(words)-1]) & -uint64(len(words)-1)
	a.lo, carry = bits.Add64(a.lo, uint64(words[0])^sign, sign&1)
	a.mid, carry = bits.Add64(a.mid, high^sign, carry)
	a.hi += sign + carry
}

// About where math/big repays its calls, for sums and for products: see BenchmarkProductOfWords.
const minLongWords, minLongFactor = 8, 64

// addWords adds or subtracts the product of two magnitudes.
func (a *accumulator) addWords(negative bool, x, y []big.Word) {
	if len(x) < len(y) {
		x, y = y, x
	}
	a.extend(len(x) + len(y) + 1)
	z := a.parts[bit(negative)]
	if len(y) >= minLongFactor {
		x, y = a.longProduct(x, y), bigOne.Bits()
	}
	for k, carry := len(x)+len(y), addMulWords(z, x, y); carry != 0; k++ {
		z[k] += carry
		carry = big.Word(bit(z[k] < carry))
	}
}

// longProduct copies its factors, so that its callers' need not be on the heap.
func (a *accumulator) longProduct(x, y []big.Word) []big.Word {
	f := factorCopies.Get().(*[2]big.Int)
	defer factorCopies.Put(f)
	// The product of a number by itself is quicker.
	if u := setWords(&f[0], x); slices.Equal(x, y) {
		return modp.MulInt(a.result(), u, u).Bits()
	}
	return modp.MulInt(a.result(), &f[0], setWords(&f[1], y)).Bits()
}

var factorCopies = sync.Pool{New: func() any { return new([2]big.Int) }}

func (a *accumulator) result() *big.Int {
	if a.value == nil {
		a.value = new(big.Int)
	}
	return a.value
}

// extend makes the parts at least n words long. What lies past their ends is 0.
func (a *accumulator) extend(n int) {
	if n > cap(a.parts[0]) {
		room := make([]big.Word, 4*n)
		a.parts = [2][]big.Word{append(room[:0:2*n], a.parts[0]...), append(room[2*n:2*n], a.parts[1]...)}
	}
	if n > len(a.parts[0]) {
		a.parts[0], a.parts[1] = a.parts[0][:n], a.parts[1][:n]
	}
}

// takeInline returns the sum and clears it, if it is plainly an inline number.
func (a *accumulator) takeInline() (int64, bool) {
	c := int64(a.lo)
	if sign := uint64(c >> 63); (a.mid^sign)|(a.hi^sign)|uint64(len(a.parts[0])) != 0 || !isInline(c) {
		return 0, false
	}
	a.lo, a.mid, a.hi = 0, 0, 0
	return c, true
}

// takeWords returns the sum and clears it. The words last until the next use of a.
func (a *accumulator) takeWords() (negative bool, words []big.Word) {
	if len(a.parts[0]) == 0 {
		sign := uint64(int64(a.hi) >> 63)
		lo, borrow := bits.Sub64(a.lo^sign, sign, 0)
		mid, borrow := bits.Sub64(a.mid^sign, sign, borrow)
		hi, _ := bits.Sub64(a.hi^sign, sign, borrow)
		if a.lo, a.mid, a.hi = 0, 0, 0; a.short == nil {
			a.short = new([3]big.Word)
		}
		a.short[0], a.short[1], a.short[2] = big.Word(lo), big.Word(mid), big.Word(hi)
		return sign != 0, a.short[:bit(lo|mid|hi != 0)+bit(mid|hi != 0)+bit(hi != 0)]
	}
	a.extend(4)
	plus, minus, value := a.parts[0], a.parts[1], a.result()
	if len(plus) >= 2*minLongWords {
		if a.lo|a.mid|a.hi != 0 {
			negative, short := modp.Magnitude([]big.Word{big.Word(a.lo), big.Word(a.mid), big.Word(a.hi)})
			a.addWords(negative, short, bigOne.Bits())
		}
		var x, y big.Int
		value.Sub(x.SetBits(plus), y.SetBits(minus))
		clear(plus)
		clear(minus)
		negative, words = value.Sign() < 0, value.Bits()
	} else {
		if cap(value.Bits()) < 2*minLongWords {
			value.SetBits(make([]big.Word, 0, 2*minLongWords))
		}
		z, short := value.Bits()[:len(plus)], [4]uint64{a.lo, a.mid, a.hi, uint64(int64(a.hi) >> 63)}
		var carry, borrow, sum uint64
		for k := range z {
			sum, carry = bits.Add64(uint64(plus[k]), short[min(k, 3)], carry)
			sum, borrow = bits.Sub64(sum, uint64(minus[k]), borrow)
			z[k], plus[k], minus[k] = big.Word(sum), 0, 0
		}
		negative, words = modp.Magnitude(z)
	}
	a.lo, a.mid, a.hi, a.parts[0], a.parts[1] = 0, 0, 0, plus[:0], minus[:0]
	return negative, words
}

// take is takeWords for math/big.
func (a *accumulator) take() *big.Int {
	negative, words := a.takeWords()
	return viewWords(new(big.Int), negative, words)
}

// flush clears the sum and, unless it is zero, appends it to out with monomial m.
func (a *accumulator) flush(out *packed, m []uint64) {
	if c, ok := a.takeInline(); ok {
		if c != 0 {
			out.coefs.pushInt64(c)
			out.pushMonomial(m)
		}
	} else if negative, words := a.takeWords(); len(words) > 0 {
		out.coefs.pushWords(negative, words)
		out.pushMonomial(m)
	}
}
