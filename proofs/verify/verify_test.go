package verify_test

import (
	"context"
	"encoding/json"
	"fmt"
	"go/build"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/proofs/verify"
)

const rules = "../../testdata/rules/"

func sample(t testing.TB, name string) string {
	text, err := os.ReadFile(rules + name + ".json")
	require.NoError(t, err)
	return string(text)
}

func samples(t testing.TB, pattern string) (names []string) {
	paths, err := filepath.Glob(rules + pattern + ".json")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		names = append(names, filepath.Base(filepath.Dir(path))+"/"+strings.TrimSuffix(filepath.Base(path), ".json"))
	}
	return names
}

func judge(t *testing.T, text string) verify.Result {
	t.Helper()
	result, err := verify.Check(t.Context(), strings.NewReader(text))
	require.NoError(t, err)
	return result
}

// rule makes a rule for two copies on two states from its stops.
func rule(stops ...string) string {
	return `{"format":"polycheck-rule","version":1,"states":2,"copies":2,"class":"general","stops":[` + strings.Join(stops, ",") + "]}"
}

func stop(paths, output, weight string) string {
	return `{"paths":` + paths + `,"output":` + output + `,"weight":` + weight + "}"
}

// pair is the least valid rule, with the given weights.
func pair(first, second string) []string {
	return []string{stop("[[1,2,1],[1,1,1]]", "1", first), stop("[[1,1,2],[1,1,2]]", "2", second)}
}

func TestImportsOnlyTheStandardLibrary(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	require.NotEmpty(t, pkg.Imports)
	for _, path := range pkg.Imports {
		assert.NotContains(t, path, ".")
	}
}

// Files saved by a release must open in every later one: never regenerate these.
func TestStoredSamples(t *testing.T) {
	for _, name := range samples(t, "v?/*") {
		result := judge(t, sample(t, name))
		assert.True(t, result.Valid, "%s: %s", name, result.Reason)
	}
}

func TestWrongRules(t *testing.T) {
	reasons := map[string]string{
		"wrong/first_meeting":        "biased when it stops at time 1",
		"wrong/never_stops":          "never stops",
		"wrong/reversible_only":      "biased when it stops at time 3",
		"wrong/state_at_time_2":      "biased when it stops at time 2",
		"wrong/stops_twice":          "[[1 2 1 1] [1 1 1 1]] the weights add up to 3/2",
		"wrong/time_in_excursion":    "biased when it stops at time 1",
		"wrong/two_different_chains": "biased when it stops at time 2",
	}
	for _, name := range samples(t, "wrong/*") {
		result := judge(t, sample(t, name))
		assert.False(t, result.Valid, name)
		require.Contains(t, reasons, name)
		assert.Contains(t, result.Reason, reasons[name], name)
		if strings.Contains(result.Reason, "biased") {
			confirm(t, parse(t, sample(t, name)), result.Counterexample)
		}
	}
}

// confirm checks from the definitions that a counterexample is one.
func confirm(t *testing.T, d document, found *verify.Counterexample) {
	t.Helper()
	require.NotNil(t, found)
	chainOf := func(c int) [][]*big.Rat {
		if d.Class == "distinct" {
			return found.Matrices[c]
		}
		return found.Matrix
	}
	flow := func(p [][]*big.Rat, i, j int) *big.Rat { return new(big.Rat).Mul(found.Pi[i], p[i][j]) }
	for c := range d.Copies {
		p := chainOf(c)
		for i := range d.States {
			row, in := new(big.Rat), new(big.Rat)
			for j := range d.States {
				row.Add(row, p[i][j])
				in.Add(in, flow(p, j, i))
				assert.Equal(t, d.allows(i+1, j+1), p[i][j].Sign() > 0)
				assert.GreaterOrEqual(t, p[i][j].Sign(), 0)
				assert.True(t, d.Family != nil || p[i][j].Denom().Int64() < 100, "the chain is small")
				if d.Class == "reversible" {
					assert.Equal(t, flow(p, i, j).String(), flow(p, j, i).String())
				}
			}
			assert.Equal(t, "1", row.RatString())
			assert.Equal(t, found.Pi[i].String(), in.String())
		}
	}
	law, total := make([]big.Rat, d.States), new(big.Rat)
	for _, s := range d.Stops {
		if len(s.Paths[0]) != found.Time+1 {
			continue
		}
		chance, _ := new(big.Rat).SetString(s.Weight)
		for c, path := range s.Paths {
			for time := range found.Time {
				chance.Mul(chance, chainOf(c)[path[time]-1][path[time+1]-1])
			}
		}
		law[s.Output-1].Add(&law[s.Output-1], chance)
		total.Add(total, chance)
	}
	differs, piTotal := false, new(big.Rat)
	for j := range law {
		assert.Equal(t, law[j].Quo(&law[j], total).String(), found.Law[j].String())
		differs = differs || found.Law[j].Cmp(found.Pi[j]) != 0
		piTotal.Add(piTotal, found.Pi[j])
	}
	assert.Equal(t, "1", piTotal.RatString())
	assert.True(t, differs)
}

func TestValidRules(t *testing.T) {
	later := []string{stop("[[1,1,2,1],[1,1,1,1]]", "1", `"1/3"`), stop("[[1,1,1,2],[1,1,1,2]]", "2", `"1/3"`)}
	for name, text := range map[string]string{
		"two times": rule(append(pair(`"1"`, `"1"`), later...)...),
		"a total of just 1 over two times": rule(append(pair(`"2/3"`, `"2/3"`),
			stop("[[1,2,1,1],[1,1,1,1]]", "1", `"1/3"`), later[1])...),
		"a repeated stop adds up":    rule(append(pair(`"1/2"`, `"1"`), pair(`"1/2"`, `"0"`)...)...),
		"bare numbers are exact":     rule(pair(`0.1`, `"1/10"`)...),
		"exponents":                  rule(pair(`1e-3`, `".001"`)...),
		"leading zeros are no octal": rule(pair(`"010/100"`, `"1 / 10"`)...),
		"an escaped slash":           rule(pair(`"1\/2"`, `"1/2"`)...),
		"a null support is none":     strings.Replace(sample(t, "v1/by_hand"), `"stops"`, `"support":null,"stops"`, 1),
		"line ends of Windows":       strings.ReplaceAll(sample(t, "v1/by_hand"), "\n", "\r\n"),
	} {
		result := judge(t, text)
		assert.True(t, result.Valid, "%s: %s", name, result.Reason)
	}
}

func TestInvalidRules(t *testing.T) {
	for name, c := range map[string]struct{ text, reason string }{
		"no stops":       {rule(), "never stops"},
		"time 0":         {rule(stop("[[1],[1]]", "1", `"1/2"`), stop("[[1],[1]]", "2", `"1/2"`)), "biased when it stops at time 0"},
		"a tiny bias":    {rule(pair(`"1"`, `"0.`+strings.Repeat("9", 60)+`"`)...), "biased"},
		"weights of 2":   {rule(pair(`2`, `2`)...), "add up to 2"},
		"repeated stops": {rule(append(pair(`"2/3"`, `"2/3"`), pair(`"2/3"`, `"2/3"`)...)...), "add up to 4/3"},
		"two outputs":    {rule(stop("[[1,1],[1,1]]", "1", "1"), stop("[[1,1],[1,1]]", "2", "1")), "add up to 2"},
		// Ignoring the last step of a stop leaves its chance as it was, so the two times
		// together give π. Each alone does not.
		"exact but not interruptible": {rule(pair(`1`, `1`)[0],
			stop("[[1,1,2,1],[1,1,2,1]]", "2", "1"), stop("[[1,1,2,1],[1,1,2,2]]", "2", "1"),
			stop("[[1,1,2,2],[1,1,2,1]]", "2", "1"), stop("[[1,1,2,2],[1,1,2,2]]", "2", "1")), "biased when it stops at time 2"},
		"only a later time is biased": {rule(append(pair(`1`, `1`), stop("[[1,1,1,1],[1,1,1,1]]", "1", "1"))...), "at time 3"},
	} {
		result := judge(t, c.text)
		assert.False(t, result.Valid, name)
		assert.Contains(t, result.Reason, c.reason, name)
	}
}

// The first chains tried have p12/p21 = a/b with a and b up to 4. This rule is exact on
// all of those, so only the identity can expose it.
func TestBiasThatSmallChainsMiss(t *testing.T) {
	bias := []int64{1} // the product of b·p12 − a·p21 over the 11 ratios, by the power of p12
	for _, r := range [][2]int64{{1, 1}, {1, 2}, {1, 3}, {1, 4}, {2, 1}, {2, 3}, {3, 1}, {3, 2}, {3, 4}, {4, 1}, {4, 3}} {
		next := make([]int64, len(bias)+1)
		for n, c := range bias {
			next[n] -= r[0] * c
			next[n+1] += r[1] * c
		}
		bias = next
	}
	d := document{Format: "polycheck-rule", Version: 1, States: 2, Copies: 24, Class: "general"}
	// add makes a stop of chance p12^(12+n)·p21^(12−n), times holds at 1 that all share.
	add := func(n, output int, weight int64) {
		paths := slices.Concat(slices.Repeat([][]int{{1, 2, 1}}, 12-n), slices.Repeat([][]int{{1, 1, 2}}, 2*n), slices.Repeat([][]int{{1, 1, 1}}, 12-n))
		d.Stops = append(d.Stops, documentStop{paths, output, big.NewRat(weight, 4e9).RatString()})
	}
	for n, c := range bias {
		add(n, 1, 1e9+c)
		add(n+1, 2, 1e9)
	}
	result := judge(t, d.String())
	assert.False(t, result.Valid)
	confirm(t, d, result.Counterexample)
}

// The least reversible rule, after a long wait in state 1. Two more copies give every
// output the same extra chance, but in ways that agree only once the holds are expanded.
func TestRuleThatWaitsLong(t *testing.T) {
	const states, length = 6, 60
	late := func(path ...int) []int { return append(slices.Repeat([]int{1}, length-len(path)), path...) }
	d := document{Format: "polycheck-rule", Version: 1, States: states, Copies: 4, Class: "reversible"}
	for output := 1; output <= states; output++ {
		var tour []int
		for m := 2; m <= states; m++ {
			if m != output {
				tour = append(tour, m, 1)
			}
		}
		for anywhere := 1; anywhere <= states; anywhere++ {
			paths := [][]int{late(append(tour, output)...), late(output), late(2), late(anywhere)}
			if output == 1 {
				paths = [][]int{late(tour...), late(), late(2, anywhere), late()}
			}
			d.Stops = append(d.Stops, documentStop{paths, output, "1"})
		}
	}
	assert.True(t, judge(t, d.String()).Valid)

	d.Stops[0].Weight = "1/2"
	assert.False(t, judge(t, d.String()).Valid)
}

// Here each state moves down by one or up by any number. One tree points to state 1, but
// 11! choices of parents begin well, so trying them in the states' order takes minutes.
func TestTreesWithDeadEnds(t *testing.T) {
	d := document{Format: "polycheck-certificate", Version: 1, States: 12, Copies: 1, Class: "general", Horizon: 1, Monomials: 12}
	for i := 1; i <= d.States; i++ {
		for j := max(1, i-1); j <= d.States; j++ {
			if i != j {
				d.Support, d.Order = append(d.Support, []int{i, j}), append(d.Order, fmt.Sprintf("p%d_%d", i, j))
			}
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second) // ends a hang
	defer cancel()
	_, err := verify.Check(ctx, strings.NewReader(d.String()))
	assert.ErrorContains(t, err, "over 200000 trees")
}

func TestRuleOnASmallerSupport(t *testing.T) {
	d := parse(t, sample(t, "v1/rule_general"))
	d.Support = [][]int{{1, 2}, {2, 1}, {1, 3}, {3, 1}, {2, 2}}
	result := judge(t, d.String())
	assert.Equal(t, 6, result.Impossible)
	assert.True(t, result.Valid, result.Reason)

	d.Support = [][]int{{1, 2}, {2, 3}, {3, 1}}
	assert.Contains(t, judge(t, d.String()).Reason, "never stops")
}

func TestMalformedFiles(t *testing.T) {
	good, certificate := rule(pair(`"1"`, `"1"`)...), sample(t, "v1/certificate_steps")
	edit := func(text, old, replacement string) string {
		require.Contains(t, text, old)
		return strings.Replace(text, old, replacement, 1)
	}
	support := func(edges string) string { return edit(good, `"stops"`, `"support":`+edges+`,"stops"`) }
	long := "[1" + strings.Repeat(",1", 126) + "]"
	for text, want := range map[string]string{
		"":             "empty or cut off",
		"\n\n" + "1,2": "line 3: not JSON",
		"[]":           "the file has a JSON array where an object belongs",
		"null":         `"format" must be`,
		good + good:    "after top-level value",

		edit(good, `"version":1`, `"version":3,"new":0`):            "unknown version 3",
		edit(good, `"version":1,`, ``):                              `"version" is missing`,
		edit(good, `"states":2`, `"states":3,"states":2`):           `"states" is given twice`,
		edit(good, `"states":2`, `"states":3,"States":2`):           `unknown key "States"`,
		edit(good, `"class"`, `"claſs"`):                            "unknown key",
		edit(good, `"output":1`, `"output":2,"output":1`):           `"output" is given twice`,
		edit(good, `"stops"`, `"horizon":1,"stops"`):                `unknown key "horizon"`,
		edit(good, `"weight"`, `"wieght"`):                          `unknown key "wieght"`,
		edit(good, `"states":2`, `"states":2.5`):                    "states has a JSON number 2.5 where a whole number belongs",
		edit(good, `"states":2`, `"states":1`):                      "from 2 to 12",
		edit(good, `"copies":2`, `"copies":99`):                     "from 1 to 32",
		edit(good, `"general"`, `"any"`):                            `"class" must be`,
		edit(good, `,"weight":"1"`, ``):                             `"weight" is missing in stops`,
		edit(good, `"output":2`, `"output":0`):                      `stop 2: "output" must be a state from 1 to 2`,
		edit(good, `[1,2,1]`, `[1,2]`):                              "the copies move in step",
		edit(good, `[1,2,1]`, `[2,2,1]`):                            "must begin with 1",
		edit(good, `[1,2,1]`, `[1,258,1]`):                          "outside 1 to 2",
		edit(good, `[1,2,1],`, ``):                                  "one path for each",
		edit(good, `[[1,2,1],[1,1,1]]`, `[[],[]]`):                  "must begin with 1",
		edit(rule(), `,"stops":[]`, ``):                             `"stops" is missing`,
		rule(stop("["+long+","+long+"]", "1", "1")):                 "copies × time is over 250",
		rule(pair(`"-1"`, `"-1"`)...):                               "negative",
		rule(pair(`"1/0"`, `1`)...):                                 "not a number",
		rule(pair(`"0x1"`, `1`)...):                                 "not a number",
		rule(pair(`true`, `1`)...):                                  "not a number",
		rule(pair(`null`, `1`)...):                                  `"weight" cannot be or hold null`,
		rule(pair(`"1e999999999"`, `1`)...):                         "at most 3 digits",
		rule(pair(`1e-999999999`, `1`)...):                          "at most 3 digits",
		rule(pair(strings.Repeat("1", 1001), `1`)...):               "over 1000 digits",
		rule(pair(`1e-999`, `"1/`+strings.Repeat("7", 900)+`"`)...): "common denominator",

		edit(good, `"states":2`, `"states":13`): "from 2 to 12",
		edit(good, `"output":2`, `"output":3`):  `"output" must be a state from 1 to 2`,
		edit(certificate, `4884`, `0`):          `"monomials" at least 1`,
		edit(edit(certificate, `4884`, `9999999`), `"order":[`, `"order":[`+strings.Repeat(`"p",`, 13)): "exponents in them",
		edit(certificate, `"times":"1"`, `"times":"one"`):                                               `"times" is "one", not a number`,
		support(`[[1,2],[2,1],[1,2]]`):                                                                  `edge 3 of "support"`,
		support(`[]`):                                                                                   "irreducible",
		support(`[[1,2]]`):                                                                              "not every state leads to state 1",
		support(`[[1,2,1],[2,1]]`):                                                                      `edge 1 of "support"`,
		support(`[[1,2],[2,3]]`):                                                                        `edge 2 of "support"`,
		edit(certificate, `"general"`, `"reversible"`):                                                  "2→5 but not 5→2",
		edit(certificate, `"general"`, `"distinct"`):                                                    "distinct has 2 states",
		edit(certificate, `"horizon":4,`, ``):                                                           `"horizon" is missing`,
		edit(certificate, `"horizon":4`, `"horizon":-1`):                                                "at least 0",
		edit(certificate, `[1,3,2,1,2,0,`, `[1,3,2,1,2,null,`):                                          `"monomial" cannot be or hold null`,
		// A malformed row is refused before any monomial is listed, and so before the count can fail.
		edit(edit(certificate, `4884`, `4885`), `[1,3]`, `[1,6]`): `step 1: "pair" must be`,
		edit(certificate, `"horizon":4`, `"horizon":63`):          "too large",
		edit(certificate, `4884`, `10000001`):                     "too large",
		edit(certificate, `"times":"1"`, `"times":0.5`):           "whole number",
		edit(certificate, `"pair":[`, `"pair":[1,`):               `"pair" must be`,
		edit(certificate, `"monomial":[`, `"monomial":[0,`):       "8 exponents",
	} {
		result, err := verify.Check(t.Context(), strings.NewReader(text))
		assert.ErrorContains(t, err, want, "%.200s", text)
		assert.False(t, result.Valid)
	}
}

func TestEveryCutIsRefused(t *testing.T) {
	for _, name := range []string{"v1/rule_support", "v1/certificate_support"} {
		text := strings.TrimSpace(sample(t, name))
		for end := range len(text) {
			_, err := verify.Check(t.Context(), strings.NewReader(text[:end]))
			assert.ErrorContains(t, err, "cut off", "%s", text[:end])
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestOversizeFile(t *testing.T) {
	_, err := verify.Check(t.Context(), io.MultiReader(strings.NewReader(rule()), endless{}))
	assert.ErrorIs(t, err, verify.ErrTooLarge)
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, name := range []string{"v1/rule_general", "v1/certificate_reversible"} {
		result, err := verify.Check(ctx, strings.NewReader(sample(t, name)))
		assert.ErrorIs(t, err, context.Canceled)
		assert.False(t, result.Valid)
	}
}

// FuzzCheck looks for a panic, or for a valid file that contradicts Theorem 5.1 or 6.1.
func FuzzCheck(f *testing.F) {
	for _, name := range samples(f, "*/*") {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		result, err := verify.Check(ctx, strings.NewReader(text))
		if !result.Valid {
			return
		}
		require.NoError(t, err)
		var claim struct {
			States, Copies int
			Class          string
			Support        [][]int
		}
		require.NoError(t, json.Unmarshal([]byte(text), &claim))
		if result.Kind == "rule" {
			assert.NotEqual(t, "distinct", claim.Class)
			assert.False(t, claim.Class == "general" && claim.Support == nil && claim.Copies < claim.States)
		}
	})
}
