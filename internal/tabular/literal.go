package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
)

// ErrMalformed is wrapped by the refusal of a text that breaks the rules of its own form.
var ErrMalformed = errors.New("malformed")

const assignment = `([\w.]+\s*(:?=|<-)\s*)?`

var (
	literalStart = Regexp(`^` + assignment + `(c\(|([\w.]+\()?[\[{])`)
	// R's indices, and intervals such as [0,5).
	notLiteral = Regexp(`^\[,\d+\]|^\[\d+,?\]\s+\S|^\[[^\[\]()'"]*\)`)
	aroundList = Regexp(`^[\s,;]*` + assignment + `(c|(?i:[\w.]*(array|mat|matrix|tensor|list|series|frame))\()?[\s,]*((dtype|shape)=[^=]*)*[\s,;:)]*([#%].*)?$`)
)

// Opening gives a line as far as the bracket with which it begins a list, or else "".
func Opening(line string) string {
	if notLiteral().MatchString(line) {
		return ""
	}
	return literalStart().FindString(line)
}

// Unwrap rewrites the lists of Python, JSON, R, Mathematica and MATLAB so that each innermost one
// is a line, however it was wrapped. In a matrix, a line end within one pair of brackets ends a row.
func Unwrap(text io.Reader, opening string, matrix bool) io.Reader {
	open := opening[len(opening)-1]
	return &literal{Reader: text, open: open, shut: ")]}"[strings.IndexByte("([{", open)], matrix: matrix, line: 1}
}

type literal struct {
	io.Reader
	open, shut    byte
	matrix, named bool
	depth, line   int
	quote, last   byte // that is open; and the last byte in a list that is not space
	outside       []byte
}

func (l *literal) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	for i, b := range p[:n] {
		if l.depth == 0 && (b == '\n' || len(l.outside) > 1000) {
			if err := l.checkOutside(); err != nil {
				return i, err
			}
		}
		if p[i] = l.rewrite(b); b == '\n' {
			l.line++
		}
	}
	if errors.Is(err, io.EOF) && l.depth > 0 {
		return n, fmt.Errorf("line %d: %w: a list has no closing bracket; is the file cut off?", l.line, ErrMalformed)
	} else if errors.Is(err, io.EOF) {
		return n, cmp.Or(l.checkOutside(), err)
	}
	return n, err
}

func (l *literal) checkOutside() error {
	text := strings.TrimSpace(string(l.outside))
	m := aroundList().FindStringSubmatch(text)
	switch l.outside = l.outside[:0]; {
	case m == nil && !IsComment(text):
		return fmt.Errorf("line %d: %w: %s is outside the brackets, and might change what is in them", l.line, ErrMalformed, Quote(text))
	case m != nil && m[1] != "" && l.named:
		return fmt.Errorf("line %d: %w: %s starts a second variable: keep one", l.line, ErrMalformed, Quote(m[1]))
	}
	l.named = l.named || m != nil && m[1] != ""
	return nil
}

func (l *literal) rewrite(b byte) byte {
	open, shut := l.open, l.shut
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
	case b == shut || b == ';' || b == '\n' && l.matrix && l.depth == 1:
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
