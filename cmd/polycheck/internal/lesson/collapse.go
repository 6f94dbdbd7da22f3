package lesson

// Pictures of the collapse to α, β and γ, and of the balance of transitions.

import (
	"fmt"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs/kernel"
)

// collapsePictures shows the complete graph before and after the collapse.
func collapsePictures(w *writer) report.Frames {
	matrix := claimOf[kernel.Factors](w, "eq-5.10").Matrix
	frame := func(title, alt, caption string, collapsed bool) report.Frame {
		r := ring{w.n, 35 * float64(w.n), 20, 16}
		d := r.blank(alt)
		table := report.Table{Align: "c", Head: w.texts("")}
		for i := range w.n {
			table.Align, table.Head = table.Align+"c", append(table.Head, w.text(fmt.Sprint("to ", i+1)))
			row := w.texts(fmt.Sprint("from ", i+1))
			for j := range w.n {
				if i == j {
					row = append(row, w.text("hold"))
					continue
				}
				entry, tone, name := variable(w.n, i, j), report.Ink, fmt.Sprintf("$p_{%d%d}$", i+1, j+1)
				if collapsed {
					entry, tone = matrix.Symbols[matrix.Entry(i, j)], []report.Tone{report.Orange, report.Blue, report.Grey}[matrix.Entry(i, j)]
					name = `$\` + entry.String() + "$"
				}
				row = append(row, polynomial(entry).Text())
				d.Add(r.namedArrow(i, j, w.text(name), report.Line{Tone: tone, Heavy: collapsed && tone != report.Grey}))
			}
			table.Rows = append(table.Rows, row)
		}
		d.Add(r.states(-1)...)
		return report.Frame{Label: title, Still: collapsed, Body: blocks{report.Figure{Panels: []report.Panel{{Drawing: d}}, Caption: w.text(caption)}, table}}
	}
	w.let("moves", report.Int(w.n*(w.n-1)))
	alt, caption := "Edges out of state 1 are alpha, and edges into it beta", `Out of state 1: $\alpha$. Into state 1: $\beta$.`
	if w.n > 2 {
		alt, caption = alt+"; the others are gamma", caption+` Elsewhere: $\gamma$.`
	}
	return report.Frames{ID: "letters", Control: report.Tabs, Name: "The variables", First: 1, Frames: []report.Frame{
		frame("Any chain", "Every edge has its own variable", "Each of the @moves moves has a probability of its own.", false),
		frame("Three letters", alt, caption, true),
	}}
}

// tape gives each copy a trajectory to begin with. The last ends at state 1.
func tape(w *writer) report.Tape {
	t := report.Tape{ID: "trajectories", States: w.n}
	for _, path := range [][]int{{0, 1, 2, 0, 0, 3}, {0, 0, 4, 1, 1, 2}, {0, 3, 0, 2, 4, 1}, {0, 2, 2, 0, 1, 0}}[MaxN-w.n:] {
		for i, state := range path {
			path[i] = min(state, w.n-1)
		}
		t.Paths = append(t.Paths, path)
	}
	return t
}
