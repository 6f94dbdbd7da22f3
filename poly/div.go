package poly

// Exact division. Once the divisor's numerator is primitive, by Gauss's
// lemma the quotient of the numerators, if there is one, has integer
// coefficients; and its degree in each variable is the difference of the
// degrees. The first quotient term that breaks either rule ends the attempt.

import (
	"context"
	"errors"
	"math/big"
	"math/bits"
	"slices"
)

// Div returns p/q if that is a polynomial, and otherwise [ErrNotDivisible] or
// [ErrDivisionByZero].
func (p Poly) Div(q Poly) (Poly, error) {
	quotient, err := div(nil, p.packed(), q.packed())
	return wrap(quotient), err
}

// DivContext is [Poly.Div] for long work: it stops when ctx does.
func (p Poly) DivContext(ctx context.Context, q Poly) (Poly, error) {
	quotient, err := div(&meter{ctx: ctx}, p.packed(), q.packed())
	return wrap(quotient), err
}

func div(work *meter, p, q *packed) (*packed, error) {
	switch {
	case q.len() == 0:
		return nil, ErrDivisionByZero
	case p.len() == 0 || q == one:
		return p, nil
	case q.isConstant():
		return mul(work, p, q.inverse())
	case q.width > p.width || !hasVars(p.vars, q.vars):
		return nil, ErrNotDivisible
	}
	w := newWorkspace()
	defer w.release()
	if !w.loadDivision(p, q) {
		return nil, ErrNotDivisible
	}
	// The content of long numbers takes long to find, and is not needed if the
	// quotient has integer coefficients, as it mostly has if its ends do.
	var out *packed
	content, err, lead := bigOne, ErrNotDivisible, q.coefs.entries[0]
	primitive := isInline(lead) && q.coefs.wordGCD(q.coefs.entries[1:], magnitude(lead)) == 1
	tried := primitive || q.len() > 1 && w.termDivides(0, 0) && w.termDivides(p.len()-1, q.len()-1)
	if tried {
		out, err = w.div(work)
	}
	if !primitive && errors.Is(err, ErrNotDivisible) {
		if content = q.coefs.gcd(new(big.Int)); !tried || !isOne(content) {
			w.b.coefs = q.coefs.over(content)
			out, err = w.div(work)
		}
	}
	if err != nil {
		return nil, err
	}
	if out.coefs, out.den = out.coefs.times(q.denominator()), p.den; !isOne(content) {
		out.den = new(big.Int).Mul(content, p.denominator())
	}
	return out.canonical(), nil
}

// termDivides reports whether the dividend's i-th coefficient is a multiple of the divisor's j-th.
func (w *workspace) termDivides(i, j int) bool {
	w.draft.coefs.clear()
	_, exact := w.pushQuotient(&w.draft.coefs, false, w.a.coefs.magnitude(w.a.coefs.entries[i], &w.word), &w.b.coefs, w.b.coefs.entries[j])
	return exact
}

// loadDivision lays out p and q as p is, and finds the quotient's degrees. It
// reports whether the monomials allow a quotient.
func (w *workspace) loadDivision(p, q *packed) bool {
	w.degrees = zeroed(w.degrees, len(p.vars))
	p.addDegrees(w.degrees, p.vars, 1)
	w.quotientDegrees = append(w.quotientDegrees[:0], w.degrees...)
	if q.addDegrees(w.quotientDegrees, p.vars, -1); slices.Min(w.quotientDegrees) < 0 {
		return false
	}
	w.load(&p.layout, p, q)
	w.room = p.packInto(zeroed(w.room, p.words), w.quotientDegrees)
	return divides(w.b.monomial(q.len()-1), p.monomial(p.len()-1), p.lowBits())
}

// errOutgrown means that a method's guess at the quotient's coefficients was too short.
var errOutgrown = errors.New("a coefficient is longer than was guessed")

// A quotient with much longer coefficients than its dividend suggests is most
// likely the start of a division that is not exact, which divTerms sees soonest.
const maxExtraBits = 2000

// div divides the numerators of the operands, the quickest way.
func (w *workspace) div(work *meter) (*packed, error) {
	if w.b.len() == 1 {
		return w.divTerm()
	}
	for extraBits := 0; extraBits < maxExtraBits; extraBits = 4*extraBits + 64 {
		var out *packed
		var err error
		switch method, nanos := w.chooseQuotient(extraBits); method {
		case byTransform:
			out, err = w.divTransform(work, nanos)
		case byMerging:
			out, err = w.divMerged(work)
		case byGrid:
			out, err = w.divGrid(work)
		default:
			return w.divTerms(work)
		}
		if !errors.Is(err, errOutgrown) {
			return out, err
		}
	}
	return w.divTerms(work)
}

// inverse returns 1/p for a constant that is not zero.
func (p *packed) inverse() *packed {
	r := p.coef(0)
	return Rat(r.Inv(r)).packed()
}

// quotientMonomial divides m by lead in place, and reports whether the result
// is a monomial that divides room.
func quotientMonomial(m, lead, room []uint64, lowBits uint64) bool {
	if !divides(lead, m, lowBits) {
		return false
	}
	for w, x := range lead {
		m[w] -= x
	}
	return divides(m, room, lowBits)
}

// divTerm is for a divisor of one term, which is then ±1 times a monomial.
func (w *workspace) divTerm() (*packed, error) {
	out := w.a
	if w.b.coefs.entries[0] < 0 {
		out = *out.neg()
	}
	out.exps = slices.Clone(out.exps)
	for k, x := range w.b.exps {
		for i, step, exps, low := k, out.words, out.exps, out.lowBits(); i < len(exps); i += step {
			if !fieldsAtMost(x, exps[i], low) {
				return nil, ErrNotDivisible
			}
			exps[i] -= x
		}
	}
	return &out, nil
}

// divTerms is the plain method: long division, term by term.
func (w *workspace) divTerms(work *meter) (*packed, error) {
	a, b, m, products, sum := &w.a, &w.b, w.m, &w.pairs, &w.sum
	out := newPacked(a.layout, min(a.len(), a.len()/b.len()*9/8+1))
	products.start(a.words, b.exps[b.words:])
	low, lead, tail := a.lowBits(), b.coefs.entries[0], b.coefs.entries[1:]
	var divisorBits float64
	if work != nil {
		divisorBits = float64(b.coefs.bitLen())
	}
	for i := 0; ; {
		found, first := products.peek(m, a.exps[i*a.words:])
		if !found {
			return out, nil
		}
		if first {
			sum.add(&a.coefs, a.coefs.entries[i])
			i++
		}
		for products.has(m) {
			at := products.next()
			if x, y := -out.coefs.entries[at.row], tail[at.col]; isInline(x) && isInline(y) {
				sum.add128(product128(x, y))
			} else {
				sum.addProduct(&out.coefs, x, &b.coefs, y)
			}
		}
		c, inline := sum.takeInline()
		quotientBits := 0
		switch {
		case inline && c == 0:
			continue
		case inline && (!isInline(lead) || c%lead != 0):
			return nil, ErrNotDivisible
		case inline:
			out.coefs.pushInline(c / lead)
		default:
			negative, words := sum.takeWords()
			if len(words) == 0 {
				continue
			}
			var exact bool
			if quotientBits, exact = w.pushQuotient(&out.coefs, negative, words, &b.coefs, lead); !exact {
				return nil, ErrNotDivisible
			}
		}
		if !quotientMonomial(m, b.monomial(0), w.room, low) {
			return nil, ErrNotDivisible
		}
		out.pushMonomial(m)
		if products.addRow(m); work != nil {
			steps := int(productSteps(float64(quotientBits), divisorBits)) + a.words/wordsPerStep
			if err := work.spend(b.len()*steps + quotientBits/64 + a.words); err != nil {
				return nil, err
			}
		}
	}
}

// A divider divides long numbers in memory of its own.
type divider struct {
	dividend, quotient, remainder, odd big.Int
	divisor                            view
	rest                               []big.Word
}

// pushQuotient appends to out a number, not 0, over entry c of s. It returns the
// quotient's length in bits, and whether it is exact.
func (d *divider) pushQuotient(out *integers, negative bool, words []big.Word, s *integers, c int64) (size int, exact bool) {
	var room [1]big.Word
	var z []big.Word
	negative = negative != (c < 0)
	switch by := s.magnitude(c, &room); {
	case len(by) == 1 && (len(words) == 1 || len(words) == 2 && words[1] < by[0]):
		q, rest := bits.Div(uint(words[len(words)-1])&-uint(len(words)-1), uint(words[0]), uint(by[0]))
		out.pushWords(negative, []big.Word{big.Word(q)})
		return bits.Len(q), rest == 0
	case len(by) == 1:
		z = out.open(len(words))
		exact = divideWords(z, words, uint64(by[0]))
		out.close(negative, z)
	case min(len(by), len(words)-len(by)) < minLongFactor:
		z, exact = d.divideExactly(words, d.divisor.of(s, c))
		out.pushWords(negative, z)
	default:
		d.quotient.QuoRem(d.dividend.SetBits(words), d.divisor.of(s, c), &d.remainder)
		z, exact = d.quotient.Bits(), d.remainder.Sign() == 0
		out.pushWords(negative, z)
	}
	return d.dividend.SetBits(z).BitLen(), exact
}

// divideExactly is divideWords for a divisor of several words. It adds to −x the
// multiple of the divisor that clears its lowest word, and so on up.
func (d *divider) divideExactly(x []big.Word, divisor *big.Int) (z []big.Word, exact bool) {
	y := divisor.Bits()
	if twos := divisor.TrailingZeroBits(); twos > 0 {
		if d.dividend.SetBits(x).TrailingZeroBits() < twos {
			return nil, false
		}
		x, y = d.remainder.Rsh(&d.dividend, twos).Bits(), d.odd.Rsh(d.odd.Abs(divisor), twos).Bits()
	}
	n := len(x) - len(y) + 1
	if n <= 0 {
		return nil, false
	}
	d.rest = slices.Grow(d.rest[:0], len(x)+1+n)
	rest, z := d.rest[:len(x)+1], d.rest[len(x)+1:len(x)+1+n]
	var borrow, difference uint
	for i, w := range x {
		difference, borrow = bits.Sub(0, uint(w), borrow)
		rest[i] = big.Word(difference)
	}
	rest[len(x)] = -big.Word(borrow)
	inverse := -big.Word(inverseOfOdd(uint64(y[0])))
	for i := range z {
		z[i] = rest[i] * inverse
		for k, carry := i+len(y)+1, addMulWords(rest[i:], y, z[i:i+1]); carry != 0 && k < len(rest); k++ {
			rest[k]++
			carry = big.Word(bit(rest[k] == 0))
		}
	}
	return z, !slices.ContainsFunc(rest[n:], func(w big.Word) bool { return w != 0 })
}
