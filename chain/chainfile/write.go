package chainfile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/poly"
)

// Write saves the chain in one of the formats table (as CSV), edges, mtx and dot, which
// may be named by an extension. It first reads the text back, and writes nothing
// unless that gives the same chain with no options.
func (r *Reading) Write(ctx context.Context, w io.Writer, format string) error {
	format = formatOf(format)
	var text bytes.Buffer
	var failure error
	written := 0
	// For rates, a matrix has the diagonal that shows them to be rates. After a failure the rows are empty.
	rows := func(i int) (row []chain.QuotientEdge) {
		if text.Len() > MaxBytes || format != "table" && written > MaxEdges {
			failure = job.Limit("the file would pass the limit of %d MiB or %d edges, and not read back", MaxBytes>>20, MaxEdges)
		}
		if failure = cmp.Or(failure, ctx.Err()); failure != nil {
			return nil
		}
		if row = r.Entries(i); r.As == Rates && len(row) > 0 && (format == "table" || format == "mtx") {
			var exit chain.Quotient
			exit, failure = chain.Total(ctx, row)
			exit.Num = exit.Num.Neg()
			row = append(slices.Clip(row), chain.QuotientEdge{From: i, To: i, Weight: exit})
		}
		written += len(row)
		return row
	}
	switch n := len(r.States()); {
	case format == "table" && n > maxSide:
		return job.Limit("a table has at most %d states, not %d: save a list of edges", maxSide, n)
	case format == "table":
		r.writeTable(&text, rows)
	case format == "edges":
		r.writeEdges(&text, rows, "#", "from\tto\tweight\n", "%s\t%s\t%s\n", "", cell)
	case format == "dot":
		r.writeEdges(&text, rows, "//", "digraph {\n", "\t%s -> %s [label=%s];\n", "}\n", func(name string) string { return `"` + dotQuotes.Replace(name) + `"` })
	case format == "mtx" && r.Numeric == nil:
		return job.Advise("Matrix Market holds only numbers: give the variables values with %v", useSet)
	case format == "mtx":
		r.writeMarket(&text, rows)
	default:
		return errors.New("a chain can be written only as table, edges, mtx or dot")
	}
	if failure != nil {
		return failure
	}
	var back *Reading
	f, err := Read(ctx, bytes.NewReader(text.Bytes()), Options{Format: format, Quotients: true})
	if err == nil {
		back, err = f.Chain(ctx)
	}
	if err == nil && !r.equal(back) {
		err = errors.New("it would be another chain")
	}
	if err != nil {
		return fmt.Errorf("the file would not read back, so try another format: %w", err)
	}
	_, err = text.WriteTo(w)
	return err
}

func (r *Reading) equal(other *Reading) bool {
	same := slices.Equal(r.States(), other.States()) && (r.As == Rates) == (other.As == Rates)
	for i := 0; same && i < len(r.States()); i++ {
		same = slices.EqualFunc(r.Entries(i), other.Entries(i), func(a, b chain.QuotientEdge) bool {
			return a.To == b.To && a.Weight.Num.Equal(b.Weight.Num) && a.Weight.Den.Equal(b.Weight.Den)
		})
	}
	return same
}

var dotQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// cell quotes whatever a reader might take for more than a cell, and keeps a spreadsheet from running it.
func cell(text string) string {
	text = words.Cell(text)
	if strings.ContainsFunc(strings.TrimLeft(text, "'"), func(c rune) bool { return c > '~' || !ordinary[c] && c != '/' }) || strings.HasPrefix(text, "/") || strings.HasPrefix(text, "(") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// spell writes a weight exactly, as a decimal if it has one.
func spell(weight chain.Quotient) string {
	x, isNumber := weight.Num.Constant()
	if isNumber && weight.IsWhole() {
		if digits, ends := x.FloatPrec(); ends && digits <= 40 {
			return x.FloatString(digits)
		}
	}
	if isNumber && len(weight.Den.Vars()) == 1 && weight.Den.String() == weight.Den.Vars()[0] {
		return weight.Num.String() + "/(" + weight.Den.String() + ")" // 1/s could be a rate with its unit
	}
	return weight.String()
}

func (r *Reading) writeTable(w *bytes.Buffer, rows func(int) []chain.QuotientEdge) {
	names := mapped(r.States(), cell)
	fmt.Fprintf(w, "from\\to,%s\n", strings.Join(names, ","))
	for i, name := range names {
		cells := slices.Repeat([]string{"0"}, len(names))
		for _, e := range rows(i) {
			cells[e.To] = cell(spell(e.Weight))
		}
		fmt.Fprintf(w, "%s,%s\n", name, strings.Join(cells, ","))
	}
}

func (r *Reading) writeDirectives(w *bytes.Buffer, mark string) {
	names, _ := json.Marshal(r.States()) //nolint:errchkjson // strings cannot fail
	if fmt.Fprintf(w, "%s polycheck states: %s\n", mark, names); r.As == Rates {
		fmt.Fprintf(w, "%s polycheck rates\n", mark)
	}
}

func (r *Reading) writeEdges(w *bytes.Buffer, rows func(int) []chain.QuotientEdge, mark, opening, edge, closing string, quote func(string) string) {
	r.writeDirectives(w, mark)
	w.WriteString(opening)
	names := mapped(r.States(), quote)
	for i, name := range names {
		row := rows(i)
		if len(row) == 0 {
			row = []chain.QuotientEdge{{To: i, Weight: chain.Whole(poly.Poly{})}} // so that other programs meet the state too
		}
		for _, e := range row {
			fmt.Fprintf(w, edge, name, names[e.To], quote(spell(e.Weight)))
		}
	}
	w.WriteString(closing)
}

// writeMarket gives other programs 17 digits of a fraction such as 1/3, or more to tell it from another.
func (r *Reading) writeMarket(w *bytes.Buffer, rows func(int) []chain.QuotientEdge) {
	w.WriteString("%%MatrixMarket matrix coordinate real general\n")
	r.writeDirectives(w, "%")
	var entries []string
	meaning, n := map[string]*big.Rat{}, len(r.States())
	for i := range n {
		for _, e := range rows(i) {
			x, _ := e.Weight.Num.Constant()
			spelt := spell(e.Weight)
			text := spelt
			for digits := 17; strings.Contains(text, "/") || meaning[text] != nil && meaning[text].Cmp(x) != 0; digits++ {
				text = exact.Decimal(x, digits)
			}
			if meaning[text] == nil && text != spelt {
				fmt.Fprintf(w, "%% polycheck exactly: %s is %s\n", text, x.RatString())
			}
			meaning[text], entries = x, append(entries, fmt.Sprintf("%d %d %s\n", i+1, e.To+1, text))
		}
	}
	fmt.Fprintf(w, "%d %d %d\n%s", n, n, len(entries), strings.Join(entries, ""))
}
