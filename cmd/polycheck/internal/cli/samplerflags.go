package cli

import (
	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/sampling"
)

// A samplerInput is what sample and audit share: the chain, and the sampler's options.
type samplerInput struct {
	*chainInput
	root    string
	tree    bool
	options sampling.Options
}

func samplerFlags(cmd *cobra.Command) *samplerInput {
	in, flags := &samplerInput{chainInput: chainFlags(cmd)}, cmd.Flags()
	flags.BoolVar(&in.tree, "tree", false, "give the whole spanning tree, and not only its root")
	flags.StringVar(&in.root, "root", "", "draw trees towards this `STATE`; implies --tree")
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
	as := (*chainfile.File).Chain
	if in.options.Rooted {
		as = (*chainfile.File).Walk
	}
	c, err := in.numeric(cmd, path, as)
	if err == nil && in.options.Rooted {
		in.options.Root, err = stateIndex(c.States(), "--root", in.root)
	}
	return c, err
}
