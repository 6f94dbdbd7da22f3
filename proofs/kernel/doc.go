// Package kernel judges the steps of a proof. It is the only code that issues
// a verdict, and is meant to be read whole by anyone who wants to trust one.
//
// A [Step] is data: a statement, the steps it uses, and claims from a closed
// set. A claim carries whatever witness it needs, and the kernel checks the
// witness in exact arithmetic without caring how it was found. Some claims
// define a name, such as the order of a variable. Later claims of the step,
// and steps that use it, refer to that name in their formulas, so a constant is
// never written down twice.
//
// The kernel checks claims. That a step's claims imply its statement is an
// argument in prose, which the step records and a reader must check.
//
// States count from 0 in code and from 1 in text. The kernel changes nothing
// that it is given.
//
// # The files
//
//	step.go         Step, Status and Verdict
//	ledger.go       the one producer of verdicts, and what a step inherits
//	claim.go        the closed set of claims, and the names that they define
//	algebra.go      claims about formulas: Identity, Order, Sign
//	linear.go       Farkas certificates, and points that determine a polynomial
//	irreducible.go  irreducibility, by expansion or by pairs of variables
//	trees.go        tree polynomials that are never expanded
//	determinant.go  a tree polynomial by row and column operations
//	transitions.go  what holds of one transition, and so at every horizon
package kernel
