package rule

// A family's chains may have a period. Copies then keep their differences of phase for
// ever, and if those are not the start states' differences, no trial would begin. So
// each copy is read as many ticks late, fewer than the period, as puts it in phase with
// the first. A copy read late is still a copy of the chain, and nothing looks ahead in it.

import (
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/sampling"
)

type phases struct {
	period int
	phase  []int // of each state; a step adds 1 to it, modulo the period
}

func phasesOf(steps [][]bool) phases {
	g := make(digraph.Graph, len(steps))
	for i, row := range steps {
		for j, possible := range row {
			if possible {
				g[i] = append(g[i], j)
			}
		}
	}
	phase, period := g.Distances(0), new(big.Int)
	for i, targets := range g {
		for _, j := range targets {
			period.GCD(nil, nil, period, big.NewInt(int64(phase[i]+1-phase[j])))
		}
	}
	return phases{int(period.Int64()), phase}
}

// inPhase returns the tick with each copy read late, or nil until the memory holds
// enough rows for that.
func (s *sampler) inPhase(m *sampling.Memory, from, to []int) (lateFrom, lateTo []int) {
	ahead := func(c int) int { return s.phase[from[c]] - s.phase[s.start[c]] }
	lag := func(c int) int { return ((ahead(c)-ahead(0))%s.period + s.period) % s.period }
	copies, most := len(from), 0
	for c := range from {
		most = max(most, lag(c))
	}
	if most == 0 {
		return from, to
	}
	rows := slices.Concat((*m)[fixedSize:], from, to)
	now := len(rows) - 2*copies // where from begins
	*m = append((*m)[:fixedSize], rows[max(0, now-(most-1)*copies):now+copies]...)
	if now < most*copies {
		return nil, nil
	}
	for c := range from {
		at := now - lag(c)*copies + c
		lateFrom, lateTo = append(lateFrom, rows[at]), append(lateTo, rows[at+copies])
	}
	return lateFrom, lateTo
}
