package chainfile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// nameStates names the states of a square table, and returns the state that
// each column leads to.
func (r *reader) nameStates(t *table) ([]int, error) {
	top, side := mapped(t.top, tabular.StateName), mapped(t.side, tabular.StateName)
	if !slices.Equal(top, side) {
		if every(side, func(label string) bool { return strings.HasSuffix(label, ":") }) {
			side = mapped(side, func(label string) string { return label[:len(label)-1] })
		}
		top, side = withoutPrefix(top), withoutPrefix(side)
	}
	if err := r.checkLabels(side, func(i int) place { return t.rows[i].place(t.sideColumn) }); err != nil {
		return nil, err
	}
	inOrder := upTo(0, len(t.rows))
	if r.opt.ByPosition && side != nil {
		r.file.States = side
		return inOrder, nil
	}
	if err := r.checkLabels(top, func(k int) place { return t.header.place(t.columns[k]) }); err != nil {
		return nil, err
	}
	if top != nil && side != nil {
		for _, key := range []func(string) string{tabular.StateName, looseName, rName} {
			if target := match(mapped(top, key), mapped(side, key)); target != nil {
				if r.file.States = side; !slices.Equal(target, inOrder) {
					r.note("the columns are in another order than the rows, and were matched by name")
				}
				return target, nil
			}
		}
	}
	if isAutomatic(top) {
		top = nil
	}
	if isAutomatic(side) {
		side = nil
	}
	switch {
	case top == nil && side == nil:
		r.file.States = numbered(len(t.rows), 1)
	case top == nil:
		r.file.States = side
	case side == nil:
		r.file.States = top
	case isCounting(side) && every(top, isWord):
		r.file.States = top
		r.note("the rows are numbered, and were taken to be in the order of the columns")
	case isCounting(top) && every(side, isWord):
		r.file.States = side
		r.note("the columns are numbered, and were taken to be in the order of the rows")
	default:
		return nil, job.Advise("%s: the rows and the columns have different labels: %s\n"+
			"if they are the same states in the same order, use %v", r.file.style.line(t.header.line), unmatched(top, side), use("ByPosition"))
	}
	return inOrder, nil
}

// withoutPrefix names the states of labels that are all like "From A", or all like "To A".
func withoutPrefix(labels []string) []string {
	if !every(labels, func(label string) bool { return prefixRole(label) != 0 && prefixRole(label) == prefixRole(labels[0]) }) {
		return labels
	}
	return mapped(labels, func(label string) string { return prefix().ReplaceAllString(label, "$2") })
}

func (r *reader) checkLabels(labels []string, at func(int) place) error {
	first := make(map[string]int, len(labels))
	for k, label := range labels {
		if label == "" {
			return r.errorAt(at(k), "the label is blank")
		}
		if isAmong(label, "<NA> NaN nan (blank)") && !slices.Contains(r.opt.Missing, "none") { // NA may be North America
			return r.errorAt(at(k), "%s marks a missing state: delete its row and column or, if it is a state, use %v", label, use("Missing", "none"))
		}
		if earlier, repeated := first[label]; repeated {
			return r.errorAt(at(k), "the label %s is repeated from %s", tabular.Quote(label), r.file.style.place(at(earlier)))
		}
		first[label] = k
	}
	return nil
}

// match returns the row of each column, or nil unless they pair off.
func match(top, side []string) []int {
	rowOf := make(map[string]int, len(side))
	for i, label := range side {
		rowOf[label] = i
	}
	target := make([]int, len(top))
	for k, label := range top {
		i, ok := rowOf[label]
		if !ok {
			return nil
		}
		target[k] = i
		delete(rowOf, label)
	}
	return target
}

// looseName ignores case, the choice of space or underscore, and a leading "from" or "to".
func looseName(label string) string {
	label = strings.ToLower(strings.ReplaceAll(tabular.StateName(label), "_", " "))
	return strings.TrimPrefix(strings.TrimPrefix(label, "from "), "to ")
}

// rName is what R's make.names does to the labels of a data frame's columns.
func rName(label string) string {
	if label != "" && !unicode.IsLetter([]rune(label)[0]) && label[0] != '.' {
		label = "X" + label
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' {
			return c
		}
		return '.'
	}, label)
}

// isAutomatic recognises what R, MATLAB and Excel call rows and columns that have no names.
func isAutomatic(labels []string) bool {
	return labels != nil && slices.ContainsFunc([]string{"V#", "X#", "[,#]", "[#,]", "Var#", "Row#", "r#", "c#", "Column#", "Column #"}, func(pattern string) bool {
		for k, label := range labels {
			if label != strings.Replace(pattern, "#", strconv.Itoa(k+1), 1) {
				return false
			}
		}
		return true
	})
}

// overlap counts the different labels that two lists share.
func overlap(a, b []string) int {
	others, n := setOf(mapped(b, looseName)), 0
	for label := range setOf(mapped(a, looseName)) {
		if label != "" && others[label] {
			n++
		}
	}
	return n
}

// unmatched says which labels are on one side only.
func unmatched(top, side []string) string {
	var parts []string
	lacking := func(labels, others []string, what string) {
		set := setOf(others)
		if only := slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return label == "" || set[label] }); len(only) > 0 {
			parts = append(parts, "no "+what+" for "+words.List(only))
		}
	}
	lacking(top, side, "row")
	lacking(side, top, "column")
	if parts == nil {
		return "a label is blank or repeated"
	}
	return strings.Join(parts, "; ")
}
