package compare

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
)

func ExampleSamplers() {
	result, _ := Samplers(context.Background(), chain.Uniform(10), Options{Count: 100, Seed: 1})
	e := result.Entries[1]
	fmt.Println(e.Name, "would need", sampling.FormatTicks(e.Forecast.Ticks), "ticks")
	// Output: crank-fill-4.1 would need 5.5e15 ticks
}

func named(r *Comparison, name string) Entry {
	return r.Entries[slices.IndexFunc(r.Entries, func(e Entry) bool { return e.Name == name })]
}

func TestADeadlineShowsOnlyInSamplersThatAreNotInterruptible(t *testing.T) {
	c, err := chain.FromWeights([][]int64{{18, 1, 1}, {1, 1, 8}, {5, 4, 1}})
	require.NoError(t, err)
	r, err := Samplers(t.Context(), c, Options{Count: 4000, Seed: 1})
	require.NoError(t, err)
	for _, e := range r.Entries {
		if e.Run != nil && e.Exact {
			assert.Greater(t, *e.Run.Within(1).P, 1e-3, e.Name)
		}
		if e.Run != nil && e.Interruptible {
			assert.Greater(t, *e.Run.Within(0.25).P, 1e-3, e.Name)
		}
	}
	assert.Less(t, *named(r, "lovasz-winkler").Run.Within(0.25).P, 1e-6)
	assert.ErrorIs(t, named(r, "two-copy").Refusal, sampling.ErrNotReversible)

	for format, magic := range map[string]string{"svg": "<svg", "png": "\x89PNG", "pdf": "%PDF"} {
		var chart bytes.Buffer
		require.NoError(t, r.WriteChart(&chart, format))
		assert.Contains(t, chart.String()[:200], magic)
	}
}

// firstStep returns where its copy goes first.
type firstStep struct{}

func (firstStep) Size() int                   { return 1 }
func (firstStep) Copies() int                 { return 1 }
func (firstStep) State(m sampling.Memory) int { return m[0] }

func (firstStep) Observe(m *sampling.Memory, _, to []int, _ sampling.Coins) bool {
	(*m)[0] = to[0]
	return true
}

func TestAUsersSamplerStandsBesideTheOthers(t *testing.T) {
	mine := sampling.Algorithm{Name: "a<b", Passive: true, LeastCopies: 1, Build: func(int, sampling.Options) sampling.Sampler { return firstStep{} }}
	c := chain.Must(chain.FromWeights([][]int64{{9, 1}, {1, 9}}))
	algorithms := []sampling.Algorithm{sampling.Algorithms()[0], mine, {Name: "unbuilt"}}
	r, err := Samplers(t.Context(), c, Options{Count: 2000, Seed: 1, Algorithms: algorithms})
	require.NoError(t, err)
	require.Len(t, r.Entries, 3)
	assert.Less(t, r.Entries[0].Run.Within(1).Distance, 0.05)
	assert.InDelta(t, 1, named(r, "a<b").Run.MeanTicks, 0)
	assert.InDelta(t, 0.4, named(r, "a<b").Run.Within(1).Distance, 0.05, "its law is (0.9, 0.1)")
	assert.ErrorContains(t, named(r, "unbuilt").Refusal, "no Build")

	var chart bytes.Buffer
	require.NoError(t, r.WriteChart(&chart, "svg"))
	assert.Contains(t, chart.String(), "a&lt;b")
	r.Entries = r.Entries[2:]
	assert.ErrorContains(t, r.WriteChart(&chart, "svg"), "nothing to draw")
}

// fromOne counts the states from 1, by mistake.
type fromOne struct{ firstStep }

func (fromOne) State(m sampling.Memory) int { return m[0] + 1 }

func TestAStateOutOfRangeIsAnError(t *testing.T) {
	mine := sampling.Algorithm{Name: "mine", Passive: true, LeastCopies: 1, Build: func(int, sampling.Options) sampling.Sampler { return fromOne{} }}
	c := chain.Must(chain.FromWeights([][]int64{{1, 1}, {1, 1}}))
	_, err := Samplers(t.Context(), c, Options{Count: 100, Algorithms: []sampling.Algorithm{mine}})
	assert.EqualError(t, err, "mine: the sampler returned 2, and the states are 0 to 1")
}

func TestSummaryOfKnownSamples(t *testing.T) {
	// 100 runs of 2 ticks split 70:30, and 100 of 4 ticks split 30:70.
	samples := slices.Concat(
		slices.Repeat([]sampling.Sample{{State: 0, Steps: 2}}, 70), slices.Repeat([]sampling.Sample{{State: 1, Steps: 2}}, 30),
		slices.Repeat([]sampling.Sample{{State: 0, Steps: 4}}, 30), slices.Repeat([]sampling.Sample{{State: 1, Steps: 4}}, 70),
	)
	run := summarise(samples, []float64{0.5, 0.5})
	assert.InDelta(t, 3, run.MeanTicks, 1e-12)
	assert.InDelta(t, 1.972/math.Sqrt(199), run.Margin, 1e-4)
	require.Len(t, run.Deadlines, 2)
	assert.InDelta(t, 0.2, run.Within(0.1).Distance, 1e-12)
	assert.InEpsilon(t, math.Erfc(4/math.Sqrt2), *run.Within(0.1).P, 1e-9, "χ² is 16")
	assert.InDelta(t, 1, *run.Within(1).P, 1e-12)
	assert.Nil(t, pearson([]float64{50, 0}, []float64{0.99, 0.01}, 50), "one cell is no test")
}

func TestAForecastGoesPastFloat64(t *testing.T) {
	const n = 200
	r := &Comparison{Pi: slices.Repeat([]*big.Rat{big.NewRat(1, n)}, n)}
	entry, err := r.measure(t.Context(), sampling.Algorithms()[1], chain.Uniform(n), Options{Count: DefaultCount})
	require.NoError(t, err)
	// Two ticks a window, at the rate (N−1)!/N^(2N+1).
	ticks := new(big.Rat).SetFrac(new(big.Int).Exp(big.NewInt(n), big.NewInt(2*n+1), nil), new(big.Int).MulRange(3, n-1))
	ratio, _ := new(big.Float).Quo(entry.Forecast.Ticks, new(big.Float).SetRat(ticks)).Float64()
	assert.InDelta(t, 1, ratio, 1e-6)

	r.Entries = []Entry{entry}
	var chart bytes.Buffer
	require.NoError(t, r.WriteChart(&chart, "svg"))
	assert.Contains(t, chart.String(), "e550 (forecast)")
}
