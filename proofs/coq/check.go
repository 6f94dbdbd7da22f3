package coq

// Coq exits with status 0 on an axiom and on a proof left Admitted, and a file may
// prove something other than what was stated. So a build shows nothing by itself.
// After it we ask Coq for the statements, and then compile, for each statement X,
//
//	Definition checked : X := X_holds.
//	Print Assumptions checked.
//
// The answer must be exactly that there are none.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/internal/job"
)

// A Theorem is a statement, with what Coq said of its proof.
type Theorem struct {
	Definition
	Proved bool
	Reason string // why not

	qualified string // its name with its module
}

// A Report holds what Coq said in one run.
type Report struct {
	Version  string    // of Coq
	Theorems []Theorem // in the order of their files
	// Faults are Coq's complaints about files that it refused, and any assumption
	// made outside the theorems' proofs, as in a check against vacuity.
	Faults []string
}

// Holds reports whether there are statements, all proved, and no fault.
func (r *Report) Holds() bool {
	return len(r.Theorems) > 0 && len(r.Faults) == 0 && !slices.ContainsFunc(r.Theorems, func(t Theorem) bool { return !t.Proved })
}

// Check builds sources, such as [Sources], in a temporary folder with the coqc and
// coqdep on PATH, and reports on every statement. A wrong proof is in the report;
// it is not an error. Without a suitable Coq the error is [ErrUnavailable].
func Check(ctx context.Context, sources fs.FS, progress job.Progress) (report *Report, err error) {
	dir, err := os.MkdirTemp("", "polycheck-coq-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := os.CopyFS(dir, sources); err != nil {
		return nil, err
	}
	w := &workshop{dir: dir}
	versions, err := w.demand(ctx, "coqc", "-print-version")
	if err != nil {
		return nil, err
	}
	w.version, _, _ = strings.Cut(oneLine(versions), " ")

	files, _ := fs.Glob(sources, "*.v") // the pattern is well formed
	built, complaints, err := w.build(ctx, files, progress)
	if err != nil {
		return nil, err
	}
	report = &Report{Version: w.version, Faults: complaints}
	progress.Report(0, 0, "asking for assumptions")
	names, err := w.list(ctx, built, definitions(sources), report)
	if err != nil {
		return nil, err
	}
	return report, w.judge(ctx, built, names, report, progress)
}

// searchResult matches the first line of an answer of Search: a name and its type.
var searchResult = regexp.MustCompile(`(?m)^((\w+)(?:\.[^\s.:]+)*\.([^\s.:]+)):(.*)$`)

// list adds to the report the statements that Coq finds in the built modules, and
// returns the names of all that those define. The text of the sources serves only
// to describe the statements.
func (w *workshop) list(ctx context.Context, built []string, written map[string]Definition, report *Report) (names []string, err error) {
	if len(built) == 0 {
		return nil, nil
	}
	out, complaint, err := w.ask(ctx, "names", fmt.Sprintf("Require %s.\nSet Printing Width 100000.\nSearch _ inside %[1]s.\n", qualify(built)))
	if err != nil {
		return nil, err
	}
	for _, found := range searchResult.FindAllStringSubmatch(out, -1) {
		qualified, file, name, kind := found[1], found[2]+".v", found[3], oneLine(found[4])
		names = append(names, qualified)
		if trusted, _ := path.Match(statementFiles, file); trusted && kind == "Prop" {
			d := written[name]
			if d.File != file {
				d = Definition{Name: name, File: file}
			}
			report.Theorems = append(report.Theorems, Theorem{Definition: d, qualified: logicalName + "." + qualified})
		}
	}
	if len(names) == 0 && len(report.Faults) == 0 {
		return nil, unavailable("coqc did not list what it had built. %s", message(complaint))
	}
	// A file comes after those that it builds on, which have fewer imports.
	depth := func(t Theorem) int { return len(w.imports[strings.TrimSuffix(t.File, ".v")]) }
	slices.SortFunc(report.Theorems, func(a, b Theorem) int {
		return cmp.Or(cmp.Compare(depth(a), depth(b)), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
	return names, nil
}

func qualify(modules []string) string {
	return logicalName + "." + strings.Join(modules, " "+logicalName+".")
}

// judge gives each theorem its verdict. Coq takes as long over the assumptions of
// one theorem as of all, so they are asked one by one only to find who is at fault.
func (w *workshop) judge(ctx context.Context, built, names []string, report *Report, progress job.Progress) error {
	if len(report.Theorems) == 0 {
		return nil
	}
	visible := []string{"All"}
	if len(report.Faults) > 0 { // look wherever a proof was built
		visible = built
	}
	prelude := fmt.Sprintf("Require %s.\nImport %s.\n", qualify(built), qualify(visible))
	jointly, err := w.objection(ctx, "all", prelude, report.Theorems, names)
	if err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for k := range report.Theorems {
		t := &report.Theorems[k]
		if t.Proved = jointly == ""; t.Proved {
			continue
		}
		progress.Report(int64(k), int64(len(report.Theorems)), "asking about "+t.Name)
		group.Go(func() (err error) {
			t.Reason, err = w.objection(groupCtx, fmt.Sprint(k), prelude, []Theorem{*t}, nil)
			t.Proved = err == nil && t.Reason == ""
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if jointly != "" && report.Holds() {
		report.Faults = []string{"outside the theorems' proofs: " + jointly}
	}
	return nil
}

// objection is empty if each theorem's proof has its statement for its type, and
// neither they nor the named objects assume anything.
func (w *workshop) objection(ctx context.Context, label, prelude string, theorems []Theorem, names []string) (string, error) {
	var script strings.Builder
	script.WriteString(prelude + "Definition checked :=\n")
	for _, t := range theorems {
		fmt.Fprintf(&script, "  let _ : %s := @%s_holds in\n", t.qualified, t.Name)
	}
	for _, name := range names {
		fmt.Fprintf(&script, "  let _ := @%s in\n", name)
	}
	script.WriteString("  tt.\nPrint Assumptions checked.\n")
	out, complaint, err := w.ask(ctx, label, script.String())
	switch answer := oneLine(out); {
	case err != nil || answer == "Closed under the global context":
		return "", err
	case complaint != "":
		return message(complaint), nil
	default:
		return "it assumes " + strings.TrimPrefix(answer, "Axioms: "), nil
	}
}
