package chainfile

// Labels can be numbers and entries can be words, so no cell says by itself
// whether it is a label. The evidence, strongest first, is that the first row
// and the first column name the same things; that the corner is blank or is a
// heading; that the shape is one longer than it is wide; and that words border
// a block of numbers.

import (
	"cmp"
	"errors"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// A table is a grid divided into labels and entries.
type table struct {
	rows       []row // of entries
	columns    []int // of entries
	header     row
	sideColumn int
	top, side  []string // the labels of the columns and of the rows, or nil
	certain    bool     // the header repeats the rows' labels, so it is no title
	problem    error    // why the corner is ambiguous
	rowsAre    string   // the heading of the rows' labels
	spaced     bool     // spaces separate the cells
	notes      []string
}

// layOut finds the labels, supposing that the table starts at the first row.
func (r *reader) layOut(rows []row) *table {
	t := &table{header: rows[0]}
	rows = t.withoutDecoration(rows)
	columns := filledColumns(rows)
	if first := rows[0]; len(rows) > 1 && columns[len(columns)-1] == len(first.cells) && !slices.Contains(first.cells, "") {
		// R and pandas print no corner, which leaves the header a cell short.
		first.cells, first.shift = slices.Concat([]string{""}, first.cells), first.shift-1
		if short := *t; r.labelBoth(&short, slices.Concat([]row{first}, rows[1:]), columns) {
			return &short
		}
	}
	if arranged := t.withLabelsFirst(rows, columns); arranged != nil && r.labelBoth(t, rows, arranged) || r.labelBoth(t, rows, columns) {
		return t
	}
	first, side := across(rows[0], columns), down(rows, columns[0])
	longer := len(rows) - len(columns)
	wider := longer == -1 || columns[len(columns)-1]-columns[0] == len(rows) // counting blank columns
	switch {
	case areLabels(first, longer == 1, rows[1:], columns),
		longer == 1 && isNumericHeader(first, rows[1:], columns):
		t.top, t.rows, t.columns = first, rows[1:], columns
		if isNumber(first[0]) {
			t.notes = append(t.notes, "read the first row of numbers as labels, since there is one row more than columns")
			if len(rows[0].cells) == 3 && slices.Equal(first, []string{"0", "1"}) {
				t.problem = errors.New("the row 0, 1 may be labels, or entries before a blank column: write the zeros, or remove the last separators")
			} else if r.opt.Format != "table" && couldBeEdges(rows, columns) {
				t.problem = job.Advise("this may be a table under a row of labels, or a list of edges: use %v or %v", use("Format", "table"), use("Format", "edges"))
			}
		}
	case areLabels(side, wider, rows, columns[1:]),
		wider && isRowNumbers(side, rows, columns[1:]):
		t.side, t.sideColumn, t.rows = side, columns[0], rows
		t.columns = upTo(columns[0]+1, columns[len(columns)-1]+1)
		if columns[0] == 0 && len(t.columns) < len(rows) && len(rows[0].cells) == len(rows)+1 {
			t.columns = upTo(1, len(rows)+1)
		}
	default:
		t.rows, t.columns = rows, upTo(columns[0], columns[len(columns)-1]+1)
		// Blank columns at the edges are zeros if the separators make a square.
		// On a sheet they may as well be a margin.
		if len(t.columns) < len(rows) && len(rows[0].cells) == len(rows) && r.file.style != byCell {
			t.columns = upTo(0, max(len(rows), columns[len(columns)-1]+1))
		}
	}
	return t
}

// withoutDecoration removes totals, and the word "from" or "to" beside or above the rows' labels.
func (t *table) withoutDecoration(rows []row) []row {
	if len(rows) < 3 {
		return rows
	}
	rows = slices.Clone(rows)
	if len(rows[1].filled()) == 1 && isWord(rows[1].cell(0)) && len(rows[0].cells) == len(rows)-1 && allNumbers(rows[2:], upTo(1, len(rows)-1)) &&
		overlap(rows[0].cells[1:], down(rows[2:], 0)) == len(rows)-2 &&
		!slices.Contains(rows[0].cells, rows[1].cell(0)) {
		t.rowsAre = rows[1].cell(0)
		rows = slices.Delete(rows, 1, 2) // pandas prints the name of the index on a line of its own
	}
	columns := filledColumns(rows)
	if beside := slices.Compact(slices.DeleteFunc(down(rows, columns[0]), isBlank)); len(columns) > 2 && len(beside) == 1 &&
		hasWord(beside[0], fromWords+" "+toWords) && rows[0].cell(columns[1]) == "" {
		t.rowsAre = beside[0]
		for i := range rows {
			if rows[i].cell(columns[0]) != "" && len(rows[i].filled()) > 1 {
				rows[i].cells = slices.Clone(rows[i].cells)
				rows[i].cells[columns[0]] = ""
			}
		}
	}
	return t.withoutLoneTotals(rows)
}

// couldBeEdges reports whether a table of two or three columns starts each row
// with a different pair of small whole numbers, as the edges of a triangle do.
func couldBeEdges(rows []row, columns []int) bool {
	if len(columns) != 2 && len(columns) != 3 {
		return false
	}
	isState := func(cell string) bool { return len(cell) == 1 && cell[0] >= '0' && int(cell[0]-'0') <= len(rows)+1 }
	var pairs []string
	for _, r := range rows {
		ends := across(r, columns[:2])
		if pairs = append(pairs, ends[0]+" "+ends[1]); !every(ends, isState) || ends[0] == ends[1] {
			return false
		}
	}
	return distinct(pairs)
}

// areLabels judges one border of a table, given whether the rest is square.
func areLabels(border []string, square bool, rows []row, columns []int) bool {
	if !every(border, isWord) || every(border, tabular.IsMissing) {
		return false
	}
	numeric, formulas := allNumbers(rows, columns), slices.ContainsFunc(border, isFormula)
	return square && (numeric || !formulas) || numeric && !formulas
}

func upTo(first, end int) []int {
	columns := make([]int, 0, end-first)
	for j := first; j < end; j++ {
		columns = append(columns, j)
	}
	return columns
}

// withLabelsFirst arranges the columns of a data frame in which the header
// names a square of numbers, one other column names the rows, and any others
// are text. It returns nil for any other table, and for one that needs nothing.
func (t *table) withLabelsFirst(rows []row, columns []int) []int {
	if len(rows) < 3 || len(columns) < len(rows) || len(columns) > len(rows)+maxTitle {
		return nil
	}
	var numeric, text []int
	for _, j := range columns {
		has := func(test func(string) bool) bool {
			return slices.ContainsFunc(rows[1:], func(r row) bool { return test(r.cell(j)) })
		}
		if !has(isNumber) && has(isWord) {
			text = append(text, j)
		} else {
			numeric = append(numeric, j)
		}
	}
	if len(numeric) != len(rows)-1 || len(text) == 1 && text[0] == columns[0] {
		return nil
	}
	for k, j := range text {
		if overlap(across(rows[0], numeric), down(rows[1:], j)) == len(numeric) {
			if others := slices.Delete(text, k, k+1); len(others) > 0 {
				t.notes = append(t.notes, "skipped the text under "+words.List(across(rows[0], others)))
			}
			return slices.Concat([]int{j}, numeric)
		}
	}
	return nil
}

const cornerNames = "state states from fromto fromstate tofrom to name names label labels index id row rownames " +
	"unnamed0 origin source current rating"

// labelBoth reads the first row and column as labels, if they are.
func (r *reader) labelBoth(t *table, rows []row, columns []int) bool {
	if len(rows) < 2 || len(columns) < 2 {
		return false
	}
	corner, body, inner := rows[0].cell(columns[0]), rows[1:], columns[1:]
	top, side := across(rows[0], inner), down(body, columns[0])
	if isNumber(corner) || every(top, isBlank) || every(side, isBlank) {
		return false
	}
	shared := overlap(top, side)
	repeats := 2*shared >= min(len(top), len(side))
	complete := !slices.Contains(top, "") && !slices.Contains(side, "")
	heading := corner == "" || len(tabular.Find([]string{corner}, cornerNames)) > 0 || r.variables(corner) == nil && !notFinite().MatchString(corner)
	hollow := corner == "" && len(body) == len(inner) && isHollow(body, inner)
	words := slices.ContainsFunc(top, isWord) || slices.ContainsFunc(side, isWord)

	var labelled bool
	switch {
	case !words && corner == "":
		labelled = complete && len(top) > 1 && distinct(top) && distinct(side) && !isStochastic(rows, columns) &&
			(shared == len(top) || every(top, isWhole) && every(side, isWhole)) || slices.Equal(top, []string{"0"}) && slices.Equal(top, side)
	case !words:
		labelled = !isFormula(corner) && complete && distinct(top) && repeats && len(top) > 1 || heading && (repeats || every(top, isWhole))
	case !heading && r.sharesVariable(corner, rows, columns):
		labelled = false // a symmetric matrix of formulas
	case allNumbers(body, inner):
		named := !slices.ContainsFunc(side, isNumber) || heading && every(side, isWhole) && distinct(side) || isRowNumbers(side, body, inner)
		// With no label in common, the first row may be a state's own, or the first column entries.
		plausible := len(body) == len(inner) || corner == "" && len(top) > 1 ||
			every(top, isWord) && every(side, isWord)
		labelled = repeats && (heading || every(side, isWord) || shared > 1 && distinct(top)) ||
			named && plausible && (heading && !hollow || complete && (every(top, isWord) || isCounting(top)))
	default:
		labelled = repeats && (complete && distinct(top) || heading && !hollow) || heading && complete && !hollow
	}
	if !labelled || len(top) == 1 && len(side) == 1 && !repeats {
		return false
	}
	t.header, t.rows, t.columns, t.sideColumn, t.top, t.side = rows[0], body, inner, columns[0], top, side
	t.rowsAre = cmp.Or(t.rowsAre, corner)
	t.certain = repeats && (shared > 1 || len(side) <= 2 && heading)
	if hollow && rows[0].shift == 0 && slices.Equal(top, side) && (!words && !isStochastic(body, inner) || words && r.couldBeSymmetric(top, body, inner)) {
		t.problem = errors.New("the first row and column may be labels, or entries of a symmetric matrix: " +
			"write a word in this corner if they are labels, or 0 if they are not")
	}
	return true
}

// couldBeSymmetric reports whether labels look like the entries that they border.
func (r *reader) couldBeSymmetric(top []string, body []row, columns []int) bool {
	longest := 0
	for cell := range cellsOf(body, columns) {
		if isWord(cell) {
			longest = max(longest, len(cell))
		}
	}
	return every(top, func(label string) bool { return isWord(label) && len(label) == longest && r.variables(label) != nil })
}

// isFormula reports whether a cell has arithmetic in it, as a name like low-risk has not.
func isFormula(cell string) bool { return arithmetic().MatchString(plain(cell)) }

var arithmetic = tabular.Regexp(`^-.|\*|\^|\d *[-+] *[\pL(]|(^|\PL)\pL\d* *[-+] *\pL|/\d`)

// variables returns the variables of a formula, or nil if the cell is none.
func (r *reader) variables(cell string) []string {
	w, err := r.numbers.parse(r.ctx, cell)
	if err != nil || w.form != asFormula {
		return nil
	}
	return r.numbers.formula(w).Vars()
}

// sharesVariable reports whether the corner is a formula in the table's variables.
func (r *reader) sharesVariable(corner string, rows []row, columns []int) bool {
	own := r.variables(corner)
	for _, block := range [][]string{across(rows[0], columns[1:]), down(rows[1:], columns[0]), across(rows[1], columns[1:])} {
		for _, cell := range block {
			if isWord(cell) && slices.ContainsFunc(r.variables(cell), func(v string) bool { return slices.Contains(own, v) }) {
				return true
			}
		}
	}
	return false
}
