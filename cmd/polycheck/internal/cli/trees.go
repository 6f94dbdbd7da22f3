package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
)

func init() { register(treesCommand) }

const (
	treesMaxN      = 1000
	treesMaxCountN = 100_000
	// treesMaxPrinted bounds the variables in all the terms; N=10 has 9·10^8.
	treesMaxPrinted = 1_000_000_000
	// treesMaxSorted is how many of them are expanded in memory, and so printed in
	// the order of their names. More are streamed in the order of enumeration.
	treesMaxSorted = 1_000_000
)

// A treesRun is one use of the trees command.
type treesRun struct {
	cmd *cobra.Command

	rootName                                     string
	count, factor, list, abc, latex, json, force bool

	states []string
	root   int
	graph  *arbor.Graph // nil where N alone gives the answer
	scales []poly.Poly  // whose product divides the weight of every tree in it
}

func treesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "trees N|FILE",
		GroupID: groupChains,
		Short:   "Print, count, list or factor the spanning trees towards a root",
		Long: `Print the tree polynomial: the sum, over the spanning trees in which every edge
points towards the root, of the product of the edges' weights.

With N the graph is complete, and p21 weighs the edge from 2 to 1 (p2_1 from
N=10). With FILE the weights are used as given, never rescaled; an edge without
one gets a variable of its own, and loops and zeros are left out.

The polynomial is printed up to N=10. --count and --factor do not expand it, and
so go much further.`,
		Example: `  polycheck trees 4                         the 16 terms of w1 at N=4
  polycheck trees 6 --abc --factor          formula (5.12) of Crank and Fill
  polycheck trees grid.edges --undirected --count
  polycheck trees enzyme.edges --factor     prime factors, each with a proof
  polycheck trees weather.csv --root snow --list`,
		Args: argsBetween(1, 1),
	}
	r, flags := &treesRun{cmd: cmd}, cmd.Flags()
	flags.StringVar(&r.rootName, "root", "", "the `STATE` that trees point towards (default: the first)")
	flags.BoolVar(&r.count, "count", false, "print the number of trees, whatever their weights")
	flags.BoolVar(&r.factor, "factor", false, "print the polynomial as a product, and say which factors are prime")
	flags.BoolVar(&r.list, "list", false, "print each tree with its weight and probability")
	flags.BoolVar(&r.abc, "abc", false, "with N: weigh edges from state 1 alpha, into it beta, and the rest gamma")
	flags.BoolVar(&r.latex, "latex", false, "print LaTeX")
	flags.BoolVar(&r.force, "force", false, "allow work expected to take over an hour")
	asJSON, input := jsonFlag(cmd), chainFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.json = *asJSON
		if err := r.checkFlags(); err != nil {
			return usageError(cmd, err)
		}
		if err := r.load(input, args[0]); err != nil {
			return err
		}
		switch {
		case r.count:
			return r.printCount()
		case r.factor:
			return r.printFactors()
		case r.list:
			return r.printList()
		}
		return r.printPolynomial()
	}
	return cmd
}

func (r *treesRun) checkFlags() error {
	for _, pair := range [][2]string{
		{"count", "factor"}, {"count", "list"}, {"factor", "list"}, {"abc", "list"}, {"abc", "undirected"}, {"latex", "json"},
	} {
		first, _ := r.cmd.Flags().GetBool(pair[0])
		if second, _ := r.cmd.Flags().GetBool(pair[1]); first && second {
			return fmt.Errorf("--%s and --%s do not go together", pair[0], pair[1])
		}
	}
	return nil
}

func (r *treesRun) printCount() error {
	count, err := r.number()
	if err != nil {
		return err
	}
	if r.json {
		return printJSON(r.cmd, struct {
			Root  string `json:"root"`
			Trees string `json:"trees"`
		}{r.states[r.root], count.String()})
	}
	fmt.Fprintln(r.cmd.OutOrStdout(), count)
	return nil
}

func (r *treesRun) number() (*big.Int, error) {
	if r.graph == nil {
		return arbor.Cayley(len(r.states)), nil
	}
	graph, done := r.watched("counting trees")
	defer done()
	return graph.Count(r.cmd.Context(), r.root)
}

// watched returns the graph, set to show its progress until done is called.
func (r *treesRun) watched(what string) (graph *arbor.Graph, done func()) {
	bar := newProgress(r.cmd)
	bar.report(0, 0, what)
	return r.graph.With(chain.Options{Progress: bar.report, Force: r.force}), bar.done
}

func (r *treesRun) printPolynomial() error {
	if !r.abc && len(r.scales) == 0 && r.graph.HasOwnVariables(r.root) {
		edges := int64(max(len(r.states)-1, 1))
		terms, err := r.countAtMost(treesMaxPrinted/edges, "complete graphs are printed up to N=10")
		if err != nil {
			return err
		}
		if terms*edges > treesMaxSorted {
			return r.stream(terms)
		}
	}
	w, err := r.polynomial()
	if errors.Is(err, arbor.ErrTooLarge) {
		return fmt.Errorf("%w; try --factor or --count", err)
	}
	if err != nil {
		return err
	}
	q, err := chain.NewQuotient(r.cmd.Context(), w, r.scales...)
	if err != nil {
		return err
	}
	return r.frame(int64(q.Num.Len()), func(out io.Writer) error {
		switch {
		case r.latex:
			_, err = io.WriteString(out, q.LaTeX())
		case q.IsWhole():
			_, err = q.Num.WriteTo(out)
		default:
			_, err = io.WriteString(out, q.String())
		}
		return err
	})
}

func (r *treesRun) polynomial() (poly.Poly, error) {
	if !r.abc {
		graph, done := r.watched("adding up the trees")
		defer done()
		return graph.Polynomial(r.cmd.Context(), r.root)
	}
	factors, err := arbor.ABC(r.cmd.Context(), len(r.states), r.root)
	w := poly.Int(1)
	for _, f := range factors {
		w = w.Mul(f.Poly)
	}
	return w, err
}

// countAtMost counts the trees, and refuses if there are more than the limit,
// whose reach it describes.
func (r *treesRun) countAtMost(limit int64, reach string) (int64, error) {
	defer working(r.cmd, "counting trees")()
	count, ok, err := r.graph.CountAtMost(r.cmd.Context(), r.root, limit)
	if err == nil && !ok {
		err = job.Limit("too many trees: the limit on %d states is %d (%s); --count and --factor go further", len(r.states), limit, reach)
	}
	return count, err
}

func (r *treesRun) stream(terms int64) error {
	options := arbor.WriteOptions{LaTeX: r.latex}
	if !term.IsTerminal(int(os.Stdout.Fd())) { // there the terms show how far it has come
		bar := newProgress(r.cmd)
		defer bar.done()
		options.Progress = func(done, _ int64, what string) { bar.report(done, terms, what) }
	}
	return r.frame(terms, func(out io.Writer) error { return r.graph.Write(r.cmd.Context(), out, r.root, options) })
}

// frame prints a polynomial as a line, or within a JSON document. That is written
// by hand so that it can stream: a polynomial's text has nothing to escape.
func (r *treesRun) frame(terms int64, write func(io.Writer) error) error {
	out, end := r.cmd.OutOrStdout(), "\n"
	if r.json {
		root, err := json.Marshal(r.states[r.root])
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "{\n  \"root\": %s,\n  \"terms\": \"%d\",\n  \"polynomial\": \"", root, terms)
		end = "\"\n}\n"
	}
	if err := write(out); err != nil {
		return err
	}
	fmt.Fprint(out, end)
	return nil
}
