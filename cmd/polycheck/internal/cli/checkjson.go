package cli

import (
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

type checkJSON struct {
	N      int             `json:"n"`
	Copies int             `json:"copies"`
	Holds  bool            `json:"holds"`
	Steps  []checkStepJSON `json:"steps"`
}

type checkRangeJSON struct {
	Holds bool        `json:"holds"`
	Runs  []checkJSON `json:"runs"`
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
