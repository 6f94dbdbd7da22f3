package dense

// Euclid's algorithm. Most steps lower the degree by one, and those scale the
// dividend in place of inverting anything. The first k degrees of quotients
// depend only on the top 2k + 1 coefficients, so long runs of steps are found by
// halves, as matrices (Knuth and Schönhage).

import (
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
)

// From BenchmarkRing.
const (
	minHalved     = 1000 // the degree from which halving is quicker
	maxPlainSteps = 128  // the longest run that is not halved again
)

// A row is a remainder, followed by any cofactors that undergo the same steps.
type row [3][]float64

// step takes from a the multiple of b that leaves the remainder of a[0] by b[0].
// It may scale either. room holds three coefficients.
func (r *Ring) step(a, b *row, columns int, room []float64) error {
	w, f, g := r.Width, a[0], b[0]
	if len(f) == len(g)+w && len(g) > w {
		scale, high, low, lead := room[:w], room[w:2*w], room[2*w:3*w], r.lead(g)
		if n := len(g); w == 1 {
			scale[0], high[0] = r.Times(g[n-1], g[n-1]), r.Times(g[n-1], f[n])
			low[0] = r.Balance(r.Times(g[n-1], f[n-1]) - r.Times(f[n], g[n-2]))
		} else {
			r.Scale(scale, lead, lead)
			r.Scale(high, lead, f[n:])
			r.Scale(low, lead, f[n-w:n])
			r.SubScaled(low, g[n-2*w:n-w], f[n:])
		}
		for k := range columns {
			x, y := a[k], b[k]
			r.Scale(x, x, scale)
			if len(y) > 0 {
				x = append(x, make([]float64, max(0, len(y)+w-len(x)))...)
				r.SubScaled(x, y, low)
				r.SubScaled(x[w:], y, high)
			}
			a[k] = r.Trim(x)
		}
		return nil
	}
	inverse := room[:w]
	if copy(inverse, r.lead(g)); !r.Invert(inverse) {
		return ErrUnlucky
	}
	for _, y := range b[:columns] {
		r.Scale(y, y, inverse)
	}
	var quotient []float64
	quotient, a[0] = r.Reduce(f, g)
	for k := 1; k < columns; k++ {
		a[k] = r.minus(a[k], r.Product(quotient, b[k]))
	}
	return r.Spend(r.cost(len(quotient), len(g)))
}

// shortSteps takes the steps that lower the degree by one, for a prime short enough
// that products are exact, until g has so many elements.
func (r *Ring) shortSteps(f, g []float64, length int) (_, _ []float64) {
	for n := len(g); n > length && len(f) == n+1; n = len(g) {
		scale, high, low := r.Balance(g[n-1]*g[n-1]), r.Balance(g[n-1]*f[n]), r.Balance(g[n-1]*f[n-1]-f[n]*g[n-2])
		r.Eliminate(f[1:n-1], g, scale, low, high)
		f[0] = r.Balance(scale*f[0] - low*g[0])
		f, g = g, r.Trim(f[:n-1])
	}
	return f, g
}

// steps runs the algorithm until b[0] has no more than so many elements.
func (r *Ring) steps(a, b *row, columns, length int) error {
	room := make([]float64, 3*r.Width)
	for len(b[0]) > length {
		if columns == 1 && r.Width == 1 && r.Field <= modp.ShortPrime && len(a[0]) == len(b[0])+1 && len(b[0]) > length+1 {
			before := len(b[0])
			a[0], b[0] = r.shortSteps(a[0], b[0], max(length+1, before-256))
			if err := r.Spend((before - len(b[0])) * (20 + before/6)); err != nil {
				return err
			}
			continue
		}
		if err := r.step(a, b, columns, room); err != nil {
			return err
		}
		if err := r.Spend(30*columns + len(b[0])/2); err != nil {
			return err
		}
		*a, *b = *b, *a
	}
	return nil
}

// GCD returns the monic greatest common divisor of f and g, which it overwrites,
// and of which one is not 0. It is unlucky if the lanes' degrees differ.
func (r *Ring) GCD(f, g []float64) ([]float64, error) {
	if r.Width > 1 && r.Degree(f)+r.Degree(g) > 2*minHalved {
		return r.gcdOfEach(f, g)
	}
	a, b := row{f}, row{g}
	if len(f) < len(g) {
		a, b = b, a
	}
	for len(b[0]) > 0 {
		// A few plain steps come first, since they may be all that there are.
		length := len(b[0]) - 8
		if r.Width > 1 || length < minHalved || r.Field <= modp.ShortPrime {
			length = 0
		}
		if err := r.steps(&a, &b, 1, length); err != nil {
			return nil, err
		}
		if len(b[0]) > minHalved {
			m, err := r.half(a[0], b[0], len(a[0])/2)
			if err != nil {
				return nil, err
			}
			a[0], b[0] = r.apply(m, a[0], b[0])
		}
	}
	return a[0], r.MakeMonic(a[0])
}

// gcdOfEach takes the lanes one at a time, so that each can be halved.
func (r *Ring) gcdOfEach(f, g []float64) (all []float64, err error) {
	single := *r
	single.Width = 1
	for i := range r.Width {
		lane := func(f []float64) []float64 {
			out := make([]float64, len(f)/r.Width)
			for k := range out {
				out[k] = f[k*r.Width+i]
			}
			return single.Trim(out)
		}
		gcd, err := single.GCD(lane(f), lane(g))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			all = make([]float64, len(gcd)*r.Width)
		} else if len(all) != len(gcd)*r.Width {
			return nil, ErrUnlucky
		}
		for k, c := range gcd {
			all[k*r.Width+i] = c
		}
	}
	return all, nil
}

// InverseModulo returns 1/f modulo a monic polynomial, or is unlucky if there is none.
func (r *Ring) InverseModulo(f, monic []float64) ([]float64, error) {
	_, f = r.Reduce(slices.Clone(f), monic)
	a, b := row{slices.Clone(monic)}, row{f, slices.Repeat(Unit, r.Width)}
	if err := r.steps(&a, &b, 2, r.Width); err != nil {
		return nil, err
	}
	if len(b[0]) == 0 || !r.Invert(b[0]) {
		return nil, ErrUnlucky
	}
	r.Scale(b[1], b[1], b[0])
	return b[1], nil
}

// A matrix takes a pair of remainders to a later pair.
type matrix [2][2][]float64

// half returns the matrix of the steps from f and g that leave the first
// remainder's degree at least deg f − k.
func (r *Ring) half(f, g []float64, k int) (matrix, error) {
	drop := max(0, len(f)-1-2*k)
	f, g = f[drop:], g[min(drop, len(g)):]
	length := len(f) - 1 - k
	if k <= maxPlainSteps || len(g) <= length {
		cofactor := func(c ...float64) []float64 { return append(make([]float64, 0, k+2), c...) }
		a, b := row{slices.Clone(f), cofactor(1), cofactor()}, row{slices.Clone(g), cofactor(), cofactor(1)}
		err := r.steps(&a, &b, 3, length)
		return matrix{{a[1], a[2]}, {b[1], b[2]}}, err
	}
	m, err := r.half(f, g, k/2)
	if err != nil {
		return m, err
	}
	if f, g = r.apply(m, f, g); len(g) <= length {
		return m, nil
	}
	a, b := row{f, m[0][0], m[0][1]}, row{g, m[1][0], m[1][1]}
	if err := r.steps(&a, &b, 3, len(g)-1); err != nil {
		return m, err
	}
	next, err := r.half(a[0], b[0], len(a[0])-1-length)
	if err != nil {
		return m, err
	}
	t := r.Fourier.Transform(len(next[1][1]) + len(b[2]))
	left := next.values(&t)
	for j := range 2 {
		m[0][j], m[1][j] = r.applyValues(&t, left, a[j+1], b[j+1])
	}
	return m, r.Spend(8 * r.cost(k, k))
}

func (m matrix) values(t *modp.Transform) matrix {
	return matrix{{values(t, m[0][0]), values(t, m[0][1])}, {values(t, m[1][0]), values(t, m[1][1])}}
}

// apply returns later remainders. They are no longer than f, so that many values determine them.
func (r *Ring) apply(m matrix, f, g []float64) (_, _ []float64) {
	if len(m[1][0]) == 0 {
		return slices.Clone(f), slices.Clone(g)
	}
	t := r.Fourier.Transform(len(f))
	return r.applyValues(&t, m.values(&t), f, g)
}

func (r *Ring) applyValues(t *modp.Transform, m matrix, f, g []float64) (_, _ []float64) {
	x, y := values(t, f), values(t, g)
	z := make([]float64, t.Points, t.Size)
	r.Fourier.Scale(z, x, m[0][0])
	r.Fourier.AddScaled(z, y, m[0][1])
	r.Fourier.Scale(x, x, m[1][0])
	r.Fourier.AddScaled(x, y, m[1][1])
	return r.Trim(r.coefficients(t, z)), r.Trim(r.coefficients(t, x))
}
