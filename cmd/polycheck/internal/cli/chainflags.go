package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"runtime/metrics"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// A chainInput reads FILE as the flags say, and prints the reader's notes.
type chainInput struct {
	options chainfile.Options
	set     []string
}

// chainFlags adds the flags that every command which reads a chain has.
func chainFlags(cmd *cobra.Command) *chainInput {
	in := &chainInput{}
	forReading(cmd, func() { in.addFlags(cmd) })
	return in
}

func (in *chainInput) addFlags(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &in.options
	choice := func(value *string, name, usage string, choices ...string) {
		flags.StringVar(value, name, "", usage+words.Choices(choices))
		// This fails only for a flag that does not exist.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
	choice(&o.As, "as", "the `kind` of entries in FILE: ", chainfile.Kinds()...)
	choice(&o.Format, "format", "the `format` of FILE: ", chainfile.Formats()...)
	choice(&o.Decimal, "decimal", "the decimal `mark` in 1,250: ", "point", "comma")
	choice(&o.Spellings, "spellings", "`what` to do with sun and Sun: ", "merge", "keep")
	choice(&o.Sequences, "sequences", "which `way` sequences run: ", "rows", "columns")
	sequenceFlags(cmd, &o.Header, &o.Missing, &o.CutAtMissing)
	flags.BoolVar(&o.Transpose, "transpose", false, "the columns are the origins, not the rows")
	flags.BoolVar(&o.ByPosition, "by-position", false, "pair rows with columns, whatever their labels")
	flags.StringSliceVar(&o.Columns, "columns", nil, "the `names` FROM,TO,WEIGHT in a list of edges, or ID,TIME,STATE in a sequence")
	flags.StringVar(&o.Encoding, "encoding", "", "a `name` such as windows-1252 (default utf-8)")
	flags.StringVar(&o.Sheet, "sheet", "", "the `name` of the sheet to read in a workbook")
	flags.BoolVar(&o.Undirected, "undirected", false, "every edge runs both ways, with one weight")
	flags.StringSliceVar(&in.set, "set", nil, "give `values` to variables: a=1/3,b=0.2")
}

// parseValues reads the settings of a flag such as --set.
func parseValues(ctx context.Context, flag string, settings []string) (values map[string]poly.Poly, err error) {
	values = map[string]poly.Poly{}
	for _, setting := range settings {
		name, text, ok := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		if !ok {
			return nil, fmt.Errorf("%s needs NAME=VALUE, as in a=1/3,b=0.2, not %q", flag, setting)
		}
		if _, repeated := values[name]; repeated {
			return nil, fmt.Errorf("%s gives %s two values", flag, name)
		}
		if values[name], err = poly.Parse(ctx, text); err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, setting, err)
		}
	}
	return values, nil
}

// isN reports whether an argument N|FILE is a number, and refuses the flags that only a file could take.
func (in *chainInput) isN(cmd *cobra.Command, arg string) (bool, error) {
	if !regexp.MustCompile(`^[-+]?[0-9]+$`).MatchString(arg) {
		return false, nil
	}
	others := *in
	if others.options.Undirected = false; !reflect.ValueOf(others).IsZero() {
		return true, usageError(cmd, errors.New("--transpose and the other flags for reading a file need FILE and not N"))
	}
	return true, nil
}

// file reads the states and edges as they are given.
func (in *chainInput) file(cmd *cobra.Command, path string) (*chainfile.File, error) {
	source, err := openInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer source.Close() //nolint:errcheck // only read
	options := in.options
	if options.Set, err = parseValues(cmd.Context(), "--set", in.set); err != nil {
		return nil, err
	}
	if options.Name = path; path == "-" {
		options.Name = "standard input"
	}
	f, err := chainfile.Read(cmd.Context(), source, options)
	if err != nil {
		return nil, err
	}
	note(cmd, f.Notes...)
	return f, nil
}

// reading reads a chain, numeric or symbolic.
func (in *chainInput) reading(cmd *cobra.Command, path string) (*chainfile.Reading, error) {
	return in.interpret(cmd, path, (*chainfile.File).Chain)
}

// chain reads a numeric chain.
func (in *chainInput) chain(cmd *cobra.Command, path string) (*chain.Chain, error) {
	return in.numeric(cmd, path, (*chainfile.File).Chain)
}

// An interpretation is File.Chain, or File.Walk for trees towards a given root.
type interpretation func(*chainfile.File, context.Context) (*chainfile.Reading, error)

func (in *chainInput) interpret(cmd *cobra.Command, path string, as interpretation) (*chainfile.Reading, error) {
	f, err := in.file(cmd, path)
	if err != nil {
		return nil, err
	}
	reading, err := as(f, cmd.Context())
	if err != nil {
		return nil, err
	}
	note(cmd, reading.Notes[len(f.Notes):]...)
	// A large file is collected at once, or garbage could grow to twice what it took to read.
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	if metrics.Read(heap); heap[0].Value.Uint64() > 256<<20 {
		runtime.GC()
	}
	return reading, nil
}

func (in *chainInput) numeric(cmd *cobra.Command, path string, as interpretation) (*chain.Chain, error) {
	in.options.Quotients = true // so that one refusal names every variable
	reading, err := in.interpret(cmd, path, as)
	if err != nil {
		return nil, err
	}
	if reading.Numeric == nil {
		return nil, fmt.Errorf("%s has variables among its entries, and %s needs numbers: use --set to give a value to %s",
			path, cmd.Name(), words.List(reading.Symbolic.Vars()))
	}
	return reading.Numeric, nil
}

// stateIndex finds the state that a flag names.
func stateIndex(states []string, flag, name string) (int, error) {
	i, err := chainfile.FindState(states, name)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", flag, err)
	}
	return i, nil
}
