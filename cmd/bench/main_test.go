//go:build linux

package main

import (
	"math"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWrongAnswerIsAFault(t *testing.T) {
	c, peer := classic{name: "Mul", peer: "FLINT"}, []result{{3, 10, 9000}, {9, 10, 9000}, {4, 10, 9000}}
	ours := func(lastCheck float64) []result {
		return []result{{0.5, 10, 5000}, {0.5, 10, 5000}, {0.5, lastCheck, 5000}}
	}
	var out strings.Builder
	table := newTable(&out)
	table.add(c.judge(ours(10), peer))
	table.add(row{Group: "Mul", Name: "slow", Ours: 2, Peer: 1, Answer: "same"})
	table.add(row{Group: "Mul", Name: "uncompared", Ours: 1, Peer: 100, Answer: "peer timeout"})
	require.NoError(t, table.summarise())
	assert.Contains(t, out.String(), "| Mul, beside FLINT | 500 ms | 5 MB | 4 s | 8 | same |")
	assert.Contains(t, out.String(), "| Mul | 2 | 2 | 0.5 | slow |")

	for _, check := range []float64{11, math.NaN()} {
		table.rows = []row{c.judge(ours(check), peer)}
		assert.ErrorContains(t, table.summarise(), "DIFFERENT")
	}
}

func TestMeasureReadsABenchmarkLine(t *testing.T) {
	r, err := measure(exec.CommandContext(t.Context(), "echo", "BenchmarkMul 3 2500 ns/op 135751 check"), `(\S+) ns/op`, `(\S+) check`, 1e-9)
	require.NoError(t, err)
	assert.InEpsilon(t, 2.5e-6, r.seconds, 1e-9)
	assert.InDelta(t, 135751, r.check, 0)
	assert.Positive(t, r.peakKB)
}
