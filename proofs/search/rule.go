package search

import (
	"math/big"
	"slices"
)

// An unknown is the coefficient, in g_output, of the monomial with this number.
type unknown struct{ output, number int }

// A solution holds the unknowns that are positive. Their monomials have one degree.
type solution map[unknown]*big.Rat

func (m monomial) degree() (d int) {
	for _, e := range m {
		d += int(e)
	}
	return d
}

// monomialSolution looks for the monomial m of least degree such that every term of
// every m·w_j is in the set, and returns g_j = m·w_j, or nil.
func (s *system) monomialSolution() solution {
	terms := slices.Concat(s.w...)
	var best monomial
	for m := range s.quotients(terms[0]) {
		if best != nil && m.degree() >= best.degree() {
			continue
		}
		if i := s.missing(m, terms); i < 0 {
			best = slices.Clone(m)
		} else if i > 1 {
			// A term that spoils one monomial tends to spoil the next.
			spoiler := terms[i]
			copy(terms[2:i+1], terms[1:i])
			terms[1] = spoiler
		}
	}
	if best == nil {
		return nil
	}
	g := solution{}
	for j, w := range s.w {
		for _, term := range w {
			g[unknown{j, s.product(best, term)}] = big.NewRat(1, 1)
		}
	}
	return g
}

// ruleOf turns a solution into a rule.
func (s *system) ruleOf(g solution) (Answer, error) {
	var rule []Stop
	for u, x := range g {
		paths, a := make([][]int, s.Copies), slices.Clone(s.set.at(u.number))
		for c := s.Copies - 1; c >= 0; c-- {
			if paths[c] = []int{s.start(c)}; c < s.copies() { // copies beyond the system's only hold
				paths[c] = s.takeWalk(a, c, paths[c])
			}
		}
		rule = append(rule, Stop{paths, u.output, x})
	}
	rule, err := s.pad(rule)
	if err != nil {
		return Answer{}, err
	}
	return s.possible(rule), nil
}

// takeWalk extends a walk of copy c, dividing a by each move, until the copies
// before c can make what is left of a. It returns nil, with a as it was, if it cannot.
func (s *system) takeWalk(a monomial, c int, walk []int) []int {
	if n := s.set.find(a); n >= 0 && n < s.sizes[c] {
		return walk
	}
	if len(walk) > s.horizon {
		return nil
	}
	for _, mv := range s.moves[c][walk[len(walk)-1]] {
		if !a.div(mv.factor) {
			continue
		}
		if whole := s.takeWalk(a, c, append(walk, mv.to)); whole != nil {
			return whole
		}
		a.mul(mv.factor)
	}
	return nil
}
