package lesson

import (
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/coq"
	"github.com/polycheck/polycheck/sampling/audit"
)

// oneLine is some blocks as plain text, without their line breaks.
func oneLine(t *testing.T, body ...report.Block) string {
	return strings.Join(strings.Fields(written(t, report.Document{Body: body}, report.PlainText)), " ")
}

func TestSievesFindTheLemmasRecords(t *testing.T) {
	for n, trees := range map[int]int{2: 1, 3: 3, 4: 16} {
		w := writerAt(t, n)
		s := w.sift()
		require.NoError(t, w.err)
		assert.Len(t, s.all[0], 2*trees)
		assert.Len(t, s.fewestExits[1], trees)
		assert.Len(t, s.fewestOther, 1, "the star")
		assert.Equal(t, []int{0, n}, []int{s.balance(s.pair()[0]), s.balance(s.pair()[1])})
	}
}

// On a chain whose law was solved by hand, the listed records have chances in proportion to it.
func TestSiftedRuleIsExact(t *testing.T) {
	rows, pi := [][]int64{{3, 1, 3}, {5, 4, 5}, {2, 3, 3}}, []int64{35, 28, 40}
	w := writerAt(t, 3)
	var odds []string
	for l, records := range w.sift().all {
		sum := new(big.Rat)
		for _, r := range records {
			chance := big.NewRat(1, pi[l])
			for _, path := range r {
				for k, to := range path[1:] {
					row := rows[path[k]]
					chance.Mul(chance, big.NewRat(row[to], row[0]+row[1]+row[2]))
				}
			}
			sum.Add(sum, chance)
		}
		odds = append(odds, sum.String())
	}
	assert.Equal(t, odds[0], odds[1])

	// By (5.12) and (5.13) the lowest parts are these, times one factor, which here is 1.
	text := oneLine(t, siftedRecords(w)...)
	assert.Contains(t, text, "g1 = beta^2 + 2*beta*gamma and g2 = beta + 2*gamma.")
	assert.Contains(t, text, "x' has 1 more exit than x, and 2 fewer entries")
}

func TestTwoStatesKeepNothingMeantForMore(t *testing.T) {
	two, four := written(t, lessonAt(t, 2), report.Markdown), written(t, lessonAt(t, 4), report.Markdown)
	for _, words := range []string{"two inductions", "by a cycle", "by pairs", "The third sieve", "switch off", "a one-way ring", "disguise them"} {
		assert.Contains(t, four, words)
		assert.NotContains(t, two, words)
	}
}

func TestAWrongRuleIsNotTaught(t *testing.T) {
	w := writerAt(t, 3)
	rule := w.detouringRule()
	require.NoError(t, w.err)
	rule.Rule = rule.Rule[1:]
	w.verified(rule)
	require.ErrorIs(t, w.err, ErrFalse)
}

// The table that is worked by hand agrees with the law of the sampler's own code.
func TestQuickRunsAgreeWithTheAudit(t *testing.T) {
	w := writerAt(t, 2)
	d, err := newDemo(w)
	require.NoError(t, err)
	law, err := audit.Law(t.Context(), d.one, d.chain, audit.Config{Horizon: demoStates})
	require.NoError(t, err)
	shares, _ := byDeadline(law, demoStates)
	assert.Zero(t, shares[0].Cmp(big.NewRat(3, 13)))
	w.let("pi", d.law())
	assert.Contains(t, oneLine(t, d.quickestRuns(w).Body...), "("+rationals(shares).String()+")")
}

func TestGraphCosts(t *testing.T) {
	w := writerAt(t, 5)
	text := oneLine(t, graphCosts(w)...)
	require.NoError(t, w.err)
	for _, row := range []string{"ring 1 + 1 + 1 + 1 + 1 5", "line 1 + 0 + 0 + 0 + 1 2", "tail 1 + 1 + 0 + 0 + 1 3"} {
		assert.Contains(t, text, row)
	}
}

func TestCoqStatementsAreShownWhole(t *testing.T) {
	w, handout := writerAt(t, 3), strings.Join(strings.Fields(written(t, lessonAt(t, 3), report.Markdown)), " ")
	for _, result := range proofs.Results() {
		explained := oneLine(t, w.explain(result, Request{ID: result.ID, N: w.n}).Body...)
		for _, name := range result.Coq {
			d, _ := coq.Lookup(name)
			statement := strings.Join(strings.Fields(d.Text), " ")
			require.NotEmpty(t, statement)
			assert.Contains(t, explained, statement)
			assert.Contains(t, handout, statement)
		}
	}
}
