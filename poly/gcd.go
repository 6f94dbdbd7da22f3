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
// What is left is interpolated (zippel.go). Its result is accepted only if it
// divides both a and b and meets the bound, so no answer depends on luck.

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/modular"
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
	g, err := newGCDSearch(ctx).gcd(a.packed(), b.packed())
	return wrap(g), err
}

// Primitive writes p as content·primitive, where primitive has coprime integer
// coefficients and a positive first term. For 0, both are 0.
func (p Poly) Primitive() (content *big.Rat, primitive Poly) {
	if p.IsZero() {
		return new(big.Rat), p
	}
	a, b := p.packed(), p.packed().primitive()
	content = a.coef(0)
	return content.Quo(content, b.coef(0)), wrap(b)
}

func (p *packed) primitive() *packed {
	if p.len() == 0 {
		return p
	}
	content := p.coefs.gcd(new(big.Int))
	if p.coefs.entries[0] < 0 {
		content.Neg(content)
	}
	return &packed{layout: p.layout, exps: p.exps, coefs: p.coefs.over(content)}
}

// errUnlucky means that a prime or a random point was a bad choice.
var errUnlucky = errors.New("unlucky prime or point")

type gcdSearch struct {
	work   *meter
	random *rand.Rand
	primes []uint64
}

func newGCDSearch(ctx context.Context) *gcdSearch {
	return &gcdSearch{&meter{ctx: ctx}, rand.New(rand.NewPCG(1, 2)), []uint64{modular.Prime}}
}

// prime returns the i-th prime.
func (s *gcdSearch) prime(i int) prime {
	if i >= len(s.primes) {
		s.primes = nil
		for field := range modp.Primes(58) {
			p := uint64(field)
			if s.primes = append(s.primes, p); len(s.primes) > 2*i {
				break
			}
		}
	}
	return prime(s.primes[i])
}

// point returns n random residues, none zero.
func (s *gcdSearch) point(n int, p prime) []uint64 {
	point := make([]uint64, n)
	for v := range point {
		point[v] = 1 + s.random.Uint64N(uint64(p)-1)
	}
	return point
}

func (s *gcdSearch) gcd(a, b *packed) (*packed, error) {
	switch {
	case a.len() == 0:
		return b.primitive(), nil
	case b.len() == 0:
		return a.primitive(), nil
	case a.isConstant() || b.isConstant():
		return one, nil
	}
	l := newLayout(unionVars(a.vars, b.vars), max(a.capacity(), b.capacity()))
	a, lowA := a.primitive().withoutMonomial(l)
	b, lowB := b.primitive().withoutMonomial(l)
	for v := range lowA {
		lowA[v] = min(lowA[v], lowB[v])
	}
	common := (&packed{layout: l, exps: l.pack(lowA), coefs: one.coefs}).canonical()
	for first := 0; ; first++ {
		g, err := s.attempt(a, b, first)
		if err == nil {
			return mul(s.work, common, g)
		}
		if !errors.Is(err, errUnlucky) {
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
func (s *gcdSearch) attempt(a, b *packed, first int) (*packed, error) {
	if a.equal(b) {
		return a, nil
	}
	vars := unionVars(a.vars, b.vars)
	l := newLayout(vars, max(a.capacity(), b.capacity()))
	x, y := newOperand(a, l), newOperand(b, l)
	bounds, err := s.degreeBounds(x, y, s.prime(first))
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
		return nil, errUnlucky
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
	return s.interpolated(x, y, bounds, first)
}

// degreeBounds bounds the gcd's degree in each variable.
func (s *gcdSearch) degreeBounds(a, b *operand, p prime) ([]int, error) {
	shared, bounds := make([]bool, len(a.vars)), make([]int, len(a.vars))
	for v := range shared {
		shared[v] = a.degrees[v] > 0 && b.degrees[v] > 0
		if degree := max(a.degrees[v], b.degrees[v]); shared[v] && degree > MaxGCDDegree {
			return nil, fmt.Errorf("%w: the degree in %s is %d, and the limit for a greatest common divisor is %d", ErrTooLarge, a.vars[v], degree, MaxGCDDegree)
		}
	}
	point := s.point(len(a.vars), p)
	f, g := a.axisImages(point, shared, p), b.axisImages(point, shared, p)
	for v := range bounds {
		if shared[v] {
			image, err := p.gcd(s.work, f[v], g[v])
			if err != nil {
				return nil, err
			}
			bounds[v] = len(image) - 1
		}
	}
	return bounds, s.work.spend(a.len() + b.len())
}

// gcdOfAll starts from the shortest, since the result then mostly divides the rest.
func (s *gcdSearch) gcdOfAll(ps []*packed) (*packed, error) {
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
