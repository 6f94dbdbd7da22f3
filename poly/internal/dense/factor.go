package dense

// Factors modulo an odd prime p.
//
// x^(p^d) − x is the product of the irreducibles whose degree divides d, so
// greatest common divisors with it sort f's factors by degree. Raising to the
// power p is composition with x^p. Baby steps i and giant steps j cover every
// degree j − i with few compositions (Kaltofen and Shoup). Among factors of one
// degree, the trace a + a^p + … of a random a is a constant modulo each, and
// whether that is a square splits them (Cantor and Zassenhaus).

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A composer finds remainders of g(h), for one h (Brent and Kung).
type composer struct {
	*modulus
	powers [][]float64 // of h
}

// maxTable bounds the elements in a composer's table.
const maxTable = 1 << 23

// composer makes the table that suits so many uses.
func (m *modulus) composer(h []float64, uses int) (composer, error) {
	n := len(m.f) - 1
	c := composer{m, [][]float64{Unit, h}}
	for len(c.powers) <= min(n, maxTable/n, int(math.Sqrt(float64(n*uses)))) {
		k := len(c.powers)
		c.powers = append(c.powers, m.times(c.powers[k/2], c.powers[k-k/2]))
		if err := m.spendProducts(1); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c composer) compose(g []float64) (z []float64, err error) {
	n, block := len(c.f)-1, len(c.powers)-1
	for start := (len(g) - 1) / block * block; start >= 0; start -= block {
		z = c.times(z, c.powers[block])
		z = append(z, make([]float64, n-len(z))...)
		for i := start; i < min(start+block, len(g)); i++ {
			c.AddScaled(z, c.powers[i-start], g[i:i+1])
		}
	}
	return c.Trim(z), cmp.Or(c.spendProducts(n/block), c.Spend(n*n/6))
}

// A Splitting is a polynomial as products of factors of equal degree.
type Splitting struct {
	frobenius composer
	parts     []part
}

type part struct {
	f      []float64
	degree int
}

// checkSquarefree is unlucky if f has a repeated factor.
func (r *Ring) checkSquarefree(f []float64) error {
	derivative := make([]float64, len(f)-1)
	for i := range derivative {
		derivative[i] = r.Times(f[i+1], float64(i+1))
	}
	g, err := r.GCD(slices.Clone(f), r.Trim(derivative))
	if err == nil && len(g) != 1 {
		return ErrUnlucky
	}
	return err
}

// Split makes f, of degree 2 or more, monic in place, and sorts its factors by
// degree. It is unlucky if f has lost its leading coefficient or has a repeated factor.
func (r *Ring) Split(f []float64) (*Splitting, error) {
	if err := r.MakeMonic(f); err != nil {
		return nil, err
	}
	if err := r.checkSquarefree(f); err != nil {
		return nil, err
	}
	m, x := r.modulus(f), []float64{0, 1}
	stride := int(math.Ceil(math.Sqrt(float64(len(f)-1) / 2)))
	frobenius, err := m.composer(m.power(x, uint64(r.Field)), stride)
	if err != nil {
		return nil, err
	}
	s, babies := &Splitting{frobenius: frobenius}, [][]float64{x, frobenius.powers[1]}
	rest := slices.Clone(f)
	for len(babies) <= stride {
		h, err := frobenius.compose(babies[len(babies)-1])
		if err != nil {
			return nil, err
		}
		babies = append(babies, h)
	}
	giant, babies := babies[stride], babies[:stride]
	var leap composer
	for reach := stride; 2*(reach-stride+1) < len(rest); reach += stride {
		if reach == 2*stride {
			leap, err = m.composer(giant, len(rest)/(2*stride))
		}
		if reach > stride && err == nil {
			giant, err = leap.compose(giant)
		}
		if err == nil {
			rest, err = s.takeInterval(rest, giant, babies, reach)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(rest) > 1 {
		s.parts = append(s.parts, part{rest, len(rest) - 1})
	}
	return s, nil
}

// takeInterval takes from rest its factors of degree reach − i, for each baby i.
func (s *Splitting) takeInterval(rest, giant []float64, babies [][]float64, reach int) ([]float64, error) {
	m, product := s.frobenius.modulus, Unit
	for _, h := range babies {
		product = m.times(product, m.minus(slices.Clone(giant), h))
	}
	found, err := m.GCD(slices.Clone(rest), product)
	if err != nil || len(found) == 1 {
		return rest, cmp.Or(err, m.spendProducts(len(babies)))
	}
	rest, _ = m.Reduce(rest, found)
	for i := len(babies) - 1; len(found) > 1; i-- {
		if len(found) <= 2*(reach-i) {
			s.parts = append(s.parts, part{found, len(found) - 1})
			break
		}
		g, err := m.GCD(slices.Clone(found), m.minus(slices.Clone(giant), babies[i]))
		if err != nil {
			return nil, err
		}
		if len(g) > 1 {
			s.parts = append(s.parts, part{g, reach - i})
			found, _ = m.Reduce(found, g)
		}
	}
	return rest, m.spendProducts(len(babies))
}

// Degrees lists the degrees of the irreducible factors.
func (s *Splitting) Degrees() (degrees []int) {
	for _, p := range s.parts {
		degrees = append(degrees, slices.Repeat([]int{p.degree}, (len(p.f)-1)/p.degree)...)
	}
	return degrees
}

// RuleOut clears bit d of possible, unless a product of the factors has degree d.
// It reports whether only 0 and the whole degree are left.
func (s *Splitting) RuleOut(possible *big.Int) bool {
	sums := big.NewInt(1)
	var t big.Int
	for _, d := range s.Degrees() {
		sums.Or(sums, t.Lsh(sums, uint(d)))
	}
	return int(t.Rsh(possible.And(possible, sums), 1).TrailingZeroBits()) == sums.BitLen()-2
}

// Factors returns the monic irreducible factors.
func (s *Splitting) Factors(random *rand.Rand) (factors [][]float64, err error) {
	for _, p := range s.parts {
		if factors, err = s.separate(factors, p, nil, random); err != nil {
			return nil, err
		}
	}
	return factors, nil
}

// separate appends the factors of p, given any trace that may tell them apart.
func (s *Splitting) separate(factors [][]float64, p part, trace []float64, random *rand.Rand) (_ [][]float64, err error) {
	if len(p.f)-1 == p.degree {
		return append(factors, p.f), nil
	}
	m := s.frobenius.Ring.modulus(p.f)
	for {
		if _, trace = m.Reduce(trace, p.f); len(trace) <= 1 {
			if trace, err = s.trace(p, random); err != nil {
				return nil, err
			}
			continue
		}
		m.AddScaled(trace, Unit, []float64{m.Float(random.Uint64N(uint64(m.Field)))})
		g, err := m.GCD(slices.Clone(p.f), m.minus(m.power(trace, uint64(m.Field)/2), Unit))
		if err = cmp.Or(err, m.spendProducts(bits.Len64(uint64(m.Field))*3/2)); err != nil {
			return nil, err
		}
		if 1 < len(g) && len(g) < len(p.f) {
			if factors, err = s.separate(factors, part{g, p.degree}, slices.Clone(trace), random); err != nil {
				return nil, err
			}
			h, _ := m.Reduce(slices.Clone(p.f), g)
			return s.separate(factors, part{h, p.degree}, trace, random)
		}
	}
}

func (s *Splitting) trace(p part, random *rand.Rand) (sum []float64, err error) {
	c := s.frobenius
	a := make([]float64, len(p.f)-1)
	for i := range a {
		a[i] = c.Float(random.Uint64N(uint64(c.Field)))
	}
	sum = slices.Clone(a)
	for range p.degree - 1 {
		if a, err = c.compose(a); err != nil {
			return nil, err
		}
		_, a = c.Reduce(a, p.f)
		c.AddScaled(sum, a, Unit)
	}
	return sum, nil
}
