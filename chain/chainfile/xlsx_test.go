package chainfile_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
)

// workbook saves what fill does to a workbook whose Sheet1 has a chain at B3.
func workbook(t testing.TB, fill func(book *excelize.File) error) string {
	book := excelize.NewFile()
	for i, cells := range [][]any{
		{"Weather"},
		{},
		{nil, nil, "sun", "fog", "rain"},
		{nil, "sun", 0.5, "1/4", 0.25},
		{nil, "fog", 0.2, nil, 0.8},
		{nil, "rain", 0.1, 0.3, 0.6},
	} {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
	}
	require.NoError(t, fill(book))
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

func TestWorkbooks(t *testing.T) {
	set := func(cell string, value any) string {
		return workbook(t, func(book *excelize.File) error { return book.SetCellValue("Sheet1", cell, value) })
	}
	secondSheet := func(values ...any) string {
		return workbook(t, func(book *excelize.File) error {
			_, err := book.NewSheet("More")
			require.NoError(t, err)
			return book.SetSheetCol("More", "A1", &values)
		})
	}
	plain := set("A1", "Weather")
	run(t, []example{
		{"plain", plain, none, named},
		{"stored in 17 digits", workbook(t, func(book *excelize.File) error {
			return book.SetCellDefault("Sheet1", "C6", "9.9999999999999999E-2")
		}), none, named},
		{"shown as whole percentages", workbook(t, func(book *excelize.File) error {
			style, err := book.NewStyle(&excelize.Style{NumFmt: 1})
			require.NoError(t, err)
			return book.SetCellStyle("Sheet1", "C4", "E6", style)
		}), none, named},
		{"beside a sheet of notes", secondSheet("From a textbook.", "See page 3."), none, named},
		{"beside another table", secondSheet(1, 2), none, "!Sheet1, More…--sheet"},
		{"chosen sheet", secondSheet(1, 2), options{Sheet: "sheet1"}, named},
		{"no such sheet", plain, options{Sheet: "P"}, "!only Sheet1"},
		{"fraction made a date", set("D4", time.Date(2024, 1, 4, 0, 0, 0, 0, time.UTC)), asCounts, "!cell D4…date"},
		{"negative", set("E5", -0.8), none, "!row 5, column 5 (cell E5)…negative"},
		{"formula never computed", workbook(t, func(book *excelize.File) error {
			return book.SetCellFormula("Sheet1", "D5", "1-C5-E5")
		}), asCounts, "!cell D5…no saved value"},
		{"merged entries", workbook(t, func(book *excelize.File) error { return book.MergeCell("Sheet1", "C5", "D5") }), asCounts, "!cell C5…merged"},
		{"a day and its hour", set("D4", time.Date(2024, 1, 4, 9, 30, 0, 0, time.UTC)), asCounts, "!2024-01-04 09:30:00…date"},
		{"a merged state", workbook(t, func(book *excelize.File) error { return book.MergeCell("Sheet1", "C3", "D3") }), asSequence, "!cell C3…merged"},
		{"merged title", workbook(t, func(book *excelize.File) error { return book.MergeCell("Sheet1", "A1", "E2") }), none, named},
		{"cut off", plain[:len(plain)/2], none, "!cut off"},
		{"sheet of text", bare, options{Sheet: "P"}, "!--sheet"},
	})
}

func TestWorkbookThatUnpacksTooFar(t *testing.T) {
	var saved bytes.Buffer
	archive := zip.NewWriter(&saved)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	example{text: saved.String(), want: "!limit of 256 MiB"}.check(t)
}

func TestFileTooLarge(t *testing.T) {
	example{text: strings.Repeat("0,", 33<<20), want: "!limit of 64 MiB"}.check(t)
}

func TestErrorsAreNamed(t *testing.T) {
	for text, want := range map[string]error{
		"1,2\n3":                           chainfile.ErrUnreadable,
		"1,2\n3,4":                         chain.ErrInvalid,
		"0,1e9999\n1,0":                    chainfile.ErrTooLarge,
		coordinate + "9999999 9999999 0":   chainfile.ErrTooLarge,
		strings.Repeat("a b\n", 5_100_000): chainfile.ErrTooLarge,
		strings.Repeat("1,0\n", 6000):      chainfile.ErrTooLarge,
	} {
		_, err := read(text, none)
		require.ErrorIs(t, err, want, "%.40q", text)
	}
	_, err := read("0.5,1\n0.5,0", none)
	var advice *chainfile.OptionError
	require.ErrorAs(t, err, &advice)
	require.Equal(t, "Transpose", advice.Options[0].Name)
}
