package trajlog

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// text watches the bytes of a log go by.
type text struct {
	io.Reader
	ctx            context.Context
	size           int64
	lines, width   int // the complete lines, and the bytes since
	ended, afterCR bool
}

func (t *text) Read(p []byte) (int, error) {
	if err := t.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := t.Reader.Read(p)
	if t.afterCR || bytes.IndexByte(p[:n], '\r') >= 0 {
		n = t.breakLines(p[:n])
	}
	t.size, t.lines, t.ended = t.size+int64(n), t.lines+bytes.Count(p[:n], []byte{'\n'}), err != nil
	if last := bytes.LastIndexByte(p[:n], '\n'); last >= 0 {
		t.width = n - last - 1
	} else if t.width += n; t.width > MaxLine {
		return 0, job.Limit("line %d is longer than the limit of %d bytes", t.lines+1, MaxLine)
	}
	if errors.Is(err, tabular.ErrNotUTF8) {
		err = fmt.Errorf("line %d is not UTF-8 text: give its --encoding, such as windows-1252", t.lines+1)
	}
	return n, err
}

// breakLines turns each CR or CR LF into LF, in place, and returns the new length.
func (t *text) breakLines(p []byte) (n int) {
	for _, b := range p {
		second := t.afterCR && b == '\n'
		if t.afterCR = b == '\r'; t.afterCR {
			b = '\n'
		}
		if !second {
			p[n] = b
			n++
		}
	}
	return n
}

// A record is the cells of one line.
type record struct {
	cells []string
	line  int
	last  bool // the log stops here with no line break, so it may be cut off
}

// records splits a log into cells, and cells into states.
type records struct {
	text   *text
	csv    *csv.Reader
	states []string
	index  map[string]int
	nested bool // some state's name begins with another's
	unread []record
	notes  []string
}

func newRecords(ctx context.Context, source io.Reader, opts Options) (*records, error) {
	in := &records{index: map[string]int{}}
	for k, name := range opts.States {
		name = tabular.StateName(tabular.Clean(name))
		if name == "" || in.isState(name) {
			return nil, fmt.Errorf("the state %q is empty or given twice", opts.States[k])
		}
		in.index[name], in.states = k, append(in.states, name)
	}
	sorted := slices.Sorted(slices.Values(in.states))
	for k := 1; k < len(sorted); k++ {
		in.nested = in.nested || strings.HasPrefix(sorted[k], sorted[k-1])
	}
	decoded, err := tabular.Decode(source, opts.Encoding)
	if err != nil {
		return nil, err
	}
	in.text = &text{Reader: decoded, ctx: ctx}

	// Few lines are looked at, because a pipe may be slow to give more.
	const enough = 3
	buffered := bufio.NewReaderSize(in.text, 1<<16)
	var head strings.Builder
	var lines []string
	for err == nil && len(lines) < enough && head.Len() < MaxLine {
		var line string
		line, err = buffered.ReadString('\n')
		head.WriteString(line)
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && !tabular.IsComment(line) {
			lines = append(lines, line)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	separator := tabular.Separator(lines)
	if len(lines) > 1 && in.isState(lines[1]) && in.isState(lines[len(lines)-1]) {
		separator = '\t' // one column, whose states may hold spaces
	}
	in.csv = tabular.NewReader(io.MultiReader(strings.NewReader(head.String()), buffered), separator)
	in.csv.ReuseRecord = true
	return in, nil
}

func (in *records) note(format string, args ...any) {
	in.notes = append(in.notes, fmt.Sprintf(format, args...))
}

// next returns the next record that is neither a comment nor white space. Its
// cells are valid until the next call.
func (in *records) next() (record, error) {
	if len(in.unread) > 0 {
		rec := in.unread[0]
		in.unread = in.unread[1:]
		return rec, nil
	}
	for {
		cells, err := in.csv.Read()
		if err != nil {
			return record{}, err
		}
		line, column := in.csv.FieldPos(0)
		comment := tabular.IsComment(cells[0]) && (cells[0] != "#" || in.csv.Comma == ' ') && !in.isState(cells[0])
		quotedBlank := cells[0] == "" && column == 1 // how pandas writes a missing value in a lone column
		if comment || len(cells) == 1 && strings.TrimSpace(cells[0]) == "" && !quotedBlank {
			continue
		}
		return record{cells, line, in.text.ended && in.text.width > 0 && in.csv.InputOffset() == in.text.size}, nil
	}
}

// peek returns up to n records, and leaves them to be read.
func (in *records) peek(n int) ([]record, error) {
	var ahead []record
	defer func() { in.unread = slices.Concat(ahead, in.unread) }()
	for len(ahead) < n {
		rec, err := in.next()
		if err != nil {
			return ahead, err
		}
		rec.cells = slices.Clone(rec.cells)
		ahead = append(ahead, rec)
	}
	return ahead, nil
}

func (in *records) lookup(cell string) (state int, ok bool) {
	if state, ok = in.index[cell]; !ok {
		state, ok = in.index[tabular.StateName(tabular.Clean(cell))]
	}
	return state, ok
}

func (in *records) isState(cell string) bool {
	_, ok := in.lookup(cell)
	return ok
}

func (in *records) beginsState(cell string) bool {
	return slices.ContainsFunc(in.states, func(name string) bool { return strings.HasPrefix(name, tabular.Clean(cell)) })
}

func isBlank(cell string) bool { return tabular.Clean(cell) == "" }

// state reads a cell, which is absent if it is blank or a mark for no value.
func (in *records) state(rec record, column int) (int, error) {
	if column >= len(rec.cells) {
		return absent, nil
	}
	cell := rec.cells[column]
	state, ok := in.lookup(cell)
	// Keeping a last line only if it ends in certain states would bias the last step.
	if rec.last && column == len(rec.cells)-1 && !isBlank(cell) && (ok && in.nested || !ok && in.beginsState(cell)) {
		in.note("line %d has no line break, and %s may be a state cut short, so it is not used", rec.line, tabular.Quote(cell))
		return absent, io.EOF
	}
	switch {
	case ok:
		return state, nil
	case isBlank(cell) || tabular.IsMissing(tabular.Clean(cell)):
		return absent, nil
	}
	return absent, fmt.Errorf("line %d, column %d: unknown state %s: --states gives %s", rec.line, column+1, tabular.Quote(cell), words.List(in.states))
}
