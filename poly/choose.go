package poly

// The choice of a method for a product or a quotient, by a forecast of its time.
// A wrong forecast costs only time.

import (
	"math"
	"math/bits"

	"github.com/polycheck/polycheck/internal/modp"
)

type method uint8

const (
	byTerms     method = iota // mul.go and div.go
	byGrid                    // grid.go and griddiv.go
	byTransform               // transform.go
)

// Rough times in nanoseconds, from BenchmarkMulMethods and BenchmarkDivMethods.
const (
	sortNanos      = 13.0 // a pair of terms, sorted and added
	matchNanos     = 30.0 // a pair of terms through the tournament, and added
	longNanos      = 15.0 // more for either, if a coefficient is long
	wordNanos      = 0.8  // and for each product of their words
	chunkPairNanos = 20.0 // more for a pair of chunks
	rowNanos       = 2.5  // starting an inner loop
	productNanos   = 0.9  // a product of digits, on a grid within the first cache
	farNanos       = 0.4  // more for that past nearSlots, and again past farSlots
	scanNanos      = 0.06 // looking at a slot's mark
	setupNanos     = 1.2  // making a slot
	digitNanos     = 6.0  // putting a digit in its chunk, or taking a slot's sum
	drainNanos     = 10.0 // taking a term from a grid
	divideNanos    = 5.0  // a word of a quotient by a word
	gridNanos      = 300.0

	nearSlots = 1 << 11
	farSlots  = 1 << 15
	maxSlots  = 1 << 18
	// Shorter work cannot repay the choosing, or the planning of a transform.
	minChosenNanos    = 600
	minTransformNanos = 3000
	// A transform may take so many words of memory, and so many more for each
	// word of its operands.
	transformWords, transformWordsPerWord = 1 << 24, 256
)

// cells is the number of monomials within some degrees.
func cells(degrees []int) float64 {
	n := 1.0
	for _, d := range degrees {
		n *= float64(d + 1)
	}
	return n
}

// termNanos is the time for a pair of terms with x-bit and y-bit coefficients.
func termNanos(nanos float64, words, x, y int) float64 {
	if nanos *= float64(1+words) / 2; max(x, y) > inlineBits {
		nanos += longNanos + wordNanos*float64((x/64+1)*(y/64+1))
	}
	return nanos
}

// A side is what the forecast for a grid needs to know of one factor.
type side struct {
	terms, bits float64
	// changes[k] is how often a term differs from the one before first at bit k − 1
	// of the last word, or with k = 65 in an earlier word.
	changes [66]uint32
	chunks  float64 // for the inner variables so far
	scale   float64 // of terms, for a quotient that is taken to be shaped like its divisor
	counted int     // of changes
}

func (s *side) start(p *packed, size int) {
	s.terms, s.chunks, s.bits, s.scale = float64(p.len()), float64(p.len()), float64(size), 1
	exps, words := p.exps, p.words
	for i := 2*words - 1; i < len(exps); i += words {
		k := bits.Len64(exps[i] ^ exps[i-words])
		for w := 1; w < words; w++ {
			if exps[i-w] != exps[i-w-words] {
				k = 65
			}
		}
		s.changes[k]++
	}
}

// widen makes the bits below top inner.
func (s *side) widen(top int) {
	for ; s.counted <= top; s.counted++ {
		s.chunks -= float64(s.changes[s.counted])
	}
}

// chooseGrid sets the number of inner variables, and returns the time with them.
func (w *workspace) chooseGrid(a, b *side, pairNanos float64) float64 {
	g, l, best := &w.grid, &w.a.layout, math.Inf(1)
	x, y := math.Ceil(a.bits/float64(g.digitBits)), math.Ceil(b.bits/float64(g.digitBits))
	termsA, slots := a.terms*a.scale, g.slots
	products := termsA * b.terms
	fixed := gridNanos + (termsA*x+b.terms*y)*digitNanos + min(products, cells(w.degrees))*(drainNanos+float64(g.slots-1)*digitNanos)/2
	for v := len(w.degrees) - 1; v >= 0 && l.field(v).word == l.words-1 && w.degrees[v] < maxSlots/slots; v-- {
		slots *= w.degrees[v] + 1
		top := int(l.field(v).shift + l.width)
		a.widen(top)
		b.widen(top)
		rows := a.chunks
		if a.scale != 1 {
			rows *= math.Pow(a.scale, math.Log(rows+1)/math.Log(a.terms+1))
		}
		each := productNanos + farNanos*float64(bit(slots > nearSlots)+bit(slots > farSlots))
		nanos := fixed + rows*b.chunks*(pairNanos+chunkPairNanos) + min(rows*b.terms*y, b.chunks*termsA*x)*rowNanos + products*x*y*each +
			float64(slots)*(setupNanos+min(cells(w.degrees[:v]), rows*b.chunks)*scanNanos)
		if nanos < best {
			g.inner, best = len(w.degrees)-v, nanos
		}
	}
	return best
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
	if nanos = products * sortNanos; nanos < minChosenNanos && len(a.coefs.limbs)+len(b.coefs.limbs) == 0 {
		return byTerms, nanos
	}
	x, y, count := a.coefs.bitLen(), b.coefs.bitLen(), min(a.len(), b.len())
	nanos = products * termNanos(sortNanos, a.words, x, y)
	var rows, cols side
	rows.start(a, x)
	cols.start(b, y)
	w.grid.cut = newCut(x, y, count)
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

// chooseQuotient is chooseProduct for a quotient. It guesses that its terms are as
// dense as the dividend's, and that its coefficients are as long as the operands
// differ, with some extra bits.
func (w *workspace) chooseQuotient(extraBits int) (best method, nanos float64) {
	a, b := &w.a, &w.b
	if b.len() < 3 || float64(a.len()*b.len())*matchNanos < 4*minChosenNanos {
		return byTerms, 0
	}
	terms := float64(a.len()) / float64(b.len())
	if dense := float64(a.len()) * cells(w.quotientDegrees) / cells(w.degrees); dense > terms {
		terms = dense
	}
	x, y := a.coefs.bitLen(), b.coefs.bitLen()
	guess := max(x-y, 0) + 2 + extraBits
	nanos = terms * float64(b.len()) * termNanos(matchNanos, a.words, guess, y)
	var rows, cols side
	cols.start(b, y)
	rows = cols
	rows.bits, rows.scale = float64(guess), terms/rows.terms
	w.grid.cut, w.grid.quotientBits = quotientCut(x, y, b.len(), guess)
	if t := w.chooseGrid(&rows, &cols, termNanos(matchNanos, a.words, 0, 0)); t < nanos {
		best, nanos = byGrid, t
	}
	if w.startBox(nanos) {
		_, lengthA := w.box.ends(a)
		_, lengthB := w.box.ends(b)
		sumBits := guess + y + bits.Len(uint(b.len()))
		w.box.Plan = modp.PlanQuotient(modp.Shape{Len: lengthA, Bits: x}, modp.Shape{Len: lengthB, Bits: y}, sumBits, int(terms))
		if t := w.boxNanos(terms); t < nanos && lengthB <= lengthA {
			best, nanos = byTransform, t
		}
	}
	return best, nanos
}
