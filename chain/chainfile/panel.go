package chainfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/polycheck/polycheck/internal/series"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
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

// panelColumns returns the header's row, or -1, and the columns of id, time and state, of which the first two may be -1.
func (r *reader) panelColumns(g *grid) (int, []int, error) {
	if names := r.opt.Columns; len(names) > 0 {
		if len(names) == 2 || names[len(names)-1] == "" {
			return 0, nil, errors.New("for a sequence, --columns is STATE or ID,TIME,STATE; leave out a name that there is not, as in ID,,STATE")
		}
		return g.choose(slices.Concat(make([]string, 3-len(names)), names))
	}
	at := g.panelHeader()
	header := g.rows[at]
	id, time, state := tabular.Panel(header.cells)
	for j, name := range header.cells {
		if j != id && j != time && j != state && name != "" && (id < 0 || time < 0) && !slices.Contains(tabular.Find(header.cells, "index rownames unnamed0"), j) {
			return 0, nil, r.errorAt(header.place(j), "does %s tell sequences apart, or put them in order? "+
				"Name the columns with --columns ID,TIME,STATE, leaving out a name that there is not, as in ,,%s", tabular.Quote(name), header.cells[state])
		}
	}
	return at, []int{id, time, state}, nil
}

// panel reads a log that has one observation a row.
func (r *reader) panel(g *grid) ([][]observation, error) {
	header, columns, err := r.panelColumns(g)
	if err != nil {
		return nil, err
	}
	id, time, state := columns[0], columns[1], columns[2]
	rows := g.rows[header+1:]
	if header >= 0 {
		rows = g.withoutRowNames(rows, len(g.rows[header].cells))
	} else if len(rows) > 1 && every(rows[0].filled(), isWord) && isForeign(rows[0], rows[1:]) && len(rows[0].cells) > 1 {
		rows = rows[1:]
		r.note("read %s as a header", g.line(g.rows[0]))
	}
	var groups [][]row
	groupOf := map[string]int{}
	for i, row := range rows {
		for _, j := range columns {
			if j >= len(row.cells) || j >= 0 && j != state && row.cells[j] == "" {
				return nil, r.errorAt(row.place(j), "the cell is missing; is the file cut off?")
			}
		}
		repeatsHeader := header >= 0 && slices.Equal(row.cells, g.rows[header].cells)
		if repeatsHeader || i > 0 && row.afterGap && id < 0 && time < 0 {
			clear(groupOf) // another log starts
		}
		if repeatsHeader {
			continue
		}
		name := tabular.StateName(row.cell(id))
		if _, known := groupOf[name]; !known {
			groupOf[name], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[name]] = append(groups[groupOf[name]], row)
	}
	if time >= 0 {
		if groups, err = r.inTimeOrder(groups, time); err != nil {
			return nil, err
		}
	}
	sequences := make([][]observation, len(groups))
	for k, group := range groups {
		for _, row := range group {
			sequences[k] = append(sequences[k], observation{row.cell(state), row.place(state)})
		}
	}
	return sequences, nil
}

const fileOrder = "to take the rows in the order of the file, leave the time out of --columns ID,,STATE"

// A moment is a row and its time. Times only order and space the observations,
// so they need not be exact.
type moment struct {
	row
	time float64
}

// inTimeOrder sorts each group of rows, and cuts it where a step is missing:
// what happens across a gap is not one transition.
func (r *reader) inTimeOrder(groups [][]row, column int) ([][]row, error) {
	timed := make([][]moment, len(groups))
	var steps []float64
	dates := false
	for k, group := range groups {
		for _, row := range group {
			t, isDate, ok := series.ParseTime(row.cells[column])
			if !ok {
				return nil, r.errorAt(row.place(column), "the time %s is not a number or a date such as 2024-01-31; %s", tabular.Quote(row.cells[column]), fileOrder)
			}
			timed[k], dates = append(timed[k], moment{row, t}), dates || isDate
		}
		slices.SortStableFunc(timed[k], func(a, b moment) int { return cmp.Compare(a.time, b.time) })
		for i := 1; i < len(group); i++ {
			before, now := timed[k][i-1], timed[k][i]
			if now.time == before.time {
				return nil, r.errorAt(now.place(column), "the time %s is repeated from %s: if a column tells sequences apart, name it in --columns ID,TIME,STATE",
					now.cells[column], r.file.style.line(before.line))
			}
			steps = append(steps, now.time-before.time)
		}
	}
	if len(steps) == 0 {
		return groups, nil
	}
	slices.Sort(steps)
	usual := steps[(len(steps)-1)/2]
	slack := 1e-6
	if dates {
		slack = 0.12 // months differ in length
	}
	isStep := func(step float64) bool { return math.Abs(step-usual) <= slack*usual }
	if !isStep(steps[0]) {
		return nil, fmt.Errorf("the times in column %d are unevenly spaced, so the rows are not the steps of one chain; %s", column+1, fileOrder)
	}
	var pieces [][]row
	for _, group := range timed {
		for i, now := range group {
			if i == 0 || !isStep(now.time-group[i-1].time) {
				pieces = append(pieces, nil)
			}
			pieces[len(pieces)-1] = append(pieces[len(pieces)-1], now.row)
		}
	}
	if gaps := len(pieces) - len(groups); gaps > 0 {
		r.note("counted no transition across %s in the times", words.Count(gaps, "gap", "gaps"))
	}
	return pieces, nil
}
