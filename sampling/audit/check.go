package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"math/big"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
	"github.com/polycheck/polycheck/sampling"
)

// A Verdict says whether a sampler is interruptible, on one chain from one start.
type Verdict string

const (
	// Interruptible means that runs stopped, and at every time up to the
	// horizon their output had exactly the right law.
	Interruptible Verdict = "interruptible"
	// Biased means that at some time it had another.
	Biased Verdict = "biased"
	// Undecided means that no bias was seen, but no run stopped or the budget ran out.
	Undecided Verdict = "undecided"
)

// A Report is the result of [Check].
type Report struct {
	Verdict Verdict
	Law     []Stop[*big.Rat]
	Bias    *Bias    // the first, if the verdict is Biased
	Stopped *big.Rat // the probability of stopping by the time Reached
	Reached int      // the horizon, unless Limit is set
	Limit   error    // the ErrBudget that ended the audit early, or nil
	// Memories is the most that were alive at one time.
	Memories int
	// AllTimes reports that an Interruptible verdict holds past the horizon too.
	AllTimes bool

	Exactness Exactness
	// Excess is an output that refutes exactness: it has at least the chance Got.
	// Without one, a sampler is refuted because a run may never stop.
	Excess *Outcome
}

// A Bias is a time at which the output has the wrong law.
type Bias struct {
	Time int
	// Outcomes has every state or, if the states have the right law and whole
	// trees do not, every tree that can come out at that time.
	Outcomes []Outcome
}

// An Outcome sets an output's probability beside what it should be.
type Outcome struct {
	State     int
	Tree      []int
	Got, Want *big.Rat
}

// Check compares the law of a sampler's output, given each time up to the
// horizon, with the stationary law of c and, if cfg.Trees, with its tree law.
// For a sampler with a fixed root, that is the tree law given the root.
// A sampler that is seen to break its contract gives [ErrContract].
func Check(ctx context.Context, s sampling.Sampler, c *chain.Chain, cfg Config) (*Report, error) {
	c = c.Uniformised()
	f, err := newNumeric(s, c, cfg)
	if err != nil {
		return nil, err
	}
	want, err := newTarget(ctx, s, c, cfg.Trees)
	if err != nil {
		return nil, err
	}
	report := &Report{Verdict: Undecided, Stopped: new(big.Rat)}
	seen := map[string]bool{}
	seed := maphash.MakeSeed()
	fields := fingerprint(seed, s)
	f.wary = true
	err = f.run(ctx, cfg, func(t tick[*big.Int]) {
		known := len(report.Law)
		report.Law = appendStops(report.Law, t, fraction)
		report.Reached, report.Memories = t.time, max(report.Memories, len(t.nodes))
		total := new(big.Int)
		for _, stop := range t.stops {
			total.Add(total, stop.weight)
		}
		if total.Sign() != 0 {
			mass := fraction(total, t.den)
			report.Stopped.Add(report.Stopped, mass)
			if report.Bias == nil {
				report.Bias = want.bias(report.Law[known:], mass)
			}
		}
		for i := 0; i < len(t.nodes) && len(seen) < cfg.Horizon; i++ {
			seen[t.nodes[i]] = true
		}
	})
	if errors.Is(err, ErrBudget) {
		report.Limit = err
	} else if err != nil {
		return nil, err
	}
	switch {
	case report.Bias != nil:
		report.Verdict = Biased
	case report.Limit == nil && len(report.Law) > 0:
		report.Verdict = Interruptible
		// If H times show d < H nodes, one time brought no new node, so there are
		// no others. The bias at time t is then u·A^(t-1)·v for a matrix of size d,
		// and by Cayley and Hamilton is always 0 if it is for t = 1, …, d.
		report.AllTimes = len(seen) < cfg.Horizon || report.Stopped.Cmp(big.NewRat(1, 1)) == 0
	}
	if err := cmp.Or(report.judgeExactness(ctx, f.replayer, c, want), f.repeatLate()); err != nil {
		return nil, err
	}
	if fingerprint(seed, s) != fields {
		return nil, breach("its own fields changed as it ran: keep all that changes in the memory")
	}
	return report, nil
}

// A target is the law that a sampler's output should have.
type target struct {
	chain *chain.Chain
	roots []*big.Rat
	total *big.Rat // the weight of all the trees that may come out
}

func newTarget(ctx context.Context, s sampling.Sampler, c *chain.Chain, trees bool) (*target, error) {
	t := &target{chain: c}
	root, fixed := sampling.FixedRoot(s)
	var err error
	if fixed {
		for range c.N() {
			t.roots = append(t.roots, new(big.Rat))
		}
		t.roots[root].SetInt64(1)
	} else if t.roots, err = c.Stationary(ctx); err != nil {
		return nil, fmt.Errorf("there is no one law to compare with: %w", err)
	}
	if !trees {
		return t, nil
	}
	for t.roots[root].Sign() == 0 {
		root++
	}
	if t.total, err = treeWeight(ctx, c, root); err != nil {
		return nil, err
	}
	t.total.Quo(t.total, t.roots[root])
	return t, nil
}

// treeWeight is the weight of all trees with one root: by the matrix-tree
// theorem, the determinant of I - P with that row replaced by the identity's.
func treeWeight(ctx context.Context, c *chain.Chain, root int) (*big.Rat, error) {
	targets, weights, den := wholeRows(c)
	laplacian := make(sparse.Matrix, c.N())
	for i := range laplacian {
		laplacian[i].AppendInt(i, den)
		for k := 0; i != root && k < len(targets[i]); k++ {
			laplacian[i].AppendInt(targets[i][k], new(big.Int).Neg(weights[i][k]))
		}
	}
	det, err := modular.Det(ctx, laplacian, modular.Effort{})
	if err != nil {
		return nil, err
	}
	return fraction(det, new(big.Int).Exp(den, big.NewInt(int64(c.N())), nil)), nil
}

// noStates gives each state, with no chance so far.
func (t *target) noStates() (states []Outcome) {
	for i, want := range t.roots {
		states = append(states, Outcome{State: i, Got: new(big.Rat), Want: want})
	}
	return states
}

// bias tests the stops of one time, whose probabilities add up to mass.
func (t *target) bias(stops []Stop[*big.Rat], mass *big.Rat) *Bias {
	var trees []Outcome
	states := t.noStates()
	for _, stop := range stops {
		got := new(big.Rat).Quo(stop.Probability, mass)
		states[stop.State].Got.Add(states[stop.State].Got, got)
		if stop.Tree != nil {
			trees = append(trees, Outcome{stop.State, stop.Tree, got, t.treeChance(stop.Tree)})
		}
	}
	// The trees that came out have total probability 1, so if each has the right
	// one then none is missing.
	for _, outcomes := range [][]Outcome{states, trees} {
		for _, o := range outcomes {
			if o.Got.Cmp(o.Want) != 0 {
				return &Bias{stops[0].Time, outcomes}
			}
		}
	}
	return nil
}

// treeChance is the probability that an output should have, which is 0 unless it is a tree.
func (t *target) treeChance(tree []int) *big.Rat {
	weight, roots := big.NewRat(1, 1), 0
	for i, parent := range tree {
		end := i
		for hops := 0; tree[end] >= 0 && hops < len(tree); hops++ {
			end = tree[end]
		}
		if tree[end] >= 0 || t.roots[end].Sign() == 0 {
			return new(big.Rat)
		}
		if parent < 0 {
			roots++
		} else {
			weight.Mul(weight, t.chain.At(i, parent))
		}
	}
	if roots != 1 || t.total.Sign() == 0 {
		return new(big.Rat)
	}
	return weight.Quo(weight, t.total)
}
