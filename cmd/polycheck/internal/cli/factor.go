package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

func init() { register(factorCommand) }

func factorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "factor EXPR",
		GroupID: groupProofs,
		Short:   "Factor a polynomial completely over the rationals",
		Long: `Factor a polynomial in any number of variables. The first line is the product.
It has been multiplied back, and each factor is proved irreducible over the
rationals. The lines below it say which are irreducible over the complex numbers
too, and how that was shown.

If the budget runs out, the answer is undecided and the exit status is 2.`,
		Example: `  polycheck factor 'x^4 - y^4'
  polycheck factor 'x^2 + y^2 + z^2' --json
  polycheck factor '(a+b)^2 - (a^2 + 2a b + b^2)'    0, so the two are equal
  polycheck trees 5 | polycheck factor --file -`,
	}
	flags := cmd.Flags()
	path := flags.String("file", "", "read the expression from `FILE`, or - for standard input")
	budget := flags.Int("budget", poly.DefaultFactorBudget, "the most `STEPS` of work")
	latex, asJSON := flags.Bool("latex", false, "print only the product, as LaTeX"), jsonFlag(cmd)
	requirePositive(cmd, "budget")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return usageError(cmd, errors.New("put the whole expression in quotes"))
		case (len(args) == 1) == flags.Changed("file"):
			return usageError(cmd, errors.New("give either an expression or --file"))
		case *latex && *asJSON:
			return usageError(cmd, errors.New("choose one of --latex and --json"))
		}
		p, err := factorInput(cmd, args, *path)
		if err != nil {
			return err
		}
		done := working(cmd, "factoring")
		f, err := poly.FactorWithin(cmd.Context(), p, *budget)
		overC := make([]poly.OverC, len(f.Factors))
		for i := 0; i < len(overC) && err == nil && !*latex; i++ {
			overC[i], err = f.Factors[i].OverC(cmd.Context())
		}
		done()
		switch {
		case errors.Is(err, poly.ErrFactorBudget):
			return fmt.Errorf("undecided: %w; --budget allows more", err)
		case errors.Is(err, poly.ErrTooLarge):
			return fmt.Errorf("undecided: %w", err)
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, factorDocument(f, overC))
		case *latex:
			fmt.Fprintln(cmd.OutOrStdout(), f.Expr().LaTeX())
		default:
			writeFactors(cmd.OutOrStdout(), f, overC)
		}
		return nil
	}
	return cmd
}

// withSignedExpression keeps "factor -x^2+1" from being read as flags, by writing
// its hyphen as a minus sign.
func withSignedExpression(args []string) []string {
	for i, arg := range args {
		if slices.Index(args[:i], "factor") == 0 && len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && arg != "-h" &&
			args[i-1] != "--file" && args[i-1] != "--budget" {
			args[i] = "−" + arg[1:]
		}
	}
	return args
}

func factorInput(cmd *cobra.Command, args []string, path string) (poly.Poly, error) {
	if len(args) == 1 {
		return poly.Parse(cmd.Context(), args[0])
	}
	file, err := openInput(cmd, path)
	if err != nil {
		return poly.Poly{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	var text []byte
	var p poly.Poly
	decoded, err := tabular.Decode(file, "")
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(decoded, poly.MaxSumLength+1))
	}
	if err == nil {
		p, err = poly.ParseSum(cmd.Context(), string(text))
	}
	if err != nil {
		return p, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func writeFactors(w io.Writer, f poly.Factorization, overC []poly.OverC) {
	if fmt.Fprintln(w, f); len(f.Factors) == 0 {
		return
	}
	fmt.Fprintln(w, "\nEach factor is proved irreducible over the rationals. Over the complex numbers:")
	for i, factor := range f.Factors {
		name, verdict := factor.Poly.String(), "is not shown to be irreducible, nor to split"
		if len(name) > 36 {
			name = fmt.Sprintf("factor %d, of degree %d,", i+1, factor.Poly.Degree())
		}
		if c := overC[i]; c.Irreducible != nil && *c.Irreducible {
			verdict = "is irreducible, as " + c.Reason
		} else if c.Irreducible != nil {
			verdict = "splits, as " + c.Reason
		}
		fmt.Fprintln(w, words.Wrap("  ", name+" "+verdict, 6, width()))
	}
}

type factorJSON struct {
	Constant string           `json:"constant"`
	Factors  []factorPartJSON `json:"factors"`
}

type factorPartJSON struct {
	Factor       string `json:"factor"`
	Multiplicity int    `json:"multiplicity"`
	OverC        *bool  `json:"irreducible_over_c"`
	Reason       string `json:"reason,omitempty"`
}

func factorDocument(f poly.Factorization, overC []poly.OverC) factorJSON {
	doc := factorJSON{f.Constant.RatString(), make([]factorPartJSON, len(f.Factors))}
	for i, factor := range f.Factors {
		doc.Factors[i] = factorPartJSON{factor.Poly.String(), factor.Multiplicity, overC[i].Irreducible, overC[i].Reason}
	}
	return doc
}
