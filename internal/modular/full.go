package modular

// A row's residual is no longer than the row's norm, so its new value is known from
// the low bits of row·x. A full row is cut into limbs for the vector loops of modp:
// as many long ones as it needs, whose products are exact, and a last one of 32 bits,
// whose products wrap around. Small entries have only that.

import (
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

const (
	limbBits = modp.PairedBits
	// minLimbEntries is the shortest row that repays the fixed cost of a long limb (BenchmarkDot in modp).
	minLimbEntries = 32
)

// A fullRow is a row of −A with its zeros, modulo 2^(58·len(limbs) + 32).
type fullRow struct {
	limbs []modp.Paired // lowest first
	top   []uint32
}

// isFull reports whether a row, whose residual has so many bits, is better as a fullRow.
func isFull(row *sparse.Row, n, size int) bool {
	if size <= 32 {
		return 8*len(row.Cols) > n
	}
	return 3*len(row.Cols) > n && n >= minLimbEntries
}

func newFullRow(row *sparse.Row, n, size int) fullRow {
	r := fullRow{make([]modp.Paired, (max(size-32, 0)+limbBits-1)/limbBits), make([]uint32, n)}
	limbs, minus := make([]uint64, n*len(r.limbs)), make([]uint64, r.width()+1)
	for k, j := range row.Cols {
		negated(minus, row.Words(k))
		for t := range r.limbs {
			limbs[t*n+int(j)] = bitsAt(minus, t*limbBits) % (1 << limbBits)
		}
		r.top[j] = uint32(bitsAt(minus, len(r.limbs)*limbBits))
	}
	for t := range r.limbs {
		r.limbs[t] = modp.NewPaired(limbs[t*n:][:n])
	}
	return r
}

// bitsAt returns the 64 bits from a place that is not in the last word.
func bitsAt(words []uint64, at int) uint64 {
	return words[at/64]>>(at%64) | words[at/64+1]<<(64-at%64)
}

// putLimb fills the place of limb t, which is 0 and does not start in the last word.
func putLimb(words []uint64, t int, limb uint64) {
	at := t * limbBits
	words[at/64] |= limb << (at % 64)
	words[at/64+1] |= limb >> (64 - at%64)
}

func (row *fullRow) size() int  { return len(row.limbs)*limbBits + 32 }
func (row *fullRow) width() int { return (row.size() + 63) / 64 }

func (row *fullRow) advance(r []uint64, digit int64, x *digitVector) {
	top := modp.WrappingDot(row.top, x.low)
	if len(row.limbs) == 0 {
		r[0] = uint64(int32((uint32(r[0]) + uint32(digit) + top) * uint32(x.pInverse)))
		return
	}
	sum := x.room(len(r) + 1)
	clear(sum)
	var carry modp.Wide
	for t := range row.limbs {
		var limb uint64
		limb, carry = carry.Add(row.limbs[t].Dot(&x.paired)).Cut()
		putLimb(sum, t, limb)
	}
	putLimb(sum, len(row.limbs), carry.Lo+uint64(top))
	sparse.AddWords(r, sum[:len(r)])
	sparse.AddWords(r, []uint64{uint64(digit)})
	divideExactly(r, x.p, x.pInverse)
	spare := 64*len(r) - row.size()
	r[len(r)-1] = uint64(int64(r[len(r)-1]<<spare) >> spare)
}
