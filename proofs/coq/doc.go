// Package coq holds proofs, for every N, of Crank and Fill's theorems and of this
// project's own, and has the Coq proof assistant check them.
//
// # What to trust
//
// The files named *Statement.v hold definitions only, with comments for a reader
// who has never seen Coq. A statement is a definition there of type Prop. For each
// statement X, All.v exports a proof X_holds. Nobody need read the proofs.
//
// [Check] builds the sources, asks Coq which statements there are, and demands of
// each that X_holds has the type X and assumes nothing. It keeps no list of its
// own. [Lookup] gives the text of a definition, and needs no Coq.
//
// # The Go files
//
//	sources.go  the embedded sources, and the text of a definition
//	check.go    Check, its report, and the questions that it puts to Coq
//	build.go    running coqc and coqdep, and telling an unsuitable Coq from a false proof
//
// # The proofs
//
// Each file opens with its argument in words.
//
//	Section 3.1    TreeTheorem, MatrixTree
//	Section 3.2    AsStated (both theorems in the paper's terms), EnoughCopies, SizeKnown
//	Section 4      Theorem42, Theorem44 (with Windows, Events)
//	Section 5      Theorem51, from Lemma52 and Lemma53; those from Eq55, Eq59, Eq510, Eq512
//	Section 6      Theorem61
//	Appendix       PropA1, LemmaA2
//	Beyond it      ShortProof, Sharpness, TwoCopies, SupportTheorem (with SupportLower)
//	Our samplers   RandomMap, TwoCopy (with Rounds); PassivePopping, SharedPopping (with
//	               Popping, PoppingStops, FinalCards, Piles)
//	Not vacuous    Sanity, SamplerSanity
//
// The other files serve several of those:
//
//	Counting       Sums, Digits
//	Chains         Chains, Trajectories, Means, Walks, SlowChains
//	Trees          TreePolynomial, TreeWeights, Sinks
//	Lowest terms   LowestTerms, Faces, Lightest
//	Samplers       Averages, Machines, Queues
package coq
