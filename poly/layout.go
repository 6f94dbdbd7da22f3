package poly

// A monomial is a row of equal bit fields, one for each variable, packed from
// the top of the first word; no field straddles two words. With variables
// x, y, z and 2-bit fields, x²z³ is 10 00 11 0…0. Comparing words as numbers
// is then the lexicographic order, and adding them multiplies monomials.
//
// There are no guard bits, so a multilinear monomial costs a bit a variable.
// Instead each operation bounds its result's degrees first, and repacks its
// operands into fields that are wide enough.

import (
	"iter"
	"math/bits"
	"slices"
)

// MaxExponent is the highest power of a variable that a polynomial can hold.
const MaxExponent = 1<<48 - 1

type layout struct {
	vars    []string // sorted, and never written to
	width   uint8    // bits in a field
	perWord uint8    // fields in a word
	words   int      // words in a monomial, at least one
}

// newLayout returns the narrowest layout that holds exponents up to degree.
func newLayout(vars []string, degree int) layout {
	width := uint8(bits.Len(uint(degree) | 1))
	l := layout{vars: vars, width: width, perWord: 64 / width, words: 1}
	if per := int(l.perWord); len(vars) > per {
		l.words = (len(vars) + per - 1) / per
	}
	return l
}

// capacity is the largest exponent that fits a field, and so also its mask.
func (l *layout) capacity() int { return 1<<l.width - 1 }

func (l *layout) index(name string) (int, bool) {
	return slices.BinarySearchFunc(l.vars, name, CompareVars)
}

// A field is the place of one variable's exponent.
type field struct {
	word  int
	shift uint8
	mask  uint64 // before shifting
}

func (l *layout) field(v int) field {
	word := 0
	if per := int(l.perWord); v >= per {
		word, v = v/per, v%per
	}
	return field{word, 64 - uint8(v+1)*l.width, uint64(l.capacity())}
}

func (f field) get(m []uint64) int    { return int(m[f.word] >> (f.shift & 63) & f.mask) }
func (f field) add(m []uint64, e int) { m[f.word] += uint64(e) << (f.shift & 63) }
func (f field) fill(m []uint64)       { m[f.word] |= f.mask << (f.shift & 63) }

// powers yields the index and exponent of each variable that occurs in m.
func (l *layout) powers(m []uint64) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for w, x := range m {
			for x != 0 {
				k := uint8(bits.LeadingZeros64(x)) / l.width
				shift := (64 - (k+1)*l.width) & 63
				if !yield(w*int(l.perWord)+int(k), int(x>>shift)) {
					return
				}
				x &= 1<<shift - 1
			}
		}
	}
}

// lowBits has the lowest bit of each field of a word.
func (l *layout) lowBits() uint64 { return lowBitsOfWidth[l.width&63] }

var lowBitsOfWidth = func() (low [64]uint64) {
	for width := 1; width < len(low); width++ {
		for shift := 64 - width; shift >= 0; shift -= width {
			low[width] |= 1 << shift
		}
	}
	return low
}()

// fieldsAtMost reports whether no field of d exceeds that of m: that is, whether
// m − d borrows neither from outside the word nor from the low bit of a field.
func fieldsAtMost(d, m, lowBits uint64) bool {
	return d <= m && (m^d^(m-d))&lowBits == 0
}

// fieldsMax takes the larger of each field. With the top bits set aside, no
// difference borrows from the next field.
func fieldsMax(x, y, lowBits uint64, width uint8) uint64 {
	high := lowBits << ((width - 1) & 63)
	atLeast := (x&^y | ^(x^y)&((x|high)-y&^high)) & high
	return y ^ (x^y)&(atLeast-atLeast>>((width-1)&63)|atLeast)
}

// divides reports whether the monomial d divides m.
func divides(d, m []uint64, lowBits uint64) bool {
	for w, x := range d {
		if !fieldsAtMost(x, m[w], lowBits) {
			return false
		}
	}
	return true
}

// meets reports whether m has a bit of mask.
func meets(m, mask []uint64) bool {
	for w, x := range mask {
		if m[w]&x != 0 {
			return true
		}
	}
	return false
}

// A move carries the bits under mask from one word to another. The generated
// loop knows its shape.
type move struct {
	from, to, rotate int
	mask             uint64
}

// fewTerms do not repay the planning of moves: see BenchmarkTiny.
const fewTerms = 8

// repack rewrites monomials from layout l in layout to, where l's variable v
// has the index at[v]. One with a negative index must not occur. It writes to
// room, if that is not nil.
func (l *layout) repack(room, exps []uint64, to *layout, at []int) []uint64 {
	n := len(exps)
	if l.words != to.words {
		n = n / l.words * to.words
	}
	if room == nil {
		room = make([]uint64, n)
	}
	out := room[:n]
	if l.words == 1 && to.words == 1 && n*len(at) <= 2*fewTerms {
		from, width, mask := 64-int(l.width), int(to.width), uint64(l.capacity())
		for i, x := range exps {
			var y uint64
			for _, t := range at {
				y, x = y|x>>(from&63)&mask<<((64-(t+1)*width)&63), x<<(l.width&63)
			}
			out[i] = y
		}
		return out
	}
	// Neighbouring fields of unchanged width travel together. When that leaves
	// many moves, it is quicker to visit only the fields that are not zero.
	var buffer [16]move
	moves := buffer[:0]
	for v, t := range at {
		if t < 0 {
			continue
		}
		f, g := l.field(v), to.field(t)
		next := move{f.word, g.word, int(g.shift-f.shift) & 63, f.mask << f.shift}
		if k := len(moves) - 1; k >= 0 && moves[k].from == next.from && moves[k].to == next.to && moves[k].rotate == next.rotate {
			moves[k].mask |= next.mask
		} else if len(moves) < len(buffer) || generated && l.words+to.words == 2 {
			moves = append(moves, next)
		} else {
			l.scatter(out, exps, to, at)
			return out
		}
	}
	if l.words == 1 && to.words == 1 {
		moveBits(out, exps, moves)
		return out
	}
	clear(out)
	for i, j := 0, 0; i < len(exps); i, j = i+l.words, j+to.words {
		for _, m := range moves {
			out[j+m.to] |= bits.RotateLeft64(exps[i+m.from]&m.mask, m.rotate)
		}
	}
	return out
}

func (l *layout) scatter(out, exps []uint64, to *layout, at []int) {
	fields, m := make([]field, len(at)), make([]uint64, to.words)
	for v, t := range at {
		fields[v] = to.field(max(t, 0))
	}
	for i, j := 0, 0; i < len(exps); i, j = i+l.words, j+to.words {
		for v, e := range l.powers(exps[i : i+l.words]) {
			fields[v].add(m, e)
		}
		for w, x := range m {
			out[j+w], m[w] = x, 0
		}
	}
}

// pack returns the monomial with the given exponents.
func (l *layout) pack(exponents []int) []uint64 {
	return l.packInto(make([]uint64, l.words), exponents)
}

func (l *layout) packInto(m []uint64, exponents []int) []uint64 {
	clear(m)
	for v, e := range exponents {
		l.field(v).add(m, e)
	}
	return m
}
