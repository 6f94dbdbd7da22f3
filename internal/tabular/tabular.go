// Package tabular holds what the readers of chains and of logs share: turning
// bytes into text, splitting it into cells, and recognising column names.
package tabular

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/polycheck/polycheck/internal/job"
)

// Decode reads r as text in the named encoding, by default UTF-8. A byte-order
// mark overrides the name.
func Decode(r io.Reader, name string) (io.Reader, error) {
	text, err := Transcode(r, name)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(text, encoding.UTF8Validator), nil
}

// Transcode is Decode for a caller that itself checks that the text is UTF-8.
func Transcode(r io.Reader, name string) (io.Reader, error) {
	enc, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return nil, job.Advise("unknown %v %q: try utf-8, utf-16le, windows-1252 or shift_jis", job.Option{Name: "Encoding"}, name)
	}
	if enc == xunicode.UTF8 {
		enc = encoding.Nop // its decoder would merge states by replacing bad bytes
	}
	return transform.NewReader(r, xunicode.BOMOverride(enc.NewDecoder())), nil
}

// Regexp compiles a pattern at its first use, which keeps start-up quick.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var colourCode = Regexp(`\x1b\[[0-9;]*m`)

// Clean removes from a cell what its author cannot see: space around it, runs
// of space within it, control characters, and the choice of how to compose accents.
func Clean(cell string) string {
	if !strings.ContainsFunc(cell, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return cell
	}
	cell = strings.Map(func(r rune) rune {
		if r == '\u200b' || r == '\ufeff' || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, colourCode().ReplaceAllString(cell, ""))
	return norm.NFC.String(strings.Join(strings.Fields(cell), " "))
}

// StateName writes a whole number without the decimals that pandas and numpy
// give it, so that 1, 1.0 and 1.000e+00 are one state.
func StateName(cell string) string {
	if whole, _, ok := strings.Cut(cell, "."); ok && IsDigits(strings.TrimPrefix(whole, "-")) {
		if x, err := strconv.ParseFloat(cell, 64); err == nil && x == math.Trunc(x) && math.Abs(x) < 1e15 {
			return strconv.FormatInt(int64(x), 10)
		}
	}
	return cell
}

// IsDigits reports whether s is one or more of 0 to 9.
func IsDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// IsMissing reports whether a cell is how R, pandas or Excel write "no value".
func IsMissing(cell string) bool {
	switch cell {
	case "NA", "NaN", "nan", "NAN", "<NA>", "N/A", "n/a", "NULL", "null", "(blank)":
		return true
	}
	return strings.HasPrefix(cell, "#") && spreadsheetError().MatchString(cell)
}

var spreadsheetError = Regexp(`^#(N/A|GETTING_DATA|[A-Z]{3,}(/0)?[!?])`)

// IsComment reports whether a line starts with #, % or //, or is a Markdown fence.
func IsComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	if line != "" && (line[0] == '#' || line[0] == '%') {
		// Before a separator, the sign is the heading of a column.
		return len(line) == 1 || !strings.ContainsRune(",;\t", rune(line[1])) && !IsMissing(line)
	}
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "```")
}

var (
	enclosed     = Regexp(`"[^"]*"|[(\[][^()\[\]]*[)\]]|\{[^{}]*\}`)
	padding      = Regexp(`[,;]\t+`)
	decimalComma = Regexp(`^[-+]?\d+,\d+([eE][-+]?\d+)?%?$`)
)

// Separator chooses among tab, semicolon, comma and space, given a file's first
// lines without its comments. It takes the first of these that most lines have.
func Separator(lines []string) rune {
	count, commas := map[rune]int{}, map[int]bool{}
	for _, line := range lines {
		const enough = 2000 // bytes of a line
		line = enclosed().ReplaceAllString(line[:min(len(line), enough)], "x")
		line = padding().ReplaceAllStringFunc(line, func(s string) string { return s[:1] })
		commas[strings.Count(line, ",")] = true
		words := strings.Fields(line)
		separates := func(word string) bool {
			return strings.Contains(word, ",") && (len(words) == 1 || !decimalComma().MatchString(word))
		}
		switch {
		case strings.Contains(strings.TrimSpace(line), "\t"):
			count['\t']++
		case strings.Contains(line, ";"):
			count[';']++
		case slices.ContainsFunc(words, separates):
			count[',']++
		case len(words) > 1:
			count[' ']++
		case len(words) == 1 && strings.Contains(line, "\t"):
			count['\t']++
		}
	}
	// A few notes with semicolons do not outweigh commas that are alike on every line.
	if len(commas) == 1 && !commas[0] && count[','] > 0 {
		return ','
	}
	// Titles have spaces too, so a mark needs only half as many lines as they have.
	best := ' '
	for _, mark := range "\t;," {
		if 2*count[mark] > count[' '] && (best == ' ' || count[mark] > count[best]) {
			best = mark
		}
	}
	return best
}

// Key reduces a column's name to its letters and digits, in lower case.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Find returns the columns whose Key is one of the space-separated names.
func Find(header []string, names string) []int {
	known := strings.Fields(names)
	var found []int
	for j, name := range header {
		if slices.Contains(known, Key(name)) {
			found = append(found, j)
		}
	}
	return found
}

// Remarks are the names of a column that is only for people to read.
const Remarks = "comment comments note notes remark remarks description"

// StateHeadings are the names of a column of states.
const StateHeadings = "state states status"

// Panel finds the columns of a log that has one observation a row. Each is -1
// unless exactly one column has such a name.
func Panel(header []string) (id, time, state int) {
	only := func(names string) int {
		if found := Find(header, names); len(found) == 1 {
			return found[0]
		}
		return -1
	}
	return only("id copy chain run trajectory sequence subject individual unit copyid chainid runid subjectid userid pid ptnum patientid personid customerid firmid runnumber"),
		only("time t step tick period wave date timestamp year month months week day iteration"),
		only(StateHeadings)
}

// Quote shows a cell in a message, shortened if it is long.
func Quote(cell string) string {
	const longest = 40
	if utf8.RuneCountInString(cell) > longest {
		return fmt.Sprintf("%.*q…", longest, cell)
	}
	return fmt.Sprintf("%q", cell)
}
