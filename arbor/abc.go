package arbor

// Crank and Fill reduce the complete graph to three weights: α from state 1, β
// into it, and γ elsewhere. The m states that are neither 1 nor the root are then
// alike, and the reduced Laplacian keeps two spaces apart. A vector that lives on
// those states and sums to 0 is multiplied by their diagonal entry plus γ, which
// gives that factor m−1 times. On vectors that are constant there, it acts as the
// Laplacian of the graph with those states lumped into one, which has at most three.

import (
	"context"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

// ABC returns the prime factors, with repeats, of the tree polynomial of root in
// the complete graph on n states whose weights are alpha from state 0, beta into
// state 0 and gamma elsewhere. Their product is (5.12) of Crank and Fill for the
// root 0, and (5.13) for any other. Their States are not set.
func ABC(ctx context.Context, n, root int) ([]Factor, error) {
	(&Graph{out: make([][]int, n)}).mustHave(root)
	sizes := []int{1} // of the lumps: state 0, the root if that is another, the rest
	if root > 0 {
		root, sizes = 1, append(sizes, 1)
	}
	rest, m := len(sizes), n-len(sizes)
	if m > 0 {
		sizes = append(sizes, m)
	}
	var edges []Edge
	var eigenvalue poly.Poly
	for i := range sizes {
		for j, size := range sizes {
			weight := abcWeight(i, j).Mul(poly.Int(int64(size)))
			edges = append(edges, Edge{From: i, To: j, Weight: weight})
			if i == rest { // counting a state's own lump in full adds the extra γ
				eigenvalue = eigenvalue.Add(weight)
			}
		}
	}
	lumped, err := New(len(sizes), edges).Determinant(ctx, root)
	if err != nil || n == 1 {
		return nil, err
	}
	repeats := max(m-1, 0)
	if lumped.Degree() > 1 {
		if lumped, err = lumped.DivContext(ctx, eigenvalue); err != nil {
			return nil, err
		}
		repeats++
	}
	factor := func(p poly.Poly) Factor {
		f := Factor{Variables: p.Vars(), Terms: big.NewInt(int64(p.Len())), Poly: p}
		if p.Degree() == 1 {
			f.Proof = ByDegree
		}
		return f
	}
	return slices.Insert(slices.Repeat([]Factor{factor(eigenvalue)}, repeats), 0, factor(lumped)), nil
}

func abcWeight(i, j int) poly.Poly {
	switch {
	case i == 0:
		return poly.Var("alpha")
	case j == 0:
		return poly.Var("beta")
	}
	return poly.Var("gamma")
}
