package poly

// Substitution takes three passes, each skipped when it has nothing to do.
// Terms with a variable that goes to 0 are dropped. Variables that go to single
// terms, constants and other variables among them, are replaced term by term.
// Those that go to sums are moved to the front of the order in that same pass,
// so that Horner's rule finds their coefficients as runs of terms.

import (
	"context"
	"math/big"
	"slices"
	"sort"

	"github.com/polycheck/polycheck/internal/modp"
)

// Subst replaces the variables named in values, all at once, and leaves the
// others. It panics if an exponent would pass [MaxExponent].
func (p Poly) Subst(values map[string]Poly) Poly { return must(subst(nil, p.packed(), values)) }

// SubstContext is [Poly.Subst] for long work: it stops when ctx does, and
// returns an error where Subst would panic.
func (p Poly) SubstContext(ctx context.Context, values map[string]Poly) (Poly, error) {
	result, err := subst(&meter{ctx: ctx}, p.packed(), values)
	return wrap(result), err
}

func subst(work *meter, p *packed, values map[string]Poly) (*packed, error) {
	given, vanish, changes := byName[Poly]{values: values}, make([]uint64, p.words), false
	for v, name := range p.vars {
		value, ok := given.get(name)
		if changes = changes || ok && !value.IsZero(); ok && value.IsZero() {
			p.field(v).fill(vanish)
		}
	}
	if meets(vanish, vanish) {
		p = p.filter(func(m []uint64) bool { return !meets(m, vanish) }).canonical()
	}
	if !changes || p.isConstant() {
		return p, nil
	}
	if value, _ := given.get(p.vars[0]); len(p.vars) == 1 && p.den == nil {
		if out, err := substLine(work, p, 0, p.len(), 0, value.packed()); out != nil {
			return out, err
		}
	}
	images, h := make([]image, len(p.vars)), horner{work: work}
	for v, degree := range p.degrees(p.vars) {
		value, ok := given.get(p.vars[v])
		if !ok {
			value = Var(p.vars[v])
		}
		to := value.packed()
		// A table of a number's powers would grow as the square of the degree.
		bySum := to.len() > 1 || to.isConstant() && degree > maxTabledPower
		if images[v] = (image{value: to, degree: degree, bySum: bySum}); bySum {
			h.sums = append(h.sums, map[int]*packed{1: to})
		}
	}
	out, err := substTerms(work, p, images, len(h.sums))
	switch {
	case err != nil:
		return nil, err
	case len(h.sums) == 0 || out.len() == 0:
		return out.canonical(), nil
	}
	h.p = out
	total, err := h.value(0, 0, out.len())
	if err != nil || out.den == nil {
		return total, err
	}
	return mul(work, total, Rat(new(big.Rat).SetFrac(bigOne, out.den)).packed())
}

const maxTabledPower = 256

// An image is what a variable becomes in the term-by-term pass.
type image struct {
	value  *packed
	degree int  // of the variable
	bySum  bool // whether it is left to Horner's rule

	parts  []monomialPart
	factor *powerTable // the coefficient's numerator; nil if the coefficient is 1
}

type monomialPart struct {
	word int
	bits uint64
}

// substTerms replaces each variable by its image's one term, or else by the next
// of as many nameless leading variables as there are sums.
func substTerms(work *meter, p *packed, plan []image, sums int) (*packed, error) {
	l, den, err := planImages(plan, sums)
	if err != nil {
		return nil, err
	}
	// With no fewer variables, few terms will meet, and sorting beats hashing.
	if len(l.vars) >= len(p.vars) && !slices.ContainsFunc(plan, func(to image) bool { return to.factor != nil }) {
		out := &packed{l, make([]uint64, p.len()*l.words), p.coefs, p.den}
		for i := range p.len() {
			m := out.monomial(i)
			for v, e := range p.powers(p.monomial(i)) {
				plan[v].addTo(m, e)
			}
		}
		return out.sorted(), work.spend(len(out.exps))
	}
	// The factors are numerators over den. A term that takes k of them is made
	// up to the most that any takes, by den^(most−k).
	most, padding := 0, newPowerTable(den)
	for i := 0; i < p.len() && !isOne(den); i++ {
		k := 0
		for v, e := range p.powers(p.monomial(i)) {
			if plan[v].factor != nil {
				k += e
			}
		}
		most = max(most, k)
	}
	sum, m := collector{layout: l}, make([]uint64, l.words)
	var coef runningProduct
	for i, c := range p.coefs.entries {
		clear(m)
		coef.start(&p.coefs, c)
		k := 0
		for v, e := range p.powers(p.monomial(i)) {
			to := &plan[v]
			if to.addTo(m, e); to.factor != nil {
				coef.times(to.factor.power(e))
				k += e
			}
		}
		if k < most {
			coef.times(padding.power(most - k))
		}
		if coef.long == nil {
			sum.addInline(m, coef.short)
		} else {
			sum.add(m, coef.value())
		}
		if err := work.spend(l.words); err != nil {
			return nil, err
		}
	}
	out := sum.sorted()
	if out.den = p.den; most > 0 {
		out.den = new(big.Int).Mul(p.denominator(), padding.power(most))
	}
	return out, nil
}

func (to *image) addTo(m []uint64, e int) {
	for _, part := range to.parts {
		m[part.word] += uint64(e) * part.bits
	}
}

// planImages completes the images. It returns the layout of substTerms's result,
// and the common denominator of the images' coefficients.
func planImages(plan []image, sums int) (layout, *big.Int, error) {
	var names []string
	den := bigOne
	for _, to := range plan {
		if !to.bySum {
			names, den = append(names, to.value.vars...), lcm(den, to.value.denominator())
		}
	}
	named := layout{vars: sortVars(names)}
	type target struct{ from, to, exponent int }
	bounds, targets, nameless := make([]int, sums+len(named.vars)), make([]target, 0, len(plan)), 0
	for v, image := range plan {
		if image.bySum {
			bounds[nameless], targets = image.degree, append(targets, target{v, nameless, 1})
			nameless++
			continue
		}
		to := image.value
		for u, e := range to.powers(to.exps) {
			t, _ := named.index(to.vars[u])
			if e > (MaxExponent-bounds[sums+t])/image.degree {
				return layout{}, nil, errExponent
			}
			bounds[sums+t] += image.degree * e
			targets = append(targets, target{v, sums + t, e})
		}
		if to.coefs.entries[0] != 1 || to.den != nil {
			var x view
			k := new(big.Int).Quo(den, to.denominator())
			plan[v].factor = newPowerTable(k.Mul(k, x.of(&to.coefs, to.coefs.entries[0])))
		}
	}
	l := newLayout(append(make([]string, sums, len(bounds)), named.vars...), highest(bounds))
	for _, t := range targets {
		f := l.field(t.to)
		plan[t.from].parts = append(plan[t.from].parts, monomialPart{f.word, uint64(t.exponent) << f.shift})
	}
	return l, den, nil
}

// horner puts sums for the nameless variables of p's numerator.
type horner struct {
	work *meter
	p    *packed
	sums []map[int]*packed // the powers of each that have been needed
}

// value is for a range of terms that agree in the variables before v, and
// leaves those out.
func (h *horner) value(v, from, to int) (*packed, error) {
	p := h.p
	if v < len(h.sums) {
		total, err := h.runs(v, from, to)
		if err != nil {
			return nil, err
		}
		return h.times(total, v, p.field(v).get(p.monomial(to-1)))
	}
	if c := p.coefs.entries[from]; v == len(p.vars) && isInline(c) {
		return one.withCoef(c), nil
	}
	run := newPacked(p.layout, to-from)
	run.pushTerms(p, from, to, 1)
	for u := range v {
		f := p.field(u)
		for i, e := 0, f.get(run.exps); i < run.len(); i++ {
			f.add(run.monomial(i), -e)
		}
	}
	return run.canonical(), nil
}

// runs is value, over the lowest power of variable v. It takes one power at a
// time, or half of them if the sum's powers are dense and so multiply quickly.
func (h *horner) runs(v, from, to int) (*packed, error) {
	f, sum := h.p.field(v), h.sums[v][1]
	at := func(i int) int { return f.get(h.p.monomial(i)) }
	if v == 0 && len(h.p.vars) == 1 {
		if out, err := substLine(h.work, h.p, from, to, at(to-1), sum); out != nil {
			return out, err
		}
	}
	firstAtMost := func(e int) int { return from + sort.Search(to-from, func(i int) bool { return at(from+i) <= e }) }
	halve := at(from)-at(to-1) > maxHornerSpan/2 && (sum.len() <= 2 || cells(sum.degrees(sum.vars)) <= 3*float64(sum.len()))
	if !halve && v > 0 && v == len(h.p.vars)-1 {
		return h.combination(v, from, to)
	}
	total, last := zero, at(from)
	for middle := (at(from) + at(to-1)) / 2; from < to; {
		var part *packed
		var err error
		stop := firstAtMost(at(from) - 1)
		if halve {
			if stop = firstAtMost(middle); stop == from {
				stop = to
			}
			part, err = h.runs(v, from, stop)
		} else {
			part, err = h.value(v+1, from, stop)
		}
		if err == nil {
			total, err = h.times(total, v, last-at(stop-1))
		}
		if err != nil {
			return nil, err
		}
		total, last, from = add(total, part, 1), at(stop-1), stop
	}
	return total, nil
}

// combination is runs for the last variable, whose coefficients are numbers. Other
// runs need the same powers, so it is quicker to add up multiples of those.
func (h *horner) combination(v, from, to int) (*packed, error) {
	f, total := h.p.field(v), zero
	for i := to - 1; i >= from; i-- {
		part, err := h.value(v+1, i, i+1)
		if err == nil {
			part, err = h.times(part, v, f.get(h.p.monomial(i))-f.get(h.p.monomial(to-1)))
		}
		if err != nil {
			return nil, err
		}
		total = add(total, part, 1)
	}
	return total, nil
}

// times multiplies by a power of a sum.
func (h *horner) times(p *packed, v, e int) (_ *packed, err error) {
	if e == 0 || p.len() == 0 {
		return p, nil
	}
	powers := h.sums[v]
	if powers[e] == nil && powers[e-1] != nil {
		powers[e], err = mul(h.work, powers[e-1], powers[1])
	} else if powers[e] == nil {
		powers[e], err = pow(h.work, powers[1], e)
	}
	if err != nil {
		return nil, err
	}
	return mul(h.work, p, powers[e])
}

// A powerTable remembers the powers of an integer that were asked for.
type powerTable struct {
	base   *big.Int
	powers map[int]*big.Int
}

func newPowerTable(base *big.Int) *powerTable { return &powerTable{base: base} }

func (t *powerTable) power(e int) *big.Int {
	if e == 1 {
		return t.base
	}
	if t.powers == nil {
		t.powers = map[int]*big.Int{}
	}
	x := t.powers[e]
	switch {
	case x != nil:
		return x
	case e == 0:
		return bigOne
	case e%2 == 1:
		x = new(big.Int).Mul(t.power(e-1), t.base)
	default:
		x = modp.MulInt(new(big.Int), t.power(e/2), t.power(e/2))
	}
	t.powers[e] = x
	return x
}

// A runningProduct is short·long. It multiplies in a word while that fits.
type runningProduct struct {
	short        int64
	long         *big.Int // nil for 1
	first, spill view
	buffers      [2]big.Int
}

func (r *runningProduct) start(s *integers, c int64) {
	if r.short, r.long = c, nil; !isInline(c) {
		r.short, r.long = 1, r.first.of(s, c)
	}
}

func (r *runningProduct) times(x *big.Int) {
	if x.IsInt64() {
		if product, ok := mulInline(r.short, x.Int64()); ok {
			r.short = product
			return
		}
	}
	r.timesLong(x)
}

func (r *runningProduct) timesLong(x *big.Int) {
	z := &r.buffers[0] // a product that overwrote its factor would allocate
	if z == r.long {
		z = &r.buffers[1]
	}
	if r.long == nil {
		r.long = z.Set(x)
	} else {
		r.long = z.Mul(r.long, x)
	}
}

func (r *runningProduct) value() *big.Int {
	r.timesLong(r.spill.of(nil, r.short))
	r.short = 1
	return r.long
}
