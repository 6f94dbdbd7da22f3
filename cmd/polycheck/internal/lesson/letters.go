package lesson

// The chain in three letters, and the balance of exits and entries: (5.5) to (5.13).

import (
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// chance sets the probability of a record as the kernel's product of factors,
// with the exponent that power gives to each.
func (w *writer) chance(c kernel.Factors, power func(kernel.Counter) report.Math) report.Math {
	var m report.Math
	for _, f := range c.Factors {
		v := report.Values{"base": w.bound(f.Base), "power": power(f.Counter)}
		if len(f.Base.Summands()) > 1 {
			v["base"] = v.Math("(@base)")
		}
		switch v["power"].String() {
		case "0":
		case "1":
			m = append(m, v["base"]...)
		default:
			m = append(m, v.Math("@base^{@power}")...)
		}
	}
	return m
}

func equation510(w *writer) account {
	factors := claimOf[kernel.Factors](w, "eq-5.10")
	w.let("chance", w.chance(factors, func(c kernel.Counter) report.Math {
		if w.n == 2 && c == factors.Factors[2].Counter { // there is no other move
			return report.Int(0)
		}
		return label(c.Name)
	}))
	for _, f := range factors.Factors {
		w.let(f.Name, w.bound(f.Base))
	}
	return account{
		terms: "p w x n α",
		statement: blocks{w.p("In three letters, a record $x$ on @N states has probability"), w.tagged("5.10", "P(x) = @chance."),
			w.p(`From left to right, the exponents count its moves out of state 1, its moves into state 1, ` +
				w.ifTwo("", "its other moves, ") + "its holds at 1, and its holds elsewhere.")},
		need: `An identity of polynomials stays true when we give several variables the same value. We choose values that forget everything about a record
			except how it comes and goes at state 1, so that powers of $\alpha$ and $\beta$ become counts that we can reason about.`,
		idea: "There are now only " + w.ifTwo("four", "five") + ` kinds of step, so a record's probability depends only on how many it has of each kind.`,
		proof: report.Proof{
			w.step("A hold at state 1 has probability $@hold1$.", w.p("The row sums to 1, and its other "+w.ifTwo("entry is", "$N - 1$ entries are")+` $\alpha$.`)),
			w.step("A hold at any other state has probability $@hold2$.", w.p(`Its row has one $\beta$`+w.ifTwo(".", `, and $N - 2$ entries $\gamma$.`))),
			w.step("Multiply over all the steps of all the copies.", w.p("The Markov property lets us multiply along a trajectory, and independence across copies.")),
		},
		breaks: `If the copies were not independent, their probabilities would not multiply. And the choice of letters is delicate: with $\alpha = \beta$ we could no
			longer tell an exit from an entry, $w_1$ would equal $w_2$, and there would be nothing to contradict.`,
	}
}

// treeCounts sorts the trees by their number of arrows into the root.
func treeCounts(w *writer) report.Block {
	table := report.Table{Align: "ccl", Head: w.texts("Arrows into the root", "Trees", "Their sum")}
	for term := range w.found("eq-5.12", "w1").Terms() {
		p := poly.FromTerms([]poly.Term{term})
		table.Rows = append(table.Rows, []report.Text{report.Int(p.DegreeIn("beta")).Text(), report.Rat(term.Coef).Text(), polynomial(p).Linked(w.targets).Text()})
	}
	return table
}

// listedTrees explains the kernel's second check of a closed form, which it makes
// only while the trees are few.
func listedTrees(w *writer, id string) string {
	for range claimsOf[kernel.Identity](w.run.Verdict(id)) {
		return "Here `trees` is the sum found by listing every tree."
	}
	return ""
}

func equation512(w *writer) account {
	claim := claimOf[kernel.Determinant](w, "eq-5.12")
	w.let("general", formula(claim.Is))
	w.let("closed", w.bound(claim.Is))
	example := blocks{w.p("With @N states that is $w_1 = @closed$.")}
	if w.n <= 2*maxPictured {
		example = blocks{w.p(`With @N states that is $w_1 = @closed$. Multiplied out, it sorts the trees by how many arrows $\beta$ they have:`), treeCounts(w)}
	}
	a := account{
		terms:     "p w M x f α",
		statement: blocks{w.p("In three letters,"), w.tagged("5.12", "w_1 = @general.")},
		need: `Since $w_1$ divides $f_1$, so does every factor of $w_1$. In three letters it has $N - 1$ factors, and each will force a record
			to enter state 1 one more time.`,
		idea: `No tree towards 1 leaves state 1, so there is no $\alpha$. Each has an arrow into 1, so $\beta$ divides the sum. For the rest, the states other than 1
			now all look alike, and that makes the determinant easy.`,
		example: example,
		proof: report.Proof{
			w.step(`$w_1$ is a determinant of size $N - 1$, with $\beta + (N-2)\gamma$ on the diagonal and $-\gamma$ elsewhere.`,
				w.p(`This is [the matrix-tree theorem](#matrix-tree). The diagonal holds the total of the moves out of a state: one $\beta$, and $N - 2$ times $\gamma$.`)),
			w.step(`Add all the other columns to the first. Each entry of the first column becomes $\beta$.`),
			w.step("Subtract the first row from each of the others. The matrix becomes triangular, and its determinant is the product of the diagonal.",
				w.p(`Below the first row everything cancels, but for $\beta + (N-1)\gamma$ in $N - 2$ places on the diagonal. Neither operation changes the determinant.`)),
		},
		breaks: `The exponent $N - 2$ is where the number of states enters the proof. Were it smaller by one, the argument would no longer rule out $N - 1$ copies.
			As a check, $\beta = \gamma = 1$ must count the trees, and it gives $N^{N-2}$, as it should.`,
		names: listedTrees(w, "eq-5.12"),
	}
	if w.n == 2 {
		a.idea = `With 2 states the bracket has exponent 0. With more, it comes from a determinant.`
		a.example, a.proof = nil, report.Proof{w.step(`The only tree is the arrow $2 \to 1$, so $w_1 = @closed$.`)}
		a.need = `Since $w_1$ divides $f_1$, its factor $\beta$ will force every record for output 1 to enter state 1.`
		a.breaks = `The arrow must point into the root. Trees that point away from it would give $\alpha$, and the wrong law.`
	}
	return a
}

func equation513(w *writer) account {
	claim := claimOf[kernel.Determinant](w, "eq-5.13")
	w.let("general", formula(claim.Is))
	w.let("closed", w.bound(claim.Is))
	a := account{
		terms:     "p w M x f α",
		statement: blocks{w.p("In three letters,"), w.tagged("5.13", "w_2 = @general.")},
		need:      `The argument compares $f_2$ with $f_1$, so it needs to know how $w_2$ differs from $w_1$. It has one $\alpha$ more, and one $\beta$ fewer.`,
		idea: `A tree towards 2 leaves state 1 exactly once, which gives one $\alpha$. It need never enter state 1, so $\beta$ does not divide the sum.
			The paper uses only these two facts, but the whole formula comes cheaply.`,
		example: blocks{w.p("With @N states that is $w_2 = @closed$.")},
		proof: report.Proof{
			w.step(`$w_2 = w_3 = \cdots = w_N$.`, w.p("In three letters, renaming the states other than 1 changes nothing.")),
			w.step(`$\beta w_2 = \alpha w_1$.`,
				w.p(`By [the tree theorem](#tree-theorem) the flow into state 1, which is $(N-1) \beta w_2$, equals the flow out, which is $(N-1) \alpha w_1$.`)),
			w.step(`Put in [(5.12)](#eq-5.12), and cancel $\beta$.`),
		},
		breaks: `State 1 has to be one of the two outputs compared. Comparing 2 with 3 would tell us nothing, since $w_2 = w_3$ in three letters.`,
		names:  listedTrees(w, "eq-5.13"),
	}
	if w.n == 2 {
		a.example, a.proof = nil, report.Proof{w.step(`The only tree is the arrow $1 \to 2$, so $w_2 = @closed$.`)}
		a.breaks = `The two moves must keep different letters. With $\alpha = \beta$, a fair coin would be an exact sampler.`
	}
	return a
}

func inequality55(w *writer) account {
	w.let("low", polynomial(w.found("eq-5.5", "low")))
	w.let("high", polynomial(w.found("eq-5.5", "high")))
	example := blocks{w.p(`We want to rule out $M = N - 1$, which here is @copies. Then $@low \le d(x) \le @high$, however long the trajectories are.`)}
	if w.n <= MaxN {
		example = append(example, report.Hint(w.text("Press a state to change it. How large can you make the balance? Can you make it negative?")), tape(w))
	}
	return account{
		terms: "p M x n",
		statement: blocks{w.p("For any record $x$ of $M$ copies that start in state 1, the balance $d(x) = n_{1+}(x) - n_{+1}(x)$ satisfies"),
			w.tagged("5.5", `0 \le d(x) \le M.`)},
		need: `The algebra will demand two records whose balances are far apart. How far apart they can be depends on the number of copies,
			and that is the only way in which the number of copies enters the proof.`,
		idea:    `You cannot leave a room twice without coming back in between. So exits less entries is just the number of copies that are out of the room.`,
		example: example,
		proof: report.Proof{
			w.step("At every time, the balance so far is the number of copies that are away from state 1.",
				w.p("Both start at 0. A move out of state 1 raises both by one, a move into it lowers both by one, and any other step changes neither.")),
			w.step("That number lies between 0 and $M$."),
		},
		breaks: `It fails for an algorithm that may put the chain in any state it likes. Such an algorithm can ask for a step out of state 1 again and again without
			ever returning there. That is why interruptible sampling is easier for those who can steer than for those who can only watch.`,
	}
}
