package poly

// The commonest problem has one variable and short coefficients. A short prime
// then makes Euclid's algorithm several times as quick, and is often enough to
// read off the divisor.

import (
	"math"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/poly/internal/dense"
)

// maxShortDegree is about where halving, which needs a long prime, catches up.
const maxShortDegree = 8192

// shortList returns p's coefficients, the constant first, if they are residues of every long prime.
func (p *packed) shortList() []float64 {
	x := p.field(0)
	if len(p.vars) > 1 || x.get(p.exps) > maxShortDegree || p.coefs.bitLen() > modp.FastBits-2 {
		return nil
	}
	list := make([]float64, x.get(p.exps)+1)
	for i, c := range p.coefs.entries {
		list[x.get(p.exps[i:])] = float64(c)
	}
	return list
}

// shortGCD returns the gcd of a and b, or nil if it cannot tell.
func (s *algebra) shortGCD(a, b *packed) (*packed, error) {
	if len(a.vars) > 1 || !slices.Equal(a.vars, b.vars) || a.coefs.entries[0]%modp.ShortPrime == 0 || b.coefs.entries[0]%modp.ShortPrime == 0 {
		return nil, nil
	}
	gamma := gcd64(magnitude(a.coefs.entries[0]), magnitude(b.coefs.entries[0]))
	f, g := a.shortList(), b.shortList()
	if f == nil || g == nil || gamma > modp.ShortPrime/2 {
		return nil, nil
	}
	r, room := dense.NewShortRing(s.spend), make([]float64, len(f)+len(g))
	r.Scale(room[:len(f)], f, dense.Unit)
	r.Scale(room[len(f):], g, dense.Unit)
	h, err := r.GCD(room[:len(f):len(f)], room[len(f):])
	if err != nil || len(h) == 1 {
		return one, err
	}
	r.Scale(h, h, []float64{float64(gamma)})
	for _, c := range h {
		if gamma > 1 {
			gamma = gcd64(magnitude(int64(c)), gamma)
		}
	}
	out := newPacked(newLayout(a.vars, len(h)-1), len(h))
	x := out.field(0)
	for e := len(h) - 1; e >= 0; e-- {
		if h[e] /= float64(gamma); h[e] != 0 {
			out.exps, out.coefs.entries = append(out.exps, uint64(e)<<x.shift), append(out.coefs.entries, int64(h[e]))
		}
	}
	// No common divisor has a higher degree. A division modulo a long prime is exact
	// if the sums in quotient times divisor cannot reach it.
	r, size := s.ring(0), squareSum(h)
	over := []float64{r.Inverse(h[len(h)-1])}
	r.Scale(h, h, over)
	for _, list := range [][]float64{f, g} {
		quotient, remainder := r.Reduce(list, h)
		if r.Scale(quotient, quotient, over); len(remainder) > 0 || squareSum(quotient)*size > math.Ldexp(1, 2*(modp.FastBits-3)) {
			return nil, nil
		}
	}
	return out, nil
}

func squareSum(x []float64) (sum float64) {
	for _, c := range x {
		sum += c * c
	}
	return sum
}
