package modp

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// bothWays runs a test on the generated loops, if it can, and on the portable ones.
func bothWays(t *testing.T, test func(t *testing.T, r *rand.Rand)) {
	defer func(was bool) { hasAVX2 = was }(hasAVX2)
	for _, hasAVX2 = range slices.Compact([]bool{hasAVX2, false}) {
		t.Run(fmt.Sprint("AVX2=", hasAVX2), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

// randomInts are often 0, or as large as their length allows.
func randomInts(r *rand.Rand, s Shape) []*big.Int {
	list, style := make([]*big.Int, s.Len), r.IntN(4)
	for i := range list {
		words := make([]big.Word, (s.Bits+63)/64)
		for k := range words {
			if words[k] = big.Word(r.Uint64()); style < 2 {
				words[k] = ^big.Word(0)
			}
		}
		x := new(big.Int).SetBits(words)
		x.Rsh(x, uint(64*len(words)-s.Bits))
		if style == 3 {
			x.Rsh(x, r.UintN(2*uint(s.Bits)))
		}
		if list[i] = x; style == 1 || style > 1 && r.IntN(2) == 0 {
			x.Neg(x)
		}
	}
	return list
}

func schoolbook(a, b []*big.Int) []*big.Int {
	z := make([]*big.Int, len(a)+len(b)-1)
	for i := range z {
		z[i] = new(big.Int)
	}
	var product big.Int
	for i, x := range a {
		for j, y := range b {
			z[i+j].Add(z[i+j], product.Mul(x, y))
		}
	}
	return z
}

func start(plan Plan, a, b []*big.Int) *Convolution {
	c := plan.Start()
	for o, list := range map[*Operand][]*big.Int{&c.A: a, &c.B: b} {
		for i, x := range list {
			if x.IsInt64() && i%2 == 0 {
				o.SetInt64(i, x.Int64())
			} else {
				o.Set(i, x.Sign() < 0, x.Bits())
			}
		}
	}
	return c
}

func requireResults(t *testing.T, want []*big.Int, c *Convolution) {
	t.Helper()
	for i, x := range want {
		if negative, words := c.At(i); negative != (x.Sign() < 0) || !slices.Equal(words, x.Bits()) {
			t.Fatalf("result %d of %+v is wrong", i, c.plan)
		}
	}
	c.Release()
}

func randomShape(r *rand.Rand) Shape {
	sizes := []int{1, 10, 20, 21, 47, 48, 49, 63, 64, 65, 96, 128, 200, 700, 3000}
	return Shape{1 + r.IntN(1<<r.IntN(8)), sizes[r.IntN(len(sizes))]}
}

func TestProductsAndQuotients(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand) {
		cut := 0
		for range 150 {
			s, u := randomShape(r), randomShape(r)
			a, b := randomInts(r, s), randomInts(r, u)
			square := r.IntN(5) == 0
			if square {
				u, b = s, a
			}
			want, plan := schoolbook(a, b), PlanProduct(s, u, min(s.Len, u.Len), s.Len+u.Len)
			cut += min(plan.slots-1, 1)
			c := start(plan, a, b)
			require.NoError(t, c.Multiply(t.Context(), square))
			requireResults(t, want, c)

			if size := s.Bits + u.Bits + 8; size < 1000 && b[u.Len-1].Sign() != 0 {
				plan = PlanQuotient(Shape{len(want), size}, u, size, s.Len)
				c = start(plan, want, b)
				require.NoError(t, c.Divide(t.Context()))
				requireResults(t, a, c)
				if u.Len > 1 && b[0].Sign() != 0 {
					want[0].Add(want[0], big.NewInt(1))
					require.ErrorIs(t, start(plan, want, b).Divide(t.Context()), ErrRemainder)
				}
			}
		}
		require.Greater(t, cut, 10)
	})
}

func TestVanishingDivisors(t *testing.T) {
	ints := func(x ...int64) (list []*big.Int) {
		for _, x := range x {
			list = append(list, big.NewInt(x))
		}
		return list
	}
	plan := PlanQuotient(Shape{4, 2}, Shape{2, 2}, 4, 3)
	c := start(plan, ints(-1, 0, 0, 1), ints(-1, 1))
	require.NoError(t, c.Divide(t.Context()))
	requireResults(t, ints(1, 1, 1), c)
	require.ErrorIs(t, start(plan, ints(-1, 0, 0, 1), ints(0, 0)).Divide(t.Context()), ErrUnlucky)
}

// The loops must agree to the bit, and keep their bound, from the largest inputs.
func TestGeneratedLoopsAgree(t *testing.T) {
	if !hasAVX2 {
		t.Skip("no AVX2")
	}
	defer func() { hasAVX2 = true }()
	r, p := rand.New(rand.NewPCG(3, 4)), firstPrimes(1)[0]
	for _, length := range []int{16, 32, 48, 1000, 4096, 9000, 40000} {
		n, m := points(length)
		x, y := make([]float64, n), make([]float64, n)
		for i := range x {
			x[i] = (2*p.p - float64(r.IntN(1000))) * float64(1-2*r.IntN(2))
		}
		copy(y, x)
		tree := p.transform(n, make([]float64, n))
		for _, step := range []func([]float64, int, int){tree.backward, tree.forward, func(x []float64, _, _ int) { p.times(x, x, x) }} {
			hasAVX2 = false
			step(x, 0, m)
			hasAVX2 = true
			step(y, 0, m)
			require.True(t, slices.Equal(x, y))
			require.LessOrEqual(t, max(slices.Max(x), -slices.Min(x)), 2*p.p)
		}
	}
}

func TestPrimes(t *testing.T) {
	primes := firstPrimes(maxPrimes + 1)
	for _, p := range primes {
		require.True(t, big.NewInt(int64(p.Field)).ProbablyPrime(0))
	}
	product := new(big.Int).Mul(primes[maxPrimes].below, big.NewInt(5))
	require.Greater(t, product.BitLen(), maxPrimes*FastBits+2, "the product passes 0.8 of its bound")
}

func TestAddMul(t *testing.T) {
	bothWays(t, func(t *testing.T, r *rand.Rand) {
		for _, p := range []Field{2, 3, 65537, firstPrimes(1)[0].Field, 1<<58 - 27, 1<<63 - 25} {
			for _, n := range []int{1, 7, 40, 900} {
				a, b := make([]uint64, n), make([]uint64, n+r.IntN(9))
				for i := range b {
					a[i%n], b[i] = r.Uint64N(uint64(p)), uint64(p)-1-r.Uint64N(2)
				}
				want, got := make([]uint64, len(a)+len(b)-1), make([]uint64, len(a)+len(b)-1)
				for i, x := range a {
					p.AddMul(got[i:], b, x)
					for j, y := range b {
						want[i+j] = (want[i+j] + p.Mul(x, y)) % uint64(p)
					}
				}
				require.Equal(t, want, got)
				require.True(t, a[0] == 0 || p.Mul(a[0], p.Inv(a[0])) == 1)
			}
		}
	})
}

func TestMulInt(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, words := range []int{1, minIntWords, 1000, 5000, 30000} {
		x, y := randomInts(r, Shape{1, 64 * words})[0], randomInts(r, Shape{1, 64*words + r.IntN(64*words)})[0]
		require.Zero(t, new(big.Int).Mul(x, y).Cmp(MulInt(y, x, y)))
		require.Zero(t, new(big.Int).Mul(x, x).Cmp(MulInt(x, x, x)))
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	plan := PlanProduct(Shape{9, 9}, Shape{9, 9}, 9, 17)
	require.ErrorIs(t, plan.Start().Multiply(ctx, false), context.Canceled)
}

// BenchmarkConvolution sets the time beside its plan's forecast.
func BenchmarkConvolution(b *testing.B) {
	for _, s := range []Shape{{16, 10}, {100, 10}, {2000, 10}, {30000, 10}, {500000, 10}, {100, 60}, {2000, 60}, {2000, 200}, {500, 3000}} {
		list, plan := randomInts(rand.New(rand.NewPCG(1, 1)), s), PlanProduct(s, s, s.Len, 2*s.Len)
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				c := start(plan, list, list)
				require.NoError(b, c.Multiply(b.Context(), false))
				for i := range 2*s.Len - 1 {
					c.At(i)
				}
				c.Release()
			}
			b.ReportMetric(plan.Nanos, "forecast")
		})
	}
}

func BenchmarkMulInt(b *testing.B) {
	for _, words := range []int{minIntWords, 1000, 10000} {
		x := randomInts(rand.New(rand.NewPCG(1, 1)), Shape{2, 64 * words})
		for name, mul := range map[string]func(z, x, y *big.Int) *big.Int{"big": (*big.Int).Mul, "transform": MulInt} {
			b.Run(fmt.Sprint(words, name), func(b *testing.B) {
				for z := new(big.Int); b.Loop(); {
					mul(z, x[0], x[1])
				}
			})
		}
	}
}
