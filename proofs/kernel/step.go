package kernel

import "github.com/polycheck/polycheck/poly"

// A Step is one result of a proof, with what is needed to check it.
type Step struct {
	ID        string   // "lemma-A.2", or "lemma-A.2/base" for a part
	Statement string   // what holds, in a line
	Method    string   // what is computed, in a line
	Prose     string   // the inference from the claims to the statement
	Uses      []string // steps judged earlier; a part shares its parent's

	// Bound, if set, says how far claims that cover only some cases reach.
	Bound string
	// Source, if set, is where the statement is taken from on trust.
	Source string
	// Aside marks a part on which nothing rests: its status and its names stay its own.
	Aside bool

	Let    Values // names for this step's formulas, and its parts'
	Parts  []Step // judged in order before Claims, which see what they define
	Claims []Claim
}

// Values gives polynomials names for use in formulas.
type Values map[string]poly.Poly

// A Status says how a verdict was reached. Larger is stronger.
type Status int

// The statuses, from weakest to strongest.
const (
	NotRun    Status = iota
	Failed           // false, or its witness does not show it
	Blocked          // uses a step that failed
	Cited            // taken on trust
	Exhausted        // true in every case up to a stated bound
	Proved           // decided exactly, for every horizon and every chain
)

func (s Status) String() string {
	return [...]string{"not run", "failed", "blocked", "cited", "exhausted", "proved"}[s]
}

// Holds reports whether later steps may rely on a step of this status.
func (s Status) Holds() bool { return s > Blocked }

// A Finding is the kernel's own account of a claim that it checked.
type Finding struct {
	Claim          Claim
	Text           string // the claim in words
	Counterexample string // empty if the claim holds
}

// A Verdict is the kernel's judgement of a step. Only [Ledger.Judge] makes one;
// the zero value means "not run".
type Verdict struct {
	step     Step
	status   Status
	restsOn  []string
	parts    []Verdict
	findings []Finding
	defined  Values
}

// Step returns what was judged.
func (v Verdict) Step() Step { return v.step }

// Status covers the step's own claims and parts, not what it inherits.
func (v Verdict) Status() Status { return v.status }

// RestsOn lists the steps weaker than proved that this one uses, directly or not.
func (v Verdict) RestsOn() []string { return append([]string{}, v.restsOn...) }

// Parts returns the verdicts on the step's parts.
func (v Verdict) Parts() []Verdict { return append([]Verdict{}, v.parts...) }

// Findings returns the claims checked, in order, up to the first false one.
func (v Verdict) Findings() []Finding { return append([]Finding{}, v.findings...) }

// Value returns what a claim of the step, or of a part, defined name to be.
func (v Verdict) Value(name string) (poly.Poly, bool) {
	value, ok := v.defined[name]
	return value, ok
}

// Counterexample says why the step failed, or is empty.
func (v Verdict) Counterexample() string {
	for _, part := range v.parts {
		if why := part.Counterexample(); why != "" && !part.step.Aside {
			return why
		}
	}
	if len(v.findings) == 0 {
		return ""
	}
	return v.findings[len(v.findings)-1].Counterexample
}
