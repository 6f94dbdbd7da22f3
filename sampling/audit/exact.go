package audit

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/chain"
)

// Exactness is whether a sampler's output has the right law when no run is cut
// short, on one chain from one start.
type Exactness string

const (
	// Proved means that every run stops, and the law is right.
	Proved Exactness = "proved"
	// Refuted means that some output is too likely, or that a run may never stop.
	Refuted Exactness = "refuted"
	// Within means that the law is right but for the chance of not stopping by the
	// time reached, in total variation.
	Within Exactness = "within"
)

// The size of a chain of memories that is solved whole, in a fraction of a second.
const (
	maxSolvedNodes   = 2000
	maxSolvedReplays = 200_000
)

// judgeExactness sets the report's Exactness and Excess. What has stopped is a lower
// bound on the law, and if no part of it is too large, the rest could make up the law.
func (report *Report) judgeExactness(ctx context.Context, r *replayer, c *chain.Chain, want *target) error {
	law, whole := report.Law, report.Stopped.Cmp(big.NewRat(1, 1)) == 0
	if report.Excess = want.excess(law); report.Excess == nil && !whole {
		if report.Exactness = Within; report.Verdict == Interruptible && !report.AllTimes {
			return nil // nothing speaks against it, and a longer horizon says more than a solution
		}
		var err error
		if law, whole, err = r.solve(ctx, c); errors.Is(err, ErrBudget) {
			return nil
		} else if err != nil {
			return err
		}
		report.Excess = want.excess(law)
	}
	if report.Exactness = Refuted; whole && report.Excess == nil {
		report.Exactness = Proved
	}
	return nil
}

// excess finds a state, or else a tree, that has too much of a law over all times.
func (t *target) excess(law []Stop[*big.Rat]) *Outcome {
	var trees []Outcome
	states, index := t.noStates(), map[string]int{}
	for _, stop := range law {
		states[stop.State].Got.Add(states[stop.State].Got, stop.Probability)
		if stop.Tree == nil {
			continue
		}
		key := string(appendInts(nil, stop.Tree))
		if _, known := index[key]; !known {
			index[key], trees = len(trees), append(trees, Outcome{stop.State, stop.Tree, new(big.Rat), t.treeChance(stop.Tree)})
		}
		trees[index[key]].Got.Add(trees[index[key]].Got, stop.Probability)
	}
	for _, o := range slices.Concat(states, trees) {
		if o.Got.Cmp(o.Want) > 0 {
			return &o
		}
	}
	return nil
}

// solve finds the law of the output over all times, if few nodes can ever arise.
// They form a Markov chain, in which each output leads back to the start. If every
// run stops it is irreducible, and the outputs' stationary chances are in
// proportion to their law.
func (r *replayer) solve(ctx context.Context, c *chain.Chain) (law []Stop[*big.Rat], stops bool, err error) {
	r.budget, r.surcharge = min(r.budget, maxSolvedReplays), 0
	type vertex struct {
		key      string
		finished bool
	}
	vertices, index := []vertex{{}}, map[vertex]int{} // the first is the start
	var rows [][]chain.Edge
	// The edges are weighed only once the nodes are known to be few.
	for _, weigh := range []bool{false, true} {
		for i := 0; i < len(vertices); i++ {
			var row []chain.Edge
			visit := func(key []byte, finished bool, coins *odds) error {
				to, known := index[vertex{string(key), finished}]
				if !known {
					to, vertices = len(vertices), append(vertices, vertex{string(key), finished})
					index[vertices[to]] = to
				}
				if len(vertices) > maxSolvedNodes {
					return ErrBudget
				} else if weigh {
					weight := new(big.Rat).Set(coins.value)
					for k := 0; i > 0 && k < len(r.from); k++ {
						weight.Mul(weight, c.Row(r.from[k])[r.pick[k]].Weight)
					}
					row = append(row, chain.Edge{To: to, Weight: weight})
				}
				return nil
			}
			switch {
			case i == 0:
				err = r.begin(ctx, visit)
			case vertices[i].finished:
				row = []chain.Edge{{To: 0, Weight: big.NewRat(1, 1)}}
			default:
				err = r.expand(ctx, vertices[i].key, false, visit)
			}
			if err != nil {
				return nil, false, err
			} else if weigh {
				rows = append(rows, row)
			}
		}
		r.budget = maxSolvedReplays
	}
	runs, err := chain.New(nil, rows)
	if err != nil || !runs.Irreducible() {
		return nil, false, err
	}
	pi, err := runs.Stationary(ctx)
	if err != nil {
		return nil, false, err
	}
	for i, v := range vertices {
		if v.finished {
			law = append(law, stopOf(0, decode(nil, v.key), new(big.Rat).Quo(pi[i], pi[0])))
		}
	}
	return law, true, nil
}
