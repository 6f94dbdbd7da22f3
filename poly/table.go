package poly

// The products rowᵢ·colⱼ of two decreasing lists of monomials, in decreasing order.
//
// A heap would find them one at a time, and mispredict a branch at each level.
// Instead a random sample of the table gives monomials that cut it into batches
// which fit the cache. A batch is a run of each row, and is sorted by radix.

import (
	"iter"
	"math/bits"
	"slices"
	"sort"
)

// A pair is a place in a table.
type pair struct {
	key      uint64 // a word of the product; the first, if there is only one
	row, col uint32
}

// headings are the rows and columns of a table.
type headings struct {
	words      int
	rows, cols []uint64
}

func (t *headings) word(p pair, w int) uint64 {
	return t.rows[int(p.row)*t.words+w] + t.cols[int(p.col)*t.words+w]
}

// monomial sets m to the product at p.
func (t *headings) monomial(m []uint64, p pair) {
	for w := range m {
		m[w] = t.word(p, w)
	}
}

// compare compares the product at p with m.
func (t *headings) compare(p pair, m []uint64) int {
	for w, y := range m {
		if x := t.word(p, w); x != y {
			return 2*bit(x > y) - 1
		}
	}
	return 0
}

type table struct {
	headings
	batch, spare []pair
	taken        []int // how many columns of each row
	cuts         []uint64
	counts       [2][1 << radixBits]uint32
}

// The sizes here are from BenchmarkMulMethods.
const (
	radixBits     = 11
	batchPairs    = 1 << 12
	samplesPerCut = 16
	minRadixPairs = 32 // fewer are sorted by insertion
)

// run sets m to the first product of a sorted batch, and returns the pairs that share it.
func (t *table) run(m []uint64, batch []pair) []pair {
	t.monomial(m, batch[0])
	n := 1
	for n < len(batch) && batch[n].key == batch[0].key && (len(m) == 1 || t.compare(batch[n], m) == 0) {
		n++
	}
	return batch[:n]
}

// batches yields one of so many nearly equal parts of the table. No monomial is
// in two batches, and each batch lasts until the next. Each row starts at column 0
// or, if slant is 1 and the table is symmetric, at the diagonal.
func (t *table) batches(part, parts, slant int) iter.Seq[[]pair] {
	return func(yield func([]pair) bool) {
		height, width := len(t.rows)/t.words, len(t.cols)/t.words
		n := t.cut(height, width)
		from, to := n*part/parts, n*(part+1)/parts
		t.taken = append(t.taken[:0], make([]int, height)...)
		for row := 0; from > 0 && row < height; row++ {
			t.taken[row] = sort.Search(width, func(col int) bool {
				return t.compare(pair{0, uint32(row), uint32(col)}, t.cuts[(from-1)*t.words:from*t.words]) < 0
			})
		}
		for k := from; k < to; k++ {
			t.gather(t.cuts[k*t.words:(k+1)*t.words], width, slant)
			if t.sort(t.batch, 0); len(t.batch) > 0 && !yield(t.batch) {
				return
			}
		}
	}
}

// cut finds the least monomial of each batch, and returns how many there are.
func (t *table) cut(height, width int) int {
	t.batch, t.cuts = t.batch[:0], t.cuts[:0]
	n := 1
	if height*width > 2*batchPairs {
		n = max(1, height*width/max(batchPairs, 8*height))
		// Multiples of two irrationals spread evenly over the table.
		for i := range uint64(n * samplesPerCut) {
			row, _ := bits.Mul64(i*0xc13fa9a902a6328f, uint64(height))
			col, _ := bits.Mul64(i*0x91e10da5c79e7b1d, uint64(width))
			p := pair{0, uint32(row), uint32(col)}
			p.key = t.word(p, 0)
			t.batch = append(t.batch, p)
		}
		t.sort(t.batch, 0)
	}
	t.cuts = append(t.cuts, make([]uint64, n*t.words)...)
	for k := 1; k < n; k++ {
		t.monomial(t.cuts[(k-1)*t.words:k*t.words], t.batch[k*samplesPerCut])
	}
	return n
}

// gather makes a batch of the products not yet taken, down to least.
func (t *table) gather(least []uint64, width, slant int) {
	batch, cols, words, first := t.batch[:0], t.cols, t.words, least[0]
	for row, col := range t.taken {
		col = max(col, slant*row)
		for x := t.rows[row*words]; col < width; col++ {
			p := pair{x + cols[col*words], uint32(row), uint32(col)}
			if p.key <= first && (p.key < first || t.compare(p, least) < 0) {
				break
			}
			batch = append(batch, p)
		}
		if t.taken[row] = col; col == slant*row {
			break
		}
	}
	t.batch = batch
}

// sort orders pairs that agree before word w, which is their key. It sorts by
// the highest bits in which keys differ, and then each run that those leave tied.
func (t *table) sort(pairs []pair, w int) {
	var top uint64
	shift := 0
	if len(pairs) < minRadixPairs {
		for i := 1; i < len(pairs); i++ {
			p, j := pairs[i], i
			for ; j > 0 && pairs[j-1].key < p.key; j-- {
				pairs[j] = pairs[j-1]
			}
			pairs[j] = p
		}
	} else {
		top, shift = t.sortByRadix(pairs)
	}
	if shift == 0 && w == t.words-1 {
		return
	}
	for i := 1; i < len(pairs); i++ {
		high := (top - pairs[i-1].key) >> (shift & 63)
		if (top-pairs[i].key)>>(shift&63) != high {
			continue
		}
		start := i - 1
		for i++; i < len(pairs) && (top-pairs[i].key)>>(shift&63) == high; {
			i++
		}
		tied := pairs[start:i]
		if shift > 0 {
			t.sort(tied, w)
			continue
		}
		for k, p := range tied {
			tied[k].key = t.word(p, w+1)
		}
		t.sort(tied, w+1)
	}
}

// sortByRadix sorts by (top − key) >> shift, in two passes.
func (t *table) sortByRadix(pairs []pair) (top uint64, shift int) {
	bottom := pairs[0].key
	for _, p := range pairs {
		top, bottom = max(top, p.key), min(bottom, p.key)
	}
	spread := bits.Len64(top - bottom)
	if spread == 0 {
		return top, 0
	}
	size := min(radixBits, bits.Len(uint(len(pairs))), (spread+1)/2)
	shift = max(0, spread-2*size)
	low, high := &t.counts[0], &t.counts[1]
	clear(low[:1<<size])
	clear(high[:1<<size])
	const all = 1<<radixBits - 1
	mask := uint64(1<<size-1) & all
	for _, p := range pairs {
		x := (top - p.key) >> (shift & 63)
		low[x&mask]++
		high[x>>(size&63)&all]++
	}
	var lows, highs uint32
	for i := range mask + 1 {
		low[i], lows = lows, lows+low[i]
		high[i], highs = highs, highs+high[i]
	}
	t.spare = slices.Grow(t.spare[:0], len(pairs))[:len(pairs)]
	distribute(t.spare, pairs, low, top, shift, mask)
	distribute(pairs, t.spare, high, top, shift+size, mask)
	return top, shift
}

//go:noinline
func distribute(to, from []pair, places *[1 << radixBits]uint32, top uint64, shift int, mask uint64) {
	mask &= 1<<radixBits - 1
	for _, p := range from {
		at := &places[(top-p.key)>>(shift&63)&mask]
		to[*at] = p
		*at++
	}
}
