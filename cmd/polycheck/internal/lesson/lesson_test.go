package lesson

import (
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

func writerAt(t *testing.T, n int) *writer {
	w, err := newWriter(t.Context(), proofs.Options{N: n})
	require.NoError(t, err)
	return w
}

func TestEveryStepIsExplainedAtEverySize(t *testing.T) {
	require.Len(t, topics(), len(proofs.Results()))
	for _, n := range []int{2, 3, 4, 7, 40} {
		w := writerAt(t, n)
		for _, result := range proofs.Results() {
			text := written(t, w.explain(result, Request{ID: result.ID, N: n}), report.PlainText)
			require.NoError(t, w.err)
			assert.Less(t, len(text), 14_000, "%s at %d", result.ID, n)
			prose := regexp.MustCompile(`(?s)As it is proved in Coq.*Why it is needed`).ReplaceAllString(text, "")
			assert.NotRegexp(t, `[@$\\]|%!|\*\*`, prose, "markup in %s at %d", result.ID, n)
			assert.NotRegexp(t, `\b(m[12]|phi1|[HPdr])\*\(`, text, "a function set as a product in %s at %d", result.ID, n)
			for line := range strings.Lines(text) {
				assert.LessOrEqual(t, len([]rune(line)), 80, "%s at %d: %s", result.ID, n, line)
			}
		}
	}
}

func TestEveryPartIsExplained(t *testing.T) {
	w := writerAt(t, 4)
	for _, result := range proofs.Results() {
		for _, part := range result.Parts {
			text := written(t, report.Document{Body: w.part(result, w.account(result.ID), result.ID+"/"+part)}, report.PlainText)
			require.NoError(t, w.err)
			assert.Regexp(t, `\[(proved|exhausted|failed)\]`, text, part)
		}
	}
}

func TestLetteredSetsWholeFormulas(t *testing.T) {
	for line, want := range map[string]string{
		"4 ≤ l, since y₃ = p₂₁ω₂.":  `$4 \le l$, since $y_{3} = p_{21} \omega_{2}$.`,
		"a tree has y3 = (p21)*p32": `a tree has $y_{3} = (p_{21}) p_{32}$`,
		"(5.5) for x′":              `(5.5) for $x'$`,
	} {
		assert.Equal(t, want, report.Section{Body: blocks{report.Paragraph(lettered(line))}}.Fragment(report.Markdown))
	}
}

// The prose has no formula of its own to fall back on.
func TestFormulasComeFromTheRun(t *testing.T) {
	reordered := map[string]poly.Expr{"eq-5.12": poly.MustParseExpr("(gamma*(N-1) + beta)^(N-2)*beta")}
	w, err := newWriter(t.Context(), proofs.Options{N: 4, Only: []string{"eq-5.12"}, Claims: reordered})
	require.NoError(t, err)
	assert.Contains(t, written(t, report.Document{Body: equation512(w).statement}, report.PlainText), reordered["eq-5.12"].String())

	_, err = newWriter(t.Context(), proofs.Options{N: 4, Claims: map[string]poly.Expr{"eq-5.12": poly.MustParseExpr("beta^(N-1)")}})
	require.ErrorIs(t, err, ErrFalse)

	w.confirm("(x + y)^2", "x^2 + y^2", nil)
	require.ErrorIs(t, w.err, ErrFalse)
}

func TestLessonAtEverySize(t *testing.T) {
	for n := proofs.MinN; n <= MaxN; n++ {
		page := written(t, lessonAt(t, n), report.HTML)
		assert.Less(t, len(page), 1_000_000)
		var ids []string
		for _, id := range regexp.MustCompile(` id="([^"]*)"`).FindAllStringSubmatch(page, -1) {
			assert.NotContains(t, ids, id[1])
			ids = append(ids, id[1])
		}
		for _, result := range proofs.Results() {
			assert.Contains(t, ids, result.ID)
		}
		for _, link := range regexp.MustCompile(`(?:<a |data-)href="#?([^"]*)"`).FindAllStringSubmatch(page, -1) {
			assert.Contains(t, ids, link[1])
		}
	}
	_, err := Lesson(t.Context(), MaxN+1)
	assert.ErrorContains(t, err, "the largest N is 5")
}

func TestSwitchboardAgreesWithTheFactoriser(t *testing.T) {
	for n, stride := range map[int]int{3: 1, 4: 1, 5: 97} {
		s := switchboard(writerAt(t, n)).Switches
		for off := 0; off < len(s.Split); off += stride {
			var kept []arbor.Edge
			leaving := make([]int, n)
			for k, e := range s.Edges {
				if leaving[e.From] |= 1 << k; off>>k&1 == 0 {
					kept = append(kept, arbor.Edge{From: e.From, To: e.To, Weight: variable(n, e.From, e.To)})
				}
			}
			factors, err := arbor.New(n, kept).Factors(t.Context(), 0, 0)
			if err != nil {
				require.ErrorIs(t, err, arbor.ErrNoTree)
			}
			want := make([]int, len(factors))
			for k, f := range factors {
				for _, state := range f.States {
					want[k] |= leaving[state]
				}
			}
			require.ElementsMatch(t, want, s.Factors[s.Split[off]], "%d states without %b", n, off)
		}
	}
}

func TestChancesCountTrees(t *testing.T) {
	const n = 5
	pairs := claimOf[kernel.Pairs](writerAt(t, n), "lemma-A.2/pairs")
	trees := slices.Collect(arbor.Complete(n).Trees(0))
	share := func(edges ...report.Edge) string {
		with := slices.DeleteFunc(slices.Clone(trees), func(tree arbor.Tree) bool {
			return slices.ContainsFunc(edges, func(e report.Edge) bool { return tree[e.From] != e.To })
		})
		return big.NewRat(int64(len(with)), int64(len(trees))).String()
	}
	all := edges(n)
	for k, a := range all {
		for _, b := range all[:k] {
			x, y, both := chances(pairs, a.From, a.To, b.From, b.To)
			assert.Equal(t, []string{share(a), share(b), share(a, b)}, []string{x.String(), y.String(), both.String()})
		}
	}
}

// The replay reads the sampler's memory in mid-run. What it shows must be the
// rule that the lesson states.
func TestReplayFollowsTheRule(t *testing.T) {
	d, err := newDemo(&writer{ctx: t.Context()})
	require.NoError(t, err)
	for seed := range uint64(200) {
		run, notebook := d.record(seed), []int{-1, -1, -1}
		for time := 1; time < len(run); time++ {
			now := run[time]
			for c, state := range run[time-1].copies {
				if state == c && notebook[c] < 0 {
					notebook[c] = now.copies[c]
				}
			}
			require.Equal(t, notebook, now.arrows)
			require.Equal(t, slices.Min(notebook) >= 0, now.root >= 0)
			if now.root >= 0 {
				notebook[now.root] = now.root
				require.Equal(t, !slices.ContainsFunc(notebook, func(j int) bool { return notebook[j] != now.root }), now.done)
				notebook = []int{-1, -1, -1}
			}
		}
	}
}

// One file holds the handout and every explanation, since pdflatex is slow to start.
func TestLaTeXCompiles(t *testing.T) {
	t.Parallel()
	pdflatex, dir := program(t, "pdflatex"), t.TempDir()
	doc, w := lessonAt(t, 4), writerAt(t, 12)
	doc.Body = slices.Concat(doc.Body, Steps().Body)
	for _, result := range proofs.Results() {
		doc.Body = append(doc.Body, w.explain(result, Request{ID: result.ID, N: w.n}).Body...)
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "lesson.tex"), []byte(written(t, doc, report.LaTeX)), 0o600))
	cmd := exec.CommandContext(t.Context(), pdflatex, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "lesson.tex")
	cmd.Dir = dir
	log, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", log[max(0, len(log)-1500):])
	assert.Empty(t, regexp.MustCompile(`Overfull \\hbox \(\d\d.*|Missing character.*`).FindAllString(string(log), -1))
	assert.FileExists(t, filepath.Join(dir, "lesson.pdf"))
}
