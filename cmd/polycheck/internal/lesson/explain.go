// Package lesson teaches the proofs: one step at a time with [Explain], or as a
// whole with [Lesson].
//
// The prose is written here, and what it says about a particular N is not: the
// polynomials, witnesses, constants and statuses are read from the claims that
// the kernel has just checked. The few identities that the lesson adds are put
// to the kernel too. There is a file for each part of the argument.
package lesson

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// ErrFalse reports a step that failed its check, and so is not taught.
var ErrFalse = errors.New("a step does not hold")

// Request says what to explain.
type Request struct {
	ID       string // a step, or a part of one
	N        int
	Depth    int // the levels of the proof to keep; 0 keeps all
	Progress job.Progress
}

// An Explanation is a step written up, in one section for each of its headings.
type Explanation struct {
	report.Document
	Status kernel.Status // of the whole step, even if a part was asked for
}

// Explain checks a step at N and writes it up.
func Explain(ctx context.Context, r Request) (Explanation, error) {
	result, ok := proofs.Lookup(r.ID)
	if !ok {
		return Explanation{}, fmt.Errorf("there is no step %q%s", r.ID, alternatives(r.ID))
	}
	only := []string{result.ID}
	if result.ID == "thm-5.1" { // whose best route is the short one
		only = append(only, "short-proof")
	}
	w, err := newWriter(ctx, proofs.Options{N: r.N, Only: only, Progress: r.Progress})
	if err != nil {
		return Explanation{}, err
	}
	doc := w.explain(result, r)
	return Explanation{doc, w.run.Verdict(result.ID).Status()}, w.err
}

func (w *writer) explain(result proofs.Result, r Request) report.Document {
	a := w.account(result.ID)
	if r.Depth > 0 {
		a.proof, a.after = a.proof.ToDepth(r.Depth), toDepth(a.after, r.Depth)
	}
	needed := slices.DeleteFunc(commonSymbols(), func(d definition) bool { return !slices.Contains(strings.Fields(a.terms), d.name()) })
	terms := w.defined(common, needed)
	if !a.late {
		terms = append(terms, w.defined(result.ID, w.ownSymbols(result.ID))...)
	}
	at := " at $N = @N$ "
	if w.run.Verdict(result.ID).Status() != kernel.Proved {
		at = ", asked for at $N = @N$ "
	}
	doc := report.Document{
		Title:    result.Title + ": " + About(result.ID),
		Subtitle: slices.Concat(report.Code(result.ID), w.text(at), w.marks(result, "")),
	}
	section := func(id, title string, body ...report.Block) {
		doc.Body = append(doc.Body, report.Section{ID: id, Title: report.Words(title), Body: body})
	}
	if r.ID != result.ID {
		section("part", "The part "+r.ID, w.part(result, a, r.ID)...)
	}
	if terms != nil {
		section("notation", "Notation", terms)
	}
	section("statement", "Statement", a.statement...)
	if names := w.inCoq(result.ID); names != nil {
		section("coq", "As it is proved in Coq, for every N", append(w.formal(names...), w.p(coqKey))...)
	}
	section("need", "Why it is needed", w.p(a.need))
	section("idea", "The idea", w.p(a.idea))
	section("argument", "The argument", a.headedArgument()...)
	section("breaks", "Where it would break", w.p(a.breaks))
	section("checked", "What was checked", w.checked(result.ID, a)...)
	return doc
}

// toDepth cuts the proofs among some blocks, and in their sections.
func toDepth(body blocks, depth int) (cut blocks) {
	for _, block := range body {
		switch b := block.(type) {
		case report.Proof:
			block = b.ToDepth(depth)
		case report.Section:
			b.Body = toDepth(b.Body, depth)
			block = b
		}
		cut = append(cut, block)
	}
	return cut
}

func (a account) argument() blocks {
	return slices.Concat(a.example, a.titledProof(), a.after)
}

// headedArgument is the argument under a heading of its own, which a second
// heading should not follow at once.
func (a account) headedArgument() blocks {
	if a.example == nil {
		return append(blocks{a.proof}, a.after...)
	}
	return a.argument()
}

func (a account) titledProof() blocks {
	return blocks{report.Paragraph(report.Strong("Proof")), a.proof}
}

// part introduces a part of a step, before the whole step is explained.
func (w *writer) part(result proofs.Result, a account, id string) blocks {
	v := w.run.Verdict(id)
	if strings.Contains(id, "/as-printed") {
		v = w.rerun(proofs.Options{N: w.n, Only: []string{id}, AsPrinted: true}).Verdict(id)
	}
	if v.Status() == kernel.NotRun {
		return blocks{w.p("This part has no work to do at $N = @N$. The whole step follows.")}
	}
	var body blocks
	if equation, ok := w.numbered[strings.TrimPrefix(id, result.ID+"/")]; ok {
		body = blocks{equation}
	}
	body = append(body, report.Paragraph(append(report.Words(v.Step().Statement+" "), w.badge(v.Status())...)), findings(v))
	if a.partNames != "" {
		body = append(body, w.p(a.partNames))
	}
	if why := v.Counterexample(); why != "" {
		body = append(body, report.Paragraph(report.Words("That is the paper’s wording, and it is false: "+why+".")))
	} else {
		for system := range claimsOf[kernel.Infeasible](v) {
			body = append(body, certificate(w, result.ID, system))
		}
	}
	return append(body, w.p("The whole step follows."))
}

// alternatives names the ids that a mistaken one may have meant.
func alternatives(id string) string {
	whole, _, _ := strings.Cut(id, "/")
	if result, ok := proofs.Lookup(whole); ok && result.Parts != nil {
		return "; the parts of " + whole + " are " + strings.Join(result.Parts, ", ")
	}
	var ids []string
	for _, result := range proofs.Results() {
		ids = append(ids, result.ID)
	}
	return "; the steps are " + strings.Join(ids, ", ")
}

// About says in a few words what a step is about.
func About(id string) string { return topics()[id].about }

// Steps lists what can be explained. It checks nothing.
func Steps() report.Document {
	table := report.Table{Align: "ll", Head: []report.Text{report.Words("ID"), report.Words("What it says")}}
	for _, result := range proofs.Results() {
		about := About(result.ID)
		if result.Section == proofs.Own {
			about += " (not in the paper)"
		}
		table.Rows = append(table.Rows, []report.Text{report.Code(result.ID), report.Words(about)})
	}
	return report.Document{
		Title:    "The steps of the proofs",
		Subtitle: report.Values{}.Text("Each comes after those that it uses. To read one: `polycheck explain ID [N]`"),
		Body:     blocks{table},
	}
}
