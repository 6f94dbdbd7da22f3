package sampling

import (
	"math/big"
	"math/bits"
	"sync"

	"github.com/polycheck/polycheck/chain"
)

// Exact draws from a row, by Walker's alias method.
//
// A row is dealt into 2^k cells of equal probability, each shared by two states
// at most, in whole-number arithmetic. One random word picks a cell with its low
// half. Its high half is the first 32 bits of a uniform number U, and the cell's
// first state is drawn if U is less than its exact share. The table holds the
// first 32 bits of that share, which decide all but one draw in 2³². On a tie
// the share is worked out again and further bits of U are compared with it, so
// an entry of 1/3 or 1e-20 has exactly that probability.

// A cell draws second^flip if U is below the cut, and second if it is above.
type cell struct {
	cut          uint32
	second, flip int32
}

// A span finds the cells of one row.
type span struct{ first, mask uint32 }

// A Simulator runs samplers on a known chain. It is safe for concurrent use.
type Simulator struct {
	chain *chain.Chain
	guide func() guide // made when Walk first wants it
	table
}

// A table holds the cells of every row. If rows is nil each has 2^k, and a step
// need not look up where they are.
type table struct {
	cells []cell
	rows  []span
	k     uint
}

// NewSimulator prepares exact draws from the rows of c, uniformised if they are rates.
func NewSimulator(c *chain.Chain) *Simulator {
	s := &Simulator{chain: c.Uniformised()}
	s.guide = sync.OnceValue(s.newGuide)
	n, needed := c.N(), 0
	for i := range n {
		row := s.chain.Counts(i)
		k := cellBits(row.Len())
		s.k, needed = max(s.k, k), needed+1<<k
	}
	if n<<s.k > 2*needed {
		s.rows = make([]span, n)
	} else {
		needed = n << s.k
	}
	s.cells = make([]cell, needed)
	var d dealer
	for i, first := 0, 0; i < n; i++ {
		row, size := s.chain.Counts(i), 1<<s.k
		if s.rows != nil {
			size = 1 << cellBits(row.Len())
			s.rows[i] = span{uint32(first), uint32(size - 1)}
		}
		cells := s.cells[first:][:size]
		d.deal(cells, row)
		for j := range cells {
			cells[j].cut = d.cut(j)
		}
		first += size
	}
	return s
}

// cellBits is the least k for which 2^k cells can hold so many entries.
func cellBits(entries int) uint { return uint(bits.Len(uint(entries - 1))) }

// Step draws the state that follows from.
func (s *Simulator) Step(from int, r *Rand) int { return s.stepWith(from, r.Uint64(), r.Uint64) }

// stepWith draws with one word, and with more only if that ties.
func (s *Simulator) stepWith(from int, word uint64, more func() uint64) int {
	if to, sure := s.cell(from, word).draw(word); sure {
		return to
	}
	return s.breakTie(from, word, more)
}

// stepAll moves every copy on, without the cost of a call to Step for each.
func (s *Simulator) stepAll(from, to []int, r *Rand) {
	for c, x := range from {
		word := r.Uint64()
		next, sure := s.cell(x, word).draw(word)
		if !sure {
			next = s.breakTie(x, word, r.Uint64)
		}
		to[c] = next
	}
}

func (t *table) cell(from int, word uint64) *cell {
	if t.rows == nil {
		k := t.k & 31
		return &t.cells[from<<k|int(word)&(1<<k-1)]
	}
	row := t.rows[from]
	return &t.cells[row.first+uint32(word)&row.mask]
}

// draw has no branch, since one would be mispredicted half the time.
func (c *cell) draw(word uint64) (to int, sure bool) {
	gap := int64(word>>32) - int64(c.cut)
	return int(c.second) ^ int(c.flip)&int(gap>>63), gap != 0
}

// breakTie finishes a draw whose first word agrees with its cell's cut.
func (s *Simulator) breakTie(from int, word uint64, more func() uint64) int {
	size := 1 << s.k
	if s.rows != nil {
		size = int(s.rows[from].mask) + 1
	}
	var d dealer
	var digit big.Int
	d.deal(make([]cell, size), s.chain.Counts(from))
	c, rest := s.cell(from, word), d.part(int(word)&(size-1))
	rest.Rem(rest.Lsh(rest, 32), d.whole)
	for rest.Sign() != 0 {
		digit.QuoRem(rest.Lsh(rest, 64), d.whole, rest)
		if u := more(); u < digit.Uint64() {
			return int(c.second ^ c.flip)
		} else if u > digit.Uint64() {
			break
		}
	}
	return int(c.second)
}
