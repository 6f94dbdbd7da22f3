package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/sampling"
)

func init() { register(simulateCommand) }

func simulateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "simulate FILE --steps T",
		Short:   "Write trajectories of a chain, as a log",
		GroupID: groupChains,
		Long: `Write independent trajectories of the chain in FILE as CSV: a column for the
time, from 0 to T, and one for each copy. Each step is drawn exactly from its
row. watch and --as sequence read the log.`,
		Example: `  polycheck simulate weather.csv --steps 30 --start snow
  polycheck simulate weather.csv --copies 3 --steps 100000 > log.csv`,
		Args: argsBetween(1, 1),
	}
	var r sampling.Trajectories
	flags := cmd.Flags()
	flags.Int64Var(&r.Steps, "steps", 0, "the number `T` of steps that each copy takes")
	flags.IntVar(&r.Copies, "copies", 1, "the number `M` of trajectories")
	start, seed, in := startFlag(cmd), seedFlag(cmd), chainFlags(cmd)
	requirePositive(cmd, "steps", "copies")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !flags.Changed("steps") {
			return usageError(cmd, errors.New("simulate needs --steps, the length of the trajectories"))
		}
		c, err := in.chain(cmd, args[0])
		if err != nil {
			return err
		}
		if r.Start, err = start.states(c.States(), min(r.Copies, sampling.MaxCopies)); err != nil {
			return err
		}
		if c.IsRates() {
			note(cmd, "the rates were uniformised, which keeps the stationary law; a row is one step of that chain")
		}
		if k := slices.IndexFunc(c.States(), tabular.IsMissing); k >= 0 {
			note(cmd, fmt.Sprintf("--as sequence takes %s for a missing state, unless given --missing none", c.States()[k]))
		}
		// On a terminal the rows show progress, and in a pipe the next command does.
		if out, err := os.Stdout.Stat(); err == nil && out.Mode().IsRegular() {
			bar := newProgress(cmd)
			defer bar.done()
			r.Progress = bar.report
		}
		r.Seed = seed()
		return sampling.NewSimulator(c).Record(cmd.Context(), cmd.OutOrStdout(), r)
	}
	return cmd
}
