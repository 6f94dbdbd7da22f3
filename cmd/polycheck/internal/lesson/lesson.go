package lesson

import (
	"context"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
)

// MaxN is the most states in a lesson, which draws every tree: 125 of them at
// 5 states, and 1,296 at 6.
const MaxN = 5

// Lesson checks every step at n states and writes the whole lesson.
func Lesson(ctx context.Context, n int) (report.Document, error) {
	if n > MaxN {
		return report.Document{}, fmt.Errorf("a lesson draws every tree, and %d states have too many: the largest N is %d (explain goes further)", n, MaxN)
	}
	w, err := newWriter(ctx, proofs.Options{N: n})
	if err != nil {
		return report.Document{}, err
	}
	d, err := newDemo(w)
	if err != nil {
		return report.Document{}, err
	}
	doc := report.Document{
		Title: "How many copies does it take?",
		Subtitle: w.text(`Exact sampling from a Markov chain that you can only watch. A lesson on Keith Crank and James Allen Fill,
			*Interruptible Exact Sampling in the Passive Case* (2002), worked with $N = @N$ states. Results are numbered as in the paper.`),
		Body: blocks{
			w.section("question", "The question", question(w, d)),
			w.treesChapter(),
			w.section("eq-5.4", "From a sampler to an equation", w.teach("eq-5.4").whole()),
			w.section("prop-A.1", "From values to coefficients", w.teach("prop-A.1").whole(), w.aside("factorisation", "Polynomials as primes")),
			w.irreducibleChapter(),
			w.collapseChapter(),
			w.balanceChapter(),
			w.contradictionChapter(),
			w.section("short-proof", "A short proof", w.teach("short-proof").whole()),
			w.section("thm-6.1", "When the chains differ", w.teach("thm-6.1").whole(), w.aside("remark-6.2", "Reversible chains"), w.aside("remark-4.6", "Dependent copies")),
			w.section("possible", "What is possible", blocks{w.p(`The sampler that opened this lesson shows that $N$ copies are enough. Here are the paper's own two samplers,
				and one for a case that the paper left open.`)}, w.aside("thm-4.2", "A lucky pattern"), w.aside("thm-4.4", "Any irreducible chain"), w.aside("two-copies", "When the chain is reversible")),
			leastCopies(w),
			w.section("map", "What rests on what", dependencyMap(w)),
			w.section("symbols", "Symbols", glossary(w), blocks{w.p(coqKey)}),
			w.section("slips", "Slips in the paper", slips(w)),
			w.section("exercises", "Exercises", exercises(w, d)),
		},
	}
	return doc, w.err
}

// section closes a part of the lesson, and with it the scope of that part's symbols.
func (w *writer) section(id, title string, parts ...blocks) report.Block {
	w.enter(common)
	return report.Section{ID: id, Title: w.text(title), Body: slices.Concat(parts...)}
}

// A teaching is an account cut into the pieces that a chapter arranges.
type teaching struct {
	account
	opening blocks // the need, the statement, the idea and the symbols
	closing blocks // the folds
}

func (w *writer) teach(id string) teaching {
	result, _ := proofs.Lookup(id)
	a := w.account(id)
	opening := slices.Concat(blocks{w.p(a.need)}, w.stated(result, a.statement), blocks{w.p("**The idea.** " + a.idea)})
	if !a.late {
		opening = append(opening, w.symbolsOf(id)...)
	}
	return teaching{a, opening, blocks{
		report.Fold{Summary: w.text("Where would it break?"), Body: blocks{w.p(a.breaks)}},
		report.Fold{Summary: w.text("What did the program check?"), Body: w.checked(id, a), Kind: report.Detail},
	}}
}

func (t teaching) whole() blocks { return slices.Concat(t.opening, t.argument(), t.closing) }

// aside is a step off the main line, with its argument folded away.
func (w *writer) aside(id, title string) blocks {
	t := w.teach(id)
	return blocks{w.section(id, title, t.opening, blocks{report.Fold{Summary: w.text("The argument"), Body: t.headedArgument()}}, t.closing)}
}

func (w *writer) within(id, title string, parts ...blocks) blocks {
	return blocks{w.section(id, title, parts...)}
}

func (w *writer) treesChapter() report.Block {
	t := w.teach("tree-theorem")
	w.let("trees", counted(w.w1().Len(), "tree", "trees"))
	return w.section("tree-theorem", "Trees", blocks{
		w.p(`The sampler succeeded when its arrows all led to the root. If the root is $r$, such a picture is a *tree towards* $r$: every other state has one arrow, and there is no cycle.
			A tree's *term* is the product of the $p_{ij}$ along its arrows, and $w_r$ is the sum of the terms of all the trees towards $r$.`),
		w.p(`From here on there are @N states, and a tree may use any *edge* $i \to j$ from one to another as an arrow. That makes @trees towards state 1.`),
		report.Hint(w.text("Point at a tree or at a term, and its partner lights up.")),
		w.treeBoard("gallery"),
	}, t.opening, blocks{lassos(w)}, t.titledProof(), blocks{
		w.p(`This is why the opening sampler is exact. With $N$ states, a round picks the root $r$ with chance $1/N$, and the other arrows then form a tree
			with chance $w_r$. So it outputs $r$ in proportion to $w_r$.`),
	}, t.closing, w.aside("matrix-tree", "All the trees at once"))
}

func (w *writer) irreducibleChapter() report.Block {
	t := w.teach("lemma-A.2")
	if w.n == 2 { // one edge leaves nothing to step through or to switch
		return w.section("lemma-A.2", "The sum over trees does not factor", t.whole(), w.within("eq-5.9", "Dividing the equation", w.teach("eq-5.9").whole()))
	}
	hint := `The board follows the last row of that grid, and you can also switch its edges off yourself. In $y_3$, what do all the surviving trees have in common?
		What other ways can you find to make the sum factor?`
	return w.section("lemma-A.2", "The sum over trees does not factor", t.opening, blocks{
		w.p(`There are two inductions, one inside the other: on the number of states, and on the number of edges into the root.
			In the grid below, each row uses the end of the row above it, and each cell uses the cell on its left.`),
		inductionStepper(w),
		switchboard(w),
		report.Hint(w.text(hint)),
	}, w.within("induction-proof", "The proof in full", t.example, t.titledProof(), t.closing), t.after,
		w.within("eq-5.9", "Dividing the equation", w.teach("eq-5.9").whole()))
}

func (w *writer) collapseChapter() report.Block {
	t := w.teach("eq-5.10")
	return w.section("eq-5.10", "Three letters", t.opening[:1], blocks{
		w.p(`Call a step a *move* if it changes the state, and a *hold* if it stays put. Give every move out of state 1 the probability $\alpha$,
			every move into it $\beta$, and every other move $\gamma$. The holds take up what is left of each row.` +
			w.ifTwo(` With 2 states there is no other move, so two of the letters are enough.`, "")),
		collapsePictures(w),
	}, t.opening[1:], t.argument(), t.closing,
		w.within("eq-5.12", "The trees towards 1", w.teach("eq-5.12").whole()), w.within("eq-5.13", "The trees towards 2", w.teach("eq-5.13").whole()))
}

func (w *writer) balanceChapter() report.Block {
	return w.section("eq-5.5", "Exits and entries", blocks{
		w.p("A record $x$ has $n_{1+}(x)$ *exits*, or moves out of state 1, and $n_{+1}(x)$ *entries*, or moves into it. Call exits less entries its *balance*."),
	}, w.teach("eq-5.5").whole())
}

func (w *writer) contradictionChapter() report.Block {
	t := w.teach("lemma-5.3")
	return w.section("lemma-5.2", "The contradiction", w.teach("lemma-5.2").whole(),
		w.within("lemma-5.3", "Too few copies", t.opening, blocks{copiesSlider(w)}, t.argument(), t.closing),
		w.within("thm-5.1", "The whole proof", w.teach("thm-5.1").whole()))
}
