package matrix

// With few variables, it is far quicker to eliminate numbers than polynomials. The
// minors are found modulo a prime at enough points, and Newton's formula recovers them.
//
// Variable v takes the values s_v, s_v + 1, …. A monomial x^e that the minors may have
// stands for the point s + e. Whatever divides such a monomial is another, and on a
// set like that Newton's formula works one variable at a time, so there are no more
// points than monomials. If the minors are homogeneous, one variable stays at 1.
//
// Degrees and coefficients are bounded beforehand, so the result is certain.

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
	"github.com/polycheck/polycheck/poly"
)

// ErrZeroPivot reports that the minor of the first few rows and columns, in the order
// of elimination, seems to be 0. A Laplacian of positive weights has no such minor.
var ErrZeroPivot = errors.New("a pivot on the diagonal is zero")

// maxValues keeps the values, and the terms made of them, to about a gigabyte.
const maxValues = 8_000_000

// Times in nanoseconds, from BenchmarkInterpolation.
const (
	newtonNanos = 0.6  // for a product in Newton's formula
	callNanos   = 25.0 // and for a vector of them
	valueNanos  = 60.0 // to take in one residue of a coefficient
	termNanos   = 400.0
)

// An Interpolation is a plan for finding signed minors from their values.
type Interpolation struct {
	shape
	order  sparse.Order
	wanted int // how many minors, counting back from the last
	nanos  float64
}

// Plan prepares to find what [Expand] does, or with det only the last of it. It returns
// nil if that would take too much memory.
func Plan(ctx context.Context, rows []Row, det bool) (*Interpolation, error) {
	p := &Interpolation{wanted: len(rows) + 1}
	if det {
		p.wanted = 1
	}
	if !p.measure(rows, maxValues/p.wanted) {
		return nil, nil
	}
	var err error
	if p.order, err = sparse.NewOrder(ctx, p.pattern, len(rows)); err != nil {
		return nil, err
	}
	batch, ok := modular.BatchNanos(p.order)
	if !ok || p.count*float64(p.wanted)*float64(p.bits/64+5) > 16*maxValues {
		return nil, nil
	}
	line := 0.0 // the mean length of the lines through a point, added up
	for _, d := range p.degrees {
		line += min(float64(d), 2*float64(p.total)/float64(len(p.degrees)+1))
	}
	wanted, primes := float64(p.wanted), float64(p.bits/44+1)
	each := (batch+4*float64(p.terms))/modp.Width + line*(callNanos+newtonNanos*wanted) + valueNanos*wanted
	p.nanos = p.count * (primes*each + termNanos*wanted)
	return p, nil
}

// Nanos is about how long [Interpolation.Minors] takes.
func (p *Interpolation) Nanos() float64 { return p.nanos }

// Minors carries out the plan.
func (p *Interpolation) Minors(ctx context.Context) ([]poly.Poly, error) {
	g, fill := newGrid(p.degrees, p.total), p.order.Fill(p.pattern)
	e := &evaluator{Interpolation: p, grid: g, fill: fill, batch: modular.NewBatch(fill, false)}
	coefficients := modular.NewRemainders(g.len() * p.wanted)
	values := make([]uint64, len(coefficients.Values))
	random, failures := rand.New(rand.NewPCG(1, 1)), 0
	for prime := range modp.Primes(modp.LaneBits(fill.Depth() + len(p.monomials))) {
		start := make([]uint64, len(p.degrees))
		for v := range start {
			start[v] = random.Uint64N(uint64(prime) / 2)
		}
		err := e.evaluate(ctx, prime, start, values)
		if errors.Is(err, ErrZeroPivot) && failures < 2 {
			failures++
			continue
		}
		if err == nil {
			err = g.interpolate(ctx, prime, start, values)
		}
		if err != nil {
			return nil, err
		}
		if coefficients.Add(prime, values); coefficients.Determine(p.bits) {
			break
		}
	}
	minors := make([]poly.Poly, p.wanted)
	rats, terms, powers := make([]big.Rat, g.len()), make([]poly.Term, 0, g.len()), make([]poly.Power, 0, g.len()*len(p.vars))
	for k := range minors {
		terms, powers = terms[:0], powers[:0]
		// Backwards is nearly the order that a polynomial keeps.
		for i := g.len() - 1; i >= 0; i-- {
			if c := &coefficients.Values[i*p.wanted+k]; c.Sign() != 0 {
				first := len(powers)
				powers = p.appendPowers(powers, g.at(i), len(p.pattern)+1-p.wanted+k)
				terms = append(terms, poly.Term{Coef: rats[i].SetInt(c), Powers: powers[first:]})
			}
		}
		if minors[k] = poly.FromTerms(terms); p.scale.BitLen() > 1 {
			minors[k] = minors[k].Scale(new(big.Rat).SetFrac(big.NewInt(1), p.scale))
		}
	}
	return minors, ctx.Err()
}

// An evaluator finds the minors at the points of a grid, a lane to each.
type evaluator struct {
	*Interpolation
	grid  *grid
	fill  *sparse.Fill
	batch *modular.Batch
}

// evaluate sets values[i·wanted + k] to minor k at point i.
func (e *evaluator) evaluate(ctx context.Context, p modp.Field, start, values []uint64) error {
	fields := modp.NewFields([modp.Width]modp.Field(slices.Repeat([]modp.Field{p}, modp.Width)))
	type loaded struct {
		monomial     int
		steps        []int32
		coefficients []modp.Lanes
	}
	rows := make([][]loaded, len(e.parts))
	var t big.Int
	for i, parts := range e.parts {
		for _, part := range parts {
			l := loaded{part.monomial, make([]int32, len(part.Cols)), make([]modp.Lanes, len(part.Cols))}
			for k, j := range part.Cols {
				l.steps[k] = e.fill.Step[j]
				fields.Set(&l.coefficients[k], part.Int(k, &t))
			}
			rows[i] = append(rows[i], l)
		}
	}
	m := len(rows)
	monomials, y := make([]modp.Lanes, len(e.monomials)), make([]modp.Lanes, m+1)
	for first := 0; first < e.grid.len(); first += modp.Width {
		if err := ctx.Err(); err != nil {
			return err
		}
		lanes := min(modp.Width, e.grid.len()-first)
		for k, exps := range e.monomials {
			for l := range lanes {
				value := uint64(1)
				for v, offset := range e.grid.at(first + l) {
					value = p.Mul(value, p.Pow(start[v]+uint64(offset), uint64(exps[v])))
				}
				fields.SetLane(&monomials[k], l, value)
			}
		}
		y[m] = e.batch.Det(fields, func(i int32, row []modp.Lanes) {
			for _, part := range rows[i] {
				fields.AddMul(row, part.steps, part.coefficients, &monomials[part.monomial])
			}
		})
		if slices.Contains(y[m][:lanes], 0) {
			return ErrZeroPivot
		}
		if e.wanted > 1 {
			e.batch.Solve(fields, y)
		}
		for k, step := range e.fill.Step[m+1-e.wanted:] {
			for l := range lanes {
				values[(first+l)*e.wanted+k] = fields.Lane(&y[step], l)
			}
		}
	}
	return nil
}
