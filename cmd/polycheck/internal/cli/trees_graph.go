package cli

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// load sets the states, the root and the graph from the command's argument.
func (r *treesRun) load(input *chainInput, arg string) error {
	if regexp.MustCompile(`^[-+]?[0-9]+$`).MatchString(arg) {
		if !reflect.ValueOf(input.options).IsZero() {
			return usageError(r.cmd, errors.New("--transpose and the other flags for reading a file need FILE and not N"))
		}
		return r.loadComplete(arg)
	}
	if r.abc {
		return usageError(r.cmd, errors.New("--abc weighs the complete graph, so it needs N and not a file"))
	}
	file, err := input.file(r.cmd, arg)
	if err != nil {
		return err
	}
	r.states = file.States
	if err := r.findRoot(); err != nil {
		return err
	}
	if r.graph, err = r.graphOf(file); err != nil {
		return err
	}
	if cut := r.graph.CutOff(r.root); len(cut) > 0 {
		note(r.cmd, fmt.Sprintf("there is no tree, since no path leads to the root %s from %s",
			r.states[r.root], words.List(words.Pick(r.states, cut))))
	}
	return nil
}

func (r *treesRun) loadComplete(arg string) error {
	most := treesMaxN
	if r.count {
		most = treesMaxCountN
	}
	n, err := parseN(arg, 1, most)
	if err != nil {
		return err
	}
	for i := range n {
		r.states = append(r.states, strconv.Itoa(i+1))
	}
	switch {
	case r.count || r.abc:
	case r.undirected:
		r.graph = arbor.CompleteUndirected(n)
	default:
		r.graph = arbor.Complete(n)
	}
	return r.findRoot()
}

func (r *treesRun) findRoot() error {
	if r.cmd.Flags().Changed("root") {
		if r.root = slices.Index(r.states, r.rootName); r.root < 0 {
			return fmt.Errorf("--root %q is not a state; the states are %s", r.rootName, words.List(r.states))
		}
	}
	return nil
}

// graphOf makes a graph of a file's edges, and notes what it had to decide.
func (r *treesRun) graphOf(file *chainfile.File) (*arbor.Graph, error) {
	var edges []arbor.Edge // of weight zero where the file gives none
	for _, e := range file.Edges {
		if weight, given := e.Weight(); e.From != e.To && (!given || !weight.IsZero()) {
			edges = append(edges, arbor.Edge{From: e.From, To: e.To, Weight: weight})
		}
	}
	if r.undirected && !file.Undirected {
		once, err := arbor.OneWay(edges)
		if conflict, ok := errors.AsType[arbor.AsymmetryError](err); ok {
			a, b := r.states[conflict.From], r.states[conflict.To]
			return nil, fmt.Errorf("--undirected needs one weight for both directions, but %s to %s differs from %s to %s", a, b, b, a)
		}
		if len(once) < len(edges) {
			note(r.cmd, "an edge that is given in both directions counts once")
		}
		edges = once
	}
	if !arbor.NameEdges(edges, r.states) && !r.count {
		note(r.cmd, "the variables number the states in the order "+words.List(r.states))
	}
	if r.undirected || file.Undirected {
		edges = arbor.BothWays(edges)
	}
	seen := map[[2]int]bool{}
	for _, e := range edges {
		if seen[[2]int{e.From, e.To}] {
			note(r.cmd, fmt.Sprintf("parallel edges, as from %s to %s, make different trees", r.states[e.From], r.states[e.To]))
			break
		}
		seen[[2]int{e.From, e.To}] = true
	}
	return arbor.New(len(r.states), edges), nil
}

func (r *treesRun) show(p poly.Poly) string {
	if r.latex {
		return p.LaTeX()
	}
	return p.String()
}
