package sampling

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// A dealer shares out cells by Vose's method. It keeps its room from row to row.
type dealer struct {
	whole *big.Int
	width int // in words
	// A cell's first state has 1 + excess/whole of it, or 0 if there is no other.
	excess     []uint64 // of each cell, in two's complement
	poor, rich []int
	t          big.Int
}

func (d *dealer) words(i int) []uint64 { return d.excess[i*d.width:][:d.width] }
func (d *dealer) isPoor(i int) bool    { return int64(d.excess[(i+1)*d.width-1]) < 0 }

// fill gives cell i a part of count·2^k.
func (d *dealer) fill(i int, count []big.Word, k uint) {
	var below, borrow uint64
	for t := range d.width {
		w := modp.WordAt(count, 64*t)
		d.excess[i*d.width+t], borrow = bits.Sub64(w<<k|below>>(64-k), modp.WordAt(d.whole.Bits(), 64*t), borrow)
		below = w
	}
}

// deal sets the states of 2^k cells, but not their cuts.
func (d *dealer) deal(cells []cell, row chain.Counts) {
	k := cellBits(len(cells))
	d.whole, d.width, d.poor, d.rich = row.Scale, (row.Scale.BitLen()+int(k))/64+1, d.poor[:0], d.rich[:0]
	d.excess = slices.Grow(d.excess[:0], len(cells)*d.width)[:len(cells)*d.width]
	for i := range cells {
		cells[i] = cell{second: int32(row.To(min(i, row.Len()-1)))}
		if i < row.Len() {
			d.fill(i, row.Count(i, &d.t).Bits(), k)
		} else {
			d.fill(i, nil, k)
		}
		if d.isPoor(i) {
			d.poor = append(d.poor, i)
		} else {
			d.rich = append(d.rich, i)
		}
	}
	for len(d.poor) > 0 {
		taker, giver := d.poor[len(d.poor)-1], d.rich[len(d.rich)-1]
		d.poor = d.poor[:len(d.poor)-1]
		cells[taker].second, cells[taker].flip = cells[giver].second, cells[taker].second^cells[giver].second
		if sparse.AddWords(d.words(giver), d.words(taker)); d.isPoor(giver) {
			d.poor, d.rich = append(d.poor, giver), d.rich[:len(d.rich)-1]
		}
	}
	for _, i := range d.rich {
		d.fill(i, nil, k)
	}
}

// part returns the first state's share of a cell, times whole. It lasts until the next call.
func (d *dealer) part(i int) *big.Int { return d.t.Add(sparse.SetWords(&d.t, d.words(i)), d.whole) }

// cut returns the first 32 bits of that share.
func (d *dealer) cut(i int) uint32 {
	if d.width == 1 {
		p := d.excess[i] + d.whole.Uint64()
		cut, _ := bits.Div64(p>>32, p<<32, d.whole.Uint64())
		return uint32(cut)
	}
	part, shift := d.part(i), max(d.whole.BitLen()-63, 0)
	p, w := modp.WordAt(part.Bits(), shift), modp.WordAt(d.whole.Bits(), shift)
	// The bits that were dropped move the remainder by at most 2³².
	if cut, rest := bits.Div64(p>>32, p<<32, w); p == 0 || min(rest, w-rest) > 1<<32 {
		return uint32(cut)
	}
	return uint32(part.Quo(part.Lsh(part, 32), d.whole).Uint64())
}
