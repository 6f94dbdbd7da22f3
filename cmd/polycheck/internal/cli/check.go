package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/coq"
)

func init() { register(checkCommand) }

func checkCommand() *cobra.Command {
	var steps strings.Builder
	for _, result := range proofs.Results() {
		fmt.Fprintf(&steps, "\n  %-13s  %s", result.ID, result.Title)
		if result.Section == proofs.Own {
			steps.WriteString(" (this project's own)")
		}
	}
	cmd := &cobra.Command{
		Use:     "check N|FROM-TO",
		GroupID: groupProofs,
		Short:   "Check every step of the proofs for chains with N states",
		Long: fmt.Sprintf(`Check Crank and Fill's theorems and their Appendix for chains with N states, from
%d to %d. The result comes first, then each step with its status, and last what was taken on trust. A range of N gets a line for each.
"polycheck N" is short for "polycheck check N".
For every N at once, "polycheck check all" replays the proofs in Coq.

Steps, which the paper's numbers also name, as 5.1 or A.2 do:%s`, proofs.MinN, proofs.MaxN, &steps),
		Example: `  polycheck 5
  polycheck check 2-8
  polycheck check 100 --only A.2 --verbose
  polycheck check 3 --copies 3      see where the proof breaks with N copies
  polycheck check 3 --claim 'eq-5.12=beta*(beta+N*gamma)^(N-2)'
  polycheck check 4 --as-printed    try the paper's own wording, slips and all`,
		Args: argsBetween(1, 1),
	}
	cmd.AddCommand(checkAllCommand(coq.Sources()))
	var opts proofs.Options
	flags := cmd.Flags()
	flags.StringSliceVar(&opts.Only, "only", nil, "report only the `steps` named, as in 5.1,A.2")
	flags.IntVar(&opts.Copies, "copies", 0, "the number `M` of copies to rule out (default N-1)")
	claims := flags.StringArray("claim", nil, "check your own right side for eq-5.12 or eq-5.13, as `ID=EXPR` in alpha, beta, gamma and N")
	flags.BoolVar(&opts.AsPrinted, "as-printed", false, "also check the paper's wording where it has a slip")
	verbose := flags.BoolP("verbose", "v", false, "show what was computed: each part, claim and inference")
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		first, last, isRange, err := checkRange(args[0])
		if err != nil {
			return err
		}
		if flags.Changed("copies") && (opts.Copies < 1 || opts.Copies > proofs.MaxCopies) {
			return fmt.Errorf("--copies must be from 1 to %d, not %d", proofs.MaxCopies, opts.Copies)
		}
		if flags.Changed("only") && len(opts.Only) == 0 {
			return errors.New("--only needs the id of a step, such as lemma-A.2")
		}
		for k, id := range opts.Only {
			opts.Only[k] = proofs.Find(id)
		}
		if opts.Claims, err = checkClaims(*claims); err != nil {
			return err
		}
		out, all := cmd.OutOrStdout(), checkRangeJSON{Holds: true}
		for opts.N = first; opts.N <= last; opts.N++ {
			bar := newProgress(cmd)
			opts.Progress = bar.report
			report, err := proofs.Check(cmd.Context(), opts)
			if bar.done(); err != nil {
				return err
			}
			switch all.Holds = all.Holds && report.Holds(); {
			case *asJSON:
				all.Runs = append(all.Runs, checkDocument(report))
			case isRange && !*verbose:
				printSentence(out, fmt.Sprintf("N = %d. %s.", opts.N, checkTally(report)))
			default:
				if opts.N > first {
					fmt.Fprintln(out)
				}
				checkText{out: out, report: report, verbose: *verbose, asPrinted: opts.AsPrinted, whole: len(opts.Only) == 0}.write()
			}
			if err := flush(cmd); err != nil {
				return err
			}
		}
		switch {
		case *asJSON && isRange:
			err = printJSON(cmd, all)
		case *asJSON:
			err = printJSON(cmd, all.Runs[0])
		case isRange && !*verbose:
			fmt.Fprintf(out, "\nFor the steps, and what they take on trust: polycheck check N\n%s\n", checkReplay)
		}
		if err == nil && !all.Holds {
			return errFalse
		}
		return err
	}
	return cmd
}

// checkRange reads N, or a range such as 2-8.
func checkRange(arg string) (first, last int, isRange bool, err error) {
	from, to, isRange := strings.Cut(arg, "-")
	if !isRange {
		to = from
	}
	first, errFirst := parseN(from, proofs.MinN, proofs.MaxN)
	last, errLast := parseN(to, proofs.MinN, proofs.MaxN)
	if err = cmp.Or(errFirst, errLast); err == nil && first > last {
		err = fmt.Errorf("the range %s runs backwards", arg)
	}
	return first, last, isRange, err
}

// checkClaims reads the values of --claim.
func checkClaims(values []string) (map[string]poly.Expr, error) {
	claims := map[string]poly.Expr{}
	for _, value := range values {
		id, text, ok := strings.Cut(value, "=")
		if !ok {
			return nil, errors.New("--claim takes ID=EXPR, such as 'eq-5.12=beta*(beta+(N-1)*gamma)^(N-2)'")
		}
		id = proofs.Find(id)
		if _, again := claims[id]; again {
			return nil, fmt.Errorf("--claim is given twice for %s", id)
		}
		claim, err := poly.ParseExpr(text)
		if err != nil {
			return nil, fmt.Errorf("--claim %s: %w", id, err)
		}
		claims[id] = claim
	}
	return claims, nil
}
