// Package dense is arithmetic on polynomials in one variable modulo a prime,
// for the greatest common divisors and factors of package poly.
//
//	ring.go    sums, products and remainders, of many polynomials at once
//	gcd.go     Euclid's algorithm, and its division into halves
//	factor.go  irreducible factors
//	lift.go    from factors modulo p to factors modulo its powers
//	series.go  from factors in one variable to factors in two
//
// A polynomial is a slice of [modp.Floats] elements, the constant term first,
// with no leading zero. Functions do not write to their arguments unless they say so.
package dense

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/polycheck/polycheck/internal/modp"
)

// ErrUnlucky means that a prime or a random point was a bad choice.
var ErrUnlucky = errors.New("unlucky prime or point")

// A Ring does the same steps to Width polynomials of one degree, which are
// interleaved: a coefficient is Width elements. That is 1, or a multiple of 4.
type Ring struct {
	*modp.Floats
	Width int
	// Spend hears of work done, in about nanoseconds, and may stop it.
	Spend func(steps int) error

	// Fourier does the long products. Its prime is the ring's own, unless that is small.
	Fourier *modp.Fourier
}

// NewRing returns the ring of width 1 over a field.
func NewRing(f *modp.Fourier, spend func(int) error) Ring { return Ring{&f.Floats, 1, spend, f} }

var firstFourier = sync.OnceValue(func() *modp.Fourier { return modp.NewFourier(0) })

// exactSum bounds the integers that come out of a transform as themselves.
const exactSum = 1 << (modp.FastBits - 2)

// NewSmallRing returns the ring of width 1 modulo p, for degrees up to
// any n with p ≤ MaxSmallPrime(n).
func NewSmallRing(p uint64, spend func(int) error) Ring {
	return Ring{modp.NewFloats(modp.Field(p)), 1, spend, firstFourier()}
}

var shortField = modp.NewFloats(modp.ShortPrime)

// NewShortRing returns the ring of width 1 modulo [modp.ShortPrime]. It has no
// transform, and is only for GCD.
func NewShortRing(spend func(int) error) Ring { return Ring{shortField, 1, spend, nil} }

// MaxSmallPrime is the largest p for which one transform multiplies residues of
// degree n as integers.
func MaxSmallPrime(n int) uint64 { return uint64(2 * math.Sqrt(exactSum/float64(n+1))) }

// Unit is the factor 1 in every lane.
var Unit = []float64{1}

// Degree returns f's degree, or −1 if it is 0.
func (r *Ring) Degree(f []float64) int {
	if r.Width == 1 {
		return len(f) - 1
	}
	return len(f)/r.Width - 1
}

func (r *Ring) lead(f []float64) []float64 { return f[len(f)-r.Width:] }

// Trim drops the leading coefficients that are 0 in every lane.
func (r *Ring) Trim(f []float64) []float64 {
	n := len(f)
	for n > 0 && f[n-1] == 0 {
		n--
	}
	if r.Width > 1 {
		n = (n + r.Width - 1) / r.Width * r.Width
	}
	return f[:n]
}

// minus returns a − b, in a's place if it has room.
func (r *Ring) minus(a, b []float64) []float64 {
	a = append(a, make([]float64, max(0, len(b)-len(a)))...)
	r.SubScaled(a, b, Unit)
	return r.Trim(a)
}

// The lengths from which a transform is quicker: see BenchmarkRing.
const (
	minFastProduct   = 24
	minFastRemainder = 64
)

// Product returns a·b.
func (r *Ring) Product(a, b []float64) []float64 {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	n := len(a) + len(b) - r.Width
	if r.Width > 1 || min(len(a), len(b)) < minFastProduct {
		z := make([]float64, n)
		r.AddProduct(z, a, b)
		return z
	}
	t := r.Fourier.Transform(n)
	x := values(&t, a)
	r.Fourier.Scale(x, x, values(&t, b))
	return r.coefficients(&t, x)[:n]
}

// AddProduct adds a·b to z, which is long enough.
func (r *Ring) AddProduct(z, a, b []float64) {
	if len(a) > len(b) {
		a, b = b, a
	}
	if r.Width == 1 && len(a) >= 2*minFastProduct {
		r.AddScaled(z, r.Product(a, b), Unit)
		return
	}
	for i := 0; i < len(a); i += r.Width {
		r.AddScaled(z[i:], b, a[i:i+r.Width])
	}
}

// values returns f at the points of a transform.
func values(t *modp.Transform, f []float64) []float64 { return valuesIn(make([]float64, t.Size), t, f) }

func valuesIn(room []float64, t *modp.Transform, f []float64) []float64 {
	clear(room[copy(room[:t.Size], f):t.Size])
	return t.Forward(room)
}

// coefficients undoes values, in x's place.
func (r *Ring) coefficients(t *modp.Transform, x []float64) []float64 {
	if x = t.Backward(x); r.Field != r.Fourier.Field {
		r.Scale(x, x, Unit)
	}
	return x
}

// MakeMonic divides f, in place, by its leading coefficient.
func (r *Ring) MakeMonic(f []float64) error {
	inverse := slices.Clone(r.lead(f))
	if !r.Invert(inverse) {
		return ErrUnlucky
	}
	r.Scale(f, f, inverse)
	return nil
}

// Reduce divides f, in place, by a monic polynomial.
func (r *Ring) Reduce(f, monic []float64) (quotient, remainder []float64) {
	w, n := r.Width, len(monic)-r.Width
	if len(f) <= n {
		return nil, r.Trim(f)
	}
	if k := len(f) - n; w == 1 && min(k, n) >= 8*minFastRemainder && r.Fourier != nil {
		return r.reduceBy(f, monic, r.reciprocal(monic, k))
	}
	for i := len(f) - w; i >= n; i -= w {
		if w > 1 || f[i] != 0 {
			r.SubScaled(f[i-n:], monic[:n], f[i:i+w])
		}
	}
	return f[n:], r.Trim(f[:n:n])
}

// reduceBy is Reduce, given a reciprocal at least as long as the quotient, which is not 0.
func (r *Ring) reduceBy(f, monic, reciprocal []float64) (quotient, remainder []float64) {
	n := len(monic) - 1
	quotient = r.Product(f[n:], reciprocal)[len(reciprocal)-1:]
	r.SubScaled(f, r.Product(quotient, monic)[:n], Unit)
	return quotient, r.Trim(f[:n:n])
}

// reciprocal returns the k coefficients of the quotient of x^(deg f + k − 1) by a
// monic f, by Newton's iteration.
func (r *Ring) reciprocal(f []float64, k int) []float64 {
	f = f[max(0, len(f)-k):]
	if k <= minFastRemainder {
		power := make([]float64, len(f)+k-1)
		power[len(power)-1] = 1
		q, _ := r.Reduce(power, f)
		return q
	}
	high, q := r.reciprocal(f, (k+1)/2), make([]float64, k)
	low := k - len(high)
	copy(q[low:], high)
	excess := r.Product(append(make([]float64, k-len(f), k), f...), high)[len(high)-1:][:low]
	r.SubScaled(q, r.Product(excess, high)[len(high)-1:], Unit)
	return q
}

// cost is about the time of a product of two lengths.
func (r *Ring) cost(a, b int) int {
	if r.Width == 1 {
		return 50 + min(a*b/6, 12*(a+b))
	}
	return 50 + a*b/(6*r.Width)
}

// A modulus is a monic polynomial, of width 1, made ready for many products.
type modulus struct {
	*Ring
	f                 []float64
	long, short       modp.Transform // for products, and for remainders
	reciprocal, cycle []float64      // the values of 1/f, and of f modulo x^short.Size − 1
	x, y              []float64      // room
}

func (r *Ring) modulus(f []float64) *modulus {
	m, n := &modulus{Ring: r, f: f}, len(f)-1
	if n >= minFastProduct {
		m.long = r.Fourier.Transform(2*n - 1)
		m.short = r.Fourier.Transform(r.Fourier.Transform(n).Size)
		m.x, m.y = make([]float64, m.long.Size), make([]float64, m.long.Size)
		m.reciprocal, m.cycle = values(&m.long, r.reciprocal(f, n-1)), values(&m.short, m.fold(slices.Clone(f)))
	}
	return m
}

// fold reduces f, in place, modulo x^short.Size − 1.
func (m *modulus) fold(f []float64) []float64 {
	if n := m.short.Size; len(f) > n {
		m.AddScaled(f, f[n:], Unit)
		return f[:n]
	}
	return f
}

// times returns the remainder of a·b, for remainders a and b.
func (m *modulus) times(a, b []float64) []float64 {
	n := len(m.f) - 1
	if m.x == nil || len(a)+len(b) < n+minFastProduct/2 {
		_, z := m.Reduce(m.Product(a, b), m.f)
		return z
	}
	x := valuesIn(m.x, &m.long, a)
	if len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] {
		m.Fourier.Scale(x, x, x)
	} else {
		m.Fourier.Scale(x, x, valuesIn(m.y, &m.long, b))
	}
	product := m.coefficients(&m.long, x)[:2*n-1]
	y := valuesIn(m.y, &m.long, product[n:])
	m.Fourier.Scale(y, y, m.reciprocal)
	quotient := m.coefficients(&m.long, y)[n-2 : 2*n-3]
	y = valuesIn(m.y, &m.short, quotient)
	m.Fourier.Scale(y, y, m.cycle)
	z := slices.Clone(m.fold(product)[:n])
	m.SubScaled(z, m.coefficients(&m.short, y)[:n], Unit)
	return m.Trim(z)
}

// power returns the remainder of aᵉ, for e ≥ 1.
func (m *modulus) power(a []float64, e uint64) []float64 {
	if e == 1 {
		return slices.Clone(a)
	}
	z := m.power(a, e/2)
	if z = m.times(z, z); e%2 == 1 {
		z = m.times(z, a)
	}
	return z
}

// spendProducts reports so many calls of times.
func (m *modulus) spendProducts(count int) error {
	return m.Spend(2 * count * m.cost(len(m.f), len(m.f)))
}
