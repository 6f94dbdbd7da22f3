package modular

// To check an answer is to multiply a matrix of short numbers by a vector of long ones.
// For a full row it is quicker to cut both into limbs, and take a dot product for each
// pair of limbs, than to add up the long products one by one.

import (
	"context"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// Times returns a·x exactly, for merged rows. It is quickest if x is not negative and the
// entries off the diagonal have one sign.
func Times(ctx context.Context, a sparse.Matrix, x []*big.Int) ([]big.Int, error) {
	n, products := len(a), make([]big.Int, len(a))
	var xLimbs []modp.Paired
	var rowCutter cutter
	var entry, t big.Int
	natural := !slices.ContainsFunc(x, func(v *big.Int) bool { return v.Sign() < 0 })
	for i := range a {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		row, sum, sign := &a[i], &products[i], 0 // of the entries that go by limbs
		if natural && n >= minLimbEntries && 3*len(row.Cols) > n && len(row.Words(0)) <= maxLimbWords {
			if sign = row.Sign(0); int(row.Cols[0]) == i {
				sign = row.Sign(1)
			}
			if xLimbs == nil {
				var c cutter
				c.reset(n)
				for j, v := range x {
					c.put(j, v)
				}
				xLimbs = c.paired()
			}
		}
		rowCutter.reset(n)
		for k, j := range row.Cols {
			if row.Int(k, &entry); sign != 0 && entry.Sign() == sign {
				rowCutter.put(int(j), &entry)
			} else {
				sum.Add(sum, t.Mul(&entry, x[j]))
			}
		}
		if sign != 0 {
			if limbDot(&t, rowCutter.paired(), xLimbs); sign < 0 {
				t.Neg(&t)
			}
			sum.Add(sum, &t)
		}
	}
	return products, nil
}

// maxLimbWords is about where math/big's products stop being quadratic.
const maxLimbWords = 40

// A cutter holds the limbs of the magnitudes of n numbers.
type cutter struct {
	n     int
	limbs []uint64 // limb t of number j is at t·n + j
}

func (c *cutter) reset(n int) { c.n, c.limbs = n, c.limbs[:0] }

func (c *cutter) put(j int, v *big.Int) {
	count := (v.BitLen() + limbBits - 1) / limbBits
	if more := count*c.n - len(c.limbs); more > 0 {
		c.limbs = append(c.limbs, make([]uint64, more)...)
	}
	for t := range count {
		c.limbs[t*c.n+j] = modp.WordAt(v.Bits(), t*limbBits) % (1 << limbBits)
	}
}

func (c *cutter) paired() (limbs []modp.Paired) {
	for values := range slices.Chunk(c.limbs, c.n) {
		limbs = append(limbs, modp.NewPaired(values))
	}
	return limbs
}

// limbDot sets z to the dot product of two vectors that are given by their limbs.
func limbDot(z *big.Int, a, b []modp.Paired) {
	count := len(a) + len(b) + 1 // the last for the carries of up to 2^58 terms
	words := make([]uint64, count*limbBits/64+2)
	var carry modp.Wide
	for s := range count {
		for t := max(s+1-len(b), 0); t < min(s+1, len(a)); t++ {
			carry = carry.Add(a[t].Dot(&b[s-t]))
		}
		var limb uint64
		limb, carry = carry.Cut()
		putLimb(words, s, limb)
	}
	sparse.SetWords(z, words)
}
