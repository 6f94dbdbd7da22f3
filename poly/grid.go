package poly

// Multiplying a chunk at a time.
//
// Sorting costs over ten nanoseconds for each product of two terms. So split the
// variables into outer ones and the last few, the inner ones, and call the terms
// that share an outer monomial a chunk. Only pairs of chunks are sorted. Within
// them, an inner monomial is a cell of a grid that fits the cache, numbered in
// mixed radix so that cell numbers add as monomials multiply: with inner y and z,
// and z of degree at most 4 in the result, yⁱzʲ is cell 5i + j. A product of terms
// is then one multiplication into a sum of one word or two.
//
// Long coefficients are cut into digits, and the place of the digit acts as one
// more inner variable: each cell has a sum for each place in a product.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

type grid struct {
	choice
	fieldMask, innerMask uint64
	axes                 []axis   // the last variable first
	lines                []uint64 // the monomial that starts each line along that variable
	perCell, perLine     reciprocal

	sums      []uint64 // all 0 outside low..high, and between uses unless dirty
	low, high int
	dirty     bool

	rows, cols chunks
	value      []big.Word
}

// A choice is the shape of a grid.
type choice struct {
	cut
	inner        int // variables
	quotientBits int // the most that a division allows
}

// An axis is an inner variable. Its field is in the last word.
type axis struct {
	shift        uint8
	size, stride int // in cells, and in words
}

// A reciprocal divides numbers below 2²⁰, which places in a grid are.
type reciprocal uint64

func newReciprocal(d int) reciprocal { return reciprocal(1<<40/uint64(d) + 1) }
func (r reciprocal) of(n int) int    { return int(uint64(n) * uint64(r) >> 40) }

// A cut says how coefficients are split into digits. A cell is one sum of one
// word, or sums of two.
type cut struct {
	digitBits, cellWords int
	wholeRows            bool // whether the first factor's coefficients are one digit each, though longer
}

// sumBits bounds the magnitude of a sum of two words, leaving a bit for a dividend
// and one for the sign. inlineBits does so for one word.
const sumBits = 126

// newCut makes room for up to count products of x-bit by y-bit numbers in a cell.
func newCut(x, y, count int) cut {
	if size := x + y + bits.Len(uint(count)); max(x, y) <= inlineBits && size <= sumBits {
		return cut{inlineBits, 1 + bit(size > inlineBits), false}
	}
	size := (sumBits - bits.Len(uint(count*(min(x, y)/32+1)))) / 2
	return cut{size, 2 * ((x-1)/size + (y-1)/size + 1), false}
}

// productCut is newCut, but it spares an inline first factor by cutting the second finer.
func productCut(x, y, count int) cut {
	c := newCut(x, y, count)
	if x <= c.digitBits || x > inlineBits {
		return c
	}
	size := min(inlineBits, sumBits-x-bits.Len(uint(count)))
	return cut{size, 2 * ((y-1)/size + 1), true}
}

// start empties the grid, for a result of the given degrees. It stays dirty until
// its user has taken every sum.
func (g *grid) start(l *layout, degrees []int) {
	g.fieldMask, g.innerMask, g.axes, g.lines = uint64(l.capacity()), 0, g.axes[:0], append(g.lines[:0], 0)
	size := g.cellWords
	for v := len(degrees) - 1; v >= len(degrees)-g.inner; v-- {
		f := l.field(v)
		for i, n := 0, len(g.lines)*degrees[v]; i < n && len(g.axes) > 0; i++ {
			g.lines = append(g.lines, g.lines[i]+1<<(f.shift&63))
		}
		g.axes, g.innerMask = append(g.axes, axis{f.shift, degrees[v] + 1, size}), g.innerMask|f.mask<<f.shift
		size *= degrees[v] + 1
	}
	if g.perCell, g.perLine = newReciprocal(g.cellWords), newReciprocal(g.axes[0].size); g.dirty {
		clear(g.sums)
	}
	if size = (size/blockWords + 1) * blockWords; size > cap(g.sums) {
		g.sums = make([]uint64, size)
	}
	g.sums, g.dirty = g.sums[:size], true
}

// place returns the first word of a monomial's cell, given its last word.
func (g *grid) place(word uint64) (at int) {
	for i := range g.axes {
		at += g.axes[i].stride * int(word>>(g.axes[i].shift&63)&g.fieldMask)
	}
	return at
}

// monomial is the inner part of a cell's monomial.
func (g *grid) monomial(cell int) uint64 {
	line, last := g.perLine.of(cell), &g.axes[0]
	return g.lines[line] + uint64(cell-line*last.size)<<(last.shift&63)
}

type digit struct {
	at    uint // its place, in bytes
	value int64
}

// A chunk is a range of digits, with bounds on their places.
type chunk struct{ from, to, low, high int }

func (c chunk) len() int { return c.to - c.from }

// chunks is a polynomial in chunks, with their outer monomials.
type chunks struct {
	list   []chunk
	digits []digit
	outer  []uint64
}

func (c *chunks) clear() { c.list, c.digits, c.outer = c.list[:0], c.digits[:0], c.outer[:0] }

// pushChunk appends the digits of a range of the terms of p, and returns them.
func (g *grid) pushChunk(c *chunks, p *packed, from, to int) chunk {
	digits, start, words := c.digits, len(c.digits), p.words
	var room [1]big.Word
	high, whole := 0, g.cellWords <= 2 || g.wholeRows && c == &g.rows
	for i, x := range p.coefs.entries[from:to] {
		at := g.place(p.exps[(from+i+1)*words-1])
		if whole {
			digits = append(digits, digit{8 * uint(at), x})
			continue
		}
		size, sign := p.coefs.magnitude(x, &room), x>>63|1
		for bit, end := 0, 64*len(size)-bits.LeadingZeros(uint(size[len(size)-1])); bit < end; bit, at = bit+g.digitBits, at+2 {
			digits, high = append(digits, digit{8 * uint(at), sign * int64(modp.WordAt(size, bit)&(1<<(g.digitBits&63)-1))}), max(high, at)
		}
	}
	c.digits = digits
	return chunk{start, len(digits), g.place(p.exps[to*words-1]), max(high, int(digits[start].at/8))}
}

// chunkEnd returns the index of the first term, from the i-th on, whose outer
// monomial is less than m's. None may be greater.
func (p *packed) chunkEnd(i int, m []uint64, innerMask uint64) int {
	last := len(m) - 1
	exps, front, least := p.exps, m[:last], m[last]&^innerMask
	if last == 0 {
		for i < len(exps) && exps[i] >= least {
			i++
		}
		return i
	}
	for at := i * len(m); at < len(exps) && exps[at+last] >= least && slices.Equal(exps[at:at+last], front); at += len(m) {
		i++
	}
	return i
}

// outline finds the outer monomials of p. For now, the list has ranges of terms.
func (c *chunks) outline(p *packed, innerMask uint64) {
	c.clear()
	for i := 0; i < p.len(); {
		c.outer = append(c.outer, p.monomial(i)...)
		c.outer[len(c.outer)-1] &^= innerMask
		end := p.chunkEnd(i, p.monomial(i), innerMask)
		c.list, i = append(c.list, chunk{from: i, to: end}), end
	}
}

// split sets c to the chunks of p.
func (g *grid) split(c *chunks, p *packed) {
	c.outline(p, g.innerMask)
	for k, terms := range c.list {
		c.list[k] = g.pushChunk(c, p, terms.from, terms.to)
	}
}

// fill adds the products of a run of pairs of chunks to the empty grid.
func (g *grid) fill(cols []chunk, run []pair) {
	g.low, g.high = len(g.sums), -1
	for _, at := range run {
		g.addProduct(&g.rows.list[at.row], &cols[at.col])
	}
}

// count returns how many products of digits a run has.
func (g *grid) count(cols []chunk, run []pair) (products int) {
	for _, at := range run {
		products += g.rows.list[at.row].len() * cols[at.col].len()
	}
	return products
}

// addProduct adds the product of a chunk of the rows and one of the columns.
func (g *grid) addProduct(row, col *chunk) {
	high := row.high + col.high + bit(g.cellWords > 1)
	g.low, g.high = min(g.low, row.low+col.low), max(g.high, high)
	a, b := g.rows.digits[row.from:row.to], g.cols.digits[col.from:col.to]
	if len(a) > len(b) {
		a, b = b, a
	}
	addProducts(slices.Clip(g.sums)[:high+1], a, b, g.cellWords > 1)
}

// scan returns the highest block with a word other than 0, and a bit for each
// such word. The caller must clear them.
func (g *grid) scan() (base int, found uint64) {
	if g.high < g.low {
		return 0, 0
	}
	low := g.low &^ (blockWords - 1)
	base, found = lastBlock(g.sums[low : g.high|(blockWords-1)+1])
	g.high = low + base + bits.Len64(found) - 1
	return low + base, found
}

func (g *grid) sum(at int) int128 { return int128{g.sums[at], g.sums[at+1]} }

// take returns a cell's value and clears it. The words last until the next call.
func (g *grid) take(cell int) (negative bool, words []big.Word) {
	sums, size := g.sums[cell*g.cellWords:(cell+1)*g.cellWords], uint(g.digitBits&63)
	z := g.value[:0]
	if len(sums) == 1 {
		c := int64(sums[0])
		g.value, sums[0] = append(z, big.Word(magnitude(c))), 0
		return c < 0, g.value
	}
	var carry int128
	var word uint64
	filled := uint(0) // bits of word
	for ; len(sums) >= 2; sums = sums[2:] {
		carry, sums[0], sums[1] = carry.add(int128{sums[0], sums[1]}), 0, 0
		low := carry.lo & (1<<size - 1)
		carry = int128{carry.lo>>size | carry.hi<<(-size&63), uint64(int64(carry.hi) >> size)}
		word |= low << (filled & 63)
		if filled += size; filled >= 64 {
			filled -= 64
			z, word = append(z, big.Word(word)), low>>((size-filled)&63)
		}
	}
	g.value = append(z, big.Word(word|carry.lo<<filled), big.Word(carry.lo>>(64-filled)|carry.hi<<filled), big.Word(int64(carry.hi)>>(64-filled)))
	return modp.Magnitude(g.value)
}

// mulGrid multiplies on the grid that was chosen. Every part sorts all the pairs
// of chunks, and takes those in its share of the products of digits.
func (w *workspace) mulGrid(work *meter, part, parts int) (*packed, error) {
	g, t, out := &w.grid, &w.table, w.startDraft()
	g.start(&w.a.layout, w.degrees)
	g.split(&g.rows, &w.a)
	g.split(&g.cols, &w.b)
	t.headings = headings{w.a.words, g.rows.outer, g.cols.outer}
	share := len(g.rows.digits)*len(g.cols.digits)/parts + 1
	done := -part * share
	for batch := range t.batches(0, 1, 0) {
		for len(batch) > 0 && done < share {
			run := t.run(w.m, batch)
			count := g.count(g.cols.list, run)
			if err := work.spend(count/wordProductsPerStep + 1); err != nil {
				return nil, err
			}
			if done >= 0 {
				g.fill(g.cols.list, run)
				out.plan(min(count, g.perCell.of(g.high-g.low)+2), float64(share)/float64(done))
				g.drain(out, w.m)
			}
			batch, done = batch[len(run):], done+count
		}
		if done >= share {
			break
		}
	}
	g.dirty = false
	return w.finishDraft(), nil
}

// drain moves the grid's terms to out, which has room, with the outer monomial m.
func (g *grid) drain(out *packed, m []uint64) {
	front, last := m[:len(m)-1], m[len(m)-1]
	for base, found := g.scan(); found != 0; base, found = g.scan() {
		if g.high = base - 1; g.cellWords == 1 && len(front) == 0 {
			g.drainShort(out, last, base, found)
			continue
		}
		for found != 0 {
			cell := g.perCell.of(base + bits.Len64(found) - 1)
			at := cell * g.cellWords
			if found &= 1<<(max(at-base, 0)&63) - 1; g.cellWords == 2 {
				out.coefs.push128(g.sum(at))
				g.sums[at], g.sums[at+1] = 0, 0
			} else if negative, words := g.take(cell); len(words) > 0 {
				out.coefs.pushWords(negative, words)
			} else {
				continue
			}
			if len(front) > 0 {
				out.pushMonomial(front)
			}
			out.exps = append(out.exps, last+g.monomial(cell))
		}
	}
}

// drainShort is for a block of terms of one word each.
func (g *grid) drainShort(out *packed, outer uint64, base int, found uint64) {
	start := out.len()
	out.truncate(start + bits.OnesCount64(found))
	exps, sums := out.exps[start:], (*[blockWords]uint64)(g.sums[base:])
	entries := out.coefs.entries[start:][:len(exps)]
	for k := len(exps) - 1; k >= 0; k, found = k-1, found&(found-1) {
		i := bits.TrailingZeros64(found) & (blockWords - 1)
		exps[k], entries[k], sums[i] = outer+g.monomial(base+i), int64(sums[i]), 0
	}
}
