package words

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Width is the number of columns that text takes in a terminal.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return uniseg.StringWidth(text)
		}
	}
	return len(text) // tables can be long, and are mostly ASCII
}

// A Table lines up the cells of what is written to it, by their [Width]. A tab
// ends a cell. What follows a line's last tab is not padded and widens no column,
// and a line with no tab ends one table and may begin another.
type Table struct {
	// Align has an 'r' for each column that is set to the right; the last letter
	// goes for all later columns.
	Align string
	// Least is the least width of a column, and Gap the space between two.
	Least, Gap int

	out  io.Writer
	text bytes.Buffer
}

// NewTable returns a table that is set to the left, with a gap of two spaces.
func NewTable(out io.Writer) *Table { return &Table{Align: "l", Gap: 2, out: out} }

func (t *Table) Write(p []byte) (int, error) { return t.text.Write(p) }

// Row adds a line of cells.
func (t *Table) Row(cells ...string) { t.text.WriteString(strings.Join(cells, "\t") + "\n") }

// Flush writes all that the table holds.
func (t *Table) Flush() error {
	text, end := t.text.String(), 0
	t.text.Reset()
	block := 0 // where it starts
	for line := range strings.Lines(text) {
		if end += len(line); end == len(text) || !strings.Contains(line, "\t") {
			if err := t.flush(text[block:end]); err != nil {
				return err
			}
			block = end
		}
	}
	return nil
}

// flush splits each line twice, as the cells of a long table would take several times its memory.
func (t *Table) flush(block string) error {
	var widths []int
	var cells []string
	for text := range strings.Lines(block) {
		cells = slices.AppendSeq(cells[:0], strings.SplitSeq(text, "\t"))
		for j, cell := range cells[:len(cells)-1] {
			if j == len(widths) {
				widths = append(widths, t.Least)
			}
			widths[j] = max(widths[j], Width(cell))
		}
	}
	var line []byte
	for text := range strings.Lines(block) {
		line, cells = line[:0], slices.AppendSeq(cells[:0], strings.SplitSeq(text, "\t"))
		last := len(cells) - 1
		for j, cell := range cells[:last] {
			before, after := 0, widths[j]-Width(cell)
			if t.Align[min(j, len(t.Align)-1)] == 'r' {
				before, after = after, 0
			}
			line = append(append(append(line, strings.Repeat(" ", before)...), cell...), strings.Repeat(" ", after+t.Gap)...)
		}
		if strings.TrimSuffix(cells[last], "\n") == "" {
			line = bytes.TrimRight(line, " ")
		}
		line = append(line, cells[last]...)
		if _, err := t.out.Write(line); err != nil {
			return err
		}
	}
	return nil
}
