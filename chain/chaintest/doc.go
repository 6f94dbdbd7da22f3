// Package chaintest generates chains and graphs for property-based tests with
// [pgregory.net/rapid]:
//
//	rapid.Check(t, func(t *rapid.T) {
//		c := chaintest.Chain(chaintest.Reversible, chaintest.States(2, 8)).Draw(t, "c")
//		…
//	})
//
// A failure shrinks to few states, few edges and small weights, keeps the properties
// that were asked for, and prints as Go code. Options that contradict each other panic.
package chaintest
