package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
)

func init() { register(stationaryCommand) }

const stationaryMaxDigits = 10_000

type stationaryOptions struct {
	digits       int // 0 leaves the choice to the length of the fractions
	exact        bool
	to           []string
	passageTimes bool
	latex, force bool
	factor       bool
}

func stationaryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stationary FILE",
		Short:   "Find a chain's classes and its exact stationary law",
		GroupID: groupChains,
		Long: `Find the closed classes of the chain in FILE, with the period, reversibility and
exact stationary law of each. If there are several, also find the chance of
ending in each of them. Every answer is put back into its equations, in exact
arithmetic, before it is printed.

Short fractions are printed as they are, and long ones as correctly rounded
decimals. If the entries have variables, as 1-a does, each answer is a quotient
of polynomials in lowest terms.`,
		Example: `  polycheck stationary weather.csv
  polycheck stationary counts.csv --as counts --digits 4
  polycheck stationary weather.csv --passage-times --json
  polycheck stationary ruin.csv --to broke --to rich
  polycheck stationary enzyme.edges --as rates --set k12=1/3,k21=2`,
		Args: argsBetween(1, 1),
	}
	var o stationaryOptions
	flags := cmd.Flags()
	flags.IntVar(&o.digits, "digits", 0, "print decimals with `D` significant digits")
	flags.BoolVar(&o.exact, "exact", false, "print fractions, however long")
	flags.BoolVar(&o.passageTimes, "passage-times", false, "add the mean time from each state to each other")
	flags.StringArrayVar(&o.to, "to", nil, "add the mean time to reach this `STATE`; if repeated, the first of them")
	flags.BoolVar(&o.factor, "factor", false, "print formulas as products of irreducible polynomials")
	flags.BoolVar(&o.latex, "latex", false, "print LaTeX, for a document that uses amsmath")
	flags.BoolVar(&o.force, "force", false, "allow work expected to take over an hour")
	asJSON, input := jsonFlag(cmd), chainFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.Changed("digits") && (o.digits < 1 || o.digits > stationaryMaxDigits):
			return fmt.Errorf("--digits must be from 1 to %d, not %d", stationaryMaxDigits, o.digits)
		case o.digits > 0 && o.exact:
			return usageError(cmd, errors.New("choose one of --digits and --exact"))
		case o.latex && *asJSON:
			return usageError(cmd, errors.New("choose one of --latex and --json"))
		}
		input.options.Quotients = true
		reading, err := input.reading(cmd, args[0])
		if err != nil {
			return err
		}
		bar := newProgress(cmd)
		bar.report(0, 0, "solving")
		answer, err := o.answer(cmd.Context(), *reading, bar.report)
		bar.done()
		if err != nil {
			return err
		}
		answer.estimate = reading.As == chainfile.Sequence
		if answer.leftOut != nil {
			text := "the chances of ending in each class are left out: " + job.Respell(answer.leftOut, asFlag)
			reading.Notes = append(reading.Notes, text)
			note(cmd, text)
		}
		if o.factor && !answer.symbolic {
			note(cmd, "--factor has nothing to do, as the chain has no variables")
		}
		if answer.rounded() && o.digits == 0 {
			note(cmd, fmt.Sprintf("long fractions are rounded to %d significant digits; --exact prints them in full", exact.Digits))
		}
		switch {
		case *asJSON:
			answer.writeJSON(cmd.OutOrStdout(), reading)
		case o.latex:
			answer.writeLaTeX(cmd.OutOrStdout())
		default:
			answer.writeText(cmd.OutOrStdout(), reading.As)
		}
		return nil
	}
	return cmd
}

// A stationaryAnswer is all that the command prints.
type stationaryAnswer struct {
	states             []string
	closed             []stationaryClass
	transient, targets []int
	symbolic, estimate bool
	// Each of these has no columns unless it was needed.
	absorption, passageTimes, hittingTimes stationaryTable
	leftOut                                error // why the absorption table is missing, if it was too large
}

type stationaryClass struct {
	chain.Class
	reversible bool
	pi         stationaryTable
}

func (o stationaryOptions) answer(ctx context.Context, r chainfile.Reading, progress job.Progress) (*stationaryAnswer, error) {
	if r.Numeric != nil {
		c := r.Numeric.With(chain.Options{Progress: progress, Force: o.force})
		return stationarySolve(ctx, o, c, o.numbers, func(class chain.Class) (stationaryClass, error) { return o.law(ctx, c, class) },
			func(targets []int) (stationaryTable, error) { return o.times(ctx, c, targets) })
	}
	if o.digits > 0 {
		return nil, fmt.Errorf("--digits needs numbers: use --set to give a value to %s", words.List(r.Symbolic.Vars()))
	}
	a, err := stationarySolve(ctx, o, r.Symbolic, stationaryFormulas, func(class chain.Class) (stationaryClass, error) {
		law, err := r.Symbolic.Law(ctx, class)
		return stationaryClass{class, law.Reversible, stationaryFormulas(law.Pi)}, err
	}, func(targets []int) (stationaryTable, error) {
		column, err := r.Symbolic.HittingTimes(ctx, targets...)
		return stationaryFormulas(column), err
	})
	if err == nil && o.factor {
		progress.Report(0, 0, "factoring")
		if err = chain.Factor(ctx, a.formulas()...); errors.Is(err, chain.ErrTooLarge) {
			return nil, fmt.Errorf("undecided: %w; leave out --factor", err)
		}
	}
	if errors.Is(err, chain.ErrTooLarge) {
		err = fmt.Errorf("%w; use --set to give values to variables", err)
	}
	if err != nil {
		return nil, err
	}
	a.symbolic = true
	return a, nil
}

// A stationaryChain is numeric or symbolic, and answers with columns to match.
type stationaryChain[Column any] interface {
	States() []string
	Classes() (closed []chain.Class, transient []int)
	Absorption(context.Context) ([]Column, error)
	PassageTimes(context.Context) ([]Column, error)
}

func stationarySolve[Column any](
	ctx context.Context, o stationaryOptions, c stationaryChain[Column],
	table func(...Column) stationaryTable, law func(chain.Class) (stationaryClass, error), times func(targets []int) (stationaryTable, error),
) (*stationaryAnswer, error) {
	closed, transient := c.Classes()
	a := &stationaryAnswer{states: c.States(), transient: transient}
	for _, name := range o.to {
		i, err := stateIndex(a.states, "--to", name)
		if err != nil {
			return nil, err
		}
		a.targets = append(a.targets, i)
	}
	// The tables come first, so that one that is too large is refused at once.
	if o.passageTimes {
		columns, err := c.PassageTimes(ctx)
		if errors.Is(err, chain.ErrTooLarge) {
			err = fmt.Errorf("%w; --to STATE gives one column", err)
		}
		if err != nil {
			return nil, err
		}
		a.passageTimes = table(columns...)
	}
	if len(closed) > 1 && len(transient) > 0 {
		columns, err := c.Absorption(ctx)
		if errors.Is(err, chain.ErrTooLarge) {
			columns, a.leftOut = nil, err
		} else if err != nil {
			return nil, err
		}
		a.absorption = table(columns...)
	}
	if len(a.targets) > 0 {
		var err error
		if a.hittingTimes, err = times(a.targets); err != nil {
			return nil, err
		}
	}
	for _, class := range closed {
		answer, err := law(class)
		if err != nil {
			return nil, err
		}
		a.closed = append(a.closed, answer)
	}
	return a, nil
}

func (a *stationaryAnswer) rounded() bool {
	return a.absorption.digits+a.passageTimes.digits+a.hittingTimes.digits > 0 ||
		slices.ContainsFunc(a.closed, func(c stationaryClass) bool { return c.pi.digits > 0 })
}
