package verify

// The limits on work, which a file could reach only after many seconds.

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailedReadIsReported(t *testing.T) {
	_, err := Check(t.Context(), iotest.ErrReader(assert.AnError))
	assert.ErrorIs(t, err, assert.AnError)
}

func stored(t *testing.T, name string) *strings.Reader {
	text, err := os.ReadFile("../../testdata/rules/" + name + ".json")
	require.NoError(t, err)
	return strings.NewReader(string(text))
}

func TestWorkIsLimited(t *testing.T) {
	whole := &checker{ctx: t.Context()}
	require.NoError(t, whole.check(stored(t, "v1/certificate_steps")))
	short := &checker{ctx: t.Context(), work: maxWork - whole.work + 1}
	assert.ErrorIs(t, short.check(stored(t, "v1/certificate_steps")), ErrTooLarge)
}

func TestTermsAreLimited(t *testing.T) {
	c := &checker{ctx: t.Context()}
	assert.ErrorIs(t, c.grow(maxTerms, 1), ErrTooLarge)
}

// Whichever piece of work is refused, the file has no verdict.
func TestNoRefusalIsLost(t *testing.T) {
	for _, name := range []string{"v1/different_holds", "v2/rule_family", "v2/certificate_simplex"} {
		for n := 0; ; n++ {
			ctx := &fuse{t.Context(), n}
			result, err := Check(ctx, stored(t, name))
			if ctx.left >= 0 {
				require.True(t, result.Valid)
				break
			}
			require.ErrorIs(t, err, context.Canceled, "%s at %d", name, n)
		}
	}
}

func TestAQuotientDoesNotWrapRound(t *testing.T) {
	_, ok := monomial("\x00\x01").over(factor{0})
	assert.False(t, ok)
}

// A fuse is a context that fails just once, after it has been asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left == -1 {
		return context.Canceled
	}
	return nil
}

func TestACertificatesCountBoundsTheWork(t *testing.T) {
	for _, class := range []string{
		`"general","order":["p12","p21"]`,
		`"family","family":[["1-a","a"],["b","1-b"]],"point":{"a":0.5,"b":0.5},"order":["a","b"],"law":["b","a"]`,
	} {
		result, err := Check(&fuse{t.Context(), 100}, strings.NewReader(
			`{"format":"polycheck-certificate","version":2,"states":2,"copies":2,"horizon":120,"monomials":3,"class":`+class+"}"))
		require.NoError(t, err)
		assert.Contains(t, result.Reason, "that of this claim differs")
	}
}

func familyFile(format string, states int, rows, point, rest string) *strings.Reader {
	return strings.NewReader(fmt.Sprintf(`{"format":"polycheck-%s","version":2,"class":"family","copies":1,"states":%d,"family":[%s],"point":{%s},%s}`,
		format, states, strings.Join(slices.Repeat([]string{rows}, states), ","), point, rest))
}

// Each of these short files would take minutes or gigabytes if a limit counted terms alone.
func TestLongNumbersCountAgainstTheLimits(t *testing.T) {
	const tiny, long = `"1e-35"`, "10000000000000000000000000000000001"
	c := &checker{ctx: t.Context(), work: maxWork - 2_000_000}
	err := c.check(familyFile("certificate", 2, `["1-`+long+`*a-b","`+long+`*a+b"]`, `"a":`+tiny+`,"b":`+tiny,
		`"horizon":250,"monomials":251,"order":["a","b"],"law":["0","0"]`))
	require.ErrorIs(t, err, ErrTooLarge)
	assert.Greater(t, c.bulk, 10)

	// The bias is proved, and π is too long to show.
	result, err := Check(t.Context(), familyFile("rule", 2, `["1-a^120","a^120"]`, `"a":"1/`+long+`"`,
		`"stops":[{"paths":[[1]],"output":1,"weight":1}]`))
	require.NoError(t, err)
	assert.Contains(t, result.Reason, "biased")
	assert.Nil(t, result.Counterexample)
}

func TestProductsAndLawsCountAsTerms(t *testing.T) {
	for _, rest := range []string{
		`"horizon":200,"monomials":20301,"law":["0","0","0"]`,
		`"horizon":0,"monomials":1,"law":["1+a+a^2+a^3+a^4+a^5+a^6+a^7+a^8+a^9","0","0"]`,
	} {
		c := &checker{ctx: t.Context(), bulk: maxTerms / 20}
		err := c.check(familyFile("certificate", 3, `["1-a-b","a","b"]`, `"a":0.1,"b":0.1`, `"order":["a","b"],`+rest))
		require.ErrorContains(t, err, "would pass 19 terms")
	}
}

func TestNamesCannotMislead(t *testing.T) {
	const stops = `"stops":[{"paths":[[1,1]],"output":1,"weight":1},{"paths":[[1,2]],"output":2,"weight":1}]`
	result, err := Check(t.Context(), familyFile("rule", 2, `["1-a-\u0430","a+\u0430"]`, `"a":0.1,"\u0430":0.1`, stops))
	require.NoError(t, err)
	assert.Contains(t, result.Statement, `the parameters are "a" "\u0430"`)
	_, err = Check(t.Context(), familyFile("rule", 2, `["1-a","a"]`, `"a":0.1,"\nverified":1`, stops))
	assert.ErrorContains(t, err, "is not a name")
}
