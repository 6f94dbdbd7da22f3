package search

// A family's rows can be dense, and the simplex method's fractions then grow too long.
// Floating point proposes instead, and integers decide. If 0 is in the convex hull of
// the columns, those that make it are solved for exactly. If not, the hull's nearest
// point has a positive product with every column, and so has its rounding, if the
// exact sums agree. A proposal that fails proves nothing.

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
)

// maxCells bounds the memory of a proposal, at a few copies of 8 bytes each.
const maxCells = 20_000_000

// A proposer has equations with whole coefficients, and right sides of 0.
type proposer struct {
	*meter
	columns   []int
	equations []equation
	scaled    [][]float64 // the equations, with rows and columns of like lengths
	lengths   []float64   // by which each row was divided
}

// propose is solveRows, but may return neither a solution nor a step.
func propose(ctx context.Context, columns []int, rows []Row, equations []equation, m *meter) (y map[int]*big.Rat, step []Row, err error) {
	n, p := len(columns), &proposer{meter: m, columns: columns, equations: equations}
	if len(rows) == 0 || len(rows)*(n+len(rows)) > maxCells || !p.scale() {
		return nil, nil, nil
	}
	tracked := make([][]float64, len(rows)) // each followed by the multipliers that make it
	for r, row := range p.scaled {
		tracked[r] = slices.Concat(row, make([]float64, len(rows)))
		tracked[r][n+r] = 1
	}
	basis, err := orthonormalise(ctx, tracked, n, m)
	if err != nil {
		return nil, nil, err
	}
	var white [][]float64
	for _, r := range basis {
		white = append(white, tracked[r][:n])
	}
	divideColumns(white)
	support, x, err := nearest(ctx, white, n, m)
	if err != nil {
		return nil, nil, err
	}
	z := make([]float64, len(rows))
	for k, r := range basis {
		coordinate := 0.0
		for place, column := range support {
			coordinate += white[k][column] * x[place]
		}
		floats.AddScaled(z, coordinate, tracked[r][n:])
	}
	if step = p.round(z, rows); step != nil {
		return nil, step, nil
	}
	for _, least := range []float64{100 * noise, 0} {
		var kept []int
		for place, column := range support {
			if x[place] > least {
				kept = append(kept, column)
			}
		}
		if y, err = p.solve(ctx, kept); y != nil || err != nil {
			break
		}
	}
	return y, nil, err
}

func divideColumns(rows [][]float64) {
	squares := make([]float64, len(rows[0]))
	for _, row := range rows {
		for c, x := range row {
			squares[c] += x * x
		}
	}
	for c, square := range squares {
		squares[c] = max(math.Sqrt(square), math.SmallestNonzeroFloat64)
	}
	for _, row := range rows {
		floats.Div(row, squares)
	}
}

// scale says whether the equations are within the range of floats.
func (p *proposer) scale() bool {
	for _, e := range p.equations {
		row := make([]float64, len(p.columns))
		for c, column := range p.columns {
			if x := e[column]; x != nil {
				if x.Num().BitLen() > 400 {
					return false
				}
				row[c], _ = x.Float64()
			}
		}
		p.scaled, p.lengths = append(p.scaled, row), append(p.lengths, 1)
	}
	for range 5 {
		divideColumns(p.scaled)
		for r, row := range p.scaled {
			length := floats.Norm(row, 2)
			floats.Scale(1/length, row)
			p.lengths[r] *= length
		}
	}
	return true
}

// round makes the scaled rows' multipliers whole, with few digits if that will do, and
// returns them as a step if that kills every column.
func (p *proposer) round(z []float64, rows []Row) []Row {
	unit := slices.Max(p.lengths) / floats.Norm(z, math.Inf(1))
	for _, precision := range []float64{1e4, 1e8, 1e16} {
		var step []Row
		sums := map[int]*big.Int{}
		for _, column := range p.columns {
			sums[column] = new(big.Int)
		}
		for r, row := range rows {
			times := math.Round(precision * unit * z[r] / p.lengths[r])
			if times == 0 || math.IsNaN(times) || math.IsInf(times, 0) {
				continue
			}
			row.Times, _ = big.NewFloat(times).Int(nil)
			step = append(step, row)
			for column, x := range p.equations[r] {
				sums[column].Add(sums[column], new(big.Int).Mul(row.Times, x.Num()))
			}
		}
		if !slices.ContainsFunc(p.columns, func(column int) bool { return sums[column].Sign() <= 0 }) {
			return step
		}
	}
	return nil
}

// solve returns the one solution of sum 1 in the columns at these places, if there is
// one and it has no negative unknown.
func (p *proposer) solve(ctx context.Context, places []int) (map[int]*big.Rat, error) {
	narrow := make([][]float64, len(p.scaled))
	for r, row := range p.scaled {
		for _, c := range places {
			narrow[r] = append(narrow[r], row[c])
		}
	}
	basis, err := orthonormalise(ctx, narrow, len(places), p.meter)
	if err != nil || len(places) == 0 || len(basis) < len(places)-1 {
		return nil, err
	}
	a, b := make(sparse.Matrix, len(places)), make([]*big.Int, len(places))
	b[0] = big.NewInt(1)
	for k, c := range places {
		a[0].AppendInt(k, b[0])
		for n, r := range basis[:len(places)-1] {
			if x := p.equations[r][p.columns[c]]; x != nil {
				a[n+1].AppendInt(k, x.Num())
			}
		}
	}
	v, err := modular.Solve(ctx, a, b, modular.Effort{})
	if errors.Is(err, modular.ErrSingular) || errors.Is(err, ErrTooLarge) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, e := range p.equations {
		sum := new(big.Int)
		for k, c := range places {
			if x := e[p.columns[c]]; x != nil {
				sum.Add(sum, new(big.Int).Mul(x.Num(), v.Num[k]))
			}
		}
		if sum.Sign() != 0 {
			return nil, nil
		}
	}
	y := map[int]*big.Rat{}
	for k, x := range v.Rats() {
		if x.Sign() < 0 {
			return nil, nil
		} else if x.Sign() > 0 {
			y[p.columns[places[k]]] = x
		}
	}
	return y, nil
}
