package search

// The walks of a solution have different lengths, and a rule's paths have one. Holds
// fill the spare steps, as long as every stop gets the same number in each state: that
// is a common factor. From one start, all the holds can be there. What cannot be filled
// so is left free: the stop is repeated for whatever the copy does next.

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
)

// maxStops keeps a rule's file within what package verify reads.
const maxStops = MaxTrees

func (s *system) pad(rule []Stop) ([]Stop, error) {
	chains := s.Copies // the copies that share a chain share its holds
	if s.Class == Distinct {
		chains = 1
	}
	for first := 0; first < s.Copies; first += chains {
		for state := range s.States {
			s.hold(rule, first, first+chains, (s.start(first)+state)%s.States)
		}
	}
	var padded []Stop
	for len(rule) > 0 {
		stop := rule[len(rule)-1]
		rule = rule[:len(rule)-1]
		c := slices.IndexFunc(stop.Paths, func(path []int) bool { return len(path) <= s.horizon })
		if c < 0 {
			if padded = append(padded, stop); len(padded) > maxStops {
				return nil, fmt.Errorf("%w: the rule has more than %d stops", errBudget, maxStops)
			}
			continue
		}
		at := stop.Paths[c][len(stop.Paths[c])-1]
		for _, mv := range slices.Concat([]move{{to: at}}, s.moves[c][at]) {
			paths := slices.Clone(stop.Paths)
			paths[c] = slices.Concat(paths[c], []int{mv.to})
			rule = append(rule, Stop{paths, stop.Output, stop.Weight})
		}
	}
	return padded, nil
}

// hold gives some copies, between them, as many holds in a state as every stop has room for.
func (s *system) hold(rule []Stop, first, end, state int) {
	room := func(path []int) int {
		if !slices.Contains(path, state) {
			return 0
		}
		return s.horizon + 1 - len(path)
	}
	holds := MaxTransitions
	for _, stop := range rule {
		total := 0
		for _, path := range stop.Paths[first:end] {
			total += room(path)
		}
		holds = min(holds, total)
	}
	for _, stop := range rule {
		for c, left := first, holds; left > 0; c++ {
			if n := min(left, room(stop.Paths[c])); n > 0 {
				stop.Paths[c], left = slices.Insert(stop.Paths[c], slices.Index(stop.Paths[c], state), slices.Repeat([]int{state}, n)...), left-n
			}
		}
	}
}

// possible puts stops of one time in order, joins those that are alike, and scales
// them to stop as often as they may.
func (p Problem) possible(stops []Stop) Answer {
	byPaths := func(a, b Stop) int { return slices.CompareFunc(a.Paths, b.Paths, slices.Compare) }
	slices.SortFunc(stops, func(a, b Stop) int { return cmp.Or(byPaths(a, b), a.Output-b.Output) })
	var rule []Stop
	total, most := new(big.Rat), new(big.Rat)
	for n, stop := range stops {
		fresh := n == 0 || byPaths(stops[n-1], stop) != 0
		if fresh {
			total.SetInt64(0)
		}
		if fresh || stops[n-1].Output != stop.Output {
			rule = append(rule, Stop{stop.Paths, stop.Output, new(big.Rat)})
		}
		weight := rule[len(rule)-1].Weight
		weight.Add(weight, stop.Weight)
		if total.Add(total, stop.Weight).Cmp(most) > 0 {
			most.Set(total)
		}
	}
	for _, stop := range rule {
		stop.Weight.Quo(stop.Weight, most)
	}
	slices.SortStableFunc(rule, func(a, b Stop) int { return a.Output - b.Output })
	return Answer{Problem: p, Verdict: Possible, Rule: rule}
}
