package chainfile

import (
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

// withoutDecoration removes totals, and the word "from" beside or above the labels.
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
	if beside := slices.DeleteFunc(down(rows, columns[0]), isBlank); len(columns) > 2 && len(beside) == 1 &&
		strings.HasPrefix(tabular.Key(beside[0]), "from") && rows[0].cell(columns[1]) == "" {
		for i := range rows {
			if rows[i].cell(columns[0]) != "" && len(rows[i].filled()) > 1 {
				rows[i].cells = slices.Clone(rows[i].cells)
				rows[i].cells[columns[0]] = ""
			}
		}
	}
	header := rows[0].filled()
	column, bottom := header[len(header)-1], rows[len(rows)-1].filled()[0]
	if columns = filledColumns(rows); len(columns) > 2 && isTotal(bottom) && isTotal(column) && !endsInTotals(rows[1:], columns[1:]) {
		if !isStochastic(rows[1:], columns[1:]) {
			t.problem = "the row and the column named " + column + " are not the sums of the others: delete them, or rename the state"
		}
		return rows
	}
	// pandas calls totals All. On both sides, that could be a state: see dropMargins.
	if isTotal(bottom) || bottom == "All" && !slices.Contains(header, bottom) {
		rows = rows[:len(rows)-1]
		t.notes = append(t.notes, "skipped the row of totals, "+bottom)
	}
	if len(header) > 1 && (isTotal(column) || column == "All" && !slices.Contains(down(rows[1:], columns[0]), column)) {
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
