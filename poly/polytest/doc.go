// Package polytest generates polynomials for property-based tests with
// [pgregory.net/rapid]:
//
//	rapid.Check(t, func(t *rapid.T) {
//		p := polytest.Poly().Draw(t, "p")
//		…
//	})
//
// A failure shrinks to few terms, low powers and small coefficients, and prints as
// Go code. An option that makes no sense panics.
package polytest
