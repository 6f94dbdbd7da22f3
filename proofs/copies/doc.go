// Package copies gives the least number of copies from which an interruptible exact
// sampler can work, over all horizons, when the zeros of the chain are known.
//
// The chains are those that are positive on the moves of a strongly connected graph
// and on every hold, and zero elsewhere. Without the state v the graph has s_v sink
// components: strong components that no move leaves. The least number of copies is
//
//	Σ_v (2 − s_v).
//
// That is N for the complete graph, which is Crank and Fill's Theorem 5.1, and 2 for
// any tree. That no fewer will do is support_theorem in proofs/coq, which this package
// cites and does not check. That so many will do is shown by a rule, which package
// verify can check. Package search knows nothing of either.
//
// States count from 0.
//
// # The files
//
//	copies.go  the sink components, for every state at once
//	rule.go    a rule with that many copies
package copies
