package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// watchLog simulates copies of the chain whose rows are in proportion to weights.
func watchLog(weights [][]int, copies, ticks int) string {
	r, row := rand.New(rand.NewPCG(7, 7)), make([]int, copies)
	var log strings.Builder
	for range ticks {
		for c, state := range row {
			fmt.Fprintf(&log, "%c ", 'a'+state)
			var tickets []int
			for to, weight := range weights[state] {
				for range weight {
					tickets = append(tickets, to)
				}
			}
			row[c] = tickets[r.IntN(len(tickets))]
		}
		log.WriteByte('\n')
	}
	return log.String()
}

func TestWatchRecoversTheStationaryLaw(t *testing.T) {
	general, reversible := [][]int{{3, 1, 3}, {5, 4, 5}, {2, 3, 3}}, [][]int{{0, 1, 2}, {1, 5, 0}, {2, 0, 1}}
	for _, c := range []struct {
		flags   string
		weights [][]int
		copies  int
		law     [3]float64
	}{
		{"", general, 3, [3]float64{35, 28, 40}},
		{"", general, 7, [3]float64{35, 28, 40}},
		{"--algorithm lovasz-winkler -n 2000", general, 1, [3]float64{35, 28, 40}},
		{"--algorithm two-copy", reversible, 2, [3]float64{3, 6, 3}},
	} {
		var out, notes bytes.Buffer
		args := strings.Fields("watch - --states a,b,c --seed 1 --json " + c.flags)
		require.Zero(t, Run(t.Context(), args, strings.NewReader(watchLog(c.weights, c.copies, 300_000/c.copies)), &out, &notes), notes.String())
		var doc struct {
			Samples float64
			Counts  map[string]float64
		}
		require.NoError(t, json.Unmarshal(out.Bytes(), &doc))
		require.Greater(t, doc.Samples, 1000.0, c.flags)
		for i, name := range []string{"a", "b", "c"} {
			p := c.law[i] / (c.law[0] + c.law[1] + c.law[2])
			assert.InDelta(t, p, doc.Counts[name]/doc.Samples, 4*math.Sqrt(p*(1-p)/doc.Samples), "%s %s", c.flags, name)
		}
	}
}

func TestWatchPrintsWhileItsPipeIsOpen(t *testing.T) {
	stdin, log := io.Pipe()
	samples, stdout := io.Pipe()
	code := make(chan int)
	go func() {
		code <- Run(t.Context(), strings.Fields("watch - --states a,b --seed 1"), stdin, stdout, io.Discard)
	}()
	go func() { _, _ = io.WriteString(log, watchLog([][]int{{1, 1}, {1, 1}}, 2, 200)) }()
	lines := bufio.NewScanner(samples)
	for _, want := range []string{`^state,steps$`, `^[ab],\d+$`} {
		require.True(t, lines.Scan())
		assert.Regexp(t, want, lines.Text())
	}
	go func() { _, _ = io.Copy(io.Discard, samples) }()
	require.NoError(t, log.Close())
	assert.Zero(t, <-code)
}
