package poly

// Estimates of what an operation will cost, made before it starts. They bound
// the result's size from above, and only ever decide whether to refuse.

import (
	"fmt"
	"math"
	"math/big"

	"github.com/polycheck/polycheck/internal/modp"
)

// Limits on [Expr.Expand].
const (
	// MaxBytes is the most memory that any one sum, product or power may fill.
	MaxBytes = 64 << 20
	// MaxSteps is the most work in a whole expansion. A step is the product of
	// two terms with short coefficients.
	MaxSteps = 10_000_000
)

// What else takes about as long as a step: see BenchmarkStep.
const (
	wordsPerStep        = 8  // words copied or added
	wordProductsPerStep = 64 // words multiplied within math/big
	stepsPerGCD         = 8  // of a product of the same numbers
	stepsPerOperation   = 16 // setting one up, and this estimate
)

type estimate struct {
	terms, bits, words float64 // of the result, each coefficient, and each monomial
	steps              float64 // beyond writing the result
}

func (e estimate) charge(work *meter, operation string) error {
	size := e.terms * (e.words + 1 + longWords(e.bits))
	steps := stepsPerOperation + e.steps + size/wordsPerStep
	switch digits := e.bits * math.Log10(2); {
	case 8*size > MaxBytes && e.terms > 1:
		return fmt.Errorf("%w: the %s could have %s terms and fill %s MiB, and the limit is %d MiB",
			ErrTooLarge, operation, about(e.terms), about(8*size/(1<<20)), MaxBytes>>20)
	case digits > MaxDigits:
		return fmt.Errorf("%w: the %s could have a number of %s digits, and the limit is %d", ErrTooLarge, operation, about(digits), MaxDigits)
	case float64(work.steps)+steps > float64(work.limit):
		return fmt.Errorf("%w: with this %s the work comes to %s steps, and the limit is %d",
			ErrTooLarge, operation, about(float64(work.steps)+steps), work.limit)
	}
	return work.spend(int(steps))
}

func about(x float64) string {
	switch {
	case x < 1e10:
		return fmt.Sprintf("%.0f", math.Ceil(x))
	case x < 1e100:
		return fmt.Sprintf("%.1e", x)
	}
	return "over 1e100"
}

// longWords is the room that a coefficient takes besides its entry.
func longWords(bits float64) float64 {
	if bits <= inlineBits {
		return 0
	}
	return 2 + bits/64
}

// productSteps is the cost of multiplying two numbers.
func productSteps(x, y float64) float64 {
	if max(x, y) <= inlineBits {
		return 1
	}
	return 2 + (x+y)/64/wordsPerStep + x/64*y/64/wordProductsPerStep
}

func monomialWords(vars int, degree float64) float64 {
	width := min(64, math.Floor(math.Log2(max(degree, 1)))+1)
	return max(1, math.Ceil(float64(vars)/math.Floor(64/width)))
}

func (p *packed) bitSizes() (numerators, denominator float64) {
	return float64(p.coefs.bitLen()), float64(p.denominator().BitLen() - 1)
}

// reduceSteps is the cost of putting a result in lowest terms.
func reduceSteps(terms, bits, den float64) float64 {
	if den == 0 {
		return 0
	}
	return (terms + stepsPerGCD) * productSteps(bits+den, den)
}

func estimateSum(a, b *packed) estimate {
	x, dx := a.bitSizes()
	y, dy := b.bitSizes()
	if a.denominator().Cmp(b.denominator()) != 0 {
		x, y, dx = x+dy, y+dx, dx+dy
	}
	terms, vars := float64(a.len()+b.len()), len(unionVars(a.vars, b.vars))
	return estimate{
		terms: terms, bits: max(x, y, dx) + 1, words: monomialWords(vars, float64(max(a.capacity(), b.capacity()))),
		steps: float64(vars)/wordsPerStep + reduceSteps(terms, max(x, y), dx),
	}
}

func estimateProduct(a, b *packed) estimate {
	x, dx := a.bitSizes()
	y, dy := b.bitSizes()
	vars, shorter := unionVars(a.vars, b.vars), float64(min(a.len(), b.len()))
	products := float64(a.len()) * float64(b.len())
	e := estimate{terms: products, bits: max(x+y+math.Log2(max(shorter, 1)), dx+dy)}
	e.words = monomialWords(len(vars), float64(a.capacity()+b.capacity()))
	e.steps = products * (productSteps(x, y) + e.words/wordsPerStep)
	if shorter > 1 {
		degrees := a.degrees(vars)
		b.addDegrees(degrees, vars, 1)
		lowA, highA := a.degreeRange()
		lowB, highB := b.degreeRange()
		e.terms = min(products, countMonomials(degrees, 1, float64(lowA+lowB), float64(highA+highB)))
		w := newWorkspace()
		defer w.release()
		if e.terms*e.words < MaxBytes/8 && w.loadFactors(a, b) {
			_, nanos := w.chooseProduct()
			e.steps = nanos / stepNanos
		}
	}
	e.steps += reduceSteps(e.terms, x+y, dx+dy)
	return e
}

// estimateQuotient covers the work around the metered loop of a division.
func estimateQuotient(a, b *packed) estimate {
	x, dx := a.bitSizes()
	y, dy := b.bitSizes()
	terms := float64(a.len() + b.len())
	return estimate{terms: terms, bits: max(x+dy, y+dx), words: float64(a.words), steps: reduceSteps(terms, x+dy, y+dx)}
}

func estimatePower(f *packed, power int) estimate {
	if f.len() == 0 || power == 0 {
		return estimate{}
	}
	n, g := float64(power), newGrowth(f)
	e := estimate{
		terms: g.terms(n),
		bits:  n * max(g.bits, log2(f.denominator())),
		words: monomialWords(len(f.vars), (n+1)*float64(highest(g.degrees))),
	}
	if e.steps = productSteps(e.bits/2, e.bits/2); f.len() > 1 && e.terms < MaxBytes {
		_, nanos := g.choose(power)
		e.steps += nanos / stepNanos
	}
	return e
}

func log2(x *big.Int) float64 {
	low := max(x.BitLen()-64, 0)
	return float64(low) + math.Log2(float64(modp.WordAt(x.Bits(), low)))
}

// countMonomials bounds the number of monomials with degrees up to n·degrees,
// and total degree from low to high.
func countMonomials(degrees []int, n, low, high float64) float64 {
	if len(degrees) == 0 {
		return 1
	}
	box, k := 1.0, float64(len(degrees))
	for _, d := range degrees {
		box *= n*float64(d) + 1
	}
	return min(box, binomial(high+k, k), (high-low+1)*binomial(high+k-1, k-1))
}

// binomial is n choose k, or +Inf.
func binomial(n, k float64) float64 {
	c := 1.0
	for i := 1.0; i <= min(k, n-k) && !math.IsInf(c, 1); i++ {
		c = c * (n + 1 - i) / i
	}
	return c
}
