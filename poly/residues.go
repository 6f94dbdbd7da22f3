package poly

// Arithmetic modulo a prime, for gcd.go and zippel.go. A polynomial in one
// variable is a slice of residues, the constant term first.

import (
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

type prime uint64

func (p prime) mul(a, b uint64) uint64 { return modp.Field(p).Mul(a, b) }
func (p prime) inv(a uint64) uint64    { return modp.Field(p).Inv(a) }
func (p prime) add(a, b uint64) uint64 { return min(a+b, a+b-uint64(p)) }
func (p prime) sub(a, b uint64) uint64 { return min(a-b, a-b+uint64(p)) }

// A multiplier is a residue with ⌊2⁶⁴·value/p⌋, which spares each product by it
// a division (Shoup).
type multiplier struct{ value, quotient uint64 }

func (p prime) multiplier(value uint64) multiplier {
	quotient, _ := bits.Div64(value, 0, uint64(p))
	return multiplier{value, quotient}
}

func (p prime) mulBy(a uint64, m multiplier) uint64 {
	q, _ := bits.Mul64(a, m.quotient)
	return p.add(a*m.value-q*uint64(p), 0)
}

func (p prime) pow(a uint64, e int) uint64 {
	power := uint64(1)
	for ; e > 0; e, a = e/2, p.mul(a, a) {
		if e%2 == 1 {
			power = p.mul(power, a)
		}
	}
	return power
}

// residues reduces a list of integers.
func (p prime) residues(s *integers) []uint64 {
	out := make([]uint64, len(s.entries))
	for i, c := range s.entries {
		if isInline(c) {
			out[i] = magnitude(c) % uint64(p)
		} else {
			for _, w := range slices.Backward(s.words(c)) {
				_, out[i] = bits.Div64(out[i], uint64(w), uint64(p))
			}
		}
		if c < 0 {
			out[i] = p.sub(0, out[i])
		}
	}
	return out
}

// gcd returns the monic gcd of f and g, which it overwrites. They are images,
// so a leading coefficient of zero is bad luck.
func (p prime) gcd(work *meter, f, g []uint64) ([]uint64, error) {
	if f[len(f)-1] == 0 || g[len(g)-1] == 0 {
		return nil, errUnlucky
	}
	for len(g) > 0 {
		p.scale(g, p.inv(g[len(g)-1]))
		for len(f) >= len(g) {
			lead, top := p.multiplier(f[len(f)-1]), f[len(f)-len(g):]
			for i, c := range g {
				top[i] = p.sub(top[i], p.mulBy(c, lead))
			}
			for len(f) > 0 && f[len(f)-1] == 0 {
				f = f[:len(f)-1]
			}
			if err := work.spend(len(g)); err != nil {
				return nil, err
			}
		}
		f, g = g, f
	}
	return f, nil
}

func (p prime) scale(f []uint64, k uint64) {
	for i, c := range f {
		f[i] = p.mul(c, k)
	}
}

// timesLinear returns f·(z − root), in f's place.
func (p prime) timesLinear(f []uint64, root uint64) []uint64 {
	f, by := append(f, 0), p.multiplier(root)
	for i := len(f) - 1; i > 0; i-- {
		f[i] = p.sub(f[i-1], p.mulBy(f[i], by))
	}
	f[0] = p.sub(0, p.mul(f[0], root))
	return f
}

func (p prime) eval(f []uint64, z uint64) (value uint64) {
	for _, c := range slices.Backward(f) {
		value = p.add(p.mul(value, z), c)
	}
	return value
}

// solvePowerSums finds the c with Σᵢ cᵢ·nodesᵢ^(t+1) = sums[t], for every t up to
// len(nodes); the last equation is a check. With M = Π(z − nodesᵢ) and
// Qᵢ = M/(z − nodesᵢ), weighting the equations by Qᵢ's coefficients leaves only
// cᵢ·nodesᵢ·Qᵢ(nodesᵢ).
func (p prime) solvePowerSums(work *meter, nodes, sums []uint64) ([]uint64, error) {
	n, master := len(nodes), []uint64{1}
	for _, node := range nodes {
		master = p.timesLinear(master, node)
	}
	var check uint64
	for t, m := range master {
		check = p.add(check, p.mul(m, sums[t]))
	}
	if check != 0 {
		return nil, errUnlucky
	}
	c := make([]uint64, n)
	for i, node := range nodes {
		var q, weighted, atNode uint64
		by := p.multiplier(node)
		for t := n - 1; t >= 0; t-- {
			q = p.add(p.mulBy(q, by), master[t+1])
			weighted, atNode = p.add(weighted, p.mul(q, sums[t])), p.mulBy(p.add(atNode, q), by)
		}
		if atNode == 0 {
			return nil, errUnlucky
		}
		c[i] = p.mul(weighted, p.inv(atNode))
		if err := work.spend(n); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// An operand is a polynomial in the layout of a gcd problem.
type operand struct {
	packed
	original *packed
	degrees  []int
}

func newOperand(p *packed, l layout) *operand { return &operand{p.in(l), p, p.degrees(l.vars)} }

// timesMonomials multiplies each of values by a monomial's value at a point.
func (l *layout) timesMonomials(values, exps, point []uint64, p prime) []uint64 {
	const tabled = 1 << 12 // higher powers are rare, and are computed each time
	powers := make([][]uint64, len(point))
	for i := range values {
		for v, e := range l.powers(exps[i*l.words : (i+1)*l.words]) {
			switch {
			case point[v] == 1:
			case e >= tabled:
				values[i] = p.mul(values[i], p.pow(point[v], e))
			default:
				if powers[v] == nil {
					powers[v] = []uint64{1}
				}
				for k := len(powers[v]); k <= e; k++ {
					powers[v] = append(powers[v], p.mul(powers[v][k-1], point[v]))
				}
				values[i] = p.mul(values[i], powers[v][e])
			}
		}
	}
	return values
}

// axisImages returns, for each wanted variable, the polynomial in z got by
// multiplying that coordinate of the point by z.
func (a *operand) axisImages(point []uint64, wanted []bool, p prime) [][]uint64 {
	images := make([][]uint64, len(point))
	for v := range images {
		if wanted[v] {
			images[v] = make([]uint64, a.degrees[v]+1)
		}
	}
	var total uint64
	for i, value := range a.timesMonomials(p.residues(&a.coefs), a.exps, point, p) {
		total = p.add(total, value)
		for v, e := range a.powers(a.monomial(i)) {
			if image := images[v]; image != nil {
				image[e], image[0] = p.add(image[e], value), p.sub(image[0], value)
			}
		}
	}
	for _, image := range images {
		if image != nil {
			image[0] = p.add(image[0], total)
		}
	}
	return images
}
