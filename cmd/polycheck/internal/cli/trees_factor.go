package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
)

// treesMaxFactor bounds the variables in all the terms of a factor that is printed;
// N=7 has 100,842.
const treesMaxFactor = 200_000

func (r *treesRun) printFactors() error {
	factors, err := r.factors()
	if errors.Is(err, arbor.ErrNoTree) {
		factors, err = []arbor.Factor{{Terms: new(big.Int)}}, nil
	}
	if err != nil {
		return err
	}
	r.noteProofs(factors)
	var undecided error
	if k := slices.IndexFunc(factors, func(f arbor.Factor) bool { return f.Undecided }); k >= 0 {
		undecided = job.Limit("undecided: %s is too large to split further", r.nameFactor(factors[k]))
	}
	if r.json {
		return cmp.Or(printJSON(r.cmd, r.factorsDocument(factors)), undecided)
	}
	// Equal factors, which may come from different parts of the graph, are written as a power.
	var distinct []arbor.Factor
	var powers []int
	places := map[string]int{}
	for _, f := range factors {
		k, seen := places[f.Poly.String()]
		if !seen || !treesExpanded(f) {
			k, distinct, powers = len(distinct), append(distinct, f), append(powers, 0)
			places[f.Poly.String()] = k
		}
		powers[k]++
	}
	var parts []string
	for k, f := range distinct {
		parts = append(parts, r.showFactor(f, powers[k], len(factors) == 1))
	}
	if len(parts) == 0 {
		parts = []string{"1"}
	}
	times := "*"
	if r.latex {
		times = ` \cdot `
	}
	fmt.Fprintln(r.cmd.OutOrStdout(), r.overScales(strings.Join(parts, times)))
	return undecided
}

// overScales divides a product by the common denominator of each state's weights.
func (r *treesRun) overScales(product string) string {
	if len(r.scales) == 0 {
		return product
	}
	note(r.cmd, "each divisor is the common denominator of one state's weights; it is not factored or cancelled")
	var divisors []string
	for _, scale := range r.scales {
		divisors = append(divisors, "("+r.show(scale)+")")
	}
	if r.latex {
		return `\frac{` + product + "}{" + strings.Join(divisors, "") + "}"
	}
	return "(" + product + ")/" + strings.Join(divisors, "/")
}

func (r *treesRun) factors() ([]arbor.Factor, error) {
	if r.abc {
		return arbor.ABC(r.cmd.Context(), len(r.states), r.root)
	}
	defer working(r.cmd, "factoring")()
	return r.graph.Factors(r.cmd.Context(), r.root, treesMaxFactor)
}

func treesExpanded(f arbor.Factor) bool {
	return f.Terms != nil && f.Terms.Cmp(big.NewInt(int64(f.Poly.Len()))) == 0
}

func (r *treesRun) showFactor(f arbor.Factor, power int, alone bool) string {
	if !treesExpanded(f) {
		terms := "many"
		if f.Terms != nil {
			count := new(big.Rat).SetInt(f.Terms)
			if terms = count.RatString(); len(terms) > 20 {
				terms = "about " + exact.Decimal(count, 3)
			}
		}
		text := fmt.Sprintf("[%s terms in %d variables]", terms, len(f.Variables))
		if r.latex {
			return `\mbox{` + text + "}"
		}
		return text
	}
	text, raised := r.show(f.Poly), "%s^%d"
	if r.latex {
		raised = "%s^{%d}"
	}
	bare := len(f.Variables) == 1 && f.Poly.String() == f.Variables[0]
	if !alone && !bare && (f.Poly.Len() > 1 || power > 1 || strings.HasPrefix(text, "-")) {
		text = "(" + text + ")"
	}
	if power > 1 {
		text = fmt.Sprintf(raised, text, power)
	}
	return text
}

// noteProofs says which factors are known to be prime, and how.
func (r *treesRun) noteProofs(factors []arbor.Factor) {
	proved := map[arbor.Proof]int{}
	var split, unknown []string
	for _, f := range factors {
		switch proved[f.Proof]++; {
		case f.Splits:
			split = append(split, r.nameFactor(f))
		case f.Proof == arbor.Unproved && len(f.Variables) > 0 && !f.Undecided:
			unknown = append(unknown, r.nameFactor(f))
		}
	}
	for _, by := range []struct {
		proof arbor.Proof
		means string
	}{{arbor.ByCertificate, "a pair certificate"}, {arbor.ByDegree, "having degree 1"}, {arbor.ByExpansion, "a test of the expanded polynomial"}} {
		if count := proved[by.proof]; count == 1 {
			note(r.cmd, "1 factor is proved prime, by "+by.means)
		} else if count > 1 {
			note(r.cmd, fmt.Sprintf("%d factors are proved prime, each by %s", count, by.means))
		}
	}
	if len(split) > 0 {
		note(r.cmd, "irreducible over the rationals, but not over the complex numbers: "+words.List(slices.Compact(split)))
	}
	if len(unknown) > 0 {
		note(r.cmd, "irreducible over the rationals, but not known to be prime: "+words.List(slices.Compact(unknown)))
	}
}

func (r *treesRun) nameFactor(f arbor.Factor) string {
	if treesExpanded(f) && f.Poly.Len() <= 4 && len(f.Poly.String()) <= 40 {
		return f.Poly.String()
	}
	return "a factor from states {" + words.List(words.Pick(r.states, f.States)) + "}"
}

type treesFactors struct {
	Root     string        `json:"root"`
	Factors  []treesFactor `json:"factors"`
	Divisors []string      `json:"divisors,omitempty"`
}

type treesFactor struct {
	Terms      string      `json:"terms,omitempty"`
	Variables  []string    `json:"variables"`
	Polynomial string      `json:"polynomial,omitempty"`
	States     []string    `json:"states,omitempty"`
	Prime      *bool       `json:"prime"` // over the complex numbers; null for not known
	Proof      arbor.Proof `json:"proof,omitempty"`
}

func (r *treesRun) factorsDocument(factors []arbor.Factor) treesFactors {
	doc := treesFactors{r.states[r.root], make([]treesFactor, len(factors)), nil}
	for _, scale := range r.scales {
		doc.Divisors = append(doc.Divisors, scale.String())
	}
	for k, f := range factors {
		out := treesFactor{Variables: append([]string{}, f.Variables...), States: words.Pick(r.states, f.States), Proof: f.Proof}
		if f.Terms != nil {
			out.Terms = f.Terms.String()
		}
		if treesExpanded(f) {
			out.Polynomial = f.Poly.String()
		}
		if f.Proof != arbor.Unproved || f.Splits {
			out.Prime = new(!f.Splits)
		}
		doc.Factors[k] = out
	}
	return doc
}
