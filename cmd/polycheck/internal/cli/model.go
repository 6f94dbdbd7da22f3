package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/sampling/doeblin"
	"github.com/polycheck/polycheck/sampling/model"
)

func init() { register(modelCommand) }

const (
	// The samples are kept until all are drawn, which these limit to some 200 MB.
	modelMaxCount, modelMaxSites = 1_000_000, 100_000_000
	// modelMaxBits is the longest numerator or denominator of a weight, about 100 digits.
	modelMaxBits = 333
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
	size, count, maxSweeps int
	picture                *output
	title                  string
	model                  *model.Model
	doc                    modelDocument
}

type modelDocument struct {
	Model   string            `json:"model"`
	Size    int               `json:"size"`
	Weights map[string]string `json:"weights"`
	Method  string            `json:"method"`
	Seed    uint64            `json:"seed"`
	Samples []modelSample     `json:"samples"`
}

type modelSample struct {
	Sweeps int      `json:"sweeps"`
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
	flags.IntVar(&r.maxSweeps, "max-sweeps", 0, "the furthest back to look before giving up (default: some seconds' work)")
	r.picture = outputFlag(cmd, "draw the first sample in this `PICTURE`", ".svg", ".png")
	seed, asJSON := seedFlag(cmd), jsonFlag(cmd)
	requirePositive(cmd, "count", "max-sweeps")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := r.prepare(cmd, args[0]); err != nil {
			return err
		}
		r.doc.Seed = seed()
		first, err := r.draw(cmd)
		if err == nil {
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
			return printJSON(cmd, r.doc)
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
	r.doc = modelDocument{Model: name, Size: r.size, Weights: map[string]string{}}
	r.title = fmt.Sprintf("%s on the %d×%[2]d grid", name, r.size)
	var weights []*big.Rat
	for _, flag := range r.weights {
		w, err := modelWeight(cmd.Context(), flag, cmd.Flag(flag).Value.String())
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
	if most := min(modelMaxCount, modelMaxSites/(r.size*r.size)); r.count > most {
		return fmt.Errorf("-n must be from 1 to %d at this size, not %d", most, r.count)
	}
	return nil
}

func modelWeight(ctx context.Context, flag, text string) (*big.Rat, error) {
	if p, err := poly.Parse(ctx, text); err == nil {
		if w, ok := p.Constant(); ok && max(w.Num().BitLen(), w.Denom().BitLen()) <= modelMaxBits {
			return w, nil
		}
	}
	return nil, fmt.Errorf("--%s must be a rational number of up to 100 digits, such as 2, 5/2 or 0.4, not %q", flag, text)
}

// draw takes the samples on all cores, and returns the first. If one fails there
// are none, since those that finish are not a fair selection.
func (r *modelRun) draw(cmd *cobra.Command) (first model.Grid, err error) {
	r.doc.Samples = make([]modelSample, r.count)
	total := int64(r.count)
	bar := newProgress(cmd)
	defer bar.done()
	var taken, done atomic.Int64
	group, ctx := errgroup.WithContext(cmd.Context())
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() error {
			for k := taken.Add(1) - 1; k < int64(r.count); k = taken.Add(1) - 1 {
				g, sweeps, err := r.model.Sample(ctx, model.Run{Seed: r.doc.Seed, Index: uint64(k), MaxSteps: r.maxSweeps,
					Progress: func(_, _ int64, what string) { bar.report(done.Load(), total, what) }})
				if err != nil {
					return err
				}
				agree, _ := g.Pairs()
				if r.doc.Samples[k] = (modelSample{sweeps, g.Ones(), agree, g.Rows(r.marks[0], r.marks[1])}); k == 0 {
					first = g
				}
				done.Add(1)
			}
			return nil
		})
	}
	if err = group.Wait(); errors.Is(err, model.ErrNoCoalescence) {
		err = fmt.Errorf("%w; raise --max-sweeps and keep --seed %d, since trying other seeds would bias the sample", err, r.doc.Seed)
	}
	return first, err
}

func (r *modelRun) print(out io.Writer) {
	fmt.Fprintf(out, "%s\nby %s\n", r.title, r.doc.Method)
	if r.count == 1 {
		s := r.doc.Samples[0]
		fmt.Fprintf(out, "%d of %d sites %s, from %d sweeps back\n", s.Ones, r.size*r.size, r.one, s.Sweeps)
		if !r.picture.given() && r.size <= modelMaxPrinted {
			fmt.Fprintln(out, strings.Join(s.Rows, "\n"))
		} else if !r.picture.given() {
			fmt.Fprintln(out, "The grid is too wide to print: use -o PICTURE or --json.")
		}
		return
	}
	var ones, agree []float64
	furthest := 0
	for _, s := range r.doc.Samples {
		ones, agree, furthest = append(ones, float64(s.Ones)), append(agree, float64(s.Agree)), max(furthest, s.Sweeps)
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
	t.end(fmt.Sprintf("The slowest came from %d sweeps back.", furthest))
}
