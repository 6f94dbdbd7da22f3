package poly

// Multiplying a chunk at a time.
//
// Sorting costs over ten nanoseconds for each product of two terms. So split the
// variables into outer ones and the last few, the inner ones, and call the terms
// that share an outer monomial a chunk. Only pairs of chunks are sorted. Within
// them, an inner monomial is a cell of a grid that fits the cache, numbered in
// mixed radix so that cell numbers add as monomials
// multiply: with inner y and z, and z of degree at most 4 in the result, yⁱzʲ is
// cell 5i + j. A product of terms is then one multiplication into a 128-bit sum.
//
// Long coefficients are cut into digits, and the place of the digit acts as one
// more inner variable: each cell has a slot for each place in a product.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

type grid struct {
	choice
	fieldMask, innerMask uint64
	axes                 []axis
	monomials            []uint64 // of each cell, in the last word
	sums                 []int128 // slots of them for each cell

	// Every sum outside low..high is 0, and while marking so is every unmarked one.
	low, high int
	marking   bool
	marks     []byte
	additions int // calls of addProduct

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
	shift  uint8
	stride int // in slots
}

// A cut says how coefficients are split into digits.
type cut struct{ digitBits, slots int }

// sumBits bounds a sum's magnitude, leaving a bit for a dividend and one for the sign.
const sumBits = 126

// newCut makes room for up to count products of x-bit by y-bit numbers in a cell.
func newCut(x, y, count int) cut {
	if max(x, y) <= inlineBits && x+y+bits.Len(uint(count)) <= sumBits {
		return cut{inlineBits, 1}
	}
	size := (sumBits - bits.Len(uint(count*(min(x, y)/32+1)))) / 2
	return cut{size, (x-1)/size + (y-1)/size + 1}
}

// start empties the grid, for a result of the given degrees.
func (g *grid) start(l *layout, degrees []int) {
	g.fieldMask, g.innerMask, g.axes, g.monomials = uint64(l.capacity()), 0, g.axes[:0], append(g.monomials[:0], 0)
	for v := len(degrees) - 1; v >= len(degrees)-g.inner; v-- {
		f, cells := l.field(v), len(g.monomials)
		g.axes, g.innerMask = append(g.axes, axis{f.shift, cells * g.slots}), g.innerMask|f.mask<<f.shift
		monomials := slices.Grow(g.monomials, cells*degrees[v])[:cells*(degrees[v]+1)]
		for i, later := 0, monomials[cells:]; i < len(later); i++ {
			later[i] = monomials[i] + 1<<(f.shift&63)
		}
		g.monomials = monomials
	}
	size := (len(g.monomials)*g.slots/markBlock + 1) * markBlock
	g.sums, g.marks = zeroed(g.sums, size), zeroed(g.marks, size)
}

// slot returns the first slot of a monomial's cell, given its last word.
func (g *grid) slot(word uint64) (at int) {
	for _, axis := range g.axes {
		at += axis.stride * int(word>>(axis.shift&63)&g.fieldMask)
	}
	return at
}

type digit struct {
	at    uint // its slot, times slotBytes
	value int64
}

const slotBytes = 16

// A chunk is a range of digits, with bounds on their slots.
type chunk struct{ from, to, low, high int }

func (c chunk) len() int { return c.to - c.from }

// chunks is a polynomial in chunks, with their outer monomials.
type chunks struct {
	list   []chunk
	digits []digit
	outer  []uint64
}

func (c *chunks) clear() { c.list, c.digits, c.outer = c.list[:0], c.digits[:0], c.outer[:0] }

// pushDigits appends the digits of entry x of s, from slot at up. It returns
// them as a chunk.
func (g *grid) pushDigits(c *chunks, at int, s *integers, x int64) chunk {
	from := len(c.digits)
	if g.slots == 1 {
		c.digits = append(c.digits, digit{uint(at) * slotBytes, x})
		return chunk{from, from + 1, at, at}
	}
	var room [1]big.Word
	words, sign, high := s.magnitude(x, &room), x>>63|1, at
	for bit, end := 0, 64*len(words)-bits.LeadingZeros(uint(words[len(words)-1])); bit < end; bit, high = bit+g.digitBits, high+1 {
		c.digits = append(c.digits, digit{uint(high) * slotBytes, sign * int64(modp.WordAt(words, bit)&(1<<(g.digitBits&63)-1))})
	}
	return chunk{from, len(c.digits), at, high - 1}
}

// then joins to c the chunk of the next term, which has lower slots.
func (c chunk) then(next chunk) chunk {
	return chunk{c.from, next.to, next.low, max(c.high, next.high)}
}

// chunkEnd returns the index of the first term, from the i-th on, whose outer
// monomial is less than m's. None may be greater.
func (p *packed) chunkEnd(i int, m []uint64, innerMask uint64) int {
	last := len(m) - 1
	exps, front, least := p.exps, m[:last], m[last]&^innerMask
	for at := i * len(m); at < len(exps) && exps[at+last] >= least && (last == 0 || slices.Equal(exps[at:at+last], front)); at += len(m) {
		i++
	}
	return i
}

// split sets c to the chunks of p.
func (g *grid) split(c *chunks, p *packed) {
	c.clear()
	for i := 0; i < p.len(); {
		c.outer = appendMonomial(c.outer, p.monomial(i))
		c.outer[len(c.outer)-1] &^= g.innerMask
		whole := chunk{from: len(c.digits)}
		for end := p.chunkEnd(i, p.monomial(i), g.innerMask); i < end; i++ {
			whole = whole.then(g.pushDigits(c, g.slot(p.exps[(i+1)*p.words-1]), &p.coefs, p.coefs.entries[i]))
		}
		c.list = append(c.list, whole)
	}
}

// marksPerLook is how many products can be marked in the time it takes to look
// at a slot that may or may not be 0: see BenchmarkDivSparse.
const marksPerLook = 8

// measure sets the bounds for the products of a run of pairs of chunks, and
// returns how many products of digits they have.
func (g *grid) measure(cols []chunk, run []pair) (products int) {
	g.low, g.high = len(g.sums), -1
	for _, at := range run {
		a, b := &g.rows.list[at.row], &cols[at.col]
		g.low, g.high = min(g.low, a.low+b.low), max(g.high, a.high+b.high)
		products += a.len() * b.len()
	}
	return products
}

// fill adds the products of a run to the empty grid, which will have so many in all.
func (g *grid) fill(cols []chunk, run []pair, products int) {
	g.marking = products < marksPerLook*(g.high-g.low)
	for _, at := range run {
		g.addProduct(g.rows.list[at.row], cols[at.col])
	}
}

// addProduct adds the product of a chunk of the rows and one of the columns.
func (g *grid) addProduct(row, col chunk) {
	g.low, g.additions = min(g.low, row.low+col.low), g.additions+1
	a, b := g.rows.digits[row.from:row.to], g.cols.digits[col.from:col.to]
	if len(a) > len(b) {
		a, b = b, a
	}
	if addProducts(slices.Clip(g.sums)[:row.high+col.high+1], a, b); g.marking {
		for _, x := range a {
			markRow(g.marks[x.at/slotBytes:], b)
		}
	}
}

// cells yields, from the highest down, the cells that have a sum other than 0.
// The caller must clear each, and may add to lower ones.
func (g *grid) cells(yield func(cell int) bool) {
	for base := g.high &^ (markBlock - 1); base+markBlock > g.low; base -= markBlock {
		sums, marks := (*[markBlock]int128)(g.sums[base:]), (*[markBlock]byte)(g.marks[base:])
		var left uint64
		if g.marking {
			if left = packMarks(marks); left == 0 {
				continue
			}
		} else {
			for i := max(g.low-base, 0); i <= min(g.high-base, markBlock-1); i++ {
				left |= uint64(bit(sums[i].lo|sums[i].hi != 0)) << (i & 63)
			}
		}
		for additions := g.additions; left != 0; {
			i := (bits.Len64(left) - 1) & (markBlock - 1)
			if left &^= 1 << i; sums[i].lo|sums[i].hi == 0 {
				continue
			}
			cell := base + i
			if g.slots > 1 {
				cell = int(uint32(cell) / uint32(g.slots))
			}
			if !yield(cell) {
				return
			}
			if additions != g.additions {
				left = 1<<i - 1
			} else if g.slots > 1 {
				left &= 1<<max(cell*g.slots-base, 0) - 1
			}
		}
		clear(marks[:])
	}
}

// take returns a cell's value and clears it. The words last until the next call.
func (g *grid) take(cell int) (negative bool, words []big.Word) {
	sums, size := g.sums[cell*g.slots:(cell+1)*g.slots], uint(g.digitBits&63)
	z := g.value[:0]
	var carry int128
	var word uint64
	filled := uint(0) // bits of word
	for i, sum := range sums {
		carry, sums[i] = carry.add(sum), int128{}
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
	g, t := &w.grid, &w.table
	g.start(&w.a.layout, w.degrees)
	g.split(&g.rows, &w.a)
	g.split(&g.cols, &w.b)
	t.headings = headings{w.a.words, g.rows.outer, g.cols.outer}
	out := newPacked(w.a.layout, w.a.len()+w.b.len())
	if g.slots > 1 {
		out.coefs.limbs = make([]big.Word, 0, (w.a.len()+w.b.len())*(g.slots+2))
	}
	share := len(g.rows.digits)*len(g.cols.digits)/parts + 1
	done := -part * share
	for batch := range t.batches(0, 1) {
		for len(batch) > 0 && done < share {
			run := t.run(w.m, batch)
			count := g.measure(g.cols.list, run)
			if err := work.spend(count/wordsPerStep + 1); err != nil {
				return nil, err
			}
			if done >= 0 {
				g.fill(g.cols.list, run, count)
				out.plan(min(count, (g.high-g.low)/g.slots+1), float64(share)/float64(done))
				g.drain(out, w.m)
			}
			batch, done = batch[len(run):], done+count
		}
		if done >= share {
			break
		}
	}
	return out, nil
}

// drain moves the grid's terms to out, with the outer monomial m.
func (g *grid) drain(out *packed, m []uint64) {
	front, last := m[:len(m)-1], m[len(m)-1]
	for cell := range g.cells {
		if g.slots == 1 {
			out.coefs.push128(g.sums[cell])
			g.sums[cell] = int128{}
		} else if negative, words := g.take(cell); len(words) > 0 {
			out.coefs.pushWords(negative, words)
		} else {
			continue
		}
		if len(front) > 0 {
			out.exps = append(out.exps, front...)
		}
		out.exps = append(out.exps, last+g.monomials[cell])
	}
}
