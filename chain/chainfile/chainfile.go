package chainfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/poly"
)

// The limits on a file.
const (
	MaxBytes  = 64 << 20
	MaxStates = 1_000_000
	MaxEdges  = 5_000_000
	maxCells  = 26_000_000 // a table of maxSide states, with room for labels
	maxSide   = 5000
)

// What the numbers in a file can be.
const (
	Probabilities = "probabilities"
	Counts        = "counts"
	Rates         = "rates"
	Sequence      = "sequence"
)

// Options say what a file does not. Each may be left zero.
type Options struct {
	Name       string   // starts each error; its extension suggests the format
	Format     string   // one of Formats
	Encoding   string   // a WHATWG label; UTF-8 by default, and a byte-order mark overrides it
	As         string   // one of Kinds
	Transpose  bool     // reverse every edge: the rows of a table are destinations
	ByPosition bool     // pair rows with columns in order, whatever their labels
	Columns    []string // from, to and weight; or id, time and state; by name, or by number from 1
	Sheet      string   // which sheet of a workbook
	Decimal    string   // "point" or "comma", for numbers such as 1,250
	Sequences  string   // "rows" or "columns": which way a table of sequences runs
	Spellings  string   // "merge" or "keep": whether sun, Sun and "sun." are one state

	Header       string   // "yes" or "no": whether the first row names the columns
	Missing      []string // marks of a missing state in a sequence, besides blanks and NA; or "none"
	CutAtMissing bool     // a missing state ends one sequence and begins another

	Undirected bool                 // every edge runs both ways; if it is given both ways, the two must agree and count once
	Set        map[string]poly.Poly // values for some or all of the variables
}

// use names an option in a message.
func use(name string, values ...string) job.Option {
	return job.Option{Name: name, Value: strings.Join(values, ",")}
}

func useAs(kind string) job.Option { return use("As", kind) }

var useSet, useTranspose = use("Set"), use("Transpose")

// Formats lists the values of Options.Format.
func Formats() []string { return []string{"table", "edges", "xlsx", "json", "mtx", "tra", "dot"} }

// Kinds lists the values of Options.As.
func Kinds() []string { return []string{Probabilities, Counts, Rates, Sequence} }

// Read reads one file.
func Read(ctx context.Context, in io.Reader, opt Options) (*File, error) {
	if err := opt.check(); err != nil {
		return nil, err
	}
	r := newReader(ctx, opt)
	err := r.read(in)
	if err == nil {
		err = r.finish()
	}
	if err != nil {
		return nil, r.file.refuse(ctx, err, ErrUnreadable)
	}
	return r.file, nil
}

// finish applies the options that mean the same for every format.
func (r *reader) finish() error {
	f := r.file
	if len(f.States) == 0 {
		return errors.New("the file has no states")
	}
	if r.opt.As == Sequence {
		slices.SortFunc(f.entries, func(a, b entry) int { return int(cmp.Or(a.from-b.from, a.to-b.to)) })
		r.note("the chain is an estimate from these counts, and so is all that follows from it")
	}
	for k := 0; r.opt.Transpose && k < len(f.entries); k++ {
		f.entries[k] = f.entries[k].reversed()
	}
	if len(r.opt.Set) > 0 {
		if err := f.substitute(r.ctx, r.opt.Set); err != nil {
			return err
		}
	}
	if r.opt.Undirected && !f.Undirected {
		return r.undirect()
	}
	return nil
}

// check validates the options, and spells the format in the one way.
func (o *Options) check() error {
	o.Format = cmp.Or(formatOf(o.Format), o.Format)
	for _, choice := range []struct {
		name, value string
		allowed     []string
	}{
		{"Format", o.Format, Formats()},
		{"As", o.As, Kinds()},
		{"Decimal", o.Decimal, []string{"point", "comma"}},
		{"Spellings", o.Spellings, []string{"merge", "keep"}},
		{"Sequences", o.Sequences, []string{"rows", "columns"}},
	} {
		if choice.value != "" && !slices.Contains(choice.allowed, choice.value) {
			return job.Advise("%v must be one of %s, not %q", use(choice.name), strings.Join(choice.allowed, ", "), choice.value)
		}
	}
	switch {
	case len(o.Columns) > 3 && o.As != Sequence:
		return fmt.Errorf("--columns takes at most three columns, not %d", len(o.Columns))
	case o.Sequences != "" && o.As != Sequence:
		return errors.New("--sequences needs --as sequence")
	case o.Undirected && o.As == Sequence:
		return job.Advise("time runs one way in a sequence: leave out %v", use("Undirected"))
	case o.Transpose && o.As == Sequence:
		return errors.New("--transpose would reverse time in a sequence; if each column is a sequence, use --sequences columns")
	}
	return nil
}

// formatOf gives the format that an extension or another name stands for.
func formatOf(name string) string {
	switch name = strings.ToLower(strings.TrimPrefix(name, ".")); name {
	case "csv", "tsv":
		return "table"
	case "edgelist", "edge", "ncol":
		return "edges"
	case "xlsm":
		return "xlsx"
	case "mm", "matrix-market":
		return "mtx"
	case "prism", "pexp":
		return "tra"
	case "gv":
		return "dot"
	}
	if slices.Contains(Formats(), name) {
		return name
	}
	return ""
}

func (r *reader) read(source io.Reader) error {
	in := bufio.NewReader(source)
	if r.streams(in) {
		return r.sequenceText(in, 0)
	}
	data, err := io.ReadAll(io.LimitReader(in, MaxBytes+1))
	if err != nil {
		return err
	}
	if len(data) > MaxBytes {
		return job.Limit("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	if r.opt.Format == "xlsx" || r.opt.Format == "" && bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return r.workbook(data)
	}
	return r.text(data)
}

func (r *reader) text(data []byte) error {
	text, err := decode(data, r.opt.Encoding)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) == "" {
		return errors.New("the file is empty")
	}
	if r.opt.Sheet != "" {
		return errors.New("--sheet is for xlsx workbooks, and this is text")
	}
	format := cmp.Or(r.opt.Format, declaredFormat(text), formatOf(filepath.Ext(r.opt.Name)))
	if format == "mtx" || format == "tra" || format == "dot" {
		if r.opt.As == Sequence {
			return fmt.Errorf("a file in %s format holds no sequence: leave out --as sequence", format)
		}
		if len(r.opt.Columns) > 0 && format != "dot" {
			return fmt.Errorf("a file in %s format has no columns to choose: leave out --columns", format)
		}
	}
	switch format {
	case "mtx":
		return r.matrixMarket(text)
	case "tra":
		return r.prism(text)
	case "dot":
		return r.dot(text)
	case "json":
		return r.json(text)
	}
	g, err := splitText(r.ctx, text)
	if err != nil {
		return err
	}
	return r.grid(g, format == "edges")
}

// decode gives a file's text, with every line ended by \n alone.
func decode(data []byte, encoding string) (string, error) {
	decoded, err := tabular.Decode(bytes.NewReader(data), encoding)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.Grow(len(data))
	_, err = io.Copy(&b, decoded)
	text := strings.ReplaceAll(strings.ReplaceAll(b.String(), "\r\n", "\n"), "\r", "\n")
	if err != nil {
		return "", fmt.Errorf("line %d is not UTF-8 text: name its encoding, as in --encoding windows-1252; "+
			"a binary or compressed file must first be saved as CSV or xlsx", lineAt(text, len(text)))
	}
	if strings.Count(text, "\x00") > len(text)/4 {
		return "", errors.New("the file is full of NUL bytes: if it is text, name its encoding, as in --encoding utf-16le")
	}
	return text, nil
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

var (
	marketBanner = tabular.Regexp(`(?i)\A%%?MatrixMarket\s`)
	prismBanner  = tabular.Regexp(`(?i)\A(# *Transitions *\([A-Z]+\)|dtmc|ctmc|mdp)\s*\n\s*\d+ +\d`)
	dotOpening   = tabular.Regexp(`(?is)\A(\s|//[^\n]*\n|#[^\n]*\n|/\*.*?\*/)*(strict\s+)?(di)?graph(\s+("[^"]*"|[^\s{]+))?\s*\{`)
	jsonOpening  = tabular.Regexp(`\A(\[\s*)?\{\s*"`)
)

// declaredFormat recognises the formats that announce themselves.
func declaredFormat(text string) string {
	text = strings.TrimSpace(unfenced(text))
	head := text[:min(len(text), 4096)]
	switch {
	case marketBanner().MatchString(head):
		return "mtx"
	case prismBanner().MatchString(head):
		return "tra"
	case dotOpening().MatchString(head):
		return "dot"
	case jsonOpening().MatchString(head), isJSONArray(text):
		return "json"
	}
	return ""
}

var fence = tabular.Regexp("(?m)^```.*$")

// unfenced blanks the Markdown fences around pasted text.
func unfenced(text string) string {
	if !strings.HasPrefix(strings.TrimSpace(text), "```") {
		return text
	}
	return fence().ReplaceAllString(text, "")
}

// grid reads cells as sequences, as an edge list, or as a matrix.
func (r *reader) grid(g *grid, isEdgeList bool) error {
	r.file.style = g.style
	r.numbers.pointIsSuspect = g.style == byLine && (g.separator == ';' || r.opt.As == Counts)
	switch {
	case len(g.rows) == 0:
		return errors.New("the file has no entries")
	case r.opt.As == Sequence:
		return r.sequences(g)
	case isEdgeList || len(r.opt.Columns) > 0 || g.edgeHeader() >= 0:
		return r.edgeList(g)
	case r.opt.Format != "table" && g.looksLikeEdges():
		r.note("read as an edge list: from, to and any weight")
		return r.edgeList(g)
	}
	if at := g.panelHeader(); at >= 0 {
		return fmt.Errorf("%s heads a log of observed states: use --as sequence", g.line(g.rows[at]))
	}
	return r.table(g)
}
