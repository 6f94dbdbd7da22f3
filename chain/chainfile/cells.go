package chainfile

// What a block of cells looks like, before any of them is read.

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

func allNumbers(rows []row, columns []int) bool {
	for cell := range cellsOf(rows, columns) {
		if isWord(cell) {
			return false
		}
	}
	return true
}

func isWhole(cell string) bool {
	return tabular.IsDigits(strings.TrimPrefix(tabular.StateName(cell), "-"))
}

func hasFractions(rows []row, columns []int) bool {
	for cell := range cellsOf(rows, columns) {
		if cell != "" && !isWhole(cell) {
			return true
		}
	}
	return false
}

// isNumericHeader tells a row of labels from the first row of a table that has
// lost a column.
func isNumericHeader(first []string, body []row, columns []int) bool {
	if len(first) < 2 || !distinct(first) {
		return false
	}
	return isCounting(first) || every(first, isWhole) && hasFractions(body, columns) && isStochastic(body, columns) &&
		!isStochastic([]row{{cells: first}}, upTo(0, len(first))) ||
		slices.ContainsFunc(first, isWord) && !slices.Contains(first, "") && !slices.ContainsFunc(first, isFormula) && allNumbers(body, columns)
}

// isRowNumbers tells a column of labels from the first column of a table that
// has lost a row.
func isRowNumbers(side []string, body []row, columns []int) bool {
	return len(side) > 1 && isCounting(side) &&
		(len(side) > 3 || isStochastic(body, columns) && (len(side) == 3 || hasFractions(body, columns)))
}

// roughSum adds cells in floating point, which will do for telling labels and
// totals from entries.
func roughSum(cells []string) float64 {
	sum := 0.0
	for _, cell := range cells {
		above, below, isFraction := strings.Cut(strings.ReplaceAll(strings.TrimRight(cell, "% "), ",", "."), "/")
		x, _ := strconv.ParseFloat(above, 64)
		if y, _ := strconv.ParseFloat(below, 64); isFraction {
			x /= y
		}
		sum += x
	}
	return sum
}

func isAbout(x, y float64) bool { return math.Abs(x-y) <= 0.025*math.Abs(y)+1e-12 }

// isStochastic reports whether every row sums to about 1 or 100.
func isStochastic(rows []row, columns []int) bool {
	return !slices.ContainsFunc(rows, func(r row) bool {
		sum := roughSum(across(r, columns))
		return !isAbout(sum, 1) && !isAbout(sum, 100)
	})
}
