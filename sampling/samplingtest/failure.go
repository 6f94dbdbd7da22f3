package samplingtest

import (
	"errors"
	"fmt"
	"strings"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/sampling/audit"
)

// A Failure is a chain and a start on which a sampler did not pass. No chain that was
// tried with fewer states refuted it.
type Failure struct {
	Name   string
	Chain  *chain.Chain
	Start  []int         // nil for an active sampler
	Time   int           // the first at which it is biased, or 0
	Report *audit.Report // nil if the audit gave an error
	Err    error         // ErrBiased, ErrInexact, ErrUndecided, or the audit's error
}

func (f *Failure) Unwrap() error { return f.Err }

// Error gives the case as Go code, so its states count from 0.
func (f *Failure) Error() string {
	head, details := f.describe()
	lines := []string{head, fmt.Sprintf("chain: %#v", f.Chain)}
	if f.Start != nil {
		lines = append(lines, fmt.Sprintf("start: %#v", f.Start))
	}
	return strings.Join(append(lines, details...), "\n  ")
}

func (f *Failure) describe() (head string, details []string) {
	head = fmt.Sprint(f.Name, " ", f.Err)
	switch r := f.Report; {
	case r == nil:
		return fmt.Sprint(f.Name, ": ", f.Err), nil
	case errors.Is(f.Err, ErrBiased):
		for _, o := range r.Bias.Outcomes {
			if o.Got.Cmp(o.Want) != 0 {
				details = append(details, outcome(o, ""))
			}
		}
		return fmt.Sprintf("%s when it stops at time %d", head, f.Time), details
	case r.Excess != nil:
		return head, []string{outcome(*r.Excess, "at least ")}
	case errors.Is(f.Err, ErrInexact):
		return head + ": a run may never stop", nil
	}
	seen, advice := "no run stops", "raise Config.Horizon"
	if len(f.Report.Law) > 0 {
		seen = "a run stops with chance " + exact.Format(f.Report.Stopped)
	}
	if limit := f.Report.Limit; errors.Is(limit, audit.ErrCoins) {
		advice = limit.Error()
	} else if limit != nil {
		advice = limit.Error() + ": raise Config.Budget"
	}
	return fmt.Sprintf("%s: %s by time %d", head, seen, f.Report.Reached), []string{advice}
}

func outcome(o audit.Outcome, bound string) string {
	what := fmt.Sprint("state ", o.State)
	if o.Tree != nil {
		what = fmt.Sprint("tree ", o.Tree)
	}
	return fmt.Sprintf("%s has chance %s%s, and should have %s", what, bound, exact.Format(o.Got), exact.Format(o.Want))
}
