package kernel_test

// A case for each guard that the random tests do not reach. Each names the words
// of its refusal, so that a later guard cannot stand in for it.

import (
	"context"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

var unexpandable = expr("x^y")

func span(lo, hi int) kernel.Span { return kernel.Span{Lo: lo, Hi: hi} }

func toFirst(int) int { return 0 }

// uniform has the entry a everywhere off its diagonal.
func uniform(n int) kernel.Matrix {
	return kernel.Matrix{N: n, Symbols: []poly.Poly{poly.Var("a")}, Entry: func(int, int) int { return 0 }}
}

func changed[C kernel.Claim](claim C, change func(*C)) C {
	change(&claim)
	return claim
}

func every(count int, cases ...kernel.Claim) kernel.Every {
	return kernel.Every{Count: count, Cases: slices.Values(cases)}
}

func signAt(of string, x, y int64) kernel.Sign {
	return kernel.Sign{Of: expr(of), At: kernel.Point{"x": big.NewRat(x, 2), "y": big.NewRat(y, 2)}, Rows: [][]string{{"x", "y"}}}
}

// farkas has the rows x ≥ 1 and left ≥ 0, with these multipliers.
func farkas(left string, first, second int) kernel.Infeasible {
	return kernel.Infeasible{Unknowns: []kernel.Unknown{{Name: "x", Label: "x"}}, Rows: []kernel.Row{
		{Left: expr("x"), Right: expr("1"), Multiplier: first}, {Left: expr(left), Right: expr("0"), Multiplier: second},
	}}
}

// True claims, which the cases spoil.
var (
	determinant = kernel.Determinant{Matrix: uniform(3), Order: []int{1, 2}, Is: expr("3*a^2"),
		Operations: []kernel.Operation{{Columns: true, To: 1, From: 2, Times: 1}, {To: 2, From: 1, Times: -1}}}
	pairs = kernel.Pairs{N: 2, Scale: 1, Inverse: func(int, int) int32 { return 1 }, Partner: func(i, j int) (int, int) { return i, j }}
	plane = kernel.Determines{Variables: 2, Degree: 1, Denominator: 2, Points: [][]int{{0, 0}, {1, 0}, {0, 1}}}
	still = kernel.Invariant{N: 2, Copies: 1, Potential: func(int) int32 { return 0 }, Low: expr("0"), High: expr("0")}
	moves = kernel.Factors{Matrix: uniform(2), Factors: []kernel.Factor{
		{Base: expr("a"), Counter: kernel.Counter{Moves: kernel.Block{From: span(0, 2), To: span(0, 2)}}},
		{Base: expr("1-a"), Counter: kernel.Counter{Holds: span(0, 2)}}}}
	balanced   = kernel.Balanced{Matrix: uniform(2), Law: []poly.Poly{poly.Int(1), poly.Int(1)}, Class: func(i int) int { return i }}
	notDivides = kernel.NotDivides{Divisor: kernel.Trees{States: span(1, 4), Root: 2}, Of: kernel.Trees{States: span(0, 4)},
		Zero: kernel.Block{From: span(0, 5), To: span(1, 4)}, Cut: span(1, 2), Tree: toFirst}
	gateway = kernel.Gateway{Of: kernel.Trees{States: span(1, 4), Root: 1, Without: kernel.Block{From: span(3, 4), To: span(1, 2)}},
		Rest: kernel.Trees{States: span(2, 4), Root: 2}}
	lightest = kernel.Lightest{N: 2, Weight: func(int, int) int32 { return 1 }, Tree: toFirst}
)

func judgeOne(ctx context.Context, claim kernel.Claim) (kernel.Verdict, error) {
	return new(kernel.Ledger).Judge(ctx, kernel.Step{Let: kernel.Values{"k": poly.Int(3)}, Claims: []kernel.Claim{claim}})
}

func TestTheUnspoiledClaimsHold(t *testing.T) {
	for _, claim := range []kernel.Claim{determinant, pairs, plane, still, moves, balanced, notDivides, gateway, lightest,
		signAt("x-y-1", 1, 1), farkas("-x", 1, 1), every(1, still)} {
		assert.True(t, holds(t, claim), "%T", claim)
	}
}

func TestGuardsThatReject(t *testing.T) {
	order := func(states ...int) kernel.Claim {
		return changed(determinant, func(c *kernel.Determinant) { c.Order = states })
	}
	point := func(x ...int) kernel.Claim {
		return changed(plane, func(c *kernel.Determines) { c.Points = append(slices.Clone(c.Points), x) })
	}
	cut := func(lo, hi int) kernel.Claim {
		return changed(notDivides, func(c *kernel.NotDivides) { c.Cut = span(lo, hi) })
	}
	x, y := poly.Var("x"), poly.Var("y")
	for n, c := range []struct {
		claim kernel.Claim
		why   string
	}{
		{kernel.Order{Of: expr("x-x"), Var: "x", Is: expr("0")}, "which has no order"},
		{kernel.Order{Of: expr("x^2"), Var: "x", Is: expr("1")}, "in x^2 is 2, not 1"},
		{kernel.Sign{Of: expr("1"), Rows: [][]string{{"x"}}}, "leaves the region at x"},
		{signAt("1", -1, 1), "leaves the region at x"},
		{signAt("1", 1, 2), "leaves the region at y"},
		{signAt("x-y", 1, 1), "is 0"},
		{changed(signAt("-x", 1, 1), func(c *kernel.Sign) { c.Positive = true }), "is -1/2"},
		{every(1, equal("1", "2")...), "1 = 2: the value is 1"},
		{every(0), "0 cases were given"},
		{every(2, still), "1 cases were given, of 2"},

		{order(1, 2, 2), "each state but the root once"},
		{order(-1, 2), "each state but the root once"},
		{order(1, 3), "each state but the root once"},
		{order(2, 2), "each state but the root once"},
		{changed(determinant, func(c *kernel.Determinant) { c.Operations = []kernel.Operation{{To: 0, From: 1}} }), "may change the determinant"},
		{changed(determinant, func(c *kernel.Determinant) { c.Is = expr("4*a^2") }), "is 3, not 4"},

		{kernel.Irreducible{Name: "w", Of: x.Mul(y)}, "w = (x)*(y)"},
		{changed(pairs, func(c *kernel.Pairs) { c.Scale = 2 }), "not the inverse"},
		{changed(pairs, func(c *kernel.Pairs) { c.Partner = func(int, int) (int, int) { return 1, 2 } }), "does not pair"},

		{farkas("x-2", -1, 1), "negative multiplier"},
		{farkas("x-2", 1, 1), "2*x - 3 ≥ 0, which is no contradiction"},
		{farkas("1-x", 1, 1), "sum to 0 ≥ 0"},
		{changed(farkas("x", 1, 1), func(c *kernel.Infeasible) { c.Unknowns[0].Value = 1 }), "every constraint holds at x = 1"},
		{point(0, 0, 0), "not in the simplex"},
		{point(-1, 0), "not in the simplex"},
		{point(math.MaxInt, math.MaxInt), "not in the simplex"},
		{point(2, 1), "not in the simplex"},

		{changed(moves, func(c *kernel.Factors) { c.Factors = c.Factors[1:] }), "1→2 has probability a, not 1"},
		{changed(balanced, func(c *kernel.Balanced) { c.Matrix.N = 1 }), "two states or more"},
		{changed(balanced, func(c *kernel.Balanced) { c.Law = make([]poly.Poly, 2) }), "none by zero"},
		{changed(balanced, func(c *kernel.Balanced) { c.Law = []poly.Poly{x, y} }), "the flow 2→1"},

		{cut(2, 2), "the cut must hold"},
		{cut(0, 2), "the cut must hold"},
		{cut(3, 5), "the cut must hold"},
		{changed(gateway, func(c *kernel.Gateway) { c.Of.States.Lo = 0 }), "that follow its root"},
		{changed(gateway, func(c *kernel.Gateway) { c.Rest.States.Hi = 3 }), "that follow its root"},
		{changed(gateway, func(c *kernel.Gateway) { c.Rest.Root = 0 }), "that follow its root"},
		{changed(lightest, func(c *kernel.Lightest) { c.Weight = func(int, int) int32 { return 0 } }), "no positive weight"},
	} {
		v, err := judgeOne(t.Context(), c.claim)
		require.NoError(t, err, n)
		assert.Equal(t, kernel.Failed, v.Status(), n)
		assert.Contains(t, v.Counterexample(), c.why, n)
	}
}

func TestGuardsThatRefuseToJudge(t *testing.T) {
	grown := func(times int32) kernel.Claim {
		return changed(determinant, func(c *kernel.Determinant) { c.Operations = []kernel.Operation{{To: 2, From: 1, Times: times}} })
	}
	_, unexpanded := unexpandable.Expand(t.Context(), nil)
	require.Error(t, unexpanded)
	for n, c := range []struct {
		claim kernel.Claim
		why   string
	}{
		{kernel.Identity{Left: unexpandable, Right: expr("0")}, unexpanded.Error()},
		{kernel.Identity{Left: expr("0"), Right: unexpandable}, unexpanded.Error()},
		{kernel.Order{Of: expr("x"), Var: "x", Is: unexpandable}, unexpanded.Error()},
		{changed(farkas("0", 1, 1), func(c *kernel.Infeasible) { c.Rows[0].Left = unexpandable }), unexpanded.Error()},
		{changed(farkas("0", 1, 1), func(c *kernel.Infeasible) { c.Rows[0].Right = unexpandable }), unexpanded.Error()},
		{kernel.Factors{Matrix: uniform(2), Factors: []kernel.Factor{{Base: unexpandable}}}, unexpanded.Error()},
		{every(1, plane), "a bounded claim cannot be a case"},
		{every(1, nil), "not a kind of claim"},
		{grown(math.MaxInt32/2 + 2), "make an entry too large"},
		{grown(math.MinInt32 / 2), "make an entry too large"},
		{changed(pairs, func(c *kernel.Pairs) { c.N = 1 }), "no root, no edge or no scale"},
		{changed(pairs, func(c *kernel.Pairs) { c.Root = 2 }), "no root, no edge or no scale"},
		{changed(pairs, func(c *kernel.Pairs) { c.Scale = 0 }), "no root, no edge or no scale"},
		{changed(plane, func(c *kernel.Determines) { c.Variables = 0 }), "no variables, degree or denominator"},
		{changed(plane, func(c *kernel.Determines) { c.Degree = -1 }), "no variables, degree or denominator"},
		{changed(plane, func(c *kernel.Determines) { c.Denominator = 0 }), "no variables, degree or denominator"},
		{changed(plane, func(c *kernel.Determines) { c.Denominator = math.MaxInt32 }), "no variables, degree or denominator"},
		{changed(still, func(c *kernel.Invariant) { c.N = 0 }), "no states or no copies"},
		{changed(still, func(c *kernel.Invariant) { c.Copies = 0 }), "no states or no copies"},
		{changed(moves, func(c *kernel.Factors) { c.Matrix.N = 0 }), "no states"},
		{changed(moves, func(c *kernel.Factors) { c.Factors = slices.Clone(c.Factors); c.Factors[0].Name = "k" }), "k has two meanings"},
		{changed(notDivides, func(c *kernel.NotDivides) { c.Of.States.Lo = -1 }), "not among its states"},
		{changed(lightest, func(c *kernel.Lightest) { c.Root = 2 }), "not among its states"},
	} {
		_, err := judgeOne(t.Context(), c.claim)
		assert.ErrorContains(t, err, c.why, n)
	}
}

func TestAStepCannotInheritTwoMeanings(t *testing.T) {
	var ledger kernel.Ledger
	for _, k := range []string{"1", "2"} {
		_, err := ledger.Judge(t.Context(), kernel.Step{ID: k, Claims: []kernel.Claim{kernel.Order{Of: expr("x^" + k), Var: "x", Is: expr(k), Exponent: "k"}}})
		require.NoError(t, err)
	}
	_, err := ledger.Judge(t.Context(), kernel.Step{Uses: []string{"1", "2"}, Claims: equal("k", "k")})
	assert.ErrorIs(t, err, kernel.ErrMalformed)
}

func TestAPartsCounterexampleIsItsSteps(t *testing.T) {
	v, err := new(kernel.Ledger).Judge(t.Context(), kernel.Step{Parts: []kernel.Step{{Source: "a book"}, {Claims: equal("1", "2")}}})
	require.NoError(t, err)
	assert.Equal(t, "the value is 1, not 2", v.Counterexample())
}

func TestSpansInWords(t *testing.T) {
	assert.Equal(t, "1→2..4", kernel.Block{From: span(0, 1), To: span(1, 4)}.String())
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

func TestLongClaimsCanBeCancelled(t *testing.T) {
	_, err := judgeOne(&fuse{t.Context(), 0}, gateway)
	assert.ErrorIs(t, err, context.Canceled)
	unfinished := changed(determinant, func(c *kernel.Determinant) { c.Operations = c.Operations[:1] })
	for _, claim := range []kernel.Claim{unfinished, pairs, plane} {
		_, err := judgeOne(&fuse{t.Context(), 1}, claim)
		assert.ErrorIs(t, err, context.Canceled, "%T", claim)
	}
}
