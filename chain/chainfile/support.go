package chainfile

import (
	"errors"
	"fmt"
	"slices"
)

// ErrTied is wrapped by the refusal to take a family of chains for its graph alone.
var ErrTied = errors.New("a graph would untie its entries")

// Support lists where the moves from each state lead, without holds, for a question
// about all chains on the graph. Weights that are all numbers are passed over. If any
// has a variable, each must be a variable of its own, or the file means fewer chains.
func (f *File) Support() ([][]int, error) {
	isMove := func(e entry) bool { return e.from != e.to && !e.isZero() }
	if slices.ContainsFunc(f.entries, func(e entry) bool { return e.form == asFormula }) {
		used := map[string]bool{}
		for _, e := range f.entries {
			formula := f.numbers.formula(e.weight)
			weight := formula.Num
			if !isMove(e) || weight.IsZero() {
				continue
			}
			if !formula.IsWhole() || weight.Len() > 1 || weight.Degree() != 1 || used[weight.Vars()[0]] {
				return nil, fmt.Errorf("%w: the move from %s to %s has the chance %s, which is not a variable of its own",
					ErrTied, f.States[e.from], f.States[e.to], formula)
			}
			used[weight.Vars()[0]] = true
		}
	}
	targets, _ := f.targets()
	return targets, nil
}
