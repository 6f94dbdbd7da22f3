package poly

// Cyclotomic polynomials are irreducible (Gauss), yet split into many factors
// modulo every prime, so they are taken out before any other.

import (
	"errors"
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// takeCyclotomic divides a squarefree f in one variable by its cyclotomic factors.
// One that it misses is only left for the general method.
func (s *algebra) takeCyclotomic(f *packed) (factors []*packed, rest *packed, err error) {
	// They divide f's reverse too.
	list := f.coefficientList()
	slices.Reverse(list)
	symmetric, err := s.gcd(f, fromList(f.vars, list))
	if err != nil || symmetric.isConstant() {
		return nil, f, err
	}
	orders, err := s.likelyOrders(symmetric)
	if err != nil {
		return nil, nil, err
	}
	for _, n := range orders {
		factors = append(factors, cyclotomic(f.vars, n))
	}
	product, err := s.product(factors)
	if err != nil {
		return nil, nil, err
	}
	if rest, err = div(s.work, f, product); errors.Is(err, ErrNotDivisible) {
		return nil, f, nil
	}
	return factors, rest, err
}

// Below trustedDegree, floating point is so seldom wrong that a second test is not worth its time.
const trustedDegree = 16

// likelyOrders returns the n for which f seems to vanish at a root of unity of order n.
func (s *algebra) likelyOrders(f *packed) (orders []int, err error) {
	degree := f.field(0).get(f.exps)
	// n/φ(n) stays below 6 until n has nine prime factors, and passes 2·10⁸.
	totients := make([]int32, 6*degree+1)
	for n := range totients {
		totients[n] = int32(n)
	}
	coefs := make([]float64, f.len())
	var c view
	for i, entry := range f.coefs.entries {
		coefs[i], _ = c.of(&f.coefs, entry).Float64()
	}
	left := degree
	for n := 1; n < len(totients) && left > 0; n++ {
		if n > 1 && int(totients[n]) == n {
			for k := n; k < len(totients); k += n {
				totients[k] -= totients[k] / int32(n)
			}
		}
		if int(totients[n]) > left {
			continue
		}
		if err := s.spend(50 + 4*f.len()); err != nil {
			return nil, err
		}
		if f.mayVanish(coefs, n) && (degree < trustedDegree || f.vanishesAtRoot(n)) {
			orders, left = append(orders, n), left-int(totients[n])
		}
	}
	return orders, nil
}

// mayVanish is a quick test, in floating point, at a root of unity of order n.
func (p *packed) mayVanish(coefs []float64, n int) bool {
	var sum complex128
	x, gap, step, total := p.field(0), 0, complex(1, 0), 0.0
	for i, last := 0, x.get(p.exps); i < len(coefs); i++ {
		e := x.get(p.exps[i:])
		if last-e != gap {
			gap, step = last-e, cmplx.Rect(1, 2*math.Pi*float64((last-e)%n)/float64(n))
		}
		sum, total, last = sum*step+complex(coefs[i], 0), total+math.Abs(coefs[i]), e
	}
	return !(cmplx.Abs(sum) > 1e-9*total)
}

// vanishesAtRoot tests p at a root of unity of order n, modulo a prime.
func (p *packed) vanishesAtRoot(n int) bool {
	primes := primeDivisors(n)
	// Small numbers are enough, and nearly any that passes Fermat's test is prime.
	for q := modp.Field((1<<40)/(2*n)*(2*n) + 1); ; q += modp.Field(2 * n) {
		if q%3 == 0 || q%5 == 0 || q%7 == 0 {
			continue
		}
		f := modp.NewFloats(q)
		for g := uint64(2); g < 20; g++ {
			root := q.Pow(g, uint64(q-1)/uint64(n))
			if q.Pow(root, uint64(n)) != 1 {
				break
			}
			if !slices.ContainsFunc(primes, func(d int) bool { return q.Pow(root, uint64(n/d)) == 1 }) {
				return p.valueAt([]float64{f.Float(root)}, f) == 0
			}
		}
	}
}

func primeDivisors(n int) (primes []int) {
	for d := 2; n > 1; d++ {
		if d*d > n {
			d = n
		}
		if n%d == 0 {
			primes = append(primes, d)
		}
		for n%d == 0 {
			n /= d
		}
	}
	return primes
}

// cyclotomic returns Φₙ: the product of (1 − x^(n/d))^μ(d) over squarefree d, as a
// series. Up to [MaxFactorDegree] its coefficients are far below 2⁶³, so that what
// overflows on the way does no harm.
func cyclotomic(name []string, n int) *packed {
	primes, degree := primeDivisors(n), n
	for _, p := range primes {
		degree -= degree / p
	}
	series := make([]int64, degree+1)
	series[0] = 1
	for set := range uint(1) << len(primes) {
		k := n
		for i, p := range primes {
			if set>>i&1 == 1 {
				k /= p
			}
		}
		for i := k; i <= degree; i++ {
			if j := degree + k - i; bits.OnesCount(set)%2 == 0 {
				series[j] -= series[j-k]
			} else {
				series[i] += series[i-k]
			}
		}
	}
	out := newPacked(newLayout(name, degree), 0)
	for i, c := range series { // Φₙ is its own reverse, and Φ₁ is that of 1 − x
		if c != 0 {
			out.exps = append(out.exps, uint64(degree-i)<<out.field(0).shift)
			out.coefs.pushInt64(c)
		}
	}
	return out
}
