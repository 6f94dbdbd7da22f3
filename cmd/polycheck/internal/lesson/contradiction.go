package lesson

// Lemmas 5.2 and 5.3, Theorem 5.1 and its short proof.

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// letOrders names what Lemma 5.2 found: the gaps @a and @b between the orders of
// α and of β, the order @c, and their sum @gap.
func (w *writer) letOrders() (gap int) {
	order := func(name string) int { return whole(w.found("lemma-5.2", name)) }
	a, b, c := order("a2")-order("a1"), order("b1")-order("b2"), order("c")
	w.let("a", report.Int(a))
	w.let("b", report.Int(b))
	w.let("c", report.Int(c))
	w.let("gap", report.Int(a+b+c))
	return a + b + c
}

// orders sets w₁ and w₂ beside the orders that the kernel read off them.
func orders(w *writer) report.Table {
	w.let("w1", w.bound(claimOf[kernel.Determinant](w, "eq-5.12").Is))
	w.let("w2", w.bound(claimOf[kernel.Determinant](w, "eq-5.13").Is))
	return report.Table{Align: "lcc", Head: w.texts("In three letters", `Order of $\alpha$`, `Order of $\beta$`),
		Rows: [][]report.Text{w.texts("$w_1 = @w1$", "@a1", "@b1"), w.texts("$w_2 = @w2$", "@a2", "@b2")}}
}

func lemma52(w *writer) account {
	w.letOrders()
	for _, name := range []string{"a1", "a2", "b1", "b2", "r1"} {
		w.let(name, polynomial(w.found("lemma-5.2", name)))
	}
	bracket := claimOf[kernel.Identity](w, "lemma-5.2/5.19").Right
	w.let("u1", w.bound(bracket))
	example := blocks{w.p("All that the proof needs to know about the trees is here:"), orders(w)}
	if w.n == 2 { // the bracket is 1, and "a multiple of 1" would teach nothing
		w.let("u1", formula(bracket))
		w.let("r1", w.math(`\beta^{N-2}`))
		example = append(example, w.p("With 2 states the bracket of (5.12) has exponent 0, so step 4 gains nothing. It is written for any $N$."))
	}
	return account{
		terms: []string{"p", "w", "sampler", "x", "f", "n", "abc"},
		statement: blocks{w.p(`If an interruptible exact sampler exists, then it has a record $x$ for output 1 and a record $x'$ for output 2 such that
			$x'$ leaves state 1 once more than $x$ does, while $x$ enters state 1 at least $N - 1$ more times than $x'$ does.`)},
		need: `It is time to turn the algebra back into facts about trajectories. The paper states this lemma as an identity, (5.14), which appears in the proof.
			We state instead what that identity says about records.`,
		idea: `The *order* of a letter in a polynomial is the exponent of its highest power that divides the polynomial. Orders add when polynomials multiply, so $f_l = w_l f$,
			which is [(5.9)](#eq-5.9), tells us how the orders in $f_1$ and $f_2$ differ. And in a sum over records, an order is the smallest count that any record has.
			We use this three times: for $\alpha$, for $\beta$ and for $\gamma$.`,
		example: example,
		proof: report.Proof{
			w.step("In a sum over records with positive weights, the order of a letter is the least number of moves with that letter in any of them.",
				w.p(`The danger is that the lowest terms might cancel. Divide by the least power, and set the letter to 0. Now give any other letters the value $1/N$.
					By [(5.10)](#eq-5.10) each record that had the least count is worth something positive, and all the others are worth 0. So nothing has cancelled.`)),
			w.step(`Exits. Let $m_l(\alpha)$ be the fewest exits of any record in $X_l$. Then $m_2(\alpha) = m_1(\alpha) + @a$.`,
				w.p(`The order of $\alpha$ is @a1 in $w_1$ and @a2 in $w_2$, and $f$ adds the same to both. The paper numbers this (5.16).`)),
			w.step(`Entries. Let $X_l'$ hold the records of $X_l$ with the fewest exits, and let $m_l(\beta)$ be the fewest entries among them.
				Then $m_2(\beta) = m_1(\beta) - @b$.`,
				w.p(`To pick out these records, divide each of $f_l$, $w_l$ and $f$ by its power of $\alpha$, and set $\alpha = 0$. Call the results $g_l$, $v_l$ and $g$.
					Then $g_l$ is a sum over $X_l'$, and $g_l = v_l g$, with $v_1 = w_1$ and $v_2 = w_2 / \alpha$.`),
				w.p(`The order of $\beta$ is @b1 in $v_1$ and @b2 in $v_2$, and $g$ adds the same to both. The paper numbers this (5.18).`)),
			w.step(`The bracket. Some record $x$ in $X_1'$ has at least $m_1(\beta) + @c$ entries.`, report.Proof{
				w.step(`Divide $g_1$ by $\beta^{m_1(\beta)}$. What is left, $h_1$, is still a multiple of $@u1$.`,
					w.p(`That is the bracket in [(5.12)](#eq-5.12), a factor of $v_1$ and so of $g_1$. The power of $\beta$ takes nothing from it,
						since $\beta$ does not divide it. The paper numbers this (5.19).`)),
				w.step(`Keep only the records with the fewest moves $\gamma$, and call them $X_1''$. Their part of $h_1$ gives a multiple of $@r1$.`,
					w.p(`Divide $h_1$ by its power of $\gamma$ and set $\gamma = 0$. The factor $@u1$ becomes $@r1$.
						So, with $H(x)$ for the number of holds away from state 1, there is a polynomial $r$ such that`),
					w.tagged("5.14", `\sum_{x \in X_1''} \phi_1(x) \beta^{n_{+1}(x) - m_1(\beta)} (1 - \beta)^{H(x)} = @r1 r(\beta).`)),
				w.step(`Every $x$ in $X_1''$ has $n_{+1}(x) - m_1(\beta) \ge @c$.`,
					w.p(`The order of $\beta$ on the right of (5.14) is at least @c. As in step 1, on the left it is the least of the exponents of $\beta$.`)),
			}),
			w.step(`Take that $x$, and an $x'$ in $X_2'$ with the fewest entries.`,
				w.p(`By step 2, $x'$ has @a more exit than $x$. By steps 3 and 4 it has at least $@b + @c$ fewer entries, which is $N - 1$.`)),
		},
		breaks: `The weights $\phi_l(x)$ must be positive, as probabilities are. If negative weights were allowed, lowest terms could cancel,
			and an order would say nothing about any one record.`,
	}
}

// usedRows are the constraints that add up to a contradiction.
func usedRows(system kernel.Infeasible) []kernel.Row {
	return slices.DeleteFunc(slices.Clone(system.Rows), func(row kernel.Row) bool { return row.Multiplier == 0 })
}

// certificate lists them, for a system in the step id or in one of its parts.
func certificate(w *writer, id string, system kernel.Infeasible) report.Table {
	step := w.run.Verdict(id)
	sources := append(step.Parts(), step)
	for _, used := range step.Step().Uses {
		sources = append(sources, w.run.Verdict(used))
	}
	table := report.Table{Align: "ll", Head: w.texts("Fact", "From")}
	for _, row := range usedRows(system) {
		fact := constraint(system, row, sources).Text()
		if row.Multiplier != 1 {
			fact = append(fact, report.Words(fmt.Sprint(", times ", row.Multiplier))...)
		}
		table.Rows = append(table.Rows, []report.Text{fact, lettered(row.Why)})
	}
	return table
}

func lemma53(w *writer) account {
	w.let("total", report.Int(w.run.Copies-w.letOrders()))
	return account{
		terms:     []string{"sampler", "x", "f", "n", "abc"},
		statement: blocks{w.p("With $M < N$ copies, the records $x$ and $x'$ of Lemma 5.2 cannot both exist. So the identity (5.14), which yields them, is false.")},
		need:      `Lemma 5.2 holds for every sampler, with any number of copies. Here at last we use the assumption that there are too few.`,
		idea: `One more exit and $N - 1$ fewer entries make the balance of $x'$ exceed that of $x$ by at least $N$.
			But balances lie between 0 and $M$. A rod of length $N$ does not fit in a box of length $M < N$.`,
		proof: report.Proof{
			w.step(`$d(x') - d(x) \ge @a + @b + @c = @gap$.`, w.p("These are the three gains of [Lemma 5.2](#lemma-5.2): from the exits, the entries and the bracket.")),
			w.step(`With @copies, $d(x') - d(x) \le @M$.`, w.p(`By [(5.5)](#eq-5.5), $d(x) \ge 0$ and $d(x') \le @M$.`)),
			w.step("These contradict each other.",
				w.p(`Here is the same thing in the paper's notation, as the program checks it. The numbers $m_l(\alpha)$ and $m_l(\beta)$ are the least counts of exits and entries in Lemma 5.2,
					and $X_l'$ holds the records of $X_l$ with the fewest exits.
					Add up the lines: every unknown cancels, and $@total \ge 0$ is left.`),
				certificate(w, "lemma-5.3", claimOf[kernel.Infeasible](w, "lemma-5.3"))),
		},
		breaks: `With $N$ copies there is no contradiction. In $x$, let every copy end at state 1. In $x'$, let every copy leave state 1 for good.
			The balances are 0 and $N$, just as far apart as they must be.`,
		names: "A Farkas certificate is a recipe for adding up linear facts until every unknown cancels. Those facts are the table in step 3.",
	}
}

// rodAndBox draws the room that the copies give, and the gap that must fit in it.
func rodAndBox(copies, gap, most int) report.Drawing {
	const width, margin = 340, 20
	x := func(d int) float64 { return margin + (width-2*margin)*float64(d)/float64(most) }
	tone := map[bool]report.Tone{true: report.Green, false: report.Red}[gap <= copies]
	d := report.Drawing{Width: width, Height: 128, Alt: fmt.Sprintf("Balances may run from 0 to %d, and two must be %d apart", copies, gap)}
	d.Add(report.Group{Key: "box", Shapes: []report.Shape{
		report.Rect{Corner: report.Point{X: x(0), Y: 26}, Width: x(copies) - x(0), Height: 58, Tone: report.Blue, Fill: report.Tinted}}},
		report.Label{At: report.Point{X: x(0), Y: 12}, Text: report.Words(fmt.Sprint("possible balances: 0 to ", copies)), Size: 15, Tone: report.Blue, Side: report.Start},
		report.Line{Points: []report.Point{{X: x(0), Y: 84}, {X: x(most), Y: 84}}},
		report.Line{Points: []report.Point{{X: x(0), Y: 55}, {X: x(gap), Y: 55}}, Tone: tone, Heavy: true},
		report.Label{At: report.Point{X: (x(0) + x(gap)) / 2, Y: 118}, Text: report.Words(fmt.Sprint("the gap needed: ", gap)), Size: 15, Tone: tone})
	for balance := 0; balance <= most; balance++ {
		at := report.Point{X: x(balance), Y: 84}
		d.Add(report.Line{Points: []report.Point{at, at.Plus(0, 5)}}, report.Label{At: at.Plus(0, 15), Text: report.Int(balance).Text(), Size: 14})
	}
	for k, name := range []string{"$d(x)$", "$d(x')$"} {
		d.Add(report.Disc{Centre: report.Point{X: x(k * gap), Y: 55}, Radius: 5, Tone: tone, Fill: report.Solid},
			report.Label{At: report.Point{X: x(k * gap), Y: 118}, Text: report.Values{}.Text(name), Size: 15, Tone: tone})
	}
	return d
}

// copiesSlider shows the kernel's verdict on Lemma 5.3 for each number of copies.
func copiesSlider(w *writer) report.Frames {
	frames := report.Frames{ID: "copies", Control: report.Slider, Name: "Copies", First: w.n - 2}
	gap := w.letOrders()
	for copies := 1; copies <= w.n+1; copies++ {
		verdict := w.rerun(proofs.Options{N: w.n, Copies: copies, Only: []string{"lemma-5.3"}}).Verdict("lemma-5.3")
		w.let("these", counted(copies, "copy", "copies"))
		w.let("room", report.Int(copies))
		outcome, words := "a contradiction", w.p("The two balances must be at least @gap apart, and with @these they can be at most @room apart. No such sampler exists.")
		if !verdict.Status().Holds() {
			for system := range claimsOf[kernel.Infeasible](verdict) {
				for _, u := range system.Unknowns {
					w.let(u.Name, report.Int(u.Value))
				}
			}
			outcome, words = "no contradiction", w.p(`Now the gap fits. Every demand is met if the counts of exits and entries are $(@out1, @in1)$ for $x$ and $(@out2, @in2)$ for $x'$.
				That alone does not give us a sampler, but [Theorem 4.4](#thm-4.4) does.`)
		}
		frames.Frames = append(frames.Frames, report.Frame{
			Label: fmt.Sprintf("%s: %s", counted(copies, "copy", "copies"), outcome), Still: copies == w.n-1 || copies == w.n,
			Body: blocks{report.Figure{Panels: []report.Panel{{Drawing: rodAndBox(copies, gap, w.n+1)}}}, words},
		})
	}
	return frames
}

func theorem51(w *writer) account {
	w.letOrders()
	return account{
		terms: []string{"p", "w", "sampler", "x", "f", "n"},
		statement: blocks{w.p(`Let $N \ge 2$. No sampler that watches fewer than $N$ independent copies is exact and interruptible for every irreducible
			chain on $N$ states. That is so even if it need only serve the chains in which all the $p_{ij}$ are positive.`)},
		need: `The pieces add up to the paper's main result. Together with [Theorem 4.4](#thm-4.4), it says that the number of copies needed is exactly the number of states.`,
		idea: `To get the odds of two outputs right, a sampler must in effect collect whole trees. Some trees pour into state 1 and others lead out of it, but a
			trajectory has to alternate its exits and entries. Each copy can absorb a difference of only one.`,
		proof: report.Proof{
			w.step("Suppose that a sampler for @N states watches @copies. Then $w_2 f_1 = w_1 f_2$.",
				w.p("This is [(5.4)](#eq-5.4). A sampler with still fewer copies is covered too, since it could be given more and ignore them.")),
			w.step("So $f_1 = w_1 f$ and $f_2 = w_2 f$.", w.p("This is [(5.9)](#eq-5.9), which rests on [Proposition A.1](#prop-A.1) and [Lemma A.2](#lemma-A.2).")),
			w.step("So two of its records have balances at least @gap apart.", w.p("This is [Lemma 5.2](#lemma-5.2), in three letters.")),
			w.step("With @copies, that is impossible.", w.p("This is [Lemma 5.3](#lemma-5.3).")),
		},
		breaks: `Ask for a little less, and a sampler exists. One copy will do if it need not be interruptible, or if it can be steered.
			Two will do if the chain is known to be reversible. And with a single state there is nothing to sample, so no copy is needed at all.`,
		names: "Here `a2 - a1`, `b1 - b2` and `c` are the three gains of Lemma 5.2, and `low` and `high` are the bounds of (5.5).",
	}
}

func shortProof(w *writer) account {
	trees := slices.Collect(claimsOf[kernel.Lightest](w.run.Verdict("short-proof")))
	figure := report.Figure{Caption: w.text("The two lightest trees.")}
	for _, c := range trees {
		parent := parents(w.n, c.Root, c.Tree)
		w.let(c.Name, product(parent))
		w.let("d"+c.Name, polynomial(w.found("short-proof", c.Name)))
		if w.n <= maxPictured {
			figure.Panels = append(figure.Panels, report.Panel{Drawing: mediumRing(w.n).arrows(parent, c.Root), Label: w.text("the " + c.Name + ", $d = @d" + c.Name + "$")})
		}
	}
	w.let("gap", polynomial(w.found("short-proof", "path").Sub(w.found("short-proof", "star"))))
	a := account{
		terms:     []string{"p", "w", "sampler", "x", "f", "n"},
		statement: blocks{w.p("With fewer than $N$ copies, $w_N f_1 = w_1 f_N$ cannot hold. This proves Theorem 5.1 again, without Lemma A.2.")},
		need:      `Here is a second route to Theorem 5.1, and one that is not in the paper. It needs no factoring, and it shows where the number $N$ comes from: two particular trees.`,
		idea: `Two equal polynomials have equal lowest terms, whatever we mean by lowest. So give each edge a weight, chosen to make the lightest tree towards 1
			and the lightest tree towards $N$ as different as they can be. An edge into state 1 weighs 1, an edge $m \to m + 1$ weighs 2, and any other weighs $2N + 1$.
			A term weighs the sum of its edges, and has a balance $d$ just as a record does.`,
		proof: report.Proof{
			w.step("The lightest term of $w_1$ is the star $@star$, with $d = @dstar$.", w.p("Every state takes its lightest edge, the one straight into state 1.")),
			w.step("The lightest term of $w_{@N}$ is the path $@path$, with $d = @dpath$.",
				w.p(`One edge of weight $2N + 1$ would outweigh the whole path. Without those, state 1 must go to 2. From there, going back to 1 would close a cycle,
					so each state $m$ must go on to $m + 1$, until the root is reached.`)),
			w.step(`Each lightest term of an $f_l$ is the product of the moves of some record, so it has $0 \le d \le @M$.`,
				w.p(`A hold contributes 1 less some variables, and the lightest part of that is 1. So a record's lightest term is the product of its moves, with a positive
					coefficient. Positive terms cannot cancel. The bounds are [(5.5)](#eq-5.5).`)),
			w.step("For some records $x$ and $x'$, the path times the moves of $x$ equals the star times the moves of $x'$.",
				w.p(`The argument for [(5.4)](#eq-5.4) works for any two outputs, and [Proposition A.1](#prop-A.1) makes $w_{@N} f_1 = w_1 f_{@N}$ an identity.
					The lightest part of a product is the product of the lightest parts. Pick one term of it, and read that term on both sides.`)),
			w.step(`Balances add, so $d(x') - d(x) = @dpath - (@dstar) = @gap$. That is more than @M.`),
		},
		breaks: `With $N$ copies the last step is no contradiction. The weights matter too: if the lightest tree towards $N$ entered state 1 even once,
			the gap would shrink, and the proof would rule out fewer copies.`,
		names: "In `path - star`, each name stands for the balance of that tree.",
	}
	if figure.Panels != nil {
		a.example = blocks{figure}
	}
	return a
}
