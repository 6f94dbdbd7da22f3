package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
)

const (
	lineWidth = 79
	// tie is a space at which a line does not break.
	tie = "\u00a0"
	// shortFormula is the most characters that a formula may have and still be
	// kept on one line: about half of a phone's.
	shortFormula = 22
)

// A plainWriter writes text for a terminal, or Markdown with TeX between dollar signs.
type plainWriter struct {
	markdown bool
	place    place
	margin   int // columns already taken on the left
}

func (w plainWriter) document(d Document) string {
	title := d.Title + "\n" + strings.Repeat("=", words.Width(d.Title))
	if w.markdown {
		title = "# " + escapeMarkdown(d.Title)
	}
	body := w.blocks(append([]Block{Paragraph(d.Subtitle)}, d.Body...))
	return untied(title + "\n\n" + body + "\n")
}

func untied(s string) string { return strings.ReplaceAll(s, tie, " ") }

func (w plainWriter) blocks(blocks []Block) string { return joined(blocks, "\n\n", w.block) }

func (w plainWriter) block(b Block) string {
	switch b := b.(type) {
	case Section:
		return w.section(b)
	case Paragraph:
		return w.wrap(w.text(Text(b)))
	case Display:
		return w.display(b)
	case List:
		return joined(b, "\n", func(item Text) string { return w.nest("- ", "  ", Paragraph(item)) })
	case Listing:
		return b.plain(w.margin)
	case Table:
		return w.table(b)
	case Box:
		return w.titled(b.Title, b.Body, map[bool]string{false: "| ", true: "> "}[w.markdown])
	case Fold:
		return w.titled(b.Summary, b.Body, "")
	case Proof:
		var steps []string
		for i, step := range b {
			inner := w
			inner.place = w.place.inStep(i)
			number := inner.place.step + " "
			if w.markdown {
				number = fmt.Sprintf("%d. ", i+1)
			}
			steps = append(steps, inner.nest(number, strings.Repeat(" ", len(number)), append([]Block{Paragraph(step.Claim)}, step.Because...)...))
		}
		return strings.Join(steps, "\n\n")
	case Figure:
		var panels List
		for _, p := range b.Panels {
			if p.Label == nil {
				panels = append(panels, Words(p.Drawing.Alt))
			} else {
				panels = append(panels, append(Words(p.Drawing.Alt+": "), p.Label...))
			}
		}
		return w.blocks([]Block{Paragraph(b.Caption), panels})
	case interface{ still() []Block }:
		return w.blocks(b.still())
	}
	panic(fmt.Sprintf("report: unknown block %T", b))
}

func (w plainWriter) section(s Section) string {
	w.place = w.place.inSection()
	title := w.text(s.Title)
	if w.markdown {
		title = strings.Repeat("#", w.place.section+1) + " " + title
	} else if w.place.section == 1 {
		title += "\n" + strings.Repeat("-", words.Width(title))
	}
	return title + "\n\n" + w.blocks(s.Body)
}

func (w plainWriter) titled(title Text, body []Block, prefix string) string {
	heading := make(Paragraph, len(title))
	for i, s := range title {
		if s.style == regular && s.math == nil {
			s.style = strong
		}
		heading[i] = s
	}
	return w.nest(prefix, prefix, append([]Block{heading}, body...)...)
}

// nest writes blocks behind a prefix for their first line and another for the rest.
func (w plainWriter) nest(first, rest string, blocks ...Block) string {
	w.margin += len(rest)
	lines := strings.Split(w.blocks(blocks), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(first+line, " ")
		first = rest
	}
	return strings.Join(lines, "\n")
}

// wrap breaks lines for the terminal. Markdown is left whole, since a line that
// began with a sign would turn into a list.
func (w plainWriter) wrap(s string) string {
	if w.markdown {
		return s
	}
	return words.Wrap("", s, 0, lineWidth-w.margin)
}

func (w plainWriter) display(d Display) string {
	if w.markdown {
		if d.Tag != "" {
			return "$$" + d.Math.latex() + ` \qquad \text{(` + EscapeLaTeX(d.Tag) + ")}$$"
		}
		return "$$" + d.Math.latex() + "$$"
	}
	var line string
	pieces := d.Math.pieces()
	for i, piece := range pieces {
		text := piece.String()
		if i > 0 && multiplied(pieces[i-1][len(pieces[i-1])-1], piece[0]) {
			text = "* " + text
		}
		if words.Width(text) < lineWidth*2/3 {
			text = strings.ReplaceAll(text, " ", tie)
		}
		line += " " + text
	}
	line = strings.TrimSpace(line)
	if d.Tag != "" {
		line += strings.Repeat(tie, 4) + "(" + d.Tag + ")"
	}
	return w.nest("    ", "    ", Paragraph(Words(line)))
}

var markdownSigns = regexp.MustCompile("[\\\\`*_\\[\\]<>|$&#~]")

func escapeMarkdown(s string) string { return markdownSigns.ReplaceAllString(s, `\$0`) }

func (w plainWriter) text(t Text) string {
	if !w.markdown {
		return joined(t, "", func(s Span) string {
			text := Text{s}.String()
			switch {
			case s.style == badge:
				return "[" + text + "]"
			case s.math != nil && words.Width(text) <= shortFormula, s.style == code:
				return strings.ReplaceAll(text, " ", tie)
			}
			return text
		})
	}
	return joined(t, "", func(s Span) string {
		switch {
		case s.style == code:
			return "`" + s.words + "`"
		case s.style != regular:
			// A marker beside a space would not be read as one.
			marker, core := map[bool]string{true: "*", false: "**"}[s.style == emphasis], strings.TrimSpace(s.words)
			if core == "" {
				return s.words
			}
			return strings.Replace(s.words, core, marker+escapeMarkdown(core)+marker, 1)
		case s.math != nil:
			return "$" + s.math.latex() + "$"
		}
		return escapeMarkdown(s.words)
	})
}

func (w plainWriter) table(t Table) string {
	widths := make([]int, len(t.Head))
	var rows [][]string
	for _, row := range append([][]Text{t.Head}, t.Rows...) {
		cells := make([]string, len(row))
		for j, cell := range row {
			cells[j] = w.text(cell)
			widths[j] = max(widths[j], words.Width(cells[j]))
		}
		rows = append(rows, cells)
	}
	if w.markdown {
		line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |" }
		rule := strings.NewReplacer("l", "---|", "p", "---|", "c", ":-:|", "r", "--:|").Replace(t.Align)
		return line(rows[0]) + "\n|" + rule + "\n" + joined(rows[1:], "\n", line)
	}
	total := w.margin
	for _, width := range widths {
		total += width + 2
	}
	if total > lineWidth {
		return w.records(rows[0], rows[1:])
	}
	var b strings.Builder
	table := words.NewTable(&b)
	table.Align = "l" + t.Align
	for _, cells := range rows {
		table.Row(slices.Concat([]string{""}, cells, []string{""})...)
	}
	_ = table.Flush() // a builder cannot fail
	return strings.TrimSuffix(b.String(), "\n")
}

// records writes a table that is too wide for the terminal, a cell to a line.
func (w plainWriter) records(head []string, rows [][]string) string {
	return joined(rows, "\n", func(cells []string) string {
		lines := []string{w.nest("- ", "  ", Paragraph(Words(cells[0])))}
		for j := 1; j < len(cells); j++ {
			if cells[j] != "" {
				lines = append(lines, w.nest("    ", "      ", Paragraph(Words(head[j]+": "+cells[j]))))
			}
		}
		return strings.Join(lines, "\n")
	})
}
