package chain

// Every symbolic answer is the solution, up to a factor, of m homogeneous
// equations in m + 1 unknowns. Three methods find it.
//
// By Cramer's rule the unknowns are the signed m×m minors. Expanding them suits a
// few states with many variables.
//
// Otherwise unknowns are eliminated one by one, and each new equation is divided
// by the gcd of its coefficients. That keeps sparse systems sparse, and drops at
// once the factors that would cancel in the end: the tree polynomials of the
// Tsetlin library on 4 books have degree 23, but its law has degree 6.
//
// With few variables the minors can also be interpolated, in a time that is known
// beforehand. That wins unless much cancels, which only trying can tell. So one of the
// others goes first, for a small share of that time.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/matrix"
)

// An equation holds the coefficient of each unknown that occurs in it.
type equation = matrix.Row

// maxMinors is the most equations for Cramer's rule. With more, a variable for
// every edge is far past MaxTerms, and the 2^m minors would be wasted on the rest.
const maxMinors = 9

// minInterpolated is the most equations that are solved before a plan could be made.
const minInterpolated = 4

// Times in nanoseconds, from BenchmarkSymbolic.
const (
	// pairNanos is for a unit of a ring's work, with the gcds that go with it.
	pairNanos = 25
	// A quicker interpolation is not worth trying to beat, and a slower one is refused.
	quickNanos, mostNanos = 1e7, 6e10
	// The other methods have 1/trialShare of its time, or all of it on a path or a cycle,
	// where they fill nothing in and nearly always win.
	trialShare = 8
)

// kernel returns the solution whose entries have no common factor.
func (r *ring) kernel(equations []equation) []poly.Poly {
	if len(equations) > MaxSymbolicStates {
		r.err = cmp.Or(r.err, fmt.Errorf("%w: there are %d unknowns, and the limit with variables is %d", ErrTooLarge, len(equations), MaxSymbolicStates))
	}
	var plan *matrix.Interpolation
	if r.err == nil && len(equations) > minInterpolated {
		plan, r.err = matrix.Plan(r.ctx, equations, false)
	}
	if r.err != nil {
		return nil
	}
	if plan == nil || plan.Nanos() > mostNanos {
		return r.directly(equations)
	}
	if plan.Nanos() > quickNanos {
		nanos, entries := plan.Nanos(), 0
		for _, e := range equations {
			entries += len(e)
		}
		if entries > 3*len(equations) {
			nanos /= trialShare
		}
		trial := &ring{ctx: r.ctx, limit: min(int(nanos/pairNanos), r.limit)}
		if y := trial.directly(equations); !errors.Is(trial.err, ErrTooLarge) {
			r.work, r.err = r.work+trial.work, trial.err
			return y
		}
	}
	y, err := plan.Minors(r.ctx)
	if errors.Is(err, matrix.ErrZeroPivot) {
		return r.directly(equations)
	}
	r.work += int(plan.Nanos() / mostNanos * maxWork / 2) // so that a table's systems share the limit
	r.err = err
	r.cancel(y)
	return y
}

func (r *ring) directly(equations []equation) []poly.Poly {
	method := r.eliminate
	if len(equations) <= maxMinors {
		method = r.minors
	}
	y := method(equations)
	r.cancel(y)
	return y
}

// solves reports whether y solves the equations.
func (r *ring) solves(y []poly.Poly, equations []equation) bool {
	return !slices.ContainsFunc(equations, func(e equation) bool { return !r.apply(e, y).IsZero() })
}

func (r *ring) apply(e equation, y []poly.Poly) poly.Poly {
	var products []poly.Poly
	for j, coefficient := range e {
		products = append(products, r.mul(coefficient, y[j]))
	}
	return poly.Sum(products...)
}

func (r *ring) minors(equations []equation) (y []poly.Poly) {
	if r.err == nil {
		y, r.err = matrix.Expand(r.ctx, equations, func(pairs, held int) error {
			r.hold(held)
			return r.spend(pairs)
		})
	}
	return y
}

func (r *ring) eliminate(equations []equation) []poly.Poly {
	n := len(equations) + 1
	left := slices.Clone(equations)
	var used []equation
	var pivots, spent []int
	for len(left) > 0 && r.err == nil {
		spent = append(spent, r.work)
		r.foresee(spent, len(left))
		i, j := r.pivot(left, n)
		if i < 0 {
			r.err = cmp.Or(r.err, errNeverPositive)
			break
		}
		e := left[i]
		used, pivots, left = append(used, e), append(pivots, j), slices.Delete(left, i, i+1)
		for k, other := range left {
			if _, ok := other[j]; ok {
				left[k] = r.without(other, e, j)
			}
		}
	}
	return r.backSubstitute(n, used, pivots)
}

// backSubstitute solves each equation for its pivot, from the last, and scales up the
// unknowns so far to keep them polynomials. To scale them all would be quadratic on a
// path. So those that no equation still needs are dropped, and found again at the end.
func (r *ring) backSubstitute(n int, used []equation, pivots []int) []poly.Poly {
	y, needed := slices.Repeat([]poly.Poly{poly.Int(1)}, n), make([]int, n) // until which equation
	for _, j := range pivots {
		y[j], needed[j] = poly.Poly{}, len(used)
	}
	for k, e := range used {
		for j := range e {
			needed[j] = min(needed[j], k)
		}
	}
	dropped := make([]bool, n)
	for k, j := range slices.Backward(pivots) {
		num, den := r.lowest(r.apply(used[k], y).Neg(), used[k][j])
		for i := 0; i < n && !den.Equal(poly.Int(1)); i++ {
			if y[i].IsZero() {
				continue
			}
			if dropped[i] = needed[i] > k; dropped[i] {
				y[i] = poly.Poly{}
			} else {
				y[i] = r.mul(y[i], den)
			}
		}
		y[j] = num
		r.hold(terms(y))
	}
	for k, j := range slices.Backward(pivots) {
		if dropped[j] {
			y[j] = r.div(r.apply(used[k], y).Neg(), used[k][j])
			r.hold(terms(y))
		}
	}
	return y
}

func terms(ps []poly.Poly) (total int) {
	for _, p := range ps {
		total += p.Len()
	}
	return total
}

// pivot chooses the equation and unknown whose elimination multiplies the
// fewest pairs of terms, or returns −1 if every equation has become 0 = 0.
func (r *ring) pivot(equations []equation, n int) (row, unknown int) {
	rowTerms, columnTerms, held := make([]int, len(equations)), make([]int, n), 0
	for i, e := range equations {
		for j, p := range e {
			rowTerms[i], columnTerms[j], held = rowTerms[i]+p.Len(), columnTerms[j]+p.Len(), held+p.Len()
		}
	}
	r.hold(held)
	row, least := -1, 0
	for i, e := range equations {
		for j, p := range e {
			cost := rowTerms[i] * (columnTerms[j] - p.Len())
			if row < 0 || cost < least || cost == least && i == row && j < unknown {
				row, unknown, least = i, j, cost
			}
		}
	}
	return row, unknown
}

// without returns the combination of a and b in which unknown j does not occur.
func (r *ring) without(a, b equation, j int) equation {
	ofB, ofA := r.lowest(a[j], b[j])
	sum := maps.Clone(a)
	maps.Copy(sum, b)
	delete(sum, j)
	unknowns := slices.Sorted(maps.Keys(sum))
	coefficients := make([]poly.Poly, len(unknowns))
	for k, u := range unknowns {
		coefficients[k] = r.mul(ofA, a[u]).Sub(r.mul(ofB, b[u]))
	}
	r.cancel(coefficients)
	clear(sum)
	for k, u := range unknowns {
		sum.Add(u, coefficients[k])
	}
	return sum
}
