package cli

import (
	"fmt"
	"io"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling/audit"
)

type auditDocument struct {
	Algorithm string          `json:"algorithm"`
	Verdict   audit.Verdict   `json:"verdict"`
	Horizon   int             `json:"horizon"`
	Reached   int             `json:"reached"`
	AllTimes  bool            `json:"all_times"`
	Start     []string        `json:"start,omitempty"`
	Memories  int             `json:"memories"`
	Stopped   *auditNumber    `json:"stopped"`
	Exactness audit.Exactness `json:"exactness"`
	Unstopped *auditNumber    `json:"unstopped"`
	Excess    *auditExcess    `json:"excess,omitempty"`
	Bias      *auditBias      `json:"bias,omitempty"`
	Law       []auditStop     `json:"law"`
	Trees     []auditStop     `json:"trees,omitempty"`

	wholeTrees bool
}

// An auditNumber is a whole fraction in JSON, and in text a decimal if that is long.
type auditNumber big.Rat

func (x *auditNumber) MarshalText() ([]byte, error) { return []byte((*big.Rat)(x).RatString()), nil }
func (x *auditNumber) String() string               { return exact.Format((*big.Rat)(x)) }

type auditStop struct {
	Time        int          `json:"time"`
	State       string       `json:"state"`
	Tree        *string      `json:"tree,omitempty"`
	Probability *auditNumber `json:"probability"`
}

type auditBias struct {
	Time     int            `json:"time"`
	Outcomes []auditOutcome `json:"outcomes"`
}

type auditOutcome struct {
	State    string       `json:"state"`
	Tree     *string      `json:"tree,omitempty"`
	Given    *auditNumber `json:"given_time"`
	Expected *auditNumber `json:"expected"`
}

type auditExcess struct {
	State    string       `json:"state"`
	Tree     *string      `json:"tree,omitempty"`
	AtLeast  *auditNumber `json:"at_least"`
	Expected *auditNumber `json:"expected"`
}

func newAuditDocument(name string, states []string, cfg audit.Config, r *audit.Report) auditDocument {
	doc := auditDocument{Algorithm: name, Verdict: r.Verdict, Horizon: cfg.Horizon, Reached: r.Reached, AllTimes: r.AllTimes,
		Memories: r.Memories, Stopped: (*auditNumber)(r.Stopped), Law: []auditStop{}, wholeTrees: cfg.Trees}
	for _, x := range cfg.Start {
		doc.Start = append(doc.Start, states[x])
	}
	text := func(tree []int) *string {
		if tree == nil {
			return nil
		}
		return new(arbor.Tree(tree).Text(states))
	}
	doc.Exactness, doc.Unstopped = r.Exactness, (*auditNumber)(new(big.Rat).Sub(big.NewRat(1, 1), r.Stopped))
	if o := r.Excess; o != nil {
		doc.Excess = &auditExcess{states[o.State], text(o.Tree), (*auditNumber)(o.Got), (*auditNumber)(o.Want)}
	}
	var sum *big.Rat
	for k, s := range r.Law {
		if k == 0 || s.Time != r.Law[k-1].Time || s.State != r.Law[k-1].State {
			sum = new(big.Rat)
			doc.Law = append(doc.Law, auditStop{s.Time, states[s.State], nil, (*auditNumber)(sum)})
		}
		if sum.Add(sum, s.Probability); cfg.Trees {
			doc.Trees = append(doc.Trees, auditStop{s.Time, states[s.State], text(s.Tree), (*auditNumber)(s.Probability)})
		}
	}
	if r.Bias != nil {
		doc.Bias = &auditBias{Time: r.Bias.Time}
		for _, o := range r.Bias.Outcomes {
			doc.Bias.Outcomes = append(doc.Bias.Outcomes, auditOutcome{states[o.State], text(o.Tree), (*auditNumber)(o.Got), (*auditNumber)(o.Want)})
		}
	}
	return doc
}

// exactness speaks of the output when no run is cut short.
func (doc auditDocument) exactness() string {
	switch e := doc.Excess; {
	case e != nil:
		what := "state " + e.State
		if e.Tree != nil {
			what = "the tree " + *e.Tree
		}
		return fmt.Sprintf("exactness refuted: %s has at least %s, and should have %s", what, e.AtLeast, e.Expected)
	case doc.Exactness == audit.Refuted:
		return "exactness refuted: a run may never stop"
	case doc.Exactness == audit.Proved:
		return "exactness proved: if no run is cut short, the law is right"
	}
	return fmt.Sprintf("exactness within %s, the chance of not having stopped yet", doc.Unstopped)
}

// print gives the law, and ends with the verdict, where it will be seen.
func (doc auditDocument) print(out io.Writer, r *audit.Report) {
	table := words.NewTable(out)
	output := func(state string, tree *string) string {
		if tree == nil {
			return state
		}
		return state + "\t" + *tree
	}
	law, heading, what := doc.Law, "state", "the state has the stationary law"
	if doc.wholeTrees {
		law, heading, what = doc.Trees, "root\ttree", "trees come in proportion to weight"
	}
	if len(law) > 0 {
		fmt.Fprintf(table, "time\t%s\tprobability\n", heading)
		for _, s := range law {
			fmt.Fprintf(table, "%d\t%s\t%s\n", s.Time, output(s.State, s.Tree), s.Probability)
		}
		fmt.Fprintf(table, "\nA run stops by time %d with probability %s.\n", doc.Reached, doc.Stopped)
	}
	if distinct := slices.Compact(slices.Clone(doc.Start)); len(distinct) == 1 {
		fmt.Fprintf(table, "Every copy starts in state %s.\n", distinct[0])
	} else if len(distinct) > 1 {
		printSentence(table, "The copies start in states "+words.Join(doc.Start)+".")
	}
	printSentence(table, doc.exactness())
	switch {
	case doc.Bias != nil:
		if heading = "state"; doc.Bias.Outcomes[0].Tree != nil {
			heading = "root\ttree"
		}
		fmt.Fprintf(table, "biased: first at time %d\n\n%s\tgiven that time\tshould be\n", doc.Bias.Time, heading)
		for _, o := range doc.Bias.Outcomes {
			fmt.Fprintf(table, "%s\t%s\t%s\n", output(o.State, o.Tree), o.Given, o.Expected)
		}
	case r.Limit != nil:
		fmt.Fprintf(table, "undecided: no bias up to time %d, where the budget ran out\n", doc.Reached)
	case doc.Verdict == audit.Undecided:
		fmt.Fprintf(table, "undecided: no run stops by time %d\n", doc.Reached)
	case doc.AllTimes:
		printSentence(table, "interruptible: at every time, "+what)
		fmt.Fprintln(table, "(proved for this chain and start: every memory arose well within the horizon)")
	default:
		printSentence(table, fmt.Sprintf("interruptible: at every time up to %d, %s", doc.Reached, what))
	}
	_ = table.Flush() // the command's buffer keeps the error
}
