package cli

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/compare"
)

func init() { register(compareCommand) }

// compareMaxN bounds the uniform chain, whose N² entries are all kept.
const compareMaxN = 1000

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "compare FILE|N",
		Short:   "Put the samplers side by side on one chain",
		GroupID: groupSampling,
		Long: fmt.Sprintf(`Run every sampler on the chain in FILE, or on the uniform chain with N states (at
most %d). The table gives the copies that each watches, its mean ticks, and the fit
of its samples to the exact stationary law: of all of them, and of those that a
deadline would keep. A costly sampler draws fewer samples, and the cost of one that
is too slow to run is forecast.`, compareMaxN),
		Example: `  polycheck compare weather.csv -o samplers.svg
  polycheck compare 200`,
		Args: argsBetween(1, 1),
	}
	in, seed, asJSON := chainFlags(cmd), seedFlag(cmd), jsonFlag(cmd)
	var opts compare.Options
	cmd.Flags().IntVarP(&opts.Count, "count", "n", compare.DefaultCount, "the most samples to draw from each")
	chart := outputFlag(cmd, "draw cost and bias in this `CHART`", ".svg", ".png", ".pdf")

	requirePositive(cmd, "count")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := compareChain(cmd, in, args[0])
		if err != nil {
			return err
		}
		opts.Seed = seed()
		bar := newProgress(cmd)
		opts.Progress = bar.report
		result, err := compare.Samplers(cmd.Context(), c, opts)
		bar.done()
		if err == nil {
			err = chart.write(func(w io.Writer) error { return result.WriteChart(w, chart.ending()[1:]) })
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd, compareDocument(c, result, opts.Seed))
		}
		return compareTable(cmd.OutOrStdout(), c, result)
	}
	return cmd
}

func compareChain(cmd *cobra.Command, in *chainInput, arg string) (*chain.Chain, error) {
	if isN, err := in.isN(cmd, arg); err != nil {
		return nil, err
	} else if !isN {
		return in.chain(cmd, arg)
	}
	n, err := parseN(arg, 2, compareMaxN)
	if err != nil {
		return nil, err
	}
	return chain.Uniform(n), nil
}

type compareJSON struct {
	States   []string           `json:"states"`
	Seed     uint64             `json:"seed"`
	Samplers []compareEntryJSON `json:"samplers"`
}

type compareEntryJSON struct {
	Algorithm     string `json:"algorithm"`
	Passive       bool   `json:"passive"`
	Copies        int    `json:"copies"`
	Exact         bool   `json:"exact"`
	Interruptible bool   `json:"interruptible"`
	Basis         string `json:"basis"`
	Reason        string `json:"reason,omitempty"`
	Forecast      string `json:"forecast_steps,omitempty"` // text, since it may be past float64
	*compare.Run
}

func compareDocument(c *chain.Chain, result *compare.Comparison, seed uint64) compareJSON {
	doc := compareJSON{States: c.States(), Seed: seed}
	for _, e := range result.Entries {
		entry := compareEntryJSON{
			Algorithm: e.Name, Passive: e.Passive, Copies: e.Copies(c.N()), Exact: e.Exact, Interruptible: e.Interruptible,
			Basis: "simulated", Run: e.Run,
		}
		if e.Refusal != nil {
			entry.Basis, entry.Reason = "refused", e.Refusal.Error()
		} else if e.Forecast != nil {
			entry.Basis, entry.Reason, entry.Forecast = "forecast", e.Forecast.Basis, sampling.FormatTicks(e.Forecast.Ticks)
		}
		doc.Samplers = append(doc.Samplers, entry)
	}
	return doc
}

func compareTable(out io.Writer, c *chain.Chain, result *compare.Comparison) error {
	yes := map[bool]string{true: "yes", false: "no"}
	table := words.NewTable(out)
	fmt.Fprintln(table, "sampler\tcopies\texact\tinter.\tmean ticks\tsamples\tfit\tquick")
	for _, e := range result.Entries {
		copies := "active"
		if e.Passive {
			copies = fmt.Sprint(e.Copies(c.N()))
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", e.Name, copies, yes[e.Exact], yes[e.Interruptible], compareFigures(e))
	}
	fmt.Fprint(table, `
inter.: interruptible. Mean ticks are simulated, with a 95% interval. fit is the
p-value of a χ² test against the exact law: a tiny one shows bias. quick is the
fit of the quickest quarter of the runs, which is what a deadline would keep.
`)
	return table.Flush()
}

// compareFigures gives the rest of a row: four cells, or why there are none.
func compareFigures(e compare.Entry) string {
	switch {
	case errors.Is(e.Refusal, sampling.ErrNotReversible):
		return "needs a reversible chain"
	case errors.Is(e.Refusal, sampling.ErrAssumptionA):
		return "needs Assumption A"
	case e.Refusal != nil:
		return "draws trees from a given root"
	case e.Forecast != nil && e.Forecast.AtLeast:
		return sampling.FormatTicks(e.Forecast.Ticks) + " or more (forecast)"
	case e.Forecast != nil:
		return sampling.FormatTicks(e.Forecast.Ticks) + " (forecast)"
	}
	p := func(fit compare.Fit) string {
		switch {
		case fit.P == nil:
			return "too few"
		case *fit.P < 1e-9:
			return "<1e-09"
		}
		return fmt.Sprintf("%.2g", *fit.P)
	}
	decimals := 0
	if e.Run.Margin > 0 {
		decimals = max(0, 1-int(math.Floor(math.Log10(e.Run.Margin))))
	}
	return fmt.Sprintf("%.*f ± %.*f\t%d\t%s\t%s", decimals, e.Run.MeanTicks, decimals, e.Run.Margin, e.Run.Samples, p(e.Run.Within(1)), p(e.Run.Within(0.25)))
}
