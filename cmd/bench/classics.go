//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
)

// A classic is a Go benchmark of one library call, with its peer.
type classic struct {
	name, pkg  string
	peer, args string // the peer's name, and its command in the folder peers
	// tolerance is how far the answers may differ, relatively, where each is a mean
	// of random draws: some four standard errors of the difference.
	tolerance float64
}

// rounds is the runs of each side, turn and turn about, of which the median is reported.
const rounds = 5

func (r *runner) classics(ctx context.Context, chosen *regexp.Regexp, t *table) error {
	for _, c := range []classic{
		{"MulFateman", "poly", "FLINT", "python arithmetic_flint.py 20 fateman mul", 0},
		{"MulSparse", "poly", "FLINT", "python arithmetic_flint.py 12 sparse mul", 0},
		{"DivFateman", "poly", "FLINT's dense division", "python divide_flint.py 20", 0},
		{"DivSparse", "poly", "FLINT", "python arithmetic_flint.py 12 sparse div", 0},
		{"Expand9", "arbor", "FLINT's general arithmetic", "python expand_flint.py 9", 0},
		{"Contract9", "arbor", "FLINT, by the same algorithm", "python expand_flint.py 9", 0},
		{"Wilson100", "sampling", "Boost", "trees_boost 100", 0.0015},
	} {
		if !chosen.MatchString(c.name) {
			continue
		}
		var ours, theirs []result
		for range rounds {
			peer, errPeer := r.peer(ctx, c)
			own, errOwn := r.benchmark(ctx, c)
			if err := errors.Join(errPeer, errOwn); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			ours, theirs = append(ours, own), append(theirs, peer)
		}
		t.add(c.judge(ours, theirs))
	}
	return nil
}

func (c classic) judge(ours, theirs []result) row {
	own := median(ours)
	r := row{c.name, c.name + ", beside " + c.peer, own.seconds, median(theirs).seconds, own.peakKB, "same"}
	for k, result := range ours {
		if want := theirs[k].check; !(math.Abs(result.check-want) <= c.tolerance*want) {
			r.Answer = fmt.Sprintf("DIFFERENT: %.0f, not %.0f", result.check, want)
		}
	}
	return r
}

func median(results []result) result {
	sorted := slices.SortedFunc(slices.Values(results), func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
	return sorted[len(sorted)/2]
}
