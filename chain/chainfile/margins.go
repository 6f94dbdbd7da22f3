package chainfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

const totalNames = "total totals sum sums grandtotal rowsum rowsums colsum colsums rowtotal columntotal coltotal subtotal overall " +
	"summe gesamt gesamtergebnis totaal totale totalgénéral totalgeneral somme suma итого всего 合计 总计 合計 総計"

var totalKeys = setOf(strings.Fields(totalNames))

func isTotal(cell string) bool { return totalKeys[tabular.Key(cell)] }

// withoutLoneTotals removes a last row or column of totals whose name is not on the
// other side, so that it cannot be a state. The rest are for dropMargins.
func (t *table) withoutLoneTotals(rows []row) []row {
	header, columns := rows[0].filled(), filledColumns(rows)
	column, bottom := header[len(header)-1], rows[len(rows)-1].filled()[0]
	isMargin := func(name string) bool { return isTotal(name) || name == "All" }
	if isMargin(bottom) && !slices.Contains(header, bottom) {
		rows = rows[:len(rows)-1]
		t.notes = append(t.notes, "skipped the row of totals, "+bottom)
	}
	if len(header) > 1 && isMargin(column) && !slices.ContainsFunc(rows[1:], func(r row) bool { return slices.Contains(r.cells, column) }) {
		end := slices.Index(rows[0].cells, column)
		if slices.Max(columns) == len(rows[0].cells) { // the header has no corner
			rows[0].cells, end = rows[0].cells[:end], end+1
		}
		for i := range rows {
			if kept := rows[i].cells[:min(end, len(rows[i].cells))]; !every(kept, isBlank) {
				rows[i].cells = kept
			}
		}
		t.notes = append(t.notes, "skipped the column of totals, "+column)
	}
	return rows
}

// dropMargins removes a state whose entries are the totals of the others. The sums
// show that; the name only says whether they could agree by chance.
func (r *reader) dropMargins() error {
	f := r.file
	for i := len(f.States) - 1; i >= 0 && len(f.States) > 2; i-- {
		name, isLast := f.States[i], i == len(f.States)-1
		if tabular.IsDigits(name) {
			continue
		}
		named, tolerance := isTotal(name) || tabular.Key(name) == "all", 1e-9
		if isTotal(name) {
			tolerance = 0.025 // the entries may have been rounded
		} else if !named && (!isLast && i > 0 || r.opt.As == "") {
			continue
		}
		switch row, column, size := f.margins(int32(i), tolerance); {
		case named && (row|column == agrees || f.dense && isTotal(name) && column == agrees):
			f.entries = slices.DeleteFunc(f.entries, func(e entry) bool { return int(e.from) == i || int(e.to) == i })
			f.renumber(slices.Delete(slices.Clone(f.States), i, i+1), slices.Insert(upTo(0, len(f.States)-1), i, 0))
			r.note("skipped the totals, %s", name)
		case isTotal(name) && (row|column)&agrees != 0, isTotal(name) && f.dense && isLast && r.opt.As == Counts:
			return fmt.Errorf("the entries of %s are not the sums of the others: delete them, or rename the state", name)
		case row&column == agrees && size >= 20: // small counts add up by chance
			return fmt.Errorf("the entries of %s are the totals of the others: name it Total; if it is a state, list it second", name)
		}
	}
	return nil
}

// What a state's row, or its column, is to the sums of the others. It is 0 if it is empty.
const (
	agrees = 1 << iota
	differs
)

// margins compares the row and the column of a state with the totals of the rest, and gives the grand total.
// Floating point will do, as it only tells totals from entries. A chain as it stands has no totals.
func (f *File) margins(state int32, tolerance float64) (row, column int, size float64) {
	n, corner := len(f.States), 0.0
	into, outOf, inRow, inColumn := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for _, e := range f.entries {
		switch x := f.numbers.float(e.weight); {
		case e.from == state && e.to == state:
			corner += x
		case e.from == state:
			inRow[e.to] += x
		case e.to == state:
			inColumn[e.from] += x
		default:
			into[e.to], outOf[e.from], size = into[e.to]+x, outOf[e.from]+x, size+x
		}
	}
	compare := func(given, sums []float64) int {
		if !slices.ContainsFunc(given, func(x float64) bool { return x != 0 }) {
			return 0
		} else if slices.EqualFunc(given, sums, func(x, y float64) bool { return math.Abs(x-y) <= tolerance*math.Abs(y) }) {
			return agrees
		}
		return differs
	}
	if row, column = compare(inRow, into), compare(inColumn, outOf); row|column == 0 {
		row = compare([]float64{corner}, []float64{size})
	}
	if first := (state + 1) % int32(n); row != agrees && (isAbout(outOf[first]+inColumn[first], 1) || isAbout(outOf[first]+inColumn[first], 100)) {
		return differs, differs, 0
	}
	return row, column, min(size, corner)
}
