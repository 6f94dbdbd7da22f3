package doeblin

// Whether the bi-recurrent path is a Markov chain.
//
// Under independent driving the arrow out of (t, x) is independent of the past that
// brought the path there, so the path is a Markov chain with the matrix P. Driving
// that is only stationary keeps the path and mass transport, but not that.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Turn is the chance that the bi-recurrent path goes on from one state to
// another, given where it was just before, beside that of one step by itself.
type Turn struct {
	Before string `json:"before"`
	From   string `json:"from"`
	To     string `json:"to"`
	Chance Figure `json:"probability"`
	P      Figure `json:"p"`
}

// Agrees reports whether the interval of the chance holds the entry of P.
func (t Turn) Agrees() bool {
	p, _ := t.P.Value.Float64()
	return math.Abs(t.Chance.Mean-p) <= t.Chance.Margin
}

const (
	turnStates = 3   // the first states, among which turns are counted
	turnTimes  = 32  // of each path
	leastTurns = 100 // that must be expected, if a chance is to be worth its interval
)

// simulateTurns follows each state's likeliest step among the first few states.
func (s *surveyor) simulateTurns() error {
	c := s.Chain
	if c.Move == nil {
		return nil
	}
	k := c.first(turnStates)
	likeliest := make([]int, k)
	for x := range k {
		likeliest[x] = slices.MaxFunc(states(c.first(shownStates)), func(y, z int) int { return c.Move(x, y).Cmp(c.Move(x, z)) })
	}
	// A row has, for each pair of states, the visits to it, and those that go on by that step.
	columns, err := s.repeat(2*k*k, func(w *walker, row []float64) {
		window := &Window{Star: s.Star, To: turnTimes + 1}
		w.addPaths(window)
		for _, path := range window.Paths {
			for t := 1; t+1 < len(path); t++ {
				if z, x := path[t-1], path[t]; max(z, x) < k {
					if row[2*(k*x+z)]++; path[t+1] == likeliest[x] {
						row[2*(k*x+z)+1]++
					}
				}
			}
		}
	})
	for pair := range len(columns) / 2 {
		x, z, visits := pair/k, pair%k, columns[2*pair]
		move := c.Move(x, likeliest[x])
		if p, _ := move.Float64(); floats.Sum(visits)*p >= leastTurns {
			s.Turns = append(s.Turns, Turn{c.Name(z), c.Name(x), c.Name(likeliest[x]), ratio(columns[2*pair+1], visits), exactly(move)})
		}
	}
	return err
}
