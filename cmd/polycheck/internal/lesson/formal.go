package lesson

// The statements that are proved in Coq for every N, as package coq holds them.

import (
	"fmt"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs/coq"
)

// coqKey is enough of Coq's notation to set a statement beside its words.
const coqKey = "To read Coq: `A -> B -> C` is “if A and B, then C”, `~` is “not”, `'I_N` is the set of states, " +
	"`R` is an ordered field, such as the reals, and `%N` marks arithmetic of whole numbers. " +
	"A sampler `phi` watches `M` copies for `k` steps from the state `s`, which we call 1. " +
	"In `proofs/coq`, `Statement.v` opens with a full key. Coq was not run to write this: `polycheck check all` replays its proofs."

// inCoq names a step's statements, and any definition without which they would say little.
func (w *writer) inCoq(id string) []string {
	if id == "lemma-5.2" {
		return append([]string{"eqs_5_14_16_18"}, w.run.Coq(id)...)
	}
	return w.run.Coq(id)
}

// formal sets each statement under its own comment.
func (w *writer) formal(names ...string) (body blocks) {
	for _, name := range names {
		d, ok := coq.Lookup(name)
		if !ok {
			w.ok(fmt.Errorf("no Coq statement is named %s", name))
		}
		body = append(body, report.Paragraph(report.Words(fmt.Sprintf("%s (%s, line %d)", d.Comment, d.File, d.Line))), report.Listing(d.Text))
	}
	return body
}

// formalFold goes under a statement's box.
func (w *writer) formalFold(names ...string) blocks {
	if names == nil {
		return nil
	}
	return blocks{report.Fold{Summary: w.text("As it is proved in Coq, for any number of states"), Body: w.formal(names...)}}
}
