package chain

// Write row i of the chain as c_ij/d_i in whole numbers, and let L be the
// Laplacian of the counts: L_ij = −c_ij, with the diagonal that makes each row
// sum to 0. Both πP = π and πQ = 0 then read yL = 0, for y_i = π_i/d_i. Within
// a closed class, fixing y at one state leaves a nonsingular integer system.

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modular"
)

// ErrSeveralLaws reports a chain with more than one closed class.
var ErrSeveralLaws = errors.New("the stationary law is not unique")

// ErrTooLarge is wrapped by the refusal of a problem that is past a limit.
var ErrTooLarge = job.ErrTooLarge

// errUnverified can only come of a fault in this module.
var errUnverified = errors.New("internal error: the computed answer fails its exact check")

// Fractions are the numbers Num[i]/Den, where Den is their least common
// denominator. Answers come in this form because putting each long fraction in
// lowest terms can cost more than finding them all.
type Fractions struct {
	Num []*big.Int
	Den *big.Int
}

// Rats returns each fraction in lowest terms. A nil numerator stays nil.
func (f Fractions) Rats() []*big.Rat { return modular.Vector(f).Rats() }

// A Law is the stationary law of one closed class.
type Law struct {
	Class
	Reversible bool
	Pi         Fractions // the probability of each of States
}

// Stationary returns the probability of each state under the one stationary
// law, or an error that wraps ErrSeveralLaws.
func (c *Chain) Stationary(ctx context.Context) ([]*big.Rat, error) {
	closed, transient := c.Classes()
	if len(closed) > 1 {
		return nil, fmt.Errorf("%w: there are %d closed classes, and states %s and %s cannot reach each other",
			ErrSeveralLaws, len(closed), c.states[closed[0].States[0]], c.states[closed[1].States[0]])
	}
	law, err := c.Law(ctx, closed[0])
	if err != nil {
		return nil, err
	}
	pi := make([]*big.Rat, c.N())
	for _, i := range transient {
		pi[i] = new(big.Rat)
	}
	for k, p := range law.Pi.Rats() {
		pi[law.States[k]] = p
	}
	return pi, nil
}

// Law returns the stationary law of one of the chain's closed classes, having
// verified πP = π exactly.
func (c *Chain) Law(ctx context.Context, class Class) (Law, error) {
	part := c.restrict(class.States)
	weights, err := part.balance(ctx, modular.CheckAnswerSize)
	reversible := weights != nil
	if err == nil && !reversible {
		weights, err = part.solve(ctx)
	}
	if err != nil {
		return Law{}, err
	}
	if err := part.verify(ctx, weights); err != nil {
		return Law{}, err
	}
	return Law{class, reversible, Fractions{weights, sum(weights)}}, nil
}

// restrict returns the chain on a closed class, without names.
func (c *Chain) restrict(states []int) *Chain {
	if len(states) == c.N() {
		return c
	}
	part := &Chain{rates: c.rates}
	for _, i := range states {
		row := c.counts[i]
		row.Cols = slices.Clone(row.Cols)
		for k, j := range row.Cols {
			to, inside := slices.BinarySearch(states, int(j))
			if !inside {
				panic("chain: the states are not a closed class of this chain")
			}
			row.Cols[k] = int32(to)
		}
		part.counts, part.scale = append(part.counts, row), append(part.scale, c.scale[i])
	}
	return part
}

// solve returns the least whole multiple of an irreducible chain's law.
func (c *Chain) solve(ctx context.Context) ([]*big.Int, error) {
	// Equation j is column j of −yL = 0. The first follows from the others, and
	// y₀ = 1 moves to the right side, so both count from state 1.
	a, b := make(modular.Matrix, len(c.counts)-1), make([]*big.Int, len(c.counts)-1)
	for j, row := range c.counts[1:] {
		a[j] = make([]modular.Entry, 0, len(row.Cols)+1) // a column is often as long as its row
	}
	for i, row := range c.counts {
		if i > 0 {
			exit := c.exit(i)
			a[i-1] = append(a[i-1], modular.Entry{Col: i - 1, Value: exit.Neg(exit)})
		}
		for k, to := range row.Cols {
			switch j, count := int(to), c.count(i, k); {
			case j == 0 || j == i:
			case i == 0:
				b[j-1] = new(big.Int).Neg(count)
			default:
				a[j-1] = append(a[j-1], modular.Entry{Col: i - 1, Value: count})
			}
		}
	}
	y, err := modular.Solve(ctx, a, b)
	if err != nil {
		return nil, err
	}
	weights := slices.Insert(y.Num, 0, y.Den)
	for i, w := range weights {
		w.Mul(w, c.scale[i])
	}
	// The sum has few factors in common with a weight by chance, which keeps the
	// later gcds short.
	common := sum(weights)
	for _, w := range weights {
		common.GCD(nil, nil, w, common)
	}
	for _, w := range weights {
		w.Quo(w, common)
	}
	return weights, nil
}

// verify checks that the weights are positive, and that the flow Σ_i w_i·p_ij
// into each state j equals the flow out of it, which is πP = π. All flows are
// multiplied by one factor that makes them whole.
func (c *Chain) verify(ctx context.Context, weights []*big.Int) error {
	factor := big.NewInt(1)
	var y, t big.Int
	for i, w := range weights {
		if w.Sign() <= 0 {
			return errUnverified
		}
		t.GCD(nil, nil, y.Mul(w, factor), c.scale[i])
		factor.Mul(factor, t.Quo(c.scale[i], &t))
	}
	surplus := make([]big.Int, len(weights))
	var flows [1 << smallBits]big.Int // by count, since a long row repeats the small ones
	for i, row := range c.counts {
		if err := ctx.Err(); err != nil {
			return err
		}
		y.Quo(t.Mul(weights[i], factor), c.scale[i])
		var known [len(flows)]bool
		for k, to := range row.Cols {
			count := row.Int(k, &t)
			slot := 0
			if count.BitLen() <= smallBits {
				slot = int(count.Int64())
			}
			if slot == 0 || !known[slot] {
				flows[slot].Mul(&y, count)
				known[slot] = true
			}
			surplus[to].Add(&surplus[to], &flows[slot])
		}
		surplus[i].Sub(&surplus[i], t.Mul(&y, c.total(i)))
	}
	if slices.ContainsFunc(surplus, func(s big.Int) bool { return s.Sign() != 0 }) {
		return errUnverified
	}
	return nil
}

const smallBits = 8
