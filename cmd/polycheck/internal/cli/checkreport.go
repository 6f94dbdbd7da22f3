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

type checkJSON struct {
	N      int             `json:"n"`
	Copies int             `json:"copies"`
	Holds  bool            `json:"holds"`
	Steps  []checkStepJSON `json:"steps"`
}

type checkStepJSON struct {
	ID             string   `json:"id"`
	Status         string   `json:"status"`
	Statement      string   `json:"statement"`
	Uses           []string `json:"uses"`
	RestsOn        []string `json:"rests_on"`
	Coq            []string `json:"coq,omitempty"`
	Method         string   `json:"method,omitempty"`
	Claims         []string `json:"claims,omitempty"`
	Inference      string   `json:"inference,omitempty"`
	Bound          string   `json:"bound,omitempty"`
	Source         string   `json:"source,omitempty"`
	Counterexample string   `json:"counterexample,omitempty"`
}

// checkDocument lists each step, followed by its parts.
func checkDocument(report *proofs.Report) checkJSON {
	doc := checkJSON{N: report.N, Copies: report.Copies, Holds: report.Holds()}
	for _, whole := range report.Steps {
		for _, v := range append([]kernel.Verdict{whole}, whole.Parts()...) {
			step := v.Step()
			entry := checkStepJSON{
				ID: step.ID, Status: v.Status().String(), Statement: step.Statement,
				Uses: append([]string{}, step.Uses...), RestsOn: v.RestsOn(), Coq: report.Coq(step.ID),
				Inference: step.Prose, Bound: step.Bound, Source: step.Source,
				Counterexample: v.Counterexample(),
			}
			if v.Status().Holds() { // the method tells what was found
				entry.Method = step.Method
			}
			for _, finding := range v.Findings() {
				entry.Claims = append(entry.Claims, finding.Text)
			}
			doc.Steps = append(doc.Steps, entry)
		}
	}
	return doc
}

// checkText writes a report for a person.
type checkText struct {
	out                io.Writer
	report             *proofs.Report
	verbose, asPrinted bool
	whole              bool // every step is reported
}

// The columns of a step's line, and the width of the page.
const (
	checkColumns = "%-9s  %-13s  "
	checkWidth   = 100
)

const checkNotation = `A sampler only watches copies of a chain with unknown transition probabilities p_ij. It is exact if its
output has the stationary law pi, and interruptible if the output is also independent of when it stops. From (5.10) to
Lemma 5.3, a move out of state 1 has chance alpha, a move into it beta, and any other move gamma. For the notation and the
argument of any step: polycheck explain ID N.`

// paragraph writes text after a lead, with later lines indented as far as hang.
func (t checkText) paragraph(lead string, hang int, text string) {
	fmt.Fprintln(t.out, words.Wrap(lead, text, hang, checkWidth))
}

// row writes text in the third column.
func (t checkText) row(status, id, text string) {
	t.paragraph(fmt.Sprintf(checkColumns, status, id), len(fmt.Sprintf(checkColumns, "", "")), text)
}

// detail writes a line that belongs to the row above.
func (t checkText) detail(label, text string) {
	lead := fmt.Sprintf(checkColumns+"  ", "", "")
	t.paragraph(lead+label, len(lead)+2, text)
}

func (t checkText) write() {
	fmt.Fprintf(t.out, "Crank and Fill's proofs at N = %d, against %s\n\n", t.report.N, words.Count(t.report.Copies, "copy", "copies"))
	if t.whole {
		t.paragraph("", 0, strings.ReplaceAll(checkNotation, "\n", " "))
		fmt.Fprintln(t.out)
	}
	for _, v := range t.report.Steps {
		t.step(v, v.Step().ID)
	}
	fmt.Fprintln(t.out)
	if t.asPrinted {
		t.slips()
	}
	t.conclusion()
}

func (t checkText) step(v kernel.Verdict, label string) {
	step, status := v.Step(), v.Status().String()
	if v.Status() == kernel.Failed {
		status = strings.ToUpper(status)
	}
	t.row(status, label, step.Statement)
	if failed := slices.IndexFunc(v.Parts(), func(part kernel.Verdict) bool { return part.Status() == kernel.Failed }); failed >= 0 && v.Parts()[failed].Step().Aside {
		t.detail("", "what fails is the wording of its proof:")
	}
	switch {
	case v.Status() == kernel.Blocked && len(step.Uses) > 0 && label == step.ID:
		broken := slices.DeleteFunc(slices.Clone(step.Uses), func(id string) bool { return t.report.Verdict(id).Status().Holds() })
		t.detail("needs ", strings.Join(broken, ", "))
		return
	case v.Status().Holds() && step.Method != "":
		t.detail("", step.Method)
	}
	if names := t.report.Coq(step.ID); v.Status().Holds() && len(names) > 0 {
		t.detail("for every N, in Coq: ", strings.Join(names, ", "))
	}
	for _, part := range v.Parts() {
		if t.verbose || part.Status() == kernel.Failed {
			t.step(part, "  "+strings.TrimPrefix(part.Step().ID, step.ID))
		}
	}
	for _, finding := range v.Findings() {
		if finding.Counterexample != "" {
			t.detail("but ", finding.Counterexample)
		} else if t.verbose {
			t.detail("checked: ", finding.Text)
		}
	}
	if t.verbose && step.Prose != "" {
		t.detail("in prose: ", step.Prose)
	}
}

func (t checkText) slips() {
	fmt.Fprintln(t.out, "The slips in the text, none of which harms a theorem once it is mended:")
	for _, slip := range proofs.Slips() {
		text := fmt.Sprintf("%s. Printed: %s. Right: %s", slip.Place, slip.Printed, slip.Right)
		if slip.Step == "" {
			text += " (not computed)"
		}
		t.paragraph("  ", 4, text+".")
	}
	fmt.Fprintln(t.out)
}

// conclusion says whether the theorems hold, and what was taken on trust.
func (t checkText) conclusion() {
	var failed, trusted []string
	for _, v := range t.report.Steps {
		id := v.Step().ID
		if v.Status() == kernel.Failed {
			failed = append(failed, id)
		}
		if !v.Status().Holds() {
			continue
		}
		trusted = append(trusted, v.RestsOn()...)
		if v.Status() != kernel.Proved {
			trusted = append(trusted, id)
		}
		if result, _ := proofs.Lookup(id); id == "thm-5.1" || id == "thm-6.1" {
			scope := fmt.Sprint("at N = ", t.report.N)
			if id == "thm-5.1" && t.report.Copies < t.report.N-1 {
				scope += " for up to " + words.Count(t.report.Copies, "copy", "copies")
			}
			best, route := t.report.Best(id), ""
			if best.Step().ID != id {
				route = " (by the short proof)"
			}
			t.paragraph("", 2, fmt.Sprintf("%s holds %s, given %s%s.", result.Title, scope, strings.Join(best.RestsOn(), ", "), route))
		}
	}
	if len(failed) > 0 {
		t.paragraph("", 2, "FAILED: "+strings.Join(failed, ", ")+".")
		expected := slices.DeleteFunc(failed, func(id string) bool { return id != "lemma-5.3" && id != "short-proof" })
		if t.report.Copies >= t.report.N && len(expected) > 0 {
			t.paragraph("", 2, "With N copies or more there is a sampler, Algorithm 4.3, so "+strings.Join(expected, " and ")+" must fail.")
		}
		return
	}
	t.trust(trusted)
}

// trust lists what the run did not decide, and which of it Coq proves.
func (t checkText) trust(ids []string) {
	fmt.Fprintln(t.out, "No step failed. Taken on trust in this run:")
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
	fmt.Fprintln(t.out, "Coq was not run. To replay its proofs: polycheck check all")
}
