package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/polycheck/polycheck/internal/job"
)

// A Verdict is what a search found out.
type Verdict int

// The verdicts. The zero value claims nothing.
const (
	Undecided Verdict = iota
	Possible
	Impossible
)

// An Answer is a verdict with its evidence.
type Answer struct {
	Problem
	Verdict     Verdict
	Rule        []Stop       // if Possible; all stops have one time, which may be before the horizon
	Certificate *Certificate // if Impossible
	Reason      string       // if Undecided
}

// A Stop says: if the copies have followed Paths, stop with chance Weight and give Output.
type Stop struct {
	Paths  [][]int
	Output int
	Weight *big.Rat
}

// A Certificate shows that a linear system has no solution. Its steps force some
// unknowns to zero, and in its order no others can be the leading terms.
type Certificate struct {
	Monomials int      // the size of the system
	Order     []string // the variables, the most significant first
	Steps     [][]Row  // each a sum of rows in which no live unknown has a negative coefficient
}

// A Row is Times the coefficient of a monomial in w_J·g_I − w_I·g_J.
type Row struct {
	I, J     int
	Monomial []byte // an exponent for each variable, in the certificate's order
	Times    *big.Int
}

// Options adjust a search. The zero value is ready for use.
type Options struct {
	// Budget is the most monomials that a system may have; 0 means MaxMonomials.
	Budget int
	// Progress hears often of the system under way, and its monomials so far.
	Progress job.Progress

	direct bool // the smaller problems have been tried
}

const (
	// hopeless is how many times the limit an estimate may be before the search is
	// refused. It allows for one that is too high; see TestEstimate.
	hopeless = 3
	// small is the size of a system that costs a few hundredths of a second; see BenchmarkRun.
	small = 100_000
)

// Run answers p. It returns an error that wraps ErrTooLarge, at once, if the system
// would be far past the limit and no small part of it has a rule.
func Run(ctx context.Context, p Problem, opt Options) (Answer, error) {
	if opt.Budget < 0 || opt.Budget > MaxMonomials {
		return Answer{}, fmt.Errorf("the budget must be from 1 to %d monomials, not %d", MaxMonomials, opt.Budget)
	}
	m, err := newSolver(p)
	if err != nil {
		return Answer{}, err
	}
	opt.Budget = min(cmp.Or(opt.Budget, MaxMonomials), m.limit())
	answer, err := m.climb(ctx, opt)
	if errors.Is(err, errBudget) {
		return Answer{Problem: p, Reason: err.Error()}, nil
	}
	return answer, err
}

// A solver has the method for a class.
type solver interface {
	climb(context.Context, Options) (Answer, error)
	estimate(ctx context.Context, copies, horizon int) float64
	limit() int
}

func newSolver(p Problem) (solver, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if p.Family != nil {
		return newFamilyModel(p), nil
	}
	return newModel(p)
}

// limit is the most monomials that a system in these variables may have.
func (m *model) limit() int { return min(MaxMonomials, MaxExponents/len(m.names)) }

// climb works up to the problem through smaller ones. A rule for one of those
// serves, and is both quicker to find and easier to read.
func (m *model) climb(ctx context.Context, opt Options) (Answer, error) {
	size := m.estimate(ctx, m.Copies, m.Horizon)
	for horizon := 0; ; {
		s := newSystem(m, horizon, opt)
		for s.copies() < m.Copies && (size <= float64(hopeless*m.limit()) || m.estimate(ctx, s.copies()+1, horizon) <= small) {
			if err := s.addCopy(ctx); err != nil {
				return Answer{}, err
			}
			if g := s.monomialSolution(); g != nil {
				return s.ruleOf(g)
			}
		}
		switch {
		case horizon == m.Horizon && s.copies() == m.Copies:
			return s.decide(ctx)
		case horizon == m.Horizon || s.copies() < min(2, m.Copies):
			return Answer{}, fmt.Errorf("%w: its system has about %.2g monomials, and the limit is %d; try fewer copies or a shorter horizon",
				ErrTooLarge, size, m.limit())
		}
		// Past the small systems, each is at least three times the one before, which keeps
		// the whole climb about as cheap as its last.
		least := 3 * m.estimate(ctx, s.copies(), horizon)
		for horizon++; horizon < m.Horizon && s.set.len() > small/10 && m.estimate(ctx, s.copies(), horizon) < least; {
			horizon++
		}
	}
}

// decide settles a system that has no solution of the form m·w_j.
func (s *system) decide(ctx context.Context) (Answer, error) {
	order, err := s.refutingOrder(ctx)
	if err != nil {
		return Answer{}, err
	}
	if order == nil {
		return s.solve(ctx)
	}
	return s.impossible(order, nil), nil
}

func (s *system) impossible(order []string, steps [][]Row) Answer {
	return Answer{Problem: s.Problem, Verdict: Impossible, Certificate: &Certificate{s.set.len(), order, steps}}
}
