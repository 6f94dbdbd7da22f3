package search

import (
	"cmp"
	"context"
	"slices"
)

// TableBudget is the default budget of a whole table. It is just enough to show the
// step from 5 copies to 6 on six states.
const TableBudget = 5_000_000

// Table gives the verdicts for 1 to p.Copies copies, by row, and the horizons 1 to
// p.Horizon. It searches the cells from the smallest up, while their estimated sizes
// together keep within the budget; a rule settles all larger cells too. Each answer
// that it finds goes to check, and an error from that ends the table.
func Table(ctx context.Context, p Problem, opt Options, check func(Answer) error) ([][]Verdict, error) {
	m, err := newSolver(p)
	if err != nil {
		return nil, err
	}
	type cell struct {
		copies, horizon int
		size            float64
	}
	var cells []cell
	table := make([][]Verdict, p.Copies)
	for c := range table {
		table[c] = make([]Verdict, p.Horizon)
		size := 0.0
		for k := range table[c] {
			if size <= float64(hopeless*m.limit()) { // a family's estimates are costly, and only grow
				size = m.estimate(ctx, c+1, k+1)
			}
			cells = append(cells, cell{c + 1, k + 1, size})
		}
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.size, b.size) })
	opt.Budget, opt.direct = cmp.Or(opt.Budget, TableBudget), true
	left, start := float64(opt.Budget), p.Start
	for _, at := range cells {
		if table[at.copies-1][at.horizon-1] == Possible || at.size > min(left, float64(m.limit())) {
			continue
		}
		left -= at.size
		p.Copies, p.Horizon = at.copies, at.horizon
		if start != nil {
			p.Start = start[:p.Copies]
		}
		answer, err := Run(ctx, p, opt)
		if err == nil && answer.Verdict != Undecided {
			err = check(answer)
		}
		if err != nil {
			return nil, err
		}
		table[at.copies-1][at.horizon-1] = answer.Verdict
		for _, other := range cells {
			if answer.Verdict == Possible && other.copies >= at.copies && other.horizon >= at.horizon {
				table[other.copies-1][other.horizon-1] = Possible
			}
		}
	}
	return table, ctx.Err()
}
