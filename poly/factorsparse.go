package poly

// Two shortcuts for a polynomial with few terms for its degrees, which no variable
// divides. They read its exponents, and mostly settle it with no lifting.

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"
)

// byGrouping returns two primitive factors of a primitive p, or nil. It finds
// them if no two products of their terms meet: p's terms then form a table, in
// which the first two are neighbours and so give the ratio between two rows.
func (s *algebra) byGrouping(p *packed) ([]*packed, error) {
	row := p.termsWithRatio(1)
	if len(row) < 2 || p.len()%len(row) != 0 {
		return nil, nil
	}
	column := p.termsWithRatio(row[len(row)-1])
	if len(row)*len(column) != p.len() {
		return nil, nil
	}
	var parts []*packed
	for _, terms := range [][]int{row, column} {
		part := newPacked(p.layout, len(terms))
		for _, i := range terms {
			part.pushTerms(p, i, i+1, 1)
		}
		part, _ = part.withoutMonomial(p.layout)
		parts = append(parts, part.canonical().primitive())
	}
	product, err := s.product(parts)
	if errors.Is(err, errExponent) {
		return nil, nil
	}
	if err != nil || !product.equal(p) {
		return nil, err
	}
	return parts, nil
}

// termsWithRatio guesses which terms are to a later one as the first is to the k-th.
func (p *packed) termsWithRatio(k int) (terms []int) {
	low := func(i int) int64 {
		c := p.coefs.entries[i]
		if isInline(c) {
			return c
		}
		return int64(p.coefs.words(c)[0]) * (c>>63 | 1)
	}
	for i, j, words := 0, k, p.words; j < p.len(); {
		order := 0
		for w := 0; w < words && order == 0; w++ {
			x, carryX := bits.Add64(p.exps[i*words+w], p.exps[k*words+w], 0)
			y, carryY := bits.Add64(p.exps[j*words+w], p.exps[w], 0)
			order = 2*(int(carryX)-int(carryY)) + bit(x > y) - bit(x < y)
		}
		if order == 0 && low(i)*low(k) == low(j)*low(0) {
			terms = append(terms, i)
		}
		i, j = i+bit(order >= 0), j+bit(order <= 0)
	}
	return terms
}

// Past these, a polygon seldom repays its time. A coordinate must fit 29 bits.
const maxPolygonTerms, polygonSumsPerTerm, polygonRetries, polygonWeight = 256, 64, 3, 256

type vector struct{ x, y int }

func (a vector) minus(b vector) vector { return vector{a.x - b.x, a.y - b.y} }

// hasRigidPolygon reports whether p's exponents, mapped linearly to the plane, show
// it to be irreducible. The hull of a product is the sum of its factors' hulls
// (Ostrowski), so some of the steps round p's hull make the closed walk round a
// factor's. If only all or none do, one of two factors maps to a point; and if
// a corner comes from just one term, that factor is a monomial (Gao and Lauder).
func (s *algebra) hasRigidPolygon(p *packed) bool {
	if p.len() > maxPolygonTerms || len(p.vars)*p.capacity() >= 1<<29/polygonWeight {
		return false
	}
	type point struct {
		vector
		term int
	}
	points := make([]point, p.len())
	for v := range p.vars {
		f, weight := p.field(v), vector{1 - v, v}
		if len(p.vars) > 2 {
			weight = vector{s.random.IntN(2*polygonWeight) - polygonWeight, s.random.IntN(2*polygonWeight) - polygonWeight}
		}
		for i := range points {
			e := f.get(p.exps[i*p.words:])
			points[i] = point{vector{points[i].x + e*weight.x, points[i].y + e*weight.y}, i}
		}
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(a.x-b.x, a.y-b.y) })
	if points[0].vector == points[1].vector {
		return false
	}
	hull, aligned := make([]point, 0, 16), false
	for range 2 { // below, and then above
		start := len(hull)
		for _, c := range points {
			for n := len(hull); n >= start+2; n-- {
				a, b := hull[n-1].minus(hull[n-2].vector), c.minus(hull[n-1].vector)
				if a.x*b.y > a.y*b.x {
					break
				}
				hull, aligned = hull[:n-1], aligned || a.x*b.y == a.y*b.x
			}
			hull = append(hull, c)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	// Either a walk or the rest leaves out any given step, so the last edge is one short.
	sums := make([]vector, 1, 64)
	for i, corner := range hull {
		next := hull[(i+1)%len(hull)]
		edge, steps := next.minus(corner.vector), 0
		divide := func(d int) { steps = int(gcd64(magnitude(int64(d)), uint64(steps))) }
		// An edge with just two terms has only the steps that lie between their exponents.
		for v := 0; v < len(p.vars) && steps != 1 && !aligned; v++ {
			divide(p.field(v).get(p.monomial(next.term)) - p.field(v).get(p.monomial(corner.term)))
		}
		if aligned {
			divide(edge.x)
			divide(edge.y)
		}
		step, more := vector{edge.x / steps, edge.y / steps}, len(sums)*(steps-bit(i == len(hull)-1))
		if len(sums)+more > polygonSumsPerTerm*p.len() {
			return false
		}
		for k := range more {
			if sums = append(sums, sums[k].minus(step)); sums[len(sums)-1] == (vector{}) {
				return false
			}
		}
	}
	return true
}
