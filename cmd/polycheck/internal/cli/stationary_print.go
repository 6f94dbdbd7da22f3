package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// A stationarySection is a table with its labels.
type stationarySection struct {
	stationaryTable
	title  string
	corner string // heads the column of states
	states []string
	heads  []string
	entry  string // heads the entries, where each has a line
	// symbol is the LaTeX for an entry, with ROW for its state and COLUMN for its head.
	symbol string
}

// sections gives each of several absorbing states a table only if asked.
func (a *stationaryAnswer) sections(absorbing bool) (sections []stationarySection) {
	add := func(s stationarySection) {
		if a.estimate {
			s.title += ", estimated"
		}
		if s.digits > 0 {
			s.title += fmt.Sprintf(" (to %s)", words.Count(s.digits, "significant digit", "significant digits"))
		}
		if s.columns != nil {
			sections = append(sections, s)
		}
	}
	var classes []string
	for k, c := range a.closed {
		title, symbol := "Stationary law", `\pi(ROW)`
		if classes = append(classes, fmt.Sprintf("class %d", k+1)); len(c.States) == 1 {
			classes[k] = a.states[c.States[0]]
		}
		if len(a.closed) > 1 {
			title, symbol = fmt.Sprintf("Stationary law of class %d: %s", k+1, a.describe(c)), fmt.Sprintf(`\pi_{%d}(ROW)`, k+1)
		}
		if absorbing || len(c.States) > 1 || len(a.closed) == 1 {
			add(stationarySection{c.pi, title, "state", words.Pick(a.states, c.States), []string{"pi"}, "pi", symbol})
		}
	}
	add(stationarySection{a.absorption, "Chance of ending in each closed class", "from", words.Pick(a.states, a.transient), classes, "chance", `\Pr(ROW \to COLUMN)`})
	add(stationarySection{a.passageTimes, "Mean passage times", "from", a.states, a.states, "time", `m(ROW, COLUMN)`})
	add(stationarySection{a.hittingTimes, "Mean time to reach " + strings.Join(words.Pick(a.states, a.targets), " or "), "from", a.states, []string{"time"}, "time", `m(ROW)`})
	return sections
}

// describe does not judge an estimate's reversibility, which chance alone would break.
func (a *stationaryAnswer) describe(c stationaryClass) string {
	if len(c.States) == 1 {
		return "absorbing"
	}
	period, reversible := "aperiodic", "reversible"
	if c.Period > 1 {
		period = fmt.Sprintf("period %d", c.Period)
	}
	if a.estimate {
		return period
	}
	if !c.reversible {
		reversible = "not reversible"
	}
	return period + ", " + reversible
}

func (a *stationaryAnswer) writeText(w io.Writer, kind string) {
	fmt.Fprintf(w, "%s: ", readAs(len(a.states), kind))
	switch {
	case len(a.closed) > 1:
		fmt.Fprintf(w, "%d closed classes\nThe stationary law is not unique: it is any mixture of the classes' own laws.\n", len(a.closed))
		var absorbing []int
		for _, c := range a.closed {
			if len(c.States) == 1 {
				absorbing = append(absorbing, c.States[0])
			}
		}
		a.writeStates(w, "Absorbing, and so a class each", absorbing)
	case len(a.transient) > 0:
		fmt.Fprintf(w, "1 closed class (%s)\n", a.describe(a.closed[0]))
	default:
		fmt.Fprintf(w, "irreducible, %s\n", a.describe(a.closed[0]))
	}
	a.writeStates(w, "Transient, with stationary probability 0", a.transient)
	if a.symbolic {
		fmt.Fprintln(w, "This holds wherever the entries with variables are positive.")
	}
	for _, s := range a.sections(false) {
		fmt.Fprintf(w, "\n%s\n", s.title)
		name, shared := s.nameDenominator()
		table := words.NewTable(w)
		s.writeRows(table.Row, a.symbolic)
		_ = table.Flush() // w keeps the error for its own flush
		if shared != nil {
			fmt.Fprintf(w, "where %s = %s\n", name, shared)
		}
	}
}

func (a *stationaryAnswer) writeStates(w io.Writer, what string, states []int) {
	if len(states) > 0 {
		fmt.Fprintf(w, "%s: %s\n", what, words.Join(words.Pick(a.states, states)))
	}
}

func (s stationarySection) writeRows(row func(cells ...string), symbolic bool) {
	switch {
	case len(s.columns) == 1:
		row(s.corner, s.heads[0])
		for i, v := range s.columns[0] {
			if v.about != "" {
				row(s.states[i], v.String(), v.about)
			} else {
				row(s.states[i], v.String())
			}
		}
	case symbolic: // formulas are too wide to stand side by side
		row(s.corner, "to", s.entry)
		for i, state := range s.states {
			for j, cell := range s.row(i) {
				row(state, s.heads[j], cell)
			}
		}
	default:
		row(append([]string{s.corner + ` \ to`}, s.heads...)...)
		for i, state := range s.states {
			row(append([]string{state}, s.row(i)...)...)
		}
	}
}

// stationaryLongDenominator is the fewest terms that are worth a name.
const stationaryLongDenominator = 6

// nameDenominator replaces a long denominator that a whole column shares by a
// new variable, and returns that variable and the denominator, or else nil.
func (s *stationarySection) nameDenominator() (poly.Poly, *chain.Quotient) {
	column := slices.Clone(s.columns[0])
	if len(s.columns) > 1 || len(column) < 2 || slices.ContainsFunc(column, func(v stationaryValue) bool {
		return v.formula == nil || v.formula.Den.Len() < stationaryLongDenominator || !v.formula.Den.Equal(column[0].formula.Den)
	}) {
		return poly.Poly{}, nil
	}
	den := column[0].formula.Denominator()
	taken := den.Num.Vars()
	for _, v := range column {
		taken = append(taken, v.formula.Num.Vars()...)
	}
	name := "Z"
	for k := 1; slices.Contains(taken, name); k++ {
		name = "Z" + strconv.Itoa(k)
	}
	for i, v := range column {
		column[i].formula = new(v.formula.Over(poly.Var(name)))
	}
	s.columns = [][]stationaryValue{column}
	return poly.Var(name), &den
}

func (a *stationaryAnswer) writeLaTeX(w io.Writer) {
	text := func(name string) string { return `\text{` + report.EscapeLaTeX(name) + "}" }
	for _, s := range a.sections(true) {
		name, shared := s.nameDenominator()
		relation := "="
		if s.digits > 0 {
			relation = `\approx`
		}
		var lines []string
		for i, state := range s.states {
			for j, head := range s.heads {
				symbol := strings.NewReplacer("ROW", text(state), "COLUMN", text(head)).Replace(s.symbol)
				lines = append(lines, fmt.Sprintf("%s &%s %s", symbol, relation, s.columns[j][i].latex()))
			}
		}
		if shared != nil {
			lines = append(lines, name.LaTeX()+" &= "+shared.LaTeX())
		}
		fmt.Fprintf(w, "%% %s\n\\begin{align*}\n%s\n\\end{align*}\n", s.title, strings.Join(lines, " \\\\\n"))
	}
}
