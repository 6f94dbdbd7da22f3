package poly

// Quicker ways for polynomials whose coefficients all fit a word.

import (
	"math/bits"
	"slices"
)

// maxMergedRows is about the length of the shorter factor at which sorting
// overtakes mulMerged: see BenchmarkMulMethods.
const maxMergedRows = 16

// A shortTerms is a term times a list of terms, all of one word. The generated
// loop knows its shape.
type shortTerms struct {
	exps     []uint64
	coefs    []int64
	monomial uint64
	factor   int64
}

// mulMerged multiplies the second operand by each term of the first, and adds
// the results by halves.
func (w *workspace) mulMerged() *packed {
	n := w.a.len() * w.b.len()
	out := newPacked(w.a.layout, n)
	w.merged, w.dense = slices.Grow(w.merged[:0], 2*n)[:2*n], slices.Grow(w.dense[:0], 2*n)[:2*n]
	out.truncate(len(w.mergeRows(0, w.a.len(), out.exps[:n], out.coefs.entries[:n], 0).exps))
	return out
}

// mergeRows adds a range of rows into exps and coefs. Their halves go to their own
// part of the workspace's room, in the first half of it or, if side is 1, the second.
func (w *workspace) mergeRows(from, to int, exps []uint64, coefs []int64, side int) shortTerms {
	a, b := &w.a, &w.b
	if to-from == 1 {
		return shortTerms{b.exps, b.coefs.entries, a.exps[from], a.coefs.entries[from]}
	}
	middle := (from + to) / 2
	left, right := (side*a.len()+from)*b.len(), (side*a.len()+middle)*b.len()
	x := w.mergeRows(from, middle, w.merged[left:], w.dense[left:], 1-side)
	y := w.mergeRows(middle, to, w.merged[right:], w.dense[right:], 1-side)
	k := addShort(exps, coefs, &x, &y)
	return shortTerms{exps[:k], coefs[:k], 0, 1}
}

// addShort writes a + b, whose coefficients must be inline, and returns its length.
func addShort(exps []uint64, sums []int64, a, b *shortTerms) int {
	i, j, k := 0, 0, 0
	for {
		if i, j, k = mergeShort(exps, sums, a, b, i, j, k); i == len(a.exps) || j == len(b.exps) {
			break
		}
		i, j = i+1, j+1 // they cancelled
	}
	if i == len(a.exps) {
		a, i = b, j
	}
	for ; i < len(a.exps); i, k = i+1, k+1 {
		exps[k], sums[k] = a.exps[i]+a.monomial, a.coefs[i]*a.factor
	}
	return k
}

// mergeShort writes the sum of a from term i and b from term j, from place k on,
// with no branch on their order. It stops at the end of either, or at a sum that
// is 0 or long.
func mergeShort(exps []uint64, sums []int64, a, b *shortTerms, i, j, k int) (_, _, _ int) {
	xs, ys := a.exps, b.exps
	cs, ds, sums := a.coefs[:len(xs)], b.coefs[:len(ys)], sums[:len(exps)]
	if generated && i+2 < len(xs) && j+2 < len(ys) { // it leaves the last term of either
		_ = exps[k+len(xs)-i+len(ys)-j-1]
		i, j, k = mergeAMD64(&exps[0], &sums[0], &a.exps, &b.exps, i, j, k)
	}
	for uint(i) < uint(len(xs)) && uint(j) < uint(len(ys)) {
		x, y := xs[i]+a.monomial, ys[j]+b.monomial
		takeA, takeB := bit(x >= y), bit(y >= x)
		sum := cs[i]*a.factor&-int64(takeA) + ds[j]*b.factor&-int64(takeB)
		if sum == 0 || !isInline(sum) {
			break
		}
		exps[k], sums[k] = max(x, y), sum
		i, j, k = i+takeA, j+takeB, k+1
	}
	return i, j, k
}

// maxMergedDivisor is about the length at which divTerms overtakes divMerged: see
// BenchmarkDivMethods.
const maxMergedDivisor = 8

// divMerged is divTerms for a short divisor. With so few cursors, it is quicker to
// look at each than to hold a tournament. It gives up with errOutgrown if the
// quotient's coefficients grow long.
func (w *workspace) divMerged(work *meter) (*packed, error) {
	a, b := &w.a, &w.b
	size := inlineBits - b.coefs.bitLen() - bits.Len(uint(b.len())) // so that no sum overflows
	if size <= 0 {
		return nil, errOutgrown
	}
	var room [maxMergedDivisor]cursor
	cursors := room[:b.len()-1]
	for j := range cursors {
		cursors[j] = cursor{monomial: b.exps[j+1], factor: b.coefs.entries[j+1]}
	}
	out, lead, low := newPacked(a.layout, min(a.len(), a.len()/b.len()*9/8)+2), b.coefs.entries[0], a.lowBits()
	for i := 0; ; {
		var m uint64
		var sum int64
		if i, m, sum = nextRemainder(a, out, cursors, i); sum == 0 {
			return out, nil
		}
		c := sum / lead
		switch {
		case c*lead != sum || !fieldsAtMost(b.exps[0], m, low) || !fieldsAtMost(m-b.exps[0], w.room[0], low):
			return nil, ErrNotDivisible
		case magnitude(c)>>size > 0:
			return nil, errOutgrown
		}
		out.exps, out.coefs.entries = append(reserve(out.exps, 2), m-b.exps[0]), append(reserve(out.coefs.entries, 2), c)
		if err := work.spend(1); err != nil {
			return nil, err
		}
	}
}

// A cursor is a term of a divisor, and the next term of the quotient to multiply it by.
type cursor struct {
	monomial uint64
	factor   int64
	at       int
}

// nextRemainder returns the first term of the dividend a, from the i-th on, less the
// cursors' products, and where in a that leaves off. At the end the term is 0. The
// quotient q has room for another term.
func nextRemainder(a, q *packed, cursors []cursor, i int) (_ int, m uint64, sum int64) {
	n := q.len()
	exps, coefs := q.exps[:n+1], q.coefs.entries[:n+1]
	for found := 1; sum == 0 && found > 0; {
		m, found = 0, 0
		for j := range cursors {
			c := &cursors[j]
			m = max(m, (exps[c.at]+c.monomial)&-uint64(bit(c.at < n)))
		}
		if i < len(a.exps) && a.exps[i] >= m {
			m, sum, found, i = a.exps[i], a.coefs.entries[i], 1, i+1
		}
		for j := range cursors {
			c := &cursors[j]
			hit := bit(exps[c.at]+c.monomial == m) & bit(c.at < n)
			sum -= coefs[c.at] * c.factor & -int64(hit)
			c.at, found = c.at+hit, found|hit
		}
	}
	return i, m, sum
}

// maxLineLen is about the length of the shorter factor at which the transform
// overtakes mulLine, and maxWideLineLen where the grid does for sums of two words:
// see BenchmarkMulLine.
const maxLineLen, maxWideLineLen = 400, 16

// mulLine is the school method for the numerators of dense polynomials in one
// variable with short coefficients. It returns nil for any others.
func (w *workspace) mulLine(p, q *packed) *packed {
	if len(p.vars) != 1 || p.len() < 2 || !slices.Equal(p.vars, q.vars) {
		return nil
	}
	f, g := p.field(0), q.field(0)
	topP, topQ := f.get(p.exps), g.get(q.exps)
	m, n := topP-f.get(p.exps[p.len()-1:])+1, topQ-g.get(q.exps[q.len()-1:])+1
	if m > min(4*p.len(), maxLineLen>>bit(!generated)) || n > 4*q.len() || topP+topQ > MaxExponent {
		return nil
	}
	x, y := p.coefs.bitLen(), q.coefs.bitLen()
	size := x + y + bits.Len(uint(m))
	wide := max(x, y) > 31 || size > inlineBits
	halved := wide && max(x, y) <= 31 && generated && m > fewTerms && m <= maxLineLen/2
	if wide && !halved && (m > maxWideLineLen || max(x, y) > inlineBits || size > sumBits) {
		return nil
	}
	length := (m + n - 1 + vectorWords - 1) &^ (vectorWords - 1)
	w.dense = zeroed(w.dense, 2*m+2*length+(m+length)*bit(halved))
	z, a, b := w.dense[:length], w.dense[length:length+m], w.dense[length+m:]
	p.spread(a)
	q.spread(b[m-1:])
	out := newPacked(newLayout(p.vars, topP+topQ), m+n-1)
	exps, entries, k := out.exps[:m+n-1], out.coefs.entries[:m+n-1], 0
	step := uint64(1) << (64 - out.width)
	e := uint64(topP+topQ) * step
	if wide {
		out.coefs.limbs = reserve(out.coefs.limbs, 3*(m+n))
		high := w.dense[2*m+2*length:]
		if halved { // the sums for each half of a's bits fit a word
			for i, c := range a {
				high[length+i], a[i] = c>>16, int64(uint16(c))
			}
			convolve(z, a, b)
			convolve(high[:length], high[length:], b)
		}
		slices.Reverse(a)
		for ; k < m+n-1; k, e = k+1, e-step {
			var sum int128
			if from, to := max(0, m-1-k), min(m, m+n-1-k); halved {
				sum = product128(high[k], 1<<16).add(int128{uint64(z[k]), uint64(z[k] >> 63)})
			} else {
				sum = dot128(a[from:to], b[k+from:])
			}
			if sum != (int128{}) {
				out.exps = append(out.exps, e)
				out.coefs.push128(sum)
			}
		}
		return out.trim()
	}
	convolve(z, a, b)
	for _, c := range z[:m+n-1] {
		exps[k], entries[k] = e, c
		k, e = k+bit(c != 0), e-step
	}
	out.truncate(k)
	return out
}

// spread writes the entries of p, in one variable, with the gaps between them.
func (p *packed) spread(dense []int64) {
	top, shift := p.exps[0], (64-p.width)&63
	if int((top-p.exps[p.len()-1])>>shift) < p.len() {
		copy(dense, p.coefs.entries)
		return
	}
	for i, c := range p.coefs.entries {
		dense[(top-p.exps[i])>>shift] = c
	}
}
