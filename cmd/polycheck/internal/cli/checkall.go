package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/moby/sys/atomicwriter"
	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/proofs/coq"
)

func checkAllCommand(sources fs.FS) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "all",
		Short: "Check the theorems for every N, with Coq",
		Long: `Build the proofs for every N with the Coq proof assistant, and report each
theorem. One is proved only if Coq says, in this run, that its proof has the
stated type and assumes nothing.

The sources are inside this program. They need Coq 8.16 and MathComp 1.15 on
PATH, and a minute or two. Without them it says what to install.`,
		Example: `  polycheck check all
  polycheck check all -o coq   write the sources out; read Statement.v first`,
		Args: argsBetween(0, 0),
	}
	folder := cmd.Flags().StringP("output", "o", "", "write the sources into `DIR`, without running Coq")
	asJSON := jsonFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("output") {
			return exportSources(cmd, sources, *folder, *asJSON)
		}
		bar := newProgress(cmd)
		report, err := coq.Check(cmd.Context(), sources, bar.report)
		bar.done()
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(cmd, checkAllDocument(report))
		} else {
			writeTheorems(cmd.OutOrStdout(), report)
		}
		if err == nil && !report.Holds() {
			return errFalse
		}
		return err
	}
	return cmd
}

type checkAllJSON struct {
	Holds    bool          `json:"holds"`
	Coq      string        `json:"coq"`
	Theorems []theoremJSON `json:"theorems"`
	Faults   []string      `json:"faults,omitempty"`
}

type theoremJSON struct {
	Name      string `json:"name"`
	Status    string `json:"status"`
	File      string `json:"file"`
	Statement string `json:"statement"`
	Reason    string `json:"reason,omitempty"`
}

func checkAllDocument(report *coq.Report) checkAllJSON {
	doc := checkAllJSON{Holds: report.Holds(), Coq: report.Version, Theorems: []theoremJSON{}, Faults: report.Faults}
	for _, t := range report.Theorems {
		entry := theoremJSON{Name: t.Name, Status: "failed", File: t.File, Statement: t.Text, Reason: t.Reason}
		if t.Proved {
			entry.Status = "proved"
		}
		doc.Theorems = append(doc.Theorems, entry)
	}
	return doc
}

// gist matches the start of a comment: enough sentences to be more than a label.
var gist = regexp.MustCompile(`^.{30,}?[^ ]\.(?: |$)`)

func writeTheorems(out io.Writer, report *coq.Report) {
	proved, widest := 0, 0
	for _, t := range report.Theorems {
		if widest = max(widest, len(t.Name)); t.Proved {
			proved++
		}
	}
	if report.Holds() {
		fmt.Fprintf(out, "All %d theorems are proved for every N, by Coq %s, with no axiom.\n", proved, report.Version)
	} else {
		fmt.Fprintf(out, "FAILED: Coq %s finds fault with the proofs, and proves %d of %d theorems.\n", report.Version, proved, len(report.Theorems))
	}
	for _, fault := range report.Faults {
		fmt.Fprintf(out, "\n%s\n", fault)
	}
	file := ""
	for _, t := range report.Theorems {
		if t.File != file {
			file = t.File
			fmt.Fprintf(out, "\nStated in %s:\n", file)
		}
		status, text := "FAILED", t.Reason
		if t.Proved {
			status, text = "proved", strings.TrimSpace(cmp.Or(gist.FindString(t.Comment), t.Comment))
		}
		lead := fmt.Sprintf("%s  %-*s  ", status, widest, t.Name)
		fmt.Fprintln(out, words.Wrap(lead, text, len(lead), width()))
	}
	if report.Holds() {
		fmt.Fprintln(out, `
What is left to trust is Coq, and that the statements say what they should: to
read them, polycheck check all -o DIR. They model the samplers, and say nothing
of this program's Go code, which polycheck audit tests.`)
	}
}

// exportSources fills a folder, each file whole or not at all. It replaces nothing:
// if one name is taken by something else, no file is written.
func exportSources(cmd *cobra.Command, sources fs.FS, folder string, asJSON bool) error {
	if folder == "" || folder == "-" {
		return errors.New("-o needs the name of a folder")
	}
	names, err := fs.Glob(sources, "*")
	if err != nil {
		return err
	}
	missing := map[string][]byte{}
	for _, name := range names {
		content, err := fs.ReadFile(sources, name)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, name)
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) {
			missing[path] = content
			continue
		} else if err != nil {
			return fmt.Errorf("cannot write into %s: %w", folder, errors.Unwrap(err))
		}
		if !info.Mode().IsRegular() || !fileHolds(path, content) {
			return fmt.Errorf("cannot write into %s: it has a different %s; name another folder", folder, name)
		}
	}
	if err := writeAll(folder, missing); err != nil {
		return fmt.Errorf("cannot write into %s: %w", folder, err)
	}
	if asJSON {
		return printJSON(cmd, struct {
			Folder string   `json:"folder"`
			Files  []string `json:"files"`
		}{folder, names})
	}
	fmt.Fprintf(cmd.OutOrStdout(), "The %d source files are in %s. Nothing was checked.\n"+
		"Read Statement.v first; All.v says how to check them yourself.\n", len(names), folder)
	return nil
}

func fileHolds(path string, content []byte) bool {
	old, err := os.ReadFile(path)
	return err == nil && bytes.Equal(old, content)
}

func writeAll(folder string, files map[string][]byte) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for path, content := range files {
		mode, err := probe(path)
		if err != nil {
			return err
		}
		if err := atomicwriter.WriteFile(path, content, mode); err != nil {
			return err
		}
	}
	return nil
}
