package report

import (
	"html"
	"regexp"
	"strings"
)

// Math reads notation, a small part of TeX: letters, numbers and signs, _ and ^,
// primes, \frac, \text, the commands in [symbols], and @name for one of the
// values. Spaces matter in one place: d(x) is a function of x, and d (x) a product.
// Notation is for the symbols that prose talks about; a computed formula enters
// as a value. A mistake in it panics.
func (v Values) Math(source string) Math {
	p := parser{values: v, source: source, tokens: token.FindAllString(source, -1)}
	m := p.row()
	if len(p.tokens) > 0 {
		p.fail("an unmatched }")
	}
	return m
}

var (
	token        = regexp.MustCompile(`\\text\{[^}]*\}|\\[A-Za-z]+|\\.|@[A-Za-z0-9]+|[0-9]+(?:\.[0-9]+)?|\s\(|\S`)
	digitsOnly   = regexp.MustCompile(`^[0-9]+$`)
	alphanumeric = regexp.MustCompile(`^[A-Za-z0-9]+$`)
	signMinus    = atom{class: word, text: "-", glyph: "−", latex: "-", mathML: `<mo form="prefix">−</mo>`}
)

// A symbol is a command or sign, with its form in plain text and in Unicode.
type symbol struct {
	class       class
	text, glyph string
}

var symbols = map[string]symbol{
	`\alpha`: {operand, "alpha", "α"}, `\beta`: {operand, "beta", "β"}, `\gamma`: {operand, "gamma", "γ"},
	`\pi`: {operand, "pi", "π"}, `\rho`: {operand, "rho", "ρ"}, `\tau`: {operand, "tau", "τ"},
	`\phi`: {operand, "phi", "ϕ"}, `\omega`: {operand, "omega", "ω"}, `\varepsilon`: {operand, "epsilon", "ε"},
	`\kappa`: {operand, "kappa", "κ"}, `\lambda`: {operand, "lambda", "λ"}, `\infty`: {operand, "∞", "∞"},

	"+": {binary, "+", "+"}, "-": {binary, "-", "−"}, `\cdot`: {binary, "*", "⋅"}, `\times`: {binary, "×", "×"},
	`\cup`: {binary, "∪", "∪"}, `\oslash`: {binary, "⊘", "⊘"}, `\dagger`: {binary, "†", "†"},

	"=": {relation, "=", "="}, "<": {relation, "<", "<"}, ">": {relation, ">", ">"}, ":": {relation, ":", ":"},
	`\le`: {relation, "≤", "≤"}, `\ge`: {relation, "≥", "≥"}, `\ne`: {relation, "≠", "≠"},
	`\equiv`: {relation, "≡", "≡"}, `\to`: {relation, "→", "→"}, `\mid`: {relation, "|", "∣"},
	`\in`: {relation, "∈", "∈"}, `\approx`: {relation, "≈", "≈"}, `\sim`: {relation, "~", "∼"},

	"(": {opening, "(", "("}, ")": {closing, ")", ")"}, "[": {opening, "[", "["}, "]": {closing, "]", "]"},
	`\{`: {opening, "{", "{"}, `\}`: {closing, "}", "}"},
	",": {comma, ",", ","}, ";": {comma, ";", ";"},

	".": {word, ".", "."}, "/": {word, "/", "/"}, "!": {closing, "!", "!"}, `\checkmark`: {word, "✓", "✓"},
	`\dots`: {word, "…", "…"}, `\cdots`: {word, "…", "⋯"}, `\sum`: {word, "Σ", "∑"}, `\prod`: {word, "Π", "∏"},
	`\det`: {word, "det ", "det"}, `\min`: {word, "min ", "min"}, `\quad`: {word, "   ", " "},
}

type parser struct {
	values Values
	source string
	tokens []string
}

func (p *parser) fail(what string) { panic("report: " + what + " in " + p.source) }

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		p.fail("a missing argument")
	}
	t := p.tokens[0]
	p.tokens = p.tokens[1:]
	return t
}

func (p *parser) accept(t string) bool {
	found := len(p.tokens) > 0 && p.tokens[0] == t
	if found {
		p.next()
	}
	return found
}

// row reads atoms as far as a closing brace or the end.
func (p *parser) row() Math {
	var m Math
	for len(p.tokens) > 0 && p.tokens[0] != "}" {
		if last := len(m) - 1; (last < 0 || m[last].class == relation || m[last].class == opening || m[last].class == comma) && p.accept("-") {
			m = append(m, signMinus)
			continue
		}
		if len(m) > 0 && m[len(m)-1].class == operand && p.accept("(") {
			bracket := symbols["("].atom("(")
			bracket.call = true
			m = append(m, bracket)
			continue
		}
		if m = append(m, p.argument()...); len(m) > 0 {
			m[len(m)-1] = p.scripts(m[len(m)-1])
		}
	}
	return m
}

// argument reads one token or one group in braces.
func (p *parser) argument() Math {
	t := strings.TrimSpace(p.next())
	if s, ok := symbols[t]; ok {
		return Math{s.atom(t)}
	}
	switch {
	case t == "{":
		m := p.row()
		p.next()
		return m
	case t == `\frac`:
		return Math{fraction(p.argument(), p.argument())}
	case strings.HasPrefix(t, `\text{`):
		return Phrase(t[len(`\text{`) : len(t)-1])
	case t[0] == '@':
		return p.values.named(t[1:])
	case '0' <= t[0] && t[0] <= '9':
		return Number(t)
	case alphanumeric.MatchString(t):
		return Math{{class: operand, text: t, latex: t, mathML: "<mi>" + t + "</mi>"}}
	}
	p.fail("the unknown symbol " + t)
	return nil
}

func (s symbol) atom(latex string) atom {
	glyph := html.EscapeString(s.glyph)
	a := atom{class: s.class, text: s.text, glyph: s.glyph, latex: latex}
	switch {
	case latex == `\quad`:
		a.mathML = `<mspace width="1em"></mspace>`
	case latex == `\sum` || latex == `\prod` || latex == `\det` || latex == `\min`:
		a.mathML = `<mo lspace="0" rspace="0.17em" movablelimits="true">` + glyph + "</mo>"
	case s.class == operand:
		a.mathML = "<mi>" + glyph + "</mi>"
	case s.class == word:
		a.mathML = "<mtext>" + glyph + "</mtext>"
	case s.class == opening || s.class == closing:
		a.mathML = `<mo stretchy="false">` + glyph + "</mo>"
	default:
		a.mathML = "<mo>" + glyph + "</mo>"
	}
	return a
}

func fraction(above, below Math) atom {
	side := func(m Math) string {
		if len(m) == 1 && !strings.ContainsAny(m[0].text, " */") {
			return m.String()
		}
		return "(" + m.String() + ")"
	}
	return atom{class: operand, text: side(above) + "/" + side(below),
		latex:  `\frac{` + above.latex() + "}{" + below.latex() + "}",
		mathML: "<mfrac><mrow>" + above.mathML() + "</mrow><mrow>" + below.mathML() + "</mrow></mfrac>"}
}

var lowered = strings.NewReplacer("0", "₀", "1", "₁", "2", "₂", "3", "₃", "4", "₄", "5", "₅", "6", "₆", "7", "₇", "8", "₈", "9", "₉")

// tight sets a script without the space that browsers would put around its signs.
func tight(m Math) string {
	return "<mrow>" + strings.ReplaceAll(m.mathML(), "<mo>", `<mo lspace="0" rspace="0">`) + "</mrow>"
}

// scripts attaches whatever follows of a subscript, then primes or a superscript.
func (p *parser) scripts(a atom) atom {
	base, element, scripts := a.mathML, "m", ""
	if a.glyph == "" {
		a.glyph = a.text
	}
	if p.accept("_") {
		sub := p.argument()
		switch s := sub.plain(""); {
		case digitsOnly.MatchString(s):
			a.text, a.glyph = a.text+s, a.glyph+lowered.Replace(s)
		case alphanumeric.MatchString(strings.ReplaceAll(s, "*", "")):
			a.text += "_" + strings.ReplaceAll(s, "*", "")
		default:
			a.text += "_{" + s + "}"
		}
		if a.class == word {
			a.text += " "
		}
		a.latex += "_{" + sub.latex() + "}"
		element, scripts = element+"sub", tight(sub)
	}
	primes := 0
	for p.accept("'") {
		primes++
	}
	if primes > 0 {
		typed, set := strings.Repeat("'", primes), strings.Repeat("′", primes)
		a.text, a.glyph, a.latex = a.text+typed, a.glyph+set, a.latex+typed
		// The glyph is raised already, and would float away as a superscript.
		base = "<mrow>" + base + "<mtext>" + set + "</mtext></mrow>"
		a.mathML = base
	} else if p.accept("^") {
		sup := p.argument()
		if s := sup.plain(""); alphanumeric.MatchString(s) {
			a.text += "^" + s
		} else {
			a.text += "^(" + s + ")"
		}
		a.latex += "^{" + sup.latex() + "}"
		element, scripts = element+"sup", scripts+tight(sup)
	}
	if scripts != "" {
		if a.class == word { // a sum or product, whose limits go beneath it in a display
			element = strings.NewReplacer("sub", "under", "sup", "over").Replace(element)
		}
		a.mathML = "<" + element + ">" + base + scripts + "</" + element + ">"
	}
	return a
}
