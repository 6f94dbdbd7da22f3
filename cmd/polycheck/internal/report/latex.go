package report

import (
	_ "embed" // for the preamble
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/words"
)

//go:embed preamble.tex
var preamble string

func latexDocument(d Document) string {
	return fmt.Sprintf("%s\n\\begin{document}\n\\heading{%s}{%s}\n\n%s\n\n\\end{document}\n",
		preamble, EscapeLaTeX(d.Title), latexText(d.Subtitle), latexBlocks(d.Body, place{}))
}

func latexBlocks(blocks []Block, at place) string {
	var written, answers []string
	for _, b := range blocks {
		switch fold, _ := b.(Fold); fold.Kind {
		case Aside:
			written = append(written, latexBlock(b, at))
		case Answer:
			answers = append(answers, latexBlock(b, at))
		case Detail:
		}
	}
	if answers != nil {
		written = append(append(written, `\newpage\section*{Answers}`), answers...)
	}
	return strings.Join(written, "\n\n")
}

func environment(name, arguments, body string) string {
	return `\begin{` + name + "}" + arguments + "\n" + body + "\n" + `\end{` + name + "}"
}

// longDisplay is the length in characters past which a formula with no tag might
// not fit one line, and is set as a paragraph that can break.
const longDisplay = 70

func latexBlock(b Block, at place) string {
	switch b := b.(type) {
	case Section:
		command := [...]string{"section", "subsection*", "subsubsection*"}[min(at.section, 2)]
		return fmt.Sprintf("\\%s{%s}\n\n%s", command, latexText(b.Title), latexBlocks(b.Body, at.inSection()))
	case Paragraph:
		if b.isHeading() {
			return `\runhead{` + EscapeLaTeX(b[0].words) + "}"
		}
		return latexText(Text(b))
	case Display:
		switch {
		case b.Tag != "":
			return `\formula{` + b.Math.latex() + "}{(" + EscapeLaTeX(b.Tag) + ")}"
		case words.Width(b.Math.String()) > longDisplay:
			return `\longformula{` + b.Math.latex() + "}"
		}
		return `\formula{` + b.Math.latex() + "}{}"
	case List:
		return environment("itemize", `\raggedright`, joined(b, "\n", func(item Text) string { return `\item{} ` + latexText(item) }))
	case Listing:
		return b.latex()
	case Table:
		return latexTable(b)
	case Box:
		return environment("aside", "{"+b.Tone.latex()+"}{"+latexText(b.Title)+"}", latexBlocks(b.Body, at))
	case Fold:
		return environment("unfolded", "{"+latexText(b.Summary)+"}", latexBlocks(b.Body, at))
	case Proof:
		var steps []string
		for i, step := range b {
			inner := at.inStep(i)
			steps = append(steps, fmt.Sprintf("\\step{%s}{%s}\n\n%s", inner.step, latexText(step.Claim), latexBlocks(step.Because, inner)))
		}
		return environment("steps", "", strings.Join(steps, "\n\n"))
	case Figure:
		between := "\n"
		if len(b.Panels) == 2 {
			between = "\\qquad\n"
		}
		panels := joined(b.Panels, between, func(p Panel) string {
			return fmt.Sprintf("\\panel{%s}{%s}", p.Drawing.tikz(), latexText(p.Label))
		})
		if b.Caption != nil {
			panels += "\n\\figurenote{" + latexText(b.Caption) + "}"
		}
		return environment("panels", "", panels)
	case interface{ still() []Block }:
		return latexBlocks(b.still(), at)
	}
	panic(fmt.Sprintf("report: unknown block %T", b))
}

func latexTable(t Table) string {
	row := func(cells []Text) string {
		written := make([]string, len(cells))
		for j, cell := range cells {
			written[j] = "{" + latexText(cell) + "}"
		}
		return strings.Join(written, " & ") + ` \\`
	}
	// Columns of prose share what the others leave, at about 90 characters a line.
	left := 0.96
	for j, align := range t.Align {
		widest := words.Width(t.Head[j].String())
		for _, cells := range t.Rows {
			widest = max(widest, words.Width(cells[j].String()))
		}
		if left -= 0.03; align != 'p' {
			left -= float64(widest) / 90
		}
	}
	share := max(left/float64(max(1, strings.Count(t.Align, "p"))), 0.2)
	columns := "{@{}" + strings.ReplaceAll(t.Align, "p", fmt.Sprintf(`P{%.2f\linewidth}`, share)) + "@{}}"
	head, body := "\\toprule\n"+row(t.Head)+"\n\\midrule\n", joined(t.Rows, "\n", row)+"\n\\bottomrule"
	return `\nopagebreak` + environment("panels", "", `\small`+environment("tabular", columns, head+body))
}

func latexText(t Text) string {
	return joined(t, "", func(s Span) string {
		words := EscapeLaTeX(s.words)
		switch {
		case s.style == badge:
			return fmt.Sprintf(`\badge{%s}{%s}{%s}`, s.tone.latex(), s.math.latex(), words)
		case s.math != nil:
			return "$" + s.math.latex() + "$"
		case s.style == code:
			return `\texttt{` + strings.ReplaceAll(words, "--", "-{}-") + "}"
		case s.style == emphasis:
			return `\emph{` + words + "}"
		case s.style == strong:
			return `\textbf{` + words + "}"
		}
		return words
	})
}

// latexEscapes covers TeX's special characters, and the mathematical Unicode
// that pdflatex does not know.
var latexEscapes = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{
		`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, tie, "~", "′", `\ensuremath{'}`, "″", `\ensuremath{''}`,
		"ₗ", `\ensuremath{_l}`, "ᵢ", `\ensuremath{_i}`, "ⱼ", `\ensuremath{_j}`, "ₜ", `\ensuremath{_t}`, "Σ", `\ensuremath{\Sigma}`,
		// TeX's first font encoding sets < as ¡.
		"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`,
		"·", `\ensuremath{\cdot}`,
		"…", `\dots{}`, "₊", `\textsubscript{+}`, "½", `1/2`, "ℂ", `\ensuremath{\mathbb{C}}`, "²", `\textsuperscript{2}`,
	}
	for digit := range 10 {
		pairs = append(pairs, string(rune('₀'+digit)), fmt.Sprintf(`\textsubscript{%d}`, digit))
	}
	for _, command := range slices.Sorted(maps.Keys(symbols)) {
		if glyph := symbols[command].glyph; glyph[0] >= utf8.RuneSelf {
			pairs = append(pairs, glyph, `\ensuremath{`+command+"}")
		}
	}
	return strings.NewReplacer(pairs...)
})

// reference finds a name and number that should not be parted, as in "Lemma A.2".
var reference = regexp.MustCompile(`\b(Lemma|Theorem|Proposition|Remark|Algorithm|[Ss]tate|[Ss]tep) ([0-9]|A\.)`)

// EscapeLaTeX makes a string safe to set as text in LaTeX.
func EscapeLaTeX(s string) string {
	return latexEscapes().Replace(reference.ReplaceAllString(s, "$1"+tie+"$2"))
}
