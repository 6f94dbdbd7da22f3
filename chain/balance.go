package chain

// A chain is reversible when π_i·p_ij = π_j·p_ji for all i and j, which for the y of
// law.go reads y_i·c_ij = y_j·c_ji. The edges of any spanning tree then give y, one
// short ratio at a time, and the other edges say whether the chain is reversible at
// all. No system is solved, so the time is in proportion to the length of the answer.

import (
	"cmp"
	"context"
	"math/big"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/modular"
)

// Reversible reports whether every closed class satisfies detailed balance.
func (c *Chain) Reversible() bool {
	closed, _ := c.Classes()
	for _, class := range closed {
		part := c.restrict(class.States)
		switch tree, cycles := part.spanningTree(); {
		case tree == nil:
			return false
		case cycles:
			// Only a context or a limit could make an error.
			if y, _ := part.balance(context.Background(), func(int, int) error { return nil }); y == nil {
				return false
			}
		}
	}
	return true
}

// A branch is an edge of a spanning tree.
type branch struct{ from, to int }

// spanningTree returns a breadth-first tree from state 0 of an irreducible chain, and
// whether any edge but a loop is left out. The tree is nil if some edge cannot be
// travelled backwards.
func (c *Chain) spanningTree() (tree []branch, cycles bool) {
	// Rows are in order, so the reverse of each edge is the next one in its row.
	next, edges := make([]int, len(c.counts)), 0
	for i, row := range c.counts {
		for _, j := range row.Cols {
			if back := c.counts[j].Cols[next[j]:]; len(back) == 0 || int(back[0]) != i {
				return nil, false
			}
			if next[j]++; i < int(j) {
				edges++
			}
		}
	}
	tree = make([]branch, 1, len(c.counts))
	seen := make([]bool, len(c.counts))
	seen[0] = true
	for k := 0; len(tree) < len(seen); k++ {
		for _, j := range c.counts[tree[k].to].Cols {
			if !seen[j] {
				seen[j], tree = true, append(tree, branch{tree[k].to, int(j)})
			}
		}
	}
	return tree[1:], edges >= len(c.counts)
}

// ratio sets num/den to c_ij/c_ji, which is y_j/y_i if the chain is reversible.
func (c *Chain) ratio(i, j int, num, den *big.Int) {
	there, _ := c.counts[i].Find(j)
	back, _ := c.counts[j].Find(i)
	c.counts[i].Int(there, num)
	c.counts[j].Int(back, den)
}

// mayBalance tests detailed balance modulo a prime, where no number grows. If it
// reports false, the chain is not reversible.
func (c *Chain) mayBalance(tree []branch) bool {
	const p = modp.Field(modular.Prime)
	var there, back big.Int
	// Each y_i is num[i]/den[i]. Nothing is divided, so a count may be a multiple of p.
	num, den := make([]uint64, len(c.counts)), make([]uint64, len(c.counts))
	across := func(i, j int) (uint64, uint64) {
		c.ratio(i, j, &there, &back)
		return p.Mul(num[i], p.Reduce(false, there.Bits())), p.Mul(den[i], p.Reduce(false, back.Bits()))
	}
	num[0], den[0] = 1, 1
	for _, b := range tree {
		num[b.to], den[b.to] = across(b.from, b.to)
	}
	for i, row := range c.counts {
		for _, j := range row.Cols {
			if int(j) > i {
				if a, b := across(i, int(j)); p.Mul(a, den[j]) != p.Mul(b, num[j]) {
					return false
				}
			}
		}
	}
	return true
}

// balance returns a whole multiple of an irreducible chain's y if it is reversible,
// and otherwise nil. The limit may refuse n weights of a length.
func (c *Chain) balance(ctx context.Context, limit func(n, bits int) error) ([]*big.Int, error) {
	tree, cycles := c.spanningTree()
	if tree == nil || cycles && !c.mayBalance(tree) {
		return nil, nil
	}
	y := make([]*big.Int, len(c.counts))
	var err error
	if y[0], err = c.rootWeight(ctx, tree, limit); err != nil {
		return nil, err
	}
	var num, den, left, right big.Int
	for _, b := range tree {
		c.ratio(b.from, b.to, &num, &den)
		y[b.to] = new(big.Int).Quo(left.Mul(y[b.from], &num), &den)
	}
	for i := 0; cycles && i < len(y); i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, j := range c.counts[i].Cols {
			if int(j) > i {
				if c.ratio(i, int(j), &num, &den); left.Mul(y[i], &num).Cmp(right.Mul(y[j], &den)) != 0 {
					return nil, nil
				}
			}
		}
	}
	return y, nil
}

// rootWeight is the least weight at state 0 that makes all the others whole. It
// walks round the tree with the weight of the current state, and scales up
// whenever the next would be a fraction.
func (c *Chain) rootWeight(ctx context.Context, tree []branch, limit func(n, bits int) error) (*big.Int, error) {
	children := make([][]int, len(c.counts))
	for _, b := range tree {
		children[b.from] = append(children[b.from], b.to)
	}
	weight := big.NewInt(1)
	var t big.Int
	var visit func(i int) error
	visit = func(i int) error {
		if err := cmp.Or(ctx.Err(), limit(len(children), weight.BitLen())); err != nil {
			return err
		}
		for _, j := range children[i] {
			var num, den big.Int
			c.ratio(i, j, &num, &den)
			weight.Mul(weight, &num)
			weight.Quo(weight, t.GCD(nil, nil, weight, &den))
			if err := visit(j); err != nil {
				return err
			}
			weight.Quo(weight.Mul(weight, &den), &num)
		}
		return nil
	}
	return weight, visit(0)
}
