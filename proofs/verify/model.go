package verify

// Each class is written in free variables. For i ≠ j the chance of i→j is
//
//	general      p_ij
//	reversible   s_ij·u_j with s_ij = s_ji; then π is in proportion to u
//	distinct     p_ij·rho_c, for copy c
//
// if the move is allowed, and a hold has the chance that is left. All small
// positive values give a chain of the class, and every chain of the class comes
// from some values (take u = π). So an equation between polynomials holds on the
// whole class exactly when it is an identity in the variables. A family of the
// user's own is in family.go.

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
)

// A monomial has one byte for each variable's exponent. So comparing two as
// strings orders them lexicographically, and multiplying keeps that order.
type monomial string

// A factor is a product of variables, given by their places.
type factor []int

func (m monomial) times(f factor) monomial {
	b := []byte(m)
	for _, v := range f {
		b[v]++
	}
	return monomial(b)
}

// over returns m/f, if f divides m.
func (m monomial) over(f factor) (monomial, bool) {
	b := []byte(m)
	for _, v := range f {
		if b[v] == 0 {
			return "", false
		}
		b[v]--
	}
	return monomial(b), true
}

// readSupport refuses a support on which the class has no irreducible chain, since
// any claim about those would be empty.
func (c *checker) readSupport() error {
	var edge [maxStates][maxStates]bool
	for n, e := range c.Support {
		if len(e) != 2 || !within(e, 1, c.States) || edge[e[0]-1][e[1]-1] {
			return fmt.Errorf(`edge %d of "support" must be a new pair [from, to] of states from 1 to %d`, n+1, c.States)
		}
		edge[e[0]-1][e[1]-1] = true
	}
	for i := range c.States {
		for j := range c.States {
			if c.Class == "reversible" && edge[i][j] && !edge[j][i] {
				return fmt.Errorf("the support has the move %d→%d but not %[2]d→%[1]d, so no chain on it is reversible", i+1, j+1)
			}
			if i != j && (c.Support == nil || edge[i][j]) {
				c.allowed[i] = append(c.allowed[i], j)
			}
		}
	}
	for j := range c.States {
		if len(c.leadingTo(j)) < c.States {
			return fmt.Errorf("on the support, not every state leads to state %d, so no chain on it is irreducible", j+1)
		}
	}
	return nil
}

// leadingTo lists the root and then the states that can reach it, the nearest first.
func (c *checker) leadingTo(root int) []int {
	states := []int{root}
	for n := 0; n < len(states); n++ {
		for i, targets := range c.allowed {
			if slices.Contains(targets, states[n]) && !slices.Contains(states, i) {
				states = append(states, i)
			}
		}
	}
	return states
}

// parametrise gives each allowed move of each copy its chance.
func (c *checker) parametrise() {
	if c.Class == familyClass {
		c.nameEntries()
		return
	}
	for n := range c.Copies {
		for i, targets := range c.allowed {
			for _, j := range targets {
				switch c.Class {
				case "general":
					c.chance[n][i][j] = factor{c.variable("p", i, j)}
				case "reversible":
					c.chance[n][i][j] = factor{c.variable("s", min(i, j), max(i, j)), c.variable("u", j)}
				case "distinct":
					c.chance[n][i][j] = factor{c.variable("p", i, j), c.variable("rho", n)}
				}
			}
		}
	}
}

// variable returns the place of a variable such as p12 (p1_2 from 10 states on),
// adding it if it is new.
func (c *checker) variable(name string, subscripts ...int) int {
	for n, i := range subscripts {
		if n > 0 && c.States >= 10 {
			name += "_"
		}
		name += strconv.Itoa(i + 1)
	}
	if !slices.Contains(c.names, name) {
		c.names = append(c.names, name)
	}
	return slices.Index(c.names, name)
}

func (c *checker) one() monomial { return monomial(make([]byte, len(c.names))) }

// accumulate adds x to sums[key], and keeps no sum that is zero.
func accumulate[Key comparable](sums map[Key]*big.Int, key Key, x *big.Int) {
	sum := cmp.Or(sums[key], new(big.Int))
	if sums[key] = sum.Add(sum, x); sum.Sign() == 0 {
		delete(sums, key)
	}
}
