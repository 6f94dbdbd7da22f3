package cli

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/exact"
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
	if r.json {
		return printJSON(r.cmd, r.factorsDocument(factors))
	}
	var parts []string
	for k := 0; k < len(factors); {
		f, power := factors[k], 0
		for ; k < len(factors) && (power == 0 || treesExpanded(f) && factors[k].Poly.Equal(f.Poly)); k++ {
			power++
		}
		parts = append(parts, r.showFactor(f, power, len(factors) == 1))
	}
	if len(parts) == 0 {
		parts = []string{"1"}
	}
	times := "*"
	if r.latex {
		times = ` \cdot `
	}
	fmt.Fprintln(r.cmd.OutOrStdout(), strings.Join(parts, times))
	return nil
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
	var unproved []string
	for _, f := range factors {
		proved[f.Proof]++
		switch {
		case f.Proof != arbor.Unproved || len(f.Variables) == 0 && f.Poly.IsZero():
		case len(f.Variables) == 0:
			unproved = append(unproved, "the number in front, which is not factored")
		case treesExpanded(f) && f.Poly.Len() <= 4 && len(f.Poly.String()) <= 40:
			unproved = append(unproved, f.Poly.String())
		default:
			unproved = append(unproved, "the factor from states {"+words.List(words.Pick(r.states, f.States))+"}")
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
	if len(unproved) > 0 {
		note(r.cmd, "not known to be prime, as weights repeat or are numbers: "+words.List(unproved))
	}
}

type treesFactors struct {
	Root    string        `json:"root"`
	Factors []treesFactor `json:"factors"`
}

type treesFactor struct {
	Terms      string      `json:"terms,omitempty"`
	Variables  []string    `json:"variables"`
	Polynomial string      `json:"polynomial,omitempty"`
	States     []string    `json:"states,omitempty"`
	Prime      *bool       `json:"prime"` // true, or null for not known
	Proof      arbor.Proof `json:"proof,omitempty"`
}

func (r *treesRun) factorsDocument(factors []arbor.Factor) treesFactors {
	doc := treesFactors{r.states[r.root], make([]treesFactor, len(factors))}
	for k, f := range factors {
		out := treesFactor{Variables: append([]string{}, f.Variables...), States: words.Pick(r.states, f.States), Proof: f.Proof}
		if f.Terms != nil {
			out.Terms = f.Terms.String()
		}
		if treesExpanded(f) {
			out.Polynomial = f.Poly.String()
		}
		if f.Proof != arbor.Unproved {
			out.Prime = new(true)
		}
		doc.Factors[k] = out
	}
	return doc
}
