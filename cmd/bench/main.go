//go:build linux

// Bench times polycheck beside its peers and prints the table of docs/benchmarks.md.
//
//	go run ./cmd/bench [-rounds 5] [-peers FOLDER] [NAME…]
//
// Each side runs on one thread, in a process of its own, turn and turn about.
// It exits 1 if an answer differs or a target is missed.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
)

// A job is one benchmark with its peer.
type job struct {
	name, pkg  string
	peer, args string  // the peer's name, and its command in the folder peers
	target     float64 // the least ratio of the peer's time to ours
	// tolerance is how far the answers may differ, relatively, where each is a mean
	// of random draws: some four standard errors of the difference.
	tolerance float64
}

// uncompared is the tolerance of a job whose peer is only a yardstick.
const uncompared = -1

func jobs() []job {
	return []job{
		{"Expand9", "arbor", "Singular", "python expand_singular.py 9", 20, 0},
		{"MulFateman", "poly", "FLINT", "python arithmetic_flint.py 20 fateman mul", 0.7, 0},
		{"MulSparse", "poly", "FLINT", "python arithmetic_flint.py 12 sparse mul", 1.5, 0},
		{"DivFateman", "poly", "FLINT", "python arithmetic_flint.py 20 fateman div", 2, 0},
		{"DivSparse", "poly", "FLINT", "python arithmetic_flint.py 12 sparse div", 2, 0},
		{"Stationary500", "chain", "FLINT", "python stationary_flint.py 500", 1.3, 0},
		{"Wilson100", "sampling", "Boost", "trees_boost 100", 7, 0.0015},
		{"Steps10", "sampling", "QuantEcon", "python steps_quantecon.py 10", 5, 0.0012},
		{"Check100", "proofs", "FLINT, w₁ at N=9", "python expand_flint.py 9", 1, uncompared},
		{"Check1000", "proofs", "FLINT, w₁ at N=9", "python expand_flint.py 9", 1.0 / 15, uncompared},
	}
}

func main() {
	cache, _ := os.UserCacheDir()
	peers := flag.String("peers", filepath.Join(cache, "polycheck-peers"), "the `folder` in which the peers are, or will be, installed")
	rounds := flag.Int("rounds", 5, "the runs of each side, of which the median is reported")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compareAll(ctx, *peers, max(1, *rounds), flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func compareAll(ctx context.Context, peers string, rounds int, names []string) error {
	chosen := slices.DeleteFunc(jobs(), func(j job) bool { return len(names) > 0 && !slices.Contains(names, j.name) })
	if len(chosen) < len(names) {
		return fmt.Errorf("not all of %q are benchmarks", names)
	}
	r, err := newRunner(ctx, peers)
	if err != nil {
		return err
	}
	defer r.close()
	fmt.Println("| Benchmark | Time | Peak memory | Peer | Its time | Its memory | Ratio | Target |\n|---|--:|--:|---|--:|--:|--:|--:|")
	var faults []error
	for _, j := range chosen {
		var ours, theirs []result
		for range rounds {
			peer, errPeer := r.peer(ctx, j)
			own, errOwn := r.benchmark(ctx, j)
			if err := errors.Join(errPeer, errOwn); err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			ours, theirs = append(ours, own), append(theirs, peer)
		}
		row, fault := j.judge(ours, theirs)
		fmt.Println(row)
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// judge writes a job's row, and says what is wrong with it.
func (j job) judge(ours, theirs []result) (row string, fault error) {
	own, peer := median(ours), median(theirs)
	ratio, mark := peer.seconds/own.seconds, ""
	if ratio < j.target {
		mark, fault = " missed", fmt.Errorf("%s missed its target", j.name)
	}
	for k, result := range ours {
		if want := theirs[k].check; j.tolerance != uncompared && !(math.Abs(result.check-want) <= j.tolerance*want) {
			mark, fault = " wrong answer", fmt.Errorf("%s answers %.0f, and %s %.0f", j.name, result.check, j.peer, want)
		}
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s | %.3g× | %.2g×%s |", j.name, own, j.peer, peer, ratio, j.target, mark), fault
}

func median(results []result) result {
	sorted := slices.SortedFunc(slices.Values(results), func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
	return sorted[len(sorted)/2]
}
