package chainfile

import (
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
	t, titles, err := r.findTable(g)
	if err != nil {
		return err
	}
	for _, note := range t.notes {
		r.note("%s", note)
	}
	if heading := t.rowsAreDestinations(g, titles, !r.sumsCannotOrient()); heading != "" && !r.opt.Transpose {
		return job.Advise("%s: %s says that the rows are destinations: if they are, use %v; if not, mend the heading", g.line(t.header), tabular.Quote(heading), useTranspose)
	}
	if len(t.rows) > maxSide {
		return job.Limit("there are %d states, and the limit for a table is %d", len(t.rows), maxSide)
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

// findTable skips the titles above a table and the remarks below it. It never
// skips a row of data, or a header that names the rows: either would turn a
// damaged table into a different one that looks sound.
func (r *reader) findTable(g *grid) (t *table, titles []row, failure error) {
	rows := g.rows
	for len(rows) > 1 && r.isRemark(rows[len(rows)-1], rows[len(rows)-2], rows[0]) {
		rows = rows[:len(rows)-1]
	}
	if len(rows) > maxSide+2*maxTitle {
		return nil, nil, job.Advise("%w%w", job.Limit("there are %d rows, and the limit for a table is %d", len(rows), maxSide), listAdvice)
	}
	failedWithHeader, needsHeader := false, false
	for start, first := range rows[:min(len(rows), maxTitle+1)] {
		if scaleLine().MatchString(strings.Join(first.filled(), " ")) {
			return nil, nil, fmt.Errorf("%s scales a display that has lost digits: save the matrix with writematrix", g.line(first))
		}
		if start+1 < len(rows) && (r.isCaption(first) || start == 0 && isSizeLine(first, len(rows)-1) ||
			(first.cell(len(rows[start+1].cells)-1) == "" || g.separator == ' ') && every(first.filled(), isWord) && r.layOut(rows[start+1:]).certain) {
			continue
		}
		t := r.layOut(rows[start:])
		t.spaced = g.separator == ' '
		err := t.check(g)
		// A title set apart by a blank line can have as many words as a header.
		titleFits := t.spaced && t.top != nil && len(t.rows) > 0 && t.rows[0].afterGap && overlap(t.top, t.side) == 0
		if err == nil && !titleFits && (t.top != nil || !needsHeader) {
			if err := t.checkTitles(g, rows[:start]); err != nil && !r.opt.ByPosition {
				return nil, nil, err
			}
			if below := len(g.rows) - len(rows); below > 0 {
				r.note("skipped %s below the table", words.Count(below, "line", "lines"))
			}
			like := t.rows[0]
			if t.certain && len(t.rows) > 1 { // no row of data can be above such a header
				like = row{}
			}
			return t, rows[:start], r.skipTitles(rows[:start], like)
		}
		if err != nil && (failure == nil || t.certain && len(t.side) > 2 || !needsHeader && (t.top != nil || !failedWithHeader)) {
			failure, failedWithHeader = err, t.top != nil
		}
		if t.certain || isData(first) {
			break
		}
		// A row with a number, or with the labels of the rows, may be part of the table.
		apart := slices.ContainsFunc(rows[start+1:min(len(rows), maxTitle+1)], func(r row) bool { return r.afterGap })
		last := rows[len(rows)-1]
		needsHeader = needsHeader || !apart && len(first.filled()) > 1 && (g.separator != ' ' && len(first.cells) >= len(last.cells) ||
			len(first.cells) == len(last.cells) && slices.ContainsFunc(last.cells[1:], isWord))
	}
	if failure == nil {
		failure = fmt.Errorf("%s: no table starts within %d lines", g.line(rows[0]), maxTitle)
	}
	return nil, nil, failure
}

// checkTitles refuses a title that may be a header with the columns in another order.
func (t *table) checkTitles(g *grid, titles []row) error {
	labels := setOf(t.side)
	for _, title := range titles {
		named := slices.DeleteFunc(title.filled(), func(cell string) bool { return !labels[cell] })
		if t.top == nil && len(named) > 1 && !slices.IsSortedFunc(named, func(a, b string) int { return slices.Index(t.side, a) - slices.Index(t.side, b) }) {
			return fmt.Errorf("%s names the states in another order than the rows, but does not have one label for each column", g.line(title))
		}
	}
	return nil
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
		return last.afterGap || strings.ContainsAny(last.filled()[0], " :")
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

// check refuses a table that is ragged or not square.
func (t *table) check(g *grid) error {
	if t.problem != nil {
		return fmt.Errorf("%s: %w", g.style.place(t.header.place(0)), t.problem)
	}
	if len(t.rows) == 0 {
		return fmt.Errorf("%s has labels, and there are no rows below it%w", g.line(t.header), t.advice())
	}
	if len(t.columns) == 0 {
		return fmt.Errorf("%s: there are names, and no entries%w", g.line(t.rows[0]), t.advice())
	}
	if g.style != byCell {
		if err := t.checkWidths(g); err != nil {
			return err
		}
	}
	n, last := len(t.columns), t.rows[len(t.rows)-1]
	shape := fmt.Sprintf("the table has %s and %s of entries, so it is not square", words.Count(len(t.rows), "row", "rows"), words.Count(n, "column", "columns"))
	if n == 2*len(t.rows) && g.separator == ',' && !hasFractions(t.rows, t.columns) {
		shape += " (decimal commas need quotes, or semicolons between cells)"
	} else if n != len(t.rows) && t.top != nil && t.side != nil && t.certain {
		shape += ": " + unmatched(t.top, t.side)
	}
	switch {
	case len(t.rows) == n && g.openEnded && t.columns[n-1] == len(last.cells)-1 && t.blanks() == 1:
		return fmt.Errorf("%s: the file ends where its last entry should be; is it cut off?", g.style.place(last.place(t.columns[n-1])))
	case len(t.rows) < n:
		return fmt.Errorf("%s: %s; is it cut off?%w", g.style.place(last.place(t.columns[len(t.rows)])), shape, t.advice())
	case len(t.rows) > n:
		return fmt.Errorf("%s: %s%w", g.style.place(t.rows[n].place(t.columns[0])), shape, t.advice())
	}
	return nil
}

func (t *table) blanks() (n int) {
	for cell := range cellsOf(t.rows, t.columns) {
		if cell == "" {
			n++
		}
	}
	return n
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
			words.Count(len(r.cells), "cell", "cells"), g.line(short[0]), len(short[0].cells), t.advice())
	}
	r := short[0]
	return fmt.Errorf("%s: the row ends after %s of %d; is it cut off?%w", g.style.place(r.place(len(r.cells))),
		words.Count(len(r.cells), "cell", "cells"), end, t.advice())
}

var listAdvice = job.Advise("\nfor a list of edges, use %v or %v; for observed states, %v", use("Format", "edges"), use("Columns", "FROM,TO,WEIGHT"), useAs(Sequence))

// advice ends a message, with the option for what a misshapen table is likely to be.
func (t *table) advice() error {
	switch width := len(t.columns); {
	case t.spaced && slices.ContainsFunc(t.rows, startsWithTwoWords):
		return errors.New("\nbetween spaces, a label that has a space needs quotes")
	case t.certain:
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
