package matrix

import (
	"context"

	"github.com/polycheck/polycheck/internal/modp"
)

// A grid lists, in lexicographic order, the exponents with a bound on each and on
// their sum.
type grid struct {
	vars int
	exps []int32
	// next[v][i] is the point after i along variable v, or 0 if there is none.
	next [][]int32
	size int
}

func countGrid(degrees []int, total int) (count float64) {
	upTo := make([]float64, total+1) // how many have each sum or less
	for k := range upTo {
		upTo[k] = 1
	}
	for _, d := range degrees {
		for k := total; k > d; k-- {
			upTo[k] -= upTo[k-d-1]
		}
		for k := range total {
			upTo[k+1] += upTo[k]
		}
	}
	return upTo[total]
}

func newGrid(degrees []int, total int) *grid {
	g := &grid{vars: len(degrees), next: make([][]int32, len(degrees))}
	point := make([]int32, g.vars)
	var visit func(v, left int)
	visit = func(v, left int) {
		if v == g.vars {
			g.exps, g.size = append(g.exps, point...), g.size+1
			return
		}
		for e := range min(degrees[v], left) + 1 {
			point[v] = int32(e)
			visit(v+1, left-e)
		}
	}
	visit(0, total)
	// A step along v keeps the order, so the points that it reaches pair off in turn
	// with those that have room for it.
	for v := range g.next {
		g.next[v] = make([]int32, g.size)
		from := 0
		for to := range g.size {
			if g.at(to)[v] > 0 {
				for !g.hasRoom(from, v, degrees[v], total) {
					from++
				}
				g.next[v][from], from = int32(to), from+1
			}
		}
	}
	return g
}

func (g *grid) hasRoom(i, v, degree, total int) bool {
	for _, e := range g.at(i) {
		total -= int(e)
	}
	return total > 0 && int(g.at(i)[v]) < degree
}

func (g *grid) len() int { return g.size }

func (g *grid) at(i int) []int32 { return g.exps[i*g.vars:][:g.vars] }

// interpolate turns the values of some polynomials at start + e into their coefficients
// of x^e, in place. Those of one point are side by side.
func (g *grid) interpolate(ctx context.Context, p modp.Field, start, values []uint64) error {
	width := len(values) / g.size
	over := []modp.Multiplier{p.Multiplier(1)} // 1/k!
	var before []uint64                        // a copy of the values that a step reads
	// Differences of order k, over k!, are the coefficients in Newton's basis.
	err := g.eachLine(ctx, values, func(_ int, line []uint64) {
		for k := width; k < len(line); k += width {
			before = append(before[:0], line[k-width:len(line)-width]...)
			p.AddMul(line[k:], before, uint64(p)-1)
			if k/width == len(over) {
				over = append(over, p.Multiplier(p.MulBy(p.Inv(uint64(len(over))), over[len(over)-1])))
			}
		}
		for k := width; k < len(line); k += width {
			by := over[k/width]
			for i := k; i < k+width; i++ {
				line[i] = p.MulBy(line[i], by)
			}
		}
	})
	if err != nil {
		return err
	}
	// Horner's rule multiplies out c₀ + (x − s)(c₁ + (x − s − 1)(c₂ + …)).
	return g.eachLine(ctx, values, func(v int, line []uint64) {
		for k := len(line)/width - 2; k >= 0; k-- {
			before = append(before[:0], line[(k+1)*width:]...)
			p.AddMul(line[k*width:], before, p.Sub(0, start[v]+uint64(k)))
		}
	})
}

// eachLine lets change rewrite the values on every line of the grid, a variable at a time.
func (g *grid) eachLine(ctx context.Context, values []uint64, change func(v int, line []uint64)) error {
	width := len(values) / g.size
	var line []uint64
	var points []int
	for v, next := range g.next {
		for first := range g.size {
			if g.at(first)[v] > 0 || next[first] == 0 {
				continue
			}
			if err := ctx.Err(); err != nil {
				return err
			}
			line, points = line[:0], append(points[:0], first)
			for i := next[first]; i != 0; i = next[i] {
				points = append(points, int(i))
			}
			for _, i := range points {
				line = append(line, values[i*width:][:width]...)
			}
			change(v, line)
			for k, i := range points {
				copy(values[i*width:][:width], line[k*width:])
			}
		}
	}
	return nil
}
