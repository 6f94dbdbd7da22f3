package chain

// A chain is reversible when π_i·p_ij = π_j·p_ji for all i and j. The edges of
// any spanning tree then give π, one short ratio at a time, and the other edges
// say whether the chain is reversible at all. No system is solved, so the time
// is in proportion to the length of the answer.

import (
	"cmp"
	"context"
	"math/big"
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
			if weights, _ := part.balance(context.Background(), func(int, int) error { return nil }); weights == nil {
				return false
			}
		}
	}
	return true
}

// spanningTree returns the children of each state of an irreducible chain in a
// breadth-first tree from state 0, and whether any edge but a loop is left out.
// The tree is nil if some edge cannot be travelled backwards.
func (c *Chain) spanningTree() (children [][]int, cycles bool) {
	// Rows are in order, so the reverse of each edge is the next one in its row.
	next := make([]int, len(c.counts))
	for i, row := range c.counts {
		for _, j := range row.Cols {
			if back := c.counts[j].Cols[next[j]:]; len(back) == 0 || int(back[0]) != i {
				return nil, false
			}
			next[j]++
		}
	}
	children = make([][]int, len(c.counts))
	seen := make([]bool, len(c.counts))
	seen[0] = true
	edges := 0
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		for _, to := range c.counts[i].Cols {
			j := int(to)
			if !seen[j] {
				seen[j], children[i], queue = true, append(children[i], j), append(queue, j)
			}
			if i < j {
				edges++
			}
		}
	}
	return children, edges >= len(c.counts)
}

// ratio is π_j/π_i = p_ij/p_ji, if the chain is reversible.
func (c *Chain) ratio(i, j int) (num, den *big.Int) {
	there, _ := c.counts[i].Find(j)
	back, _ := c.counts[j].Find(i)
	num, den = c.count(i, there), c.count(j, back)
	r := new(big.Rat).SetFrac(num.Mul(num, c.scale[j]), den.Mul(den, c.scale[i]))
	return r.Num(), r.Denom()
}

// balance returns the least whole multiple of an irreducible chain's law if it
// is reversible, and otherwise nil. The limit may refuse n weights of a length.
func (c *Chain) balance(ctx context.Context, limit func(n, bits int) error) ([]*big.Int, error) {
	children, _ := c.spanningTree()
	if children == nil {
		return nil, nil
	}
	weights := make([]*big.Int, len(c.counts))
	var err error
	if weights[0], err = c.rootWeight(ctx, children, limit); err != nil {
		return nil, err
	}
	var left, right big.Int
	for queue := []int{0}; len(queue) > 0; queue = append(queue[1:], children[queue[0]]...) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		i := queue[0]
		for _, to := range c.counts[i].Cols {
			j := int(to)
			num, den := c.ratio(i, j)
			if left.Mul(weights[i], num); weights[j] == nil {
				weights[j] = new(big.Int).Quo(&left, den)
			} else if left.Cmp(right.Mul(weights[j], den)) != 0 {
				return nil, nil
			}
		}
	}
	return weights, nil
}

// rootWeight is the least weight at state 0 that makes all the others whole. It
// walks round the tree with the weight of the current state, and scales up
// whenever the next would be a fraction.
func (c *Chain) rootWeight(ctx context.Context, children [][]int, limit func(n, bits int) error) (*big.Int, error) {
	weight := big.NewInt(1)
	var t big.Int
	var visit func(i int) error
	visit = func(i int) error {
		if err := cmp.Or(ctx.Err(), limit(len(children), weight.BitLen())); err != nil {
			return err
		}
		for _, j := range children[i] {
			num, den := c.ratio(i, j)
			weight.Quo(weight, t.GCD(nil, nil, weight, den))
			weight.Mul(weight, num)
			if err := visit(j); err != nil {
				return err
			}
			weight.Mul(weight.Quo(weight, num), den)
		}
		return nil
	}
	return weight, visit(0)
}
