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

func thirdSieve(w *writer) report.Step {
	identity := func(right string) report.Block {
		return w.tagged("5.14", `\sum_{x \in X_1''} \phi_1(x) \beta^{n_{+1}(x) - m_1(\beta)} (1 - \beta)^{H(x)} = `+right+` r(\beta).`)
	}
	if w.n == 2 {
		return w.step("Let $x$ be any record for output 1 that passes the first sieve.",
			w.p(`With more states, a third sieve finds one that has at least $N - 2$ entries more than the fewest. Here $N - 2 = 0$, and the paper's identity only says that $h_1$ is a polynomial:`),
			identity(`\beta^{N-2}`))
	}
	return w.step(`The third sieve. Among the records for output 1 that pass the first, some $x$ exceeds the least number of entries by @c or more.`, report.Proof{
		w.step(`Without its power of $\beta$, their sum is still a multiple of $@u1$.`,
			w.p(`That is a factor of $w_1$ by [(5.12)](#eq-5.12), and so of their sum $g_1$. Dividing by $\beta$ takes nothing from it,
				since $\beta$ does not divide it. What is left of $g_1$ is $h_1$. The paper numbers this (5.19).`)),
		w.step(`Sift by $\gamma$. The records that are left add up to a multiple of $@r1$.`,
			w.p(`Divide $h_1$ by its power of $\gamma$ and set $\gamma = 0$. That keeps the records $X_1''$, and turns $@u1$ into $@r1$:`), identity("@r1")),
		w.step(`Each of them has at least $m_1(\beta) + @c$ entries.`,
			w.p(`The order of $\beta$ on the right of (5.14) is at least @c. As in step 1, on the left it is the least of the exponents of $\beta$.`)),
	})
}

func lemma52(w *writer) account {
	w.letOrders()
	for _, name := range []string{"a1", "a2", "b1", "b2", "r1"} {
		w.let(name, polynomial(w.found("lemma-5.2", name)))
	}
	w.let("u1", w.bound(claimOf[kernel.Identity](w, "lemma-5.2/5.19").Right))
	return account{
		terms: "p w M x f n α",
		statement: blocks{w.p(`If an interruptible exact sampler exists, then it has a record $x$ for output 1 and a record $x'$ for output 2 such that
			$x'$ has exactly one more exit from state 1 than $x$, and at least $N - 1$ fewer entries into it.`)},
		need: `It is time to turn the algebra back into facts about trajectories. The paper states this lemma as an identity, (5.14), which appears in the proof.
			We state instead what that identity says about records.`,
		idea: `The *order* of a letter in a polynomial is the exponent of its highest power that divides the polynomial. In a sum over records, the order of $\alpha$ is the
			fewest exits that any of them has. Divide by that power and set $\alpha = 0$, and only the records with so few are left: it is a *sieve*.
			Orders add when polynomials multiply, so $f_l = w_l f$, which is [(5.9)](#eq-5.9), lets the trees tell us what a sieve will leave. We sift by $\alpha$` +
			w.ifTwo(` and then by $\beta$.`, `, by $\beta$ and by $\gamma$.`),
		example: slices.Concat(siftedRecords(w),
			blocks{w.p("The proof shows that every sampler's records behave so. It reads its numbers off the sums over trees, which for @N states are these:"), orders(w)},
			w.symbolsOf("lemma-5.2")),
		late: true,
		partNames: "Among the program's names, `hold1` and `hold2` are the chances of a hold at state 1 and elsewhere; " +
			"`u1` is $w_1$ without its factor $\\beta$; and `r1` is `u1` at $\\gamma = 0$.",
		proof: report.Proof{
			w.step("In a sum over records with positive weights, the order of a letter is the least number of moves with that letter in any of them.",
				w.p(`The danger is that the lowest terms might cancel. Divide by the least power, and set the letter to 0. Now give any other letters the value $1/N$.
					By [(5.10)](#eq-5.10) each record that had the least count is worth something positive, and all the others are worth 0. So nothing has cancelled.`)),
			w.step(`The first sieve. The least number of exits is greater by @a for output 2 than for output 1.`,
				w.p(`The order of $\alpha$ is @a1 in $w_1$ and @a2 in $w_2$, and $f$ adds the same to both. In symbols,`),
				w.tagged("5.16", `m_2(\alpha) = m_1(\alpha) + @a.`)),
			w.step(`The second sieve. Among the records that pass the first, the least number of entries is smaller by @b for output 2 than for output 1.`,
				w.p(`Those records are $X_l'$, and what is left of their sum is $g_l$. Lowest parts multiply, so $g_l = v_l g$, with $v_1 = w_1$ and $v_2 = w_2 / \alpha$.
					The order of $\beta$ is @b1 in $v_1$ and @b2 in $v_2$, and $g$ adds the same to both. So`),
				w.tagged("5.18", `m_2(\beta) = m_1(\beta) - @b.`)),
			thirdSieve(w),
			w.step(`Take that $x$, and an $x'$ for output 2 that passes the first two sieves.`,
				w.p(`By step 2, $x'$ has @a more exit than $x$. By steps 3 and 4 its entries are fewer by at least $@b + @c$, which is $N - 1$.`)),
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
		fact := constraint(system, row, sources).Linked(w.targets).Text()
		if row.Multiplier != 1 {
			fact = append(fact, report.Words(fmt.Sprint(", times ", row.Multiplier))...)
		}
		table.Rows = append(table.Rows, []report.Text{fact, lettered(row.Why).Linked(w.targets)})
	}
	return table
}

func lemma53(w *writer) account {
	w.let("total", report.Int(w.run.Copies-w.letOrders()))
	return account{
		terms:     "p M x f n α",
		statement: blocks{w.p("With $M < N$ copies, the records $x$ and $x'$ of Lemma 5.2 cannot both exist. So (5.14), (5.16) and (5.18), which yield them, cannot all hold.")},
		need:      `Lemma 5.2 holds for every sampler, with any number of copies. Here at last we use the assumption that there are too few.`,
		idea: `One more exit and $N - 1$ fewer entries make the balance of $x'$ exceed that of $x$ by at least $N$.
			But balances lie between 0 and $M$. A rod of length $N$ does not fit in a box of length $M < N$.`,
		proof: report.Proof{
			w.step(`$d(x') - d(x) \ge @a + @b + @c = @gap$.`, w.p("These are the three gains of [Lemma 5.2](#lemma-5.2): one from each sieve."+w.ifTwo(" With 2 states the third gains nothing.", ""))),
			w.step(`With @copies, $d(x') - d(x) \le @M$.`, w.p(`By [(5.5)](#eq-5.5), $d(x) \ge 0$ and $d(x') \le @M$.`)),
			w.step("These contradict each other.",
				w.p(`Here is the same thing in the paper's notation, as the program checks it. Add up the lines: every unknown cancels, and $@total \ge 0$ is left.`),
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
		terms: "p w M x f n α",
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
		after: blocks{factorFirst(w)},
		breaks: `Ask for a little less, and a sampler exists. One copy will do if it need not be interruptible, or if it can be steered.
			Two will do, whatever $N$ is, if the chain is known to be reversible, and ` + "`polycheck copies`" + ` says how many will do if some moves are ruled out. And with a single state there is nothing to sample, so no copy is needed at all.`,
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
			figure.Panels = append(figure.Panels, report.Panel{Drawing: mediumRing(w.n).arrows(parent, c.Root), Label: w.linked("the " + c.Name + ", $d = @d" + c.Name + "$")})
		}
	}
	w.let("gap", polynomial(w.found("short-proof", "path").Sub(w.found("short-proof", "star"))))
	a := account{
		terms:     "p w M x f n",
		statement: blocks{w.p("With fewer than $N$ copies, $w_N f_1 = w_1 f_N$ cannot hold. This proves Theorem 5.1 again, without Lemma A.2.")},
		need:      `Here is a second route to Theorem 5.1. It needs no factoring, and it shows where the number $N$ comes from: two particular trees.`,
		idea: `Two equal polynomials have equal lowest terms, whatever we mean by lowest. So give each edge a weight, chosen to make the lightest tree towards 1
			and the lightest tree towards $N$ as different as they can be. An edge into state 1 weighs 1, an edge $m \to m + 1$ weighs 2, and any other weighs $2N + 1$.
			A term weighs the sum of its edges, and has a balance $d$ just as a record does.`,
		proof: report.Proof{
			w.step("The lightest term of $w_1$ is the star $@star$, with $d = @dstar$.", w.p("Every state takes its lightest edge, the one straight into state 1.")),
			w.step("The lightest term of $w_{@N}$ is the path $@path$, with $d = @dpath$.",
				w.p(w.ifTwo("With 2 states it is the only tree.", `One edge of weight $2N + 1$ would outweigh the whole path. Without those, state 1 must go to 2.
					From there, going back to 1 would close a cycle, so each state $m$ must go on to $m + 1$, until the root is reached.`))),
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
