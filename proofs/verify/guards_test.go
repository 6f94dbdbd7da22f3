package verify

// The limits on work, which a file could reach only after many seconds.

import (
	"context"
	"os"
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
