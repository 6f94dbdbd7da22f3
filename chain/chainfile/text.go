package chainfile

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

var (
	separatorLine = tabular.Regexp(`(?i)\A"?sep=(.)"?[ ,;]*\n`)
	msmHeader     = tabular.Regexp(`^ +State 1 +State 2\b`) // R's msm puts a space in its own names
	msmState      = tabular.Regexp(`State \d+`)
	quoted        = tabular.Regexp(`"[^"]*"`)
)

// splitText splits a table in any of its written forms.
func splitText(ctx context.Context, text string) (*grid, error) {
	g := &grid{}
	if m := separatorLine().FindStringSubmatch(text[:min(len(text), 100)]); m != nil {
		g.separator, text = []rune(m[1])[0], text[len(m[0])-1:]
	}
	sample := firstLines(text)
	if slices.ContainsFunc(sample, func(line string) bool { return strings.Contains(line, "State 1 ") && msmHeader().MatchString(line) }) {
		text = msmState().ReplaceAllString(text, `"$0"`)
	}
	if typeset, err := splitTypeset(text, sample); typeset != nil || err != nil {
		return typeset, err
	}
	g.separator = cmp.Or(g.separator, tabular.Separator(sample))
	if g.separator == '\t' && slices.ContainsFunc(sample, func(line string) bool { return slices.ContainsFunc(strings.Split(line, "\t"), holdsFractions) }) {
		g.separator = ' '
	}
	if err := checkSize(text, g.separator); err != nil {
		return nil, err
	}
	g.openEnded = g.separator != ' ' && strings.HasSuffix(text, string(g.separator))
	return g, g.split(ctx, text)
}

// checkSize refuses a text that is past a limit, without splitting it. It counts the lines
// from the first that ends in a digit, which leaves out a header of words.
func checkSize(text string, separator rune) error {
	if len(text) < 2*MaxEdges {
		return nil
	}
	rows, last := 0, ""
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && (rows > 0 || line[len(line)-1]-'0' < 10) && !tabular.IsComment(line) {
			rows, last = rows+1, line
		}
	}
	if rows > MaxEdges {
		return errTooManyEdges
	}
	cells := strings.FieldsFunc(last, func(c rune) bool { return c == separator })
	if len(cells) > 0 && (isWord(cells[0]) || len(cells[0]) > 3 && isWhole(cells[0])) { // a label
		cells = cells[1:]
	}
	if min(rows, len(cells)) > maxSide {
		return errTooManyCells
	}
	return nil
}

// firstLines gives the starts of the first lines that are neither blank nor
// comments, with x for whatever is in quotes.
func firstLines(text string) (sample []string) {
	const lines, enough = 2*maxTitle + 5, 200
	for text != "" && len(sample) < lines {
		line, rest, _ := strings.Cut(text, "\n")
		isComment := tabular.IsComment(line)
		if !isComment && strings.Count(line, `"`)%2 == 1 { // the cell may go on
			if _, after, closed := strings.Cut(rest[:min(len(rest), 1<<16)], `"`); closed {
				text = line + `"` + after
				continue
			}
		}
		if text = rest; strings.Contains(line, `"`) {
			line = quoted().ReplaceAllString(line[:min(len(line), 20*enough)], "x")
		}
		if strings.TrimSpace(line) != "" && !isComment {
			sample = append(sample, line[:min(len(line), enough)])
		}
	}
	return sample
}

// holdsFractions reports whether what tabs left as one cell is several numbers.
func holdsFractions(cell string) bool {
	cells := strings.Fields(cell)
	return len(cells) > 1 && strings.ContainsAny(cell, "./") && !isNumber(strings.TrimSpace(cell)) && every(cells, isNumber)
}

var (
	spacedCorner  = tabular.Regexp(`(?i)^(from|to) +(?:\\|/|->) +(from|to)\b`)
	spacedPercent = tabular.Regexp(`(\d) %( |$)`)
	tightArrow    = strings.NewReplacer("->", " -> ", "→", " -> ")
	paddedQuote   = tabular.Regexp(`" +([,;\t]|$)`)
)

// spacedLine prepares a line whose cells are separated by white space.
func spacedLine(line string) string {
	line = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, line))
	if remark := strings.Index(line, " # "); remark >= 0 && strings.Count(line[:remark], `"`)%2 == 0 {
		line = strings.TrimSpace(line[:remark])
	}
	if strings.ContainsAny(line, ">→%\\/") && !strings.Contains(line, `"`) {
		line = tightArrow.Replace(spacedPercent().ReplaceAllString(spacedCorner().ReplaceAllString(line, "$1/$2"), "$1%$2"))
	}
	return line
}

// split cuts the text into rows. Most lines need only be cut at the separators.
func (g *grid) split(ctx context.Context, text string) error {
	lines := strings.Count(text, "\n") + 1
	size := lines
	if g.separator != ' ' {
		if size += strings.Count(text, string(g.separator)); size > maxCells {
			return errTooManyCells
		}
	}
	g.rows = make([]row, 0, min(lines, MaxEdges))
	room, buffer := make([]string, 0, size), bufio.NewReader(nil)
	var comments []row
	for number := 1; text != ""; number++ {
		line, rest, _ := strings.Cut(text, "\n")
		if cap(room) < len(line)/2+1 && g.separator == ' ' {
			room = make([]string, 0, max(len(line), 1<<14))
		}
		cells, simple := splitSimple(room, line, g.separator)
		isComment, at := (!simple || strings.HasPrefix(line, "//")) && tabular.IsComment(line), number
		if simple {
			cells, room = slices.Clip(cells), cells[len(cells):]
		} else {
			source := text
			if g.separator == ' ' {
				source = spacedLine(line)
			}
			if isComment || g.separator != ' ' && !strings.Contains(line, `"`) {
				source = line
			}
			var length int
			var err error
			if cells, length, err = splitRecord(buffer, source, g.separator); err != nil && !isComment {
				return fmt.Errorf("line %d, column %d: %w", number, len(cells)+1, err)
			}
			if len(source) == len(text) && length > len(line)+1 {
				number, rest = number+strings.Count(text[:length-1], "\n"), text[length:]
			}
		}
		if text = rest; isComment && len(comments) == MaxEdges {
			return job.Limit("there are more comments than the limit of %d", MaxEdges)
		} else if isComment {
			comments = append(comments, row{cells: cells, line: int32(at)})
		} else if err := g.addRow(row{cells: cells, line: int32(at)}); err != nil {
			return err
		}
		if number%1024 == 1 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return g.settleComments(comments)
}

// splitSimple appends the cells of a line, unless one might need unquoting or cleaning.
func splitSimple(cells []string, line string, separator rune) ([]string, bool) {
	start := 0
	for i := 0; i <= len(line); i++ {
		for i < len(line) && ordinary[line[i]] {
			i++
		}
		switch {
		case i == len(line) || rune(line[i]) == separator && line[i] < 0x80:
			if separator != ' ' || start < i {
				cells = append(cells, line[start:i])
			}
			start = i + 1
		case line[i] != '/' || separator == ' ' && i > 0 && line[i-1] == ' ':
			return nil, false
		}
	}
	return cells, separator >= 0x80 || !ordinary[separator]
}

var ordinary = func() (is [256]bool) {
	for c := range byte(0x80) {
		is[c] = unicode.IsLetter(rune(c)) || strings.Contains("0123456789.+-_*^()", string(c))
	}
	return is
}()

// splitRecord reads the first record of a text by RFC 4180, and gives its length.
// It forgives only a quotation mark within a bare cell, and spaces after a quoted one.
func splitRecord(buffer *bufio.Reader, text string, separator rune) (cells []string, length int, err error) {
	read := func(text string, lazy bool) {
		buffer.Reset(strings.NewReader(text))
		records := csv.NewReader(buffer)
		records.Comma, records.LazyQuotes, records.TrimLeadingSpace = separator, lazy, separator != '\t'
		cells, err = records.Read()
		length = int(records.InputOffset())
	}
	line, _, _ := strings.Cut(text, "\n")
	if strings.TrimSpace(line) == "" {
		return nil, 0, nil
	}
	if read(text, false); errors.Is(err, csv.ErrQuote) {
		read(paddedQuote().ReplaceAllString(line, `"$1`), false)
	}
	if errors.Is(err, csv.ErrBareQuote) {
		read(line, true)
	}
	if errors.Is(err, csv.ErrQuote) {
		return cells, 0, errors.New("a quotation mark is not closed, or text follows it")
	}
	for j, cell := range cells {
		cells[j] = words.FromCell(tabular.Clean(cell))
	}
	return cells, length, err
}

// settleComments takes back the rows of a state such as #1, which only look like comments.
func (g *grid) settleComments(comments []row) error {
	marks := func(cell string) (rest string) { return strings.TrimLeft(cell, "#%/") }
	mentioned := map[string]bool{}
	var doubtful []row
	for _, c := range comments {
		if len(c.cells) > 1 && marks(c.cells[0]) != "" && len(g.rows) > 0 && len(c.cells) == len(g.rows[len(g.rows)-1].cells) {
			doubtful, mentioned[c.cells[0]], mentioned[marks(c.cells[0])] = append(doubtful, c), false, false
		}
	}
	if g.comments = comments; doubtful == nil {
		return nil
	}
	for _, r := range g.rows {
		for _, cell := range r.cells {
			if _, wanted := mentioned[cell]; wanted {
				mentioned[cell] = true
			}
		}
	}
	for _, c := range doubtful {
		switch name := marks(c.cells[0]); {
		case mentioned[c.cells[0]]:
			g.rows = append(g.rows, c)
		case name[0] != ' ' && !mentioned[name] && isNumber(c.cells[len(c.cells)-1]) && (!isNumber(name) || !every(c.cells[1:], isNumber)),
			slices.ContainsFunc(c.cells[1:], func(cell string) bool { return marks(cell) != cell && mentioned[cell] }):
			return fmt.Errorf("line %d may be a comment, or the row of a state: delete it, or put quotes around %s", c.line, c.cells[0])
		}
	}
	slices.SortFunc(g.rows, func(a, b row) int { return int(a.line - b.line) })
	return nil
}
