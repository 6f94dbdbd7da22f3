package lesson

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// An account is all that there is to say about one step. Explain prints it
// whole; the lesson sets its parts around the pictures.
type account struct {
	terms     string // the common symbols that it relies on, each by its first letter
	statement blocks
	need      string // why the step is there
	idea      string
	example   blocks // the objects of the proof, at this N
	late      bool   // its own symbols are left to the end of the example, which gives them a meaning
	proof     report.Proof
	after     blocks
	breaks    string // what goes wrong without a hypothesis
	where     string // at how many states its claims are checked, if not all at N
	names     string // what the kernel's own names mean, in the list of its claims
	partNames string // the same, in the claims of its parts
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
		"short-proof":   {"two lightest trees contradict (5.4)", "Short proof", shortProof},
		"thm-6.1":       {"different chains never suffice", "Theorem 6.1", theorem61},
		"remark-6.2":    {"reversibility rescues neither one copy nor different chains", "Remark 6.2", remark62},
		"remark-4.6":    {"dependent copies never suffice", "Remark 4.6", remark46},
		"thm-4.2":       {"N copies suffice if state 1 leads everywhere", "Theorem 4.2", theorem42},
		"thm-4.4":       {"N copies always suffice", "Theorem 4.4", theorem44},
		"two-copies":    {"a reversible chain needs two copies", "Two copies", twoCopies},
	}
}

// account writes a step up. Its symbols keep their meanings until another is entered.
func (w *writer) account(id string) account {
	w.enter(id)
	return topics()[id].write(w)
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
		return look{`\le`, report.Blue, "True in every case up to a stated bound. Beyond it there are the written proof and the one in Coq."}
	case kernel.Cited:
		return look{`\dagger`, report.Orange, "Taken on trust, in this run, from a published source."}
	default:
		return look{`\times`, report.Red, "False, or resting on something false."}
	}
}

func (w *writer) badge(s kernel.Status) report.Text {
	return report.Badge(w.math(lookOf(s).mark), s.String(), lookOf(s).tone)
}

// scopedBadge is a step's status, with the bound if it has one.
func (w *writer) scopedBadge(id, ifProved string) report.Text {
	v := w.run.Verdict(id)
	look, scope := lookOf(v.Status()), ""
	switch {
	case v.Status() == kernel.Proved:
		scope = ifProved
	case v.Step().Bound != "":
		scope = " up to " + v.Step().Bound
	}
	return report.Badge(w.math(look.mark), v.Status().String()+scope, look.tone)
}

// ownBadge marks what is not Crank and Fill's.
func (w *writer) ownBadge() report.Text {
	return report.Badge(w.math("+"), "polycheck’s own, not in the paper", report.Grey)
}

func (w *writer) own() report.Block { return report.Paragraph(w.ownBadge()) }

// marks are a step's badges.
func (w *writer) marks(result proofs.Result, ifProved string) report.Text {
	marks := w.scopedBadge(result.ID, ifProved)
	if result.Section == proofs.Own {
		marks = slices.Concat(marks, report.Words(" "), w.ownBadge())
	}
	return marks
}

// stated puts a statement in a box, with the status that this run gave it, above its statement in Coq.
func (w *writer) stated(result proofs.Result, statement blocks) blocks {
	title := append(report.Words(result.Title+" "), w.marks(result, fmt.Sprintf(" for %d states", w.n))...)
	return append(blocks{report.Box{ID: statementID(result.ID), Tone: report.Blue, Title: title, Body: statement}}, w.formalFold(w.inCoq(result.ID)...)...)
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

// checked reports what the kernel did for a step and where, in the kernel's own words.
func (w *writer) checked(id string, a account) blocks {
	v := w.run.Verdict(id)
	step := v.Step()
	line := func(lead, rest string) report.Block {
		return report.Paragraph(append(w.linked(lead+" "), report.Words(rest)...))
	}
	if v.Status() == kernel.Cited {
		return blocks{line(cmp.Or(a.where, "The program checks nothing here at $N = @N$.")+" This run takes the statement from", step.Source+".")}
	}
	list := findings(v)
	for _, part := range v.Parts() {
		list = append(list, append(report.Code(part.Step().ID), report.Words(": "+part.Step().Statement)...))
	}
	body := blocks{line(cmp.Or(a.where, "Checked at $N = @N$.")+" In exact arithmetic:", step.Method+"."), list}
	if a.names != "" {
		body = append(body, w.p(a.names))
	}
	body = append(body, w.p("The run checks these claims and no more. The reasoning from them to the statement is prose. The statement in Coq has a proof of its own, for every $N$."))
	return append(body, w.restsOn(id)...)
}

// restsOn names what a step takes from those that are not proved, by its best route.
func (w *writer) restsOn(id string) blocks {
	best, lead := w.run.Best(id), "This run’s verdict also rests on "
	if best.Step().ID != id {
		lead = "The short proof passed too, and it needs no factoring. By that route, this run’s verdict rests on "
	}
	var weaker report.Text
	for _, used := range best.RestsOn() {
		weaker = slices.Concat(weaker, report.Words(lead), report.Link(used, used), report.Words(" ("+w.run.Verdict(used).Status().String()+")"))
		lead = ", "
	}
	if weaker == nil {
		return nil
	}
	return blocks{report.Paragraph(append(weaker, report.Words(".")...))}
}
