package report

import (
	"crypto/sha256"
	_ "embed" // for the style sheet and the script
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
)

var (
	//go:embed page.css
	styleSheet string
	//go:embed page.js
	script string
)

// page has a security policy that forbids every request, and any script but ours.
const page = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">
<link rel="icon" href="data:,">
<title>%[2]s</title>
<style>%s</style>
</head>
<body>
<header><h1>%[2]s</h1><p>%[4]s</p></header>
<nav aria-label="Contents"><ol>%s</ol>
<div class="control depth" role="group" aria-label="Depth of the proofs"><span>Proofs:</span>
<button data-depth="0">Outline</button><button data-depth="1">Reasons</button><button data-depth="9">Everything</button></div></nav>
<main>
%s
</main>
<script>%s</script>
</body>
</html>
`

func htmlDocument(d Document) string {
	contents := joined(d.Body, "", func(b Block) string {
		if s, ok := b.(Section); ok {
			return `<li><a href="#` + html.EscapeString(s.ID) + `">` + htmlText(s.Title) + "</a></li>"
		}
		return ""
	})
	hash := sha256.Sum256([]byte(script))
	return fmt.Sprintf(page, base64.StdEncoding.EncodeToString(hash[:]), html.EscapeString(d.Title), styleSheet,
		htmlText(d.Subtitle), contents, htmlBlocks(d.Body, place{}), script)
}

// element writes a tag, which may have attributes, around some HTML.
func element(tag, inside string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + inside + "</" + name + ">"
}

func attribute(name, value string) string {
	if value == "" {
		return ""
	}
	return " " + name + `="` + html.EscapeString(value) + `"`
}

// spoken names an element whose text has a formula, since browsers leave MathML
// out of the name that they give to a screen reader.
func spoken(t Text) string {
	if !slices.ContainsFunc(t, func(s Span) bool { return s.math != nil }) {
		return ""
	}
	return attribute("aria-label", t.glyphs())
}

func htmlBlocks(blocks []Block, at place) string {
	return joined(blocks, "\n", func(b Block) string { return htmlBlock(b, at) })
}

// wideDrawing is the width past which a drawing scrolls on a phone, since its
// words would be too small to read if it shrank.
const wideDrawing = 500

func htmlBlock(b Block, at place) string {
	switch b := b.(type) {
	case Section:
		heading := element(fmt.Sprintf("h%d", min(at.section+2, 6)), htmlText(b.Title))
		return element("section"+attribute("id", b.ID), heading+"\n"+htmlBlocks(b.Body, at.inSection()))
	case Paragraph:
		if b.isHeading() {
			return element(`p class="runhead"`, html.EscapeString(b[0].words))
		}
		return element("p", htmlText(Text(b)))
	case Display:
		formula := element("div", joined(b.Math.pieces(), "<wbr>", func(m Math) string { return mathElement(m, ` displaystyle="true"`) }))
		if b.Tag != "" {
			formula += element(`span class="tag"`, "("+html.EscapeString(b.Tag)+")")
		}
		return element(`div class="display"`, formula)
	case List:
		return element("ul", joined(b, "", func(item Text) string { return element("li", htmlText(item)) }))
	case Table:
		return htmlTable(b)
	case Box:
		return element(`div class="box `+b.Tone.String()+`"`+attribute("id", b.ID), element(`p class="title"`, htmlText(b.Title))+htmlBlocks(b.Body, at))
	case Fold:
		return element(`details class="fold `+[...]string{"aside", "detail", "answer"}[b.Kind]+`"`, element("summary"+spoken(b.Summary), htmlText(b.Summary))+htmlBlocks(b.Body, at))
	case Proof:
		return htmlProof(b, at)
	case Figure:
		inside := element(`div class="panels"`, joined(b.Panels, "", func(p Panel) string {
			if p.Drawing.Width > wideDrawing {
				return element(`div class="panel wide"`, p.Drawing.svg()+element("div", htmlText(p.Label)))
			}
			return element(`div class="panel"`, p.Drawing.svg()+element("div", htmlText(p.Label)))
		}))
		if b.Caption != nil {
			inside += element("figcaption", htmlText(b.Caption))
		}
		return element("figure", inside)
	case interface{ html(place) string }:
		return b.html(at)
	}
	panic(fmt.Sprintf("report: unknown block %T", b))
}

// htmlProof shows the reasons for the outermost steps, and folds the deeper ones.
func htmlProof(p Proof, at place) string {
	var steps strings.Builder
	depth := strings.Count(at.step, ".")
	for i, step := range p {
		inner := at.inStep(i)
		claim := element(`span class="number"`, inner.step) + element("span", htmlText(step.Claim))
		if len(step.Because) == 0 {
			steps.WriteString(element("li", element(`div class="claim"`, claim)))
			continue
		}
		tag := fmt.Sprintf(`details data-level="%d"`, depth)
		if depth == 0 {
			tag += " open"
		}
		steps.WriteString(element("li", element(tag, element(`summary class="claim"`+spoken(append(Words(inner.step+" "), step.Claim...)), claim)+element(`div class="because"`, htmlBlocks(step.Because, inner)))))
	}
	return element(`ol class="proof" role="list"`, steps.String())
}

func htmlTable(t Table) string {
	row := func(head bool, cells []Text) string {
		var b strings.Builder
		for j, text := range cells {
			tag := "td"
			if head && text.String() != "" || !head && j == 0 && t.Head[0].String() == "" { // under an empty corner, rows have headings
				tag = "th" + spoken(text)
			}
			b.WriteString(element(fmt.Sprintf(`%s class="%c"`, tag, t.Align[j]), htmlText(text)))
		}
		return element("tr", b.String())
	}
	body := joined(t.Rows, "\n", func(cells []Text) string { return row(false, cells) })
	return element(`div class="scroll"`, element("table", element("thead", row(true, t.Head))+element("tbody", body)))
}

// mathElement writes a formula, or a piece of one. A sign that ends a piece is
// given something to stand before, so that it keeps its spacing.
func mathElement(m Math, attributes string) string {
	inside := m.mathML()
	if last := m[len(m)-1].class; len(m) > 1 && (last == binary || last == relation || last == comma) {
		inside += "<mi></mi>"
	}
	return "<math" + attributes + ">" + inside + "</math>"
}

// htmlMath sets a formula in a line, with the punctuation that follows it.
// Browsers do not break MathML, so a long formula is several elements.
func htmlMath(m Math, punctuation string) string {
	pieces := []Math{m}
	if words.Width(m.String()) > shortFormula {
		pieces = m.pieces()
	}
	written := make([]string, len(pieces))
	for i, piece := range pieces {
		written[i] = mathElement(piece, "")
	}
	if last := len(written) - 1; punctuation != "" {
		written[last] = element(`span class="tied"`, written[last]+html.EscapeString(punctuation))
	}
	return strings.Join(written, "<wbr>")
}

func htmlText(t Text) string {
	var b strings.Builder
	taken := 0 // bytes of this span's words that went with the formula before it
	for i, s := range t {
		words := html.EscapeString(reference.ReplaceAllString(s.words[taken:], "$1"+tie+"$2"))
		taken = 0
		switch {
		case s.style == badge:
			b.WriteString(element(`span class="badge `+s.tone.String()+`"`, element(`span aria-hidden="true"`, html.EscapeString(s.math.glyphs()))+" "+words))
		case len(s.math) > 0:
			punctuation := ""
			if i+1 < len(t) && t[i+1].style == regular {
				after := t[i+1].words
				taken = len(after) - len(strings.TrimLeft(after, ".,;:?)"))
				punctuation = after[:taken]
			}
			b.WriteString(htmlMath(s.math, punctuation))
		case s.link != "":
			b.WriteString(element("a"+attribute("href", "#"+s.link), words))
		case s.style != regular:
			b.WriteString(element([...]string{emphasis: "em", strong: "strong", code: "code"}[s.style], words))
		default:
			b.WriteString(words)
		}
	}
	return b.String()
}
