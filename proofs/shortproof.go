package proofs

// A short proof of Theorem 5.1, which is this project's and not the paper's.
//
// Weigh the edge m→1 by 1, m→m+1 by 2 and any other by 2N+1. The lightest term
// of w₁ is then the star and that of w_N the path 1→2→…→N. The lightest terms of
// f₁ and f_N are positive multiples of trajectories' monomials, since a hold's
// factor begins with 1. Lightest terms multiply, so w_N·f₁ = w₁·f_N equates
// path·x with star·x′ for some trajectories x and x′. Now n₁₊ − n₊₁ is 1 for the
// path, 1 − N for the star, and from 0 to M for x and x′. So M ≥ N.

import (
	"context"
	"fmt"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// lightestTrees claims the star and the path, and defines their balances.
func lightestTrees(n int) (toFirst, toLast kernel.Lightest) {
	weight := func(i, j int) int32 {
		switch j {
		case 0:
			return 1
		case i + 1:
			return 2
		}
		return int32(2*n + 1)
	}
	path := func(i int) int { return i + 1 }
	return kernel.Lightest{N: n, Root: 0, Weight: weight, Tree: star(0), Measure: balance(n), Name: "star"},
		kernel.Lightest{N: n, Root: n - 1, Weight: weight, Tree: path, Measure: balance(n), Name: "path"}
}

// unbalanced claims that path·x = star·x′ cannot hold within (5.5).
func unbalanced(n int) kernel.Infeasible {
	return kernel.Infeasible{
		Unknowns: []kernel.Unknown{
			{Name: "d1", Label: "n₁₊(x) − n₊₁(x)", Value: 0},
			{Name: "d2", Label: "n₁₊(x′) − n₊₁(x′)", Value: n},
		},
		Rows: []kernel.Row{
			row(1, "star + d2 = path + d1", "lightest terms multiply"),
			row(1, "d1 >= low", "(5.5) for x"),
			row(1, "high >= d2", "(5.5) for x′"),
			row(0, "high >= d1", "(5.5) for x, not needed"),
			row(0, "d2 >= low", "(5.5) for x′, not needed"),
		},
	}
}

// lightestProse is the inference wherever the short proof's claims are made.
const lightestProse = "Lightest terms multiply. A hold's factor begins with 1, so those of f_l are positive multiples of trajectories' monomials: " +
	"they cannot cancel, and they obey (5.5)."

// oneCopy is the whole of the short proof for a single copy of n states. It needs
// the name M.
func oneCopy(n int) []kernel.Claim {
	toFirst, toLast := lightestTrees(n)
	return []kernel.Claim{balanceBounds(n, 1), toFirst, toLast, unbalanced(n)}
}

// lightestOfExpansion claims the same as c, of the expanded polynomial.
func lightestOfExpansion(ctx context.Context, s *setting, c kernel.Lightest) (kernel.Claim, error) {
	weights, term := map[string]int{}, number(1)
	for i := range c.N {
		for j := range c.N {
			weights[arbor.Variable(c.N, i, j)] = int(c.Weight(i, j))
		}
		if i != c.Root {
			term = term.Mul(p(c.N, i, c.Tree(i)))
		}
	}
	w, err := s.w(ctx, c.N, c.Root)
	name := fmt.Sprint("lightest", c.Root+1)
	let := map[string]poly.Poly{name: w.Lightest(func(v string) int { return weights[v] })}
	return kernel.Identity{Left: formula(name), Right: term.Expr(), Let: let}, err
}

func shortProof(ctx context.Context, s *setting) (kernel.Step, error) {
	toFirst, toLast := lightestTrees(s.n)
	lightest := []kernel.Claim{toFirst, toLast}
	if s.n <= maxCrossCheck {
		for _, c := range []kernel.Lightest{toFirst, toLast} {
			claim, err := lightestOfExpansion(ctx, s, c)
			if err != nil {
				return kernel.Step{}, err
			}
			lightest = append(lightest, claim)
		}
	}
	return kernel.Step{
		Statement: fmt.Sprintf("w%d*f1 = w1*f%d cannot hold with %s, even without Lemma A.2", s.n, s.n, words.Count(s.copies, "copy", "copies")),
		Method:    fmt.Sprintf("the lightest trees, a star and a path, have n₁₊ − n₊₁ apart by %d", s.n),
		Prose:     lightestProse,
		Let:       kernel.Values{"N": number(s.n)},
		Claims:    []kernel.Claim{identity("path - star = N", nil)},
		Parts: []kernel.Step{
			{ID: "lightest", Statement: fmt.Sprintf("the lightest term of w1 is the star, and that of w%d is the path", s.n), Claims: lightest},
			{ID: "contradiction", Statement: "path*x = star*x′ holds for no trajectories x and x′", Claims: []kernel.Claim{unbalanced(s.n)}},
		},
	}, nil
}
