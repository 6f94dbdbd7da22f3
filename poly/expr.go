package poly

import (
	"maps"
	"math/big"
	"slices"
	"strings"
)

// Expr is an immutable expression as it was typed, such as
// beta*(beta + (N - 1)*gamma)^(N - 2). The zero value is 0.
type Expr struct{ root *node }

// The kinds of node, from the loosest binding to the tightest.
type kind uint8

const (
	kindSum      kind = iota // of two or more args; a subtracted one is a kindNegation
	kindNegation             // of args[0]
	kindDivisor              // args[0], as any factor of a product but the first
	kindProduct              // of two or more args
	kindPower                // args[0]^args[1]
	kindName
	kindNumber // not negative
)

type node struct {
	kind   kind
	column int      // in the text that was parsed, from 1; or 0
	text   string   // of a name or a number, and of a sum that was parsed
	value  *big.Rat // of a number, and of a signed fraction made by ratNode
	args   []*node
}

func newNode(k kind, column int, args ...*node) *node {
	return &node{kind: k, column: column, args: args}
}

// ratNode writes r as a number, a quotient of two, or the negation of either.
func ratNode(r *big.Rat) *node {
	var n *node
	switch {
	case r.Sign() < 0:
		n = newNode(kindNegation, 0, ratNode(new(big.Rat).Neg(r)))
	case r.IsInt():
		n = &node{kind: kindNumber, text: r.RatString()}
	default:
		num, den := new(big.Rat).SetInt(r.Num()), new(big.Rat).SetInt(r.Denom())
		n = newNode(kindProduct, 0, ratNode(num), newNode(kindDivisor, 0, ratNode(den)))
	}
	n.value = r
	return n
}

func intNode(n int) *node { return ratNode(new(big.Rat).SetInt64(int64(n))) }

// sumNode adds any number of summands.
func sumNode(column int, summands []*node) *node {
	switch len(summands) {
	case 0:
		return intNode(0)
	case 1:
		return summands[0]
	}
	return newNode(kindSum, column, summands...)
}

// productNode multiplies factors by a coefficient, which goes in front.
func productNode(column int, coef *big.Rat, factors []*node) *node {
	switch {
	case len(factors) == 0:
		return ratNode(coef)
	case coef.Sign() < 0:
		return newNode(kindNegation, column, productNode(column, new(big.Rat).Neg(coef), factors))
	case !coef.IsInt():
		factors = slices.Concat(ratNode(coef).args, factors)
	case !isOne(coef.Num()) || factors[0].kind == kindDivisor:
		factors = slices.Concat([]*node{ratNode(coef)}, factors)
	case len(factors) == 1:
		return factors[0]
	}
	return newNode(kindProduct, column, factors...)
}

func (e Expr) node() *node {
	if e.root == nil {
		return intNode(0)
	}
	return e.root
}

// Expr returns p as a sum of its terms.
func (p Poly) Expr() Expr {
	summands := make([]*node, 0, p.Len())
	for t := range p.Terms() {
		factors := make([]*node, len(t.Powers))
		for i, power := range t.Powers {
			if factors[i] = (&node{kind: kindName, text: power.Var}); power.Exp > 1 {
				factors[i] = newNode(kindPower, 0, factors[i], intNode(power.Exp))
			}
		}
		summands = append(summands, productNode(0, t.Coef, factors))
	}
	return Expr{sumNode(0, summands)}
}

// Vars returns the names in e, those in exponents too, in order.
func (e Expr) Vars() []string {
	names := map[string]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if n.kind == kindName {
			names[n.text] = true
		}
		for _, arg := range n.args {
			visit(arg)
		}
	}
	visit(e.node())
	return slices.SortedFunc(maps.Keys(names), CompareVars)
}

// A Summand is one part of a sum, and whether it is subtracted.
type Summand struct {
	Negative bool
	Expr     Expr
}

// Summands splits e at its outermost plus and minus signs, so that a long sum
// can be set on several lines. Each part needs no brackets after its sign.
func (e Expr) Summands() []Summand {
	var parts []Summand
	var split func(n *node, negative bool)
	split = func(n *node, negative bool) {
		switch n.kind {
		case kindSum:
			for _, arg := range n.args {
				split(arg, negative)
			}
		case kindNegation:
			split(n.args[0], !negative)
		default:
			parts = append(parts, Summand{negative, Expr{n}})
		}
	}
	split(e.node(), false)
	return parts
}

// String writes e in the plainest spelling that [ParseExpr] reads.
func (e Expr) String() string {
	var text strings.Builder
	e.node().write(&text, kindSum)
	return text.String()
}

// write brackets n if it binds more loosely than least.
func (n *node) write(text *strings.Builder, least kind) {
	if n.kind < least {
		text.WriteByte('(')
		defer text.WriteByte(')')
	}
	switch n.kind {
	case kindSum:
		n.args[0].write(text, kindNegation)
		for _, arg := range n.args[1:] {
			sign := " + "
			if arg.kind == kindNegation {
				sign, arg = " - ", arg.args[0]
			}
			text.WriteString(sign)
			arg.write(text, kindProduct)
		}
	case kindNegation:
		text.WriteByte('-')
		n.args[0].write(text, kindProduct)
	case kindProduct:
		for i, arg := range n.args {
			if arg.kind == kindDivisor {
				text.WriteByte('/')
				arg = arg.args[0]
			} else if i > 0 {
				text.WriteByte('*')
			}
			arg.write(text, kindPower)
		}
	case kindPower:
		n.args[0].write(text, kindName)
		text.WriteByte('^')
		n.args[1].write(text, kindName)
	case kindName:
		text.WriteString(spell(n.text))
	default:
		text.WriteString(n.text)
	}
}
