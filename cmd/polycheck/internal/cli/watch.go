package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/trajlog"
)

func init() { register(watchCommand) }

// A watchRun holds the flags of watch.
type watchRun struct {
	cmd       *cobra.Command
	log       trajlog.Options
	algorithm sampling.Algorithm
	count     int // 0 for all that the log gives
	trees     bool
	asJSON    *bool
	seed      func() uint64
}

func watchCommand() *cobra.Command {
	passive := slices.DeleteFunc(sampling.Algorithms(), func(a sampling.Algorithm) bool { return !a.Passive })
	cmd := &cobra.Command{
		Use:     "watch LOG --states A,B,…",
		Short:   "Draw exact samples from recorded trajectories, with no matrix",
		GroupID: groupSampling,
		Long: `Read trajectories from LOG, or from a pipe if LOG is -, and print each exact sample
of their stationary law as it completes. The end of the log gives no partial sample.

LOG has a column for each copy, with or without a header, or else the columns id,
time and state. --states must list every state: a log cannot show that none is rare
and unseen. A chain with N states needs N copies (Theorem 5.1).

The copies must be independent (Remark 4.6), and must share one transition matrix
(Theorem 6.1). No log can show that they do, and if not the samples are not exact.

Algorithms:` + algorithmHelp(passive),
		Example: `  polycheck watch weather-log.csv --states rain,nice,snow
  simulate | polycheck watch - --states 1,2,3 -n 100 --json
  polycheck watch pair.csv --states 1,2,3 --algorithm two-copy`,
		Args: argsBetween(1, 1),
	}
	r, flags := &watchRun{cmd: cmd, seed: seedFlag(cmd), asJSON: jsonFlag(cmd)}, cmd.Flags()
	name := algorithmFlag(cmd, passive)
	flags.StringSliceVar(&r.log.States, "states", nil, "all the states of the chain, as `A,B,…`")
	flags.StringSliceVar(&r.log.Columns, "columns", nil, "the columns `ID,TIME,STATE`, by name or number")
	flags.StringVar(&r.log.Encoding, "encoding", "", "the `encoding` of LOG, such as windows-1252 (default utf-8)")
	flags.IntVarP(&r.count, "count", "n", 0, "stop after this many samples (default: at the end of the log)")
	flags.BoolVar(&r.trees, "tree", false, "also print each sample's spanning tree")

	requirePositive(cmd, "count")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if r.algorithm, err = sampling.Lookup(*name); err != nil {
			return err
		}
		switch a := r.algorithm; {
		case len(r.log.States) == 0:
			return usageError(cmd, errors.New("--states must list every state of the chain, which a log cannot tell"))
		case !a.Passive:
			return fmt.Errorf("%s must steer the chain, and a log can only be watched", a.Name)
		case r.trees && !a.Trees:
			return fmt.Errorf("%s draws no tree", a.Name)
		case r.allOrNothing() && r.count == 0:
			return fmt.Errorf("%s needs -n: it is not interruptible, so taking as many samples as fit in the log would bias them", a.Name)
		}
		source, err := openInput(cmd, args[0])
		if err != nil {
			return err
		}
		defer source.Close() //nolint:errcheck // only read
		return r.watch(flushFirst{source, cmd})
	}
	return cmd
}

// allOrNothing reports whether samples are exact only if the log outlasts them all.
func (r *watchRun) allOrNothing() bool { return r.algorithm.Exact && !r.algorithm.Interruptible }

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

// tooFew explains why a log with so few trajectories cannot serve.
func (r *watchRun) tooFew(copies int) error {
	const oneTrajectory = "--algorithm lovasz-winkler -n COUNT needs one trajectory; it is exact, but not interruptible"
	n, has := len(r.log.States), "the log has "+words.Count(copies, "trajectory", "trajectories")
	if r.algorithm.Needs&sampling.Reversible != 0 {
		return fmt.Errorf("%s, and by Remark 6.2(b) one is too few even for a reversible chain\n  %s", has, oneTrajectory)
	}
	return fmt.Errorf("%s, and by Theorem 5.1 interruptible exact sampling of %d states needs %[2]d. The choices are:\n"+
		"  --algorithm two-copy needs two trajectories, if the chain is known to be reversible\n  %s", has, n, oneTrajectory)
}

func (r *watchRun) watch(source io.Reader) error {
	a, n := r.algorithm, len(r.log.States)
	r.log.OneCopy = a.Copies(n) == 1
	log, err := trajlog.Open(r.cmd.Context(), source, r.log)
	if err != nil {
		return err
	}
	tell := r.noteTeller(log)
	tell() // how the log is read, before any error that follows from it
	if copies := log.Copies(); copies > 0 && copies < a.Copies(n) {
		return r.tooFew(copies)
	}
	sampler, err := a.New(n, sampling.Options{Copies: log.Copies()})
	if err != nil {
		return err
	}
	if !a.Exact {
		note(r.cmd, a.Name+" is not exact: its samples have the law of the chain at fixed times")
	}
	if a.Needs&sampling.Reversible != 0 {
		note(r.cmd, a.Name+" is exact only if the chain is reversible, which a log cannot show")
	}
	seed := r.seed()
	watcher := sampling.NewWatcher(sampler.(sampling.Passive), sampling.NewRand(seed, 0))
	watcher.Trees = r.trees
	var held []sampling.Sample
	if r.allOrNothing() {
		if err := r.feed(log, watcher, func(s sampling.Sample) error { held = append(held, s); return nil }); err != nil {
			return err
		}
		if tell(); len(held) < r.count {
			return fmt.Errorf("no sample: the log ended before %s had drawn %d. It is not interruptible, so those it had are biased, "+
				"and trying again with a smaller -n, another seed or another log would bias the result", a.Name, r.count)
		}
	}
	out := newSampleWriter(r.cmd, a.Name, seed, log.States(), r.trees, *r.asJSON)
	for _, s := range held {
		err = cmp.Or(err, out.add(s))
	}
	if held == nil {
		err = r.feed(log, watcher, out.add)
	}
	if err != nil {
		return err
	}
	tell()
	if drawn := out.summary.Samples; drawn == 0 {
		note(r.cmd, fmt.Sprintf("no sample: the log ended after %s, before one was complete", words.Count(watcher.Pending(), "tick", "ticks")))
	} else if drawn < r.count {
		note(r.cmd, fmt.Sprintf("the log ended after %d of the %d samples", drawn, r.count))
	}
	return out.finish()
}

// noteTeller returns a function that prints the log's notes since its last call.
func (r *watchRun) noteTeller(log *trajlog.Reader) func() {
	told := 0
	return func() {
		for notes := log.Notes(); told < len(notes); told++ {
			note(r.cmd, notes[told])
		}
	}
}

// feed hands over each sample until there are enough, or the log ends.
func (r *watchRun) feed(log *trajlog.Reader, watcher *sampling.Watcher, emit func(sampling.Sample) error) error {
	for drawn := 0; r.count == 0 || drawn < r.count; {
		row, err := log.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if sample, ok := watcher.Feed(row); ok {
			if err := emit(sample); err != nil {
				return err
			}
			drawn++
		}
	}
	return nil
}
