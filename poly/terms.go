package poly

import (
	"math"
	"math/big"
	"slices"
	"sync"
)

// FromTerms returns the sum of the terms, which may come in any order and
// repeat monomials or variables. It panics on an exponent that is negative or
// past [MaxExponent].
func FromTerms(terms []Term) Poly {
	list := newTermList()
	defer list.release()
	for _, t := range terms {
		for _, p := range t.Powers {
			if list.power(p.Var, p.Exp); p.Exp < 0 || max(p.Exp, list.degree) > MaxExponent {
				panic("poly: exponent out of range")
			}
		}
		if list.nums.push(t.Coef.Num()); t.Coef.IsInt() {
			list.dens.pushInt64(1)
		} else {
			list.dens.push(t.Coef.Denom())
		}
		list.endTerm()
	}
	return wrap(list.sum(math.MaxInt))
}

// A termList holds terms until all their variables and degrees are known.
type termList struct {
	names      []string
	ids        map[string]int // once there are too many names to search
	totals     []int          // of each name's exponents, in the term at hand
	powers     []namedPower
	ends       []int // of each term's powers
	nums, dens integers
	degree     int
	fields     []field
}

type namedPower struct{ id, exp int }

var termLists = sync.Pool{New: func() any { return new(termList) }}

func newTermList() *termList {
	l := termLists.Get().(*termList)
	l.names, l.ids, l.totals, l.powers, l.ends, l.degree = l.names[:0], nil, l.totals[:0], l.powers[:0], l.ends[:0], 0
	l.nums.clear()
	l.dens.clear()
	return l
}

func (l *termList) release() { termLists.Put(l) }

func (l *termList) id(name string) int {
	// Names mostly come in the same order.
	if n := len(l.powers); n > 0 {
		if next := l.powers[n-1].id + 1; next < len(l.names) && l.names[next] == name {
			return next
		}
	}
	if l.ids == nil {
		if id := slices.Index(l.names, name); id >= 0 {
			return id
		}
	} else if id, ok := l.ids[name]; ok {
		return id
	}
	if plain := plainName(name); plain != name {
		return l.id(plain)
	}
	if l.names, l.totals = append(l.names, name), append(l.totals, 0); len(l.names) > fewTerms {
		if l.ids == nil {
			l.ids = map[string]int{}
		}
		for id := len(l.ids); id < len(l.names); id++ {
			l.ids[l.names[id]] = id
		}
	}
	return len(l.names) - 1
}

// power multiplies the term at hand by a power.
func (l *termList) power(name string, e int) {
	id := l.id(name)
	l.totals[id] += e
	l.powers, l.degree = append(l.powers, namedPower{id, e}), max(l.degree, l.totals[id])
}

// endTerm follows a term's powers, numerator and denominator.
func (l *termList) endTerm() {
	start := 0
	if len(l.ends) > 0 {
		start = l.ends[len(l.ends)-1]
	}
	for _, p := range l.powers[start:] {
		l.totals[p.id] = 0
	}
	l.ends = append(l.ends, len(l.powers))
}

// sum adds the terms, or returns nil if they would take more than so many words.
// A limit also keeps their denominator well within MaxDigits.
func (l *termList) sum(limit int) *packed {
	n, shape := len(l.ends), newLayout(sortVars(slices.Clone(l.names)), l.degree)
	den := bigOne
	var x view
	var q, r big.Int
	for i, c := range l.dens.entries {
		if c == 1 || i > 0 && c == l.dens.entries[i-1] {
			continue
		}
		if q.QuoRem(den, x.of(&l.dens, c), &r); r.Sign() != 0 {
			den = new(big.Int).Set(lcm(den, x.of(&l.dens, c)))
		}
		if limit < math.MaxInt && (den.BitLen() > MaxDigits || n*len(den.Bits()) > limit) {
			return nil
		}
	}
	if n*(shape.words+1) > limit {
		return nil
	}
	p := newPacked(shape, n)
	p.exps, l.fields = p.exps[:n*p.words], l.fields[:0]
	for _, name := range l.names {
		v, _ := shape.index(name)
		l.fields = append(l.fields, shape.field(v))
	}
	start := 0
	for i, end := range l.ends {
		for _, power := range l.powers[start:end] {
			l.fields[power.id].add(p.monomial(i), power.exp)
		}
		start = end
	}
	if isOne(den) {
		p.coefs = integers{append(p.coefs.entries, l.nums.entries...), append([]big.Word(nil), l.nums.limbs...)}
		return p.sorted().canonical()
	}
	var product big.Int
	for i, c := range l.nums.entries {
		q.QuoRem(den, x.of(&l.dens, l.dens.entries[i]), &r)
		p.coefs.push(product.Mul(&q, x.of(&l.nums, c)))
	}
	p.den = den
	return p.sorted().canonical()
}

// sorted returns the sum of p's terms, which may be in any order, or 0.
func (p *packed) sorted() *packed {
	if _, err := unionOfDecreasing(p.exps, p.words); err == nil && !slices.Contains(p.coefs.entries, 0) {
		return p
	}
	w := newWorkspace()
	defer w.release()
	w.exps = zeroed(w.exps, 2*p.words)
	t, m := &w.table, w.exps[p.words:]
	t.headings, t.batch = headings{p.words, p.exps, w.exps[:p.words]}, slices.Grow(t.batch[:0], p.len())
	for i := range p.len() {
		t.batch = append(t.batch, pair{p.exps[i*p.words], uint32(i), 0})
	}
	t.sort(t.batch, 0)
	out := newPacked(p.layout, p.len())
	out.den, out.coefs.limbs = p.den, reserve(out.coefs.limbs, len(p.coefs.limbs))
	for rest := t.batch; len(rest) > 0; {
		run := t.run(m, rest)
		if rest = rest[len(run):]; len(run) > 1 {
			for _, at := range run {
				w.sum.add(&p.coefs, p.coefs.entries[at.row])
			}
			w.sum.flush(out, m)
		} else if c := p.coefs.entries[run[0].row]; c != 0 {
			out.pushMonomial(m)
			out.coefs.pushEntry(&p.coefs, c)
		}
	}
	return out
}
