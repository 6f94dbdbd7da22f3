package lesson

// Two things that the paper does not say: why its proof must factor before it
// specialises, and how many copies a chain needs when its zeros are known.

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs/copies"
	"github.com/polycheck/polycheck/proofs/kernel"
)

func factorFirst(w *writer) report.Block {
	opening := w.p(`Three letters make everything simple. Why not use them from the start, and do without Lemma A.2?`)
	body := blocks{w.p(`With 2 states we could, since $\alpha$ and $\beta$ are only new names for $p_{12}$ and $p_{21}$. With more states, $w_1$ and $w_2$
		share a factor in three letters, and the proof would fail.`)}
	if w.n > 2 {
		first, other := record{{0, 1, 0}, {0, 0, 0}}, record{{0, 0, 1}, {0, 0, 1}}
		let := kernel.Values{"w1": w.found("eq-5.12", "w1"), "w2": w.found("eq-5.13", "w2"), "f1": first.chance(w), "f2": other.chance(w)}
		factors := claimOf[kernel.Factors](w, "eq-5.10")
		for name, r := range map[string]record{"f1": first, "f2": other} {
			w.let(name, w.chance(factors, func(c kernel.Counter) report.Math { return report.Int(r.count(c)) }))
		}
		w.let("bracket", w.bound(claimOf[kernel.Identity](w, "lemma-5.2/5.19").Right))
		w.let("odds", w.confirm("alpha*w1", "beta*w2", let))
		w.let("identity", w.confirm("w2*f1", "w1*f2", let))
		body = blocks{
			w.p(`Because for the chains of three letters the theorem is false. There $w_1$ and $w_2$ share the factor $@bracket$, and $@odds$.
				So $\pi$ is in proportion to $(\beta, \alpha, \dots, \alpha)$, and the bracket has cancelled.`),
			w.p(`Two copies can then do the work. Output 1 if they go $1 \to 2 \to 1$ and $1 \to 1 \to 1$, and output $j \ne 1$ if both go $1 \to 1 \to j$. With @N states,`),
			w.display(`f_1 = @f1, \quad f_2 = @f2,`),
			w.p(`so $@identity$, and yet the bracket does not divide $f_1$. The step from (5.4) to (5.9) needs $w_1$ and $w_2$ to share no factor, and Lemma A.2 sees to that
				while every edge has its own variable. That forces all of $w_1$ into $f_1$. Once it is there, it stays there when we put in the three letters.`),
		}
	}
	return report.Section{ID: "factor-first", Title: w.text("Why the proof factors first"), Body: slices.Concat(blocks{w.own(), opening}, body)}
}

const leastCopiesID = "least-copies"

// A shape is a family of graphs, by the moves that it allows.
type shape struct {
	name  string
	least int // states at which it differs from those before it
	has   func(n, i, j int) bool
}

func shapes() []shape {
	return []shape{
		{"every move", 2, func(int, int, int) bool { return true }},
		{"a one-way ring", 3, func(n, i, j int) bool { return j == (i+1)%n }},
		{"a line", 3, func(_, i, j int) bool { return i-j == 1 || j-i == 1 }},
		{"a triangle with a tail", 4, func(_, i, j int) bool { return i-j == 1 || j-i == 1 || i+j == 2 }},
	}
}

// graphCosts draws each shape and counts its copies. A rule with that many is built and verified.
func graphCosts(w *writer) blocks {
	var figure report.Figure
	table := report.Table{Align: "llc", Head: w.texts("Graph", "$c_v$, state by state", "Copies")}
	for _, s := range slices.DeleteFunc(shapes(), func(s shape) bool { return s.least > w.n }) {
		r, targets := mediumRing(w.n), make([][]int, w.n)
		d := r.blank("The moves")
		for i := range w.n {
			for j := range w.n {
				if i != j && s.has(w.n, i, j) {
					targets[i], d.Alt = append(targets[i], j), d.Alt+fmt.Sprintf(" %d→%d", i+1, j+1)
					d.Add(r.arrow(i, j, s.has(w.n, j, i), report.Line{}))
				}
			}
		}
		d.Add(r.states(-1)...)
		count, err := copies.Least(targets)
		if !w.ok(err) {
			return nil
		}
		if rule, err := count.Rule(w.ctx); w.ok(err) {
			w.verified(rule)
		}
		var costs []report.Math
		for _, sinks := range count.Sinks {
			costs = append(costs, report.Int(2-sinks))
		}
		figure.Panels = append(figure.Panels, report.Panel{Drawing: d, Label: report.Words(s.name)})
		table.Rows = append(table.Rows, []report.Text{report.Words(s.name), report.Join(costs, "+").Text(), report.Int(count.Copies).Text()})
	}
	return blocks{figure, table}
}

func leastCopies(w *writer) report.Block {
	w.enter(leastCopiesID)
	examples := blocks{w.p("With 2 states there is one such graph, and each of its states costs 1. Graphs begin to differ with 3 states.")}
	if w.n > 2 {
		examples = append(graphCosts(w), w.p(`Taking an inner state out of a line leaves two sinks, so only the ends cost anything: a birth–death chain needs two copies, however long it is.
			For each of these graphs the program built a rule with that many copies, and checked it. That no fewer will do is argued below.`))
	}
	return w.section(leastCopiesID, "When some moves are ruled out", blocks{
		w.p(`Theorem 5.1 is about a sampler that knows nothing but $N$. Often we know more: a queue, for instance, grows or shrinks by one at a time. Does that save copies?`),
		report.Box{Tone: report.Blue, Title: append(report.Words("The least number of copies "), w.ownBadge()...), Body: blocks{
			w.p(`Fix a graph on $N \ge 2$ states, in which each can reach every other. Suppose the sampler knows that the positive $p_{ij}$ are just the holds and the moves of the graph,
				and that its copies start in state 1. The least number of copies with which it can be exact and interruptible is`),
			w.display(`\sum_v (2 - s_v),`),
			w.p("where $s_v$ is the number of sinks that are left when the state $v$ is taken out.")}},
	}, w.formalFold("support_theorem"), w.symbolsOf(leastCopiesID), examples, blocks{
		w.p("For a graph of your own, `polycheck copies FILE` does the count."),
		report.Fold{Summary: w.text("The argument"), Body: blocks{leastCopiesProof(w)}},
	})
}

func leastCopiesProof(w *writer) report.Proof {
	return report.Proof{
		w.step("Over all the trees of the graph, with any root, the greatest $d_v$ is $c_v$.",
			w.p(`A tree leaves $v$ at most once, and each sink that does not hold the root must send an arrow into $v$. For a tree with one exit and just $s_v - 1$ entries,
				put the root in a sink, send $v$ along a path to it, and send every other state towards a sink without passing $v$.`)),
		w.step("No fewer copies are enough.", report.Proof{
			w.step("$g_l = w_l g$ for one polynomial $g$.", w.p(`All trees have the same degree, so the $g_l$ obey [(5.4)](#eq-5.4) as the $f_l$ do, and $g_l / w_l$ is the same for every $l$.
				In lowest terms, its denominator divides every $w_l$. But $w_l$ is free of the moves out of $l$, so that denominator is a constant.`)),
			w.step(`Each term of $g$ has $d_1 \le M - c_1$, and $d_v \le -c_v$ at every other state.`,
				w.p(`Each term of a $g_l$ is the moves of a record. The copies start in state 1, so it has $d_1 \le M$, and $d_v \le 0$ elsewhere.
					The greatest $d_v$ in a product is the sum of the greatest in its factors, and step 1 gives that of the $w_l$.`)),
			w.step(`So $M \ge \sum_v c_v$.`, w.p("Every move is one exit and one entry, so the $d_v$ of a term add up to 0.")),
		}),
		w.step("That many are enough.", report.Proof{
			w.step(`Fix some spare moves: for each $v \ne 1$, a path from 1 to $v$ if $c_v = 1$, and $-c_v$ paths from $v$ to 1 if $c_v < 0$.`),
			w.step(`Any tree's arrows, with the spare moves, can be shared out into $\sum_v c_v$ walks from state 1.`,
				w.p(`By step 1, no state but 1 is left more often than it is entered, and the tree joins all the states.
					So the moves can be strung together as in an Euler tour, with $c_v - d_v$ walks ending at $v$, where $d_v$ is the tree's.`)),
			w.step("On seeing those walks, output the tree's root.",
				w.p(`Pad all the walks to one length with holds at 1. The record's probability is then the tree's term, times a factor that is the same for every tree.
					Different trees give different records, so the output has law $\pi$.`)),
		}),
	}
}
