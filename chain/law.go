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

// Strings returns each fraction in lowest terms, as [big.Rat.RatString] writes it, or ""
// for a nil numerator. A long denominator that several share is converted only once.
func (f Fractions) Strings() []string {
	texts, dens := make([]string, len(f.Num)), map[string]string{}
	for i, x := range f.Rats() {
		switch {
		case x == nil:
		case x.Denom().IsUint64():
			texts[i] = x.RatString()
		default:
			key := string(x.Denom().Bytes())
			if dens[key] == "" {
				dens[key] = x.Denom().String()
			}
			texts[i] = x.Num().String() + "/" + dens[key]
		}
	}
	return texts
}

// A Law is the stationary law of one closed class.
type Law struct {
	Class
	Reversible bool
	Pi         Fractions // the probability of each of States
	Decimals   []string  // the same, if [Chain.RoundedLaw] has rounded it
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
	y, reversible, err := part.wholeY(ctx)
	if err != nil {
		return Law{}, err
	}
	for i, w := range y {
		w.Mul(w, part.scale[i])
	}
	pi := lowest(y)
	if err := part.verify(ctx, pi.Num); err != nil {
		return Law{}, err
	}
	return Law{Class: class, Reversible: reversible, Pi: pi}, nil
}

// wholeY returns a whole multiple of an irreducible chain's y.
func (c *Chain) wholeY(ctx context.Context) (y []*big.Int, reversible bool, err error) {
	if y, err = c.balance(ctx, modular.CheckAnswerSize); y != nil || err != nil {
		return y, true, err
	}
	y, err = c.solve(ctx)
	return y, false, err
}

// lowest divides weights by their sum, and keeps them.
func lowest(weights []*big.Int) Fractions {
	// The sum has few factors in common with a weight by chance, which keeps the
	// later gcds short.
	pi := modular.Vector{Num: weights, Den: sum(weights)}
	pi.Reduce()
	return Fractions(pi)
}

// restrict returns the chain on a closed class, without names.
func (c *Chain) restrict(states []int) *Chain {
	if len(states) == c.N() {
		return c
	}
	part := &Chain{rates: c.rates, options: c.options}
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

// solve returns a whole multiple of an irreducible chain's y.
func (c *Chain) solve(ctx context.Context) ([]*big.Int, error) {
	// Equation j is column j of yL = 0. The first follows from the others, and
	// y₀ = 1 moves to the right side, so both count from state 1.
	b := make([]*big.Int, len(c.counts))
	for k, j := range c.counts[0].Cols {
		b[j] = c.count(0, k)
	}
	y, err := modular.Solve(ctx, c.laplacian(c.from(1)).Transposed(), b[1:], c.effort(1))
	return slices.Insert(y.Num, 0, y.Den), err
}

// from lists the states from one onwards.
func (c *Chain) from(first int) []int {
	states := make([]int, len(c.counts)-first)
	for k := range states {
		states[k] = first + k
	}
	return states
}

// verify checks that the weights are positive, and that the flow Σ_i w_i·p_ij
// into each state j equals the flow out of it, which is πP = π. All flows are
// multiplied by one factor that makes them whole.
func (c *Chain) verify(ctx context.Context, weights []*big.Int) error {
	factor, y := big.NewInt(1), make([]*big.Int, len(weights))
	var t, u big.Int
	for i, w := range weights {
		if w.Sign() <= 0 {
			return errUnverified
		}
		t.GCD(nil, nil, u.Mul(w, factor), c.scale[i])
		factor.Mul(factor, t.Quo(c.scale[i], &t))
	}
	for i, w := range weights {
		y[i], _ = new(big.Int).QuoRem(t.Mul(w, factor), c.scale[i], &u)
	}
	inflows, err := modular.Times(ctx, c.counts.Transposed(), y)
	for j := range inflows {
		if t.Mul(y[j], c.total(j)).Cmp(&inflows[j]) != 0 {
			return errUnverified
		}
	}
	return err
}
