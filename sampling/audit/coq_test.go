package audit_test

// Coq proves theorems about models of the samplers, in proofs/coq/SamplerStatement.v
// and OwnStatement.v. This file follows those definitions line by line, under their
// own names, and shares no code with package sampling. Each model must have exactly
// the law of time and output that the audit finds by running the Go sampler.
//
// Where Coq writes "f a" for an outcome and averages the values of f, the f here
// returns a law and the laws are mixed.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

// A seq has a state in each byte. It stands for Coq's lists and for its finite
// functions, and is a string so that memories can be keys.
type seq string

// noArrow is None among arrows.
const noArrow = 100

func (q seq) at(i int) int     { return int(q[i]) }
func (q seq) rcons(j int) seq  { return q + seq(rune(j)) }
func (q seq) put(i, j int) seq { return q[:i].rcons(j) + q[i+1:] }
func (q seq) take(n int) seq   { return q[:min(n, len(q))] }
func (q seq) has(j int) bool   { return strings.ContainsRune(string(q), rune(j)) }

// ffun is [ffun v => f v], for v < n.
func ffun(n int, f func(v int) int) (q seq) {
	for v := range n {
		q = q.rcons(f(v))
	}
	return q
}

// ffuns lists the functions from m things to n states.
func ffuns(n, m int) (all []seq) {
	for _, row := range starts(n, m) {
		all = append(all, ffun(m, func(c int) int { return row[c] }))
	}
	return all
}

func forall(n int, p func(v int) bool) bool {
	for v := range n {
		if !p(v) {
			return false
		}
	}
	return true
}

func exists(n int, p func(v int) bool) bool { return !forall(n, func(v int) bool { return !p(v) }) }

// connect reports whether the arrows lead from u to v.
func connect(arrows seq, u, v int) bool {
	for hops := 0; u != v && u != noArrow && hops < len(arrows); hops++ {
		u = arrows.at(u)
	}
	return u == v
}

func arborescence(r int, tree seq) bool {
	return tree.at(r) == r && forall(len(tree), func(v int) bool { return connect(tree, v, r) })
}

type chances[T comparable] map[T]*big.Rat

func (law chances[T]) add(t T, p, q *big.Rat) {
	product := new(big.Rat).Mul(p, q)
	if law[t] != nil {
		product.Add(product, law[t])
	}
	law[t] = product
}

func certain[T comparable](t T) chances[T] { return chances[T]{t: big.NewRat(1, 1)} }

// mix is e * heads + (1 - e) * tails.
func mix[T comparable](e *big.Rat, heads, tails chances[T]) chances[T] {
	law, rest := chances[T]{}, new(big.Rat).Sub(big.NewRat(1, 1), e)
	for t, p := range heads {
		law.add(t, e, p)
	}
	for t, p := range tails {
		law.add(t, rest, p)
	}
	return law
}

func average[T comparable](size int, f func(u int) T) chances[T] {
	counts, law := map[T]int64{}, chances[T]{}
	for u := range size {
		counts[f(u)]++
	}
	for t, count := range counts {
		law[t] = big.NewRat(count, int64(size))
	}
	return law
}

// An outcome is a new memory (inl), or an output (inr): a tree, or one state.
type outcome[M comparable] struct {
	inl M
	inr seq
}

// A machine is Coq's sampler or machine.
type machine[M comparable] struct {
	start M
	react func(m M, x, y seq) chances[outcome[M]]
}

// A timed is a time and an output.
type timed struct {
	time   int
	output seq
}

type coqModel interface {
	ended(c *chain.Chain, x seq, horizon int) chances[timed]
}

// ended is Coq's stopped and ended, unrolled from the first tick, and taken at each
// time and not by it.
func (s machine[M]) ended(c *chain.Chain, x seq, horizon int) chances[timed] {
	type where struct {
		m M
		x seq
	}
	law, now := chances[timed]{}, certain(where{s.start, x})
	for t := 1; t <= horizon; t++ {
		next := chances[where]{}
		for w, p := range now {
			for y, reach := range jointStep(c, w.x, p) {
				for o, coins := range s.react(w.m, w.x, y) {
					if o.inr != "" {
						law.add(timed{t, o.inr}, reach, coins)
					} else if t < horizon {
						next.add(where{o.inl, y}, reach, coins)
					}
				}
			}
		}
		now = next
	}
	return law
}

// jointStep is p times the law of the copies' next states.
func jointStep(c *chain.Chain, x seq, p *big.Rat) chances[seq] {
	if x == "" {
		return chances[seq]{"": p}
	}
	law, last := chances[seq]{}, len(x)-1
	for y, others := range jointStep(c, x[:last], p) {
		for _, e := range c.Row(x.at(last)) {
			law.add(y.rcons(e.To), others, e.Weight)
		}
	}
	return law
}

// A window gives the state of copy l at time t.
type window func(t, l int) int

// windows keeps its rows end to end. E gives nil when its event holds for no tree.
func windows(n, length, coins int, E func(u int, X window) func(tree seq) bool) coqModel {
	trees := ffuns(n, n)
	return machine[seq]{"", func(m, x, y seq) chances[outcome[seq]] {
		w := m + x
		if len(w)/n < length {
			return certain(outcome[seq]{inl: w})
		}
		rows := w + y
		X := func(t, l int) int { return rows.at(t*n + l) }
		return average(coins, func(u int) outcome[seq] {
			if holds := E(u, X); holds != nil {
				if pick := slices.IndexFunc(trees, holds); pick >= 0 {
					return outcome[seq]{inr: trees[pick]}
				}
			}
			return outcome[seq]{inl: ""}
		})
	}}
}

// events has s = 0.
func events(n int, a, b func(l int) int, h int, X window) func(tree seq) bool {
	eventA := forall(n, func(l int) bool { return X(a(l), l) == 0 })
	eventB := X(h, 0) == 0
	if !eventA || !eventB || !covers(n, ffun(n, func(l int) int { return X(b(l), l) })) { // C
		return nil
	}
	// A set of edges has a bit for each; edges leaves out those of one l.
	edges := func(but int, edge func(l int) (from, to int)) (set uint) {
		for l := range n {
			if l != but {
				from, to := edge(l)
				set |= 1 << (from*n + to)
			}
		}
		return set
	}
	seen := edges(0, func(l int) (int, int) { return X(b(l), l), X(b(l)+1, l) })
	return func(tree seq) bool { // D(T)
		return exists(n, func(r int) bool {
			return arborescence(r, tree) && seen == edges(r, func(v int) (int, int) { return v, tree.at(v) })
		})
	}
}

func covers(n int, q seq) bool { return forall(n, q.has) }

// algorithm41 reads copy 0 at time h for B; Coq has h = 1.
func algorithm41(n, h int) coqModel {
	return windows(n, 2, 1, func(_ int, X window) func(seq) bool {
		return events(n, func(int) int { return 0 }, func(l int) int { return 2 - min(l, 1) }, h, X)
	})
}

// algorithm43 has a window of 3n ticks in Coq.
func algorithm43(n, length int) coqModel {
	times := ffuns(n, n)
	return windows(n, length, len(times)*n*len(times), func(u int, X window) func(seq) bool {
		U0, V, U1 := times[u/len(times)/n], u/len(times)%n, times[u%len(times)]
		h := U0.at(0) + V + 1
		return events(n, U0.at, func(l int) int {
			if l == 0 {
				return h + U1.at(l) + 1
			}
			return U0.at(l) + U1.at(l) + 1
		}, h, X)
	})
}

func noArrows(n int) seq { return ffun(n, func(int) int { return noArrow }) }

// randomMapSampler picks one of the first so many states as the root; Coq has n.
func randomMapSampler(n, roots int) coqModel {
	return machine[seq]{noArrows(n), func(old, x, y seq) chances[outcome[seq]] {
		A := ffun(n, func(l int) int {
			if old.at(l) == noArrow && x.at(l) == l {
				return y.at(l)
			}
			return old.at(l)
		})
		if A.has(noArrow) {
			return certain(outcome[seq]{inl: A})
		}
		return average(roots, func(r int) outcome[seq] {
			if tree := A.put(r, r); arborescence(r, tree) {
				return outcome[seq]{inr: tree}
			}
			return outcome[seq]{inl: noArrows(n)}
		})
	}}
}

type queues [3]seq

type table struct {
	a int
	A seq
	Q queues
}

// poppingRules are the variables of OwnStatement's Section Popping.
type poppingRules struct {
	n, cap, K int
	serves    func(c, l int) bool
	flush     bool
	epsilon   func(a int) *big.Rat
}

func passiveRules(n, queue int) poppingRules {
	return poppingRules{n, queue, 30, func(c, l int) bool { return c%n == l }, false,
		func(a int) *big.Rat { return big.NewRat(1, int64(n)<<a) }}
}

// sharedRules has the program's schedule, which no run here follows as far as K.
func sharedRules(n, queue int) poppingRules {
	return poppingRules{n, queue, 30, func(int, int) bool { return true }, true, func(a int) *big.Rat {
		odds := int64(2 * n)
		for range a {
			odds += (odds + 1) / 2
		}
		return big.NewRat(1, odds)
	}}
}

func (p poppingRules) arrivals(Q queues, x, y seq) queues {
	for l := range p.n {
		var draws seq
		for c := range len(x) {
			if x.at(c) == l && p.serves(c, l) {
				draws = draws.rcons(y.at(c))
			}
		}
		Q[l] += draws.take(p.cap - len(Q[l]))
	}
	return Q
}

// playCard is also SamplerStatement's play, when there is no flush.
func (p poppingRules) playCard(i int, f func(table) chances[outcome[table]], m table) chances[outcome[table]] {
	a, A, Q := m.a, m.A, m.Q
	if A.at(i) != noArrow || Q[i] == "" {
		return f(m)
	}
	j := Q[i].at(0)
	Q[i] = Q[i][1:]
	asRoot, asArrow := table{a, A.put(i, i), Q}, table{a, A.put(i, j), Q}
	if exists(p.n, func(v int) bool { return A.at(v) == v }) {
		asRoot = table{min(a+1, p.K), noArrows(p.n), Q}
		if p.flush {
			asRoot.Q = queues{}
		}
	}
	if connect(A, j, i) {
		asArrow.A = ffun(p.n, func(v int) int {
			if connect(A, j, v) {
				return noArrow
			}
			return A.at(v)
		})
	}
	return mix(p.epsilon(a), f(asRoot), f(asArrow))
}

// mapMachine takes its arrivals from p; in Coq they are those of passiveRules(n, 1).
func mapMachine(p poppingRules) coqModel {
	return machine[queues]{queues{}, func(Q queues, x, y seq) chances[outcome[queues]] {
		Q = p.arrivals(Q, x, y)
		if exists(p.n, func(l int) bool { return Q[l] == "" }) {
			return certain(outcome[queues]{inl: Q})
		}
		return average(p.n, func(r int) outcome[queues] {
			if tree := ffun(p.n, func(v int) int { return Q[v].at(0) }).put(r, r); arborescence(r, tree) {
				return outcome[queues]{inr: tree}
			}
			return outcome[queues]{inl: queues{}}
		})
	}}
}

func (p poppingRules) machine(arrive func(Q queues, x, y seq) queues) coqModel {
	f := func(m table) chances[outcome[table]] { // finish
		if !m.A.has(noArrow) && exists(p.n, func(r int) bool { return arborescence(r, m.A) }) {
			return certain(outcome[table]{inr: m.A})
		}
		return certain(outcome[table]{inl: m})
	}
	for turn := p.n*p.cap*p.n - 1; turn >= 0; turn-- { // foldr
		rest := f
		f = func(m table) chances[outcome[table]] { return p.playCard(turn%p.n, rest, m) }
	}
	return machine[table]{table{A: noArrows(p.n)}, func(m table, x, y seq) chances[outcome[table]] {
		return f(table{m.a, m.A, arrive(m.Q, x, y)})
	}}
}

func poppingMachine(p poppingRules) coqModel { return p.machine(p.arrivals) }

func poppingSampler(n, queue int) coqModel {
	return passiveRules(n, queue).machine(func(Q queues, x, y seq) queues {
		for l := range n {
			if x.at(l) == l && len(Q[l]) < queue {
				Q[l] = Q[l].rcons(y.at(l))
			}
		}
		return Q
	})
}

type trial struct {
	a int
	Z [2]seq
}

// twoCopyMachine has s = 0.
func twoCopyMachine(n, doublings int) coqModel {
	wins := func(L, j int, A, B seq) bool {
		a := strings.IndexRune(string(A.rcons(j)), rune(j))
		return a <= L && B.at(L-a) == j && covers(n, A.take(a+1)+B.take(L-a+1))
	}
	return machine[trial]{trial{}, func(m trial, x, y seq) chances[outcome[trial]] {
		a, Z := m.a, m.Z
		L := max(2*(n-1), 1) << (a / (3 * n)) // trial_length
		for c, p := range Z {
			if len(p) < L && (p != "" || x.at(c) == 0) { // note
				Z[c] = p.rcons(y.at(c))
			}
		}
		if len(Z[0]) != L || len(Z[1]) != L {
			return certain(outcome[trial]{inl: trial{a, Z}})
		}
		return average(n, func(j int) outcome[trial] {
			if wins(L, j, "\x00"+Z[0], "\x00"+Z[1]) {
				return outcome[trial]{inr: seq(rune(j))}
			}
			return outcome[trial]{inl: trial{a: min(a+1, 3*n*doublings)}}
		})
	}}
}

// auditedLaw writes a tree as Coq does, with its root as its own parent.
func auditedLaw(t *testing.T, s sampling.Sampler, c *chain.Chain, cfg audit.Config) chances[timed] {
	_, cfg.Trees = s.(sampling.TreeSampler)
	stops, err := audit.Law(t.Context(), s, c, cfg)
	require.NoError(t, err)
	law := chances[timed]{}
	for _, stop := range stops {
		output := seq(rune(stop.State))
		if cfg.Trees {
			stop.Tree[stop.State] = stop.State
			output = ffun(c.N(), func(v int) int { return stop.Tree[v] })
		}
		law[timed{stop.Time, output}] = stop.Probability
	}
	return law
}

func (law chances[T]) text() map[T]string {
	text := map[T]string{}
	for t, p := range law {
		text[t] = p.RatString()
	}
	return text
}

func TestCoqModelsHaveTheLawsOfTheSamplers(t *testing.T) {
	var (
		two    = weighted(t, []int64{2, 1}, []int64{3, 4})
		three  = skewed(t)
		sparse = weighted(t, []int64{0, 1, 0}, []int64{0, 0, 1}, []int64{2, 3, 0})
		path   = weighted(t, []int64{0, 2, 0}, []int64{2, 0, 3}, []int64{0, 3, 4}) // reversible
		one    = weighted(t, []int64{1})
	)
	changed := func(p poppingRules, change func(*poppingRules)) coqModel {
		change(&p)
		return poppingMachine(p)
	}
	flip := func(p *poppingRules) { p.flush = !p.flush }
	for _, tc := range []struct {
		name           string
		chain          *chain.Chain
		start          []int
		queue, horizon int
		model          coqModel
		planted        coqModel // if not nil, a near miss that the same comparison must catch
	}{
		{"crank-fill-4.1", two, []int{1, 0}, 0, 8, algorithm41(2, 1), algorithm41(2, 0)},
		{"crank-fill-4.1", three, []int{0, 0, 0}, 0, 4, algorithm41(3, 1), nil},
		{"crank-fill-4.3", two, []int{1, 0}, 0, 12, algorithm43(2, 6), nil},
		{"crank-fill-4.3", two, []int{0, 0}, 0, 7, algorithm43(2, 6), algorithm43(2, 7)},
		{"crank-fill-4.3", sparse, []int{0, 2, 0}, 0, 9, algorithm43(3, 9), nil},
		{"random-map", two, []int{1, 0}, 0, 8, randomMapSampler(2, 2), randomMapSampler(2, 1)},
		{"random-map", three, []int{0, 0, 0}, 0, 3, randomMapSampler(3, 3), nil},
		{"random-map", two, []int{1, 0, 0}, 0, 5, mapMachine(passiveRules(2, 1)), mapMachine(sharedRules(2, 1))},
		{"random-map", path, []int{0, 2, 1, 0}, 0, 4, mapMachine(passiveRules(3, 1)), nil},
		{"passive-popping", two, []int{0, 0}, 1, 7, poppingSampler(2, 1), poppingSampler(2, 2)},
		{"passive-popping", two, []int{1, 0}, 2, 6, poppingSampler(2, 2), changed(passiveRules(2, 2), flip)},
		{"passive-popping", three, []int{0, 1, 0}, 1, 3, poppingSampler(3, 1), nil},
		{"passive-popping", path, []int{0, 0, 2}, 2, 6, poppingSampler(3, 2), nil},
		{"passive-popping", two, []int{0, 1, 0}, 2, 4, poppingMachine(passiveRules(2, 2)),
			changed(passiveRules(2, 2), func(p *poppingRules) { p.serves = func(c, l int) bool { return c == l } })},
		{"passive-popping", path, []int{0, 1, 2, 0, 1}, 1, 3, poppingMachine(passiveRules(3, 1)), nil},
		{"shared-popping", two, []int{0}, 2, 9, poppingMachine(sharedRules(2, 2)), changed(sharedRules(2, 2), flip)},
		{"shared-popping", two, []int{1, 0, 0}, 2, 4, poppingMachine(sharedRules(2, 2)), nil},
		{"shared-popping", three, []int{0}, 2, 6, poppingMachine(sharedRules(3, 2)), nil},
		{"shared-popping", three, []int{2, 0}, 1, 4, poppingMachine(sharedRules(3, 1)),
			changed(sharedRules(3, 1), func(p *poppingRules) { p.K = 0 })},
		{"two-copy", one, []int{0, 0}, 0, 2, twoCopyMachine(1, 36), nil},
		{"two-copy", two, []int{0, 0}, 0, 17, twoCopyMachine(2, 36), twoCopyMachine(2, 0)},
		{"two-copy", path, []int{2, 0}, 0, 11, twoCopyMachine(3, 36), nil},
	} {
		t.Run(fmt.Sprint(tc.name, " N=", tc.chain.N(), " from ", tc.start), func(t *testing.T) {
			s := sampler(t, tc.name, tc.chain.N(), sampling.Options{Copies: len(tc.start), Queue: tc.queue})
			want := auditedLaw(t, s, tc.chain, audit.Config{Horizon: tc.horizon, Start: tc.start}).text()
			require.GreaterOrEqual(t, len(want), tc.chain.N(), "the horizon is too near to show anything")
			x := ffun(len(tc.start), func(c int) int { return tc.start[c] })
			assert.Equal(t, want, tc.model.ended(tc.chain, x, tc.horizon).text())
			if tc.planted != nil {
				assert.NotEqual(t, want, tc.planted.ended(tc.chain, x, tc.horizon).text())
			}
		})
	}
}
