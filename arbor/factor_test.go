package arbor

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
)

func productOf(factors []Factor) poly.Poly {
	var parts []poly.Poly
	for _, f := range factors {
		parts = append(parts, f.Poly)
	}
	return poly.Product(parts...)
}

// irreducible knows nothing of graphs.
func irreducible(t arbitrary.T, w poly.Poly) bool {
	factors := must(poly.Factor(t.Context(), w)).Factors
	return len(factors) == 1 && factors[0].Multiplicity == 1
}

// proves checks a certificate against its definition, on the expanded polynomial.
func proves(c *Certificate, w poly.Poly) bool {
	point := map[string]*big.Rat{}
	for _, x := range c.Point {
		point[x.Variable] = new(big.Rat).SetUint64(x.Value)
	}
	if len(point) != len(w.Vars()) {
		return false
	}
	at := func(p poly.Poly) *big.Int { return new(big.Int).Set(must(p.Eval(point)).Num()) }
	reached := map[int]bool{0: true}
	for _, pair := range c.Pairs {
		x, y := c.Point[pair[0]].Variable, c.Point[pair[1]].Variable
		left, right := at(w), at(w.Derivative(x))
		left.Sub(left.Mul(left, at(w.Derivative(x).Derivative(y))), right.Mul(right, at(w.Derivative(y))))
		if left.Mod(left, new(big.Int).SetUint64(c.Prime)).Sign() != 0 && reached[pair[0]] {
			reached[pair[1]] = true
		}
	}
	return len(reached) == len(point)
}

func TestFactorsArePrimeAndMultiplyBack(t *testing.T) {
	several, single := 0, 0
	arbitrary.Check(t, 300, func(t *rapid.T) {
		most, extra, bothWays, weight := 9, 3, arbitrary.Pick(t, false, false, true), directed
		if bothWays {
			most, extra, weight = 8, 1, undirected
		}
		g, root := drawGraph(t, 1, most, extra, bothWays, weight)
		w := must(g.Determinant(t.Context(), root))
		factors, err := g.Factors(t.Context(), root, MaxTerms)
		if w.IsZero() {
			require.ErrorIs(t, err, ErrNoTree)
			return
		}
		require.NoError(t, err)
		requireSame(t, w, productOf(factors))
		for _, f := range factors {
			require.Equal(t, ByCertificate, f.Proof)
			require.True(t, proves(f.Certificate, f.Poly))
			require.True(t, irreducible(t, f.Poly))
			require.Equal(t, f.Poly.Vars(), f.Variables)
			require.EqualValues(t, f.Poly.Len(), f.Terms.Int64())
			for _, x := range f.Certificate.Point {
				require.Equal(t, x.Variable, g.total(x.From, x.To).String())
			}
		}
		_, err = g.Certify(t.Context(), root)
		require.Equal(t, len(factors) == 1, err == nil)
		require.Equal(t, err == nil, irreducible(t, w))
		if err == nil {
			single++
		} else {
			several++
		}
	})
	assert.Greater(t, min(several, single), 30)
}

// The certificate must not lean on the splitting: given a graph that splits as
// though it were one block, it finds too few pairs.
func TestNoCertificateForAProduct(t *testing.T) {
	tried := 0
	arbitrary.Check(t, 200, func(t *rapid.T) {
		kind := arbitrary.Int(t, 0, 1)
		g, root := drawGraph(t, 3, 7, 2, kind == 1, []weighting{directed, undirected}[kind])
		if len(g.CutOff(root)) == 0 && len(g.blocks(root)) > 1 {
			_, err := g.block(g.others(root), nil, g.out, make([]int, g.N())).certify(t.Context())
			require.ErrorIs(t, err, ErrNoCertificate)
			tried++
		}
	})
	assert.Greater(t, tried, 50)
}

func TestLemmaA2(t *testing.T) {
	for n := 2; n <= 6; n++ {
		g := Complete(n)
		w, c := must(g.Expand(t.Context(), 0)), must(g.Certify(t.Context(), 0))
		assert.True(t, irreducible(t, w))
		assert.True(t, proves(c, w))
		if n > 2 { // a planted error: the last state keeps only its edge to the root
			cut := poly.Var(Variable(n, n-1, 0))
			assert.False(t, proves(c, w.Derivative(cut.String()).Mul(cut)))
		}
	}
	assert.Len(t, must(Complete(60).Certify(t.Context(), 7)).Pairs, 59*59-1)
}

func TestFactorsWithOtherWeights(t *testing.T) {
	proofs := map[Proof]int{}
	arbitrary.Check(t, 200, func(t *rapid.T) {
		someNumbers := func(i, j int) poly.Poly { return arbitrary.Pick(t, poly.Int(2), directed(i, j)) }
		g, root := drawGraph(t, 2, 7, 3, false, arbitrary.Pick(t, someNumbers, assorted(t)))
		if len(g.CutOff(root)) > 0 {
			return
		}
		factors := must(g.Factors(t.Context(), root, MaxTerms))
		requireSame(t, sumOfWeights(g, bruteForce(g, root)), productOf(factors))
		for _, f := range factors {
			proofs[f.Proof]++
			require.True(t, len(f.Variables) == 0 || irreducible(t, f.Poly))
		}
	})
	assert.Len(t, proofs, 4)

	// With one weight a triangle is a single block, yet its polynomial is 3a².
	factors := must(cycle(3, func(int, int) poly.Poly { return poly.Var("a") }).Factors(t.Context(), 0, 10))
	require.Len(t, factors, 3)
	assert.Equal(t, "3 a a", factors[0].Poly.String()+" "+factors[1].Poly.String()+" "+factors[2].Poly.String())
	assert.Equal(t, ByDegree, factors[1].Proof)

	factors = must(New(2, []Edge{{From: 1, To: 0, Weight: poly.MustParse("a^2 + b^2")}}).Factors(t.Context(), 0, 10))
	require.Len(t, factors, 1)
	assert.True(t, factors[0].Splits, "into a ± ib")
}

// triangles is a row of so many, joined at corners.
func triangles(count int) *Graph {
	var edges []Edge
	for k := range count {
		for i := 2 * k; i < 2*k+3; i++ {
			for j := 2 * k; j < 2*k+3; j++ {
				edges = append(edges, Edge{From: i, To: j, Weight: directed(i, j)})
			}
		}
	}
	return New(2*count+1, edges)
}

func TestRowOfTriangles(t *testing.T) {
	g := triangles(200)
	factors := must(g.Factors(t.Context(), 0, 2))
	require.Len(t, factors, 200)
	for k, f := range factors {
		assert.Equal(t, []int{2*k + 1, 2*k + 2}, f.States)
		assert.Equal(t, "3", f.Terms.String())
		assert.True(t, f.Poly.IsZero(), "too long to expand")
	}
	assert.Equal(t, new(big.Int).Exp(big.NewInt(3), big.NewInt(200), nil), must(g.Count(t.Context(), 0)))
}
