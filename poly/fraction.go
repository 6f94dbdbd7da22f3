package poly

import (
	"cmp"
	"context"
)

// A fraction is a quotient of polynomials, not in lowest terms. It serves an
// expression whose parts are not polynomials although the whole may be.
type fraction struct{ num, den *packed }

// Fraction is [Expr.Expand] for an expression that need not be a polynomial, such as
// 1/(1 + x). The quotient is not put in lowest terms.
func (e Expr) Fraction(ctx context.Context, env map[string]Poly) (num, den Poly, err error) {
	f, err := expander{&meter{ctx: ctx, limit: MaxSteps}, &byName[Poly]{values: env}}.fraction(e.node())
	if err != nil {
		return Poly{}, Poly{}, err
	}
	return wrap(f.num), wrap(f.den), nil
}

// overOneDenominator expands n as a fraction, and divides once at the end.
func (x expander) overOneDenominator(n *node) (*packed, error) {
	f, err := x.fraction(n)
	if err != nil {
		return nil, err
	}
	p, err := x.div(f.num, f.den)
	return p, place(n, err)
}

func (x expander) fraction(n *node) (fraction, error) {
	if len(n.args) == 0 {
		p, err := x.expand(n)
		return fraction{p, one}, err
	}
	f, err := x.fraction(n.args[0])
	if err != nil {
		return f, err
	}
	switch n.kind {
	case kindNegation:
		return fraction{f.num.neg(), f.den}, place(n, x.work.spend(f.num.len()/wordsPerStep))
	case kindDivisor:
		return x.fractionPower(n, f, -1)
	case kindSum, kindProduct:
		for _, arg := range n.args[1:] {
			g, err := x.fraction(arg)
			if err != nil {
				return f, err
			}
			if f, err = x.combine(f, g, n.kind == kindSum); err != nil {
				return f, place(arg, err)
			}
		}
		return f, nil
	}
	k, err := x.exponent(n)
	if err != nil {
		return f, err
	}
	return x.fractionPower(n, f, k)
}

func (x expander) fractionPower(n *node, f fraction, k int) (fraction, error) {
	if k < 0 {
		f, k = fraction{f.den, f.num}, -k
	}
	if f.den.len() == 0 {
		return f, place(n, ErrDivisionByZero)
	}
	num, errNum := x.pow(f.num, k)
	den, errDen := x.pow(f.den, k)
	return fraction{num, den}, place(n, cmp.Or(errNum, errDen))
}

// combine adds two fractions, or multiplies them.
func (x expander) combine(f, g fraction, sum bool) (fraction, error) {
	den, errDen := x.mul(f.den, g.den)
	if !sum {
		num, err := x.mul(f.num, g.num)
		return fraction{num, den}, cmp.Or(errDen, err)
	}
	left, errLeft := x.mul(f.num, g.den)
	right, errRight := x.mul(g.num, f.den)
	if err := cmp.Or(errDen, errLeft, errRight); err != nil {
		return f, err
	}
	num, err := x.add(left, right)
	return fraction{num, den}, err
}
