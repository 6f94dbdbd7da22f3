package chainfile

import (
	"slices"

	"github.com/polycheck/polycheck/internal/tabular"
)

// checkDoubts refuses a square table that has a second reading.
func (r *reader) checkDoubts(t *table) error {
	if len(t.rows) != len(t.columns) || len(t.rows) < 2 {
		return nil
	}
	corner, numbered := t.header.place(0), t.top != nil && t.side == nil && isNumber(t.top[0])
	switch {
	case (t.side == nil || t.shared == 0 && isCounting(t.side)) && r.opt.Format == "" && r.file.style == byLine && t.couldBeEdges(numbered):
		return r.errorAt(corner, "this may be a table, or a list of edges: use %v or %v", use("Format", "table"), use("Format", "edges"))
	case numbered && len(t.header.cells) == 3 && slices.Equal(t.top, []string{"0", "1"}):
		return r.errorAt(corner, "the row 0, 1 may be labels, or entries before a blank column: write the zeros, or remove the last separators")
	case numbered:
		r.note("read the first row of numbers as labels, since there is one row more than columns")
	case t.top != nil && slices.Equal(t.top, t.side) && t.header.shift == 0 && t.isHollow() && r.looksLikeItsEntries(t):
		return r.errorAt(corner, "the first row and column may be labels, or entries of a symmetric matrix: write a word in this corner if they are labels, or 0 if they are not")
	}
	return nil
}

// couldBeEdges reports whether a small table is also a likely list: different pairs of a few states.
func (t *table) couldBeEdges(withHeader bool) bool {
	rows, most := t.rows, len(t.rows)
	if withHeader {
		rows, most = slices.Concat([]row{t.header}, rows), most+2
	}
	if len(rows) < 3 || len(t.columns) > 3 || isStochastic(t.rows, t.columns) {
		return false
	}
	from, to := down(rows, t.columns[0]), down(rows, t.columns[1])
	pairs, plain := make([]string, len(rows)), true // with small numbers, and no loop
	for i := range rows {
		pairs[i] = from[i] + " " + to[i]
		plain = plain && from[i] != to[i] && max(roughSum(from[i:i+1]), roughSum(to[i:i+1])) <= float64(most)
	}
	ends := slices.Concat(from, to)
	if arePairs := (every(ends, tabular.IsDigits) || every(ends, isWord) && !slices.ContainsFunc(ends, isFormula)) && distinct(pairs); !arePairs || withHeader {
		return arePairs && plain
	}
	weights := down(rows, t.columns[2])
	symmetric := from[1] == to[0] && from[2] == weights[0] && to[2] == weights[1]
	return t.top != nil && isWeight(t.top[2]) && overlap(from, to) > 0 || !symmetric && len(setOf(ends)) <= most &&
		every(weights, func(w string) bool { return roughSum([]string{w}) > 0 }) && (t.top != nil || plain || !every(weights, isWhole))
}

// looksLikeItsEntries reports whether the labels of a table are numbers among numbers, or variables among variables.
func (r *reader) looksLikeItsEntries(t *table) bool {
	if every(t.top, isNumber) {
		return !isStochastic(t.rows, t.columns)
	}
	longest := 0
	for cell := range cellsOf(t.rows, t.columns) {
		if isWord(cell) {
			longest = max(longest, len(cell))
		}
	}
	return every(t.top, func(label string) bool { return len(label) == longest && r.variables(label) != nil })
}
