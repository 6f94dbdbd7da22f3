package poly

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func fateman(b *testing.B) (f, g Poly) {
	f = parse(b, "(1+x+y+z+t)^20")
	return f, f.Add(Int(1))
}

// monaganPearce names x, y, z, t, u so that they sort in that order.
func monaganPearce(b *testing.B) (f, g Poly) {
	return parse(b, "(1+x1+x2+2*x3^2+3*x4^3+5*x5^5)^12"), parse(b, "(1+x5+x4+2*x3^2+3*x2^3+5*x1^5)^12")
}

func benchmarkMul(b *testing.B, f, g Poly) {
	terms := 0
	for b.Loop() {
		terms = f.Mul(g).Len()
	}
	b.ReportMetric(float64(terms), "check")
}

func benchmarkDiv(b *testing.B, f, g Poly) {
	product := f.Mul(g)
	var quotient Poly
	var err error
	for b.Loop() {
		quotient, err = product.Div(f)
	}
	require.NoError(b, err)
	requireSame(b, g, quotient)
	b.ReportMetric(float64(quotient.Len()), "check")
}

func BenchmarkMulFateman(b *testing.B) { f, g := fateman(b); benchmarkMul(b, f, g) }
func BenchmarkDivFateman(b *testing.B) { f, g := fateman(b); benchmarkDiv(b, f, g) }
func BenchmarkMulSparse(b *testing.B)  { f, g := monaganPearce(b); benchmarkMul(b, f, g) }
func BenchmarkDivSparse(b *testing.B)  { f, g := monaganPearce(b); benchmarkDiv(b, f, g) }

// BenchmarkMulMethods times each method on several shapes, beside the forecast for
// the one that is chosen.
func BenchmarkMulMethods(b *testing.B) {
	for _, c := range shapes {
		p, q, w := parse(b, c[0]), parse(b, c[1]), new(workspace)
		w.loadFactors(p.packed(), q.packed())
		chosen, nanos := w.chooseProduct()
		benchmarkMethods(b, c[0], chosen, nanos, w,
			func() (*packed, error) { return w.inParts(nil, nanos, (*workspace).mulSorted) },
			func() (*packed, error) { return w.inParts(nil, nanos, (*workspace).mulGrid) },
			func() (*packed, error) { return w.mulTransform(nil, false) },
			func() (*packed, error) { return w.mulMerged(), nil })
	}
}

func BenchmarkDivMethods(b *testing.B) {
	for _, c := range shapes {
		p, q, w := parse(b, c[0]), parse(b, c[1]), new(workspace)
		w.loadDivision(p.Mul(q).packed(), p.packed())
		chosen, nanos := w.chooseQuotient(0)
		benchmarkMethods(b, c[0], chosen, nanos, w,
			func() (*packed, error) { return w.divTerms(nil) },
			func() (*packed, error) { return w.divGrid(nil) },
			func() (*packed, error) { return w.divTransform(nil, nanos) },
			func() (*packed, error) { return w.divMerged(nil) })
	}
}

var shapes = [][2]string{
	{"(1+x)^12", "(1-2*x)^12"}, {"(x^60-1)/(x-1)", "(x^60+x+1)*(x^60-1)/(x+1)"}, {"(3+7*x)^40", "(5-9*x)^40"}, {"(3+7*x)^300", "(5-9*x)^300"},
	{"(1+x+y+z)^3", "(2+x-y+z)^3"}, {"(1+x+y+z)^10", "(2+x-y+z)^10"}, {"(9+17*x+23*y+z)^12", "(29+x-13*y+31*z)^12"}, {"1+2*x+3*y-z", "(2+x-y+z)^14"},
	{"(1+a+b+c+d+e+f)^5", "(2+a+b+c+d+e-f)^5"}, {"(1+a+b+2*c^2+3*d^3+5*e^5)^6", "(1+e+d+2*c^2+3*b^3+5*a^5)^6"}, {"(a+b^9+c^99+d^999)^9", "(a^999+b^99+c^9+d^7)^9"},
}

func benchmarkMethods(b *testing.B, name string, chosen method, nanos float64, w *workspace, methods ...func() (*packed, error)) {
	for m, run := range methods {
		if method(m) == byMerging && chosen != byMerging || method(m) == byGrid && w.grid.inner == 0 || method(m) == byTransform && (w.box.Nanos == 0 || w.box.Nanos > 10*nanos) {
			continue
		}
		b.Run(name+"/"+[]string{"terms", "grid", "transform", "merging"}[m], func(b *testing.B) {
			for b.Loop() {
				must(run())
			}
			if method(m) == chosen {
				b.ReportMetric(nanos, "forecast")
			}
		})
	}
}

// BenchmarkMulLine has lengths on either side of maxLineLen.
func BenchmarkMulLine(b *testing.B) {
	for _, n := range []int{maxLineLen, maxLineLen + 1} {
		p := parse(b, fmt.Sprintf("(x^%d-1)/(x-1)", n))
		b.Run(fmt.Sprint(n), func(b *testing.B) { benchmarkMul(b, p, p.Neg()) })
	}
}

// BenchmarkAdd has ratios of lengths on either side of minSkip.
func BenchmarkAdd(b *testing.B) {
	p := parse(b, "(x^30000-1)/(x-1)")
	for _, ratio := range []int{1, minSkip - 2, minSkip + 8} {
		q := parse(b, fmt.Sprintf("(x^30000-1)/(x^%d-1)", ratio))
		b.Run(fmt.Sprint(ratio), func(b *testing.B) {
			for b.Loop() {
				p.Add(q)
			}
		})
	}
}

// BenchmarkProductOfWords has lengths on either side of minLongFactor.
func BenchmarkProductOfWords(b *testing.B) {
	for _, n := range []int{minLongWords, minLongFactor - 1, minLongFactor} {
		x := slices.Repeat(bigOne.Bits(), n)
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var sum accumulator
			for b.Loop() {
				sum.addWords(false, x, x)
			}
		})
	}
}

// BenchmarkEval has numbers of variables on either side of maxNestedVars, and a high degree.
func BenchmarkEval(b *testing.B) {
	for _, text := range []string{"(" + joined(maxNestedVars, "x%d", "+") + ")^4", "(" + joined(maxNestedVars+1, "x%d", "+") + ")^4", "(x^20000-1)/(x-1)"} {
		p, point := parse(b, text), map[string]*big.Rat{}
		for v, name := range p.Vars() {
			point[name] = big.NewRat(int64(v+12345), 1)
		}
		b.Run(fmt.Sprint(len(point)), func(b *testing.B) {
			for b.Loop() {
				_, _ = p.Eval(point)
			}
		})
	}
}

// stochastic multiplies the sums of n−1 rows of n−1 variables: the size and
// shape of a tree polynomial, with (n−1)^(n−1) terms.
func stochastic(b *testing.B, n int) Poly {
	product := Int(1)
	for i := 2; i <= n; i++ {
		product = product.Mul(parse(b, joined(n-1, fmt.Sprint("p", i, "_%d"), "+")))
	}
	return product
}

func BenchmarkSumOfVariables(b *testing.B) {
	for _, n := range []int{minCollected - 1, minCollected, 1000} {
		row := make([]Poly, n)
		for j := range row {
			row[j] = Var(fmt.Sprint("p500_", j))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				Sum(row...)
			}
		})
	}
}

func BenchmarkTiny(b *testing.B) {
	x, y, three := parse(b, "alpha+2*gamma"), Var("beta"), Int(3)
	for name, op := range map[string]func() Poly{
		"add constants": func() Poly { return three.Add(three) },
		"mul constants": func() Poly { return three.Mul(three) },
		"add":           func() Poly { return x.Add(y) },
		"mul term":      func() Poly { return x.Mul(y) },
		"mul":           func() Poly { return x.Mul(x) },
		"subst":         func() Poly { return y.Subst(map[string]Poly{"beta": x}) },
		"parse":         func() Poly { p, _ := Parse(b.Context(), "1-a/2"); return p },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				op()
			}
		})
	}
}

func BenchmarkSubst(b *testing.B) {
	w := stochastic(b, 8)
	for name, image := range map[string]func(v int) Poly{
		"zero":     func(v int) Poly { return []Poly{{}, Var(w.Vars()[v])}[min(v%10, 1)] },
		"three":    func(v int) Poly { return Var([]string{"alpha", "beta", "gamma"}[v%3]) },
		"shuffle":  func(v int) Poly { return Var(fmt.Sprint("q", v*11%49)) },
		"constant": func(v int) Poly { return Rat(big.NewRat(int64(v+1), 50)) },
	} {
		values := map[string]Poly{}
		for v, variable := range w.Vars() {
			values[variable] = image(v)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				w.Subst(values)
			}
		})
	}
}

// BenchmarkPow compares the ways to a power, and shows the forecast for the one chosen.
func BenchmarkPow(b *testing.B) {
	for _, text := range []string{"3*x-7*y", "1+x+y+2*z^2+3*t^3", "(1+x+y)^2+x", "(x^9-1)/(x-1)+5"} {
		f := parse(b, text).packed()
		for _, n := range []int{6, 24} {
			_, nanos := newGrowth(f).choose(n)
			for i, method := range []powFunc{powRepeated, powRecurrence, powSquaring, powBinomial} {
				b.Run(fmt.Sprint(text, "/", n, "/", []string{"repeated", "recurrence", "squaring", "binomial"}[i]), func(b *testing.B) {
					for b.Loop() {
						must(method(nil, f, n))
					}
					b.ReportMetric(nanos, "forecast")
				})
			}
		}
	}
}

// BenchmarkStep shows how evenly estimate.go prices different work.
func BenchmarkStep(b *testing.B) {
	for _, text := range []string{
		"beta*(beta+1999*gamma)^1998", "(a+b+c+d+e+f)^25", "(1+x+y+z+t)^20*(2+x+y+z+t)^15", "(x+y)^700*(x-y)^700",
		"(x/3+y/7)^300*(x/5-y)^300", "(x^100000-1)/(x-1)", "(a+b^9+c^99+d^999)^15*(a^999+b^99+c^9+d^7)^15", joined(5000, "x%d", "+"), joined(5000, "x/%d", "+"),
	} {
		b.Run(excerpt(text), func(b *testing.B) {
			e, steps := MustParseExpr(text), 0
			for b.Loop() {
				work := &meter{ctx: b.Context(), limit: MaxSteps}
				_, err := e.expand(work, nil)
				require.NoError(b, err)
				steps += work.steps
			}
			b.ReportMetric(float64(b.Elapsed())/float64(steps), "ns/step")
		})
	}
}
