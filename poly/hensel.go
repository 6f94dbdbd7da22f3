package poly

// The stages of factormany.go, modulo one prime.

import (
	"slices"

	"github.com/polycheck/polycheck/poly/internal/dense"
)

// A hensel has f and the leading coefficients, with each variable scaled so
// that its present value is 1.
type hensel struct {
	*lifter
	ring     dense.Ring
	f, leads sketch
}

func (s *hensel) end() int { return s.offsets[len(s.offsets)-1] }

// inX returns the terms of a dense polynomial in x.
func (s *hensel) inX(row []float64) (h sketch) {
	h = sketch{make([]uint64, len(row)*s.words), row}
	for e := range row {
		s.field(s.x).add(h.exps[e*s.words:], e)
	}
	return h
}

// start returns the images with their leading coefficients, and scales f to be their product.
func (s *hensel) start() (sketch, error) {
	r, x, degree := &s.ring, s.field(s.x), s.lifter.f.degrees[s.x]
	leads, product := s.sumRows(s.leads, x, len(s.images)-1, r.Floats), 1.0
	var row []float64
	for i, image := range s.images {
		g := image.listModulo(r.Floats)
		if err := r.MakeMonic(g); err != nil {
			return sketch{}, err
		}
		r.Scale(g, g, leads[i:i+1])
		row, product = append(row, g...), r.Times(product, leads[i])
	}
	lead := s.sumRows(s.f, x, degree, r.Floats)[degree]
	if lead == 0 || product == 0 {
		return sketch{}, dense.ErrUnlucky
	}
	r.Scale(s.f.values, s.f.values, []float64{r.Times(product, r.Inverse(lead))})
	return s.inX(row), nil
}

// move gives y a random value, when no variable but x is free.
func (s *hensel) move(h sketch, y int, scale []float64) (sketch, error) {
	h, _, err := s.release(h, y, make([]int, len(s.vars)))
	if err != nil {
		return h, err
	}
	by, f := slices.Repeat(dense.Unit, len(s.vars)), s.ring.Floats
	by[y] = s.algebra.point(1, f)[0]
	scale[y] = f.Times(scale[y], by[y])
	for _, m := range []sketch{h, s.f, s.leads} {
		s.timesMonomials(m.values, m.exps, by, f)
	}
	return s.inX(s.sumRows(h, s.field(s.x), s.end()-1, f)), nil
}

// release turns the factors at y = 1 into the factors with y free, and returns
// their degree in it. bounds has the degrees of the variables that are free already.
func (s *hensel) release(h sketch, y int, bounds []int) (out sketch, degree int, err error) {
	degrees, count := s.lifter.f.degrees, len(s.images)
	up := degrees[y] + 2 - count // the other factors have y too
	if up < 2 {
		return out, 0, dense.ErrUnlucky
	}
	box := blackBox{
		algebra: s.algebra, layout: s.layout, ring: s.ring, x: s.x, y: y, bounds: bounds, frame: frame{s.end(), up},
		inputs: []input{{s.f, frame{degrees[s.x] + 1, degrees[y] + 1}}, {s.leads, frame{count, degrees[y] + 1}}, {h, frame{s.end(), 1}}},
		find: func(r dense.Ring, in [][]float64) ([]float64, error) {
			return r.LiftSeries(in[0], in[1], in[2], s.offsets, up)
		},
	}
	values, err := box.refill(h.exps)
	for i, value := range values {
		if e, term := i/len(h.values), i%len(h.values); value != 0 {
			out.exps, out.values, degree = append(reserve(out.exps, s.words), h.exps[term*s.words:][:s.words]...), append(out.values, value), e
			s.field(y).add(out.exps[len(out.exps)-s.words:], e)
		}
	}
	return out, degree, err
}
