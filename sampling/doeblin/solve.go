package doeblin

// The parts of a survey that need no simulation.

import (
	"context"
	"errors"
	"math/big"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/mixing"
)

func (s *surveyor) solve() error {
	c := s.Chain
	s.announce("the exact figures")
	if c.independent && !s.Simulate {
		law, err := SliceLaw(s.ctx, c.matrix, s.Star)
		if err != nil {
			return err
		}
		s.fromLaw(law)
	}
	if c.fall != nil && !s.Simulate {
		if err := s.fromFall(c.fall); err != nil {
			return err
		}
	}
	s.pi = func(int) Figure { return Figure{} }
	switch {
	case c.Pi != nil:
		s.pi = func(x int) Figure { return exactly(c.Pi(x)) }
	case c.matrix != nil && c.States <= MaxStates:
		pi, err := c.matrix.Stationary(s.ctx)
		if err != nil {
			return err
		}
		s.pi = func(x int) Figure { return exactly(pi[x]) }
		if err := findDistances(s.ctx, c.matrix, s.Past); err != nil {
			return err
		}
	}
	if pi := s.pi(s.Star); pi.Known() && pi.Value.Sign() > 0 {
		s.MeanReturn = exactly(new(big.Rat).Inv(pi.Value))
	}
	for k := 0; c.creeps && k < len(s.Past); k++ {
		// From x the chain is still above x−Steps, where π has as little mass as we like.
		s.Past[k].Distance = exactly(big.NewRat(1, 1))
	}
	switch {
	case c.States > 0: // every path comes to each state, in a time that has a geometric tail
		s.Spurious = "none"
	case c.fall != nil: // (t, y) follows (t−1, y+1), so every diagonal comes from infinity
		s.Spurious = "infinitely many"
	}
	return nil
}

func (s *surveyor) fromLaw(law *Law) {
	s.MeanSlice = exactly(law.Mean())
	for k, p := range law.Pi.Rats() {
		if p.Sign() > 0 {
			s.Slices = append(s.Slices, SliceChance{s.Chain.NameAll(law.States(k)), exactly(p)})
		}
	}
	m := newMoments(law)
	for _, t := range Transports() {
		s.Balances = append(s.Balances, m.balance(t))
	}
	s.roots = []Neighbourhood{{Root: "size-biased"}, {Root: "plain"}}
	for class := range degreeClasses {
		v := zeros(len(m.p), m.degrees[0].Den)
		for degree, by := range m.degrees {
			if min(degree, degreeClasses-1) == class {
				addTo(v, by)
			}
		}
		s.roots[0].InDegree[class], s.roots[1].InDegree[class] = m.atRoots(v)
	}
}

func (s *surveyor) fromFall(f *fall) error {
	k := precision(s.Places)
	one := new(big.Int).Lsh(big.NewInt(1), uint(k))
	bounded := func(units *big.Int) Figure {
		// A sum that rounding has left just below 0 is no further out for being positive.
		return Figure{Basis: Bounded, Value: new(big.Rat).SetFrac(units.Abs(units), one), Places: s.Places}
	}
	mean, err := f.meanSlice(s.ctx, s.Star, k)
	if err != nil {
		return err
	}
	s.MeanSlice = bounded(mean)
	law, err := f.sliceLaw(s.ctx, s.Star, k)
	for a, p := range law {
		slice := states(s.Star + 1)
		for _, i := range set(a).states() {
			slice = append(slice, s.Star+1+i)
		}
		s.Slices = append(s.Slices, SliceChance{s.Chain.NameAll(slice), bounded(p)})
	}
	return err
}

// findDistances fills in the distances, as far as that is cheap.
func findDistances(ctx context.Context, c *chain.Chain, past []Past) error {
	m, err := mixing.New(ctx, c)
	for k := 0; k < len(past) && err == nil; k++ {
		var d *big.Rat
		if d, err = m.Worst(ctx, int64(past[k].Steps)); err == nil {
			past[k].Distance = exactly(d)
		}
	}
	if errors.Is(err, mixing.ErrTooLarge) {
		return nil
	}
	return err
}
