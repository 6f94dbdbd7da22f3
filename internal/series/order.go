package series

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
)

// MaxUnsorted is the limit on the states in a text that is not in order of time.
const MaxUnsorted = 20_000_000

// order puts rows in order of time, and links each to the one before.
type order struct {
	queue  []queued // read ahead
	queued []int32  // their states, in the order of the text
	stop   error    // what ended the reading ahead
	step   float64

	begun, linked []track // by id: as far as has been read, and as far as has been given
	last          []int   // the states that each id has been given in
	holes         map[int]place
	gaps, cuts    tally
}

type queued struct {
	time                float64
	line, id, run, cell int32
}

type track struct {
	first, time     float64
	line, part, run int // the line is 0 before the id's first row
}

type place struct{ line, column int }

func (p place) String() string { return fmt.Sprintf("line %d, column %d", p.line, p.column+1) }

// A tally counts breaks of one kind.
type tally struct{ n, firstLine int }

func (t *tally) add(line int) { t.n, t.firstLine = t.n+1, cmp.Or(t.firstLine, line) }

func trackOf(tracks *[]track, id int) *track {
	for len(*tracks) <= id {
		*tracks = append(*tracks, track{})
	}
	return &(*tracks)[id]
}

// findRun sees where an id's times begin again, as when logs are joined end to end.
func (r *Reader) findRun(row *Row) {
	t := trackOf(&r.begun, row.ID)
	if t.line == 0 {
		t.first = row.Time
	} else if t.part != row.part && (row.Time == t.first || t.part < r.lastHeader && row.Time <= t.time) {
		t.run++
	}
	t.time, t.line, t.part, row.Run = row.Time, row.Line, row.part, t.run
}

func inOrder(a, b queued) int {
	return cmp.Or(cmp.Compare(a.run, b.run), cmp.Compare(a.time, b.time))
}

// lookAhead finds the usual step from the first rows. If those are out of order,
// it reads all the others too, and sorts them.
func (r *Reader) lookAhead() error {
	isLog, enough := r.opt.States != nil, 1<<19/r.Width()
	if isLog {
		enough = 32
	}
	var latest []queued // by id
	sorted := true
	// A log's first id may be all that is in order.
	for !sorted || len(r.queue) < enough+2*len(r.ids.list) && (isLog || len(r.queue) < enough) || isLog && len(r.ids.list) == 1 && !r.opt.OneID {
		if r.stop = r.read(); r.stop != nil {
			break
		}
		if len(r.queued) >= MaxUnsorted {
			return job.Limit("the rows are not in order of time, and have over %d states: sort them by time, and they may have any number", MaxUnsorted)
		}
		q := queued{r.row.Time, int32(r.row.Line), int32(r.row.ID), int32(r.row.Run), int32(len(r.queued))}
		if r.row.ID == len(latest) {
			latest = append(latest, q)
		}
		sorted = sorted && inOrder(latest[q.id], q) <= 0 && (!isLog || len(r.queue) == 0 || inOrder(r.queue[len(r.queue)-1], q) <= 0)
		latest[q.id], r.queue = q, append(r.queue, q)
		for _, state := range r.row.States {
			r.queued = append(r.queued, int32(state))
		}
	}
	if r.stop != nil && !errors.Is(r.stop, io.EOF) {
		return r.stop
	}
	if !sorted {
		slices.SortFunc(r.queue, func(a, b queued) int {
			if a.run == b.run && a.time != b.time {
				return cmp.Compare(a.time, b.time)
			}
			return cmp.Or(int(a.run-b.run), int(a.line-b.line))
		})
	}
	var steps []float64
	clear(latest)
	for _, q := range r.queue {
		if before := latest[q.id]; before.line > 0 && before.run == q.run && len(steps) < 1<<16 {
			steps = append(steps, q.time-before.time)
		}
		latest[q.id] = q
	}
	if slices.Sort(steps); len(steps) > 0 {
		r.step = steps[(len(steps)-1)/2]
	}
	return nil
}

// Next returns the next row, valid until the next call, or io.EOF.
func (r *Reader) Next() (*Row, error) {
	row := &r.row
	if len(r.queue) > 0 {
		q := r.queue[0]
		row.Time, row.Line, row.ID, row.Run, r.queue = q.time, int(q.line), int(q.id), int(q.run), r.queue[1:]
		for c := range row.States {
			row.States[c] = int(r.queued[int(q.cell)+c])
		}
	} else if r.stop != nil {
		return nil, r.stop
	} else if err := r.read(); err != nil {
		return nil, err
	}
	t := trackOf(&r.linked, row.ID)
	if row.Follows = t.line != 0 && t.part == row.part; r.time >= 0 {
		if err := r.followInTime(t); err != nil {
			return nil, err
		}
	}
	if !row.Follows && t.line != 0 && !r.across {
		r.gaps.add(row.Line)
	}
	t.time, t.line, t.part, t.run = row.Time, row.Line, row.part, row.Run
	return row, r.link()
}

func (r *Reader) followInTime(t *track) error {
	row := &r.row
	if row.Follows = t.line != 0 && t.run == row.Run; !row.Follows {
		return nil
	}
	step := row.Time - t.time
	switch {
	case step == r.step && step > 0:
	case step == 0:
		return job.Advise("line %d, column %d: %w: this one is repeated from line %d: keep runs apart by a blank line or, if a column tells them apart, name it in %v",
			row.Line, r.time+1, ErrUneven, t.line, byName)
	case step < 0:
		return fmt.Errorf("line %d: %w: they go back here, after the first rows were in order: sort the rows by time", row.Line, ErrUneven)
	case r.step == 0:
		r.step = step
	case step < r.step*(1-r.clock.slack()):
		return job.Advise("line %d: %w: they are unevenly spaced, moving by %.9g here but mostly by %.9g; %w", row.Line, ErrUneven, step, r.step, errFileOrder)
	default:
		row.Follows = step <= r.step*(1+r.clock.slack())
	}
	return nil
}

// link sets the row's From, and holds it to the rule for missing values.
func (r *Reader) link() error {
	row, width := &r.row, len(r.row.States)
	for len(r.last) < (row.ID+1)*width {
		r.last = append(r.last, Absent)
	}
	if row.From == nil {
		row.From, r.holes = make([]int, width), map[int]place{}
	}
	first := row.ID * width
	last, froms := r.last[first:][:width], row.From[:width]
	for c, state := range row.States {
		from := last[c]
		if !row.Follows {
			from = Absent
			delete(r.holes, first+c)
		}
		if last[c], froms[c] = state, from; state^from >= 0 {
			continue
		}
		hole, resumes := r.holes[first+c]
		switch {
		case state == Absent && r.across:
			r.holes[first+c] = place{row.Line, row.Column}
		case state == Absent:
			r.holes[first+c] = place{row.Line, r.columns[c]}
		case resumes && !r.opt.CutAtMissing:
			err := job.Advise("%v: %w within a sequence: %v cuts it there, which is sound unless states go missing because of what they are", hole, ErrMissing, job.Option{Name: "CutAtMissing"})
			if len(r.marks) == 1 && r.opt.States == nil {
				return job.Advise("%w; if %s is a state, use %v", err, r.marks[0], r.noOtherMarks(r.marks[0]))
			}
			return err
		case resumes:
			r.cuts.add(hole.line)
		}
	}
	return nil
}

func (r *Reader) breakNotes() (notes []string) {
	if r.gaps.n > 0 {
		what := words.Count(r.gaps.n, "break", "breaks")
		if r.time >= 0 {
			what = words.Count(r.gaps.n, "gap", "gaps") + " in the times"
		}
		notes = append(notes, fmt.Sprintf("took no step across %s, the first before line %d", what, r.gaps.firstLine))
	}
	if r.cuts.n > 0 {
		notes = append(notes, fmt.Sprintf("cut at %s, the first on line %d", words.Count(r.cuts.n, "missing value", "missing values"), r.cuts.firstLine))
	}
	return notes
}
