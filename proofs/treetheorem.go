package proofs

import (
	"context"
	"fmt"
	"strings"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// MaxExpandedN is how far the classical theorems are proved by expansion; beyond it they
// are cited. Each wᵢ has N^(N−2) terms: the two steps take 160 MB at N = 8, and 5 GB at 9.
const MaxExpandedN = 8

// Up to maxEveryRoot each root is checked, and beyond it only state 1, from
// which the others follow by renaming the states.
const maxEveryRoot = 7

func rootsToCheck(n int) int {
	if n > maxEveryRoot {
		return 1
	}
	return n
}

func renamingProse(n int) string {
	if n > maxEveryRoot {
		return " State 1 is checked, and the others follow by renaming the states."
	}
	return ""
}

func tooLargeToExpand(n int) string {
	return fmt.Sprintf("not computed: w1 has %d^%d terms, and N = %d is the limit", n, n-2, MaxExpandedN)
}

// matrixTree ties the enumeration of trees to the determinant, on which the
// steps that do not expand w rely.
func matrixTree(ctx context.Context, s *setting) (kernel.Step, error) {
	step := kernel.Step{Statement: "w_i, the sum over the trees towards i, is the Laplacian's minor without i"}
	if s.n > MaxExpandedN {
		step.Method = tooLargeToExpand(s.n)
		step.Source = `Tutte, "The dissection of equilateral triangles into equilateral triangles" (1948)`
		return step, nil
	}
	step.Prose = "Nothing is inferred: the two sides are expanded and compared." + renamingProse(s.n)
	for root := range rootsToCheck(s.n) {
		w, err := s.w(ctx, s.n, root)
		if err != nil {
			return step, err
		}
		det, err := arbor.Complete(s.n).Determinant(ctx, root)
		if err != nil {
			return step, err
		}
		step.Method = fmt.Sprintf("enumeration and determinant agree term by term (%s in each)", words.Count(w.Len(), "tree", "trees"))
		name, minor := fmt.Sprint("w", root+1), fmt.Sprint("minor", root+1)
		step.Claims = append(step.Claims, identity(name+" = "+minor, kernel.Values{name: w, minor: det}))
	}
	return step, nil
}

// treeTheorem is πP = π for π in proportion to w: with the diagonal eliminated,
// the flow into each state j equals the flow out.
func treeTheorem(ctx context.Context, s *setting) (kernel.Step, error) {
	step := kernel.Step{Statement: "the stationary law is pi_i = w_i/w, where w is the sum of the w_i"}
	if s.n > MaxExpandedN {
		step.Method = tooLargeToExpand(s.n)
		step.Source = `Lovász and Winkler, "Exact mixing in an unknown Markov chain" (1995)`
		return step, nil
	}
	step.Method = "flow in equals flow out, as an identity of expanded polynomials"
	step.Prose = "An irreducible chain has a tree towards each state, so each w_i is positive; and it has one stationary law, " +
		"so a positive solution of the balance equations is a multiple of it." + renamingProse(s.n)
	w := kernel.Values{}
	for i := range s.n {
		var err error
		if w[fmt.Sprint("w", i+1)], err = s.w(ctx, s.n, i); err != nil {
			return step, err
		}
	}
	for j := range rootsToCheck(s.n) {
		var in, out []string
		for i := range s.n {
			if i != j {
				in = append(in, fmt.Sprintf("w%d*%s", i+1, p(s.n, i, j)))
				out = append(out, p(s.n, j, i).String())
			}
		}
		text := fmt.Sprintf("%s = w%d*(%s)", strings.Join(in, " + "), j+1, strings.Join(out, " + "))
		step.Claims = append(step.Claims, identity(text, w))
	}
	return step, nil
}

func uniqueFactorisation(*setting) kernel.Step {
	return kernel.Step{
		Statement: "a polynomial splits into irreducible factors in one way only",
		Method:    "not computed; the short proof and the proofs in Coq do without it",
		Source:    `Barshay, "Topics in Ring Theory" (1969), chapter 4`,
	}
}
