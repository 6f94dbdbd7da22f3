package verify

// A stop says: given these paths, stop at their last time with this output, with
// this chance. Stops make a rule when their chances add up to at most 1 along
// every continuation. Let f_j be the chance of stopping at time t with output j:
// a sum of weights times products of transition probabilities. The chain is
// irreducible, so f is in proportion to π exactly when it balances at each j,
//
//	Σ f_i·p_ij = Σ f_j·p_ji,  both sums over i ≠ j,
//
// and that holds on the whole class exactly when the two sides are the same
// polynomial once each hold is replaced by 1 less the moves out of its state.

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"
)

func (s stop) time() int { return len(s.Paths[0]) - 1 }

// A transition is one step of one copy; it is a hold if from is to.
type transition struct{ copy, from, to int }

// transitions lists the steps of all copies from time 0 to 1, then from 1 to 2, and so on.
func (s stop) transitions() (all []transition) {
	for t := range s.time() {
		for n, path := range s.Paths {
			all = append(all, transition{n, path[t] - 1, path[t+1] - 1})
		}
	}
	return all
}

// possible says whether the chains of the class can step from i to j.
func (c *checker) possible(i, j int) bool {
	return c.chance[0][i][j] != nil || i == j && c.Class != familyClass
}

func (c *checker) checkRule() error {
	forbidden := func(t transition) bool { return !c.possible(t.from, t.to) }
	var stops []stop // those that can happen, which they then do on every chain of the class
	byTime, latest := map[int][]stop{}, 0
	for _, s := range c.Stops {
		if slices.ContainsFunc(s.transitions(), forbidden) {
			c.result.Impossible++
		} else if s.weight.Sign() > 0 {
			s.scaled = whole(s.weight, c.denominator)
			stops, byTime[s.time()], latest = append(stops, s), append(byTime[s.time()], s), max(latest, s.time())
		}
	}
	c.result.Kind, c.result.Statement = "rule", c.statement("this rule", latest)
	if len(stops) == 0 {
		return rejection("the rule never stops: it has no stop of positive weight on paths that can happen")
	}
	if err := c.checkTotals(stops); err != nil {
		return err
	}
	for _, time := range slices.Sorted(maps.Keys(byTime)) {
		// A few small chains expose most biased rules, even those too large to expand.
		if err := c.refute(byTime[time], 8); err != nil {
			return err
		}
		if balanced, err := c.balances(byTime[time]); err != nil {
			return err
		} else if !balanced {
			return cmp.Or(c.refute(byTime[time], 10_000), error(biased(time)))
		}
	}
	c.result.Rule = c.export(stops)
	return nil
}

// checkTotals adds up the weights of each stop and of those on its way.
func (c *checker) checkTotals(stops []stop) error {
	history := func(s stop) string { // begins with the history of any stop on its way
		var states []byte
		for _, t := range s.transitions() {
			states = append(states, byte(t.to))
		}
		return string(states)
	}
	at := map[string]*big.Int{}
	for _, s := range stops {
		accumulate(at, history(s), s.scaled)
	}
	for _, s := range stops {
		total, all := new(big.Int), history(s)
		for t := range s.time() + 1 {
			if weight, ok := at[all[:t*c.Copies]]; ok {
				total.Add(total, weight)
			}
		}
		if total.Cmp(c.denominator) > 0 {
			return rejection(fmt.Sprintf("along the paths %v the weights add up to %s, which is more than 1",
				s.Paths, new(big.Rat).SetFrac(total, c.denominator).RatString()))
		}
	}
	return nil
}

// A polynomial holds the terms whose coefficients are not zero.
type polynomial map[monomial]*big.Int

// addProduct adds q·f to p.
func (p polynomial) addProduct(q polynomial, f formula) {
	x := new(big.Int)
	for _, t := range f {
		for m, coefficient := range q {
			accumulate(p, m.times(t.factor), x.Mul(coefficient, t.coefficient))
		}
	}
}

// signed is a chance with a sign. A nil f is the chance of a step that is not allowed: 0.
func signed(sign int64, f factor) formula {
	if f == nil {
		return nil
	}
	return formula{{f, big.NewInt(sign)}}
}

// shorthands gives each hold a variable, and says what those stand for. In a family
// the entries have variables already.
func (c *checker) shorthands() (holds [maxCopies][maxStates]factor, meanings map[int]formula) {
	if c.Class == familyClass {
		return holds, c.entries // times their scale, which the stops of one time all have alike
	}
	meanings = map[int]formula{}
	for n := range c.Copies {
		for i := range c.States {
			hold := c.variable("hold", i)
			if c.Class == "distinct" {
				hold = c.variable("hold", n*c.States+i)
			}
			holds[n][i], meanings[hold] = factor{hold}, signed(+1, factor{})
			for _, move := range c.chance[n][i] {
				meanings[hold] = append(meanings[hold], signed(-1, move)...)
			}
		}
	}
	return holds, meanings
}

// balances says whether the stops of one time balance on every chain of the class.
func (c *checker) balances(stops []stop) (bool, error) {
	// A hold is a variable at first, so that what can cancel does so before it is expanded.
	holds, meanings := c.shorthands()
	f := make([]polynomial, c.States)
	for j := range f {
		f[j] = polynomial{}
	}
	for _, s := range stops {
		var product factor
		for _, t := range s.transitions() {
			if t.from == t.to {
				product = append(product, holds[t.copy][t.from]...)
			}
			product = append(product, c.chance[t.copy][t.from][t.to]...)
		}
		accumulate(f[s.Output-1], c.one().times(product), s.scaled)
	}
	for j := range c.States {
		net := polynomial{} // the flow into j less the flow out, under the first copy's chain
		for i := range c.States {
			net.addProduct(f[i], signed(+1, c.chance[0][i][j]))
			net.addProduct(f[j], signed(-1, c.chance[0][j][i]))
		}
		for _, v := range slices.Sorted(maps.Keys(meanings)) {
			if err := c.eliminate(net, v, meanings[v]); err != nil {
				return false, err
			}
		}
		if len(net) > 0 {
			return false, nil
		}
	}
	return true, nil
}

// eliminate replaces a hold or an entry by its meaning, from its highest power down.
// It leaves the power that all terms share: that factor is not zero, so it cannot
// change whether p is, and a rule that waits long would be too large to expand.
func (c *checker) eliminate(p polynomial, v int, meaning formula) error {
	lowest, highest := byte(255), byte(0)
	for m := range p {
		lowest, highest = min(lowest, m[v]), max(highest, m[v])
	}
	for power := highest; power > lowest; power-- {
		top := polynomial{} // the terms with this power, each divided by the variable
		for m, coefficient := range p {
			if m[v] == power {
				lower, _ := m.over(factor{v})
				top[lower] = coefficient
				delete(p, m)
			}
		}
		c.work += len(p)
		if err := c.grow(len(p), len(top)*len(meaning)); err != nil {
			return err
		}
		p.addProduct(top, meaning)
	}
	return nil
}
