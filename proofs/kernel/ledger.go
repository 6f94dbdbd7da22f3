package kernel

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrMalformed reports a step that cannot be judged as it is written.
var ErrMalformed = errors.New("malformed step")

// A Ledger judges steps in order and remembers the verdicts. The zero value is
// an empty ledger.
type Ledger struct{ verdicts map[string]Verdict }

// Judge checks a step whose Uses are already in the ledger. A false claim is a
// verdict, not an error.
func (l *Ledger) Judge(ctx context.Context, step Step) (Verdict, error) {
	if _, again := l.verdicts[step.ID]; again {
		return Verdict{}, fmt.Errorf("%w: %s is judged twice", ErrMalformed, step.ID)
	}
	inherited := &scope{ctx: ctx, names: Values{}, defined: Values{}}
	var restsOn []string
	blocked := false
	for _, id := range step.Uses {
		used, ok := l.verdicts[id]
		if !ok {
			return Verdict{}, fmt.Errorf("%w: %s uses %s, which has no verdict", ErrMalformed, step.ID, id)
		}
		blocked = blocked || !used.status.Holds()
		restsOn = append(restsOn, used.restsOn...)
		if used.status != Proved {
			restsOn = append(restsOn, id)
		}
		if err := inherited.defineAll(used.defined); err != nil {
			return Verdict{}, err
		}
	}
	slices.Sort(restsOn)
	v, err := judge(inherited, step, slices.Compact(restsOn), blocked)
	if err != nil {
		return Verdict{}, fmt.Errorf("%s: %w", step.ID, err)
	}
	if l.verdicts == nil {
		l.verdicts = map[string]Verdict{}
	}
	l.verdicts[step.ID] = v
	return v, nil
}

func judge(outer *scope, step Step, restsOn []string, blocked bool) (Verdict, error) {
	if len(step.Claims) == 0 && step.Source == "" && !slices.ContainsFunc(step.Parts, func(part Step) bool { return !part.Aside }) {
		return Verdict{}, fmt.Errorf("%w: it has neither a claim nor a source", ErrMalformed)
	}
	s, err := outer.inner(step.Let) // only what a claim establishes is passed on
	if err != nil {
		return Verdict{}, err
	}

	v := Verdict{step: step, status: Proved, restsOn: restsOn, defined: s.defined}
	switch {
	case blocked:
		v.status = Blocked
	case step.Source != "":
		v.status = Cited
	case step.Bound != "":
		v.status = Exhausted
	}
	for _, part := range step.Parts {
		pv, err := judge(s, part, restsOn, blocked)
		if err == nil && !part.Aside {
			err = s.defineAll(pv.defined)
		}
		if err != nil {
			return Verdict{}, err
		}
		if v.parts = append(v.parts, pv); !part.Aside {
			v.status, blocked = min(v.status, pv.status), blocked || !pv.status.Holds()
		}
	}
	for _, claim := range step.Claims {
		if !v.status.Holds() {
			break
		}
		err := s.check(claim)
		why, isFalse := errors.AsType[falsehood](err)
		if err != nil && !isFalse {
			return Verdict{}, err
		}
		v.findings = append(v.findings, Finding{claim, claim.describe(s), string(why)})
		if isFalse {
			v.status = Failed
		} else if _, bounded := claim.(Determines); bounded {
			v.status = min(v.status, Exhausted)
		}
	}
	return v, nil
}
