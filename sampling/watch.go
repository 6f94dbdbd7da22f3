package sampling

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/polycheck/polycheck/internal/words"
)

// A Recording is trajectories of one chain, side by side. Package trajlog reads
// one from a file.
type Recording interface {
	// States names every state of the chain, seen or not.
	States() []string
	// Copies is the length of each row.
	Copies() int
	// Next returns the states at the next time, [ErrBreak] or io.EOF.
	Next() ([]int, error)
}

// ErrBreak comes between two rows of a [Recording] that are not one tick apart.
var ErrBreak = errors.New("the log breaks off, and starts again")

// The reasons for which [Algorithm.Watch] refuses a recording.
var (
	ErrTooFewCopies = errors.New("too few trajectories")
	ErrDependent    = errors.New("the trajectories are not independent")
	ErrShortLog     = errors.New("the log is too short")
)

// A Watch says what to draw from a recording.
type Watch struct {
	Count int // samples at most, or 0 for as many as the recording gives
	Seed  uint64
	Trees bool
	// Live says that rows may be slow to come, so that the copies are compared
	// over as few as will do before the first sample.
	Live bool
}

// Watch draws from a recording, and keeps the samples exact:
//
//   - A break, or the end, drops the run under way.
//   - Copies that agree far beyond chance give [ErrDependent].
//   - If the algorithm is not interruptible, a pilot decides how many samples the
//     recording can bear. If that is none, or fewer than a Count, the only result
//     is [ErrShortLog].
//
// An error is the last thing that it yields.
func (a Algorithm) Watch(log Recording, how Watch) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		w, err := a.newWatch(log, how)
		if err == nil {
			err = w.run(log, func(s Sample) bool { return yield(s, nil) })
		}
		if err != nil {
			yield(Sample{}, err)
		}
	}
}

// A watch holds samples back until the screen and the pace allow them.
type watch struct {
	*Watcher
	screen       *screen
	pace         *pace // nil if the end of the log cannot bias a sample
	states       int
	count, drawn int
	held         []Sample
}

func (a Algorithm) newWatch(log Recording, how Watch) (*watch, error) {
	n, copies := len(log.States()), log.Copies()
	switch {
	case !a.Passive:
		return nil, fmt.Errorf("%s must steer the chain, and a log can only be watched", a.Name)
	case how.Trees && !a.Trees:
		return nil, fmt.Errorf("%s draws no tree", a.Name)
	case copies > 0 && copies < a.Copies(n):
		return nil, fmt.Errorf("%w: the log has %s, and %s needs %d", ErrTooFewCopies, words.Count(copies, "trajectory", "trajectories"), a.Name, a.Copies(n))
	}
	built, err := a.New(n, Options{Copies: copies})
	if err != nil {
		return nil, err
	}
	sampler := built.(Passive)
	w := &watch{Watcher: NewWatcher(sampler, NewRand(how.Seed, 0)), screen: newScreen(n, sampler.Copies(), how.Live), states: n, count: how.Count}
	if w.Trees = how.Trees; a.Exact && !a.Interruptible {
		w.pace = &pace{name: a.Name, count: how.Count}
	}
	return w, nil
}

func (w *watch) run(log Recording, yield func(Sample) bool) error {
	for ended := false; !ended; {
		row, err := log.Next()
		switch {
		case err == nil:
			err = w.tick(row)
		case errors.Is(err, ErrBreak):
			err = w.cut()
		case errors.Is(err, io.EOF) || w.count > 0 && w.ready() == w.count: // only the screen was reading on
			ended, err = true, w.end()
		}
		if err != nil {
			return err
		}
		if len(w.held) == 0 || !w.screen.passed {
			continue
		}
		ready := w.ready()
		for _, s := range w.held[:ready] {
			if !yield(s) {
				return nil
			}
		}
		if ready == len(w.held) {
			w.held, ended = w.held[:0], ended || w.drawn == w.count
		} else {
			w.held = w.held[ready:]
		}
	}
	return nil
}

// ready is how many of the held samples the pace allows.
func (w *watch) ready() int {
	switch {
	case w.pace == nil:
		return len(w.held)
	case w.count > 0 && min(w.drawn, w.pace.due) < w.count:
		return 0
	}
	return len(w.held) - max(0, w.drawn-w.pace.due)
}

func (w *watch) tick(row []int) error {
	if len(row) < len(w.last) {
		return fmt.Errorf("a row has %d states, and the log promised %d", len(row), len(w.last))
	}
	row = row[:len(w.last)]
	for _, state := range row {
		if uint(state) >= uint(w.states) {
			return fmt.Errorf("a row has the state %d, and the states are 0 to %d", state, w.states-1)
		}
	}
	if w.pace != nil {
		w.pace.tick()
	}
	if w.count > 0 && w.drawn == w.count || w.pace != nil && w.drawn >= w.pace.due+maxLead {
		w.Break() // rest, between two runs
	} else if w.observe(row) {
		if s := w.take(); w.pace == nil || !w.pace.usedForPilot() {
			w.held, w.drawn = append(w.held, s), w.drawn+1
		}
	}
	if w.screen.rest > 0 {
		w.screen.rest--
		return nil
	}
	return w.screen.add(row)
}

// cut ends a stretch of the log.
func (w *watch) cut() error {
	w.Break()
	w.screen.cut()
	if w.pace == nil {
		return nil
	}
	if err := w.pace.cut(w.drawn); err != nil {
		return err
	}
	w.held, w.drawn = w.held[:len(w.held)-(w.drawn-w.pace.due)], w.pace.due
	return nil
}

func (w *watch) end() error {
	if err := cmp.Or(w.screen.end(), w.cut()); err != nil || w.pace == nil {
		return err
	}
	return w.pace.end()
}
