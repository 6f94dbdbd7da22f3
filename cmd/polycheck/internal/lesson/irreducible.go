package lesson

// Lemma A.2: the paper's double induction, and two shorter proofs.

import (
	"fmt"
	"math/big"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// witnesses returns the kernel's proofs of non-divisibility for n states: two for
// y₄, then one for each later yₗ.
func (w *writer) witnesses(n int) []kernel.NotDivides {
	var list []kernel.NotDivides
	for c := range claimsOf[kernel.NotDivides](w.run.Verdict("lemma-A.2")) {
		if c.Of.States.Hi == n {
			list = append(list, c)
		}
	}
	return list
}

func treesName(t kernel.Trees) report.Math { return polynomial(poly.Var(t.Name)) }

// variables sets the variables of a block of edges into one state.
func variables(n int, b kernel.Block) report.Math {
	var names []report.Math
	for i := b.From.Lo; i < b.From.Hi; i++ {
		if i < b.From.Lo+2 || i >= b.From.Hi-1 || b.From.Hi-b.From.Lo <= 4 {
			names = append(names, polynomial(variable(n, i, b.To.Lo)))
		} else if i == b.From.Lo+2 {
			names = append(names, report.Values{}.Math(`\cdots`))
		}
	}
	return report.Join(names, "=")
}

// letWitness names the parts of a witness: @divisor, @of, @zero and @survivor.
func (w *writer) letWitness(c kernel.NotDivides) {
	n := c.Of.States.Hi
	w.let("divisor", treesName(c.Divisor))
	w.let("of", treesName(c.Of))
	w.let("zero", variables(n, c.Zero))
	w.let("survivor", product(parents(n, c.Of.Root, c.Tree)))
}

// whyNot says why the witness's divisor dies while its tree lives.
func (w *writer) whyNot(c kernel.NotDivides) report.Block {
	w.letWitness(c)
	dies := "Any multiple of $@divisor$ becomes 0"
	switch {
	case c.Divisor.Root != c.Of.Root:
		dies = "No arrow can now enter state 2, so $@divisor$ has no tree left"
	case c.Divisor.States == c.Of.States:
		dies = "In $@divisor$ no arrow can now enter state 1, so it has no tree left"
	}
	return w.p("Set $@zero = 0$. " + dies + ". But $@of$ keeps the tree $@survivor$.")
}

// notDivides is the step of the proof for one witness.
func (w *writer) notDivides(c kernel.NotDivides) report.Step {
	why := w.whyNot(c)
	return w.step("$@divisor$ does not divide $@of$.", why)
}

// expandedYs shows the polynomials that the kernel expanded.
func expandedYs(w *writer) blocks {
	factored := claimOf[kernel.Identity](w, "lemma-A.2/expanded")
	w.let("factored", equation(factored))
	w.let("omega", polynomial(factored.Let["omega2"]))
	shown := blocks{w.display(`\omega_2 = @omega`), w.display("@factored")}
	states := 2
	for c := range claimsOf[kernel.Irreducible](w.run.Verdict("lemma-A.2/expanded")) {
		w.let("name", polynomial(poly.Var(c.Name)))
		w.let("y", polynomial(c.Of))
		shown, states = append(shown, w.display("@name = @y")), states+1
	}
	w.let("states", report.Int(states))
	return append(blocks{w.p(`With @states states the polynomials are these, and the last of them is $w_1$:`)}, shown...)
}

// mostRounds is how many rounds of the inner induction are written out.
const mostRounds = 4

func doubleInduction(w *writer) report.Proof {
	all := w.witnesses(w.n)
	base := blocks{w.p("By steps 2 and 3, it is enough to rule out the two factors of $y_3$."), report.Proof{w.notDivides(all[0]), w.notDivides(all[1])}}
	later := blocks{w.p(`By induction on $l$, the only irreducible factor of $y_{l-1}$ is itself, so by step 3 it is enough that it does not divide $y_l$.
		Switch off all the edges into the root that $y_{l-1}$ has. That kills it, while $y_l$ still has the edge from $l - 1$.`)}
	var rounds report.Proof
	for k, c := range all[2:] {
		switch last := len(all) - 3; {
		case k < mostRounds-1 || k == last:
			rounds = append(rounds, w.notDivides(c))
		case k == mostRounds-1:
			rounds = append(rounds, w.step("And so on, up to the last:"))
		}
	}
	if rounds == nil {
		later = append(later, w.p("With @N states there is no such $l$, and this step is not needed."))
	} else {
		later = append(later, rounds)
	}
	return report.Proof{
		w.step("With 2 states, $w_1 = p_{21}$ is irreducible. Now let $N \\ge 3$, and assume the lemma for $N - 1$ states."),
		w.step(`$y_3 = p_{21} \omega_2$, and both factors are irreducible.`,
			w.p(`In $y_3$ the only edge into the root is $2 \to 1$. So a tree is that edge together with a tree towards 2 on the states $2, \dots, N$.
				The sum of these smaller trees is $\omega_2$. It is $w_1$ for $N - 1$ states under other names, so it is irreducible by assumption.`)),
		w.step("If $l \\ge 4$ and $y_l$ factors, then some irreducible factor of $y_{l-1}$ divides it.", report.Proof{
			w.step("One of the two factors, say $h$, is free of the newest variable $p_{l-1,1}$.",
				w.p("A tree uses an edge at most once, so $y_l$ has degree 1 in that variable. Degrees add when polynomials multiply.")),
			w.step("$h$ divides $y_{l-1}$ as well.", w.p("Setting the newest variable to 0 turns $y_l$ into $y_{l-1}$, and leaves $h$ as it was.")),
			w.step("$h$ is not a constant, so it has an irreducible factor, which divides both."),
		}),
		w.step("$y_4$ is irreducible.", base...),
		w.step(`$y_l$ is irreducible for $5 \le l \le N + 1$.`, later...),
		w.step("$w_1 = y_{N+1}$, so the lemma holds for $N$ states."),
	}
}

func lemmaA2(w *writer) account {
	a := account{
		terms:     "p w M x f",
		statement: blocks{w.p("The polynomial $w_1$ is irreducible over the complex numbers: it is not a product of two polynomials of lower degree.")},
		need: `A sampler gives us $w_2 f_1 = w_1 f_2$, and we want to conclude that $w_1$ divides $f_1$. If $w_1$ could be split, part of it might hide in $w_2$.
			So we must show that $w_1$ cannot be split: that it is *irreducible*.`,
		idea: `Switch off all the edges into the root but $2 \to 1$, and then switch them on again one at a time. Write $y_l$ for what is left of $w_1$ when only the
			states $2, \dots, l - 1$ may step to the root. In $y_3$ every tree squeezes through one edge, and that bottleneck makes it factor. The next edge opens a way
			round, and from then on nothing factors. One trick does all the work: to show that $g$ does not divide $h$, switch off edges until $g$ is 0 and $h$ is not.`,
		where: "The induction and the pairs are checked at $N = @N$, and the expansion at the size named below.",
		breaks: `Some edges can be spared, as $y_4$ shows, but take away the wrong ones and the sum factors, as $y_3$ does. It can also factor if edges
			share a variable: once we [keep only three letters](#eq-5.12), $w_1$ falls apart completely. So we must divide first, and simplify afterwards.`,
	}
	if w.n == 2 {
		a.idea = "With 2 states there is one tree, and nothing to split. This is the start of the paper's induction; `polycheck explain lemma-A.2 4` shows the rest."
		a.proof = report.Proof{w.step("$w_1 = p_{21}$ has degree 1, so it is not a product of two polynomials of lower degree.")}
		a.where = "Checked at $N = @N$, except for the expansion, whose size is named below."
		a.breaks = "With more states a sum over trees can factor, if some edges are missing or share a variable. With one edge, nothing can go wrong."
		return a
	}
	a.example, a.proof = expandedYs(w), doubleInduction(w)
	a.after = blocks{
		report.Section{ID: "cycle", Title: w.text("A shorter proof, by a cycle"), Body: byCycle(w)},
		report.Section{ID: "pairs", Title: w.text("A third proof, by pairs"), Body: byPairs(w)},
	}
	return a
}

// crossedTrees draws a tree with 2→3, a tree with 3→2, and the map that takes one arrow
// from each. Under each is the value of w₁ when its arrows are 1 and all other edges 0.
func crossedTrees(w *writer) report.Figure {
	n := min(w.n, MaxN)
	sum, err := arbor.Complete(n).Expand(w.ctx, 0)
	w.ok(err)
	w.let("states", report.Int(n))
	figure := report.Figure{Caption: w.linked("On @states states, with row 2 in $g$ and row 3 in $h$. The arrows shown are set to 1, and all other edges to 0.")}
	for k, arrows := range [][]int{{-1, 2, 0}, {-1, 0, 1}, {-1, 2, 1}} {
		parent, point := append(arrows, make([]int, n-len(arrows))...), map[string]*big.Rat{}
		for _, e := range edges(n) {
			point[arbor.Variable(n, e.From, e.To)] = big.NewRat(map[bool]int64{true: 1}[parent[e.From] == e.To], 1)
		}
		value, err := sum.Eval(point)
		if !w.ok(err) {
			break
		}
		w.let("value", report.Rat(value))
		name := []string{"the first tree", "the second", "the mixture"}[k]
		figure.Panels = append(figure.Panels, report.Panel{Drawing: mediumRing(n).arrows(parent, 0), Label: w.linked(name + ", $w_1 = @value$")})
	}
	return figure
}

func byCycle(w *writer) blocks {
	return blocks{w.own(), w.p(`This proof needs no induction, and works over any field. If the sum split, each factor could choose its arrows without regard to the other.
		But then they could choose a cycle.`), crossedTrees(w), report.Proof{
		w.step("Suppose that $w_1 = g h$, with neither a constant. Then each *row*, the edges out of one state, lies wholly in $g$ or wholly in $h$.",
			w.p(`Every term of $w_1$ has exactly one variable from each row but the root's. Degrees in a row's variables add when polynomials multiply,
				so one factor has degree 1 in them, and the other has degree 0.`)),
		w.step(`Let row $i$ lie in $g$ and row $j$ in $h$. Take a first tree with the arrow $i \to j$, and a second with $j \to i$.`,
			w.p("In each, let every other state point straight at the root.")),
		w.step("Mix them: take the first tree's arrows in the rows of $g$, and the second's in the rows of $h$. Set those edges to 1 and all others to 0. Then $g h$ is not 0.",
			w.p("At the first tree alone $w_1$ is 1, so $g$ is not 0 there, and $g$ sees only its own rows. Likewise $h$ is not 0 at the second.")),
		w.step(`But $w_1$ is 0, since the only arrows out of $i$ and $j$ make the cycle $i \to j \to i$, and no tree is left.`),
	}}
}

// chances returns the chances that a uniform tree has the edge i→j, the edge k→l
// and both, from the inverse Laplacian that the kernel checked.
func chances(c kernel.Pairs, i, j, k, l int) (x, y, both *big.Rat) {
	drop := func(a, b, column int) *big.Rat { // G[a][column] − G[b][column]
		d := c.Inverse(a, column)
		if b != c.Root {
			d -= c.Inverse(b, column)
		}
		return big.NewRat(int64(d), int64(c.Scale))
	}
	x, y = drop(i, j, i), drop(k, l, k)
	both = new(big.Rat).Mul(x, y)
	return x, y, both.Sub(both, new(big.Rat).Mul(drop(i, j, k), drop(k, l, i)))
}

func byPairs(w *writer) blocks {
	intro := w.p(`This proof needs only the idea of independence. Pick one of the trees towards 1 uniformly at random,
		and for each edge consider the event that the tree uses it.`)
	pairs := claimOf[kernel.Pairs](w, "lemma-A.2/pairs")
	table := report.Table{Align: "cccc", Head: w.texts("Two edges", "Chance of each", "Product", "Chance of both")}
	for _, e := range [][2]int{{1, 2}, {2, 0}} {
		k, l := pairs.Partner(e[0], e[1])
		x, y, both := chances(pairs, e[0], e[1], k, l)
		table.Rows = append(table.Rows, w.texts(fmt.Sprintf(`$%d \to %d$, $%d \to %d$`, e[0]+1, e[1]+1, k+1, l+1),
			"$"+x.RatString()+"$, $"+y.RatString()+"$", "$"+new(big.Rat).Mul(x, y).RatString()+"$", "$"+both.RatString()+"$"))
	}
	return blocks{w.own(), intro, report.Proof{
		w.step("If $w_1 = g h$, then the edges in $g$ are independent of the edges in $h$.",
			w.p(`Each variable has degree 1 in $w_1$, so it occurs in only one factor. Then each term of $w_1$ is a term of $g$ times a term of $h$, and each
				combination occurs once. Choosing a tree is making two separate choices.`)),
		w.step(`The edge $i \to j$ is not independent of $i \to 1$, and no two edges into the root are independent.`,
			w.p(`Two edges from one state never occur together. For two edges into the root, [the matrix-tree theorem](#matrix-tree) gives a chance of
				$2/N$ for each and $3/N^2$ for both, where independence would give $4/N^2$. With @N states:`), table),
		w.step("So all the edges lie in the same factor, and the other factor is a constant.",
			w.p("The edges into the root all lie in one factor, and each of them brings with it the other edges from its state.")),
	}}
}
