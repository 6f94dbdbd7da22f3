package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
)

// A chainInput reads FILE as the flags say, and prints the reader's notes.
type chainInput struct{ options chainfile.Options }

// chainFlags adds the flags that every command which reads a chain has.
func chainFlags(cmd *cobra.Command) *chainInput {
	in := &chainInput{}
	flags, o := cmd.Flags(), &in.options
	choice := func(value *string, name, usage string, choices ...string) {
		flags.StringVar(value, name, "", usage+": "+strings.Join(choices, ", "))
		// This fails only for a flag that does not exist.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
	choice(&o.As, "as", "the `kind` of entries in FILE", chainfile.Kinds()...)
	choice(&o.Format, "format", "the `format` of FILE, if its name and first line do not say", chainfile.Formats()...)
	choice(&o.Decimal, "decimal", "the decimal `mark` in numbers such as 1,250", "point", "comma")
	choice(&o.Spellings, "spellings", "`what` to do with states such as sun and Sun", "merge", "keep")
	choice(&o.Sequences, "sequences", "which `way` a table of sequences runs", "rows", "columns")
	flags.BoolVar(&o.Transpose, "transpose", false, "each column holds the transitions out of a state")
	flags.BoolVar(&o.ByPosition, "by-position", false, "pair rows with columns in order, whatever their labels")
	flags.StringSliceVar(&o.Columns, "columns", nil, "the columns `FROM,TO,WEIGHT` of a list of edges, or ID,TIME,STATE of a sequence")
	flags.StringVar(&o.Encoding, "encoding", "", "the `encoding` of FILE, such as windows-1252 (default utf-8)")
	flags.StringVar(&o.Sheet, "sheet", "", "the `name` of the sheet to read in a workbook")
	return in
}

// file reads the states and edges as they are given.
func (in *chainInput) file(cmd *cobra.Command, path string) (*chainfile.File, error) {
	source, err := openInput(cmd, path)
	if err != nil {
		return nil, err
	}
	defer source.Close() //nolint:errcheck // only read
	options := in.options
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
	f, err := in.file(cmd, path)
	if err != nil {
		return nil, err
	}
	return chainReading(cmd, f)
}

// chain reads a numeric chain.
func (in *chainInput) chain(cmd *cobra.Command, path string) (*chain.Chain, error) {
	f, err := in.file(cmd, path)
	if err != nil {
		return nil, err
	}
	return numericChain(cmd, f, path)
}

// chainReading takes a file as a chain, and prints the notes that this adds.
func chainReading(cmd *cobra.Command, f *chainfile.File) (*chainfile.Reading, error) {
	reading, err := f.Chain(cmd.Context())
	if err != nil {
		return nil, err
	}
	note(cmd, reading.Notes[len(f.Notes):]...)
	return reading, nil
}

func numericChain(cmd *cobra.Command, f *chainfile.File, path string) (*chain.Chain, error) {
	reading, err := chainReading(cmd, f)
	if err != nil {
		return nil, err
	}
	if reading.Numeric == nil {
		return nil, fmt.Errorf("%s has variables among its entries, and %s needs numbers", path, cmd.Name())
	}
	return reading.Numeric, nil
}
