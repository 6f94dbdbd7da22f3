package series

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// A top is the first rows of a text, from which its layout is decided.
type top struct {
	*Reader
	rows   []topRow // below any header
	whole  bool     // they are all the rows
	header topRow
	uses   map[string]int // of each cell
}

type topRow struct {
	cells   []string
	written string
	line    int
	breaks  int
}

func (r topRow) cell(j int) string { return tabular.At(r.cells, j) }
func (r topRow) filled() []string  { return tabular.Filled(r.cells) }

// readTop splits the start of a text. Its faults are left for the reader to meet.
func (r *Reader) readTop(text []byte, whole bool) *top {
	const mostCells = 1 << 16
	t := &top{Reader: r, whole: whole, uses: map[string]int{}}
	text, _ = io.ReadAll(r.plain(bytes.NewReader(text)))
	s := newScanner(bytes.NewReader(text), r.dialect, len(text)+1)
	for cells := 0; s.scan() == nil; {
		if cells += len(s.cells); len(t.rows) > 0 && !whole && s.isCut() || len(t.rows) > 2 && cells > mostCells {
			t.whole = false
			break
		}
		row := topRow{written: string(s.written()), line: s.line, breaks: s.breaks}
		for j := range min(len(s.cells), mostCells) {
			row.cells = append(row.cells, tabular.StateName(words.FromCell(s.text(j))))
			t.uses[row.cells[j]]++
		}
		if len(row.filled()) > 0 {
			t.rows = append(t.rows, row)
		}
	}
	return t
}

func (t *top) column(j int) []string {
	return tabular.Map(t.rows, func(row topRow) string { return row.cell(j) })
}

// foreign gives the cells of a row that are no states. Where the states are not
// given, those are the cells that only this row has, or its repeats as a header.
func (t *top) foreign(row topRow) []string {
	repeats := 1
	if len(row.cells) > 1 && isNamed(row) || len(tabular.Find(row.cells, tabular.StateHeadings)) > 0 {
		repeats = count(t.rows, func(r topRow) bool { return r.written == row.written })
	}
	return slices.DeleteFunc(row.filled(), func(cell string) bool { return t.isObservation(cell, repeats) })
}

// isObservation reports whether a cell is missing or a state. Where the states are
// not given, it is one if it is used more than so many times.
func (t *top) isObservation(cell string, repeats int) bool {
	return t.isMissing(cell) || t.isState(cell) || t.opt.States == nil && t.uses[cell] > repeats
}

const endNames = "from to source target"

// mostHeadings are looked at, in a row that may be a long sequence.
const mostHeadings = 64

// isNamed reports whether a row has a cell that is a usual heading.
func isNamed(row topRow) bool {
	return slices.ContainsFunc(row.cells[:min(len(row.cells), mostHeadings)], isHeading)
}

func isHeading(cell string) bool {
	id, time, state := tabular.Panel([]string{cell})
	return !isTime(cell) && (max(id, time, state) == 0 || slices.Contains(strings.Fields(endNames), tabular.Key(cell)) ||
		timeName().MatchString(cell) || copyHeading().MatchString(cell) || timeHeading().MatchString(cell))
}

// isLabel reports whether a row holds words, and no observation.
func (t *top) isLabel(row topRow) bool {
	filled, foreign := row.filled(), t.foreign(row)
	if isNamed(topRow{cells: foreign}) && (t.opt.States != nil || len(foreign) >= len(filled)-count(filled, isTime)) {
		return true
	}
	return len(foreign) == len(filled) && !every(filled, isTime)
}

// takeHeader removes any titles and header from the rows.
func (t *top) takeHeader() error {
	const mostTitles = 30
	for range mostTitles {
		if len(t.rows) < 2 || !t.isTitle(t.rows[0], t.rows[1]) {
			break
		}
		t.note("skipped line %d as a title", t.rows[0].line)
		t.skip, t.rows = t.rows[0].line, t.rows[1:]
	}
	row := t.rows[0]
	is, doubt := t.opt.Header == "yes", false
	if t.opt.Header == "" && t.opt.Columns != nil && !every(t.opt.Columns, func(name string) bool { return name == "" || tabular.IsDigits(name) }) {
		is = true
	} else if t.opt.Header == "" {
		is, doubt = t.isHeader(row)
	}
	switch {
	case doubt && t.opt.States == nil:
		return job.Advise("line %d: %w: %s could be a header or observed states: use %v or %v",
			row.line, ErrAmbiguous, tabular.Quote(row.written), job.Option{Name: "Header", Value: "yes"}, job.Option{Name: "Header", Value: "no"})
	case doubt:
		// To watch from a tick later is harmless, and to make up a step is not.
		t.note("line %d numbers the columns as a header would, so it is not used", row.line)
	case !is:
		return nil
	case t.opt.States == nil && t.opt.Header == "" && !isNamed(row):
		t.note("read line %d as a header", row.line)
	}
	if !doubt && len(t.foreign(row)) > 0 && (len(row.cells) > 1 || isNamed(row) || t.opt.States != nil) {
		t.repeated = row.written
	}
	t.header, t.skip, t.rows = row, row.line, t.rows[1:]
	// R's write.table gives its column of row names no heading.
	if n := len(row.cells); len(t.rows) > 0 && len(t.rows[0].cells) == n+1 && t.rows[0].cells[n] != "" && distinct(t.column(0)) {
		t.header.cells = slices.Insert(row.cells, 0, "")
	}
	t.headings = t.header.cells
	if t.opt.States == nil && t.opt.Header == "" && len(t.rows) > 2 && len(t.foreign(t.rows[0])) > 1 && !slices.ContainsFunc(t.rows[0].cells, isTime) &&
		t.isLabel(t.rows[0]) && !t.isLabel(t.rows[1]) {
		return job.Advise("line %d: %w: %s may be a second header: delete one or, if these are states, use %v",
			t.rows[0].line, ErrAmbiguous, tabular.Quote(t.rows[0].written), job.Option{Name: "Header", Value: "yes"})
	}
	return nil
}

func (t *top) isTitle(row, next topRow) bool {
	filled := row.filled()
	// One heading, over the row numbers of R or pandas and a column of states.
	indexed := len(next.cells) == 2 && slices.Contains([]string{"0", "1", "[1,]"}, next.cells[0]) && (row.cells[0] == "" || len(row.cells) == 1 && t.separator == ' ')
	if indexed || !t.isLabel(row) && len(t.foreign(row)) < len(filled) {
		return false
	}
	opening, _ := utf8.DecodeRuneInString(filled[0])
	isProse := unicode.IsUpper(opening) && len(filled[0]) > 1 && (len(filled) == 1 || t.separator == ' ') || strings.Contains(filled[0], " ") && len(filled) == 1
	return len(filled) == 1 && len(next.filled()) > 1 ||
		t.isLabel(next) && distinct(next.filled()) && (isNamed(next) && (!isNamed(row) || len(filled) < len(next.filled())) || isProse && (len(filled) > 1 || strings.Contains(filled[0], " "))) ||
		isProse && next.breaks > row.breaks && (t.separator != ' ' || len(filled) != len(next.cells) || len(filled) == 1)
}

// areLikeCodes reports whether two cells are as alike as A and B, or s0 and s1.
func areLikeCodes(a, b string) bool {
	return len(a) == len(b) && len(a) < 3 && (a == strings.ToUpper(a)) == (b == strings.ToUpper(b))
}

// isHeader reports whether the first row is a header, or else whether it may be one.
func (t *top) isHeader(row topRow) (is, doubt bool) {
	filled, foreign, known := row.filled(), t.foreign(row), t.opt.States != nil
	if len(t.rows) == 1 {
		return t.isLabel(row) && isNamed(row), false
	}
	next := t.rows[1]
	fits := len(next.cells) == len(row.cells) || len(next.cells) == len(row.cells)+1
	numbered := tabular.IsCounting(filled)
	switch {
	case t.isLabel(row) && (known || isNamed(row)), numbered && row.cells[0] == "" && next.cells[0] != "" && fits:
		return true, false
	case !fits:
		return false, false
	case len(row.cells) == 1 && numbered: // pandas heads a lone column 0
		is = row.written == "0" && (len(foreign) == 1 && !isTime(next.cells[0]) || strings.HasSuffix(next.written, ".0"))
		return is, !is && row.written == "0" && (known || len(foreign) == 1 && 2*len(t.uses) < len(t.rows)+2)
	case len(row.cells) == 1 && t.isLabel(row):
		// A lone word may as well be a state that is never entered again.
		const recurring = 10
		is = len(next.cells) > 1 || isTime(next.cells[0]) || len(tabular.Find(filled, "x v1 value values sequence")) > 0 ||
			len(t.rows) > 2*recurring && len(t.uses)*2 < len(t.rows) && !areLikeCodes(filled[0], next.cells[0]) && !t.isLabel(next)
		return is, !is && (len(filled[0]) > 3 || !t.isLabel(next) && (len(t.rows) > 2*recurring || len(t.rows) > recurring/2 && !areLikeCodes(filled[0], next.cells[0]))) && joiner(t.column(0)) == 0
	case t.isLabel(row):
		is = len(t.rows) > 3 || row.cells[0] == "" || t.opt.Sequences != "" || t.opt.Columns != nil || len(next.cells) > len(row.cells) && isTime(next.cells[0]) ||
			every(filled, periodHeading().MatchString)
		return is, !is && len(t.rows) > 2 && !t.isLabel(next)
	case len(filled) > 1 && len(next.cells) == len(row.cells) && riseEvenly(filled):
		is = len(foreign) > 1
		return is, !is && (len(foreign) > 0 && len(filled) > 2 || numbered && (known || len(filled) > 3 || len(filled) == 3 && t.separator != ' ' || filled[0] == "0"))
	}
	return false, known && len(filled) > 1 && strings.HasPrefix("A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P,Q,R,S,T,U,V,W,X,Y,Z", strings.Join(filled, ","))
}
