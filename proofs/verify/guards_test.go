package verify

// The limits on work, which a file could reach only after many seconds.

import (
	"context"
	"math/big"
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

// Whichever piece of work is the last, a file that needs more than the limit has no verdict.
func TestWorkIsLimited(t *testing.T) {
	for _, name := range []string{"v1/different_holds", "v1/certificate_steps"} {
		text, err := os.ReadFile("../../testdata/rules/" + name + ".json")
		require.NoError(t, err)
		whole := &checker{ctx: t.Context()}
		require.NoError(t, whole.check(strings.NewReader(string(text))))
		short := &checker{ctx: t.Context(), work: maxWork - whole.work + 1}
		assert.ErrorIs(t, short.check(strings.NewReader(string(text))), ErrTooLarge, name)
	}
}

func TestTermsAreLimited(t *testing.T) {
	p := polynomial{"\x00\x00": big.NewInt(1)}
	for e := range 200 {
		p[monomial([]byte{1, byte(e)})] = big.NewInt(1)
	}
	c := &checker{ctx: t.Context()}
	assert.ErrorContains(t, c.eliminate(p, 0, make([]factor, maxTerms/200)), "a polynomial would pass")
}

func TestAQuotientDoesNotWrapRound(t *testing.T) {
	_, ok := monomial("\x00\x01").over(factor{0})
	assert.False(t, ok)
}

// A fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestACertificatesCountBoundsTheWork(t *testing.T) {
	result, err := Check(&fuse{t.Context(), 100}, strings.NewReader(`{"format":"polycheck-certificate","version":1,
		"states":3,"copies":2,"class":"general","horizon":99,"monomials":9,"order":["p12","p13","p21","p23","p31","p32"]}`))
	require.NoError(t, err)
	assert.Contains(t, result.Reason, "that of this claim differs")
}
