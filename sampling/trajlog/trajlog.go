package trajlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// The limits of a log.
const (
	MaxLine     = 1 << 20    // bytes
	MaxUnsorted = 20_000_000 // rows of a long log that is not in order of time
)

// Options describe a log.
type Options struct {
	// States are all the states of the chain. A log cannot tell them: a sampler
	// must know their number before it starts.
	States   []string
	Columns  []string // a long log's id, time and state, if they are unusual: names, or numbers from 1
	Encoding string   // by default UTF-8
	// OneCopy says that only the first trajectory is wanted, so that a long log
	// can be streamed in any order of ids.
	OneCopy bool
}

// absent stands in a row for a copy that was not observed.
const absent = -1

// A layout turns records into rows.
type layout interface {
	// fill sets row to the states at the next time, and returns its first line.
	fill(row []int) (line int, err error)
	// names describes each copy.
	names() []string
}

// A Reader gives the rows of a log.
type Reader struct {
	records *records
	layout  layout
	row     []int
	ticks   int
	err     error
}

// Open reads as much of a log as shows its layout and its number of copies. An
// empty log is not an error: it has no copies and no rows.
func Open(ctx context.Context, source io.Reader, opts Options) (*Reader, error) {
	in, err := newRecords(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	r := &Reader{records: in}
	if r.layout, err = findLayout(in, opts); errors.Is(err, io.EOF) {
		r.err = err
		return r, nil
	}
	if err != nil {
		return nil, err
	}
	r.row = make([]int, len(r.layout.names()))
	return r, nil
}

// Copies is the length of each row.
func (r *Reader) Copies() int { return len(r.row) }

// States are the names in [Options.States], without stray space.
func (r *Reader) States() []string { return slices.Clone(r.records.states) }

// Notes says what has been left out so far, and why.
func (r *Reader) Notes() []string { return slices.Clone(r.records.notes) }

// Next returns the states at the next time, valid until the next call, or io.EOF.
// The log ends where its shortest trajectory does. Any other error names its line.
func (r *Reader) Next() ([]int, error) {
	if r.err != nil {
		return nil, r.err
	}
	line, err := r.layout.fill(r.row)
	if err == nil && slices.Contains(r.row, absent) {
		err = r.endOrGap(line)
	}
	if r.err = err; err != nil {
		return nil, err
	}
	r.ticks++
	return r.row, nil
}

// Ticks is the number of steps from row to row so far.
func (r *Reader) Ticks() int { return max(0, r.ticks-1) }

// endOrGap reads on from a row that lacks a copy, to see whether that copy returns.
func (r *Reader) endOrGap(line int) error {
	names, first := r.layout.names(), slices.Clone(r.row)
	unused := slices.Max(first) != absent
	for {
		later, err := r.layout.fill(r.row)
		if errors.Is(err, io.EOF) && unused {
			r.records.note("%s ends before line %d, so nothing from that time on is used", names[slices.Index(first, absent)], line)
		}
		if err != nil {
			return err
		}
		for c, state := range r.row {
			if state != absent && first[c] == absent {
				return fmt.Errorf("line %d: a gap in time: %s has no state at the time of this line, but has one on line %d", line, names[c], later)
			}
			unused = unused || state != absent
		}
	}
}
