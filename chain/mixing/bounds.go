package mixing

// Bounds on d(t), by squaring.
//
// Round every entry down to a multiple of 2⁻⁶², and round every product down too.
// The matrix L that stands for Pᵗ is then at most Pᵗ in each entry, and the mass δ
// that row x has lost is known exactly, since Pᵗ(x,·) sums to 1. So
//
//	Σ (L(x,y) − π(y))⁺  ≤  ‖Pᵗ(x,·) − π‖  ≤  Σ (L(x,y) − π(y))⁺ + δ.
//
// δ is about tN·2⁻⁶², so only a tie, or a time past 10¹², is left undecided.

import (
	"context"
	"math/big"
	"math/bits"
	"runtime"
	"sync"
)

const fixedBits = 62

// A power is L, by rows, for the time t.
type power struct {
	t       int64
	n       int
	entries []uint64
}

// fixed rounds num/den, which is at most 1, down.
func fixed(num, den *big.Int) uint64 {
	x := new(big.Int).Lsh(num, fixedBits)
	return x.Quo(x, den).Uint64()
}

func (p power) row(x int) []uint64 { return p.entries[x*p.n:][:p.n] }

func (c *Chain) firstPower() power {
	n := c.chain.N()
	p := power{1, n, make([]uint64, n*n)}
	var count big.Int
	for x := range n {
		row := c.chain.Counts(x)
		for k := range row.Len() {
			p.row(x)[row.To(k)] = fixed(row.Count(k, &count), row.Scale)
		}
	}
	return p
}

// times is rubbish if the context ends.
func (p power) times(ctx context.Context, q power) power {
	n := p.n
	columns, out := power{0, n, make([]uint64, n*n)}, power{p.t + q.t, n, make([]uint64, n*n)}
	for k, entry := range q.entries {
		columns.entries[k%n*n+k/n] = entry
	}
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() {
			for x := first; x < n && ctx.Err() == nil; x += workers {
				for y := range n {
					out.entries[x*n+y] = dot(p.row(x), columns.row(y))
				}
			}
		})
	}
	group.Wait()
	return out
}

// dot cannot overflow, since a sums to at most 1.
func dot(a, b []uint64) uint64 {
	var high, low uint64
	for k, x := range a[:len(b)] {
		h, l := bits.Mul64(x, b[k])
		low, l = bits.Add64(low, l, 0)
		high, _ = bits.Add64(high, h, l)
	}
	return high<<(64-fixedBits) | low>>fixedBits
}

// distance takes π rounded down.
func (p power) distance(pi []uint64) Distance {
	var least, most uint64
	for x := range p.n {
		low, high := uint64(0), uint64(1)<<fixedBits
		for y, entry := range p.row(x) {
			low += entry - min(entry, pi[y]+1)
			high -= min(entry, pi[y])
		}
		least, most = max(least, low), max(most, high)
	}
	d := Distance{Time: p.t, Value: big.NewRat(int64(least), 1<<fixedBits)}
	if most > least {
		d.Slack = big.NewRat(int64(most-least), 1<<fixedBits)
	}
	return d
}
