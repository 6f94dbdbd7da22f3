package poly

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token's kind is one of these, or the ASCII spelling of its operator.
const (
	tokenEnd         = 0
	tokenNumber      = '0'
	tokenName        = 'a'
	tokenSuperscript = '²'
	tokenUnknown     = '?'
)

type token struct {
	kind   rune
	text   string // a name or superscript in ASCII; anything else as typed
	column int
	rest   string // the text from here on
	spaced bool   // whether space comes before it
}

type lexer struct {
	rest   string
	column int // of the first rune of rest
}

func (l *lexer) peek() (rune, int) { return utf8.DecodeRuneInString(l.rest) }

func (l *lexer) skip(bytes int) string {
	text := l.rest[:bytes]
	l.rest, l.column = l.rest[bytes:], l.column+utf8.RuneCountInString(text)
	return text
}

func (l *lexer) next() token {
	spaced := l.skip(len(l.rest)-len(strings.TrimLeftFunc(l.rest, unicode.IsSpace))) != ""
	t := token{column: l.column, rest: l.rest, spaced: spaced}
	r, size := l.peek()
	switch n := decimalLength(l.rest); {
	case size == 0:
	case n > 0:
		t.kind, t.text = tokenNumber, l.skip(n)
	case fromSuperscript(r) != 0:
		t.kind, t.text = tokenSuperscript, l.superscript()
	case unicode.IsLetter(r):
		t.kind, t.text = tokenName, l.name()
	case strings.HasPrefix(l.rest, "**"):
		t.kind, t.text = '^', l.skip(2)
	case r == quote:
		return l.quoted(t)
	case r == '\\':
		return l.command(t)
	default:
		t.kind, t.text = operator(r), l.skip(size)
	}
	return t
}

func operator(r rune) rune {
	switch r {
	case '+', '-', '*', '/', '^', '(', ')', '[', ']', '{', '}':
		return r
	case '−', '–', '‐', '‑': // the minus sign, and the dashes that word processors put for it
		return '-'
	case '×', '·', '⋅', '∗', '∙':
		return '*'
	case '÷', '∕', '⁄':
		return '/'
	}
	return tokenUnknown
}

// quoted reads a name of any characters, with the escapes of a Go string.
func (l *lexer) quoted(t token) token {
	inside, _, ok := strings.Cut(l.rest[1:], string(quote))
	var name []byte
	for rest := inside; ok && rest != ""; {
		r, multibyte, tail, err := strconv.UnquoteChar(rest, 0)
		if ok, rest = err == nil, tail; multibyte {
			name = utf8.AppendRune(name, r)
		} else {
			name = append(name, byte(r))
		}
	}
	if t.kind, t.text = tokenUnknown, l.skip(1); ok {
		t.kind, t.text = tokenName, plainName(string(name))
		l.skip(len(inside) + 1)
	}
	return t
}

// command reads the little of LaTeX that a pasted formula needs.
func (l *lexer) command(t token) token {
	end := 1
	for end < len(l.rest) && isLetter(l.rest[end]) {
		end++
	}
	t.kind, t.text = tokenUnknown, l.skip(end)
	word := t.text[1:]
	if _, greek := greekRune(word); greek {
		t.kind, t.text = tokenName, word+l.subscript()
	} else if word == "cdot" || word == "times" {
		t.kind = '*'
	} else if r, size := l.peek(); word == "left" && isOpening(r) || word == "right" && isClosing(r) {
		t.kind, t.text = r, l.skip(size)
	}
	return t
}

// name reads a name. A Greek letter is a name by itself, so that αβ and Nγ are
// products, and ρ₂ is rho2.
func (l *lexer) name() string {
	r, size := l.peek()
	if name := greekName(r); name != "" {
		l.skip(size)
		return name + l.subscript()
	}
	end := strings.IndexFunc(l.rest, func(r rune) bool { return !inName(r) })
	if end < 0 {
		end = len(l.rest)
	}
	return l.skip(end) + l.subscript()
}

func inName(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '_' || isDigit(byte(r)) || unicode.IsLetter(r)
	}
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && greekName(r) == "" && fromSuperscript(r) == 0
}

// subscript reads digits, lowered or not, and what follows an underscore.
func (l *lexer) subscript() string {
	var text strings.Builder
	for words := false; ; {
		r, size := l.peek()
		switch words = words || r == '_'; {
		case '₀' <= r && r <= '₉':
			text.WriteRune(r - '₀' + '0')
		case '0' <= r && r <= '9' || words && inName(r):
			text.WriteRune(r)
		default:
			return text.String()
		}
		l.skip(size)
	}
}

func (l *lexer) superscript() string {
	end := strings.IndexFunc(l.rest, func(r rune) bool { return fromSuperscript(r) == 0 })
	if end < 0 {
		end = len(l.rest)
	}
	return strings.Map(fromSuperscript, l.skip(end))
}

var superscripts = [...]rune{'⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁺', '⁻', '⁽', '⁾', 'ⁿ', 'ᴺ'}

// fromSuperscript returns 2 for ², and 0 for what is not a superscript.
func fromSuperscript(r rune) rune {
	if r >= utf8.RuneSelf {
		if i := slices.Index(superscripts[:], r); i >= 0 {
			return rune("0123456789+-()nN"[i])
		}
	}
	return 0
}

func isOpening(r rune) bool { return r == '(' || r == '[' || r == '{' }
func isClosing(r rune) bool { return r == ')' || r == ']' || r == '}' }
