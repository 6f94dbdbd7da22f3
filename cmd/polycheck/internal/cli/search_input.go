package cli

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs/search"
	"github.com/polycheck/polycheck/sampling/rule"
)

// numerals names n states from 1.
func numerals(n int) (names []string) {
	for i := range n {
		names = append(names, strconv.Itoa(i+1))
	}
	return names
}

// numbered numbers a file's states for a rule, and notes how if their names do not say.
func numbered(cmd *cobra.Command, states []string) (numbers []int, names []string) {
	numbers, byName := rule.Numbering(states)
	if byName {
		return numbers, numerals(len(states))
	}
	var legend []string
	for i, name := range states {
		legend = append(legend, fmt.Sprintf("%d is %q", i+1, name))
	}
	note(cmd, "state "+strings.Join(legend, ", "))
	return numbers, states
}

// readGraph reads the moves of a graph or chain, and refuses a family.
func (in *chainInput) readGraph(cmd *cobra.Command, path string) (states []string, targets [][]int, err error) {
	f, err := in.file(cmd, path)
	if err != nil {
		return nil, nil, err
	}
	if targets, err = f.Support(); errors.Is(err, chainfile.ErrTied) {
		err = fmt.Errorf("%s: %w\nsearch --family keeps them tied; to mean the graph, give it without weights", path, err)
	}
	return f.States, targets, err
}

// takeStates adopts the states of a file, which must be N if that was given.
func (r *searchRun) takeStates(path string, states []string) (numbers []int, err error) {
	switch p := &r.problem; {
	case p.States != 0 && p.States != len(states):
		return nil, fmt.Errorf("%s has %d states, but N is %d", path, len(states), p.States)
	case len(states) < 2 || len(states) > search.MaxStates:
		return nil, fmt.Errorf("%s has %s, and a search takes from 2 to %d", path, words.Count(len(states), "state", "states"), search.MaxStates)
	}
	r.problem.States = len(states)
	numbers, r.names = numbered(r.cmd, states)
	return numbers, nil
}

func (r *searchRun) readSupport() error {
	states, targets, err := r.input.readGraph(r.cmd, r.support)
	if err != nil {
		return err
	}
	numbers, err := r.takeStates(r.support, states)
	if err != nil {
		return err
	}
	r.problem.Support = []search.Edge{} // not nil, which would allow every move
	for i, row := range targets {
		for _, j := range row {
			r.problem.Support = append(r.problem.Support, search.Edge{From: numbers[i], To: numbers[j]})
		}
	}
	return nil
}

func (r *searchRun) readFamily() error {
	reading, err := r.input.reading(r.cmd, r.family)
	if err != nil {
		return err
	}
	var states []string
	var at func(i, j int) poly.Poly
	var rates bool
	if c := reading.Numeric; c != nil {
		states, rates, at = c.States(), c.IsRates(), func(i, j int) poly.Poly { return poly.Rat(c.At(i, j)) }
	} else {
		states, rates, at = reading.Symbolic.States(), reading.Symbolic.IsRates(), reading.Symbolic.At
	}
	if rates {
		return fmt.Errorf("%s holds rates, and a rule watches steps: a family's rows must sum to 1", r.family)
	}
	numbers, err := r.takeStates(r.family, states)
	if err != nil {
		return err
	}
	rows := make([][]poly.Poly, len(states))
	for i, from := range numbers {
		rows[from] = make([]poly.Poly, len(states))
		for j, to := range numbers {
			rows[from][to] = at(i, j)
		}
	}
	values, err := parseValues(r.cmd.Context(), "--point", r.point)
	if err != nil {
		return err
	}
	point := map[string]*big.Rat{}
	for name, value := range values {
		var isNumber bool
		if point[name], isNumber = value.Constant(); !isNumber {
			return fmt.Errorf("--point needs a number for %s, not %s", name, value)
		}
	}
	defer working(r.cmd, "solving the family")()
	r.problem.Class = search.OwnFamily
	if r.problem.Family, err = search.NewFamily(r.cmd.Context(), rows, point); err != nil {
		return fmt.Errorf("%s: %w", r.family, err)
	}
	return nil
}
