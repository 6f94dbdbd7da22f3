package search

// The row (i, j, μ) is the coefficient of μ in w_j·g_i − w_i·g_j. It has +1 for the
// unknown (i, μ/t) for each term t of w_j, and −1 for (j, μ/t) for each term t of
// w_i. If its live entries all have one sign, they are all zero, which may leave
// other rows with one sign. What survives goes to the simplex method, one degree at
// a time, since no row joins two degrees.

import (
	"context"
	"fmt"
	"iter"
	"math/big"
	"slices"
)

// Budgets for the rows, which keep a certificate within what package verify takes on.
const (
	maxRows = 100_000
	maxWork = 300_000_000 // in look-ups of a monomial
	// storageCost is the work charged for keeping a row or an entry, of 100 to 200
	// bytes, so that maxWork bounds the memory too.
	storageCost = 40
)

// A peeler records how unknowns were forced to zero.
type peeler struct {
	*system
	killers [][]int32 // by output, then monomial: the step that killed it, counted from 1
	steps   [][]Row
	meter
}

func newPeeler(s *system) *peeler {
	p := &peeler{system: s}
	for range s.States {
		p.killers = append(p.killers, make([]int32, s.set.len()))
	}
	return p
}

func (p *peeler) killer(u unknown) int { return int(p.killers[u.output][u.number]) }
func (p *peeler) dead(u unknown) bool  { return p.killer(u) > 0 }

func (s *system) solve(ctx context.Context) (Answer, error) {
	p := newPeeler(s)
	for _, block := range s.byDegree() {
		live, err := p.peel(ctx, block)
		if err != nil {
			return Answer{}, err
		}
		if len(live) == 0 {
			continue
		}
		g, err := p.simplex(ctx, live)
		if err != nil {
			return Answer{}, err
		}
		if g != nil {
			return s.ruleOf(g)
		}
	}
	return p.certify()
}

// certify keeps the steps that matter once the variables are taken in their own
// order: those that kill a possible leading term, and those that these rely on.
func (p *peeler) certify() (Answer, error) {
	needed := make([]bool, len(p.steps)+1)
	lead := p.leadingTerms(p.ownOrder())
	for m := range p.quotients(lead[0]) {
		if p.missing(m, lead) < 0 {
			earliest := len(p.steps)
			for j, term := range lead {
				earliest = min(earliest, p.killer(unknown{j, p.product(m, term)}))
			}
			needed[earliest] = true
		}
	}
	var steps [][]Row
	rows := 0
	for n, step := range slices.Backward(p.steps) {
		if !needed[n+1] {
			continue
		}
		for _, r := range step {
			if r.Times.Sign() > 0 {
				r.I, r.J = r.J, r.I // to the row's negative entries
			}
			for u := range p.entries(r.I, r.J, r.Monomial) {
				needed[p.killer(u)] = true
			}
		}
		steps, rows = append(steps, step), rows+len(step)
	}
	if rows > maxRows {
		return Answer{}, fmt.Errorf("%w: a certificate would have more than %d rows", errBudget, maxRows)
	}
	slices.Reverse(steps)
	return p.impossible(p.names, steps), nil
}

// byDegree lists the unknowns of each degree.
func (s *system) byDegree() (blocks [][]unknown) {
	for n := range s.set.len() {
		d := s.set.at(n).degree()
		for len(blocks) <= d {
			blocks = append(blocks, nil)
		}
		for j := range s.States {
			blocks[d] = append(blocks[d], unknown{j, n})
		}
	}
	return blocks
}

// peel kills what rows of one sign can, and returns the unknowns that are left.
func (p *peeler) peel(ctx context.Context, live []unknown) ([]unknown, error) {
	for before := len(live) + 1; len(live) < before; {
		before = len(live)
		for _, u := range live {
			if err := p.spend(ctx, 1); err != nil {
				return nil, err
			}
			if !p.dead(u) {
				p.tryToKill(u)
			}
		}
		live = slices.DeleteFunc(live, p.dead)
	}
	return live, nil
}

// tryToKill looks through the rows of u for one with no live entry of the other sign.
func (p *peeler) tryToKill(u unknown) {
	i, mu := u.output, p.one()
	for j, w := range p.w {
		if j == i {
			continue
		}
	terms:
		for _, term := range w {
			copy(mu, p.set.at(u.number))
			mu.mul(term)
			for v := range p.entries(j, i, mu) {
				if !p.dead(v) {
					continue terms
				}
			}
			p.record([]Row{{i, j, mu, big.NewInt(1)}}, p.entries(i, j, mu))
			return
		}
	}
}

// entries yields the unknowns in the coefficient of mu in w_j·g_i.
func (p *peeler) entries(i, j int, mu monomial) iter.Seq[unknown] {
	return func(yield func(unknown) bool) {
		for _, term := range p.w[j] {
			if p.work++; !mu.div(term) {
				continue
			}
			n := p.set.find(mu)
			mu.mul(term)
			if n >= 0 && !yield(unknown{i, n}) {
				return
			}
		}
	}
}

// record adds a step, which kills those of the victims that are still live.
func (p *peeler) record(step []Row, victims iter.Seq[unknown]) {
	p.steps = append(p.steps, step)
	p.work += storageCost * len(step)
	for u := range victims {
		if !p.dead(u) {
			p.killers[u.output][u.number] = int32(len(p.steps))
		}
	}
}

// A meter counts the work of solving a system.
type meter struct{ work int }

// spend accounts for work, and says when to give up.
func (m *meter) spend(ctx context.Context, work int) error {
	if m.work += work; m.work > maxWork {
		return fmt.Errorf("%w: solving the system takes more than %d operations", errBudget, maxWork)
	}
	return ctx.Err()
}

// simplex returns a solution in the live unknowns, or records a step that kills them all.
func (p *peeler) simplex(ctx context.Context, live []unknown) (solution, error) {
	rows, equations, err := p.equations(ctx, live)
	if err != nil {
		return nil, err
	}
	columns := make([]int, len(live))
	for column := range columns {
		columns[column] = column
	}
	y, step, err := solveRows(ctx, columns, rows, equations, &p.meter)
	if err != nil {
		return nil, err
	}
	if y == nil {
		p.record(step, slices.Values(live))
		return nil, nil
	}
	g := solution{}
	for column, x := range y {
		g[live[column]] = x
	}
	return g, nil
}

// equations lists the rows (0, j, μ) that hold a live unknown.
func (p *peeler) equations(ctx context.Context, live []unknown) (rows []Row, equations []equation, err error) {
	for j := 1; j < p.States; j++ {
		seen, start := newMonomialSet(len(p.names)), len(rows)
		for column, u := range live {
			other, sign := j, int64(1)
			if u.output == j {
				other, sign = 0, -1
			} else if u.output != 0 {
				continue
			}
			for _, term := range p.w[other] {
				mu := slices.Clone(p.set.at(u.number))
				mu.mul(term)
				r := start + seen.add(mu)
				if r == len(rows) {
					rows, equations = append(rows, Row{I: 0, J: j, Monomial: mu}), append(equations, equation{})
				}
				equations[r][column] = big.NewRat(sign, 1)
			}
			if err := p.spend(ctx, storageCost*len(p.w[other])); err != nil {
				return nil, nil, err
			}
		}
	}
	return rows, equations, nil
}
