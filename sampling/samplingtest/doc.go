// Package samplingtest tests a sampler of your own, exactly:
//
//	mine := sampling.Algorithm{Name: "mine", Passive: true, Build: newMine}
//	if _, err := samplingtest.Check(t.Context(), mine, samplingtest.Config{}); err != nil {
//		t.Fatal(err)
//	}
//
// [Check] generates small chains, and on each has package audit follow every step and
// every coin. Nothing is simulated, so a failure is a proof. A pass covers only the
// chains, starts and times that its [Coverage] counts.
//
// # Files
//
//	check.go    the call, and the verdict on one case
//	cases.go    the chains and starts, and how a counterexample shrinks
//	failure.go  a counterexample, and its message
package samplingtest
