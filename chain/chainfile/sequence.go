package chainfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// An observation is one cell of a sequence.
type observation struct {
	state string
	at    place
}

// sequences counts the transitions within each observed sequence.
func (r *reader) sequences(g *grid) error {
	sequences, err := r.findSequences(g)
	if err != nil {
		return err
	}
	counts, total := map[[2]int]int64{}, 0
	for _, sequence := range sequences {
		// Blanks and NA pad a short sequence. Within one they hide transitions.
		absent := func(o observation) bool { return o.state == "" || tabular.IsMissing(o.state) }
		for len(sequence) > 0 && absent(sequence[len(sequence)-1]) {
			sequence = sequence[:len(sequence)-1]
		}
		for len(sequence) > 0 && absent(sequence[0]) {
			sequence = sequence[1:]
		}
		from := -1
		for _, o := range sequence {
			to, err := r.stateAt(o.state, o.at)
			if err != nil {
				return err
			}
			if from >= 0 {
				counts[[2]int{from, to}]++
				total++
			}
			from = to
		}
		if err := r.ctx.Err(); err != nil {
			return err
		}
	}
	if total == 0 {
		return errors.New("no sequence has two observations: separate states by spaces, commas or line ends, and sequences by a blank line")
	}
	for ends, n := range counts {
		r.count(ends[0], ends[1], n)
	}
	if err := r.settleSpellings(); err != nil {
		return err
	}
	r.file.orderStates()
	r.note("counted %s in %s", words.Count(total, "transition", "transitions"), words.Count(len(sequences), "sequence", "sequences"))
	return nil
}

func (r *reader) findSequences(g *grid) ([][]observation, error) {
	if r.opt.Sequences != "" && len(r.opt.Columns) > 0 {
		return nil, errors.New("--columns is for a log with one observation a row, and --sequences for a table of them: use one")
	}
	if r.opt.Sequences == "" && (len(r.opt.Columns) > 0 || g.panelHeader() >= 0) {
		return r.panel(g)
	}
	if at := g.edgeHeader(); at >= 0 && r.opt.Sequences == "" {
		return nil, fmt.Errorf("%s heads a list of transitions: use --as counts", g.line(g.rows[at]))
	}
	rows := withoutPunctuation(g.rows)
	if g.separator == ' ' && r.opt.Sequences == "" && areNamesWithSpaces(rows) {
		rows = slices.Clone(rows)
		for i := range rows {
			rows[i].cells = []string{strings.Join(rows[i].cells, " ")}
		}
		r.note("read each line as one state")
	}
	rows = r.withoutSequenceTitle(rows)
	rows, header := splitHeader(rows)
	if header != nil {
		r.note("read %s as a header", g.line(*header))
	}
	first := 0
	if isIndex(rows, header) {
		first = 1
		r.note("skipped the first column, which numbers or names the rows")
	}
	columns := slices.DeleteFunc(filledColumns(rows), func(j int) bool { return j < first })
	way, err := r.direction(g, rows, header, columns)
	if err != nil {
		return nil, err
	}
	var sequences [][]observation
	if way == "rows" {
		for _, row := range rows {
			var sequence []observation
			for j := first; j < len(row.cells); j++ {
				sequence = append(sequence, observation{row.cells[j], row.place(j)})
			}
			sequences = append(sequences, sequence)
		}
		return sequences, nil
	}
	if len(rows)*len(columns) > maxCells {
		return nil, errTooManyCells
	}
	for _, j := range columns {
		for i, row := range rows {
			if i == 0 || row.afterGap {
				sequences = append(sequences, nil)
			}
			last := &sequences[len(sequences)-1]
			*last = append(*last, observation{row.cell(j), row.place(j)})
		}
	}
	return sequences, nil
}

// withoutPunctuation removes the arrows between states, and unwraps a vector
// that R has printed, each of whose lines starts with the index [k] that is next.
func withoutPunctuation(rows []row) []row {
	var out []row
	for _, r := range rows {
		if isArrow(r.cell(1)) && r.cells[0] != "" && !isArrow(r.cells[0]) {
			r.cells = slices.DeleteFunc(slices.Clone(r.cells), isArrow)
		}
		switch n := len(out); {
		case r.cells[0] == "[1]" && r.cell(1) != "":
			r.cells, r.shift = slices.Clone(r.cells[1:]), 1
		case n > 0 && out[n-1].shift == 1 && r.cells[0] == fmt.Sprintf("[%d]", len(out[n-1].cells)+1):
			out[n-1].cells = append(out[n-1].cells, r.cells[1:]...)
			continue
		case n > 0 && out[n-1].shift == 1 && r.cells[0] == "Levels:":
			continue
		}
		out = append(out, r)
	}
	return out
}

// areNamesWithSpaces tells a column of states such as "light rain" from lines
// that are sequences: they are short, some are one word, and they recur.
func areNamesWithSpaces(rows []row) bool {
	lines, vocabulary, shortest, longest := map[string]bool{}, map[string]bool{}, len(rows[0].cells), 0
	for _, r := range rows {
		shortest, longest = min(shortest, len(r.cells)), max(longest, len(r.cells))
		if longest > 4 {
			return false
		}
		lines[strings.Join(r.cells, " ")] = true
		for _, word := range r.cells {
			vocabulary[word] = true
		}
	}
	// Short sequences make more different lines than they have states.
	return shortest == 1 && longest > 1 && len(lines) < len(rows) && len(lines) <= len(vocabulary)
}

// isForeign reports whether no cell of a row is repeated, in it or below it.
func isForeign(first row, below []row) bool {
	cells := slices.DeleteFunc(first.filled(), isNumber)
	own := setOf(cells)
	return len(cells) > 0 && len(own) == len(cells) &&
		!slices.ContainsFunc(below, func(r row) bool { return slices.ContainsFunc(r.cells, func(cell string) bool { return own[cell] }) })
}

func (r *reader) withoutSequenceTitle(rows []row) []row {
	gap := slices.IndexFunc(rows[1:min(len(rows), 5)], func(r row) bool { return r.afterGap }) + 1
	opening, _ := utf8.DecodeRuneInString(rows[0].filled()[0])
	if gap == 0 || !unicode.IsUpper(opening) || len(rows[0].filled()[0]) == 1 && len(rows[0].cells) < 4 || slices.ContainsFunc(rows[:gap], func(r row) bool { return !isForeign(r, rows[gap:]) }) ||
		gap > 1 && every(down(rows[:gap], 1), isBlank) && !strings.Contains(rows[0].cells[0], " ") {
		return rows
	}
	r.note("skipped %s above the observations, starting with %s", words.Count(gap, "line", "lines"), tabular.Quote(strings.Join(rows[0].filled(), " ")))
	return rows[gap:]
}

// splitHeader removes a first row that names the columns.
func splitHeader(rows []row) ([]row, *row) {
	first := rows[0]
	if len(rows) < 2 {
		return rows, nil
	}
	if len(first.cells) == 2 && first.cells[0] == "" && first.cells[1] == "0" { // an unnamed pandas Series
		return rows[1:], &first
	}
	if len(first.cells) != len(rows[1].cells) && len(first.cells)+1 != len(rows[1].cells) || !isForeign(first, rows[1:]) {
		return rows, nil
	}
	// A lone word may as well be a state that is never entered again.
	if len(first.cells) == 1 && len(rows[1].cells) == 1 && !isNumber(rows[1].cells[0]) && len(tabular.Find(first.cells, "x v1 value sequence")) == 0 && len(rows) < 20 {
		return rows, nil
	}
	last := first.cells[len(first.cells)-1]
	if len(first.cells) > 1 && len(rows) < 4 && first.cells[0] != "" && !copyHeading().MatchString(last) && !timeHeading().MatchString(last) {
		return rows, nil
	}
	if slices.ContainsFunc(first.cells, isNumber) && first.cells[0] != "" && len(tabular.Find(first.cells[:1], indexNames)) == 0 {
		return rows, nil
	}
	return rows[1:], &first
}

const indexNames = "id index time t step tick date day name subject rownames unnamed0"

// isIndex reports whether the first column names the rows and holds no states.
func isIndex(rows []row, header *row) bool {
	if len(rows[0].cells) < 2 {
		return false
	}
	if header != nil && (header.cells[0] == "" || len(header.cells) < len(rows[0].cells) || len(tabular.Find(header.cells[:1], indexNames)) > 0) {
		return true
	}
	first := down(rows, 0)
	own := setOf(first)
	if len(rows) < 3 || len(own) < len(rows) {
		return false
	}
	others := map[string]bool{}
	for _, r := range rows {
		for _, cell := range r.cells[1:] {
			others[cell] = true
		}
	}
	recurring := len(slices.DeleteFunc(first, func(cell string) bool { return !others[cell] }))
	return recurring == 0 || len(rows) > 10 && 2*recurring < len(rows) && isCounting(down(rows, 0))
}

var (
	copyHeading = tabular.Regexp(`(?i)^(copy|chain|run|path|walk|trajectory|sequence|seq|sim)[ _.]?\d+$`)
	timeHeading = tabular.Regexp(`(?i)^(t|time|step|wave|year|month|week|day|period|visit)[ _.]?\d+$|^(19|20)\d\d$`)
)

// direction decides whether the rows or the columns are the sequences.
func (r *reader) direction(g *grid, rows []row, header *row, columns []int) (string, error) {
	switch {
	case r.opt.Sequences != "":
		return r.opt.Sequences, nil
	case len(columns) <= 1:
		return "columns", nil
	case header != nil && copyHeading().MatchString(header.cells[len(header.cells)-1]):
		return "columns", nil
	case header != nil && timeHeading().MatchString(header.cells[len(header.cells)-1]):
		return "rows", nil
	}
	const few = 10 // rows, which someone could have typed as short sequences
	even := 2*len(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return len(r.cells) != len(rows[0].cells) })) > len(rows)+len(rows)*4/5
	if even && len(rows) > len(columns) && (len(rows) > few || header != nil) {
		return "", fmt.Errorf("%s: which way do the sequences run? Use --sequences rows or --sequences columns; "+
			"for one observation a row, --columns ID,TIME,STATE", g.line(rows[0]))
	}
	if len(rows) > 1 {
		r.note("read each row as a sequence of its own")
	}
	return "rows", nil
}
