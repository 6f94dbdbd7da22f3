package chain

// Conditioning on the first step gives both kinds of answer here. On a set S of
// states that the chain is sure to leave, a function h that is given outside S
// has, for each i in S,
//
//	Σ_j c_ij·(h_i − h_j) = b_i.
//
// With b = 0, and h = 1 on a class, h is the chance of ending in that class.
// With b_i = d_i, and h = 0 on the targets, h is the mean time to reach them: in
// steps for probabilities, and in the unit of time of the rates otherwise.

import (
	"context"
	"fmt"
	"math/big"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
)

// MaxTable is the most entries in a table of absorption probabilities or of
// passage times.
const MaxTable = 1_000_000

func checkTable(what string, rows, columns int) error {
	if rows*columns > MaxTable {
		return fmt.Errorf("%w: the %s make a table of %d by %d, and the limit is %d entries", ErrTooLarge, what, rows, columns, MaxTable)
	}
	return nil
}

// Absorption returns, for each closed class, the chance of ending in it from
// each transient state. Both are in the order of Classes.
func (c *Chain) Absorption(ctx context.Context) ([]Fractions, error) {
	closed, transient := c.Classes()
	if err := checkTable("absorption probabilities", len(transient), len(closed)); err != nil {
		return nil, err
	}
	s, err := c.newFirstStep(ctx, transient, len(closed))
	if err != nil {
		return nil, err
	}
	// Edges into a class move to the right side.
	class := make(map[int]int)
	b := make([][]*big.Int, len(closed))
	for k := range closed {
		for _, i := range closed[k].States {
			class[i] = k
		}
		for range transient {
			b[k] = append(b[k], new(big.Int))
		}
	}
	for t, i := range transient {
		for e, j := range c.counts[i].Cols {
			if k, ok := class[int(j)]; ok {
				b[k][t].Add(b[k][t], c.count(i, e))
			}
		}
	}
	return c.columns(ctx, len(closed), func(ctx context.Context, k int) (Fractions, error) { return s.solve(ctx, b[k]) })
}

// HittingTimes returns the mean time from each state until the chain is first
// in one of the targets. It is 0 at a target, and has a nil numerator where it
// is infinite, as the chain may never arrive.
func (c *Chain) HittingTimes(ctx context.Context, targets ...int) (Fractions, error) {
	return c.hittingTimes(ctx, targets, 1)
}

func (c *Chain) hittingTimes(ctx context.Context, targets []int, systems int) (Fractions, error) {
	states := sureToHit(c.support(), targets)
	s, err := c.newFirstStep(ctx, states, systems)
	if err != nil {
		return Fractions{}, err
	}
	b := make([]*big.Int, len(states))
	for k, i := range states {
		b[k] = c.scale[i]
	}
	h, err := s.solve(ctx, b)
	if err != nil {
		return Fractions{}, err
	}
	times := Fractions{make([]*big.Int, c.N()), h.Den}
	for _, i := range targets {
		times.Num[i] = new(big.Int)
	}
	for k, i := range states {
		times.Num[i] = h.Num[k]
	}
	return times, nil
}

// PassageTimes returns the HittingTimes of each single state, so the mean time
// from i to j is entry i of element j.
func (c *Chain) PassageTimes(ctx context.Context) ([]Fractions, error) {
	if err := checkTable("passage times", c.N(), c.N()); err != nil {
		return nil, err
	}
	if c.N() > 1 && c.Irreducible() {
		return c.passageTimes(ctx)
	}
	return c.columns(ctx, c.N(), func(ctx context.Context, j int) (Fractions, error) { return c.hittingTimes(ctx, []int{j}, c.N()) })
}

// passageTimes needs only one factoring, as the chain is irreducible. Since yL = 0, the
// times h to reach j have y_j·Lh = y_j·d − (y·d)·e_j in every row, j's too. That fixes h up
// to a constant, so row and column 0 can be left out whatever j is. And y_j·h is most
// often whole, which halves the lifting.
func (c *Chain) passageTimes(ctx context.Context) ([]Fractions, error) {
	n := c.N()
	solver, err := modular.NewSolver(ctx, c.laplacian(c.from(1)), c.effort(n))
	if err != nil {
		return nil, err
	}
	y, _, err := c.wholeY(ctx)
	if err != nil {
		return nil, err
	}
	mass, l := new(big.Int), c.laplacian(c.from(0))
	for i := range y {
		mass.Add(mass, new(big.Int).Mul(y[i], c.scale[i]))
	}
	return c.columns(ctx, n, func(ctx context.Context, j int) (Fractions, error) {
		b := make([]*big.Int, n)
		for i := range b {
			b[i] = new(big.Int).Mul(y[j], c.scale[i])
		}
		b[j].Sub(b[j], mass)
		h, err := solver.Solve(ctx, b[1:])
		if err != nil {
			return Fractions{}, err
		}
		h.Num = slices.Insert(h.Num, 0, new(big.Int))
		atTarget := new(big.Int).Set(h.Num[j])
		for _, num := range h.Num {
			num.Sub(num, atTarget)
		}
		h.Den.Mul(h.Den, y[j])
		h.Reduce()
		b = slices.Clone(c.scale)
		b[j] = nil
		return Fractions(h), checkSteps(ctx, l, h, b)
	})
}

// columns computes the n columns of a table in parallel.
func (c *Chain) columns(ctx context.Context, n int, column func(context.Context, int) (Fractions, error)) ([]Fractions, error) {
	table := make([]Fractions, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for j := range n {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			c.options.Progress.Report(int64(j), int64(n), "solving for each column")
			if table[j], err = column(ctx, j); err != nil {
				return err
			}
			return modular.CheckAnswerSize(n*len(table[j].Num), table[j].Den.BitLen())
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return table, nil
}

// sureToHit returns the other states from which the chain reaches the targets
// with probability 1: those with no way to get lost before it does.
func sureToHit(g digraph.Graph, targets []int) []int {
	g, isTarget := slices.Clone(g), make([]bool, len(g))
	for _, i := range targets {
		g[i], isTarget[i] = nil, true
	}
	sources := g.Reversed()
	lost := sources.Unreached(targets...)
	return slices.DeleteFunc(sources.Unreached(lost...), func(i int) bool { return isTarget[i] })
}

// A firstStep is the system of equations on a set S, with h = 0 outside it.
type firstStep struct {
	a      sparse.Matrix
	solver *modular.Solver
}

func (c *Chain) newFirstStep(ctx context.Context, states []int, systems int) (firstStep, error) {
	a := c.laplacian(states)
	solver, err := modular.NewSolver(ctx, a, c.effort(systems))
	return firstStep{a, solver}, err
}

// solve returns h, having put it back into the equations.
func (s firstStep) solve(ctx context.Context, b []*big.Int) (Fractions, error) {
	h, err := s.solver.Solve(ctx, b)
	if err != nil {
		return Fractions{}, err
	}
	return Fractions(h), checkSteps(ctx, s.a, h, b)
}

// checkSteps verifies the rows of a·h = b in which b is not nil.
func checkSteps(ctx context.Context, a sparse.Matrix, h modular.Vector, b []*big.Int) error {
	products, err := modular.Times(ctx, a, h.Num)
	var t big.Int
	for i := range products {
		if b[i] != nil && t.Mul(b[i], h.Den).Cmp(&products[i]) != 0 {
			return errUnverified
		}
	}
	return err
}
