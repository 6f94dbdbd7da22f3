package sampling

import (
	"context"
	"maps"
	"slices"

	"github.com/polycheck/polycheck/chain"
)

const (
	// maxPairEdges keeps the chain of pairs to a fraction of a second's work.
	maxPairEdges = 1e6
	// couplingFactor takes the meeting time of two copies to the horizon of
	// coupling from the past: see TestMeetingTimeForecastsCoalescence.
	couplingFactor = 2.5
)

// meetingTime estimates the longest mean time until two independent copies of c
// meet. The passage times t can be far shorter, as when c is nearly periodic, so
// it solves for a passage time in the chain of pairs or, if that is too large,
// simulates some pairs. The result may be only a lower bound.
func meetingTime(ctx context.Context, c *chain.Chain, t timescales) (time float64, atLeast bool, err error) {
	time, solved, err := solveMeeting(ctx, c)
	if solved || err != nil {
		return time, false, err
	}
	seen, met := pilotMeeting(ctx, c)
	return max(time, seen, t.visits/2), !met, ctx.Err()
}

// pilotMeeting follows a few pairs until they meet, or until it is plain that
// coupling all the states is hopeless. That costs far less than one sample.
func pilotMeeting(ctx context.Context, c *chain.Chain) (time float64, met bool) {
	const pairs = 8
	limit := 1 + int(hopelessSteps/(couplingFactor*float64(c.N())))
	sim, r := NewSimulator(c), NewRand(0, pilotStream)
	for k := range pairs {
		a, b := r.Intn(c.N()), r.Intn(c.N())
		if k%2 == 0 {
			b = sim.Step(a, r) // out of phase, if c is nearly periodic
		}
		steps := 0
		for ; a != b; steps++ {
			if steps == limit || steps%pollSteps == 0 && ctx.Err() != nil {
				return float64(limit), false
			}
			a, b = sim.Step(a, r), sim.Step(b, r)
		}
		time = max(time, float64(steps)/2) // the longest of eight is over twice their mean
	}
	return time, true
}

// solveMeeting gives a lower bound, which may be 0, if the pairs are too many to solve.
func solveMeeting(ctx context.Context, c *chain.Chain) (time float64, solved bool, err error) {
	edges := 0.0
	for i := range c.N() {
		row := c.Counts(i)
		edges += float64(row.Len())
	}
	if edges*edges/2 > maxPairEdges {
		return 0, false, nil
	}
	// floatRows would lose a loop of 1e-20, which is just what may matter here.
	rows := make([][]step, c.N())
	for i := range rows {
		for _, e := range c.Row(i) {
			p, _ := e.Weight.Float64()
			rows[i] = append(rows[i], step{e.To, p})
		}
	}
	const met = 0
	number := func(i, j int) int {
		if i == j {
			return met
		}
		return 1 + max(i, j)*(max(i, j)-1)/2 + min(i, j)
	}
	pairs := make([][]step, 1+c.N()*(c.N()-1)/2)
	for i := range rows {
		for j := range i {
			from, row := number(i, j), map[int]float64{}
			for _, a := range rows[i] {
				for _, b := range rows[j] {
					row[number(a.to, b.to)] += max(a.p*b.p, tiny)
				}
			}
			delete(row, from)
			for _, to := range slices.Sorted(maps.Keys(row)) {
				pairs[from] = append(pairs[from], step{to, row[to]})
			}
		}
	}
	meeting, err := measureFrom(ctx, pairs, met)
	return meeting.back, !meeting.rough, err
}
