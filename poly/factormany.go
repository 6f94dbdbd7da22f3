package poly

// Factors of a squarefree f in several variables, each of which has them all.
//
// Give every variable but x a small value, and factor the image. Each factor of
// f leaves a factor of positive degree there, so if f is a product of as many
// polynomials as the image is, they are irreducible. For most values it is
// (Hilbert), and otherwise new ones are tried.
//
// The factors of f's leading coefficient are shared among the image's factors by
// the primes in their values (Wang). Then, modulo a large prime, the variables
// are released one at a time. A stage lifts many images in x to images in x and
// the new variable (hensel.go), and interpolates them on the monomials of the
// stage before (Zippel; Chen and Monagan). The factors travel together, as
// Σ x^offsetᵢ·fᵢ.

import (
	"errors"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly/internal/dense"
)

type lifter struct {
	*algebra
	layout
	f       *operand
	x       int
	point   []*big.Int // 1 for x
	images  []*packed  // the irreducible factors at the point
	offsets []int      // of each factor, and then of the end

	leads *packed    // Σ xⁱ·Lᵢ, where the leading coefficient of factor i is a number times Lᵢ
	units []*big.Int // multiples of those numbers
}

// factorInMany factors a primitive squarefree f whose factors have every variable.
func (s *algebra) factorInMany(f *packed) ([]*packed, error) {
	degrees := f.degrees(f.vars)
	x, reversed, shortest := 0, false, f.len()+1
	for v, degree := range degrees {
		for _, e := range []int{degree, 0} {
			if length := f.countTerms(v, e); length < shortest || length == shortest && degree < degrees[x] {
				x, reversed, shortest = v, e == 0, length
			}
		}
	}
	if !reversed {
		return s.factorIn(f, x)
	}
	factors, err := s.factorIn(f.reversed(x), x)
	for i, factor := range factors {
		factors[i] = factor.reversed(x)
	}
	return factors, err
}

// reversed turns round the coefficients in a variable, and makes the first term positive.
func (p *packed) reversed(v int) *packed {
	f, degree, out := p.field(v), p.degrees(p.vars)[v], *p
	out.exps = slices.Clone(p.exps)
	for m := range slices.Chunk(out.exps, p.words) {
		f.add(m, degree-2*f.get(m))
	}
	return out.sorted().primitive()
}

func (s *algebra) factorIn(f *packed, x int) ([]*packed, error) {
	degrees := f.degrees(f.vars)
	l := lifter{algebra: s, layout: newLayout(f.vars, max(2*degrees[x], highest(degrees))), x: x}
	l.f = newOperand(f, l.layout)
	lead := l.f.lead(x)
	var leadFactors []Irreducible
	for try, fewest := 0, degrees[x]; ; try++ {
		if err := s.spend(1000 * len(l.vars)); err != nil {
			return nil, err
		}
		l.choosePoint(try, lead.vars)
		if leadFactors != nil && l.leadValues(leadFactors, lead.coefs.gcd(new(big.Int))) == nil {
			continue
		}
		image, err := l.factorImage()
		if err == nil && len(l.images) == 1 {
			return []*packed{f}, nil
		}
		if err == nil && len(l.images) > fewest {
			continue
		}
		if err == nil && leadFactors == nil {
			leadFactors, err = s.factor(lead.primitive())
		}
		if err == nil {
			fewest = len(l.images)
			err = l.shareLead(leadFactors, lead.coefs.gcd(new(big.Int)), image.coefs.gcd(new(big.Int)))
		}
		var factors []*packed
		if err == nil {
			factors, err = l.lift(try)
		}
		if !errors.Is(err, dense.ErrUnlucky) {
			return factors, err
		}
	}
}

// choosePoint takes larger values at each try. The variables of the leading
// coefficient get different primes, which suits a monomial.
func (l *lifter) choosePoint(try int, inLead []string) {
	l.point = make([]*big.Int, len(l.vars))
	spread, prime := uint64(4)<<min(try, 24), uint64(2)
	for _, v := range l.random.Perm(len(l.vars)) {
		value := 2 + l.random.Uint64N(spread)
		if slices.Contains(inLead, l.vars[v]) {
			prime = nextPrime(prime + value - 2)
			value = prime
		}
		l.point[v] = big.NewInt(int64(value) * (1 - 2*l.random.Int64N(2)))
	}
	l.point[l.x] = bigOne
}

// at returns p with the point's values for every variable but x.
func (l *lifter) at(p *packed) (*packed, error) {
	values := map[string]Poly{}
	for v, value := range l.point {
		if v != l.x {
			values[l.vars[v]] = Int(value.Int64())
		}
	}
	return subst(l.work, p, values)
}

// factorImage is unlucky if the image loses degree or a constant term, or has a repeated factor.
func (l *lifter) factorImage() (*packed, error) {
	image, err := l.at(l.f.original)
	if err != nil {
		return nil, err
	}
	if low, high := image.span(l.vars[l.x]); low != 0 || high != l.f.degrees[l.x] {
		return nil, dense.ErrUnlucky
	}
	repeated, err := l.gcd(image, wrap(image).Derivative(l.vars[l.x]).packed())
	if err != nil {
		return nil, err
	}
	if !repeated.isConstant() {
		return nil, dense.ErrUnlucky
	}
	l.images, err = l.factorInOne(image.primitive())
	return image, err
}

// leadValues returns the factors' values at the point, if each has a prime that is
// in neither an earlier one nor the given number; and otherwise nil.
func (l *lifter) leadValues(factors []Irreducible, others *big.Int) []*big.Int {
	values, seen := []*big.Int{}, new(big.Int).Set(others)
	for _, factor := range factors {
		image, err := l.at(factor.Poly.packed())
		if err != nil || image.len() == 0 {
			return nil
		}
		value := image.coef(0).Num()
		own, common := new(big.Int).Abs(value), new(big.Int).Set(seen)
		for !isOne(common.GCD(nil, nil, own, common)) {
			own.Quo(own, common)
		}
		if isOne(own) {
			return nil
		}
		values = append(values, value)
		seen.Mul(seen, own)
	}
	return values
}

// shareLead finds leads and units from the leading coefficient's factors and
// content, and the content of the image.
func (l *lifter) shareLead(factors []Irreducible, content, imageContent *big.Int) error {
	values := l.leadValues(factors, new(big.Int).Mul(content, imageContent))
	if values == nil {
		return dense.ErrUnlucky
	}
	l.units, l.offsets = nil, []int{0}
	leads, used := make([]Poly, len(l.images)), make([]int, len(factors))
	var quotient, remainder big.Int
	for i, image := range l.images {
		unit := new(big.Int).Mul(image.coef(0).Num(), imageContent)
		leads[i] = Var(l.vars[l.x]).Pow(i)
		for k, factor := range slices.Backward(factors) {
			for quotient.QuoRem(unit, values[k], &remainder); remainder.Sign() == 0; quotient.QuoRem(unit, values[k], &remainder) {
				if used[k]++; used[k] > factor.Multiplicity {
					return dense.ErrUnlucky
				}
				unit.Set(&quotient)
				leads[i] = leads[i].Mul(factor.Poly)
			}
		}
		l.units = append(l.units, unit.GCD(nil, nil, unit, content))
		l.offsets = append(l.offsets, l.offsets[i]+image.field(0).get(image.exps)+1)
	}
	if !slices.EqualFunc(used, factors, func(n int, f Irreducible) bool { return n == f.Multiplicity }) {
		return dense.ErrUnlucky
	}
	l.leads = new(Sum(leads...).packed().in(l.layout))
	return nil
}

// owner returns the factor that a power of x belongs to.
func (l *lifter) owner(e int) int {
	i, _ := slices.BinarySearch(l.offsets, e+1)
	return i - 1
}

// lift finds the factors, with primes from the given one on.
func (l *lifter) lift(first int) (factors []*packed, err error) {
	x := l.field(l.x)
	err = l.remainder(l.layout, first, 2*l.f.factorBits(), l.liftModulo, func(all *packed) error {
		factors = make([]*packed, len(l.images))
		for i := range factors {
			factors[i] = &packed{layout: l.layout}
		}
		for k, c := range all.coefs.entries {
			i := l.owner(x.get(all.monomial(k)))
			f := factors[i]
			f.pushMonomial(all.monomial(k))
			x.add(f.monomial(f.len()), -l.offsets[i])
			f.coefs.pushEntry(&all.coefs, c)
		}
		for i, f := range factors {
			if factors[i] = f.canonical().primitive(); wrap(factors[i]).DegreeIn(l.vars[l.x]) < 1 {
				return dense.ErrUnlucky
			}
		}
		product, err := l.product(factors)
		if err == nil && !product.equal(l.f.original) {
			return ErrNotDivisible
		}
		return err
	})
	return factors, err
}

// liftModulo returns the factors, times their units, modulo a prime.
func (l *lifter) liftModulo(r dense.Ring) (h sketch, err error) {
	// Every variable is multiplied by its value, so that the lifting is always from 1.
	scale := make([]float64, len(l.vars))
	for v, value := range l.point {
		scale[v] = residue(value, r.Floats)
	}
	stage := hensel{lifter: l, ring: r, f: l.f.sketchAt(scale, r.Floats), leads: l.leads.sketchAt(scale, r.Floats)}
	if h, err = stage.start(); err != nil {
		return h, err
	}
	others := make([]int, 0, len(l.vars))
	for v := range l.vars {
		if v != l.x {
			others = append(others, v)
		}
	}
	// A term that vanished at the point would be lost, so the point moves to a random one.
	for _, y := range others[1:] {
		if h, err = stage.move(h, y, scale); err != nil {
			return h, err
		}
	}
	bounds := make([]int, len(l.vars))
	for _, y := range others {
		if h, bounds[y], err = stage.release(h, y, bounds); err != nil {
			return h, err
		}
	}
	units := make([]float64, len(l.units))
	for i, unit := range l.units {
		units[i] = residue(unit, r.Floats)
	}
	for i := range h.values {
		h.values[i] = r.Times(h.values[i], units[l.owner(l.field(l.x).get(h.exps[i*l.words:]))])
	}
	return l.unscale(h, scale, r.Floats)
}
