package chainfile

// A PRISM transitions file (the appendix "Explicit model files" of its manual)
// is an optional "# Transitions (DTMC)", a line "states transitions", and lines
// "from to weight [action]" or, in row form, "from weight:to weight:to …".
// States count from 0. A .pexp file goes on with other sections. Storm writes
// the type alone in place of the first two lines, and MRMC writes STATES and
// TRANSITIONS and counts from 1.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

var (
	modelType   = tabular.Regexp(`(?i)^(?:# ?Transitions ?\((\w+)\)|#? ?(dtmc|ctmc|mdp|ma|pomdp))$`)
	nextSection = tabular.Regexp(`(?m)^# (States|Labels|Reward structure|State rewards|Transition rewards|Observations)\b`)
)

func (r *reader) prism(text string) error {
	if at := nextSection().FindStringIndex(text); at != nil && strings.Contains(text[:at[0]], "Transitions") {
		text = text[:at[0]]
	} else if at != nil {
		return fmt.Errorf("line %d: this section does not hold transitions", lineAt(text, at[0]))
	}
	s := &scanner{text: text}
	header, ok := s.next()
	for ; ok; header, ok = s.next() {
		m := modelType().FindStringSubmatch(strings.Join(header.cells, " "))
		if m == nil && !tabular.IsComment(header.cells[0]) {
			break
		}
		if m == nil {
			continue
		}
		switch kind := strings.ToUpper(m[1] + m[2]); kind {
		case "CTMC":
			r.file.declared = Rates
		case "DTMC":
		default:
			return fmt.Errorf("line %d: the model is of type %s, and only a DTMC or a CTMC is a Markov chain", header.line, kind)
		}
		if m[2] != "" && !tabular.IsComment(header.cells[0]) {
			return r.storm(s)
		}
	}
	if !ok {
		return errors.New("the file ends before its size line; is it cut off?")
	}
	counts, first, j := header, 0, 0
	if header.cells[0] == "STATES" {
		counts, _ = s.data()
		first, j = 1, 1
	} else if len(header.cells) > 2 {
		if next, _ := s.data(); every(header.cells, tabular.IsDigits) && (len(next.cells) > 3 || strings.Contains(next.cell(2), ":")) {
			return r.errorAt(header.place(2), "a third number marks an MDP, which is not a Markov chain")
		}
		return r.errorAt(header.place(2), "expected the numbers of states and of transitions, as PRISM's plain export starts; for a bare list, use %v", use("Format", "edges"))
	}
	n, err := r.size(header, j, MaxStates, "states")
	if err != nil {
		return err
	}
	promised, err := r.size(counts, 1, MaxEdges, "transitions")
	if err != nil {
		return err
	}
	r.file.States = numbered(n, first)
	for line, ok := s.data(); ok; line, ok = s.data() {
		if err := r.transitions(line, first); err != nil {
			return err
		}
		if len(r.file.entries) > promised {
			return r.errSurplus(line.place(0), promised)
		}
	}
	return checkCount(s, len(r.file.entries), promised)
}

// transitions reads one line, in either form.
func (r *reader) transitions(line row, first int) error {
	if !strings.Contains(line.cell(1), ":") {
		if len(line.cells) < 3 || len(line.cells) > 4 || isNumber(line.cell(3)) {
			return r.errorAt(line.place(min(len(line.cells), 3)), "expected from, to, a weight, and at most an action's name")
		}
		from, to, err := r.ends(line, first)
		if err != nil {
			return err
		}
		return r.addNumber(from, to, false, line.cells[2], line.place(2))
	}
	from, err := r.coordinate(line.cells[0], line.place(0), first)
	for j := 1; j < len(line.cells) && err == nil; j++ {
		weight, target, _ := strings.Cut(line.cells[j], ":")
		target, _, _ = strings.Cut(target, ":") // an action may follow
		var to int
		if to, err = r.coordinate(target, line.place(j), first); err == nil {
			err = r.addNumber(from, to, false, cmp.Or(weight, ":"), line.place(j))
		}
	}
	return err
}

// storm reads transitions that have no size line, so the states are those named.
func (r *reader) storm(s *scanner) error {
	if err := checkSize(s.text, ' '); err != nil {
		return err
	}
	for line, ok := s.data(); ok; line, ok = s.data() {
		if len(line.cells) != 3 || !every(line.cells[:2], tabular.IsDigits) {
			return r.errorAt(line.place(0), "expected from, to and a weight")
		}
		from, to, err := r.endsAt(line, 0, 1)
		if err == nil {
			err = r.addNumber(from, to, false, line.cells[2], line.place(2))
		}
		if err != nil {
			return err
		}
	}
	r.file.orderStates()
	return checkCount(s, 0, 0)
}
