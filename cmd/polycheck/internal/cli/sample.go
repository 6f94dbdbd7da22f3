package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
)

func init() { register(sampleCommand) }

func sampleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "sample FILE",
		Short:   "Draw exact samples from a chain's stationary law, or trees",
		GroupID: groupSampling,
		Long: `Draw independent samples from the stationary law of the chain in FILE. Each line
of the CSV gives a state and the ticks that it took, with all copies begun in the
first state. With --tree it also gives a spanning tree, whose root is that state.

Before it starts, sample refuses a chain on which the algorithm would be wrong or
might not finish, and a run that would take too long. --max-steps is a deadline
for each sample, which only an interruptible algorithm can meet without bias.

Algorithms:` + algorithmHelp(sampling.Algorithms()),
		Example: `  polycheck sample weather.csv -n 5 --seed 1
  polycheck sample weather.csv -n 10000 --max-steps 10 --json
  polycheck sample weather.csv --algorithm crank-fill-4.1 --tree
  polycheck sample grid.edges --undirected --root v00`,
		Args: argsBetween(1, 1),
	}
	in, flags := samplerFlags(cmd), cmd.Flags()
	name, rule := algorithmFlag(cmd, sampling.Algorithms()), ruleFlag(cmd)
	var run sampling.Run
	flags.IntVarP(&run.Count, "count", "n", 1, "the number of samples")
	flags.Int64Var(&run.MaxSteps, "max-steps", 0, "abandon a run after `K` ticks, and start another")
	flags.BoolVar(&run.Force, "force", false, "start even a run that looks hopeless")
	seed, asJSON := seedFlag(cmd), jsonFlag(cmd)
	requirePositive(cmd, "count", "max-steps")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.Changed("root") && !flags.Changed("algorithm") {
			*name = "cycle-popping"
		}
		a, err := sampling.Lookup(*name)
		if err != nil {
			return err
		}
		var c *chain.Chain
		if rule.given() {
			a, c, run.Start, err = rule.subject(in.chainInput, args[0])
		} else {
			c, err = in.load(cmd, a, args[0])
		}
		if err != nil {
			return err
		}
		run.Trees = in.tree
		plan, err := a.Plan(cmd.Context(), c, in.options, run)
		if err != nil {
			return sampleAdvice(cmd, err, a, c, in.options, run)
		}
		note(cmd, plan.Notes...)
		plan.Seed = seed()
		out := newSampleWriter(cmd, a.Name, plan.Seed, c.States(), in.tree, *asJSON)
		if err := sampleAll(cmd, plan, run, out); err != nil {
			return err
		}
		if run.MaxSteps > 0 {
			note(cmd, fmt.Sprintf("%d of %d runs passed --max-steps %d and were abandoned, which leaves the samples exact",
				out.summary.Abandoned, out.summary.Abandoned+int64(run.Count), run.MaxSteps))
		}
		return out.finish()
	}
	return cmd
}

// sampleAdvice adds to a refusal the flag or command that gets past it.
func sampleAdvice(cmd *cobra.Command, err error, a sampling.Algorithm, c *chain.Chain, o sampling.Options, run sampling.Run) error {
	var advice string
	switch {
	case errors.Is(err, sampling.ErrNeedsRoot):
		advice = "--root STATE gives one"
	case errors.Is(err, sampling.ErrReducible):
		advice = "polycheck stationary lists the classes"
	case !errors.Is(err, sampling.ErrHopeless):
		return err
	case run.MaxSteps > 0:
		advice = "raise --max-steps; --force starts it anyway"
	default:
		advice = sampleAlternative(cmd, a, c, o, run.Count) + "--force starts it anyway"
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

// sampleAlternative names a cheaper algorithm, if there is one.
func sampleAlternative(cmd *cobra.Command, a sampling.Algorithm, c *chain.Chain, o sampling.Options, count int) string {
	o = sampling.Options{Rooted: o.Rooted, Root: o.Root}
	for _, name := range []string{sampling.Default, "cycle-popping"} {
		other, err := sampling.Lookup(name)
		if err == nil && name != a.Name && other.Afford(cmd.Context(), c, o, sampling.Run{Count: count}) == nil {
			return "--algorithm " + name + " is quick enough; "
		}
	}
	return ""
}

// sampleSlowTicks is a sample long enough in coming to be printed at once.
const sampleSlowTicks = 1 << 14

func sampleAll(cmd *cobra.Command, plan *sampling.Plan, run sampling.Run, out *sampleWriter) error {
	total := int64(run.Count)
	bar := newProgress(cmd)
	defer bar.done()
	// On a terminal, the samples themselves show progress.
	visible := out.csv != nil && term.IsTerminal(int(os.Stdout.Fd()))
	for s, err := range plan.Samples(cmd.Context()) {
		if visible {
			bar.done()
		}
		if err == nil {
			err = out.add(s)
		}
		if err == nil && s.Steps+s.Abandoned*run.MaxSteps > sampleSlowTicks {
			err = flush(cmd)
		}
		if err != nil {
			return err
		}
		bar.report(int64(out.summary.Samples), total, "sampling")
	}
	return nil
}
