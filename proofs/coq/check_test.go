package coq

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// needCoq skips a test that finds no Coq, but never in CI.
func needCoq(t *testing.T, err error) {
	t.Helper()
	if os.Getenv("CI") == "" && errors.Is(err, ErrUnavailable) {
		t.Skip(err)
	}
	require.NoError(t, err)
}

// tiny is a sound development with two statements, with some files replaced.
func tiny(changes map[string]string) fs.FS {
	files := map[string]string{
		"Statement.v": "Definition double n := n + n.\n(* Two and two. *)\nDefinition four := double 2 = 4.\nDefinition truth := True.\n",
		"Four.v":      four + "Proof. reflexivity. Qed.",
		"Truth.v":     "Require Import Polycheck.Statement.\nTheorem truth_holds : truth. Proof. exact I. Qed.",
		"All.v":       "From Polycheck Require Export Four Truth.",
	}
	maps.Copy(files, changes)
	sources := fstest.MapFS{}
	for name, text := range files {
		sources[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return sources
}

const four = "Require Import Polycheck.Statement.\nTheorem four_holds : four.\n"

var falseStatement = map[string]string{"Statement.v": "Definition four := 2 + 2 = 5.\nDefinition truth := True."}

func TestEveryStatementIsProved(t *testing.T) {
	if testing.Short() {
		t.Skip("the build takes about two minutes of CPU time")
	}
	report, err := Check(t.Context(), Sources(), nil)
	needCoq(t, err)
	assert.Empty(t, report.Faults)
	var names []string
	for _, theorem := range report.Theorems {
		assert.True(t, theorem.Proved, "%s: %s", theorem.Name, theorem.Reason)
		assert.NotEmpty(t, theorem.Comment, "%s needs a comment above it, which the report shows", theorem.Name)
		names = append(names, theorem.Name)
	}
	assert.True(t, report.Holds())

	// Coq's list is the one that a reader finds: the statements that have a proof.
	var want []string
	files, err := fs.Glob(Sources(), "*.v")
	require.NoError(t, err)
	for _, file := range files {
		for _, m := range regexp.MustCompile(`(?m)^Theorem (\w+)_holds\b`).FindAllStringSubmatch(read(t, file), -1) {
			want = append(want, m[1])
		}
	}
	assert.ElementsMatch(t, want, names)
}

func TestPlantedErrorsFail(t *testing.T) {
	for name, c := range map[string]struct {
		changes       map[string]string
		reason, fault string // of the statement four, and of the whole
	}{
		"Admitted": {changes: map[string]string{"Four.v": four + "Admitted."}, reason: "it assumes four_holds"},
		"an axiom in another file": {changes: map[string]string{
			"Cheat.v": "Axiom cheat : False.",
			"Four.v":  "Require Polycheck.Cheat.\n" + four + "Proof. destruct Cheat.cheat. Qed.",
		}, reason: "it assumes Cheat.cheat : False"},
		"a false statement": {changes: falseStatement, reason: "four_holds was not found", fault: `File "./Four.v", line 3`},
		"a proof of something else": {changes: map[string]string{
			"Four.v": "Definition four := True.\nTheorem four_holds : four. Proof. exact I. Qed.",
		}, reason: `expected to have type "Statement.four"`},
		"a proof that All.v leaves out":     {changes: map[string]string{"All.v": "From Polycheck Require Export Truth."}, reason: "four_holds was not found"},
		"an Admitted check against vacuity": {changes: map[string]string{"Sanity.v": "Lemma sane : 0 = 1. Admitted."}, fault: "it assumes Sanity.sane"},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := Check(t.Context(), tiny(c.changes), nil)
			needCoq(t, err)
			assert.False(t, report.Holds())
			require.Len(t, report.Theorems, 2)
			assert.Equal(t, c.reason == "", report.Theorems[0].Proved)
			assert.Contains(t, report.Theorems[0].Reason, c.reason)
			assert.True(t, report.Theorems[1].Proved, "the other theorem stands")
			assert.Equal(t, c.fault == "", len(report.Faults) == 0)
			assert.Contains(t, strings.Join(report.Faults, "\n"), c.fault)
		})
	}
}

func TestSoundSourcesHoldAndLeaveNothingBehind(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	var heard []string
	report, err := Check(t.Context(), tiny(nil), func(_, _ int64, what string) { heard = append(heard, what) })
	needCoq(t, err)
	assert.True(t, report.Holds())
	require.Len(t, report.Theorems, 2)
	assert.Equal(t, Definition{"four", "Statement.v", 3, "Two and two.", "Definition four := double 2 = 4."}, report.Theorems[0].Definition)
	assert.Equal(t, []string{"building Statement.v", "building Four.v", "building Truth.v", "building All.v", "asking for assumptions"}, heard)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = Check(ctx, tiny(nil), func(_, _ int64, _ string) { cancel() })
	assert.ErrorIs(t, err, context.Canceled)
	left, err := os.ReadDir(temporary)
	require.NoError(t, err)
	assert.Empty(t, left)
}

// Each stand-in for coqc tells a version, and then does the same with every file.
func TestAnUnsuitableCoqSaysNothingAboutTheProofs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the stand-ins need a POSIX shell")
	}
	for name, c := range map[string]struct {
		version, does, want string
		unavailable         bool
	}{
		"none":            {"", "", "coqc is not on PATH", true},
		"another release": {"8.20.1", "echo 'Error: no ler_addl' >&2; exit 1", "Coq 8.20.1 cannot build All.v: no ler_addl", true},
		"no library":      {"8.16.1", "echo 'Error: Cannot find mathcomp' >&2; exit 1", "a library is missing", true},
		"silent":          {"8.16.1", "exit 0", "did not list what it had built", true},
		"killed":          {"8.16.1", "kill -9 $$", "says nothing about the proofs", false},
		"out of memory":   {"8.16.1", "echo 'Error: Out of memory.' >&2; exit 1", "Out of memory", false},
	} {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			t.Setenv("PATH", bin)
			if c.version != "" {
				script := fmt.Sprintf("#!/bin/sh\n[ $1 = -print-version ] && echo %s 4.13.1 && exit\n%s\n", c.version, c.does)
				require.NoError(t, os.WriteFile(filepath.Join(bin, "coqc"), []byte(script), 0o700))
				require.NoError(t, os.WriteFile(filepath.Join(bin, "coqdep"), []byte("#!/bin/sh\n"), 0o700))
			}
			_, err := Check(t.Context(), fstest.MapFS{"All.v": {}}, nil)
			require.ErrorContains(t, err, c.want)
			assert.Equal(t, c.unavailable, errors.Is(err, ErrUnavailable))
			assert.Equal(t, c.unavailable, strings.Contains(err.Error(), "apt-get install"))
		})
	}
}
