package sampling

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Solving for the time scales of timescales.go.
//
// States are removed one at a time, as by Grassmann, Taksar and Heyman, and the
// diagonal of G follows from Takahashi's equations. Neither subtracts, so an
// entry of 1e-20 loses no accuracy. In breadth-first order from r, state k only
// ever touches the states from its parent up to k, so a path or a grid is cheap.

// maxRemovalWork bounds the sum of the squares of those ranges, to about a second.
const maxRemovalWork = 4e8

// An envelope holds a matrix in breadth-first order. For j from first[k] to k-1,
// down[k] has the entries (k,j) and up[k] the entries (j,k).
type envelope struct {
	order, first []int
	down, up     [][]float64
	exit         []float64 // the chance of a move from k, once later states are removed
	hold         []float64 // the mean ticks that a step from k then stands for
}

// newEnvelope returns nil if it would take too much work.
func newEnvelope(rows [][]step, root int) *envelope {
	n, entries := len(rows), 0.0
	for _, row := range rows {
		entries += float64(len(row))
	}
	// Each range holds two entries a state, and their squares add up to least if they are equal.
	if entries*entries/float64(4*n) > maxRemovalWork {
		return nil
	}
	near := make([][]int, n)
	for i, row := range rows {
		for _, s := range row {
			near[i], near[s.to] = append(near[i], s.to), append(near[s.to], i)
		}
	}
	e := &envelope{order: []int{root}, first: []int{0}, exit: make([]float64, n), hold: slices.Repeat([]float64{1}, n)}
	place := map[int]int{root: 0}
	work := 0.0
	for k := 0; k < len(e.order); k++ {
		for _, j := range near[e.order[k]] {
			if _, placed := place[j]; !placed {
				place[j] = len(e.order)
				work += math.Pow(float64(len(e.order)-k), 2)
				e.order, e.first = append(e.order, j), append(e.first, k)
			}
		}
	}
	if work > maxRemovalWork || len(e.order) < n {
		return nil
	}
	e.down, e.up = e.blank(), e.blank()
	for k, i := range e.order {
		for _, s := range rows[i] {
			if j := place[s.to]; j < k {
				e.down[k][j-e.first[k]] = s.p
			} else {
				e.up[j][k-e.first[j]] = s.p
			}
		}
	}
	return e
}

func (e *envelope) blank() [][]float64 {
	half := make([][]float64, len(e.order))
	for k := range half {
		half[k] = make([]float64, k-e.first[k])
	}
	return half
}

// remove takes out the states from the last on, and divides their entries by exit.
func (e *envelope) remove(ctx context.Context) error {
	for k := len(e.order) - 1; k > 0 && ctx.Err() == nil; k-- {
		down, up := e.down[k], e.up[k]
		e.exit[k] = max(floats.Sum(down), tiny)
		floats.Scale(1/e.exit[k], down)
		for x := range down {
			i := e.first[k] + x
			skip := e.first[k] - e.first[i]
			floats.AddScaled(e.down[i][skip:], up[x], down[:x])
			floats.AddScaled(e.up[i][skip:], down[x], up[:x])
			e.hold[i] += up[x] * saturate(e.hold[k]/e.exit[k])
		}
		floats.Scale(1/e.exit[k], up)
	}
	return ctx.Err()
}

// lawAndReturns gives π, and the mean passage times to the root.
func (e *envelope) lawAndReturns() (pi, back []float64) {
	n := len(e.order)
	logPi, back := make([]float64, n), make([]float64, n)
	var terms []float64
	for k := 1; k < n; k++ {
		terms = terms[:0]
		for x, p := range e.up[k] {
			terms = append(terms, logPi[e.first[k]+x]+math.Log(p))
		}
		logPi[k] = floats.LogSumExp(terms)
		back[k] = saturate(e.hold[k]/e.exit[k] + floats.Dot(e.down[k], back[e.first[k]:k]))
	}
	total := floats.LogSumExp(logPi)
	for _, l := range logPi {
		pi = append(pi, math.Exp(l-total))
	}
	return pi, back
}

// visits gives the diagonal of G, by way of its entries within the envelope.
func (e *envelope) visits() []float64 {
	diagonal, below, above := make([]float64, len(e.order)), e.blank(), e.blank()
	for k := 1; k < len(e.order); k++ {
		down, up := e.down[k], e.up[k]
		for x := range down {
			m := e.first[k] + x
			row, column := below[m][e.first[k]-e.first[m]:], above[m][e.first[k]-e.first[m]:]
			floats.AddScaled(below[k][:x], down[x], row)
			floats.AddScaled(above[k][:x], up[x], column)
			below[k][x] += floats.Dot(down[:x], column) + down[x]*diagonal[m]
			above[k][x] += floats.Dot(up[:x], row) + up[x]*diagonal[m]
		}
		diagonal[k] = 1/e.exit[k] + floats.Dot(down, above[k])
	}
	return diagonal
}
