package poly

import (
	"math/big"
	"slices"
)

// maxFoldBits is the size of the longest numbers that Bind computes with. Past
// it, 1000^998 reads better than its digits.
const maxFoldBits = 64

// Bind puts numbers for names and tidies what results: at N = 5,
// beta*(beta + (N-1)*gamma)^(N-2) becomes beta*(beta + 4*gamma)^3. It multiplies
// out no brackets, and keeps anything that would make [Expr.Expand] fail.
func (e Expr) Bind(values map[string]int) Expr {
	return Expr{e.node().bind(&byName[int]{values: values})}
}

func (n *node) bind(values *byName[int]) *node {
	if v, ok := values.get(n.text); ok && n.kind == kindName {
		return intNode(v)
	}
	if len(n.args) == 0 {
		return n
	}
	args := make([]*node, len(n.args))
	for i, arg := range n.args {
		args[i] = arg.bind(values)
	}
	switch n.kind {
	case kindSum:
		return foldSum(n.column, args)
	case kindNegation:
		return negate(n.column, args[0])
	case kindProduct:
		return foldProduct(n.column, args)
	case kindPower:
		return foldPower(n.column, args[0], args[1])
	}
	return newNode(n.kind, n.column, args...)
}

func ratBits(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }

func isShort(r *big.Rat) bool { return r != nil && ratBits(r) <= maxFoldBits }

func negate(column int, n *node) *node {
	switch {
	case n.kind == kindNegation:
		return n.args[0]
	case n.value == nil:
		return newNode(kindNegation, column, n)
	case n.value.Sign() == 0:
		return n
	}
	return &node{kind: kindNegation, column: column, value: new(big.Rat).Neg(n.value), args: []*node{n}}
}

// foldSum adds up the constants, in the place of the first.
func foldSum(column int, args []*node) *node {
	var summands []*node
	constant := -1
	for _, arg := range args {
		for _, n := range arg.parts(kindSum) {
			switch {
			case !isShort(n.value):
				summands = append(summands, n)
			case constant >= 0 && isShort(summands[constant].value):
				summands[constant] = ratNode(new(big.Rat).Add(summands[constant].value, n.value))
			default:
				constant, summands = len(summands), append(summands, n)
			}
		}
	}
	return sumNode(column, slices.DeleteFunc(summands, func(n *node) bool { return n.value != nil && n.value.Sign() == 0 }))
}

// parts returns n's arguments if it is of kind k, and otherwise n alone.
func (n *node) parts(k kind) []*node {
	if n.kind == k {
		return n.args
	}
	return []*node{n}
}

// foldProduct gathers signs and constants in front.
func foldProduct(column int, args []*node) *node {
	coef := big.NewRat(1, 1)
	var factors []*node
	for _, arg := range args {
		if arg.kind == kindNegation {
			coef, arg = coef.Neg(coef), arg.args[0]
		}
		parts := arg.parts(kindProduct)
		if slices.ContainsFunc(parts, func(n *node) bool { return n.kind == kindDivisor && n.mayBeUndefined() }) {
			parts = []*node{arg} // a divisor must divide its own product, not a larger one
		}
		for _, n := range parts {
			switch {
			case isShort(coef) && isShort(n.value):
				coef.Mul(coef, n.value)
			case isShort(coef) && n.kind == kindDivisor && isShort(n.args[0].value) && n.args[0].value.Sign() != 0:
				coef.Quo(coef, n.args[0].value)
			default:
				factors = append(factors, n)
			}
		}
	}
	if coef.Sign() == 0 && !slices.ContainsFunc(factors, (*node).mayBeUndefined) {
		factors = nil
	}
	return productNode(column, coef, factors)
}

func foldPower(column int, base, exponent *node) *node {
	k, whole := exponent.natural()
	switch {
	case whole && k == 1:
		return base
	case whole && k == 0 && !base.mayBeUndefined():
		return intNode(1)
	case whole && isShort(base.value) && (k <= maxFoldBits || ratBits(base.value) == 1):
		e := big.NewInt(int64(k))
		power := new(big.Rat).SetFrac(new(big.Int).Exp(base.value.Num(), e, nil), new(big.Int).Exp(base.value.Denom(), e, nil))
		if isShort(power) {
			return ratNode(power)
		}
	}
	return newNode(kindPower, column, base, exponent)
}

// natural returns n's value if it is a number that can be an exponent.
func (n *node) natural() (int, bool) {
	if r := n.value; r != nil && r.IsInt() && r.Num().IsUint64() && r.Num().Uint64() <= MaxExponent {
		return int(r.Num().Uint64()), true
	}
	return 0, false
}

// mayBeUndefined reports whether n has a divisor or an exponent that might not
// be allowed, so that 0·n and n⁰ must stay as they are.
func (n *node) mayBeUndefined() bool {
	switch n.kind {
	case kindDivisor:
		return n.args[0].value == nil || n.args[0].value.Sign() == 0
	case kindPower:
		if _, whole := n.args[1].natural(); !whole {
			return true
		}
	}
	return slices.ContainsFunc(n.args, (*node).mayBeUndefined)
}
