package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/rule"
	"github.com/polycheck/polycheck/sampling/trajlog"
)

func init() { register(watchCommand) }

// A watchRun holds the flags of watch.
type watchRun struct {
	cmd       *cobra.Command
	log       trajlog.Options
	algorithm sampling.Algorithm
	rule      *rule.Rule // if it is the algorithm
	how       sampling.Watch
	asJSON    *bool
	seed      func() uint64
}

func watchCommand() *cobra.Command {
	passive := slices.DeleteFunc(sampling.Algorithms(), func(a sampling.Algorithm) bool { return !a.Passive })
	cmd := &cobra.Command{
		Use:     "watch LOG --states A,B,…",
		Short:   "Draw exact samples from recorded trajectories, with no matrix",
		GroupID: groupSampling,
		Long: `Read trajectories from LOG, or from a pipe if LOG is -, and print exact samples
of their stationary law. A break, or the end, drops the run under way.

LOG has a column for each copy, or else the columns id, time and state. --states
must list every state: a log cannot show that none is rare and unseen. A chain
with N states needs N copies (Theorem 5.1), or a long log and shared-popping.

The copies must be independent (Remark 4.6), and must share one transition
matrix (Theorem 6.1). Copies that agree far beyond chance are refused, but no
log can show that both conditions hold.

Algorithms:` + algorithmHelp(passive),
		Example: `  polycheck watch weather-log.csv --states rain,nice,snow
  polycheck simulate p.csv --copies 3 --steps 999 |
    polycheck watch - --states a,b,c
  polycheck watch one.csv --states a,b,c --algorithm shared-popping -n 100`,
		Args: argsBetween(1, 1),
	}
	r, flags := &watchRun{cmd: cmd, seed: seedFlag(cmd), asJSON: jsonFlag(cmd)}, cmd.Flags()
	name, saved := algorithmFlag(cmd, passive), ruleFlag(cmd)
	flags.StringSliceVar(&r.log.States, "states", nil, "all the states of the chain, as `A,B,…`")
	forReading(cmd, func() {
		flags.StringSliceVar(&r.log.Columns, "columns", nil, "the columns `ID,TIME,STATE`, by name or number")
		flags.StringVar(&r.log.Encoding, "encoding", "", "the `encoding` of LOG (default utf-8)")
		flags.StringVar(&r.log.Sequences, "sequences", "", "say `columns` to confirm that time runs down")
		sequenceFlags(cmd, &r.log.Header, &r.log.Missing, &r.log.CutAtMissing)
	})
	flags.IntVarP(&r.how.Count, "count", "n", 0, "stop after this many samples (default: all)")
	flags.BoolVar(&r.how.Trees, "tree", false, "also print each sample's spanning tree")

	requirePositive(cmd, "count")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if r.algorithm, err = sampling.Lookup(*name); err != nil {
			return err
		}
		if len(r.log.States) == 0 {
			return usageError(cmd, errors.New("--states must list every state of the chain, which a log cannot tell"))
		}
		if saved.given() {
			if r.rule, err = saved.load(r.log.States); err != nil {
				return err
			}
			r.algorithm = r.rule.Algorithm()
		}
		source, err := openInput(cmd, args[0])
		if err != nil {
			return err
		}
		defer source.Close() //nolint:errcheck // only read
		info, err := os.Stat(args[0])
		r.how.Live = err != nil || !info.Mode().IsRegular()
		return r.watch(flushFirst{source, cmd})
	}
	return cmd
}

// sequenceFlags adds the flags that logs share with sequences.
func sequenceFlags(cmd *cobra.Command, header *string, missing *[]string, cut *bool) {
	flags := cmd.Flags()
	flags.StringVar(header, "header", "", "whether the first row is a header: `yes|no`")
	flags.StringSliceVar(missing, "missing", nil, "more `MARKS` of a missing state than NA, or none")
	flags.BoolVar(cut, "cut-at-missing", false, "cut a sequence where a state is missing")
}

// flushFirst sends out the samples so far before it waits for more of the log.
type flushFirst struct {
	io.Reader
	cmd *cobra.Command
}

func (f flushFirst) Read(p []byte) (int, error) {
	if err := flush(f.cmd); err != nil {
		return 0, err
	}
	return f.Reader.Read(p)
}

// tooFew says what can be done with so few trajectories.
func (r *watchRun) tooFew(copies int) error {
	const one = "--algorithm shared-popping needs one; it is exact, but not interruptible,\n    so it needs a long log"
	has := "the log has " + words.Count(copies, "trajectory", "trajectories")
	if r.algorithm.Needs&sampling.Reversible != 0 {
		return fmt.Errorf("%s, and by Remark 6.2(b) one is too few even for a reversible chain\n  %s", has, one)
	}
	choices := "  " + one
	if copies > 1 {
		choices += "\n  --algorithm two-copy needs two, if the chain is known to be reversible"
	}
	return fmt.Errorf("%s, and by Theorem 5.1 interruptible exact sampling of %d states needs %[2]d\n%s", has, len(r.log.States), choices)
}

func (r *watchRun) watch(source io.Reader) error {
	a := r.algorithm
	r.log.OneCopy = a.Copies(len(r.log.States)) == 1
	log, err := trajlog.Open(r.cmd.Context(), source, r.log)
	if err != nil {
		return err
	}
	note(r.cmd, log.Notes()...) // how the log is read, before any error that follows from it
	told := len(log.Notes())
	if a.Passive && !a.Exact {
		note(r.cmd, a.Name+" is not exact: its samples have the law of the chain at fixed times")
	}
	if a.Passive && a.Needs&sampling.Reversible != 0 {
		note(r.cmd, a.Name+" is exact only if the chain is reversible, which a log cannot show")
	}
	var rows sampling.Recording = log
	if r.rule != nil {
		rows = r.rule.Screen(log)
		note(r.cmd, "the rule is exact only if "+r.rule.Assumes()+", which a log cannot show")
	}
	r.how.Seed = r.seed()
	// A refusal prints nothing, not even the header.
	out := sync.OnceValue(func() *sampleWriter {
		return newSampleWriter(r.cmd, a.Name, r.how.Seed, log.States(), r.how.Trees, *r.asJSON)
	})
	for sample, failure := range a.Watch(rows, r.how) {
		if err = failure; err == nil {
			err = out().add(sample)
		}
		if err != nil {
			break
		}
	}
	note(r.cmd, log.Notes()[told:]...)
	if errors.Is(err, sampling.ErrTooFewCopies) && r.rule == nil {
		return r.tooFew(log.Copies())
	} else if err != nil {
		return err
	}
	if drawn := out().summary.Samples; drawn == 0 {
		note(r.cmd, fmt.Sprintf("no sample: the log ended after %s, before one was complete", words.Count(log.Ticks(), "tick", "ticks")))
	} else if drawn < r.how.Count {
		note(r.cmd, fmt.Sprintf("the log ended after %d of the %d samples", drawn, r.how.Count))
	}
	return out().finish()
}
