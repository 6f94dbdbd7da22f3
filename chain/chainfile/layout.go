package chainfile

// A table is laid out once, and is then square or refused: no other layout is
// tried, since one that fits a damaged table gives another chain. Labels can be
// numbers and entries can be words, so only a whole border tells which it is. It
// is labels if the other border repeats it, if it is words beside numbers, or if
// it counts and the table is one too long without it.

import (
	"cmp"
	"slices"

	"github.com/polycheck/polycheck/internal/tabular"
)

// A table is a grid divided into labels and entries.
type table struct {
	rows       []row // of entries
	columns    []int // of entries
	header     row   // the first row, even if it is entries
	sideColumn int
	top, side  []string // the labels of the columns and of the rows, or nil
	shared     int      // how many labels are on both sides
	rowsAre    string   // the heading of the rows' labels
	columnsAre string   // and of the columns', if that is apart
	text       []int    // columns of remarks
}

// layOut finds the labels of a table that starts at the first row.
func (r *reader) layOut(rows []row) *table {
	header, columns := rows[0], filledColumns(rows)
	left, end := columns[0], columns[len(columns)-1]+1
	if len(header.cells) == end-1 && !slices.Contains(header.cells, "") { // R and pandas print no corner
		if t := r.withBothBorders(row{cells: slices.Concat([]string{""}, header.cells), line: header.line, shift: header.shift - 1}, rows[1:], columns); t != nil {
			return t
		}
	}
	if t := r.withBothBorders(header, rows[1:], columns); t != nil {
		return t
	}
	t := &table{header: header, rows: rows}
	top, side := across(header, columns), down(rows, left)
	taller, wider := len(rows) == len(columns)+1, len(rows) == len(columns)-1 || len(rows) == end-left-1
	switch {
	case areNames(top, taller, rows[1:], columns), taller && isNumericHeader(top, rows[1:], columns):
		t.top, t.rows, t.columns = top, rows[1:], columns
		return t
	case areNames(side, wider, rows, columns[1:]), wider && isRowNumbers(side, rows, columns[1:]):
		t.side, t.sideColumn = side, left
		left++
	}
	// Blank columns at the edges are zeros if the separators make a square. On a sheet they may be a margin.
	if first := min(len(t.side), 1); end-left < len(rows) && len(header.cells) == first+len(rows) && (t.side == nil && r.file.style != byCell || t.side != nil && left == 1) {
		left, end = first, max(end, len(header.cells))
	}
	t.columns = upTo(left, end)
	return t
}

// areNames reports whether a table's one border is words, and no row or column of formulas.
func areNames(border []string, restIsSquare bool, rows []row, columns []int) bool {
	if !every(border, isWord) || every(border, tabular.IsMissing) {
		return false
	}
	if slices.ContainsFunc(border, isFormula) {
		return restIsSquare && allNumbers(rows, columns)
	}
	return restIsSquare || allNumbers(rows, columns)
}

const cornerNames = "state states from fromto fromstate tofrom to name names label labels index id row rownames " +
	"unnamed0 origin source current rating"

// withBothBorders reads the header and one column as labels, or returns nil if they are entries.
func (r *reader) withBothBorders(header row, body []row, columns []int) *table {
	if len(body) == 0 || len(columns) < 2 {
		return nil
	}
	t := &table{header: header, rows: body}
	t.labelBy(columns[0], columns)
	if name := t.side[0]; t.shared == len(body)-1 && t.shared > 1 && isWord(name) && len(body[0].filled()) == 1 && !slices.Contains(t.top, name) {
		t.rowsAre, t.columnsAre, t.rows, t.side = name, header.cell(columns[0]), body[1:], t.side[1:] // pandas gives the name of the index a line
	}
	if frame := t.asDataFrame(columns); frame != nil {
		return frame
	}
	corner, both := header.cell(t.sideColumn), slices.Concat(t.top, t.side)
	t.rowsAre = cmp.Or(t.rowsAre, corner)
	announced := corner == "" || isAmong(tabular.Key(corner), cornerNames)
	if isNumber(corner) || tabular.IsMissing(corner) || every(t.top, isBlank) || every(t.side, isBlank) || !announced && r.isEntry(corner, t) {
		return nil
	}
	worded := slices.ContainsFunc(both, isWord)
	tidy := !slices.Contains(both, "") && distinct(t.top) && distinct(t.side)
	repeats := 2*t.shared >= min(len(t.top), len(t.side))
	areWords := func(labels []string) bool { return !slices.ContainsFunc(labels, isNumber) }
	var labelled bool
	switch square := len(t.top) == len(t.side); {
	case corner == "" && !worded: // the corner may be a zero
		labelled = t.shared > 1 && slices.Equal(t.top, t.side) && slices.Index(t.top, "") == t.shared && every(t.top[:t.shared], isWhole) && !t.isHollow() || // totals with no name
			tidy && (t.shared == len(t.top) || every(both, isWhole)) &&
				(len(t.top) > 1 && !isStochastic(slices.Concat([]row{header}, body), columns) || slices.Equal(both, []string{"0", "0"}))
	case repeats && (t.shared > 1 || worded || announced) && (tidy || !t.isHollow()):
		labelled = tidy || announced || allNumbers(t.rows, t.columns)
	case len(both) == 2:
	case allNumbers(t.rows, t.columns):
		labelled = areWords(both) || (square || corner == "") && (areWords(t.top) || isCounting(t.top) || announced && every(t.top, isWhole)) &&
			(areWords(t.side) || isRowNumbers(t.side, t.rows, t.columns) || announced && every(t.side, isWhole) && tidy)
	default:
		labelled = tidy && !t.isHollow() && (announced || square && r.variables(corner) == nil)
	}
	if !labelled {
		return nil
	}
	return t
}

// labelBy takes one of the columns for the labels of the rows, and the others for entries.
func (t *table) labelBy(j int, columns []int) {
	t.sideColumn, t.columns = j, slices.DeleteFunc(slices.Clone(columns), func(k int) bool { return k == j })
	t.top, t.side = across(t.header, t.columns), down(t.rows, j)
	t.shared = overlap(t.top, t.side)
}

// isHollow reports whether the whole diagonal is blank, as in a table of rates with no labels.
func (t *table) isHollow() bool {
	return t.header.cell(t.sideColumn) == "" && len(t.rows) == len(t.columns) &&
		!slices.ContainsFunc(upTo(0, len(t.rows)), func(i int) bool { return t.rows[i].cell(t.columns[i]) != "" })
}

// asDataFrame returns the table without the columns that the rows' labels do not name, if
// each is text or an index. The labels may be in any column. It returns nil if there is no need.
func (t *table) asDataFrame(columns []int) *table {
	if extra := len(columns) - len(t.rows); extra < 1 || extra > maxTitle || len(t.rows) < 2 {
		return nil
	}
	var entries, others []int
	for _, j := range columns {
		if isText(t.rows, j) || j == 0 && isWord(t.rows[0].cell(1)) && isCounting(down(t.rows, j)) {
			others = append(others, j)
		} else {
			entries = append(entries, j)
		}
	}
	if len(others) == 0 || len(others) == 1 && others[0] == columns[0] || len(entries) < len(t.rows) {
		return nil
	}
	for k, j := range others {
		frame := &table{header: t.header, rows: t.rows, rowsAre: t.header.cell(j)}
		if frame.labelBy(j, entries); frame.shared < len(t.rows) && !frame.namesDiffer(others) || j > 1 && !allNumbers(t.rows, entries) {
			continue
		}
		frame.text = slices.Delete(others, k, k+1)
		matters := func(k int) bool {
			cells := tabular.Filled(down(t.rows, k))
			return k > j && every(cells, mayBeEntry) || hasWord(t.header.cell(k), unitWords) && len(setOf(cells)) > 1
		}
		if slices.ContainsFunc(frame.text, matters) && !isStochastic(t.rows, entries) {
			return nil
		}
		if beside := slices.Compact(tabular.Filled(down(t.rows, columns[0]))); len(beside) == 1 {
			frame.rowsAre = beside[0] // From, merged down the side
		}
		return frame
	}
	return nil
}

// namesDiffer reports whether the only column of text, though it comes late, can only be other names for the rows.
func (t *table) namesDiffer(text []int) bool {
	return len(text) == 1 && every(t.top, isWord) && !slices.ContainsFunc(t.top, isFormula) && !every(t.side, mayBeEntry) && allNumbers(t.rows, t.columns)
}

var symbol = tabular.Regexp(`^(\pL|lambda|mu|alpha|beta|gamma|delta)_?\d*$`)

func mayBeEntry(word string) bool {
	return isFormula(word) || symbol().MatchString(word) || tabular.IsMissing(word)
}

// isText reports whether a column has words and no numbers.
func isText(rows []row, j int) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return isNumber(r.cell(j)) && !isZeroSign(r.cell(j)) }) && !allNumbers(rows, []int{j})
}

// isFormula reports whether a cell has arithmetic in it, as a name like low-risk has not.
func isFormula(cell string) bool { return arithmetic().MatchString(plain(cell)) }

var arithmetic = tabular.Regexp(`^-.|\*|\^|\d *[-+] *[\pL(]|(^|\PL)\pL\d* *[-+] *\pL|/[\d(]`)

// variables returns the variables of a formula, or nil if the cell is none.
func (r *reader) variables(cell string) []string {
	w, err := r.numbers.parse(r.ctx, cell)
	if err != nil || w.form != asFormula {
		return nil
	}
	return r.numbers.formula(w).Vars()
}

// isEntry reports whether the corner belongs to a symmetric matrix of formulas, whose borders repeat as labels do.
func (r *reader) isEntry(corner string, t *table) bool {
	own, borders, inner := r.variables(corner), slices.Concat(t.top, t.side), across(t.rows[0], t.columns)
	shares := func(cell string) bool {
		return (cell == corner || isFormula(cell) || isFormula(corner)) && overlap(r.variables(cell), own) > 0
	}
	return own != nil && (slices.ContainsFunc(borders, shares) || inner[0] == corner ||
		slices.ContainsFunc(inner, shares) && (isFormula(corner) || overlap(inner, borders) > 0))
}
