package poly

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// integers is a list of integers with no pointers for the collector to trace.
// An entry c with |c| < 2⁶² is the number itself. Any other is ±(2⁶² + k): the
// number has that sign, limbs[k] is its length in words, and the words follow.
// So negating an entry negates the number, whatever its size. The limbs hold
// no number that is not in the list.
type integers struct {
	entries []int64
	limbs   []big.Word
}

const (
	inlineBits  = 62
	inlineLimit = 1 << inlineBits
)

func isInline(c int64) bool { return uint64(c+(inlineLimit-1)) < 2*inlineLimit-1 }

func magnitude(c int64) uint64 { return uint64(c^c>>63) - uint64(c>>63) }

// mulInline multiplies two entries, if they and their product are inline.
func mulInline(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, hi == 0 && lo < inlineLimit
}

// words returns the magnitude of an entry that is not inline.
func (s *integers) words(c int64) []big.Word {
	k := int(magnitude(c)-inlineLimit) + 1
	end := k + int(s.limbs[k-1])
	return s.limbs[k:end:end]
}

// magnitude returns the words of any entry, in room if it is inline.
func (s *integers) magnitude(c int64, room *[1]big.Word) []big.Word {
	if isInline(c) {
		room[0] = big.Word(magnitude(c))
		return room[:]
	}
	return s.words(c)
}

// open returns room for the n words of a number, which close then appends.
func (s *integers) open(n int) []big.Word {
	k := len(s.limbs) + 1
	if k+n > cap(s.limbs) {
		s.limbs = reserve(s.limbs, n+1)
	}
	return s.limbs[k : k+n]
}

func (s *integers) close(negative bool, words []big.Word) {
	n := len(words)
	for n > 0 && words[n-1] == 0 {
		n--
	}
	var c int64
	if k := len(s.limbs); n > 1 || n == 1 && words[0] >= inlineLimit {
		s.limbs = s.limbs[:k+1+n]
		c, s.limbs[k] = inlineLimit+int64(k), big.Word(n)
	} else if n == 1 {
		c = int64(words[0])
	}
	s.pushInline(c * int64(1-2*bit(negative)))
}

// pushWords appends a number given by its sign and magnitude.
func (s *integers) pushWords(negative bool, words []big.Word) {
	if len(words) == 1 && words[0] < inlineLimit {
		s.pushInline(int64(words[0]) * int64(1-2*bit(negative)))
		return
	}
	room := s.open(len(words))
	copy(room, words)
	s.close(negative, room)
}

// pushProduct appends the product of entry x of from and entry y of by.
func (s *integers) pushProduct(from *integers, x int64, by *integers, y int64, spare *accumulator) {
	if isInline(x) && isInline(y) {
		s.push128(product128(x, y))
		return
	}
	var u, v [1]big.Word
	a, b := from.magnitude(x, &u), by.magnitude(y, &v)
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(b) >= minLongFactor {
		s.pushWords(x^y < 0, spare.longProduct(a, b))
		return
	}
	z := s.open(len(a) + len(b))
	clear(z)
	addMulWords(z, a, b)
	s.close(x^y < 0, z)
}

// pushSum appends the sum of entry x of from and entry y of and, even if it is 0.
func (s *integers) pushSum(from *integers, x int64, and *integers, y int64) {
	if isInline(x) && isInline(y) {
		s.pushInt64(x + y)
		return
	}
	var u, v [1]big.Word
	a, b := from.magnitude(x, &u), and.magnitude(y, &v)
	if len(a) == len(b) && len(a) < minLongWords && a[len(a)-1] != b[len(a)-1] {
		s.pushEvenSum(a, x, b, y)
		return
	}
	if len(a) < len(b) {
		a, b, x, y, from, and = b, a, y, x, and, from
	}
	z := s.open(len(a) + 1)
	if len(b) >= minLongWords {
		var sum, p, q big.Int
		sum.SetBits(z[:0]).Add(viewWords(&p, x < 0, from.words(x)), viewWords(&q, y < 0, and.words(y)))
		s.close(sum.Sign() < 0, append(z[:0], sum.Bits()...))
		return
	}
	// To subtract, add the complement and 1.
	flip := uint((x ^ y) >> 63)
	carry, sum := flip&1, uint(0)
	for k, w := range a {
		other := flip
		if k < len(b) {
			other ^= uint(b[k])
		}
		sum, carry = bits.Add(uint(w), other, carry)
		z[k] = big.Word(sum)
	}
	z[len(a)] = big.Word(carry + flip)
	negative, z := modp.Magnitude(z)
	s.close(negative != (x < 0), z)
}

// pushEvenSum is pushSum for magnitudes of one length whose top words differ. It
// has no branch on their signs: to subtract, it complements the smaller.
func (s *integers) pushEvenSum(a []big.Word, x int64, b []big.Word, y int64) {
	z, subtract := s.open(len(a)+1), uint((x^y)>>63)
	flipA := subtract & -uint(bit(a[len(a)-1] < b[len(a)-1]))
	flipB, carry := subtract^flipA, subtract&1
	b, low := b[:len(a)], z[:len(a)]
	for k, w := range a {
		var sum uint
		sum, carry = bits.Add(uint(w)^flipA, uint(b[k])^flipB, carry)
		low[k] = big.Word(sum)
	}
	z[len(a)] = big.Word(carry + subtract)
	s.close(x^int64(flipA) < 0, z)
}

// word is what the arrays of a polynomial hold.
type word interface{ int64 | uint64 | big.Word }

// reserve makes room for n more elements. It doubles, where append would grow a
// long slice by a quarter and so copy it five times over.
func reserve[T word](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*len(s)+n), s...)
}

// pushInline appends an entry.
func (s *integers) pushInline(c int64) {
	if len(s.entries) == cap(s.entries) {
		s.grow()
	}
	s.entries = append(s.entries, c)
}

//go:noinline
func (s *integers) grow() { s.entries = reserve(s.entries, 1) }

func (s *integers) push(x *big.Int) { s.pushWords(x.Sign() < 0, x.Bits()) }

// pop removes the last entry and returns it. Its limbs stay.
func (s *integers) pop() int64 {
	c := s.entries[len(s.entries)-1]
	s.entries = s.entries[:len(s.entries)-1]
	return c
}

func (s *integers) clear() { s.entries, s.limbs = s.entries[:0], s.limbs[:0] }

// pushInt64 appends a number, inline or not.
func (s *integers) pushInt64(x int64) {
	if isInline(x) {
		s.pushInline(x)
		return
	}
	s.pushWords(x < 0, []big.Word{big.Word(magnitude(x))})
}

func (s *integers) push128(x int128) {
	c := int64(x.lo)
	if x.hi != uint64(c>>63) || !isInline(c) {
		negative, size := x.abs()
		c = inlineLimit + int64(len(s.limbs))
		s.open(2)
		if size.hi == 0 {
			s.limbs = append(s.limbs, 1, big.Word(size.lo))
		} else {
			s.limbs = append(s.limbs, 2, big.Word(size.lo), big.Word(size.hi))
		}
		if negative {
			c = -c
		}
	}
	s.pushInline(c)
}

// pushEntry appends the number that c stands for in another list.
func (s *integers) pushEntry(from *integers, c int64) {
	if isInline(c) {
		s.pushInline(c)
		return
	}
	s.pushWords(c < 0, from.words(c))
}

func (s *integers) equal(t *integers) bool {
	return slices.EqualFunc(s.entries, t.entries, func(a, b int64) bool {
		if isInline(a) || isInline(b) {
			return a == b
		}
		return (a < 0) == (b < 0) && slices.Equal(s.words(a), t.words(b))
	})
}

// bitLen is the length of the largest magnitude.
func (s *integers) bitLen() int {
	var top big.Word
	if len(s.limbs) == 0 {
		for _, c := range s.entries {
			top |= big.Word(magnitude(c))
		}
		return bits.Len(uint(top))
	}
	// The largest is among the limbs, and reading only them saves a branch on each entry.
	longest := 0
	for k := 0; k < len(s.limbs); k++ {
		n := int(s.limbs[k])
		if k += n; n > longest {
			longest, top = n, 0
		}
		if n == longest {
			top |= s.limbs[k]
		}
	}
	return 64*(longest-1) + bits.Len(uint(top))
}

// meanBits is about the mean length of the numbers, given that of the longest.
func (s *integers) meanBits(longest int) int {
	return min(longest, max(inlineBits, 64*len(s.limbs)/len(s.entries)))
}

// times returns the list multiplied by k.
func (s *integers) times(k *big.Int) integers {
	if isOne(k) {
		return *s
	}
	var factor integers
	factor.push(k)
	return s.timesEntry(&factor)
}

// timesEntry returns s multiplied by the first number of t.
func (s *integers) timesEntry(t *integers) integers {
	k := t.entries[0]
	if k == 1 {
		return *s
	}
	out := integers{entries: make([]int64, 0, len(s.entries))}
	out.pushTimes(s, t)
	return out
}

// pushTimes appends each number of from times the first of by. There must be
// room for their entries.
func (s *integers) pushTimes(from, by *integers) {
	k, rest := by.entries[0], from.entries
	if len(from.limbs) == 0 {
		// Below this, no product is long.
		entries, limit := s.entries[len(s.entries):len(s.entries)+len(rest)], uint64(inlineLimit)>>bits.Len64(magnitude(k))
		n := 0
		for ; n < len(rest) && uint64(rest[n])+limit < 2*limit; n++ {
			entries[n] = rest[n] * k
		}
		s.entries, rest = s.entries[:len(s.entries)+n], rest[n:]
	}
	if len(from.limbs)+len(by.limbs) > 0 {
		s.limbs = reserve(s.limbs, len(from.limbs)+len(rest)*(1+len(by.limbs))+1)
	}
	var spare accumulator
	for _, c := range rest {
		s.pushProduct(from, c, by, k, &spare)
	}
}

// over returns the list divided by k, which divides every number in it.
func (s *integers) over(k *big.Int) integers {
	if isOne(k) {
		return *s
	}
	out := integers{entries: make([]int64, 0, len(s.entries))}
	var by integers
	var d divider
	by.push(k)
	out.limbs = reserve(out.limbs, len(s.limbs))
	for _, c := range s.entries {
		if isInline(c) { // and not zero, so k is inline too
			out.entries = append(out.entries, c/by.entries[0])
		} else {
			d.pushQuotient(&out, c < 0, s.words(c), &by, by.entries[0])
		}
	}
	return out
}

// gcd returns the greatest common divisor of start and the list, which has no 0.
func (s *integers) gcd(start *big.Int) *big.Int {
	g, rest := new(big.Int).Abs(start), s.entries
	var x view
	var q, r big.Int
	if g.Sign() == 0 && len(rest) > 0 { // the two ends have least in common
		g.Abs(x.of(s, rest[len(rest)-1]))
		rest = rest[:len(rest)-1]
	}
	for ; len(rest) > 0 && !g.IsUint64(); rest = rest[1:] {
		// Most numbers leave g as it is, and a division shows that sooner.
		if q.QuoRem(x.of(s, rest[0]), g, &r); r.Sign() != 0 {
			g.GCD(nil, nil, g, &r)
		}
	}
	if len(rest) > 0 {
		g.SetUint64(s.wordGCD(rest, g.Uint64()))
	}
	return g
}

// coprime reports whether the list and a positive number of one word have no
// common factor. It is quicker than gcd.
func (s *integers) coprime(x *big.Int) bool {
	return x.IsUint64() && s.wordGCD(s.entries, x.Uint64()) == 1
}

// wordGCD is the greatest common divisor of some entries and g, which is not 0.
func (s *integers) wordGCD(entries []int64, g uint64) uint64 {
	var room [1]big.Word
	for i := 0; i < len(entries) && g != 1; i++ {
		g = gcd64(g, modp.Field(g).Reduce(false, s.magnitude(entries[i], &room)))
	}
	return g
}

func gcd64(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

var bigOne = big.NewInt(1)

func isOne(x *big.Int) bool { return x.IsInt64() && x.Int64() == 1 }

// A view shows an entry as a big.Int without copying it. The result is for
// reading only, and lasts until the view's next use.
type view struct {
	value big.Int
	word  [1]big.Word
}

func (v *view) of(s *integers, c int64) *big.Int {
	return viewWords(&v.value, c < 0, s.magnitude(c, &v.word))
}

// viewWords makes z the number with that sign and magnitude, which it then shares.
func viewWords(z *big.Int, negative bool, words []big.Word) *big.Int {
	if z.SetBits(words); negative {
		z.Neg(z)
	}
	return z
}

// setWords makes z a copy of a magnitude.
func setWords(z *big.Int, words []big.Word) *big.Int {
	return z.SetBits(append(z.Bits()[:0], words...))
}
