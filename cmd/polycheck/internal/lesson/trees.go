package lesson

// Trees, and the two classical theorems about them.

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// maxPictured is the most states in a picture of a graph.
const maxPictured = 6

func variable(n, i, j int) poly.Poly { return poly.Var(arbor.Variable(n, i, j)) }

// edges lists the variables of w₁.
func edges(n int) []report.Edge {
	var list []report.Edge
	for i := 1; i < n; i++ {
		for j := range n {
			if i != j {
				list = append(list, report.Edge{From: i, To: j, Name: polynomial(variable(n, i, j))})
			}
		}
	}
	return list
}

// w1 is the expanded polynomial that the kernel checked.
func (w *writer) w1() poly.Poly { return claimOf[kernel.Identity](w, "tree-theorem").Let["w1"] }

// treeBoard draws each term of w₁ as the tree that it stands for.
func (w *writer) treeBoard(id string) report.Board {
	all := edges(w.n)
	board := report.Board{ID: id, Name: w.math("w_1")}
	for term := range w.w1().Terms() {
		tree := report.BoardTree{Term: polynomial(poly.FromTerms([]poly.Term{term}))}
		parent := slices.Repeat([]int{-1}, w.n)
		for _, power := range term.Powers {
			k := slices.IndexFunc(all, func(e report.Edge) bool { return arbor.Variable(w.n, e.From, e.To) == power.Var })
			tree.Edges, parent[all[k].From] = append(tree.Edges, k), all[k].To
		}
		tree.Drawing = smallRing(w.n).arrows(parent, 0)
		board.Trees = append(board.Trees, tree)
	}
	return board
}

// parents writes out a tree that the kernel was given as a function.
func parents(n, root int, tree kernel.Tree) []int {
	parent := make([]int, n)
	for i := range parent {
		if parent[i] = -1; i != root {
			parent[i] = tree(i)
		}
	}
	return parent
}

// product sets a tree's term, without its middle if it is long.
func product(parent []int) report.Math {
	var factors []report.Math
	for i, j := range parent {
		if j >= 0 {
			factors = append(factors, report.Formula(variable(len(parent), i, j).Expr()))
		}
	}
	if len(factors) > 7 {
		factors = slices.Concat(factors[:4], []report.Math{report.Values{}.Math(`\cdots`)}, factors[len(factors)-1:])
	}
	return slices.Concat(factors...)
}

// lassos shows one lasso as a term on each side of the flow equation of state 1.
func lassos(w *writer) report.Figure {
	lasso := []int{1, 2, 0, 2, 3}[:w.n]
	if w.n == 2 {
		lasso[1] = 0
	}
	r, last := mediumRing(w.n), slices.Index(lasso, 0)
	panel := func(root int, label string) report.Panel {
		parent := slices.Clone(lasso)
		parent[root] = -1
		d := r.arrows(parent, root)
		d.Alt += fmt.Sprintf(" and the extra arrow %d→%d", root+1, lasso[root]+1)
		d.Add(r.arrow(root, lasso[root], w.n == 2, report.Line{Tone: report.Orange, Dashed: true, Heavy: true}))
		return report.Panel{Drawing: d, Label: w.linked(label)}
	}
	return report.Figure{
		Panels:  []report.Panel{panel(0, "a term of $w_1 p_{12}$"), panel(last, fmt.Sprintf("a term of $w_%d p_{%[1]d1}$", last+1))},
		Caption: w.text("One lasso, as flow out of state 1 and as flow into it. The dashed arrow is the extra one."),
	}
}

func treeTheorem(w *writer) account {
	w.let("trees", w.math(fmt.Sprintf("@N^{%d}", w.n-2)))
	example := blocks{w.p("There are @trees trees towards each state, too many to write out.")}
	equations := blocks{w.p(`The law $\pi$ is stationary when $\pi_j = \sum_i \pi_i p_{ij}$ for every $j$. Take $\pi_j p_{jj}$ from both sides, and this
		says that the flow into $j$ equals the flow out. If the $w_i$ satisfy these equations, so do the $w_i / w$.
		An irreducible chain has a tree whose term is positive, so $w > 0$; and it has just one stationary law.`)}
	if w.run.Verdict("tree-theorem").Status() == kernel.Proved {
		w.let("w1", polynomial(w.w1()))
		w.let("flow", equation(claimOf[kernel.Identity](w, "tree-theorem")))
		example = blocks{w.p("The trees towards state 1 add up to"), w.display("w_1 = @w1")}
		equations = append(equations, w.p("For $j = 1$ the equation to prove is"), w.display("@flow"))
	}
	return account{
		terms: "p w",
		statement: blocks{w.p("The stationary law of an irreducible chain is in proportion to the sums over trees:"),
			w.display(`\pi_i = \frac{w_i}{w}, \quad w = w_1 + \cdots + w_N.`)},
		need: `A sampler has to be right for every chain at once. To argue about every chain at once we want $\pi$ as a formula in the $p_{ij}$,
			and the trees give one that is made of polynomials.`,
		idea: `Give the root of a tree an arrow too. Now every state has one arrow, and there is exactly one cycle: call that a *lasso*.
			The *flow* along $i \to j$ is $\pi_i p_{ij}$, and in the long run as much flows into a state as out of it. With $w_i$ in place of $\pi_i$, the flow out
			and the flow in turn out to be two ways of listing the same lassos.`,
		example: example,
		proof: report.Proof{
			w.step(`It is enough that $\sum_{i \ne j} w_i p_{ij} = w_j \sum_{k \ne j} p_{jk}$ for every $j$.`, equations...),
			w.step("The right side lists each lasso whose cycle passes through $j$, once.",
				w.p(`A term is a tree towards $j$ with an extra arrow $j \to k$, which closes a cycle through $j$. Removing the arrow that leaves $j$ undoes this.`)),
			w.step("So does the left side.",
				w.p(`A term is a tree towards $i$ with an extra arrow $i \to j$, which again closes a cycle through $j$.
					Removing the arrow by which the cycle enters $j$ undoes this.`)),
		},
		breaks: `If the chain has two separate parts, neither of which it can leave, no state can be reached from all the others. Then every term is 0 and the formula
			reads $0/0$, as it should: there are many stationary laws. The direction of the arrows matters too.
			Trees that point away from the root give other polynomials, and the wrong law.`,
	}
}

func matrixTree(w *writer) account {
	example := blocks{w.p("Here the determinant is too large to expand, which is the reason for having it.")}
	if w.run.Verdict("matrix-tree").Status() == kernel.Proved {
		w.let("minor", polynomial(claimOf[kernel.Identity](w, "matrix-tree").Let["minor1"]))
		example = blocks{w.p(w.ifTwo("With 2 states $L_1$ has one entry, which is the one tree:",
			"When the determinant of $L_1$ is multiplied out, every negative term cancels, and the trees are left:")), w.display(`\det L_1 = @minor`)}
	}
	return account{
		terms: "p w",
		statement: blocks{w.p(`Let the matrix $L$ have $-p_{ij}$ in row $i$ and column $j \ne i$, and on its diagonal whatever makes each row sum to 0.
			Strike out row $r$ and column $r$, and call what is left $L_r$. Then $\det L_r = w_r$.`)},
		need: `There are $N^{N-2}$ trees towards each state, which is a hundred million when $N = 10$.
			A determinant holds them all at once, and row operations can simplify it without looking at any one of them.`,
		idea: `Expand the determinant by letting each state choose one arrow. A choice with a cycle contributes 0,
			and a choice without one is a tree and contributes its term.`,
		example: example,
		proof: report.Proof{
			w.step("The determinant is a sum over all ways to give each state but $r$ one arrow.",
				w.p(`Row $i$ is $\sum_j p_{ij} (e_i - e_j)$. A determinant is linear in each row.
					So each choice contributes the product of its $p_{ij}$, times the determinant whose rows are its $e_i - e_j$.`)),
			w.step("If the arrows contain a cycle, that determinant is 0.", w.p("The rows that belong to the cycle add up to zero.")),
			w.step("If they form a tree, it is 1.",
				w.p("List the states in order of their distance from the root. The matrix is then triangular, with ones on the diagonal.")),
		},
		breaks: `The rows must sum to 0, not the columns. Filling the diagonal from the columns counts the trees that point away from $r$.`,
		names:  "Here `minor1` is $\\det L_1$, and so on.",
	}
}
