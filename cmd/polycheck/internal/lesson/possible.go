package lesson

// The positive results: Theorems 4.2 and 4.4, and two copies of a reversible chain.

import (
	"fmt"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// replayedAt says where a sampler's code was run on symbols, which is slow on many states.
func (w *writer) replayedAt(most int) string {
	if most == w.n {
		return ""
	}
	return fmt.Sprintf("Not checked at $N = @N$: the computation stops at %d states.", most)
}

func theorem42(w *writer) account {
	var rate poly.Poly // of the largest chain whose window was replayed
	for c := range claimsOf[kernel.Identity](w.run.Verdict("thm-4.2/window")) {
		rate = c.Let["rate"]
	}
	w.let("rate", polynomial(rate))
	w.let("states", report.Int(rate.Degree()-1))
	return account{
		terms: "p w M",
		statement: blocks{w.p(`Suppose that the chain is irreducible and that state 1 can step to every state, itself included (the paper's Assumption A).
			Then Algorithm 4.1, which watches $N$ copies, always stops, and is exact and interruptible.`)},
		need: `An impossibility theorem for $N - 1$ copies is sharp only if $N$ copies really are enough. The paper shows it first for chains of a convenient kind.`,
		idea: `Algorithm 4.1 cuts time into windows of two steps, and waits for a lucky one. All the copies must begin it in state 1. The first copy holds and then steps,
			which picks the root. The others must spread out over the remaining states, one to each, and their second steps are the arrows. If these form a tree, output its root.`,
		example: blocks{w.p(`The program ran the sampler's own code on symbols. With @states states, a window that begins with every copy in state 1 gives each tree with probability $c$ times its term, where`),
			w.display("c = @rate.")},
		proof: report.Proof{
			w.step("A window gives each tree with probability $c$ times its term, for one and the same $c$.",
				w.p(`The hold costs $p_{11}$. Spreading out uses each of $p_{11}, \dots, p_{1N}$ once, whichever state is the root, and there are $(N-1)!$ ways to share out
					the other states. The arrows then cost the tree's term.`)),
			w.step(`So whichever window succeeds, the root has law $\pi$.`,
				w.p(`By the Markov property, the past affects only the chance that a window begins in state 1. That is the same for all trees.
					Adding over the trees towards $i$ gives a multiple of $w_i$, and [the tree theorem](#tree-theorem) does the rest.`)),
			w.step("Some window succeeds.", w.p(`A copy can reach state 1 and can hold there, so infinitely many windows begin with every copy in state 1.
				By Assumption A, $c > 0$.`)),
		},
		breaks: `If some $p_{1j} = 0$, then $c = 0$ and the sampler waits for ever. Even when it works, lucky windows are very rare: this is a proof that a sampler exists,
			not one to use.`,
		where: w.replayedAt(rate.Degree() - 1),
		names: "Here `w(T)` is the term of the tree $T$.",
	}
}

func theorem44(w *writer) account {
	w.let("window", report.Int(3*w.n))
	chances := kernel.Values{"c": claimOf[kernel.Identity](w, "thm-4.4").Let["rate"]}
	for name, chance := range map[string]string{"a": "1 - p12/2", "b": "p12*(3 - p12 - p21)/2"} {
		chances[name] = w.expand(w.parse(chance), nil)
		w.let(name, formula(w.parse(chance)))
	}
	w.let("rate", w.confirm("c", "a^2*(1 - b)^2*b", chances))
	return account{
		terms:     "p w M",
		statement: blocks{w.p("For every irreducible chain, Algorithm 4.3, which watches $N$ copies, always stops, and is exact and interruptible.")},
		need:      `Theorem 4.2 assumes something about the chain, and the sampler is not supposed to know anything. A little extra randomness removes the assumption.`,
		idea: `Looking at a chain after a random number of steps, uniform from 1 to $N$, is like watching one step of a chain that can go anywhere.
			Algorithm 4.3 uses such random waits for the hold and for spreading out, and single true steps for the arrows.`,
		example: blocks{w.p("A window needs room for three random waits, so it lasts $3N$ steps: here @window."),
			w.p(`The program ran the sampler's own code on symbols, with 2 states. A window that begins with both copies in state 1 gives each tree
				with probability $c$ times its term, where`),
			w.display("@rate."),
			w.p("Here $a = @a$ and $b = @b$.")},
		proof: report.Proof{
			w.step("After a random wait, any state can follow any other.", w.p(`In an irreducible chain each state leads to any other in at most $N - 1$ steps,
				and back to itself in at most $N$.`)),
			w.step("A window gives each tree with probability $c$ times its term, for some $c > 0$ that is the same for all trees.",
				w.p(`Each copy first waits from 0 to $N - 1$ steps, at random, and must then be in state 1. From there the calculation is that of [Theorem 4.2](#thm-4.2), with the chances after
					a random wait in place of the $p_{1j}$. The arrows are still single steps, so the terms are those of the true chain.`)),
			w.step(`So the sampler stops, and its root has law $\pi$ whichever window succeeds.`,
				w.p("The constant depends on where the copies begin the window, but it has only finitely many values, all positive.")),
		},
		breaks: `The sampler must sit out the whole window, even if it knows the tree earlier. Long waits make some roots likelier than short waits do, so stopping early
			would tie the output to the time.`,
		where: w.replayedAt(2),
		names: "Here `rate` is $c$, and `w(T)` is the term of the tree $T$.",
	}
}

// longestRule is the most states at which the rule's trajectories are listed.
const longestRule = 8

func twoCopies(w *writer) account {
	shown := min(w.n, longestRule)
	table := report.Table{Align: "cll", Head: w.texts("Output", "Copy A", "Copy B")}
	for output := range shown {
		row := []report.Text{report.Int(output + 1).Text()}
		for _, path := range proofs.TwoCopyPaths(shown, output) {
			row = append(row, trajectory(path, ",").Text())
		}
		table.Rows = append(table.Rows, row)
	}
	w.let("states", report.Int(shown))
	w.let("identity", equation(claimOf[kernel.Identity](w, "two-copies/rule")))
	return account{
		terms: "p M x f n",
		statement: blocks{w.p(`If the chain is known to be *reversible*, so that $\pi_i p_{ij} = \pi_j p_{ji}$, and all its $p_{ij}$ are positive,
			then two copies are enough for an interruptible exact sampler, whatever $N$ is. One is not.`)},
		need: `Remark 6.2(c) of the paper asks whether reversible chains need $N$ copies too. They need only two, however many states there are.`,
		idea: `For a reversible chain $\pi_j / \pi_1 = p_{1j} / p_{j1}$, so no trees are needed. Find two records that have the same steps, except that one has $j \to 1$
			where the other has a second $1 \to j$. Their balances differ by just 2.`,
		example: blocks{w.p("Wait until both copies are in state 1, and watch $N$ more steps. With @states states, stop on these records, and otherwise try again:"), table},
		proof: report.Proof{
			w.step(`For output 1, the two copies share out the excursions $1 \to m \to 1$, one for each other state $m$, and otherwise hold at 1.`),
			w.step(`For output $j$, leave out the excursion to $j$, and end both copies with $1 \to j$.`),
			w.step(`The second record is $\pi_j / \pi_1$ times as likely as the first.`,
				w.p(`It has $p_{1j}^2$ where the first has $p_{1j} p_{j1}$, and equally many holds. The program checks this by writing $p_{ij} = s_{ij} u_j$.
					With $f_l$ for the chance of the record for output $l$, it finds $@identity$.`)),
			w.step("One copy is too few, by [Remark 6.2](#remark-6.2)."),
		},
		after: blocks{w.p("This rule never stops if $p_{11}$ or some $p_{1j}$ is 0. The sampler `two-copy` extends the idea to every irreducible " +
			"reversible chain, and always stops. The mark beside the statement does not cover that extension; in Coq it is `two_copy_sampler`.")},
		where: "The rule is checked at $N = @N$, and the sampler's code at the size named below.",
		breaks: `Without reversibility, $p_{1j} / p_{j1}$ need not be $\pi_j / \pi_1$, and then the rule is simply wrong. The sampler cannot test the assumption: it has to be told.` +
			w.ifTwo(" With 2 states, though, every chain is reversible.", ""),
	}
}

// trajectory sets a path, with a sign between its states.
func trajectory(path []int, sign string) report.Math {
	var states []report.Math
	for _, state := range path {
		states = append(states, report.Int(state+1))
	}
	return report.Join(states, sign)
}
