package lesson

import (
	"context"
	"fmt"
	"iter"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

type blocks = []report.Block

// A writer turns one run of the proofs into prose. Like a buffered writer it
// keeps the first error and carries on, so that the prose is not interrupted.
type writer struct {
	ctx      context.Context
	n        int
	run      *proofs.Report
	values   report.Values             // what the prose may name, as @name
	targets  map[string]string         // for each letter, the ID of its definition
	numbered map[string]report.Display // the equations written so far, by the paper's numbers
	err      error
}

func newWriter(ctx context.Context, opts proofs.Options) (*writer, error) {
	run, err := proofs.Check(ctx, opts)
	if err != nil {
		return nil, err
	}
	w := &writer{ctx: ctx, n: run.N, run: run, values: report.Values{}, numbered: map[string]report.Display{}}
	for _, v := range run.Steps {
		w.demand(v)
	}
	w.enter(common)
	w.let("N", report.Int(run.N))
	w.let("M", report.Int(run.Copies))
	w.let("copies", counted(run.Copies, "copy", "copies"))
	return w, w.err
}

// ok records an error, and reports whether there has been none.
func (w *writer) ok(err error) bool {
	if w.err == nil {
		w.err = err
	}
	return w.err == nil
}

// demand refuses to teach a step that does not hold.
func (w *writer) demand(v kernel.Verdict) {
	if !v.Status().Holds() {
		w.ok(fmt.Errorf("%w: %s is %s: %s", ErrFalse, v.Step().ID, v.Status(), v.Counterexample()))
	}
}

// rerun checks the proofs again with other options. Its steps may fail.
func (w *writer) rerun(opts proofs.Options) *proofs.Report {
	run, err := proofs.Check(w.ctx, opts)
	if !w.ok(err) {
		return w.run
	}
	return run
}

// confirm has the kernel check an identity that the lesson adds to the proofs,
// and returns it for display.
func (w *writer) confirm(left, right string, let kernel.Values) report.Math {
	claim := kernel.Identity{Left: w.parse(left), Right: w.parse(right), Let: let}
	v, err := new(kernel.Ledger).Judge(w.ctx, kernel.Step{ID: left + " = " + right, Claims: []kernel.Claim{claim}})
	if w.ok(err) {
		w.demand(v)
	}
	return equation(claim)
}

func (w *writer) parse(text string) poly.Expr {
	e, err := poly.ParseExpr(text)
	w.ok(err)
	return e
}

func (w *writer) expand(e poly.Expr, let kernel.Values) poly.Poly {
	p, err := e.Expand(w.ctx, let)
	w.ok(err)
	return p
}

// ifTwo chooses the words for 2 states, at which much of the argument has nothing to do.
func (w *writer) ifTwo(two, more string) string {
	if w.n == 2 {
		return two
	}
	return more
}

func (w *writer) let(name string, value report.Math) { w.values[name] = value }

func (w *writer) text(markup string) report.Text { return w.values.Text(markup) }

func (w *writer) math(notation string) report.Math { return w.values.Math(notation) }

// linked is text in which each symbol leads to its definition. A button has no use for it.
func (w *writer) linked(markup string) report.Text { return w.text(markup).Linked(w.targets) }

func (w *writer) p(markup string) report.Block { return report.Paragraph(w.linked(markup)) }

func (w *writer) display(notation string) report.Block { return w.tagged("", notation) }

func (w *writer) tagged(tag, notation string) report.Block {
	w.numbered[tag] = report.Display{Math: w.math(notation).Linked(w.targets), Tag: tag}
	return w.numbered[tag]
}

func (w *writer) step(claim string, because ...report.Block) report.Step {
	return report.Step{Claim: w.linked(claim), Because: because}
}

func (w *writer) texts(markups ...string) []report.Text {
	texts := make([]report.Text, len(markups))
	for i, markup := range markups {
		texts[i] = w.linked(markup)
	}
	return texts
}

// claimsOf yields a verdict's claims of one kind, those of its parts first.
func claimsOf[Kind kernel.Claim](v kernel.Verdict) iter.Seq[Kind] {
	var visit func(kernel.Claim, func(Kind) bool) bool
	visit = func(c kernel.Claim, yield func(Kind) bool) bool {
		if every, ok := c.(kernel.Every); ok {
			for one := range every.Cases {
				if !visit(one, yield) {
					return false
				}
			}
		}
		claim, ok := c.(Kind)
		return !ok || yield(claim)
	}
	return func(yield func(Kind) bool) {
		for _, part := range append(v.Parts(), v) {
			for _, finding := range part.Findings() {
				if !visit(finding.Claim, yield) {
					return
				}
			}
		}
	}
}

// claimOf returns the first claim of a kind in a step that holds.
func claimOf[Kind kernel.Claim](w *writer, id string) Kind {
	for claim := range claimsOf[Kind](w.run.Verdict(id)) {
		return claim
	}
	panic(fmt.Sprintf("lesson: %s has no claim of type %T", id, *new(Kind)))
}

// found returns what the kernel established a name to be in a step.
func (w *writer) found(id, name string) poly.Poly {
	p, ok := w.run.Verdict(id).Value(name)
	if !ok {
		panic("lesson: " + id + " does not define " + name)
	}
	return p
}
