package arbor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/poly"
)

// BothWays returns the edges and their opposites, which have the same weights:
// an undirected graph as [New] takes it.
func BothWays(edges []Edge) []Edge {
	both := slices.Clone(edges)
	for _, e := range edges {
		both = append(both, Edge{From: e.To, To: e.From, Weight: e.Weight})
	}
	return both
}

// NameEdges gives a new variable to each edge whose Weight is zero, in place.
//
// The variable is named after the edge's states: p21 if all are single digits,
// p2_1 if all are numbers, and otherwise p_rain_snow. A name that is taken gains
// _2, _3 and so on. It reports false if it had to use [Variable] instead, because
// some state's name has more in it than ASCII letters and digits.
func NameEdges(edges []Edge, states []string) bool {
	const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	all := func(allowed string) bool {
		return !slices.ContainsFunc(states, func(s string) bool { return s == "" || strings.Trim(s, allowed) != "" })
	}
	format := ""
	switch numbers := all(digits); {
	case numbers && len(strings.Join(states, "")) == len(states):
		format = "p%s%s"
	case numbers:
		format = "p%s_%s"
	case all(letters + digits):
		format = "p_%s_%s"
	}
	taken, repeats, named := map[string]bool{}, map[string]int{}, false
	for _, e := range edges {
		for _, v := range e.Weight.Vars() {
			taken[v] = true
		}
	}
	for k, e := range edges {
		if !e.Weight.IsZero() {
			continue
		}
		stem := Variable(len(states), e.From, e.To)
		if format != "" {
			stem = fmt.Sprintf(format, states[e.From], states[e.To])
		}
		name := stem
		for taken[name] {
			repeats[stem]++
			name = stem + "_" + strconv.Itoa(repeats[stem]+1)
		}
		edges[k].Weight, taken[name], named = poly.Var(name), true, true
	}
	return format != "" || !named
}
