package chaintest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/poly/polytest"
)

var (
	oddPolys = polytest.Poly(polytest.Vars("x", "a b", "`\"\\"), polytest.Bits(70))
	chains   = rapid.OneOf(chaintest.Chain(), chaintest.Chain(chaintest.Bits(70)), chaintest.Chain(chaintest.Rates()), rapid.Just(
		chain.Must(chain.Text{States: []string{"a \"b\"\n", ""}, Edges: []chain.TextEdge{{From: "a \"b\"\n", Weight: "1"}, {Weight: "1"}}}.Chain())))
	symbolics = rapid.OneOf(chaintest.Symbolic(chaintest.Weights(oddPolys)), rapid.Just(
		chain.Must(chain.Text{States: []string{"on", "off"}, Edges: []chain.TextEdge{
			{From: "on", To: "on", Weight: "a/(2*a*b+a)"}, {From: "on", To: "off", Weight: "2*b/(2*b+1)"},
			{From: "off", To: "on", Weight: "1/(2*a^2)"}, {From: "off", To: "off", Weight: "1-1/(2*a^2)"},
		}}.Symbolic())))
	graphs = rapid.OneOf(chaintest.Graph(), chaintest.Graph(chaintest.Weights(oddPolys)), rapid.Just(arbor.Complete(3)))
)

func TestPrintedCodeRebuildsTheValue(t *testing.T) {
	var code, want strings.Builder
	for seed := range 25 {
		for _, value := range []fmt.GoStringer{oddPolys.Example(seed), chains.Example(seed), symbolics.Example(seed), graphs.Example(seed)} {
			fmt.Fprintf(&code, "\tout.Encode(%#v)\n", value)
			require.NoError(t, json.NewEncoder(&want).Encode(value))
		}
	}
	const module = "github.com/polycheck/polycheck/"
	file := filepath.Join(t.TempDir(), "main.go")
	require.NoError(t, os.WriteFile(file, fmt.Appendf(nil, "package main\nimport (%q; %q; %q; %q; %q)\nfunc main() {\n\tout := json.NewEncoder(os.Stdout)\n%s}\n",
		"encoding/json", "os", module+"arbor", module+"chain", module+"poly", &code), 0o600))
	got, err := exec.CommandContext(t.Context(), "go", "run", file).CombinedOutput()
	require.NoError(t, err, "%s", got)
	assert.Empty(t, cmp.Diff(want.String(), string(got)))
}

// survives also checks that go-cmp tells values apart just when their code differs.
func survives[V any](t *testing.T, values *rapid.Generator[*V]) {
	arbitrary.Check(t, 60, func(t *rapid.T) {
		want, other := values.Draw(t, "value"), values.Draw(t, "other")
		data, err := json.Marshal(*want)
		require.NoError(t, err)
		var got *V
		require.NoError(t, json.Unmarshal(data, &got))
		require.Empty(t, cmp.Diff(want, got))
		require.Equal(t, fmt.Sprintf("%#v", want) == fmt.Sprintf("%#v", other), cmp.Diff(want, other) == "")
		require.False(t, cmp.Equal(want, (*V)(nil)))
	})
}

func TestValuesSurviveJSON(t *testing.T) {
	survives(t, chains)
	survives(t, symbolics)
	survives(t, graphs)
}

func TestTheProgramReadsAChainsJSON(t *testing.T) {
	arbitrary.Check(t, 100, func(t *rapid.T) {
		want := rapid.OneOf(chaintest.Chain(chaintest.Bits(70)), chaintest.Chain(chaintest.Rates(), chaintest.Irreducible, chaintest.States(2, 5))).Draw(t, "c")
		data, err := json.Marshal(want)
		require.NoError(t, err)
		file, err := chainfile.Read(t.Context(), bytes.NewReader(data), chainfile.Options{})
		require.NoError(t, err)
		got, err := file.Chain(t.Context())
		require.NoError(t, err)
		require.Empty(t, cmp.Diff(want, got.Numeric))
	})
}

func TestBadJSONIsRefused(t *testing.T) {
	edge := func(from, to, weight string) string {
		return fmt.Sprintf(`{"states": ["a"], "edges": [{"from": %s, "to": %s, "weight": %s}]}`, from, to, weight)
	}
	for bad, want := range map[string]string{
		`{}`:                          "no states",
		`[[1]]`:                       "cannot unmarshal array",
		`{"states": ["a"]}`:           "sums to 0",
		`{"states": ["a", "a"]}`:      "two states are named a",
		`{"matrix": [[1]]}`:           `unknown field "matrix"`,
		edge(`"a"`, `"b"`, `"1"`):     `"b", which is not among the states`,
		edge(`"a"`, `"a"`, `"1/2"`):   "sums to 1/2",
		edge(`"a"`, `"a"`, `"-1"`):    "negative",
		edge(`"a"`, `"a"`, `"1/0"`):   "the weight from a to a",
		edge(`"a"`, `"a"`, `null`):    "the weight from a to a",
		edge(`"a"`, `"a"`, `"1e9e9"`): "",
	} {
		c := chain.Uniform(2)
		assert.ErrorContains(t, json.Unmarshal([]byte(bad), c), want, bad)
		assert.True(t, c.Equal(chain.Uniform(2)))
		assert.ErrorContains(t, json.Unmarshal([]byte(bad), new(chain.Symbolic)), want, bad)
	}
	for _, bad := range []string{
		`{}`, `{"states": -1}`, `{"states": 1000000000000}`, `{"states": 2, "arcs": []}`, `{"states": 2, "edges": [{"from": 1, "weight": "a"}]}`,
		`{"states": 2, "edges": [{"from": 1, "to": 2, "weight": "a"}]}`, `{"states": 2, "edges": [{"from": 1, "to": 0, "weight": "a+"}]}`,
	} {
		assert.Error(t, json.Unmarshal([]byte(bad), new(arbor.Graph)), bad)
	}
	_, err := json.Marshal(chain.Must(chain.NewSymbolic([]string{"\xff"}, [][]chain.SymbolicEdge{{{Weight: poly.Int(1)}}}, false)))
	assert.ErrorContains(t, err, "not UTF-8")
}
