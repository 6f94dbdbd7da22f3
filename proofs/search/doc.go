// Package search decides whether an interruptible exact sampler exists for a given
// number of states, number of copies, horizon and class of chains. It finds a rule,
// or a certificate that there is none. Nothing here has to be trusted: package
// verify checks either from the saved file.
//
// # The linear system
//
// Let f_j be a rule's chance of stopping at some fixed time with output j, and w_j
// polynomials in proportion to π. The rule is exact at that time when
// w_j·f_i = w_i·f_j. Write each hold as 1 less the moves out of its state, and keep
// only the terms of lowest degree, as if the chain were very lazy. What is left of
// a trajectory is the product of its moves, its monomial, and what is left of f_j is
// a sum g_j of monomials with coefficients that are not negative. So a rule gives a
// solution, not zero and of one degree, of
//
//	w_j·g_i = w_i·g_j.
//
// Conversely, such a solution gives a rule: split each monomial into walks, and let
// each copy hold in the first state until its walk must begin. All stops then have
// the same number of holds, a common factor that does no harm. For two states and
// two copies, g_1 = p12·p21 and g_2 = p12·p12 give the stops (121, 111) → 1 and
// (112, 112) → 2.
//
// # Solving it
//
// Four methods are tried, the cheapest first, all decided exactly: a solution
// g_j = m·w_j for a monomial m; an order of the variables in which leading terms
// cannot match; rows whose live entries share a sign; and the simplex method on
// what is left. The last is complete, so only a budget leaves a problem undecided.
//
// Copies that start apart cannot all hold in one state, so their spare steps may be
// left free. In a [Family] of the user's own, holds do not drop out at all: the
// unknowns are products of entries, and the last two methods decide.
//
// States count from 0 here, and from 1 in files and messages.
//
// # The files
//
//	problem.go, search.go  the question, and the climb through smaller ones
//	table.go, estimate.go  many questions, the cheapest first
//	model.go, system.go    a class in free variables, and its monomials (monomials.go)
//	rule.go, order.go      the first two methods
//	peel.go, simplex.go    the last two
//	pad.go                 from walks to a rule's stops
//	family.go, point.go    a Family, and a chain in it
//	products.go            its unknowns; familyrows.go, its rows
//	propose.go, nearest.go floating point proposes where the simplex method is slow
//	save.go                the files that package verify reads
package search
