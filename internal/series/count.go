package series

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// Counts are the transitions within observed sequences.
type Counts struct {
	States []string // in order of first mention
	Steps  []Step
	Notes  []string
}

// A Step is a transition, and how often it was seen.
type Step struct {
	From, To int
	Count    int64
}

// Count reads a whole text, in which there may be so many different transitions.
func Count(ctx context.Context, source io.Reader, opt Options, limit int) (*Counts, error) {
	r, err := Open(ctx, source, opt)
	if err != nil {
		return nil, err
	}
	c := &counter{Reader: r, steps: map[uint64]int64{}, shared: map[int]bool{}}
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if c.add(row); len(c.steps) > limit {
			return nil, job.Limit("there are more different transitions than the limit of %d", limit)
		}
	}
	steps := make([]Step, 0, len(c.steps))
	for k, n := range c.small {
		if n > 0 {
			steps = append(steps, Step{k / smallStates, k % smallStates, n})
		}
	}
	for ends, n := range c.steps {
		steps = append(steps, Step{int(ends >> 32), int(uint32(ends)), n})
	}
	if err := c.check(steps); err != nil {
		return nil, err
	}
	counted := fmt.Sprintf("counted %s in %s", words.Count(c.total, "transition", "transitions"), words.Count(c.sequences, "sequence", "sequences"))
	return &Counts{r.States(), steps, append(r.Notes(), counted)}, nil
}

// smallStates are the first states, whose transitions are counted without a map.
const smallStates = 128

type counter struct {
	*Reader
	small            [smallStates * smallStates]int64
	steps            map[uint64]int64
	total, sequences int64
	seen             []place      // where each state was first
	shared           map[int]bool // of each column that has a state: whether another has it too
}

func (c *counter) add(row *Row) {
	for len(c.seen) < len(c.states.list) {
		c.seen = append(c.seen, place{})
	}
	for k, to := range row.States {
		if to == Absent {
			continue
		}
		column := row.Column
		if !c.across {
			column = c.columns[k]
		}
		if at := &c.seen[to]; at.line == 0 {
			if *at = (place{row.Line, column}); c.columns != nil && !c.shared[column] {
				c.shared[column] = false
			}
		} else if at.column != column && c.columns != nil && !c.trusted {
			c.shared[column], c.shared[at.column] = true, true
			c.trusted = len(c.shared) == len(c.columns) && c.loneColumn() < 0
		}
		switch from := row.From[k]; {
		case from == Absent:
			c.sequences++
			continue
		case from|to < smallStates:
			c.small[from*smallStates+to]++
		default:
			c.steps[uint64(from)<<32|uint64(to)]++
		}
		c.total++
	}
}

// loneColumn finds one that has no state in common with any other, or gives -1.
func (c *counter) loneColumn() int {
	for _, j := range slices.Backward(c.columns) {
		if shared, used := c.shared[j]; used && !shared && len(c.shared) > 1 {
			return j
		}
	}
	return -1
}

// check raises the doubts that only the whole text can.
func (c *counter) check(steps []Step) error {
	if j := c.loneColumn(); j >= 0 && !c.trusted {
		return nameThem(max(c.skip, 1), "%s has no state in common with the others, so it may hold something else", c.describe(j))
	}
	for _, comment := range c.tight {
		if cells := strings.FieldsFunc(comment.written, func(r rune) bool { return unicode.IsSpace(r) || r == rune(c.separator) }); every(cells[1:], c.isState) {
			return fmt.Errorf("line %d: %w: %s may be a comment or a state: put a space after the sign of a comment, and a state in quotation marks", comment.line, ErrAmbiguous, tabular.Quote(cells[0]))
		}
	}
	for state, name := range c.states.list {
		at := c.seen[state]
		switch {
		case !slices.Contains(c.opt.Missing, "none") && c.mayBeMissing(name):
			marks := slices.Concat(c.opt.Missing, slices.DeleteFunc(slices.Clone(c.states.list), func(name string) bool { return !c.mayBeMissing(name) }))
			return job.Advise("%s: %w: %s may mark a missing value: use %v if it does, or %v if it is a state",
				at, ErrAmbiguous, tabular.Quote(name), job.Option{Name: "Missing", Value: strings.Join(marks, ",")}, c.noOtherMarks(name))
		case c.across && strings.Contains(name+" ", ": ") && c.seen[state].column == 0 && !slices.ContainsFunc(steps, func(s Step) bool { return s.To == state }):
			return fmt.Errorf("%s: %w: %s starts with what may be the name of the sequence: delete that", at, ErrAmbiguous, tabular.Quote(name))
		case c.opt.Header == "" && !isTime(name) && slices.Contains(c.headings, name):
			return job.Advise("%s: %w: %s is a state here and a heading above: use %v or %v",
				at, ErrAmbiguous, tabular.Quote(name), job.Option{Name: "Header", Value: "yes"}, job.Option{Name: "Header", Value: "no"})
		case c.opt.Sequences != "columns" && c.separator != '>' && strings.ContainsAny(name, ">→") && arrow().MatchString(name):
			return job.Advise("%s: %w: %s may be a path: put each path alone on a line or, if it is one state, use %v", at, ErrAmbiguous, tabular.Quote(name), byColumns)
		}
	}
	if c.total == 0 {
		return errors.New("no sequence has two observations: separate states by spaces, commas or line ends, and sequences by a blank line")
	}
	return nil
}

var missingCode = tabular.Regexp(`^(-1|-9+|99+|(?i:[(<\[]?(missing( \w+)?|unk|unknown|undefined|censored|na|nan|null|n\.[ad]\.|nat|nil|no[ _]?data|not[ _](recorded|available|observed))[)>\]]?|\\N)|\.[a-z])$`)

// mayBeMissing knows the marks of TraMineR, SAS, Stata, SPSS, deeptime and others,
// where they stand out from the other states. Any stray punctuation is among them.
func (c *counter) mayBeMissing(name string) bool {
	isWord := func(name string) bool {
		return strings.ContainsFunc(name, func(r rune) bool {
			return unicode.IsLetter(r) || unicode.IsDigit(r) || r > '~' && !unicode.In(r, unicode.P, unicode.Sm)
		})
	}
	all := c.states.list
	switch {
	case !isWord(name):
		signs := strings.Trim(name, "+-") == "" && c.isState(strings.Repeat("+", len(name))) && slices.ContainsFunc(all, func(s string) bool { return strings.Contains(s, "-") })
		return !signs && slices.ContainsFunc(all, isWord)
	case name == "None": // Python's, unless the other states too are words with capitals
		return count(all, func(s string) bool { return unicode.IsUpper(rune(s[0])) && len(s) > 2 }) == 1
	case !missingCode().MatchString(name):
		return false
	case name[0] == '-': // but not a spin, nor one of several negative numbers
		spin := name == "-1" && (len(all) == 2 && c.isState("1") || c.isState("+1"))
		return !spin && (name != "-1" || !c.isState("-2")) && (name != "-9" || !c.isState("-8"))
	case name[0] == '9':
		return len(all) < 20 && !c.isState(name[1:]+"8")
	}
	return true
}
