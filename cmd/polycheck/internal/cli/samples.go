package cli

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling"
)

// algorithmFlag adds --algorithm, for the algorithms given.
func algorithmFlag(cmd *cobra.Command, algorithms []sampling.Algorithm) *string {
	name := cmd.Flags().String("algorithm", sampling.Default, "the `NAME` of the sampler")
	// This fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("algorithm", cobra.FixedCompletions(algorithmNames(algorithms), cobra.ShellCompDirectiveNoFileComp))
	return name
}

func algorithmNames(algorithms []sampling.Algorithm) (names []string) {
	for _, a := range algorithms {
		names = append(names, a.Name)
	}
	return names
}

// algorithmHelp lists algorithms for a command's help.
func algorithmHelp(algorithms []sampling.Algorithm) string {
	var b strings.Builder
	table := words.NewTable(&b)
	for _, a := range algorithms {
		fmt.Fprintf(table, "\n  %s\t%s", a.Name, a.Summary)
	}
	_ = table.Flush() // a builder cannot fail
	return b.String()
}

// A sampleWriter prints samples as CSV when they come, or counts them for one JSON document.
type sampleWriter struct {
	cmd     *cobra.Command
	states  []string
	trees   bool
	csv     *csv.Writer // nil for JSON
	cells   []string    // the states, safe for a spreadsheet
	record  []string
	counts  []int
	ticks   int64
	summary sampleSummary
}

// A sampleSummary is the document of sample and of watch.
type sampleSummary struct {
	Algorithm string                 `json:"algorithm"`
	Seed      uint64                 `json:"seed"`
	Samples   int                    `json:"samples"`
	Counts    stationaryByState[int] `json:"counts"`
	MeanSteps *float64               `json:"mean_steps"` // null if there are no samples
	Abandoned int64                  `json:"abandoned"`
	Trees     map[string]int         `json:"trees,omitempty"`
}

// newSampleWriter writes the header of the CSV, unless asJSON.
func newSampleWriter(cmd *cobra.Command, algorithm string, seed uint64, states []string, trees, asJSON bool) *sampleWriter {
	counts := make([]int, len(states))
	w := &sampleWriter{cmd: cmd, states: states, counts: counts, trees: trees, summary: sampleSummary{
		Algorithm: algorithm, Seed: seed,
		Counts: stationaryByState[int]{states, func(i int) int { return counts[i] }}, Trees: map[string]int{},
	}}
	if !asJSON {
		for _, name := range states {
			w.cells = append(w.cells, words.Cell(name))
		}
		// This shares the command's buffer, so flush(cmd) is enough.
		w.csv, w.record = csv.NewWriter(cmd.OutOrStdout()), []string{"state", "steps"}
		if trees {
			w.record = append(w.record, "tree")
		}
		_ = w.csv.Write(w.record) // the buffer keeps the error
	}
	return w
}

func (w *sampleWriter) add(s sampling.Sample) error {
	w.summary.Samples++
	w.counts[s.State]++
	w.summary.Abandoned += s.Abandoned
	w.ticks += s.Steps
	if w.csv == nil {
		if w.trees {
			w.summary.Trees[arbor.Tree(s.Tree).Text(w.states)]++
		}
		return nil
	}
	w.record[0], w.record[1] = w.cells[s.State], strconv.FormatInt(s.Steps, 10)
	if w.trees {
		w.record[2] = words.Cell(arbor.Tree(s.Tree).Text(w.states))
	}
	return w.csv.Write(w.record)
}

// finish prints the document, or the last of the CSV.
func (w *sampleWriter) finish() error {
	if w.csv != nil {
		w.csv.Flush()
		return w.csv.Error()
	}
	if w.summary.Samples > 0 {
		w.summary.MeanSteps = new(float64(w.ticks) / float64(w.summary.Samples))
	}
	return printJSON(w.cmd, w.summary)
}
