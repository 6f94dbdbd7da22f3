package poly

// G = gcd(a, b) from its images modulo primes.
//
// Choose a main variable x. Fixing the others gives G only up to a factor, so the
// polynomial that is interpolated is H = G·Γ/lc(G), whose leading coefficient in
// x is the known Γ = gcd(lc(a), lc(b)). The first prime finds its monomials, and
// later ones only their coefficients.

import (
	"cmp"
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly/internal/dense"
)

type gcdSearch struct {
	*algebra
	layout
	a, b   *operand
	first  int   // of the primes
	bounds []int // on G's degrees

	// What boundDegrees leaves for the first prime:
	scale  []float64
	images [2]sketch
	axis   []float64 // the gcd along the last variable
}

// imagesModulo reduces a and b, with their variables multiplied by a new random
// point. From then on, 1 is a random value for any of them.
func (g *gcdSearch) imagesModulo(r dense.Ring) {
	if g.scale = dense.Unit; len(g.vars) > 1 {
		g.scale = g.point(len(g.vars), r.Floats)
	}
	g.images = [2]sketch{g.a.sketchAt(g.scale, r.Floats), g.b.sketchAt(g.scale, r.Floats)}
}

func (g *gcdSearch) boundDegrees() error {
	r := g.ring(g.first)
	g.imagesModulo(r)
	g.bounds = make([]int, len(g.vars))
	for v := range g.bounds {
		m, n := g.a.degrees[v], g.b.degrees[v]
		if min(m, n) == 0 {
			continue
		}
		if max(m, n) > MaxGCDDegree {
			return job.Limit("the degree in %s is %d, and the limit for a greatest common divisor is %d", g.vars[v], max(m, n), MaxGCDDegree)
		}
		if err := g.findAxis(r, v); err != nil {
			return err
		}
		g.bounds[v] = len(g.axis) - 1
	}
	return g.spend((g.a.len() + g.b.len()) * 4)
}

// findAxis finds the gcd of the images with 1 for every variable but v.
func (g *gcdSearch) findAxis(r dense.Ring, v int) (err error) {
	f := g.field(v)
	g.axis, err = gcdOfImages(r, g.sumRows(g.images[0], f, g.a.degrees[v], r.Floats), g.sumRows(g.images[1], f, g.b.degrees[v], r.Floats))
	return cmp.Or(err, g.spend(g.a.len()+g.b.len()))
}

// gcdOfImages is unlucky if either has lost its leading coefficient.
func gcdOfImages(r dense.Ring, a, b []float64) ([]float64, error) {
	if len(r.Trim(a)) < len(a) || len(r.Trim(b)) < len(b) {
		return nil, dense.ErrUnlucky
	}
	return r.GCD(a, b)
}

// interpolate returns G, which has every variable.
func (g *gcdSearch) interpolate() (gcd *packed, err error) {
	if len(g.vars) == 1 {
		return g.inOneVariable()
	}
	x := g.chooseMain()
	leadA, leadB := g.a.lead(x), g.b.lead(x)
	common, err := g.gcd(leadA, leadB)
	if err != nil {
		return nil, err
	}
	gamma := newOperand(common, g.layout)
	gamma.coefs = common.coefs.times(leadA.coefs.gcd(leadB.coefs.gcd(new(big.Int))))
	box := blackBox{algebra: g.algebra, layout: g.layout, x: x, y: -1, bounds: make([]int, len(g.vars)), frame: frame{g.bounds[x] + 1, 1}}
	maxBits := g.a.factorBits() + gamma.factorBits()
	for v, bound := range g.bounds {
		box.bounds[v] = min(bound+gamma.degrees[v], g.a.degrees[v], g.b.degrees[v])
	}
	box.bounds[x] = 0
	box.find = func(r dense.Ring, in [][]float64) ([]float64, error) {
		h, err := gcdOfImages(r, in[0], in[1])
		if err != nil || r.Degree(h) != g.bounds[x] {
			return nil, cmp.Or(err, dense.ErrUnlucky)
		}
		r.Scale(h, h, in[2])
		return h, nil
	}
	var h sketch
	err = g.remainder(g.layout, g.first, maxBits, func(r dense.Ring) (_ sketch, err error) {
		if h.exps != nil {
			g.imagesModulo(r)
		}
		m, n, lead := g.a.degrees[x]+1, g.b.degrees[x]+1, gamma.sketchAt(g.scale, r.Floats)
		r.Scale(lead.values, lead.values, []float64{r.Float(r.Pow(r.Residue(g.scale[x]), uint64(g.bounds[x])))})
		box.ring, box.inputs = r, []input{{g.images[0], frame{m, 1}}, {g.images[1], frame{n, 1}}, {lead, frame{1, 1}}}
		if h.exps != nil {
			h.values, err = box.refill(h.exps)
		} else {
			h, err = box.discover(20 + (m+n)*(m+n-2*g.bounds[x])/10)
		}
		if err == nil {
			h, err = g.unscale(h, g.scale, r.Floats)
		}
		return h, err
	}, func(h *packed) (err error) {
		gcd, err = g.confirm(h.canonical().primitive(), x)
		return err
	})
	return gcd, err
}

// inOneVariable is interpolate with nothing to interpolate.
func (g *gcdSearch) inOneVariable() (gcd *packed, err error) {
	gamma, exps := new(big.Int).GCD(nil, nil, g.a.coef(0).Num(), g.b.coef(0).Num()), make([]uint64, len(g.axis))
	for i := range exps {
		g.field(0).add(exps[i:], len(exps)-1-i)
	}
	err = g.remainder(g.layout, g.first, g.a.factorBits()+gamma.BitLen(), func(r dense.Ring) (sketch, error) {
		if g.axis == nil {
			g.imagesModulo(r)
			if err := g.findAxis(r, 0); err != nil || len(g.axis) != len(exps) {
				return sketch{}, cmp.Or(err, dense.ErrUnlucky)
			}
		}
		h := sketch{exps, g.axis}
		r.Scale(h.values, h.values, []float64{residue(gamma, r.Floats)})
		slices.Reverse(h.values)
		g.axis = nil
		return h, nil
	}, func(h *packed) (err error) {
		gcd, err = g.confirm(h.canonical().primitive(), 0)
		return err
	})
	return gcd, err
}

// factorBits bounds the length of the coefficients of a's divisors (Gelfond).
func (a *operand) factorBits() int {
	sum := a.coefs.bitLen() + 32
	for _, d := range a.degrees {
		sum += d
	}
	return sum
}

// lead returns the leading coefficient in a variable.
func (a *operand) lead(v int) *packed {
	return wrap(a.original).Coefficient(a.vars[v], a.degrees[v]).packed()
}

// countTerms counts those with a given power of a variable.
func (p *packed) countTerms(v, e int) (count int) {
	f := p.field(v)
	mask, want := f.mask<<f.shift, uint64(e)<<f.shift
	for i := f.word; i < len(p.exps); i += p.words {
		if p.exps[i]&mask == want {
			count++
		}
	}
	return count
}

// chooseMain takes the variable with the shortest leading coefficient, which
// keeps Γ small, and of those the highest degree, which keeps the rows short.
func (g *gcdSearch) chooseMain() (x int) {
	shortest := g.a.len()
	for v, bound := range g.bounds {
		if shortest == 1 && bound <= g.bounds[x] && v > 0 {
			continue
		}
		length := min(g.a.countTerms(v, g.a.degrees[v]), g.b.countTerms(v, g.b.degrees[v]))
		if length < shortest || length == shortest && bound > g.bounds[x] {
			x, shortest = v, length
		}
	}
	return x
}

// confirm turns a guess at H into G, or returns ErrNotDivisible. A common
// divisor that meets the bound in x lacks at most a factor free of x.
func (g *gcdSearch) confirm(h *packed, x int) (_ *packed, err error) {
	degrees := h.degrees(g.vars)
	if degrees[x] != g.bounds[x] {
		return nil, dense.ErrUnlucky
	}
	if !slices.Equal(degrees, g.bounds) {
		if _, h, err = g.content(h, g.vars[x]); err != nil {
			return nil, err
		}
		degrees = h.degrees(g.vars)
	}
	var cofactors [2]*packed
	for i, f := range []*operand{g.a, g.b} {
		if cofactors[i], err = div(g.work, f.original, h); err != nil {
			return nil, err
		}
		g.recent[i].dividend, g.recent[i].divisor, g.recent[i].quotient = f.original, h, cofactors[i]
	}
	if slices.Equal(degrees, g.bounds) {
		return h, nil
	}
	lacking := zero
	for _, cofactor := range cofactors {
		content, _, err := g.content(cofactor.primitive(), g.vars[x])
		if err == nil {
			lacking, err = g.gcd(lacking, content)
		}
		if err != nil {
			return nil, err
		}
	}
	return mul(g.work, h, lacking)
}

// content writes a primitive p as the gcd of its coefficients in a variable, times the rest.
func (s *algebra) content(p *packed, name string) (content, rest *packed, err error) {
	v, ok := p.index(name)
	if !ok {
		return p, one, nil
	}
	// Powers that share a count only make the order less apt.
	f, counts, powers := p.field(v), [256]int{}, map[int]bool{}
	for i := 0; i < len(p.exps); i += p.words {
		e := f.get(p.exps[i:])
		if counts[uint8(e)]++; counts[uint8(e)] == 1 || p.width > 8 {
			powers[e] = true
		}
	}
	if slices.Contains(counts[:], 1) { // the content divides that one term
		if rest, _ := p.withoutMonomial(p.layout); rest == p {
			return one, p, nil
		}
	}
	// The gcd of the shortest two mostly divides the rest.
	content = zero
	for k, e := range slices.SortedFunc(maps.Keys(powers), func(a, b int) int { return cmp.Or(counts[uint8(a)]-counts[uint8(b)], a-b) }) {
		before := content
		if content, err = s.gcd(content, wrap(p).Coefficient(name, e).packed()); err != nil || content.isConstant() {
			return one, p, err
		}
		if k == 1 || k > 1 && !content.equal(before) || len(powers) == 1 {
			if rest, err = div(s.work, p, content); !errors.Is(err, ErrNotDivisible) {
				return content, rest, err
			}
		}
	}
	return content, rest, err
}
