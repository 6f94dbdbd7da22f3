package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// checkText writes a report for a person.
type checkText struct {
	out                io.Writer
	report             *proofs.Report
	verbose, asPrinted bool
	whole              bool // every step is reported
}

// The columns of a step's line.
const (
	checkColumns = "%-9s  %-13s  "
	checkIndent  = 9 + 2 + 13 + 2
)

const checkNotation = "A sampler only watches copies of a chain with unknown transition probabilities p_ij. " +
	"It is exact if its output has the stationary law pi, and interruptible if the output is also independent of when it stops. " +
	"From (5.10) to Lemma 5.3, a move out of state 1 has chance alpha, a move into it beta, and any other move gamma. " +
	"Each step names the Coq theorem that proves it for every N."

// paragraph writes text after a lead, with later lines indented as far as hang.
func (t checkText) paragraph(lead string, hang int, text string) {
	const tie = "\u00a0" // keeps a relation with its sides
	text = strings.NewReplacer(" = ", tie+"="+tie, " ≥ ", tie+"≥"+tie, " ≤ ", tie+"≤"+tie).Replace(text)
	fmt.Fprintln(t.out, strings.ReplaceAll(words.Wrap(lead, text, hang, width()), tie, " "))
}

// detail writes a line that belongs to the row above.
func (t checkText) detail(text string) {
	t.paragraph(strings.Repeat(" ", checkIndent)+"- ", checkIndent+2, text)
}

func (t checkText) write() {
	fmt.Fprintf(t.out, "Crank and Fill's proofs at N = %d, against %s\n", t.report.N, words.Count(t.report.Copies, "copy", "copies"))
	t.result()
	if t.whole {
		fmt.Fprintln(t.out)
		t.paragraph("", 0, checkNotation)
		t.paragraph("", 0, "--verbose shows what was computed, and polycheck explain ID N teaches a step.")
	}
	for _, section := range proofs.Sections() {
		title := "\n" + string(section) + "\n"
		for _, v := range t.report.Steps {
			if result, _ := proofs.Lookup(v.Step().ID); result.Section == section {
				fmt.Fprint(t.out, title)
				t.step(v, result.ID)
				title = ""
			}
		}
	}
	if t.asPrinted {
		t.slips()
	}
	if len(t.report.Failed()) == 0 {
		t.trust()
	}
}

// result says what holds and what failed.
func (t checkText) result() {
	fmt.Fprintln(t.out)
	for _, v := range t.report.Steps {
		result, _ := proofs.Lookup(v.Step().ID)
		if id := result.ID; v.Status().Holds() && (id == "thm-5.1" || id == "thm-6.1") {
			scope := fmt.Sprint("at N = ", t.report.N)
			if id == "thm-5.1" && t.report.Copies < t.report.N-1 {
				scope += " for up to " + words.Count(t.report.Copies, "copy", "copies")
			}
			best, route := t.report.Best(id), ""
			if best.Step().ID != id {
				route = " (by the short proof)"
			}
			t.paragraph("", 2, fmt.Sprintf("%s holds %s, given %s%s:", result.Title, scope, strings.Join(best.RestsOn(), ", "), route))
			t.paragraph("  ", 2, v.Step().Statement+".")
		}
	}
	t.paragraph("", 2, checkTally(t.report)+".")
	expected := slices.DeleteFunc(t.report.Failed(), func(id string) bool { return id != "lemma-5.3" && id != "short-proof" })
	if t.report.Copies >= t.report.N && len(expected) > 0 {
		t.paragraph("", 2, "With N copies or more there is a sampler, Algorithm 4.3, so "+strings.Join(expected, " and ")+" must fail.")
	}
}

// checkTally names what failed or, if nothing did, counts the steps by status.
func checkTally(report *proofs.Report) string {
	var steps, wording, said []string
	for _, id := range report.Failed() {
		if report.Verdict(id).Step().Aside {
			wording = append(wording, id)
		} else {
			steps = append(steps, id)
		}
	}
	if len(steps) > 0 {
		said = append(said, "FAILED: "+strings.Join(steps, ", "))
	}
	if len(wording) > 0 {
		said = append(said, "FAILED: the printed wording at "+strings.Join(wording, ", ")+". No step rests on that wording")
	}
	if len(said) > 0 {
		return strings.Join(said, ". ")
	}
	counts := map[kernel.Status]int{}
	for _, v := range report.Steps {
		counts[v.Status()]++
	}
	for _, status := range []kernel.Status{kernel.Proved, kernel.Exhausted, kernel.Cited} {
		if counts[status] > 0 {
			said = append(said, fmt.Sprint(counts[status], " ", status))
		}
	}
	return "No step failed: " + strings.Join(said, ", ")
}

func (t checkText) step(v kernel.Verdict, label string) {
	step, status := v.Step(), v.Status().String()
	if v.Status() == kernel.Failed {
		status = strings.ToUpper(status)
	}
	statement := step.Statement
	if step.Aside {
		statement = "the printed wording: " + statement
	}
	t.paragraph(fmt.Sprintf(checkColumns, status, label), checkIndent, statement)
	switch {
	case v.Status() == kernel.Blocked && len(step.Uses) > 0 && label == step.ID:
		broken := slices.DeleteFunc(slices.Clone(step.Uses), func(id string) bool { return t.report.Verdict(id).Status().Holds() })
		t.detail("needs " + strings.Join(broken, ", "))
		return
	case v.Status().Holds() && step.Method != "" && (t.verbose || !t.whole):
		t.detail(step.Method)
	}
	if names := t.report.Coq(step.ID); len(names) > 0 && v.Status().Holds() {
		t.detail("Coq: " + strings.Join(names, ", "))
	}
	for _, part := range v.Parts() {
		if t.verbose || part.Status() == kernel.Failed {
			t.step(part, "  "+strings.TrimPrefix(part.Step().ID, step.ID))
		}
	}
	for _, finding := range v.Findings() {
		if finding.Counterexample != "" {
			t.detail("but " + finding.Counterexample)
		} else if t.verbose {
			t.detail("checked: " + finding.Text)
		}
	}
	if t.verbose && step.Prose != "" {
		t.detail("in prose: " + step.Prose)
	}
}

func (t checkText) slips() {
	fmt.Fprintln(t.out, "\nThe slips in the text, none of which harms a theorem once it is mended:")
	for _, slip := range proofs.Slips() {
		text := fmt.Sprintf("%s. Printed: %s. Right: %s", slip.Place, slip.Printed, slip.Right)
		if slip.Step == "" {
			text += " (not computed)"
		}
		t.paragraph("  ", 4, text+".")
	}
}

// trust lists what the run did not decide, and which of it Coq proves.
func (t checkText) trust() {
	var ids []string
	for _, v := range t.report.Steps {
		if ids = append(ids, v.RestsOn()...); v.Status() != kernel.Proved {
			ids = append(ids, v.Step().ID)
		}
	}
	fmt.Fprintln(t.out, "\nTaken on trust in this run")
	for _, result := range proofs.Results() {
		if !slices.Contains(ids, result.ID) {
			continue
		}
		step := t.report.Verdict(result.ID).Step()
		gap, cover := " beyond "+step.Bound, "not needed in Coq"
		if step.Source != "" {
			gap = ", from " + step.Source
		}
		if len(result.Coq) > 0 {
			cover = "proved in Coq for every N"
		}
		t.paragraph("  ", 4, result.ID+gap+": "+cover)
	}
	t.paragraph("  ", 4, "the prose from each step's claims to its statement (--verbose shows both): not needed in Coq")
	t.paragraph("", 2, checkReplay)
}

const checkReplay = "Coq was not run. To replay its proofs: polycheck check all"
