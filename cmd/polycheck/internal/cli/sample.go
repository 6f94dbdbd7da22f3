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
		Short:   "Draw exact samples from a chain's stationary law, or its spanning trees",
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
	name := algorithmFlag(cmd, sampling.Algorithms())
	var run sampling.Run
	flags.IntVarP(&run.Count, "count", "n", 1, "the number of samples")
	flags.Int64Var(&run.MaxSteps, "max-steps", 0, "abandon a run after `K` ticks, and start another")
	force := flags.Bool("force", false, "start even a run that looks hopeless")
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
		c, err := samplePreflight(cmd, in, a, args[0], run, *force)
		if err != nil {
			return err
		}
		sampler, err := a.New(c.N(), in.options)
		if err != nil {
			return err
		}
		run.Seed, run.Trees = seed(), in.tree
		out := newSampleWriter(cmd, a.Name, run.Seed, c.States(), in.tree, *asJSON)
		if err := sampleAll(cmd, sampling.NewSimulator(c), sampler, run, out); err != nil {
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

// samplePreflight returns the chain to run on, if the run is sound and affordable.
func samplePreflight(cmd *cobra.Command, in *samplerInput, a sampling.Algorithm, path string, run sampling.Run, force bool) (*chain.Chain, error) {
	c, err := in.load(cmd, a, path)
	if err != nil {
		return nil, err
	}
	c, notes, err := a.Prepare(c, in.options)
	if err != nil {
		return nil, err
	}
	if !a.Exact {
		notes = append(notes, a.Name+" is not exact: its samples have the law of the chain at a fixed time")
	}
	note(cmd, notes...)
	if err = a.Afford(cmd.Context(), c, in.options, run); !errors.Is(err, sampling.ErrHopeless) {
		return c, err
	}
	if force {
		note(cmd, err.Error())
		return c, nil
	}
	advice := "raise --max-steps; "
	if run.MaxSteps == 0 {
		advice = sampleAlternative(cmd, a, c, in.options, run.Count)
	}
	return nil, fmt.Errorf("%w\n%s--force starts it anyway", err, advice)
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

func sampleAll(cmd *cobra.Command, sim *sampling.Simulator, sampler sampling.Sampler, run sampling.Run, out *sampleWriter) error {
	total := int64(run.Count)
	bar := newProgress(cmd)
	defer bar.done()
	// On a terminal, the samples themselves show progress.
	visible := out.csv != nil && term.IsTerminal(int(os.Stdout.Fd()))
	for s, err := range sim.Samples(cmd.Context(), sampler, run) {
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
