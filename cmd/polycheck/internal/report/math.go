package report

import (
	"html"
	"math/big"
	"strconv"
	"strings"
)

// Math is a formula: a row of atoms, each already set in every format. Keeping
// the row flat lets a long formula break after any of its signs.
type Math []atom

type atom struct {
	class               class
	text, latex, mathML string
	glyph               string // for drawings, if it differs from text
	call                bool   // a bracket that opens a function's argument, as in d(x)
}

// A class decides the space around an atom, and whether a line may break after it.
type class int

const (
	operand class = iota
	number
	binary
	relation
	opening
	closing
	comma
	word // sets its own spacing, and is never multiplied
	phrase
)

// An Expression prints itself in each format, as poly.Expr does.
type Expression interface {
	String() string
	LaTeX() string
	MathML() string
}

// Formula sets an expression exactly as it prints itself.
func Formula(e Expression) Math {
	return Math{{class: operand, text: e.String(), latex: e.LaTeX(), mathML: e.MathML()}}
}

// Int sets a whole number.
func Int(n int) Math { return Number(strconv.Itoa(n)) }

// Number sets a number that is written in digits.
func Number(digits string) Math {
	if rest, negative := strings.CutPrefix(digits, "-"); negative {
		return append(Math{signMinus}, Number(rest)...)
	}
	return Math{{class: number, text: digits, latex: EscapeLaTeX(digits), mathML: "<mn>" + html.EscapeString(digits) + "</mn>"}}
}

// Phrase sets words, which are not read as markup.
func Phrase(words string) Math {
	return Math{{class: phrase, text: words, latex: `\text{` + EscapeLaTeX(words) + "}",
		mathML: "<mtext>" + strings.ReplaceAll(html.EscapeString(words), " ", tie) + "</mtext>"}}
}

// Rat sets a fraction on one line, as 2/5.
func Rat(r *big.Rat) Math {
	if r.IsInt() {
		return Number(r.Num().String())
	}
	return Values{"a": Number(r.Num().String()), "b": Number(r.Denom().String())}.Math("@a/@b")
}

// Join puts a sign, given in notation, between formulas.
func Join(parts []Math, sign string) Math {
	between := Values{}.Math("a " + sign)[1:] // after an operand, so that a minus is binary
	var m Math
	for i, part := range parts {
		if i > 0 {
			m = append(m, between...)
		}
		m = append(m, part...)
	}
	return m
}

// String returns the formula as plain text, in the syntax that polycheck reads.
func (m Math) String() string { return m.plain(" ") }

func (m Math) plain(space string) string {
	var b strings.Builder
	for i, a := range m {
		if i > 0 && multiplied(m[i-1], a) {
			b.WriteString("*")
		}
		switch a.class {
		case binary, relation:
			b.WriteString(space + a.text + space)
		case comma:
			b.WriteString(a.text + space)
		default:
			b.WriteString(a.text)
		}
	}
	return strings.TrimSpace(b.String())
}

// multiplied reports whether plain text needs a star between two neighbours.
func multiplied(a, b atom) bool {
	factor := b.class == operand || b.class == opening && !b.call || strings.HasPrefix(b.latex, `\sum`)
	switch a.class {
	case operand:
		return factor || b.class == number
	case number, closing:
		return factor
	default:
		return false
	}
}

// latex spaces the source as a person would, since Markdown is read raw too.
func (m Math) latex() string {
	var b strings.Builder
	for i, a := range m {
		if i > 0 && m[i-1].class != opening && m[i-1].latex != "/" &&
			a.class != closing && a.class != comma && !a.call && a.latex != "/" && a.latex != "." {
			b.WriteString(" ")
		}
		b.WriteString(a.latex)
	}
	return b.String()
}

func (m Math) mathML() string {
	return joined(m, "", func(a atom) string { return a.mathML })
}

// glyphs returns the formula in bare Unicode, for a label in a drawing.
func (m Math) glyphs() string {
	return joined(m, "", func(a atom) string {
		s := a.text
		if a.glyph != "" {
			s = a.glyph
		}
		switch a.class {
		case binary, relation:
			if len(m) > 1 {
				return " " + s + " "
			}
		case comma:
			return s + " "
		default:
		}
		return s
	})
}

// pieces cuts the formula where a line may break: outside brackets, after a
// sign, or before a bracket once the piece is long.
func (m Math) pieces() []Math {
	var pieces []Math
	start, depth := 0, 0
	for i, a := range m {
		switch a.class {
		case opening:
			depth++
		case closing:
			depth = max(0, depth-1)
		default:
		}
		sign := a.class == binary || a.class == relation || a.class == comma || a.latex == `\quad`
		if i == len(m)-1 || depth == 0 && (sign || m[i+1].class == opening && len(m[start:i+1].String()) > shortFormula) {
			pieces = append(pieces, m[start:i+1])
			start = i + 1
		}
	}
	return pieces
}
