package poly

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// Lengths on either side of a word, two words, the unrolled loops and minLongFactor.
var edgeBits = []int{1, 61, 62, 63, 64, 65, 127, 128, 129, 192, 448, 1000, 64*minLongFactor - 70, 64*minLongFactor + 70}

// integer is not 0, and often has words of all ones, or ends in many zeros.
func (f family) integer() *big.Int {
	f.bits, f.fractions = []int{pick(f.t, edgeBits...)}, false
	x := f.number().Num()
	if x.Sign() == 0 || f.below(3) == 0 {
		x.Sub(x.Lsh(bigOne, uint(f.bits[0])), bigOne)
	}
	return x.Lsh(x, pick[uint](f.t, 0, 0, 1, 64, 70))
}

func TestAccumulator(t *testing.T) {
	var sum accumulator
	bothLoops(t, 300, func(t *rapid.T, f family) {
		want := new(big.Int)
		for range 1 + f.below(4) {
			var s integers
			x, y := f.integer(), f.integer()
			s.push(x)
			s.push(y)
			if f.below(2) == 0 {
				sum.addProduct(&s, s.entries[0], &s, s.entries[1])
				x.Mul(x, y)
			} else {
				sum.add(&s, s.entries[0])
			}
			want.Add(want, x)
		}
		require.Zero(t, want.Cmp(sum.take()))
	})
}

func TestPushQuotient(t *testing.T) {
	var d divider
	bothLoops(t, 500, func(t *rapid.T, f family) {
		var by, out integers
		y := f.integer()
		x := new(big.Int).Mul(f.integer(), y)
		if f.below(2) == 0 {
			x.Add(x, f.integer())
		}
		if by.push(y); x.Sign() == 0 {
			return
		}
		want, rest := new(big.Int).QuoRem(x, y, new(big.Int))
		size, exact := d.pushQuotient(&out, x.Sign() < 0, x.Bits(), &by, by.entries[0])
		if require.Equal(t, rest.Sign() == 0, exact); exact {
			require.Zero(t, want.Cmp(new(view).of(&out, out.entries[0])))
			require.Equal(t, want.BitLen(), size)
		}
	})
}

// The merge must stop at each sum that is 0 or not inline.
func TestSumsAtTheEdgeOfAWord(t *testing.T) {
	bothLoops(t, 100, func(t *rapid.T, _ family) {
		draw := func() Poly {
			var terms []Term
			for e := range 30 {
				c := pick[int64](t, 0, 1, 2, inlineLimit/2, inlineLimit-2, inlineLimit-1) * pick[int64](t, 1, -1)
				terms = append(terms, Term{big.NewRat(c, 1), []Power{{"x", e}}})
			}
			return FromTerms(terms)
		}
		p, q := draw(), draw()
		require.Equal(t, modelOf(p, q), modelOf(requireCanonical(t, p.Add(q))))
		require.Equal(t, modelOf(p, q.Neg()), modelOf(requireCanonical(t, p.Sub(q))))
	})
}

func TestFieldsMax(t *testing.T) {
	forFamilies(t, 200, func(t *rapid.T, f family) {
		width := 1 + f.below(48)
		l := newLayout(make([]string, 64/width), 1<<width-1)
		var x, y, want []int
		for range l.vars {
			edges := []int{0, 1, l.capacity() / 2, l.capacity()/2 + 1, l.capacity(), f.below(l.capacity() + 1)}
			a, b := pick(t, edges...), pick(t, edges...)
			x, y, want = append(x, a), append(y, b), append(want, max(a, b))
		}
		require.Equal(t, l.pack(want)[0], fieldsMax(l.pack(x)[0], l.pack(y)[0], l.lowBits(), l.width))
	})
}
