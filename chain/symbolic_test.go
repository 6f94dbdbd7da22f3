package chain

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
)

func parse(t testing.TB, text string) poly.Poly {
	p, err := poly.Parse(t.Context(), text)
	require.NoError(t, err)
	return p
}

// symbolic reads rows such as "1-a a".
func symbolic(t testing.TB, rates bool, lines ...string) (*Symbolic, error) {
	rows := make([][]SymbolicEdge, len(lines))
	for i, line := range lines {
		for j, field := range strings.Fields(line) {
			rows[i] = append(rows[i], SymbolicEdge{To: j, Weight: parse(t, field)})
		}
	}
	return NewSymbolic(nil, rows, rates)
}

func fromRates(t testing.TB, n int, rate func(i, j int) poly.Poly) *Symbolic {
	rows := make([][]SymbolicEdge, n)
	for i := range n {
		for j := range n {
			rows[i] = append(rows[i], SymbolicEdge{To: j, Weight: rate(i, j)})
		}
	}
	s, err := NewSymbolic(nil, rows, true)
	require.NoError(t, err)
	return s
}

func generic(t testing.TB, n int) *Symbolic {
	return fromRates(t, n, func(i, j int) poly.Poly { return poly.Var(fmt.Sprintf("k%d_%d", i+1, j+1)) })
}

// tsetlin moves book b to the front at the rate xb.
func tsetlin(t testing.TB, books string) (*Symbolic, []string) {
	front := func(shelf string, book rune) string {
		return string(book) + strings.Replace(shelf, string(book), "", 1)
	}
	shelves := []string{books}
	for i := 0; i < len(shelves); i++ {
		for _, book := range books {
			if next := front(shelves[i], book); !slices.Contains(shelves, next) {
				shelves = append(shelves, next)
			}
		}
	}
	return fromRates(t, len(shelves), func(i, j int) poly.Poly {
		if front(shelves[i], rune(shelves[j][0])) == shelves[j] {
			return poly.Var("x" + shelves[j][:1])
		}
		return poly.Poly{}
	}), shelves
}

func queue(t testing.TB, n int) *Symbolic {
	return fromRates(t, n, func(i, j int) poly.Poly { return map[int]poly.Poly{1: poly.Var("a"), -1: poly.Var("b")}[j-i] })
}

func onlyLaw(t testing.TB, s *Symbolic) SymbolicLaw {
	closed, _ := s.Classes()
	require.Len(t, closed, 1)
	law, err := s.Law(t.Context(), closed[0])
	require.NoError(t, err)
	return law
}

func TestTsetlinLibrary(t *testing.T) {
	for _, books := range []string{"123", "1234"} {
		s, shelves := tsetlin(t, books)
		law := onlyLaw(t, s)
		assert.False(t, law.Reversible)
		for k, shelf := range shelves {
			// Hendricks's product formula.
			num, den, behind := poly.Int(1), poly.Int(1), poly.Var("x"+shelf[len(shelf)-1:])
			for i := len(shelf) - 2; i >= 0; i-- {
				x := poly.Var("x" + shelf[i:i+1])
				behind = behind.Add(x)
				num, den = num.Mul(x), den.Mul(behind)
			}
			assert.Equal(t, num.String(), law.Pi[k].Num.String())
			assert.Equal(t, den.String(), law.Pi[k].Den.String())
			assert.Equal(t, den.String(), poly.Product(law.Pi[k].factors...).String())
			assert.Len(t, law.Pi[k].factors, len(books)-1)
		}
	}
}

func TestGenericChain(t *testing.T) {
	assert.Equal(t, "k2_1*k3_1 + k2_1*k3_2 + k2_3*k3_1", onlyLaw(t, generic(t, 3)).Pi[0].Num.String())
	for _, p := range onlyLaw(t, generic(t, 6)).Pi {
		assert.Equal(t, []int{1296, 7776}, []int{p.Num.Len(), p.Den.Len()}, "Cayley's formula")
	}
}

func TestQueue(t *testing.T) {
	law := onlyLaw(t, queue(t, 30))
	assert.True(t, law.Reversible)
	assert.Equal(t, "a^10*b^19", law.Pi[10].Num.String())
	assert.Equal(t, parse(t, "a^30 - b^30").String(), law.Pi[10].Den.Mul(parse(t, "a - b")).String())
}

// Setting the variables must commute with every answer.
func TestSymbolicAgreesWithNumeric(t *testing.T) {
	weights := []poly.Poly{parse(t, "a"), parse(t, "b"), parse(t, "1-a"), parse(t, "a*b/2"), parse(t, "2/3")}
	point := map[string]*big.Rat{"a": big.NewRat(2, 7), "b": big.NewRat(11, 5)}
	eval := func(t *rapid.T, qs []Quotient) string {
		values := make([]*big.Rat, len(qs))
		for k, q := range qs {
			num, err := q.Num.Eval(point)
			require.NoError(t, err)
			den, err := q.Den.Eval(point)
			require.NoError(t, err)
			if den.Sign() != 0 {
				values[k] = num.Quo(num, den)
			}
		}
		return show(values)
	}
	arbitrary.Check(t, 60, func(t *rapid.T) {
		s := rapid.Custom(func(t *rapid.T) *Symbolic {
			least := arbitrary.Pick(t, 1, maxMinors)
			g, _ := arbitrary.Shape{Kind: arbitrary.Pick(t, 0, arbitrary.Strong), Least: least, Most: maxMinors + 6, Extra: 3}.Graph(t)
			return Must(NewSymbolic(nil, arbitrary.Weigh(g, 0, func(int, int) poly.Poly { return arbitrary.Pick(t, weights...) }), true))
		}).Draw(t, "s")
		c, err := s.Set(point)
		require.NoError(t, err)
		closed, _ := s.Classes()
		absorption, err := s.Absorption(t.Context())
		require.NoError(t, err)
		wantAbsorption, err := c.Absorption(t.Context())
		require.NoError(t, err)
		for k, class := range closed {
			law, err := s.Law(t.Context(), class)
			require.NoError(t, err)
			want, err := c.Law(t.Context(), class)
			require.NoError(t, err)
			require.Equal(t, show(want.Pi.Rats()), eval(t, law.Pi))
			require.Equal(t, want.Reversible, law.Reversible)
			require.Equal(t, show(wantAbsorption[k].Rats()), eval(t, absorption[k]))
		}
		times, err := s.HittingTimes(t.Context(), 0)
		require.NoError(t, err)
		want, err := c.HittingTimes(t.Context(), 0)
		require.NoError(t, err)
		require.Equal(t, show(want.Rats()), eval(t, times))
	})
}

func TestSymbolicRefusals(t *testing.T) {
	_, err := symbolic(t, false, "a b", "0 1")
	require.ErrorContains(t, err, "the row of state 1 sums to a + b, not 1")

	s, err := symbolic(t, false, "1-a a", "b 1-b")
	require.NoError(t, err)
	_, err = s.Set(map[string]*big.Rat{"a": big.NewRat(1, 2)})
	require.ErrorContains(t, err, "no value for b")
	_, err = s.Set(map[string]*big.Rat{"a": big.NewRat(3, 2), "b": big.NewRat(1, 2)})
	require.ErrorContains(t, err, "from 1 to 1 is -1/2")
	_, err = s.Subst(t.Context(), map[string]poly.Poly{"b": poly.Int(2)})
	require.ErrorContains(t, err, "from 2 to 2 is -1")

	s, err = symbolic(t, true, "0 a", "-a 0")
	require.NoError(t, err)
	_, err = s.Law(t.Context(), Class{States: []int{0, 1}})
	require.ErrorIs(t, err, errNeverPositive)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, n := range []int{3, maxMinors + 3} {
		_, err = queue(t, n).PassageTimes(ctx)
		require.ErrorIs(t, err, context.Canceled)
	}

	_, err = generic(t, maxMinors+5).HittingTimes(t.Context(), 0)
	require.ErrorIs(t, err, ErrTooLarge)

	r := &ring{ctx: t.Context(), work: maxWork}
	r.mul(poly.Var("a"), poly.Var("b"))
	require.ErrorIs(t, r.err, ErrTooLarge)
}

func TestWeightsThatCannotAllBePositive(t *testing.T) {
	for want, rows := range map[string][]string{
		"the entry from 1 to 2 is -a^2":                               {"1+a^2 -a^2", "b 1-b"},
		"the entry from 1 to 2 is a, and the entry from 2 to 1 is -a": {"1-a a 0", "-a 1-b a+b", "1 0 0"},
		"the numbers in the row of state 1 already sum to 2":          {"2 b -1-b", "1 0 0", "1 0 0"},
	} {
		s, err := symbolic(t, false, rows...)
		require.NoError(t, err)
		closed, _ := s.Classes()
		_, err = s.Law(t.Context(), closed[0])
		require.ErrorIs(t, err, ErrInvalid)
		require.ErrorContains(t, err, want)
		_, err = s.HittingTimes(t.Context(), 0)
		require.ErrorContains(t, err, want)
	}

	// No two entries are at odds, but the law would give state 4 nothing.
	s, err := symbolic(t, true, "0 a b -a-b", "0 0 1 0", "0 0 0 1", "1 0 0 0")
	require.NoError(t, err)
	_, err = s.Law(t.Context(), Class{States: []int{0, 1, 2, 3}})
	require.ErrorIs(t, err, errNeverPositive)
}

func TestLongEliminationIsRefusedEarly(t *testing.T) {
	r := &ring{ctx: t.Context(), limit: maxWork}
	var spent []int
	for left := 200; r.err == nil && left > 0; left-- {
		spent = append(spent, r.work)
		r.foresee(spent, left)
		r.work += maxWork / 100
	}
	require.ErrorIs(t, r.err, ErrTooLarge)
	assert.LessOrEqual(t, r.work, maxWork/10)
}

func TestSolveCatchesAWrongAnswer(t *testing.T) {
	a, b := poly.Var("a"), poly.Var("b")
	r := &ring{ctx: t.Context(), limit: maxWork}
	r.solve([]equation{{0: a, 1: b.Neg()}}, equation{0: b, 1: a.Neg()})
	require.ErrorIs(t, r.err, errUnverified)
}

func BenchmarkSymbolic(b *testing.B) {
	four, _ := tsetlin(b, "1234")
	for _, shape := range []struct {
		name  string
		chain *Symbolic
	}{{"Tsetlin4", four}, {"Generic7", generic(b, 7)}, {"Queue200", queue(b, 200)}} {
		b.Run(shape.name, func(b *testing.B) {
			for b.Loop() {
				onlyLaw(b, shape.chain)
			}
		})
	}
}

// Dense chains in few variables are interpolated, and those of quotients cleared.
func TestDenseFormulasAgreeWithNumbers(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for vars, n := range map[int]int{1: 40, 2: 12, 3: 8} {
		point, rows := map[string]*big.Rat{}, make([][]QuotientEdge, n)
		for i := range rows {
			for j := range n {
				name := string(rune('a' + random.IntN(vars)))
				point[name] = big.NewRat(1+random.Int64N(50), 7)
				w := Whole(poly.Var(name).Mul(poly.Int(random.Int64N(3))).Add(poly.Int(1 + random.Int64N(5))))
				if i == 1 && j < 3 {
					var err error
					w, err = NewQuotient(t.Context(), w.Num, poly.Var(name).Add(poly.Int(int64(j))))
					require.NoError(t, err)
				}
				rows[i] = append(rows[i], QuotientEdge{To: j, Weight: w})
			}
		}
		s, err := FromQuotients(t.Context(), nil, rows, true)
		require.NoError(t, err)
		c := Must(s.Set(point))
		at := func(qs []Quotient) (values []*big.Rat) {
			for _, q := range qs {
				num, err := q.Num.Eval(point)
				require.NoError(t, err)
				den, err := q.Den.Eval(point)
				require.NoError(t, err)
				values = append(values, new(big.Rat).Quo(num, den))
			}
			return values
		}
		pi, err := c.Stationary(t.Context())
		require.NoError(t, err)
		assert.Equal(t, show(pi), show(at(onlyLaw(t, s).Pi)))
		want, err := c.HittingTimes(t.Context(), 0)
		require.NoError(t, err)
		times, err := s.HittingTimes(t.Context(), 0)
		require.NoError(t, err)
		assert.Equal(t, show(want.Rats()), show(at(times)))
	}
}
