package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/sampling/doeblin"
)

func init() { register(doeblinCommand) }

// doeblinRun is one use of the command: its flags, and then what they come to.
type doeblinRun struct {
	input                     *chainInput
	example, bridge, coupling string
	picture                   *output
	rows                      int
	graph                     doeblin.Graph
	options                   doeblin.Options
}

func doeblinCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doeblin FILE|--example NAME",
		Short:   "Study and draw the random graph behind coupling from the past",
		GroupID: groupSampling,
		Long: `Start the chain from every state at every time, and let paths that meet go on
together: that is its Doeblin graph. The paths from one state x* make the bridge
graph, and in it lies the one bi-recurrent path, which is the stationary chain.

doeblin gives the law of the bridge graph's slices, tests the mass transport
principle at the size-biased root and at the plain one, looks for spurious paths,
compares the bridge graphs of different states, and draws a window. Each figure
is exact, has an error bound, or is simulated and has an interval.

The examples have the states 0, 1, 2, …:
  fall           fall to 0, then jump to k ≥ 0 with probability 2^-(k+1)
  fall-positive  the same, but jump to k ≥ 1 with probability 2^-k
  queue          go up with probability 1/6, and down with probability 2/3
  bursts         go up if this time's coin and the last are heads, else down:
                 the driving is stationary, but not independent`,
		Example: `  polycheck doeblin weather.csv --bridge snow
  polycheck doeblin --example fall --seed 1 -o fall.svg
  polycheck doeblin --example fall --digits 100 --json`,
		Args: argsBetween(0, 1),
	}
	r, flags := &doeblinRun{input: chainFlags(cmd)}, cmd.Flags()
	flags.StringVar(&r.example, "example", "", "a countable chain in place of a file: fall, fall-positive, queue or bursts")
	flags.StringVar(&r.bridge, "bridge", "", "the `STATE` x* of the bridge graph (default: the first)")
	flags.StringVar(&r.coupling, "coupling", "independent", "independent, or shared: one uniform number for all the states of a file")
	r.picture = outputFlag(cmd, "draw the window in this `PICTURE`", ".svg", ".dot", ".gv")
	flags.IntVar(&r.options.Width, "window", 30, "the window runs from time -`T` to 0")
	flags.IntVar(&r.rows, "rows", 0, "the states of an example to draw (default: enough for the bridge graph)")
	flags.IntVar(&r.options.Places, "digits", doeblin.DefaultPlaces, "decimal places of the falling examples' figures")
	flags.IntVar(&r.options.Runs, "runs", 0, fmt.Sprintf("graphs behind each simulated figure (default: what is quick, from %d to %d)", doeblin.MinRuns, doeblin.DefaultRuns))
	flags.BoolVar(&r.options.Simulate, "simulate", false, "simulate the slices, for a chain too large for their exact law")
	flags.IntVar(&r.graph.MaxSteps, "max-steps", doeblin.DefaultSteps, "the most steps to take in settling the past of one window")
	seed, asJSON := seedFlag(cmd), jsonFlag(cmd)
	requirePositive(cmd, "window", "rows", "digits", "max-steps")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := r.checkFlags(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		if err := r.load(cmd, args); err != nil {
			return err
		}
		r.graph.Seed = seed()
		report, err := r.survey(cmd)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd, r.document(report))
		} else {
			r.print(cmd.OutOrStdout(), report)
		}
		if err == nil && !report.Holds() {
			return errFalse
		}
		return err
	}
	return cmd
}

func (r *doeblinRun) checkFlags(cmd *cobra.Command, args []string) error {
	switch {
	case (len(args) == 1) == (r.example != ""):
		return errors.New("doeblin needs a FILE or --example fall, but not both")
	case r.coupling != "independent" && r.coupling != "shared":
		return fmt.Errorf("--coupling is independent or shared, not %q", r.coupling)
	case r.coupling == "shared" && r.example != "":
		return errors.New("--coupling shared is for a FILE; an example has its own")
	case cmd.Flags().Changed("rows") && r.example == "":
		return errors.New("--rows is for an example; all the states of a FILE are drawn")
	}
	return nil
}

// load finds the chain and x*.
func (r *doeblinRun) load(cmd *cobra.Command, args []string) (err error) {
	if r.example != "" {
		if r.options.Star, err = strconv.Atoi(cmp.Or(r.bridge, "0")); err != nil || r.options.Star < 0 || r.options.Star > doeblin.MaxStar {
			return fmt.Errorf("--bridge must be a state from 0 to %d, not %q", doeblin.MaxStar, r.bridge)
		}
		if r.example == "bursts" {
			r.coupling = "dependent"
		}
		r.graph.Chain, err = doeblin.Example(r.example)
		return err
	}
	c, err := r.input.chain(cmd, args[0])
	if err != nil {
		return err
	}
	if r.options.Star, err = stateIndex(c.States(), "--bridge", cmp.Or(r.bridge, c.States()[0])); err != nil {
		return err
	}
	couple := doeblin.Independent
	if r.coupling == "shared" {
		couple = doeblin.Shared
	}
	if r.graph.Chain, err = couple(c); err != nil {
		return err
	}
	if c.IsRates() {
		note(cmd, "the rates were uniformised, and every figure is about that chain")
	}
	if d := r.graph.Chain.Period; d > 1 {
		note(cmd, fmt.Sprintf("the chain has period %d, so its graph has %[1]d components, each with a bi-recurrent path", d))
	}
	return nil
}

// survey works out the figures, and draws the picture.
func (r *doeblinRun) survey(cmd *cobra.Command) (*doeblin.Report, error) {
	if r.picture.given() {
		if err := doeblin.CheckPicture(r.options.Width+1, cmp.Or(r.graph.Chain.States, r.rows, doeblin.LowRows)); err != nil {
			return nil, fmt.Errorf("%w; choose a smaller --window", err)
		}
	}
	bar := newProgress(cmd)
	r.options.Progress = bar.report
	report, err := doeblin.Survey(cmd.Context(), r.graph, r.options)
	bar.done()
	switch {
	case errors.Is(err, doeblin.ErrSliceLimit):
		return nil, fmt.Errorf("%w; --simulate does without it", err)
	case errors.Is(err, doeblin.ErrNoCoalescence) && r.coupling == "shared":
		return nil, fmt.Errorf("%w; this coupling may never coalesce: drop --coupling shared, or raise --max-steps", err)
	case errors.Is(err, doeblin.ErrNoCoalescence):
		return nil, fmt.Errorf("%w; the chain is slow, and needs a larger --max-steps", err)
	case err != nil:
		return nil, err
	}
	note(cmd, report.Notes...)
	switch {
	case !r.picture.given():
		return report, nil
	case report.Window == nil:
		return nil, fmt.Errorf("there is no window to draw: it needs a larger --max-steps than %d", r.graph.MaxSteps)
	}
	draw := report.Window.WriteDOT
	if r.picture.ending() == ".svg" {
		draw = report.Window.WriteSVG
	}
	return report, r.picture.write(func(w io.Writer) error { return draw(w, r.rows) })
}

type doeblinDocument struct {
	MeanSlice  string `json:"mean_slice"`
	MeanReturn string `json:"mean_return"`
	// Means repeats those two with their bases.
	Means      map[string]doeblin.Figure `json:"means"`
	Holds      bool                      `json:"holds"`
	Bridge     string                    `json:"bridge"`
	Coupling   string                    `json:"coupling"`
	Seed       uint64                    `json:"seed"`
	Confidence float64                   `json:"confidence"`
	*doeblin.Report
	Window []doeblinTime `json:"window,omitempty"`
	Notes  []string      `json:"notes"`
}

type doeblinTime struct {
	Time  int      `json:"time"`
	Slice []string `json:"slice"`
	Path  []string `json:"path"`
}

func (r *doeblinRun) document(report *doeblin.Report) doeblinDocument {
	c := r.graph.Chain
	doc := doeblinDocument{
		MeanSlice: report.MeanSlice.Number(), MeanReturn: report.MeanReturn.Number(),
		Means: map[string]doeblin.Figure{"slice": report.MeanSlice, "return": report.MeanReturn},
		Holds: report.Holds(), Bridge: c.Name(r.options.Star), Coupling: r.coupling, Seed: r.graph.Seed,
		Confidence: doeblin.Confidence, Report: report, Notes: append([]string{}, report.Notes...),
	}
	if w := report.Window; w != nil {
		for t := w.From; t <= w.To; t++ {
			doc.Window = append(doc.Window, doeblinTime{t, c.NameAll(w.Slice(t)), c.NameAll(w.PathAt(t))})
		}
	}
	return doc
}
