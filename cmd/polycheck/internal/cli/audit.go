package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

func init() { register(auditCommand) }

func auditCommand() *cobra.Command {
	all := append(sampling.Algorithms(), sampling.Controls()...)
	cmd := &cobra.Command{
		Use:     "audit NAME FILE --horizon K",
		Short:   "Find a sampler's exact law of time and output, and any bias",
		GroupID: groupSampling,
		Long: `Run the code of the sampler NAME under every step of the chain in FILE and every
coin, up to time K, and give the joint law of its time and output in rationals.

  interruptible  at every time up to K, the output has the stationary law (exit 0)
  biased         at some time it does not; the first is shown (exit 1)
  undecided      no run stops by time K, or the budget ran out (exit 2)

It also says whether the output is exact when no run is cut short: proved,
refuted, or within the chance of not stopping by K. Both answers are for this
chain and this start. With --rule, leave out NAME.

Algorithms:` + algorithmHelp(sampling.Algorithms()) + `

Wrong variants, to see an audit fail:` + algorithmHelp(sampling.Controls()),
		Example: `  polycheck audit passive-popping weather.csv --horizon 5 --tree
  polycheck audit lovasz-winkler weather.csv --horizon 6 --start snow
  polycheck audit passive-popping/drop-oldest weather.csv --horizon 5 --queue 1`,
		Args: argsBetween(1, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return algorithmNames(all), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
	}
	in, flags := samplerFlags(cmd), cmd.Flags()
	var cfg audit.Config
	flags.IntVar(&cfg.Horizon, "horizon", 0, "the last time `K`")
	flags.Int64Var(&cfg.Budget, "budget", audit.DefaultBudget, "the most ticks of the sampler to replay")
	start, rule := startFlag(cmd), ruleFlag(cmd)
	asJSON := jsonFlag(cmd)
	requirePositive(cmd, "budget")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		k := slices.Index(algorithmNames(all), args[0])
		switch {
		case rule.given() != (len(args) == 1):
			return usageError(cmd, errors.New("audit needs FILE, and either a sampler's NAME or --rule"))
		case k < 0 && !rule.given():
			return fmt.Errorf("unknown algorithm %q: choose from %s", args[0], strings.Join(algorithmNames(all), ", "))
		case !flags.Changed("horizon"):
			return usageError(cmd, errors.New("audit needs --horizon, the last time to follow"))
		case cfg.Horizon < 1 || cfg.Horizon > audit.MaxHorizon:
			return fmt.Errorf("--horizon must be from 1 to %d, not %d", audit.MaxHorizon, cfg.Horizon)
		}
		var a sampling.Algorithm
		var c *chain.Chain
		var err error
		if rule.given() {
			a, c, cfg.Start, err = rule.subject(in.chainInput, args[0])
		} else {
			a = all[k]
			c, err = in.load(cmd, a, args[1])
		}
		if err != nil {
			return err
		}
		c, sampler, err := auditSubject(cmd, in, a, c)
		if err == nil && (cfg.Start == nil || flags.Changed("start")) {
			cfg.Start, err = auditStart(c, sampler, start)
		}
		if err != nil {
			return err
		}
		bar := newProgress(cmd)
		cfg.Trees = in.tree
		cfg.Progress = bar.report
		report, err := audit.Check(cmd.Context(), sampler, c, cfg)
		if bar.done(); err != nil {
			return err
		}
		if report.Verdict == audit.Interruptible && !a.Interruptible {
			note(cmd, a.Name+" is not interruptible in general, though this chain, start and horizon hide its bias")
		}
		doc := newAuditDocument(a.Name, c.States(), cfg, report)
		if !*asJSON {
			doc.print(cmd.OutOrStdout(), report)
		} else if err := printJSON(cmd, doc); err != nil {
			return err
		}
		switch {
		case report.Verdict == audit.Biased:
			return errFalse
		case report.Limit != nil && len(report.Law) == 0:
			return fmt.Errorf("%w before any run stopped: try a chain with fewer states or more zeros; --budget allows more replays, but no more space", report.Limit)
		case report.Limit != nil:
			return fmt.Errorf("%w, with time %d complete: use --horizon %[2]d; --budget allows more replays, but no more space", report.Limit, report.Reached)
		case report.Verdict == audit.Undecided:
			return fmt.Errorf("no run stops by time %d, so there is nothing to judge: try a larger --horizon", cfg.Horizon)
		}
		return nil
	}
	return cmd
}

// auditSubject makes the sampler and its chain. Where sample would refuse the
// chain, an audit goes on, to show what would go wrong.
func auditSubject(cmd *cobra.Command, in *samplerInput, a sampling.Algorithm, c *chain.Chain) (*chain.Chain, sampling.Sampler, error) {
	sampler, err := a.New(c.N(), in.options)
	if err != nil {
		return nil, nil, err
	}
	c, notes := a.Adapt(c)
	if _, _, err := a.Prepare(c, in.options); err != nil {
		notes = append(notes, "sample would refuse this: "+err.Error())
	}
	note(cmd, notes...)
	return c, sampler, nil
}

// auditStart gives each copy's first state, or nil for an active sampler.
func auditStart(c *chain.Chain, sampler sampling.Sampler, start *startNames) ([]int, error) {
	p, passive := sampler.(sampling.Passive)
	switch {
	case !passive && len(*start) > 0:
		return nil, errors.New("--start is for the passive samplers; an active one chooses where to step from")
	case !passive:
		return nil, nil
	}
	return start.states(c.States(), p.Copies())
}
