package poly

// Factors over the rationals.
//
// The shortcuts of roots.go and factorsparse.go come first. A factor that lacks
// some variable divides every coefficient in that variable, so greatest common
// divisors take out all such factors, and then the repeated ones (Yun). A part of
// degree 1 in a variable is then irreducible, and a short one of degree 2 goes to
// quadratic.go. What is left goes to factorone.go, if it is a polynomial in a single
// monomial, and otherwise to factormany.go. All prove their factors irreducible.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
)

// DefaultFactorBudget is the most steps that [Factor] takes. They are those
// of [MaxSteps], and this many take roughly half a minute.
const DefaultFactorBudget = 500_000_000

// MaxFactorDegree is the highest degree in a variable that [Factor] takes, once
// the factors that lack a variable or have degree 1 in one are out.
const MaxFactorDegree = 1 << 16

// ErrFactorBudget means that factoring was stopped undecided. It wraps [ErrTooLarge].
var ErrFactorBudget = job.Limit("factoring takes more than the budget")

// A Factorization is a constant times powers of irreducible polynomials.
type Factorization struct {
	Constant *big.Rat
	// Factors are in order of degree, then of length, then of their terms.
	Factors []Irreducible
}

// An Irreducible is a factor that is irreducible over the rationals. It has
// coprime integer coefficients and a positive first term.
type Irreducible struct {
	Poly         Poly
	Multiplicity int
}

// Factor returns the complete factorisation of p over the rationals. Each factor
// is proved irreducible, and their product is checked. That of 0 is the constant
// 0. If the work passes [DefaultFactorBudget], the error is [ErrFactorBudget].
func Factor(ctx context.Context, p Poly) (Factorization, error) {
	return FactorWithin(ctx, p, DefaultFactorBudget)
}

// FactorWithin is [Factor] with another budget of steps; 0 sets no limit.
func FactorWithin(ctx context.Context, p Poly, budget int) (Factorization, error) {
	if err := ctx.Err(); err != nil {
		return Factorization{}, err
	}
	constant, primitive := p.Primitive()
	if p.IsZero() {
		return Factorization{Constant: constant}, nil
	}
	s := newAlgebra(&meter{ctx: ctx, limit: budget})
	factors, err := s.factor(primitive.packed())
	if err == nil {
		err = s.multipliesTo(factors, primitive.packed())
	}
	if errors.Is(err, ErrTooLarge) && budget > 0 && s.work.steps > budget {
		err = fmt.Errorf("%w of %d steps", ErrFactorBudget, budget)
	}
	if err != nil {
		return Factorization{}, err
	}
	slices.SortFunc(factors, func(a, b Irreducible) int { return compareFactors(a.Poly, b.Poly) })
	return Factorization{constant, factors}, nil
}

func compareFactors(p, q Poly) int {
	if order := cmp.Or(p.Degree()-q.Degree(), p.Len()-q.Len()); order != 0 {
		return order
	}
	l := newLayout(unionVars(p.data.vars, q.data.vars), max(p.data.capacity(), q.data.capacity()))
	order := slices.Compare(q.data.in(l).exps, p.data.in(l).exps)
	var x, y view
	for i := 0; order == 0 && i < p.Len(); i++ {
		order = x.of(&p.data.coefs, p.data.coefs.entries[i]).Cmp(y.of(&q.data.coefs, q.data.coefs.entries[i]))
	}
	return order
}

var errNotProduct = errors.New("poly: the factors found do not multiply back, which is a fault in this package")

func (s *algebra) multipliesTo(factors []Irreducible, p *packed) (err error) {
	powers := make([]*packed, len(factors))
	for i, f := range factors {
		if powers[i], err = pow(s.work, f.Poly.packed(), f.Multiplicity); err != nil {
			return err
		}
	}
	product, err := s.product(powers)
	if err == nil && !product.equal(p) {
		return errNotProduct
	}
	return err
}

// product multiplies by halves in one variable. In several, halves have many
// more terms than their product needs, so it goes from the last factor to the first.
func (s *algebra) product(ps []*packed) (*packed, error) {
	if len(ps) < 2 {
		return append(ps[:len(ps):len(ps)], one)[0], nil
	}
	half := 1
	if !slices.ContainsFunc(ps, func(p *packed) bool { return len(p.vars) > 2 || !slices.Equal(p.vars, ps[0].vars) }) {
		half = len(ps) / 2
	}
	a, errA := s.product(ps[:half])
	b, errB := s.product(ps[half:])
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	return mul(s.work, a, b)
}

// factor returns the factors of a primitive p, those in fewer variables last.
func (s *algebra) factor(p *packed) ([]Irreducible, error) {
	rest, low := p.withoutMonomial(p.layout)
	factors, err := s.factorContents(nil, rest, nil)
	for v, e := range low {
		if e > 0 {
			factors = append(factors, Irreducible{Var(p.vars[v]), e})
		}
	}
	return factors, err
}

// factorContents appends the factors of p, which no variable divides. All of
// them are known to have the variables in shared.
func (s *algebra) factorContents(factors []Irreducible, p *packed, shared []string) ([]Irreducible, error) {
	if p.isConstant() {
		return factors, nil
	}
	switch parts, err := s.splitQuickly(p); {
	case err != nil:
		return nil, err
	case len(parts) == 1:
		return append(factors, Irreducible{wrap(p), 1}), nil
	case len(parts) == 2:
		return s.factorParts(factors, parts, shared)
	}
	degrees, order := p.degrees(p.vars), make([]int, len(p.vars))
	for v := range order {
		order[v] = v
	}
	slices.SortStableFunc(order, func(v, w int) int { return degrees[v] - degrees[w] })
	for _, v := range order {
		if len(p.vars) > 1 && !slices.Contains(shared, p.vars[v]) {
			content, rest, err := s.content(p, p.vars[v])
			if err != nil {
				return nil, err
			}
			with := append(slices.Clip(shared), p.vars[v])
			if !content.isConstant() {
				if factors, err = s.factorContents(factors, rest, with); err != nil {
					return nil, err
				}
				return s.factorContents(factors, content, shared)
			}
			shared = with
		}
		if degrees[v] == 1 {
			return append(factors, Irreducible{wrap(p), 1}), nil
		}
		if v == order[0] && degrees[v] == 2 && p.len() <= maxQuadraticTerms {
			if found, err := s.factorQuadratic(p, p.vars[v]); !errors.Is(err, errLongRoot) {
				return append(factors, found...), err
			}
		}
	}
	if g, step, ok := p.inOneMonomial(); ok && len(p.vars) > 1 {
		found, err := s.factorContents(nil, g, nil)
		for _, f := range found {
			factors = append(factors, Irreducible{wrap(f.Poly.packed().atMonomial(p.layout, step)), f.Multiplicity})
		}
		return factors, err
	}
	if v := order[len(order)-1]; degrees[v] > MaxFactorDegree {
		return nil, job.Limit("the degree in %s is %d, and the limit for factoring is %d", p.vars[v], degrees[v], MaxFactorDegree)
	}
	return s.factorRepeated(factors, p, p.vars[order[0]])
}

// splitQuickly returns p alone if it is plainly irreducible, or two factors, or nil.
func (s *algebra) splitQuickly(p *packed) ([]*packed, error) {
	if len(p.vars) == 1 {
		return p.byRoots(), nil
	}
	parts, err := s.byGrouping(p)
	for try := 0; parts == nil && err == nil && try <= polygonRetries*bit(len(p.vars) > 2); try++ {
		if s.hasRigidPolygon(p) {
			return []*packed{p}, nil
		}
	}
	return parts, err
}

// factorParts is factorContents for a product whose parts may have factors in common.
func (s *algebra) factorParts(factors []Irreducible, parts []*packed, shared []string) (_ []Irreducible, err error) {
	start := len(factors)
	for _, part := range parts {
		if factors, err = s.factorContents(factors, part, shared); err != nil {
			return nil, err
		}
	}
	merged := factors[:start]
	for _, f := range factors[start:] {
		if i := slices.IndexFunc(merged[start:], func(g Irreducible) bool { return g.Poly.Equal(f.Poly) }); i >= 0 {
			merged[start+i].Multiplicity += f.Multiplicity
		} else {
			merged = append(merged, f)
		}
	}
	return merged, nil
}

// factorRepeated appends the factors of p, each of which has every variable.
func (s *algebra) factorRepeated(factors []Irreducible, p *packed, x string) ([]Irreducible, error) {
	// With p = Π fᵢ^i, round k has b = Π fᵢ and d = b·Σ (i − k)·fᵢ′/fᵢ, over i ≥ k.
	b, d := p, wrap(p).Derivative(x).packed()
	for k := 0; !b.isConstant(); k++ {
		g, err := s.gcd(b, d)
		if err != nil {
			return nil, err
		}
		if k == 0 && g.isConstant() {
			return s.factorSquarefree(factors, p, 1)
		}
		if k > 0 && !g.isConstant() {
			if factors, err = s.factorSquarefree(factors, g, k); err != nil {
				return nil, err
			}
		}
		var errB, errD error
		b, errB = s.cofactor(b, g)
		d, errD = s.cofactor(d, g)
		if err := cmp.Or(errB, errD); err != nil {
			return nil, err
		}
		slope := wrap(b).Derivative(x).packed()
		if d = add(d, slope, -1); d.len() > 0 && slices.Equal(d.exps, slope.exps) && d.primitive().equal(slope.primitive()) {
			// All that is left has one multiplicity, and the rounds until then would find nothing.
			rounds := new(big.Int).Quo(d.coef(0).Num(), slope.coef(0).Num())
			k, d = k+int(rounds.Int64()), zero
		}
	}
	return factors, nil
}

func (s *algebra) factorSquarefree(factors []Irreducible, p *packed, multiplicity int) ([]Irreducible, error) {
	found, err := []*packed{p}, error(nil)
	switch {
	case slices.Min(p.degrees(p.vars)) == 1:
	case len(p.vars) == 1:
		found, err = s.factorInOne(p)
	default:
		found, err = s.factorInMany(p)
	}
	for _, f := range found {
		factors = append(factors, Irreducible{wrap(f), multiplicity})
	}
	return factors, err
}

// inOneMonomial reports whether p, which no variable divides, is a monomial times
// g(t), where t has the exponents step, which are coprime and may be negative. A
// change of variables then makes t a variable, so p factors as g does.
func (p *packed) inOneMonomial() (g *packed, step []int, ok bool) {
	last, length := p.monomial(p.len()-1), 0
	step = make([]int, len(p.vars))
	for v := range step {
		step[v] = p.field(v).get(p.monomial(0)) - p.field(v).get(last)
		length = int(gcd64(uint64(length), magnitude(int64(step[v]))))
	}
	for v := range step {
		step[v] /= length
	}
	if step[0] == 0 {
		return nil, nil, false
	}
	g = &packed{layout: newLayout(p.vars[:1], length), coefs: p.coefs}
	for i := range p.len() {
		e := p.field(0).get(p.monomial(i)) / step[0]
		for v, k := range step {
			if d := p.field(v).get(p.monomial(i)) - p.field(v).get(last); d != e*k {
				return nil, nil, false
			}
		}
		g.exps = append(g.exps, uint64(e)<<g.field(0).shift)
	}
	return g, step, true
}

// atMonomial undoes inOneMonomial, for a factor of its g.
func (p *packed) atMonomial(l layout, step []int) *packed {
	out, degree := &packed{layout: l, exps: make([]uint64, p.len()*l.words), coefs: p.coefs}, p.field(0).get(p.exps)
	for i := range p.len() {
		e := p.field(0).get(p.monomial(i))
		for v, k := range step {
			l.field(v).add(out.monomial(i), max(k*e, k*(e-degree)))
		}
	}
	return out.canonical()
}

// Expr returns f as a product, not expanded.
func (f Factorization) Expr() Expr {
	factors := make([]*node, len(f.Factors))
	for i, factor := range f.Factors {
		if factors[i] = factor.Poly.Expr().node(); factor.Multiplicity > 1 {
			factors[i] = newNode(kindPower, 0, factors[i], intNode(factor.Multiplicity))
		}
	}
	return Expr{productNode(0, new(big.Rat).Set(f.Constant), factors)}
}

// String writes f as a product that [Parse] reads.
func (f Factorization) String() string { return f.Expr().String() }
