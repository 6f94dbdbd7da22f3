package poly

import (
	"context"
	"errors"
	"math/big"
)

// Expand multiplies e out. A name in env stands for its value there, and any
// other is a variable. An exponent must come out as a whole number, and the
// whole as a polynomial, though its parts need not be: x^2*(1 + 1/x) is one.
//
// The cost of each operation is estimated before it is done. One that would
// pass [MaxDigits], [MaxBytes] or, with those before it, [MaxSteps] is refused
// with an error that wraps [ErrTooLarge].
func (e Expr) Expand(ctx context.Context, env map[string]Poly) (Poly, error) {
	return e.expand(&meter{ctx: ctx, limit: MaxSteps}, env)
}

// ExpandUnlimited is [Expr.Expand] for a formula that the program wrote itself,
// whose names may stand for polynomials of any size.
func (e Expr) ExpandUnlimited(ctx context.Context, env map[string]Poly) (Poly, error) {
	return e.expand(&meter{ctx: ctx}, env)
}

func (e Expr) expand(work *meter, env map[string]Poly) (Poly, error) {
	if err := work.check(); err != nil {
		return Poly{}, err
	}
	x := expander{work, &byName[Poly]{values: env}}
	p, err := x.expand(e.node())
	if errors.Is(err, ErrNotDivisible) || errors.Is(err, errNegativePower) {
		// If the whole is no polynomial either, the first error has the better place.
		if whole, again := x.overOneDenominator(e.node()); !errors.Is(again, ErrNotDivisible) {
			p, err = whole, again
		}
	}
	return wrap(p), err
}

type expander struct {
	work *meter
	env  *byName[Poly]
}

func (x expander) expand(n *node) (*packed, error) {
	switch n.kind {
	case kindNumber:
		return Rat(n.value).packed(), nil
	case kindName:
		if value, ok := x.env.get(n.text); ok {
			return value.packed(), nil
		}
		return Var(n.text).packed(), nil
	case kindNegation:
		p, err := x.expand(n.args[0])
		if err != nil {
			return nil, err
		}
		return p.neg(), place(n, x.work.spend(p.len()/wordsPerStep))
	case kindSum:
		if p, ok := readFlat(n.text, x.env); ok {
			return p, place(n, x.work.spend(stepsPerOperation+len(n.args)+(len(p.exps)+len(p.coefs.limbs))/wordsPerStep))
		}
		return x.byHalves(n.args, x.add)
	case kindProduct:
		return x.product(n)
	}
	return x.power(n)
}

// place gives an error the column of the node that met it.
func place(n *node, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return errorAt(n.column, "%w", err)
}

// byHalves combines args in a balanced tree, so that a long sum or product is
// not copied once for each of its parts.
func (x expander) byHalves(args []*node, combine func(a, b *packed) (*packed, error)) (*packed, error) {
	if len(args) == 1 {
		return x.expand(args[0])
	}
	half := len(args) / 2
	a, err := x.byHalves(args[:half], combine)
	if err != nil {
		return nil, err
	}
	b, err := x.byHalves(args[half:], combine)
	if err != nil {
		return nil, err
	}
	p, err := combine(a, b)
	return p, place(args[half], err)
}

func (x expander) add(a, b *packed) (*packed, error) {
	if err := x.afford("sum", func() estimate { return estimateSum(a, b) }); err != nil {
		return nil, err
	}
	return add(a, b, 1), nil
}

func (x expander) mul(a, b *packed) (*packed, error) {
	if err := x.afford("product", func() estimate { return estimateProduct(a, b) }); err != nil {
		return nil, err
	}
	return mul(x.work.watcher(), a, b)
}

// afford pays in advance for an operation, or refuses it.
func (x expander) afford(operation string, cost func() estimate) error {
	if x.work.limit == 0 {
		return x.work.check()
	}
	return cost().charge(x.work, operation)
}

// product divides last, so that 1/x*x^2 is a polynomial.
func (x expander) product(n *node) (*packed, error) {
	var factors, divisors []*node
	for _, arg := range n.args {
		if arg.kind == kindDivisor {
			divisors = append(divisors, arg)
		} else {
			factors = append(factors, arg)
		}
	}
	p, err := x.byHalves(factors, x.mul)
	if err != nil {
		return nil, err
	}
	for _, d := range divisors {
		q, err := x.expand(d.args[0])
		if err != nil {
			return nil, err
		}
		if p, err = x.div(p, q); errors.Is(err, ErrNotDivisible) {
			return nil, errorAt(d.column, "the quotient by %s is not a polynomial: %w", excerpt(Expr{d.args[0]}.String()), err)
		} else if err != nil {
			return nil, place(d, err)
		}
	}
	return p, nil
}

// div is metered as it goes: only doing it shows how long a quotient is.
func (x expander) div(a, b *packed) (*packed, error) {
	if b.len() > 0 && b.isConstant() {
		return x.mul(a, b.inverse())
	}
	if err := x.afford("quotient", func() estimate { return estimateQuotient(a, b) }); err != nil {
		return nil, err
	}
	return div(x.work, a, b)
}

var errNegativePower = errors.New("a polynomial has no negative powers")

func (x expander) power(n *node) (*packed, error) {
	base, err := x.expand(n.args[0])
	if err != nil {
		return nil, err
	}
	k, err := x.exponent(n)
	switch {
	case err != nil:
		return nil, err
	case k < 0 && !base.isConstant():
		return nil, errorAt(n.column, "the exponent is %d, and %w", k, errNegativePower)
	case k < 0 && base.len() == 0:
		return nil, place(n, ErrDivisionByZero)
	case k < 0:
		base, k = base.inverse(), -k
	}
	p, err := x.pow(base, k)
	return p, place(n, err)
}

// exponent evaluates the exponent of the power n.
func (x expander) exponent(n *node) (int, error) {
	exponent, err := x.expand(n.args[1])
	if err != nil {
		return 0, err
	}
	r, constant := wrap(exponent).Constant()
	switch {
	case !constant:
		return 0, errorAt(n.column, "the exponent depends on %s, which has no value", excerpt(exponent.vars[0]))
	case !r.IsInt():
		return 0, errorAt(n.column, "the exponent is %s, not a whole number", excerpt(r.RatString()))
	case r.Num().CmpAbs(big.NewInt(MaxExponent)) > 0:
		return 0, place(n, errExponent)
	}
	return int(r.Num().Int64()), nil
}

func (x expander) pow(base *packed, k int) (*packed, error) {
	if err := x.afford("power", func() estimate { return estimatePower(base, k) }); err != nil {
		return nil, err
	}
	return pow(x.work.watcher(), base, k)
}
