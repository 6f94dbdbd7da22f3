// Package chain holds a finite Markov chain with rational or polynomial
// weights, and answers questions about it exactly.
//
// # Making a chain
//
// [New] and [NewRates] take fractions, [FromWeights] and [FromCounts] whole
// numbers, [NewSymbolic] polynomials, and [FromQuotients] quotients of them. Package
// chainfile reads any of them from a file.
//
// # Asking about it
//
// [Chain.Classes] finds the closed classes and their periods. [Chain.Stationary]
// gives the one stationary law, and [Chain.Law] that of any class. For a large chain,
// [Chain.RoundedLaw] and [Chain.RoundedHittingTimes] prove leading digits far sooner.
// [Chain.Absorption], [Chain.HittingTimes] and [Chain.PassageTimes] say where the
// chain ends and how long it takes. A [Symbolic] answers the same questions with
// quotients of polynomials. Every answer is put back into its equations before it
// is returned. [Chain.With] asks for reports of progress.
//
// States count from 0. A chain is immutable, sparse, and safe for concurrent
// use. It keeps the numbers that it was made from and hands out its own slices,
// so a caller must change neither. Computed answers belong to the caller.
//
// # Files
//
//	chain.go, counts.go, names.go  a chain, its rows of whole numbers, and its states
//	encode.go                      chains as text, Go code and JSON, and their equality
//	classes.go                     closed classes and periods
//	law.go, balance.go             stationary laws, and the short way for reversible chains
//	rounded.go, approximate.go     proved decimals, from weights that nearly balance
//	refine.go                      such weights from an elimination in floats
//	hitting.go                     absorption and passage times
//	reversed.go                    proved decimals of those times, from a reversed chain
//	symbolic.go, positive.go       a chain with variables, and whether any values suit it
//	entries.go                     its entries that are quotients
//	symbolic_law.go, kernel.go     its equations, and their solution
//	ring.go, quotient.go           arithmetic within limits, and answers in lowest terms
//	factored.go                    those answers as products
package chain
