package chainfile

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

// table reads a grid as a square matrix.
func (r *reader) table(g *grid) error {
	rows := g.rows
	for len(rows) > 1 && r.isRemark(rows[len(rows)-1], rows[len(rows)-2], rows[0]) {
		rows = rows[:len(rows)-1]
	}
	if len(rows) > maxSide+2*maxTitle {
		return job.Advise("%w%w", job.Limit("there are %d rows, and the limit for a table is %d", len(rows), maxSide), listAdvice)
	}
	t, titles := r.findTable(g, rows)
	if t == nil {
		return fmt.Errorf("%s: no table starts within %d lines", g.line(rows[0]), maxTitle)
	}
	if err := cmp.Or(r.checkProse(g, t, titles, g.rows[len(rows):]), r.dropLoneTotals(t), r.checkDoubts(t), t.checkShape(g)); err != nil {
		return err
	}
	target, err := r.nameStates(t)
	if err != nil {
		return err
	}
	r.file.dense = true
	if g.style != byCell { // a workbook's own numbers say nothing of how its text is written
		r.numbers.cells = cellsOf(t.rows, t.columns)
	}
	r.file.entries = make([]entry, 0, len(t.rows)*len(t.columns)) // memory that is not used is not touched
	for i, row := range t.rows {
		for k, j := range t.columns {
			cell := row.cell(j)
			if w, ok := r.numbers.short(cell); ok && w.sign > 0 { // as add would, without the calls
				r.file.entries = append(r.file.entries, entry{int32(i), int32(target[k]), row.place(j), w})
			} else if cell != "" && cell != "0" {
				if err := r.add(i, target[k], cell, row.place(j)); err != nil {
					return err
				}
			}
		}
		if err := r.ctx.Err(); err != nil {
			return err
		}
	}
	return r.dropMargins()
}

// sumsCannotOrient reports whether a transposed table would pass unnoticed.
func (r *reader) sumsCannotOrient() bool {
	return (r.opt.As == Counts || r.opt.As == Rates) && !r.opt.Transpose
}

// findTable gives the table and the titles above it. It starts at the header that best names
// the rows or, if none does, at the first line that is no title; and never below a row of data.
func (r *reader) findTable(g *grid, rows []row) (t *table, titles []row) {
	for i, first := range rows[:min(len(rows), maxTitle+1)] {
		if i+1 < len(rows) && (r.isCaption(first) || i == 0 && isSizeLine(first, len(rows)-1)) {
			continue
		}
		switch here := r.layOut(rows[i:]); {
		case t == nil && (i+1 == len(rows) || !g.isTitle(rows[i:], here)), here.shared > 1 && (t == nil || here.shared >= t.shared):
			t, titles = here, rows[:i]
		}
		if isData(first) || t != nil && t.shared > 1 && first.line > t.header.line && slices.Contains(t.top, first.cell(t.sideColumn)) {
			break
		}
	}
	return t, titles
}

// isTitle reports whether the first row can be neither entries nor, as in t, their header.
func (g *grid) isTitle(rows []row, t *table) bool {
	first, width, square := rows[0], len(rows[len(rows)-1].cells), len(t.rows) == len(t.columns)
	apart := slices.ContainsFunc(rows[1:min(len(rows), maxTitle)], func(r row) bool { return r.afterGap }) && !rows[len(rows)-1].afterGap
	switch {
	case isData(first):
		return false
	case g.isProse(first.cells), apart && !square && (len(first.cells) != width || !isData(rows[1])):
		return true
	case len(first.cells) == width, square && t.top != nil, isData(rows[1]) && (t.top != nil || len(first.cells) == len(rows[1].cells)):
		return false
	}
	return g.separator == ' ' || len(first.cells) < width
}

// isProse tells a sentence from a header with as many words.
func (g *grid) isProse(cells []string) bool {
	return g.separator == ' ' && len(cells) < 100 && sentence().MatchString(strings.Join(cells, " "))
}

var sentence = tabular.Regexp(`(?i)(^| )(of|the|for|and|with|per|my|markov|chain|matrix|table|graph|model|data|transitions?|rates|probabilities|exercise|example|=)([ :{]|$)`)

// checkProse refuses the lines around a table if they change its meaning, and notes the rest.
func (r *reader) checkProse(g *grid, t *table, titles, remarks []row) error {
	if len(titles) > 0 && len(t.rows) == 1 && len(t.columns) == 1 && t.shared == 0 {
		return fmt.Errorf("%s: no table starts here, and only %s is like one%w", g.line(titles[0]), g.line(t.rows[0]), listAdvice)
	}
	headers := slices.DeleteFunc(g.openingComments(), func(c row) bool { return overlap(c.cells, t.side) < len(c.cells)-1 })
	for _, title := range slices.Concat(titles, headers, []row{t.header}) {
		if len(title.cells) == 2 && scaleLine().MatchString(strings.Join(title.cells, " ")) {
			return fmt.Errorf("%s scales a display that has lost digits: save the matrix with writematrix", g.line(title))
		}
		if t.top == nil && title.line < t.header.line && overlap(title.cells, t.side) > 1 && !r.opt.ByPosition && !slices.Equal(slices.DeleteFunc(title.filled(), func(cell string) bool { return !slices.Contains(t.side, cell) }), t.side) {
			return fmt.Errorf("%s names the states in another order than the rows, but does not have one label for each column", g.line(title))
		}
	}
	if heading := t.rowsAreDestinations(g, titles, remarks, !r.sumsCannotOrient()); heading != "" && !r.opt.Transpose {
		return job.Advise("%s: %s says that the rows are destinations: if they are, use %v; if not, mend the heading", g.line(t.header), tabular.Quote(heading), useTranspose)
	}
	if len(remarks) > 0 {
		r.note("skipped %s below the table", words.Count(len(remarks), "line", "lines"))
	}
	if len(t.text) > 0 {
		r.note("skipped %s of text or row numbers", words.Count(len(t.text), "column", "columns"))
	}
	if t.shared > 1 { // no row of data can be above such a header
		return r.skipTitles(titles, row{})
	}
	return r.skipTitles(titles, g.rows[len(g.rows)-len(remarks)-1])
}

var scaleLine = tabular.Regexp(`^1\.0e[-+]\d+ \*$`) // MATLAB's common factor

// isCaption reports whether a row is one cell of prose, and no formula.
func (r *reader) isCaption(row row) bool {
	cells := row.filled()
	if len(cells) != 1 || !isWord(cells[0]) || notFinite().MatchString(cells[0]) {
		return false
	}
	return len(row.cells) == 1 || r.variables(cells[0]) == nil || row.cells[0] != "" && len(cells[0]) > 3 && !isFormula(cells[0])
}

func (r *reader) isRemark(last, before, header row) bool {
	if len(before.cells) == 1 {
		return false
	}
	if r.isCaption(last) {
		return last.afterGap || strings.ContainsAny(last.filled()[0], " :>")
	}
	first := last.filled()[0]
	return strings.HasSuffix(first, ":") && !isData(last) && !slices.Contains(header.cells, first) || last.afterGap && isWord(first) && len(last.cells) != len(before.cells) && !isData(last)
}

// isSizeLine recognises the "3" or "3 3" with which programs start a matrix.
func isSizeLine(first row, n int) bool {
	return len(first.cells) <= 2 && len(first.cells) < n && every(first.cells, func(cell string) bool { return cell == strconv.Itoa(n) })
}

// isData reports whether a row is numbers, after at most one label.
func isData(r row) bool {
	cells := r.filled()
	numbers := len(slices.DeleteFunc(slices.Clone(cells), isWord))
	return numbers == len(cells) || numbers >= 2 && numbers >= len(cells)-1
}

// checkShape refuses a table that is ragged, not square or too large.
func (t *table) checkShape(g *grid) error {
	if len(t.rows) == 0 {
		return fmt.Errorf("%s has labels, and there are no rows below it%w", g.line(t.header), t.advice(g))
	}
	if len(t.columns) == 0 {
		return fmt.Errorf("%s: there are names, and no entries%w", g.line(t.rows[0]), t.advice(g))
	}
	if g.style != byCell {
		if err := t.checkWidths(g); err != nil {
			return err
		}
	}
	n, last := len(t.columns), t.rows[len(t.rows)-1]
	shape := fmt.Sprintf("the table has %s and %s of entries, so it is not square", words.Count(len(t.rows), "row", "rows"), words.Count(n, "column", "columns"))
	if n != len(t.rows) && t.shared > 1 {
		shape += ": " + unmatched(t.top, t.side)
	} else if n == 2*len(t.rows) && g.separator == ',' && !hasFractions(t.rows, t.columns) {
		shape += " (decimal commas need quotes, or semicolons between cells)"
	}
	switch {
	case min(n, len(t.rows)) > maxSide:
		return errTooManyCells
	case len(t.rows) == n && g.openEnded && t.columns[n-1] == len(last.cells)-1 && !slices.ContainsFunc(t.rows[:n-1], func(r row) bool { return slices.Contains(across(r, t.columns), "") }) &&
		slices.Index(across(last, t.columns), "") == n-1:
		return fmt.Errorf("%s: the file ends where its last entry should be; is it cut off?", g.style.place(last.place(t.columns[n-1])))
	case len(t.rows) < n:
		return fmt.Errorf("%s: %s; is it cut off?%w", g.style.place(last.place(t.columns[len(t.rows)])), shape, t.advice(g))
	case len(t.rows) > n:
		return fmt.Errorf("%s: %s%w", g.style.place(t.rows[n].place(t.columns[0])), shape, t.advice(g))
	}
	return nil
}

// checkWidths blames the first row whose length is not the usual one.
func (t *table) checkWidths(g *grid) error {
	end := t.columns[len(t.columns)-1] + 1
	short := slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool { return len(r.cells) >= end })
	if len(short) == 0 {
		return nil
	}
	long := slices.IndexFunc(t.rows, func(r row) bool { return len(r.cells) >= end })
	if long >= 0 && 2*len(short) > len(t.rows) && len(short[0].cells) > 0 {
		r := t.rows[long]
		return fmt.Errorf("%s: the row has %s, and %s has %d%w", g.style.place(r.place(len(short[0].cells))),
			words.Count(len(r.cells), "cell", "cells"), g.line(short[0]), len(short[0].cells), t.advice(g))
	}
	r := short[0]
	return fmt.Errorf("%s: the row ends after %s of %d; is it cut off?%w", g.style.place(r.place(len(r.cells))),
		words.Count(len(r.cells), "cell", "cells"), end, t.advice(g))
}

var listAdvice = job.Advise("\nfor a list of edges, use %v or %v; for observed states, %v", use("Format", "edges"), use("Columns", "FROM,TO,WEIGHT"), useAs(Sequence))

// advice ends a message, with the option for what a misshapen table is likely to be.
func (t *table) advice(g *grid) error {
	switch width := len(t.columns); {
	case g.separator == ' ' && slices.ContainsFunc(t.rows, startsWithTwoWords):
		return errors.New("\nbetween spaces, a label that has a space needs quotes")
	case t.shared > 1:
	case len(t.rows) > 1 && width > 1 && (width <= 6 && len(t.rows) > width || width == 3):
		return listAdvice
	case len(t.rows) <= 1 || width <= 1 || slices.ContainsFunc(t.rows[0].cells[1:], isWord):
		return job.Advise("\nfor observed states, use %v", useAs(Sequence))
	}
	return errors.New("")
}

func startsWithTwoWords(r row) bool {
	return len(r.cells) > 3 && every(r.cells[:2], isWord) && every(r.cells[len(r.cells)-2:], isNumber)
}
