package search

// The live unknowns y of one degree must satisfy Ay = 0, Σy = 1 and y ≥ 0. Each
// equation in turn is solved for one unknown, which leaves a basis. Then, while some
// basic unknown is negative, the first such leaves the basis for the first unknown
// that can raise it: the dual simplex method under Bland's rule, which cannot cycle.
//
// It ends with a solution, or with an equation zA·y + λ·Σy = λ in which λ < 0 and no
// coefficient is negative. Then every entry of zA is positive, so the multipliers z
// are a step that kills all of y (Farkas's lemma). Each equation carries its
// multipliers along as extra columns.

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/modular"
)

// An equation maps a column to its entry, if that is not zero. The unknowns are the
// columns from 0, the right side is column rightSide, and the multiplier of row r is
// column rightSide−1−r.
type equation map[int]*big.Rat

const rightSide = -1

func (e equation) scale(x *big.Rat) {
	for _, entry := range e {
		entry.Mul(entry, x)
	}
}

// eliminate clears a column of e by a multiple of pivot, which has 1 there. It returns its cost.
func (e equation) eliminate(column int, pivot equation) (work int) {
	if e[column] == nil {
		return 1
	}
	x := new(big.Rat).Neg(e[column])
	for c, entry := range pivot {
		sum := new(big.Rat).Mul(x, entry)
		if e[c] != nil {
			sum.Add(sum, e[c])
		} else {
			work += storageCost
		}
		if e[c] = sum; sum.Sign() == 0 {
			delete(e, c)
		}
		words := len(sum.Num().Bits())
		work += 5 + words*(10+words) // in look-ups; the gcds are most of it
	}
	return work
}

// first returns the least unknown whose entry is wanted, or -1.
func (e equation) first(wanted func(*big.Rat) bool) int {
	least := -1
	for c, entry := range e {
		if c >= 0 && (least < 0 || c < least) && wanted(entry) {
			least = c
		}
	}
	return least
}

func negative(x *big.Rat) bool { return x != nil && x.Sign() < 0 }

// A tableau has an equation for each basic unknown, which no other equation holds.
type tableau map[int]equation

// enter solves e, which holds no basic unknown, for the given one, and makes that basic.
func (t tableau) enter(column int, e equation) (work int) {
	e.scale(new(big.Rat).Inv(e[column]))
	for _, other := range t {
		work += other.eliminate(column, e)
	}
	t[column] = e
	return work
}

// reduce clears the basic unknowns from e.
func (t tableau) reduce(e equation) (work int) {
	for _, column := range slices.Collect(maps.Keys(e)) {
		if pivot, basic := t[column]; basic {
			work += e.eliminate(column, pivot)
		}
	}
	return work
}

// feasible returns the positive unknowns of a solution that has no negative one, or
// else an equation with a negative right side and no negative coefficient.
func feasible(ctx context.Context, equations []equation, m *meter) (y map[int]*big.Rat, refutation equation, err error) {
	t := tableau{}
	for _, e := range equations {
		work := t.reduce(e)
		if column := e.first(func(*big.Rat) bool { return true }); column >= 0 {
			work += t.enter(column, e)
		} else if e[rightSide] != nil { // 0 = λ
			e.scale(big.NewRat(int64(-e[rightSide].Sign()), 1))
			return nil, e, nil
		} else {
			clear(e)
		}
		if err := m.spend(ctx, work); err != nil {
			return nil, nil, err
		}
	}
	for {
		basis := slices.Sorted(maps.Keys(t))
		place := slices.IndexFunc(basis, func(column int) bool { return negative(t[column][rightSide]) })
		if place < 0 {
			break
		}
		e := t[basis[place]]
		column := e.first(negative)
		if column < 0 {
			return nil, e, nil
		}
		delete(t, basis[place])
		if err := m.spend(ctx, t.enter(column, e)); err != nil {
			return nil, nil, err
		}
	}
	y = map[int]*big.Rat{}
	for column, e := range t {
		if e[rightSide] != nil {
			y[column] = e[rightSide]
		}
	}
	return y, nil, nil
}

// solveRows returns a solution, not zero, of the rows' equations in these columns, or
// else a step that kills them all.
func solveRows(ctx context.Context, columns []int, rows []Row, equations []equation, m *meter) (y map[int]*big.Rat, step []Row, err error) {
	total := equation{rightSide: big.NewRat(1, 1)}
	for _, column := range columns {
		total[column] = big.NewRat(1, 1)
	}
	for r, e := range equations {
		e[rightSide-1-r] = big.NewRat(1, 1)
	}
	// Short equations first keep the tableau sparse.
	slices.SortStableFunc(equations, func(a, b equation) int { return len(a) - len(b) })
	y, refutation, err := feasible(ctx, append(equations, total), m)
	if refutation == nil {
		return y, nil, err
	}
	var multipliers []*big.Rat
	for r, row := range rows {
		if z := refutation[rightSide-1-r]; z != nil {
			step, multipliers = append(step, row), append(multipliers, z)
		}
	}
	for r, z := range modular.NewVector(multipliers).Num {
		step[r].Times = z
	}
	return nil, step, nil
}
