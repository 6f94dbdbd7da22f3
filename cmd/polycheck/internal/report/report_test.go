package report

import (
	"encoding/xml"
	"io"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func written(t *testing.T, format Format, blocks ...Block) string {
	var b strings.Builder
	require.NoError(t, Document{Title: "Title", Body: blocks}.Write(&b, format))
	return b.String()
}

func TestNotation(t *testing.T) {
	v := Values{"n": Int(4), "low": Int(-3), "half": Rat(big.NewRat(1, 2))}
	for _, c := range []struct{ source, text, latex, mathML string }{
		{`w_2 f_1`, "w2*f1", "w_{2} f_{1}", "<msub><mi>w</mi><mrow><mn>2</mn></mrow></msub><msub><mi>f</mi><mrow><mn>1</mn></mrow></msub>"},
		{`\beta^{@n-2}`, "beta^(4-2)", `\beta^{4 - 2}`, `<msup><mi>β</mi><mrow><mn>4</mn><mo lspace="0" rspace="0">−</mo><mn>2</mn></mrow></msup>`},
		{`d < @low`, "d < -3", "d < - 3", `<mi>d</mi><mo>&lt;</mo><mo form="prefix">−</mo><mn>3</mn>`},
		{`X_1'`, "X1'", "X_{1}'", "<msub><mrow><mi>X</mi><mtext>′</mtext></mrow><mrow><mn>1</mn></mrow></msub>"},
		{`\frac{a+b}{c}`, "(a + b)/c", `\frac{a + b}{c}`, "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mrow><mi>c</mi></mrow></mfrac>"},
		{`@half`, "1/2", "1/2", "<mn>1</mn><mtext>/</mtext><mn>2</mn>"},
	} {
		m := v.Math(c.source)
		assert.Equal(t, []string{c.text, c.latex, c.mathML}, []string{m.String(), m.latex(), m.mathML()})
	}
	assert.Equal(t, "0 ≤ n_{1+} - n_{+1}, p_ij, d(x), (N - 1)*gamma", v.Math(`0 \le n_{1+}-n_{+1}, p_{ij}, d(x), (N-1)\gamma`).String())
}

func TestPlainTextTellsFunctionsFromProducts(t *testing.T) {
	for source, want := range map[string]string{
		`m_1(\beta) r(\beta)`:              "m1(beta)*r(beta)",
		`p_{ij} (e_i - e_j)`:               "p_ij*(e_i - e_j)",
		`\gamma^{n_{++}} (1-\beta)^{H(x)}`: "gamma^(n_{++})*(1 - beta)^(H(x))",
		`w_j \sum_{x \in X} x`:             "w_j*Σ_{x∈X} x",
	} {
		assert.Equal(t, want, Values{}.Math(source).String())
	}
}

func TestMistakesInMarkupPanic(t *testing.T) {
	for _, source := range []string{`$x`, `$\nosuch$`, `$x_$`, `${x$`, `$x}$`, `@missing`, `*half`} {
		assert.Panics(t, func() { Values{}.Text(source) }, source)
	}
}

func TestWordsStayWords(t *testing.T) {
	const hostile = `<script>x</script> & \input{f} 100% $a_b$ *c* |`
	text := Words(hostile)
	drawing := Drawing{Width: 9, Height: 9, Alt: hostile, Shapes: []Shape{Label{Text: text, Size: 9}}}
	blocks := []Block{
		Section{ID: `"><script>`, Title: text, Body: []Block{Paragraph(text), List{text, Code("--n"), Link(hostile, hostile)}}},
		Table{Align: "p", Head: []Text{text}, Rows: [][]Text{{text}}},
		Figure{Panels: []Panel{{drawing, text}}, Caption: text},
		Frames{ID: hostile, Name: hostile, Control: Tabs, Frames: []Frame{{Label: hostile, Still: true}}},
		Box{Title: text, Body: []Block{Fold{Summary: text, Body: []Block{Proof{{Claim: text}}}}}},
	}
	assert.Equal(t, 1, strings.Count(written(t, HTML, blocks...), "<script>"))
	assert.Contains(t, written(t, PlainText, blocks...), hostile)

	latex := written(t, LaTeX, blocks...)
	assert.Contains(t, latex, `\& \textbackslash{}input\{f\} 100\% \$a\_b\$`)
	assert.NotContains(t, latex, `\input`)

	markdown := written(t, Markdown, blocks...)
	assert.Contains(t, markdown, `\<script\>x\</script\> \& \\input{f} 100% \$a\_b\$ \*c\* \|`)
	assert.NotContains(t, markdown, "<script>")
}

func sampleProof() Proof {
	v := Values{}
	inner := Proof{{Claim: v.Text("Inner claim."), Because: []Block{Paragraph(v.Text("Inner reason."))}}}
	return Proof{
		{Claim: v.Text("First, $x = 1$."), Because: []Block{Display{Math: v.Math("a+b"), Tag: "A.1"}, inner}},
		{Claim: v.Text("Second.")},
	}
}

func TestProofsAreNumberedAndIndented(t *testing.T) {
	assert.Equal(t, `Title
=====

1. First, x = 1.

       a + b    (A.1)

   1.1. Inner claim.

        Inner reason.

2. Second.
`, written(t, PlainText, sampleProof()))
	assert.Equal(t, "# Title\n\n1. First, $x = 1$.\n\n2. Second.\n", written(t, Markdown, sampleProof().ToDepth(1)))

	two := written(t, PlainText, sampleProof().ToDepth(2))
	assert.Contains(t, two, "Inner claim.")
	assert.NotContains(t, two, "Inner reason.")
}

func TestTextFitsTheTerminal(t *testing.T) {
	long := Values{}.Text(strings.Repeat("Some words and $a + b = c$. ", 20))
	out := written(t, PlainText, Box{Title: long, Body: []Block{Proof{{Claim: long, Because: []Block{
		List{long}, Table{Align: "lp", Head: []Text{Words("A"), Words("B")}, Rows: [][]Text{{Words("a"), long}}},
	}}}}})
	for line := range strings.Lines(out) {
		assert.LessOrEqual(t, len([]rune(line)), 80, line)
	}
	assert.Equal(t, 80, strings.Count(out, "Some"))
}

func TestBodyIsWellFormed(t *testing.T) {
	var d Drawing
	d.Add(Line{Points: []Point{{0, 0}, {30, 40}}, Arrow: true}, Group{Key: "k", Link: "s", Shapes: []Shape{Disc{Radius: 2}, Rect{}}})
	long := Values{}.Math(`\sum_{i} a_i + \frac{b}{c} + (d + e)^2 \le f \quad \text{for all } i`)
	body := htmlBlocks([]Block{sampleProof(), Display{Math: long}, Paragraph(long.Text()), Figure{Panels: []Panel{{Drawing: d}}}}, place{})
	decoder := xml.NewDecoder(strings.NewReader(strings.NewReplacer("<wbr>", "", " open>", ">").Replace(body)))
	var err error
	for err == nil {
		_, err = decoder.Token()
	}
	assert.ErrorIs(t, err, io.EOF)
	assert.Contains(t, body, `<path class="ink" d="M0 0L25.8 34.4"/>`, "a shaft ends 7 pixels short of the tip")
}

func TestFoldsOnPaper(t *testing.T) {
	fold := func(words string, kind FoldKind) Block { return Fold{Summary: Words(words), Kind: kind} }
	out := written(t, LaTeX, fold("ANSWER", Answer), fold("DETAIL", Detail), fold("ASIDE", Aside))
	assert.Regexp(t, `(?s)ASIDE.*\\newpage.*ANSWER`, out)
	assert.NotContains(t, out, "DETAIL")
}

func TestStillForms(t *testing.T) {
	out := written(t, PlainText,
		Frames{Frames: []Frame{{Label: "shown", Still: true}, {Label: "left out"}}},
		Tape{States: 3, Paths: [][]int{{0, 1, 2, 0, 0, 2}, {0, 0, 1, 1, 0, 0}}})
	assert.Contains(t, out, "shown")
	assert.NotContains(t, out, "left out")
	assert.Regexp(t, `A +1 → 2 → 3 → 1 → 1 → 3 +2 +1 +1\n.* 1 +1 +0\n +All +3 +2 +1\n`, out)
}

func TestListingsBreakBetweenClauses(t *testing.T) {
	const code = "  nonnegative phi -> exact_on chain s phi -> ~ never_stops phi ->"
	assert.Equal(t, []string{code}, Listing(code).lines(len(code)))
	assert.Equal(t, []string{"  nonnegative phi -> exact_on chain s phi ->", "    ~ never_stops phi ->"}, Listing(code).lines(60))
	assert.Equal(t, []string{"one_long_word"}, Listing("one_long_word").lines(8))
}
