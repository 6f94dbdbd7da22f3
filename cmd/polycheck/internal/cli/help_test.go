package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/words"
)

func TestVerdictsFitEightyColumns(t *testing.T) {
	const skewed = "1/2,1/3,1/6\n1/5,0,4/5\n1/7,2/7,4/7\n"
	for _, args := range []string{"audit naive - --horizon 6", "audit passive-popping - --horizon 2 --tree", "copies 1000", "doeblin --example fall --runs 100 --seed 1"} {
		var out strings.Builder
		require.Less(t, Run(t.Context(), strings.Fields(args), strings.NewReader(skewed), &out, io.Discard), exitUsage, args)
		require.NotEmpty(t, out.String(), args)
		for line := range strings.SplitSeq(out.String(), "\n") {
			assert.LessOrEqual(t, words.Width(line), 80, "%s: %s", args, line)
		}
	}
}

func TestHelpAndTheFirstScreenFitEightyColumns(t *testing.T) {
	lines := []string{"help", "5", "check 2-4", "check 3 --as-printed -v", "check all --help"}
	for _, cmd := range newRoot().Commands() {
		lines = append(lines, "help "+cmd.Name())
	}
	for _, args := range lines {
		var out strings.Builder
		require.Less(t, Run(t.Context(), strings.Fields(args), nil, &out, io.Discard), exitUsage, args)
		require.NotEmpty(t, out.String(), args)
		for line := range strings.SplitSeq(out.String(), "\n") {
			assert.LessOrEqual(t, words.Width(line), 80, "%s: %s", args, line)
		}
		if own, reading := strings.Index(out.String(), "\nFlags:"), strings.Index(out.String(), "  --encoding"); reading >= 0 {
			assert.Contains(t, out.String()[own:reading], "How a file is read", args)
		}
	}
}
