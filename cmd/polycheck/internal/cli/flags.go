package cli

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
)

// usageError adds the command's synopsis to a complaint about its arguments.
func usageError(cmd *cobra.Command, err error) error {
	if m := regexp.MustCompile(`^unknown shorthand flag: '\d' in (-\d\S*)$`).FindStringSubmatch(err.Error()); m != nil {
		err = fmt.Errorf("%s is negative, and N counts states", m[1])
	}
	return fmt.Errorf("%w\nusage: %s (see %s --help)", err, cmd.UseLine(), cmd.CommandPath())
}

// asFlag spells a library's option as the flag that sets it: ByPosition is --by-position.
func asFlag(o job.Option) string {
	flag := "-" + strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(o.Name, "-$0"))
	if strings.ContainsAny(o.Value, " ()<>|&;$#*?") {
		o.Value = "'" + o.Value + "'"
	}
	return strings.TrimSpace(flag + " " + o.Value)
}

// argsBetween accepts from least to most positional arguments.
func argsBetween(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, fmt.Errorf("%s needs more arguments", cmd.Name()))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

// parseN reads a number of states, which must lie from least to most.
func parseN(arg string, least, most int) (int, error) {
	n, err := strconv.Atoi(arg)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("the number of states N must be a whole number from %d to %d, not %q", least, most, arg)
	}
	return n, nil
}

// requirePositive refuses a value below 1 for any of these whole-number flags.
func requirePositive(cmd *cobra.Command, names ...string) {
	before(cmd, func([]string) error {
		for _, name := range names {
			flag, label := cmd.Flag(name), "--"+name
			if flag.Shorthand != "" {
				label = "-" + flag.Shorthand
			}
			if value, _ := strconv.ParseInt(flag.Value.String(), 10, 64); flag.Changed && value < 1 {
				return fmt.Errorf("%s must be at least 1, not %d", label, value)
			}
		}
		return nil
	})
}

// before adds a check to those that a command must pass before it runs.
func before(cmd *cobra.Command, check func(args []string) error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if err := check(args); err != nil || earlier == nil {
			return err
		}
		return earlier(cmd, args)
	}
}

// rationalBits is the longest numerator or denominator of a flag, about 100 digits.
const rationalBits = 333

// rationalFlag reads a flag that holds a number.
func rationalFlag(cmd *cobra.Command, flag string) (*big.Rat, error) {
	text := cmd.Flag(flag).Value.String()
	if p, err := poly.Parse(cmd.Context(), text); err == nil {
		if w, ok := p.Constant(); ok && max(w.Num().BitLen(), w.Denom().BitLen()) <= rationalBits {
			return w, nil
		}
	}
	return nil, fmt.Errorf("--%s must be a rational number of up to 100 digits, such as 2, 5/2 or 0.4, not %q", flag, text)
}

// jsonFlag adds --json.
func jsonFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print one JSON document")
}

// seedFlag adds --seed. The result, called once the flags are parsed, gives the
// seed; if the user chose none it draws one and reports it.
func seedFlag(cmd *cobra.Command) func() uint64 {
	seed := cmd.Flags().Uint64("seed", 0, "seed of the random numbers (default: a fresh one, which is reported)")
	return func() uint64 {
		if !cmd.Flags().Changed("seed") {
			// 53 bits survive a trip through any JSON reader.
			*seed = rand.Uint64N(1 << 53)
			note(cmd, fmt.Sprintf("--seed %d repeats this run", *seed))
		}
		return *seed
	}
}
