package cli

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
)

// A samplerInput is what sample and audit share: the chain, and the sampler's options.
type samplerInput struct {
	*chainInput
	root             string
	tree, undirected bool
	options          sampling.Options
}

func samplerFlags(cmd *cobra.Command) *samplerInput {
	in, flags := &samplerInput{chainInput: chainFlags(cmd)}, cmd.Flags()
	flags.BoolVar(&in.tree, "tree", false, "give the whole spanning tree, and not only its root")
	flags.StringVar(&in.root, "root", "", "draw trees towards this `STATE`; implies --tree")
	flags.BoolVar(&in.undirected, "undirected", false, "each edge in FILE runs both ways")
	flags.IntVar(&in.options.Copies, "copies", 0, "watch `M` copies, if more than the algorithm needs")
	flags.IntVar(&in.options.Queue, "queue", 0, "the draws that popping keeps for a state (default 8N, up to 256)")
	flags.IntVar(&in.options.Length, "length", 0, "the ticks that naive waits (default 2N)")
	requirePositive(cmd, "copies", "queue", "length")
	return in
}

// check refuses the flags that the algorithm would ignore.
func (in *samplerInput) check(cmd *cobra.Command, a sampling.Algorithm) error {
	in.options.Rooted = cmd.Flags().Changed("root")
	in.tree = in.tree || in.options.Rooted
	return a.Check(in.options, sampling.Run{Trees: in.tree})
}

// load checks the flags, reads the chain and finds the root in it.
func (in *samplerInput) load(cmd *cobra.Command, a sampling.Algorithm, path string) (*chain.Chain, error) {
	if err := in.check(cmd, a); err != nil {
		return nil, err
	}
	f, err := in.file(cmd, path)
	if err != nil {
		return nil, err
	}
	f.Undirected = f.Undirected || in.undirected
	c, err := numericChain(cmd, f, path)
	if err != nil && in.options.Rooted && in.chainInput.options.As != chainfile.Probabilities {
		if walk, ok := weightedWalk(f); ok {
			note(cmd, "read as the weights of a graph, since the trees towards a given root do not depend on the row sums")
			c, err = walk, nil
		}
	}
	if err == nil && in.options.Rooted {
		in.options.Root, err = stateIndex(c, "--root", in.root)
	}
	return c, err
}

// stateIndex finds the state that a flag names.
func stateIndex(c *chain.Chain, flag, name string) (int, error) {
	if i, ok := c.Index(tabular.StateName(tabular.Clean(name))); ok {
		return i, nil
	} else if i, ok = c.Index(name); ok {
		return i, nil
	}
	return 0, fmt.Errorf("%s: there is no state %s; the states are %s", flag, tabular.Quote(name), words.List(c.States()))
}

// weightedWalk is the random walk on a graph whose weights are all absent or all
// non-negative numbers; a state with no way out stays put. It declines a matrix
// whose columns sum to 1, which is more likely a chain that wants --transpose.
func weightedWalk(f *chainfile.File) (*chain.Chain, bool) {
	n := len(f.States)
	rows, sums, columns := make([][]chain.Edge, n), make([]big.Rat, n), make([]float64, n)
	add := func(from, to int, weight *big.Rat) {
		if weight.Sign() > 0 {
			rows[from] = append(rows[from], chain.Edge{To: to, Weight: weight})
			sums[from].Add(&sums[from], weight)
		}
	}
	for _, e := range f.Edges {
		weight := e.Number
		if _, given := e.Weight(); !given && f.Edges[0].Number == nil {
			weight = big.NewRat(1, 1)
		} else if weight == nil || weight.Sign() < 0 || f.Edges[0].Number == nil {
			return nil, false
		} else {
			share, _ := weight.Float64()
			columns[e.To] += share
		}
		if add(e.From, e.To, weight); f.Undirected && e.From != e.To {
			add(e.To, e.From, weight)
		}
	}
	for _, total := range []float64{1, 100} {
		if !f.Undirected && !slices.ContainsFunc(columns, func(sum float64) bool { return math.Abs(sum/total-1) > 0.05 }) {
			return nil, false
		}
	}
	for i, row := range rows {
		for k := range row {
			row[k].Weight = new(big.Rat).Quo(row[k].Weight, &sums[i])
		}
		if len(row) == 0 {
			rows[i] = []chain.Edge{{To: i, Weight: big.NewRat(1, 1)}}
		}
	}
	c, err := chain.New(f.States, rows)
	return c, err == nil
}
