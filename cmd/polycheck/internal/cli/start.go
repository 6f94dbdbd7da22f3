package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

// startNames is the value of --start.
type startNames []string

func startFlag(cmd *cobra.Command) *startNames {
	return (*startNames)(cmd.Flags().StringSlice("start", nil, "the states `A,B,…` in which the copies start, or one for all (default: the first)"))
}

// states gives each copy's first state.
func (s *startNames) states(all []string, copies int) (start []int, err error) {
	names := *s
	if len(names) > 1 && len(names) != copies {
		return nil, fmt.Errorf("--start names %d states, and the number of copies is %d: give one for each, or one for all", len(names), copies)
	}
	start = make([]int, copies)
	for l := 0; len(names) > 0 && l < copies && err == nil; l++ {
		start[l], err = stateIndex(all, "--start", names[l%len(names)])
	}
	return start, err
}
