// Package audit finds the exact joint law of a sampler's running time and
// output, by running its own code under every step of the chain and every coin.
//
// It replays one tick at a time and merges runs whose memories are equal, so the
// work grows with the number of memories and not with the number of histories.
// Weights are rationals in [Law] and [Check], and polynomials in [Symbolic].
//
// [Check] answers two questions. Is the sampler interruptible: has its output the
// right law given each time? And is it exact: has it that law if no run is cut short?
// Both rest on the sampler's keeping the contract of package sampling, so Check
// also looks for breaches of it, and returns [ErrContract].
//
// # Files
//
//   - audit.go: the configuration, the limits, and Law
//   - check.go: Check, and the law that a sampler should have
//   - exact.go: exactness, by bounds or by solving a finite chain of memories
//   - symbolic.go: Symbolic
//   - flow.go: probability carried from each time to the next
//   - replay.go: one tick under every step; tape.go: and under every coin
//   - contract.go: the tests that a sampler keeps no state of its own
package audit
