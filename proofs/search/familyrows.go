package search

// The row (j, μ) of a family is the coefficient of μ in w_j·f_0 − w_0·f_j, with the
// products multiplied out. As in peel.go, rows whose live entries share a sign kill
// them, and what survives goes to the simplex method.

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/poly"
)

type cell struct{ copies, horizon int }

// cellsUpTo lists the problems to try, the smallest first. Long horizons go up by a
// sixth, since each system is made afresh and the next serves for those passed over.
func cellsUpTo(copies, horizon int) (cells []cell) {
	for c := 1; c <= copies; c++ {
		for k := 1; k < horizon; k += max(1, k/6) {
			cells = append(cells, cell{c, k})
		}
		cells = append(cells, cell{c, horizon})
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.copies*a.horizon, b.copies*b.horizon) })
	return cells
}

// climb works up to the problem through fewer copies and shorter horizons.
func (m *familyModel) climb(ctx context.Context, opt Options) (Answer, error) {
	if pi := m.Family.FixedLaw(); pi != nil {
		var rule []Stop
		for j, x := range pi {
			rule = append(rule, m.stop(product{}, 0, j, x))
		}
		return m.possible(rule), nil
	}
	cells := []cell{{m.Copies, m.Horizon}}
	if !opt.direct {
		cells = cellsUpTo(m.Copies, m.Horizon)
	}
	var answer Answer
	for _, at := range cells {
		opt.Progress.Report(0, 0, fmt.Sprintf("M=%d, K=%d", at.copies, at.horizon))
		s, err := m.newSystem(ctx, at.copies, at.horizon, opt.Budget)
		if err != nil {
			return Answer{}, err
		}
		if answer, err = s.decide(ctx); err != nil || answer.Verdict == Possible {
			return answer, err
		}
	}
	return answer, nil
}

// A familySystem has the unknown j·len(products) + p for output j and product p.
type familySystem struct {
	*familyModel
	meter
	horizon  int
	products []product
	rows     []familyRow
	rowsOf   [][]int32 // by unknown: twice a row that holds it, plus 1 if it is negative there
	dead     []bool
	steps    [][]Row
}

type familyRow struct {
	Row
	sides [2][]coefficient // of f_0's products, and with the other sign of f_J's
	live  [2]int           // positive and negative entries
}

type coefficient struct {
	product int
	value   *big.Rat
}

// entries visits the unknowns of a row, with the sign by which their coefficients are to be multiplied.
func (s *familySystem) entries(r *familyRow, visit func(unknown int, value *big.Rat, sign int)) {
	for _, c := range r.sides[0] {
		visit(c.product, c.value, +1)
	}
	for _, c := range r.sides[1] {
		visit(r.J*len(s.products)+c.product, c.value, -1)
	}
}

func (m *familyModel) newSystem(ctx context.Context, copies, horizon, budget int) (*familySystem, error) {
	products, err := m.products(ctx, copies, horizon)
	if err != nil {
		return nil, err
	}
	expanded, err := m.expand(ctx, products, budget)
	if err != nil {
		return nil, err
	}
	unknowns := m.States * len(products)
	s := &familySystem{familyModel: m, horizon: horizon, products: products, rowsOf: make([][]int32, unknowns), dead: make([]bool, unknowns)}
	law, set := m.Family.law, newMonomialSet(len(m.Family.parameters))
	times := make([][][]coefficient, m.States) // by j and monomial: its coefficients in w_j times each product
	for j, w := range law {
		if same := slices.IndexFunc(law, w.Equal); same < j {
			times[j] = times[same]
		} else if times[j], err = s.multiples(ctx, w, expanded, set); err != nil {
			return nil, err
		}
	}
	for j := 1; j < m.States; j++ {
		for n := range max(len(times[0]), len(times[j])) {
			r := familyRow{Row: Row{J: j, Monomial: set.at(n)}}
			for side, lists := range [][][]coefficient{times[j], times[0]} {
				if n < len(lists) {
					r.sides[side] = lists[n]
				}
			}
			s.entries(&r, func(u int, value *big.Rat, sign int) {
				negative := (1 - sign*value.Sign()) / 2
				r.live[negative]++
				s.rowsOf[u] = append(s.rowsOf[u], int32(2*len(s.rows)+negative))
			})
			s.rows = append(s.rows, r)
		}
	}
	return s, nil
}

// multiples lists, for each monomial of the set, its coefficients in w times the products.
func (s *familySystem) multiples(ctx context.Context, w poly.Poly, expanded []poly.Poly, set *monomialSet) (lists [][]coefficient, err error) {
	mu := make(monomial, set.width)
	for p, product := range expanded {
		if err := s.spend(ctx, product.Len()*w.Len()); err != nil {
			return nil, err
		}
		for term := range product.Mul(w).Terms() {
			clear(mu)
			for _, power := range term.Powers {
				mu[slices.Index(s.Family.parameters, power.Var)] = byte(power.Exp)
			}
			n := set.add(mu)
			for len(lists) <= n {
				lists = append(lists, nil)
			}
			lists[n] = append(lists[n], coefficient{p, term.Coef})
			s.work += storageCost
		}
	}
	return lists, nil
}

// peel kills what rows of one sign can, and says whether f_0 has an unknown left.
func (s *familySystem) peel() bool {
	left, queue := len(s.products), make([]int, len(s.rows))
	for n := range queue {
		queue[n] = n
	}
	for ; len(queue) > 0 && left > 0; queue = queue[1:] {
		r := &s.rows[queue[0]]
		if (r.live[0] == 0) == (r.live[1] == 0) {
			continue
		}
		step := r.Row
		step.Times = big.NewInt(int64(cmp.Compare(r.live[0], r.live[1])))
		s.steps = append(s.steps, []Row{step})
		s.entries(r, func(u int, _ *big.Rat, _ int) {
			if s.dead[u] {
				return
			}
			if s.dead[u] = true; u < len(s.products) {
				left--
			}
			for _, at := range s.rowsOf[u] {
				if s.rows[at/2].live[at%2]--; s.rows[at/2].live[at%2] == 0 {
					queue = append(queue, int(at/2))
				}
			}
		})
	}
	return left > 0
}

func (s *familySystem) decide(ctx context.Context) (Answer, error) {
	if s.peel() {
		y, step, err := s.solve(ctx)
		if err != nil {
			return Answer{}, err
		}
		if y != nil {
			var rule []Stop
			for u, x := range y {
				rule = append(rule, s.stop(s.products[u%len(s.products)], s.horizon, u/len(s.products), x))
			}
			answer := s.possible(rule)
			if slices.ContainsFunc(answer.Rule, func(stop Stop) bool { return len(stop.Weight.RatString()) > maxDigits }) {
				return Answer{}, fmt.Errorf("%w: a rule was found, but its weights have over %d digits, too many to verify", errBudget, maxDigits)
			}
			return answer, nil
		}
		s.steps = append(s.steps, step)
	}
	return Answer{Problem: s.Problem, Verdict: Impossible, Certificate: &Certificate{len(s.products), s.Family.parameters, s.steps}}, nil
}

// briefWork is a few hundredths of a second of the simplex method.
const briefWork = 1_000_000

// solve tries the simplex method briefly, since it gives the shortest numbers; then a
// proposal; and then the simplex method for as long as the budget allows.
func (s *familySystem) solve(ctx context.Context) (y map[int]*big.Rat, step []Row, err error) {
	var live []int
	for u, dead := range s.dead {
		if !dead {
			live = append(live, u)
		}
	}
	by := func(method rowSolver, m *meter) (done bool) {
		var rows []Row
		var equations []equation
		if rows, equations, err = s.equations(ctx, m); err == nil {
			y, step, err = method(ctx, live, rows, equations, m)
		}
		return y != nil || step != nil
	}
	if !by(solveRows, &meter{maxWork - briefWork}) && !by(propose, &s.meter) {
		by(solveRows, &s.meter)
	}
	return y, step, err
}

type rowSolver func(ctx context.Context, columns []int, rows []Row, equations []equation, m *meter) (map[int]*big.Rat, []Row, error)

// equations lists the rows that hold a live unknown.
func (s *familySystem) equations(ctx context.Context, m *meter) (rows []Row, equations []equation, err error) {
	for n, r := range s.rows {
		if r.live[0] == 0 {
			continue
		}
		if err := m.spend(ctx, storageCost*(r.live[0]+r.live[1])); err != nil {
			return nil, nil, err
		}
		e := equation{}
		s.entries(&s.rows[n], func(u int, value *big.Rat, sign int) {
			if !s.dead[u] {
				e[u] = new(big.Rat).Mul(value, big.NewRat(int64(sign), 1))
			}
		})
		rows, equations = append(rows, r.Row), append(equations, e)
	}
	return rows, equations, nil
}
