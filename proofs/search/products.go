package search

// In a family holds do not drop out. The unknowns are a weight for each output and
// each product of entries that the copies can make in just horizon steps, since a
// rule that stops sooner can as well wait. Entries that differ by a positive factor
// count as one atom, and a product is a monomial in the atoms.

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

// A familyModel writes each entry of a family as a number times an atom.
type familyModel struct {
	Problem
	atoms []poly.Poly
	steps [][]familyStep // by the state left, the likeliest at the family's point first
}

type familyStep struct {
	to, atom int
	times    *big.Rat
	chance   *big.Rat // at the point
}

func newFamilyModel(p Problem) *familyModel {
	m := &familyModel{Problem: p, steps: make([][]familyStep, p.States)}
	for i, row := range p.Family.rows {
		for j, entry := range row {
			if entry.IsZero() {
				continue
			}
			times, atom := entry.Primitive()
			if times.Sign() < 0 {
				times, atom = times.Neg(times), atom.Neg()
			}
			if !slices.ContainsFunc(m.atoms, atom.Equal) {
				m.atoms = append(m.atoms, atom)
			}
			chance, _ := entry.Eval(p.Family.point) // which has every parameter
			m.steps[i] = append(m.steps[i], familyStep{j, slices.IndexFunc(m.atoms, atom.Equal), times, chance})
		}
		slices.SortStableFunc(m.steps[i], func(a, b familyStep) int { return b.chance.Cmp(a.chance) })
	}
	return m
}

// A trail is the walks of the copies so far, from the last step back.
type trail struct {
	before *trail
	step   *familyStep
}

// A product is a monomial in the atoms, and some walks that make it.
type product struct {
	monomial
	*trail
}

// maxProducts is more than the methods can use: their terms would be past MaxTerms.
const maxProducts = 200_000

// products lists what so many copies can make in so many steps.
func (m *familyModel) products(ctx context.Context, copies, horizon int) ([]product, error) {
	state := len(m.atoms) // while a copy walks, its state follows the exponents
	all := []product{{monomial: make(monomial, state+1)}}
	for c := range copies {
		for _, p := range all {
			p.monomial[state] = byte(m.start(c))
		}
		for left := horizon - 1; left >= 0; left-- {
			met, next, a := newMonomialSet(state+1), []product{}, make(monomial, state+1)
			for _, from := range all {
				steps := m.steps[from.monomial[state]]
				for n, step := range steps {
					copy(a, from.monomial)
					if a[state] = 0; left > 0 {
						a[state] = byte(step.to)
					}
					if a[step.atom]++; met.add(a) == len(next) {
						next = append(next, product{slices.Clone(a), &trail{from.trail, &steps[n]}})
					}
				}
				if len(next) > maxProducts {
					return nil, fmt.Errorf("%w: the copies can make more than %d products of entries", errBudget, maxProducts)
				}
			}
			if all = next; ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return all, nil
}

func (m *familyModel) limit() int { return MaxTerms }

// estimate bounds the number of terms in the products, once they are multiplied out.
func (m *familyModel) estimate(ctx context.Context, copies, horizon int) (total float64) {
	products, err := m.products(ctx, copies, horizon)
	if err != nil {
		return math.Inf(1)
	}
	for _, p := range products {
		choices, degree := 1.0, 0
		for v, atom := range m.atoms {
			choices, degree = choices*multisets(float64(atom.Len()), float64(p.monomial[v])), degree+atom.Degree()*int(p.monomial[v])
		}
		total += min(choices, multisets(float64(len(m.Family.parameters)+1), float64(degree)))
	}
	return total
}

// expand multiplies out the products, and refuses more than budget terms in all.
func (m *familyModel) expand(ctx context.Context, products []product, budget int) (expanded []poly.Poly, err error) {
	powers, terms := make([][]poly.Poly, len(m.atoms)), 0
	for _, p := range products {
		whole := poly.Int(1)
		for v, atom := range m.atoms {
			if p.monomial[v] == 0 {
				continue
			}
			for len(powers[v]) < int(p.monomial[v]) {
				powers[v] = append(powers[v], atom.Pow(len(powers[v])+1))
			}
			power := powers[v][p.monomial[v]-1]
			if terms+whole.Len()*power.Len() > budget {
				return nil, fmt.Errorf("%w: the products of entries have more than %d monomials", errBudget, budget)
			}
			if whole, err = whole.MulContext(ctx, power); err != nil {
				return nil, err
			}
		}
		expanded, terms = append(expanded, whole), terms+whole.Len()
	}
	return expanded, nil
}

// stop gives a product the weight x. Copies that took no part in it follow their
// likeliest steps, which is a factor common to all stops.
func (m *familyModel) stop(p product, horizon, output int, x *big.Rat) Stop {
	var steps []*familyStep
	weight := new(big.Rat).Set(x)
	for t := p.trail; t != nil; t = t.before {
		steps = append(steps, t.step)
		weight.Quo(weight, t.step.times)
	}
	slices.Reverse(steps)
	paths := make([][]int, m.Copies)
	for c := range paths {
		paths[c] = []int{m.start(c)}
		for t := range horizon {
			to := m.steps[paths[c][t]][0].to
			if n := c*horizon + t; n < len(steps) {
				to = steps[n].to
			}
			paths[c] = append(paths[c], to)
		}
	}
	return Stop{paths, output, weight}
}
