package arbor

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/matrix"
)

// The limits of [Graph.Polynomial] where weights repeat. They keep it to seconds, or
// for the largest interpolations minutes:
// see BenchmarkPolynomial.
const (
	// maxEnumerated bounds the terms of all of a block's trees' weights together.
	maxEnumerated = 200_000
	// maxChosen bounds the edges in all of them, which is what a long cycle costs.
	maxChosen = 25_000_000
	// maxInterpolation bounds the nanoseconds that an interpolation is expected to take.
	maxInterpolation = 3e11
	// maxElimination bounds states³·terms², the work of a dense elimination.
	maxElimination = 1e12
	// maxProduct bounds the pairs of terms in one product of factors.
	maxProduct = 1e9
)

// Polynomial returns the tree polynomial of root by the quickest route: it splits
// the graph as [Graph.Factors] does, and enumerates each part or takes its
// determinant. Numeric weights are fine at any size. Otherwise an answer that may
// be too long is refused, with ErrTooLarge.
func (g *Graph) Polynomial(ctx context.Context, root int) (poly.Poly, error) {
	if g.HasOwnVariables(root) || len(g.CutOff(root)) > 0 {
		return g.Expand(ctx, root)
	}
	var parts []poly.Poly
	for _, b := range g.blocks(root) {
		part, err := b.polynomial(ctx)
		if err != nil {
			return poly.Poly{}, err
		}
		parts = append(parts, part)
	}
	return multiply(ctx, parts)
}

func (b block) polynomial(ctx context.Context) (poly.Poly, error) {
	if _, numeric := b.numbers(0); numeric || b.N() == 2 {
		return b.Determinant(ctx, 0)
	}
	if b.HasOwnVariables(0) {
		return b.Expand(ctx, 0)
	}
	s := b.shape()
	_, few, err := b.CountAtMost(ctx, 0, min(int64(maxEnumerated/s.perTree), int64(maxChosen/b.N())))
	if err != nil {
		return poly.Poly{}, err
	}
	if few {
		return b.Expand(ctx, 0)
	}
	states := float64(b.N() - 1)
	terms := min(s.choices, monomials(len(b.names()), s.least, s.most))
	plan, err := matrix.Plan(ctx, b.symbolicLaplacian(0), true)
	if err != nil {
		return poly.Poly{}, err
	}
	small := states <= maxLaplace && terms <= MaxTerms
	if plan != nil && plan.Nanos() <= maxInterpolation && (!small || plan.Nanos() < 1e8) {
		minors, err := plan.Minors(ctx)
		if err == nil {
			return minors[0], nil
		}
		if !errors.Is(err, matrix.ErrZeroPivot) { // which takes negative weights
			return poly.Poly{}, err
		}
	}
	if small || states*states*states*terms*terms <= maxElimination {
		return b.Determinant(ctx, 0)
	}
	return poly.Poly{}, fmt.Errorf("%w: a factor on %d states has repeated weights and may have %s terms, and the limit at that size is %.0f",
		ErrTooLarge, b.N()-1, roughly(terms), math.Sqrt(maxElimination/(states*states*states)))
}

// A shape bounds what the weights of a block's trees can be.
type shape struct {
	least, most int     // total degree
	perTree     float64 // terms in one tree's weight
	choices     float64 // terms in all of them
}

func (b block) shape() shape {
	s := shape{perTree: 1, choices: 1}
	for i := 1; i < b.N(); i++ {
		least, most, longest, terms := math.MaxInt, 0, 0, 0
		for k := range b.out[i] {
			w := b.weight(i, k)
			least, most = min(least, w.Lightest(func(string) int { return 1 }).Degree()), max(most, w.Degree())
			longest, terms = max(longest, w.Len()), terms+w.Len()
		}
		s = shape{s.least + least, s.most + most, s.perTree * float64(longest), s.choices * float64(terms)}
	}
	return s
}

// monomials bounds the number of monomials in so many variables with a total
// degree from least to most.
func monomials(vars, least, most int) float64 {
	ofMost := 1.0
	for k := 1; k < vars; k++ {
		ofMost *= float64(most+k) / float64(k)
	}
	return ofMost * min(float64(most-least+1), float64(most+vars)/float64(vars))
}

func roughly(x float64) string {
	if x > 1e15 {
		return "over 10^15"
	}
	return fmt.Sprintf("%.0f", x)
}

// multiply forms a product by halves, unless it would be too long.
func multiply(ctx context.Context, parts []poly.Poly) (poly.Poly, error) {
	if len(parts) < 2 {
		return poly.Product(parts...), nil
	}
	a, err := multiply(ctx, parts[:len(parts)/2])
	if err != nil {
		return poly.Poly{}, err
	}
	b, err := multiply(ctx, parts[len(parts)/2:])
	if err != nil {
		return poly.Poly{}, err
	}
	pairs, vars := float64(a.Len())*float64(b.Len()), map[string]bool{}
	for _, v := range append(a.Vars(), b.Vars()...) {
		vars[v] = true
	}
	if pairs > maxProduct || pairs > MaxTerms && monomials(len(vars), 0, a.Degree()+b.Degree()) > MaxTerms {
		return poly.Poly{}, fmt.Errorf("%w: the product of factors with %d and %d terms is past the limit of %d terms or 10^9 pairs of terms",
			ErrTooLarge, a.Len(), b.Len(), MaxTerms)
	}
	return a.MulContext(ctx, b)
}
