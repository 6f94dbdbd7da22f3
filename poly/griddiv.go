package poly

// Exact division on a grid (grid.go).

import (
	"math/big"
	"math/bits"

	"github.com/polycheck/polycheck/internal/modp"
)

// quotientCut has room for an x-bit dividend, a y-bit divisor of count terms,
// and a quotient of at least the guessed bits. It returns how many it allows.
func quotientCut(x, y, count, guess int) (c cut, quotientBits int) {
	guess = max(guess, x-y, 1)
	if c = newCut(guess, y, count); c.digitBits == inlineBits {
		return c, min(inlineBits, sumBits-y-bits.Len(uint(count)))
	}
	return c, (c.slots - (y-1)/c.digitBits) * c.digitBits
}

// divGrid is long division by chunks. For each outer monomial, the grid gets the
// products known so far less the dividend's chunk. What is there must be
// cancelled by a new chunk of the quotient times the divisor's first chunk.
func (w *workspace) divGrid(work *meter) (*packed, error) {
	a, b, m, g, products := &w.a, &w.b, w.m, &w.grid, &w.pairs
	g.start(&a.layout, w.degrees)
	g.split(&g.cols, b)
	g.rows.clear()
	cols, last := g.cols.list[1:], a.words-1
	// The first chunk's leading term only cancels the cell at hand.
	rest := g.cols.list[0]
	for lead := uint(g.slot(b.exps[last])) * slotBytes; rest.len() > 0 && g.cols.digits[rest.from].at >= lead; {
		rest.from++
	}
	out, term := newPacked(a.layout, min(a.len(), b.len())), make([]uint64, a.words)
	products.start(a.words, g.cols.outer[a.words:])
	for i, low := 0, a.lowBits(); ; {
		if found, _ := products.peek(m, a.exps[i*a.words:]); !found {
			return out, nil
		}
		m[last] &^= g.innerMask
		run, end := products.take(m), a.chunkEnd(i, m, g.innerMask)
		count := g.measure(cols, run)
		if end > i {
			g.low, g.high = min(g.low, g.slot(a.exps[end*a.words-1])), max(g.high, g.slot(a.exps[i*a.words+last])+g.slots-1)
		}
		g.fill(cols, run, count+rest.len()*rest.len())
		g.subtractTerms(a, i, end)
		row := chunk{from: len(g.rows.digits), to: len(g.rows.digits)}
		for cell := range g.cells {
			negative, words := g.take(cell)
			if len(words) == 0 {
				continue
			}
			copy(term, m)
			term[last] += g.monomials[cell]
			quotient, exact := w.divide(!negative, words, &b.coefs, b.coefs.entries[0])
			switch {
			case !exact || !quotientMonomial(term, b.monomial(0), w.room, low):
				return nil, ErrNotDivisible
			case quotient.BitLen() > g.quotientBits:
				return nil, errOutgrown
			}
			out.pushMonomial(term)
			out.coefs.push(quotient)
			single := g.pushDigits(&g.rows, g.slot(term[last]), &out.coefs, out.coefs.entries[out.len()-1])
			if row = row.then(single); rest.len() > 0 {
				g.addProduct(single, rest)
			}
		}
		if i = end; row.len() > 0 {
			term[last] &^= g.innerMask
			g.rows.list = append(g.rows.list, row)
			products.addRow(term)
		}
		if err := work.spend(int(float64(count+row.len()*rest.len())*productNanos/stepNanos) + row.len() + 1); err != nil {
			return nil, err
		}
	}
}

// subtractTerms takes a range of the terms of a from the grid. Most of them cancel
// a cell, which then loses its mark and is not looked at again.
func (g *grid) subtractTerms(a *packed, i, end int) {
	for ; i < end; i++ {
		c, at := a.coefs.entries[i], g.slot(a.exps[(i+1)*a.words-1])
		switch {
		case isInline(c):
			g.subtract(at, int128{uint64(c), uint64(c >> 63)})
		case g.slots == 1:
			words := a.coefs.words(c)
			x := int128{lo: uint64(words[0])}
			if len(words) > 1 {
				x.hi = uint64(words[1])
			}
			if c < 0 {
				x = x.neg()
			}
			g.subtract(at, x)
		default:
			g.subtractDigits(at, c < 0, a.coefs.words(c))
		}
	}
}

func (g *grid) subtract(at int, x int128) {
	sum, mark := g.sums[at].sub(x), byte(0)
	if sum.lo|sum.hi != 0 {
		mark = 1
	}
	g.sums[at], g.marks[at] = sum, mark
}

func (g *grid) subtractDigits(at int, negative bool, words []big.Word) {
	for k := range g.slots {
		part := int128{modp.WordAt(words, k*g.digitBits), modp.WordAt(words, k*g.digitBits+64)}
		if k < g.slots-1 { // the last slot takes all that is left
			part = int128{lo: part.lo & (1<<g.digitBits - 1)}
		}
		if negative {
			part = part.neg()
		}
		g.subtract(at+k, part)
	}
}
