package poly

import (
	"errors"
	"iter"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
)

var (
	// ErrNotDivisible means that a quotient is not a polynomial.
	ErrNotDivisible = errors.New("the division leaves a remainder")
	// ErrDivisionByZero means that a divisor is zero.
	ErrDivisionByZero = errors.New("division by zero")
	// ErrTooLarge is wrapped by every error that reports a limit.
	ErrTooLarge = job.ErrTooLarge
)

// Poly is a polynomial with rational coefficients. The zero value is 0.
type Poly struct {
	_    [0]func() // == would compare addresses: use Equal
	data *packed
}

func wrap(p *packed) Poly {
	if p == nil || p.len() == 0 {
		return Poly{}
	}
	return Poly{data: p}
}

func (p Poly) packed() *packed {
	if p.data == nil {
		return zero
	}
	return p.data
}

// Int returns the constant n.
func Int(n int64) Poly {
	if n == 1 {
		return wrap(one)
	}
	return wrap(one.withCoef(n))
}

// Rat returns the constant r.
func Rat(r *big.Rat) Poly {
	if r.IsInt() && r.Num().IsInt64() {
		return Int(r.Num().Int64())
	}
	p := newPacked(constantLayout, 1)
	p.exps = one.exps
	if p.coefs.push(r.Num()); !r.IsInt() {
		p.den = new(big.Int).Set(r.Denom())
	}
	return wrap(p)
}

var firstVariable = []uint64{1 << 63}

// Var returns the variable of that name. Any string will do. Here and wherever a
// variable is named, spellings that [Parse] reads alike are one name: β is beta,
// and p₂₁ is p21. A name that Parse would not read is printed between backquotes.
func Var(name string) Poly {
	v := new(struct {
		packed
		name [1]string
	})
	v.name[0] = plainName(name)
	v.packed = packed{layout: newLayout(v.name[:], 1), exps: firstVariable, coefs: one.coefs}
	return wrap(&v.packed)
}

// A Term is a coefficient times powers of variables.
type Term struct {
	Coef   *big.Rat
	Powers []Power
}

// A Power is a variable with its exponent.
type Power struct {
	Var string
	Exp int
}

// Terms yields the terms in lexicographic order, the largest first, each with
// its variables in order and no exponent zero. The caller may keep them.
func (p Poly) Terms() iter.Seq[Term] {
	return func(yield func(Term) bool) {
		a := p.packed()
		var powers []Power
		for i := range a.len() {
			powers = powers[:0]
			for v, e := range a.powers(a.monomial(i)) {
				powers = append(powers, Power{a.vars[v], e})
			}
			if !yield(Term{a.coef(i), append([]Power(nil), powers...)}) {
				return
			}
		}
	}
}

// Equal reports whether p and q are the same polynomial.
func (p Poly) Equal(q Poly) bool { return p.packed().equal(q.packed()) }

// IsZero reports whether p is 0.
func (p Poly) IsZero() bool { return p.data == nil }

// Len returns the number of terms.
func (p Poly) Len() int { return p.packed().len() }

// Vars returns the variables that occur in p, in order.
func (p Poly) Vars() []string { return append([]string(nil), p.packed().vars...) }

// Constant returns p's value, if it has no variables.
func (p Poly) Constant() (*big.Rat, bool) {
	switch a := p.packed(); {
	case a.len() == 0:
		return new(big.Rat), true
	case a.isConstant():
		return a.coef(0), true
	}
	return nil, false
}

// Degree returns the total degree, or -1 if p is 0.
func (p Poly) Degree() int {
	_, high := p.packed().degreeRange()
	return high
}

// degreeRange returns the lowest and highest total degrees of a term.
func (p *packed) degreeRange() (low, high int) {
	low, high = -1, -1
	for i := range p.len() {
		sum := 0
		for _, e := range p.powers(p.monomial(i)) {
			sum += e
		}
		if high = max(high, sum); i == 0 || sum < low {
			low = sum
		}
	}
	return low, high
}

// DegreeIn returns the highest power of v in p, or -1 if p is 0.
func (p Poly) DegreeIn(v string) int {
	_, high := p.packed().span(v)
	return high
}

// Order returns the highest k such that v^k divides p, or -1 if p is 0.
func (p Poly) Order(v string) int {
	low, _ := p.packed().span(v)
	return low
}

// span returns the lowest and highest exponents of a variable.
func (p *packed) span(name string) (low, high int) {
	if p.len() == 0 {
		return -1, -1
	}
	v, ok := p.index(plainName(name))
	if !ok {
		return 0, 0
	}
	f, low := p.field(v), MaxExponent
	for i := 0; i < len(p.exps) && (low > 0 || high < p.capacity()); i += p.words {
		e := f.get(p.exps[i:])
		low, high = min(low, e), max(high, e)
	}
	return low, high
}

// Coefficient returns the coefficient of v^k, a polynomial in the other variables.
func (p Poly) Coefficient(v string, k int) Poly {
	a := p.packed()
	i, ok := a.index(plainName(v))
	if !ok {
		if k == 0 {
			return p
		}
		return Poly{}
	}
	f := a.field(i)
	out := a.filter(func(m []uint64) bool { return f.get(m) == k })
	for j := range out.len() {
		f.add(out.monomial(j), -k)
	}
	return wrap(out.canonical())
}

// Derivative returns the partial derivative with respect to v.
func (p Poly) Derivative(v string) Poly {
	a := p.packed()
	i, ok := a.index(plainName(v))
	if !ok {
		return Poly{}
	}
	f, terms, words := a.field(i), 0, a.words
	column := a.exps[f.word:]
	for j := 0; j < len(column); j += words {
		terms += bit(column[j]>>(f.shift&63)&f.mask > 0)
	}
	out := newPacked(a.layout, terms)
	out.den = a.den
	exps, entries := out.exps[:terms*words], out.coefs.entries[:terms]
	if words == 1 && len(a.coefs.limbs) == 0 && a.coefs.bitLen()+int(a.width) <= inlineBits {
		for j, k := 0, 0; k < terms; j++ {
			e := int64(column[j] >> (f.shift & 63) & f.mask)
			exps[k], entries[k] = column[j]-1<<(f.shift&63), e*a.coefs.entries[j]
			k += bit(e > 0)
		}
		out.truncate(terms)
		return wrap(out.canonical())
	}
	if len(a.coefs.limbs) > 0 {
		out.coefs.limbs = reserve(out.coefs.limbs, len(a.coefs.limbs)+a.len())
	}
	for j, k := 0, 0; k < terms; j++ {
		e := int64(column[j*words] >> (f.shift & 63) & f.mask)
		if e == 0 {
			continue
		}
		for w, x := range a.monomial(j) {
			exps[k*words+w] = x
		}
		exps[k*words+f.word] -= 1 << (f.shift & 63)
		out.coefs.pushProduct(&a.coefs, a.coefs.entries[j], nil, e, nil)
		k++
	}
	out.truncate(terms)
	return wrap(out.canonical())
}

// Lightest returns the terms of least weight, where a term weighs the sum of
// its variables' weights, each counted as often as its exponent says.
func (p Poly) Lightest(weight func(v string) int) Poly {
	a := p.packed()
	weights := make([]int, len(a.vars))
	for v, name := range a.vars {
		weights[v] = weight(name)
	}
	out := &packed{layout: a.layout, den: a.den}
	var least int128
	for i, c := range a.coefs.entries {
		var sum int128
		for v, e := range a.powers(a.monomial(i)) {
			sum = sum.add(product128(int64(weights[v]), int64(e)))
		}
		if i == 0 || sum.less(least) {
			least, out.exps, out.coefs = sum, out.exps[:0], integers{entries: out.coefs.entries[:0]}
		}
		if sum == least {
			out.pushMonomial(a.monomial(i))
			out.coefs.pushEntry(&a.coefs, c)
		}
	}
	return wrap(out.canonical())
}

// highest is the largest of some degrees, or 0 if there are none.
func highest(degrees []int) int {
	if len(degrees) == 0 {
		return 0
	}
	return slices.Max(degrees)
}
