package poly

// A power is found by repeated products, by squaring, by the binomial theorem, or
// by Euler's recurrence in the sparse form of Monagan and Pearce (2012).
//
// For the recurrence, weigh each variable so that f's first term f₀ outweighs
// each other term fᵢ, by dᵢ. Multiplying every term by its weight is a derivation
// D, and g = fⁿ satisfies f·Dg = n·g·Df. Let gⱼ weigh δⱼ less than g₀, and
// compare the coefficients of the monomial of f₀·gₖ:
//
//	δₖ·f₀·gₖ = Σ (n·dᵢ − δⱼ)·fᵢ·gⱼ,   over i > 0.
//
// Every gⱼ on the right comes before gₖ. So the power costs one product of f by
// g, where repeated multiplication costs n of them.

import (
	"context"
	"math"
	"math/big"

	"github.com/polycheck/polycheck/internal/modp"
)

// Pow returns pⁿ, with 0⁰ = 1. It panics if n is negative, or if an exponent
// would pass [MaxExponent].
func (p Poly) Pow(n int) Poly { return must(pow(nil, p.packed(), n)) }

// PowContext is [Poly.Pow] for long work: it stops when ctx does, and returns
// an error if an exponent would pass [MaxExponent].
func (p Poly) PowContext(ctx context.Context, n int) (Poly, error) {
	power, err := pow(&meter{ctx: ctx}, p.packed(), n)
	return wrap(power), err
}

type powFunc func(work *meter, f *packed, n int) (*packed, error)

func pow(work *meter, f *packed, n int) (*packed, error) {
	switch {
	case n < 0:
		panic("poly: negative power")
	case n == 0:
		return one, nil
	case n == 1 || f.len() == 0:
		return f, nil
	case f.capacity() > MaxExponent/n && highest(f.degrees(f.vars)) > MaxExponent/n:
		return nil, errExponent
	case f.len() == 1:
		return powTerm(work, f, n)
	case n == 2 || n <= 4 && f.len() <= fewTerms:
		return powRepeated(work, f, n)
	}
	method, _ := newGrowth(f).choose(n)
	return method(work, f, n)
}

func powTerm(work *meter, f *packed, n int) (*packed, error) {
	var buffer [16]int
	degrees := append(buffer[:0], make([]int, len(f.vars))...)
	f.addDegrees(degrees, f.vars, n)
	g := newPacked(newLayout(f.vars, highest(degrees)), 1)
	g.truncate(1)
	g.packInto(g.exps, degrees)
	if c := f.coefs.entries[0]; magnitude(c) == 1 {
		g.coefs.entries[0] = max(c, int64(1-n%2*2))
	} else {
		g.coefs.entries = g.coefs.entries[:0]
		g.coefs.push(powInt(new(view).of(&f.coefs, c), n))
	}
	if f.den != nil {
		g.den = powInt(f.den, n)
	}
	return g, work.spend(1)
}

// powInt returns xⁿ, for n > 0.
func powInt(x *big.Int, n int) *big.Int {
	if n == 1 {
		return new(big.Int).Set(x)
	}
	z := powInt(x, n/2)
	if modp.MulInt(z, z, z); n%2 == 1 {
		modp.MulInt(z, z, x)
	}
	return z
}

func powRepeated(work *meter, f *packed, n int) (g *packed, err error) {
	for g = f; n > 1 && err == nil; n-- {
		g, err = mul(work, f, g)
	}
	return g, err
}

func powSquaring(work *meter, f *packed, n int) (*packed, error) {
	g, err := pow(work, f, n/2)
	h := g
	if err == nil && n%2 == 1 {
		h, err = mul(work, f, g)
	}
	if err != nil {
		return nil, err
	}
	return mul(work, g, h)
}

// powBinomial splits f in halves, g + h, and sorts the products of terms in every
// C(n, k)·gᵏ·hⁿ⁻ᵏ. That is quick if few of them meet.
func powBinomial(work *meter, f *packed, n int) (*packed, error) {
	l := newLayout(f.vars, n*highest(f.degrees(f.vars)))
	var powers [2][]packed
	for half, ends := range [2][2]int{{0, f.len() / 2}, {f.len() / 2, f.len()}} {
		g := newPacked(f.layout, ends[1]-ends[0])
		g.pushTerms(f, ends[0], ends[1], 1)
		g = g.canonical()
		for power := one; ; {
			if powers[half] = append(powers[half], power.in(l)); len(powers[half]) > n {
				break
			}
			var err error
			if power, err = mul(work, g, power); err != nil {
				return nil, err
			}
		}
	}
	terms, limbs := 0, 0
	for k, g := range powers[0] {
		h := &powers[1][n-k]
		terms += g.len() * h.len()
		limbs += g.len() * h.len() * int(longWords(float64(g.coefs.bitLen()+h.coefs.bitLen()+n)))
	}
	out, ways, m := newPacked(l, terms), big.NewInt(1), make([]uint64, l.words)
	out.coefs.limbs = reserve(out.coefs.limbs, limbs)
	var spare accumulator
	for k := n; k >= 0; k-- {
		g, h := &powers[0][k], &powers[1][n-k]
		scaled := g.coefs.times(ways)
		for i, x := range scaled.entries {
			for j, y := range h.coefs.entries {
				for w := range m {
					m[w] = g.exps[i*len(m)+w] + h.exps[j*len(m)+w]
				}
				out.pushMonomial(m)
				out.coefs.pushProduct(&scaled, x, &h.coefs, y, &spare)
			}
			if err := work.spend(h.len()); err != nil {
				return nil, err
			}
		}
		ways.Quo(ways.Mul(ways, big.NewInt(int64(k))), big.NewInt(int64(n-k+1)))
	}
	if out = out.sorted().trim(); f.den != nil {
		out.den = powInt(f.den, n)
	}
	return out, nil
}

// deficits returns each dᵢ for the least weights that will do, or nil if n·dᵢ
// might not fit a word. The terms that first differ from f₀ at a variable set
// its weight, once those of the later variables are known.
func (p *packed) deficits(n int) []int64 {
	d, end, limit := make([]int64, p.len()), 1, int64(inlineLimit/4/n)
	agree := make([]uint64, p.words)
	for v := range p.vars {
		p.field(v).fill(agree)
	}
	for v := len(p.vars) - 1; v >= 0; v-- {
		f, weight := p.field(v), int64(0)
		gap := func(i int) int64 { return int64(f.get(p.exps) - f.get(p.monomial(i))) }
		f.add(agree, -p.capacity())
		for ; end < len(d) && sameUnder(agree, p.exps, p.monomial(end)); end++ {
			weight = max(weight, (gap(end)-d[end])/gap(end))
		}
		for i := 0; i < len(d) && weight > 0; i++ {
			change, ok := mulInline(weight, gap(i))
			if d[i] += change; !ok || max(d[i], -d[i]) > limit {
				return nil
			}
		}
	}
	return d
}

func sameUnder(mask, a, b []uint64) bool {
	for w, x := range mask {
		if (a[w]^b[w])&x != 0 {
			return false
		}
	}
	return true
}

func powRecurrence(work *meter, base *packed, n int) (*packed, error) {
	w := newWorkspace()
	defer w.release()
	size := newGrowth(base)
	f, d := base.in(newLayout(base.vars, highest(size.degrees)*(n+1))), base.deficits(n)
	m, products, terms := make([]uint64, f.words), &w.pairs, size.terms(float64(n))
	for k := range m {
		m[k] = f.exps[k] * uint64(n)
	}
	g, deltas := newPacked(f.layout, int(min(terms, batchPairs))), []int64{0}
	g.coefs.limbs = reserve(g.coefs.limbs, int(min(terms*longWords(float64(n)*size.bits), maxPlannedWords)))
	g.pushMonomial(m)
	g.coefs.push(powInt(new(view).of(&f.coefs, f.coefs.entries[0]), n))
	products.start(f.words, f.exps[f.words:])
	products.addRow(m)
	var factor, lone integers
	var room [1]big.Word
	times := func(k int64, i int) int64 {
		factor.clear()
		factor.pushProduct(&f.coefs, f.coefs.entries[i], nil, k, nil)
		return factor.entries[0]
	}
	weighted := func(at pair) int64 { return times(int64(n)*d[at.col+1]-deltas[at.row], int(at.col)+1) }
	for {
		if found, _ := products.peek(m, nil); !found {
			break
		}
		run := products.take(m)
		var negative bool
		var words []big.Word
		if at := run[0]; len(run) == 1 { // as for every term of a binomial's power
			lone.clear()
			lone.pushProduct(&g.coefs, g.coefs.entries[at.row], &factor, weighted(at), &w.sum)
			if c := lone.entries[0]; c != 0 {
				negative, words = c < 0, lone.magnitude(c, &room)
			}
		} else {
			for _, at := range run {
				w.sum.addProduct(&g.coefs, g.coefs.entries[at.row], &factor, weighted(at))
			}
			negative, words = w.sum.takeWords()
		}
		if err := work.spend(len(run) * (1 + len(words)/wordsPerStep)); err != nil {
			return nil, err
		}
		if len(words) == 0 {
			continue
		}
		delta := deltas[run[0].row] + d[run[0].col+1]
		w.pushQuotient(&g.coefs, negative, words, &factor, times(delta, 0))
		for k := range m {
			m[k] -= f.exps[k]
		}
		g.pushMonomial(m)
		deltas = append(deltas, delta)
		products.addRow(m)
	}
	// A power of a fraction in lowest terms is in lowest terms.
	if g = g.canonical(); f.den != nil {
		g.den = powInt(f.den, n)
	}
	return g, nil
}

// A growth bounds the size of the powers of f.
type growth struct {
	f         *packed
	degrees   []int
	low, high int     // total degrees
	bits      float64 // no coefficient of fⁿ has more than n times as many
}

func newGrowth(f *packed) growth {
	var norm accumulator
	for _, c := range f.coefs.entries {
		norm.add(&f.coefs, max(c, -c))
	}
	g := growth{f: f, degrees: f.degrees(f.vars), bits: log2(norm.take())}
	g.low, g.high = f.degreeRange()
	return g
}

func (g growth) terms(n float64) float64 {
	t := float64(g.f.len())
	return min(binomial(n+t-1, t-1), countMonomials(g.degrees, n, n*float64(g.low), n*float64(g.high)))
}

// choose returns the quickest method for a power, and its time: see BenchmarkPow.
func (g growth) choose(power int) (best powFunc, nanos float64) {
	n, t, terms := float64(power), float64(g.f.len()), g.terms(float64(power))
	x, y := g.f.coefs.bitLen(), int(min(n*g.bits, 1<<40))
	box := 1.0
	for _, d := range g.degrees[:len(g.degrees)-bit(g.low == g.high && len(g.degrees) > 0)] {
		box *= n*float64(d) + 1
	}
	// The lower powers' terms add up as the integral of a power of n.
	lower := max(g.terms(n-1), terms*n/(1+math.Log2(terms/g.terms(math.Ceil(n/2))))-terms/2)
	each := termNanos(sortNanos, g.f.words, x, y)
	if digits := float64(y/inlineBits + 1); box < 100*terms {
		each = min(each, digits*(float64(x/inlineBits+1)*(productNanos+rowNanos)+(2*digitNanos+drainNanos)/t))
	}
	best, nanos = powRepeated, n*gridNanos+t*lower*each
	if box < 1<<30 && y < 1<<30 {
		half := modp.Shape{Len: int(box)/2 + 1, Bits: y/2 + 1}
		if plan := modp.PlanProduct(half, half, 1, int(terms)); 1.3*plan.Nanos < nanos && float64(plan.Words) < transformWords+16*terms*(2+longWords(float64(y))) {
			best, nanos = powSquaring, 1.3*plan.Nanos
		}
	}
	if ways := binomial(n+t-1, t-1); t > 2 && ways < min(4*terms, 2*maxPlannedWords) {
		half := math.Ceil(t / 2)
		if c := 3*n*gridNanos + (2*ways+t*binomial(n+half, half))*termNanos(sortNanos, g.f.words, y/2+1, y/2+1); c < nanos {
			best, nanos = powBinomial, c
		}
	}
	if c := terms * (t*termNanos(matchNanos, g.f.words, x, y) + 2*matchNanos + divideNanos*float64((x/64+1)*(y/64+1))); c < nanos && g.f.deficits(power) != nil {
		best, nanos = powRecurrence, c
	}
	return best, nanos
}
