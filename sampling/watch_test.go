package sampling_test

import (
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/sampling"
)

// A simulatedLog is copies of the chain whose rows are in proportion to weights.
type simulatedLog struct {
	weights [][]int
	rows    int
	run     int     // the rows after which every copy starts again in the last state, or 0
	shared  float64 // the chance that the last copy steps by the first one's noise
	source  *rand.Rand
	row     []int
	given   int
	broke   bool
}

func newLog(weights [][]int, copies, rows int, seed uint64) *simulatedLog {
	return &simulatedLog{weights: weights, rows: rows, row: make([]int, copies), source: rand.New(rand.NewPCG(seed, 1))}
}

func (l *simulatedLog) States() []string { return make([]string, len(l.weights)) }
func (l *simulatedLog) Copies() int      { return len(l.row) }

func (l *simulatedLog) Next() ([]int, error) {
	if l.given == l.rows {
		return nil, io.EOF
	}
	starts := l.run > 0 && l.given%l.run == 0
	if l.broke = starts && !l.broke; l.broke {
		return nil, sampling.ErrBreak
	}
	first := l.source.Float64()
	for c, state := range l.row {
		noise, total := first, 0
		if c > 0 && (c < len(l.row)-1 || l.source.Float64() >= l.shared) {
			noise = l.source.Float64()
		}
		for _, w := range l.weights[state] {
			total += w
		}
		l.row[c] = 0
		for ticket := int(noise * float64(total)); ticket >= l.weights[state][l.row[c]]; l.row[c]++ {
			ticket -= l.weights[state][l.row[c]]
		}
		if starts {
			l.row[c] = len(l.weights) - 1
		}
	}
	l.given++
	return l.row, nil
}

// lopsided has π₁ = 0.766: by the tree theorem, its states have the weights 98, 13 and 17.
var lopsided = [][]int{{18, 1, 1}, {1, 1, 8}, {5, 4, 1}}

const lopsidedFirst = 98.0 / 128

func watched(t *testing.T, name string, log sampling.Recording, how sampling.Watch) (samples []sampling.Sample, err error) {
	a, err := sampling.Lookup(name)
	require.NoError(t, err)
	for s, err := range a.Watch(log, how) {
		if err != nil {
			return samples, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

func assertUnbiased(t *testing.T, samples []sampling.Sample, least int) {
	t.Helper()
	require.GreaterOrEqual(t, len(samples), least)
	first, n := 0.0, float64(len(samples))
	for _, s := range samples {
		if s.State == 0 {
			first++
		}
	}
	assert.InDelta(t, lopsidedFirst, first/n, 4*math.Sqrt(lopsidedFirst*(1-lopsidedFirst)/n))
}

func TestBreaksDoNotBiasAnInterruptibleSampler(t *testing.T) {
	log := newLog(lopsided, 3, 1_000_000, 1)
	log.run = 10
	samples, err := watched(t, sampling.Default, log, sampling.Watch{Seed: 1})
	require.NoError(t, err)
	assertUnbiased(t, samples, 1000)
	abandoned := int64(0)
	for _, s := range samples {
		require.Less(t, s.Steps, int64(log.run))
		abandoned += s.Abandoned
	}
	assert.Greater(t, abandoned, int64(90_000))
}

func TestAShortLogIsRefusedHoweverQuickItsRuns(t *testing.T) {
	for seed := range uint64(200) {
		samples, err := watched(t, "lovasz-winkler", newLog(lopsided, 1, 20+int(seed), seed), sampling.Watch{Count: 1, Seed: seed})
		require.ErrorIs(t, err, sampling.ErrShortLog)
		require.Empty(t, samples)
	}
	pieces := newLog(lopsided, 1, 50_000, 1)
	pieces.run = 20
	samples, err := watched(t, "shared-popping", pieces, sampling.Watch{Seed: 1})
	require.ErrorIs(t, err, sampling.ErrShortLog)
	require.Empty(t, samples)
}

func TestALongLogServesASamplerThatIsNotInterruptible(t *testing.T) {
	for _, run := range []int{0, 10_000} {
		log := newLog(lopsided, 1, 600_000, 2)
		log.run = run
		samples, err := watched(t, "shared-popping", log, sampling.Watch{Seed: 2})
		require.NoError(t, err)
		assertUnbiased(t, samples, 2000)
	}
	// How many are due depends on the pilot and the length alone.
	all, err := watched(t, "shared-popping", newLog(lopsided, 1, 20_000, 3), sampling.Watch{Seed: 3})
	require.NoError(t, err)
	same, err := watched(t, "shared-popping", newLog(lopsided, 1, 20_000, 3), sampling.Watch{Seed: 3, Count: len(all)})
	require.NoError(t, err)
	assert.Equal(t, all, same)
	none, err := watched(t, "shared-popping", newLog(lopsided, 1, 20_000, 3), sampling.Watch{Seed: 3, Count: len(all) + 1})
	assert.ErrorIs(t, err, sampling.ErrShortLog)
	assert.Empty(t, none)
}

// A frozenLog stops moving after some rows.
type frozenLog struct {
	*simulatedLog
	after int
}

func (l frozenLog) Next() ([]int, error) {
	if l.given == l.after {
		l.weights = [][]int{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}
	}
	return l.simulatedLog.Next()
}

func TestFallingBehindThePilotIsAnError(t *testing.T) {
	samples, err := watched(t, "shared-popping", frozenLog{newLog(lopsided, 1, 100_000, 1), 3000}, sampling.Watch{Count: 200})
	assert.ErrorContains(t, err, "fell far behind")
	assert.Empty(t, samples)
}

var honestChains = map[string][][]int{
	"uniform":  {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
	"lopsided": lopsided,
	"sticky":   {{300, 1, 1}, {1, 300, 1}, {1, 1, 300}},
	"skewed":   {{500, 1, 1}, {9, 1, 0}, {9, 0, 1}},
	"periodic": {{0, 1, 1}, {1, 0, 0}, {1, 0, 0}},
}

func TestCopiesThatShareTheirNoiseAreRefusedBeforeAnySample(t *testing.T) {
	for name, weights := range honestChains {
		for _, copies := range []int{3, 30} {
			for _, live := range []bool{false, true} {
				log := newLog(weights, copies, 40_000, 1)
				log.shared = 1
				samples, err := watched(t, sampling.Default, log, sampling.Watch{Count: 1, Live: live})
				assert.ErrorIs(t, err, sampling.ErrDependent, "%s, %d copies", name, copies)
				assert.Empty(t, samples, name)
			}
		}
	}
	short := newLog(honestChains["uniform"], 3, 40, 1)
	short.shared = 1
	_, err := watched(t, sampling.Default, short, sampling.Watch{})
	assert.ErrorContains(t, err, "copies 1 and 3 took the same 39 steps")

	half := newLog(honestChains["uniform"], 3, 5000, 1)
	half.shared = 0.3
	_, err = watched(t, sampling.Default, half, sampling.Watch{})
	assert.ErrorContains(t, err, "stepped alike")
}

func TestHonestCopiesAreNotRefused(t *testing.T) {
	chains := map[string][][]int{"a cycle, whose copies must agree": {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}}
	for name, weights := range honestChains {
		chains[name] = weights
	}
	for name, weights := range chains {
		for seed := range uint64(12) {
			samples, err := watched(t, sampling.Default, newLog(weights, 3+int(seed), 10<<seed, seed), sampling.Watch{Live: seed%2 == 0})
			require.NoError(t, err, name)
			assert.True(t, seed < 11 || len(samples) > 0, name)
		}
	}
}

func TestWatchRefusesWhatItCannotUse(t *testing.T) {
	_, err := watched(t, sampling.Default, newLog(lopsided, 2, 9, 1), sampling.Watch{})
	assert.ErrorIs(t, err, sampling.ErrTooFewCopies)
	_, err = watched(t, "cftp", newLog(lopsided, 3, 9, 1), sampling.Watch{})
	assert.ErrorContains(t, err, "can only be watched")
	_, err = watched(t, sampling.Default, newLog([][]int{{0, 0, 1}, {1, 1}}, 2, 1, 1), sampling.Watch{})
	assert.ErrorContains(t, err, "the states are 0 to 1")
}
