package sampling

import (
	"strings"
)

// Controls lists natural variants of the samplers that are wrong.
// Each differs from its original in one step, and an audit must find it biased.
func Controls() []Algorithm {
	control := func(name, summary string, build func(n int, o Options) Sampler) Algorithm {
		family, _, _ := strings.Cut(name, "/")
		a, _ := Lookup(family)
		a.Name, a.Summary, a.Build, a.Exact, a.Interruptible, a.Needs = name, summary, build, false, false, 0
		return a
	}
	return []Algorithm{
		control("crank-fill-4.1/no-event-b", "the first copy need not hold in the first state",
			func(n int, _ Options) Sampler { return withoutB{crankFill41{treeMemory{n}}} }),
		control("crank-fill-4.3/early", "returns as soon as the tree is known",
			func(n int, _ Options) Sampler { return returnsEarly{crankFill43{treeMemory{n}}} }),
		control("passive-popping/root-skips-wait", "a root does not wait for a draw",
			func(n int, o Options) Sampler { return rootSkipsWait{newPopping(n, o)} }),
		control("passive-popping/coin-on-arrival", "a queued draw carries an old ε",
			func(n int, o Options) Sampler { return coinOnArrival{newPopping(n, o)} }),
		control("passive-popping/drop-oldest", "a full queue drops its oldest draw",
			func(n int, o Options) Sampler { return dropsOldest{newPopping(n, o)} }),
		control("passive-popping/wilson-order", "one request at a time, along Wilson's walk",
			func(n int, o Options) Sampler { return wilsonOrder{newWilson(n, o)} }),
		control("shared-popping/keep-queues", "a failed attempt leaves its draws waiting",
			func(n int, o Options) Sampler {
				s := newSharedPopping(n, o)
				s.forgets = false
				return s
			}),
		{Name: "cftp/future", Summary: "couples into the future", Needs: Aperiodic,
			Build: func(n int, _ Options) Sampler { return intoTheFuture{n} }},
		{Name: "cftp/fresh", Summary: "draws fresh maps at each doubling", Needs: Aperiodic,
			Build: func(n int, _ Options) Sampler { return cftp{n: n, afresh: true} }},
	}
}

type withoutB struct{ crankFill41 }

func (s withoutB) Observe(m *Memory, from, to []int, _ Coins) bool {
	return s.window(*m, from, to, true)
}

type returnsEarly struct{ crankFill43 }

func (s returnsEarly) Observe(m *Memory, from, to []int, coins Coins) bool {
	return s.crankFill43.Observe(m, from, to, coins) || s.knowsTree(*m)
}

// rootSkipsWait tosses a state's coin before it has a draw. It also remembers
// which states have lost the toss and are waiting.
type rootSkipsWait struct{ *popping }

func (s rootSkipsWait) Size() int { return s.popping.Size() + s.n }

func (s rootSkipsWait) Observe(m *Memory, from, to []int, coins Coins) bool {
	mem := *m
	waiting := mem[s.popping.Size():]
	for i, draw := range served(s.n, from, to) {
		s.push(mem, i, draw)
	}
	for again := true; again; {
		again = false
		for i := range s.n {
			if mem[i] == 0 && waiting[i] == 0 {
				if s.toss(mem, 0, coins) != rootMark {
					waiting[i] = 1
				} else if !s.point(mem, i, rootMark) {
					clear(waiting)
					return false
				}
			}
			if waiting[i] == 1 && s.lengths(mem)[i] > 0 {
				waiting[i] = 0
				again = !s.point(mem, i, s.take(mem, i)+1) || again
			}
		}
	}
	return mem[s.n+popSettled] == s.n
}

type coinOnArrival struct{ *popping }

func (s coinOnArrival) Observe(m *Memory, from, to []int, coins Coins) bool {
	mem := *m
	for i, draw := range served(s.n, from, to) {
		s.push(mem, i, s.toss(mem, draw, coins))
	}
	return s.settle(mem, func(i int) int { return s.take(mem, i) })
}

type dropsOldest struct{ *popping }

func (s dropsOldest) Observe(m *Memory, from, to []int, coins Coins) bool {
	for i := range served(s.n, from, to) {
		if s.lengths(*m)[i] == s.queue {
			s.take(*m, i)
		}
	}
	return s.popping.Observe(m, from, to, coins)
}

// wilsonOrder waits for copy l whenever Wilson's walk wants a step from l. It
// also remembers that state, which at first is 0.
type wilsonOrder struct{ *wilson }

func (s wilsonOrder) Size() int   { return s.wilson.Size() + 1 }
func (s wilsonOrder) Copies() int { return s.n }

func (s wilsonOrder) Observe(m *Memory, from, to []int, coins Coins) bool {
	walk, ask := (*m)[:s.wilson.Size()], &(*m)[s.wilson.Size()]
	if l := *ask; from[l] == l {
		*ask = s.Resume(&walk, l, to[l], coins)
	}
	return *ask == Done
}
