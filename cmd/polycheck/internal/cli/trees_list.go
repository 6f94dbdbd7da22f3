package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

const (
	// treesMaxListed bounds the edges in all the trees of a list; N=8 has 1,835,008.
	treesMaxListed = 2_000_000
	// treesMaxWeights bounds the terms in all their weights.
	treesMaxWeights = 2_000_000
)

type treesList struct {
	Root  string `json:"root"`
	Total string `json:"total"`

	trees []treesEntry
	total chain.Quotient
}

type treesEntry struct {
	Edges       [][2]string `json:"edges"` // made only as it is printed
	Weight      string      `json:"weight"`
	Probability string      `json:"probability,omitempty"` // if the total is a number

	tree   arbor.Tree      // nil in the row of totals
	weight *chain.Quotient // kept only for LaTeX
}

func (r *treesRun) printList() error {
	list, err := r.distribution()
	if err != nil {
		return err
	}
	if r.json {
		return streamJSON(r.cmd, list, "trees", func(yield func(treesEntry) bool) {
			for _, e := range list.trees {
				e.Edges = make([][2]string, 0, len(e.tree))
				for i, j := range e.tree {
					if j >= 0 {
						e.Edges = append(e.Edges, [2]string{r.states[i], r.states[j]})
					}
				}
				if !yield(e) {
					return
				}
			}
		})
	}
	head, rows := []string{"tree", "weight"}, list.trees
	if len(rows) > 0 && rows[0].Probability != "" {
		head = append(head, "probability")
		rows = append(rows, treesEntry{Weight: list.Total, Probability: "1", weight: &list.total})
	} else if len(rows) > 0 {
		note(r.cmd, "a tree's probability is its weight over the sum of all the weights")
	}
	if r.latex {
		return treesDocument(list.Root, r.states, head, rows).Write(r.cmd.OutOrStdout(), report.LaTeX)
	}
	text := words.NewTable(r.cmd.OutOrStdout())
	fmt.Fprintln(text, strings.Join(head, "\t"))
	for _, e := range rows {
		fmt.Fprintln(text, strings.Join([]string{e.name(r.states), e.Weight, e.Probability}[:len(head)], "\t"))
	}
	return text.Flush()
}

func treesDocument(root string, states, head []string, rows []treesEntry) report.Document {
	table := report.Table{Align: "lrr"[:len(head)]}
	for _, title := range head {
		table.Head = append(table.Head, report.Words(title))
	}
	for _, e := range rows {
		cells := []report.Text{report.Words(e.name(states)), report.Formula(treesFormula(*e.weight)).Text(), report.Words(e.Probability)}
		table.Rows = append(table.Rows, cells[:len(head)])
	}
	return report.Document{Title: "Trees towards " + root, Body: []report.Block{table}}
}

func treesFormula(weight chain.Quotient) poly.Expr {
	if weight.IsWhole() {
		return weight.Num.Expr()
	}
	return poly.MustParseExpr(weight.String())
}

func (e treesEntry) name(states []string) string {
	switch {
	case e.tree == nil:
		return "total"
	case len(e.tree) == 1:
		return "(no edges)"
	}
	return e.tree.Text(states)
}

// distribution weighs every tree.
func (r *treesRun) distribution() (treesList, error) {
	count, err := r.countAtMost(treesMaxListed/int64(max(len(r.states)-1, 1)), "complete graphs are listed up to N=8")
	if err != nil {
		return treesList{}, err
	}
	defer working(r.cmd, "listing trees")()
	list := treesList{Root: r.states[r.root], trees: make([]treesEntry, 0, count+1)}
	// The total comes first, since its limits also keep each tree's weight in bounds.
	w, err := r.graph.Polynomial(r.cmd.Context(), r.root)
	if err == nil {
		list.total, err = chain.NewQuotient(r.cmd.Context(), w, r.scales...)
	}
	if err != nil {
		return treesList{}, err
	}
	list.Total = list.total.String()
	total, numeric := list.total.Num.Constant()
	numeric = numeric && list.total.IsWhole() && total.Sign() != 0
	terms := 0
	for tree, cleared := range r.graph.WeightedTrees(r.root) {
		weight, err := chain.NewQuotient(r.cmd.Context(), cleared, r.scales...)
		if err := cmp.Or(err, r.cmd.Context().Err()); err != nil {
			return treesList{}, err
		}
		if terms += weight.Num.Len() + weight.Den.Len() - 1; terms > treesMaxWeights {
			return treesList{}, job.Limit("the trees' weights have more than %d terms, the most that are listed", treesMaxWeights)
		}
		e := treesEntry{Weight: weight.String(), tree: tree}
		if r.latex {
			e.weight = new(weight)
		}
		if numeric {
			share, err := chain.NewQuotient(r.cmd.Context(), cleared, w)
			if err != nil {
				return treesList{}, err
			}
			e.Probability = share.String()
		}
		list.trees = append(list.trees, e)
	}
	slices.SortStableFunc(list.trees, func(a, b treesEntry) int { return slices.Compare(a.tree, b.tree) })
	return list, nil
}
