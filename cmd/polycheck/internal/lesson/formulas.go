package lesson

// Setting the kernel's expressions and names as formulas.

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// bound sets a checked formula with this run's sizes in it.
func (w *writer) bound(e poly.Expr) report.Math {
	return formula(e.Bind(map[string]int{"N": w.n, "M": w.run.Copies}))
}

// formula sets an expression so that a line may break between its summands.
func formula(e poly.Expr) report.Math {
	var m report.Math
	for i, s := range e.Summands() {
		v := report.Values{"sum": m, "term": report.Formula(s.Expr)}
		switch {
		case s.Negative && i == 0:
			m = v.Math("-@term")
		case s.Negative:
			m = v.Math("@sum - @term")
		case i == 0:
			m = v["term"]
		default:
			m = v.Math("@sum + @term")
		}
	}
	return m
}

func equation(c kernel.Identity) report.Math {
	return report.Join([]report.Math{formula(c.Left), formula(c.Right)}, "=")
}

// A sum is shortened once it passes longestSum characters, about four lines,
// and then keeps about one line.
const longestSum, shortenedSum = 260, 60

// polynomial sets p, or its first terms and their number.
func polynomial(p poly.Poly) report.Math {
	var terms []poly.Term
	length, kept := 0, 0
	for term := range p.Terms() {
		terms = append(terms, term)
		if length += len(poly.FromTerms([]poly.Term{term}).String()) + len(" + "); length <= shortenedSum || kept == 0 {
			kept++
		}
		if length > longestSum && kept < p.Len() {
			v := report.Values{"first": formula(poly.FromTerms(terms[:kept]).Expr()), "count": counted(p.Len(), "term", "terms")}
			return v.Math(`@first + \cdots \quad (@count)`)
		}
	}
	return formula(p.Expr())
}

func counted(n int, one, many string) report.Math {
	return report.Phrase(words.Count(n, one, many))
}

func fraction(a, b int) report.Math { return report.Rat(big.NewRat(int64(a), int64(b))) }

var (
	labelNotation = strings.NewReplacer("₁₊", "_{1+}", "₊₁", "_{+1}", "₊₊", "_{++}", "₁₁", "_{11}", "₁₂", "_{12}", "₂₁", "_{21}", "₁ₗ", "_{1l}",
		"′₁", "_1'", "′₂", "_2'", "₁", "_1", "₂", "_2", "₃", "_3", "′", "'", "−", "-", "*", " ",
		"α", `\alpha `, "β", `\beta `, "τ", `\tau `, "ω", `\omega `, "≤", `\le `, "≥", `\ge `, "∪", `\cup `, "∏", `\prod `)
	formulaic  = regexp.MustCompile(`^[-−=<>≤≥∪∏*/!()0-9b-zB-Zαβτω′₁₂₃ₗ₊]+$`)
	twoLetters = regexp.MustCompile(`[A-Za-z]{2}`)
	indexed    = regexp.MustCompile(`([a-z])([0-9]+)`)
	identifier = regexp.MustCompile(`[A-Za-z]\w*`)
)

// lettered sets a line from the proofs, with each run of symbols as a formula. A
// word in which two letters meet is prose, and so is the article "a".
func lettered(line string) report.Text {
	var text report.Text
	var run []string
	flush := func(after string) {
		if run != nil {
			text, run = slices.Concat(text, label(strings.Join(run, " ")).Text(), report.Words(after)), nil
		}
	}
	for word := range strings.SplitAfterSeq(line, " ") {
		core := strings.TrimRight(word, ",.: ")
		if !formulaic.MatchString(core) || twoLetters.MatchString(core) {
			flush(" ")
			text = append(text, report.Words(word)...)
			continue
		}
		if run = append(run, core); word[len(core):] != " " {
			flush(word[len(core):])
		}
	}
	flush(" ")
	return text
}

// label sets symbols as the proofs write them, such as n₁₊(x′) or p21*p32.
func label(name string) report.Math {
	return report.Values{}.Math(labelNotation.Replace(indexed.ReplaceAllString(name, "${1}_{$2}")))
}

// constraint sets a row of a linear system in the paper's notation, with the
// constants that the given steps found.
func constraint(system kernel.Infeasible, row kernel.Row, steps []kernel.Verdict) report.Math {
	constants, unknowns := map[string]int{}, report.Values{}
	for _, name := range append(row.Left.Vars(), row.Right.Vars()...) {
		for _, step := range steps {
			if p, ok := step.Value(name); ok {
				constants[name] = whole(p)
			}
		}
	}
	for _, u := range system.Unknowns {
		unknowns[u.Name] = label(u.Label)
	}
	side := func(e poly.Expr) report.Math {
		return unknowns.Math(identifier.ReplaceAllString(e.Bind(constants).String(), "@$0"))
	}
	sign := `\ge`
	if row.Equal {
		sign = "="
	}
	return report.Join([]report.Math{side(row.Left), side(row.Right)}, sign)
}

// whole returns a constant polynomial that is known to be a small integer.
func whole(p poly.Poly) int {
	c, _ := p.Constant()
	return int(c.Num().Int64())
}
