package sampling

// Passive cycle popping.
//
// Copy l serves state l alone: each time it is in l, its next step joins the
// queue of draws from row l, unless that is full. A state with no arrow takes
// the oldest draw from its queue, and with probability ε becomes a root and
// ignores it. A cycle of arrows is popped, which leaves its states with none.
// The run ends when every state has an arrow or is the one root. A second root
// ends the attempt: ε is halved and all arrows are dropped, but not the queues.
//
// Propp and Wilson show that the tree is independent of the cycles popped above
// it. When a draw arrives depends only on the earlier draws for the same state,
// which are popped ones; so the tree is independent of the time as well. The
// full proof is in docs/why.md, and controls.go has four natural changes
// that each break it.

// defaultQueue is the length of a queue. A slow chain brings its draws in long
// bursts, which short queues would waste: see BenchmarkMeanTicks. The last
// bound keeps the queues of a huge chain to 32 MB.
func defaultQueue(n int) int { return min(8*n, 256, 1+(1<<22)/n) }

// maxQueue bounds a memory, which has room for every queue to be full.
const maxQueue = 1024

// maxHalvings keeps 1/ε within a word. Any schedule of ε is exact.
const maxHalvings = 30

// popping remembers the arrows, the counters below, each queue's length, and the queues.
// It is held by pointer: copying it at each call took a fifth of a tick.
type popping struct {
	treeMemory
	copies, queue int
	odds          []int // 1/ε after each number of failed attempts; the last goes for all later ones
	forgets       bool  // a failure also empties the queues
}

// The counters, as offsets past the arrows.
const (
	popSettled  = iota // the states that are roots or have arrows
	popRooted          // 1 if there is a root
	popFailures        // the attempts that have failed
	popCounters
)

// firstOdds is 1/ε in the first attempt. One root is expected among the first N
// draws, which BenchmarkMeanTicks finds best, or as good as any.
func firstOdds(n int) int { return n }

// rising is a schedule of 1/ε that grows by a factor of num/den, until it has
// doubled maxHalvings times.
func rising(first, num, den int) []int {
	odds := []int{first}
	for last := first; last < first<<maxHalvings; odds = append(odds, last) {
		last = (last*num + den - 1) / den
	}
	return odds
}

func (s *popping) Size() int   { return s.n*(2+s.queue) + popCounters }
func (s *popping) Copies() int { return s.copies }

func (s *popping) lengths(m Memory) []int { return m[s.n+popCounters:][:s.n] }

func (s *popping) slots(m Memory, i int) []int {
	return m[2*s.n+popCounters+i*s.queue:][:s.queue]
}

func (s *popping) Observe(m *Memory, from, to []int, coins Coins) bool {
	mem, wanted := *m, false
	for i, draw := range served(s.n, from, to) {
		s.push(mem, i, draw)
		wanted = wanted || mem[i] == 0
	}
	return wanted && s.settle(mem, func(i int) int { return s.toss(mem, s.take(mem, i), coins) })
}

// push drops a draw that finds the queue full.
func (s *popping) push(m Memory, i, draw int) {
	if length := &s.lengths(m)[i]; *length < s.queue {
		s.slots(m, i)[*length] = draw
		*length++
	}
}

func (s *popping) take(m Memory, i int) int {
	length := &s.lengths(m)[i]
	q := s.slots(m, i)[:*length]
	draw := q[0]
	*length = copy(q, q[1:])
	q[*length] = 0
	return draw
}

// toss turns a draw into an arrow or, with probability ε, into rootMark.
func (s *popping) toss(m Memory, draw int, coins Coins) int {
	if coins.OneIn(s.odds[m[s.n+popFailures]]) {
		return rootMark
	}
	return draw + 1
}

// settle uses queued draws, through next, until each state has an arrow or an
// empty queue. It reports whether the run has finished.
func (s *popping) settle(m Memory, next func(i int) int) bool {
	a, lengths := s.arrows(m), s.lengths(m)
	for again := true; again; {
		again = false
		for i, length := range lengths {
			if length > 0 && a[i] == 0 && !s.point(m, i, next(i)) {
				again = true
			}
		}
	}
	return m[s.n+popSettled] == s.n
}

// point gives state i an arrow or rootMark, and reports whether it stands: it
// does not if it closes a cycle or is a second root.
func (s *popping) point(m Memory, i, arrow int) bool {
	a, count := s.arrows(m), m[s.n:][:popCounters]
	if arrow == rootMark {
		if count[popRooted] == 1 {
			clear(a)
			count[popSettled], count[popRooted] = 0, 0
			count[popFailures] = min(count[popFailures]+1, len(s.odds)-1)
			if s.forgets {
				clear(m[s.n+popCounters:])
			}
			return false
		}
		count[popRooted] = 1
	} else {
		end := arrow - 1
		for a[end] > 0 {
			end = a[end] - 1
		}
		if end == i {
			for j := arrow - 1; j != i; count[popSettled]-- {
				j, a[j] = a[j]-1, 0
			}
			return false
		}
	}
	a[i] = arrow
	count[popSettled]++
	return true
}
