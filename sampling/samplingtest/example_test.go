package samplingtest_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/samplingtest"
)

// arrows watches a copy for each state. It waits until every copy i is in state i,
// takes their next steps as arrows, and picks a root. If all arrows lead there, that
// root has the stationary law, by the Markov chain tree theorem.
type arrows struct{ n int }

func (s arrows) Copies() int               { return s.n }
func (arrows) Size() int                   { return 1 } // the memory holds only the answer
func (arrows) State(m sampling.Memory) int { return m[0] }

func (s arrows) Observe(m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
	for i, x := range from {
		if x != i {
			return false
		}
	}
	root := coins.Intn(s.n)
	for _, x := range from {
		for hops := 0; x != root; hops++ {
			if x = to[x]; hops == s.n {
				return false
			}
		}
	}
	(*m)[0] = root
	return true
}

func Example() {
	mine := sampling.Algorithm{
		Name:    "arrows",
		Passive: true,
		Build:   func(n int, _ sampling.Options) sampling.Sampler { return arrows{n} },
		Fits:    aperiodic,
	}
	fmt.Println(samplingtest.Check(context.Background(), mine, samplingtest.Config{}))
	// Output: 43 audits on 16 chains of up to 3 states, for all times <nil>
}

// aperiodic refuses the chains on which the copies may never be in their places at once.
func aperiodic(c *chain.Chain) error {
	if c.Period() > 1 {
		return errors.New("the chain is periodic")
	}
	return nil
}

// meeting returns the state in which two copies first meet, where they seem to have
// forgotten their starts.
type meeting struct{}

func (meeting) Copies() int                 { return 2 }
func (meeting) Size() int                   { return 1 }
func (meeting) State(m sampling.Memory) int { return m[0] }

func (meeting) Observe(m *sampling.Memory, _, to []int, _ sampling.Coins) bool {
	if to[0] == to[1] {
		(*m)[0] = to[0]
	}
	return to[0] == to[1]
}

func Example_biased() {
	tempting := sampling.Algorithm{
		Name:        "meeting",
		Passive:     true,
		LeastCopies: 2,
		Build:       func(int, sampling.Options) sampling.Sampler { return meeting{} },
	}
	_, err := samplingtest.Check(context.Background(), tempting, samplingtest.Config{})
	fmt.Println(err)
	// Output:
	// meeting is biased when it stops at time 1
	//   chain: chain.Must(chain.FromWeights([][]int64{{0, 1}, {1, 0}}))
	//   start: []int{0, 0}
	//   state 0 has chance 0, and should have 1/2
	//   state 1 has chance 1, and should have 1/2
}
