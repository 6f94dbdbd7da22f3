package cli

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/proofs/search"
)

// searchShownStops is the longest rule that is printed whole: the general one on 4 states.
const searchShownStops = 64

type searchClaim struct {
	States  int                 `json:"states"`
	Class   search.Class        `json:"class"`
	Support [][2]int            `json:"support,omitempty"`
	Start   []int               `json:"start,omitempty"`
	Family  [][]string          `json:"family,omitempty"`
	Point   map[string]*big.Rat `json:"point,omitempty"`
	Pi      []*big.Rat          `json:"pi,omitempty"` // if it does not depend on the family's parameters
}

type searchCell struct {
	Copies  int   `json:"copies"`
	Horizon int   `json:"horizon"`
	Exists  *bool `json:"exists"` // null if undecided
}

func searchCellOf(copies, horizon int, verdict search.Verdict) searchCell {
	if verdict == search.Undecided {
		return searchCell{copies, horizon, nil}
	}
	return searchCell{copies, horizon, new(verdict == search.Possible)}
}

func (r *searchRun) claim() searchClaim {
	p := r.problem
	claim := searchClaim{States: p.States, Class: p.Class, Support: p.Pairs(), Start: p.Starts()}
	if p.Family != nil {
		claim.Family, claim.Point, claim.Pi = p.Family.Entries(), p.Family.Point(), p.Family.FixedLaw()
	}
	return claim
}

// printFixedLaw says so if a die will do.
func (r *searchRun) printFixedLaw(out io.Writer) {
	var chances []string
	for _, x := range r.claim().Pi {
		chances = append(chances, x.RatString())
	}
	if chances != nil {
		printSentence(out, fmt.Sprintf("no copy is needed: π is (%s) for every chain of the family", strings.Join(chances, ", ")))
	}
}

func (r *searchRun) printAnswer(a search.Answer, statement string) error {
	if *r.asJSON {
		doc := struct {
			searchClaim
			searchCell
			Statement string        `json:"statement,omitempty"`
			Reason    string        `json:"reason,omitempty"`
			Monomials int           `json:"monomials,omitempty"`
			Stops     []search.Stop `json:"stops,omitempty"`
		}{r.claim(), searchCellOf(a.Copies, a.Horizon, a.Verdict), statement, a.Reason, 0, a.Rule}
		if a.Certificate != nil {
			doc.Monomials = a.Certificate.Monomials
		}
		return printJSON(r.cmd, doc)
	}
	out := r.cmd.OutOrStdout()
	r.printFixedLaw(out)
	switch a.Verdict {
	case search.Undecided:
		fmt.Fprintln(out, "undecided:", a.Reason)
		return nil
	case search.Impossible:
		unit := "monomial"
		if a.Family != nil {
			unit = "product"
		}
		fmt.Fprintf(out, "impossible: exhausted to time %d, by a certificate on %s\n", a.Horizon, words.Count(a.Certificate.Monomials, unit, unit+"s"))
	case search.Possible:
		fmt.Fprintf(out, "possible: proved by a rule with %d stops\n\n", len(a.Rule))
		if err := searchPrintRule(out, a); err != nil {
			return err
		}
		fmt.Fprintln(out)
	}
	printSentence(out, "verified: "+statement)
	return nil
}

// searchPrintRule prints a line for each stop, or in a long rule the first few for each output.
func searchPrintRule(out io.Writer, a search.Answer) error {
	table := words.NewTable(out)
	table.Gap = 3
	fmt.Fprint(table, "  ")
	for c := range a.Copies {
		fmt.Fprintf(table, "copy %d\t", c+1)
	}
	fmt.Fprintln(table, "output\tweight")
	shown, hidden := make([]int, a.States), 0
	for _, stop := range a.Rule {
		if shown[stop.Output]++; len(a.Rule) > searchShownStops && shown[stop.Output] > 3 {
			hidden++
			continue
		}
		fmt.Fprint(table, "  ")
		for _, path := range stop.Paths {
			states := make([]string, len(path))
			for t, state := range path {
				states[t] = strconv.Itoa(state + 1)
			}
			fmt.Fprint(table, strings.Join(states, " "), "\t")
		}
		fmt.Fprintf(table, "%d\t%s\n", stop.Output+1, stop.Weight.RatString())
	}
	if hidden > 0 {
		fmt.Fprintf(table, "  and %d more; -o FILE and --json give them all\n", hidden)
	}
	return table.Flush()
}

func (r *searchRun) printTable(verdicts [][]search.Verdict) error {
	if *r.asJSON {
		doc := struct {
			searchClaim
			Table []searchCell `json:"table"`
		}{searchClaim: r.claim()}
		for c, row := range verdicts {
			for k, verdict := range row {
				doc.Table = append(doc.Table, searchCellOf(c+1, k+1, verdict))
			}
		}
		return printJSON(r.cmd, doc)
	}
	out, class := r.cmd.OutOrStdout(), fmt.Sprint("class ", r.problem.Class)
	if r.problem.Support != nil {
		class += ", on the support"
	} else if r.problem.Family != nil {
		class = "in the family"
	}
	if r.problem.Starts() != nil {
		class += ", from " + strings.Join(*r.start, ", ")
	}
	r.printFixedLaw(out)
	fmt.Fprintf(out, "Is there a rule for %d states, %s?\n\n", r.problem.States, class)
	table := words.NewTable(out)
	table.Align, table.Least = "r", 3
	fmt.Fprint(table, "  horizon\t")
	for k := range r.problem.Horizon {
		fmt.Fprintf(table, "%d\t", k+1)
	}
	answers := map[search.Verdict]string{search.Possible: "yes", search.Impossible: "no", search.Undecided: "?"}
	for c, row := range verdicts {
		fmt.Fprintf(table, "\n  %s\t", words.Count(c+1, "copy", "copies"))
		for _, verdict := range row {
			fmt.Fprint(table, answers[verdict], "\t")
		}
	}
	fmt.Fprint(table, "\n\nyes: proved by a verified rule. no: exhausted by a verified certificate.\n")
	if slices.Contains(slices.Concat(verdicts...), search.Undecided) {
		fmt.Fprintln(table, "?: undecided, past the table's --budget.")
	}
	return table.Flush()
}
