package series

import (
	"cmp"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
)

// findWay decides whether time runs along the rows or down the columns.
func (t *top) findWay(id, time int, labels []int) error {
	const few, many = 10, 16 // rows that someone could have typed; columns that a log could have
	line, known, headed := cmp.Or(t.header.line, t.rows[0].line), t.opt.States != nil, t.header.cells != nil
	headings := tabular.Map(t.columns, t.header.cell)
	numbered := tabular.IsCounting(headings)
	times := count(headings, periodHeading().MatchString) > 1 && (time < 0 || !every(headings, isTime)) || count(headings, isTime) > 1 && !numbered && time < 0
	t.trusted = headed && every(headings, copyHeading().MatchString)
	even := count(t.rows, func(row topRow) bool { return len(row.cells) == len(t.rows[0].cells) })
	switch {
	case t.opt.Sequences != "":
		t.across = t.opt.Sequences == "rows"
	case len(t.columns) == 1 && t.separator != '>':
		if mark := joiner(t.column(t.columns[0])); mark != 0 && !known && time < 0 {
			return job.Advise("line %d: %w: %s may be a sequence, joined by hyphens or the like: use %v if each line is only that, or %v if it is one state",
				t.rows[0].line, ErrAmbiguous, tabular.Quote(t.rows[0].cell(t.columns[0])), byRows, byColumns)
		}
	case t.trusted || time >= 0 && !times:
	case times && time < 0, t.separator == '>', id >= 0 && distinct(t.column(id)) && len(t.rows) > 1:
		t.across = true
	case known && !times && (len(labels) == 0 || isTime(t.rows[0].cell(labels[0])) && rowNumbers().MatchString(t.header.cell(labels[0]))):
		t.across = (!headed || numbered) && t.whole && len(t.columns) > max(many, len(t.opt.States), len(t.rows))
	case known:
		return job.Advise("line %d: %w: each row may be a subject, and not a time: if time runs down, use %v", line, ErrAmbiguous, byColumns)
	case headed || 10*even >= 9*len(t.rows) && len(t.rows) > few && (len(t.rows) > len(t.columns) || !t.whole):
		return job.Advise("line %d: %w: which way do the sequences run? Use %v or %v; for one observation a row, %v", line, ErrAmbiguous, byRows, byColumns, byName)
	default:
		if t.across = true; len(t.rows) > 1 {
			t.note("read each row as a sequence of its own")
		}
	}
	switch {
	case t.across && known:
	case headed:
		return t.keepFamily(times)
	case !t.across:
	case len(labels) > 0:
		if t.note("skipped the first column, which numbers or names the rows"); even < len(t.rows) || !t.whole {
			t.columns, t.first = nil, 1
		}
	case t.opt.Sequences == "" && len(t.rows) > 1 && tabular.CountsUp(t.column(0)) && (len(t.rows) > 2 || t.uses[t.rows[0].cells[0]]+t.uses[t.rows[1].cells[0]] == 2):
		return job.Advise("line %d: %w: the first column may number the rows: delete it or, if it holds states, use %v", line, ErrAmbiguous, byRows)
	case t.opt.Sequences == "" && t.whole && t.isWrapped():
		return job.Advise("line %d: %w: it seems to be wrapped, and may go on: put one sequence in brackets or, if each line is its own, use %v", line, ErrAmbiguous, byRows)
	default:
		t.columns = nil
	}
	return nil
}

// isWrapped reports whether every line but the last ends in a comma that is no padding, or is
// full, as R's write and cat leave them.
func (t *top) isWrapped() bool {
	last := t.rows[len(t.rows)-1]
	const full, wide = 5, 50 // cells, and bytes
	if t.separator == ' ' && len(t.rows) > 2 && len(last.cells) < len(t.rows[0].cells) {
		longest := len(slices.MaxFunc(t.rows, func(a, b topRow) int { return len(a.written) - len(b.written) }).written)
		alike, filled := len(t.rows[0].cells) >= full, longest >= wide
		for i, next := range t.rows[1:] {
			alike = alike && len(t.rows[i].cells) == len(t.rows[0].cells)
			filled = filled && len(t.rows[i].written)+len(next.cells[0]) >= longest
		}
		return alike || filled
	}
	return len(t.rows) > 1 && len(last.cells) < len(t.rows[0].cells) && last.cells[len(last.cells)-1] != "" &&
		!slices.ContainsFunc(t.rows[:len(t.rows)-1], func(row topRow) bool { return !strings.HasSuffix(row.written, ",") })
}

var (
	numberedHeading = tabular.Regexp(`^(\D*)\d+$`)
	weightHeading   = tabular.Regexp(`(?i)^(n|w|wt|.*(weight|count|freq|frequency)s?)$`)
)

// keepFamily leaves out the columns that are not of a family such as t1, t2 or
// copy1, copy2, if they hold no states.
func (t *top) keepFamily(areTimes bool) error {
	areTimes = areTimes && t.across
	var times []string
	families, stem := map[string][]int{}, ""
	for _, j := range t.columns {
		heading := t.header.cell(j)
		if m := numberedHeading().FindStringSubmatch(heading); m != nil && !areTimes {
			if families[m[1]] = append(families[m[1]], j); len(families[m[1]]) > len(families[stem]) {
				stem = m[1]
			}
		} else if m := periodHeading().FindStringSubmatch(heading); areTimes && m != nil {
			times, families[""] = append(times, m[1]+m[2]+m[3]), append(families[""], j)
		} else if areTimes && isTime(heading) {
			times, families[""] = append(times, heading), append(families[""], j)
		}
	}
	kept, advice := families[stem], []job.Option{byColumns, {Name: "Columns", Value: "ID,TIME,STATE,STATE,…"}}
	if t.across {
		advice = []job.Option{byRows, {Name: "Columns", Value: ",,STATE,STATE,…"}}
	}
	if len(kept) < 2 {
		return nil
	}
	if !slices.Contains(times, "") && !riseEvenly(times) {
		return job.Advise("line %d: %w: those in the header do not rise in equal steps: list the columns in order, with %v and %v", t.header.line, ErrUneven, advice[0], advice[1])
	}
	inFamily := func(j int) bool { // of a second variable, which may be the one that is meant
		m := numberedHeading().FindStringSubmatch(t.header.cell(j))
		return m != nil && len(families[m[1]]) >= len(kept)
	}
	states := setOf(t.opt.States)
	for _, j := range kept {
		for _, cell := range t.column(j) {
			states[cell] = !t.isMissing(cell)
		}
	}
	for _, j := range t.columns {
		switch {
		case slices.Contains(kept, j):
		case t.opt.States != nil && every(t.column(j), t.isState):
			kept = append(kept, j)
		case slices.ContainsFunc(t.column(j), func(cell string) bool { return states[cell] }) || weightHeading().MatchString(t.header.cell(j)) ||
			inFamily(j) || !t.across && t.time < 0:
			return job.Advise("line %d: %w: %s is unlike the others, and may change the answer: list the columns that count, with %v and %v",
				t.header.line, ErrAmbiguous, t.describe(j), advice[0], advice[1])
		default:
			t.note("skipped %s which holds no states", t.describe(j))
		}
	}
	slices.Sort(kept)
	t.columns, t.trusted = kept, t.trusted || areTimes
	return nil
}
