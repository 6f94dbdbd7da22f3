// Package arbitrary is the core of polytest and chaintest, in plain numbers, so that
// the tests inside poly, chain and arbor can share it without an import cycle.
//
// Each generator builds a value with its property, and rejects none. Draws of zero
// give the simplest value, which is the one that rapid shrinks towards.
//
//	numbers.go  whole numbers, fractions and the terms of polynomials
//	graphs.go   graphs and their weights
//	check.go    how the project runs its own properties
package arbitrary
