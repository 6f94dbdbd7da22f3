package proofs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// The limits of [Check]. Replaying Lemma A.2 takes time in proportion to N³.
const (
	MinN      = 2
	MaxN      = 2000
	MaxCopies = 1_000_000
)

// ErrOptions reports options that [Check] cannot follow.
var ErrOptions = errors.New("cannot check")

// Options says what to check.
type Options struct {
	N      int
	Copies int // M; 0 means N−1, the most that Theorem 5.1 rules out

	// Only, if not empty, limits the report to these steps or parts. What they
	// use is still checked, and is reported if it does not hold.
	Only []string
	// Claims replaces the right side of "eq-5.12" or "eq-5.13" by a formula in
	// alpha, beta, gamma and N.
	Claims map[string]poly.Expr
	// AsPrinted adds the paper's own wording where it has a slip.
	AsPrinted bool
	// Progress hears the id of each step as it begins.
	Progress job.Progress
}

// A Report holds the verdicts of one run.
type Report struct {
	N, Copies int
	Steps     []kernel.Verdict // those asked for, each after what it uses
	all       []kernel.Verdict
	claims    map[string]poly.Expr
}

// Holds reports whether every step holds, and any printed wording that was tried.
func (r *Report) Holds() bool {
	return len(r.Steps) > 0 && len(r.Failed()) == 0 && !slices.ContainsFunc(r.Steps, func(v kernel.Verdict) bool { return !v.Status().Holds() })
}

// Failed lists the steps that failed, and the parts that tried the printed wording and failed.
func (r *Report) Failed() (ids []string) {
	for _, v := range r.Steps {
		if v.Status() == kernel.Failed {
			ids = append(ids, v.Step().ID)
		}
		for _, part := range v.Parts() {
			if part.Step().Aside && part.Status() == kernel.Failed {
				ids = append(ids, part.Step().ID)
			}
		}
	}
	return ids
}

// Verdict returns the verdict on a step or a part that was run, asked for or
// not. For any other id it is the zero verdict.
func (r *Report) Verdict(id string) kernel.Verdict {
	for _, v := range r.all {
		for _, candidate := range append(v.Parts(), v) {
			if candidate.Step().ID == id {
				return candidate
			}
		}
	}
	return kernel.Verdict{}
}

// Coq names the statements of package coq that prove a step for every N. There are
// none for a part, nor for a step whose formula was replaced by a claim.
func (r *Report) Coq(id string) []string {
	result, _ := Lookup(id)
	if _, claimed := r.claims[id]; claimed || result.ID != id {
		return nil
	}
	return result.Coq
}

// Best returns the verdict that reaches a step's statement with least taken on
// trust. That is its own, except that the short proof of Theorem 5.1, if it was
// run and holds, does without unique factorisation.
func (r *Report) Best(id string) kernel.Verdict {
	if short := r.Verdict("short-proof"); id == "thm-5.1" && short.Status().Holds() {
		return short
	}
	return r.Verdict(id)
}

// Check builds the steps at opts.N and has the kernel judge them. A false step
// is in the report; it is not an error.
func Check(ctx context.Context, opts Options) (*Report, error) {
	s, err := newSetting(ctx, opts)
	if err != nil {
		return nil, err
	}
	asked, err := opts.asked()
	if err != nil {
		return nil, err
	}
	plan := withDependencies(asked)
	report := &Report{N: s.n, Copies: s.copies, claims: opts.Claims}
	var ledger kernel.Ledger
	for done, result := range plan {
		opts.Progress.Report(int64(done), int64(len(plan)), result.ID)
		step, err := result.step(ctx, s)
		if err != nil {
			return nil, err
		}
		verdict, err := ledger.Judge(ctx, step)
		if err != nil {
			return nil, err
		}
		report.all = append(report.all, verdict)
		if slices.Contains(asked, result.ID) || !verdict.Status().Holds() {
			report.Steps = append(report.Steps, verdict)
		}
	}
	return report, nil
}

// asked returns the ids of the steps to report. A part stands for its step.
func (opts Options) asked() ([]string, error) {
	var ids []string
	for _, result := range Results() {
		ids = append(ids, result.ID)
	}
	if len(opts.Only) == 0 {
		return ids, nil
	}
	asked := slices.Collect(maps.Keys(opts.Claims))
	for _, id := range opts.Only {
		result, ok := Lookup(id)
		if !ok {
			return nil, fmt.Errorf("%w: there is no step %q; the steps are %s", ErrOptions, id, strings.Join(ids, ", "))
		}
		if !opts.AsPrinted && slices.ContainsFunc(Slips(), func(slip Slip) bool { return slip.Step == id }) {
			return nil, job.Advise("%w: %s is the paper's own wording, which is tried only with %v", ErrOptions, id, job.Option{Name: "AsPrinted"})
		}
		asked = append(asked, result.ID)
	}
	return asked, nil
}

// withDependencies returns the given results and all that they use, in order.
func withDependencies(ids []string) []Result {
	needed := slices.Clone(ids)
	var plan []Result
	for _, result := range slices.Backward(Results()) {
		if slices.Contains(needed, result.ID) {
			plan, needed = append(plan, result), append(needed, result.Uses...)
		}
	}
	slices.Reverse(plan)
	return plan
}
