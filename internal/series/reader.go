package series

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// The reasons for which a text is refused, besides a limit.
var (
	ErrAmbiguous    = errors.New("ambiguous")
	ErrMalformed    = tabular.ErrMalformed
	ErrMissing      = errors.New("a state is missing")
	ErrUneven       = errors.New("bad times")
	ErrUnknownState = errors.New("unknown state")
)

// MaxNames is the limit on states, and ten times that the limit on ids.
const MaxNames = 1_000_000

// Options say what a text does not. Each may be left zero.
type Options struct {
	// States, if they are given, make the text a log to be watched: no other state is
	// allowed, time runs down, all ids move together, and little is read ahead.
	States       []string
	OneID        bool     // a log may have one id, or have the others after it
	Columns      []string // STATE, or ID,TIME,STATE,…: headings, or numbers from 1
	Sequences    string   // "rows" or "columns"
	Header       string   // "yes" or "no"
	Missing      []string // more marks of a missing value; "none" says that there are no others, not even NA
	CutAtMissing bool
	Encoding     string
	Separator    byte // if the text was made from cells
}

// A Row is what one id shows at one time.
type Row struct {
	Line, Column int // of its first state; the column counts from 0
	ID           int
	Run          int // how often the id's times have begun again
	Time         float64
	States       []int // one for each column of states, or Absent
	From         []int // those one step before, or Absent
	Follows      bool  // there is such a step

	part int // rows with different parts have a break between them
}

// IsAt reports whether two rows have the same time.
func (r *Row) IsAt(other *Row) bool { return r.Time == other.Time && r.Run == other.Run }

// A Reader gives the rows of a text in order.
type Reader struct {
	*scanner
	layout
	order
	opt         Options
	states, ids names
	clock       clock
	headings    []string
	repeated    string   // the header as written, if that cannot be a row
	skip        int      // the last line above the rows
	nested      bool     // a state cut short may be another
	next        int      // the column, along a line
	lastHeader  int      // the part that a repeated header began
	marks       []string // such as NA, that have been taken for missing values
	row         Row
	notes       []string
}

// Open reads as much of a text as shows its layout. An empty one has no rows.
func Open(ctx context.Context, source io.Reader, opt Options) (*Reader, error) {
	r := &Reader{opt: opt, states: names{index: map[string]int{}}, ids: names{index: map[string]int{}}}
	if err := r.takeOptions(); err != nil {
		return nil, err
	}
	decoded, err := tabular.Transcode(bufio.NewReaderSize(heeding{source, ctx}, 1<<16), opt.Encoding)
	if err != nil {
		return nil, err
	}
	start, whole, rest, err := r.readStart(decoded)
	if err != nil {
		return nil, err
	}
	if bytes.Count(start, []byte("\r")) > 2*bytes.Count(start, []byte("\n")) { // an old Mac's line ends
		start, rest = bytes.ReplaceAll(start, []byte("\r"), []byte("\n")), replacing(rest, '\r', '\n')
	}
	d := findDialect(string(start), r.opt)
	r.scanner = newScanner(d.plain(io.MultiReader(bytes.NewReader(start), rest)), d, MaxLine)
	t := r.readTop(start, whole)
	if len(t.rows) > 0 {
		err = t.findLayout()
	}
	if len(t.rows) == 0 && err == nil && !whole {
		err = job.Limit("no row begins within the first %d bytes", MaxLine)
	} else if len(t.rows) == 0 {
		r.across, r.columns, r.id, r.time = true, nil, -1, -1
	}
	if r.id >= 0 && r.time < 0 && r.opt.States != nil && err == nil {
		err = nameThem(max(r.skip, 1), "%s tells trajectories apart, but which column is the time?", r.describe(r.id))
	}
	if r.row.States = make([]int, r.Width()); err == nil && r.time >= 0 {
		err = r.lookAhead()
	}
	return r, err
}

// heeding reads until its context ends.
type heeding struct {
	io.Reader
	ctx context.Context
}

func (h heeding) Read(p []byte) (int, error) {
	if err := h.ctx.Err(); err != nil {
		return 0, err
	}
	return h.Reader.Read(p)
}

func (r *Reader) takeOptions() error {
	if err := cmp.Or(tabular.Choice("Header", r.opt.Header, "yes", "no"), tabular.Choice("Sequences", r.opt.Sequences, "rows", "columns")); err != nil {
		return err
	}
	for _, given := range r.opt.States {
		name := tabular.StateName(tabular.Clean(given))
		if name == "" || r.isState(name) {
			return fmt.Errorf("the state %q is empty or given twice", given)
		}
		r.states.add(name)
	}
	for _, mark := range r.opt.Missing {
		if name := tabular.StateName(tabular.Clean(mark)); name != "none" && !r.isState(name) {
			r.states.index[name] = Absent
		}
	}
	if len(r.opt.Columns) == 0 {
		r.opt.Columns = nil
	}
	r.opt.States, r.nested = slices.Clone(r.states.list), isNested(r.states.list)
	return nil
}

// readStart takes the lines that decide the layout: few of a log, which may be slow
// to come, but more than it has columns.
func (r *Reader) readStart(text io.Reader) (start []byte, whole bool, rest io.Reader, err error) {
	lines, enough := bufio.NewReaderSize(text, 1<<12), 1000
	if r.opt.States != nil {
		enough = 40
	}
	for n, widest := 0, 0; n < enough+widest && len(start) < MaxLine; {
		line, err := lines.ReadSlice('\n')
		if start = append(start, line...); err == nil && len(bytes.Trim(line, ",; \t\r\n")) > 0 && !tabular.IsComment(string(line)) {
			n, widest = n+1, max(widest, min(len(line)/2, 1+len(bytes.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",; \t", r) }))))
		} else if whole = errors.Is(err, io.EOF); whole {
			break
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, false, nil, err
		}
	}
	if err := tabular.CheckText(start); err != nil {
		return nil, false, nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return start, whole, lines, nil
}

// Width is the number of states in a row.
func (r *Reader) Width() int {
	if r.across {
		return 1
	}
	return len(r.columns)
}

// States names the states met so far, or those given.
func (r *Reader) States() []string { return r.states.list }

// IDs names the ids met so far. It is empty if no column holds any.
func (r *Reader) IDs() []string { return r.ids.list }

// MayBeTurned reports whether the ids, which no header named, could as well be times.
func (r *Reader) MayBeTurned() bool { return r.bare && every(r.ids.list, isTime) }

// Notes says what has been chosen or left out so far.
func (r *Reader) Notes() []string { return append(slices.Clone(r.notes), r.breakNotes()...) }

func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *Reader) isState(name string) bool {
	state, ok := r.states.index[name]
	return ok && state != Absent
}

// read sets r.row to the next row as it is written.
func (r *Reader) read() error {
	if r.across {
		return r.readAlong()
	}
	if err := r.advance(); err != nil {
		return err
	}
	if r.partial {
		return job.Limit("line %d is longer than the limit of %d bytes", r.line, MaxLine)
	}
	err := r.readDown()
	// Keeping a log's last line only if it ends in certain states would bias the last step.
	if r.opt.States != nil && r.isCut() {
		last := r.text(max(0, len(r.cells)-1))
		if err == nil && r.nested && r.isState(last) || err != nil && (len(r.cells) < r.width ||
			slices.ContainsFunc(r.opt.States, func(name string) bool {
				return len(name) > len(last) && strings.HasPrefix(name, strings.TrimPrefix(last, `"`))
			})) {
			r.note("line %d has no line break, and may be cut short, so it is not used", r.line)
			return io.EOF
		}
	}
	return err
}

// advance passes over the top, and any repeat of the header.
func (r *Reader) advance() error {
	for {
		if err := r.scan(); err != nil {
			return err
		}
		if r.repeated != "" && string(r.written()) == r.repeated {
			r.breaks++
			r.lastHeader = r.breaks
		} else if r.line > r.skip {
			return nil
		}
	}
}

func (r *Reader) readDown() (err error) {
	if len(r.cells) != r.width || len(r.empty) > 0 {
		if err := r.checkWidth(); err != nil {
			return err
		}
	}
	row := &r.row
	row.Line, row.Column, row.part = r.line, r.columns[0], r.breaks
	for c, j := range r.columns {
		state, ok := r.states.find(r.cell(j))
		if !ok {
			if state, err = r.newState(j); err != nil {
				return err
			}
		}
		row.States[c] = state
	}
	ok := false
	if r.id >= 0 {
		if row.ID, ok = r.ids.find(r.cell(r.id)); !ok {
			name := tabular.StateName(r.text(r.id))
			if r.isMissing(name) && name != "NA" { // which may be Namibia
				return fmt.Errorf("line %d, column %d: %w: the id is missing", r.line, r.id+1, ErrMalformed)
			} else if len(r.ids.list) == 10*MaxNames {
				return job.Limit("there are more ids than the limit of %d", 10*MaxNames)
			}
			row.ID = r.ids.add(name)
			r.ids.spell(r.cell(r.id), row.ID)
		}
	}
	if r.time < 0 {
		return nil
	}
	if row.Time, ok = wholeNumber(r.cell(r.time)); !ok || r.clock.layout != "" {
		if row.Time, ok = r.clock.parse(r.text(r.time)); !ok {
			return job.Advise("line %d, column %d: %w: %s is not a number or a date such as 2024-01-31; %w", r.line, r.time+1, ErrUneven, tabular.Quote(r.text(r.time)), errFileOrder)
		}
	}
	r.findRun(row)
	return nil
}

var errFileOrder = job.Advise("to take the rows in the order of the file, leave the time out, as in %v", job.Option{Name: "Columns", Value: "ID,,STATE"})

// checkWidth refuses a cell that is in no column, and words that may have slid into another.
func (r *Reader) checkWidth() error {
	for j := range r.cells {
		if (j >= r.width || slices.Contains(r.empty, j)) && r.text(j) != "" {
			return fmt.Errorf("line %d, column %d: %w: %s is outside the columns that the first rows have", r.line, j+1, ErrMalformed, tabular.Quote(r.text(j)))
		}
	}
	if r.separator == ' ' && len(r.cells) < r.width && !r.across {
		return fmt.Errorf("line %d: %w: it has %d of %d cells, and spaces do not show which is missing: write NA there", r.line, ErrMalformed, len(r.cells), r.width)
	}
	return nil
}

// readAlong gives the next cell of a line as a row.
func (r *Reader) readAlong() (err error) {
	for r.next == 0 || r.columns == nil && r.next > len(r.cells) || r.columns != nil && r.next > len(r.columns) {
		if err := r.advance(); err != nil {
			return err
		}
		if r.next = 1; r.before == 0 {
			if r.next += r.first; !r.printed || r.text(0) == "[1]" {
				r.row.part++
			}
		}
		if r.columns != nil && r.partial {
			return job.Limit("line %d is longer than the limit of %d bytes", r.line, MaxLine)
		} else if r.columns != nil {
			if err := r.checkWidth(); err != nil {
				return err
			}
		}
	}
	j := r.next - 1
	if r.next++; r.columns != nil {
		j = r.columns[j]
	}
	state, ok := r.states.find(r.cell(j))
	if !ok {
		state, err = r.newState(j)
	}
	r.row.Line, r.row.Column, r.row.States[0] = r.line, r.before+j, state
	return err
}

// newState reads a cell in a spelling that has not been met.
func (r *Reader) newState(j int) (int, error) {
	if bytes.ContainsRune(r.cell(j), utf8.RuneError) {
		return 0, job.Advise("line %d: %w: it is not UTF-8 text: name its encoding, as in %v", r.line, ErrMalformed, job.Option{Name: "Encoding", Value: "windows-1252"})
	}
	name := tabular.StateName(words.FromCell(r.text(j)))
	state, ok := r.states.index[name]
	switch {
	case ok:
	case r.isMissing(name):
		if state = Absent; isWordForMissing(name) && !slices.Contains(r.marks, name) {
			r.marks = append(r.marks, name)
		}
	case r.opt.States != nil:
		return 0, job.Advise("line %d, column %d: %w %s: %v gives %s", r.line, r.before+j+1, ErrUnknownState, tabular.Quote(name), job.Option{Name: "States"}, words.List(r.states.list))
	case len(r.states.list) == MaxNames:
		return 0, job.Limit("there are more states than the limit of %d", MaxNames)
	default:
		state = r.states.add(name)
	}
	r.states.spell(r.cell(j), state)
	return state, nil
}
