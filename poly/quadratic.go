package poly

// With no content in x, a·x² + b·x + c splits just if b² − 4ac is the square of
// some r, and then 2a·x + b + r is a multiple of a factor.

import (
	"errors"
	"math/big"
)

// maxQuadraticTerms is about where the discriminant grows too long to pay.
const maxQuadraticTerms = 64

var errLongRoot = errors.New("a square root has too many terms")

// discriminant is for a p of degree 2 in x.
func (s *algebra) discriminant(p *packed, x string) (*packed, error) {
	b := wrap(p).Coefficient(x, 1).packed()
	square, errSquare := mul(s.work, b, b)
	product, errProduct := mul(s.work, wrap(p).Coefficient(x, 2).Mul(Int(4)).packed(), wrap(p).Coefficient(x, 0).packed())
	if err := errors.Join(errSquare, errProduct); err != nil {
		return nil, err
	}
	return add(square, product, -1), nil
}

// factorQuadratic factors a primitive p with no content in x, or gives up with errLongRoot.
func (s *algebra) factorQuadratic(p *packed, x string) ([]Irreducible, error) {
	d, err := s.discriminant(p, x)
	if err != nil {
		return nil, err
	}
	root, err := s.squareRoot(d)
	if err != nil || root == nil {
		return []Irreducible{{wrap(p), 1}}, err
	}
	_, g, err := s.content(add(wrap(p).Derivative(x).packed(), root, 1).primitive(), x)
	if err != nil || root.len() == 0 {
		return []Irreducible{{wrap(g), 2}}, err
	}
	h, err := div(s.work, p, g)
	return []Irreducible{{wrap(g), 1}, {wrap(h), 1}}, err
}

// squareRoot returns that of d, which has integer coefficients, or nil if there is
// none. The first term of d less a part's square is twice the root's first times its next.
func (s *algebra) squareRoot(d *packed) (*packed, error) {
	if d.len() == 0 {
		return d, nil
	}
	lead := d.coef(0).Num()
	half := d.firstTerm().withExponents(func(e, _ int) int { return e / 2 })
	half.coefs = one.coefs.times(new(big.Int).Sqrt(lead.Abs(lead)))
	root, rest, twice := zero, d, add(half, half, 1)
	for next := half; root.len() < maxQuadraticTerms; {
		longer := add(root, next, 1)
		change, err := mul(s.work, next, add(root, longer, 1))
		if err != nil {
			return nil, err
		}
		if !change.firstTerm().equal(rest.firstTerm()) {
			return nil, nil
		}
		if root, rest = longer, add(rest, change, -1); rest.len() == 0 {
			return root, nil
		}
		if next, err = div(nil, rest.firstTerm(), twice); err != nil || next.den != nil {
			return nil, nil //nolint:nilerr // a remainder shows that there is no root
		}
	}
	return nil, errLongRoot
}

func (p *packed) firstTerm() *packed {
	out := newPacked(p.layout, 1)
	out.pushTerms(p, 0, 1, 1)
	return out.canonical()
}
