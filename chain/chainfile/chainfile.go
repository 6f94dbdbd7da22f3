package chainfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// The limits on a file.
const (
	MaxBytes  = 64 << 20
	MaxStates = 1_000_000
	MaxEdges  = 5_000_000                     // in a list; a table may be full
	maxCells  = (maxSide + 4) * (maxSide + 4) // with room for labels and totals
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

	// Quotients admits entries such as a/(a + b) that Set leaves with a variable below.
	// Take those from Reading.Entries and File.ClearedGraph, as Edges and Graph
	// have only numerators.
	Quotients bool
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
	f.numbers.cells = nil // which would keep the whole text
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
	if !r.opt.Quotients {
		if err := f.refuseQuotients(); err != nil {
			return err
		}
	}
	if r.opt.Undirected && !f.Undirected {
		return r.undirect()
	}
	return nil
}

// refuseQuotients names the first quotient, and the variables below the line in all of them.
func (f *File) refuseQuotients() error {
	var first entry
	below := map[string]bool{}
	for _, e := range f.entries {
		if e.form != asFormula || f.numbers.formula(e.weight).IsWhole() {
			continue
		}
		if len(below) == 0 {
			first = e
		}
		for _, name := range f.numbers.formula(e.weight).Den.Vars() {
			below[name] = true
		}
	}
	if len(below) == 0 {
		return nil
	}
	return job.Advise("%s: %.200s is not a number or a polynomial: use %v to give a value to %s",
		f.where(first), f.numbers.formula(first.weight), useSet, words.List(slices.Sorted(maps.Keys(below))))
}

// check validates the options, and spells the format in the one way.
func (o *Options) check() error {
	o.Format = cmp.Or(formatOf(o.Format), o.Format)
	err := cmp.Or(tabular.Choice("Format", o.Format, Formats()...), tabular.Choice("As", o.As, Kinds()...),
		tabular.Choice("Decimal", o.Decimal, "point", "comma"), tabular.Choice("Spellings", o.Spellings, "merge", "keep"), tabular.Choice("Header", o.Header, "yes", "no"))
	switch {
	case err != nil:
		return err
	case len(o.Columns) > 3 && o.As != Sequence:
		return job.Advise("%v takes at most three columns, not %d", use("Columns"), len(o.Columns))
	case o.Sequences != "" && o.As != Sequence:
		return job.Advise("%v needs %v", use("Sequences"), useAs(Sequence))
	case o.Undirected && o.As == Sequence:
		return job.Advise("time runs one way in a sequence: leave out %v", use("Undirected"))
	case o.Transpose && o.As == Sequence:
		return job.Advise("%v would reverse time in a sequence; if each column is a sequence, use %v", useTranspose, use("Sequences", "columns"))
	}
	return nil
}

func (r *reader) read(source io.Reader) error {
	in := bufio.NewReader(source)
	if r.streams(in) {
		return r.sequenceText(in, 0)
	}
	var all bytes.Buffer
	if file, ok := source.(fs.File); ok { // spare the copies of a buffer that grows
		if info, err := file.Stat(); err == nil {
			all.Grow(int(min(info.Size(), MaxBytes)) + 2*bytes.MinRead)
		}
	}
	if _, err := all.ReadFrom(io.LimitReader(in, MaxBytes+1)); err != nil {
		return err
	}
	data := all.Bytes()
	if len(data) > MaxBytes {
		return job.Limit("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	if r.opt.Format == "xlsx" || r.opt.Format == "" && bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return r.workbook(data)
	}
	return r.text(data)
}
