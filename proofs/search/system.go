package search

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
)

// errBudget ends a search whose answer is then undecided.
var errBudget = errors.New("the budget ran out")

// A system is the linear system for one horizon and the copies added so far.
// Its unknowns are a weight for each output and each monomial of the set.
type system struct {
	*model
	Options
	horizon int
	set     *monomialSet
	sizes   []int // the first sizes[c] monomials are those that c copies can make
}

func newSystem(m *model, horizon int, opt Options) *system {
	s := &system{model: m, Options: opt, horizon: horizon, set: newMonomialSet(len(m.names)), sizes: []int{1}}
	s.set.add(s.one())
	return s
}

func (s *system) one() monomial { return make(monomial, len(s.names)) }

func (s *system) copies() int { return len(s.sizes) - 1 }

// addCopy multiplies the set by every walk of one more copy. The search is
// breadth first over pairs of a monomial and the copy's state, so a pair is
// first met with the most moves to spare, and need not be met again.
func (s *system) addCopy(ctx context.Context) error {
	type walker struct {
		number int32
		state  uint8
	}
	moves, start := s.moves[s.copies()], uint8(s.start(s.copies()))
	met := make([]uint16, s.set.len()) // for each monomial, a set of states
	front := make([]walker, s.set.len())
	for i := range front {
		front[i], met[i] = walker{int32(i), start}, 1<<start
	}
	a := s.one()
	for spare := s.horizon - 1; spare >= 0; spare-- {
		var next []walker
		for i, from := range front {
			if i%4096 == 0 {
				if err := s.report(ctx, s.copies()+1); err != nil {
					return err
				}
			}
			for _, mv := range moves[from.state] {
				copy(a, s.set.at(int(from.number)))
				a.mul(mv.factor)
				n := s.set.add(a)
				if n >= s.Budget {
					return fmt.Errorf("%w: the system has more than %d monomials", errBudget, s.Budget)
				}
				if n == len(met) {
					met = append(met, 0)
				}
				if spare > 0 && met[n]&(1<<mv.to) == 0 {
					met[n] |= 1 << mv.to
					next = append(next, walker{int32(n), uint8(mv.to)})
				}
			}
		}
		front = next
	}
	s.sizes = append(s.sizes, s.set.len())
	return nil
}

// report shows progress, and says whether to stop.
func (s *system) report(ctx context.Context, copies int) error {
	if s.Progress != nil {
		s.Progress(int64(s.set.len()), 0, fmt.Sprintf("M=%d, K=%d: %d monomials", copies, s.horizon, s.set.len()))
	}
	return ctx.Err()
}

// product returns the number of the monomial m·f, or -1. It leaves m as it was.
func (s *system) product(m monomial, f factor) int {
	m.mul(f)
	n := s.set.find(m)
	m.div(f)
	return n
}

// missing returns the place of a term t for which m·t is not in the set, or -1.
func (s *system) missing(m monomial, terms []factor) int {
	return slices.IndexFunc(terms, func(t factor) bool { return s.product(m, t) < 0 })
}

// quotients yields a/f for each monomial a of the set that f divides. The
// quotient is overwritten at the next turn.
func (s *system) quotients(f factor) iter.Seq[monomial] {
	return func(yield func(monomial) bool) {
		m := s.one()
		for i := range s.set.len() {
			copy(m, s.set.at(i))
			if m.div(f) && !yield(m) {
				return
			}
		}
	}
}
