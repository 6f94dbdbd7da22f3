package chainfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// FindState finds a state as its user would name it, which is as a file may: 2.0 is 2.
func FindState(states []string, name string) (int, error) {
	for _, spelling := range []string{name, tabular.StateName(tabular.Clean(name))} {
		if i := slices.Index(states, spelling); i >= 0 {
			return i, nil
		}
	}
	return 0, fmt.Errorf("there is no state %s; the states are %s", tabular.Quote(name), words.List(states))
}

// renumber replaces the states, given where each old one has gone.
func (f *File) renumber(states []string, moved []int) {
	f.States = states
	for k := range f.entries {
		e := &f.entries[k]
		e.from, e.to = int32(moved[e.from]), int32(moved[e.to])
	}
}

// orderStates sorts the states if all are whole numbers.
func (f *File) orderStates() {
	values := make([]int64, len(f.States))
	for i, name := range f.States {
		var err error
		if values[i], err = strconv.ParseInt(name, 10, 64); err != nil {
			return
		}
	}
	if slices.IsSorted(values) {
		return
	}
	order := upTo(0, len(values))
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), a-b) })
	states, moved := make([]string, len(order)), make([]int, len(order))
	for i, old := range order {
		states[i], moved[old] = f.States[old], i
	}
	f.renumber(states, moved)
}

// settleSpellings deals with a word that was typed as sun, Sun and "sun.". Only
// the user knows whether those are one state, and the two chains differ. A merged
// state takes the spelling that the most edges have.
func (r *reader) settleSpellings() error {
	f := r.file
	if every(f.States, tabular.IsDigits) {
		return nil
	}
	spellings := make(map[string][]int, len(f.States))
	for i, name := range f.States {
		key := spellingKey(name)
		spellings[key] = append(spellings[key], i)
	}
	if len(spellings) == len(f.States) || r.opt.Spellings == "keep" {
		return nil
	}
	uses := make([]int, len(f.States))
	for _, e := range f.entries {
		uses[e.from]++
		uses[e.to]++
	}
	var states, merged, apart []string
	moved := make([]int, len(f.States))
	for i, name := range f.States {
		group := spellings[spellingKey(name)]
		isCode := r.opt.Spellings != "merge" && slices.ContainsFunc(group, func(k int) bool { return caseMatters(f.States[k]) })
		switch {
		case i == group[0] && !isCode:
			name = f.States[slices.MaxFunc(group, func(a, b int) int { return uses[a] - uses[b] })]
		case i != group[0] && !isCode:
			moved[i], merged = moved[group[0]], append(merged, f.States[group[0]]+" and "+name)
			continue
		case i != group[0]:
			apart = append(apart, f.States[group[0]]+" and "+name)
		}
		moved[i], states = len(states), append(states, name)
	}
	if merged != nil && r.opt.Spellings != "merge" {
		return job.Advise("these states differ only in case or a full stop: %s; %v reads them as one, and %v as two",
			words.List(merged), use("Spellings", "merge"), use("Spellings", "keep"))
	}
	f.renumber(states, moved)
	if merged != nil {
		r.note("read as one state: %s", words.List(merged))
	}
	if apart != nil {
		r.note("kept as different states, though they look alike: %s", words.List(apart))
	}
	return nil
}

func spellingKey(name string) string {
	if last := len(name) - 1; last > 0 && name[last] == '.' && name[last-1] != '.' {
		name = name[:last]
	}
	return strings.ToLower(width.Fold.String(name))
}

// caseMatters tells a code, such as a, Ab, AABB or uDu, from a word.
func caseMatters(name string) bool {
	var letters []rune
	inWord, humped := false, false
	for _, c := range name {
		if unicode.IsLetter(c) {
			letters = append(letters, unicode.ToLower(c))
		}
		humped = humped || inWord && unicode.IsUpper(c) && name != strings.ToUpper(name)
		inWord = unicode.IsLetter(c)
	}
	if slices.Contains([]string{"up", "on", "no", "ok"}, string(letters)) {
		return false
	}
	n := len(letters)
	return humped || n > 0 && (n < 3 || 2*len(slices.Compact(letters)) <= n)
}
