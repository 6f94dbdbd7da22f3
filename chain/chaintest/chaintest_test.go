package chaintest_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly/polytest"
)

// properties works from the definitions: powers of the matrix, and Kolmogorov's
// criterion on every cycle. It asks the chain only for its entries.
func properties(c *chain.Chain) (has chaintest.Property) {
	n, period := c.N(), new(big.Int)
	positive, connected := true, true
	for i := range n {
		now, reached := map[int]bool{i: true}, map[int]bool{i: true}
		for length := range int64(n) {
			next := map[int]bool{}
			for x := range now {
				for y := range n {
					if c.At(x, y).Sign() > 0 {
						next[y], reached[y] = true, true
					}
				}
			}
			if now = next; now[i] {
				period.GCD(nil, nil, period, big.NewInt(length+1))
			}
			positive = positive && len(now) == n
		}
		connected = connected && len(reached) == n
	}
	if !connected {
		return chaintest.Reducible
	}
	var balanced func(first, at, visited int, forth, back *big.Rat) bool
	balanced = func(first, at, visited int, forth, back *big.Rat) bool {
		ok := true
		for next := first; next < n && ok; next++ {
			f, b := new(big.Rat).Mul(forth, c.At(at, next)), new(big.Rat).Mul(back, c.At(next, at))
			if next == first {
				ok = f.Cmp(b) == 0
			} else if visited>>next&1 == 0 && f.Sign() > 0 {
				ok = balanced(first, next, visited|1<<next, f, b)
			}
		}
		return ok
	}
	reversible := true
	for first := range n {
		reversible = reversible && balanced(first, first, 0, big.NewRat(1, 1), big.NewRat(1, 1))
	}
	for p, holds := range map[chaintest.Property]bool{
		chaintest.Irreducible: true, chaintest.Positive: positive, chaintest.Periodic: period.Int64() > 1, chaintest.Reversible: reversible,
	} {
		if holds {
			has |= p
		}
	}
	return has
}

func TestChainsHaveTheirPropertiesAndNoOthersAlways(t *testing.T) {
	for _, want := range []chaintest.Property{
		0, chaintest.Positive, chaintest.Irreducible, chaintest.Reversible, chaintest.Periodic, chaintest.Reducible,
		chaintest.Reversible | chaintest.Positive, chaintest.Reversible | chaintest.Periodic,
	} {
		always, sizes, bits := ^chaintest.Property(0), map[int]bool{}, 0
		chains := chaintest.Chain(want, chaintest.States(2, 5), chaintest.Bits(100))
		arbitrary.Check(t, 100, func(t *rapid.T) {
			c := chains.Draw(t, "c")
			require.Equal(t, want, want&properties(c))
			always, sizes[c.N()], bits = always&properties(c), true, max(bits, c.Row(0)[0].Weight.Num().BitLen())
		})
		if want != 0 && want != chaintest.Reducible {
			want |= chaintest.Irreducible
		}
		assert.Equal(t, want, always)
		assert.Equal(t, map[int]bool{2: true, 3: true, 4: true, 5: true}, sizes)
		assert.Greater(t, bits, 64)
	}
}

// Of the 64 graphs on three states, 18 are strongly connected.
func TestEveryGraphArises(t *testing.T) {
	for p, want := range map[chaintest.Property]int{0: 64, chaintest.Irreducible: 18, chaintest.Reducible: 46, chaintest.Reversible: 4, chaintest.Periodic: 5} {
		seen, graphs := map[string]bool{}, chaintest.Graph(p, chaintest.States(3, 3), chaintest.Sparse(2))
		for seed := 0; seed < 200 || seed < 20_000 && len(seen) < want; seed++ {
			seen[graphs.Example(seed).String()] = true
		}
		assert.Len(t, seen, want, "property %d", p)
	}
}

func TestRatesAndPolynomials(t *testing.T) {
	arbitrary.Check(t, 100, func(t *rapid.T) {
		p := arbitrary.Pick(t, chaintest.Irreducible, chaintest.Reversible, chaintest.Reducible)
		c := chaintest.Chain(p, chaintest.Rates()).Draw(t, "c")
		require.True(t, c.IsRates() && properties(c)&p == p)

		s, point := chaintest.Symbolic(p).Draw(t, "s"), map[string]*big.Rat{}
		for k, v := range s.Vars() {
			point[v] = big.NewRat(int64(k+1), 1)
		}
		require.Equal(t, p, properties(chain.Must(s.Set(point)))&p)

		s = chaintest.Symbolic(p, chaintest.Weights(polytest.Poly(polytest.Vars()))).Draw(t, "numbers")
		require.Equal(t, p, properties(chain.Must(s.Set(nil)))&p)
	})
}

func TestFailuresShrink(t *testing.T) {
	for want, p := range map[string]chaintest.Property{
		"{{1, 1}, {1, 1}}": chaintest.Positive, "{{0, 1}, {1, 0}}": chaintest.Periodic, "{{1, 0}, {1, 0}}": chaintest.Reducible,
	} {
		got := arbitrary.Smallest(t, chaintest.Chain(p, chaintest.Bits(100)), func(c *chain.Chain) bool { return c.N() > 1 })
		assert.Equal(t, "chain.Must(chain.FromWeights([][]int64"+want+"))", got)
	}
	irreversible := func(c *chain.Chain) bool { return !c.Reversible() }
	assert.Equal(t, "chain.Must(chain.FromWeights([][]int64{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}))",
		arbitrary.Smallest(t, chaintest.Chain(chaintest.Irreducible, chaintest.Bits(100), chaintest.States(1, 10)), irreversible))
	assert.Regexp(t, `^chain.Must\(chain.FromWeights\(\[\]\[\]int64\{(\{[12], [12], [12]\}(, )?){3}\}\)\)$`,
		arbitrary.Smallest(t, chaintest.Chain(chaintest.Positive, chaintest.Bits(100)), irreversible))
	assert.Equal(t, `arbor.New(2, []arbor.Edge{{From: 1, To: 0, Weight: poly.MustParse("p21")}})`,
		arbitrary.Smallest(t, chaintest.Graph(), func(g *arbor.Graph) bool { return len(g.Edges()) > 0 }))
}

func TestContradictionsPanic(t *testing.T) {
	for _, options := range [][]chaintest.Option{
		{chaintest.Reducible, chaintest.Irreducible}, {chaintest.Periodic, chaintest.Positive}, {chaintest.Periodic, chaintest.Rates()},
		{chaintest.Periodic, chaintest.States(1, 1)}, {chaintest.States(0, 2)}, {chaintest.Bits(0)}, {chaintest.Weights(polytest.Poly())},
	} {
		assert.Panics(t, func() { chaintest.Chain(options...) })
	}
}

// In a test, rapid.Check draws the examples.
func ExampleChain() {
	c := chaintest.Chain(chaintest.Periodic, chaintest.States(3, 3)).Example(2)
	fmt.Printf("%v\n%#v\n", c, c)
	// Output:
	// {1→2: 1, 2→1: 3/5, 2→3: 2/5, 3→2: 1}
	// chain.Must(chain.FromWeights([][]int64{{0, 1, 0}, {3, 0, 2}, {0, 1, 0}}))
}
