package audit

import (
	"context"
	"math/big"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/sampling"
)

// Symbolic is [Law] for the n-state chain whose entry in row i and column j is
// the polynomial p(i, j). It does not assume that rows sum to 1: a probability
// is the sum, over the histories that lead to it, of the product of every step
// of every copy until then.
func Symbolic(ctx context.Context, s sampling.Sampler, n int, p func(i, j int) poly.Poly, cfg Config) ([]Stop[poly.Poly], error) {
	if err := checkStates(n); err != nil {
		return nil, err
	}
	targets, weights := make([][]int, n), make([][]poly.Poly, n)
	for i := range n {
		for j := range n {
			if w := p(i, j); !w.IsZero() {
				targets[i], weights[i] = append(targets[i], j), append(weights[i], w)
			}
		}
	}
	r, err := newReplayer(s, targets, cfg)
	if err != nil {
		return nil, err
	}
	f := flow[poly.Poly]{replayer: r, ring: polynomials{}, weights: weights, stepDen: big.NewInt(1)}
	if f.wanted, err = r.hopeful(ctx, cfg.Horizon); err != nil {
		return nil, err
	}
	var law []Stop[poly.Poly]
	err = f.run(ctx, cfg, func(t tick[poly.Poly]) {
		law = appendStops(law, t, func(num poly.Poly, den *big.Int) poly.Poly {
			return num.Scale(fraction(big.NewInt(1), den))
		})
	})
	return law, err
}

// hopeful finds, for each time, the nodes from which a run can finish by the
// horizon. The others are the lost windows, whose polynomials are the longest.
func (r *replayer) hopeful(ctx context.Context, horizon int) ([]map[string]bool, error) {
	nodes := make([]map[string]bool, horizon+1)
	collect := func(time int) visitor {
		nodes[time] = map[string]bool{}
		return func(key []byte, finished bool, _ *odds) error {
			if _, known := nodes[time][string(key)]; !known && !finished {
				nodes[time][string(key)] = false
			}
			return checkRoom(len(nodes[time]), len(nodes[time])*len(key))
		}
	}
	if err := r.begin(ctx, collect(0)); err != nil {
		return nil, err
	}
	for time := 1; time < horizon; time++ {
		visit := collect(time)
		for node := range nodes[time-1] {
			if err := r.expand(ctx, node, false, visit); err != nil {
				return nil, err
			}
		}
	}
	for time := horizon - 1; time >= 0; time-- {
		for node := range nodes[time] {
			hope := false
			err := r.expand(ctx, node, time+1 == horizon, func(key []byte, finished bool, _ *odds) error {
				hope = hope || finished || nodes[time+1][string(key)]
				return nil
			})
			if err != nil {
				return nil, err
			}
			nodes[time][node] = hope
		}
	}
	return nodes, nil
}

// polynomials is the ring of the symbolic audit.
type polynomials struct{}

func (polynomials) whole(x *big.Int) poly.Poly           { return poly.Rat(new(big.Rat).SetInt(x)) }
func (polynomials) mul(_, a, b poly.Poly) poly.Poly      { return a.Mul(b) }
func (polynomials) addMul(dst, a, b poly.Poly) poly.Poly { return dst.Add(a.Mul(b)) }
