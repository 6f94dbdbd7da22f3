package chainfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/csv"
	"io"
	"path/filepath"

	"github.com/polycheck/polycheck/internal/series"
	"github.com/polycheck/polycheck/internal/tabular"
)

// The reasons for which sequences are refused.
var (
	ErrMissing = series.ErrMissing // a state, within a sequence
	ErrUneven  = series.ErrUneven  // the times
)

// A workbook, a JSON object, and the formats that hold no sequence.
var needsParsing = tabular.Regexp(`(?i)\A(PK\x03\x04|\x{feff}?\s*((\[\s*)?\{\s*"|%%?MatrixMarket\s|(strict\s+)?(di)?graph\b[^\n]*\{))`)

// streams reports whether a file is sequences that can be counted as they are read.
func (r *reader) streams(in *bufio.Reader) bool {
	if r.opt.As != Sequence || r.opt.Sheet != "" {
		return false
	}
	start, _ := in.Peek(512) // the next read meets any error again
	format := cmp.Or(r.opt.Format, formatOf(filepath.Ext(r.opt.Name)), "table")
	return (format == "table" || format == "json") && !needsParsing().Match(start)
}

// sequenceText counts the transitions within each observed sequence. A separator of 0 is to be found.
func (r *reader) sequenceText(text io.Reader, separator byte) error {
	opt := series.Options{
		Columns: r.opt.Columns, Sequences: r.opt.Sequences, Header: r.opt.Header,
		Missing: r.opt.Missing, CutAtMissing: r.opt.CutAtMissing, Separator: separator,
	}
	if separator == 0 {
		opt.Encoding = r.opt.Encoding
	}
	counts, err := series.Count(r.ctx, text, opt, MaxEdges)
	if err != nil {
		return err
	}
	states := make([]int, len(counts.States))
	for i, name := range counts.States {
		if states[i], err = r.state(name); err != nil {
			return err
		}
	}
	for _, step := range counts.Steps {
		count := weight{digits: uint64(step.Count), form: asInteger, sign: 1}
		r.file.entries = append(r.file.entries, entry{from: int32(states[step.From]), to: int32(states[step.To]), weight: count})
	}
	if err := r.settleSpellings(); err != nil {
		return err
	}
	r.file.orderStates()
	r.file.Notes = append(r.file.Notes, counts.Notes...)
	return nil
}

// sequences reads the cells of a sheet or of JSON by the rules for text.
func (r *reader) sequences(g *grid) error {
	var text bytes.Buffer
	out, line := csv.NewWriter(&text), 1
	for _, row := range g.rows {
		for ; row.afterGap && line < int(row.line); line++ {
			_ = out.Write(nil) // a buffer cannot fail
		}
		_ = out.Write(row.cells)
		line++
	}
	out.Flush()
	return r.sequenceText(&text, ',')
}
