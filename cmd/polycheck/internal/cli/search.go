package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/proofs/search"
	"github.com/polycheck/polycheck/proofs/verify"
)

func init() { register(searchCommand) }

// A searchRun is one use of the search command.
type searchRun struct {
	cmd     *cobra.Command
	problem search.Problem
	budget  int
	support string
	output  *output
	input   *chainInput
	asJSON  *bool
	bar     *progress
}

func searchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search N",
		GroupID: groupProofs,
		Short:   "Decide whether a sampler exists, with a rule or a certificate",
		Long: `Decide whether some rule that watches M copies of an unknown chain on N states,
all started in state 1, can stop by time K and is interruptible and exact. The
answer comes from a linear system, not from the theorems, and is checked as
"verify" would check it: a rule, or a certificate that there is none. If a
budget runs out the answer is undecided.

Without --copies or --horizon it prints a table, up to the one that is given.

Classes: general, all chains; reversible, all reversible chains; distinct, two
states, where each copy has a chain of its own and they share only π.`,
		Example: `  polycheck search 3                          a table of what is possible
  polycheck search 3 --copies 3 --horizon 2   a rule
  polycheck search 3 --copies 2 --horizon 8 -o none.json
  polycheck search 4 --class reversible
  polycheck search 4 --support ring.edges     chains that keep to a graph`,
		Args: argsBetween(1, 1),
	}
	r := &searchRun{cmd: cmd, input: chainFlags(cmd), asJSON: jsonFlag(cmd)}
	flags := cmd.Flags()
	flags.IntVar(&r.problem.Copies, "copies", 0, "the number `M` of copies watched")
	flags.IntVar(&r.problem.Horizon, "horizon", 0, "the time `K` by which the rule can stop")
	flags.StringVar((*string)(&r.problem.Class), "class", string(search.General), "general, reversible or distinct")
	flags.StringVar(&r.support, "support", "", "a graph or chain `FILE` whose edges are the allowed moves; holds are always allowed")
	r.output = outputFlag(cmd, "save the rule or the certificate in this `FILE`")
	flags.IntVar(&r.budget, "budget", 0, fmt.Sprintf("the most monomials to list (default %d; %d for a whole table)", search.MaxMonomials, search.TableBudget))
	cmd.RunE = func(_ *cobra.Command, args []string) error { return r.run(args[0]) }
	return cmd
}

func (r *searchRun) run(arg string) (err error) {
	p, given := &r.problem, r.cmd.Flags().Changed
	if p.States, err = parseN(arg, 2, search.MaxStates); err != nil {
		return err
	}
	table := !given("copies") || !given("horizon")
	switch {
	case table && given("output"):
		return usageError(r.cmd, errors.New("-o saves one answer, so it needs both --copies and --horizon"))
	case table && given("horizon") && p.Horizon < 1:
		return fmt.Errorf("a table needs a --horizon of at least 1, not %d", p.Horizon)
	case given("budget") && (r.budget < 1 || r.budget > search.MaxMonomials):
		return fmt.Errorf("--budget must be from 1 to %d, not %d", search.MaxMonomials, r.budget)
	case given("undirected") && !given("support"):
		return usageError(r.cmd, errors.New("--undirected needs --support"))
	}
	if !given("copies") {
		p.Copies = p.States
		if p.Class == search.Distinct {
			p.Copies = 4
		}
	}
	if !given("horizon") {
		p.Horizon = max(p.States, 4)
		if given("support") { // on a path, a rule must go to the far end and back
			p.Horizon = max(2*p.States-2, 4)
		}
		p.Horizon = min(p.Horizon, max(1, search.MaxTransitions/max(1, p.Copies)))
	}
	if given("support") {
		if p.Support, err = r.readSupport(); err != nil {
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

// readSupport numbers the file's states by their names if those are 1 to N, and
// otherwise in the file's order.
func (r *searchRun) readSupport() ([]search.Edge, error) {
	f, err := r.input.file(r.cmd, r.support)
	if err != nil {
		return nil, err
	}
	if len(f.States) != r.problem.States {
		return nil, fmt.Errorf("%s has %d states, but N is %d", r.support, len(f.States), r.problem.States)
	}
	var numerals, legend []string
	for i, name := range f.States {
		numerals, legend = append(numerals, strconv.Itoa(i+1)), append(legend, fmt.Sprintf("%d is %q", i+1, name))
	}
	names := numerals
	if slices.ContainsFunc(f.States, func(name string) bool { return !slices.Contains(numerals, name) }) {
		names = f.States
		note(r.cmd, "state "+strings.Join(legend, ", "))
	}
	edges := []search.Edge{} // not nil, which would allow every move
	for _, e := range f.Edges() {
		edges = append(edges, search.Edge{From: slices.Index(names, f.States[e.From]), To: slices.Index(names, f.States[e.To])})
	}
	return edges, nil
}

func (r *searchRun) options() search.Options {
	return search.Options{Budget: r.budget, Progress: r.bar.report}
}

// check has package verify judge an answer, from the very bytes that -o would save.
func (r *searchRun) check(answer search.Answer) (saved []byte, statement string, err error) {
	var file bytes.Buffer
	if err := answer.Save(&file); err != nil {
		return nil, "", err
	}
	r.bar.report(0, 0, fmt.Sprintf("M=%d, K=%d: verifying", answer.Copies, answer.Horizon))
	result, err := verify.Check(r.cmd.Context(), bytes.NewReader(file.Bytes()))
	if err != nil {
		return nil, "", fmt.Errorf("the answer could not be checked: %w", err)
	}
	if !result.Valid {
		return nil, "", fmt.Errorf("the search made an invalid %s, which is a fault in polycheck: %s", result.Kind, result.Reason)
	}
	return file.Bytes(), result.Statement, nil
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
