package poly

import (
	"math/big"
	"math/bits"
	"slices"
)

// A collector sums integer terms that come in any order. For as long as they
// come in decreasing order it only appends; after that it finds monomials in a
// hash table, and sorts them at the end.
type collector struct {
	layout
	exps  []uint64
	short []int64    // inline numbers
	long  []*big.Int // what to add to each of them; nil or missing for 0
	table []int      // open addressing; an index plus one
}

func (c *collector) monomial(i int) []uint64 { return c.exps[i*c.words : (i+1)*c.words] }

// addInline adds x·m, for an inline x.
func (c *collector) addInline(m []uint64, x int64) {
	i := c.find(m)
	if c.short[i] += x; !isInline(c.short[i]) {
		c.addLong(i, big.NewInt(c.short[i]))
		c.short[i] = 0
	}
}

func (c *collector) add(m []uint64, x *big.Int) {
	if x.IsInt64() && isInline(x.Int64()) {
		c.addInline(m, x.Int64())
	} else {
		c.addLong(c.find(m), x)
	}
}

func (c *collector) addLong(i int, x *big.Int) {
	for len(c.long) <= i {
		c.long = append(c.long, nil)
	}
	if c.long[i] == nil {
		c.long[i] = new(big.Int)
	}
	c.long[i].Add(c.long[i], x)
}

// find returns the index of m, which it adds if it is new.
func (c *collector) find(m []uint64) int {
	n := len(c.short)
	if c.table == nil && n > 0 {
		switch slices.Compare(m, c.monomial(n-1)) {
		case 0:
			return n - 1
		case 1:
			c.rehash()
		}
	}
	if c.table != nil {
		if 2*n > len(c.table) {
			c.rehash()
		}
		slot := c.slot(m)
		if *slot > 0 {
			return *slot - 1
		}
		*slot = n + 1
	}
	c.exps, c.short = append(reserve(c.exps, len(m)), m...), append(reserve(c.short, 1), 0)
	return n
}

func (c *collector) rehash() {
	c.table = make([]int, 2<<bits.Len(uint(len(c.short))))
	for i := range c.short {
		*c.slot(c.monomial(i)) = i + 1
	}
}

// slot returns the place in the table where m is, or belongs.
func (c *collector) slot(m []uint64) *int {
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴/φ, the multiplier of Fibonacci hashing
	var hash uint64
	for _, x := range m {
		hi, lo := bits.Mul64(hash^x, golden)
		hash = hi ^ lo
	}
	mask := len(c.table) - 1
	for i := int(hash * golden >> bits.LeadingZeros64(uint64(mask))); ; i = (i + 1) & mask {
		if k := c.table[i]; k == 0 || slices.Equal(c.monomial(k-1), m) {
			return &c.table[i]
		}
	}
}

// sorted returns the terms that are not zero, in order.
func (c *collector) sorted() *packed {
	out := newPacked(c.layout, len(c.short))
	for i, x := range c.short {
		if out.pushMonomial(c.monomial(i)); i < len(c.long) && c.long[i] != nil {
			out.coefs.push(c.long[i].Add(c.long[i], big.NewInt(x)))
		} else {
			out.coefs.pushInt64(x)
		}
	}
	return out.sorted()
}
