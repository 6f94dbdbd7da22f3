// Package proofs holds the proofs of Crank and Fill, "Interruptible Exact
// Sampling in the Passive Case" (2002), as data for the kernel to judge at one N.
//
// There is a file for each result. It builds the result's claims at a given N
// and proposes their witnesses, and it decides nothing: every verdict comes from
// package kernel. Equation numbers and names are the paper's.
//
// [Check] runs the steps that [Results] lists. Each names its theorem in package
// coq, which proves it for every N; this package needs no Coq. Packages search
// and verify give a second opinion that owes nothing to the paper's argument.
//
// # Files
//
//	check.go        Check, its options and its report
//	results.go      the steps, what each uses, and its theorem in Coq
//	setting.go      what the steps of one run share
//	slips.go        where the paper's wording slips
//
//	treetheorem.go  the two tree theorems, and unique factorisation
//	propa1.go       Proposition A.1
//	lemmaa2.go      Lemma A.2
//	theorem51.go    (5.4), (5.5), (5.9) and Theorem 5.1
//	collapse.go     (5.10) to (5.13)
//	lemma52.go      Lemmas 5.2 and 5.3
//	shortproof.go   a second proof of Theorem 5.1
//	theorem61.go    Theorem 6.1, and Remarks 6.2 and 4.6
//	windows.go      Theorems 4.2 and 4.4
//	twocopies.go    two copies of a reversible chain
package proofs
