package chain

// An elimination in floats is many times as quick as one in long numbers, and gives
// weights that are right to about 13 digits. Solving again for their exact surplus then
// adds as many digits in each round. That fails if the weights leave the range of a
// float, or if the chain has two wells with little flow between them.

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/polycheck/polycheck/internal/sparse"
)

const (
	// Smaller chances are dropped, so that no product underflows.
	leastChance = 0x1p-500
	// A correction's error drains to the last state, which magnifies it if that is so much
	// lighter than the heaviest.
	lightestLast = 0x1p-12
	// A round that gains fewer bits is the last.
	leastGain = 10
)

// floatFactors are the numbers of [approximation.eliminate], for flows in place of weights.
type floatFactors struct {
	*sparse.Fill
	counts, chances [][]float64
	exits           []float64
}

// refine leaves s.proved nil if it fails.
func (s *sweeps) refine(ctx context.Context, f *sparse.Fill) error {
	n := len(s.counts)
	rest, moved := make([]float64, n), make([]float64, n)
	factors, err := s.factor(ctx, f)
	if err != nil {
		return err
	}
	factors.solve(rest, moved, 1)
	if heaviest := int32(floats.MaxIdx(moved)); isPositive(moved) && moved[heaviest]*lightestLast > 1 {
		o, step := f.Order, int(f.Step[heaviest])
		o.Rows = slices.Concat(o.Rows[:step], o.Rows[step+1:], []int32{heaviest})
		if step < o.Sparse {
			o.Sparse--
		}
		if factors, err = s.factor(ctx, o.Fill(s.counts.Pattern())); err != nil {
			return err
		}
		factors.solve(rest, moved, 1)
	}
	if !isPositive(moved) {
		return nil
	}
	s.y = nil
	for shift, last := 0, math.MaxInt; !math.IsNaN(floats.Sum(moved) * 0); {
		if err := s.move(ctx, moved, shift, true); err != nil {
			return err
		}
		if s.balanced() {
			s.offer(s.y, s.surplus)
		}
		if shift = s.loadSurplus(rest); s.proved != nil || shift > last-leastGain {
			break
		}
		last = shift
		factors.solve(rest, moved, 0)
	}
	return nil
}

func isPositive(x []float64) bool {
	return !slices.ContainsFunc(x, func(v float64) bool { return !(leastChance < v && v < 1/leastChance) })
}

func (s *sweeps) factor(ctx context.Context, f *sparse.Fill) (floatFactors, error) {
	n := len(s.counts)
	e, row := floatFactors{f, make([][]float64, n), make([][]float64, n), make([]float64, n)}, make([]float64, n+1)
	var counts []float64
	for step, i := range f.Rows {
		if err := ctx.Err(); err != nil {
			return e, err
		}
		s.options.Progress.Report(int64(step), int64(n), "eliminating states")
		for k, j := range s.counts[i].Cols {
			if len(s.chances[i]) == n {
				k = int(j)
			}
			row[f.Step[j]] = s.chances[i][k]
		}
		counts = counts[:0]
		for t := range f.Earlier(step) {
			w, chances := row[t], e.chances[t]
			counts, row[t] = append(counts, w), 0
			switch {
			case w < leastChance:
			case t >= f.Sparse:
				floats.AddScaled(row[t+1:], w, chances)
			default:
				for k, j := range f.Upper[t] {
					row[j] += w * chances[k]
				}
			}
		}
		e.counts[step], e.chances[step], row[step] = slices.Clone(counts), make([]float64, len(f.Upper[step])), 0
		for _, j := range f.Upper[step] {
			e.exits[step] += row[j]
		}
		for k, j := range f.Upper[step] {
			if chance := row[j] / e.exits[step]; chance > leastChance {
				e.chances[step][k] = chance
			}
			row[j] = 0
		}
	}
	return e, nil
}

// solve finds the flows out of the states that pass on their surplus, given that out of the last.
func (e floatFactors) solve(surplus, moved []float64, last float64) {
	n := len(moved)
	inflow := make([]float64, n+1) // by step
	for step, i := range e.Rows {
		inflow[step] += surplus[i]
		for k, j := range e.Upper[step] {
			inflow[j] += inflow[step] * e.chances[step][k]
		}
	}
	for step, i := range slices.Backward(e.Rows) {
		if moved[i] = last; step < n-1 {
			moved[i] = inflow[step] / e.exits[step]
		}
		k := 0
		for t := range e.Earlier(step) {
			inflow[t] += moved[i] * e.counts[step][k]
			k++
		}
	}
}
