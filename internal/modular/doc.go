// Package modular does exact linear algebra over the integers through
// word-sized primes: determinants, factorings modulo a prime, and solutions of
// square systems by p-adic lifting. Sparse matrices stay sparse.
//
// No function changes its arguments, and the caller owns every result.
//
//	lu.go, dense.go, steps.go, sums.go  factoring modulo one prime, with any pivots
//	batch.go                            the same for eight primes or points at once
//	solve.go, residual.go, full.go      Dixon's lifting
//	rational.go, vector.go              fractions from p-adic digits
//	times.go                            exact products, for checking answers
//	det.go, bound.go, remainders.go     determinants, by Chinese remaindering
//	forecast.go                         the time that a job will take, and the limits
package modular

import "errors"

// ErrSingular reports a system without a unique solution.
var ErrSingular = errors.New("the matrix is singular")
