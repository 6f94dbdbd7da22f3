package kernel_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

var expr = poly.MustParseExpr

func equal(left, right string) []kernel.Claim {
	return []kernel.Claim{kernel.Identity{Left: expr(left), Right: expr(right)}}
}

func holds(t *testing.T, claim kernel.Claim) bool {
	t.Helper()
	v, err := new(kernel.Ledger).Judge(t.Context(), kernel.Step{Claims: []kernel.Claim{claim}})
	require.NoError(t, err)
	return v.Status().Holds()
}

func ExampleLedger_Judge() {
	var ledger kernel.Ledger
	for _, step := range []kernel.Step{
		{ID: "order", Claims: []kernel.Claim{kernel.Order{Of: expr("x^2*(x+y)"), Var: "x", Is: expr("2"), Exponent: "k"}}},
		{ID: "square", Uses: []string{"order"}, Claims: []kernel.Claim{kernel.Identity{Left: expr("(x+y)^k"), Right: expr("x^2+y^2")}}},
	} {
		v, _ := ledger.Judge(context.Background(), step)
		fmt.Printf("%s %s %q\n", step.ID, v.Status(), v.Counterexample())
	}
	// Output:
	// order proved ""
	// square failed "the coefficient of x*y is 2, not 0"
}

func TestTheZeroVerdictDoesNotHold(t *testing.T) {
	var v kernel.Verdict
	assert.Equal(t, "not run", v.Status().String())
	assert.False(t, v.Status().Holds())
}

func TestStatusesAndWhatIsInherited(t *testing.T) {
	yes, no := equal("x", "x"), equal("x", "y")
	line := kernel.Determines{Variables: 1, Degree: 1, Denominator: 1, Points: [][]int{{0}, {1}}}
	var ledger kernel.Ledger
	for _, c := range []struct {
		step    kernel.Step
		status  kernel.Status
		restsOn []string
	}{
		{kernel.Step{ID: "cited", Source: "a book"}, kernel.Cited, nil},
		{kernel.Step{ID: "bounded", Bound: "3", Claims: yes}, kernel.Exhausted, nil},
		{kernel.Step{ID: "rank", Claims: []kernel.Claim{line}}, kernel.Exhausted, nil},
		{kernel.Step{ID: "false though cited", Source: "a book", Claims: no}, kernel.Failed, nil},
		{kernel.Step{ID: "a", Uses: []string{"cited"}, Claims: yes}, kernel.Proved, []string{"cited"}},
		{kernel.Step{ID: "b", Uses: []string{"a", "bounded"}, Claims: yes}, kernel.Proved, []string{"bounded", "cited"}},
		{kernel.Step{ID: "weak part", Parts: []kernel.Step{{Bound: "3", Claims: yes}}, Claims: yes}, kernel.Exhausted, nil},
		{kernel.Step{ID: "bad aside", Parts: []kernel.Step{{Claims: no, Aside: true}, {Claims: yes}}}, kernel.Proved, nil},
		{kernel.Step{ID: "bad part", Parts: []kernel.Step{{Claims: no}, {Claims: yes}}}, kernel.Failed, nil},
		{kernel.Step{ID: "c", Uses: []string{"bad part"}, Claims: yes}, kernel.Blocked, []string{"bad part"}},
		{kernel.Step{ID: "d", Uses: []string{"c"}, Source: "a book"}, kernel.Blocked, []string{"bad part", "c"}},
	} {
		v, err := ledger.Judge(t.Context(), c.step)
		require.NoError(t, err)
		assert.Equal(t, c.status, v.Status(), c.step.ID)
		assert.ElementsMatch(t, c.restsOn, v.RestsOn(), c.step.ID)
	}
}

func TestANameReachesOnlyTheStepsThatUseItsSource(t *testing.T) {
	var ledger kernel.Ledger
	judge := func(step kernel.Step) kernel.Status {
		v, err := ledger.Judge(t.Context(), step)
		require.NoError(t, err)
		return v.Status()
	}
	judge(kernel.Step{ID: "source", Let: kernel.Values{"n": poly.Int(3)}, Claims: []kernel.Claim{
		kernel.Order{Of: expr("x^n"), Var: "x", Is: expr("n"), Exponent: "k"},
	}})
	assert.Equal(t, kernel.Proved, judge(kernel.Step{ID: "user", Uses: []string{"source"}, Claims: equal("k", "3")}))
	assert.Equal(t, kernel.Failed, judge(kernel.Step{ID: "stranger", Claims: equal("k", "3")}))
	assert.Equal(t, kernel.Failed, judge(kernel.Step{ID: "assumed", Uses: []string{"source"}, Claims: equal("n", "3")}))
	aside := kernel.Step{Aside: true, Claims: []kernel.Claim{kernel.Order{Of: expr("x^3"), Var: "x", Is: expr("3"), Exponent: "k"}}}
	assert.Equal(t, kernel.Failed, judge(kernel.Step{ID: "leans on an aside", Parts: []kernel.Step{aside}, Claims: equal("k", "3")}))

	_, err := ledger.Judge(t.Context(), kernel.Step{ID: "forger", Uses: []string{"source"}, Let: kernel.Values{"k": poly.Int(4)}, Claims: equal("k", "4")})
	assert.ErrorIs(t, err, kernel.ErrMalformed)
}

type impostor struct{ kernel.Claim }

func TestMalformedSteps(t *testing.T) {
	yes := equal("x", "x")
	var ledger kernel.Ledger
	_, err := ledger.Judge(t.Context(), kernel.Step{ID: "once", Claims: yes})
	require.NoError(t, err)
	for name, step := range map[string]kernel.Step{
		"empty":         {},
		"empty part":    {Parts: []kernel.Step{{}}},
		"only an aside": {Parts: []kernel.Step{{Claims: yes, Aside: true}}},
		"twice":         {ID: "once", Claims: yes},
		"unknown use":   {Uses: []string{"later"}, Claims: yes},
		"nil claim":     {Claims: []kernel.Claim{nil}},
		"impostor":      {Claims: []kernel.Claim{impostor{yes[0]}}},
		"hidden bound":  {Claims: []kernel.Claim{kernel.Every{Count: 1, Cases: slices.Values([]kernel.Claim{kernel.Determines{}})}}},
		"square":        {Claims: []kernel.Claim{kernel.Irreducible{Of: poly.Var("x").Pow(2)}}},
		"unknown name":  {Claims: []kernel.Claim{kernel.Infeasible{Rows: []kernel.Row{{Left: expr("k"), Right: expr("1")}}}}},
		"missing point": {Claims: []kernel.Claim{kernel.Pairs{N: 1}}},
	} {
		_, err := ledger.Judge(t.Context(), step)
		assert.ErrorIs(t, err, kernel.ErrMalformed, name)
	}
}
