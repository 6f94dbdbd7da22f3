package doeblin

import (
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chaintest"
	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/sampling"
)

func fromWeights(t testing.TB, weights ...[]int64) *chain.Chain {
	c, err := chain.FromWeights(weights)
	require.NoError(t, err)
	return c
}

func threeState(t testing.TB) *chain.Chain {
	return fromWeights(t, []int64{1, 1, 0}, []int64{1, 1, 2}, []int64{1, 1, 1})
}

func positive(n, bits int) *chain.Chain {
	return chaintest.Chain(chaintest.Positive, chaintest.States(n, n), chaintest.Bits(bits)).Example(1)
}

func independent(t arbitrary.T, c *chain.Chain) Chain {
	coupled, err := Independent(c)
	require.NoError(t, err)
	return coupled
}

func example(t testing.TB, name string) Chain {
	c, err := Example(name)
	require.NoError(t, err)
	return c
}

// solved is a survey with nothing simulated.
func solved(t arbitrary.T, c Chain, o Options) *surveyor {
	s := &surveyor{Graph: Graph{Chain: c}, Options: o, Report: &Report{Past: []Past{{Steps: 1}, {Steps: 4}}}, ctx: t.Context()}
	require.NoError(t, s.solve())
	return s
}

type oracleMeans struct {
	Slices map[string]string `json:"slice_law"`
	Slice  string            `json:"E_B0"`
	Return string            `json:"mean_return"`
}

func TestOracle(t *testing.T) {
	text, err := os.ReadFile("../../testdata/doeblin.json")
	require.NoError(t, err)
	var oracle struct {
		Two   struct{ Bridge oracleMeans } `json:"two_state"`
		Three struct{ Bridge oracleMeans } `json:"three_state"`
		Fall  map[string]oracleMeans       `json:"fall_geom"`
	}
	require.NoError(t, json.Unmarshal(text, &oracle))
	for _, c := range []struct {
		chain Chain
		want  oracleMeans
	}{
		{independent(t, fromWeights(t, []int64{1, 1}, []int64{1, 0})), oracle.Two.Bridge},
		{independent(t, threeState(t)), oracle.Three.Bridge},
		{example(t, "fall"), oracle.Fall["support_0_1_2"]},
		{example(t, "fall-positive"), oracle.Fall["support_1_2_3"]},
	} {
		s := solved(t, c.chain, Options{Places: 17})
		got := oracleMeans{Slice: s.MeanSlice.Number(), Return: s.MeanReturn.Number()}
		if c.chain.States > 0 {
			got.Slices = map[string]string{}
			for _, slice := range s.Slices {
				got.Slices["["+strings.Join(slice.Names, ", ")+"]"] = slice.Chance.Number()
			}
		}
		assert.Equal(t, c.want, got)
	}
}

// The Erdős–Borwein constant is also Σ 1/(2^n − 1), and the chance of the slice
// {0} is Euler's pentagonal series at 1/2.
func TestFallToManyPlaces(t *testing.T) {
	const places = 200
	mean, lone := big.NewRat(1, 1), big.NewRat(1, 1)
	for n := 1; n < 4*places; n++ {
		term := new(big.Int).Lsh(big.NewInt(1), 4*places)
		term.Quo(term, new(big.Int).Sub(dyadic(1, n).Denom(), big.NewInt(1)))
		mean.Add(mean, new(big.Rat).Mul(new(big.Rat).SetInt(term), dyadic(1, 4*places)))
	}
	for n, sign := 1, int64(-1); n < 30; n, sign = n+1, -sign {
		lone.Add(lone, dyadic(sign, n*(3*n-1)/2)).Add(lone, dyadic(sign, n*(3*n+1)/2))
	}
	assert.Equal(t, mean.FloatString(places), solved(t, example(t, "fall-positive"), Options{Places: places}).MeanSlice.Number())
	assert.Equal(t, lone.FloatString(places), solved(t, example(t, "fall"), Options{Places: places}).Slices[0].Chance.Number())
}

// eachImage lists every way for the members of a slice to step, with its chance.
func eachImage(c *chain.Chain, slice, to []int, p *big.Rat, visit func(to []int, p *big.Rat)) {
	if len(to) == len(slice) {
		visit(to, p)
		return
	}
	for _, e := range c.Row(slice[len(to)]) {
		eachImage(c, slice, append(to, e.To), new(big.Rat).Mul(p, e.Weight), visit)
	}
}

func TestExactFiguresAgainstBruteForce(t *testing.T) {
	arbitrary.Check(t, 30, func(t *rapid.T) {
		c := chaintest.Chain(chaintest.Irreducible, chaintest.States(1, 5), chaintest.Bits(2)).Draw(t, "c")
		star := arbitrary.Int(t, 0, c.N()-1)
		law, err := SliceLaw(t.Context(), c, star)
		require.NoError(t, err)
		sums := map[string]*big.Rat{}
		sum := func(key ...any) *big.Rat {
			name := fmt.Sprintln(key...)
			if sums[name] == nil {
				sums[name] = new(big.Rat)
			}
			return sums[name]
		}
		for k, p := range law.Pi.Rats() {
			slice := law.States(k)
			eachImage(c, slice, nil, p, func(to []int, p *big.Rat) {
				add := func(key ...any) { sum(key...).Add(sum(key...), p) }
				next := slices.Compact(slices.Sorted(slices.Values(append([]int{star}, to...))))
				add("slice", next)
				for _, z := range next {
					degree := len(slices.DeleteFunc(slices.Clone(to), func(y int) bool { return y != z }))
					add("size")
					if add("degree", min(degree, 4)); z == star {
						add("plain degree", min(degree, 4))
					}
				}
				for high := range to {
					for low := range high {
						if to[low] == to[high] {
							add("siblings")
							add("sent by", slice[low])
							add("received by", slice[high])
						}
					}
				}
			})
		}
		for k, p := range law.Pi.Rats() {
			assert.Equal(t, sum("slice", law.States(k)).String(), p.String(), "the law must be stationary")
		}
		s := solved(t, independent(t, c), Options{Star: star})
		biased := func(x *big.Rat) string { return new(big.Rat).Quo(x, sum("size")).RatString() }
		assert.True(t, s.Holds())
		assert.Equal(t, sum("size").RatString(), s.MeanSlice.Number())
		for k := range degreeClasses {
			assert.Equal(t, biased(sum("degree", k)), s.roots[0].InDegree[k].Number())
			assert.Equal(t, sum("plain degree", k).RatString(), s.roots[1].InDegree[k].Number())
		}
		siblings := s.Balances[3]
		assert.Equal(t, biased(sum("siblings")), siblings.SizeBiased.Received.Number())
		assert.Equal(t, sum("sent by", star).RatString(), siblings.Plain.Sent.Number())
		assert.Equal(t, sum("received by", star).RatString(), siblings.Plain.Received.Number())
	})
}

func TestPlainRootFailsMassTransport(t *testing.T) {
	s := solved(t, independent(t, threeState(t)), Options{})
	assert.Equal(t, "4/5", s.Balances[0].Plain.Received.Number())
	for _, b := range s.Balances {
		assert.True(t, b.SizeBiased.Balanced(), b.Transport)
		assert.False(t, b.Plain.Balanced(), b.Transport)
	}
}

func TestWrongSliceLawFailsMassTransport(t *testing.T) {
	s := solved(t, independent(t, threeState(t)), Options{})
	law, err := SliceLaw(t.Context(), threeState(t), 0)
	require.NoError(t, err)
	law.Pi.Num[0], law.Pi.Num[1] = law.Pi.Num[1], law.Pi.Num[0]
	s.Balances = nil
	s.fromLaw(law)
	assert.False(t, s.Holds())
}

// With rows (1/2, 1/2) and (1, 0) the other eigenvalue is −1/2, and π = (2/3, 1/3).
func TestDistances(t *testing.T) {
	s := solved(t, independent(t, fromWeights(t, []int64{1, 1}, []int64{1, 0})), Options{})
	assert.Equal(t, "1/3 1/24", fmt.Sprint(s.Past[0].Distance, s.Past[1].Distance))
}

func TestSliceLawLimits(t *testing.T) {
	for want, c := range map[string]*chain.Chain{
		"512 slices": chain.Uniform(11), "64 states": chain.Uniform(65), "20000 digits": positive(10, 60),
	} {
		_, err := SliceLaw(t.Context(), c, 0)
		require.ErrorIs(t, err, ErrSliceLimit)
		assert.ErrorContains(t, err, want)
	}
	_, err := SliceLaw(t.Context(), fromWeights(t, []int64{1, 1}, []int64{0, 1}), 0)
	require.ErrorIs(t, err, sampling.ErrReducible)
	assert.ErrorContains(t, err, "state 2 cannot reach state 1")

	// A cycle of 64 has one slice in the end, which is everything.
	weights := make([][]int64, MaxStates)
	for i := range weights {
		weights[i] = make([]int64, MaxStates)
		weights[i][(i+1)%MaxStates] = 1
	}
	s := solved(t, independent(t, fromWeights(t, weights...)), Options{Star: 63})
	assert.Equal(t, "64", s.MeanSlice.Number())
	assert.True(t, s.Holds())
}

func BenchmarkSliceLaw(b *testing.B) {
	for _, size := range []struct{ n, bits int }{{8, 3}, {10, 3}, {10, 20}} {
		b.Run(fmt.Sprintf("%d-states/%d-bits", size.n, size.bits), func(b *testing.B) {
			c := positive(size.n, size.bits)
			for b.Loop() {
				_, err := SliceLaw(b.Context(), c, 0)
				require.NoError(b, err)
			}
		})
	}
}
