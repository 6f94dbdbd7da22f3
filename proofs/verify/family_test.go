package verify_test

// Version 2: start states and families.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/proofs/verify"
)

func TestTamperedStarts(t *testing.T) {
	for _, name := range []string{"v2/rule_start", "v2/rule_family", "v2/rule_periodic", "v2/by_hand"} {
		tampered(t, name, func(d *document) { d.Start = nil })
		tampered(t, name, func(d *document) { d.Start[0] = d.Start[0]%d.States + 1 })
		tampered(t, name, func(d *document) { d.Version = 1 })
	}
	// Two copies on two states have no rule by time 1 from one state, and have one from both.
	for _, d := range []document{
		{Class: "general", Monomials: 3, Order: []string{"p12", "p21"}},
		{Class: "family", Monomials: 3, Order: []string{"a", "b"}, Law: []string{"b", "a"},
			Family: [][]string{{"1-a", "a"}, {"b", "1-b"}}, Point: map[string]string{"a": "1/2", "b": "1/2"},
			Steps: [][]documentRow{{{[]int{1, 2}, []int{1, 0}, "1"}}, {{[]int{1, 2}, []int{2, 0}, "1"}}, {{[]int{1, 2}, []int{3, 0}, "1"}}}},
	} {
		d.Format, d.Version, d.States, d.Copies, d.Horizon = "polycheck-certificate", 2, 2, 2, 1
		require.True(t, judge(t, d.String()).Valid, d.Class)
		d.Start = []int{1, 2}
		assert.Contains(t, judge(t, d.String()).Reason, "of this claim differs")
		d.Monomials = 4
		assert.Regexp(t, "could lead|negative coefficient|could give output 1", judge(t, d.String()).Reason)
	}
}

func TestRuleClaimedForALargerFamily(t *testing.T) {
	// At the file's own point the family is as it was.
	found := tampered(t, "v2/rule_family", func(d *document) {
		d.Family[0], d.Point["c"] = []string{"1-c", "c", "0"}, d.Point["a"]
	}).Counterexample
	require.NotNil(t, found)
	assert.Equal(t, found.Point["c"], found.Matrix[0][1])
	assert.Equal(t, found.Point["a"], found.Matrix[1][2])

	// A thin region needs short steps.
	result := tampered(t, "v2/rule_die", func(d *document) {
		d.Family[0], d.Point["c"] = []string{"1-a-10000000000*c", "a+10000000000*c", "0"}, "0"
	})
	assert.NotNil(t, result.Counterexample)
}

func TestAStopOnAHoldThatTheFamilyLacks(t *testing.T) {
	d := parse(t, sample(t, "v2/rule_periodic"))
	d.Stops = append(d.Stops, documentStop{[][]int{{1, 1}, {3, 1}}, 1, "1"})
	result := judge(t, d.String())
	assert.True(t, result.Valid)
	assert.Equal(t, 1, result.Impossible)
	assert.Len(t, result.Rule.Stops, len(d.Stops)-1)
}

func TestTamperedFamilyCertificates(t *testing.T) {
	for _, name := range []string{"v2/certificate_family", "v2/certificate_simplex"} {
		last := len(parse(t, sample(t, name)).Steps) - 1
		for want, change := range map[string]func(*document){
			"not stationary":       func(d *document) { d.Law[1] += "+a" },
			"law is not":           func(d *document) { slices.Reverse(d.Law) },
			"could give output 1":  func(d *document) { d.Steps = d.Steps[:last] },
			"steps leave":          func(d *document) { d.Law = slices.Repeat([]string{"0"}, d.States) },
			"negative coefficient": func(d *document) { slices.Reverse(d.Steps[0][0].Pair) },
			"list the parameters":  func(d *document) { d.Order[0] = "z" },
			"this claim differs":   func(d *document) { d.Start = []int{2}; d.Monomials += 100 },
		} {
			assert.Contains(t, tampered(t, name, change).Reason, want, name)
		}
	}
	// The oracle has a rule at horizon 3, so no count of products can save this.
	reached := false
	for count := range 20 {
		result := tampered(t, "v2/certificate_simplex", func(d *document) { d.Horizon, d.Monomials = 3, count })
		reached = reached || strings.Contains(result.Reason, "step")
	}
	assert.True(t, reached)
	// This family has the same law, and a rule: one step is a sample.
	tampered(t, "v2/certificate_family", func(d *document) {
		d.Family = slices.Repeat([][]string{{"1-a-b", "a", "b"}}, 3)
		d.Law = d.Family[0]
	})
}

func TestMalformedFamilies(t *testing.T) {
	entry := func(text string) func(*document) { return func(d *document) { d.Family[0][1] = text } }
	long := new(big.Int).Exp(big.NewInt(3), big.NewInt(80), nil).String()
	for _, c := range []struct {
		want   string
		change func(*document)
	}{
		{`needs "version":2`, func(d *document) { d.Version = 1 }},
		{`"start" must be`, func(d *document) { d.Start = []int{1, 1} }},
		{`"start" must be`, func(d *document) { d.Start = []int{4} }},
		{`and no other`, func(d *document) { d.Family = nil }},
		{`and no other`, func(d *document) { d.Point = nil }},
		{`and no other`, func(d *document) { d.Class = "general" }},
		{`it has no "support"`, func(d *document) { d.Support = [][]int{{1, 2}} }},
		{`has a "law"`, func(d *document) { d.Class, d.Family, d.Point = "general", nil, nil }},
		{`3 rows of 3`, func(d *document) { d.Family = d.Family[1:] }},
		{`3 rows of 3`, func(d *document) { d.Family[1] = d.Family[1][1:] }},
		{`a polynomial for each state`, func(d *document) { d.Law = nil }},
		{`state 2 of "law": cannot read`, func(d *document) { d.Law[1] = "a b" }},

		// An empty region would admit any rule, and so would a reducible chain.
		{`row 2, column 2 of "family" is not positive`, func(d *document) { d.Point["a"], d.Point["b"] = "1/2", "1/2" }},
		{`row 1, column 2 of "family" is not positive`, func(d *document) { d.Family[0] = []string{"1+a", "-a", "0"} }},
		{`row 1 of "family" does not sum to 1`, entry("b")}, // though it does at the point
		{`no chain on it is irreducible`, func(d *document) { d.Family[0] = []string{"1", "a-a", "0"} }},

		{`"b" has no value`, func(d *document) { delete(d.Point, "b") }},
		{`"a" in "point" is "x", not a number`, func(d *document) { d.Point["a"] = "x" }},
		{`"point" has over 30 digits`, func(d *document) { d.Point["a"] = "1/" + long }},
		{`"point" has over 30 digits`, func(d *document) { d.Point["a"] = long }},
		{`over 144 parameters`, func(d *document) {
			for n := range 143 {
				d.Point[fmt.Sprint("x", n)] = "1"
			}
		}},
		{`row 1, column 2 of "family": cannot read "(a)"`, entry("(a)")},
		{`cannot read`, entry("")},
		{`cannot read`, entry("--a")},
		{`cannot read`, entry("a/0")},
		{`cannot read`, entry("a^-1")},
		{`a term has over 1000 characters`, entry(strings.Repeat("1*", 500) + "a")},
		{`a degree over 120`, entry("a^121")},
		{`coefficient of over 30 digits`, entry(long)},
		{`common denominator has over 30 digits`, entry("a/" + long)},
		{`times copies × time, is over`, func(d *document) { d.Family[0] = []string{"1-a^64", "a^64", "0"} }},
	} {
		d := parse(t, sample(t, "v2/certificate_family"))
		c.change(&d)
		_, err := verify.Check(t.Context(), strings.NewReader(d.String()))
		assert.ErrorContains(t, err, c.want, "%.300s", d)
	}
	for want, point := range map[string]string{`"a" is given twice`: `{"a":2,"a":1}`, "null": `null`, "an object belongs": `[1]`} {
		_, err := verify.Check(t.Context(), strings.NewReader(strings.Replace(sample(t, "v2/by_hand"), `{"a":"1"}`, point, 1)))
		assert.ErrorContains(t, err, want)
	}
}
