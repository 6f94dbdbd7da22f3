package words

import (
	"strconv"
	"strings"
)

// Cell puts an apostrophe before text that a spreadsheet would run as a formula.
// Signed numbers and spins, such as -1 and +-+, name nothing to run.
func Cell(text string) string {
	if isFormula(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

// FromCell undoes [Cell].
func FromCell(cell string) string {
	if strings.HasPrefix(cell, "'") && isFormula(strings.TrimLeft(cell, "'")) {
		return cell[1:]
	}
	return cell
}

func isFormula(text string) bool {
	switch text = strings.TrimLeft(text, " \t\r\n"); {
	case text == "":
		return false
	case text[0] == '+' || text[0] == '-':
		_, err := strconv.ParseFloat(text, 64)
		return strings.Trim(text, "+-") != "" && (err != nil || strings.Trim(text, "+-.0123456789eE") != "")
	}
	return text[0] == '=' || text[0] == '@'
}
