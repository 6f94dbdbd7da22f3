package sampling

import (
	"cmp"
)

// Cycle popping on shared queues, for any number of copies.
//
// Every step of every copy joins the queue of the state that it left, and the
// states play as in popping.go. Each accepted draw is fresh, so within an attempt
// the stacks are independent, and the outcome depends on them alone. But a draw
// that is waiting has already steered its copy, and so has had a say in when the
// attempt failed: the next attempt must begin with empty queues.
//
// For the same reason the time tells something of the tree, as Theorem 5.1 says
// that it must with fewer than N copies.

type sharedPopping struct{ *popping }

// An attempt costs about 1/ε ticks and a cover of the states, so too small an ε is
// as dear as a failure. Among first odds of N to 6N and factors of 1.2 to 8, 2N and
// 3/2 are within 7% of the best on the chains of BenchmarkMeanTicks.
func newSharedPopping(n int, o Options) sharedPopping {
	s := newPopping(n, o)
	s.copies, s.forgets = max(1, o.Copies), true
	s.odds = rising(cmp.Or(o.Odds, 2*n), 3, 2)
	return sharedPopping{s}
}

func (s sharedPopping) Observe(m *Memory, from, to []int, coins Coins) bool {
	mem := *m
	for c, i := range from {
		s.push(mem, i, to[c])
	}
	next := func(i int) int { return s.toss(mem, s.take(mem, i), coins) }
	// Until a cycle is popped, only the states that were just left can play.
	for _, i := range from {
		if mem[i] == 0 && !s.point(mem, i, next(i)) {
			return s.settle(mem, next)
		}
	}
	return mem[s.n+popSettled] == s.n
}
