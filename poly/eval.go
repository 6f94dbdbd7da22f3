package poly

// Evaluation, one variable within another.
//
// Let a variable be a/b. A run of terms whose exponents of it go from hi down to
// lo has the value Σ cₑ·a^(e−lo)·b^(hi−e), which is an integer, and two runs join
// by one product each. Long runs are split in halves, so that long numbers meet
// long numbers and the time is not quadratic in the degree.

import (
	"fmt"
	"math/big"
	"math/bits"
	"sort"
)

const (
	// Past so many variables, if most are absent from a term, subst.go's pass over
	// the terms is quicker: see BenchmarkEval.
	maxNestedVars = 16
	// A range of exponents is split if it is wider than maxHornerSpan, or if it is
	// wider than minHornerSpan and its powers pass spanBits.
	minHornerSpan, maxHornerSpan, spanBits = 3, 32, 256
)

// Eval returns the value of p at a point, which must give each variable of p.
func (p Poly) Eval(point map[string]*big.Rat) (*big.Rat, error) {
	a := p.packed()
	var buffer [maxNestedVars]*big.Rat
	values, given := buffer[:0], byName[*big.Rat]{values: point}
	for _, v := range a.vars {
		x, _ := given.get(v)
		if x == nil {
			return nil, fmt.Errorf("no value for %s", spell(v))
		}
		values = append(values, x)
	}
	if a.isConstant() || len(values) > max(maxNestedVars, 3*a.countVars(a.len()/2)) {
		constants := make(map[string]Poly, len(values))
		for v, x := range values {
			constants[a.vars[v]] = Rat(x)
		}
		value, _ := p.Subst(constants).Constant()
		return value, nil
	}
	w := newWorkspace()
	defer w.release()
	return w.evaluator.eval(a, values), nil
}

// countVars counts the variables of term i.
func (p *packed) countVars(i int) (n int) {
	for range p.powers(p.monomial(i)) {
		n++
	}
	return n
}

type evaluator struct {
	p       *packed
	degrees []int // if any value is a fraction
	levels  []level
	powers  integers
	stack   integers // only its limbs are kept
	sum     accumulator
}

// A level is what belongs to one variable.
type level struct {
	num, den base
	span     int // the widest range of exponents that is not split
	sum      accumulator
}

// A base is a numerator or a denominator. Its powers are entries of the evaluator's.
type base struct {
	low  []int64
	high map[int]int64
}

func (e *evaluator) eval(p *packed, values []*big.Rat) *big.Rat {
	e.p, e.degrees = p, nil
	e.powers.clear()
	e.stack.clear()
	e.levels = append(e.levels, make([]level, max(0, len(values)-len(e.levels)))...)
	for v, x := range values {
		a, b := &e.levels[v].num, &e.levels[v].den
		e.powers.push(x.Num())
		a.low, a.high, b.low, b.high = append(a.low[:0], 1, e.powers.pop()), nil, append(b.low[:0], 1, 1), nil
		e.levels[v].span = min(max(minHornerSpan, spanBits/(x.Num().BitLen()+1)), maxHornerSpan)
		if !x.IsInt() {
			if e.powers.push(x.Denom()); e.degrees == nil {
				e.degrees = p.degrees(p.vars)
			}
			b.low[1] = e.powers.pop()
		}
	}
	num := e.value(0, 0, p.len())
	if isInline(num) && p.den == nil && e.degrees == nil {
		return new(big.Rat).SetInt64(num)
	}
	den := int64(1)
	for v, d := range e.degrees {
		den = e.times(den, e.power(&e.levels[v].den, d))
	}
	var x, y view
	return new(big.Rat).SetFrac(x.of(&e.stack, num), new(big.Int).Mul(y.of(&e.stack, den), p.denominator()))
}

func (e *evaluator) power(b *base, n int) int64 {
	if n < len(b.low) {
		return b.low[n]
	}
	return e.newPower(b, n)
}

func (e *evaluator) newPower(b *base, n int) int64 {
	times := func(x, y int64) int64 {
		if product, ok := mulInline(x, y); ok {
			return product
		}
		e.powers.pushProduct(&e.powers, x, &e.powers, y, &e.sum)
		return e.powers.pop()
	}
	if n <= maxHornerSpan {
		for len(b.low) <= n {
			b.low = append(b.low, times(b.low[len(b.low)-1], b.low[1]))
		}
		return b.low[n]
	}
	if b.high == nil {
		b.high = map[int]int64{}
	}
	x, ok := b.high[n]
	if !ok {
		x = times(e.power(b, n/2), e.power(b, n-n/2))
		b.high[n] = x
	}
	return x
}

// times returns x·a, for a power a, in place of x on the top of the stack.
func (e *evaluator) times(x, a int64) int64 {
	if product, ok := mulInline(x, a); ok {
		return product
	}
	s := &e.stack
	if isInline(x) {
		s.pushProduct(s, x, &e.powers, a, &e.sum)
		return s.pop()
	}
	at := int(magnitude(x) - inlineLimit)
	if a <= 0 || !isInline(a) {
		e.sum.addProduct(s, x, &e.powers, a)
		s.limbs = s.limbs[:at]
		return e.take(&e.sum)
	}
	var carry uint
	words := s.limbs[at+1:]
	for k, w := range words {
		hi, lo := bits.Mul(uint(w), uint(a))
		lo, c := bits.Add(lo, carry, 0)
		words[k], carry = big.Word(lo), hi+c
	}
	if carry != 0 {
		s.limbs = append(s.limbs, big.Word(carry))
		s.limbs[at]++
	}
	return x
}

// take moves a sum to the stack.
func (e *evaluator) take(sum *accumulator) int64 {
	if c, ok := sum.takeInline(); ok {
		return c
	}
	e.stack.pushWords(sum.takeWords())
	return e.stack.pop()
}

// value sums a range of terms that agree before variable v, without those
// variables, times each later denominator to its variable's degree.
func (e *evaluator) value(v, from, to int) int64 {
	p := e.p
	if v == len(p.vars) {
		c := p.coefs.entries[from]
		if !isInline(c) {
			e.stack.pushEntry(&p.coefs, c)
			return e.stack.pop()
		}
		return c
	}
	f := p.field(v)
	hi := f.get(p.exps[from*p.words:])
	lo := f.get(p.exps[(to-1)*p.words:])
	var x int64
	if hi == lo {
		x = e.value(v+1, from, to)
	} else {
		x, _, _ = e.runs(v, f, from, to)
	}
	if lo > 0 {
		x = e.times(x, e.power(&e.levels[v].num, lo))
	}
	if e.degrees != nil && hi < e.degrees[v] {
		x = e.times(x, e.power(&e.levels[v].den, e.degrees[v]-hi))
	}
	return x
}

// runs returns the value of a range as a run in variable v, and its exponents.
func (e *evaluator) runs(v int, f field, from, to int) (x int64, hi, lo int) {
	exps, words, mark := e.p.exps, e.p.words, len(e.stack.limbs)
	at := func(i int) int { return f.get(exps[i*words:]) }
	a, b, sum := &e.levels[v].num, &e.levels[v].den, &e.levels[v].sum
	hi, lo = at(from), at(to-1)
	if hi-lo > e.levels[v].span {
		// Splitting at a power of two needs the fewest powers.
		span := 1 << (bits.Len(uint(hi-lo)) - 1)
		middle := to - span // if there is one term for each exponent
		if middle <= from || at(middle) >= lo+span || at(middle-1) < lo+span {
			middle = from + sort.Search(to-from, func(i int) bool { return at(from+i) < lo+span })
		}
		x, _, above := e.runs(v, f, from, middle)
		y, below, _ := e.runs(v, f, middle, to)
		sum.addProduct(&e.stack, x, &e.powers, e.power(a, above-lo))
		sum.addProduct(&e.stack, y, &e.powers, e.power(b, hi-below))
		e.stack.limbs = e.stack.limbs[:mark]
		return e.take(sum), hi, lo
	}
	for last, whole := v == len(e.p.vars)-1, b.low[1] == 1; from < to; {
		k, stop := at(from), from+1
		if last && whole {
			sum.addProduct(&e.p.coefs, e.p.coefs.entries[from], &e.powers, e.power(a, k-lo))
			from++
			continue
		}
		for stop < to && at(stop) == k {
			stop++
		}
		y := e.value(v+1, from, stop)
		if !whole {
			y = e.times(y, e.power(b, hi-k))
		}
		sum.addProduct(&e.stack, y, &e.powers, e.power(a, k-lo))
		from, e.stack.limbs = stop, e.stack.limbs[:mark]
	}
	return e.take(sum), hi, lo
}
