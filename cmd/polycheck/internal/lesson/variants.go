package lesson

// Theorem 6.1, and the remarks that reduce to one copy.

import (
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// slowedChain shows the matrix Q whose law the kernel checked.
func slowedChain(w *writer) report.Table {
	q := claimOf[kernel.Balanced](w, "thm-6.1/family").Matrix
	table := report.Table{Align: "lcc", Head: w.texts("", "to 1", "to 2")}
	for i, row := range [][]report.Text{w.texts("from 1", "", ""), w.texts("from 2", "", "")} {
		w.let("move", polynomial(q.Symbols[q.Entry(i, 1-i)]))
		row[1+i], row[2-i] = w.linked("$1 - @move$"), w.linked("$@move$")
		table.Rows = append(table.Rows, row)
	}
	return table
}

func theorem61(w *writer) account {
	w.let("share", fraction(1, w.n-1))
	lifting := w.p(`Given two-state chains, disguise them. Whenever one is in state 2, report a fresh uniform choice from $2, \dots, N$: here each has chance $@share$.
		The disguised chains have $N$ states and share one law. Run the supposed sampler on them, and read any output other than 1 as 2.
		That would be a sampler for two states.`)
	a := account{
		terms: "p M x f",
		statement: blocks{w.p(`Let $N \ge 2$. Suppose that the chains being watched are independent and share their stationary law, but may have different
			transition matrices. Then no finite number of them is enough for an interruptible exact sampler.`)},
		need: `One might hope that any $N$ chains with the right law would do in place of $N$ copies. They will not: it matters that the copies move in the same way.`,
		idea: `Slowing a chain down does not change its stationary law. So all the chains but one might be so slow that they hardly ever move, and a sampler
			would have to be right even then. In the limit it has one useful chain, and one is too few.`,
		example: blocks{w.p(`Take two states, and slow the chain by a factor $\rho$ between 0 and 1:`), slowedChain(w),
			w.p(`Whatever $\rho$ is, $\pi_1$ is to $\pi_2$ as $p_{21}$ is to $p_{12}$. Give each chain but the first a $\rho$ of its own.`)},
		proof: report.Proof{
			w.step(`For two states, a sampler would give an identity $p_{12} f_1 = p_{21} f_2$ in $p_{12}$, $p_{21}$ and each $\rho$.`,
				w.p("As in [(5.4)](#eq-5.4), $f_l$ is the chance of output $l$ at the earliest time, and [Proposition A.1](#prop-A.1) turns equal values into equal polynomials.")),
			w.step("The same kind of identity then holds with one chain fewer.", report.Proof{
				w.step(`Keep the lowest power of the last chain's $\rho$. That keeps the records in which its trajectory $y$ has the fewest moves.`,
					w.p(`Each move of $y$ brings one factor $\rho$, and each hold becomes 1 at $\rho = 0$. The weights are positive, so nothing cancels.
						The lowest power is the same on both sides, since they are equal.`)),
				w.step(`All these $y$ have the same number of moves $1 \to 2$, and the same number $2 \to 1$.`,
					w.p(`With two states the moves alternate, beginning with $1 \to 2$. So their total decides both numbers.`)),
				w.step("So $y$ contributes the same factor to every term. Cancel it."),
			}),
			w.step("Repeat until one chain is left. That is (5.4) for one copy of two states, which the proof of [Theorem 5.1](#thm-5.1) showed to be impossible."),
		},
		where: w.ifTwo("", "Checked on 2 states. Only the disguise is checked at $N = @N$."),
		breaks: `If the chains are known to have the same matrix, there is no $\rho$ to send to 0, and $N$ of them are enough.
			With infinitely many chains, removing them one at a time would never end.`,
	}
	if w.n > 2 {
		a.proof = append(a.proof, w.step("A sampler for more states would give one for two.", lifting))
	}
	return a
}

func remark62(w *writer) account {
	lifted := claimOf[kernel.Balanced](w, "remark-6.2/b")
	m := lifted.Matrix
	w.let("first", polynomial(lifted.Law[0]))
	w.let("other", polynomial(lifted.Law[1]))
	w.let("flow", polynomial(lifted.Law[0].Mul(m.Symbols[m.Entry(0, 1)])))
	return account{
		terms: "p M",
		statement: blocks{w.p(`A chain is *reversible* if $\pi_i p_{ij} = \pi_j p_{ji}$ for all $i$ and $j$. (a) Theorem 6.1 still holds if all the chains are known to be
			reversible. (b) One copy of a reversible chain is too few.`)},
		need: `Most chains that are used for simulation are reversible, so an impossibility that needed some exotic chain would matter less.`,
		idea: `Nothing new has to be proved. The chains that defeated every sampler in Theorem 6.1 were reversible all along.`,
		proof: report.Proof{
			w.step("Every two-state chain is reversible.", w.p("The flow into state 1 equals the flow out, and there is only one other state for it to come from.")),
			w.step("So are all the chains in the proof of [Theorem 6.1](#thm-6.1).",
				w.p(w.ifTwo("With 2 states no disguise is needed.", `With @N states, and up to a common factor, their law gives $@first$ to state 1 and $@other$ to each of the others.
					For a chain slowed by $\rho$, the flow between state 1 and any other is then $@flow$ in both directions. The remaining pairs are symmetric.`))),
			w.step("That proves (a). For (b), apply it to a single chain."),
		},
		where:  w.ifTwo("", "Checked on 2 states, and on their disguise at $N = @N$."),
		breaks: `The argument says nothing about two copies of the *same* reversible chain. The paper leaves that case open, and in fact [two are enough](#two-copies).`,
	}
}

func remark46(w *writer) account {
	w.let("gap", polynomial(w.found("remark-4.6", "path").Sub(w.found("remark-4.6", "star"))))
	w.let("high", polynomial(w.found("remark-4.6", "high")))
	return account{
		terms:     "p M x n",
		statement: blocks{w.p(`Let $N \ge 2$. If the copies need not be independent, no number of them is enough for an interruptible exact sampler.`)},
		need:      `The samplers that work assume independent copies. That assumption is not just a convenience.`,
		idea:      `A hundred screens may all be showing the same film.`,
		proof: report.Proof{
			w.step("A sampler for dependent copies would be a sampler for one copy.", w.p("Hand it the same trajectory as many times as it asks for.")),
			w.step("One copy is too few.", w.p("With @N states [the short proof](#short-proof) needs two balances that are @gap apart, and one copy allows only @high.")),
		},
		breaks: `The argument uses the most extreme dependence that there is. It says nothing about copies that are known to be dependent in some particular, milder way.`,
	}
}
