//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// A result is one run of one side.
type result struct {
	seconds float64 // of the timed part
	check   float64 // a digest of the answer, or NaN
	peakKB  int64   // of the whole process
}

// A runner knows where the programs are.
type runner struct{ root, scripts, peers, scratch string }

func newRunner(ctx context.Context, peers string) (*runner, error) {
	root, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output()
	if err != nil {
		return nil, fmt.Errorf("run this in a checkout of polycheck: %w", err)
	}
	r := &runner{root: strings.TrimSpace(string(root))}
	r.scripts = filepath.Join(r.root, "cmd", "bench", "peers")
	if r.peers, err = filepath.Abs(peers); err != nil {
		return nil, err
	}
	if out, err := exec.CommandContext(ctx, filepath.Join(r.scripts, "install"), r.peers).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("installing the peers: %w\n%s", err, out)
	}
	r.scratch, err = os.MkdirTemp("", "polycheck-bench")
	return r, err
}

func (r *runner) close() { _ = os.RemoveAll(r.scratch) }

// script is a command of the peers'.
func (r *runner) script(ctx context.Context, args ...string) *exec.Cmd {
	path := strings.Join([]string{filepath.Join(r.peers, "env", "bin"), r.peers, os.Getenv("PATH")}, ":")
	cmd := exec.CommandContext(ctx, "env", append([]string{"PATH=" + path}, args...)...)
	cmd.Dir = r.scripts
	return cmd
}

func (r *runner) peer(ctx context.Context, j classic) (result, error) {
	return measure(r.script(ctx, strings.Fields(j.args)...), `seconds=(\S+)`, `seconds=\S+ (\d+)`, 1)
}

// wide builds our side of a wide set, and runs the script that times both.
func (r *runner) wide(ctx context.Context, script, driver, pattern string, t *table) error {
	binary := filepath.Join(r.scratch, "driver")
	if out, err := exec.CommandContext(ctx, "go", "build", "-C", r.root, "-o", binary, driver).CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	cmd := r.script(ctx, "python", script, binary, pattern)
	cmd.Env, cmd.Stderr = oneThread(), os.Stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for rows := json.NewDecoder(out); err == nil && rows.More(); {
		var next row
		if err = rows.Decode(&next); err == nil {
			t.add(next)
		}
	}
	_, drained := io.Copy(io.Discard, out)
	return errors.Join(err, drained, cmd.Wait())
}

func oneThread() []string {
	return append(os.Environ(), "GOMAXPROCS=1", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "NUMBA_NUM_THREADS=1", "PYTHONDONTWRITEBYTECODE=1")
}

func (r *runner) benchmark(ctx context.Context, j classic) (result, error) {
	dir, binary := filepath.Join(r.root, j.pkg), filepath.Join(r.scratch, j.pkg+".test")
	if _, err := os.Stat(binary); err != nil {
		if out, err := exec.CommandContext(ctx, "go", "test", "-C", dir, "-c", "-o", binary).CombinedOutput(); err != nil {
			return result{}, fmt.Errorf("%w\n%s", err, out)
		}
	}
	cmd := exec.CommandContext(ctx, binary, "-test.run=^$", "-test.bench=^Benchmark"+j.name+"$")
	cmd.Dir = dir
	return measure(cmd, `(\S+) ns/op`, `(\S+) check`, 1e-9)
}

// measure runs cmd on one thread, and finds its time and its check in what it prints.
func measure(cmd *exec.Cmd, timePattern, checkPattern string, unit float64) (result, error) {
	cmd.Env = oneThread()
	out, err := cmd.CombinedOutput()
	if err != nil {
		return result{}, fmt.Errorf("%w\n%s", err, out)
	}
	find := func(pattern string) float64 {
		if m := regexp.MustCompile(pattern).FindSubmatch(out); m != nil {
			if x, err := strconv.ParseFloat(string(m[1]), 64); err == nil {
				return x
			}
		}
		return math.NaN()
	}
	r := result{find(timePattern) * unit, find(checkPattern), int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)} //nolint:unconvert // int32 on 32-bit systems
	if math.IsNaN(r.seconds) {
		return r, fmt.Errorf("no time in this output:\n%s", out)
	}
	return r, nil
}
