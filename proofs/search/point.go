package search

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
)

// pointTries takes a few hundredths of a second on a small family.
const pointTries = 5000

// findPoint gives the names values at which all the polynomials are positive. That
// is decided if they are linear. Otherwise it starts from the linear ones, and guesses.
func findPoint(ctx context.Context, positive []poly.Poly, names []string) (map[string]*big.Rat, error) {
	point, err := linearPoint(ctx, positive, names)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 1))
	for try := range int64(pointTries) {
		if !slices.ContainsFunc(positive, func(p poly.Poly) bool { x, _ := p.Eval(point); return x.Sign() <= 0 }) {
			return point, nil
		}
		for _, name := range names {
			switch over := 2 + try/20; {
			case try < 100:
				point[name] = big.NewRat(1, 2+try)
			case try%2 == 0:
				point[name] = big.NewRat(1+random.Int64N(over-1), over<<random.IntN(3))
			default:
				point[name] = big.NewRat(random.Int64N(8*over)-4*over, over)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return nil, job.Advise("%w: give some with %v", ErrNoPoint, job.Option{Name: "Point"})
}

// linearPoint makes the linear polynomials positive. It looks for values (y − z)/λ
// with y, z ≥ 0 and λ ≥ 1, at which λ times each polynomial is at least 1.
func linearPoint(ctx context.Context, positive []poly.Poly, names []string) (map[string]*big.Rat, error) {
	n := len(names)
	lambda := 2 * n
	equations := []equation{{lambda: big.NewRat(1, 1)}}
	for _, p := range positive {
		if p.Degree() > 1 {
			continue
		}
		e := equation{}
		for term := range p.Terms() {
			if len(term.Powers) == 0 {
				e[lambda] = term.Coef
			} else {
				v := slices.Index(names, term.Powers[0].Var)
				e[v], e[n+v] = term.Coef, new(big.Rat).Neg(term.Coef)
			}
		}
		equations = append(equations, e)
	}
	for slack, e := range equations {
		e[lambda+1+slack], e[rightSide] = big.NewRat(-1, 1), big.NewRat(1, 1)
	}
	y, _, err := feasible(ctx, equations, new(meter))
	if err != nil {
		return nil, err
	}
	if y == nil {
		return nil, errors.New("the family holds no chain: its entries cannot all be positive at once")
	}
	point := map[string]*big.Rat{}
	for v, name := range names {
		x := new(big.Rat)
		if y[v] != nil {
			x.Set(y[v])
		}
		if y[n+v] != nil {
			x.Sub(x, y[n+v])
		}
		point[name] = x.Quo(x, y[lambda])
	}
	return point, nil
}
