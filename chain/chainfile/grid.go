package chainfile

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// A grid is the cells of a text file, a sheet or an array, without its empty rows.
type grid struct {
	rows      []row
	comments  []row
	style     style
	separator rune // of a text file
	openEnded bool // the text ends at a separator, with no line end
	size      int
	skipped   bool // the row before the next one was empty
}

type row struct {
	cells    []string
	line     int32
	shift    int32 // cells[j] is in column j+1+shift
	afterGap bool
}

func (r row) cell(j int) string { return tabular.At(r.cells, j) }
func (r row) filled() []string  { return tabular.Filled(r.cells) }
func (r row) place(j int) place { return place{r.line, int32(j) + 1 + r.shift} }

func isBlank(cell string) bool { return cell == "" }

var every, setOf, distinct, isCounting = tabular.Every, tabular.Set, tabular.Distinct, tabular.IsCounting

func (g *grid) line(r row) string { return g.style.line(r.line) }

// maxTitle is the most rows that may come before a table.
const maxTitle = 30

// head returns the rows among which a header can be.
func (g *grid) head() []row { return g.rows[:min(len(g.rows), maxTitle+1)] }

// openingComments returns those above the first row, as words or cells, without their signs.
func (g *grid) openingComments() (rows []row) {
	for _, c := range g.comments {
		if c.line > g.rows[0].line {
			break
		} else if len(c.cells) == 1 {
			c.cells = strings.Fields(c.cells[0])
		}
		c.cells = tabular.Filled(mapped(c.cells, func(cell string) string { return strings.TrimLeft(cell, "#%/ ") }))
		rows = append(rows, c)
	}
	return rows
}

var errTooManyCells = job.Limit("the limit for a table is %d states, with any totals: give a large chain as an edge list", maxSide)

// add cleans and appends a row.
func (g *grid) add(line int, cells []string) error {
	return g.addRow(row{cells: mapped(cells, tabular.Clean), line: int32(line)})
}

func (g *grid) addRow(r row) error {
	if g.size += len(r.cells); g.size > maxCells {
		return errTooManyCells
	}
	if r.afterGap, g.skipped = g.skipped, every(r.cells, isBlank); !g.skipped {
		g.rows = append(g.rows, r)
	}
	return nil
}

// filledColumns lists the columns that have something in one of the rows.
func filledColumns(rows []row) []int {
	var used []bool
	for _, r := range rows {
		used = append(used, make([]bool, max(0, len(r.cells)-len(used)))...)
		for j, cell := range r.cells {
			used[j] = used[j] || cell != ""
		}
	}
	var columns []int
	for j := range used {
		if used[j] {
			columns = append(columns, j)
		}
	}
	return columns
}

// cellsOf yields the cells at which rows cross columns.
func cellsOf(rows []row, columns []int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, r := range rows {
			for _, j := range columns {
				if j >= len(r.cells) {
					break
				}
				if !yield(r.cells[j]) {
					return
				}
			}
		}
	}
}

func upTo(first, end int) []int {
	columns := make([]int, 0, end-first)
	for j := first; j < end; j++ {
		columns = append(columns, j)
	}
	return columns
}

// down returns one column.
func down(rows []row, j int) []string { return mapped(rows, func(r row) string { return r.cell(j) }) }

// across returns the chosen columns of a row.
func across(r row, columns []int) []string { return mapped(columns, r.cell) }

func mapped[From, To any](items []From, f func(From) To) []To { return tabular.Map(items, f) }

// choose finds the columns of an edge list that the options name or number.
func (g *grid) choose(names []string, named *edgeColumns) (edgeColumns, error) {
	option := use("Columns")
	if names = mapped(names, tabular.Clean); len(names) < 2 || names[0] == "" || names[1] == "" {
		return edgeColumns{}, job.Advise("%v needs FROM,TO or FROM,TO,WEIGHT", option)
	}
	if names = tabular.Filled(names); !distinct(names) {
		return edgeColumns{}, job.Advise("%v names a column twice", option)
	}
	byNumber, widest := every(names, tabular.IsDigits), slices.MaxFunc(g.head(), func(a, b row) int { return len(a.cells) - len(b.cells) })
	find := func(header row, name string) int {
		if j, _ := strconv.Atoi(name); byNumber && j <= len(widest.cells) {
			return j - 1
		}
		return tabular.Column(header.cells, name)
	}
	for i, r := range g.head() {
		if every(names, func(name string) bool { return find(r, name) >= 0 }) {
			c := edgeColumns{i, find(r, names[0]), find(r, names[1]), -1}
			if len(names) == 3 {
				c.weight = find(r, names[2])
			}
			if byNumber && named != nil {
				c.header = named.header
			} else if byNumber {
				c.header = -1
			}
			return c, nil
		}
	}
	lacking := names[max(0, slices.IndexFunc(names, func(name string) bool { return find(widest, name) < 0 }))]
	return edgeColumns{}, job.Advise("%v: there is no column %q; %s has %s", option, lacking, g.line(widest), words.List(widest.filled()))
}
