package poly

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/modp"
)

// forGrids tries each number of inner variables that is possible, whether or not
// it would be chosen.
func (w *workspace) forGrids(try func()) {
	l := &w.a.layout
	for v := len(l.vars) - 1; v >= 0 && l.field(v).word == l.words-1 && cells(w.degrees[v:]) <= 2*nearWords && cells(w.degrees[v:])*float64(w.grid.cellWords) < maxWords; v-- {
		w.grid.inner = len(l.vars) - v
		try()
	}
}

// forceBox numbers the monomials if they are not too many, and returns the operands' shapes.
func (w *workspace) forceBox(most float64) (a, b modp.Shape, ok bool) {
	if !w.startBox(most) {
		return a, b, false
	}
	_, a.Len = w.box.ends(&w.a)
	_, b.Len = w.box.ends(&w.b)
	a.Bits, b.Bits = w.a.coefs.bitLen(), w.b.coefs.bitLen()
	return a, b, true
}

// bothLoops runs a test with the generated loops, if it can, and the portable ones.
func bothLoops(t *testing.T, n int, property func(t *rapid.T, f family)) {
	defer func(was bool) { generated = was }(generated)
	can := generated
	forFamilies(t, n, func(t *rapid.T, f family) {
		generated = can && f.below(2) == 0
		property(t, f)
	})
}

// gridOperands are dense enough for products to meet in a cell, and may be
// homogeneous, or have enough other variables to need several words.
func gridOperands(f family) (a, b Poly) {
	f.fractions, f.terms, f.vars = false, pick(f.t, 3, 30), pick(f.t, 1, 2, 3, 5)
	f.exponents = pick(f.t, []int{1}, []int{1, 2, 3, 4}, []int{1, 7, 8}, []int{1, 2, 15, 16}, []int{1, 127, 128})
	f.bits = pick(f.t, f.bits, []int{60}, []int{61}, []int{62}, []int{63}, []int{119, 120, 121}, []int{3, 700}, []int{20})
	a, b = f.poly().Add(Var("x0").Pow(2)), f.poly().Add(Var("x1").Pow(2))
	switch f.below(4) {
	case 0:
		a, b = homogenised(a), homogenised(b)
	case 1:
		wide := Int(1)
		for i := range 30 {
			wide = wide.Mul(Var(fmt.Sprint("w", i)))
		}
		a, b = a.Add(f.poly().Mul(wide)), b.Add(f.poly().Mul(wide))
	}
	return a, b
}

func homogenised(p Poly) Poly {
	terms, degree := slices.Collect(p.Terms()), p.Degree()
	for i, t := range terms {
		terms[i].Powers = append(t.Powers, Power{"z", degree - FromTerms(terms[i:i+1]).Degree()})
	}
	return FromTerms(terms)
}

// termByTerm multiplies with none of the methods under test.
func termByTerm(p, q Poly) Poly {
	var terms []Term
	others := slices.Collect(q.Terms())
	for s := range p.Terms() {
		for _, t := range others {
			terms = append(terms, Term{new(big.Rat).Mul(s.Coef, t.Coef), slices.Concat(s.Powers, t.Powers)})
		}
	}
	return FromTerms(terms)
}

func TestProductMethodsAgree(t *testing.T) {
	tried := map[string]int{}
	bothLoops(t, 300, func(t *rapid.T, f family) {
		p, q := gridOperands(f)
		w, want := new(workspace), termByTerm(p, q)
		w.loadFactors(p.packed(), q.packed())
		check := func(name string, find partFunc) {
			got, err := w.inParts(nil, pick(f.t, 1, 3*minSharedNanos), find)
			require.NoError(t, err)
			requireSame(t, want, wrap(got))
			tried[name]++
		}
		check("sorted", (*workspace).mulSorted)
		if w.a.words == 1 && p.Len() > 1 && w.a.coefs.bitLen()+w.b.coefs.bitLen() < 56 {
			requireSame(t, want, wrap(w.mulMerged()))
			tried["merged"]++
		}
		w.grid.cut = productCut(w.a.coefs.bitLen(), w.b.coefs.bitLen(), p.Len())
		w.forGrids(func() { check("grid", (*workspace).mulGrid) })
		if a, b, ok := w.forceBox(5000); ok {
			w.box.Plan = modp.PlanProduct(a, b, p.Len(), want.Len())
			requireSame(t, want, must(w.mulTransform(nil, false)))
			tried[fmt.Sprint("homogeneous ", w.box.homogeneous)]++
		}
	})
	require.Len(t, tried, 5)
	for name, n := range tried {
		require.Greater(t, n, 20, name)
	}
}

func TestMulLine(t *testing.T) {
	tried := 0
	bothLoops(t, 200, func(t *rapid.T, f family) {
		f.fractions, f.vars, f.terms, f.bits = false, 1, pick(f.t, 5, 90), pick(f.t, []int{1}, []int{28}, []int{3, 31}, []int{32}, []int{62})
		f.exponents = upTo(f.terms / 2)
		p := f.poly().Mul(Var("x0").Pow(f.below(9)))
		f.bits = append(f.bits[:0:0], pick(f.t, 1, 24, 31, 61))
		if q := f.poly(); p.Len() > 0 && q.Len() > 0 {
			if got := new(workspace).mulLine(p.packed(), q.packed()); got != nil {
				requireSame(t, termByTerm(p, q), wrap(got))
				tried++
			}
		}
	})
	require.Greater(t, tried, 15)
}

func TestMulLineAtTheEdgeOfItsHalves(t *testing.T) {
	for _, n := range []int{9, 17, 200} {
		p := parse(t, fmt.Sprintf("(2^31-1)*(x^%d-1)/(x-1)", n))
		requireSame(t, parse(t, fmt.Sprintf("-(2^31-1)^2*(x^%d-1)^2/(x^2-2x+1)", n)), p.Neg().Mul(p))
	}
}

// Only long operands make several batches, and fill the tournament.
func TestLongOperands(t *testing.T) {
	forFamilies(t, 40, func(t *rapid.T, f family) {
		f.terms, f.fractions, f.exponents = 200, false, append(f.exponents, 2, 5)
		p, q := f.poly(), f.poly()
		if f.terms = 4; f.below(3) == 0 {
			q = f.poly()
		}
		if p.Len() < 2 || q.Len() < 2 {
			return
		}
		require.Equal(t, modelOf(p, q), modelOf(requireCanonical(t, p.Add(q))))
		requireSame(t, p, q.Sub(q.Sub(p)))
		terms := slices.Collect(p.Terms())
		for i, term := range terms {
			terms[i].Coef = pick(f.t, f.number(), f.number(), term.Coef)
		}
		alike := FromTerms(terms)
		require.Equal(t, modelOf(p, alike.Neg()), modelOf(requireCanonical(t, p.Sub(alike))))
		w, want := new(workspace), termByTerm(p, q)
		w.loadFactors(p.packed(), q.packed())
		requireSame(t, want, must(w.inParts(nil, 3*minSharedNanos, (*workspace).mulSorted)))
		for _, c := range [][2]Poly{{p, q}, {q, p}} {
			require.True(t, w.loadDivision(want.packed(), c[0].packed()))
			got, err := w.divTerms(nil)
			require.NoError(t, err)
			requireSame(t, c[1], wrap(got.canonical()))
		}
	})
}

func TestQuotientMethodsAgree(t *testing.T) {
	outcomes := map[string]int{}
	bothLoops(t, 500, func(t *rapid.T, f family) {
		p, q := gridOperands(f)
		product, wantErr := p.Mul(q), error(nil)
		if q.Len() > 1 && f.below(3) == 0 { // spoil one coefficient
			stray := pick(f.t, slices.Collect(product.Terms())...)
			product, wantErr = product.Add(FromTerms([]Term{stray})), ErrNotDivisible
		}
		w := new(workspace)
		require.True(t, w.loadDivision(product.packed(), q.packed()))
		check := func(name string, got *packed, err error) {
			if outcomes[fmt.Sprint(name, err)]++; !errors.Is(err, errOutgrown) {
				if require.Equal(t, wantErr, err); err == nil {
					requireSame(t, p, wrap(got.canonical()))
				}
			}
		}
		got, err := w.divTerms(nil)
		check("terms", got, err)
		if w.a.words == 1 && q.Len() <= maxMergedDivisor && len(w.a.coefs.limbs) == 0 {
			got, err = w.divMerged(nil)
			check("merged", got, err)
		}
		x, y := w.a.coefs.bitLen(), w.b.coefs.bitLen()
		guess := pick(f.t, 1, p.packed().coefs.bitLen(), p.packed().coefs.bitLen())
		w.grid.cut, w.grid.quotientBits = quotientCut(x, y, q.Len(), guess)
		w.forGrids(func() {
			got, err := w.divGrid(nil)
			check("grid", got, err)
		})
		if a, b, ok := w.forceBox(4000); ok {
			w.box.Plan = modp.PlanQuotient(a, b, guess+y+8, p.Len())
			got, err := w.divTransform(nil, 1)
			check("transform", got, err)
		}
	})
	require.Greater(t, min(outcomes[fmt.Sprint("merged", nil)], outcomes[fmt.Sprint("merged", ErrNotDivisible)]), 10)
	for _, name := range []string{"terms", "grid", "transform"} {
		require.Greater(t, outcomes[fmt.Sprint(name, nil)], 60, name)
		require.Greater(t, outcomes[fmt.Sprint(name, ErrNotDivisible)], 30, name)
	}
}

// Each of these divides once it is written in one variable, or modulo the primes.
func TestTransformRefusesFalseQuotients(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want error
	}{
		{"x*y + x + y^2 + y", "y^2 + y", ErrNotDivisible},
		{"x^2*y + x*y^2 + x*z^2 + y*z^2", "x*z + y*z", ErrNotDivisible},
		{"x^2 + 2*x + 1", "2*x + 2", errOutgrown},
	} {
		w := new(workspace)
		if !w.loadDivision(parse(t, c.a).packed(), parse(t, c.b).packed()) {
			t.Fatalf("%s is refused too soon", c.a)
		}
		a, b, _ := w.forceBox(1e6)
		w.box.Plan = modp.PlanQuotient(a, b, 10, 4)
		_, err := w.divTransform(nil, 1)
		require.ErrorIs(t, err, c.want, c.a)
	}
}

// The largest sums come when every coefficient is as large as its length allows.
func TestGridSumsDoNotOverflow(t *testing.T) {
	for bits := uint(56); bits <= 126; bits++ {
		c := new(big.Rat).SetInt(new(big.Int).Sub(new(big.Int).Lsh(bigOne, bits), bigOne))
		row := parse(t, "(x^127-1)/(x-1)")
		a := row.Scale(c)
		b := a.Add(Int(-1))
		want := row.Mul(row).Scale(c).Sub(row).Scale(c)
		requireSame(t, want, a.Mul(b))
		q, err := want.Neg().Div(b)
		require.NoError(t, err)
		requireSame(t, a.Neg(), q)
	}
}

// The factors of (x^7 - 1)^n have far longer coefficients than it has.
func TestQuotientLongerThanDividend(t *testing.T) {
	a, b := parse(t, "(x^7-1)^40"), parse(t, "(x-1)^40")
	q, err := a.Div(b)
	require.NoError(t, err)
	requireSame(t, Product(slices.Repeat([]Poly{parse(t, "1+x+x^2+x^3+x^4+x^5+x^6")}, 40)...), q)
}

func TestEvalAtHighDegree(t *testing.T) {
	forFamilies(t, 60, func(t *rapid.T, f family) {
		f.vars, f.terms, f.exponents = min(f.vars, 3), 40, []int{1, 2, 3, 31, 33, 34, 70, 71, 200, 300}
		p, point, constants := f.poly(), map[string]*big.Rat{}, map[string]Poly{}
		f.bits = []int{1, 2, 3, 64}
		for _, v := range p.Vars() {
			point[v] = pick(f.t, f.number(), f.number(), f.number(), new(big.Rat))
			constants[v] = Rat(point[v])
		}
		got, err := p.Eval(point)
		require.NoError(t, err)
		requireSame(t, Rat(got), p.Subst(constants))
		const field = modp.Field(1<<58 - 27)
		residue := func(r *big.Rat) uint64 {
			return field.Mul(field.Reduce(r.Sign() < 0, r.Num().Bits()), field.Inv(field.Reduce(false, r.Denom().Bits())))
		}
		var want uint64
		for term := range p.Terms() {
			c := residue(term.Coef)
			for _, power := range term.Powers {
				c = field.Mul(c, field.Pow(residue(point[power.Var]), uint64(power.Exp)))
			}
			want = field.Add(want, c)
		}
		require.Equal(t, want, residue(got))
	})
}

func TestShiftAndShiftBack(t *testing.T) {
	p := parse(t, "(x^200-y^200)/(x-y) + x^90*y/7 + 5*x^3")
	shifted := requireCanonical(t, p.Subst(map[string]Poly{"x": parse(t, "x+2/3")}))
	requireSame(t, parse(t, "((x+2/3)^200-y^200)/(x+2/3-y) + (x+2/3)^90*y/7 + 5*(x+2/3)^3"), shifted)
	requireSame(t, p, shifted.Subst(map[string]Poly{"x": parse(t, "x-2/3")}))
}

// Σ c·xᵏ at q is c·(qⁿ − 1)/(q − 1). Coefficients of all ones fill every digit.
func TestSubstLine(t *testing.T) {
	for _, value := range []string{"x+1", "x-1", "3-5y", "y^3-2y^2+y", "2^27*x+2^27-1", "-x^2-x-1"} {
		for _, c := range []string{"1", "-(2^32-1)", "2^62-1", "-(2^64-1)", "2^200-1"} {
			for _, n := range []int{2, 9, 40} {
				p, q := parse(t, fmt.Sprintf("%s*(x^%d-1)/(x-1)", "("+c+")", n)).packed(), parse(t, value).packed()
				got, err := substLine(nil, p, 0, n, 0, q)
				require.NoError(t, err)
				require.NotNil(t, got)
				requireSame(t, parse(t, fmt.Sprintf("(%s)*((%s)^%d-1)/(%[2]s-1)", c, value, n)), wrap(got))
			}
		}
	}
}

func TestSparseSquares(t *testing.T) {
	forFamilies(t, 60, func(t *rapid.T, f family) {
		f.terms = pick(t, 12, 40, 150)
		p := f.poly()
		requireSame(t, termByTerm(p, p), p.Pow(2))
	})
}

// An impatient context is cancelled once it has been asked twice, and so after
// the work has begun.
type impatient struct {
	context.Context
	asked atomic.Int32
}

func (c *impatient) Err() error {
	if c.asked.Add(1) > 2 {
		return context.Canceled
	}
	return nil
}

func TestEveryLongMethodStopsMidway(t *testing.T) {
	for _, text := range []string{"(a+b^9+c^99+d^999+e)^9", "(1+a+b+c+d+e+f)^9", "(3*x+5*y+7)^60"} {
		p := parse(t, text)
		q := p.Add(Int(1))
		_, err := p.MulContext(&impatient{Context: t.Context()}, q)
		require.ErrorIs(t, err, context.Canceled, text)
		_, err = p.PowContext(&impatient{Context: t.Context()}, 5)
		require.ErrorIs(t, err, context.Canceled, text)
		product := p.Mul(q)
		_, err = product.DivContext(&impatient{Context: t.Context()}, q)
		require.ErrorIs(t, err, context.Canceled, text)
		// What was abandoned must not linger in reused memory.
		quotient, err := product.Div(q)
		require.NoError(t, err)
		requireSame(t, p, quotient)
	}
}

// The ends divide as integers, and the middle does not.
func TestQuotientByALongContent(t *testing.T) {
	q := parse(t, "2^70*(x + 1)")
	got, err := parse(t, "(2^70*x^2 + x + 2^70)*(x + 1)").Div(q)
	require.NoError(t, err)
	requireSame(t, parse(t, "x^2 + x/2^70 + 1"), got)
	_, err = parse(t, "2^70*(x^2 + 1)").Div(q)
	require.ErrorIs(t, err, ErrNotDivisible)
}

func TestOneLongCoefficientDoesNotChooseTheTransform(t *testing.T) {
	p, q, w := parse(t, "(x^30-1)/(x-1)*(y^30-1)/(y-1) + 2^5000"), parse(t, "(x^30-1)/(x+1)*(y^30-1)/(y-1) + 3^3000"), new(workspace)
	require.True(t, w.loadDivision(p.Mul(q).packed(), q.packed()))
	chosen, _ := w.chooseQuotient(0)
	require.NotEqual(t, byTransform, chosen)
}

func TestCountOuter(t *testing.T) {
	p, q, w := parse(t, "(1+x+y^3+z)^4"), parse(t, "(1+x^5+y+z)^3"), new(workspace)
	w.loadFactors(p.packed(), q.packed())
	require.InDelta(t, p.Mul(q).Subst(map[string]Poly{"z": Int(1)}).Len(), w.countOuter(w.a.field(2)), 0)
}
