package rule

import (
	"math"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/proofs/verify"
	"github.com/polycheck/polycheck/sampling"
)

// A sampler follows the copies down the tree of the stops' histories. Its memory is
// the node, or 0 between trials; then the output; then any rows that it holds back.
type sampler struct {
	start []int
	nodes []node // from root on
	next  map[branch]int
	phases
}

const root, fixedSize = 1, 2

type node struct {
	exits []exit
	inner bool     // there are stops beyond it
	left  *big.Rat // the chance of passing it, given the paths
}

// An exit is a stop, with its chance given that none before it was taken.
type exit struct {
	output int
	chance *big.Rat
}

// A branch is a node and the next row, of at most the 32 copies that verify allows.
type branch struct {
	node int
	row  [32]byte
}

func newSampler(r *verify.Rule) *sampler {
	s := &sampler{start: r.Start, nodes: []node{root: {left: big.NewRat(1, 1)}}, next: map[branch]int{}, phases: phasesOf(r.Steps)}
	// The earliest come first, so that all that is spent above a node is known when it is made.
	for _, stop := range slices.SortedStableFunc(slices.Values(r.Stops), func(a, b verify.Stop) int { return timeOf(a) - timeOf(b) }) {
		at := root
		for t := range timeOf(stop) {
			b := branch{node: at}
			for c, path := range stop.Paths {
				b.row[c] = byte(path[t+1])
			}
			if s.next[b] == 0 {
				s.next[b], s.nodes = len(s.nodes), append(s.nodes, node{left: s.nodes[at].left})
			}
			s.nodes[at].inner, at = true, s.next[b]
		}
		n := &s.nodes[at]
		n.exits = append(n.exits, exit{stop.Output, new(big.Rat).Quo(stop.Weight, n.left)})
		n.left = new(big.Rat).Sub(n.left, stop.Weight)
	}
	return s
}

func (s *sampler) Size() int                   { return fixedSize }
func (s *sampler) States() int                 { return len(s.phase) }
func (s *sampler) Copies() int                 { return len(s.start) }
func (s *sampler) State(m sampling.Memory) int { return m[1] }

// Observe gives a stop at time 0 one tick late, since a run takes at least one.
func (s *sampler) Observe(m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
	from, to = from[:len(s.start)], to[:len(s.start)]
	if s.period > 1 {
		if from, to = s.inPhase(m, from, to); from == nil {
			return false
		}
	}
	mem := *m
	if mem[0] == 0 {
		if !slices.Equal(from, s.start) {
			return false
		}
		if s.enter(mem, root, coins) {
			return true
		}
	}
	b := branch{node: mem[0]}
	for c, state := range to {
		b.row[c] = byte(state)
	}
	return s.enter(mem, s.next[b], coins)
}

// enter moves to a node, and reports whether one of its stops is taken.
func (s *sampler) enter(m sampling.Memory, at int, coins sampling.Coins) bool {
	m[0] = 0
	for _, e := range s.nodes[at].exits {
		if toss(e.chance, coins) {
			m[1] = e.output
			return true
		}
	}
	if s.nodes[at].inner {
		m[0] = at
	}
	return false
}

// toss is true with a chance p from 0 to 1. With n = ⌊1/p⌋, p is 1/n times 1 − (1 − np),
// and 1 − np has p's denominator and a smaller numerator: Pierce's expansion. So a few
// coins do, with two cases each for the audit to follow. Only if n is too large for a
// coin, which needs a denominator as large, may the coins have no bound.
func toss(p *big.Rat, coins sampling.Coins) bool {
	if p.IsInt() {
		return p.Sign() > 0
	}
	const largest = math.MaxInt
	top, n, flipped := new(big.Int).Set(p.Num()), new(big.Int), false
	for top.Sign() > 0 {
		capped := n.Quo(p.Denom(), top).Cmp(big.NewInt(largest)) > 0
		if capped {
			n.SetInt64(largest)
		}
		if odds := int(n.Int64()); odds > 1 && !coins.OneIn(odds) {
			break
		}
		if top.Mul(top, n); !capped {
			top, flipped = top.Sub(p.Denom(), top), !flipped
		}
	}
	return flipped
}
