package poly

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
)

func parse(t arbitrary.T, text string) Poly {
	t.Helper()
	p, err := Parse(t.Context(), text)
	require.NoError(t, err, excerpt(text))
	return p
}

func TestSpellingsOfOneClaim(t *testing.T) {
	for _, text := range []string{
		"beta*(beta+(N-1)*gamma)^(N-2)",
		" beta * (beta + (N - 1) * gamma) ** (N - 2)\r\n",
		"β·[β + (N−1)×γ]^(N–2)",
		"β[β+(N−1)γ]ᴺ⁻²",
		"beta(beta+3gamma)²",
		`\beta\left(\beta+(N-1)\gamma\right)^{N-2}`,
		"(beta)(beta+3 gamma)(3γ+β)",
		"β³ + 6β²γ + 9βγ²",
		"beta^3 + 0.6e1*beta^2 gamma + 18*beta*gamma^2/2",
		"beta*(beta+3*gamma)^(N-1)/(beta+3*gamma)",
		"1/beta*beta^2*(-beta-3*gamma)^2*10^-3*1e3",
	} {
		e, err := ParseExpr(text)
		require.NoError(t, err, text)
		p, err := e.Expand(t.Context(), map[string]Poly{"N": Int(4)})
		require.NoError(t, err, text)
		assert.Equal(t, "beta^3 + 6*beta^2*gamma + 9*beta*gamma^2", p.String(), text)
	}
}

func TestPrecedence(t *testing.T) {
	for text, want := range map[string]string{
		"-2^2": "-4", "2^3^2": "512", "(2^3)^2": "64", "2*-3": "-6", "1-2-3": "-4", "12/2/3": "2", "12/2*3": "18", "--x": "x",
		"2^-1*4": "2", "2x^2": "2*x^2", "0^0": "1", "1e-20*1e20": "1", "ρ₂+rho2+p₂₁": "p21 + 2*rho2", "2e1x": "20*x", "λ_on": "lambda_on",
	} {
		assert.Equal(t, want, parse(t, text).String(), text)
	}
}

func TestFaultsHaveACauseAndAColumn(t *testing.T) {
	for text, want := range map[string]string{
		" ":        "column 1: the expression is empty",
		"β*(β+":    `column 6: the expression ends after "+"`,
		"a*(b+c":   `column 3: this "(" is never closed`,
		"(a+b]":    `column 5: "]" does not match the "(" at column 1`,
		"a)":       `column 2: unexpected ")"`,
		"a*/b":     `column 3: unexpected "/"`,
		"N!":       `column 2: unexpected "!"`,
		"x²^3":     `column 3: unexpected "^"`,
		"a\xff":    `column 2: unexpected "\xff"`,
		"0,5":      `column 2: unexpected ","; write decimals with a point`,
		"1/2x":     `column 4: it is unclear whether "x" is part of the divisor; add brackets or *`,
		"x^2y":     `column 4: it is unclear whether "y" is part of the exponent; add brackets or *`,
		"1 000":    `column 3: an operator is missing before "000"`,
		"1.2.3":    `column 4: an operator is missing before ".3"`,
		"New York": `column 5: an operator is missing before "York"`,
		"0x10":     `column 1: "0x10" is not a decimal number`,
		"1.5e":     `column 1: "1.5e" is not a decimal number`,
		"exp(1-a)": `column 4: there are no functions or indices; for a product, write * after "exp"`,
		"k[2]":     `column 2: there are no functions or indices; for a product, write * after "k"`,
		"x^n":      "column 2: the exponent depends on n, which has no value",
		"x^0.5":    "column 2: the exponent is 1/2, not a whole number",
		"x^-1":     "column 2: the exponent is -1, and a polynomial has no negative powers",
		"1/(x-x)":  "column 2: division by zero",
		"0^-1":     "column 2: division by zero",
		"a/(a+b)":  "column 2: the quotient by a + b is not a polynomial: the division leaves a remainder",
	} {
		_, err := Parse(t.Context(), text)
		assert.EqualError(t, err, want, text)
		assert.ErrorAs(t, err, new(*ExprError), text)
	}
}

func joined(n int, format, separator string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(parts, separator)
}

func TestLimitsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"9^9^9^9":                               "digits, and the limit is 50000",
		"1e999999999":                           "the limit of ±10000",
		"1e-99999999999999999999":               "the limit of ±10000",
		"(a+b+c+d+e+f)^500":                     "the limit is 64 MiB",
		"(x+1)^1e14":                            "the limit is 64 MiB",
		"x^1e15":                                "the limit of 281474976710655",
		"(x^1e14)^3":                            "the limit of 281474976710655",
		"(1+a+b+c+d+e+f)^14*(1+a+b+c+d+e+f)^13": "steps, and the limit is 10000000",
		"(x^1e14-1)/(x-2)":                      "the limit of 10000000 steps",
		strings.Repeat("(", 50000) + "x":        "deeper than the limit of 200",
		strings.Repeat("-", 50000) + "x":        "deeper than the limit of 200",
		strings.Repeat("x^", 50000) + "x":       "deeper than the limit of 200",
		strings.Repeat("9", MaxDigits+1):        "the limit is 50000",
		strings.Repeat("1e9999+", 500):          "digits in all",
		strings.Repeat(" ", MaxLength+1):        "the limit is 1048576",
		joined(60, "(x%[1]d+y%[1]d)", "*"):      "the limit is 64 MiB",
	} {
		_, err := Parse(t.Context(), text)
		assert.ErrorIs(t, err, ErrTooLarge, excerpt(text))
		assert.ErrorContains(t, err, want, excerpt(text))
	}
}

func TestTheLongestClaimExpands(t *testing.T) {
	w, err := MustParseExpr("beta*(beta+(N-1)*gamma)^(N-2)").Expand(t.Context(), map[string]Poly{"N": Int(2000)})
	require.NoError(t, err)
	want := new(big.Int).Exp(big.NewInt(1999), big.NewInt(700), nil)
	want.Mul(want, new(big.Int).Binomial(1998, 700))
	assert.Equal(t, want.String()+"*beta^1299", w.Coefficient("gamma", 700).String())
	assert.Equal(t, 1999, w.Len())
}

func TestExpandUnlimited(t *testing.T) {
	e := MustParseExpr("2^200000")
	_, err := e.Expand(t.Context(), nil)
	require.ErrorIs(t, err, ErrTooLarge)
	p, err := e.ExpandUnlimited(t.Context(), nil)
	require.NoError(t, err)
	requireSame(t, Rat(new(big.Rat).SetInt(new(big.Int).Lsh(bigOne, 200000))), p)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = e.ExpandUnlimited(ctx, nil)
	assert.Equal(t, context.Canceled, err)
}

func TestTextRoundTrips(t *testing.T) {
	forFamilies(t, 300, func(t *rapid.T, f family) {
		p := f.poly()
		require.Equal(t, p.String(), p.Expr().String())
		requireSame(t, p, parse(t, p.String()))
	})
}

func TestBind(t *testing.T) {
	for _, c := range []struct {
		text string
		n    int
		want string
	}{
		{"beta*(beta+(N-1)*gamma)^(N-2)", 5, "beta*(beta + 4*gamma)^3"},
		{"beta*(beta+(N-1)*gamma)^(N-2)", 3, "beta*(beta + 2*gamma)"},
		{"beta*(beta+(N-1)*gamma)^(N-2)", 2, "beta"},
		{"a+(N-1)*(b+c)+(N-2)*d", 2, "a + b + c"},
		{"a-(1-N)*b*N/4+1-N", 3, "a + 3/2*b - 2"},
		{"N^(N-2)", 5, "125"},
		{"N^(N-2)", 1000, "1000^998"},
		{"(-1)^N*x^(1-N)", 101, "-x^(-100)"},
		{"(N-2)*x/(N-2)", 2, "0*x/0"},
	} {
		assert.Equal(t, c.want, MustParseExpr(c.text).Bind(map[string]int{"N": c.n}).String(), c.text)
	}
}

func TestLaTeX(t *testing.T) {
	for text, want := range map[string]string{
		"beta*(beta+(N-1)*gamma)^(N-2)": `\beta (\beta + (N - 1) \gamma)^{N - 2}`,
		"-p21*p2_10^2+rho2*omega2-pi1":  `-p_{21} p_{2,10}^{2} + \rho_{2} \omega_{2} - \pi_{1}`,
		"a-(b-c)+(-a)^2*-b":             `a - (b - c) + (-a)^{2} (-b)`,
		"3/2*x+x/2+(a+b)/(c*d)/2":       `\frac{3}{2} x + \frac{x}{2} + \frac{a + b}{c d \cdot 2}`,
		"2*3^k*(1/2)*(a/b)^2":           `2 \cdot 3^{k} \cdot \frac{1}{2} \left(\frac{a}{b}\right)^{2}`,
		"(x^2)^3+x^2^3+(2*x)^2":         `(x^{2})^{3} + x^{2^{3}} + (2 x)^{2}`,
		"1e-20^2+2.5e3*x":               `(10^{-20})^{2} + 2.5 \cdot 10^{3} x`,
		"rate*k_on*Gamma":               `\mathit{rate}\,k_{\mathrm{on}} \Gamma`,
	} {
		assert.Equal(t, want, MustParseExpr(text).LaTeX(), text)
	}
	assert.Equal(t, `\textit{\textbackslash{}input\{a\}\%\$}_{1}`, Var(`\input{a}%$1`).LaTeX())
	assert.Equal(t, "0", Expr{}.LaTeX())
}

func TestMathML(t *testing.T) {
	assert.Equal(t, `<mrow><mo>−</mo><msubsup><mi>ρ</mi><mn>2</mn><mrow><mi>N</mi><mo>−</mo><mn>1</mn></mrow></msubsup>`+
		`<mo>+</mo><mfrac><mn>1</mn><mrow><mn>2</mn><mo>&#x2062;</mo><mi>x</mi></mrow></mfrac></mrow>`,
		MustParseExpr("-rho2^(N-1)+1/(2x)").MathML())
	assert.Equal(t, "<mi>&lt;b&gt;&amp;</mi>", Var("<b>&").Expr().MathML())
}

func TestSummandsCarryTheirSigns(t *testing.T) {
	e := MustParseExpr("-a*b - (c - 2*(d+e)) + x^N")
	assert.Equal(t, "[{true a*b} {true c} {false 2*(d + e)} {false x^N}]", fmt.Sprint(e.Summands()))
	assert.Equal(t, []string{"N", "a", "b", "c", "d", "e", "x"}, e.Vars())
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{
		"0": "0", "-0.0": "0", "007": "7", "010/08": "5/4", " +.5 ": "1/2", "5.": "5", "−0.250": "-1/4", "1E+3": "1000", "1 / -3": "-1/3",
		"2.5e−3": "1/400", "0.5/1.5": "1/3", "18446744073709551616": "18446744073709551616", "1e-20": "1/100000000000000000000",
	} {
		r, err := ParseNumber(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, r.RatString(), text)
	}
	for _, text := range []string{"", ".", "-", "e5", "1e", "0x10", "1_000", "NaN", "Inf", "1/2/3", "1/", "1 2", "--1", "1,5", "1e99999/x"} {
		_, err := ParseNumber(text)
		assert.ErrorIs(t, err, ErrNotNumber, text)
	}
	_, err := ParseNumber("1/0.0")
	require.ErrorIs(t, err, ErrDivisionByZero)
	_, err = ParseNumber("1e999999999")
	require.ErrorIs(t, err, ErrTooLarge)
}

func TestOnlyTheWholeMustBeAPolynomial(t *testing.T) {
	for text, want := range map[string]string{
		"x^2*(1 + 1/x)^2":     "x^2 + 2*x + 1",
		"a/(a+b) + b/(a+b)":   "1",
		"(x^2 - 1)*(x-1)^-1":  "x + 1",
		"-(1/x - 1/y)*x*y/2":  "1/2*x - 1/2*y",
		"1/(1/(x+y))^3/(x+y)": "x^2 + 2*x*y + y^2",
	} {
		require.Equal(t, want, parse(t, text).String(), text)
	}
	for text, want := range map[string]error{
		"x*(1 + 1/x)^2":           ErrNotDivisible,
		"1/(1/x - 1/x)":           ErrDivisionByZero,
		"(1/a+1/b+1/c+1/d+1)^500": ErrTooLarge,
	} {
		_, err := Parse(t.Context(), text)
		require.ErrorIs(t, err, want, text)
	}
}

func TestEveryNameParsesBack(t *testing.T) {
	names := []string{
		"a+b", "", " x", "x ", "2", "1e5", "_a", "a b", "`", "`a`", `"`, `\"`, `\`, `\beta`, `a\x60`, "αβ", "β", "p₂₁", "x₁a", "ρ_é", "ⁿ", "x²",
		"é", "a\nb", "\xff", "\x00", "\u202e", "(", "New York",
	}
	for _, name := range names {
		x := Var(name)
		p := x.Pow(2).Scale(big.NewRat(-3, 2)).Add(x.Mul(Var("y")))
		requireSame(t, p, parse(t, p.String()))
		requireSame(t, p, parse(t, p.Expr().String()))
		requireSame(t, x, FromTerms([]Term{{big.NewRat(1, 1), []Power{{name, 1}}}}))
		requireSame(t, Int(2), x.Subst(map[string]Poly{name: Int(2)}))
		requireSame(t, Int(1), x.Derivative(name))
		requireSame(t, Var("y"), p.Coefficient(name, 1))
		assert.Equal(t, 2, p.DegreeIn(name))
		assert.Equal(t, "3", x.Expr().Bind(map[string]int{name: 3}).String())
		value, err := x.Eval(map[string]*big.Rat{name: big.NewRat(1, 3)})
		require.NoError(t, err)
		assert.Equal(t, "1/3", value.String())
	}
	assert.Equal(t, "`a+b`^2", Var("a+b").Pow(2).String())
	assert.Equal(t, `(\textit{a+b})^{2}`, Var("a+b").Pow(2).LaTeX())
	requireSame(t, parse(t, "β*p21"), Var("β").Mul(Var("p₂₁")))
}

// Whatever readFlat accepts must mean the same to the parser, which here gets it
// with its signs spelt so that no sum in it is flat.
func TestFlatTextAgreesWithTheParser(t *testing.T) {
	read := 0
	arbitrary.Check(t, 6000, func(t *rapid.T) {
		var text strings.Builder
		for range arbitrary.Int(t, 1, 6) {
			text.WriteString(pick(t, "x", "y_1", "e", "x^2", "y**0", "0", "007", "3", "4611686018427387904", strings.Repeat("98", 19), "2e", "1.5", "x^"))
			text.WriteString(pick(t, "*", "*", " * ", "/", "+", " - ", " - ", "-", " ", "^", ""))
		}
		source := pick(t, "", "-", " +") + text.String() + pick(t, "x", "12 ")
		if got, ok := readFlat(source, &byName[Poly]{}); ok {
			requireSame(t, parse(t, "\t"+strings.NewReplacer("+", "+\t", "-", "-\t").Replace(source)), wrap(got))
			read++
		}
	})
	require.Greater(t, read, 300)
}
