package series

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// A layout says what each column is. One that it does not name cannot change the answer.
type layout struct {
	id, time int   // their columns, or -1
	columns  []int // of states
	empty    []int // must stay so, as must all from width on
	width    int

	across  bool // time runs along each line: through the columns, or if nil from first on
	first   int
	printed bool // R wrapped a vector, and began each line with an index
	trusted bool // the header or the options say that all the columns hold states
	bare    bool // id, time and state were told by their looks
}

const (
	numberedTime   = `^(?:.*[ _.])?(?:t|time|step|tick|wave|year|yr|quarter|month|week|wk|day|hour|period|visit|round|age)[ _.=]?(\d+)$|^\pL*[ _.]?((?:19|20)\d\d)$`
	monthOrQuarter = `^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?:[ _.-]?\d+)?$|^(?:19|20)\d\d[ -]?Q[1-4]$`
)

var (
	timeName    = tabular.Regexp(`(?i)(^|[^\pL])(time|date|datetime|timestamp|ts|utc|zeit|(created|updated|recorded)_at|step|tick|elapsed|millis|seconds?|secs?|ms|minutes?|hours?|frame|epoch|iter|generation|t ?[(\[_]\pL+)([^\pL\d]\D*)?$`)
	copyHeading = tabular.Regexp(`(?i)^(copy|chain|run|path|walk|walker|trajectory|traj|sequence|seq|sim|rep|replicate)[ _.]?\d+$`)
	timeHeading = tabular.Regexp(`(?i)` + numberedTime + `|` + monthOrQuarter)
	// These too head times, but could as well be states.
	periodHeading = tabular.Regexp(`(?i)` + numberedTime + `|` + monthOrQuarter + `|^(?:q|min|cycle)[ _.]?(\d+)$|^(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?$|` +
		`^\d+ ?(?:s|m|min|h|d|w|wk|mo|y|yr|(?:hour|day|week|month|year)s?)$|^\d\d?[./]\d\d?[./]\d+$|^(?:baseline|pre|post|follow.?up)$`)
	rowNumbers = tabular.Regexp(`(?i)^(|#|index|idx|n|no\.?|row|row\.?names|unnamed: 0|X|\.\.\.1)$`)
	idName     = tabular.Regexp(`^(?i:[psu]id|.*[ _.]id|id[ _.].*|subj|patient|person|participant|respondent|case|firm|name)$|[a-z]I[Dd]$`)
	rowName    = tabular.Regexp(`^\pL+[ _]?\d+$|:$`)
)

var (
	byRows    = job.Option{Name: "Sequences", Value: "rows"}
	byColumns = job.Option{Name: "Sequences", Value: "columns"}
	byName    = job.Option{Name: "Columns", Value: "ID,TIME,STATE"}
)

// nameThem is the advice for a column whose part is not known.
func nameThem(line int, format string, args ...any) error {
	return job.Advise("line %d: %w: %s\nname the columns with %v, by heading or number; leave out one that there is not, as in ,,3, and list any more columns of states",
		line, ErrAmbiguous, fmt.Sprintf(format, args...), byName)
}

func (t *top) findLayout() error {
	t.id, t.time = -1, -1
	if t.printed = t.rows[0].cells[0] == "[1]"; t.printed {
		t.across, t.first = true, 1
		return t.checkWay()
	}
	if t.bare = t.opt.Columns == nil && t.opt.Sequences == "" && t.looksLong(); t.bare {
		if t.opt.States == nil {
			return nameThem(t.rows[0].line, "there is no header, and the three columns look like id, time and state")
		}
		t.note("the log has no header, and is read as id, time, state")
		t.id, t.time, t.columns, t.width = 0, 1, []int{2}, 3
		return nil
	}
	if err := t.takeHeader(); err != nil || len(t.rows) == 0 {
		return err
	}
	t.width = len(t.header.cells)
	for _, row := range t.rows {
		if t.header.cells == nil && (t.width == 0 || t.opt.States == nil) {
			t.width = max(t.width, len(row.cells))
		}
	}
	assign := t.assignColumns
	if t.opt.Columns != nil {
		assign = t.chooseColumns
	}
	if err := assign(); err != nil {
		return err
	}
	if t.time >= 0 {
		t.clock = newClock(t.header.cell(t.time), t.column(t.time))
	}
	return t.checkWay()
}

func (t *top) checkWay() error {
	if t.across && t.opt.States != nil {
		return job.Advise("line %d: %w: time seems to run along the rows, and in a log it must run down: turn the table or, if each column is a trajectory, use %v",
			cmp.Or(t.header.line, t.rows[0].line), ErrAmbiguous, byColumns)
	}
	return nil
}

// looksLong recognises id, time, state with no header: no two lines have the same
// id and time, and each shares one of them with the line before or with the first.
func (t *top) looksLong() bool {
	const enough, least = 32, 4
	states, seen, stranger := setOf(t.column(2)), map[[2]string]bool{}, false
	for i, row := range t.rows {
		if len(row.cells) != 3 && i == len(t.rows)-1 {
			break
		}
		shares := func(r topRow) bool { return r.cells[0] == row.cells[0] || r.cells[1] == row.cells[1] }
		if len(row.cells) != 3 || !isTime(row.cells[1]) || seen[[2]string(row.cells)] || !shares(t.rows[0]) && !shares(t.rows[i-1]) {
			return false
		}
		seen[[2]string(row.cells)] = true
		stranger = stranger || slices.ContainsFunc(row.cells[:2], func(cell string) bool { return !states[cell] && !t.isState(cell) })
	}
	return len(seen) >= enough || len(seen) >= least && stranger
}

// chooseColumns follows Options.Columns.
func (t *top) chooseColumns() error {
	names := tabular.Map(t.opt.Columns, tabular.Clean)
	if len(names) == 1 {
		names = []string{"", "", names[0]}
	}
	if len(names) < 3 || slices.Contains(names[2:], "") {
		return job.Advise("%v takes STATE, or ID,TIME,STATE; leave out one that there is not, as in ID,,STATE", job.Option{Name: "Columns"})
	}
	var found []int
	for _, name := range names {
		j := tabular.Column(t.header.cells, name)
		if k, err := strconv.Atoi(name); name == "" || err == nil && 0 < k && k <= t.width {
			j = k - 1
		} else if j < 0 {
			return job.Advise("%v: there is no column %q; there are %d: %s", job.Option{Name: "Columns"}, name, t.width, words.List(t.header.filled()))
		}
		if j >= 0 && slices.Contains(found, j) {
			return job.Advise("%v names column %d twice", job.Option{Name: "Columns"}, j+1)
		}
		found = append(found, j)
	}
	t.id, t.time, t.columns, t.trusted = found[0], found[1], found[2:], true
	if t.across = t.opt.Sequences == "rows"; t.across {
		t.id, t.time = -1, -1
	}
	return nil
}

// labelsRows reports whether a column's cells all differ, and are mostly not states.
func (t *top) labelsRows(j int) bool {
	cells := t.column(j)
	recurring := count(cells, func(cell string) bool { return t.isObservation(cell, 1) })
	if t.width < 2 || !distinct(cells) || t.opt.States != nil && recurring == 0 {
		return t.width > 1 && distinct(cells)
	}
	return recurring == 0 && (len(cells) > 2 || len(cells) == 2 && every(cells, rowName().MatchString)) || len(cells) > 10 && 2*recurring < len(cells) && riseEvenly(cells)
}

// assignColumns goes by the headings and, failing those, by the cells.
func (t *top) assignColumns() error {
	header, line := t.header, cmp.Or(t.header.line, t.rows[0].line)
	id, time, state := tabular.Panel(header.cells)
	var labels []int
	for j := range t.width {
		heading, cells := header.cell(j), t.column(j)
		switch {
		case j == id || j == time || j == state:
		case heading == "" && !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }):
			t.empty = append(t.empty, j)
		case t.opt.States != nil && t.width > 1 && every(cells, t.isMissing):
			t.note("skipped %s which begins with no states", t.describe(j))
		case time < 0 && t.width > 1 && heading != "" && timeName().MatchString(heading) && (isTime(cells[0]) || strings.ContainsAny(cells[0], "/:")) && len(tabular.Find(header.cells, "year month")) < 2:
			time = j
		case id < 0 && state < 0 && t.opt.States != nil && partName().MatchString(heading):
			id = j
		case j == 0 && header.cells != nil && t.width > 1 && rowNumbers().MatchString(heading) && (heading == "" || len(heading) > 1 || t.labelsRows(0)),
			(j == 0 || header.cells != nil && riseEvenly(cells)) && t.labelsRows(j),
			j == 0 && idName().MatchString(heading) && t.width > 2 && distinct(cells):
			labels = append(labels, j)
		default:
			t.columns = append(t.columns, j)
		}
	}
	switch {
	case len(tabular.Find(header.cells, endNames)) > 1:
		return job.Advise("line %d heads a list of transitions, not of states: use %v", line, job.Option{Name: "As", Value: "counts"})
	case state >= 0:
		if k := slices.IndexFunc(t.columns, func(j int) bool { return !t.isAside(j, time) }); k >= 0 && (id < 0 || time < 0) {
			return nameThem(line, "does %s tell sequences apart, or put them in order?", t.describe(t.columns[k]))
		}
		if k := slices.IndexFunc(t.columns, func(j int) bool { return t.mayMatter(j, id) }); k >= 0 {
			return nameThem(line, "%s may weigh the rows or divide the sequences", t.describe(t.columns[k]))
		}
		t.columns = []int{state}
	case len(t.columns) == 0:
		return nameThem(line, "no column is seen to hold states")
	}
	t.id, t.time = id, time
	if err := t.findWay(id, time, labels); err != nil || t.across {
		t.id, t.time = -1, -1
		return err
	}
	if len(labels) > 0 && time < 0 && id < 0 {
		if j := labels[0]; isTime(t.rows[0].cell(j)) {
			t.time = j
		} else if header.cell(j) != "" || header.cells == nil && t.opt.Sequences == "" {
			return nameThem(line, "%s is not a time such as 12 or 2024-01-31, so the order of the rows cannot be checked", tabular.Quote(t.rows[0].cell(j)))
		}
	}
	if id >= 0 && len(t.columns) > 1 {
		return nameThem(line, "%s tells sequences apart, but which columns are the time and the state?", t.describe(id))
	}
	return nil
}

var (
	sizeName = tabular.Regexp(`(?i)^(.*[ _.])?(weight|wt|count|freq|frequency|duration|dwell|sojourn)s?$`)
	partName = tabular.Regexp(`(?i)^(session|episode|trial|spell|rep|replicate|batch|group|site|cohort|quarter)([ _.]?(id|no|number))?$`)
)

// isAside reports whether a column can be no id or time: it has remarks or, beside the times, measurements.
func (t *top) isAside(j, time int) bool {
	return len(tabular.Find([]string{t.header.cell(j)}, tabular.Remarks)) > 0 ||
		time >= 0 && every(t.column(j), isTime) && count(t.column(j), func(cell string) bool { return strings.ContainsAny(cell, ".,") }) > 0
}

// mayMatter reports whether a column beside id, time and state holds weights that differ, or parts of one id.
func (t *top) mayMatter(j, id int) bool {
	first := map[string]string{}
	return sizeName().MatchString(t.header.cell(j)) && len(setOf(t.column(j))) > 1 ||
		partName().MatchString(t.header.cell(j)) && slices.ContainsFunc(t.rows, func(row topRow) bool {
			first[row.cell(id)] = cmp.Or(first[row.cell(id)], row.cell(j))
			return first[row.cell(id)] != row.cell(j)
		})
}

func (r *Reader) describe(j int) string {
	if j < len(r.headings) && r.headings[j] != "" {
		return fmt.Sprintf("column %d, %s,", j+1, tabular.Quote(r.headings[j]))
	}
	return fmt.Sprint("column ", j+1)
}
