package report

import (
	"regexp"
	"strings"
)

// Text is a run of words and formulas.
type Text []Span

// A Span is a piece of text in one style: words, or else a formula.
type Span struct {
	words string
	math  Math
	style style
	link  string // the ID of a section
	tone  Tone   // of a badge
}

type style int

const (
	regular style = iota
	emphasis
	strong
	code
	badge
)

// Words makes text of a string, which is not read as markup.
func Words(s string) Text { return Text{{words: s}} }

// Strong makes bold text of a string.
func Strong(s string) Text { return Text{{words: s, style: strong}} }

// Code makes text of something to be typed.
func Code(s string) Text { return Text{{words: s, style: code}} }

// Link makes text that leads to the section with the given ID.
func Link(s, id string) Text { return Text{{words: s, link: id}} }

// Badge makes a status label. Its mark and words carry the meaning without the colour.
func Badge(mark Math, words string, tone Tone) Text {
	return Text{{words: words, math: mark, style: badge, tone: tone}}
}

// Text makes a formula part of a line.
func (m Math) Text() Text { return Text{{math: m}} }

// String returns the text without its styles.
func (t Text) String() string {
	return joined(t, "", func(s Span) string {
		if s.math != nil && s.style != badge {
			return s.math.String()
		}
		return s.words
	})
}

// Values are the formulas and numbers that markup may name, as @name.
type Values map[string]Math

var (
	markup = regexp.MustCompile("\\$([^$]+)\\$|\\*\\*([^*]+)\\*\\*|\\*([^*]+)\\*|`([^`]+)`|\\[([^\\]$]+)\\]\\(#([^)]+)\\)|@([A-Za-z0-9]+)")
	blanks = regexp.MustCompile(`\s+`)
)

// Text reads markup: $notation$ (see [Values.Math]), *emphasis*, **strong**,
// `code`, [words](#id) and @name. Styles do not nest, and a run of white space
// is one space. Markup is part of the program, so a mistake in it panics.
func (v Values) Text(source string) Text {
	source = blanks.ReplaceAllString(source, " ")
	var text Text
	words := func(s string) {
		if strings.ContainsAny(s, "$*`") {
			panic("report: unbalanced markup in " + source)
		}
		if s != "" {
			text = append(text, Span{words: strings.ReplaceAll(s, "'", "’")})
		}
	}
	done := 0
	for _, at := range markup.FindAllStringSubmatchIndex(source, -1) {
		words(source[done:at[0]])
		done = at[1]
		group := func(i int) string {
			if at[2*i] < 0 {
				return ""
			}
			return source[at[2*i]:at[2*i+1]]
		}
		switch {
		case group(1) != "":
			text = append(text, Span{math: v.Math(group(1))})
		case group(2) != "":
			text = append(text, Span{words: group(2), style: strong})
		case group(3) != "":
			text = append(text, Span{words: group(3), style: emphasis})
		case group(4) != "":
			text = append(text, Code(group(4))...)
		case group(5) != "":
			text = append(text, Link(group(5), group(6))...)
		default:
			if m := v.named(group(7)); len(m) == 1 && (m[0].class == number || m[0].class == phrase) {
				words(m[0].text) // a count reads best in the font of the sentence
			} else {
				text = append(text, Span{math: m})
			}
		}
	}
	words(source[done:])
	return text
}

func (v Values) named(name string) Math {
	m, ok := v[name]
	if !ok {
		panic("report: no value named @" + name)
	}
	return m
}
