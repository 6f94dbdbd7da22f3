package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each file in testdata/reading is of a kind that is easily misread. It must give
// the law that was worked out for it by other means, or a refusal that names the cause.
func TestFilesThatAreEasilyMisread(t *testing.T) {
	const folder = "../../../../testdata/reading"
	var cases []struct {
		File, Verdict, Prints string
		Args                  []string
		Pi                    map[string]string
		Names                 string `json:"refusal_names"`
		Avoids                string `json:"refusal_avoids"`
	}
	expected, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(expected, &cases))
	require.NotEmpty(t, cases)
	for _, c := range cases {
		t.Run(c.File, func(t *testing.T) {
			path := filepath.Join(folder, c.File)
			if c.Args[slices.Index(c.Args, "FILE")] = path; c.Pi != nil {
				c.Args = append(c.Args, "--json", "--exact")
			}
			var out, messages bytes.Buffer
			status := Run(t.Context(), c.Args, strings.NewReader(""), &out, &messages)
			said := strings.ReplaceAll(messages.String(), path, "")
			t.Log(status, said)
			if status != exitOK {
				require.Equal(t, exitUsage, status)
				require.Contains(t, c.Verdict, "refuse")
				assert.Contains(t, said, c.Names)
				assert.False(t, c.Avoids != "" && strings.Contains(said, c.Avoids))
				return
			}
			require.Contains(t, c.Verdict, "read")
			if c.Prints != "" {
				assert.Equal(t, c.Prints+"\n", out.String())
			}
			if c.Pi != nil {
				var answer struct {
					Classes []struct{ Pi map[string]string }
				}
				require.NoError(t, json.Unmarshal(out.Bytes(), &answer))
				require.Len(t, answer.Classes, 1)
				assert.Equal(t, c.Pi, answer.Classes[0].Pi)
			}
		})
	}
}
