package report

import "slices"

// Frames are pictures of one thing at several settings of a control, of which
// the reader sees one at a time.
type Frames struct {
	ID      string
	Control Control
	Name    string // what the control sets
	First   int    // the frame shown at first
	Frames  []Frame
}

// A Control is the means of choosing a frame.
type Control int

// The controls.
const (
	Slider  Control = iota
	Stepper         // a slider between Back and Next
	Player          // a stepper that can also run by itself
	Tabs            // a button for each frame
)

// A Frame is the picture for one setting.
type Frame struct {
	Label string
	Body  []Block
	Still bool   // part of the still form
	Board string // the ID of a board that follows the frames, if any,
	Off   []int  // and which of its edges this frame switches off
}

// A Board shows trees beside the sum of their terms, and ties each to its own.
// With Switches the reader can take edges away and see what is left.
type Board struct {
	ID       string
	Name     Math // of the sum
	Trees    []BoardTree
	Switches *Switches
}

// A BoardTree is a tree, its term, and its edges as indices into [Switches.Edges].
type BoardTree struct {
	Drawing Drawing
	Term    Math
	Edges   []int
}

// Switches let the reader turn a board's edges off. A set of edges is a mask,
// with bit i for edge i.
type Switches struct {
	States  int
	Edges   []Edge
	Graph   Drawing  // with edge i in a group whose key is i
	Presets []Preset // each with fewer edges off than the one before, and the last with none
	// Factors lists ways of sharing the edges between factors. When the edges
	// in mask are off, the sum's prime factors are those of Factors[Split[mask]].
	Factors [][]int
	Split   []byte
}

// An Edge is a switch, which is placed in row From and column To of a table.
type Edge struct {
	From, To int
	Name     Math
}

// A Preset is a button that switches off just these edges.
type Preset struct {
	Label Text
	Off   []int
}

// A Tape shows trajectories that the reader can alter, on states counted from
// 0, and counts their steps out of state 0 and into it. The first entry of each
// is fixed.
type Tape struct {
	ID     string
	States int
	Paths  [][]int
}

// A Hint tells the reader how to use a control, and is left out where there is none.
type Hint Text

func (Hint) still() []Block { return nil }

func (Hint) block()   {}
func (Frames) block() {}
func (Board) block()  {}
func (Tape) block()   {}

func (f Frames) still() []Block {
	var blocks []Block
	for _, frame := range f.Frames {
		if frame.Still {
			blocks = append(blocks, Paragraph{{words: frame.Label, style: strong}})
			blocks = append(blocks, frame.Body...)
		}
	}
	return blocks
}

func (b Board) still() []Block {
	if b.Switches != nil {
		return nil // without the switches it would repeat the plain board
	}
	var figure Figure
	for _, tree := range b.Trees {
		figure.Panels = append(figure.Panels, Panel{tree.Drawing, tree.Term.Text()})
	}
	return []Block{figure}
}

// balance counts a path's steps out of state 0 and into it.
func balance(path []int) (out, in int) {
	for t := 1; t < len(path); t++ {
		switch {
		case path[t-1] == 0 && path[t] != 0:
			out++
		case path[t-1] != 0 && path[t] == 0:
			in++
		}
	}
	return out, in
}

func (t Tape) still() []Block {
	counts := func(out, in int) []Text { return []Text{Int(out).Text(), Int(in).Text(), Int(out - in).Text()} }
	table := Table{Align: "llccc", Head: []Text{Words("Copy"), Words("Trajectory"), Words("Out"), Words("In"), Words("Balance")}}
	allOut, allIn := 0, 0
	for i, path := range t.Paths {
		var states []Math
		for _, s := range path {
			states = append(states, Int(s+1))
		}
		out, in := balance(path)
		allOut, allIn = allOut+out, allIn+in
		table.Rows = append(table.Rows, slices.Concat([]Text{Words(CopyName(i)), Join(states, `\to`).Text()}, counts(out, in)))
	}
	table.Rows = append(table.Rows, slices.Concat([]Text{Words("All"), nil}, counts(allOut, allIn)))
	return []Block{table}
}

// CopyName is the letter of a copy of the chain, so that it is not taken for a state.
func CopyName(i int) string { return string(rune('A' + i)) }
