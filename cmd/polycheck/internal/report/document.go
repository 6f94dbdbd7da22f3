// Package report holds one model of a mathematical document, and writes it as
// plain text, Markdown, LaTeX or a self-contained HTML page.
//
// Strings in the model are always data: each writer escapes them. Markup is
// read in one place only, by [Values.Text] and [Values.Math].
//
// Three blocks are interactive in HTML: [Frames], [Board] and [Tape]. All that
// they can show is in the model, and each has a still form, which is what the
// other formats, a printer and a browser without JavaScript get.
package report

import (
	"fmt"
	"io"
	"strings"
)

// A Document is a title and a body.
type Document struct {
	Title    string
	Subtitle Text
	Body     []Block
}

// A Block is a part of a document that begins on a line of its own.
type Block interface{ block() }

// A Section is a heading and what comes under it. Its ID is a target for links.
type Section struct {
	ID    string
	Title Text
	Body  []Block
}

// A Paragraph is running text.
type Paragraph Text

// isHeading reports whether the paragraph is just a few strong words, which are
// kept with what follows them.
func (p Paragraph) isHeading() bool { return len(p) == 1 && p[0].style == strong }

// A Display is a formula set apart, with an optional tag such as "5.12".
type Display struct {
	Math Math
	Tag  string
}

// A List is a bulleted list.
type List []Text

// A Table has a row of headings. Align has a letter for each column: l, c or r,
// or p for a column of prose that may wrap.
type Table struct {
	Align string
	Head  []Text
	Rows  [][]Text
}

// A Box sets some blocks apart under a title.
type Box struct {
	ID    string // a target for links, if it is not empty
	Tone  Tone
	Title Text
	Body  []Block
}

// A Fold hides its body until the reader asks, where the format allows that.
type Fold struct {
	Summary Text
	Body    []Block
	Kind    FoldKind
}

// A FoldKind says what becomes of a fold on paper.
type FoldKind int

// The kinds of fold.
const (
	Aside  FoldKind = iota // printed where it stands
	Detail                 // left out
	Answer                 // moved to a page of its own in LaTeX; a browser prints it only if it is open
)

// A Proof is a numbered list of steps in Lamport's manner: the claims alone
// are an outline, and the reason for each may hold a Proof of its own.
type Proof []Step

// A Step is one claim of a proof, and why it holds.
type Step struct {
	Claim   Text
	Because []Block
}

// ToDepth keeps so many levels of a proof. At depth 1 only its claims are left.
func (p Proof) ToDepth(depth int) Proof {
	kept := make(Proof, len(p))
	for i, step := range p {
		kept[i].Claim = step.Claim
		if depth <= 1 {
			continue
		}
		for _, b := range step.Because {
			if inner, ok := b.(Proof); ok {
				b = inner.ToDepth(depth - 1)
			}
			kept[i].Because = append(kept[i].Because, b)
		}
	}
	return kept
}

// A Figure is a row of drawings with a caption.
type Figure struct {
	Panels  []Panel
	Caption Text
}

// A Panel is one drawing of a figure, with a label beneath it.
type Panel struct {
	Drawing Drawing
	Label   Text
}

func (Section) block()   {}
func (Paragraph) block() {}
func (Display) block()   {}
func (List) block()      {}
func (Table) block()     {}
func (Box) block()       {}
func (Fold) block()      {}
func (Proof) block()     {}
func (Figure) block()    {}

// A Format is a way of writing a document.
type Format int

// The formats. LaTeX is a whole file for pdflatex, and HTML a whole page.
const (
	PlainText Format = iota
	Markdown
	LaTeX
	HTML
)

// Write writes the document in a format.
func (d Document) Write(w io.Writer, format Format) error {
	var out string
	switch format {
	case PlainText, Markdown:
		out = plainWriter{markdown: format == Markdown}.document(d)
	case LaTeX:
		out = latexDocument(d)
	case HTML:
		out = htmlDocument(d)
	default:
		panic(fmt.Sprintf("report: unknown format %d", format))
	}
	_, err := io.WriteString(w, out)
	return err
}

// Fragment returns the section's body alone, as [Document.Write] would set it.
func (s Section) Fragment(format Format) string {
	at := place{}.inSection()
	switch format {
	case LaTeX:
		return latexBlocks(s.Body, at)
	case HTML:
		return htmlBlocks(s.Body, at)
	default:
		return untied(plainWriter{markdown: format == Markdown, place: at}.blocks(s.Body))
	}
}

// A place says how deep a block lies, for headings and the numbers of steps.
type place struct {
	section int
	step    string // "2.1." inside the first step of the second step
}

func (p place) inSection() place   { return place{section: p.section + 1} }
func (p place) inStep(i int) place { return place{p.section, fmt.Sprintf("%s%d.", p.step, i+1)} }

// joined writes each item and puts sep between those that are not empty.
func joined[Item any](items []Item, sep string, write func(Item) string) string {
	var parts []string
	for _, item := range items {
		if s := write(item); s != "" {
			parts = append(parts, s)
		}
	}
	return strings.Join(parts, sep)
}
