package samplingtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"slices"

	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

// triesForAChain bounds the search for one that is new and that the algorithm accepts.
const triesForAChain = 25

// chains lists different chains that the algorithm has prepared, the smallest first.
func (t tester) chains() (chains []*chain.Chain, err error) {
	count, seed := cmp.Or(t.Count, defaultChains), t.Seed<<20
	add := func(kinds ...*rapid.Generator[*chain.Chain]) {
		for k, found := 0, 0; found < count && k < count*len(kinds); k++ {
			for range triesForAChain {
				seed++
				c, _, refusal := t.algorithm.Prepare(kinds[k%len(kinds)].Example(seed), t.Options)
				if err = cmp.Or(refusal, err); refusal == nil && !slices.ContainsFunc(chains, c.Equal) {
					chains, found = append(chains, c), found+1
					break
				}
			}
		}
	}
	if t.Chains != nil {
		add(t.Chains)
	}
	for n := 2; t.Chains == nil && n <= cmp.Or(t.States, defaultStates); n++ {
		kind := func(p chaintest.Property, options ...chaintest.Option) *rapid.Generator[*chain.Chain] {
			if t.algorithm.Needs&sampling.Reversible != 0 {
				p |= chaintest.Reversible
			}
			return chaintest.Chain(append(options, p, chaintest.States(n, n))...)
		}
		add(kind(chaintest.Positive).Filter(lopsided), kind(chaintest.Irreducible, chaintest.Sparse(1)), kind(chaintest.Periodic), kind(chaintest.Reversible))
	}
	if len(chains) == 0 {
		return nil, fmt.Errorf("%s %w, as it accepts none of the chains: %w", t.algorithm.Name, ErrUndecided, err)
	}
	slices.SortStableFunc(chains, func(a, b *chain.Chain) int { return a.N() - b.N() })
	return chains, nil
}

// lopsided turns away the symmetries that hide a bias: rows alike, and a uniform law.
func lopsided(c *chain.Chain) bool {
	inflow := new(big.Rat)
	for i := range c.N() {
		inflow.Add(inflow, c.At(i, 0))
	}
	return inflow.Cmp(one) != 0 && c.At(0, 0).Cmp(c.At(1, 0)) != 0
}

// starts has the copies together in the first state, spread out, and somewhere that
// varies with the salt. An active sampler has the one start nil.
func (t tester) starts(c *chain.Chain, salt int) (starts [][]int) {
	s, passive := t.algorithm.Build(c.N(), t.Options).(sampling.Passive)
	if !passive || s.Copies() < 1 {
		return [][]int{nil}
	}
	spread := make([]int, s.Copies())
	for k := range spread {
		spread[k] = (k + 1) % c.N()
	}
	drawn := rapid.SliceOfN(rapid.IntRange(0, c.N()-1), s.Copies(), s.Copies()).Example(t.Seed<<20 + salt)
	for _, start := range [][]int{make([]int, s.Copies()), spread, drawn} {
		if !slices.ContainsFunc(starts, func(old []int) bool { return slices.Equal(old, start) }) {
			starts = append(starts, start)
		}
	}
	return starts
}

// maxShrinks bounds the audits that are spent on making a counterexample smaller.
const maxShrinks = 500

// shrink makes one change after another that keeps the failure, and makes it no later.
// Rapid's shrinker is for a failing test, and here the failure is a value to return.
func (t tester) shrink(ctx context.Context, f *Failure) *Failure {
	kind := f.Err
	if errors.Is(kind, audit.ErrContract) {
		kind = audit.ErrContract
	}
	for tries, again := 0, true; again; {
		again = false
		for c, start := range smaller(f.Chain, f.Start) {
			if prepared, _, err := t.algorithm.Prepare(c, t.Options); err != nil || prepared != c {
				continue
			}
			if tries++; tries > maxShrinks || ctx.Err() != nil {
				break
			}
			if _, next := t.audit(ctx, c, start, cmp.Or(f.Time, t.horizon())); next != nil && errors.Is(next, kind) {
				f, again = next, true
				break
			}
		}
	}
	return f
}

// smaller yields the cases with one copy started in the first state, or one weight
// lower. The weights of a reversible chain are also lowered in pairs, which keeps it so.
func smaller(c *chain.Chain, start []int) iter.Seq2[*chain.Chain, []int] {
	return func(yield func(*chain.Chain, []int) bool) {
		for k, x := range start {
			if x > 0 && !yield(c, slices.Replace(slices.Clone(start), k, k+1, 0)) {
				return
			}
		}
		before := size(c)
		for _, paired := range []bool{false, true} {
			if paired && (!c.Irreducible() || !c.Reversible()) {
				return
			}
			n, weights := c.N(), wholeWeights(c, paired)
			for k, w := range weights {
				for _, lower := range below(w) {
					changed := slices.Clone(weights)
					if changed[k] = lower; paired {
						changed[k%n*n+k/n] = lower
					}
					rows := make([]chain.Counts, n)
					for at, w := range changed {
						rows[at/n].AddInt(at%n, w)
					}
					d, err := chain.FromCounts(c.States(), rows, false)
					if err == nil && size(d).Cmp(before) < 0 && !yield(d, start) {
						return
					}
				}
			}
		}
	}
}

// wholeWeights is a matrix, row after row, whose rows are in proportion to those of c.
func wholeWeights(c *chain.Chain, symmetric bool) (weights []*big.Int) {
	var entries []*big.Rat
	for k := range c.N() * c.N() {
		entries = append(entries, c.At(k/c.N(), k%c.N()))
	}
	if symmetric {
		if pi, err := c.Stationary(context.Background()); err == nil {
			for k, p := range entries {
				entries[k] = new(big.Rat).Mul(pi[k/c.N()], p)
			}
			return modular.NewVector(entries).Num
		}
	}
	for row := range slices.Chunk(entries, c.N()) {
		weights = append(weights, modular.NewVector(row).Num...)
	}
	return weights
}

// size is the sum of the weights that are printed.
func size(c *chain.Chain) *big.Int {
	total := new(big.Int)
	for _, w := range wholeWeights(c, false) {
		total.Add(total, w)
	}
	return total
}

// below lists numbers to try in place of w, the boldest first.
func below(w *big.Int) []*big.Int {
	tries := []*big.Int{big.NewInt(0), big.NewInt(1), big.NewInt(2), new(big.Int).Rsh(w, 1), new(big.Int).Sub(w, big.NewInt(1))}
	slices.SortFunc(tries, (*big.Int).Cmp)
	tries = slices.CompactFunc(tries, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
	return slices.DeleteFunc(tries, func(x *big.Int) bool { return x.Sign() < 0 || x.Cmp(w) >= 0 })
}
