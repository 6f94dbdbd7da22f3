package proofs

// A Slip is a place where the text of October 2002 does not say what its
// argument needs. None harms a theorem. Some may belong to the scan that was read.
type Slip struct {
	Place, Printed, Right string
	// Step is the part that fails under [Options.AsPrinted], or is empty if the
	// slip is a gap in the wording, with nothing to compute.
	Step string
}

// Slips lists the slips in the order of the paper.
func Slips() []Slip {
	return []Slip{
		{"Theorem 4.2, the event A′", "τ ≥ t − 2", "τ > t − 2", "thm-4.2/as-printed-time"},
		{"Theorem 4.2, the chance of success", "p₁₁(∏p₁ₗ)w", "(N − 1)! times that", "thm-4.2/as-printed-rate"},
		{"Theorem 4.4, termination", "as for Theorem 4.2", "periodic copies may never be in state 1 together, but a window has a positive chance from every start", ""},
		{"Theorems 5.1 and 6.1", "any N", "N ≥ 2", ""},
		{"(5.7) to (5.9)", "w₁ and w₂ are irreducible", "also, neither is a multiple of the other", ""},
		{"(5.19)", "a power of β is cancelled", "it may be, because β is coprime to the bracket in (5.12)", ""},
		{"Lemma 5.3", "(5.14) cannot hold", "with fewer than N copies, and given (5.16) and (5.18) from the proof of Lemma 5.2", ""},
		{"Theorem 6.1, the counts of y", "for z in Z₁ ∪ Z₂", "for z in Z′₁ ∪ Z′₂", "thm-6.1/as-printed"},
		{"Proposition A.1", "F₁ vanishes on the region", "where the variable is positive, and so by continuity everywhere", ""},
		{"Lemma A.2, the claim", "1 ≤ l", "4 ≤ l, since y₃ = p₂₁ω₂", "lemma-A.2/as-printed"},
	}
}
