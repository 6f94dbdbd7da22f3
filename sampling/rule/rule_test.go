package rule

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/proofs/copies"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

func ExampleRead() {
	ctx := context.Background()
	r, err := Read(ctx, strings.NewReader(`{"format":"polycheck-rule","version":1,"states":2,"copies":2,"class":"general",
		"stops":[{"paths":[[1,2,1],[1,1,1]],"output":1,"weight":"1"},{"paths":[[1,1,2],[1,1,2]],"output":2,"weight":"1"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	c, _ := chain.FromWeights([][]int64{{0, 1}, {1, 1}})
	_, err = r.Algorithm().Plan(ctx, c, sampling.Options{}, sampling.Run{Count: 10, Start: r.Start()})
	fmt.Println(err)
	// Output: the chain is not of the rule's class: it never steps from 1 to 1, and every chain of the class can; its lazy version (I + P)/2 has every hold, and the same π
}

func stored(t *testing.T, name string) string {
	text, err := os.ReadFile("../../testdata/rules/" + name + ".json")
	require.NoError(t, err)
	return string(text)
}

func read(t *testing.T, text string) *Rule {
	r, err := Read(t.Context(), strings.NewReader(text))
	require.NoError(t, err)
	return r
}

type weights = [][]int64

func chainOf(t *testing.T, w weights) *chain.Chain {
	c, err := chain.FromWeights(w)
	require.NoError(t, err)
	return c
}

var (
	skewed2   = weights{{5, 2}, {1, 8}}
	skewed3   = weights{{3, 1, 3}, {5, 4, 5}, {2, 3, 3}}
	queue     = weights{{8, 2, 0}, {5, 3, 2}, {0, 5, 5}}
	bipartite = weights{{0, 0, 1, 4}, {0, 0, 2, 1}, {3, 4, 0, 0}, {5, 1, 0, 0}}
)

// severalTimes stops at times 2 and 3, once on the way to another stop and twice on
// the same paths.
const severalTimes = `{"format":"polycheck-rule","version":1,"states":2,"copies":2,"class":"general","stops":[
	{"paths":[[1,2,1,1],[1,1,1,1]],"output":1,"weight":"0.3"},{"paths":[[1,1,1,2],[1,1,1,2]],"output":2,"weight":"3/10"},
	{"paths":[[1,2,1],[1,1,1]],"output":1,"weight":"5/11"},{"paths":[[1,2,1],[1,1,1]],"output":1,"weight":"2/11"},
	{"paths":[[1,1,2],[1,1,2]],"output":2,"weight":"7/11"}]}`

// periodThree goes round 1, then 2 or 3, then 4.
const periodThree = `{"format":"polycheck-rule","version":2,"states":4,"copies":3,"class":"family","start":[1,1,4],
	"family":[["0","a","1-a","0"],["0","0","0","1"],["0","0","0","1"],["1","0","0","0"]],"point":{"a":0.5},"stops":[
	{"paths":[[1,2],[1,2],[4,1]],"output":1,"weight":"1/3"},{"paths":[[1,3],[1,2],[4,1]],"output":1,"weight":"1/3"},
	{"paths":[[1,2],[1,2],[4,1]],"output":2,"weight":"1/3"},{"paths":[[1,2],[1,3],[4,1]],"output":3,"weight":"1/3"},
	{"paths":[[1,2],[1,2],[4,1]],"output":4,"weight":"1/3"},{"paths":[[1,3],[1,2],[4,1]],"output":4,"weight":"1/3"}]}`

// From every start, some of which can never bring the copies to the rule's start together,
// the audit follows several failed trials.
func TestRulesAreInterruptibleFromEveryStart(t *testing.T) {
	count, err := copies.Least([][]int{{1, 2}, {0}, {0}})
	require.NoError(t, err)
	star, err := count.Rule(t.Context())
	require.NoError(t, err)
	var built bytes.Buffer
	require.NoError(t, star.Save(&built))

	for n, c := range []struct {
		text string
		weights
	}{
		{stored(t, "v1/by_hand"), skewed2},
		{stored(t, "v1/different_holds"), skewed2},
		{severalTimes, skewed2},
		{stored(t, "v1/rule_general"), skewed3},
		{stored(t, "v1/rule_reversible"), weights{{1, 2, 5}, {2, 7, 3}, {5, 3, 1}}},
		{stored(t, "v1/rule_support"), weights{{1, 3, 0}, {2, 7, 3}, {0, 5, 1}}},
		{built.String(), weights{{1, 2, 4}, {3, 1, 0}, {1, 0, 4}}},
		{stored(t, "v2/rule_start"), skewed3},
		{stored(t, "v2/rule_family"), queue},
		{stored(t, "v2/rule_die"), weights{{4, 1, 0}, {0, 4, 1}, {1, 0, 4}}},
		{stored(t, "v2/by_hand"), weights{{7, 1}, {7, 1}}},
		{stored(t, "v2/rule_periodic"), bipartite},
		{periodThree, weights{{0, 1, 4, 0}, {0, 0, 0, 1}, {0, 0, 0, 1}, {1, 0, 0, 0}}},
	} {
		a, p := read(t, c.text).Algorithm(), chainOf(t, c.weights)
		_, _, err := a.Prepare(p, sampling.Options{})
		require.NoError(t, err, n)
		for start := make([]int, a.LeastCopies); start != nil; start = after(start, p.N()) {
			report, err := audit.Check(t.Context(), a.Build(p.N(), sampling.Options{}), p, audit.Config{Horizon: 8, Start: start})
			require.NoError(t, err)
			require.Equal(t, audit.Interruptible, report.Verdict, "rule %d from %v", n, start)
		}
	}
}

// after counts in base n, and ends with nil.
func after(digits []int, n int) []int {
	for k := range digits {
		if digits[k] = (digits[k] + 1) % n; digits[k] > 0 {
			return digits
		}
	}
	return nil
}

// A sampler that took the weights as conditional, or all as 1, would be exact here too.
func TestTheFirstTrialHasTheRulesChances(t *testing.T) {
	law, err := audit.Law(t.Context(), newSampler(read(t, severalTimes).file), chainOf(t, weights{{1, 1}, {1, 1}}), audit.Config{Horizon: 3})
	require.NoError(t, err)
	// At time 3: 3/10 of 1/64 by the first trial. No trial can begin at time 1, since the
	// first goes on from (1, 1).
	var got []string
	for _, stop := range law {
		got = append(got, fmt.Sprint(stop.Time, stop.State, stop.Probability))
	}
	assert.Equal(t, []string{"2 0 7/176", "2 1 7/176", "3 0 3/640", "3 1 3/640"}, got)
}

// overlapping begins a trial at every visit to the start, and takes the first to stop.
type overlapping struct{ *sampler }

func (s overlapping) Observe(m *sampling.Memory, from, to []int, coins sampling.Coins) bool {
	trials := append(slices.Clone((*m)[fixedSize:]), 0)
	*m = (*m)[:fixedSize]
	for _, at := range trials {
		trial := sampling.Memory{at, 0}
		if s.sampler.Observe(&trial, from, to, coins) {
			*m = trial
			return true
		} else if trial[0] != 0 {
			*m = append(*m, trial[0])
		}
	}
	return false
}

func TestOverlappingTrialsWouldBeBiased(t *testing.T) {
	s := overlapping{newSampler(read(t, severalTimes).file)}
	report, err := audit.Check(t.Context(), s, chainOf(t, skewed2), audit.Config{Horizon: 8})
	require.NoError(t, err)
	assert.Equal(t, audit.Biased, report.Verdict)
}

// scripted coins succeed so many times, and keep the chance of what they have said.
type scripted struct {
	sampling.Coins
	successes int
	chance    *big.Rat
}

func (c *scripted) OneIn(n int) bool {
	if c.successes--; c.successes < 0 {
		c.chance.Mul(c.chance, big.NewRat(int64(n-1), int64(n)))
		return false
	}
	c.chance.Mul(c.chance, big.NewRat(1, int64(n)))
	return true
}

func TestToss(t *testing.T) {
	for _, text := range []string{"1/2", "2/3", "999/1000", "0.123456789", "5/17", "3e-30", "0.333333333333333333333333333333331"} {
		p, _ := new(big.Rat).SetString(text)
		heads, seen := new(big.Rat), new(big.Rat)
		for successes := 0; successes < 100 && !seen.IsInt() || successes == 0; successes++ {
			coins := &scripted{successes: successes, chance: big.NewRat(1, 1)}
			if toss(p, coins) {
				heads.Add(heads, coins.chance)
			}
			seen.Add(seen, coins.chance)
		}
		// What is not yet seen is all that can be missing, and is nothing for a short weight.
		unseen := seen.Sub(big.NewRat(1, 1), seen)
		assert.True(t, heads.Cmp(p) <= 0 && heads.Add(heads, unseen).Cmp(p) >= 0, text)
		assert.True(t, unseen.Sign() == 0 || !p.Denom().IsInt64() && unseen.Denom().BitLen()-unseen.Num().BitLen() > 300, text)
	}
}

func TestChainsOfOtherClasses(t *testing.T) {
	// No entry of this family is linear.
	const squares = `{"format":"polycheck-rule","version":2,"states":2,"copies":1,"class":"family",
		"family":[["1-a^2","a^2"],["a^2","1-a^2"]],"point":{"a":0.5},
		"stops":[{"paths":[[1]],"output":1,"weight":0.5},{"paths":[[1]],"output":2,"weight":0.5}]}`
	assert.NoError(t, read(t, squares).fits(chainOf(t, weights{{1, 1}, {1, 1}})), "a is irrational")
	// Putting the first row into the second would make billions of terms.
	steep := read(t, squares)
	steep.file.Family = [][]string{{"1-a-b-c-d-e-f-g", "a+b+c+d+e+f+g"}, {"1-a^100", "a^100"}}
	assert.NoError(t, steep.solve(chainOf(t, skewed2)))
	for _, c := range []struct {
		text string
		weights
		want string
	}{
		{stored(t, "v1/by_hand"), skewed3, "it has 3 states, and the rule is for 2"},
		{stored(t, "v1/rule_general"), queue, "never steps from 1 to 3"},
		{stored(t, "v1/rule_support"), skewed3, "it steps from 1 to 3, and no chain"},
		{stored(t, "v1/rule_reversible"), skewed3, "not reversible"},
		{stored(t, "v2/rule_family"), weights{{2, 2, 0}, {1, 2, 1}, {0, 1, 3}}, "with chance 1/4, but the family has a there"},
		{squares, skewed2, "biased at time 0"},
	} {
		_, _, err := read(t, c.text).Algorithm().Prepare(chainOf(t, c.weights), sampling.Options{})
		assert.ErrorIs(t, err, ErrClass)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestOnlyValidRulesAreRead(t *testing.T) {
	_, err := Read(t.Context(), strings.NewReader(stored(t, "wrong/first_meeting")))
	assert.ErrorIs(t, err, ErrInvalid)
	_, err = Read(t.Context(), strings.NewReader(stored(t, "v1/certificate_general")))
	assert.ErrorContains(t, err, "certificate")
}

func TestNumberedStatesKeepTheirNumbers(t *testing.T) {
	r, err := read(t, stored(t, "v2/rule_family")).For([]string{"3", "1", "2"})
	require.NoError(t, err)
	assert.Equal(t, []int{1, 0}, r.Start())
	assert.NoError(t, r.fits(chainOf(t, weights{{5, 0, 5}, {0, 8, 2}, {2, 5, 3}})))
	numbers, byName := Numbering([]string{"2", "0", "1"})
	assert.Equal(t, []int{0, 1, 2}, numbers)
	assert.False(t, byName)
}

func TestForecast(t *testing.T) {
	r, c := read(t, stored(t, "v2/rule_family")), chainOf(t, queue)
	forecast, err := r.Algorithm().Forecast(t.Context(), c, sampling.Options{})
	require.NoError(t, err)
	plan, err := r.Algorithm().Plan(t.Context(), c, sampling.Options{}, sampling.Run{Count: 2000, Seed: 1, Start: r.Start()})
	require.NoError(t, err)
	mean := 0.0
	for s, err := range plan.Samples(t.Context()) {
		require.NoError(t, err)
		mean += float64(s.Steps) / 2000
	}
	ticks, _ := forecast.Ticks.Float64()
	assert.InEpsilon(t, mean, ticks, 0.3)

	_, err = r.Algorithm().Plan(t.Context(), chainOf(t, weights{{999_998, 2, 0}, {5000, 994_998, 2}, {0, 5000, 995_000}}), sampling.Options{}, sampling.Run{Count: 1})
	assert.ErrorIs(t, err, sampling.ErrHopeless)
}

// rows is a log of two copies on three states, with nil for a break.
type rows [][]int

func (*rows) States() []string { return []string{"a", "b", "c"} }
func (*rows) Copies() int      { return 2 }

func (r *rows) Next() ([]int, error) {
	if len(*r) == 0 {
		return nil, io.EOF
	}
	row := (*r)[0]
	if *r = (*r)[1:]; row == nil {
		return nil, sampling.ErrBreak
	}
	return row, nil
}

func TestScreen(t *testing.T) {
	r := read(t, stored(t, "v2/rule_family"))
	for _, err := range r.Algorithm().Watch(r.Screen(&rows{{0, 0}, nil, {2, 1}}), sampling.Watch{}) {
		assert.NoError(t, err, "a break is no step")
	}
	var last error
	for _, last = range r.Algorithm().Watch(r.Screen(&rows{{0, 0}, {1, 2}}), sampling.Watch{}) {
		assert.ErrorContains(t, last, "trajectory 2 steps from a to c")
	}
	assert.ErrorIs(t, last, ErrClass)
	_, err := read(t, severalTimes).Screen(&rows{{0, 0}}).Next()
	assert.ErrorContains(t, err, "it has 3 states")
}
