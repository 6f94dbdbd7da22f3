package modular

import (
	"context"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// An LU is a matrix factored modulo a prime. It is safe for concurrent use.
//
// Step s takes row Rows[s], subtracts the multiples lower[s] of the rows of the
// earlier steps, and is left with a pivot in column cols[s] and upper[s] beside
// it. The rows of the core are reduced by the sparse steps alone, and what
// remains of them is factored densely.
type LU struct {
	sparse.Order
	p       modp.Field
	cols    []int32
	lower   []scattered       // by step
	upper   []scattered       // by column
	inverse []modp.Multiplier // of each sparse step's pivot
	core    []denseRow
}

// Factor factors a modulo p, a prime of at most 58 bits. It returns ErrSingular if
// p divides the determinant.
func Factor(ctx context.Context, a sparse.Matrix, p modp.Field) (*LU, error) {
	a = a.Merged()
	o, err := sparse.NewOrder(ctx, a.Pattern(), maxCore)
	if err != nil {
		return nil, err
	}
	return factor(&meter{ctx: ctx}, o, a, p)
}

func factor(work *meter, o sparse.Order, a sparse.Matrix, p modp.Field) (*LU, error) {
	n := len(a)
	f := &LU{Order: o, p: p, lower: make([]scattered, n)}
	r := &reducer{
		LU: f, sums: make([]wide, n), live: make([]bool, n),
		step: slices.Repeat([]int32{-1}, n), due: newStepSet(o.Sparse),
	}
	for s, i := range o.Rows[:o.Sparse] {
		if err := work.spend(sparseNanos * o.Products / float64(n)); err != nil {
			return nil, err
		}
		rest := r.reduce(s, &a[i])
		if len(rest.at) == 0 {
			return nil, ErrSingular
		}
		// The order was chosen for the diagonal, but any entry will do.
		k, last := max(slices.Index(rest.at, i), 0), len(rest.at)-1
		r.step[rest.at[k]] = int32(s)
		f.cols, f.inverse = append(f.cols, rest.at[k]), append(f.inverse, p.Multiplier(p.Inv(rest.values[k])))
		rest.at[k], rest.values[k] = rest.at[last], rest.values[last]
		f.upper = append(f.upper, scattered{slices.Clone(rest.at[:last]), slices.Clone(rest.values[:last])})
	}
	place := make([]int, n)
	for j, s := range r.step {
		if s < 0 {
			place[j], f.cols = len(f.cols)-o.Sparse, append(f.cols, int32(j))
		}
	}
	var core [][]uint64
	for s := o.Sparse; s < n; s++ {
		if err := work.spend(sparseNanos * o.Products / float64(n)); err != nil {
			return nil, err
		}
		row := make([]uint64, n-o.Sparse)
		if o.Sparse == 0 {
			given := &a[o.Rows[s]]
			for k, j := range given.Cols {
				row[j] = residue(given.Words(k), p)
			}
		} else {
			rest := r.reduce(s, &a[o.Rows[s]])
			for k, j := range rest.at {
				row[place[j]] = rest.values[k]
			}
		}
		core = append(core, row)
	}
	var err error
	if f.core, err = factorDense(work, core, f.cols[o.Sparse:], p); err != nil {
		return nil, err
	}
	return f, nil
}

// A reducer holds one row while the earlier ones are subtracted from it.
type reducer struct {
	*LU
	sums       []wide  // by column
	live       []bool  // by column: whether it is in touched
	touched    []int32 // the columns in use
	step       []int32 // by column: the step of its pivot, or −1
	due        stepSet // the steps whose columns are in use
	used, rest scattered
}

func (r *reducer) touch(j int32) {
	r.live[j], r.touched = true, append(r.touched, j)
	if s := r.step[j]; s >= 0 {
		r.due.add(s)
	}
}

// reduce clears the columns of the pivots so far from the row of step s. What
// it returns lasts until the next call.
func (r *reducer) reduce(s int, row *sparse.Row) scattered {
	p := r.p
	for k, j := range row.Cols {
		r.sums[j] = wide{0, residue(row.Words(k), p)}
		r.touch(j)
	}
	r.used = scattered{r.used.at[:0], r.used.values[:0]}
	for t := range r.due.drain { // a step only makes later ones due
		if m := p.MulBy(r.sums[r.cols[t]].mod(p), r.inverse[t]); m != 0 {
			r.used.push(int32(t), m)
			r.add(uint64(p)-m, r.upper[t])
		}
	}
	r.lower[s] = scattered{slices.Clone(r.used.at), slices.Clone(r.used.values)}
	r.rest = scattered{r.rest.at[:0], r.rest.values[:0]}
	for _, j := range r.touched {
		if r.step[j] < 0 {
			if v := r.sums[j].mod(p); v != 0 {
				r.rest.push(j, v)
			}
		}
		r.sums[j], r.live[j] = wide{}, false
	}
	r.touched = r.touched[:0]
	return r.rest
}

func (r *reducer) add(m uint64, row scattered) {
	sums, live, values := r.sums, r.live, row.values[:len(row.at)]
	for k, j := range row.at {
		if !live[j] {
			r.touch(j)
		}
		sums[j] = sums[j].addMul(m, values[k])
	}
	if len(r.used.at)%wideTerms == 0 {
		for _, j := range r.touched {
			sums[j] = wide{0, sums[j].mod(r.p)}
		}
	}
}

// Solve returns the x with Ax = b modulo the prime, for residues b.
func (f *LU) Solve(b []uint64) []uint64 {
	return f.solve(b, make([]uint64, len(b)))
}

// solve has z for scratch.
func (f *LU) solve(b, z []uint64) []uint64 {
	p, x := f.p, make([]uint64, len(b))
	for s, i := range f.Rows {
		z[s] = p.Sub(b[i], f.lower[s].dot(z, p))
	}
	solveDense(f.core, z[f.Sparse:], p)
	for s := f.Sparse; s < len(z); s++ {
		x[f.cols[s]] = z[s]
	}
	for s, row := range slices.Backward(f.upper) {
		x[f.cols[s]] = p.MulBy(p.Sub(z[s], row.dot(x, p)), f.inverse[s])
	}
	return x
}

// Det returns the determinant modulo the prime.
func (f *LU) Det() uint64 {
	product := uint64(1)
	for _, v := range f.inverse {
		product = f.p.Mul(product, v.Value)
	}
	for _, row := range f.core {
		product = f.p.Mul(product, row.inverse)
	}
	if isOdd(f.Rows) != isOdd(f.cols) {
		product = f.p.Sub(0, product)
	}
	return f.p.Inv(product)
}

func isOdd(permutation []int32) bool {
	odd, p := false, slices.Clone(permutation)
	for i := range p {
		for j := p[i]; int(j) != i; j = p[i] {
			p[i], p[j], odd = p[j], j, !odd
		}
	}
	return odd
}
