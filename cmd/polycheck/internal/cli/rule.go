package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/rule"
)

// A ruleInput is the value of --rule.
type ruleInput struct {
	cmd  *cobra.Command
	path string
}

// ruleFlag adds --rule, which cannot go with the flags that choose or vary an algorithm.
func ruleFlag(cmd *cobra.Command) *ruleInput {
	in := &ruleInput{cmd: cmd}
	cmd.Flags().StringVar(&in.path, "rule", "", "run the rule in this `FILE`, once it is verified, as the algorithm")
	before(cmd, func([]string) error {
		for _, other := range []string{"algorithm", "tree", "root", "copies", "queue", "length"} {
			if in.given() && cmd.Flags().Changed(other) {
				return fmt.Errorf("--%s cannot go with --rule: a rule is the whole algorithm, and draws a state", other)
			}
		}
		return nil
	})
	return in
}

func (in *ruleInput) given() bool { return in.cmd.Flags().Changed("rule") }

// load verifies the rule, and gives it the states of a chain or a log.
func (in *ruleInput) load(states []string) (*rule.Rule, error) {
	r, err := readProof(in.cmd, in.path, rule.Read)
	if err == nil {
		r, err = r.For(states)
	}
	if err == nil {
		numbered(in.cmd, states)
	}
	return r, err
}

// subject loads a chain, and the rule as an algorithm that fits it, with its start states.
func (in *ruleInput) subject(input *chainInput, path string) (a sampling.Algorithm, c *chain.Chain, start []int, err error) {
	if c, err = input.chain(in.cmd, path); err != nil {
		return a, nil, nil, err
	}
	r, err := in.load(c.States())
	if err != nil {
		return a, nil, nil, err
	}
	a = r.Algorithm()
	return a, c, r.Start(), a.Fits(c.Uniformised())
}
