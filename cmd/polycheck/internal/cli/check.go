package cli

import (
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
		fmt.Fprintf(&steps, "\n  %-21s %s", result.ID, result.Title)
	}
	cmd := &cobra.Command{
		Use:     "check N",
		GroupID: groupProofs,
		Short:   "Check every step of the proofs for chains with N states",
		Long: fmt.Sprintf(`Check Crank and Fill's theorems and their Appendix for chains with N states, from
%d to %d. Each step is shown with its status and with what was computed, and then
comes what the theorems rest on. "polycheck N" is short for "polycheck check N".
For every N at once, "polycheck check all" replays the proofs in Coq.

Steps:%s`, proofs.MinN, proofs.MaxN, &steps),
		Example: `  polycheck 5
  polycheck check 100 --only lemma-A.2 --verbose
  polycheck check 3 --copies 3      see where the proof breaks with N copies
  polycheck check 3 --claim 'eq-5.12=beta*(beta+N*gamma)^(N-2)'
  polycheck check 4 --as-printed    try the paper's own wording, slips and all`,
		Args: argsBetween(1, 1),
	}
	cmd.AddCommand(checkAllCommand(coq.Sources()))
	var opts proofs.Options
	flags := cmd.Flags()
	flags.StringSliceVar(&opts.Only, "only", nil, "report only these steps, as `ID,…`")
	flags.IntVar(&opts.Copies, "copies", 0, "the number `M` of copies to rule out (default N-1)")
	claims := flags.StringArray("claim", nil, "check your own right side for eq-5.12 or eq-5.13, as `ID=EXPR` in alpha, beta, gamma and N")
	flags.BoolVar(&opts.AsPrinted, "as-printed", false, "also check the paper's wording where it has a slip")
	verbose := flags.BoolP("verbose", "v", false, "show each part, claim and inference")
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if opts.N, err = parseN(args[0], proofs.MinN, proofs.MaxN); err != nil {
			return err
		}
		if flags.Changed("copies") && (opts.Copies < 1 || opts.Copies > proofs.MaxCopies) {
			return fmt.Errorf("--copies must be from 1 to %d, not %d", proofs.MaxCopies, opts.Copies)
		}
		if flags.Changed("only") && len(opts.Only) == 0 {
			return errors.New("--only needs the id of a step, such as lemma-A.2")
		}
		for k, id := range opts.Only {
			opts.Only[k] = strings.TrimSpace(id)
		}
		if opts.Claims, err = checkClaims(*claims); err != nil {
			return err
		}
		bar := newProgress(cmd)
		opts.Progress = bar.report
		report, err := proofs.Check(cmd.Context(), opts)
		bar.done()
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd, checkDocument(report))
		} else {
			checkText{out: cmd.OutOrStdout(), report: report, verbose: *verbose, asPrinted: opts.AsPrinted, whole: len(opts.Only) == 0}.write()
		}
		if err == nil && !report.Holds() {
			return errFalse
		}
		return err
	}
	return cmd
}

// checkClaims reads the values of --claim.
func checkClaims(values []string) (map[string]poly.Expr, error) {
	claims := map[string]poly.Expr{}
	for _, value := range values {
		id, text, ok := strings.Cut(value, "=")
		if !ok {
			return nil, errors.New("--claim takes ID=EXPR, such as 'eq-5.12=beta*(beta+(N-1)*gamma)^(N-2)'")
		}
		id = strings.TrimSpace(id)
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
