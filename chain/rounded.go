package chain

// The exact law of a large chain has numbers of thousands of digits. To print 15 of
// them, it is enough to be handed weights y that nearly balance, from any source
// (approximate.go), and to prove in exact arithmetic how near they are.
//
// Give the edge i→j the flow y_i·c_ij, and each state its surplus: what flows in, less
// what flows out. Take a spanning tree of edges, and lower the flow on each by the total
// surplus of the states beyond it. Every state then balances, so y is exactly
// stationary for a chain whose counts differ from ours only on the tree, by the factors
// 1 − δ_e. By the tree theorem a stationary weight is a sum of products of distinct
// counts. So if Δ = Σ|δ_e| is below 1/8, every probability is within a factor 1 ± 4Δ of
// the true one, however small it is.
//
// The surplus beyond an edge is the net flow across a cut. The tree takes the heaviest
// flows, so δ_e is about as small as the errors in y, even at a bottleneck.

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/dyadic"
	"github.com/polycheck/polycheck/internal/exact"
)

// tieBits is the accuracy beyond the last digit, at each attempt. In one law in 2^tieBits
// some value is too near a tie. After the last, the exact law must settle it.
var tieBits = [...]int{8, 100}

// decimalBits is the accuracy with which to round n values.
func decimalBits(digits, n, attempt int) int {
	return int(float64(digits)*math.Log2(10)) + bits.Len(uint(n)) + tieBits[attempt]
}

// RoundedLaw is like [Chain.Law], but sets Decimals, to so many significant digits.
// They are proved to be the exact values correctly rounded, most often without the far
// greater work of finding Pi, which is then left empty.
//
// A law whose common denominator has at most shortBits bits has Pi and no Decimals.
func (c *Chain) RoundedLaw(ctx context.Context, class Class, digits, shortBits int) (Law, error) {
	if digits < 1 {
		return Law{}, fmt.Errorf("a law cannot be rounded to %d digits", digits)
	}
	law, err := c.restrict(class.States).estimate(ctx, digits, shortBits)
	if law.Class = class; err == nil && law.Decimals == nil && law.Pi.Den == nil {
		law, err = c.Law(ctx, class)
	}
	if err != nil {
		return Law{}, err
	}
	if law.Decimals == nil && law.Pi.Den.BitLen() > shortBits {
		law.Decimals = []string{"1"}
		if len(class.States) > 1 {
			law.Decimals = make([]string, len(class.States))
			for i, num := range law.Pi.Num {
				law.Decimals[i] = exact.Quotient(num, law.Pi.Den, digits)
			}
		}
	}
	return law, nil
}

// estimate returns Decimals or a short Pi for an irreducible chain, or neither if the
// exact solvers are needed, or are likely to be the quicker.
func (c *Chain) estimate(ctx context.Context, digits, shortBits int) (law Law, err error) {
	n := len(c.counts)
	accuracy := func(attempt int) int {
		return max(decimalBits(digits, n, attempt), 2*shortBits+3)
	}
	a := newApproximation(c, accuracy(0))
	if a.exactBits() <= 4*a.wanted {
		return Law{}, nil
	}
	tree, cycles := c.spanningTree()
	if law.Reversible = tree != nil && !cycles; tree != nil && cycles && c.mayBalance(tree) {
		return Law{}, nil // only exact weights can show that it is reversible
	}
	for attempt := 0; attempt < len(tieBits) && law.Decimals == nil; attempt++ {
		if attempt > 0 {
			a = newApproximation(c, accuracy(attempt))
		}
		if law.Reversible {
			err = a.alongTree(ctx, tree)
		} else {
			err = a.find(ctx)
		}
		if err != nil || a.proved == nil {
			return Law{}, err
		}
		pi := c.probabilities(a.proved, a.wanted)
		if weights := shortWeights(pi, a.wanted); weights != nil {
			if err := c.verify(ctx, weights); !errors.Is(err, errUnverified) {
				law.Pi = lowest(weights)
				return law, err
			}
		}
		law.Decimals = dyadic.Decimals(pi, a.wanted, digits)
	}
	return law, nil
}

// accuracy returns a k such that the probabilities that y gives are within a factor
// 1 ± 2^−k of the true ones, if k > 0.
func (c *Chain) accuracy(y, surplus []dyadic.Number) int {
	n := len(y)
	for i := range y {
		if y[i].Mant.Sign() <= 0 {
			return 0
		}
	}
	var calc dyadic.Calculator
	beyond, worst := dyadic.Make(n, surplus[0].Mant.BitLen()), math.MinInt/8
	for _, e := range slices.Backward(c.heaviestTree(y)) {
		calc.Add(&beyond[e.to], &surplus[e.to])
		beyond[e.to].Compact()
		calc.Add(&beyond[e.from], &beyond[e.to])
		worst = max(worst, beyond[e.to].Log()-e.log) // |δ_e| < 2^worst
	}
	return -worst - bits.Len(uint(n)) - 2
}

// A flow is an edge that carries at least 2^log, and less than four times that.
type flow struct {
	from, to int32
	log      int
}

// heaviestTree returns a tree from state 0, parents first, by Prim's rule.
func (c *Chain) heaviestTree(y []dyadic.Number) []flow {
	best := slices.Repeat([]int{math.MinInt}, len(y)) // or MaxInt, once in the tree
	tree := make([]flow, 0, len(y))
	for waiting := (flows{{}}); len(waiting) > 0; {
		e := waiting[0]
		if heap.Pop(&waiting); best[e.to] == math.MaxInt {
			continue
		}
		tree, best[e.to] = append(tree, e), math.MaxInt
		row, weight := &c.counts[e.to], y[e.to].Log()
		for k, j := range row.Cols {
			if best[j] < math.MaxInt {
				if log := weight + row.BitLen(k) - 2; log > best[j] {
					best[j], waiting = log, append(waiting, flow{e.to, j, log})
					heap.Fix(&waiting, len(waiting)-1)
				}
			}
		}
	}
	return tree[1:]
}

// flows is a heap. Its user appends and reads the top itself, which boxes nothing.
type flows []flow

func (f *flows) Len() int           { return len(*f) }
func (f *flows) Less(i, j int) bool { return (*f)[i].log > (*f)[j].log }
func (f *flows) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *flows) Push(x any)         { *f = append(*f, x.(flow)) }
func (f *flows) Pop() any           { *f = (*f)[:len(*f)-1]; return nil }

// probabilities turns y into π, with errors below 2^−(accuracy+2) of each.
func (c *Chain) probabilities(y []dyadic.Number, accuracy int) []dyadic.Number {
	calc := dyadic.Calculator{Bits: accuracy + 5}
	pi := dyadic.Make(len(y), calc.Bits)
	var t dyadic.Number
	for i := range pi {
		calc.Mul(&pi[i], &y[i], t.SetInt(c.scale[i]))
	}
	calc.Quo(&t, t.SetInt(big.NewInt(1)), calc.Sum(pi))
	for i := range pi {
		calc.Mul(&pi[i], &pi[i], &t)
	}
	return pi
}

// shortWeights returns the numerators of π, if its common denominator has at most
// (accuracy − 3)/2 bits. Otherwise it returns nil, or weights that are wrong.
//
// So short a fraction is the first convergent of its estimate to come within the error.
func shortWeights(pi []dyadic.Number, accuracy int) []*big.Int {
	den, unit := big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), uint(accuracy))
	var x, t big.Int
	for i := range pi {
		// Euclid's algorithm, where |q·den·π_i − p| is r/unit, give or take 2·q·den/unit.
		last, r := new(big.Int).Set(unit), new(big.Int).Mod(x.Mul(pi[i].Floor(&x, accuracy), den), unit)
		for before := new(big.Int); r.Cmp(t.Lsh(den, 1)) > 0; before, den, last, r = den, before, r, last {
			x.QuoRem(last, r, last)
			if before.Add(before, t.Mul(&x, den)).BitLen() > (accuracy-3)/2 {
				return nil
			}
		}
	}
	weights := make([]*big.Int, len(pi))
	for i := range pi {
		x.Add(x.Mul(pi[i].Floor(&x, accuracy), den), t.Rsh(unit, 1))
		weights[i] = new(big.Int).Rsh(&x, uint(accuracy))
	}
	return weights
}
