package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/words"
)

func init() { register(showCommand) }

type showDocument struct {
	States   []string `json:"states"`
	ReadAs   string   `json:"read_as"`
	Estimate bool     `json:"estimate"`
	Notes    []string `json:"notes"`
}

type showEdge struct {
	From          string   `json:"from"`
	To            string   `json:"to"`
	Weight        string   `json:"weight"`
	Count         int64    `json:"count,omitempty"`
	StandardError *float64 `json:"standard_error,omitempty"`
}

func showCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "show FILE",
		Short:   "Print a chain as it was understood, or save it in another format",
		GroupID: groupChains,
		Long: `Print each transition of the chain in FILE with its exact probability or rate,
as every other command will take it. For sequences, also print the counts and
the standard errors of the estimates.

With -o, save the chain instead. The file reads back the same, with no flags.`,
		Example: `  polycheck show weather.xlsx
  polycheck show visits.csv --as sequence
  polycheck show counts.csv --as counts -o chain.dot`,
		Args: argsBetween(1, 1),
	}
	asJSON, input := jsonFlag(cmd), chainFlags(cmd)
	output := outputFlag(cmd, "save as `FILE`", ".csv", ".edges", ".mtx", ".dot", ".gv")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		input.options.Quotients = true
		reading, err := input.reading(cmd, args[0])
		if err != nil {
			return err
		}
		if err := output.write(func(w io.Writer) error { return reading.Write(cmd.Context(), w, output.ending()) }); err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if *asJSON {
			return streamJSON(cmd, showDocument{reading.States(), reading.As, reading.As == chainfile.Sequence, reading.Notes}, "edges", showEdges(reading))
		}
		if fmt.Fprint(out, readAs(len(reading.States()), reading.As)); output.given() {
			fmt.Fprintf(out, ": saved in %s\n", output)
			return nil
		}
		fmt.Fprintf(out, ": %s\n\n", words.List(reading.States()))
		return showTable(cmd.Context(), out, reading)
	}
	return cmd
}

// readAs opens an answer about a chain.
func readAs(states int, kind string) string {
	if kind == chainfile.Sequence {
		return words.Count(states, "state", "states") + ", estimated from sequences"
	}
	return words.Count(states, "state", "states") + ", read as " + kind
}

func showEdges(r *chainfile.Reading) iter.Seq[showEdge] {
	return func(yield func(showEdge) bool) {
		states := r.States()
		for i, from := range states {
			for _, e := range r.Entries(i) {
				edge := showEdge{From: from, To: states[e.To], Weight: e.Weight.String()}
				if r.As == chainfile.Sequence {
					count, standardError := r.Observed(i, e.To)
					edge.Count, edge.StandardError = count, &standardError
				}
				if !yield(edge) {
					return
				}
			}
		}
	}
}

func showTable(ctx context.Context, out io.Writer, r *chainfile.Reading) error {
	table := words.NewTable(out)
	switch r.As {
	case chainfile.Sequence:
		table.Row("from", "to", "estimate", "count", "standard error")
	case chainfile.Rates:
		table.Row("from", "to", "rate")
	default:
		table.Row("from", "to", "probability")
	}
	const page = 100_000 // rows, which are lined up together
	rows := 0
	for e := range showEdges(r) {
		if rows++; rows%page == 0 {
			if err := cmp.Or(table.Flush(), ctx.Err()); err != nil {
				return err
			}
		}
		if e.StandardError == nil {
			table.Row(e.From, e.To, e.Weight)
		} else {
			table.Row(e.From, e.To, e.Weight, strconv.FormatInt(e.Count, 10), strconv.FormatFloat(*e.StandardError, 'g', 2, 64))
		}
	}
	return table.Flush()
}
