package lesson

// Lemma A.2 to play with: a stepper through the induction, and a board on which
// any edges can be switched off.

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs/kernel"
)

const switchboardID = "switchboard"

// without reports whether an edge is in one of the blocks.
func without(off ...kernel.Block) func(i, j int) bool {
	return func(i, j int) bool { return slices.ContainsFunc(off, func(b kernel.Block) bool { return b.Has(i, j) }) }
}

// indices lists the edges of n states that are off.
func indices(n int, off func(i, j int) bool) []int {
	var list []int
	for k, e := range edges(n) {
		if off(e.From, e.To) {
			list = append(list, k)
		}
	}
	return list
}

func describeGraph(n int, off func(i, j int) bool) string {
	alt := fmt.Sprintf("All edges among %d states", n)
	for k, index := range indices(n, off) {
		e := edges(n)[index]
		alt += fmt.Sprintf("%s %d→%d", map[bool]string{true: " but", false: ","}[k == 0], e.From+1, e.To+1)
	}
	return alt
}

// ladder draws the two inductions as a grid, with a row for each number of
// states and a column for each l, filled in as far as (n, l).
func ladder(last, n, l int) report.Drawing {
	const left, width, height = 62, 46, 32
	d := report.Drawing{Width: left + width*float64(last-1), Height: height * float64(last-1), Alt: fmt.Sprintf("The induction has reached y%d with %d states", l, n)}
	for row := 2; row <= last; row++ {
		y := height * (float64(row) - 1.5)
		d.Add(report.Label{At: report.Point{X: left - 8, Y: y}, Text: report.Words(fmt.Sprint(row, " states")), Size: 14, Side: report.End, Tone: report.Grey})
		for column := 3; column <= row+1; column++ {
			cell := report.Rect{Corner: report.Point{X: left + width*float64(column-3), Y: y - 13}, Width: width - 6, Height: 26, Round: 5, Tone: report.Grey, Dashed: true}
			name := report.Label{At: cell.Corner.Plus(cell.Width/2, 12), Text: report.Values{"l": report.Int(column)}.Text("$y_{@l}$"), Size: 15, Tone: report.Grey}
			switch {
			case row == n && column == l:
				cell.Tone, cell.Fill, cell.Dashed, name.Tone = report.Blue, report.Solid, false, report.Paper
			case row < n || row == n && column < l:
				cell.Tone, cell.Fill, cell.Dashed, name.Tone = report.Blue, report.Tinted, false, report.Ink
			}
			d.Add(cell, name)
		}
	}
	return d
}

// inductionStepper has a frame for each claim of the induction, at every size.
func inductionStepper(w *writer) report.Frames {
	frames := report.Frames{ID: "induction", Control: report.Stepper, Name: "Step of the induction"}
	add := func(n, l int, title string, off func(i, j int) bool, tree []int, body ...report.Block) {
		figure := report.Figure{Panels: []report.Panel{{Drawing: ladder(w.n, n, l)}, {Drawing: mediumRing(n).graph(describeGraph(n, off), off, tree)}}}
		frame := report.Frame{Label: fmt.Sprintf("%d states: %s", n, title), Body: append(blocks{figure}, body...), Still: n == w.n, Board: switchboardID}
		if n == w.n { // in the rows above, the board waits with every edge on
			frame.Off = indices(n, off)
		}
		frames.Frames = append(frames.Frames, frame)
	}
	add(2, 3, "the start", without(), nil, w.p("There is one tree, and $w_1 = p_{21}$ has degree 1, so it is irreducible."))
	for gateway := range claimsOf[kernel.Gateway](w.run.Verdict("lemma-A.2")) {
		n := gateway.Of.States.Hi
		w.let("fewer", report.Int(n-1))
		w.let("n", report.Int(n))
		add(n, 3, "a bottleneck", without(gateway.Of.Without), nil,
			w.p(`The dashed edges are off, so every tree must use $2 \to 1$. The rest of it is any tree towards 2 on the @fewer states other than 1.
				Call the sum of those trees $\omega_2$. Then $y_3 = p_{21} \omega_2$, and $\omega_2$ is irreducible by the row above.`))
		all := w.witnesses(n)
		for k, c := range all {
			l := max(4, k+3)
			why := w.whyNot(c)
			w.let("newest", polynomial(variable(n, l-2, 0)))
			w.let("before", w.math(fmt.Sprintf("y_{%d}", l-1)))
			opening := "Switch on $@newest$. If $@of$ factored, an irreducible factor of $@before$ would divide it. Could that be $@divisor$?"
			closing := "That tree is drawn heavy. It could not survive if $@of$ were a multiple of $@divisor$."
			title := "the next edge"
			switch k {
			case 0:
				title = "a way round"
			case 1:
				title, opening = "the other factor", "The only other candidate is $@divisor$."
			}
			if k > 0 {
				closing += " So $@of$ is irreducible."
			}
			if k == len(all)-1 {
				closing += " It is the whole of $w_1$ for @n states."
			}
			add(n, l, title, without(c.Of.Without, c.Zero), parents(n, 0, c.Tree), w.p(opening), why, w.p(closing))
		}
	}
	return frames
}

// switchboard is the board of trees, with the factors of their sum worked out
// for every set of edges that the reader might switch off.
func switchboard(w *writer) report.Board {
	board, all := w.treeBoard(switchboardID), edges(w.n)
	s := &report.Switches{
		States: w.n, Edges: all, Graph: mediumRing(w.n).graph(describeGraph(w.n, without()), without(), nil),
		Split: make([]byte, 1<<len(all)),
	}
	for l := 3; l <= w.n+1; l++ {
		name := fmt.Sprintf("$y_{%d}$", l)
		if l == w.n+1 {
			name = fmt.Sprintf("$y_{%d} = w_1$", l)
		}
		s.Presets = append(s.Presets, report.Preset{Label: w.text(name), Off: indices(w.n, func(i, j int) bool { return j == 0 && i+1 >= l })})
	}
	leaving, trees := make([]int, w.n-1), make([]int, len(board.Trees))
	for k, e := range all {
		leaving[e.From-1] |= 1 << k
	}
	for t, tree := range board.Trees {
		for _, k := range tree.Edges {
			trees[t] |= 1 << k
		}
	}
	for off := range s.Split {
		way := sharing(slices.DeleteFunc(slices.Clone(trees), func(tree int) bool { return tree&off != 0 }), leaving)
		index := slices.IndexFunc(s.Factors, func(other []int) bool { return slices.Equal(way, other) })
		if index < 0 {
			index, s.Factors = len(s.Factors), append(s.Factors, way)
		}
		s.Split[off] = byte(index)
	}
	board.Switches = s
	return board
}

// sharing returns, for each prime factor of a sum of trees, the edges that leave
// its states. Trees, and each state's edges, are given as masks.
//
// This is the first step of the proof by pairs, read both ways: the edges of some
// states make up a factor exactly when a tree is a free choice of its part inside
// those states and its part outside. Counting the parts settles the 65,536
// graphs of 5 states in a twentieth of the time that arbor's factoriser takes.
func sharing(trees, leaving []int) []int {
	if len(trees) == 0 {
		return nil
	}
	parts := make([]int, len(trees))
	choices := func(edges int) int {
		for t, tree := range trees {
			parts[t] = tree & edges
		}
		slices.Sort(parts)
		return len(slices.Compact(parts))
	}
	factorOf := slices.Repeat([]int{-1}, len(leaving))
	for states := 1; states < 1<<len(leaving); states++ {
		edges := 0
		for i := range leaving {
			edges |= leaving[i] * (states >> i & 1)
		}
		if choices(edges)*choices(^edges) != len(trees) {
			continue
		}
		for i := range leaving {
			if states>>i&1 == 1 {
				factorOf[i] &= edges
			}
		}
	}
	slices.Sort(factorOf)
	return slices.Compact(factorOf)
}
