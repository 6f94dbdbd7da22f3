package poly

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LaTeX writes p for LaTeX's math mode: see [Expr.LaTeX].
func (p Poly) LaTeX() string { return p.Expr().LaTeX() }

// LaTeX writes e for math mode, with no need of a package. Greek names become
// their letters and endings become subscripts: rho2 is \rho_{2}, p2_10 is
// p_{2,10}. Any other name is escaped.
func (e Expr) LaTeX() string { return latex.set(e.node(), kindSum).markup }

// MathML writes e as one element, to go inside <math>, by the rules of [Expr.LaTeX].
func (e Expr) MathML() string { return mathML.set(e.node(), kindSum).markup }

// A notation is the markup of one output language, as formats and separators.
type notation struct {
	number, row                 string
	plus, minus, negative       string
	times, spacedTimes, dot     string
	fraction, power, sub, comma string
	subPower                    string
	brackets, tallBrackets      string
	identifier                  func(name string, subscript bool) string
}

var latex = notation{
	number: "%s", row: "%s",
	plus: " + ", minus: " - ", negative: "-",
	times: " ", spacedTimes: `\,`, dot: ` \cdot `,
	fraction: `\frac{%s}{%s}`, power: "%s^{%s}", sub: "%s_{%s}", comma: ",",
	subPower: "%s_{%s}^{%s}",
	brackets: "(%s)", tallBrackets: `\left(%s\right)`,
	identifier: latexIdentifier,
}

var mathML = notation{
	number: "<mn>%s</mn>", row: "<mrow>%s</mrow>",
	plus: "<mo>+</mo>", minus: "<mo>−</mo>", negative: "<mo>−</mo>",
	times: "<mo>&#x2062;</mo>", spacedTimes: `<mo lspace="0" rspace="0.17em">&#x2062;</mo>`, dot: "<mo>⋅</mo>",
	fraction: "<mfrac>%s%s</mfrac>", power: "<msup>%s%s</msup>", sub: "<msub>%s%s</msub>", comma: `<mo rspace="0">,</mo>`,
	subPower:     "<msubsup>%s%s%s</msubsup>",
	brackets:     `<mrow><mo stretchy="false">(</mo>%s<mo stretchy="false">)</mo></mrow>`,
	tallBrackets: "<mrow><mo>(</mo>%s<mo>)</mo></mrow>",
	identifier:   mathMLIdentifier,
}

// A box is a piece of markup, with what its neighbours need to know of it.
type box struct {
	markup  string
	tall    bool // it holds a fraction
	numeral bool // it starts with a digit or a fraction, so a factor before it needs a dot
	word    bool // it has a name of several letters, which needs space around it
}

// set typesets n, in brackets if it binds more loosely than least.
func (s *notation) set(n *node, least kind) box {
	n = scientific(n)
	var b box
	switch n.kind {
	case kindNumber:
		b = box{markup: fmt.Sprintf(s.number, n.text), numeral: true}
	case kindName:
		b = s.name(n.text, "")
	case kindSum, kindNegation:
		b = s.sum(n.parts(kindSum))
	case kindProduct:
		b = s.product(n.args)
	default:
		b = s.raise(n.args[0], s.set(n.args[1], kindSum).markup)
	}
	switch {
	case n.kind >= least && (least == kindSum || !isLoose(n)):
		return b
	case b.tall:
		return box{markup: fmt.Sprintf(s.tallBrackets, b.markup), tall: true}
	}
	return box{markup: fmt.Sprintf(s.brackets, b.markup)}
}

// isLoose reports whether n is a name such as a+b, which needs brackets as a sum does.
func isLoose(n *node) bool { return n.kind == kindName && spell(n.text) != n.text }

// scientific rewrites the number 2.5e-3 as 2.5·10^(−3).
func scientific(n *node) *node {
	if n.kind != kindNumber || !strings.ContainsAny(n.text, "eE") {
		return n
	}
	mantissa, exponent := splitDecimal(n.text)
	power := newNode(kindPower, 0, intNode(10), intNode(exponent))
	if mantissa == "1" {
		return power
	}
	return newNode(kindProduct, 0, &node{kind: kindNumber, text: mantissa}, power)
}

func (s *notation) sum(summands []*node) box {
	var markup strings.Builder
	tall := false
	for i, n := range summands {
		switch {
		case n.kind == kindNegation && i == 0:
			markup.WriteString(s.negative)
		case n.kind == kindNegation:
			markup.WriteString(s.minus)
		case i > 0:
			markup.WriteString(s.plus)
		}
		b := s.set(n.parts(kindNegation)[0], kindProduct)
		markup.WriteString(b.markup)
		tall = tall || b.tall
	}
	return box{markup: fmt.Sprintf(s.row, markup.String()), tall: tall}
}

// product sets one fraction, except that a numerical one stands in front.
func (s *notation) product(args []*node) box {
	var above, below []*node
	for _, n := range args {
		if n.kind == kindDivisor {
			below = append(below, n.args[0])
		} else {
			above = append(above, n)
		}
	}
	switch {
	case len(below) == 0:
		return s.factors(above)
	case len(args) > 2 && len(below) == 1 && args[1].kind == kindDivisor && above[0].kind == kindNumber && below[0].kind == kindNumber:
		return s.factors(slices.Concat([]*node{newNode(kindProduct, 0, args[:2]...)}, args[2:]))
	}
	return box{markup: fmt.Sprintf(s.fraction, s.factors(above).markup, s.factors(below).markup), tall: true, numeral: true}
}

func (s *notation) factors(args []*node) box {
	if len(args) == 1 {
		return s.set(args[0], kindSum)
	}
	var markup strings.Builder
	var all, last box
	for i, n := range args {
		b := s.set(n, kindProduct)
		switch {
		case i == 0:
			all.numeral = b.numeral
		case b.numeral:
			markup.WriteString(s.dot)
		case b.word || last.word:
			markup.WriteString(s.spacedTimes)
		default:
			markup.WriteString(s.times)
		}
		markup.WriteString(b.markup)
		last, all.tall, all.word = b, all.tall || b.tall, all.word || b.word
	}
	all.markup = fmt.Sprintf(s.row, markup.String())
	return all
}

func (s *notation) raise(base *node, exponent string) box {
	if base.kind == kindName && !isLoose(base) {
		return s.name(base.text, exponent)
	}
	b := s.set(base, kindName)
	b.markup = fmt.Sprintf(s.power, b.markup, exponent)
	return b
}

// name sets a name, with the markup of its exponent, if any, above its subscript.
func (s *notation) name(name, exponent string) box {
	stem, subscript := splitName(name)
	b := box{markup: s.identifier(stem, false), word: !isSymbol(name)}
	switch {
	case subscript != "" && exponent != "":
		b.markup = fmt.Sprintf(s.subPower, b.markup, s.indices(subscript), exponent)
	case subscript != "":
		b.markup = fmt.Sprintf(s.sub, b.markup, s.indices(subscript))
	case exponent != "":
		b.markup = fmt.Sprintf(s.power, b.markup, exponent)
	}
	return b
}

func (s *notation) indices(subscript string) string {
	indices := strings.Split(subscript, "_")
	for i, index := range indices {
		if skipDigits(index, 0) == len(index) {
			indices[i] = fmt.Sprintf(s.number, index)
		} else {
			indices[i] = s.identifier(index, true)
		}
	}
	if len(indices) == 1 {
		return indices[0]
	}
	return fmt.Sprintf(s.row, strings.Join(indices, s.comma))
}

func latexIdentifier(name string, subscript bool) string {
	if _, greek := greekRune(name); greek {
		return `\` + name
	}
	plain := !strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf || r == '_' || !inName(r) })
	switch {
	case plain && len(name) == 1:
		return name
	case plain && subscript:
		return `\mathrm{` + name + "}"
	case plain:
		return `\mathit{` + name + "}"
	}
	var text strings.Builder
	for _, r := range name {
		switch i := strings.IndexRune(`\^~<>|`, r); {
		case i >= 0:
			text.WriteString(`\text` + [...]string{"backslash", "asciicircum", "asciitilde", "less", "greater", "bar"}[i] + "{}")
		case strings.ContainsRune("#$%&_{}", r):
			text.WriteString(`\` + string(r))
		case greekName(r) != "":
			text.WriteString(`\ensuremath{\` + greekName(r) + "}")
		case unicode.IsControl(r):
			text.WriteByte(' ')
		default:
			text.WriteRune(r)
		}
	}
	return `\textit{` + text.String() + "}"
}

func mathMLIdentifier(name string, _ bool) string {
	r, greek := greekRune(name)
	switch {
	case greek && unicode.IsUpper(r):
		return `<mi mathvariant="normal">` + string(r) + "</mi>"
	case greek:
		name = string(r)
	}
	return "<mi>" + html.EscapeString(name) + "</mi>"
}
