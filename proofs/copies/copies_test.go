package copies_test

import (
	"bytes"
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
	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/proofs/copies"
	"github.com/polycheck/polycheck/proofs/search"
	"github.com/polycheck/polycheck/proofs/verify"
)

// The ends of a path add one copy each, and the states between them none.
func ExampleLeast() {
	count, _ := copies.Least([][]int{{1}, {0, 2}, {1, 3}, {2}})
	fmt.Println(count.Copies, count.Sinks)
	// Output: 2 [1 2 2 1]
}

// verifiedRule demands that package verify accept the count's rule.
func verifiedRule(t arbitrary.T, count *copies.Count) search.Answer {
	t.Helper()
	rule, err := count.Rule(t.Context())
	require.NoError(t, err)
	var file bytes.Buffer
	require.NoError(t, rule.Save(&file))
	result, err := verify.Check(t.Context(), &file)
	require.NoError(t, err)
	require.True(t, result.Valid, "%v: %s", rule.Pairs(), result.Reason)
	require.Len(t, result.Rule.Start, count.Copies)
	return rule
}

// The oracle has every strongly connected graph on up to 4 states.
func TestAgainstTheOracleAndTheSearch(t *testing.T) {
	text, err := os.ReadFile("../../testdata/copies.tsv")
	require.NoError(t, err)
	lines := slices.Collect(strings.Lines(string(text)))[1:]
	require.Len(t, lines, 89)
	for _, line := range lines {
		fields := strings.Fields(line)
		g := make([][]int, fields[0][0]-'0')
		for _, move := range fields[2:] {
			g[move[0]-'1'] = append(g[move[0]-'1'], int(move[2]-'1'))
		}
		count, err := copies.Least(g)
		require.NoError(t, err)
		require.Equal(t, fields[1], fmt.Sprint(count.Copies), line)

		p := verifiedRule(t, count).Problem
		for _, want := range []search.Verdict{search.Possible, search.Impossible} {
			answer, err := search.Run(t.Context(), p, search.Options{})
			require.NoError(t, err)
			assert.Equal(t, want, answer.Verdict, "%d copies for %s", p.Copies, line)
			p.Copies--
		}
	}
}

// sinksWithout counts from the definition: the states that can return from wherever they go.
func sinksWithout(g [][]int, v int) (count int) {
	rest := make(digraph.Graph, len(g))
	for i, row := range g {
		rest[i] = slices.DeleteFunc(slices.Clone(row), func(j int) bool { return i == v || j == v })
	}
	for i := range g {
		there, back := rest.Distances(i), rest.Reversed().Distances(i)
		first := i != v
		for j := range g {
			first = first && (there[j] < 0 || back[j] >= 0 && j >= i)
		}
		if first {
			count++
		}
	}
	return count
}

func TestRandomGraphs(t *testing.T) {
	rules := 0
	arbitrary.Check(t, 1500, func(t *rapid.T) {
		// With few extra edges, a graph is rich in cut states.
		g, _ := arbitrary.Shape{Kind: arbitrary.Strong, Least: 2, Most: 15, Extra: 1}.Graph(t)
		count, err := copies.Least(g)
		require.NoError(t, err)
		for v := range g {
			require.Equal(t, sinksWithout(g, v), count.Sinks[v], "%v without %d", g, v)
		}
		if rules++; len(g) <= 9 && rules <= 300 {
			verifiedRule(t, count)
		}
	})
}

func complete(n int) [][]int {
	all := make([]int, n)
	for j := range all {
		all[j] = j
	}
	return slices.Repeat([][]int{all}, n)
}

func TestCompleteGraphs(t *testing.T) {
	for n := 2; n <= 5; n++ {
		count, err := copies.Complete(n)
		require.NoError(t, err)
		listed, err := copies.Least(complete(n))
		require.NoError(t, err)
		assert.Equal(t, listed.Sinks, count.Sinks)
		assert.Equal(t, n, count.Copies)
		assert.Equal(t, 2, verifiedRule(t, count).Horizon)
	}
}

func TestRefusals(t *testing.T) {
	for want, g := range map[string][][]int{
		"at least 2 states":              {{0}},
		"leaves the 2 states":            {{1}, {2}},
		"no way from state 1 to state 2": {{}, {0}},
		"no way from state 3 to state 1": {{1}, {0, 2}, {2}},
	} {
		_, err := copies.Least(g)
		assert.ErrorContains(t, err, want)
	}
	for _, n := range []int{8, 13} {
		count, err := copies.Complete(n)
		require.NoError(t, err)
		_, err = count.Rule(t.Context())
		assert.ErrorIs(t, err, copies.ErrTooLarge)
	}
}

func BenchmarkLeast(b *testing.B) {
	const n = 2000
	ring, half, random := make([][]int, n), make([][]int, n), rand.New(rand.NewPCG(1, 2))
	for i := range n {
		ring[i], half[i] = []int{(i + 1) % n}, random.Perm(n)[:n/2]
	}
	for name, g := range map[string][][]int{"ring": ring, "half": half, "complete": complete(n)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := copies.Least(g)
				require.NoError(b, err)
			}
		})
	}
}
