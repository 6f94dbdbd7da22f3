package coq

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(Sources(), file)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestLookup(t *testing.T) {
	d, ok := Lookup("remark_6_2_b")
	require.True(t, ok)
	assert.Equal(t, "Remark 6.2(b). One copy of a reversible chain is not enough.", d.Comment)
	assert.Equal(t, `Definition remark_6_2_b :=
  forall R N k s (phi : weights R N 1 k),
  (2 <= N)%N ->
  nonnegative phi -> exact_on (@reversible_chain R N) s phi ->
  never_stops phi.`, d.Text)
	assert.Equal(t, "Definition remark_6_2_b :=", strings.Split(read(t, d.File), "\n")[d.Line-1])

	// Neither n.+1 nor a comment ends a definition.
	d, _ = Lookup("eqs_5_14_16_18")
	assert.True(t, strings.HasSuffix(d.Text, "= 'X ^+ (N - 2) * r]."), d.Text)
	d, _ = Lookup("law")
	assert.Empty(t, d.Comment, "the comment above it is kernel's")
	_, ok = Lookup("theorem_5")
	assert.False(t, ok)
}

func TestTheStatementFilesHoldOnlyDefinitions(t *testing.T) {
	files, err := fs.Glob(Sources(), statementFiles)
	require.NoError(t, err)
	all := definitions(Sources())
	for _, file := range files {
		for _, m := range regexp.MustCompile(`(?m)^(?:Definition|Fixpoint|Record) ([\w']+)`).FindAllStringSubmatch(read(t, file), -1) {
			assert.Equal(t, file, all[m[1]].File, m[1])
		}
		assert.NotRegexp(t, `(?m)^(Lemma|Theorem|Proof|Axiom|Parameter|Hypothes[ie]s)\b`, read(t, file), file)
		for _, m := range regexp.MustCompile(`From Polycheck Require Import ([^.]*)\.`).FindAllStringSubmatch(read(t, file), -1) {
			for _, module := range strings.Fields(m[1]) {
				assert.Contains(t, files, module+".v", "%s must be read to trust %s", module, file)
			}
		}
	}
}

func TestTheProjectFileListsEverySource(t *testing.T) {
	files, err := fs.Glob(Sources(), "*.v")
	require.NoError(t, err)
	project := read(t, "_CoqProject")
	assert.Contains(t, project, "-R . "+logicalName+"\n")
	assert.ElementsMatch(t, files, regexp.MustCompile(`(?m)^\w+\.v$`).FindAllString(project, -1))
}
