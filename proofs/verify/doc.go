// Package verify checks a saved rule, or a certificate that no rule exists.
//
// It is the part of polycheck's search that has to be trusted, so it imports
// only the standard library and shares no code with the search. From a file it
// takes the claim (states, copies, starts, class, horizon) and rebuilds the
// trajectories and polynomials itself; the rest of the file is only evidence.
// All arithmetic is exact, and a [Result] is invalid until every test has passed.
//
// States count from 1 in files and messages, and from 0 in the proof.
//
// # The files
//
// The proof is in these, which each open with the argument that they carry out:
//
//	model.go           the chains of a class, in free variables
//	rule.go            a rule balances at each time
//	certificate.go     no rule can
//	family.go          both again for a matrix of polynomials, which formula.go reads
//
// The rest can only refuse:
//
//	verify.go          Check, the limits, and the claim in words
//	json.go, file.go   a malformed file
//	counterexample.go  a small chain on which a rule is biased
package verify
