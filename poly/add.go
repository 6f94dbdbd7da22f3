package poly

import (
	"math/big"
	"math/bits"
	"slices"
	"sort"
)

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return wrap(add(p.packed(), q.packed(), 1)) }

// Sub returns p − q.
func (p Poly) Sub(q Poly) Poly { return wrap(add(p.packed(), q.packed(), -1)) }

// Neg returns −p.
func (p Poly) Neg() Poly { return wrap(p.packed().neg()) }

// Scale returns r·p.
func (p Poly) Scale(r *big.Rat) Poly { return p.Mul(Rat(r)) }

// Sum adds any number of polynomials, much faster than repeated [Poly.Add].
func Sum(ps ...Poly) Poly {
	if len(ps) < minCollected {
		return byHalves(ps, Poly{}, Poly.Add)
	}
	var terms []*packed
	var rest []Poly
	for _, p := range ps {
		if a := p.packed(); a.len() == 1 && a.den == nil {
			terms = append(terms, a)
		} else if a.len() > 0 {
			rest = append(rest, p)
		}
	}
	return wrap(sumOfTerms(terms)).Add(byHalves(rest, Poly{}, Poly.Add))
}

// minCollected is about where collecting single terms overtakes merging them:
// see BenchmarkSumOfVariables.
const minCollected = 8

// sumOfTerms adds single terms with integer coefficients.
func sumOfTerms(terms []*packed) *packed {
	vars, degree := make([]string, 0, len(terms)), 0
	for _, t := range terms {
		vars, degree = append(vars, t.vars...), max(degree, t.capacity())
	}
	sum := collector{layout: newLayout(slices.Clone(sortVars(vars)), degree)}
	sum.exps = make([]uint64, 0, min(len(terms), len(sum.vars))*sum.words)
	m, at := make([]uint64, sum.words), -1
	var c view
	for _, t := range terms {
		clear(m)
		for v, e := range t.powers(t.exps) {
			// Variables often come in order, which saves the search.
			if at++; at == len(sum.vars) || sum.vars[at] != t.vars[v] {
				at, _ = sum.index(t.vars[v])
			}
			sum.field(at).add(m, e)
		}
		sum.add(m, c.of(&t.coefs, t.coefs.entries[0]))
	}
	return sum.sorted().canonical()
}

// byHalves combines ps in a balanced tree, so that none is copied many times.
func byHalves(ps []Poly, empty Poly, combine func(p, q Poly) Poly) Poly {
	switch len(ps) {
	case 0:
		return empty
	case 1:
		return ps[0]
	}
	return combine(byHalves(ps[:len(ps)/2], empty, combine), byHalves(ps[len(ps)/2:], empty, combine))
}

func (p *packed) neg() *packed {
	out := *p
	out.coefs.entries = make([]int64, p.len())
	for i, c := range p.coefs.entries {
		out.coefs.entries[i] = -c
	}
	return &out
}

// add returns p + sign·q, where sign is 1 or −1.
func add(p, q *packed, sign int64) *packed {
	switch {
	case q.len() == 0:
		return p
	case p.len() == 0 && sign > 0:
		return q
	case p.len() == 0:
		return q.neg()
	case p.isShortTerm() && q.isShortTerm() && p.width == q.width && p.exps[0] == q.exps[0] && slices.Equal(p.vars, q.vars):
		return p.withCoef(p.coefs.entries[0] + sign*q.coefs.entries[0])
	}
	l := p.layout
	if p.width != q.width || !slices.Equal(p.vars, q.vars) {
		l = newLayout(unionVars(p.vars, q.vars), max(p.capacity(), q.capacity()))
	} else if p.len() > maxSmallWords && slices.Equal(p.exps, q.exps) && p.denominator().Cmp(q.denominator()) == 0 {
		return addAlike(p, q, sign)
	}
	signA, signB := int64(1), sign
	if p.len() < q.len() {
		p, q, signA, signB = q, p, sign, 1
	}
	out := newPacked(l, p.len()+q.len())
	if l.words == 1 && p.len() <= fewTerms && p.den == nil && q.den == nil && max(p.coefs.bitLen(), q.coefs.bitLen()) < inlineBits {
		var xs, ys [fewTerms]uint64
		a, b := shortTerms{p.monomialsIn(&l, xs[:]), p.coefs.entries, 0, signA}, shortTerms{q.monomialsIn(&l, ys[:]), q.coefs.entries, 0, signB}
		if out.truncate(addShort(out.exps[:p.len()+q.len()], out.coefs.entries[:p.len()+q.len()], &a, &b)); out.len() < p.len()+q.len() {
			return out.canonical()
		}
		return out
	}
	// If the longer must be repacked, that is done at the end of the result,
	// which the merge does not reach before it has read them.
	a := packed{l, p.monomialsIn(&l, out.exps[q.len()*l.words:cap(out.exps)]), p.coefs, nil}
	b := packed{l, q.monomialsIn(&l, nil), q.coefs, nil}
	if out.den = p.den; p.den != q.den && p.denominator().Cmp(q.denominator()) != 0 {
		out.den = lcm(p.denominator(), q.denominator())
		a.coefs, signA = p.coefsOver(out.den, signA)
		b.coefs, signB = q.coefsOver(out.den, signB)
	}
	if x, y := len(a.coefs.limbs), len(b.coefs.limbs); x+y > 0 {
		out.coefs.limbs = reserve(out.coefs.limbs, x+y+4)
	}
	if out.merge(&a, &b, signA, signB) { // what cancelled may take a variable with it
		return out.canonical()
	}
	return out.reduce()
}

// addAlike is add for the same monomials and denominator, as dense operands have.
func addAlike(p, q *packed, sign int64) *packed {
	out, x, y := &packed{layout: p.layout, exps: p.exps, den: p.den}, &p.coefs, &q.coefs
	out.coefs.entries = reserve(out.coefs.entries, p.len())
	if limbs := max(len(x.limbs), len(y.limbs)); limbs > 0 {
		out.coefs.limbs = reserve(out.coefs.limbs, limbs+p.len()/2+4)
	}
	for i, c := range x.entries {
		if d := sign * y.entries[i]; isInline(c) && isInline(d) && isInline(c+d) {
			out.coefs.entries = append(out.coefs.entries, c+d)
		} else {
			out.coefs.pushSum(x, c, y, d)
		}
	}
	k := slices.Index(out.coefs.entries, 0)
	if k < 0 {
		return out.reduce()
	}
	exps, entries, words := slices.Clone(p.exps), out.coefs.entries, p.words
	for i := k; i < len(entries); i++ {
		for w := range words {
			exps[k*words+w] = exps[i*words+w]
		}
		entries[k] = entries[i]
		k += bit(entries[i] != 0)
	}
	out.exps = exps
	out.truncate(k)
	return out.canonical()
}

// coefsOver returns a list and a factor whose product is sign times p's
// numerators over a multiple of its denominator. The factor is ±1 unless all
// those are inline.
func (p *packed) coefsOver(den *big.Int, sign int64) (integers, int64) {
	if den.IsInt64() {
		if k := den.Int64() / p.denominator().Int64(); k == 1 || p.coefs.bitLen()+bits.Len64(uint64(k)) <= inlineBits {
			return p.coefs, sign * k
		}
	}
	return p.coefs.times(new(big.Int).Quo(den, p.denominator())), sign
}

// minSkip is the least ratio of lengths at which a search for the next term of
// the shorter operand beats stepping to it: see BenchmarkAdd.
const minSkip = 32

// merge appends signA·a + signB·b, and reports whether any terms cancelled. The
// signs may be the factors of coefsOver.
func (p *packed) merge(a, b *packed, signA, signB int64) (cancelled bool) {
	i, j, skip := 0, 0, a.len() > minSkip*b.len()
	for short := !skip && len(a.coefs.limbs)+len(b.coefs.limbs) == 0; i < a.len() && j < b.len(); {
		if short && p.words == 1 {
			x, y, k := shortTerms{a.exps, a.coefs.entries, 0, signA}, shortTerms{b.exps, b.coefs.entries, 0, signB}, 0
			i, j, k = mergeShort(p.exps[:a.len()+b.len()], p.coefs.entries, &x, &y, i, j, p.len())
			p.truncate(k)
		} else if short {
			i, j = p.mergeWide(a, b, i, j, signA, signB)
		}
		if i == a.len() || j == b.len() {
			break
		}
		y := b.monomial(j)
		if skip {
			n := minSkip
			for i+n < a.len() && a.exps[(i+n)*a.words] >= y[0] {
				n *= 2
			}
			n = sort.Search(min(n, a.len()-i), func(k int) bool {
				x := a.exps[(i+k)*a.words]
				return x < y[0] || x == y[0] && slices.Compare(a.monomial(i+k), y) <= 0
			})
			if p.pushTerms(a, i, i+n, signA); i+n == a.len() {
				i += n
				break
			}
			i += n
		}
		x, w := a.monomial(i), 0
		for w < len(x)-1 && x[w] == y[w] {
			w++
		}
		switch {
		case x[w] > y[w]:
			p.coefs.pushEntry(&a.coefs, signA*a.coefs.entries[i])
			i++
		case x[w] < y[w]:
			p.coefs.pushEntry(&b.coefs, signB*b.coefs.entries[j])
			x, j = y, j+1
		default:
			p.coefs.pushSum(&a.coefs, signA*a.coefs.entries[i], &b.coefs, signB*b.coefs.entries[j])
			if i, j = i+1, j+1; p.coefs.entries[p.len()-1] == 0 {
				p.coefs.pop()
				cancelled = true
				continue
			}
		}
		p.pushMonomial(x)
	}
	p.pushTerms(a, i, a.len(), signA)
	p.pushTerms(b, j, b.len(), signB)
	return cancelled
}

// mergeWide is mergeShort for monomials of several words.
func (p *packed) mergeWide(a, b *packed, i, j int, signA, signB int64) (int, int) {
	words, k := p.words, p.len()
	cs, ds, exps, sums := a.coefs.entries, b.coefs.entries, p.exps[:cap(p.exps)], p.coefs.entries[:cap(p.coefs.entries)]
	for i < len(cs) && j < len(ds) {
		x := a.exps[i*words:][:words]
		y, z := b.exps[j*words:][:len(x)], exps[k*words:][:len(x)]
		w := 0
		for w < len(x)-1 && x[w] == y[w] {
			w++
		}
		takeA, takeB := bit(x[w] >= y[w]), bit(y[w] >= x[w])
		sum := cs[i]*signA&-int64(takeA) + ds[j]*signB&-int64(takeB)
		if magnitude(sum)-1 >= inlineLimit-1 {
			break
		}
		for w := range x {
			z[w] = y[w] ^ (x[w]^y[w])&-uint64(takeA)
		}
		sums[k] = sum
		i, j, k = i+takeA, j+takeB, k+1
	}
	p.truncate(k)
	return i, j
}

// lcm returns the least common multiple of two positive integers, which may be
// one of them.
func lcm(a, b *big.Int) *big.Int {
	switch {
	case isOne(b) || a.Cmp(b) == 0:
		return a
	case isOne(a):
		return b
	}
	if a.IsUint64() && b.IsUint64() {
		if hi, lo := bits.Mul64(a.Uint64()/gcd64(a.Uint64(), b.Uint64()), b.Uint64()); hi == 0 {
			return new(big.Int).SetUint64(lo)
		}
	}
	g := new(big.Int).GCD(nil, nil, a, b)
	return g.Mul(g.Quo(a, g), b)
}
