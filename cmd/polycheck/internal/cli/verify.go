package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/proofs/search"
	"github.com/polycheck/polycheck/proofs/verify"
)

func init() { register(verifyCommand) }

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "verify FILE",
		GroupID: groupProofs,
		Short:   "Check a rule, or a certificate that there is none",
		Long: `Check a rule or a certificate, saved by "search -o" or written by hand, in exact
arithmetic and with none of the search's code. If it is valid, print the
statement that it proves. If a rule is biased, print a small chain on which it
is, with the time, the rule's law and π, and exit with status 1.

A rule lists its stops. Each has a path for every copy, from time 0 on,
an output, and the chance of stopping with that output given those paths:

  {"format":"polycheck-rule","version":1,"states":2,"copies":2,
   "class":"general",
   "stops":[{"paths":[[1,2,1],[1,1,1]],"output":1,"weight":"1"},
            {"paths":[[1,1,2],[1,1,2]],"output":2,"weight":"1"}]}`,
		Example: `  polycheck search 3 --copies 2 --horizon 6 -o none.json
  polycheck verify none.json
  polycheck verify testdata/rules/wrong/state_at_time_2.json`,
		Args: argsBetween(1, 1),
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		result, err := readProof(cmd, args[0], verify.Check)
		if err != nil {
			return err
		}
		if result.Impossible > 0 {
			note(cmd, fmt.Sprintf("stops that leave the support, and so never happen: %d", result.Impossible))
		}
		if *asJSON {
			err = printJSON(cmd, result)
		} else {
			err = verifyPrint(cmd.OutOrStdout(), result)
		}
		if err == nil && !result.Valid {
			return errFalse
		}
		return err
	}
	return cmd
}

// readProof hands the text of a rule or a certificate to what verifies it.
func readProof[Result any](cmd *cobra.Command, path string, read func(context.Context, io.Reader) (Result, error)) (result Result, err error) {
	in, err := openInput(cmd, path)
	if err != nil {
		return result, err
	}
	defer func() { _ = in.Close() }() // only read
	defer working(cmd, "verifying")()
	if result, err = read(cmd.Context(), transform.NewReader(in, unicode.BOMOverride(encoding.Nop.NewDecoder()))); err != nil {
		return result, fmt.Errorf("%s: %w", path, err)
	}
	return result, nil
}

// verifyAnswer has package verify judge an answer, from the very bytes that -o would save.
func verifyAnswer(cmd *cobra.Command, answer search.Answer) (saved []byte, statement string, err error) {
	var file bytes.Buffer
	if err := answer.Save(&file); err != nil {
		return nil, "", err
	}
	result, err := verify.Check(cmd.Context(), bytes.NewReader(file.Bytes()))
	if err != nil {
		return nil, "", fmt.Errorf("the answer could not be checked: %w", err)
	}
	if !result.Valid {
		return nil, "", fmt.Errorf("the %s that was made is invalid, which is a fault in polycheck: %s", result.Kind, result.Reason)
	}
	return file.Bytes(), result.Statement, nil
}

func verifyPrint(out io.Writer, result verify.Result) error {
	if result.Valid {
		printSentence(out, "verified: "+result.Statement)
		return nil
	}
	printSentence(out, fmt.Sprintf("invalid %s: %s", result.Kind, result.Reason))
	found := result.Counterexample
	if found == nil {
		return nil
	}
	if len(found.Point) > 0 {
		fmt.Fprintln(out, words.Wrap("  ", "at "+pointText(found.Point), 4, width()))
	}
	table := words.NewTable(out)
	block := func(label string, rows ...[]*big.Rat) {
		for _, row := range rows {
			fmt.Fprint(table, "  ", label)
			for _, x := range row {
				fmt.Fprint(table, "\t", x.RatString())
			}
			fmt.Fprintln(table)
			label = ""
		}
	}
	if found.Matrices == nil {
		block("on the chain", found.Matrix...)
	}
	for c, matrix := range found.Matrices {
		block(fmt.Sprintf("copy %d's chain", c+1), matrix...)
	}
	block(fmt.Sprintf("its law at time %d is", found.Time), found.Law)
	block("but π is", found.Pi)
	return table.Flush()
}

func pointText(point map[string]*big.Rat) string {
	var values []string
	for _, name := range slices.Sorted(maps.Keys(point)) {
		values = append(values, name+"="+point[name].RatString())
	}
	return strings.Join(values, ", ")
}
