package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// A Family is a transition matrix whose entries are polynomials in parameters. Its
// chains are its values wherever each entry that is not the polynomial 0 is positive.
type Family struct {
	rows       [][]poly.Poly
	parameters []string // in the order of their bytes, as files have them
	point      map[string]*big.Rat
	law        []poly.Poly // in proportion to π: whole, coprime, and positive at the point
	degree     int         // the highest of an entry
}

// NewFamily checks that rows make a family of irreducible chains. The point gives
// values to all, some or none of the parameters; it finds the others if it can.
func NewFamily(ctx context.Context, rows [][]poly.Poly, point map[string]*big.Rat) (*Family, error) {
	n := len(rows)
	if n < 2 || n > MaxStates {
		return nil, fmt.Errorf("a family must have from 2 to %d states, not %d", MaxStates, n)
	}
	f, support := &Family{}, Problem{States: n, Support: []Edge{}}
	var moves []arbor.Edge
	for i, row := range rows {
		if len(row) != n {
			return nil, fmt.Errorf("row %d of the family has %d entries, not %d", i+1, len(row), n)
		}
		if sum := poly.Sum(row...); !sum.Equal(poly.Int(1)) {
			return nil, fmt.Errorf("row %d of the family sums to %s, not 1", i+1, sum)
		}
		f.rows = append(f.rows, slices.Clone(row))
		for j, entry := range row {
			f.parameters, f.degree = append(f.parameters, entry.Vars()...), max(f.degree, entry.Degree())
			if i != j && !entry.IsZero() {
				support.Support = append(support.Support, Edge{From: i, To: j})
				moves = append(moves, arbor.Edge{From: i, To: j, Weight: entry})
			}
		}
	}
	slices.Sort(f.parameters)
	f.parameters = slices.Compact(f.parameters)
	for _, name := range f.parameters {
		if quoted := poly.Var(name).String(); quoted != name {
			return nil, fmt.Errorf("a rule's file cannot hold the parameter %s: name it with a letter, and then letters, digits or _", quoted)
		}
	}
	if err := support.validateSupport(); err != nil {
		return nil, err
	}
	if f.degree*(n-1) > maxDegree {
		return nil, job.Limit("the family's entries have degree %d, and on %d states the limit is %d", f.degree, n, maxDegree/(n-1))
	}
	if err := f.place(ctx, point); err != nil {
		return nil, err
	}
	return f, f.findLaw(ctx, arbor.New(n, moves))
}

// States is the number of states.
func (f *Family) States() int { return len(f.rows) }

// Point gives the parameters values at which the family has a chain.
func (f *Family) Point() map[string]*big.Rat { return maps.Clone(f.point) }

// Entries writes the matrix as files have it.
func (f *Family) Entries() (rows [][]string) {
	for _, row := range f.rows {
		rows = append(rows, texts(row))
	}
	return rows
}

// texts writes polynomials as chances are usually written, 1-a-b and not -a - b + 1.
func texts(ps []poly.Poly) (all []string) {
	for _, p := range ps {
		var terms []poly.Poly
		for term := range p.Terms() {
			terms = append(terms, poly.FromTerms([]poly.Term{term}))
		}
		slices.SortStableFunc(terms, func(a, b poly.Poly) int { return a.Degree() - b.Degree() })
		parts := make([]string, len(terms))
		for n, term := range terms {
			parts[n] = term.String()
		}
		all = append(all, cmp.Or(strings.ReplaceAll(strings.Join(parts, "+"), "+-", "-"), "0"))
	}
	return all
}

// FixedLaw returns π if it does not depend on the parameters, and otherwise nil.
// A die then does, and no copy is needed.
func (f *Family) FixedLaw() (pi []*big.Rat) {
	total, _ := poly.Sum(f.law...).Constant()
	if slices.ContainsFunc(f.law, func(w poly.Poly) bool { return w.Degree() > 0 }) {
		return nil
	}
	for _, w := range f.law {
		x, _ := w.Constant()
		pi = append(pi, x.Quo(x, total))
	}
	return pi
}

// findLaw divides the tree polynomials by all that they share.
func (f *Family) findLaw(ctx context.Context, g *arbor.Graph) error {
	var shared poly.Poly
	for root := range f.rows {
		w, err := g.Polynomial(ctx, root)
		if err != nil {
			return err
		}
		if w.Len() > MaxTrees {
			return job.Limit("a tree polynomial of the family has %d terms, and the limit is %d", w.Len(), MaxTrees)
		}
		if shared, err = poly.GCD(ctx, shared, w); err != nil {
			return err
		}
		f.law = append(f.law, w)
	}
	value, err := shared.Eval(f.point)
	if err != nil {
		return err
	}
	over := new(big.Rat) // the greatest number that leaves them all whole
	for _, w := range f.law {
		content, _ := w.Primitive()
		top := new(big.Int).GCD(nil, nil, new(big.Int).Mul(over.Num(), content.Denom()), new(big.Int).Mul(content.Num(), over.Denom()))
		over.SetFrac(top, new(big.Int).Mul(over.Denom(), content.Denom()))
	}
	if value.Sign() < 0 {
		over.Neg(over)
	}
	for j, w := range f.law {
		if f.law[j], err = w.DivContext(ctx, shared.Scale(over)); err != nil {
			return err
		}
	}
	return nil
}

// ErrNoPoint is wrapped by the error for a family in which no chain was found.
var ErrNoPoint = errors.New("no values of the parameters were found at which the entries are positive")

// place settles the family's point.
func (f *Family) place(ctx context.Context, given map[string]*big.Rat) error {
	f.point = map[string]*big.Rat{}
	values := map[string]poly.Poly{}
	for _, spelt := range slices.Sorted(maps.Keys(given)) {
		name := poly.Var(spelt).Vars()[0] // β is beta
		if !slices.Contains(f.parameters, name) {
			return fmt.Errorf("the point gives a value to %s, which is not among the family's parameters (%s)", spelt, words.List(f.parameters))
		}
		f.point[name], values[name] = new(big.Rat).Set(given[spelt]), poly.Rat(given[spelt])
	}
	var open []poly.Poly
	for i, row := range f.rows {
		for j, entry := range row {
			rest := entry.Subst(values)
			if x, settled := rest.Constant(); !settled {
				open = append(open, rest)
			} else if !entry.IsZero() && x.Sign() <= 0 {
				return fmt.Errorf("row %d, column %d of the family, %s, must be positive, and is %s", i+1, j+1, entry, x.RatString())
			}
		}
	}
	free := slices.DeleteFunc(slices.Clone(f.parameters), func(name string) bool { return f.point[name] != nil })
	found, err := findPoint(ctx, open, free)
	maps.Copy(f.point, found)
	return err
}
