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
		return c, min(inlineBits, sumBits-64*(2-c.cellWords)-y-bits.Len(uint(count)))
	}
	return c, (c.cellWords/2 - (y-1)/c.digitBits) * c.digitBits
}

// divGrid is long division by chunks. For each outer monomial, the grid gets the
// products known so far less the dividend's chunk. What is there must be
// cancelled by a new chunk of the quotient times the divisor's first chunk.
func (w *workspace) divGrid(work *meter) (*packed, error) {
	a, b, m, g, products, out := &w.a, &w.b, w.m, &w.grid, &w.pairs, w.startDraft()
	g.start(&a.layout, w.degrees)
	g.split(&g.cols, b)
	g.rows.clear()
	cols, last := g.cols.list[1:], a.words-1
	// The first chunk's leading term only cancels the cell at hand.
	rest := g.cols.list[0]
	for lead := 8 * uint(g.place(b.exps[last])); rest.len() > 0 && g.cols.digits[rest.from].at >= lead; {
		rest.from++
	}
	products.start(a.words, g.cols.outer[a.words:])
	for i, low := 0, a.lowBits(); ; {
		if found, _ := products.peek(m, a.exps[i*a.words:]); !found {
			g.dirty = false
			return w.finishDraft(), nil
		}
		m[last] &^= g.innerMask
		run := products.take(m)
		g.fill(cols, run)
		i = g.subtractChunk(a, i, m)
		row := chunk{from: len(g.rows.digits), to: len(g.rows.digits)}
		for _, found := g.scan(); found != 0; _, found = g.scan() {
			cell := g.perCell.of(g.high)
			negative, words := g.take(cell)
			if len(words) == 0 {
				continue
			}
			out.pushMonomial(m)
			term := out.exps[len(out.exps)-len(m):]
			term[last] += g.monomial(cell)
			size, exact := w.pushQuotient(&out.coefs, !negative, words, &b.coefs, b.coefs.entries[0])
			switch {
			case !exact || !quotientMonomial(term, b.monomial(0), w.room, low):
				return nil, ErrNotDivisible
			case size > g.quotientBits:
				return nil, errOutgrown
			}
			single := g.pushChunk(&g.rows, out, out.len()-1, out.len())
			if row = (chunk{row.from, single.to, single.low, max(row.high, single.high)}); rest.len() > 0 {
				g.addProduct(&single, &rest)
			}
		}
		if row.len() > 0 {
			copy(m, out.monomial(out.len()-1))
			m[last] &^= g.innerMask
			g.rows.list = append(g.rows.list, row)
			products.addRow(m)
		}
		if work == nil {
			continue
		}
		if err := work.spend((g.count(cols, run)+row.len()*rest.len())/wordProductsPerStep + row.len() + 1); err != nil {
			return nil, err
		}
	}
}

// subtractChunk takes from the grid the terms of a, from the i-th on, that have
// the outer monomial m. It returns the index of the next.
func (g *grid) subtractChunk(a *packed, i int, m []uint64) int {
	end := a.chunkEnd(i, m, g.innerMask)
	if end > i {
		g.low, g.high = min(g.low, g.place(a.exps[end*a.words-1])), max(g.high, g.place(a.exps[(i+1)*a.words-1])+g.cellWords-1)
	}
	for ; i < end; i++ {
		switch c, at := a.coefs.entries[i], g.place(a.exps[(i+1)*a.words-1]); {
		case g.cellWords == 1:
			g.sums[at] -= uint64(c)
		case isInline(c):
			g.subtract(at, int128{uint64(c), uint64(c >> 63)})
		default:
			g.subtractDigits(at, c < 0, a.coefs.words(c))
		}
	}
	return end
}

func (g *grid) subtract(at int, x int128) {
	x = g.sum(at).sub(x)
	g.sums[at], g.sums[at+1] = x.lo, x.hi
}

func (g *grid) subtractDigits(at int, negative bool, words []big.Word) {
	for bit, last := 0, at+g.cellWords-2; at <= last; bit, at = bit+g.digitBits, at+2 {
		part := int128{lo: modp.WordAt(words, bit) & (1<<(g.digitBits&63) - 1)}
		if at == last { // the last sum takes all that is left
			part = int128{modp.WordAt(words, bit), modp.WordAt(words, bit+64)}
		}
		if negative {
			part = part.neg()
		}
		g.subtract(at, part)
	}
}
