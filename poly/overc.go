package poly

// Irreducibility over the complex numbers.
//
// If f is irreducible over the rationals, its s factors over ℂ are conjugate. They
// have the same monomials, so s divides the exponents at every corner of f's Newton
// polytope.
//
// Otherwise reduce f modulo a prime that keeps its degree. A factor there leaves
// a factor of its own degree on each line that keeps f's, so a few lines' factors
// can rule out every degree. A simple root on one is a simple point of f. Conjugate
// factors would all pass through it, so f is irreducible over the algebraic closure
// of the prime field, and hence over ℂ.
//
// On the other side, g(h) splits as g does, for g in one variable.

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly/internal/dense"
)

// An OverC says whether a factor stays irreducible over the complex numbers.
type OverC struct {
	// Irreducible is nil if neither answer has been shown.
	Irreducible *bool
	// Reason says how the answer was shown, in words that can follow "as".
	Reason string
}

// overCBudget is about a second of steps.
const overCBudget = 15_000_000

// OverC decides, where an exact certificate is at hand, whether f is irreducible
// over the complex numbers too. It fails only if ctx is done.
func (f Irreducible) OverC(ctx context.Context) (OverC, error) {
	answer, err := newAlgebra(&meter{ctx: ctx, limit: overCBudget}).overC(f.Poly.packed())
	if err != nil {
		return OverC{}, ctx.Err()
	}
	return answer, nil
}

func (s *algebra) overC(f *packed) (OverC, error) {
	degrees := f.degrees(f.vars)
	lowest, total := f.degreeRange()
	if total == 1 {
		return OverC{new(true), "it has degree 1"}, nil
	}
	if v := slices.Index(degrees, 1); v >= 0 {
		return OverC{new(true), "it has degree 1 in " + Var(f.vars[v]).String()}, nil
	}
	if len(f.vars) == 1 {
		return OverC{new(false), "it has one variable and a degree above 1"}, nil
	}
	common := gcd64(uint64(total), uint64(lowest))
	for v, degree := range degrees {
		for _, e := range []int{degree, f.field(v).get(f.monomial(0)), f.field(v).get(f.monomial(f.len() - 1))} {
			common = gcd64(common, uint64(e))
		}
	}
	if common == 1 {
		return OverC{new(true), "the exponents of its extreme terms have no common divisor"}, nil
	}
	if _, _, ok := f.inOneMonomial(); ok && lowest == total && len(f.vars) == 2 {
		return OverC{new(false), "it is homogeneous in two variables, of degree above 1"}, nil
	} else if ok {
		return OverC{new(false), "it is in effect a polynomial in one monomial, of degree above 1"}, nil
	}
	for p, tries := uint64(1<<15), 0; tries < 2 && uint64(total) < p/4; tries++ {
		p = nextPrime(p)
		if shown, err := s.hasSimplePoint(f, total, p); err != nil || shown {
			return OverC{new(true), fmt.Sprintf("modulo %d it keeps its degree, is irreducible and has a simple point", p)}, err
		}
	}
	if v := slices.Index(degrees, 2); v >= 0 {
		return s.byDiscriminant(f, f.vars[v])
	}
	if shown, err := s.isComposite(f); err != nil || shown {
		return OverC{new(false), "it is a polynomial of degree above 1 in another polynomial"}, err
	}
	for v := 0; lowest == total && v < len(f.vars); v++ {
		if shown, err := s.isComposite(wrap(f).Subst(map[string]Poly{f.vars[v]: Int(1)}).packed()); err != nil || shown {
			return OverC{new(false), fmt.Sprintf("it is homogeneous, and at %v = 1 is a polynomial of degree above 1 in another", Var(f.vars[v]))}, err
		}
	}
	return OverC{}, nil
}

// isComposite reports whether it has written f as g(h), with g of degree above 1.
// For most points a, h − h(a) is the factor of f − f(a) that vanishes there, and
// dividing by it again and again gives g's coefficients.
func (s *algebra) isComposite(f *packed) (bool, error) {
	a := map[string]Poly{}
	for _, v := range f.vars {
		a[v] = Int(2 + s.random.Int64N(1000))
	}
	centred := func(p *packed) (*packed, error) {
		value, err := subst(s.work, p, a)
		if err != nil {
			return nil, err
		}
		return add(p, value, -1), nil
	}
	rest, err := centred(f)
	if err != nil {
		return false, err
	}
	factors, err := s.factor(rest.primitive())
	h := slices.IndexFunc(factors, func(h Irreducible) bool { return h.Poly.Subst(a).IsZero() })
	degree := 0
	for ; err == nil && rest.len() > 0; degree++ {
		if rest, err = div(s.work, rest, factors[h].Poly.packed()); err == nil {
			rest, err = centred(rest)
		}
	}
	if errors.Is(err, ErrNotDivisible) {
		return false, nil
	}
	return degree > 1, err
}

// maxLines is how many lines are tried for each prime. If f is irreducible there,
// about five are needed.
const maxLines = 24

// hasSimplePoint reports whether lines show that f keeps its degree modulo p, and
// is irreducible with a simple point.
func (s *algebra) hasSimplePoint(f *packed, degree int, p uint64) (bool, error) {
	r := dense.NewSmallRing(p, s.spend)
	// Bit d is set while a factor of degree d is possible.
	possible, point := big.NewInt(-1), false
	for range maxLines {
		line, err := s.onLine(f, degree, r)
		if err != nil {
			return false, err
		}
		splitting, err := r.Split(line)
		if errors.Is(err, dense.ErrUnlucky) {
			continue
		}
		if err != nil {
			return false, err
		}
		point = point || slices.Contains(splitting.Degrees(), 1)
		if splitting.RuleOut(possible) && point {
			return true, nil
		}
	}
	return false, nil
}

// onLine returns the coefficients of f on a random line, up to its total degree.
func (s *algebra) onLine(f *packed, degree int, r dense.Ring) ([]float64, error) {
	point, step := s.point(len(f.vars), r.Floats), s.point(len(f.vars), r.Floats)
	values := make([]float64, degree+1) // at 0, 1, 2, …
	for t := range values {
		values[t] = f.valueAt(point, r.Floats)
		r.AddScaled(point, step, dense.Unit)
		if err := s.spend(300 + degree + f.len()*(4+4*f.words)); err != nil {
			return nil, err
		}
	}
	// Newton's formula, from the divided differences.
	for k := 1; k <= degree; k++ {
		r.SubScaled(values[k:], slices.Clone(values[k-1:degree]), dense.Unit)
		r.Scale(values[k:], values[k:], []float64{r.Inverse(float64(k))})
	}
	for k := degree - 1; k > 0; k-- {
		r.SubScaled(values[k:], slices.Clone(values[k+1:]), []float64{float64(k)})
	}
	return values, nil
}

// byDiscriminant settles a·x² + b·x + c, which splits just if b² − 4ac is a square.
func (s *algebra) byDiscriminant(f *packed, x string) (OverC, error) {
	d, err := s.discriminant(f, x)
	if err != nil {
		return OverC{}, err
	}
	factors, err := s.factor(d.primitive())
	if slices.ContainsFunc(factors, func(f Irreducible) bool { return f.Multiplicity%2 == 1 }) {
		return OverC{new(true), fmt.Sprintf("its discriminant in %v is not a number times a square", Var(x))}, err
	}
	return OverC{new(false), fmt.Sprintf("its discriminant in %v is a number times a square", Var(x))}, err
}
