package poly

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// Mul returns p·q. It panics if an exponent would pass [MaxExponent].
func (p Poly) Mul(q Poly) Poly { return must(mul(nil, p.packed(), q.packed())) }

// MulContext is [Poly.Mul] for long work: it stops when ctx does, and returns
// an error where Mul would panic.
func (p Poly) MulContext(ctx context.Context, q Poly) (Poly, error) {
	product, err := mul(&meter{ctx: ctx}, p.packed(), q.packed())
	return wrap(product), err
}

// Product multiplies any number of polynomials.
func Product(ps ...Poly) Poly {
	// Single terms go first and by halves, so that a long product of variables
	// is not repacked for each of them.
	var single []Poly
	for _, p := range ps {
		if p.Len() <= 1 {
			single = append(single, p)
		}
	}
	product := byHalves(single, Int(1), Poly.Mul)
	for _, p := range ps {
		if p.Len() > 1 {
			product = product.Mul(p)
		}
	}
	return product
}

func mul(work *meter, p, q *packed) (*packed, error) {
	if p.len() > q.len() || q.isConstant() && q.len() == p.len() {
		p, q = q, p
	}
	switch {
	case p.len() == 0:
		return zero, nil
	case p == one:
		return q, nil
	case p.isConstant() && p.isShortTerm() && q.isShortTerm():
		if c, ok := mulInline(p.coefs.entries[0], q.coefs.entries[0]); ok {
			return q.withCoef(c), nil
		}
	}
	// By Gauss's lemma only a numerator and the other's denominator can cancel.
	if p != q {
		p, q = cancel(p, q)
		q, p = cancel(q, p)
	}
	if p.isConstant() {
		return &packed{q.layout, q.exps, q.coefs.timesEntry(&p.coefs), mulDenominators(p, q)}, work.spend(1 + q.len()/wordsPerStep)
	}
	w := newWorkspace()
	defer w.release()
	if out := w.mulLine(p, q); out != nil {
		out.den = mulDenominators(p, q)
		return out, work.spend(out.len())
	}
	if !w.loadFactors(p, q) {
		return nil, errExponent
	}
	out, err := w.mul(work, p == q)
	if err != nil {
		return nil, err
	}
	out.den = mulDenominators(p, q)
	return out.trim(), nil
}

// cancel takes what is common from p's numerator and q's denominator.
func cancel(p, q *packed) (*packed, *packed) {
	if q.den == nil || p.coefs.coprime(q.den) {
		return p, q
	}
	g := p.coefs.gcd(q.den)
	if isOne(g) {
		return p, q
	}
	a, b := *p, *q
	if a.coefs, b.den = p.coefs.over(g), new(big.Int).Quo(q.den, g); isOne(b.den) {
		b.den = nil
	}
	return &a, &b
}

func mulDenominators(p, q *packed) *big.Int {
	switch {
	case p.den == nil:
		return q.den
	case q.den == nil:
		return p.den
	}
	return modp.MulInt(new(big.Int), p.den, q.den)
}

// loadFactors lays out p and q for their product, unless an exponent would pass
// the limit. Degrees add exactly, so the layout is the product's canonical one.
func (w *workspace) loadFactors(p, q *packed) bool {
	vars := unionVars(p.vars, q.vars)
	w.degrees = zeroed(w.degrees, len(vars))
	p.addDegrees(w.degrees, vars, 1)
	q.addDegrees(w.degrees, vars, 1)
	top := highest(w.degrees)
	if top <= MaxExponent {
		l := newLayout(vars, top)
		w.load(&l, p, q)
	}
	return top <= MaxExponent
}

// mul multiplies the numerators of the operands, the quickest way.
func (w *workspace) mul(work *meter, square bool) (*packed, error) {
	if w.a.len() == 1 {
		return w.mulTerm(), work.spend(len(w.b.exps))
	}
	method, nanos := w.chooseProduct()
	work, err := work.pay(nanos)
	switch {
	case err != nil:
		return nil, err
	case method == byTransform:
		return w.mulTransform(work, square)
	case method == byMerging:
		return w.mulMerged(), nil
	case method == byGrid:
		return w.inParts(work, nanos, (*workspace).mulGrid)
	}
	return w.inParts(work, nanos, (*workspace).mulSorted)
}

// mulTerm is for a first operand of one term.
func (w *workspace) mulTerm() *packed {
	a, b := &w.a, &w.b
	var out *packed
	if a.coefs.entries[0] == 1 {
		out = &packed{layout: a.layout, exps: make([]uint64, len(b.exps)), coefs: b.coefs}
	} else {
		out = newPacked(a.layout, b.len())
		out.coefs.pushTimes(&b.coefs, &a.coefs)
		out.truncate(b.len())
	}
	exps, from := out.exps, b.exps[:len(out.exps)]
	for k, x := range a.exps {
		for i, step := k, a.words; i < len(exps); i += step {
			exps[i] = from[i] + x
		}
	}
	return out
}

// maxPlannedWords is the most room that is taken for a product before it is known
// how many of its terms meet.
const maxPlannedWords = 1 << 23

// mulSorted is the plain method: it sorts the products of terms, and adds up runs.
func (w *workspace) mulSorted(work *meter, part, parts int) (*packed, error) {
	a, b, t := &w.a, &w.b, &w.table
	t.headings = headings{a.words, a.exps, b.exps}
	// A square takes each pair once, against twice the coefficients. Those for the
	// diagonal follow them.
	cols, slant := b.coefs, bit(a.len() > fewTerms && slices.Equal(a.exps, b.exps) && a.coefs.equal(&b.coefs))
	if slant == 1 {
		cols = integers{entries: make([]int64, 0, 2*b.len())}
		cols.pushTimes(&b.coefs, &integers{entries: []int64{2}})
		cols.pushTimes(&b.coefs, &one.coefs)
	}
	total, done, diagonal := a.len()*(b.len()+slant)>>slant/parts, 0, slant*b.len()
	bitsA, bitsB := a.coefs.bitLen(), cols.bitLen()
	size, limbs, terms := bitsA+bitsB, 0, total
	if size > inlineBits {
		limbs = 1 + (a.coefs.meanBits(bitsA)+b.coefs.meanBits(bitsB)+63)/64
	}
	if total > batchPairs {
		terms = int(min(float64(total+total/16*(parts-1)), cells(w.degrees), float64(maxPlannedWords/(a.words+1+limbs))))
	}
	out := newPacked(a.layout, terms)
	if limbs > 0 {
		out.coefs.limbs = reserve(out.coefs.limbs, min(terms*limbs, maxPlannedWords)+2)
	}
	for batch := range t.batches(part, parts, slant) {
		if err := work.spend(len(batch) * (1 + limbs*limbs/wordProductsPerStep)); err != nil {
			return nil, err
		}
		out.plan(len(batch), float64(total)/float64(done))
		if done += len(batch); a.words == 1 && size+bits.Len(uint(a.len())) <= inlineBits {
			out.pushShortProducts(batch, a.coefs.entries, cols.entries, diagonal)
			continue
		}
		for len(batch) > 0 {
			end := len(out.exps) + a.words
			m := out.exps[len(out.exps):end] // plan has made room
			run := t.run(m, batch)
			if batch = batch[len(run):]; len(run) == 1 {
				x, y := a.coefs.entries[run[0].row], cols.entries[run[0].place(diagonal)]
				if out.exps = out.exps[:end]; limbs == 0 {
					out.coefs.pushInline(x * y)
				} else {
					out.coefs.pushProduct(&a.coefs, x, &cols, y, &w.sum)
				}
				continue
			}
			for _, at := range run {
				w.sum.addProduct(&a.coefs, a.coefs.entries[at.row], &cols, cols.entries[at.place(diagonal)])
			}
			w.sum.flush(out, m)
		}
	}
	return out, nil
}

// place is the pair's column, which is so much further on for the diagonal.
func (p pair) place(diagonal int) int { return int(p.col) + diagonal&-bit(p.row == p.col) }

// pushShortProducts adds up a sorted batch whose monomials and sums all fit a word.
func (p *packed) pushShortProducts(batch []pair, rows, cols []int64, diagonal int) {
	k := p.len()
	exps, sums := p.exps[:k+len(batch)], p.coefs.entries[:k+len(batch)]
	var last uint64
	var sum int64
	for _, at := range batch {
		// The next term goes over the last if it continues it, or if that came to 0.
		fresh := bit(at.key != last) & bit(sum != 0)
		k, last, sum = k+fresh, at.key, sum&int64(fresh-1)+rows[at.row]*cols[at.place(diagonal)]
		exps[k], sums[k] = last, sum
	}
	p.truncate(k + bit(sum != 0))
}

// plan makes room for n more terms of up to two words each, in a result that
// may grow by the given factor yet.
func (p *packed) plan(n int, growth float64) {
	p.exps, p.coefs.entries = planned(p.exps, n*p.words, growth), planned(p.coefs.entries, n, growth)
	if len(p.coefs.limbs) > 0 {
		p.coefs.limbs = planned(p.coefs.limbs, n*len(p.coefs.limbs)/p.len(), growth)
	}
}

// planned is reserve with a forecast, which spares BenchmarkMulSparse most of
// its copying. The first terms are a poor guide, so until a third of the way it
// aims no further than that.
func planned[T word](s []T, n int, growth float64) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	if growth > 4 {
		growth = min(max(growth/3, 2), 8)
	}
	return append(make([]T, 0, int(float64(len(s))*max(growth, 1.25))+n), s...)
}
