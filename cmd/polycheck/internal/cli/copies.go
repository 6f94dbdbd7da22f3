package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/proofs/copies"
	"github.com/polycheck/polycheck/proofs/search"
	"github.com/polycheck/polycheck/sampling/rule"
)

func init() { register(copiesCommand) }

const copiesMaxN = 1_000_000

type copiesDocument struct {
	Copies     int      `json:"copies"`
	States     []string `json:"states"`
	Sinks      []int    `json:"sinks"`
	LowerBound string   `json:"lower_bound"`
	Statement  string   `json:"statement,omitempty"` // of the rule, if one was verified
}

func copiesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "copies GRAPH|N",
		GroupID: groupProofs,
		Short:   "Give the least number of copies for the chains on a graph",
		Long: `Give the least number of copies from which an interruptible exact sampler can
work, at any horizon, for all chains whose positive entries are the holds and
the moves of GRAPH. N stands for the complete graph, which needs N: Theorem 5.1.

Take a state out of the graph, and count the sinks of what is left: the strong
components that no move leaves. The state adds 2 less that many copies.`,
		Example: `  polycheck copies ring.edges
  polycheck copies path.edges --undirected -o rule.json
  polycheck copies 5 --json`,
		Args: argsBetween(1, 1),
	}
	in, asJSON := chainFlags(cmd), jsonFlag(cmd)
	output := outputFlag(cmd, "save a rule with that many copies in this `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		states, count, err := copiesCount(cmd, in, args[0], output.given())
		if err != nil {
			return err
		}
		doc := copiesDocument{Copies: count.Copies, States: states, Sinks: count.Sinks, LowerBound: "support_theorem"}
		if output.given() {
			if doc.Statement, err = copiesSave(cmd, count, output); err != nil {
				return fmt.Errorf("the least number of copies is %d, but %s was not written: %w", count.Copies, output.path, err)
			}
		}
		if *asJSON {
			return printJSON(cmd, doc)
		}
		return doc.print(cmd.OutOrStdout())
	}
	return cmd
}

// copiesCount counts for N or a file, whose states it puts in a rule's order.
func copiesCount(cmd *cobra.Command, in *chainInput, arg string, forRule bool) (states []string, count *copies.Count, err error) {
	if isN, err := in.isN(cmd, arg); err != nil {
		return nil, nil, err
	} else if isN {
		n, err := parseN(arg, 2, copiesMaxN)
		if err != nil {
			return nil, nil, err
		}
		count, err = copies.Complete(n)
		return numerals(n), count, err
	}
	states, targets, err := in.readGraph(cmd, arg)
	if err != nil {
		return nil, nil, err
	}
	if forRule && len(states) <= search.MaxStates {
		numbered(cmd, states)
	}
	if numbers, byName := rule.Numbering(states); byName {
		rows := slices.Clone(targets)
		for i, row := range rows {
			for k, j := range row {
				row[k] = numbers[j]
			}
			targets[numbers[i]] = row
		}
		states = numerals(len(states))
	}
	count, err = copies.Least(targets)
	if cut, is := errors.AsType[copies.ReducibleError](err); is {
		err = fmt.Errorf("%s has no way from %s to %s, so no chain on it is irreducible; if its edges run both ways, use --undirected", arg, states[cut.From], states[cut.To])
	}
	return states, count, err
}

func copiesSave(cmd *cobra.Command, count *copies.Count, output *output) (statement string, err error) {
	defer working(cmd, "verifying")()
	answer, err := count.Rule(cmd.Context())
	if err != nil {
		return "", err
	}
	saved, statement, err := verifyAnswer(cmd, answer)
	if err != nil {
		return "", err
	}
	return statement, output.write(func(w io.Writer) error { _, err := w.Write(saved); return err })
}

func (doc copiesDocument) print(out io.Writer) error {
	printSentence(out, fmt.Sprintf("%d copies are needed, and enough, for this graph of %d states, with all holds", doc.Copies, len(doc.States)))
	fmt.Fprintln(out)
	groups := map[int][]string{}
	for v, sinks := range doc.Sinks {
		groups[sinks] = append(groups[sinks], doc.States[v])
	}
	table := words.NewTable(out)
	table.Align = "rrrl"
	table.Row("  sinks without it", "adds", "in all", "state")
	for _, sinks := range slices.Sorted(maps.Keys(groups)) {
		table.Row(fmt.Sprint(sinks), fmt.Sprint(2-sinks), fmt.Sprint((2-sinks)*len(groups[sinks])), words.List(groups[sinks]))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	fmt.Fprintln(out, "\nA state adds 2, less the sinks without it: the closed classes that are left\nwhen it is taken out of the graph.")
	fmt.Fprintln(out, "\nno fewer, at any horizon: cited from support_theorem, which is proved in Coq")
	if doc.Statement == "" {
		fmt.Fprintln(out, "enough: cited from the same theorem; -o FILE builds a rule and verifies it")
	} else {
		printSentence(out, "enough: verified: "+doc.Statement)
	}
	return nil
}
