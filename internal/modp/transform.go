package modp

// The transform, as a tree of remainders.
//
// Node j holds a polynomial modulo xⁿ − wⱼ², as a + b·x^(n/2). Its children, 2j
// and 2j + 1, hold a + wⱼ·b and a − wⱼ·b: the remainders modulo x^(n/2) ∓ wⱼ. The
// root is node 0 with w₀ = 1, and the leaves are values at the n-th roots of
// unity, in an order that does not matter to a product.
//
// A product of length m needs only m values. So the transform is truncated (van
// der Hoeven, 2004): it visits only the nodes above the first m leaves, and its
// time does not double as m passes a power of two.

import "math/bits"

type transform struct {
	modulus
	roots, inverses []float64 // wⱼ and 1/wⱼ
	half            float64
}

const (
	// minPoints is the smallest block that the vector loops take.
	minPoints = 16
	// A block of cachedPoints, with its roots, fits the first cache.
	cachedPoints = 1 << 11
)

// points returns the size of the tree for m values, and m rounded up.
func points(m int) (n, rounded int) {
	n = max(minPoints, 1<<bits.Len(uint(m-1)))
	step := max(minPoints, n/32)
	return n, (m + step - 1) &^ (step - 1)
}

// forward turns the coefficients at a node into its first m values.
func (t *transform) forward(x []float64, node, m int) {
	n, h := len(x), len(x)/2
	switch {
	case m == 0:
	case m <= h:
		t.addScaled(x[:h], x, x[h:], t.roots[node])
		t.forward(x[:h], 2*node, m)
	case m < n || bits.Len(uint(n))%2 == 0:
		t.forward2(x[:h], x[h:], t.roots[node])
		t.forward(x[:h], 2*node, h)
		t.forward(x[h:], 2*node+1, m-h)
	case n > cachedPoints:
		t.forward4(x, t.roots, node, n/4)
		for i := range 4 {
			t.forward(x[i*n/4:(i+1)*n/4], 4*node+i, n/4)
		}
	default:
		for quarter := n / 4; quarter > 0; quarter, node = quarter/4, 4*node {
			t.forward4(x, t.roots, node, quarter)
		}
	}
}

// forwardPadded is forward for so many coefficients, whatever follows them. While
// they fit a child, both children hold the same.
func (t *transform) forwardPadded(x []float64, node, m, length int) {
	h := len(x) / 2
	if length > h || h < cachedPoints/8 {
		clear(x[length:])
		t.forward(x, node, m)
		return
	}
	if m > h {
		copy(x[h:], x[:length])
		t.forwardPadded(x[h:], 2*node+1, m-h, length)
	}
	t.forwardPadded(x[:h], 2*node, min(m, h), length)
}

// backward finds len(x) times the coefficients at a node. It is given the first
// m values, followed by the rest of its own result.
func (t *transform) backward(x []float64, node, m int) {
	n, h := len(x), len(x)/2
	switch {
	case m == 0:
	case m < h:
		t.addScaled(x[m:h], x[m:], x[h+m:], t.roots[node])
		t.scale(x[m:h], x[m:], t.half)
		t.backward(x[:h], 2*node, m)
		t.scale(x[:h], x, 2)
		t.addScaled(x[:h], x, x[h:], -t.roots[node])
	case m < n || bits.Len(uint(n))%2 == 0:
		t.backward(x[:h], 2*node, h)
		t.addScaled(x[m:], x[m-h:], x[m:], -t.roots[node])
		t.backward(x[h:], 2*node+1, m-h)
		t.backward2(x[:h], x[h:], t.inverses[node])
	case n > cachedPoints:
		for i := range 4 {
			t.backward(x[i*n/4:(i+1)*n/4], 4*node+i, n/4)
		}
		t.backward4(x, t.inverses, node, n/4)
	default:
		for quarter := 1; quarter < n; quarter *= 4 {
			t.backward4(x, t.inverses, node*(n/4/quarter), quarter)
		}
	}
}

// invert replaces each residue by its inverse, unless one is 0. It inverts only
// the product of all (Montgomery), and needs room as long as x.
func (p *prime) invert(x, room []float64) bool {
	if h := len(x) / 2; h > 0 && len(x)%8 == 0 {
		low, high, both := x[:h], x[h:], room[:h]
		if p.times(both, low, high); !p.invert(both, room[h:]) {
			return false
		}
		p.times(low, low, both)
		p.times(both, both, high)
		copy(high, low)
		copy(low, both)
		return true
	}
	product := 1.0
	for i, a := range x {
		room[i], product = product, p.mul(product, a)
	}
	r := int64(p.reduce(product))
	if r == 0 {
		return false
	}
	product = p.balanced(p.Inv(p.Signed(r)))
	for i := len(x) - 1; i >= 0; i-- {
		x[i], product = p.mul(product, room[i]), p.mul(product, x[i])
	}
	return true
}

// twist multiplies element i of x by gⁱ. It needs room of a power of two.
func (p *prime) twist(x, room []float64, g uint64) {
	room[0] = 1
	for n := 1; n < len(x); n, g = 2*n, p.Mul(g, g) {
		p.extend(room, n, g)
	}
	p.times(x, x, room)
}
