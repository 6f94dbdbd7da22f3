package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/lesson"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
)

func init() { register(lessonCommand) }

func lessonCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "lesson N -o FILE",
		GroupID: groupProofs,
		Short:   "Write a lesson on the proofs, as a web page or a handout",
		Long: fmt.Sprintf(`Lesson checks every step at N states and writes a lesson from that run.

FILE.html is one interactive page that works offline. FILE.tex is a handout for
pdflatex, and FILE.md is Markdown. Every tree is drawn, so N is at most %d;
4 suits a class best.`, lesson.MaxN),
		Example: `  polycheck lesson 4 -o lesson.html
  polycheck lesson 4 -o lesson.tex && pdflatex lesson.tex`,
		Args: argsBetween(1, 1),
	}
	file := outputFlag(cmd, "the `FILE` to write", ".html", ".tex", ".md")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// The lesson itself says why a larger N is refused.
		n, err := strconv.Atoi(args[0])
		if err != nil || n < proofs.MinN {
			_, err = parseN(args[0], proofs.MinN, lesson.MaxN)
			return err
		}
		if !file.given() && n <= lesson.MaxN {
			return usageError(cmd, errors.New("-o must name a file that ends in .html, .tex or .md"))
		}
		doc, err := lesson.Lesson(cmd.Context(), n)
		if err != nil {
			return explainFailure(cmd, err)
		}
		format := map[string]report.Format{".html": report.HTML, ".tex": report.LaTeX, ".md": report.Markdown}[file.ending()]
		return file.write(func(w io.Writer) error { return doc.Write(w, format) })
	}
	return cmd
}
