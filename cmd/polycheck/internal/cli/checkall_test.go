package cli

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/proofs/coq"
)

func TestCheckAllPrintsWhatCoqSaid(t *testing.T) {
	run := func(ending string, args ...string) (string, error) {
		cmd := checkAllCommand(fstest.MapFS{
			"Statement.v": {Data: []byte("(* Axiom 1.1. Truth is true, whatever N is. More. *)\nDefinition truth := True.\n")},
			"All.v":       {Data: []byte("Require Import Polycheck.Statement.\nTheorem truth_holds : truth. exact I. " + ending)},
		})
		var out strings.Builder
		cmd.SetOut(&out)
		cmd.SetArgs(append([]string{}, args...))
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		err := cmd.ExecuteContext(t.Context())
		if errors.Is(err, coq.ErrUnavailable) && os.Getenv("CI") == "" {
			t.Skip(err)
		}
		return out.String(), err
	}
	out, err := run("Qed.")
	require.NoError(t, err)
	assert.Contains(t, out, "\nproved  truth  Axiom 1.1. Truth is true, whatever N is.\n")

	out, err = run("Admitted.", "--json")
	require.ErrorIs(t, err, errFalse)
	assert.Regexp(t, `(?s)"holds": false.*"name": "truth",\s+"status": "failed".*"reason": "it assumes truth_holds`, out)
}
