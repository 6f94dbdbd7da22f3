package chain

// Three ways to propose weights y that nearly balance. None is trusted: see rounded.go.
//
// On a tree, y follows from the ratios along its edges. A chain that mixes quickly
// yields to sweeps of Gauss and Seidel in floats, each round of which cancels 40 bits
// of the exact surplus. One that mixes slowly is most often a line or a grid, which
// elimination fills in little; in the form of Grassmann, Taksar and Heyman that never
// subtracts, so it loses no digits. Floats are tried for that first (refine.go).

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/polycheck/polycheck/internal/dyadic"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
)

// An approximation seeks weights for an irreducible chain.
type approximation struct {
	*Chain
	wanted int               // the accuracy of π
	calc   dyadic.Calculator // with bits to spare, for the errors along a tree and across a cut
	exits  []*big.Int
	proved []dyadic.Number // the first y that was accurate enough
}

func newApproximation(c *Chain, wanted int) *approximation {
	n := len(c.counts)
	a := &approximation{Chain: c, wanted: wanted, calc: dyadic.Calculator{Bits: wanted + 2*bits.Len(uint(n)) + 10}, exits: make([]*big.Int, n)}
	for i := range a.exits {
		a.exits[i] = c.exit(i)
	}
	return a
}

// exactBits bounds the length of exact weights.
func (a *approximation) exactBits() (total int) {
	for _, exit := range a.exits {
		total += exit.BitLen()
	}
	return total
}

// offer keeps y if it is accurate enough, with a bit to spare for rounding.
func (a *approximation) offer(y, surplus []dyadic.Number) {
	if a.accuracy(y, surplus) > a.wanted {
		a.proved = y
	}
}

func (a *approximation) propose(ctx context.Context, y []dyadic.Number) error {
	surplus := dyadic.Make(len(y), a.calc.Bits+128)
	err := a.addSurplus(ctx, surplus, func(i int) *dyadic.Number { return &y[i] })
	if err == nil {
		a.offer(y, surplus)
	}
	return err
}

func (a *approximation) alongTree(ctx context.Context, tree []branch) error {
	y := dyadic.Make(len(a.counts), a.calc.Bits)
	y[0].Mant.SetInt64(1)
	var there, back, t dyadic.Number
	for _, b := range tree {
		a.ratio(b.from, b.to, &there.Mant, &back.Mant)
		a.calc.Quo(&y[b.to], t.Mul(&y[b.from], &there), &back)
	}
	return a.propose(ctx, y)
}

// Times in nanoseconds, from BenchmarkRounded.
const (
	sweepNanos   = 1.5  // for an edge or a state, in one sweep
	surplusNanos = 30.0 // the same, in one exact surplus
	productNanos = 60.0 // for a product in an elimination, at up to three words
)

const (
	// Sweeps that gain a bit in so many go first, as they beat any elimination.
	quickSweeps = 8
	// An elimination may hold so many words, in a core of at most so many rows.
	maxEliminationWords = 1 << 26
	maxEliminationCore  = 2000
	// Where elimination is out of reach, sweeps have so long.
	maxSweeping = modular.MaxTime / 4
)

// find tries whatever is likely to be quicker than solving exactly.
func (a *approximation) find(ctx context.Context) error {
	s := newSweeps(a)
	if err := s.run(ctx, quickSweeps*float64(a.calc.Bits)*sweepNanos*s.size); err != nil || a.proved != nil {
		return err
	}
	pattern := a.counts.Pattern()
	o, err := sparse.NewOrder(ctx, pattern, maxEliminationCore)
	if errors.Is(err, ErrTooLarge) {
		return s.run(ctx, float64(maxSweeping))
	}
	if err != nil {
		return err
	}
	words, core := float64(a.calc.Bits/64+2), float64(o.Core())
	exactly, eliminating := modular.SolveNanos(o, a.counts, a.exactBits()), productNanos*(1+words*words/80)*(o.Products+o.CoreProducts())
	if (o.Entries+core*core)*(words+5) > maxEliminationWords {
		eliminating = math.Inf(1)
	}
	var f *sparse.Fill
	rounds := float64(a.calc.Bits/roundBits + 1)
	refining := sweepNanos*(o.Products+o.CoreProducts()) + rounds*(surplusNanos*s.size+2*sweepNanos*(o.Entries+core*core))
	if 2*refining < min(exactly, eliminating) && o.Entries+core*core < maxEliminationWords {
		if err := s.run(ctx, refining); err != nil || a.proved != nil {
			return err
		}
		f = o.Fill(pattern)
		if err := s.refine(ctx, f); err != nil || a.proved != nil {
			return err
		}
		s.y, s.gained = nil, 0
	}
	if err := s.run(ctx, min(exactly, eliminating, float64(maxSweeping))); err != nil || a.proved != nil || exactly < eliminating {
		return err
	}
	if f == nil {
		f = o.Fill(pattern)
	}
	if err := a.eliminate(ctx, f); err != nil || a.proved != nil {
		return err
	}
	a.calc.Bits += a.calc.Bits / 2 // a hub's many edges can use up the spare bits
	return a.eliminate(ctx, f)
}

// eliminate watches the chain only in the states of later steps, for each step in
// turn, and then finds each weight from the flows into it from those states.
func (a *approximation) eliminate(ctx context.Context, f *sparse.Fill) error {
	n, calc := len(a.counts), &a.calc
	row, exits := dyadic.Make(n+1, 2*calc.Bits+128), dyadic.Make(n, calc.Bits)
	counts, chances := make([][]dyadic.Number, n), make([][]dyadic.Number, n) // to earlier steps, and to later
	var store []dyadic.Number
	take := func(k int) (numbers []dyadic.Number) {
		if k > len(store) {
			store = dyadic.Make(max(k, n), calc.Bits)
		}
		numbers, store = store[:k], store[k:]
		return numbers
	}
	var earlier []int
	var t dyadic.Number
	var count big.Int
	done, total := 0, int64(f.Products+f.CoreProducts())
	for s, i := range f.Rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		a.options.Progress.Report(min(int64(done), total), total, "eliminating states")
		for k, j := range a.counts[i].Cols {
			row[f.Step[j]].SetInt(a.counts[i].Int(k, &count))
		}
		earlier = slices.AppendSeq(earlier[:0], f.Earlier(s))
		counts[s], chances[s] = take(len(earlier)), take(len(f.Upper[s]))
		for k, step := range earlier {
			w := calc.Round(&counts[s][k], &row[step])
			for k, j := range f.Upper[step] {
				calc.AddMul(&row[j], w, &chances[step][k])
			}
			row[step].Clear()
			done += len(f.Upper[step])
		}
		row[s].Clear()
		t.Clear()
		for _, j := range f.Upper[s] {
			calc.Add(&t, calc.Round(&row[j], &row[j]))
		}
		calc.Round(&exits[s], &t)
		for k := 0; k < len(chances[s]) && s < n-1; k++ {
			calc.Quo(&chances[s][k], &row[f.Upper[s][k]], &exits[s])
			row[f.Upper[s][k]].Clear()
		}
	}
	y := dyadic.Make(n, calc.Bits)
	y[f.Rows[n-1]].Mant.SetInt64(1)
	for s, i := range slices.Backward(f.Rows) {
		if s < n-1 {
			calc.Quo(&y[i], &row[s], &exits[s])
		}
		for k, step := range slices.AppendSeq(earlier[:0], f.Earlier(s)) {
			calc.AddMul(&row[step], &y[i], &counts[s][k])
		}
	}
	return a.propose(ctx, y)
}

// sweeps pass each state's surplus on along its edges, again and again.
type sweeps struct {
	*approximation
	chances    [][]float64 // of each edge but a loop; of each state, if the row is half full
	exitFloats []float64   // over 2^BitLen
	size       float64     // states and edges
	y, surplus []dyadic.Number
	gained     float64 // bits, in the rounds so far
}

const (
	// roundBits leaves floats 12 bits for their own errors.
	roundBits = 41
	// Passing on a little less than all of a surplus keeps it from going round a cycle.
	damping = 15.0 / 16
	// The pace is judged over so many sweeps.
	window = 8
)

func newSweeps(a *approximation) *sweeps {
	n := len(a.counts)
	s := &sweeps{approximation: a, chances: make([][]float64, n), exitFloats: make([]float64, n)}
	var exit dyadic.Number
	for i := range a.counts {
		row, shift := &a.counts[i], a.exits[i].BitLen()
		length := len(row.Cols)
		if 2*length > n {
			length = n
		}
		s.chances[i], s.exitFloats[i], s.size = make([]float64, length), exit.SetInt(a.exits[i]).Float(shift), s.size+float64(length+1)
		for k, j := range row.Cols {
			// Smaller chances could not be felt, and their products would be slow.
			if chance := row.Float(k, shift) / s.exitFloats[i]; int(j) != i && chance > 0x1p-100 {
				if length == n {
					k = int(j)
				}
				s.chances[i][k] = chance
			}
		}
	}
	return s
}

// run goes on until y is proved, or until its pace shows that it would overrun a budget
// of nanoseconds.
func (s *sweeps) run(ctx context.Context, budget float64) error {
	n := len(s.counts)
	rest, moved := make([]float64, n), make([]float64, n)
	for top := math.MaxInt; s.proved == nil && budget > 0; budget -= surplusNanos * s.size {
		last, first := top, float64(n)
		if s.y == nil { // floats will do for the surplus of the first guess, a flow of 1 from each
			for i := range rest {
				s.pass(rest, moved, i, 1)
			}
			top = 0
		} else {
			top = s.loadSurplus(rest)
			clear(moved)
			if first = floats.Norm(rest, 1); top >= last {
				return nil
			}
		}
		if ok, err := s.round(ctx, rest, moved, first, &budget); !ok {
			return err
		}
		if err := s.move(ctx, moved, top, false); err != nil {
			return err
		}
		if s.gained += roundBits; s.balanced() {
			s.offer(s.y, s.surplus)
		}
	}
	return nil
}

// loadSurplus sets rest to the surplus over 2^top, which brings the largest near 1.
func (s *sweeps) loadSurplus(rest []float64) (top int) {
	top = math.MinInt
	for i := range s.surplus {
		top = max(top, s.surplus[i].Log())
	}
	for i := range rest {
		rest[i] = s.surplus[i].Float(top)
	}
	return top
}

// balanced reports whether every surplus is so small that y may be accurate enough.
func (s *sweeps) balanced() bool {
	for i := range s.y {
		if s.surplus[i].Log() >= s.y[i].Log()+s.exits[i].BitLen()-s.wanted-bits.Len(uint(len(s.y))) {
			return false
		}
	}
	return true
}

// round sweeps until the rest is roundBits below its first size, and adds up the flow
// that it has moved out of each state.
func (s *sweeps) round(ctx context.Context, rest, moved []float64, first float64, budget *float64) (ok bool, err error) {
	before := 0.0
	for sweep := 1; ; sweep++ {
		for i := range rest {
			s.pass(rest, moved, i, damping*rest[i])
		}
		gained := math.Log2(first / floats.Norm(rest, 1))
		if *budget -= sweepNanos * s.size; gained >= roundBits {
			return true, nil
		}
		if sweep%window == 0 {
			left := max(float64(s.calc.Bits)-s.gained, roundBits) - gained
			if err := ctx.Err(); err != nil || !(left*window*sweepNanos*s.size < *budget*max(gained-before, 0)) {
				return false, err
			}
			before = gained
			s.options.Progress.Report(int64(s.gained+gained), int64(s.gained+gained+left+0.5), "balancing the flows")
		}
	}
}

// pass sends a flow out of state i.
func (s *sweeps) pass(rest, moved []float64, i int, flow float64) {
	moved[i], rest[i] = moved[i]+flow, rest[i]-flow
	chances := s.chances[i]
	if len(chances) == len(rest) {
		floats.AddScaled(rest, flow, chances)
		return
	}
	for k, j := range s.counts[i].Cols {
		rest[j] += flow * chances[k]
	}
}

// move adds moved[i]·2^shift to the flow out of each state i. Unless the sizes are far
// apart it is quicker to round all at one place.
func (s *sweeps) move(ctx context.Context, moved []float64, shift int, farApart bool) error {
	if s.y == nil {
		s.y, s.surplus = dyadic.Make(len(moved), s.calc.Bits+128), dyadic.Make(len(moved), 256)
	}
	var change dyadic.Number
	return s.addSurplus(ctx, s.surplus, func(i int) *dyadic.Number {
		x, exp := moved[i]/s.exitFloats[i], 0
		if farApart {
			x, exp = math.Frexp(x)
		}
		s.calc.Add(&s.y[i], change.SetFloat(x, exp+shift-s.exits[i].BitLen()))
		return &change
	})
}

// addSurplus adds to each state what flows into it, less what flows out, exactly, when
// the edge from i to j carries y(i)·c_ij.
func (c *Chain) addSurplus(ctx context.Context, surplus []dyadic.Number, y func(i int) *dyadic.Number) error {
	var calc dyadic.Calculator
	var count dyadic.Number
	// A long row repeats its small counts, so their flows are kept, with its number.
	var flows [256]struct {
		dyadic.Number
		row int
	}
	for i := range c.counts {
		if err := ctx.Err(); err != nil {
			return err
		}
		row, weight := &c.counts[i], y(i)
		for k, j := range row.Cols {
			words, flow := row.Words(k), &flows[0]
			if len(words) == 1 && words[0] < uint64(len(flows)) {
				flow = &flows[words[0]]
			}
			if flow.row != i+1 || flow == &flows[0] {
				row.Int(k, &count.Mant)
				flow.Mul(weight, &count)
				flow.row = i + 1
			}
			calc.Add(&surplus[j], &flow.Number)
		}
		count.Mant.Neg(c.total(i))
		calc.AddMul(&surplus[i], weight, &count)
	}
	return nil
}
