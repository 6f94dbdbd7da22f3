package poly

// The grammar, by recursive descent:
//
//	sum     = [sign] product {sign product}
//	product = signed {("*" | "/") signed | power}
//	signed  = sign signed | power
//	power   = atom ["^" signed | superscript]
//	atom    = number | name | "(" sum ")" | "[" sum "]" | "{" sum "}"
//
// A product may leave out its "*" only where no reader could take it another
// way: see juxtaposed.

import (
	"context"
	"fmt"
	"strings"
)

// Limits on the text of an expression.
const (
	// MaxLength is the most bytes in an expression.
	MaxLength = 1 << 20
	// MaxDepth is the deepest nesting of brackets, signs and exponents.
	MaxDepth = 200
)

// An ExprError is a fault at a place in the text of an expression.
type ExprError struct {
	Column int // in characters, from 1
	Err    error
}

func (e *ExprError) Error() string { return fmt.Sprintf("column %d: %v", e.Column, e.Err) }
func (e *ExprError) Unwrap() error { return e.Err }

// errorAt places an error, if there is a place.
func errorAt(column int, format string, args ...any) error {
	if column == 0 {
		return fmt.Errorf(format, args...)
	}
	return &ExprError{column, fmt.Errorf(format, args...)}
}

// Parse reads an expression and expands it: see [ParseExpr] and [Expr.Expand].
func Parse(ctx context.Context, text string) (Poly, error) {
	if len(text) <= MaxLength && ctx.Err() == nil {
		if p, ok := readFlat(text, &byName[Poly]{}); ok {
			return wrap(p), nil
		}
	}
	e, err := ParseExpr(text)
	if err != nil {
		return Poly{}, err
	}
	return e.Expand(ctx, nil)
}

// ParseExpr reads an expression in names, exact decimals, + - * / ^ and
// brackets. It also takes **, the signs − × · ÷, superscripts, subscripts, Greek
// letters (α is the name alpha), and products such as 2x and (a+b)(c+d).
// The error is an [*ExprError].
func ParseExpr(text string) (Expr, error) {
	if len(text) > MaxLength {
		return Expr{}, errorAt(1, "%w: the expression has %d bytes, and the limit is %d", ErrTooLarge, len(text), MaxLength)
	}
	p := parser{lexer: lexer{text, 1}, digits: new(int)}
	root, err := p.whole()
	return Expr{root}, err
}

// MustParseExpr is [ParseExpr] for a formula written in a program. It panics on an error.
func MustParseExpr(text string) Expr {
	e, err := ParseExpr(text)
	if err != nil {
		panic(fmt.Errorf("poly: %q: %w", text, err))
	}
	return e
}

type parser struct {
	lexer
	last, token token
	depth       int
	digits      *int // in all the numbers so far, written out in full
}

func (p *parser) advance() { p.last, p.token = p.token, p.next() }

func (p *parser) atSign() bool { return p.token.kind == '+' || p.token.kind == '-' }

func (p *parser) whole() (*node, error) {
	if p.advance(); p.token.kind == tokenEnd {
		return nil, errorAt(1, "the expression is empty")
	}
	n, err := p.sum()
	if err == nil && p.token.kind != tokenEnd {
		return nil, p.unexpected()
	}
	return n, err
}

func (p *parser) unexpected() error {
	switch t := p.token; {
	case t.kind == tokenEnd:
		return errorAt(t.column, "the expression ends after %q", p.last.text)
	case t.text == ",":
		return errorAt(t.column, `unexpected ","; write decimals with a point`)
	case t.kind == tokenSuperscript:
		return errorAt(t.column, "unexpected superscript")
	default:
		return errorAt(t.column, "unexpected %q", excerpt(t.text))
	}
}

func (p *parser) sum() (*node, error) {
	var summands []*node
	for first := p.token; ; {
		sign := p.token
		if p.atSign() {
			p.advance()
		}
		n, err := p.product()
		if err != nil {
			return nil, err
		}
		if sign.kind == '-' {
			n = newNode(kindNegation, sign.column, n)
		}
		if summands = append(summands, n); !p.atSign() {
			if n = sumNode(first.column, summands); len(summands) > 1 {
				n.text = first.rest[:len(first.rest)-len(p.token.rest)]
			}
			return n, nil
		}
	}
}

func (p *parser) product() (*node, error) {
	column := p.token.column
	n, err := p.signed()
	factors := []*node{n}
	for err == nil {
		switch t := p.token; {
		case t.kind == '*' || t.kind == '/':
			p.advance()
			if n, err = p.signed(); t.kind == '/' {
				n = newNode(kindDivisor, t.column, n)
			}
		case t.kind == tokenName || t.kind == tokenNumber || isOpening(t.kind):
			n, err = p.juxtaposed(n)
		case len(factors) == 1:
			return n, nil
		default:
			return newNode(kindProduct, column, factors...), nil
		}
		factors = append(factors, n)
	}
	return nil, err
}

// juxtaposed reads a factor that follows another with no sign between.
func (p *parser) juxtaposed(before *node) (*node, error) {
	last, t := p.last, p.token
	for before.kind == kindNegation && !isClosing(last.kind) {
		before = before.args[0]
	}
	switch {
	case before.kind == kindDivisor:
		return nil, errorAt(t.column, "it is unclear whether %q is part of the divisor; add brackets or *", excerpt(t.text))
	case before.kind == kindPower && !t.spaced && (last.kind == tokenNumber || last.kind == tokenName) && t.kind != tokenNumber:
		return nil, errorAt(t.column, "it is unclear whether %q is part of the exponent; add brackets or *", excerpt(t.text))
	case last.kind == tokenNumber && t.kind == tokenName && !t.spaced && (last.text == "0" || strings.EqualFold(t.text, "e")):
		return nil, errorAt(last.column, "%q is not a decimal number", excerpt(last.text+t.text))
	case t.kind == tokenNumber, last.kind == tokenName && t.kind == tokenName && (!isSymbol(last.text) || !isSymbol(t.text)):
		return nil, errorAt(t.column, "an operator is missing before %q", excerpt(t.text))
	}
	n, err := p.signed()
	if err != nil || last.kind != tokenName || t.kind == tokenName {
		return n, err
	}
	// p(1-p) is a product, but exp(1-p), f(x) and k[2] are not.
	inside := n
	if n.kind == kindPower {
		inside = n.args[0]
	}
	if !isSymbol(last.text) || inside.kind != kindSum {
		return nil, errorAt(t.column, "there are no functions or indices; for a product, write * after %q", excerpt(last.text))
	}
	return n, nil
}

func (p *parser) signed() (*node, error) {
	if p.depth > MaxDepth {
		return nil, errorAt(p.last.column, "%w: the nesting is deeper than the limit of %d", ErrTooLarge, MaxDepth)
	}
	p.depth++
	defer func() { p.depth-- }()
	if !p.atSign() {
		return p.power()
	}
	sign := p.token
	p.advance()
	n, err := p.signed()
	if sign.kind == '-' {
		n = newNode(kindNegation, sign.column, n)
	}
	return n, err
}

func (p *parser) power() (*node, error) {
	base, err := p.atom()
	t := p.token
	if err != nil || t.kind != '^' && t.kind != tokenSuperscript {
		return base, err
	}
	var exponent *node
	if p.advance(); t.kind == '^' {
		exponent, err = p.signed()
	} else {
		raised := parser{lexer: lexer{t.text, t.column}, depth: p.depth, digits: p.digits}
		exponent, err = raised.whole()
	}
	return newNode(kindPower, t.column, base, exponent), err
}

func (p *parser) atom() (*node, error) {
	t := p.token
	switch {
	case t.kind == tokenName:
		p.advance()
		return &node{kind: kindName, column: t.column, text: t.text}, nil
	case t.kind == tokenNumber:
		return p.number()
	case !isOpening(t.kind):
		return nil, p.unexpected()
	}
	p.advance()
	n, err := p.sum()
	switch {
	case err != nil:
		return nil, err
	case p.token.kind == tokenEnd:
		return nil, errorAt(t.column, "this %q is never closed", t.text)
	case !isClosing(p.token.kind):
		return nil, p.unexpected()
	case strings.IndexRune("([{", t.kind) != strings.IndexRune(")]}", p.token.kind):
		return nil, errorAt(p.token.column, "%q does not match the %q at column %d", p.token.text, t.text, t.column)
	}
	p.advance()
	return n, nil
}

func (p *parser) number() (*node, error) {
	t := p.token
	value, err := decimalValue(t.text)
	if err != nil {
		return nil, &ExprError{t.column, err}
	}
	mantissa, exponent := splitDecimal(t.text)
	if *p.digits += len(mantissa) + max(exponent, -exponent); *p.digits > MaxLength {
		return nil, errorAt(t.column, "%w: the numbers have more than the limit of %d digits in all", ErrTooLarge, MaxLength)
	}
	p.advance()
	return &node{kind: kindNumber, column: t.column, text: strings.ReplaceAll(t.text, "−", "-"), value: value}, nil
}
