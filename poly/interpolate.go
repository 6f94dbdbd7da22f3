package poly

// Interpolation of a polynomial H modulo a prime, from its images in a main
// variable x, which a black box computes from the images of some inputs.
//
// Put z^wᵥ for each other variable v, and let z run through the n-th roots of
// unity. A term then falls in the cell Σ wᵥ·eᵥ mod n of the row for its power of
// x, and one transform takes a row's cells to its values, or back. So n images
// cost a single pass over the inputs' terms, and give the cells of H.
//
// If H is dense, the weights give every monomial its own cell (Kronecker). If it
// is sparse they are random, and a fair share of its terms are alone in theirs.
// Multiplying the variables by powers of a root of unity multiplies such a term by
// a power that spells its exponents. Known terms are taken away, and new weights
// separate the rest (van der Hoeven and Lecerf). The time is nearly linear in the
// terms of H and the inputs. Nothing here is trusted: callers check the result.

import (
	"math"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/poly/internal/dense"
)

// A frame counts the powers of x and of a second variable y that an image keeps.
// Its rows go by powers of y, and within those by powers of x.
type frame struct{ across, up int }

func (s frame) rows() int { return s.across * s.up }

type input struct {
	sketch
	frame
}

type blackBox struct {
	*algebra
	layout
	ring   dense.Ring
	x, y   int   // y is −1 if there is none
	bounds []int // on H's degree in each variable that is interpolated; 0 for the others
	inputs []input
	frame  // of H
	// find returns the images of H from those of the inputs, which it may overwrite.
	find func(r dense.Ring, inputs [][]float64) ([]float64, error)
}

// A ruler puts monomials in cells.
type ruler struct {
	modp.Transform
	weights []uint64
}

// maxCells bounds the memory for images, at 8 bytes each.
const maxCells = 1 << 26

// box counts the monomials within the bounds, up to maxCells.
func (b *blackBox) box() int {
	n := 1
	for _, bound := range b.bounds {
		n = min(n*(bound+1), maxCells)
	}
	return n
}

func (b *blackBox) allRows() int {
	rows := b.rows()
	for _, in := range b.inputs {
		rows += in.rows()
	}
	return rows
}

// ruler returns one with at least so many cells; Kronecker's, if that is the whole box.
func (b *blackBox) ruler(cells int) (*ruler, error) {
	if cells*b.allRows() > maxCells {
		return nil, job.Limit("the images of the polynomials would pass the limit of %d MiB", maxCells>>17)
	}
	r, place := &ruler{modp.Transform{Size: 1, Points: 1}, make([]uint64, len(b.vars))}, 1
	whole := cells == b.box()
	if !whole {
		cells = 1 << bits.Len(uint(cells-1))
	}
	if !whole || cells > 1 {
		r.Transform = b.ring.Fourier.Transform(cells)
	}
	for v, bound := range slices.Backward(b.bounds) {
		if bound > 0 && whole {
			r.weights[v], place = uint64(place), place*(bound+1)
		} else if bound > 0 {
			r.weights[v] = b.random.Uint64()
		}
	}
	return r, nil
}

// cells returns the place of each monomial in a table with rows of that width.
func (b *blackBox) cells(r *ruler, exps []uint64, width int) []uint64 {
	// The cell is summed in the top bits, where it wraps, and the row in the rest.
	shift, weights := 64-bits.TrailingZeros(uint(r.Size)), make([]uint64, len(b.vars))
	for v, w := range r.weights {
		weights[v] = w << shift
	}
	if weights[b.x] = 1; b.y >= 0 {
		weights[b.y] = uint64(width)
	}
	cells := b.weigh(exps, weights)
	for i, sum := range cells {
		cells[i] = bits.RotateLeft64(sum, -shift)
	}
	return cells
}

// addToCells adds sign times each value to its cell.
func addToCells(f *modp.Floats, table []float64, cells []uint64, values []float64, sign float64) {
	p, values := float64(f.Field), values[:len(cells)]
	for i, cell := range cells {
		// Floats hold a sum of several residues, and so few need reducing here.
		sum := table[cell] + sign*values[i]
		if math.Abs(sum) > 7*p {
			sum = f.Balance(sum)
		}
		table[cell] = sum
	}
	f.Scale(table, table, dense.Unit)
}

// laneBlock is how many images advance together.
const laneBlock = 32

// probe returns H's table of cells, given the cells and the values of the inputs' terms.
func (b *blackBox) probe(r *ruler, cells [][]uint64, inputs []input) ([]float64, error) {
	n, tables, blocks := r.Size, make([][]float64, len(inputs)), make([][]float64, len(inputs))
	for i, in := range inputs {
		tables[i] = make([]float64, in.rows()*n)
		addToCells(b.ring.Floats, tables[i], cells[i], in.values, 1)
		for row := 0; row < len(tables[i]) && n > 1; row += n {
			if !isBlank(tables[i][row:][:n]) {
				r.Forward(tables[i][row:])
			}
		}
		if err := b.spend(4 * (len(in.values) + len(tables[i]))); err != nil {
			return nil, err
		}
	}
	if n == 1 {
		return b.find(b.ring, tables)
	}
	out, ring := make([]float64, b.rows()*n), b.ring
	for start := 0; start < r.Points; start += laneBlock {
		w := min(laneBlock, r.Points-start)
		for i, table := range tables {
			blocks[i] = slices.Grow(blocks[i][:0], inputs[i].rows()*w)
			for row := start; row < len(table); row += n {
				blocks[i] = append(blocks[i], table[row:][:w]...)
			}
		}
		ring.Width = w
		h, err := b.find(ring, blocks)
		if err != nil {
			return nil, err
		}
		for row := range b.rows() {
			copy(out[row*n+start:], h[row*w:][:w])
		}
	}
	for row := 0; row < len(out); row += n {
		if !isBlank(out[row:][:n]) {
			r.Backward(out[row:])
			clear(out[row+r.Points : row+n])
		}
	}
	return out, nil
}

func isBlank(x []float64) bool {
	return !slices.ContainsFunc(x, func(c float64) bool { return c != 0 })
}

func (b *blackBox) inputCells(r *ruler) (cells [][]uint64) {
	for _, in := range b.inputs {
		cells = append(cells, b.cells(r, in.exps, in.across))
	}
	return cells
}

// refill finds H, given monomials free of y that are all of its own if y is left
// out. It returns their coefficients for each power of y in turn.
func (b *blackBox) refill(exps []uint64) ([]float64, error) {
	type round struct {
		cells  []uint64
		counts []int32 // of the unknown terms in each cell
		table  []float64
	}
	terms, x := len(exps)/b.words, b.field(b.x)
	values, unknown := make([]float64, terms*b.up), make([]int, terms)
	for i := range unknown {
		unknown[i] = i
	}
	var rounds []round
	for size, stuck := 0, false; len(unknown) > 0; {
		lengths := make([]int, b.across)
		for _, i := range unknown {
			lengths[x.get(exps[i*b.words:])]++
		}
		if stuck {
			size *= 2
		} else {
			size = slices.Max(lengths)
		}
		if size = max(size, 16); b.box() <= 3*size {
			size = b.box()
		}
		r, err := b.ruler(size)
		if err != nil {
			return nil, err
		}
		next := round{cells: b.cells(r, exps, 0), counts: make([]int32, b.across*r.Size)}
		if next.table, err = b.probe(r, b.inputCells(r), b.inputs); err != nil {
			return nil, err
		}
		for k := range b.up * min(len(rounds), 1) {
			addToCells(b.ring.Floats, next.table[k*len(next.counts):][:len(next.counts)], next.cells, values[k*terms:], -1)
		}
		for _, i := range unknown {
			next.counts[next.cells[i]]++
		}
		rounds, stuck = append(rounds, next), true
		// A term that is found may leave another alone in a cell of any round.
		for before := 0; before != len(unknown); {
			before = len(unknown)
			unknown = slices.DeleteFunc(unknown, func(i int) bool {
				alone := slices.IndexFunc(rounds, func(r round) bool { return r.counts[r.cells[i]] == 1 })
				if alone < 0 {
					return false
				}
				for k := range b.up {
					value := rounds[alone].table[k*len(rounds[alone].counts)+int(rounds[alone].cells[i])]
					values[k*terms+i] = value
					for j := 0; j < len(rounds) && value != 0; j++ {
						cell := &rounds[j].table[k*len(rounds[j].counts)+int(rounds[j].cells[i])]
						*cell = b.ring.Balance(*cell - value)
					}
				}
				for _, r := range rounds {
					r.counts[r.cells[i]]--
				}
				stuck = false
				return true
			})
		}
	}
	if slices.ContainsFunc(rounds, func(r round) bool { return !isBlank(r.table) }) {
		return nil, dense.ErrUnlucky
	}
	return values, nil
}

// densePasses is about what sparse interpolation costs at best, in passes over the terms.
const densePasses = 32

// discover finds H and its monomials. There is no y, and an image takes about
// so many nanoseconds.
func (b *blackBox) discover(imageNanos int) (sketch, error) {
	// Fewer images than this would take less time than the pass over the terms.
	least := 0
	for _, in := range b.inputs {
		least += 4 * len(in.values)
	}
	if least /= imageNanos + 3*b.allRows(); b.box() <= densePasses*least {
		return b.discoverDense()
	}
	least = max(least, 16)
	groups := b.groups()
	shifted := [][]input{b.inputs}
	var exps []uint64
	values := make([][]float64, 1+len(groups)) // of the known terms, in each probe
	for size := least; b.box() > 2*(2+len(groups))*size; {
		r, err := b.ruler(size)
		if err != nil {
			return sketch{}, err
		}
		cells, known := b.inputCells(r), b.cells(r, exps, 0)
		var tables [][]float64
		for k := 0; k <= len(groups) && (k == 0 || fullestRow(tables[0], r.Size) <= r.Size*7/8); k++ {
			if k == len(shifted) {
				shifted = append(shifted, b.shift(groups[k-1]))
			}
			table, err := b.probe(r, cells, shifted[k])
			if err != nil {
				return sketch{}, err
			}
			addToCells(b.ring.Floats, table, known, values[k], -1)
			tables = append(tables, table)
		}
		if size = 4 * r.Size; len(tables) <= len(groups) {
			continue
		}
		exps = b.readLoneTerms(r, tables, groups, exps, values)
		crowded := fullestRow(tables[0], r.Size)
		if crowded == 0 {
			return sketch{exps, values[0]}, nil
		}
		if size = max(least, 3*crowded); len(values[0]) == len(known) {
			size = 2 * r.Size
		}
	}
	return b.discoverDense()
}

func (b *blackBox) discoverDense() (h sketch, err error) {
	r, err := b.ruler(b.box())
	if err != nil {
		return h, err
	}
	table, err := b.probe(r, b.inputCells(r), b.inputs)
	if err != nil {
		return h, err
	}
	// cell i's monomial is that of an earlier cell times one variable.
	monomials := make([]uint64, b.box()*b.words)
	for v, bound := range slices.Backward(b.bounds) {
		place := int(r.weights[v]) * b.words
		for i := place; i < place*(bound+1); i += b.words {
			copy(monomials[i:i+b.words], monomials[i-place:])
			b.field(v).add(monomials[i:], 1)
		}
	}
	x := b.field(b.x)
	for e := b.across - 1; e >= 0; e-- {
		for cell, value := range slices.Backward(table[e*r.Size:][:len(monomials)/b.words]) {
			if value != 0 {
				h.exps, h.values = append(reserve(h.exps, b.words), monomials[cell*b.words:][:b.words]...), append(h.values, value)
				x.add(h.exps[len(h.exps)-b.words:], e)
			}
		}
	}
	return h, nil
}

func fullestRow(table []float64, size int) (most int) {
	for row := range slices.Chunk(table, size) {
		count := 0
		for _, c := range row {
			if c != 0 {
				count++
			}
		}
		most = max(most, count)
	}
	return most
}

// groups splits the variables into lists whose exponents one logarithm can spell.
func (b *blackBox) groups() (groups [][]int) {
	room := 0
	for v, bound := range b.bounds {
		if bound == 0 {
			continue
		}
		if room <= bound {
			groups, room = append(groups, nil), modp.RootOrder
		}
		groups[len(groups)-1], room = append(groups[len(groups)-1], v), room/(bound+1)
	}
	return groups
}

// shift multiplies the inputs' terms by the root to the power that spells a group's exponents.
func (b *blackBox) shift(group []int) []input {
	point, place := slices.Repeat(dense.Unit, len(b.vars)), 1
	for _, v := range group {
		point[v], place = b.ring.Fourier.Root(place), place*(b.bounds[v]+1)
	}
	inputs := slices.Clone(b.inputs)
	for i := range inputs {
		inputs[i].values = slices.Clone(inputs[i].values)
		b.timesMonomials(inputs[i].values, inputs[i].exps, point, b.ring.Floats)
	}
	return inputs
}

// readLoneTerms appends to exps and values the terms that are alone in their
// cells, and clears those cells in the first table.
func (b *blackBox) readLoneTerms(r *ruler, tables [][]float64, groups [][]int, exps []uint64, values [][]float64) []uint64 {
	var cells []int
	var over []float64
	for cell, c := range tables[0] {
		if c != 0 {
			cells, over = append(cells, cell), append(over, c)
		}
	}
	over = append(over, slices.Repeat(dense.Unit, -len(over)&31)...)
	b.ring.Invert(over)
	found, ratios, crowded := make([]uint64, len(cells)*b.words), make([]float64, len(cells)), make([]bool, len(cells))
	for k, group := range groups {
		for i, cell := range cells {
			ratios[i] = tables[k+1][cell]
		}
		timesEach(b.ring.Floats, ratios, over)
		for i, log := range b.ring.Fourier.Logs(ratios) {
			for _, v := range group {
				b.field(v).add(found[i*b.words:], log%(b.bounds[v]+1))
				log /= b.bounds[v] + 1
			}
			crowded[i] = crowded[i] || log > 0
		}
	}
	for i, cell := range cells {
		b.field(b.x).add(found[i*b.words:], cell/r.Size)
	}
	for i, cell := range b.cells(r, found, 0) {
		if !crowded[i] && int(cell) == cells[i] {
			exps = append(exps, found[i*b.words:][:b.words]...)
			for k, table := range tables {
				values[k] = append(values[k], table[cell])
			}
			tables[0][cell] = 0
		}
	}
	return exps
}
