package poly

// The choice of a method for a product or a quotient, by a forecast of its time.
// A wrong forecast costs only time.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

type method uint8

const (
	byTerms     method = iota // mul.go and div.go
	byGrid                    // grid.go and griddiv.go
	byTransform               // transform.go
	byMerging                 // short.go
)

// Rough times in nanoseconds, from BenchmarkMulMethods and BenchmarkDivMethods.
const (
	sortNanos      = 16.0 // a pair of terms, sorted and added
	matchNanos     = 22.0 // a pair of terms through the tournament, and added
	mergeNanos     = 3.0  // a term through one merge
	wideNanos      = 8.0  // more for either, if the product of coefficients is long
	longNanos      = 17.0 // more again, if a coefficient is
	wordNanos      = 0.8  // and for each product of their words
	chunkPairNanos = 9.0  // more for a pair of chunks
	rowNanos       = 1.5  // starting an inner loop
	productNanos   = 0.3  // a product of digits, for each word of its sum
	farNanos       = 0.12 // more for that past nearWords, and again past farWords
	scanNanos      = 0.07 // looking at a word of a grid
	chunkNanos     = 40.0 // starting on a chunk of an operand or of the result
	digitNanos     = 4.0  // putting a digit in its chunk, or taking its sum
	axisNanos      = 1.25 // more for each inner variable of a term
	blockNanos     = 10.0 // more for a block that has terms
	drainNanos     = 3.0  // taking a term from a grid
	quotientNanos  = 40.0 // more for a term of a quotient; thrice that if it is long
	divideNanos    = 3.5  // a word of a quotient by a word
	gridNanos      = 200.0

	nearWords = 1 << 12 // the first cache
	farWords  = 1 << 16
	maxWords  = 1 << 19
	// Counting may take one part in so many of the time, and cannot be cancelled.
	countShare, maxCountNanos = 40, 2e7
	// Shorter work cannot repay the choosing, or the planning of a transform.
	minChosenNanos    = 600
	minTransformNanos = 3000
	// A transform may take so many words of memory, and so many more for each
	// word of its operands.
	transformWords, transformWordsPerWord = 1 << 24, 128
)

// cells is the number of monomials within some degrees.
func cells(degrees []int) float64 {
	n := 1.0
	for _, d := range degrees {
		n *= float64(d + 1)
	}
	return n
}

// simplex is the number of monomials in k variables within a total degree.
func simplex(degree float64, k int) float64 { return binomial(degree+float64(k), float64(k)) }

// termNanos is the time for a pair of terms with x-bit and y-bit coefficients.
func termNanos(nanos float64, words, x, y int) float64 {
	if nanos *= float64(1+words) / 2; x+y > inlineBits-4 {
		nanos += wideNanos
	}
	if max(x, y) > inlineBits {
		nanos += longNanos + wordNanos*float64((x/64+1)*(y/64+1))
	}
	return nanos
}

// A side is what the forecast for a grid needs to know of one factor.
type side struct {
	terms, bits, chunks float64 // chunks for the inner variables so far
	scale               float64 // of terms, for a quotient that is taken to be shaped like its divisor; or 0
	// changes[k] is how many sampled terms first differ from the one before at bit
	// k − 1 of the last word, or with k = 65 in an earlier word.
	changes [66]uint16
	weight  float64 // of a sample
	degree  float64 // the highest total of a few
}

const sideSamples = 256

func (s *side) start(p *packed, size int) {
	exps, words, step, n := p.exps, p.words, p.len()/sideSamples|1, 0
	s.degree = float64(p.totalDegree(exps[words-1]))
	for i := 2*words - 1; i < len(exps); i, n = i+step*words, n+1 {
		k := bits.Len64(exps[i] ^ exps[i-words])
		for w := 1; w < words; w++ {
			if exps[i-w] != exps[i-w-words] {
				k = 65
			}
		}
		if s.changes[k]++; n%16 == 0 {
			s.degree = max(s.degree, float64(p.totalDegree(exps[i])))
		}
	}
	s.terms, s.chunks, s.bits, s.weight = float64(p.len()), float64(p.len()), float64(size), float64(p.len()-1)/float64(max(n, 1))
}

// widen makes a field inner.
func (s *side) widen(shift, width uint8) {
	n := 0
	for _, count := range s.changes[shift+1 : shift+1+width] {
		n += int(count)
	}
	s.chunks -= float64(n) * s.weight
}

// chooseGrid sets the number of inner variables, and returns the time with them.
func (w *workspace) chooseGrid(a, b *side, pairNanos float64) float64 {
	g, l, best := &w.grid, &w.a.layout, math.Inf(1)
	x, y := math.Ceil(a.bits/float64(g.digitBits)), math.Ceil(b.bits/float64(g.digitBits))
	if g.wholeRows {
		x = 1
	}
	termsA, size, outer := a.terms*cmp.Or(a.scale, 1), g.cellWords, cells(w.degrees)
	products := termsA * b.terms
	// No more monomials in k variables are within the box, or within the total degree.
	within := func(box float64, k int) float64 {
		if l.words > 1 {
			return box
		}
		return min(box, simplex(a.degree+b.degree, k))
	}
	terms := min(products, within(outer, len(w.degrees)))
	fixed := gridNanos + (termsA*x+b.terms*y)*digitNanos + terms*(drainNanos+float64(size-1)*digitNanos/2)
	for v := len(w.degrees) - 1; v >= 0 && l.field(v).word == l.words-1 && w.degrees[v] < maxWords/size; v-- {
		size, outer = size*(w.degrees[v]+1), outer/float64(w.degrees[v]+1)
		a.widen(l.field(v).shift, l.width)
		b.widen(l.field(v).shift, l.width)
		rows := a.chunks
		if a.scale != 0 {
			rows *= math.Pow(a.scale, math.Log(rows+1)/math.Log(a.terms+1))
		}
		each := (productNanos + farNanos*float64(bit(size > nearWords)+bit(size > farWords))) * float64(min(g.cellWords, 2))
		results, scan := min(within(outer, v), rows*b.chunks), scanNanos*float64(1+bit(size > nearWords)+bit(size > farWords)+3*bit(!generated))
		if a.scale == 0 && results > batchPairs && countShare*rows*b.chunks*pairNanos < min(best, products*pairNanos, countShare*maxCountNanos) {
			results = w.countOuter(l.field(v))
		}
		nanos := fixed + rows*b.chunks*(pairNanos+chunkPairNanos) + min(rows*b.terms*y, b.chunks*termsA*x)*rowNanos + products*x*y*each +
			(rows+b.chunks)*chunkNanos + (termsA+b.terms)*float64(len(w.degrees)-v)*axisNanos + results*(chunkNanos+float64(size)*scan) + min(terms, results*float64(size)/blockWords)*blockNanos
		if nanos < best {
			g.inner, best = len(w.degrees)-v, nanos
		}
	}
	return best
}

// countOuter returns how many chunks the product has, if the inner variables
// start at a field. Structured operands have far fewer than any bound allows.
func (w *workspace) countOuter(first field) (count float64) {
	g, t, mask := &w.grid, &w.table, first.mask<<first.shift|(1<<first.shift-1)
	g.rows.outline(&w.a, mask)
	g.cols.outline(&w.b, mask)
	t.headings = headings{w.a.words, g.rows.outer, g.cols.outer}
	for batch := range t.batches(0, 1, 0) {
		for ; len(batch) > 0; count++ {
			batch = batch[len(t.run(w.m, batch)):]
		}
	}
	return count
}

// startBox numbers the monomials, if a transform could take less than so long.
func (w *workspace) startBox(nanos float64) bool {
	a, b, last := &w.a, &w.b, len(w.degrees)-1
	limit := min(nanos, 1<<30)
	if nanos < minTransformNanos || a.words > 1 || cells(w.degrees[:last]) > limit {
		return false
	}
	homogeneous := last > 0 && a.isHomogeneous() && b.isHomogeneous()
	w.box.start(&a.layout, w.degrees, homogeneous)
	return homogeneous || cells(w.degrees) < limit
}

// boxNanos is the time for the box's plan, with so many results.
func (w *workspace) boxNanos(results float64) float64 {
	a, b := &w.a, &w.b
	if w.box.Words > transformWords+transformWordsPerWord*(2*a.len()+2*b.len()+len(a.coefs.limbs)+len(b.coefs.limbs)) {
		return math.Inf(1)
	}
	return w.box.Nanos + results
}

// chooseProduct prepares the quickest method for a product, and returns its time.
func (w *workspace) chooseProduct() (best method, nanos float64) {
	a, b := &w.a, &w.b
	products := float64(a.len()) * float64(b.len())
	x, y, count := a.coefs.bitLen(), b.coefs.bitLen(), min(a.len(), b.len())
	meanX, meanY := a.coefs.meanBits(x), b.coefs.meanBits(y)
	nanos = products * termNanos(sortNanos, a.words, meanX, meanY)
	if a.words == 1 && a.len() <= maxMergedRows && x+y+bits.Len(uint(count)) <= inlineBits && products <= maxDraftWords {
		best, nanos = byMerging, products*mergeNanos*float64(bits.Len(uint(a.len()-1)))
	}
	if nanos < minChosenNanos {
		return best, nanos
	}
	var rows, cols side
	rows.start(a, meanX)
	cols.start(b, meanY)
	w.grid.cut = productCut(x, y, count)
	if t := w.chooseGrid(&rows, &cols, termNanos(sortNanos, a.words, 0, 0)); t < nanos {
		best, nanos = byGrid, t
	}
	if w.startBox(nanos) {
		_, lengthA := w.box.ends(a)
		_, lengthB := w.box.ends(b)
		// Doubling the degrees of a dense polynomial doubles its terms for each variable.
		results := min(float64(lengthA+lengthB), products, float64(a.len()+b.len())*float64(int(1)<<(len(w.box.sizes)-1)))
		w.box.Plan = modp.PlanProduct(modp.Shape{Len: lengthA, Bits: x}, modp.Shape{Len: lengthB, Bits: y}, count, int(results))
		if t := w.boxNanos(results); t < nanos {
			best, nanos = byTransform, t
		}
	}
	return best, nanos
}

// quotientTerms guesses the length of a quotient, and sets its total degree, given
// the divisor's. It is about as dense as the dividend, or less if the divisor is.
func (w *workspace) quotientTerms(s *side) float64 {
	a, k := &w.a, len(w.degrees)
	terms, degree := float64(a.len()), float64(max(a.totalDegree(a.exps[0]), slices.Max(w.degrees)))
	whole, quotient, divisor := cells(w.degrees), cells(w.quotientDegrees), 1.0
	for v, d := range w.degrees {
		divisor *= float64(d - w.quotientDegrees[v] + 1)
	}
	if n := simplex(degree, k); a.words == 1 && s.degree <= degree && terms <= n && n < whole {
		whole, quotient, divisor = n, simplex(degree-s.degree, k), simplex(s.degree, k)
		s.degree = degree - s.degree
	}
	if dense := quotient * math.Sqrt(terms/whole*min(terms/whole, s.terms/divisor)); dense > terms/s.terms {
		return dense
	}
	return terms / s.terms
}

// chooseQuotient is chooseProduct for a quotient. It guesses that its coefficients
// are as long as the operands differ, with some extra bits.
func (w *workspace) chooseQuotient(extraBits int) (best method, nanos float64) {
	a, b := &w.a, &w.b
	if a.words == 1 && b.len() <= maxMergedDivisor && extraBits == 0 && len(a.coefs.limbs)+len(b.coefs.limbs) == 0 {
		best = byMerging
	}
	if a.len() < 3*fewTerms<<bit(best == byMerging) {
		return best, 0
	}
	x, y := a.coefs.bitLen(), b.coefs.bitLen()
	guess := max(x-y, 0) + 2 + extraBits
	meanY := b.coefs.meanBits(y)
	mean := max(a.coefs.meanBits(x)-meanY, 0) + 2 + extraBits
	var rows, cols side
	cols.start(b, meanY)
	rows = cols
	terms := w.quotientTerms(&rows)
	nanos = terms * (float64(b.len())*termNanos(matchNanos, a.words, mean, meanY) + matchNanos)
	if best == byMerging {
		nanos /= 2
	}
	rows.bits, rows.scale = float64(mean), terms/rows.terms
	w.grid.cut, w.grid.quotientBits = quotientCut(x, y, b.len(), guess)
	if t := w.chooseGrid(&rows, &cols, termNanos(matchNanos, a.words, 0, 0)) + terms*quotientNanos*float64(1+2*bit(w.grid.cellWords > 2)) + float64(a.len()*w.grid.cellWords)*digitNanos/2; t < nanos {
		best, nanos = byGrid, t
	}
	if w.startBox(nanos) {
		_, lengthA := w.box.ends(a)
		_, lengthB := w.box.ends(b)
		sumBits := guess + y + bits.Len(uint(b.len()))
		w.box.Plan = modp.PlanQuotient(modp.Shape{Len: lengthA, Bits: x}, modp.Shape{Len: lengthB, Bits: y}, sumBits, int(terms))
		if t := w.boxNanos(terms + float64(a.len())*digitNanos); t < nanos && lengthB <= lengthA {
			best, nanos = byTransform, t
		}
	}
	return best, nanos
}
