// Package poly is exact arithmetic on sparse polynomials in several variables
// over the rationals.
//
// # Polynomials
//
// A [Poly] is immutable and safe to share between goroutines, and its zero
// value is 0. No function keeps or changes a *big.Rat that it is given, and
// each one returned belongs to the caller. Variables are names, so there is no
// ring to declare. They are ordered by [CompareVars], and terms
// lexicographically, the largest first.
//
// # Expressions
//
// An [Expr] is an expression as it was typed, not yet expanded. It is the way
// in for text from users: [ParseExpr] and [Expr.Expand] refuse work past their
// limits with [ErrTooLarge]. Arithmetic on a Poly does whatever it is asked;
// the methods named ...Context can be cancelled.
//
// # The files
//
// Storage, which everything else builds on:
//
//	poly.go         Poly, and the questions that it answers
//	packed.go       integer terms over one denominator; canonical form
//	layout.go       monomials as rows of bit fields
//	integers.go     coefficients, without pointers
//	names.go        the order and spelling of variables
//	terms.go        terms in any order; collect.go, many alike; multilinear.go, millions
//
// Arithmetic. Each operation has one entry, which picks the quickest method:
//
//	add.go, mul.go, div.go, pow.go, subst.go, eval.go    the entries
//	choose.go       forecasts of each method's time
//	table.go        products of terms, sorted in batches; pairs.go, one at a time
//	short.go        merging, and the school method, for short coefficients
//	substline.go    substitution in one variable
//	grid*.go        products and quotients by chunks
//	transform.go    dense ones, by the transform of internal/modp
//	accumulator.go  sums of products of coefficients, with int128.go
//	kernels*        the inner loops; go generate writes their assembly
//	workspace.go    reused memory, and work on several cores
//	meter.go        cancellation, and the count of steps
//
// Divisors and factors, with the packages in internal:
//
//	gcd*.go                 greatest common divisors
//	factor.go               contents and repeated factors; overc.go, over ℂ
//	quadratic.go            degree 2 in a variable
//	factorone.go            one variable, with cyclotomic.go and roots.go
//	factorsparse.go         few terms: grouping, and Newton polygons
//	factormany.go           several variables, with hensel.go
//	residues.go             to a prime field and back; interpolate.go, from images
//
// Text:
//
//	lex.go, parse*.go, number.go, greek.go   reading; flat.go, plain sums at speed
//	expr.go, bind.go                         Expr, and putting numbers in it
//	expand.go, fraction.go, estimate.go      from Expr to Poly, within limits
//	format.go, typeset.go                    text; LaTeX and MathML
//	encode.go                                Go code and JSON
package poly
