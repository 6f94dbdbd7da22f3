package sampling

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Screening a log for copies that are not independent (Remark 4.6).
//
// How often two copies are in the same state says nothing, since the chain may be
// sticky, periodic or skewed. So take two times at which both are in one state i.
// If they are independent, their four next steps are independent draws from row i,
// whatever that row is. Where just two of the four are equal, or two and two, it
// follows that the equal ones were taken together with chance exactly 1/3. Copies
// that share their noise take them together far more often.
//
// Copies that stay together are found sooner by a second test. Given one's path,
// with nᵢⱼ steps from i to j, the other follows it with chance ∏ pᵢⱼ^nᵢⱼ, which for no
// matrix is more than ∏ (nᵢⱼ/nᵢ)^nᵢⱼ.
const (
	falseAlarm = 1e-6    // about the chance of refusing an honest log
	liveRows   = 128     // compared before the first sample, if rows are slow to come
	leastCells = 1 << 15 // and otherwise
	mostCells  = 1 << 22 // while two copies look alike
	restRows   = 32      // let by, for each that is compared after that
	pairSlots  = 100     // the copies, times the others to which each is compared
)

// A screen compares the copies over a window of rows, which doubles while any two
// look alike. Once they have passed, it takes a window from time to time.
type screen struct {
	states, copies int
	window         []int32 // row after row, with a row of -1 at a break
	size, rest     int     // the cells to collect, after so many rows
	passed         bool
}

func newScreen(states, copies int, live bool) *screen {
	s := &screen{states: states, copies: copies, size: liveRows * copies}
	if !live {
		s.size = max(8*s.size, leastCells)
	}
	if copies < 2 {
		s.passed, s.rest = true, math.MaxInt
	}
	return s
}

// add takes a row, once the rest is over.
func (s *screen) add(row []int) error {
	s.window = slices.Grow(s.window, s.size-min(s.size, len(s.window)))
	for _, state := range row {
		s.window = append(s.window, int32(state))
	}
	if len(s.window) < s.size {
		return nil
	}
	alike, err := s.compare()
	if alike && !s.passed && s.size < mostCells {
		s.size *= 2
		return err
	}
	if s.passed {
		s.rest, s.size = restRows*s.size/s.copies, max(s.size, leastCells)
	}
	s.passed, s.window = true, s.window[:0]
	return err
}

func (s *screen) cut() {
	if n := len(s.window); n > 0 && s.window[n-1] >= 0 {
		s.window = append(s.window, slices.Repeat([]int32{-1}, s.copies)...)
	}
}

func (s *screen) end() error {
	_, err := s.compare()
	s.passed = true
	return err
}

// compare refuses copies that agree far beyond chance, and reports whether more
// rows might show that some do.
func (s *screen) compare() (alike bool, err error) {
	// Of many copies, each meets only the few whose last rows sort next to its own.
	order := make([]int, s.copies)
	for c := range order {
		order[c] = c
	}
	slices.SortStableFunc(order, func(a, b int) (sign int) {
		for at := len(s.window) - s.copies; at >= 0 && sign == 0; at -= s.copies {
			sign = cmp.Compare(s.window[at+a], s.window[at+b])
		}
		return sign
	})
	pairs := math.Log(float64(s.copies * s.copies))
	bound := pairs - math.Log(falseAlarm)
	if s.passed {
		bound -= math.Log(falseAlarm) // there is no end to the later windows
	}
	for k, a := range order {
		for _, b := range order[k+1 : min(s.copies, k+1+max(3, pairSlots/s.copies))] {
			together, trials, lastApart := s.tally(a, b)
			odds, why := surprise(together, trials), ""
			if steps, path := s.lockstep(a, lastApart); path > bound+math.Log(float64(steps+1)) {
				why = fmt.Sprintf("took the same %d steps in a row", steps)
			} else if odds > bound+math.Log(float64(trials+1)) {
				why = fmt.Sprintf("stepped alike in %d of %d trials, where chance gives a third", together, trials)
			}
			if why != "" {
				return true, fmt.Errorf("%w: copies %d and %d %s\nby Remark 4.6, samples from them are not exact", ErrDependent, min(a, b)+1, max(a, b)+1, why)
			}
			alike = alike || odds > pairs+2 || 4*lastApart < 3*len(s.window)
		}
	}
	return alike, nil
}

// tally counts the trials of two copies, and finds the row where they last differ.
func (s *screen) tally(a, b int) (together, trials, lastApart int) {
	type steps struct {
		x, y  int32
		taken bool
	}
	first := make([]steps, s.states) // from each state, waiting for two more
	lastApart = -s.copies
	for at, w := 0, s.window; at < len(w); at += s.copies {
		state := w[at+a]
		if state != w[at+b] {
			lastApart = at
			continue
		}
		if state < 0 || at+s.copies == len(w) || w[at+s.copies] < 0 {
			continue
		}
		x, y := w[at+s.copies+a], w[at+s.copies+b]
		old := first[state]
		first[state] = steps{x, y, !old.taken}
		across := old.x == x || old.x == y || old.y == x || old.y == y
		if within := old.x == old.y || x == y; old.taken && within != across {
			if trials++; within {
				together++
			}
		}
	}
	// Copies that have parted are slow to meet again, so their open trials count as lost.
	for _, old := range first {
		if old.taken && old.x != old.y {
			trials++
		}
	}
	return together, trials, lastApart
}

// lockstep bounds minus the logarithm of the chance that another copy takes all the
// steps that copy a does after a row.
func (s *screen) lockstep(a, after int) (steps int, odds float64) {
	exits, counts := map[int32]int{}, map[[2]int32]int{}
	for at := after + s.copies + a; at+s.copies < len(s.window); at += s.copies {
		if from, to := s.window[at], s.window[at+s.copies]; from >= 0 && to >= 0 {
			exits[from]++
			counts[[2]int32{from, to}]++
			steps++
		}
	}
	for step, n := range counts {
		odds += float64(n) * math.Log(float64(exits[step[0]])/float64(n))
	}
	return steps, odds
}

// surprise is Chernoff's bound on minus the logarithm of the chance of so many
// successes, when each has chance 1/3.
func surprise(successes, trials int) float64 {
	if 3*successes <= trials {
		return 0
	}
	k, n := float64(successes), float64(trials)
	return k*math.Log(3*k/n) + (n-k)*math.Log(1.5*max(n-k, 1)/n)
}
