package search

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/poly"
)

func matrix(t testing.TB, texts ...[]string) (rows [][]poly.Poly) {
	for _, row := range texts {
		var entries []poly.Poly
		for _, text := range row {
			entry, err := poly.Parse(t.Context(), text)
			require.NoError(t, err)
			entries = append(entries, entry)
		}
		rows = append(rows, entries)
	}
	return rows
}

// A familyCase was solved by another program.
type familyCase struct {
	Problem
	name   string
	exists bool
}

func familyOracle(t testing.TB) (cases []familyCase) {
	text, err := os.ReadFile("../../testdata/families.json")
	require.NoError(t, err)
	var families []struct {
		Name   string
		Matrix [][]string
		Point  map[string]*big.Rat
		Cases  []json.RawMessage
	}
	require.NoError(t, json.Unmarshal(text, &families))
	for _, f := range families {
		_, err := NewFamily(t.Context(), matrix(t, f.Matrix...), nil)
		require.NoError(t, err, "%s: a point is found", f.Name)
		family, err := NewFamily(t.Context(), matrix(t, f.Matrix...), f.Point)
		require.NoError(t, err, f.Name)
		for _, raw := range f.Cases {
			c := familyCase{Problem: Problem{States: family.States(), Class: OwnFamily, Family: family}, name: f.Name}
			require.NoError(t, json.Unmarshal(raw, &[]any{&c.Copies, &c.Horizon, &c.Start, &c.exists}))
			for n := range c.Start {
				c.Start[n]--
			}
			cases = append(cases, c)
		}
	}
	return cases
}

func (c familyCase) confirm(t testing.TB) {
	assert.Equal(t, c.exists, verified(t, c.Problem).Verdict == Possible, "%s, %s, from %v to time %d", c.name, c.Class, c.Start, c.Horizon)
}

func TestFamilyOracle(t *testing.T) {
	for _, c := range familyOracle(t) {
		if size := c.Copies * c.Horizon; size <= 12 && size*len(c.Family.parameters) <= 24 {
			c.confirm(t)
		}
	}
}

// BenchmarkFamilyOracle confirms the cases that are too slow for a test as well.
func BenchmarkFamilyOracle(b *testing.B) {
	cases := familyOracle(b)
	for b.Loop() {
		for _, c := range cases {
			c.confirm(b)
		}
	}
}

// Three of the oracle's families are the class general, which another method decides.
func TestStartsInTheClassGeneral(t *testing.T) {
	supports := map[string][]Edge{"two-state general": nil, "general 3": nil, "one-way ring 4": ring(4, false)}
	seen := 0
	for _, c := range familyOracle(t) {
		if support, is := supports[c.name]; is {
			c.Class, c.Family, c.Support, seen = General, nil, support, seen+1
			c.confirm(t)
		}
	}
	assert.Greater(t, seen, 100)
}

// Whatever the answer is, verify must accept it.
func TestStartsInTheOtherClasses(t *testing.T) {
	for _, start := range [][]int{{1}, {1, 1}, {0, 1}, {1, 0, 1}} {
		for horizon := range 4 {
			p := Problem{States: 2, Copies: len(start), Horizon: horizon, Class: Distinct, Start: start}
			assert.Equal(t, Impossible, verified(t, p).Verdict)
			for p.States, p.Class = 3, Reversible; p.States <= 4; p.States++ {
				verified(t, p)
			}
		}
	}
}

func familyOf(t *testing.T, rows string, point map[string]*big.Rat) (*Family, error) {
	var texts [][]string
	for row := range strings.SplitSeq(rows, ";") {
		texts = append(texts, strings.Split(row, ","))
	}
	return NewFamily(t.Context(), matrix(t, texts...), point)
}

func TestFixedLaw(t *testing.T) {
	for rows, want := range map[string]string{
		"1-a,a;2*a,1-2*a":         "[2/3 1/3]",
		"1+a,-a;-a/3,1+a/3":       "[1/4 3/4]", // the shared factor is negative
		"1-a,a,0;0,1-a,a;a,0,1-a": "[1/3 1/3 1/3]",
		"1/2,1/2;1/4,3/4":         "[1/3 2/3]",
		"1-a,a;1-a,a":             "[]",
	} {
		f, err := familyOf(t, rows, nil)
		require.NoError(t, err)
		assert.Equal(t, want, fmt.Sprint(f.FixedLaw()), rows)
		assert.Equal(t, Possible, verified(t, Problem{States: f.States(), Copies: 1, Horizon: 1, Class: OwnFamily, Family: f}).Verdict)
	}
}

func TestPoints(t *testing.T) {
	for _, rows := range []string{"1001-a,a-1000;b,1-b", "1-a*b,a*b;b^2,1-b^2", "3-a^2,a^2-2;b,1-b"} {
		f, err := familyOf(t, rows, map[string]*big.Rat{"b": big.NewRat(1, 7)})
		require.NoError(t, err, rows)
		assert.Equal(t, "1/7", f.Point()["b"].RatString())
		assert.Equal(t, Impossible, verified(t, Problem{States: 2, Copies: 1, Horizon: 0, Class: OwnFamily, Family: f}).Verdict)
	}
}

func TestAPointMaySpellANameInGreek(t *testing.T) {
	f, err := familyOf(t, "1-β,β;a,1-a", map[string]*big.Rat{"β": big.NewRat(1, 7)})
	require.NoError(t, err)
	assert.Equal(t, big.NewRat(1, 7), f.Point()["beta"])
}

func TestCellsEndAtTheProblem(t *testing.T) {
	assert.Equal(t, []cell{{1, 1}, {1, 2}, {2, 1}, {2, 2}}, cellsUpTo(2, 2))
	assert.Equal(t, []cell{{1, 0}, {2, 0}}, cellsUpTo(2, 0))
	long := cellsUpTo(1, 200)
	assert.Less(t, len(long), 40)
	assert.Equal(t, cell{1, 200}, long[len(long)-1])
}

func TestInvalidFamilies(t *testing.T) {
	for rows, want := range map[string]string{
		"1":                     "from 2 to 12 states",
		"1-a,a;1":               "has 1 entries",
		"1-a,a;a,a":             "row 2 of the family sums to 2*a",
		"1,0,0;a,0,1-a;0,0,1":   "no way from state 1 to state 2",
		"1-a,a;-a,1+a":          "holds no chain",
		"1+a^2,-a^2;a,1-a":      ErrNoPoint.Error(),
		"1-`x y`,`x y`;a,1-a":   "cannot hold the parameter `x y`",
		"1-a^121,a^121;1/2,1/2": "degree 121",
	} {
		_, err := familyOf(t, rows, nil)
		assert.ErrorContains(t, err, want, rows)
	}
	_, err := familyOf(t, "1-a,a;a,1-a", map[string]*big.Rat{"a": big.NewRat(1, 1)})
	assert.ErrorContains(t, err, "must be positive, and is 0")
	_, err = familyOf(t, "1-a,a;a,1-a", map[string]*big.Rat{"x": big.NewRat(1, 2)})
	assert.ErrorContains(t, err, "not among the family's parameters")
}

func TestFamilyBudget(t *testing.T) {
	cases := familyOracle(t)
	c := cases[slices.IndexFunc(cases, func(c familyCase) bool { return c.name == "general 3" && c.Horizon == 4 })]
	a, err := Run(t.Context(), c.Problem, Options{Budget: 50})
	require.NoError(t, err)
	assert.Equal(t, Undecided, a.Verdict)
}

// The simplex method alone runs out of its budget on the second.
func TestDenseFamilies(t *testing.T) {
	f, err := familyOf(t, "a*b,a-a*b,0,1-a;0,b,1-a-b,a;0,0,a,1-a;1-0.3*a-b/2,0.3*a,0,b/2", nil)
	require.NoError(t, err)
	for horizon, want := range map[int]Verdict{4: Impossible, 5: Possible} {
		assert.Equal(t, want, verified(t, Problem{States: 4, Copies: 1, Horizon: horizon, Class: OwnFamily, Family: f}).Verdict)
	}
}

// Each pair of columns misses or meets 0 by less than a float can show.
func TestAProposalDoesNotDecide(t *testing.T) {
	const huge = 1 << 60
	row := func(a, b int64) equation { return equation{0: big.NewRat(a, 1), 1: big.NewRat(b, 1)} }
	y, _, err := propose(t.Context(), []int{0, 1}, make([]Row, 2), []equation{row(huge, -huge), row(huge, -huge-1)}, new(meter))
	require.NoError(t, err)
	assert.Nil(t, y)

	y, step, err := propose(t.Context(), []int{0, 1}, make([]Row, 2), []equation{row(huge+1, -huge), row(3*huge+3, -3*huge)}, new(meter))
	require.NoError(t, err)
	assert.Nil(t, step)
	assert.Equal(t, big.NewRat(huge, 2*huge+1), y[0])
}
