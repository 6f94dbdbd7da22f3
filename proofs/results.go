package proofs

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/proofs/kernel"
)

// A Result names a step of the proofs and its place among the others.
type Result struct {
	ID      string
	Title   string
	Section Section
	Uses    []string
	Parts   []string // the names that may follow "ID/"
	// Coq names the statements of package coq that say the same for every N. Only
	// unique factorisation has none, since the proofs there do without it.
	Coq []string

	build func(context.Context, *setting) (kernel.Step, error)
}

// A Section is a part of the paper, or else [Own].
type Section string

// The sections.
const (
	TreeTheorem  Section = "Section 3: the Markov chain tree theorem"
	Algorithms   Section = "Section 4: the algorithms, on N copies"
	TooFewCopies Section = "Section 5: fewer than N copies are too few"
	SharedLaw    Section = "Section 6: copies that share only their law"
	Appendix     Section = "Appendix: polynomials"
	Own          Section = "This project's own, and not in the paper"
)

// Sections lists them in the paper's order.
func Sections() []Section {
	return []Section{TreeTheorem, Algorithms, TooFewCopies, SharedLaw, Appendix, Own}
}

// Results lists the steps, each after those that it uses.
func Results() []Result {
	list := strings.Fields
	return []Result{
		{"matrix-tree", "The matrix-tree theorem", TreeTheorem, nil, nil, list("matrix_tree"), matrixTree},
		{"tree-theorem", "The Markov chain tree theorem", TreeTheorem, nil, nil, list("tree_theorem tree_formula"), treeTheorem},
		{"factorisation", "Unique factorisation of polynomials", Appendix, nil, nil, nil, direct(uniqueFactorisation)},
		{"prop-A.1", "Proposition A.1", Appendix, nil, list("degree point"), list("proposition_A_1"), propositionA1},
		{"lemma-A.2", "Lemma A.2", Appendix, list("matrix-tree factorisation"), list("start A.2 base induction pairs expanded as-printed"), list("lemma_A_2"), lemmaA2},
		{"eq-5.4", "Equation (5.4)", TooFewCopies, list("tree-theorem"), nil, list("eq_5_4"), direct(equation54)},
		{"eq-5.5", "Inequality (5.5)", TooFewCopies, nil, nil, list("eq_5_5"), direct(equation55)},
		{"eq-5.9", "Equation (5.9)", TooFewCopies, list("eq-5.4 prop-A.1 lemma-A.2 factorisation"), nil, list("eq_5_9"), direct(equation59)},
		{"eq-5.10", "Equation (5.10)", TooFewCopies, nil, nil, list("eq_5_10"), direct(equation510)},
		{"eq-5.12", "Equation (5.12)", TooFewCopies, list("matrix-tree"), nil, list("eq_5_12"), equation512},
		{"eq-5.13", "Equation (5.13)", TooFewCopies, list("matrix-tree"), nil, list("eq_5_13"), equation513},
		{"lemma-5.2", "Lemma 5.2", TooFewCopies, list("eq-5.9 eq-5.10 eq-5.12 eq-5.13"), list("5.15 5.16 5.18 5.19 5.14"), list("lemma_5_2"), direct(lemma52)},
		{"lemma-5.3", "Lemma 5.3", TooFewCopies, list("eq-5.5 lemma-5.2"), nil, list("lemma_5_3"), direct(lemma53)},
		{"thm-5.1", "Theorem 5.1", TooFewCopies, list("eq-5.5 lemma-5.2 lemma-5.3"), nil, list("theorem_5_1 theorem_5_1_as_stated"), direct(theorem51)},
		{"short-proof", "A short proof of Theorem 5.1", Own, list("eq-5.4 eq-5.5 prop-A.1"), list("lightest contradiction"), list("short_proof"), shortProof},
		{"thm-6.1", "Theorem 6.1", SharedLaw, list("prop-A.1"), list("family rho counts one-copy lifting as-printed"), list("theorem_6_1 theorem_6_1_as_stated"), direct(theorem61)},
		{"remark-6.2", "Remark 6.2", SharedLaw, list("thm-6.1"), list("a b"), list("remark_6_2_a remark_6_2_b"), direct(remark62)},
		{"remark-4.6", "Remark 4.6", Algorithms, list("eq-5.4 prop-A.1"), nil, list("remark_4_6"), direct(remark46)},
		{"thm-4.2", "Theorem 4.2", Algorithms, nil, list("window second-window as-printed-time as-printed-rate"), list("theorem_4_2 window_4_1"), theorem42},
		{"thm-4.4", "Theorem 4.4", Algorithms, nil, nil, list("theorem_4_4"), theorem44},
		{"two-copies", "Two copies of a reversible chain", Own, list("remark-6.2"), list("rule trial"), list("two_copies remark_6_2_b"), twoCopies},
	}
}

// equationHomes are the steps that hold the paper's equations with no id of their own.
var equationHomes = map[string]string{
	"5.1": "eq-5.4", "5.2": "eq-5.4", "5.3": "eq-5.4", "5.6": "eq-5.5", "5.7": "eq-5.4", "5.8": "eq-5.4", "5.11": "eq-5.10",
	"5.17": "lemma-5.2/5.16", "A.1": "prop-A.1", "A.3": "lemma-A.2/base", "A.4": "lemma-A.2/induction",
	"6.1": "thm-6.1", "6.2": "thm-6.1", "6.3": "thm-6.1", "6.4": "thm-6.1", "6.5": "thm-6.1", "6.6": "thm-6.1",
}

// Find turns a name as the paper has it into an id: "5.1" and "Theorem 5.1" into
// "thm-5.1", and "(5.14)" and "eq-5.14" into "lemma-5.2/5.14". A bare number is a
// result's before it is an equation's. Any other name comes back unchanged.
func Find(name string) string {
	name = strings.TrimSpace(name)
	m := regexp.MustCompile(`(?i)^([a-z]{2,})?[-. ]*(\(?)([0-9a]\.[0-9]+)\)?(/.*)?$`).FindStringSubmatch(name)
	if m == nil {
		return name
	}
	kind, number, part := strings.ToLower(m[1]), strings.ToUpper(m[3]), m[4]
	if kind == "" && m[2] != "" {
		kind = "eq"
	}
	kind = cmp.Or(map[string]string{"theorem": "thm", "proposition": "prop", "equation": "eq"}[kind], kind)
	inside := name
	if home, ok := equationHomes[number]; ok && (kind == "" || kind == "eq") && part == "" {
		inside = home
	}
	for _, result := range Results() {
		if itsKind, itsNumber, _ := strings.Cut(result.ID, "-"); itsNumber == number && (kind == "" || kind == itsKind) {
			return result.ID + part
		}
		if (kind == "" || kind == "eq") && part == "" && slices.Contains(result.Parts, number) {
			inside = result.ID + "/" + number
		}
	}
	return inside
}

// Lookup finds the result with this id, or the one that it is a part of.
func Lookup(id string) (Result, bool) {
	whole, part, isPart := strings.Cut(id, "/")
	for _, result := range Results() {
		if result.ID == whole && (!isPart || slices.Contains(result.Parts, part)) {
			return result, true
		}
	}
	return Result{}, false
}

// direct adapts a step that takes no work to build.
func direct(build func(*setting) kernel.Step) func(context.Context, *setting) (kernel.Step, error) {
	return func(_ context.Context, s *setting) (kernel.Step, error) { return build(s), nil }
}

// step builds the result's step, and gives it and its parts their ids.
func (r Result) step(ctx context.Context, s *setting) (kernel.Step, error) {
	step, err := r.build(ctx, s)
	if err != nil {
		return kernel.Step{}, fmt.Errorf("%s: %w", r.ID, err)
	}
	step.ID, step.Uses = r.ID, r.Uses
	for k := range step.Parts {
		step.Parts[k].ID = r.ID + "/" + step.Parts[k].ID
		step.Parts[k].Uses = r.Uses
	}
	return step, nil
}
