package tabular

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
)

// Every reports whether all the cells pass a test.
func Every(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}

// Map applies a function to each item. It keeps nil as nil.
func Map[From, To any](items []From, f func(From) To) []To {
	if items == nil {
		return nil
	}
	results := make([]To, len(items))
	for k, item := range items {
		results[k] = f(item)
	}
	return results
}

// At returns cell j, counting from 0. It is blank outside the row.
func At(cells []string, j int) string {
	if j < 0 || j >= len(cells) {
		return ""
	}
	return cells[j]
}

// Filled returns the cells that are not blank.
func Filled(cells []string) []string {
	return slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
}

// Set holds the different cells.
func Set(cells []string) map[string]bool {
	set := map[string]bool{}
	for _, cell := range cells {
		set[cell] = true
	}
	return set
}

// Distinct reports whether no cell is repeated.
func Distinct(cells []string) bool { return len(Set(cells)) == len(cells) }

// CountsUp reports whether each cell is a whole number, and one more than the last.
func CountsUp(cells []string) bool {
	first := 0
	for k, cell := range cells {
		n, err := strconv.Atoi(StateName(cell))
		if k == 0 {
			first = n
		}
		if err != nil || n != first+k {
			return false
		}
	}
	return len(cells) > 0
}

// IsCounting reports whether cells count up from 0 or from 1.
func IsCounting(cells []string) bool {
	return CountsUp(cells) && (StateName(cells[0]) == "0" || StateName(cells[0]) == "1")
}

// Column finds a name in a header, in any case if it must, or gives -1.
func Column(header []string, name string) int {
	if j := slices.Index(header, name); j >= 0 {
		return j
	}
	return slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(cell, name) })
}

// Choice refuses an option that is given, and is none of its values.
func Choice(name, value string, allowed ...string) error {
	if value != "" && !slices.Contains(allowed, value) {
		return job.Advise("%v must be one of %s, not %q", job.Option{Name: name}, strings.Join(allowed, ", "), value)
	}
	return nil
}

// CheckText refuses an archive, and what UTF-16 with no byte-order mark decodes to.
func CheckText(text []byte) error {
	if bytes.HasPrefix(text, []byte("PK\x03\x04")) || bytes.HasPrefix(text, []byte("\x1f\x8b")) {
		return errors.New("this is a workbook, or is compressed: save it as CSV")
	}
	if bytes.Count(text, []byte{0}) > len(text)/4 {
		return job.Advise("the file is full of NUL bytes: if it is text, name its encoding, as in %v", job.Option{Name: "Encoding", Value: "utf-16le"})
	}
	return nil
}
