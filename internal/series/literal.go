package series

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

const assignment = `([\w.]+\s*(:?=|<-)\s*)?`

var (
	literalStart = tabular.Regexp(`^` + assignment + `(c\(|([\w.]+\()?[\[{])`)
	// R's indices, and intervals such as [0,5).
	notLiteral = tabular.Regexp(`^\[,\d+\]|^\[\d+,?\]\s+\S|^\[[^\[\]()'"]*\)`)
	aroundList = tabular.Regexp(`^[\s,;]*` + assignment + `(c|[\w.]+\()?[\s,]*((dtype|shape)=[^=]*)*[\s,;)]*(#.*)?$`)
)

// literalBrackets gives the brackets of a text that begins with a list, or else "".
func literalBrackets(line string) string {
	switch opening := literalStart().FindString(line); {
	case opening == "" || notLiteral().MatchString(line):
		return ""
	case strings.HasSuffix(opening, "("):
		return "()"
	case strings.HasSuffix(opening, "{"):
		return "{}"
	}
	return "[]"
}

// A literal rewrites the lists of Python, JSON, R and MATLAB so that each innermost
// one is a line, however it was wrapped.
type literal struct {
	io.Reader
	*dialect
	depth       int
	quote, last byte // that is open; and the last byte in a list that is not space
	outside     []byte
}

// areMatrixRows tells MATLAB's rows from the lines of one list that has been wrapped:
// they are of one length, and shorter than NumPy would leave them.
func areMatrixRows(lines []string) bool {
	const wrapWidth = 50
	width := func(line string) int { return len(strings.Fields(strings.Trim(line, "[]; "))) }
	return every(lines, func(line string) bool { return len(line) < wrapWidth && width(line) == width(lines[0]) })
}

func (l *literal) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	for i, b := range p[:n] {
		if l.depth == 0 && (b == '\n' || len(l.outside) > 1000) {
			if err := l.checkOutside(); err != nil {
				return i, err
			}
		}
		p[i] = l.rewrite(b)
	}
	if errors.Is(err, io.EOF) {
		if l.depth > 0 {
			return n, fmt.Errorf("%w: a list has no closing bracket; is the file cut off?", ErrMalformed)
		} else if err := l.checkOutside(); err != nil {
			return n, err
		}
	}
	return n, err
}

func (l *literal) checkOutside() error {
	text := strings.TrimSpace(string(l.outside))
	if l.outside = l.outside[:0]; !aroundList().MatchString(text) && !tabular.IsComment(text) {
		return fmt.Errorf("%w: %s is outside the brackets", ErrMalformed, tabular.Quote(text))
	}
	return nil
}

func (l *literal) rewrite(b byte) byte {
	open, shut := l.brackets[0], l.brackets[1]
	within := l.last != open && l.last != shut && l.last != ';'
	switch {
	case l.quote != 0:
		if b == l.quote {
			l.quote, b = 0, '"'
		}
		return b
	case l.depth == 0 && (b != open || len(l.outside) > 0 && l.outside[0] == '#'):
		l.outside = append(l.outside, b)
		return ' '
	case b == open:
		l.depth, l.last = l.depth+1, b
		return ' '
	case b == shut || b == ';' || b == '\n' && l.last != ',' && l.matrix && l.depth == 1:
		if l.last = ';'; b == shut {
			l.depth--
		}
		if within {
			return '\n'
		}
		return ' '
	case b == '\n' || b == '\r' || b == ' ' || b == ',' && !within:
		return ' '
	case b == '"' || b == '\'':
		l.quote, b = b, '"'
	}
	l.last = b
	return b
}
