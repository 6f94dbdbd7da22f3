package search

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/proofs/verify"
)

// An oracleRow was solved by another program, on the full system with its holds.
type oracleRow struct {
	Problem
	classes int
	verdict Verdict
}

func oracle(t testing.TB) (rows []oracleRow) {
	text, err := os.ReadFile("../../testdata/search.tsv")
	require.NoError(t, err)
	for _, line := range slices.Collect(strings.Lines(string(text)))[1:] {
		row := oracleRow{verdict: Impossible}
		var exists bool
		_, err := fmt.Sscan(line, &row.Class, &row.States, &row.Copies, &row.Horizon, &row.classes, &exists)
		require.NoError(t, err)
		if exists {
			row.verdict = Possible
		}
		rows = append(rows, row)
	}
	require.NotEmpty(t, rows)
	return rows
}

func check(t arbitrary.T, a Answer) verify.Result {
	t.Helper()
	var file bytes.Buffer
	require.NoError(t, a.Save(&file))
	result, err := verify.Check(t.Context(), &file)
	require.NoError(t, err)
	return result
}

// verified runs a search, and demands that package verify accept its answer.
func verified(t arbitrary.T, p Problem) Answer {
	t.Helper()
	a, err := Run(t.Context(), p, Options{})
	require.NoError(t, err)
	result := check(t, a)
	require.True(t, result.Valid, "%v: %s", p, result.Reason)
	return a
}

func systemOf(t arbitrary.T, p Problem) *system {
	m, err := newModel(p)
	require.NoError(t, err)
	s := newSystem(m, p.Horizon, Options{Budget: MaxMonomials})
	for range p.Copies {
		require.NoError(t, s.addCopy(t.Context()))
	}
	return s
}

func problem(states, copies, horizon int, class Class, support []Edge) Problem {
	return Problem{States: states, Copies: copies, Horizon: horizon, Class: class, Support: support}
}

func edge(from, to int) Edge { return Edge{From: from, To: to} }

func ring(n int, bothWays bool) (edges []Edge) {
	for i := range n {
		edges = append(edges, edge(i, (i+1)%n))
		if bothWays {
			edges = append(edges, edge((i+1)%n, i))
		}
	}
	return edges
}

// noOrder has no rule, yet no order refutes it: its certificate needs steps.
func noOrder() Problem {
	return problem(5, 4, 4, General, []Edge{edge(0, 3), edge(0, 4), edge(1, 4), edge(2, 1), edge(3, 0), edge(3, 1), edge(4, 0), edge(4, 2)})
}

func TestOracle(t *testing.T) {
	for _, row := range oracle(t) {
		assert.Equal(t, row.verdict, verified(t, row.Problem).Verdict, "%v", row.Problem)
	}
}

// The oracle counts the classes of trajectories with equal transition counts. List
// them by brute force; without their holds they must be the system's monomials.
func TestMonomialsAreTheOraclesClassesWithoutHolds(t *testing.T) {
	for _, row := range oracle(t) {
		if row.classes > 1200 {
			continue
		}
		s, n := systemOf(t, row.Problem), row.States
		type class struct {
			counts [3 * 4 * 4]byte // by chain, from and to
			state  int
		}
		chainOf := func(c int) int { return map[Class]int{Distinct: c}[row.Class] }
		classes := map[class]bool{{}: true}
		for c := range row.Copies {
			for time := 1; time <= row.Horizon; time++ {
				next := map[class]bool{}
				for from := range classes {
					for j := range n {
						to := from
						to.counts[(chainOf(c)*n+from.state)*n+j]++
						if to.state = j; time == row.Horizon {
							to.state = 0
						}
						next[to] = true
					}
				}
				classes = next
			}
		}
		require.Len(t, classes, row.classes, "%v", row.Problem)
		found := map[int]bool{}
		for class := range classes {
			a := s.one()
			for place, count := range class.counts {
				if e := (edge(place/n%n, place%n)); e.From != e.To {
					for range count {
						a.mul(s.chance(place/n/n, e))
					}
				}
			}
			found[s.set.find(a)] = true
		}
		assert.NotContains(t, found, -1, "%v", row.Problem)
		assert.Len(t, found, s.set.len(), "%v", row.Problem)
	}
}

// The quick methods settle all of the oracle, so the complete ones are run alone.
func TestRowsAndSimplexAgreeWithTheOracle(t *testing.T) {
	for _, row := range oracle(t) {
		if row.classes > 4000 {
			continue
		}
		s := systemOf(t, row.Problem)
		a, err := s.solve(t.Context())
		require.NoError(t, err)
		assert.Equal(t, row.verdict, a.Verdict, "rows: %v", row.Problem)
		assert.True(t, check(t, a).Valid, "rows: %v", row.Problem)
		if row.classes <= 1200 {
			a = bySimplex(t, s)
			assert.Equal(t, row.verdict, a.Verdict, "simplex: %v", row.Problem)
			assert.True(t, check(t, a).Valid, "simplex: %v", row.Problem)
		}
	}
}

// bySimplex decides without peeling, and keeps every step for package verify to check.
func bySimplex(t *testing.T, s *system) Answer {
	p := newPeeler(s)
	for _, block := range s.byDegree() {
		if len(block) == 0 {
			continue
		}
		g, err := p.simplex(t.Context(), block)
		require.NoError(t, err)
		if g != nil {
			a, err := s.ruleOf(g)
			require.NoError(t, err)
			return a
		}
	}
	return s.impossible(s.names, p.steps)
}

func TestSimplexStepsCarryACertificate(t *testing.T) {
	s := systemOf(t, problem(3, 2, 4, General, nil))
	a := bySimplex(t, s)
	// Find an order that fails alone, so that it is the steps that prove the claim.
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		order := random.Perm(len(s.names))
		names := make([]string, len(order))
		var steps [][]Row
		for place, v := range order {
			names[place] = s.names[v]
		}
		if check(t, s.impossible(names, nil)).Valid {
			continue
		}
		for _, step := range a.Certificate.Steps {
			step = slices.Clone(step)
			for r, row := range step {
				step[r].Monomial = nil
				for _, v := range order {
					step[r].Monomial = append(step[r].Monomial, row.Monomial[v])
				}
			}
			steps = append(steps, step)
		}
		assert.True(t, check(t, s.impossible(names, steps)).Valid)
		return
	}
	t.Fatal("every order was enough")
}

func TestCertificateWithSteps(t *testing.T) {
	a := verified(t, noOrder())
	require.Equal(t, Impossible, a.Verdict)
	assert.NotEmpty(t, a.Certificate.Steps)
}

// On a one-way ring w_j is the whole ring but for the edge j→j+1. Taking that edge from
// some walks moves an end from j+1 to j, so they need an end in every state: N copies.
func TestOneWayRing(t *testing.T) {
	for n := 3; n <= 6; n++ {
		assert.Equal(t, Impossible, verified(t, problem(n, n-1, 2*n, General, ring(n, false))).Verdict)
		assert.Equal(t, Possible, verified(t, problem(n, n, 2*n, General, ring(n, false))).Verdict)
	}
}

func TestRandomSupports(t *testing.T) {
	seen := map[Verdict]int{}
	arbitrary.Check(t, 150, func(t *rapid.T) {
		shape, class := arbitrary.Shape{Kind: arbitrary.Strong, Least: 3, Most: 4, Extra: 1}, General
		if arbitrary.Pick(t, false, false, true) {
			shape.Kind, class = arbitrary.Symmetric, Reversible
		}
		g, _ := shape.Graph(t)
		p := problem(len(g), arbitrary.Int(t, 1, 4), arbitrary.Int(t, 1, 4), class, nil)
		for i, row := range g {
			for _, j := range row {
				p.Support = append(p.Support, edge(i, j))
			}
		}
		a := verified(t, p)
		seen[a.Verdict]++
		for _, stop := range a.Rule {
			assert.LessOrEqual(t, len(stop.Paths[0])-1, p.Horizon)
		}
		if a.Verdict == Possible {
			// No order may pass for a certificate of what is false.
			s := systemOf(t, p)
			s.names = rapid.Permutation(s.names).Draw(t, "order")
			assert.False(t, check(t, s.impossible(s.names, nil)).Valid, "%v", p)
		}
	})
	assert.Greater(t, min(seen[Possible], seen[Impossible]), 20)
}

func TestTenStatesNameTheirVariablesApart(t *testing.T) {
	a := verified(t, problem(11, 2, 3, General, ring(11, true)))
	assert.Contains(t, a.Certificate.Order, "p1_11")
	assert.Equal(t, Possible, verified(t, problem(10, 2, 12, Reversible, ring(10, true))).Verdict)
}

func TestBudgetLeavesUndecided(t *testing.T) {
	for _, p := range []Problem{problem(3, 2, 6, General, nil), problem(4, 4, 2, General, nil)} {
		a, err := Run(t.Context(), p, Options{Budget: 100})
		require.NoError(t, err)
		assert.Equal(t, Undecided, a.Verdict)
		assert.Contains(t, a.Reason, "more than 100 monomials")
		assert.Error(t, a.Save(new(bytes.Buffer)))
	}
	p := newPeeler(systemOf(t, noOrder()))
	p.work = maxWork
	_, err := p.peel(t.Context(), p.byDegree()[3])
	assert.ErrorIs(t, err, errBudget)
}

func TestTooLargeIsRefusedBeforeTheWork(t *testing.T) {
	for _, p := range []Problem{problem(5, 4, 12, General, nil), problem(8, 2, 2, General, nil), problem(2, 30, 30, General, nil)} {
		most := 0
		_, err := Run(t.Context(), p, Options{Progress: func(monomials, _ int64, _ string) { most = max(most, int(monomials)) }})
		assert.ErrorIs(t, err, ErrTooLarge)
		assert.Less(t, most, 2*small)
	}
	assert.Equal(t, Possible, verified(t, problem(4, 8, 30, General, nil)).Verdict, "a small part has a rule")
}

func TestInvalidProblems(t *testing.T) {
	for want, p := range map[string]Problem{
		"class must be":                  problem(3, 2, 2, "", nil),
		"states must be":                 problem(1, 2, 2, General, nil),
		"copies must be":                 problem(3, 0, 2, General, nil),
		"horizon must be":                problem(3, 2, -1, General, nil),
		"distinct has 2 states":          problem(3, 2, 2, Distinct, nil),
		"no way from state 1 to state 2": problem(2, 2, 2, General, []Edge{}),
		"no way from state 2 to state 1": problem(2, 2, 2, General, []Edge{edge(0, 1)}),
		"1→2 but not 2→1":                problem(3, 2, 2, Reversible, ring(3, false)),
		"3→4, but the states are 1 to 3": problem(3, 2, 2, General, ring(4, false)),
	} {
		_, err := Run(t.Context(), p, Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, problem(4, 3, 6, General, nil), Options{Progress: func(_, _ int64, what string) {
		if strings.Contains(what, "K=3") {
			cancel()
		}
	}})
	assert.ErrorIs(t, err, context.Canceled)
}

// The refusal threshold allows for an estimate three times too high.
func TestEstimate(t *testing.T) {
	for _, p := range []Problem{
		problem(3, 2, 16, General, nil), problem(4, 3, 4, General, nil), problem(5, 2, 4, General, nil), problem(5, 5, 2, General, nil),
		problem(4, 2, 7, Reversible, nil), problem(2, 6, 5, Distinct, nil), problem(4, 3, 9, General, ring(4, true)),
	} {
		s := systemOf(t, p)
		ratio := s.estimate(t.Context(), p.Copies, p.Horizon) / float64(s.set.len())
		assert.True(t, 0.5 < ratio && ratio < hopeless, "%v: %.2f", p, ratio)
	}
}

func TestTable(t *testing.T) {
	const y, n, u = Possible, Impossible, Undecided
	table, err := Table(t.Context(), problem(3, 3, 4, General, nil), Options{Budget: 400}, func(a Answer) error {
		assert.True(t, check(t, a).Valid)
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, [][]Verdict{{n, n, n, n}, {n, n, n, u}, {n, y, y, y}}, table)

	_, err = Table(t.Context(), problem(3, 3, 4, General, nil), Options{}, func(Answer) error { return assert.AnError })
	assert.ErrorIs(t, err, assert.AnError)
}

func BenchmarkRun(b *testing.B) {
	for _, p := range []Problem{problem(4, 3, 4, General, nil), problem(5, 5, 2, General, nil), problem(5, 2, 5, Reversible, nil), noOrder()} {
		b.Run(fmt.Sprintf("%s/N=%d,M=%d,k=%d", p.Class, p.States, p.Copies, p.Horizon), func(b *testing.B) {
			for b.Loop() {
				_, err := Run(b.Context(), p, Options{})
				require.NoError(b, err)
			}
		})
	}
}
