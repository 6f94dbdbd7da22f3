package coq

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/polycheck/polycheck/internal/job"
)

// ErrUnavailable reports that Coq is missing, or is not one that can build the
// sources. It says nothing about the proofs.
var ErrUnavailable = errors.New("cannot run the Coq proofs")

const (
	logicalName = "Polycheck"
	release     = "8.16"
	toInstall   = "They need Coq " + release + " and MathComp 1.15. On Debian 12, install them with\n" +
		"  apt-get install --no-install-recommends coq libcoq-mathcomp-algebra \\\n" +
		"    libcoq-mathcomp-multinomials libcoq-mathcomp-zify \\\n" +
		"    libcoq-mathcomp-algebra-tactics"
)

// libraries compiles only with all the libraries that the proofs load. MathComp
// does not tell its version, but later ones renamed ler_add to lerD.
const libraries = `From mathcomp Require all_ssreflect ssrnum matrix polydiv zify ring.
From SsrMultinomials Require mpoly.
Fail Check ssrnum.Num.Theory.lerD.
`

func unavailable(format string, args ...any) error {
	return fmt.Errorf("%w: %s\n%s", ErrUnavailable, fmt.Sprintf(format, args...), toInstall)
}

// A workshop is a temporary folder with a copy of the sources.
type workshop struct {
	dir     string
	version string              // of Coq
	imports map[string][]string // for each module, the others that it loads
}

// run returns what a program of Coq printed. If it fails, the complaint is not empty.
func (w *workshop) run(ctx context.Context, program string, args ...string) (out, complaint string, err error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = w.dir, &stdout, &stderr
	err = cmd.Run()
	complaint = strings.TrimSpace(stderr.String())
	switch {
	case ctx.Err() != nil:
		return "", "", ctx.Err()
	case err == nil:
		return stdout.String(), "", nil
	case errors.Is(err, exec.ErrNotFound):
		return "", "", unavailable("%s is not on PATH", program)
	case cmd.ProcessState.ExitCode() == 1 && complaint != "" && !circumstance.MatchString(complaint):
		return "", complaint, nil
	}
	return "", "", fmt.Errorf("%s broke off at %s, which says nothing about the proofs: %w", program, args[len(args)-1],
		errors.Join(err, errors.New(complaint)))
}

// circumstance matches the complaints that are not about a proof.
var circumstance = regexp.MustCompile(`Out of memory|Stack overflow|System error|No space left|User interrupt`)

// demand is run for a question that any working Coq can answer.
func (w *workshop) demand(ctx context.Context, program string, args ...string) (string, error) {
	out, complaint, err := w.run(ctx, program, args...)
	if complaint != "" {
		return "", unavailable("%s says: %s", program, message(complaint))
	}
	return out, err
}

func (w *workshop) compile(ctx context.Context, module string) (out, complaint string, err error) {
	return w.run(ctx, "coqc", "-q", "-noglob", "-w", "-all", "-R", ".", logicalName, module+".v")
}

// ask compiles a script of our own under this name.
func (w *workshop) ask(ctx context.Context, name, script string) (out, complaint string, err error) {
	module := "Ask_" + name
	if err := os.WriteFile(filepath.Join(w.dir, module+".v"), []byte(script), 0o600); err != nil {
		return "", "", err
	}
	return w.compile(ctx, module)
}

// message is Coq's complaint without its place, on one line.
func message(complaint string) string {
	if _, after, found := strings.Cut(complaint, "Error:"); found {
		return oneLine(after)
	}
	return oneLine(complaint)
}

// suitable is asked when Coq has refused a file. Only the Coq for which the proofs
// were written can show one to be wrong, though any that builds them will do.
func (w *workshop) suitable(ctx context.Context, module, complaint string) error {
	if !strings.HasPrefix(w.version+".", release+".") {
		return unavailable("Coq %s cannot build %s.v: %s", w.version, module, message(complaint))
	}
	_, complaint, err := w.ask(ctx, "libraries", libraries)
	if complaint != "" {
		return unavailable("a library is missing, or is of another version: %s", message(complaint))
	}
	return err
}

func (w *workshop) findImports(ctx context.Context, files []string) error {
	out, err := w.demand(ctx, "coqdep", append([]string{"-R", ".", logicalName}, files...)...)
	if err != nil {
		return err
	}
	w.imports = map[string][]string{}
	for _, file := range files {
		w.imports[strings.TrimSuffix(file, ".v")] = nil
	}
	for line := range strings.Lines(out) { // "B.vo B.glob: B.v ./A.vo"
		var modules []string
		for _, path := range strings.Fields(strings.Replace(line, ":", " ", 1)) {
			if module, compiled := strings.CutSuffix(filepath.Clean(path), ".vo"); compiled && slices.Contains(files, module+".v") {
				modules = append(modules, module)
			}
		}
		if len(modules) > 0 {
			w.imports[modules[0]] = modules[1:]
		}
	}
	return nil
}

// build compiles, on all cores, every file whose imports compile. It returns the
// modules that did, and Coq's complaints about the others.
func (w *workshop) build(ctx context.Context, files []string, progress job.Progress) (built, complaints []string, err error) {
	if err := w.findImports(ctx, files); err != nil {
		return nil, nil, err
	}
	waiting := maps.Clone(w.imports)
	type outcome struct {
		module, complaint string
		err               error
	}
	outcomes := make(chan outcome, len(files))
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	unbuilt := func(module string) bool { return !slices.Contains(built, module) }
	for running := 0; ; running-- {
		for _, module := range slices.Sorted(maps.Keys(waiting)) {
			if running < runtime.GOMAXPROCS(0) && !slices.ContainsFunc(waiting[module], unbuilt) {
				delete(waiting, module)
				running++
				progress.Report(int64(len(built)), int64(len(files)), "building "+module+".v")
				workers.Go(func() {
					_, complaint, err := w.compile(ctx, module)
					outcomes <- outcome{module, complaint, err}
				})
			}
		}
		if running == 0 {
			break
		}
		o := <-outcomes
		if o.complaint != "" && len(complaints) == 0 {
			o.err = w.suitable(ctx, o.module, o.complaint)
		}
		switch {
		case o.err != nil:
			return nil, nil, o.err
		case o.complaint != "":
			complaints = append(complaints, o.complaint)
		default:
			built = append(built, o.module)
		}
	}
	if len(waiting) > 0 && len(complaints) == 0 {
		complaints = []string{"the imports of these files go round in a circle: " + strings.Join(slices.Sorted(maps.Keys(waiting)), ", ")}
	}
	slices.Sort(built)
	slices.Sort(complaints)
	return built, complaints, nil
}
