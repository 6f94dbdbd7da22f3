package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/proofs/search"
)

func init() { register(searchCommand) }

// A searchRun is one use of the search command.
type searchRun struct {
	cmd             *cobra.Command
	problem         search.Problem
	budget          int
	support, family string
	point           []string
	start           *startNames
	names           []string // of the states, in the order in which a rule numbers them
	output          *output
	input           *chainInput
	asJSON          *bool
	bar             *progress
}

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search [N]",
		GroupID: groupProofs,
		Short:   "Decide whether a sampler exists, with a rule or a certificate",
		Long: `Decide whether some rule that watches M copies of an unknown chain on N states,
started in state 1 or as --start says, can stop by time K and is interruptible
and exact. The answer comes from a linear system, not from the theorems, and is
checked as "verify" would check it: a rule, or a certificate that there is none.
If a budget runs out the answer is undecided.

Without --copies or --horizon it prints a table, up to the one that is given.

Classes: general, all chains; reversible, all reversible chains; distinct, two
states, where each copy has a chain of its own and they share only π. With
--family the class is a matrix of your own, whose entries are polynomials in
parameters, wherever those that are not 0 are positive.`,
		Example: `  polycheck search 3                          a table of what is possible
  polycheck search 3 --copies 3 --horizon 2   a rule
  polycheck search 3 --copies 2 --horizon 8 -o none.json
  polycheck search 4 --class reversible
  polycheck search 4 --support ring.edges     chains that keep to a graph
  polycheck search --family queue.csv --start 1,3`,
		Args: argsBetween(0, 1),
	}
	r := &searchRun{cmd: cmd, input: chainFlags(cmd), start: startFlag(cmd), asJSON: jsonFlag(cmd)}
	flags := cmd.Flags()
	flags.IntVar(&r.problem.Copies, "copies", 0, "the number `M` of copies watched")
	flags.IntVar(&r.problem.Horizon, "horizon", 0, "the time `K` by which the rule can stop")
	flags.StringVar((*string)(&r.problem.Class), "class", string(search.General), "general, reversible or distinct")
	flags.StringVar(&r.support, "support", "", "a graph or chain `FILE` whose edges are the allowed moves; holds are always allowed")
	flags.StringVar(&r.family, "family", "", "a chain `FILE` whose entries are polynomials in parameters")
	flags.StringSliceVar(&r.point, "point", nil, "values such as `a=1/3,b=1/4` that make the family's entries positive")
	r.output = outputFlag(cmd, "save the rule or the certificate in this `FILE`")
	flags.IntVar(&r.budget, "budget", 0, fmt.Sprintf("the most monomials to list (default %d; %d for a whole table)", search.MaxMonomials, search.TableBudget))
	cmd.RunE = func(_ *cobra.Command, args []string) error { return r.run(args) }
	return cmd
}

// readClass settles the states and the class.
func (r *searchRun) readClass(args []string) (err error) {
	given := r.cmd.Flags().Changed
	if len(args) > 0 {
		if r.problem.States, err = parseN(args[0], 2, search.MaxStates); err != nil {
			return err
		}
	}
	switch r.names = numerals(r.problem.States); {
	case given("family") && (given("support") || given("class")):
		return usageError(r.cmd, errors.New("--family is the whole class, so it takes neither --support nor --class"))
	case given("family"):
		return r.readFamily()
	case given("point"):
		return usageError(r.cmd, errors.New("--point needs --family"))
	case given("support"):
		return r.readSupport()
	case given("undirected"):
		return usageError(r.cmd, errors.New("--undirected needs --support"))
	case len(args) == 0:
		return usageError(r.cmd, errors.New("search needs N, --support or --family"))
	}
	return nil
}

func (r *searchRun) run(args []string) (err error) {
	p, given := &r.problem, r.cmd.Flags().Changed
	table := !given("copies") && len(*r.start) < 2 || !given("horizon")
	switch {
	case table && given("output"):
		return usageError(r.cmd, errors.New("-o saves one answer, so it needs both --copies and --horizon"))
	case table && given("horizon") && p.Horizon < 1:
		return fmt.Errorf("a table needs a --horizon of at least 1, not %d", p.Horizon)
	case given("budget") && (r.budget < 1 || r.budget > search.MaxMonomials):
		return fmt.Errorf("--budget must be from 1 to %d, not %d", search.MaxMonomials, r.budget)
	}
	if err := r.readClass(args); err != nil {
		return err
	}
	switch {
	case given("copies"):
	case len(*r.start) > 1:
		p.Copies = len(*r.start)
	case p.Class == search.Distinct:
		p.Copies = 4
	default:
		p.Copies = p.States
	}
	if !given("horizon") {
		p.Horizon = max(p.States, 4)
		if given("support") || given("family") { // on a path, a rule must go to the far end and back
			p.Horizon = max(2*p.States-2, 4)
		}
		p.Horizon = min(p.Horizon, max(1, p.MostTransitions()/max(1, p.Copies)))
	}
	if given("start") && 0 < p.Copies && p.Copies <= search.MaxCopies {
		if p.Start, err = r.start.states(r.names, p.Copies); err != nil {
			return err
		}
	}
	err = p.Validate()
	if _, oneWay := errors.AsType[search.OneWayError](err); oneWay {
		return fmt.Errorf("%w; --undirected allows each edge in both directions", err)
	}
	switch {
	case err != nil:
		return err
	case table:
		return r.table()
	}
	return r.single()
}

func (r *searchRun) options() search.Options {
	return search.Options{Budget: r.budget, Progress: r.bar.report}
}

func (r *searchRun) check(answer search.Answer) (saved []byte, statement string, err error) {
	r.bar.report(0, 0, fmt.Sprintf("M=%d, K=%d: verifying", answer.Copies, answer.Horizon))
	return verifyAnswer(r.cmd, answer)
}

func (r *searchRun) single() error {
	r.bar = newProgress(r.cmd)
	var saved []byte
	var statement string
	answer, err := search.Run(r.cmd.Context(), r.problem, r.options())
	if err == nil && answer.Verdict != search.Undecided {
		saved, statement, err = r.check(answer)
	}
	r.bar.done()
	if err != nil {
		return err
	}
	if saved == nil {
		why := "the search ran out of its budget"
		if r.output.given() {
			why += ", so " + r.output.path + " was not written"
		}
		return cmp.Or(r.printAnswer(answer, ""), errors.New(why))
	}
	if err := r.output.write(func(w io.Writer) error { _, err := w.Write(saved); return err }); err != nil {
		return err
	}
	return r.printAnswer(answer, statement)
}

func (r *searchRun) table() error {
	r.bar = newProgress(r.cmd)
	table, err := search.Table(r.cmd.Context(), r.problem, r.options(), func(answer search.Answer) error {
		_, _, err := r.check(answer)
		return err
	})
	r.bar.done()
	if err != nil {
		return err
	}
	return r.printTable(table)
}
