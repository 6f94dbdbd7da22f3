package chainfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

const totalNames = "total totals sum sums grandtotal rowsum rowsums colsum colsums rowtotal columntotal coltotal subtotal overall totalresult " +
	"summe gesamt gesamtergebnis totaal totale totalgénéral totalgeneral somme suma итого всего 合计 总计 合計 総計"

var totalKeys = setOf(strings.Fields(totalNames))

func isTotal(cell string) bool { return totalKeys[tabular.Key(cell)] }

func isMargin(name string) bool { return isTotal(name) || tabular.Key(name) == "all" }

// dropLoneTotals removes last totals whose name is on one side only. Nothing enters such
// a row; but a column may be a state that has no row, so it must add up.
func (r *reader) dropLoneTotals(t *table) error {
	n, m := len(t.rows), len(t.columns)
	if len(t.side) > 1 && isMargin(t.side[n-1]) && (t.top == nil && n > m || t.top != nil && !slices.Contains(t.top, t.side[n-1])) {
		r.note("skipped the row of totals, %s", t.side[n-1])
		t.rows, t.side = t.rows[:n-1], t.side[:n-1]
	}
	if len(t.top) < 2 || !isMargin(t.top[m-1]) || len(t.rows) >= m || slices.Contains(t.side, t.top[m-1]) {
		return nil
	}
	for _, row := range t.rows {
		cells := across(row, t.columns)
		addsUp := func(cells []string) bool { return isAbout(roughSum(cells[:m-1]), roughSum(cells[m-1:])) }
		if !addsUp(cells) && !addsUp(mapped(cells, tabular.Key)) && allNumbers(t.rows[:1], t.columns) && !isStochastic(t.rows, t.columns[:m-1]) { // Key drops marks of thousands
			return r.errorAt(row.place(t.columns[m-1]), "this is not the sum of its row: delete the column %s, or if it is a state, give it a row", t.top[m-1])
		}
	}
	r.note("skipped the column of totals, %s", t.top[m-1])
	t.columns, t.top = t.columns[:m-1], t.top[:m-1]
	return nil
}

// dropMargins removes a state whose entries are the totals of the others. The sums
// show that; the name only says whether they could agree by chance.
func (r *reader) dropMargins() error {
	f := r.file
	for i := len(f.States) - 1; i >= 0 && len(f.States) > 2; i-- {
		name, isLast := f.States[i], i == len(f.States)-1
		if !isLast && i > 0 && tabular.IsDigits(name) {
			continue
		}
		named, tolerance := isMargin(name), 1e-9
		if isTotal(name) {
			tolerance = 0.025 // the entries may have been rounded
		} else if !named && (!isLast && i > 0 || r.listed || !f.mayBeMargin(int32(i))) {
			continue
		}
		switch row, column, size := f.margins(int32(i), tolerance); {
		case named && (row|column == agrees || f.dense && isTotal(name) && column == agrees):
			f.entries = slices.DeleteFunc(f.entries, func(e entry) bool { return int(e.from) == i || int(e.to) == i })
			f.renumber(slices.Delete(slices.Clone(f.States), i, i+1), slices.Insert(upTo(0, len(f.States)-1), i, 0))
			r.note("skipped the totals, %s", name)
		case isTotal(name) && (row|column)&agrees != 0, isTotal(name) && f.dense && isLast && r.opt.As == Counts:
			return fmt.Errorf("the entries of %s are not the sums of the others: delete them, or rename the state", name)
		case row|column == agrees && size > 0:
			return fmt.Errorf("the entries of state %s are the totals of the others: delete them or label them Total; if it is a state, list it second", name)
		}
	}
	return nil
}

// mayBeMargin reports whether a state takes half of the first row that is not its own, as totals do,
// or is never entered. It spares most files the full comparison.
func (f *File) mayBeMargin(state int32) bool {
	from, balance, size := int32(-1), 0.0, 0.0
	for _, e := range f.entries {
		if from < 0 && e.from != state {
			from = e.from
		}
		if e.from == from && e.to == state {
			balance += 2 * f.numbers.float(e.weight)
		}
		if e.from == from {
			size += f.numbers.float(e.weight)
		}
	}
	return isAbout(balance, size) || !slices.ContainsFunc(f.entries, func(e entry) bool { return e.to == state })
}

// What a state's row, or its column, is to the sums of the others. It is 0 if it is empty.
const (
	agrees = 1 << iota
	differs
)

// margins compares the row and the column of a state with the totals of the rest, and gives any grand total.
// Floating point will do, as it only tells totals from entries. A chain as it stands has no totals.
func (f *File) margins(state int32, tolerance float64) (row, column int, size float64) {
	n, corner, loops := len(f.States), 0.0, false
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
			loops = loops || e.from == e.to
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
	// A triangle of equal weights adds up too, and so does many a short list.
	if few := size <= 4; few && !f.dense || !isAbout(corner, size) && (corner != 0 || !loops || few) {
		size = 0
	}
	return row, column, size
}
