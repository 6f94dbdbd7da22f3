package sampling

import "slices"

// Propp and Wilson's passive method (1998): coupling from the past on random maps
// that are cut from one trajectory.
//
// For one map, wait for the first state and time a cover of all states, C ticks.
// Wait for the first state again, and ring an alarm every kC ticks, with a uniform
// phase. Send each state to where the chain is at the first alarm from its first
// visit on. That is a uniform number of steps, below kC, from each state, so the
// map keeps π. Each map begins from the same state, so they are independent and
// alike, and each is composed on the side of the past until the result is constant.

// alarmCovers is k. On the chains of BenchmarkMeanTicks 2, 3 and 4 are within 3%
// of each other, and 8 takes 30% longer.
const alarmCovers = 3

// proppWilson remembers the composed map F, with 0 for "as the identity" and
// otherwise 1 more than the value; a mark for each state; the counters below; and
// the states that are waiting for the alarm.
type proppWilson struct{ n int }

// The counters, as offsets past the marks.
const (
	pwPhase  = iota
	pwSeen   // the states visited in this phase
	pwPeriod // the ticks of the cover so far, and then between alarms
	pwWait   // the ticks to the next alarm
	pwCounters
)

// The phases.
const (
	pwBeforeCover = iota
	pwCover
	pwBeforeMap
	pwMap
)

// pwVisited marks a state that has no value yet in the next F.
const pwVisited = -1

func (s proppWilson) Size() int        { return 2*s.n + pwCounters }
func (proppWilson) Copies() int        { return 1 }
func (proppWilson) State(m Memory) int { return m[0] - 1 }

func (s proppWilson) Observe(m *Memory, from, to []int, coins Coins) bool {
	count := (*m)[2*s.n:]
	if count[pwPhase] == pwBeforeCover || count[pwPhase] == pwBeforeMap {
		if from[0] != 0 {
			return false
		}
		if count[pwPhase]++; count[pwPhase] == pwMap {
			count[pwWait] = coins.Intn(count[pwPeriod])
		}
		s.visit(m, 0)
	}
	return s.visit(m, to[0])
}

// visit takes the next state of a cover or a map, and reports whether F is now constant.
func (s proppWilson) visit(m *Memory, x int) bool {
	f, marks, count := (*m)[:s.n], (*m)[s.n:2*s.n], (*m)[2*s.n:]
	fresh := marks[x] == 0
	if fresh {
		marks[x] = pwVisited
		count[pwSeen]++
	}
	if count[pwPhase] == pwCover {
		if count[pwSeen] < s.n {
			count[pwPeriod] += alarmCovers
		} else {
			clear(marks)
			count[pwPhase], count[pwSeen] = pwBeforeMap, 0
		}
		return false
	}
	if count[pwWait]--; count[pwWait] >= 0 {
		return false
	}
	count[pwWait] = count[pwPeriod] - 1
	value := f[x]
	if value == 0 {
		value = x + 1
	}
	for i, mark := range marks {
		if mark == pwVisited {
			marks[i] = value
		}
	}
	if count[pwSeen] < s.n {
		return false
	}
	copy(f, marks)
	clear((*m)[s.n:])
	return slices.Min(f) == slices.Max(f)
}
