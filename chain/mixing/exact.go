package mixing

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modular"
)

// The chains that have no mixing time, and the error that every limit wraps.
var (
	ErrRates     = errors.New("the chain runs in continuous time")
	ErrReducible = errors.New("the chain is reducible")
	ErrPeriodic  = errors.New("the chain is periodic")
	ErrTooLarge  = job.ErrTooLarge
)

// Work is counted in products of words, at about a nanosecond each.
const (
	quickWork = 2e8
	maxWork   = 3e10
	callWork  = 30      // the fixed cost of one product of long numbers
	maxWords  = 1 << 26 // held at once
)

// A Chain is an irreducible chain in discrete time, with its stationary law.
type Chain struct {
	// Progress hears of long work.
	Progress job.Progress

	chain *chain.Chain
	pi    modular.Vector
}

// New finds the stationary law of c, which may be periodic.
func New(ctx context.Context, c *chain.Chain) (*Chain, error) {
	if c.IsRates() {
		return nil, fmt.Errorf("%w, where its law at a time is not rational: give the matrix of one step", ErrRates)
	}
	closed, transient := c.Classes()
	if len(closed) > 1 || len(transient) > 0 {
		return nil, fmt.Errorf("%w, and its distance from π is defined here only if every state reaches every other", ErrReducible)
	}
	law, err := c.Law(ctx, closed[0])
	if err != nil {
		return nil, err
	}
	return &Chain{chain: c, pi: modular.Vector(law.Pi)}, nil
}

// A Distance is d(Time).
type Distance struct {
	Time int64
	// Value is the distance if Slack is nil, and otherwise at most Slack below it.
	Value, Slack *big.Rat
}

// Law returns the exact law at time t from one state, and its distance from π.
func (c *Chain) Law(ctx context.Context, from int, t int64) (law []*big.Rat, distance *big.Rat, err error) {
	w, err := c.walkTo(ctx, []int{from}, t, maxWork)
	if err != nil {
		return nil, nil, err
	}
	return modular.Vector{Num: w.rows[0], Den: w.den}.Rats(), w.distance().Value, nil
}

// Worst returns d(t) exactly, or [ErrTooLarge] if that takes over a second or so.
func (c *Chain) Worst(ctx context.Context, t int64) (*big.Rat, error) {
	w, err := c.walkTo(ctx, c.everyState(), t, 5*quickWork)
	if err != nil {
		return nil, err
	}
	return w.distance().Value, nil
}

func (c *Chain) everyState() []int {
	all := make([]int, c.chain.N())
	for x := range all {
		all[x] = x
	}
	return all
}

// A walk holds some rows of Pᵗ, as whole numbers over scaleᵗ.
type walk struct {
	*Chain
	scale *big.Int
	widen []*big.Int // scale over that of each row
	edges int

	time       int64
	den        *big.Int
	rows, next [][]*big.Int
}

func (c *Chain) newWalk() *walk {
	w := &walk{Chain: c, den: big.NewInt(1), scale: big.NewInt(1)}
	var t big.Int
	for x := range c.chain.N() {
		row := c.chain.Counts(x)
		if t.Rem(w.scale, row.Scale).Sign() != 0 {
			w.scale.Mul(w.scale, t.Quo(row.Scale, t.GCD(nil, nil, w.scale, row.Scale)))
		}
		w.edges += row.Len()
	}
	return w
}

// affords reports whether so many rows can be stepped to time t within a budget,
// with the distance found at so many times.
func (w *walk) affords(rows int, t, distances int64, budget float64) bool {
	step := float64(w.scale.BitLen()) / 64
	last, n := 1+float64(t)*step, float64(w.chain.N())
	stepping := float64(t) * float64(w.edges) * (callWork + (1+last/2)*(2+step))
	measuring := float64(distances) * n * (callWork + 2*last*float64(1+len(w.pi.Den.Bits())))
	reducing := min(n, 64) * last * last
	return float64(rows)*(stepping+measuring)+reducing <= budget && 2*float64(rows)*n*last+float64(w.edges)*step <= maxWords
}

func (w *walk) start(states []int) {
	n := w.chain.N()
	for x := range n {
		w.widen = append(w.widen, new(big.Int).Quo(w.scale, w.chain.Counts(x).Scale))
	}
	zeros := func() []*big.Int {
		row := make([]*big.Int, n)
		for y := range row {
			row[y] = new(big.Int)
		}
		return row
	}
	for k, x := range states {
		w.rows, w.next = append(w.rows, zeros()), append(w.next, zeros())
		w.rows[k][x].SetInt64(1)
	}
}

func (c *Chain) walkTo(ctx context.Context, states []int, t int64, budget float64) (*walk, error) {
	w := c.newWalk()
	if t < 0 {
		return nil, fmt.Errorf("the time %d is negative", t)
	}
	if !w.affords(len(states), t, 1, budget) {
		return nil, job.Limit("the exact law at time %d is past the limit of work: it has %d fractions of up to %.0f digits",
			t, c.chain.N(), 1+float64(t)*float64(w.scale.BitLen())*0.301)
	}
	for w.start(states); w.time < t; w.step() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.Progress.Report(w.time, t, "stepping")
	}
	return w, nil
}

func (w *walk) step() {
	var product, unit, count big.Int
	for k, row := range w.rows {
		next := w.next[k]
		for _, mass := range next {
			mass.SetInt64(0)
		}
		for x, mass := range row {
			if mass.Sign() != 0 {
				counts := w.chain.Counts(x)
				unit.Mul(mass, w.widen[x])
				for j := range counts.Len() {
					sum := next[counts.To(j)]
					sum.Add(sum, product.Mul(&unit, counts.Count(j, &count)))
				}
			}
		}
	}
	w.rows, w.next, w.time = w.next, w.rows, w.time+1
	w.den.Mul(w.den, w.scale)
}

// gap is the distance from the worst of the walk's starts, as a quotient.
func (w *walk) gap() (num, den *big.Int) {
	target := make([]big.Int, len(w.pi.Num))
	for y, p := range w.pi.Num {
		target[y].Mul(p, w.den)
	}
	var gap, sum big.Int
	num = new(big.Int)
	for _, row := range w.rows {
		sum.SetInt64(0)
		for y, mass := range row {
			if gap.Sub(gap.Mul(mass, w.pi.Den), &target[y]).Sign() > 0 {
				sum.Add(&sum, &gap)
			}
		}
		if sum.Cmp(num) > 0 {
			num.Set(&sum)
		}
	}
	return num, new(big.Int).Mul(w.den, w.pi.Den)
}

func (w *walk) distance() Distance {
	return Distance{Time: w.time, Value: new(big.Rat).SetFrac(w.gap())}
}
