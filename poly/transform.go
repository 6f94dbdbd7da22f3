package poly

// Dense products and quotients, by the transform of internal/modp.
//
// Kronecker's substitution numbers all the monomials within the result's degrees
// as grid.go numbers its cells, which leaves a problem in one variable. If both
// operands are homogeneous, the other exponents fix the last, and it is left out.

import (
	"errors"
	"math/bits"

	"github.com/polycheck/polycheck/internal/modp"
)

// A kronecker numbers monomials of one word.
type kronecker struct {
	modp.Plan
	sizes       []int // of each variable that counts
	width       int
	homogeneous bool
}

func (x *kronecker) start(l *layout, degrees []int, homogeneous bool) {
	x.sizes, x.width, x.homogeneous = x.sizes[:0], int(l.width), homogeneous
	for _, d := range degrees[:len(degrees)-bit(homogeneous)] {
		x.sizes = append(x.sizes, d+1)
	}
}

func (x *kronecker) number(m uint64) (at int) {
	for _, size := range x.sizes {
		m = bits.RotateLeft64(m, x.width)
		at = at*size + int(m&(1<<(x.width&63)-1))
	}
	return at
}

// ends returns the number of p's last term, and the length from there to its first.
func (x *kronecker) ends(p *packed) (low, length int) {
	low = x.number(p.exps[len(p.exps)-1])
	return low, x.number(p.exps[0]) - low + 1
}

func (x *kronecker) set(to *modp.Operand, p *packed) (low, length int) {
	low, length = x.ends(p)
	for i, c := range p.coefs.entries {
		if at := x.number(p.exps[i]) - low; isInline(c) {
			to.SetInt64(at, c)
		} else {
			to.Set(at, c < 0, p.coefs.words(c))
		}
	}
	return low, length
}

// totalDegree is that of a monomial of one word.
func (l *layout) totalDegree(m uint64) (sum int) {
	for ; m != 0; m <<= l.width & 63 {
		sum += int(m >> ((64 - l.width) & 63))
	}
	return sum
}

// isHomogeneous is for monomials of one word.
func (p *packed) isHomogeneous() bool {
	degree := p.totalDegree(p.exps[0])
	for i := len(p.exps) - 1; i > 0; i-- {
		if p.totalDegree(p.exps[i]) != degree {
			return false
		}
	}
	return true
}

// read returns the results, the first of which has the number low. If they are
// homogeneous, they have the given degree.
func (x *kronecker) read(c *modp.Convolution, l *layout, low, length, degree int) *packed {
	places := c.Support(length)
	out := newPacked(*l, len(places))
	// A unit of any exponent is taken from the last, if that is left out.
	var last, m uint64
	if x.homogeneous {
		last = 1 << l.field(len(x.sizes)).shift
	}
	inner := len(x.sizes) - 1
	step, exps := 1<<l.field(inner).shift-last, out.exps[:len(places)]
	// m is the monomial that starts a row of the innermost variable, at rowStart.
	for k, rowStart := 0, length; k < len(exps); k++ {
		at := int(places[len(places)-1-k])
		if at < rowStart {
			rest := uint32(low+at) / uint32(x.sizes[inner])
			m, rowStart = uint64(degree)*last, int(rest)*x.sizes[inner]-low
			for v := inner - 1; v >= 0; v-- {
				m, rest = m+uint64(rest%uint32(x.sizes[v]))*(1<<l.field(v).shift-last), rest/uint32(x.sizes[v])
			}
		}
		exps[k] = m + uint64(at-rowStart)*step
	}
	if short, ok := c.Short(); ok {
		out.truncate(len(places))
		for k, at := range places {
			out.coefs.entries[len(places)-1-k] = int64(short[at])
		}
		return out
	}
	out.coefs.limbs = reserve(out.coefs.limbs, len(places)*(1+(x.ResultBits()+63)/64))
	for k, m := range exps {
		if negative, words := c.At(int(places[len(places)-1-k])); len(words) > 0 {
			out.exps = append(out.exps, m)
			out.coefs.pushWords(negative, words)
		}
	}
	return out
}

func (w *workspace) mulTransform(work *meter, square bool) (*packed, error) {
	x, a, b := &w.box, &w.a, &w.b
	c := x.Start()
	defer c.Release()
	lowA, lengthA := x.set(&c.A, a)
	lowB, lengthB := lowA, lengthA
	if !square {
		lowB, lengthB = x.set(&c.B, b)
	}
	if err := c.Multiply(work.context(), square); err != nil {
		return nil, err
	}
	return x.read(c, &a.layout, lowA+lowB, lengthA+lengthB-1, a.totalDegree(a.exps[0]+b.exps[0])), nil
}

// divTransform finds a list whose product with the divisor is the dividend modulo
// the primes. It is the quotient if it is short enough for that to hold over the
// integers, and if its monomials times the divisor's stay within the box.
func (w *workspace) divTransform(work *meter, nanos float64) (*packed, error) {
	x, a, b := &w.box, &w.a, &w.b
	work, err := work.pay(nanos)
	if err != nil {
		return nil, err
	}
	c := x.Start()
	defer c.Release()
	lowA, lengthA := x.set(&c.A, a)
	lowB, lengthB := x.set(&c.B, b)
	switch err := c.Divide(work.context()); {
	case errors.Is(err, modp.ErrRemainder):
		return nil, ErrNotDivisible
	case errors.Is(err, modp.ErrUnlucky):
		return nil, errOutgrown
	case err != nil:
		return nil, err
	}
	degree := a.totalDegree(a.exps[0]) - a.totalDegree(b.exps[0])
	out := x.read(c, &a.layout, lowA-lowB, lengthA-lengthB+1, degree)
	if out.coefs.bitLen()+b.coefs.bitLen()+bits.Len(uint(min(out.len(), b.len()))) > x.SumBits() {
		return nil, errOutgrown
	}
	for _, m := range out.exps {
		// A last exponent below 0 would borrow, and so change the total.
		if !fieldsAtMost(m, w.room[0], a.lowBits()) || x.homogeneous && a.totalDegree(m) != degree {
			return nil, ErrNotDivisible
		}
	}
	return out, nil
}
