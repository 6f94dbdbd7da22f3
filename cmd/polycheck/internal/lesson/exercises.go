package lesson

// The slips in the paper, and exercises whose answers are computed.

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// slipTrials say what each of the kernel's counterexamples is a counterexample to.
var slipTrials = map[string]string{
	"thm-4.2/as-printed-time": `The printed form gives the wrong chance of stopping at time $\tau = 4$, on 2 states with every $p_{ij}$ equal`,
	"thm-4.2/as-printed-rate": "The printed form is wrong on 3 states with every $p_{ij}$ equal",
	"thm-6.1/as-printed":      "As printed, a trajectory $y$ need not have the counts of a $y'$ with the fewest moves",
	"lemma-A.2/as-printed":    "With 3 states, for example",
}

func slips(w *writer) blocks {
	printed := w.rerun(proofs.Options{N: w.n, AsPrinted: true})
	var list report.List
	for _, slip := range proofs.Slips() {
		item := slices.Concat(report.Strong(slip.Place+". "), w.text("*Printed:* "), lettered(slip.Printed+". "), w.text("*Needed:* "), lettered(slip.Right+"."))
		if why := printed.Verdict(slip.Step).Counterexample(); why != "" {
			item = slices.Concat(item, w.text(" "+slipTrials[slip.Step]+": "), lettered(why+"."))
		}
		list = append(list, item)
	}
	return blocks{w.p(`If you go on to read the paper, these are the places where you might stumble. None harms a theorem. They use the symbols of the text of October 2002,
		and some may belong only to the scan that was read.`), list}
}

// An exercise is a question and its answer.
type exercise struct {
	question report.Block
	answer   blocks
}

func byHand(w *writer, d demo) exercise {
	var sums []report.Math
	var total poly.Poly
	table := report.Table{Align: "clc", Head: w.texts("Root", "Arrows", "Term")}
	for root := range demoStates {
		var sum poly.Poly
		for tree, term := range arbor.FromChain(d.chain).WeightedTrees(root) {
			sum = sum.Add(term)
			table.Rows = append(table.Rows, w.texts(fmt.Sprint(root+1), arrowList(tree), "$"+term.String()+"$"))
		}
		sums, total = append(sums, w.math(fmt.Sprintf("w_%d = %s", root+1, sum))), total.Add(sum)
	}
	w.let("sums", report.Join(sums, ","))
	w.let("total", w.math(total.String()))
	w.let("success", w.math(total.Scale(big.NewRat(1, demoStates)).String()))
	w.let("pi", d.law())
	return exercise{
		w.p(`List the trees of the three-state chain in [the first picture](#question), and use them to find $\pi$. What is the chance that a round of the sampler succeeds?`),
		blocks{table, w.p(`So $@sums$. Their sum is $w = @total$, and dividing by it gives $\pi = (@pi)$. A round picks the root $i$ with chance $1/3$ and then succeeds with
			chance $w_i$, so in all it succeeds with chance $w/3 = @success$.`)},
	}
}

func countingTrees(w *writer) exercise {
	w.let("all", report.Int(w.w1().Len()))
	w.let("some", report.Int(w.w1().Coefficient(arbor.Variable(w.n, 1, 0), 1).Len()))
	return exercise{
		w.p(`With @N states, how many of the trees towards 1 use the edge $2 \to 1$? Count them in [the gallery](#tree-theorem), and compare with [the proof by pairs](#pairs).`),
		blocks{w.p("@some out of @all, which is the share $2/N$.")},
	}
}

func bottleneck(w *writer) exercise {
	n := min(w.n, 4) // with more, the answer would not fit a line
	w.let("last", report.Int(n))
	var kept []arbor.Edge
	for _, e := range edges(n) {
		if e.To != n-1 {
			kept = append(kept, arbor.Edge{From: e.From, To: e.To, Weight: variable(n, e.From, e.To)})
		}
	}
	graph := arbor.New(n, kept)
	sum, err := graph.Expand(w.ctx, 0)
	w.ok(err)
	factors, err := graph.Factors(w.ctx, 0, sum.Len())
	w.ok(err)
	var written []string
	var factored report.Math // set a factor at a time, so that a line may break between them
	for _, f := range factors {
		written = append(written, "("+f.Poly.String()+")")
		factored = append(factored, report.Values{"f": polynomial(f.Poly)}.Math("(@f)")...)
	}
	w.confirm("y", strings.Join(written, "*"), kernel.Values{"y": sum})
	w.let("factored", factored)
	return exercise{
		w.p(`Take @last states, and switch off every edge into state @last. All the edges into the root are still on. Is the sum $y$ of the surviving trees irreducible?`),
		blocks{w.p("No. Nothing enters state @last, so its arrow can never close a cycle, and it is chosen independently of the rest:"), w.display("y = @factored.")},
	}
}

func oneTrajectory(w *writer) exercise {
	path := tape(w).Paths[0]
	count := record{path}.count
	balance := claimOf[kernel.Invariant](w, "eq-5.5").Measure
	w.let("path", trajectory(path, `\to`))
	w.let("chance", w.chance(claimOf[kernel.Factors](w, "eq-5.10"), func(c kernel.Counter) report.Math { return report.Int(count(c)) }))
	w.let("d", report.Int(count(balance.Plus)-count(balance.Minus)))
	return exercise{
		w.p("With @N states, what is the probability of the trajectory $@path$ in " + w.ifTwo(`$\alpha$ and $\beta$`, "three letters") + "? What is its balance, and how can you tell without counting?"),
		blocks{w.p("The probability is $@chance$, and the balance is @d. A trajectory has balance 0 if it ends at state 1, and 1 if it ends anywhere else.")},
	}
}

// twoSteps is the probability of a record of two steps on two states.
func twoSteps(paths ...[]int) poly.Poly {
	p := poly.Int(1)
	for _, path := range paths {
		p = p.Mul(variable(2, path[0], path[1])).Mul(variable(2, path[1], path[2]))
	}
	return p
}

func lookOnce(w *writer) exercise {
	w.let("F", w.confirm("p12*(1 - p12) - p21*p12", "p12*(1 - p12 - p21)", nil))
	return exercise{
		w.p(`The rule “watch one step from state 1, and output the state that you see” is not exact. For which irreducible chains on 2 states does it happen to be right?`),
		blocks{w.p(`Here $w_2 f_1 - w_1 f_2$ is $@F$, which is 0 just when $p_{12} + p_{21} = 1$. Then the two rows are equal, and the chain forgets its start in one step.`)},
	}
}

func oneCopy(w *writer) exercise {
	holdless := map[string]poly.Poly{"p11": poly.Int(1).Sub(variable(2, 0, 1))}
	f := kernel.Values{"f1": twoSteps([]int{0, 1, 0}), "f2": twoSteps([]int{0, 0, 1}).Subst(holdless)}
	w.let("F", w.confirm("p12*f1 - p21*f2", "p12*p21*(2*p12 - 1)", f))
	return exercise{
		w.p(`Watch one copy for two steps. Output 1 if it goes $1 \to 2 \to 1$, output 2 if it goes $1 \to 1 \to 2$, and otherwise give up. Find a chain on which this is wrong.
			Could you have told that from the balances alone?`),
		blocks{w.p(`$@F$, so it is wrong whenever the $p_{ij}$ are positive and $p_{12} \ne 1/2$. Yes: the balances are 0 and 1, and Lemma 5.2 demands two that are at least 2 apart.`)},
	}
}

func twoStates(w *writer) exercise {
	f := kernel.Values{"f1": twoSteps([]int{0, 1, 0}, []int{0, 0, 0}), "f2": twoSteps([]int{0, 0, 1}, []int{0, 0, 1})}
	w.let("f1", polynomial(f["f1"]))
	w.let("f2", polynomial(f["f2"]))
	w.let("identity", w.confirm("p12*f1", "p21*f2", f))
	return exercise{
		w.p(`Watch two copies of a two-state chain for two steps. Output 1 if they go $1 \to 2 \to 1$ and $1 \to 1 \to 1$. Output 2 if both go $1 \to 1 \to 2$.
			Otherwise give up. Show that the outputs are in the right proportion. Why does this not contradict Theorem 5.1?`),
		blocks{w.p(`$f_1 = @f1$ and $f_2 = @f2$, so $@identity$. That is (5.4), since $w_1 = p_{21}$ and $w_2 = p_{12}$. The two records have balances 0 and 2,
			as far apart as Lemma 5.2 demands, and two copies are just enough to allow it.`)},
	}
}

func exercises(w *writer, d demo) blocks {
	var body blocks
	second, third := countingTrees, bottleneck
	if w.n == 2 { // which has one tree, and nothing to factor
		second, third = lookOnce, oneCopy
	}
	for i, e := range []exercise{byHand(w, d), second(w), third(w), oneTrajectory(w), twoStates(w)} {
		question := append(report.Strong(fmt.Sprintf("%d. ", i+1)), e.question.(report.Paragraph)...)
		body = append(body, report.Paragraph(question), report.Fold{Summary: report.Words(fmt.Sprint("Answer to ", i+1)), Body: e.answer, Kind: report.Answer})
	}
	return body
}
