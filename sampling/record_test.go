package sampling

import (
	"encoding/csv"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
)

func TestRecordWritesIndependentTrajectories(t *testing.T) {
	names := []string{"=A1", `a "long", awkward name for a state`, "晴"}
	cells := []string{"'=A1", names[1], names[2]}
	weights := [][]int64{{6, 1, 3}, {1, 1, 8}, {5, 4, 1}}
	rows := make([][]chain.Edge, 3)
	for i := range rows {
		for j, w := range weights[i] {
			rows[i] = append(rows[i], chain.Edge{To: j, Weight: big.NewRat(w, 10)})
		}
	}
	c, err := chain.New(names, rows)
	require.NoError(t, err)
	record := func(steps int64) string {
		var b strings.Builder
		require.NoError(t, NewSimulator(c).Record(t.Context(), &b, Trajectories{Copies: 2, Steps: steps, Seed: 1, Start: []int{2, 0}}))
		return b.String()
	}
	text := record(30000)
	assert.True(t, strings.HasPrefix(text, record(17)))
	log, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	require.Len(t, log, 30002)
	assert.Equal(t, [][]string{{"time", "copy1", "copy2"}, {"0", "晴", "'=A1"}}, log[:2])
	// Given where both copies are, their next pair has the product law.
	var counts [9][9]float64
	pair := func(row []string) int { return 3*slices.Index(cells, row[1]) + slices.Index(cells, row[2]) }
	for k, row := range log[2:] {
		require.Equal(t, strconv.Itoa(k+1), row[0])
		counts[pair(log[k+1])][pair(row)]++
	}
	for from := range counts {
		var law []int64
		for to := range 9 {
			law = append(law, weights[from/3][to/3]*weights[from%3][to%3])
		}
		assertFits(t, inProportion(law...), counts[from][:], "pairs")
	}
	assert.ErrorContains(t, NewSimulator(c).Record(t.Context(), new(strings.Builder), Trajectories{Copies: 1, Start: []int{3}}), "no start state")
}

func TestStackedStepsFollowTheRows(t *testing.T) {
	const n = maxGuided + 2
	c := sparseChain(t, n, func(i int, add func(int, int64)) { add(i, 1); add((i+1)%n, 2+int64(i%2)); add((i+7)%n, 4) })
	path := make([]int32, 60000)
	NewSimulator(c).walker(NewRand(1, 0))(path, 0)
	var counts [2][8]float64
	for k, to := range path[1:] {
		counts[path[k]%2][(to-path[k]+n)%n]++
	}
	for odd, seen := range counts {
		assertFits(t, inProportion(1, 2+int64(odd), 4), []float64{seen[0], seen[1], seen[7]}, "steps")
	}
}
