//go:build linux

package main

import (
	"math"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWrongAnswerOrAMissedTargetIsAFault(t *testing.T) {
	j, peer := job{name: "Mul", peer: "FLINT", target: 2}, []result{{3, 10, 9000}, {9, 10, 9000}, {4, 10, 9000}}
	ours := func(seconds, lastCheck float64) []result {
		return []result{{seconds, 10, 5000}, {seconds, 10, 5000}, {seconds, lastCheck, 5000}}
	}
	row, fault := j.judge(ours(0.5, 10), peer)
	require.NoError(t, fault)
	assert.Equal(t, "| `Mul` | 500 ms | 5 MB | FLINT | 4 s | 9 MB | 8× | 2× |", row)

	_, fault = j.judge(ours(3, 10), peer)
	assert.ErrorContains(t, fault, "missed")
	for _, check := range []float64{11, math.NaN()} {
		_, fault = j.judge(ours(0.5, check), peer)
		assert.ErrorContains(t, fault, "answers")
	}
}

func TestMeasureReadsABenchmarkLine(t *testing.T) {
	r, err := measure(exec.CommandContext(t.Context(), "echo", "BenchmarkMul 3 2500 ns/op 135751 check"), `(\S+) ns/op`, `(\S+) check`, 1e-9)
	require.NoError(t, err)
	assert.InEpsilon(t, 2.5e-6, r.seconds, 1e-9)
	assert.InDelta(t, 135751, r.check, 0)
	assert.Positive(t, r.peakKB)
}
