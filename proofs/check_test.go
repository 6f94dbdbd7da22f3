package proofs

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/coq"
	"github.com/polycheck/polycheck/proofs/kernel"
)

func check(t *testing.T, opts Options) *Report {
	t.Helper()
	report, err := Check(t.Context(), opts)
	require.NoError(t, err)
	return report
}

// unproved maps each reported step that is not proved to its status.
func unproved(report *Report) map[string]string {
	statuses := map[string]string{}
	for _, v := range report.Steps {
		if v.Status() != kernel.Proved {
			statuses[v.Step().ID] = v.Status().String()
		}
	}
	return statuses
}

func TestStatusesAtEachSize(t *testing.T) {
	for _, n := range []int{2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 100} {
		want := map[string]string{"factorisation": "cited", "prop-A.1": "exhausted"}
		if n > 2 {
			want["thm-4.4"] = "exhausted"
		}
		if n > 4 {
			want["thm-4.2"] = "exhausted"
		}
		if n > 8 {
			want["matrix-tree"], want["tree-theorem"] = "cited", "cited"
		}
		report := check(t, Options{N: n})
		assert.True(t, report.Holds(), "N=%d", n)
		assert.Len(t, report.Steps, len(Results()))
		assert.Empty(t, cmp.Diff(want, unproved(report)), "N=%d", n)
		assert.Equal(t, n <= 4, report.Verdict("thm-4.2/window").Status() == kernel.Proved, "N=%d", n)
	}
}

func TestTheoremsInheritWhatIsWeaker(t *testing.T) {
	small, large := check(t, Options{N: 3}), check(t, Options{N: 20})
	assert.Equal(t, []string{"factorisation", "prop-A.1"}, small.Verdict("thm-5.1").RestsOn())
	assert.Equal(t, []string{"factorisation", "matrix-tree", "prop-A.1", "tree-theorem"}, large.Verdict("thm-5.1").RestsOn())
	assert.Equal(t, []string{"prop-A.1", "tree-theorem"}, large.Verdict("short-proof").RestsOn())
	assert.Empty(t, large.Verdict("eq-5.5").RestsOn())
}

func TestTheShortProofSparesTheorem51Factorisation(t *testing.T) {
	assert.Equal(t, []string{"prop-A.1"}, check(t, Options{N: 3, Only: []string{"thm-5.1", "short-proof"}}).Best("thm-5.1").RestsOn())
	assert.Contains(t, check(t, Options{N: 3, Only: []string{"thm-5.1"}}).Best("thm-5.1").RestsOn(), "factorisation", "it was not run")
}

func TestEachStepNamesAStatementInCoq(t *testing.T) {
	for _, result := range Results() {
		assert.Equal(t, result.ID == "factorisation", len(result.Coq) == 0, result.ID)
		for _, name := range result.Coq {
			statement, found := coq.Lookup(name)
			assert.True(t, found, "%s names %s", result.ID, name)
			assert.Contains(t, statement.Text, "Definition "+name+" :=", "a statement has no arguments")
		}
	}
	report := check(t, Options{N: 2, Only: []string{"eq-5.13"}, Claims: map[string]poly.Expr{"eq-5.12": formula("beta")}})
	assert.Equal(t, []string{"eq_5_13"}, report.Coq("eq-5.13"))
	assert.Empty(t, report.Coq("eq-5.12"), "the claim holds at N = 2 only")
	assert.Empty(t, report.Coq("lemma-A.2/base"))
}

func TestTheProofsBreakAtNCopies(t *testing.T) {
	for _, n := range []int{2, 3, 5, 30} {
		for _, copies := range []int{1, n - 1, n, n + 1, MaxCopies} {
			report := check(t, Options{N: n, Copies: copies, Only: []string{"eq-5.5", "lemma-5.2", "thm-5.1", "short-proof", "thm-6.1", "remark-4.6"}})
			want := map[string]string{}
			if copies >= n {
				want = map[string]string{"lemma-5.3": "failed", "thm-5.1": "blocked", "short-proof": "failed"}
				assert.Contains(t, report.Verdict("lemma-5.3").Counterexample(), fmt.Sprintf("n₁₊(x′) = %d, n₊₁(x′) = 0", n))
				assert.Contains(t, report.Verdict("short-proof").Counterexample(), "every constraint holds")
			}
			assert.Empty(t, cmp.Diff(want, unproved(report)), "N=%d, M=%d", n, copies)
			assert.Equal(t, copies < n, report.Holds())
		}
	}
}

func TestClaims(t *testing.T) {
	for _, c := range []struct {
		n             int
		id, text, why string
	}{
		{3, "eq-5.12", "beta*(beta+N*gamma)^(N-2)", "the coefficient of beta*gamma is 2, not 3"},
		{2, "eq-5.12", "beta*(beta+N*gamma)^(N-2)", ""},
		{3, "eq-5.12", "2γβ + β²", ""},
		{40, "eq-5.12", "((N*gamma+beta-gamma)**(N-1)*beta)/(beta+(N-1)*gamma)", ""},
		{40, "eq-5.12", "beta*(beta+39*gamma)^38 + gamma^39/2", "the coefficient of gamma^39 is 0, not 1/2"},
		{40, "eq-5.12", "beta^(N-1)*(1+(N-1)*gamma/beta)^(N-2)", ""},
		{4, "eq-5.13", "alpha*(beta+3*gamma)^2", ""},
		{4, "eq-5.13", "(beta+3*gamma)^2", "the coefficient of alpha*beta^2 is 1, not 0"},
		{4, "eq-5.13", "0", "the coefficient of alpha*beta^2 is 1, not 0"},
	} {
		report := check(t, Options{N: c.n, Only: []string{"lemma-5.2"}, Claims: map[string]poly.Expr{c.id: formula(c.text)}})
		assert.Equal(t, c.why, report.Verdict(c.id).Counterexample(), c.text)
		assert.Equal(t, c.why == "", report.Holds(), c.text)
		assert.Equal(t, c.why == "", report.Verdict("lemma-5.2").Status() != kernel.Blocked, c.text)
	}
}

func TestThePapersFormulaIsWithinTheLimitsOfAClaim(t *testing.T) {
	_, err := newSetting(t.Context(), Options{N: MaxN, Claims: map[string]poly.Expr{"eq-5.12": formula("beta*(beta+(N-1)*gamma)^(N-2)")}})
	assert.NoError(t, err)
}

// The two-copies statement leaves out chains with zeros because of this.
func TestTheTwoCopyRuleNeverStopsWithoutAHold(t *testing.T) {
	assert.True(t, reversibleChance(TwoCopyPaths(3, 0)).Subst(kernel.Values{conductance(0, 0): {}}).IsZero())
	assert.Contains(t, check(t, Options{N: 3, Only: []string{"two-copies"}}).Steps[0].Step().Statement, "no zero entry")
}

func TestAsPrintedFailsAtEachSlipThatCanBeComputed(t *testing.T) {
	want := map[string]string{
		"thm-4.2/as-printed-time": "the value is 3/128, not 1/32",
		"thm-4.2/as-printed-rate": "the value is 2/81, not 1/81",
		"thm-6.1/as-printed":      "every constraint holds at n₁₂(y) = 1, n₂₁(y) = 0, n₁₂(y′) = 0, n₂₁(y′) = 0",
		"lemma-A.2/as-printed":    "y3 = (p21)*(p32)",
	}
	for _, n := range []int{2, 4, 12} {
		report, got := check(t, Options{N: n, AsPrinted: true}), map[string]string{}
		for _, v := range report.Steps {
			result, _ := Lookup(v.Step().ID)
			for _, part := range v.Parts() {
				_, listed := Lookup(part.Step().ID)
				assert.True(t, listed, "%s is not among the parts of %s", part.Step().ID, result.ID)
				if part.Status() == kernel.Failed {
					got[part.Step().ID] = part.Counterexample()
				}
			}
		}
		assert.Empty(t, cmp.Diff(want, got), "N=%d", n)
		for _, slip := range Slips() {
			assert.True(t, slip.Step == "" || got[slip.Step] != "", slip.Place)
		}
	}
}

func TestOnlyReportsWhatWasAskedAndWhatBroke(t *testing.T) {
	report := check(t, Options{N: 4, Only: []string{"lemma-A.2/base"}})
	require.Len(t, report.Steps, 1)
	assert.Equal(t, kernel.Proved, report.Verdict("lemma-A.2/base").Status())
	assert.Equal(t, kernel.Proved, report.Verdict("matrix-tree").Status())
	assert.Equal(t, kernel.NotRun, report.Verdict("thm-6.1").Status())

	report = check(t, Options{N: 4, Only: []string{"eq-5.5"}, Claims: map[string]poly.Expr{"eq-5.12": formula("beta")}})
	assert.False(t, report.Holds(), "a claim is checked even if --only leaves it out")
}

func TestBadOptions(t *testing.T) {
	for name, opts := range map[string]Options{
		"small N":       {N: 1},
		"large N":       {N: MaxN + 1},
		"copies":        {N: 3, Copies: -1},
		"id":            {N: 3, Only: []string{"eq-5.99"}},
		"part":          {N: 3, Only: []string{"lemma-A.2/nothing"}},
		"unrun slip":    {N: 3, Only: []string{"thm-4.2/as-printed-rate"}},
		"claim's id":    {N: 3, Claims: map[string]poly.Expr{"eq-5.5": formula("1")}},
		"claim's name":  {N: 3, Claims: map[string]poly.Expr{"eq-5.12": formula("w1")}},
		"claim's size":  {N: 3, Claims: map[string]poly.Expr{"eq-5.12": formula("9^9^9^9")}},
		"claim's power": {N: 3, Claims: map[string]poly.Expr{"eq-5.12": formula("beta^(N-5)")}},
	} {
		_, err := Check(t.Context(), opts)
		assert.ErrorIs(t, err, ErrOptions, name)
		assert.NotContains(t, err.Error(), "--", "a library has no flags")
	}
}

func TestCheckStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Check(ctx, Options{N: MaxN, Progress: func(_, _ int64, id string) {
		if id == "lemma-A.2" {
			cancel()
		}
	}})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestNonZeroPointAvoidsPlantedZeros(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	rows := [][]string{{"a", "b"}, {"c"}, {"d", "e", "f"}}
	names := slices.Concat(rows...)
	for range 100 {
		// Each factor vanishes at values that the search tries early.
		f := number(1)
		for range 1 + r.IntN(7) {
			x, y := poly.Var(names[r.IntN(6)]), poly.Var(names[r.IntN(6)])
			factor := x.Sub(poly.Rat(big.NewRat(1, 2+r.Int64N(4))))
			if r.IntN(2) == 0 && !x.Equal(y) {
				factor = x.Sub(y)
			}
			f = f.Mul(factor)
		}
		point, err := NonZeroPoint(t.Context(), f, rows)
		require.NoError(t, err)
		v, err := new(kernel.Ledger).Judge(t.Context(), kernel.Step{Claims: []kernel.Claim{kernel.Sign{Of: f.Expr(), At: point, Rows: rows}}})
		require.NoError(t, err)
		require.Equal(t, kernel.Proved, v.Status(), v.Counterexample())
	}
	_, err := NonZeroPoint(t.Context(), poly.Poly{}, rows)
	assert.ErrorIs(t, err, ErrZero)
	_, err = NonZeroPoint(t.Context(), poly.Var("z"), rows)
	assert.ErrorContains(t, err, "z is in no row")
}

func TestTwoCopyPathsAtThreeStates(t *testing.T) {
	assert.Equal(t, [2][]int{{0, 1, 0, 0}, {0, 2, 0, 0}}, TwoCopyPaths(3, 0))
	assert.Equal(t, [2][]int{{0, 2, 0, 1}, {0, 0, 0, 1}}, TwoCopyPaths(3, 1))
	assert.Equal(t, [2][]int{{0, 1, 0, 2}, {0, 0, 0, 2}}, TwoCopyPaths(3, 2))
}

func BenchmarkCheck100(b *testing.B)  { benchmarkCheck(b, 100) }
func BenchmarkCheck1000(b *testing.B) { benchmarkCheck(b, 1000) }

func benchmarkCheck(b *testing.B, n int) {
	for b.Loop() {
		report, err := Check(b.Context(), Options{N: n})
		require.NoError(b, err)
		require.True(b, report.Holds())
	}
}

func TestFindKnowsThePapersNumbers(t *testing.T) {
	for name, id := range map[string]string{
		"5.1": "thm-5.1", "Theorem 5.1": "thm-5.1", "5.10": "eq-5.10", "a.2": "lemma-A.2", "A.2/base": "lemma-A.2/base",
		"eq-5.14": "lemma-5.2/5.14", "(5.14)": "lemma-5.2/5.14", "(A.2)": "lemma-A.2/A.2", " short-proof": "short-proof",
		"lemma-5.1": "lemma-5.1", "(5.1)": "eq-5.4", "5.2": "lemma-5.2", "5.17": "lemma-5.2/5.16", "(5.20)": "(5.20)", "prop-A.1": "prop-A.1",
	} {
		assert.Equal(t, id, Find(name), name)
	}
}
