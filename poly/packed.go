package poly

import (
	"math/big"
	"math/bits"
	"slices"
)

// packed is a polynomial as integer terms over a common denominator.
//
// In canonical form, which is that of every Poly, the monomials strictly
// decrease, no coefficient is zero, every variable occurs, the fields are as
// narrow as can be, and the denominator is positive and shares no factor with
// all the coefficients. Equal polynomials therefore have equal monomial words.
// Values share slices freely, and none is written to once it is returned.
type packed struct {
	layout
	exps  []uint64
	coefs integers
	den   *big.Int // nil for 1
}

var (
	constantLayout = layout{width: 1, perWord: 64, words: 1}
	zero           = &packed{layout: constantLayout}
	one            = &packed{layout: constantLayout, exps: []uint64{0}, coefs: integers{entries: []int64{1}}}
)

// newPacked returns a polynomial with no terms yet, and room for n.
func newPacked(l layout, n int) *packed {
	// The commonest values take one allocation.
	switch size := n * l.words; {
	case size <= 2:
		s := new(small[[2]uint64, [2]int64])
		return s.start(l, s.exps[:0], s.entries[:0])
	case size <= 6:
		s := new(small[[6]uint64, [6]int64])
		return s.start(l, s.exps[:0], s.entries[:0])
	case size <= 12:
		s := new(small[[12]uint64, [12]int64])
		return s.start(l, s.exps[:0], s.entries[:0])
	case size <= maxSmallWords:
		s := new(small[[maxSmallWords]uint64, [maxSmallWords]int64])
		return s.start(l, s.exps[:0], s.entries[:0])
	}
	return &packed{layout: l, exps: make([]uint64, 0, n*l.words), coefs: integers{entries: make([]int64, 0, n)}}
}

const maxSmallWords = 24

type small[Exps, Entries any] struct {
	packed
	exps    Exps
	entries Entries
}

func (p *packed) start(l layout, exps []uint64, entries []int64) *packed {
	p.layout, p.exps, p.coefs.entries = l, exps, entries
	return p
}

func (p *packed) len() int                { return len(p.coefs.entries) }
func (p *packed) monomial(i int) []uint64 { return p.exps[i*p.words : (i+1)*p.words] }
func (p *packed) isConstant() bool        { return len(p.vars) == 0 }

// isShortTerm reports whether p is one word of monomial and one of coefficient.
func (p *packed) isShortTerm() bool {
	return len(p.exps) == 1 && p.den == nil && isInline(p.coefs.entries[0])
}

// withCoef returns a short term with another coefficient.
func (p *packed) withCoef(c int64) *packed {
	if c == 0 {
		return zero
	}
	out := newPacked(p.layout, 1)
	out.exps = p.exps
	out.coefs.pushInt64(c)
	return out
}

func (p *packed) pushMonomial(m []uint64) {
	if len(p.exps)+len(m) > cap(p.exps) {
		p.exps = reserve(p.exps, len(m))
	}
	if len(m) == 1 {
		p.exps = append(p.exps, m[0])
	} else {
		p.exps = append(p.exps, m...)
	}
}

// pushTerms appends k times a range of the terms of q. Either k is ±1, or the
// products are inline.
func (p *packed) pushTerms(q *packed, from, to int, k int64) {
	p.exps = append(p.exps, q.exps[from*q.words:to*q.words]...)
	entries, start := q.coefs.entries[from:to], p.len()
	whole := to-from == q.len()
	if len(q.coefs.limbs) > 0 && !whole {
		for _, c := range entries {
			p.coefs.pushEntry(&q.coefs, k*c)
		}
		return
	}
	shift := int64(len(p.coefs.limbs) * bit(len(q.coefs.limbs) > 0))
	p.coefs.entries, p.coefs.limbs = append(p.coefs.entries, entries...), append(p.coefs.limbs, q.coefs.limbs...)
	if k != 1 || shift > 0 {
		for i, c := range entries {
			p.coefs.entries[start+i] = k * (c + (c>>63|1)*shift*int64(bit(!isInline(c))))
		}
	}
}

// truncate makes the length n, which may take in terms written past the end.
func (p *packed) truncate(n int) {
	p.exps, p.coefs.entries = p.exps[:n*p.words], p.coefs.entries[:n]
}

func (p *packed) denominator() *big.Int {
	if p.den == nil {
		return bigOne
	}
	return p.den
}

// coef returns the coefficient of term i.
func (p *packed) coef(i int) *big.Rat {
	c := p.coefs.entries[i]
	if p.den == nil && isInline(c) {
		return new(big.Rat).SetInt64(c)
	}
	var x view
	if p.den != nil && p.len() > 1 {
		return new(big.Rat).SetFrac(x.of(&p.coefs, c), p.den)
	}
	r := new(big.Rat).SetInt(x.of(&p.coefs, c))
	r.Denom().Set(p.denominator()) // a lone term is already in lowest terms
	return r
}

// monomialsIn returns p's monomials in a layout that has room for them. If
// they change, it writes them to room, or to new memory if that is nil.
func (p *packed) monomialsIn(l *layout, room []uint64) []uint64 {
	if p.words == l.words && (p.isConstant() || p.width == l.width && slices.Equal(p.vars, l.vars[:len(p.vars)])) {
		return p.exps
	}
	var buffer [16]int
	return p.repack(room, p.exps, l, positions(buffer[:0], l.vars, p.vars))
}

// in returns p in a layout that has room for it.
func (p *packed) in(l layout) packed {
	return packed{l, p.monomialsIn(&l, nil), p.coefs, p.den}
}

// addDegrees adds k times p's degree in each of vars, which include p's, to sum.
func (p *packed) addDegrees(sum []int, vars []string, k int) {
	var buffer [16]int
	at := positions(buffer[:0], vars, p.vars)
	if p.width == 1 { // as it is for a constant
		for _, t := range at {
			sum[t] += k
		}
		return
	}
	if len(at) == 1 {
		sum[at[0]] += k * p.field(0).get(p.exps)
		return
	}
	low, width, mask := p.lowBits(), p.width&63, uint64(p.capacity())
	for w := range p.words {
		fields := at[w*int(p.perWord) : min(len(at), (w+1)*int(p.perWord))]
		top := p.exps[w]
		for i := w + p.words; i < len(p.exps); i += p.words {
			if x := p.exps[i]; p.len() <= 4*fewTerms || !fieldsAtMost(x, top, low) {
				top = fieldsMax(x, top, low, width)
			}
		}
		for _, t := range fields {
			top = bits.RotateLeft64(top, int(width))
			sum[t] += k * int(top&mask)
		}
	}
}

// degrees returns p's degree in each of vars, which include p's.
func (p *packed) degrees(vars []string) []int {
	degrees := make([]int, len(vars))
	p.addDegrees(degrees, vars, 1)
	return degrees
}

// canonical brings a new value, whose terms are in order and not zero, to
// canonical form.
func (p *packed) canonical() *packed {
	if p.len() == 0 {
		return zero
	}
	var buffer [4]uint64
	seen := append(buffer[:0], make([]uint64, p.words)...)
	for w := range seen {
		var union uint64
		for i := w; i < len(p.exps); i += p.words {
			union |= p.exps[i]
		}
		seen[w] = union
	}
	return p.narrow(seen).reduce()
}

// narrow fits a new value's layout to seen, the bitwise or of its monomials.
func (p *packed) narrow(seen []uint64) *packed {
	used, top := 0, 0
	for _, x := range seen {
		for p.width > 1 && x != 0 {
			x = bits.RotateLeft64(x, int(p.width))
			e := int(x) & p.capacity()
			x, used, top = x-uint64(e), used+bit(e > 0), top|e
		}
		used += bits.OnesCount64(x)
	}
	if used == len(p.vars) && max(top, 1) > p.capacity()/2 {
		return p
	}
	var buffer [16]int
	vars, at := p.vars, append(buffer[:0], make([]int, len(p.vars))...)
	if used < len(vars) {
		vars = make([]string, used)
	}
	for v := range at {
		at[v] = -1
	}
	t := 0
	for v := range p.powers(seen) {
		if at[v] = t; used < len(p.vars) {
			vars[t] = p.vars[v]
		}
		t++
	}
	l := newLayout(vars, top)
	p.exps, p.layout = p.repack(nil, p.exps, &l, at), l
	return p
}

// reduce puts a new value in lowest terms.
func (p *packed) reduce() *packed {
	if p.den != nil {
		if !p.coefs.coprime(p.den) {
			g := p.coefs.gcd(p.den)
			p.coefs, p.den = p.coefs.over(g), new(big.Int).Quo(p.den, g)
		}
		if isOne(p.den) {
			p.den = nil
		}
	}
	return p.trim()
}

// trim lets go of a new value's unused room.
func (p *packed) trim() *packed {
	if cap(p.coefs.entries) > 4*p.len()+maxSmallWords {
		p.exps, p.coefs.entries = slices.Clone(p.exps), slices.Clone(p.coefs.entries)
	}
	if cap(p.coefs.limbs) > 4*len(p.coefs.limbs)+64 {
		p.coefs.limbs = slices.Clone(p.coefs.limbs)
	}
	return p
}

// filter returns, not yet in canonical form, the terms whose monomials pass keep.
func (p *packed) filter(keep func(m []uint64) bool) *packed {
	out := &packed{layout: p.layout, den: p.den}
	for i, c := range p.coefs.entries {
		if m := p.monomial(i); keep(m) {
			out.pushMonomial(m)
			out.coefs.pushEntry(&p.coefs, c)
		}
	}
	return out
}

func (p *packed) equal(q *packed) bool {
	return p == q || p.width == q.width && slices.Equal(p.vars, q.vars) && slices.Equal(p.exps, q.exps) &&
		p.denominator().Cmp(q.denominator()) == 0 && p.coefs.equal(&q.coefs)
}
