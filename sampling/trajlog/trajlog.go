package trajlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/series"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/sampling"
)

// The limits of a log.
const (
	MaxLine     = series.MaxLine     // bytes
	MaxUnsorted = series.MaxUnsorted // states, in a log that is not in order of time
)

// The reasons for which a log is refused.
var (
	ErrAmbiguous    = series.ErrAmbiguous // an option says which way to read it
	ErrMalformed    = series.ErrMalformed
	ErrMissing      = series.ErrMissing // a state, within a trajectory
	ErrUneven       = series.ErrUneven  // the times
	ErrUnknownState = series.ErrUnknownState
	ErrTooLarge     = job.ErrTooLarge
)

// Options describe a log.
type Options struct {
	// States are all the states of the chain. A log cannot tell them: a sampler
	// must know their number before it starts.
	States       []string
	Columns      []string // id, time and one or more of states, if they are unusual: names, or numbers from 1
	Sequences    string   // "columns", to confirm that time runs down
	Header       string   // "yes" or "no"
	Missing      []string // marks of a missing value, besides blanks and NA
	CutAtMissing bool     // a missing value is a break, and no error
	Encoding     string   // by default UTF-8
	// OneCopy says that one trajectory will do, so that a long log can be streamed
	// in any order of ids.
	OneCopy bool
}

// A Reader gives the rows of a log. It is a [sampling.Recording].
type Reader struct {
	log     *series.Reader
	oneCopy bool
	slots   []int       // of each id in a row, counting from 1; the ids are those of the first time
	ahead   *series.Row // the first of the next time
	row     []int
	block   []int // whole rows that follow it, from at on
	at      int
	line    int
	follows bool // every copy in the row has a state one step before
	waiting bool // the row comes after the break that was just given
	rows    int
	ticks   int
	short   int // the first line, since the last whole row, that lacks some copy
	err     error
}

// Open reads as much of a log as shows its layout and its number of copies. An
// empty log is not an error: it has no copies and no rows.
func Open(ctx context.Context, source io.Reader, opts Options) (*Reader, error) {
	if len(opts.States) == 0 {
		return nil, job.Advise("%v must list every state of the chain, which a log cannot tell", job.Option{Name: "States"})
	}
	log, err := series.Open(ctx, source, series.Options{
		States: opts.States, OneID: opts.OneCopy, Columns: opts.Columns, Sequences: opts.Sequences,
		Header: opts.Header, Missing: opts.Missing, CutAtMissing: opts.CutAtMissing, Encoding: opts.Encoding,
	})
	if err != nil {
		return nil, err
	}
	r := &Reader{log: log, oneCopy: opts.OneCopy, block: make([]int, 0, 1024+2*log.Width())}
	for first := (series.Row{}); len(r.row) == 0 || len(log.IDs()) > 0; {
		if r.ahead, r.err = log.Next(); r.err != nil || len(r.row) > 0 && !r.ahead.IsAt(&first) {
			break
		}
		first, r.line, r.row = *r.ahead, r.ahead.Line, append(r.row, r.ahead.States...)
		r.slots = append(r.slots, make([]int, max(0, first.ID+1-len(r.slots)))...)
		r.slots[first.ID] = len(r.row)
	}
	if r.err != nil && !errors.Is(r.err, io.EOF) {
		return nil, r.err
	}
	if len(log.IDs()) > 0 && log.Width() > 1 {
		return nil, job.Advise("with an id, %v takes one column of states", job.Option{Name: "Columns"})
	}
	const many = 16
	if log.MayBeTurned() && len(r.row) > max(many, len(opts.States)) {
		return nil, job.Advise("%w: the log has no header, and its first column could hold %d ids or as many times: give the places of ID,TIME,STATE, as in %v",
			ErrAmbiguous, len(r.row), job.Option{Name: "Columns", Value: "1,2,3"})
	}
	if r.waiting = len(r.row) > 0 && !slices.Contains(r.row, series.Absent); r.waiting {
		r.rows = 1
	}
	return r, nil
}

// Copies is the length of each row.
func (r *Reader) Copies() int { return len(r.row) }

// States are the names in [Options.States], without stray space.
func (r *Reader) States() []string { return slices.Clone(r.log.States()) }

// Ticks is the number of steps from row to row so far.
func (r *Reader) Ticks() int { return r.ticks }

// Notes says what has been left out so far, and why.
func (r *Reader) Notes() []string {
	if r.short > 0 && errors.Is(r.err, io.EOF) {
		return append(r.log.Notes(), fmt.Sprintf("a trajectory ends before line %d, so nothing from that time on is used", r.short))
	}
	return r.log.Notes()
}

// Next returns the states at the next time, valid until the next call, or io.EOF.
// It skips a time that lacks some copy. Before a row that is not one step after the
// last it returns [sampling.ErrBreak], and may be called again.
func (r *Reader) Next() ([]int, error) {
	if r.at+len(r.row) > len(r.block) || len(r.block) == 0 {
		return r.next()
	}
	r.at, r.ticks = r.at+len(r.row), r.ticks+1
	return r.block[r.at-len(r.row) : r.at : r.at], nil
}

func (r *Reader) next() ([]int, error) {
	if r.waiting {
		r.waiting = false
		return r.row, nil
	}
	if r.at, r.block = 0, r.block[:0]; r.err == nil {
		if r.block = r.log.Plain(r.block); len(r.block) > 0 {
			return r.Next()
		}
	}
	for r.err == nil {
		if len(r.log.IDs()) > 0 {
			r.err = r.gather()
		} else if r.ahead, r.err = r.log.Next(); r.err == nil {
			r.row, r.line, r.follows = r.ahead.States, r.ahead.Line, r.ahead.Follows
		}
		switch {
		case r.err != nil:
		case slices.Contains(r.row, series.Absent):
			if r.short == 0 && r.rows > 0 {
				r.short = r.line
			}
		case r.rows > 0 && (!r.follows || r.short > 0):
			r.rows, r.short, r.waiting = r.rows+1, 0, true
			return nil, sampling.ErrBreak
		default:
			r.rows, r.ticks = r.rows+1, r.ticks+min(r.rows, 1)
			return r.row, nil
		}
	}
	return nil, r.err
}

// gather fills the row from the lines of one time. It stops once it has every copy,
// so that a pipe need not show the next time first.
func (r *Reader) gather() (err error) {
	for c := range r.row {
		r.row[c] = series.Absent
	}
	var first series.Row
	for seen := 0; seen < len(r.row); r.ahead = nil {
		if r.ahead == nil {
			if r.ahead, err = r.log.Next(); err != nil {
				if seen > 0 && r.short == 0 {
					r.short = r.line
				}
				return err
			}
		}
		line := r.ahead
		if line.ID >= len(r.slots) || r.slots[line.ID] == 0 {
			if r.oneCopy {
				continue
			}
			return fmt.Errorf("line %d: %w: the trajectory %s is missing at the log's first time: all must begin together, and a log that begins in order of time must keep to it",
				line.Line, ErrUneven, tabular.Quote(r.log.IDs()[line.ID]))
		}
		if seen == 0 {
			first.Time, first.Run, r.line, r.follows = line.Time, line.Run, line.Line, true
		} else if !line.IsAt(&first) {
			return nil
		}
		r.row[r.slots[line.ID]-1], r.follows, seen = line.States[0], r.follows && line.Follows, seen+1
	}
	return nil
}
