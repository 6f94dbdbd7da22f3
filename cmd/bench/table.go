//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A row is one case. The scripts of the wide sets print these as JSON.
type row struct {
	Group, Name string
	Ours, Peer  float64 // seconds; Peer is 0 if there is none
	PeakKB      int64   // of our whole process, or 0
	// Answer is "same", "no peer", "peer timeout", which makes Peer a lower bound, or a fault.
	Answer string
}

func (r row) ratio() float64 { return r.Peer / r.Ours }

func (r row) sound() bool {
	return slices.Contains([]string{"same", "no peer", "peer timeout"}, r.Answer)
}

// A table prints rows as they come, in Markdown.
type table struct {
	out  io.Writer
	rows []row
}

func newTable(out io.Writer) *table {
	fmt.Fprintln(out, "| Case | Ours | Memory | Peer | Ratio | Answer |\n|---|--:|--:|--:|--:|---|")
	return &table{out: out}
}

func (t *table) add(r row) {
	t.rows = append(t.rows, r)
	memory, peer, ratio := "", "", ""
	if r.PeakKB > 0 {
		memory = fmt.Sprintf("%d MB", r.PeakKB/1000)
	}
	if r.Peer > 0 {
		peer, ratio = duration(r.Peer), fmt.Sprintf("%.3g", r.ratio())
	}
	fmt.Fprintf(t.out, "| %s | %s | %s | %s | %s | %s |\n", r.Name, duration(r.Ours), memory, peer, ratio, r.Answer)
}

func duration(seconds float64) string {
	unit := "s"
	for _, smaller := range []string{"ms", "µs"} {
		if seconds < 1 {
			seconds, unit = seconds*1000, smaller
		}
	}
	return fmt.Sprintf("%.3g %s", seconds, unit)
}

// summarise gives the ratios of the cases whose answers were compared, and returns the faults.
func (t *table) summarise() error {
	var faults []error
	var groups []string
	members := map[string][]row{}
	for _, r := range t.rows {
		if !r.sound() {
			faults = append(faults, fmt.Errorf("%s: %s", r.Name, r.Answer))
		} else if r.Answer == "same" {
			if members[r.Group] == nil {
				groups = append(groups, r.Group)
			}
			members[r.Group] = append(members[r.Group], r)
		}
	}
	fmt.Fprintln(t.out, "\n| Group | Cases | Geometric mean | Worst | Which |\n|---|--:|--:|--:|---|")
	for _, group := range groups {
		var ratios []float64
		for _, r := range members[group] {
			ratios = append(ratios, r.ratio())
		}
		worst := members[group][floats.MinIdx(ratios)]
		fmt.Fprintf(t.out, "| %s | %d | %.3g | %.3g | %s |\n", group, len(ratios), stat.GeometricMean(ratios, nil), worst.ratio(), worst.Name)
	}
	return errors.Join(faults...)
}
