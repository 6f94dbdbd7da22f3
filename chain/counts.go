package chain

import (
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/polycheck/polycheck/internal/dyadic"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/sparse"
)

// Counts are the weights out of one state, as whole numbers over one Scale. They may
// be added in any order, and those to the same state add up; it is quickest to add
// each once, in order. The zero value is an empty row.
type Counts struct {
	// Scale divides every count. If it is nil, a row of probabilities is divided by
	// its sum, and rates are taken as they are.
	Scale *big.Int
	row   sparse.Row
}

// Grow makes room for n more counts.
func (c *Counts) Grow(n int) { c.row.Grow(n, 1) }

// Add adds a count of moves to a state.
func (c *Counts) Add(to int, count uint64) {
	switch {
	case int64(count) > 0:
		c.row.Append(to, int64(count))
	case count > 0:
		c.row.AppendWords(to, count)
	}
}

// AddWords adds a count of several words, lowest first.
func (c *Counts) AddWords(to int, words ...uint64) { c.row.AppendWords(to, words...) }

// AddInt adds a count of any length, and does not keep it.
func (c *Counts) AddInt(to int, count *big.Int) { c.row.AppendInt(to, count) }

// Sum returns the sum of the counts.
func (c *Counts) Sum() *big.Int { return c.row.Sum() }

// Len returns the number of counts that have been added.
func (c *Counts) Len() int { return len(c.row.Cols) }

// To returns the state of the k-th count.
func (c *Counts) To(k int) int { return int(c.row.Cols[k]) }

// Count sets z to the k-th count, and returns z.
func (c *Counts) Count(k int, z *big.Int) *big.Int { return c.row.Int(k, z) }

// Float returns the k-th count over Scale, to 50 bits unless it underflows.
func (c *Counts) Float(k int) float64 {
	shift := c.Scale.BitLen()
	if shift <= 53 {
		return c.row.Float(k, 0) / float64(c.Scale.Int64())
	}
	return c.row.Float(k, shift) / (&dyadic.Number{Mant: *c.Scale}).Float(shift)
}

// Counts returns [Chain.Row] as whole numbers over their least Scale, which is far quicker
// for a large chain. The caller must not add to them.
func (c *Chain) Counts(i int) Counts { return Counts{c.scale[i], c.counts[i]} }

// FromCounts is [New], or for rates [NewRates], on rows of whole numbers. It is the
// quick way to make a large chain, as no fraction is formed until [Chain.Row] or
// [Chain.At] asks for one.
func FromCounts(states []string, rows []Counts, rates bool) (*Chain, error) {
	n := len(rows)
	names, err := newNames(states, n)
	if err != nil {
		return nil, err
	}
	c := &Chain{names: names, rates: rates, counts: make(sparse.Matrix, n), scale: make([]*big.Int, n), edges: make([]atomic.Pointer[[]Edge], n)}
	for i, row := range rows {
		if err := c.setRow(i, row); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *Chain) setRow(i int, given Counts) error {
	row, scale := given.row, given.Scale
	if scale != nil && scale.Sign() <= 0 {
		return invalid("the row of state %s is divided by %s", c.states[i], scale)
	}
	if c.rates && slices.Contains(row.Cols, int32(i)) {
		row = sparse.Row{}
		for k, j := range given.row.Cols {
			if int(j) != i {
				row.AppendFrom(int(j), &given.row, k)
			}
		}
	}
	if scale == nil {
		scale = big.NewInt(1)
	}
	for k, j := range row.Cols {
		if j < 0 || int(j) >= c.N() {
			return c.noSuchState(i, int(j))
		}
		if row.Sign(k) < 0 {
			return c.negative(i, int(j), new(big.Rat).SetFrac(row.Int(k, new(big.Int)), scale))
		}
	}
	if row = row.Merged(); !c.rates {
		total := row.Sum()
		if given.Scale == nil && total.Sign() > 0 {
			scale = total
		}
		if total.Cmp(scale) != 0 {
			return invalid("the row of state %s sums to %s, not 1", c.states[i], exact.Format(new(big.Rat).SetFrac(total, scale)))
		}
	}
	c.counts[i], c.scale[i] = row.Lowest(scale)
	return nil
}

// count returns the count of edge k of state i.
func (c *Chain) count(i, k int) *big.Int { return c.counts[i].Int(k, new(big.Int)) }

// total is the sum of the counts in row i. The caller must not change it, nor an exit.
func (c *Chain) total(i int) *big.Int {
	if c.rates {
		return c.counts[i].Sum()
	}
	return c.scale[i]
}

// exit is the sum of the counts from i to other states.
func (c *Chain) exit(i int) *big.Int {
	if k, loop := c.counts[i].Find(i); loop {
		count := c.count(i, k)
		return count.Sub(c.total(i), count)
	}
	return c.total(i)
}

// laplacian returns L in the rows and columns of some states, in order.
func (c *Chain) laplacian(states []int) sparse.Matrix {
	place := slices.Repeat([]int{-1}, len(c.counts))
	for k, i := range states {
		place[i] = k
	}
	l := make(sparse.Matrix, len(states))
	for k, i := range states {
		row := &c.counts[i]
		diagonal, _ := row.Find(i)
		l[k].Grow(len(row.Cols)+1, 1)
		for t := range len(row.Cols) + 1 {
			if t == diagonal {
				l[k].AppendInt(k, new(big.Int).Neg(c.exit(i)))
			}
			if t < len(row.Cols) && int(row.Cols[t]) != i && place[row.Cols[t]] >= 0 {
				l[k].AppendFrom(place[row.Cols[t]], row, t)
			}
		}
		l[k].Negate()
	}
	return l
}

// Row returns the edges of positive weight out of state i, in order of their
// targets. A chain of rates has no edge from a state to itself.
func (c *Chain) Row(i int) []Edge {
	if row := c.edges[i].Load(); row != nil {
		return *row
	}
	row := make([]Edge, len(c.counts[i].Cols))
	shares := map[int64]*big.Rat{} // a long row repeats its counts
	var count big.Int
	for k, j := range c.counts[i].Cols {
		key := int64(0)
		if c.counts[i].Int(k, &count).IsInt64() {
			key = count.Int64()
		}
		if key == 0 || shares[key] == nil {
			shares[key] = new(big.Rat).SetFrac(&count, c.scale[i])
		}
		row[k] = Edge{From: i, To: int(j), Weight: shares[key]}
	}
	c.edges[i].Store(&row)
	return row
}

// At returns the weight of the edge from i to j, or 0 if Row(i) has none.
func (c *Chain) At(i, j int) *big.Rat {
	if k, ok := c.counts[i].Find(j); ok {
		return c.Row(i)[k].Weight
	}
	return new(big.Rat)
}
