package verify

// Suppose that a rule can stop at some time t up to the horizon, and let f_j be
// its chance of stopping then with output j. The polynomials w_j (the trees that
// point to j; for reversible chains u_j) are in proportion to π, so no f_j is zero
// and w_j·f_i = w_i·f_j.
//
// Holds drop out. A hold is 1 less terms of higher degree, so the part of lowest
// degree in a trajectory's chance is the product of its moves alone: its monomial.
// Weights are not negative and cannot cancel, so g_j, the lowest part of f_j, is a
// sum of such monomials with positive coefficients. Lowest parts multiply and w_j
// is homogeneous, which gives
//
//	w_j·g_i − w_i·g_j = 0,  where no g_j is zero.
//
// The monomials are those of one walk for each copy, from its start, of at most
// horizon moves. That takes in every t at once.
//
// The unknowns are the coefficients of the g_j, and each coefficient of the left
// side is a row: a linear equation in them. A certificate has two parts.
//
// Its steps are sums of multiples of rows. If no live unknown has a negative
// coefficient in the sum, then those with a positive one are zero, and die.
//
// Its order of the variables picks the leading term of every polynomial. Leading
// terms multiply, so if a leads g_1 then a·lead(w_j)/lead(w_1) leads g_j and must
// be live, for every j. If no live a passes that test, there is no rule.

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
)

// An unknown is the coefficient of a monomial in g_output.
type unknown struct {
	output int
	monomial
}

type system struct {
	*checker
	w         [maxStates][]factor // the terms of each w_j
	trees     int
	monomials map[monomial]uint16 // each with a set of states, for use while it is built
	dead      map[unknown]bool
}

func (s *system) live(u unknown) bool {
	_, ok := s.monomials[u.monomial]
	return ok && !s.dead[u]
}

func (c *checker) checkCertificate() error {
	if !slices.Equal(slices.Sorted(slices.Values(c.names)), slices.Sorted(slices.Values(c.Order))) {
		return rejection(fmt.Sprintf("the order does not list the variables of this claim once each: %v", c.names))
	}
	c.names = c.Order // from here on, a variable's place is its place in the order
	c.parametrise()

	s := &system{checker: c, dead: map[unknown]bool{}}
	for root := range c.States {
		if c.Class == "reversible" {
			s.w[root] = []factor{{c.variable("u", root)}}
		} else if !s.listTrees(c.leadingTo(root), slices.Repeat([]int{-1}, c.States), nil) {
			return fmt.Errorf("%w: the graph has over %d trees", ErrTooLarge, maxTrees)
		}
	}
	if err := s.listMonomials(); err != nil {
		return err
	}
	if err := s.takeSteps(s.row); err != nil {
		return err
	}
	return s.checkLeadingTerms()
}

// listTrees lets each of the states but the first, the root, choose a parent that
// closes no cycle, and says whether the trees keep within the limit. The farthest
// from the root chooses first, so that every choice can be completed to a tree.
func (s *system) listTrees(states, parent []int, tree factor) bool {
	i, rest := states[len(states)-1], states[:len(states)-1]
	if len(rest) == 0 {
		s.w[i], s.trees = append(s.w[i], slices.Clone(tree)), s.trees+1
		return s.trees <= maxTrees
	}
	for _, j := range s.allowed[i] {
		top := j
		for parent[top] >= 0 {
			top = parent[top]
		}
		if top != i {
			if parent[i] = j; !s.listTrees(rest, parent, append(tree, s.chance[0][i][j][0])) { // p_ij
				return false
			}
			parent[i] = -1
		}
	}
	return true
}

// listMonomials extends the monomials so far by each copy's walks in turn. It goes
// breadth first, so a copy that returns to a monomial and state that it has met
// has no more moves left than it had then, and nothing new to find. The file's
// count only bounds the work, and compares two separate enumerations.
func (s *system) listMonomials() error {
	type walker struct {
		monomial
		state int
	}
	s.monomials = map[monomial]uint16{s.one(): 0}
	for n, chance := range s.chance[:s.Copies] {
		start := s.Start[n] - 1
		front := make([]walker, 0, len(s.monomials))
		for m := range s.monomials {
			front, s.monomials[m] = append(front, walker{m, start}), 1<<start
		}
		for left := s.Horizon; left > 0; left-- {
			var next []walker
			for _, from := range front {
				for _, to := range s.allowed[from.state] {
					m := from.times(chance[from.state][to])
					if met := s.monomials[m]; met&(1<<to) == 0 {
						s.monomials[m] = met | 1<<to
						if left > 1 {
							next = append(next, walker{m, to})
						}
					}
				}
				if len(s.monomials) > s.Monomials {
					return s.miscount()
				}
				if err := s.ctx.Err(); err != nil {
					return err
				}
			}
			front = next
		}
	}
	if len(s.monomials) != s.Monomials {
		return s.miscount()
	}
	return nil
}

func (s *system) miscount() error {
	return rejection(fmt.Sprintf("the certificate is for a system of %d monomials, and that of this claim differs", s.Monomials))
}

// A rowFunc visits each monomial that gives mu some coefficient when it is
// multiplied by times·w_j, and accounts for the work.
type rowFunc func(j int, mu monomial, times *big.Int, visit func(m monomial, coefficient *big.Int)) error

func (s *system) row(j int, mu monomial, times *big.Int, visit func(monomial, *big.Int)) error {
	for _, tree := range s.w[j] {
		if m, ok := mu.over(tree); ok {
			visit(m, times)
		}
	}
	return s.spend(len(s.w[j]))
}

// takeSteps adds up each step's rows, and kills the unknowns that their sum forces to zero.
func (s *system) takeSteps(row rowFunc) error {
	for n, rows := range s.Steps {
		total := map[unknown]*big.Int{}
		for _, r := range rows {
			mu := []byte(s.one())
			for v, e := range r.Monomial {
				mu[v] = byte(e)
			}
			// add adds a multiple of the row's coefficient in w_j·g_i.
			add := func(i, j int, times *big.Int) error {
				return row(j, monomial(mu), times, func(m monomial, coefficient *big.Int) {
					if s.live(unknown{i, m}) {
						accumulate(total, unknown{i, m}, coefficient)
					}
				})
			}
			i, j := r.Pair[0]-1, r.Pair[1]-1
			if err := cmp.Or(add(i, j, r.times.Num()), add(j, i, new(big.Int).Neg(r.times.Num()))); err != nil {
				return err
			}
		}
		for u, coefficient := range total {
			if coefficient.Sign() < 0 {
				return rejection(fmt.Sprintf("step %d gives a live unknown a negative coefficient, so it forces nothing", n+1))
			}
			s.dead[u] = true
		}
	}
	return nil
}

func (s *system) checkLeadingTerms() error {
	var lead []factor
	for _, terms := range s.w[:s.States] {
		lead = append(lead, slices.MaxFunc(terms, func(a, b factor) int {
			return cmp.Compare(s.one().times(a), s.one().times(b))
		}))
	}
	for a := range s.monomials {
		passes := s.live(unknown{0, a})
		for j := 1; passes && j < s.States; j++ {
			m, ok := a.times(lead[j]).over(lead[0])
			passes = ok && s.live(unknown{j, m})
		}
		if passes {
			return rejection("the steps and the order leave a monomial that could lead a rule's chance of stopping")
		}
	}
	return nil
}
