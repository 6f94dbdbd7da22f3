package modular

import (
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// primeBits is the length of every prime for lifting. Six spare bits in a word let a long
// sum of products be reduced once, at its end.
const primeBits = modp.PairedBits

// Prime is the largest prime below 2^58.
const Prime = 1<<primeBits - 27

// primes yields Prime and then the smaller primes, without a search for the first.
func primes(yield func(modp.Field) bool) {
	if !yield(Prime) {
		return
	}
	for p := range modp.Primes(primeBits) {
		if p != Prime && !yield(p) {
			return
		}
	}
}

// residue returns a number in two's complement modulo p.
func residue(words []uint64, p modp.Field) uint64 {
	top := int64(words[len(words)-1])
	if top >= int64(p) || top < -int64(p) {
		top %= int64(p)
	}
	r := p.Signed(top)
	for _, w := range slices.Backward(words[:len(words)-1]) {
		_, r = bits.Div64(r, w, uint64(p))
	}
	return r
}

// A wide is a sum of products of residues that has not been reduced yet.
type wide struct{ hi, lo uint64 }

// wideTerms is how many products a wide can take on top of a residue.
const wideTerms = 1 << (128 - 2*primeBits)

func (w wide) addMul(a, b uint64) wide {
	hi, lo := bits.Mul64(a, b)
	lo, carry := bits.Add64(w.lo, lo, 0)
	hi, _ = bits.Add64(w.hi, hi, carry)
	return wide{hi, lo}
}

func (w wide) mod(p modp.Field) uint64 {
	if w.hi == 0 && w.lo < uint64(p) {
		return w.lo
	}
	if w.hi >= uint64(p) {
		w.hi %= uint64(p)
	}
	_, r := bits.Div64(w.hi, w.lo, uint64(p))
	return r
}

// A scattered is a sparse vector of residues, given by the places that may not be 0.
type scattered struct {
	at     []int32
	values []uint64
}

func (s *scattered) push(at int32, value uint64) {
	s.at, s.values = append(s.at, at), append(s.values, value)
}

func (s scattered) dot(x []uint64, p modp.Field) uint64 {
	var w wide
	for k, v := range s.values {
		if w = w.addMul(v, x[s.at[k]]); k%wideTerms == wideTerms-1 {
			w = wide{0, w.mod(p)}
		}
	}
	return w.mod(p)
}
