package arbor

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

// A Factor is one factor of a tree polynomial.
type Factor struct {
	// States are those whose edges it is made of, ascending.
	States []int
	// Variables are those of Poly or, if it is not expanded, of those edges.
	Variables []string
	// Terms counts its terms. It is nil if only an expansion that is past the
	// limits of [Graph.Polynomial] could tell.
	Terms *big.Int
	// Poly is the factor itself, or zero if it was not expanded.
	Poly poly.Poly
	// Proof says why it is irreducible over the complex numbers, if that is known.
	Proof Proof
	// Splits is set if it is proved to split over the complex numbers.
	Splits bool
	// Undecided is set if it was too large to factor. Any other factor, but for a
	// number, is proved irreducible over the rationals.
	Undecided bool
	// Certificate is set when Proof is ByCertificate.
	Certificate *Certificate
}

// A Proof says how a factor was shown irreducible over the complex numbers.
type Proof string

// The ways to prove a factor irreducible.
const (
	Unproved      Proof = ""                 // it may split, or it is a number
	ByCertificate Proof = "pair certificate" // see [Certificate]
	ByDegree      Proof = "degree"
	ByExpansion   Proof = "expansion" // see [poly.Irreducible.OverC]
)

// Factors splits the tree polynomial of root by dominators and strong components,
// and never forms the product. If each edge has a variable of its own, these are
// its prime factors, each with a certificate. With other weights each part
// is then factored by [poly.Factor]. A repeated factor is listed each time. Numbers
// are gathered into the first, which is left out if it is 1.
//
// A factor is expanded if its length, which is its terms times the most variables
// that one of them can have, is at most maxLength. If there is no tree the error
// is ErrNoTree.
func (g *Graph) Factors(ctx context.Context, root, maxLength int) ([]Factor, error) {
	if len(g.CutOff(root)) > 0 {
		return nil, ErrNoTree
	}
	var factors []Factor
	var numbers []poly.Poly
	number := Factor{Terms: big.NewInt(1)}
	for _, b := range g.blocks(root) {
		parts, err := b.factors(ctx, maxLength)
		if err != nil {
			return nil, err
		}
		for _, f := range parts {
			if len(f.Variables) > 0 {
				factors = append(factors, f)
			} else {
				numbers, number.States = append(numbers, f.Poly), append(number.States, f.States...)
			}
		}
	}
	var err error
	if number.Poly, err = multiply(ctx, numbers); err != nil || number.Poly.Equal(poly.Int(1)) {
		return factors, err
	}
	slices.Sort(number.States)
	number.Terms.SetInt64(int64(number.Poly.Len()))
	return slices.Insert(factors, 0, number), nil
}

func (b block) factors(ctx context.Context, maxLength int) ([]Factor, error) {
	c, err := b.certify(ctx)
	if errors.Is(err, ErrSharedWeights) || errors.Is(err, ErrNoCertificate) {
		return b.uncertified(ctx, maxLength)
	}
	if err != nil {
		return nil, err
	}
	f := Factor{States: b.states, Proof: ByCertificate, Certificate: c}
	for _, x := range c.Point {
		f.Variables = append(f.Variables, x.Variable)
	}
	slices.SortFunc(f.Variables, poly.CompareVars)
	if f.Terms, err = b.count(ctx); err == nil && f.Terms.Cmp(big.NewInt(int64(maxLength/len(b.states)))) <= 0 {
		f.Poly, err = b.Expand(ctx, 0)
	}
	return []Factor{f}, err
}

func (b block) uncertified(ctx context.Context, maxLength int) ([]Factor, error) {
	w, err := b.polynomial(ctx)
	if errors.Is(err, ErrTooLarge) {
		return []Factor{{States: b.states, Variables: b.names(), Undecided: true}}, nil
	}
	if err != nil {
		return nil, err
	}
	describe := func(p poly.Poly) Factor {
		f := Factor{States: b.states, Variables: p.Vars(), Terms: big.NewInt(int64(p.Len()))}
		if p.Len()*min(p.Degree(), len(f.Variables)) <= maxLength {
			f.Poly = p
		}
		return f
	}
	product, err := poly.Factor(ctx, w)
	if errors.Is(err, ErrTooLarge) {
		f := describe(w)
		f.Undecided = true
		return []Factor{f}, nil
	}
	if err != nil {
		return nil, err
	}
	var factors []Factor
	if number := poly.Rat(product.Constant); !number.Equal(poly.Int(1)) || len(product.Factors) == 0 {
		factors = append(factors, describe(number))
	}
	for _, irreducible := range product.Factors {
		overC, err := irreducible.OverC(ctx)
		if err != nil {
			return nil, err
		}
		f := describe(irreducible.Poly)
		switch {
		case irreducible.Poly.Degree() == 1:
			f.Proof = ByDegree
		case overC.Irreducible != nil && *overC.Irreducible:
			f.Proof = ByExpansion
		default:
			f.Splits = overC.Irreducible != nil
		}
		factors = append(factors, slices.Repeat([]Factor{f}, irreducible.Multiplicity)...)
	}
	return factors, nil
}

// names returns the variables of a block's weights, in order.
func (b block) names() []string {
	var names []string
	for i, targets := range b.out {
		for k := range targets {
			names = append(names, b.weight(i, k).Vars()...)
		}
	}
	slices.SortFunc(names, poly.CompareVars)
	return slices.Compact(names)
}
