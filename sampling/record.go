package sampling

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
)

// Trajectories says which trajectories [Simulator.Record] is to write.
type Trajectories struct {
	Copies int
	Steps  int64 // of each copy; the log has one row more, for time 0
	Seed   uint64
	Start  []int // where each copy begins; by default all in the first state
	// Progress hears of the steps written.
	Progress job.Progress
}

// recordBlock is the states that are drawn and written at once, few enough for the cache.
const recordBlock = 1 << 13

// Record streams independent trajectories as a CSV log, with a column for the time
// and one for each copy. A longer recording from the same seed begins with the same
// rows. Each write to w ends a line.
func (s *Simulator) Record(ctx context.Context, w io.Writer, r Trajectories) error {
	switch {
	case r.Copies < 1 || r.Steps < 0:
		return errors.New("a recording needs a copy, and cannot have a negative number of steps")
	case r.Copies > MaxCopies:
		return job.Limit("the limit is %d copies, not %d", MaxCopies, r.Copies)
	}
	if err := checkStart(r.Start, r.Copies, s.chain.N()); err != nil {
		return err
	}
	text := []byte("time")
	at, start := make([]int, r.Copies), make([]int32, r.Copies)
	copy(at, r.Start)
	for c, x := range at {
		text, start[c] = fmt.Appendf(text, ",copy%d", c+1), int32(x)
	}
	if _, err := w.Write(append(text, '\n')); err != nil {
		return err
	}
	rows, walk := max(1, recordBlock/r.Copies), s.walker(NewRand(r.Seed, 0))
	log := newLogWriter(s.chain.States(), r.Copies)
	if _, err := w.Write(log.rows(start, 1, 1)); err != nil {
		return err
	}
	paths := make([]int32, rows*r.Copies)
	for done := int64(0); done < r.Steps; done += int64(rows) {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.Progress.Report(done, r.Steps, "simulating")
		for c := range at {
			path := paths[c*rows:][:rows]
			walk(path, at[c])
			at[c] = int(path[rows-1])
		}
		if _, err := w.Write(log.rows(paths, rows, int(min(int64(rows), r.Steps-done)))); err != nil {
			return err
		}
	}
	return nil
}

// A logWriter sets rows of a log, faster than they can be drawn: a short cell is
// one copy of fixed size, and the time is counted in decimal.
type logWriter struct {
	copies int
	cells  []logCell // each state's, with its comma
	time   logCell
	widest int
	text   []byte
}

type logCell struct {
	short [16]byte // a time has room for 16 digits: years of writing
	size  int
	long  []byte // if short has no room
}

func newLogWriter(states []string, copies int) *logWriter {
	l := &logWriter{copies: copies, cells: make([]logCell, len(states)), time: logCell{short: [16]byte{'0'}, size: 1}}
	var b bytes.Buffer
	quoter := csv.NewWriter(&b)
	for i, name := range states {
		b.Reset()
		_ = quoter.WriteAll([][]string{{"", words.Cell(name)}}) // a buffer cannot fail
		text, cell := b.Bytes()[:b.Len()-1], &l.cells[i]
		if cell.size = len(text); copy(cell.short[:], text) < len(text) {
			cell.long = bytes.Clone(text)
		}
		l.widest = max(l.widest, cell.size)
	}
	return l
}

// rows sets the first count rows of paths, in which each copy has stride states.
func (l *logWriter) rows(paths []int32, stride, count int) []byte {
	const slack = len(logCell{}.short)
	if room := count*(slack+1+l.copies*l.widest) + slack; len(l.text) < room {
		l.text = make([]byte, room)
	}
	text, end, cells := l.text, 0, l.cells
	// The last digit is kept apart: a wide load of bytes just stored would stall.
	digit := l.time.short[l.time.size-1]
	for t := range count {
		*(*[slack]byte)(text[end:]) = l.time.short
		end += l.time.size
		text[end-1] = digit
		for k := t; k < len(paths); k += stride {
			cell := &cells[paths[k]]
			if *(*[slack]byte)(text[end:]) = cell.short; cell.size > slack {
				copy(text[end:], cell.long)
			}
			end += cell.size
		}
		text[end] = '\n'
		end++
		if digit++; digit > '9' {
			digit = '0'
			l.time.carry()
		}
	}
	l.time.short[l.time.size-1] = digit
	return text[:end]
}

// carry adds 1 to the tens of a time.
func (c *logCell) carry() {
	for k := c.size - 2; k >= 0; k-- {
		if c.short[k]++; c.short[k] <= '9' {
			return
		}
		c.short[k] = '0'
	}
	c.short[c.size-1], c.short[0] = '0', '1'
	c.size++
}

// checkStart refuses start states that do not fit the copies or the chain.
func checkStart(start []int, copies, n int) error {
	if len(start) > copies {
		return fmt.Errorf("there are %d start states for %s", len(start), words.Count(copies, "copy", "copies"))
	}
	for _, x := range start {
		if x < 0 || x >= n {
			return fmt.Errorf("a chain of %d states has no start state %d", n, x)
		}
	}
	return nil
}
