package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// load sets the states, the root and the graph from the command's argument.
func (r *treesRun) load(input *chainInput, arg string) error {
	if isN, err := input.isN(r.cmd, arg); err != nil {
		return err
	} else if isN {
		return r.loadComplete(arg, input.options.Undirected)
	}
	if r.abc {
		return usageError(r.cmd, errors.New("--abc weighs the complete graph, so it needs N and not a file"))
	}
	input.options.Quotients = true
	file, err := input.file(r.cmd, arg)
	if err != nil {
		return err
	}
	r.states = file.States
	if err := r.findRoot(); err != nil {
		return err
	}
	var notes []string
	if r.count {
		r.graph, notes = file.Unweighted()
	} else if r.graph, r.scales, notes, err = file.ClearedGraph(r.cmd.Context()); err != nil {
		return err
	} else {
		r.scales = slices.DeleteFunc(slices.Delete(r.scales, r.root, r.root+1), poly.Int(1).Equal)
	}
	note(r.cmd, notes...)
	if cut := r.graph.CutOff(r.root); len(cut) > 0 {
		note(r.cmd, fmt.Sprintf("there is no tree, since no path leads to the root %s from %s",
			r.states[r.root], words.List(words.Pick(r.states, cut))))
	}
	return nil
}

func (r *treesRun) loadComplete(arg string, undirected bool) error {
	most := treesMaxN
	if r.count {
		most = treesMaxCountN
	}
	n, err := parseN(arg, 1, most)
	if err != nil {
		return err
	}
	r.states = numerals(n)
	switch {
	case r.count || r.abc:
	case undirected:
		r.graph = arbor.CompleteUndirected(n)
	default:
		r.graph = arbor.Complete(n)
	}
	return r.findRoot()
}

func (r *treesRun) findRoot() (err error) {
	if r.cmd.Flags().Changed("root") {
		r.root, err = stateIndex(r.states, "--root", r.rootName)
	}
	return err
}

func (r *treesRun) show(p poly.Poly) string {
	if r.latex {
		return p.LaTeX()
	}
	return p.String()
}
