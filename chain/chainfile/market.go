package chainfile

// Matrix Market (Boisvert, Pozo and Remington, NIST) is a banner, comments, a
// size line and entries. Coordinates count from 1. An array lists its entries
// column by column, and a symmetric matrix gives only its lower triangle.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// A scanner gives the lines of a text that are not blank, split at white space.
type scanner struct {
	text string
	line int32
	open bool // the last line that was read has no end
}

// next returns the next line, or false at the end.
func (s *scanner) next() (row, bool) {
	for s.text != "" {
		var line string
		var ended bool
		line, s.text, ended = strings.Cut(s.text, "\n")
		s.line++
		if cells := strings.Fields(line); len(cells) > 0 {
			s.open = !ended && strings.HasSuffix(line, cells[len(cells)-1]) && !tabular.IsComment(line)
			return row{cells: cells, line: s.line}, true
		}
	}
	return row{line: s.line}, false
}

// data is next, without comments.
func (s *scanner) data() (row, bool) {
	for {
		if r, ok := s.next(); !ok || !tabular.IsComment(r.cells[0]) {
			return r, ok
		}
	}
}

// size reads a count that a header promises.
func (r *reader) size(header row, j, limit int, what string) (int, error) {
	cell := header.cell(j)
	if !tabular.IsDigits(cell) {
		return 0, r.errorAt(header.place(j), "expected the number of %s, not %s", what, tabular.Quote(cell))
	}
	n, err := strconv.Atoi(cell)
	if err != nil || n > limit {
		return 0, r.errorAt(header.place(j), "%w", job.Limit("%.20s %s are more than the limit of %d", cell, what, limit))
	}
	return n, nil
}

// coordinate reads the number of a state, where the first state's is given.
func (r *reader) coordinate(cell string, at place, first int) (int, error) {
	i, err := strconv.Atoi(cell)
	if n := len(r.file.States); err != nil || i < first || i-first >= n {
		return 0, r.errorAt(at, "expected a state from %d to %d, not %s", first, first+n-1, tabular.Quote(cell))
	}
	return i - first, nil
}

// ends reads the two states that start a line.
func (r *reader) ends(line row, first int) (from, to int, err error) {
	from, err = r.coordinate(line.cell(0), line.place(0), first)
	to, failure := r.coordinate(line.cell(1), line.place(1), first)
	return from, to, cmp.Or(err, failure)
}

// addNumber is addEdge for a format whose specification allows only numbers.
func (r *reader) addNumber(from, to int, bothWays bool, cell string, at place) error {
	if strings.Contains(cell, ",") || isWord(cell) || isZeroSign(cell) {
		return r.errorAt(at, "%s is not a number", tabular.Quote(cell))
	}
	r.numbers.mark = '.'
	return r.addEdge(from, to, bothWays, cmp.Or(r.exactly[cell], cell), at)
}

// checkCount compares the entries that were read with those that were promised. The
// programs that write these formats end every line.
func checkCount(s *scanner, got, promised int) error {
	if got < promised {
		return fmt.Errorf("line %d, column 1: the file ends after %d of the %d entries that its header promises; is it cut off?", s.line+1, got, promised)
	}
	if s.open {
		return fmt.Errorf("line %d has no end, so its last number may be cut off; if it is whole, end the line", s.line)
	}
	return nil
}

func (r *reader) errSurplus(at place, promised int) error {
	return r.errorAt(at, "there are more entries than the %d that the header promises", promised)
}

func (r *reader) matrixMarket(text string) error {
	s := &scanner{text: text}
	banner, _ := s.next()
	kind := mapped(banner.cells, strings.ToLower)
	if len(kind) != 5 || strings.TrimLeft(kind[0], "%") != "matrixmarket" {
		return fmt.Errorf("line %d: expected a banner such as %%%%MatrixMarket matrix coordinate real general", banner.line)
	}
	for j, allowed := range [][]string{1: {"matrix"}, {"coordinate", "array"}, {"real", "double", "integer", "pattern", "unsigned-integer"}, {"general", "symmetric"}} {
		if j > 0 && !slices.Contains(allowed, kind[j]) {
			return r.errorAt(banner.place(j), "a chain cannot be %s: expected %s", tabular.Quote(kind[j]), strings.Join(allowed, " or "))
		}
	}
	isArray, isPattern, symmetric := kind[2] == "array", kind[3] == "pattern", kind[4] == "symmetric"
	if isArray && isPattern {
		return r.errorAt(banner.place(3), "an array cannot be a pattern")
	}
	header, ok := s.data()
	if !ok {
		return errors.New("the file ends before its size line; is it cut off?")
	}
	n, err := r.size(header, 0, MaxStates, "states")
	if err != nil {
		return err
	}
	if columns, err := r.size(header, 1, MaxStates, "columns"); err != nil {
		return err
	} else if columns != n {
		return r.errorAt(header.place(1), "the matrix is %d by %d, so it is not square", n, columns)
	}
	if !r.listed {
		r.file.States = numbered(n, 1)
	} else if len(r.file.States) != n {
		return r.errorAt(header.place(0), "the matrix has %d states, but a comment names %d", n, len(r.file.States))
	}
	width, promised := 1, n*n
	switch {
	case !isArray:
		if width = 3; isPattern {
			width = 2
		}
		promised, err = r.size(header, 2, MaxEdges, "entries")
	case len(header.cells) > 2:
		err = r.errorAt(header.place(2), "the size line of an array has two numbers")
	case n > maxSide:
		err = errTooManyCells
	case symmetric:
		promised = n * (n + 1) / 2
	}
	if r.file.dense = isArray; err != nil {
		return err
	}
	return r.marketEntries(s, width, promised, symmetric)
}

// marketEntries reads lines of so many cells. With one, they run down each column in turn.
func (r *reader) marketEntries(s *scanner, width, promised int, symmetric bool) (err error) {
	got, i, j, listed := 0, -1, 0, map[[2]int]bool{}
	for line, ok := s.data(); ok; line, ok = s.data() {
		switch got++; {
		case got > promised:
			return r.errSurplus(line.place(0), promised)
		case len(line.cells) != width: // an array's rows, typed across the page, would be read transposed
			return r.errorAt(line.place(min(width, len(line.cells))), "expected %s on the line, not %d", words.Count(width, "number", "numbers"), len(line.cells))
		case width > 1:
			if i, j, err = r.ends(line, 1); err != nil {
				return err
			}
			if symmetric && i != j {
				if listed[[2]int{i, j}] = true; listed[[2]int{j, i}] {
					return r.errorAt(line.place(0), "a symmetric matrix lists one triangle, but this entry's mirror image came before")
				}
			}
		case i+1 < len(r.file.States):
			i++
		case symmetric:
			i, j = j+1, j+1
		default:
			i, j = 0, j+1
		}
		if err := r.addNumber(i, j, symmetric, line.cell(2*min(width-1, 1)), line.place(width-1)); err != nil {
			return err
		}
	}
	return checkCount(s, got, promised)
}
