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
	w, err := newWriter(ctx, proofs.Options{N: r.N, Only: []string{result.ID}, Progress: r.Progress})
	if err != nil {
		return Explanation{}, err
	}
	doc := w.explain(result, r)
	return Explanation{doc, w.run.Verdict(result.ID).Status()}, w.err
}

func (w *writer) explain(result proofs.Result, r Request) report.Document {
	topic := topics()[result.ID]
	a := topic.write(w)
	if r.Depth > 0 {
		a.proof = a.proof.ToDepth(r.Depth)
	}
	var terms report.List
	for _, term := range a.terms {
		terms = append(terms, w.text(notation(term)))
	}
	doc := report.Document{
		Title:    result.Title + ": " + topic.about,
		Subtitle: append(report.Code(result.ID), append(w.text(" at $N = @N$ "), w.badge(w.run.Verdict(result.ID).Status())...)...),
	}
	section := func(id, title string, body ...report.Block) {
		doc.Body = append(doc.Body, report.Section{ID: id, Title: report.Words(title), Body: body})
	}
	if r.ID != result.ID {
		section("part", "The part "+r.ID, w.part(result, r.ID)...)
	}
	if terms != nil {
		section("notation", "Notation", terms)
	}
	section("statement", "Statement", a.statement...)
	section("need", "Why it is needed", w.p(a.need))
	section("idea", "The idea", w.p(a.idea))
	section("argument", fmt.Sprintf("The argument, at N = %d", r.N), a.headedArgument()...)
	section("breaks", "Where it would break", w.p(a.breaks))
	section("checked", "What was checked", w.checked(result.ID, a.names)...)
	return doc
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
func (w *writer) part(result proofs.Result, id string) blocks {
	v := w.run.Verdict(id)
	if strings.Contains(id, "/as-printed") {
		v = w.rerun(proofs.Options{N: w.n, Only: []string{id}, AsPrinted: true}).Verdict(id)
	}
	if v.Status() == kernel.NotRun {
		return blocks{w.p("This part has no work to do at $N = @N$. The whole step follows.")}
	}
	body := blocks{report.Paragraph(append(report.Words(v.Step().Statement+" "), w.badge(v.Status())...)), findings(v)}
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
		table.Rows = append(table.Rows, []report.Text{report.Code(result.ID), report.Words(About(result.ID))})
	}
	return report.Document{
		Title:    "The steps of the proofs",
		Subtitle: report.Values{}.Text("Each comes after those that it uses. To read one: `polycheck explain ID [N]`"),
		Body:     blocks{table},
	}
}
