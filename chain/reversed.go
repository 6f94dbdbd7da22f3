package chain

// Mean times in decimals come from the stationary law of another chain, so the bound
// of rounded.go proves them too.
//
// On the states S that are sure to arrive, the times solve e_i·h_i = Σ_j c_ij·h_j + d_i,
// where e_i is the exit from i. Take any whole g > 0 that leaves each state a slack
// s_j = g_j·e_j − Σ_i g_i·c_ij > 0. Reverse the edges, and add a hub ∘, with the rates
//
//	j → i: g_i·c_ij,    j → ∘: s_j,    ∘ → i: g_i·d_i.
//
// The exit from i is then g_i·e_i, so its balance is g_i times the equation above, for
// h_i = y_i/y_∘. Rough weights give such a g, if they are those of the chain that goes to
// a hub in place of a target, and starts again from it in any state.

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"

	"github.com/polycheck/polycheck/internal/dyadic"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/sparse"
)

const (
	// With fewer bits than this in their bound, exact times take a fraction of a second.
	minRoundedBits = 1 << 24
	// maxSlackBits bounds the length of g, which is about that of the longest time.
	maxSlackBits = 1 << 12
)

// RoundedHittingTimes returns either [Chain.HittingTimes] or, if that is far sooner, those
// values correctly rounded to so many significant digits, with "" for an infinite one.
// Exactly 0 and 1 are "0" and "1". The times are exact whenever their common denominator has
// at most shortBits bits, and each numerator at most twice as many.
func (c *Chain) RoundedHittingTimes(ctx context.Context, digits, shortBits int, targets ...int) (times Fractions, decimals []string, err error) {
	if digits < 1 {
		return Fractions{}, nil, fmt.Errorf("a time cannot be rounded to %d digits", digits)
	}
	states, size := sureToHit(c.support(), targets), 0
	for _, i := range states {
		size += len(states) * c.total(i).BitLen()
	}
	if size >= minRoundedBits {
		decimals, err = c.roundedTimes(ctx, states, digits, shortBits)
	}
	if decimals == nil && err == nil {
		times, err = c.HittingTimes(ctx, targets...)
		return times, nil, err
	}
	for k := 0; k < len(targets) && err == nil; k++ {
		decimals[targets[k]] = "0"
	}
	return Fractions{}, decimals, err
}

// roundedTimes returns nil if exact times are needed.
func (c *Chain) roundedTimes(ctx context.Context, states []int, digits, shortBits int) ([]string, error) {
	l, n := c.laplacian(states), len(states)
	g, total, err := c.slackWeights(ctx, l, states)
	if g == nil {
		return nil, err
	}
	reversed := c.reversed(l, states, g)
	if reversed == nil {
		return nil, nil
	}
	// Unless some time is plainly long, shortWeights must see them all, to a fixed place.
	accuracy, mayBeShort := decimalBits(digits, n, len(tieBits)-1), shortBits > 0 && total <= 2*shortBits+bits.Len(uint(n))+4
	if mayBeShort {
		accuracy = max(accuracy, 2*shortBits+3+max(total, 0))
	}
	a := newApproximation(reversed, accuracy+3)
	if err := a.find(ctx); a.proved == nil {
		return nil, err
	}
	h := dyadic.Make(n, a.calc.Bits)
	for k := range h {
		a.calc.Quo(&h[k], &a.proved[k], &a.proved[n])
	}
	rounded := dyadic.Decimals(h, accuracy, digits)
	if rounded == nil || mayBeShort && shortWeights(h, 2*shortBits+3) != nil {
		return nil, nil
	}
	decimals, one := make([]string, c.N()), exact.Decimal(big.NewRat(1, 1), digits)
	for k, i := range states {
		if decimals[i] = rounded[k]; rounded[k] != one {
			continue
		}
		// A second step makes a time longer than 1, but rates may add up to it.
		if direct := len(l[k].Cols) == 1; direct && c.exit(i).Cmp(c.scale[i]) == 0 {
			decimals[i] = "1"
		} else if !direct && c.rates {
			return nil, nil
		}
	}
	return decimals, nil
}

// slackWeights proposes g, or returns nil. The sum of the times is below 2^total, and at
// least a sixteenth of that.
func (c *Chain) slackWeights(ctx context.Context, l sparse.Matrix, states []int) (g []*big.Int, total int, err error) {
	n, longest := len(l), 0
	rows := make([]Counts, n+1)
	var t big.Int
	for i := range l {
		for k, j := range l[i].Cols {
			if int(j) != i {
				rows[i].AddInt(int(j), t.Neg(l[i].Int(k, &t)))
			}
		}
		rows[i].AddInt(n, l[i].Sum())
		rows[n].Add(i, 1)
	}
	again := Must(FromCounts(nil, rows, true)).With(c.options)
	// The slack is the flow from the hub, so every other flow must be right to within that.
	for wanted := 64; wanted <= maxSlackBits; {
		a := newApproximation(again, wanted)
		if err := a.find(ctx); a.proved == nil {
			return nil, 0, err
		}
		y, hub, needed := a.proved, a.proved[n].Log(), 0
		for i := range l {
			longest, needed = max(longest, a.exits[i].BitLen()), max(needed, y[i].Log()+a.exits[i].BitLen()-hub+6)
		}
		if needed > wanted {
			wanted = needed + 2
			continue
		}
		times := dyadic.Make(n, 0)
		for k, i := range states {
			g = append(g, y[k].Floor(new(big.Int), longest+bits.Len(uint(n))+5-hub))
			a.calc.Mul(&times[k], &y[k], new(dyadic.Number).SetInt(c.scale[i]))
		}
		return g, a.calc.Sum(times).Log() - hub + 2, nil
	}
	return nil, 0, nil
}

// reversed returns the chain whose weights are the times, with the hub last, or nil if g
// leaves some state no slack.
func (c *Chain) reversed(l sparse.Matrix, states []int, g []*big.Int) *Chain {
	n := len(l)
	rows, slack := make([]Counts, n+1), make([]big.Int, n)
	var entry, flow big.Int
	for i := range l {
		for k, j := range l[i].Cols {
			if slack[j].Add(&slack[j], flow.Mul(g[i], l[i].Int(k, &entry))); int(j) != i {
				rows[j].AddInt(i, flow.Neg(&flow))
			}
		}
		rows[n].AddInt(i, flow.Mul(g[i], c.scale[states[i]]))
	}
	for j := range slack {
		if slack[j].Sign() <= 0 || g[j].Sign() <= 0 {
			return nil
		}
		rows[j].AddInt(n, &slack[j])
	}
	return Must(FromCounts(nil, rows, true)).With(c.options)
}
