package dense

// Hensel's lifting, a digit at a time.
//
// Write integer polynomials in base p, as A = Σ Aₖ·pᵏ with small digits Aₖ. If
// A·B = G modulo pᵏ, the next digits solve Aₖ·B₀ + A₀·Bₖ = Gₖ − (carry + the other
// products AᵢBⱼ with i + j = k) modulo p. A binary tree of such splittings lifts
// any number of factors, and can be taken further at any time.

import (
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modp"
)

// A Lifting holds monic factors of f/lc(f) modulo a power of a small prime.
type Lifting struct {
	Modulus *big.Int

	ring   *Ring
	f      []*big.Int
	root   *node
	leaves []*node
}

// A node is a monic product of factors. Its later digits lack the leading term.
type node struct {
	digits [][]float64
	a, b   *node

	transform modp.Transform
	values    [2][][]float64 // of the digits of a and b
	modulus   *modulus       // a's first digit
	inverse   []float64      // of b's, modulo that
	over      []float64      // the reciprocal of a's, to the length of b's
	carry     []float64      // integers
}

// NewLifting starts from the coprime monic factors of f modulo p.
func (r *Ring) NewLifting(f []*big.Int, factors [][]float64) (l *Lifting, err error) {
	l = &Lifting{Modulus: big.NewInt(1), ring: r, f: f}
	for _, g := range factors {
		l.leaves = append(l.leaves, &node{digits: [][]float64{g}})
	}
	// Joining the lowest degrees first keeps the highest near the root.
	nodes := slices.Clone(l.leaves)
	for len(nodes) > 1 {
		slices.SortStableFunc(nodes, func(a, b *node) int { return len(a.digits[0]) - len(b.digits[0]) })
		a, b := nodes[0].digits[0], nodes[1].digits[0]
		n := &node{digits: [][]float64{r.Product(a, b)}, a: nodes[0], b: nodes[1], modulus: r.modulus(a)}
		n.transform = r.Fourier.Transform(len(n.digits[0]))
		n.carry = make([]float64, len(n.digits[0]))
		if len(a) > minFastRemainder {
			n.over = r.reciprocal(a, len(b)-1)
		}
		if n.inverse, err = r.InverseModulo(b, a); err != nil {
			return nil, err
		}
		nodes = append(nodes[2:], n)
	}
	l.root = nodes[0]
	return l, nil
}

// maxDigits bounds those of all coefficients, each of which takes some hundred bytes.
const maxDigits = 1 << 22

// Extend makes the modulus at least so many bits long.
func (l *Lifting) Extend(bits int) error {
	p, digits := big.NewInt(int64(l.ring.Field)), len(l.root.values[0])
	for ; l.Modulus.BitLen() < bits; digits++ {
		l.Modulus.Mul(l.Modulus, p)
	}
	n := len(l.f) - 1
	if n*digits > maxDigits {
		return job.Limit("the factors would need more than the limit of %d digits modulo %d", maxDigits, p)
	}
	if err := l.ring.Spend(n * digits * digits / 4); err != nil {
		return err
	}
	for len(l.root.digits) < digits {
		l.root.digits = append(l.root.digits, make([]float64, n))
	}
	// The root's digits are those of f/lc(f), taken a word's worth at a time.
	over, radix := new(big.Int).ModInverse(l.f[n], l.Modulus), int64(l.ring.Field)
	perWord := 1
	for ; radix < (1<<62)/p.Int64(); perWord++ {
		radix *= p.Int64()
	}
	var c, rest big.Int
	bigRadix := big.NewInt(radix)
	for i := range n {
		c.Mod(c.Mul(l.f[i], over), l.Modulus)
		var word int64
		for k, digit := range l.root.digits {
			if k%perWord == 0 {
				c.QuoRem(&c, bigRadix, &rest)
				word += rest.Int64()
			}
			digit[i] = l.ring.Float(uint64(word % p.Int64()))
			word = (word - int64(digit[i])) / p.Int64()
		}
	}
	return l.ring.lift(l.root)
}

// lift gives n's descendants as many digits as it has.
func (r *Ring) lift(n *node) error {
	if n.a == nil {
		return nil
	}
	t, a, b := &n.transform, n.a.digits[0], n.b.digits[0]
	x, e, length := make([]float64, t.Points, t.Size), make([]float64, len(n.carry)), len(n.carry)-1
	p, low, batch := float64(r.Field), make([]float64, len(n.carry)), max(1, int(MaxSmallPrime(len(a))/uint64(r.Field)))
	// add brings in the products AᵢBⱼ with i + j = k, for i in a range. The sum is
	// kept as low + p·carry.
	add := func(k, from, to, stride int) {
		for i := from; i <= to; {
			clear(x)
			for count := 0; i <= to && count < batch*batch; i, count = i+stride, count+1 {
				r.Fourier.AddScaled(x, n.values[0][i], n.values[1][k-i])
			}
			for j, c := range t.Backward(x)[:length] {
				sum := low[j] + c
				low[j] = r.Balance(sum)
				n.carry[j] += (sum - low[j]) / p
			}
		}
	}
	for k := len(n.values[0]); k < len(n.digits); k++ {
		for j, c := range n.digits[k][:length] {
			sum := n.carry[j] - c
			low[j] = r.Balance(sum)
			n.carry[j] = (sum - low[j]) / p
		}
		if k > 0 {
			add(k, 1, k-1, 1)
			r.Scale(e[:length], low, []float64{-1})
			_, rest := n.divide(r, slices.Clone(e[:length]))
			nextA := n.modulus.times(rest, n.inverse)
			nextB, _ := n.divide(r, r.minus(e[:length], r.Product(nextA, b)))
			n.a.digits = append(n.a.digits, append(nextA, make([]float64, len(a)-1-len(nextA))...))
			n.b.digits = append(n.b.digits, append(make([]float64, 0, len(b)), nextB...)[:len(b)-1])
		}
		n.values[0], n.values[1] = append(n.values[0], values(t, n.a.digits[k])), append(n.values[1], values(t, n.b.digits[k]))
		add(k, 0, k, max(k, 1))
		if err := r.Spend(8*r.cost(len(a), len(b)) + k*(5+t.Points/6)); err != nil {
			return err
		}
	}
	if err := r.lift(n.a); err != nil {
		return err
	}
	return r.lift(n.b)
}

// divide is Reduce by a's first digit, of a polynomial shorter than the node's.
func (n *node) divide(r *Ring, f []float64) (quotient, remainder []float64) {
	a := n.a.digits[0]
	if n.over == nil || len(f) < len(a) {
		return r.Reduce(f, a)
	}
	return r.reduceBy(f, a, n.over)
}

// Factor returns the i-th factor, with coefficients less than the modulus in size.
func (l *Lifting) Factor(i int) []*big.Int {
	digits, p := l.leaves[i].digits, int64(l.ring.Field)
	f := make([]*big.Int, len(digits[0]))
	var t big.Int
	for j := range len(f) - 1 {
		c, word, scale := new(big.Int), int64(0), int64(1)
		for k, digit := range slices.Backward(digits) {
			if word, scale = word*p+int64(digit[j]), scale*p; k == 0 || scale > (1<<62)/p {
				c.Mul(c, t.SetInt64(scale))
				c.Add(c, t.SetInt64(word))
				word, scale = 0, 1
			}
		}
		f[j] = c
	}
	f[len(f)-1] = big.NewInt(1)
	return f
}
