package chainfile

import (
	"slices"

	"github.com/polycheck/polycheck/internal/tabular"
)

// panelHeader returns the row that heads a column of states, or -1.
func (g *grid) panelHeader() int {
	for i, r := range g.head()[:min(len(g.head()), len(g.rows)-1)] {
		id, time, state := tabular.Panel(r.cells)
		below := g.rows[i+1]
		if state < 0 || g.isHeadedMatrix(i, state) || len(below.cells) != len(r.cells) && (len(below.cells) != len(r.cells)+1 || !isWhole(below.cells[0])) {
			continue
		}
		// The corner of a matrix is often "state" too, but then its rows all differ.
		if states := down(g.rows[i+1:], state); id >= 0 && time >= 0 || len(r.filled()) == 1 && len(below.filled()) <= 2 && isForeign(r, g.rows[i+1:]) ||
			state > 0 && r.cells[0] != "" && (id >= 0 || time >= 0) || !distinct(states) && len(states) > len(r.cells) && isForeign(r, g.rows[i+1:]) {
			return i
		}
	}
	return -1
}

// isForeign reports whether no cell of a row is repeated, in it or below it.
func isForeign(first row, below []row) bool {
	cells := slices.DeleteFunc(first.filled(), isNumber)
	own := setOf(cells)
	return len(cells) > 0 && len(own) == len(cells) &&
		!slices.ContainsFunc(below, func(r row) bool { return slices.ContainsFunc(r.cells, func(cell string) bool { return own[cell] }) })
}
