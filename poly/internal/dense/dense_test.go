package dense

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/modp"
)

func free(int) error { return nil }

func rings() []Ring { return []Ring{NewRing(modp.NewFourier(2), free), NewSmallRing(65537, free)} }

func (r *Ring) monic(random *rand.Rand, degree int) []float64 {
	f := make([]float64, degree, degree+1)
	for i := range f {
		f[i] = r.Float(random.Uint64N(uint64(r.Field)))
	}
	return append(f, 1)
}

func (r *Ring) words(f []float64) (words []uint64) {
	for _, c := range f {
		words = append(words, r.Residue(c))
	}
	return words
}

func (r *Ring) schoolProduct(a, b []uint64) []uint64 {
	z := make([]uint64, len(a)+len(b)-1)
	for i, x := range a {
		for j, y := range b {
			z[i+j] = r.Add(z[i+j], r.Mul(x, y))
		}
	}
	return z
}

func TestProductsAndRemainders(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, r := range rings() {
		for _, n := range []int{1, 5, 24, 32, 33, 100, 300, 700} {
			a, b, c := r.monic(random, n), r.monic(random, 1+random.IntN(2*n)), r.monic(random, n-1)
			f := r.Product(a, b)
			require.Equal(t, r.schoolProduct(r.words(a), r.words(b)), r.words(f))
			r.AddScaled(f, c, Unit)
			quotient, remainder := r.Reduce(f, a)
			require.Equal(t, [][]uint64{r.words(b), r.words(c)}, [][]uint64{r.words(quotient), r.words(remainder)})
			_, square := r.Reduce(r.Product(c, c), a)
			require.Equal(t, r.words(square), r.words(r.modulus(a).times(c, c)))
		}
	}
}

// Halving is held to the plain steps, on remainders that drop by many degrees too.
func TestGCDByHalves(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for _, r := range rings() {
		for _, longest := range []int{1, 3, 150} {
			gcd := r.monic(random, random.IntN(600))
			a, b := gcd, []float64(nil)
			for len(a) < 2500 {
				next := r.Product(a, r.monic(random, 1+random.IntN(longest)))
				r.AddScaled(next, b, Unit)
				a, b = next, a
			}
			got, err := r.GCD(slices.Clone(a), slices.Clone(b))
			require.NoError(t, err)
			require.Equal(t, r.words(gcd), r.words(got))
		}
	}
}

func TestFactorsAndTheirLifting(t *testing.T) {
	random, r := rand.New(rand.NewPCG(3, 1)), NewSmallRing(101, free)
	// Modulo 101, x^n − 1 has a factor for each orbit of multiplication by 101.
	for _, n := range []int{2, 7, 25, 51, 99, 257} {
		var orbits []int
		seen := make([]bool, n)
		for start := range n {
			length := 0
			for k := start; !seen[k]; k = k * 101 % n {
				seen[k], length = true, length+1
			}
			if length > 0 {
				orbits = append(orbits, length)
			}
		}
		f, list := make([]float64, n+1), slices.Repeat([]*big.Int{big.NewInt(101)}, n+1)
		f[0], f[n], list[0], list[n] = -1, 1, big.NewInt(-1), big.NewInt(1)
		splitting, err := r.Split(f)
		require.NoError(t, err)
		require.ElementsMatch(t, orbits, splitting.Degrees())
		factors, err := splitting.Factors(random)
		require.NoError(t, err)
		lifting, err := r.NewLifting(list, factors)
		require.NoError(t, err)
		for _, bits := range []int{30, 200} {
			require.NoError(t, lifting.Extend(bits))
			x := big.NewInt(random.Int64())
			at := func(f []*big.Int) *big.Int {
				sum := new(big.Int)
				for _, c := range slices.Backward(f) {
					sum.Mod(sum.Add(sum.Mul(sum, x), c), lifting.Modulus)
				}
				return sum
			}
			product := big.NewInt(1)
			for i := range factors {
				product.Mod(product.Mul(product, at(lifting.Factor(i))), lifting.Modulus)
			}
			require.Zero(t, at(list).Cmp(product))
		}
	}
}

func TestSplitRefusesALostDegreeAndARepeatedFactor(t *testing.T) {
	r := NewSmallRing(101, free)
	for _, f := range [][]float64{{2, 3, 1, 0}, {3, 6, 3}} {
		_, err := r.Split(f)
		require.ErrorIs(t, err, ErrUnlucky)
	}
}

func BenchmarkRing(b *testing.B) {
	random, r := rand.New(rand.NewPCG(4, 1)), rings()[0]
	for _, n := range []int{16, 32, 128, 512, 2048} {
		f, g := r.monic(random, n), r.monic(random, n)
		product := r.Product(f, g)
		for name, work := range map[string]func(){
			"product":   func() { r.Product(f, g) },
			"remainder": func() { r.Reduce(slices.Clone(product), f) },
			"gcd":       func() { _, _ = r.GCD(slices.Clone(f), slices.Clone(g)) },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					work()
				}
			})
		}
	}
}
