package cli

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/doeblin"
	"github.com/polycheck/polycheck/sampling/model"
)

func init() { register(modelCommand) }

const (
	// modelMaxPrinted is the widest grid that is printed as text.
	modelMaxPrinted = 80
)

// A modelKind is a model's name, weights and vocabulary.
type modelKind struct {
	name      string
	weights   []string
	zero, one string
	marks     string
	build     func(size int, weights []*big.Rat) (*model.Model, error)
}

func modelKinds() []modelKind {
	return []modelKind{
		{"ising", []string{"coupling", "field"}, "minus", "plus", "-+",
			func(size int, w []*big.Rat) (*model.Model, error) { return model.Ising(size, w[0], w[1]) }},
		{"hard-core", []string{"activity"}, "empty", "occupied", ".#",
			func(size int, w []*big.Rat) (*model.Model, error) { return model.HardCore(size, w[0]) }},
	}
}

// modelRun is one use of the command.
type modelRun struct {
	modelKind
	size, count, maxSteps int
	method                string
	batch                 *model.Batch
	picture               *output
	title                 string
	model                 *model.Model
	doc                   modelDocument
}

type modelDocument struct {
	Model   string            `json:"model"`
	Size    int               `json:"size"`
	Weights map[string]string `json:"weights"`
	Method  string            `json:"method"`
	Seed    uint64            `json:"seed"`
}

type modelSample struct {
	Sweeps int      `json:"sweeps,omitempty"`
	Steps  int      `json:"steps,omitempty"`
	Ones   int      `json:"ones"`
	Agree  int      `json:"agreeing_pairs"`
	Rows   []string `json:"rows"`
}

func modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "model ising|hard-core",
		Short:   "Draw exact samples of the Ising or hard-core model on a grid",
		GroupID: groupSampling,
		Long: `Draw exact samples on an L×L grid with free edges, by monotone or anti-monotone
coupling from the past. The weights are rational, such as 2, 5/2 or 0.4.

  ising      A state weighs --coupling for each pair of neighbours that agree, and
             --field for each plus spin. These are exp(2β) and exp(2H). The critical
             coupling is 1+√2 ≈ 2.414, and one below 1 makes neighbours disagree.
  hard-core  No two neighbours are both occupied, and a state weighs --activity for
             each occupied site. Past about 3 a large grid does not coalesce.

--method recycler draws the hard-core model by the Randomness Recycler, which a
deadline cannot bias. On a large grid it needs an activity below about 1/2.

One sample is printed as a grid. Several are summed up, and --json lists them.`,
		Example: `  polycheck model ising --size 64 --coupling 2.4 -o ising.png
  polycheck model hard-core --size 20 --activity 3/2
  polycheck model ising --size 3 -n 10000`,
		Args:      argsBetween(1, 1),
		ValidArgs: []string{"ising", "hard-core"},
	}
	r, flags := &modelRun{}, cmd.Flags()
	flags.IntVar(&r.size, "size", 32, fmt.Sprintf("the side `L` of the grid, at most %d", model.MaxSize))
	flags.IntVarP(&r.count, "count", "n", 1, "the number of samples")
	flags.String("coupling", "2", "ising: the `weight` of a pair of neighbours that agree")
	flags.String("field", "1", "ising: the `weight` of a plus spin")
	flags.String("activity", "1", "hard-core: the `weight` of an occupied site")
	flags.StringVar(&r.method, "method", "cftp", "the `method`: cftp or, for hard-core, recycler")
	flags.IntVar(&r.maxSteps, "max-sweeps", 0, "cftp: the furthest back to look (default: some seconds' work)")
	flags.IntVar(&r.maxSteps, "max-steps", 0, "recycler: abandon a run after `K` sites, and start another")
	r.picture = outputFlag(cmd, "draw the first sample in this `PICTURE`", ".svg", ".png")
	seed, asJSON := seedFlag(cmd), jsonFlag(cmd)
	requirePositive(cmd, "count", "max-sweeps", "max-steps")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := r.prepare(cmd, args[0]); err != nil {
			return err
		}
		r.doc.Seed = seed()
		err := r.draw(cmd)
		if err == nil {
			first, _ := r.batch.Sample(0)
			err = r.picture.write(func(w io.Writer) error {
				if r.picture.ending() == ".png" {
					return first.WritePNG(w)
				}
				return first.WriteSVG(w, fmt.Sprintf("%s, seed %d", r.title, r.doc.Seed), r.zero, r.one)
			})
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return streamJSON(cmd, r.doc, "samples", r.samples)
		}
		r.print(cmd.OutOrStdout())
		return nil
	}
	return cmd
}

// prepare checks the flags, and builds the model.
func (r *modelRun) prepare(cmd *cobra.Command, name string) (err error) {
	kinds := modelKinds()
	k := slices.IndexFunc(kinds, func(k modelKind) bool { return k.name == name })
	if k < 0 {
		return fmt.Errorf("unknown model %q: choose ising or hard-core", name)
	}
	r.modelKind = kinds[k]
	for _, flag := range kinds[1-k].weights {
		if cmd.Flags().Changed(flag) {
			return fmt.Errorf("--%s belongs to %s; %s takes --%s", flag, kinds[1-k].name, name, strings.Join(r.weights, " and --"))
		}
	}
	switch changed := cmd.Flags().Changed; {
	case r.method != "cftp" && !r.recycles():
		return fmt.Errorf("--method is cftp or recycler, not %q", r.method)
	case r.recycles() && name != "hard-core":
		return errors.New("--method recycler is for hard-core")
	case r.recycles() && changed("max-sweeps"):
		return errors.New("--max-sweeps is for --method cftp; the recycler's deadline is --max-steps")
	case r.recycles():
		r.build = func(size int, w []*big.Rat) (*model.Model, error) { return model.RecycledHardCore(size, w[0]) }
	case changed("max-steps"):
		return errors.New("--max-steps is for --method recycler: a deadline would bias coupling from the past")
	}
	r.doc = modelDocument{Model: name, Size: r.size, Weights: map[string]string{}}
	r.title = fmt.Sprintf("%s on the %d×%[2]d grid", name, r.size)
	var weights []*big.Rat
	for _, flag := range r.weights {
		w, err := rationalFlag(cmd, flag)
		if err != nil {
			return err
		}
		weights, r.doc.Weights[flag] = append(weights, w), w.RatString()
		r.title += fmt.Sprintf(", %s %s", flag, w.RatString())
	}
	if r.model, err = r.build(r.size, weights); err != nil {
		return err
	}
	r.doc.Method = r.model.Method()
	return nil
}

// draw takes the samples, and adds to a refusal the flag that gets past it.
func (r *modelRun) draw(cmd *cobra.Command) (err error) {
	bar := newProgress(cmd)
	defer bar.done()
	r.batch, err = r.model.Draw(cmd.Context(), model.Run{Seed: r.doc.Seed, MaxSteps: r.maxSteps, Progress: bar.report}, r.count)
	switch {
	case errors.Is(err, model.ErrNoCoalescence):
		return fmt.Errorf("%w; raise --max-sweeps and keep --seed %d, since trying other seeds would bias the sample", err, r.doc.Seed)
	case errors.Is(err, sampling.ErrHopeless) && r.maxSteps > 0:
		return fmt.Errorf("%w; raise --max-steps, or lower --activity", err)
	case errors.Is(err, sampling.ErrHopeless):
		return fmt.Errorf("%w; --method cftp reaches higher activities", err)
	}
	return err
}

func (r *modelRun) samples(yield func(modelSample) bool) {
	for g, steps := range r.batch.All() {
		agree, _ := g.Pairs()
		s := modelSample{steps, 0, g.Ones(), agree, g.Rows(r.marks[0], r.marks[1])}
		if r.recycles() {
			s.Sweeps, s.Steps = 0, steps
		}
		if !yield(s) {
			return
		}
	}
}

func (r *modelRun) recycles() bool { return r.method == "recycler" }

// effort words the work of one sample.
func (r *modelRun) effort(steps int) string {
	if r.recycles() {
		return "after " + words.Count(steps, "step", "steps")
	}
	return "from " + words.Count(steps, "sweep", "sweeps") + " back"
}

func (r *modelRun) print(out io.Writer) {
	fmt.Fprintf(out, "%s\nby %s\n", r.title, r.doc.Method)
	if r.count == 1 {
		g, steps := r.batch.Sample(0)
		fmt.Fprintf(out, "%d of %d sites %s, %s\n", g.Ones(), r.size*r.size, r.one, r.effort(steps))
		if !r.picture.given() && r.size <= modelMaxPrinted {
			fmt.Fprintln(out, strings.Join(g.Rows(r.marks[0], r.marks[1]), "\n"))
		} else if !r.picture.given() {
			fmt.Fprintln(out, "The grid is too wide to print: use -o PICTURE or --json.")
		}
		return
	}
	var ones, agree []float64
	furthest := 0
	for g, steps := range r.batch.All() {
		pairs, _ := g.Pairs()
		ones, agree, furthest = append(ones, float64(g.Ones())), append(agree, float64(pairs)), max(furthest, steps)
	}
	meanOnes, meanAgree := r.model.Means()
	t := figureSection(out, fmt.Sprintf("Means of %d samples, with %g%% intervals", r.count, 100*doeblin.Confidence))
	row := func(name string, samples []float64, exact *big.Rat) {
		if exact == nil {
			t.row(name, doeblin.Estimate(samples))
		} else {
			t.row(name, doeblin.Estimate(samples), doeblin.Figure{Basis: doeblin.Exact, Value: exact})
		}
	}
	if row("sites "+r.one, ones, meanOnes); r.name == "ising" {
		row("pairs that agree", agree, meanAgree)
	}
	t.end("The slowest came " + r.effort(furthest) + ".")
}
