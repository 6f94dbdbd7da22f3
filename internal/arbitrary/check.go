package arbitrary

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// T is what a test's helpers need, and both *testing.T and *rapid.T have.
type T interface {
	rapid.TB
	Context() context.Context
}

// Check is rapid.Check on so many cases, with a fixed seed and no file of failures.
// Rapid's own flags and variables, such as -rapid.checks, still prevail. Its settings
// are global, so the test must not be parallel.
func Check(t rapid.TB, cases int, property func(*rapid.T)) {
	t.Helper()
	if testing.Short() {
		cases *= 5 // which rapid undoes: some tests count the kinds of case that they met
	}
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"checks": strconv.Itoa(cases), "seed": "1", "nofailfile": "true"} {
		if !given["rapid."+name] && os.Getenv("RAPID_"+strings.ToUpper(name)) == "" {
			if err := flag.Lookup("rapid." + name).Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Smallest returns, as Go code, what rapid shrinks to among the values that are bad,
// or "" if it meets none.
func Smallest[V any](t rapid.TB, values *rapid.Generator[V], bad func(V) bool) (code string) {
	Check(quiet{t}, 500, func(t *rapid.T) {
		if v := values.Draw(t, "value"); bad(v) {
			code = fmt.Sprintf("%#v", v) // rapid runs the smallest last
			t.FailNow()
		}
	})
	return code
}

// quiet keeps an expected failure from its test.
type quiet struct{ rapid.TB }

func (quiet) Logf(string, ...any)   {}
func (quiet) Errorf(string, ...any) {}
func (quiet) Failed() bool          { return false }
