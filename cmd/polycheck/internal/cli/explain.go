package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/lesson"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
)

func init() { register(explainCommand) }

// explainDefaultN is the least N at which every part of Lemma A.2 has work to do.
const explainDefaultN = 4

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "explain [ID [N]]",
		GroupID: groupProofs,
		Short:   "Explain one step of the proofs, worked at N states",
		Long: `Explain checks a step at N states (4 unless you say), and prints its statement,
why it is needed, the idea, the argument with the polynomials and witnesses of
that run, and where it would break. Without an ID it lists the steps.`,
		Example: `  polycheck explain
  polycheck explain lemma-A.2 4
  polycheck explain lemma-5.2 --depth 1
  polycheck explain prop-A.1 --format latex > a1.tex
  polycheck explain eq-5.12 5 --json --format markdown`,
		Args: argsBetween(0, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
			for _, result := range proofs.Results() {
				if len(args) == 0 {
					ids = append(ids, cobra.CompletionWithDesc(result.ID, result.Title))
				}
			}
			return ids, cobra.ShellCompDirectiveNoFileComp
		},
	}
	formatName := cmd.Flags().String("format", "text", "the `format`: text, markdown or latex")
	depth := cmd.Flags().Int("depth", 0, "levels of the proof to show: 1 is its claims alone (default: all)")
	asJSON := jsonFlag(cmd)
	requirePositive(cmd, "depth")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		format, ok := map[string]report.Format{"text": report.PlainText, "markdown": report.Markdown, "latex": report.LaTeX}[*formatName]
		switch {
		case !ok:
			return fmt.Errorf("--format must be text, markdown or latex, not %q", *formatName)
		case len(args) == 0 && *asJSON:
			return printJSON(cmd, explainList())
		case len(args) == 0:
			return lesson.Steps().Write(cmd.OutOrStdout(), format)
		}
		request := lesson.Request{ID: proofs.Find(args[0]), N: explainDefaultN, Depth: *depth}
		if len(args) == 2 {
			if request.N, err = parseN(args[1], proofs.MinN, proofs.MaxN); err != nil {
				return err
			}
		}
		bar := newProgress(cmd)
		request.Progress = bar.report
		doc, err := lesson.Explain(cmd.Context(), request)
		bar.done()
		if err != nil {
			return explainFailure(cmd, err)
		}
		if !*asJSON {
			return doc.Write(cmd.OutOrStdout(), format)
		}
		out := explainJSON{ID: request.ID, N: request.N, Title: doc.Title, Status: doc.Status.String(), Format: *formatName}
		for _, block := range doc.Body {
			if s, ok := block.(report.Section); ok {
				out.Sections = append(out.Sections, explainSectionJSON{s.ID, s.Title.String(), s.Fragment(format)})
			}
		}
		return printJSON(cmd, out)
	}
	return cmd
}

type explainJSON struct {
	ID       string               `json:"id"`
	N        int                  `json:"n"`
	Title    string               `json:"title"`
	Status   string               `json:"status"`
	Format   string               `json:"format"`
	Sections []explainSectionJSON `json:"sections"`
}

type explainSectionJSON struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

type explainListJSON struct {
	Steps []explainStepJSON `json:"steps"`
}

type explainStepJSON struct {
	ID    string   `json:"id"`
	Title string   `json:"title"`
	About string   `json:"about"`
	Uses  []string `json:"uses"`
	Parts []string `json:"parts"`
}

func explainList() (list explainListJSON) {
	for _, r := range proofs.Results() {
		step := explainStepJSON{ID: r.ID, Title: r.Title, About: lesson.About(r.ID), Uses: append([]string{}, r.Uses...), Parts: []string{}}
		for _, part := range r.Parts {
			step.Parts = append(step.Parts, r.ID+"/"+part)
		}
		list.Steps = append(list.Steps, step)
	}
	return list
}

// explainFailure gives a step that does not hold the exit code of a false claim.
func explainFailure(cmd *cobra.Command, err error) error {
	if errors.Is(err, lesson.ErrFalse) {
		fmt.Fprintln(cmd.ErrOrStderr(), "polycheck:", err)
		return errFalse
	}
	return err
}
