package sampling_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

// The bias is 2 in 10,000, too small for a simulation to show.
func TestSharedPoppingMustEmptyItsQueues(t *testing.T) {
	c, err := chain.FromWeights([][]int64{{0, 1, 1}, {1, 0, 0}, {0, 3, 7}})
	require.NoError(t, err)
	all := append(sampling.Algorithms(), sampling.Controls()...)
	for name, want := range map[string]audit.Exactness{
		"shared-popping":             audit.Proved,
		"shared-popping/keep-queues": audit.Refuted,
	} {
		a := all[slices.IndexFunc(all, func(a sampling.Algorithm) bool { return a.Name == name })]
		s, err := a.New(c.N(), sampling.Options{Copies: 2, Queue: 2, Odds: 2})
		require.NoError(t, err)
		report, err := audit.Check(t.Context(), sampling.WithFixedOdds(s), c, audit.Config{Horizon: 4})
		require.NoError(t, err)
		assert.Equal(t, want, report.Exactness, name)
	}
}
