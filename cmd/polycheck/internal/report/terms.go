package report

// Symbols that lead to their definitions, and listings of code.

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
)

// Definitions are a list whose items are targets for links.
type Definitions []Definition

// A Definition says what some symbols mean.
type Definition struct {
	ID   string
	Text Text
}

func (d Definitions) still() []Block {
	var list List
	for _, item := range d {
		list = append(list, item.Text)
	}
	return []Block{list}
}

func (d Definitions) html(place) string {
	return element(`ul class="terms"`, joined(d, "", func(item Definition) string {
		return element("li"+attribute("id", item.ID), htmlText(item.Text))
	}))
}

var letter = regexp.MustCompile(`<mi>(\pL)</mi>`)

// Linked makes each letter of a formula, on the page, a link to the ID that targets
// has for it. MathML has no links, so page.js follows these. An HTML link within each
// letter would upset its setting, and give a screen reader thousands of links.
func (m Math) Linked(targets map[string]string) Math {
	m = slices.Clone(m)
	for i := range m {
		m[i].mathML = letter.ReplaceAllStringFunc(m[i].mathML, func(mi string) string {
			name := mi[len("<mi>") : len(mi)-len("</mi>")]
			if targets[name] == "" {
				return mi
			}
			return element("mi"+attribute("data-href", "#"+targets[name]), name)
		})
	}
	return m
}

// Linked is [Math.Linked] for every formula of a text.
func (t Text) Linked(targets map[string]string) Text {
	t = slices.Clone(t)
	for i := range t {
		t[i].math = t[i].math.Linked(targets)
	}
	return t
}

// A Listing is code in a language that lets a line be broken at any space.
type Listing string

// clauseEnd matches the last sign after which a statement reads on most easily.
var clauseEnd = regexp.MustCompile(`^.{30,}(->|/\\|\\/|,| =|:=) `)

// lines breaks the lines that pass a width, and indents what they continue with.
func (l Listing) lines(width int) []string {
	var lines []string
	for line := range strings.SplitSeq(string(l), "\n") {
		indent := line[:min(len(line)-len(strings.TrimLeft(line, " ")), width/4)]
		if words.Width(line) > width {
			line = indent + strings.Join(strings.Fields(line), " ")
		}
		for words.Width(line) > width {
			head, _, _ := strings.Cut(words.Wrap("", line, 0, width), "\n")
			if head = cmp.Or(clauseEnd.FindString(head+" "), head); strings.TrimSpace(head) == "" || head == line {
				break // one word is too long
			}
			lines, line = append(lines, strings.TrimRight(head, " ")), indent+"  "+strings.TrimSpace(line[len(head):])
		}
		lines = append(lines, line)
	}
	return lines
}

func (l Listing) html(place) string {
	return element(`pre class="listing"`, html.EscapeString(string(l)))
}

// plain indents the code, which Markdown too reads as a listing.
func (l Listing) plain(margin int) string {
	return "    " + strings.Join(l.lines(lineWidth-margin-4), "\n    ")
}

func (l Listing) latex() string {
	const columns = 92 // of this font, inside a fold
	upright := strings.NewReplacer(" ", "~", "'", `\textquotesingle{}`, "`", `\textasciigrave{}`, "-", "-{}")
	return `{\raggedright\ttfamily\footnotesize` + joined(l.lines(columns), `\\*`+"\n", func(line string) string {
		return `\mbox{` + upright.Replace(EscapeLaTeX(line)) + "}"
	}) + `\par}`
}

func (Definitions) block() {}
func (Listing) block()     {}
