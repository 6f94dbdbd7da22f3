package chainfile

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
)

var (
	// ErrUnreadable is wrapped by Read's refusal of a file that is damaged or ambiguous.
	// Weights that make no chain are refused later, with chain.ErrInvalid.
	ErrUnreadable = errors.New("the file cannot be understood")
	// ErrTooLarge is wrapped instead if the file is past a limit.
	ErrTooLarge = job.ErrTooLarge
)

// An OptionError is a refusal that one of the Options would settle, and lists them.
type OptionError = job.OptionError

// A refusal is an error of a named kind, which its message does not repeat.
type refusal struct{ cause, kind error }

func (r refusal) Error() string   { return r.cause.Error() }
func (r refusal) Unwrap() []error { return []error{r.cause, r.kind} }

// A File is a graph as it was written.
type File struct {
	// States are in the order of a table's rows. Elsewhere they are in order of
	// first mention, or in numerical order if all are whole numbers.
	States []string
	// Undirected says that every edge runs both ways, with one weight.
	Undirected bool
	// Notes tell the user of each choice made in reading.
	Notes []string

	entries  []entry // an undirected edge is here once
	numbers  *numbers
	opt      Options
	style    style
	declared string // what the file itself says that its numbers are
	dense    bool   // every entry was written, and the zeros are not kept
}

// An entry is an edge and where it was written. It has no pointers, so that a
// large table costs the collector nothing.
type entry struct {
	from, to int32
	at       place
	weight
}

func (e entry) reversed() entry {
	e.from, e.to = e.to, e.from
	return e
}

// refuse starts an error with the file's name, and gives it a kind if it has none.
func (f *File) refuse(ctx context.Context, err, kind error) error {
	if !errors.Is(err, ErrTooLarge) && ctx.Err() == nil {
		err = refusal{err, kind}
	}
	if f.opt.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", f.opt.Name, err)
}

// A place is where a cell is. Both count from 1, and columns count cells.
type place struct{ line, column int32 }

// A style is how a format's users name a place.
type style int

const (
	byLine style = iota
	byRow        // an array, which may be all on one line
	byCell       // a workbook
)

func (s style) line(n int32) string {
	if s == byLine {
		return fmt.Sprintf("line %d", n)
	}
	return fmt.Sprintf("row %d", n)
}

func (s style) place(at place) string {
	where := fmt.Sprintf("%s, column %d", s.line(at.line), at.column)
	if cell, err := excelize.CoordinatesToCellName(int(at.column), int(at.line)); s == byCell && err == nil {
		where += " (cell " + cell + ")"
	}
	return where
}

// where names an edge by its place, if its format tells us that, and its ends.
func (f *File) where(e entry) string {
	ends := fmt.Sprintf("from %s to %s", f.States[e.from], f.States[e.to])
	if e.at.line == 0 {
		return "the edge " + ends
	}
	return f.style.place(e.at) + ", " + ends
}

// A reader builds a File.
type reader struct {
	ctx     context.Context
	opt     Options
	file    *File
	index   map[string]int32  // of each state, counting from 1
	small   []int32           // the same, and quicker, for those named by small numbers
	listed  bool              // a directive named the states, so they are just as it says
	exactly map[string]string // the fractions that directives give for printed decimals
	numbers *numbers
}

func newReader(ctx context.Context, opt Options) *reader {
	f := &File{opt: opt, numbers: newNumbers(opt.Decimal)}
	return &reader{ctx: ctx, opt: opt, file: f, index: map[string]int32{}, exactly: map[string]string{}, numbers: f.numbers}
}

func (r *reader) note(format string, args ...any) {
	r.file.Notes = append(r.file.Notes, fmt.Sprintf(format, args...))
}

// errorAt is an error about one cell.
func (r *reader) errorAt(at place, format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.file.style.place(at), job.Advise(format, args...))
}

// state returns the index of a state, which it adds if the name is new.
func (r *reader) state(name string) (int, error) {
	name = tabular.StateName(name)
	w, small := scanShort(name)
	var after int32
	if small = small && w.form == asInteger && w.digits <= 2*MaxStates && (name[0] > '0' || name == "0"); !small {
		after = r.index[name]
	} else if int(w.digits) < len(r.small) {
		after = r.small[w.digits]
	}
	if after > 0 {
		return int(after - 1), nil
	}
	if len(r.file.States) == MaxStates {
		return 0, job.Limit("there are more states than the limit of %d", MaxStates)
	}
	r.file.States = append(r.file.States, name)
	if after = int32(len(r.file.States)); small {
		r.small = append(r.small, make([]int32, max(0, int(w.digits)+1-len(r.small)))...)
		r.small[w.digits] = after
	} else {
		r.index[name] = after
	}
	return int(after - 1), nil
}

// stateAt is state for a cell, which must not be missing.
func (r *reader) stateAt(name string, at place) (int, error) {
	known := len(r.file.States)
	switch i, err := r.state(name); {
	case i < known || name != "" && (!tabular.IsMissing(name) || slices.Contains(r.opt.Missing, "none")):
		return i, err
	case name == "":
		return 0, r.errorAt(at, "the state is missing")
	}
	return 0, r.errorAt(at, "%s marks a missing state, or a total: delete the row or, if it is a state, use %v", name, use("Missing", "none"))
}

// endsAt gives the states in two columns of a row.
func (r *reader) endsAt(line row, first, second int) (from, to int, err error) {
	if from, err = r.stateAt(line.cell(first), line.place(first)); err == nil {
		to, err = r.stateAt(line.cell(second), line.place(second))
	}
	return from, to, err
}

// numbered names n states by counting from first.
func numbered(n, first int) []string { return mapped(upTo(first, first+n), strconv.Itoa) }

var errTooManyEdges = job.Limit("there are more edges than the limit of %d", MaxEdges)

// add records an edge with the weight written in a cell; "" is no weight.
func (r *reader) add(from, to int, cell string, at place) (err error) {
	f, e := r.file, entry{from: int32(from), to: int32(to), at: at}
	if e.weight, err = r.numbers.parse(r.ctx, cell); err == nil && from != to && e.sign < 0 {
		err = r.numbers.errNegative(e.weight)
	}
	switch n := len(f.entries); {
	case err != nil:
		return fmt.Errorf("%s: %w", f.where(e), err)
	case f.dense && e.isZero():
		return nil
	case !f.dense && n == MaxEdges:
		return errTooManyEdges
	case n == cap(f.entries):
		f.entries = slices.Grow(f.entries, n) // append alone would copy a long list five times over
	case n%4096 == 0:
		err = r.ctx.Err()
	}
	f.entries = append(f.entries, e)
	return err
}

// addEdge is add for an edge that may run both ways, among others that do not.
func (r *reader) addEdge(from, to int, bothWays bool, cell string, at place) error {
	err := r.add(from, to, cell, at)
	if err == nil && bothWays && from != to {
		return r.add(to, from, cell, at)
	}
	return err
}
