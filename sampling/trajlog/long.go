package trajlog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
)

// An observation is one line of a long log.
type observation struct {
	time        float64
	line        int
	copy, state int32
}

// long is a log with the columns id, time and state. The copies are the ids
// present at its first time, in the order in which they first appear.
type long struct {
	in                   *records
	id, time, state      int // their columns
	ids                  []string
	index                map[string]int32
	copies               int
	firstOnly, exhausted bool
	queue                []observation // read, and not yet used
	clock                clock
}

func newLong(in *records, id, time, state int, oneCopy bool) (*long, error) {
	l := &long{in: in, id: id, time: time, state: state, index: map[string]int32{}, firstOnly: oneCopy}
	// Read the first time, and one line more.
	for !l.exhausted && (len(l.queue) == 0 || l.queue[len(l.queue)-1].time == l.queue[0].time) {
		if err := l.enqueue(); err != nil {
			return nil, err
		}
	}
	if len(l.queue) == 0 {
		return nil, io.EOF
	}
	l.copies = len(l.ids)
	last := l.queue[len(l.queue)-1]
	inOrder := last.time > l.queue[0].time && l.copies == len(l.queue)-1 && (l.copies > 1 || oneCopy)
	if inOrder {
		return l, nil
	}
	for !l.exhausted {
		if err := l.enqueue(); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(l.queue, func(a, b observation) int { return cmp.Or(cmp.Compare(a.time, b.time), a.line-b.line) })
	l.copies = len(l.ids)
	present := make([]bool, l.copies)
	for _, o := range l.queue {
		if !present[o.copy] && o.time != l.queue[0].time {
			return nil, l.lateStart(o)
		}
		present[o.copy] = true
	}
	return l, nil
}

func (l *long) lateStart(o observation) error {
	return fmt.Errorf("line %d: the trajectory %s is missing at the log's first time: all must begin together, and a log that begins in order of time must keep to it",
		o.line, tabular.Quote(l.ids[o.copy]))
}

func (l *long) names() (names []string) {
	for _, id := range l.ids[:l.copies] {
		names = append(names, "the trajectory "+tabular.Quote(id))
	}
	return names
}

// enqueue reads one more observation, or finds that the log is exhausted.
func (l *long) enqueue() error {
	if len(l.queue) == MaxUnsorted {
		return job.Limit("the log is not in order of time and has over %d rows: sort it by time, and it can be of any length", MaxUnsorted)
	}
	o, err := l.read()
	if err == nil {
		l.queue = append(l.queue, o)
	}
	if l.exhausted = errors.Is(err, io.EOF); l.exhausted {
		return nil
	}
	return err
}

func (l *long) read() (observation, error) {
	for {
		rec, err := l.in.next()
		if err != nil {
			return observation{}, err
		}
		if !slices.ContainsFunc(rec.cells, isFilled) {
			continue
		}
		if len(rec.cells) <= max(l.id, l.time, l.state) || isBlank(rec.cells[l.id]) {
			if rec.last {
				l.in.note("line %d is cut short, so it is not used", rec.line)
				return observation{}, io.EOF
			}
			return observation{}, fmt.Errorf("line %d lacks its id, time or state", rec.line)
		}
		state, err := l.in.state(rec, l.state)
		if err != nil {
			return observation{}, err
		}
		id := tabular.StateName(tabular.Clean(rec.cells[l.id]))
		c, known := l.index[id]
		if !known && l.firstOnly && len(l.ids) > 0 {
			continue
		}
		if !known {
			c, l.ids = int32(len(l.ids)), append(l.ids, strings.Clone(id))
			l.index[l.ids[c]] = c
		}
		now, err := parseTime(rec, l.time)
		return observation{now, rec.line, c, int32(state)}, err
	}
}

// unseen marks a copy whose line has not come, as distinct from a blank one.
const unseen = -2

// fill returns as soon as every copy has been seen, so a pipe need not show the next time first.
func (l *long) fill(row []int) (line int, err error) {
	for c := range row {
		row[c] = unseen
	}
	for seen := 0; seen < len(row); seen++ {
		if len(l.queue) == 0 && !l.exhausted {
			if err := l.enqueue(); err != nil {
				return 0, err
			}
		}
		if len(l.queue) == 0 && seen == 0 {
			return 0, io.EOF
		}
		if len(l.queue) == 0 || seen > 0 && l.queue[0].time != l.clock.last {
			break
		}
		o := l.pop()
		if int(o.copy) >= len(row) {
			return 0, l.lateStart(o)
		}
		if row[o.copy] != unseen || seen == 0 && l.clock.ticks > 0 && o.time == l.clock.last {
			return 0, fmt.Errorf("line %d: the trajectory %s has this time twice", o.line, tabular.Quote(l.ids[o.copy]))
		}
		if seen == 0 {
			if err := l.clock.tick(o.time, o.line); err != nil {
				return 0, err
			}
			line = o.line
		}
		row[o.copy] = int(o.state)
	}
	for c := range row {
		row[c] = max(row[c], absent)
	}
	return line, nil
}

func (l *long) pop() observation {
	o := l.queue[0]
	if len(l.queue) == 1 {
		l.queue = l.queue[:0] // keeps the space, so that streaming allocates nothing here
	} else {
		l.queue = l.queue[1:]
	}
	return o
}
