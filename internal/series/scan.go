package series

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
)

// MaxLine is the bytes of a row. A sequence along a line may be of any length.
const MaxLine = 1 << 20

// A scanner splits text into lines of cells, with quotes as in RFC 4180. Unlike
// encoding/csv it copies nothing, sees blank lines, and gives a long line in pieces.
// The CR of a CR LF is left as stray space in the last cell.
type scanner struct {
	dialect
	source   io.Reader
	err      error // of the source, for when buf is used up
	buf      []byte
	at, end  int // the bytes not yet split, up to the last line end
	special  [256]bool
	breaks   int // blank lines and comments so far
	nextLine int
	tight    []topRow // comments among the rows, with no space after their sign

	line, before int // of the cells; and the cells in the line's earlier pieces
	cells        []span
	partial      bool // the line goes on
	unended      bool // the text stops in it, with no line end
}

type span struct{ start, end int }

func newScanner(source io.Reader, d dialect, size int) *scanner {
	// The spare bytes let names load a whole word at any cell.
	s := &scanner{dialect: d, source: source, buf: make([]byte, 0, size+spare), nextLine: 1}
	s.special['\n'], s.special['"'], s.special[d.separator] = true, true, true
	if d.separator == ' ' {
		s.special['\t'], s.special['\r'] = true, true
	}
	return s
}

const spare = 16

func (s *scanner) full() bool { return len(s.buf) >= cap(s.buf)-spare }

// fill reads on to a line end, past the first so many bytes that are not yet split.
func (s *scanner) fill(least int) {
	s.buf, s.at = s.buf[:copy(s.buf, s.buf[s.at:])], 0
	for s.err == nil && !s.full() {
		old, n := len(s.buf), 0
		n, s.err = s.source.Read(s.buf[old : cap(s.buf)-spare])
		if s.buf = s.buf[:old+n]; len(s.buf) > least && bytes.IndexByte(s.buf[old:], '\n') >= 0 {
			break
		}
	}
	if errors.Is(s.err, io.EOF) && !s.unended && (len(s.buf) > 0 && s.buf[len(s.buf)-1] != '\n') {
		s.buf, s.unended = append(s.buf, '\n'), true
	}
	if s.end = bytes.LastIndexByte(s.buf, '\n') + 1; s.end == 0 && s.full() {
		s.end = len(s.buf)
	}
}

// scan moves to the next line, or piece of one, that has cells.
func (s *scanner) scan() error {
	if s.before += len(s.cells); !s.partial {
		s.before = 0
	}
	for {
		if s.at == s.end {
			if s.fill(0); s.end == 0 {
				return s.err
			}
		}
		// Letters and digits begin most lines, and of those that have no cells only sep= and the footers.
		if b := s.buf[s.at]; !s.partial && (b-'0' > 9 && (b|' ')-'a' > 25 || s.nextLine == 1 || (b == 'L' || b == 'N' || b == 'd') && isFooter(s.buf[s.at:])) && s.skip() {
			continue
		}
		if s.split() {
			return nil
		}
		if s.err != nil && s.end == len(s.buf) || s.at == 0 && s.full() || s.err != nil && !errors.Is(s.err, io.EOF) {
			if !bytes.Contains(s.buf[s.at:], []byte{'"'}) {
				return job.Limit("line %d has a cell longer than the limit of %d bytes", s.nextLine, MaxLine)
			}
			return fmt.Errorf("line %d: %w: a quotation mark is not closed", s.nextLine, ErrMalformed)
		}
		s.fill(2 * (s.end - s.at))
	}
}

// skip passes over a line that is blank or a comment.
func (s *scanner) skip() bool {
	line, _, whole := bytes.Cut(s.buf[s.at:s.end], []byte{'\n'})
	text := line
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t' || text[0] == '\r' || text[0] == s.separator) {
		text = text[1:]
	}
	if !whole || len(text) > 0 && (strings.IndexByte("#%/`-:[(LNds\"", text[0]) < 0 || !s.mayBeComment(line, text)) {
		return false
	}
	if s.line > 0 && len(text) > 1 && (text[0] == '#' || text[0] == '%') && (text[1]|' ')-'a' < 26 && len(s.tight) < 100 {
		s.tight = append(s.tight, topRow{written: string(text), line: s.nextLine})
	}
	s.at, s.nextLine, s.breaks = s.at+len(line)+1, s.nextLine+1, s.breaks+1
	return true
}

func (s *scanner) mayBeComment(line, text []byte) bool {
	switch text[0] {
	case '"', 's':
		if s.nextLine > 1 {
			return false
		}
	case 'L', 'N', 'd':
		if !isFooter(text) {
			return false
		}
	}
	return s.isComment(string(bytes.Trim(line, " \r")))
}

// isFooter reports whether a line starts as those do that R and pandas print below a vector.
func isFooter(text []byte) bool {
	return len(text) > 6 && (string(text[:7]) == "Levels:" || string(text[:6]) == "dtype:" || string(text[:5]) == "Name:")
}

// split reports false if it needs more text.
func (s *scanner) split() bool {
	buf, cells, start, lines := s.buf[:s.end], s.cells[:0], s.at, 0
	spaced, ended := s.separator == ' ', false
	for i := start; i < len(buf); i++ {
		b := buf[i]
		if !s.special[b] {
			continue
		}
		if b == '"' {
			// After a closing quote, this opens the rest of a cell that has "" in it.
			if i == start || buf[i-1] == '"' || len(bytes.TrimLeft(buf[start:i], " \t")) == 0 {
				quoted, _, closed := bytes.Cut(buf[i+1:], []byte{'"'})
				if !closed {
					break
				}
				i, lines = i+1+len(quoted), lines+bytes.Count(quoted, []byte{'\n'})
			}
			continue
		}
		if i > start || !spaced {
			cells = append(cells, span{start, i})
		}
		if start = i + 1; b == '\n' {
			ended = true
			break
		}
	}
	if s.cells = cells; !ended && (s.at > 0 || start == 0 || !s.full()) {
		return false
	}
	s.line, s.at, s.partial = s.nextLine, start, !ended
	if s.nextLine += lines; ended {
		s.nextLine++
	} else {
		s.end = s.at
	}
	if spaced || s.shaft != "" {
		s.trim()
	}
	return true
}

// trim removes joints, the shafts of arrows, and a comment that ends a line of words.
func (s *scanner) trim() {
	if s.joint != "" {
		s.cells = slices.DeleteFunc(s.cells, func(c span) bool { return string(s.buf[c.start:c.end]) == s.joint })
	}
	for j, c := range s.cells {
		if s.shaft == "" && j > 0 && s.buf[c.start] == '#' && c.end == c.start+1 {
			s.cells = s.cells[:j]
			return
		}
		if s.shaft != "" && s.buf[c.end] == '>' && bytes.HasSuffix(s.cell(j), []byte(s.shaft)) {
			s.cells[j].end -= len(s.shaft)
		}
	}
}

// cell is column j as written. It is empty past the end of the line.
func (s *scanner) cell(j int) []byte {
	if j >= len(s.cells) {
		return s.buf[:0]
	}
	return s.buf[s.cells[j].start:s.cells[j].end]
}

// text is column j without its quotes and stray space.
func (s *scanner) text(j int) string {
	cell := tabular.Clean(string(s.cell(j)))
	if n := len(cell); n > 1 && cell[0] == '"' && cell[n-1] == '"' {
		if s.opening == "" || json.Unmarshal([]byte(cell), &cell) != nil {
			cell = strings.ReplaceAll(cell[1:n-1], `""`, `"`)
		}
		return tabular.Clean(cell)
	}
	if s.opening != "" && cell == "None" {
		return "null"
	}
	return cell
}

// written is the whole line.
func (s *scanner) written() []byte {
	if len(s.cells) == 0 {
		return nil
	}
	line := s.buf[s.cells[0].start:s.cells[len(s.cells)-1].end]
	for len(line) > 0 && line[len(line)-1] == '\r' {
		line = line[:len(line)-1]
	}
	return line
}

// isCut reports whether the text stops in this line, which may then be cut off.
func (s *scanner) isCut() bool { return s.unended && s.at == len(s.buf) }
