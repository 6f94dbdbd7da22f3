package poly

// Factors in one variable at low degree, in single words.

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// Up to these, a root is found far sooner than by factorone.go. Lifting reaches 2⁵⁷.
const maxRootDegree, maxRootBits = 12, 50

// byRoots tries a primitive p, with a constant term, modulo small primes. It returns
// a linear factor and the rest; or p alone, if its degree is below 6 and the primes
// rule out factors of degree 1 and 2; or else nil.
func (p *packed) byRoots() []*packed {
	degree := p.field(0).get(p.exps)
	lift := degree <= maxRootDegree && p.coefs.bitLen() <= maxRootBits
	linear, quadratic := degree > 1, degree > 3 // whether it may have such a factor
	var room [1]big.Word
	for _, q := range []modp.Field{2, 3, 5, 7, 11, 13, 17, 19, 23} {
		if !linear && !quadratic || degree > 5 && !lift {
			break
		}
		var list [maxRootDegree + 1]uint64
		for i, c := range p.coefs.entries {
			list[p.field(0).get(p.exps[i:])] = q.Reduce(c < 0, p.coefs.magnitude(c, &room))
		}
		if list[degree] == 0 {
			continue
		}
		roots, simple := 0, 0
		for x := range uint64(q) {
			var value, slope uint64 // 23¹³ fits
			for _, c := range slices.Backward(list[:degree+1]) {
				value, slope = value*x+c, slope*x+value
			}
			if value%uint64(q) != 0 {
				continue
			}
			if roots++; lift && slope%uint64(q) != 0 {
				if parts := p.liftRoot(q, x, q.Inv(slope%uint64(q))); parts != nil {
					return parts
				}
				simple++
			}
		}
		linear, lift = linear && simple < roots, lift && simple < roots
		quadratic = quadratic && (degree > 5 || roots > 1 || hasQuadraticFactor(list[:degree+1], uint64(q)))
	}
	if linear || quadratic {
		return nil
	}
	return []*packed{p}
}

// hasQuadraticFactor tries every x² − b·x − c modulo q.
func hasQuadraticFactor(list []uint64, q uint64) bool {
	for b := range q {
		for c := range q {
			var high, low uint64
			for _, k := range slices.Backward(list) {
				high, low = high*b+low, high*c+k
			}
			if high%q == 0 && low%q == 0 {
				return true
			}
		}
	}
	return false
}

// liftRoot splits p just if a simple root x modulo q comes from a rational one. It
// refines x, and the inverse of the slope there, by Newton's method.
func (p *packed) liftRoot(q modp.Field, x, inverse uint64) []*packed {
	m, digits := q, 1
	for ; m < 1<<57; digits++ {
		m *= q
	}
	var list [maxRootDegree + 1]uint64
	for i, c := range p.coefs.entries {
		list[p.field(0).get(p.exps[i:])] = uint64(c + int64(m)&(c>>63))
	}
	for range bits.Len(uint(digits - 1)) {
		var value, slope uint64
		for _, c := range slices.Backward(list[:p.field(0).get(p.exps)+1]) {
			value, slope = m.Add(m.Mul(value, x), c), m.Add(m.Mul(slope, x), value)
		}
		inverse = m.Mul(inverse, m.Sub(2, m.Mul(inverse, slope)))
		x = m.Sub(x, m.Mul(value, inverse))
	}
	// The leading coefficient times a rational root is a short integer.
	a := p.coefs.entries[0]
	b := int64(m.Mul(x, uint64(a)))
	if b -= int64(m) * int64(bit(b > int64(m/2))); b == 0 || magnitude(b)>>(p.coefs.bitLen()+1) > 0 {
		return nil
	}
	common, linear := int64(gcd64(uint64(a), magnitude(b))), newPacked(newLayout(p.vars, 1), 2)
	linear.exps, linear.coefs.entries = append(linear.exps, 1<<63, 0), append(linear.coefs.entries, a/common, -b/common)
	rest, err := div(nil, p, linear)
	if err != nil {
		return nil
	}
	return []*packed{linear, rest}
}
