package cli

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/mixing"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/words"
)

func init() { register(mixingCommand) }

// A mixingRun is one use of the mixing command.
type mixingRun struct {
	cmd    *cobra.Command
	chain  *chain.Chain
	mixing *mixing.Chain
	bar    *progress
	asJSON *bool
}

func mixingCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "mixing FILE",
		Short:   "Find how long a chain takes to come near its stationary law",
		GroupID: groupChains,
		Long: `Find the first time at which the chain is less than --within from its
stationary law, in total variation from the worst start, and show how that
distance falls. The time is exact. A late distance is given by proved bounds.

With --from and --at, give the exact law at that time from that state.`,
		Example: `  polycheck mixing weather.csv --within 1e-6
  polycheck mixing weather.csv --from snow --at 7`,
		Args: argsBetween(1, 1),
	}
	r, flags := &mixingRun{cmd: cmd, asJSON: jsonFlag(cmd)}, cmd.Flags()
	flags.String("within", "1/4", "the `distance` that counts as near")
	from := flags.String("from", "", "the `STATE` at time 0")
	at := flags.Int64("at", 0, "the time `T` of the law")
	in := chainFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.Changed("from") != flags.Changed("at"):
			return usageError(cmd, errors.New("--from and --at go together"))
		case flags.Changed("at") && flags.Changed("within"):
			return usageError(cmd, errors.New("--within finds a time, and --at gives one: choose one of them"))
		}
		within, err := rationalFlag(cmd, "within")
		if err != nil {
			return err
		}
		if r.chain, err = in.chain(cmd, args[0]); err != nil {
			return err
		}
		r.bar = newProgress(cmd)
		defer r.bar.done()
		if flags.Changed("at") {
			return r.printLaw(*from, *at)
		}
		return r.printTime(within)
	}
	return cmd
}

func (r *mixingRun) solve() (err error) {
	if r.mixing, err = mixing.New(r.cmd.Context(), r.chain); err == nil {
		r.mixing.Progress = r.bar.report
	}
	return err
}

func (r *mixingRun) printLaw(name string, at int64) error {
	states := r.chain.States()
	from, err := stateIndex(states, "--from", name)
	if err == nil {
		err = r.solve()
	}
	if err != nil {
		return err
	}
	law, distance, err := r.mixing.Law(r.cmd.Context(), from, at)
	if r.bar.done(); err != nil {
		return err
	}
	if period := r.chain.Period(); period > 1 {
		note(r.cmd, fmt.Sprintf("the chain has period %d, so its law never comes near the stationary one", period))
	}
	if *r.asJSON {
		return printJSON(r.cmd, struct {
			From     string                    `json:"from"`
			At       int64                     `json:"at"`
			Law      stationaryByState[string] `json:"law"`
			Distance string                    `json:"distance"`
		}{states[from], at, stationaryByState[string]{states, func(i int) string { return law[i].RatString() }}, distance.RatString()})
	}
	table := words.NewTable(r.cmd.OutOrStdout())
	fmt.Fprintf(table, "Law at time %d from %s\nstate\tprobability\n", at, states[from])
	for i, p := range law {
		table.Row(states[i], mixingNumber(p))
	}
	fmt.Fprintf(table, "Its distance from the stationary law is %s, in total variation.\n", mixingNumber(distance))
	return table.Flush()
}

// mixingNumber marks a fraction that had to be rounded.
func mixingNumber(x *big.Rat) string {
	if exact.IsShort(x) {
		return x.RatString()
	}
	return exact.Format(x) + "…"
}

type mixingDistance struct {
	Time     int64  `json:"time"`
	Distance string `json:"distance,omitempty"`
	AtLeast  string `json:"at_least,omitempty"`
	AtMost   string `json:"at_most,omitempty"`
}

func (r *mixingRun) printTime(within *big.Rat) error {
	if err := mixing.CheckSize(r.chain); err != nil {
		return err
	}
	if err := r.solve(); err != nil {
		return err
	}
	distances, err := r.mixing.Time(r.cmd.Context(), within)
	if r.bar.done(); err != nil {
		return err
	}
	time := distances[len(distances)-1].Time
	if *r.asJSON {
		rows := make([]mixingDistance, len(distances))
		for k, d := range distances {
			if rows[k] = (mixingDistance{Time: d.Time, Distance: d.Value.RatString()}); d.Slack != nil {
				rows[k] = mixingDistance{d.Time, "", d.Value.RatString(), new(big.Rat).Add(d.Value, d.Slack).RatString()}
			}
		}
		return printJSON(r.cmd, struct {
			Within    string           `json:"within"`
			Time      int64            `json:"mixing_time"`
			Distances []mixingDistance `json:"distances"`
		}{within.RatString(), time, rows})
	}
	table := words.NewTable(r.cmd.OutOrStdout())
	fmt.Fprintf(table, "The distance from the stationary law is first below %s at time %d.\n\n", exact.Format(within), time)
	table.Row("time", "total variation, from the worst start")
	for _, d := range distances {
		text := mixingNumber(d.Value)
		if d.Slack != nil {
			// The slack and the rounding together are below one unit in the last place.
			places := max(1, min(15, len(new(big.Rat).Inv(d.Slack).FloatString(0))-2))
			text = fmt.Sprintf("%s ± 1e-%d", d.Value.FloatString(places), places)
		}
		table.Row(fmt.Sprint(d.Time), text)
	}
	return table.Flush()
}
