package poly

// Greatest common divisors.
//
// Fix all variables but v at random, modulo a prime. If the degrees in v
// survive, the image of G = gcd(a, b) divides the gcd of the two images, whose
// degree therefore bounds G's degree in v. The bound is certain; chance affects
// only whether it is sharp. One pass over the terms bounds every variable, and
// that settles most cases:
//
//   - If every bound is 0, then G = 1.
//   - If the bounds are the degrees of a, and a divides b, then G = a.
//   - If some bounds are 0, then G is the gcd of the coefficients of a and b as
//     polynomials in those variables. Multilinear inputs end this way.
//
// What is left is interpolated (gcdimages.go). Its result is accepted only if it
// divides both a and b and meets the bound, so no answer depends on luck.

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/poly/internal/dense"
)

// MaxGCDDegree is the highest degree that [GCD] takes in a variable that both
// polynomials have, since it works with dense images in each.
const MaxGCDDegree = 1 << 16

// GCD returns the greatest common divisor of a and b, scaled as by
// [Poly.Primitive]. That of 0 and 0 is 0.
func GCD(ctx context.Context, a, b Poly) (Poly, error) {
	if err := ctx.Err(); err != nil {
		return Poly{}, err
	}
	g, err := newAlgebra(&meter{ctx: ctx}).gcd(a.packed(), b.packed())
	return wrap(g), err
}

// Primitive writes p as content·primitive, where primitive has coprime integer
// coefficients and a positive first term. For 0, both are 0.
func (p Poly) Primitive() (content *big.Rat, primitive Poly) {
	if p.IsZero() {
		return new(big.Rat), p
	}
	a, b := p.packed(), p.packed().primitive()
	if content = a.coef(0); a == b {
		return content.SetInt64(1), p
	}
	return content.Quo(content, b.coef(0)), wrap(b)
}

func (p *packed) primitive() *packed {
	if p.len() == 0 {
		return p
	}
	if lead := p.coefs.entries[0]; p.den == nil && lead > 0 && isInline(lead) && p.coefs.wordGCD(p.coefs.entries[1:], uint64(lead)) == 1 {
		return p
	}
	content := p.coefs.gcd(new(big.Int))
	if p.coefs.entries[0] < 0 {
		content.Neg(content)
	}
	return &packed{layout: p.layout, exps: p.exps, coefs: p.coefs.over(content)}
}

// An algebra is one search for a divisor or for factors. Its chance is seeded, so
// that the time taken is repeatable too.
type algebra struct {
	work   *meter
	random *rand.Rand
	// recent are the divisions that confirmed the last divisor, which callers often need.
	recent [2]struct{ dividend, divisor, quotient *packed }
}

// cofactor returns p/g, for a divisor g that gcd has found.
func (s *algebra) cofactor(p, g *packed) (*packed, error) {
	for _, r := range s.recent {
		if r.quotient != nil && r.divisor.equal(g) && r.dividend.equal(p) {
			return r.quotient, nil
		}
	}
	return div(s.work, p, g)
}

func newAlgebra(work *meter) *algebra {
	return &algebra{work: work, random: rand.New(rand.NewPCG(1, 2))}
}

// spend counts work of about so many nanoseconds.
func (s *algebra) spend(nanos int) error { return s.work.spend(1 + nanos/int(stepNanos)) }

// point returns n random elements, none zero.
func (s *algebra) point(n int, f *modp.Floats) []float64 {
	point := make([]float64, n)
	for v := range point {
		point[v] = f.Float(1 + s.random.Uint64N(uint64(f.Field)-1))
	}
	return point
}

// ring returns the polynomials modulo the i-th prime.
func (s *algebra) ring(i int) dense.Ring { return dense.NewRing(modp.NewFourier(i), s.spend) }

// An operand is a polynomial in a layout that it shares with others.
type operand struct {
	packed
	original *packed
	degrees  []int
	pieces   [][]float64 // of long coefficients, once a prime has needed them
}

func newOperand(p *packed, l layout) *operand {
	return &operand{packed: p.in(l), original: p, degrees: p.degrees(l.vars)}
}

func (s *algebra) gcd(a, b *packed) (*packed, error) {
	switch {
	case a.len() == 0:
		return b.primitive(), nil
	case b.len() == 0:
		return a.primitive(), nil
	case a.isConstant() || b.isConstant():
		return one, nil
	}
	if g, err := s.shortGCD(a, b); g != nil || err != nil {
		return g, err
	}
	l := newLayout(unionVars(a.vars, b.vars), max(a.capacity(), b.capacity()))
	a, lowA := a.withoutMonomial(l)
	b, lowB := b.withoutMonomial(l)
	for v := range lowA {
		lowA[v] = min(lowA[v], lowB[v])
	}
	common := (&packed{layout: l, exps: l.pack(lowA), coefs: one.coefs}).canonical()
	if a.isConstant() || b.isConstant() {
		return common, nil
	}
	a, b = a.primitive(), b.primitive()
	for first := 0; ; first++ {
		g, err := s.attempt(a, b, first)
		if err == nil {
			return mul(s.work, common, g)
		}
		if !errors.Is(err, dense.ErrUnlucky) {
			return nil, err
		}
	}
}

// withoutMonomial divides p by the largest monomial that divides it, whose
// exponents it returns for the variables of l.
func (p *packed) withoutMonomial(l layout) (*packed, []int) {
	q, low := p.in(l), make([]int, len(l.vars))
	m, lowBits := slices.Clone(q.monomial(0)), l.lowBits()
	for i := q.len() - 1; i > 0 && meets(m, m); i-- {
		if term := q.monomial(i); !divides(m, term, lowBits) {
			for v, e := range l.powers(m) {
				l.field(v).add(m, min(0, l.field(v).get(term)-e))
			}
		}
	}
	if !meets(m, m) {
		return p, low
	}
	for v, e := range l.powers(m) {
		low[v] = e
	}
	q.exps = slices.Clone(q.exps)
	for i := range q.exps {
		q.exps[i] -= m[i%l.words]
	}
	return q.canonical(), low
}

// attempt finds the gcd of primitive polynomials, with primes from the given one on.
func (s *algebra) attempt(a, b *packed, first int) (*packed, error) {
	if a.equal(b) {
		return a, nil
	}
	vars := unionVars(a.vars, b.vars)
	l := newLayout(vars, max(a.capacity(), b.capacity()))
	x, y := newOperand(a, l), newOperand(b, l)
	if strides := commonStrides(x, y); strides != nil {
		shrink, stretch := func(e, v int) int { return e / strides[v] }, func(e, v int) int { return e * strides[v] }
		g, err := s.attempt(x.withExponents(shrink), y.withExponents(shrink), first)
		if err != nil {
			return nil, err
		}
		return new(g.in(l)).withExponents(stretch), nil
	}
	search := gcdSearch{algebra: s, layout: l, a: x, b: y, first: first}
	err := search.boundDegrees()
	bounds := search.bounds
	if err != nil || highest(bounds) == 0 {
		return one, err
	}
	if slices.Equal(bounds, y.degrees) {
		a, b, x, y = b, a, y, x
	}
	if slices.Equal(bounds, x.degrees) {
		if _, err := div(s.work, b, a); !errors.Is(err, ErrNotDivisible) {
			return a, err
		}
		return nil, dense.ErrUnlucky
	}
	absent := make([]uint64, l.words)
	for v, bound := range bounds {
		if bound == 0 {
			l.field(v).fill(absent)
		}
	}
	if meets(absent, absent) {
		return s.gcdOfAll(append(x.coefficients(absent), y.coefficients(absent)...))
	}
	return search.interpolate()
}

// commonStrides returns the gcd of each variable's exponents, or nil if all are 1.
func commonStrides(a, b *operand) []int {
	strides := make([]int, len(a.vars))
	for v := range strides {
		stride, f := gcd64(uint64(a.degrees[v]), uint64(b.degrees[v])), a.field(v)
		for _, exps := range [][]uint64{a.exps, b.exps} {
			for i := 0; i < len(exps) && stride > 1; i += a.words {
				stride = gcd64(uint64(f.get(exps[i:])), stride)
			}
		}
		strides[v] = int(stride)
	}
	if highest(strides) == 1 {
		return nil
	}
	return strides
}

// withExponents changes each exponent e of variable v, in a way that keeps their order.
func (p *packed) withExponents(change func(e, v int) int) *packed {
	out := &packed{layout: p.layout, exps: make([]uint64, len(p.exps)), coefs: p.coefs}
	for i := range p.len() {
		for v, e := range p.powers(p.monomial(i)) {
			p.field(v).add(out.monomial(i), change(e, v))
		}
	}
	return out.canonical()
}

// gcdOfAll starts from the shortest, since the result then mostly divides the rest.
func (s *algebra) gcdOfAll(ps []*packed) (*packed, error) {
	slices.SortStableFunc(ps, func(a, b *packed) int { return a.len() - b.len() })
	g := ps[0].primitive()
	for _, p := range ps[1:] {
		if g.isConstant() {
			break
		}
		_, err := div(s.work, p, g)
		if errors.Is(err, ErrNotDivisible) {
			g, err = s.gcd(g, p)
		}
		if err != nil {
			return nil, err
		}
	}
	return g, nil
}

// coefficients returns those of p as a polynomial in the variables under mask.
func (p *packed) coefficients(mask []uint64) []*packed {
	var groups []*packed
	keys := collector{layout: p.layout}
	key, rest := make([]uint64, p.words), make([]uint64, p.words)
	for i, c := range p.coefs.entries {
		for w, x := range p.monomial(i) {
			key[w], rest[w] = x&mask[w], x&^mask[w]
		}
		k := keys.find(key)
		if k == len(groups) {
			groups = append(groups, &packed{layout: p.layout})
		}
		groups[k].pushMonomial(rest)
		groups[k].coefs.pushEntry(&p.coefs, c)
	}
	for k, group := range groups {
		groups[k] = group.canonical()
	}
	return groups
}
