package lesson

// What each letter means. Within a step a letter has one meaning, and on the page
// it links to it.

import (
	"strings"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
)

// A definition gives the meaning of some letters, which are written as the page shows them.
type definition struct {
	letters string
	meaning string
}

func (d definition) name() string { return strings.Fields(d.letters)[0] }

// commonSymbols are what a reader who begins at any one step may need to be told.
// An account asks for one by its first letter.
func commonSymbols() []definition {
	return []definition{
		{"p N π", `The chain has states $1, \dots, N$, and steps from $i$ to $j$ with probability $p_{ij}$. Its stationary law is $\pi$.
			A *hold* is a step from a state to itself; a *move* is any other.`},
		{"w", `A *tree towards* $r$ gives every state but the root $r$ one arrow, so that all paths end at $r$.
			Its term is the product of the $p_{ij}$ of its arrows, $w_r$ is the sum of these terms, and $w$ is the sum of the $w_r$.`},
		{"M", `A *sampler* watches $M$ independent copies of an unknown chain, and with positive probability stops and outputs a state.
			It is *exact* if the output has law $\pi$, and *interruptible* if that is still so given the time at which it stops.`},
		{"x P", `A *record* $x$ is what a sampler has seen: one trajectory for each copy, all from state 1. Its probability is $P(x)$. A second record is called $x'$.`},
		{"f ϕ X", `$f_l$ is the chance that a sampler stops at its earliest possible time and outputs $l$. It is the sum of $\phi_l(x) P(x)$
			over the set $X_l$ of records on which it can do so, where $\phi_l(x) > 0$ is the chance that it does.
			With no index, $f$ is the factor that they all share, by [(5.9)](#eq-5.9).`},
		{"n d", `$n_{1+}(x)$ counts the *exits* from state 1 in a record $x$, and $n_{+1}(x)$ the *entries* into it, over all copies.
			Exits less entries is the *balance* $d(x)$.`},
		{"α β γ", `In *three letters*, every move out of state 1 has probability $\alpha$, every move into it $\beta$, and every other move $\gamma$.`},
	}
}

// ownSymbols are those of one step or chapter. They hide a common meaning.
func (w *writer) ownSymbols(id string) []definition {
	if w.n == 2 && id == "lemma-A.2" {
		return nil
	}
	sifted := definition{"X", `$X_l$ holds the records for output $l$, and $X_l'$ those of them with the fewest exits.`}
	twice := definition{"X", sifted.meaning + w.ifTwo(" With 2 states, $X_1''$ is just $X_1'$.", ` $X_1''$ holds those of $X_1'$ with the fewest moves $\gamma$.`)}
	least := definition{"m", `$m_l(\alpha)$ is the fewest exits of a record in $X_l$, and $m_l(\beta)$ the fewest entries of one in $X_l'$.`}
	slowing := definition{"ρ", `A chain is *slowed* by $\rho$ when the probability of each move is multiplied by $\rho$.`}
	window := definition{"c T", `A window that begins with every copy in state 1 gives a tree $T$ with probability $c$ times its term.`}
	return map[string][]definition{
		"matrix-tree": {
			{"L", `$L$ is the chain's *Laplacian*, the matrix of the statement, and $L_r$ is $L$ without row $r$ and column $r$.`},
			{"e", `The row $e_i$ has 1 in the column of state $i$ and 0 elsewhere. State $r$ has no column, so $e_r = 0$.`}},
		"factorisation": {{"q a b c", `$a$, $b$ and $c$ are any polynomials, and $q$ is an irreducible one.`}, {"u v", `$u$ and $v$ are variables.`}},
		"eq-5.4":        {{"k t", `$k$ is the earliest time at which the sampler can stop, and $t$ is the chance that it stops then.`}},
		"prop-A.1": {
			{"F", `$F$ is the polynomial that is supposed to vanish on the region.`},
			{"z", `$z$ is the one variable that a round of the induction removes.`},
			{"Q R", `$Q$ and $R$ are the quotient and the remainder on dividing by $z$. They are the two polynomials on the right of the paper's (A.1).`},
			{"G", `In the example, $G$ is the polynomial that a round begins with.`}},
		"lemma-A.2": {
			{"y l", `$y_l$ is what is left of $w_1$ when only the states $2, \dots, l - 1$ may step to the root.`},
			{"ω", `$\omega_2$ is the sum of the trees towards 2 on all the states but 1.`},
			{"g h", `$g$ and $h$ are polynomials: most often, the two factors of one that is supposed to split.`}},
		"eq-5.9": {{"a b c", `$a$, $b$ and $c$ are whole numbers, in a comparison.`}},
		"eq-5.10": {{"n H", `A record has $n_{1+}$ moves out of state 1, $n_{+1}$ moves into it, ` +
			w.ifTwo("", "$n_{++}$ other moves, ") + "$n_{11}$ holds at 1, and $H$ holds elsewhere."}},
		"lemma-5.2": {twice, least,
			{"g v", `$g_l$, $v_l$ and $g$ are the *lowest parts* in $\alpha$ of $f_l$, $w_l$ and $f$: divide by as high a power of $\alpha$ as you can, and then set $\alpha = 0$.`},
			{"h", `$h_1$ is $g_1$ divided by as high a power of $\beta$ as will go.`},
			{"H r", `In (5.14), $H(x)$ counts the holds away from state 1, and $r$ is some polynomial.`}},
		"lemma-5.3":  {sifted, least},
		"thm-6.1":    {slowing, {"y", `$y$ is the last chain's trajectory in a record.`}},
		"remark-6.2": {slowing},
		"thm-4.2":    {window, {"τ", `$\tau$ is the time at which the sampler stops.`}},
		"thm-4.4":    {window, {"a b", `With 2 states, a copy from state 1 is there after its first wait with chance $a$, and a later wait takes it from 1 to 2 with chance $b$.`}},
		"two-copies": {{"s u", `Every such chain can be written $p_{ij} = s_{ij} u_j$ for $i \ne j$, where $s_{ij} = s_{ji}$ and $u$ is in proportion to $\pi$.`}},
		leastCopiesID: {
			{"s v", `Take a state $v$ out of the graph. A *sink* of what is left is a set of states that can all reach each other, and that no move leaves. There are $s_v$ sinks.`},
			{"c", `$c_v = 2 - s_v$ is what the state $v$ costs in copies.`},
			{"d", `For a tree, a record or any other product of moves, $d_v$ is its exits from $v$ less its entries into $v$.`},
			{"g", `$g_l$ is the part of $f_l$ that has the lowest degree, and $g$ is the quotient $g_l / w_l$.`}},
	}[id]
}

func (d definition) id(owner string) string { return "def-" + owner + "-" + d.name() }

// common stands for the owner of the common symbols.
const common = "all"

// enter gives letters the meanings that they have in a step, until the next call.
func (w *writer) enter(id string) {
	w.targets = map[string]string{}
	add := func(owner string, definitions []definition) {
		for _, d := range definitions {
			for letter := range strings.FieldsSeq(d.letters) {
				w.targets[letter] = d.id(owner)
			}
		}
	}
	add(common, commonSymbols())
	add(id, w.ownSymbols(id))
}

// defined sets definitions where their links expect them. The caller must not fold them away.
func (w *writer) defined(owner string, definitions []definition) (list report.Definitions) {
	for _, d := range definitions {
		list = append(list, report.Definition{ID: d.id(owner), Text: w.linked(d.meaning)})
	}
	return list
}

// symbolsOf introduces the symbols of the step that was last entered, if it has any.
func (w *writer) symbolsOf(id string) blocks {
	if w.ownSymbols(id) == nil {
		return nil
	}
	return blocks{report.Paragraph(report.Strong("Symbols")), w.defined(id, w.ownSymbols(id))}
}

func glossary(w *writer) blocks {
	return blocks{
		w.p("These keep their meaning throughout, unless a step's own list says otherwise. The letters $i$, $j$, $k$, $l$, $m$ and $r$ stand for states."),
		w.defined(common, commonSymbols()),
	}
}
