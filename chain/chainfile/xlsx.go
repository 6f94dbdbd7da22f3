package chainfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// maxUnzipped bounds a workbook's XML, all of which stays in memory.
const maxUnzipped = 256 << 20

func (r *reader) workbook(data []byte) error {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil && strings.Contains(err.Error(), "unzip size") {
		return job.Limit("the workbook unpacks to more than the limit of %d MiB", maxUnzipped>>20)
	}
	if err != nil {
		return fmt.Errorf("not an xlsx workbook, or cut off: %w", err)
	}
	defer book.Close() //nolint:errcheck // only read
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return errors.New("not an xlsx workbook: save it as xlsx or CSV")
	}
	if r.opt.Sheet != "" {
		k := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, r.opt.Sheet) })
		if k < 0 {
			return fmt.Errorf("there is no sheet %q, only %s", r.opt.Sheet, words.List(sheets))
		}
		return r.sheet(book, sheets[k])
	}
	// A sheet of notes is no rival, but a damaged table is: reading the other
	// sheet would give the answer for another chain.
	var tables []string
	for _, name := range sheets {
		if visible, _ := book.GetSheetVisible(name); len(sheets) == 1 || visible && hasTable(book, name) {
			tables = append(tables, name)
		}
	}
	switch {
	case len(tables) != 1:
		return job.Advise("the workbook has the sheets %s: choose one with %v", words.List(sheets), use("Sheet"))
	case len(sheets) > 1:
		r.note("read the sheet %s, the only one with a table", tables[0])
	}
	return r.sheet(book, tables[0])
}

// hasTable reports whether a sheet starts with more than a few lines of prose.
func hasTable(book *excelize.File, name string) bool {
	rows, err := book.Rows(name)
	if _, damage := book.GetMergeCells(name, true); err != nil || damage != nil {
		return damage != nil && !strings.Contains(damage.Error(), "not a worksheet")
	}
	defer rows.Close() //nolint:errcheck // only read
	tabulated := 0
	for i := 0; i < 10*maxTitle && rows.Next(); i++ {
		cells, _ := rows.Columns(excelize.Options{RawCellValue: true})
		filled := tabular.Filled(cells)
		if slices.ContainsFunc(filled, isNumber) || len(filled) > 2 || len(filled) > 0 && !strings.Contains(strings.Join(filled, ""), " ") {
			tabulated++
		}
	}
	return tabulated > 1
}

func (r *reader) sheet(book *excelize.File, name string) error {
	// This parses the whole sheet, and so reports the damage at which Rows stops in silence.
	merged, err := book.GetMergeCells(name, true)
	if err != nil {
		return fmt.Errorf("the sheet %s is damaged or cut off: %w", name, err)
	}
	calculation, err := book.GetCalcProps()
	if err != nil {
		return err
	}
	rows, err := book.Rows(name)
	if err != nil {
		return err
	}
	g := &grid{style: byCell}
	r.file.style = byCell
	s := sheet{book, name, hasFormulas(book), calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad, map[int]bool{}}
	for line := 1; rows.Next() && err == nil; line++ {
		var cells []string
		if cells, err = rows.Columns(excelize.Options{RawCellValue: true}); err != nil {
			break
		}
		for j, cell := range cells {
			if cells[j], err = s.value(cell, line, j+1); err != nil {
				return r.errorAt(place{int32(line), int32(j + 1)}, "%w", err)
			}
		}
		err = errors.Join(g.add(line, cells), r.ctx.Err())
	}
	if err = errors.Join(err, rows.Close()); err != nil {
		return err
	}
	// A sheet does not record the blank cells that end a row.
	width := 0
	for _, row := range g.rows {
		width = max(width, len(row.cells))
	}
	if width*len(g.rows) > maxCells {
		return errTooManyCells
	}
	for i, row := range g.rows {
		g.rows[i].cells = append(row.cells, make([]string, width-len(row.cells))...)
	}
	if err := r.unmerge(g, merged); err != nil {
		return err
	}
	return r.grid(g, false)
}

// unmerge repeats a label down the rows that it spans, as pandas' outer index does.
// A number that spans entries could be each of them, or their sum.
func (r *reader) unmerge(g *grid, merged []excelize.MergeCell) error {
	var fill []func() // once all have been judged
	for _, m := range merged {
		left, top, err := excelize.CellNameToCoordinates(m.GetStartAxis())
		right, bottom, failure := excelize.CellNameToCoordinates(m.GetEndAxis())
		if err != nil || failure != nil {
			return errors.Join(err, failure)
		}
		i, found := slices.BinarySearchFunc(g.rows, top, func(r row, line int) int { return int(r.line) - line })
		if !found || g.rows[i].cell(left-1) == "" {
			continue
		}
		value, isLabel := g.rows[i].cells[left-1], left == right
		for _, below := range g.rows[i+1:] {
			if int(below.line) > bottom || !isLabel {
				break
			}
			if isLabel = every(below.cells[:left], isBlank); isLabel {
				fill = append(fill, func() { below.cells[left-1] = value })
			}
		}
		if !isLabel && (isNumber(value) || r.opt.As == Sequence) && len(g.rows[i].filled()) > 1 {
			return r.errorAt(g.rows[i].place(left-1), "the value is merged over several cells: give each its own")
		}
	}
	for _, f := range fill {
		f()
	}
	return nil
}

type sheet struct {
	book     *excelize.File
	name     string
	formulas bool
	stale    bool         // the writer calculates nothing, and saves 0 for a formula
	isDate   map[int]bool // by style
}

// hasFormulas spares most workbooks a look-up for every blank cell.
func hasFormulas(book *excelize.File) (found bool) {
	book.Pkg.Range(func(_, part any) bool {
		xml, _ := part.([]byte)
		found = bytes.Contains(xml, []byte("</f>")) || bytes.Contains(xml, []byte(":f>"))
		return !found
	})
	return found
}

// value turns what a cell stores into what its author typed.
func (s sheet) value(raw string, line, column int) (string, error) {
	name := func() string {
		cell, _ := excelize.CoordinatesToCellName(column, line)
		return cell
	}
	if s.formulas && (raw == "" || raw == "0" && s.stale) {
		formula, err := s.book.GetCellFormula(s.name, name())
		if err != nil {
			return "", err
		}
		if formula != "" && (s.stale || !strings.Contains(formula, `""`)) {
			return "", errors.New("the formula has no saved value: open the workbook in a spreadsheet program and save it")
		}
	}
	x, err := strconv.ParseFloat(raw, 64)
	if _, isDecimal := scanNumeral(raw); err != nil || !isDecimal {
		return raw, nil //nolint:nilerr // the cell is text
	}
	const firstDate, lastDate = 25569, 73050 // 1970 and 2099
	if firstDate <= x && x <= lastDate && s.showsDate(name()) {
		day, err := excelize.ExcelDateToTime(x, false)
		return strings.TrimSuffix(day.Format(time.DateTime), " 00:00:00"), err
	}
	// A cell holds a float64, in up to 17 digits; the fewest that give it are the ones typed. More digits are text.
	mantissa, _, scaled := strings.Cut(strings.ToLower(raw), "e")
	if short := strconv.FormatFloat(x, 'f', -1, 64); (len(raw) >= 16 && len(short) < len(raw) || scaled && x != 0 && len(short) < 400) &&
		len(strings.TrimLeft(strings.ReplaceAll(mantissa, ".", ""), "-0")) <= 17 {
		return short, nil
	}
	return raw, nil
}

var dateFormat = tabular.Regexp(`(?i)^[^"]*(d.*m|m.*d|m.*yy|yy.*m)`)

func (s sheet) showsDate(cell string) bool {
	id, _ := s.book.GetCellStyle(s.name, cell)
	isDate, known := s.isDate[id]
	if style, err := s.book.GetStyle(id); !known && err == nil {
		n := style.NumFmt // ECMA-376 numbers the built-in formats
		isDate = 14 <= n && n <= 17 || n == 22 || 27 <= n && n <= 36 || 50 <= n && n <= 58 ||
			style.CustomNumFmt != nil && dateFormat().MatchString(*style.CustomNumFmt)
		s.isDate[id] = isDate
	}
	return isDate
}
