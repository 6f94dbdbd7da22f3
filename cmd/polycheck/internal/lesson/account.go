package lesson

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// An account is all that there is to say about one step. Explain prints it
// whole; the lesson sets its parts around the pictures.
type account struct {
	terms     []string // the entries of the notation that it relies on
	statement blocks
	need      string // why the step is there
	idea      string
	example   blocks // the objects of the proof, at this N
	proof     report.Proof
	after     blocks
	breaks    string // what goes wrong without a hypothesis
	names     string // what the kernel's own names mean, in the list of its claims
}

// A topic is a step's subject, in a few words, and the means of writing it up.
type topic struct {
	about string
	short string // its name on the map
	write func(*writer) account
}

func topics() map[string]topic {
	return map[string]topic{
		"matrix-tree":   {"a sum over trees is a determinant", "Matrix-tree", matrixTree},
		"tree-theorem":  {"the stationary law is a ratio of sums over trees", "Tree theorem", treeTheorem},
		"factorisation": {"polynomials factor in one way only", "Factorisation", uniqueFactorisation},
		"prop-A.1":      {"equal values make equal polynomials", "Prop. A.1", propositionA1},
		"lemma-A.2":     {"the tree polynomial does not factor", "Lemma A.2", lemmaA2},
		"eq-5.4":        {"a sampler gives an equation", "(5.4)", equation54},
		"eq-5.5":        {"exits and entries nearly balance", "(5.5)", inequality55},
		"eq-5.9":        {"the tree polynomial divides the sampler's", "(5.9)", equation59},
		"eq-5.10":       {"a trajectory's chance in three letters", "(5.10)", equation510},
		"eq-5.12":       {"the trees towards 1, in three letters", "(5.12)", equation512},
		"eq-5.13":       {"the trees towards 2, in three letters", "(5.13)", equation513},
		"lemma-5.2":     {"divisibility forces counts of transitions", "Lemma 5.2", lemma52},
		"lemma-5.3":     {"the counts cannot balance", "Lemma 5.3", lemma53},
		"thm-5.1":       {"fewer than N copies are too few", "Theorem 5.1", theorem51},
		"short-proof":   {"two lightest trees give the contradiction", "Short proof", shortProof},
		"thm-6.1":       {"different chains never suffice", "Theorem 6.1", theorem61},
		"remark-6.2":    {"reversibility rescues neither one copy nor different chains", "Remark 6.2", remark62},
		"remark-4.6":    {"dependent copies never suffice", "Remark 4.6", remark46},
		"thm-4.2":       {"N copies suffice if state 1 leads everywhere", "Theorem 4.2", theorem42},
		"thm-4.4":       {"N copies always suffice", "Theorem 4.4", theorem44},
		"two-copies":    {"reversibility brings the copies down to two", "Two copies", twoCopies},
	}
}

// notation is what a reader who begins at any one step needs to be told.
func notation(term string) string {
	return map[string]string{
		"p": `The chain has states $1, \dots, N$, and steps from $i$ to $j$ with probability $p_{ij}$. Its stationary law is $\pi$.
			A *hold* is a step from a state to itself; a *move* is any other.`,
		"w": `A *tree towards* $r$ gives every state but the root $r$ one arrow, so that all paths end at $r$.
			Its term is the product of the $p_{ij}$ of its arrows, and $w_r$ is the sum of these terms.`,
		"sampler": `A *sampler* watches $M$ independent copies of an unknown chain, and with positive probability stops and outputs a state.
			It is *exact* if the output has law $\pi$, and *interruptible* if that is still so given the time at which it stops.`,
		"x": `A *record* $x$ is what a sampler has seen: one trajectory for each copy, all from state 1. Its probability is $P(x)$.`,
		"f": `$f_l$ is the chance that a sampler stops at its earliest possible time and outputs $l$. It is the sum of $\phi_l(x) P(x)$
			over a set $X_l$ of records, with weights $\phi_l(x) > 0$.`,
		"n": `$n_{1+}(x)$ counts the *exits* from state 1 in a record $x$, and $n_{+1}(x)$ the *entries* into it, over all copies.
			Their difference is the *balance* $d(x)$.`,
		"abc": `In *three letters*, every move out of state 1 has probability $\alpha$, every move into it $\beta$, and every other move $\gamma$.`,
	}[term]
}

// A look is how a status is shown and what it means.
type look struct {
	mark    string
	tone    report.Tone
	meaning string
}

func lookOf(s kernel.Status) look {
	switch s {
	case kernel.Proved:
		return look{`\checkmark`, report.Green, "Decided exactly at this number of states, for every chain and every running time."}
	case kernel.Exhausted:
		return look{`\le`, report.Blue, "True in every case up to a stated bound. Beyond it, the written proof must be trusted."}
	case kernel.Cited:
		return look{`\dagger`, report.Orange, "Taken on trust from a published source."}
	default:
		return look{`\times`, report.Red, "False, or resting on something false."}
	}
}

func (w *writer) badge(s kernel.Status) report.Text {
	return report.Badge(w.math(lookOf(s).mark), s.String(), lookOf(s).tone)
}

// stated puts a statement in a box, with the status that this run gave it.
func (w *writer) stated(id, title string, statement blocks) report.Block {
	v := w.run.Verdict(id)
	look, scope := lookOf(v.Status()), ""
	switch {
	case v.Status() == kernel.Proved:
		scope = fmt.Sprintf(" for %d states", w.n)
	case v.Step().Bound != "":
		scope = " up to " + v.Step().Bound
	}
	badge := report.Badge(w.math(look.mark), v.Status().String()+scope, look.tone)
	return report.Box{ID: statementID(id), Tone: report.Blue, Title: append(report.Words(title+" "), badge...), Body: statement}
}

// mostFindings is how many of a step's claims are listed.
const mostFindings = 8

func findings(v kernel.Verdict) report.List {
	var list report.List
	for i, finding := range v.Findings() {
		if i == mostFindings {
			return append(list, report.Values{"more": report.Int(len(v.Findings()) - i)}.Text("and @more more"))
		}
		text := finding.Text
		if system, ok := finding.Claim.(kernel.Infeasible); ok && v.Status().Holds() {
			text = fmt.Sprintf("%d linear facts about the counts add up to a contradiction", len(usedRows(system)))
		}
		list = append(list, report.Words(text))
	}
	return list
}

// checked reports what the kernel did for a step, in the kernel's own words.
func (w *writer) checked(id, names string) blocks {
	v := w.run.Verdict(id)
	step := v.Step()
	line := func(lead, rest string) report.Block {
		return report.Paragraph(append(w.text(lead+" "), report.Words(rest)...))
	}
	if v.Status() == kernel.Cited {
		return blocks{line("The program checks nothing here at $N = @N$. The statement is taken from", step.Source+".")}
	}
	list := findings(v)
	for _, part := range v.Parts() {
		list = append(list, append(report.Code(part.Step().ID), report.Words(": "+part.Step().Statement)...))
	}
	body := blocks{line("At $N = @N$, in exact arithmetic:", step.Method+"."), list}
	if names != "" {
		body = append(body, w.p(names))
	}
	if step.Bound != "" {
		body = append(body, line("The computation stops at", step.Bound+"."))
	}
	body = append(body, w.p("The program checks these claims. The reasoning that leads from them to the statement is prose, and is yours to check."))
	var weaker report.Text
	for _, used := range v.RestsOn() {
		weaker = slices.Concat(weaker, report.Words(map[bool]string{true: "It also rests on ", false: ", "}[weaker == nil]),
			report.Link(used, used), report.Words(" ("+w.run.Verdict(used).Status().String()+")"))
	}
	if weaker != nil {
		body = append(body, report.Paragraph(append(weaker, report.Words(".")...)))
	}
	return body
}
