package series

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/polycheck/polycheck/internal/tabular"
)

// A dialect is how a text is written.
type dialect struct {
	separator byte   // a space stands for any white space
	shaft     string // of an arrow whose head, >, is the separator
	opening   string // of a list, if the text is a literal
	matrix    bool   // a line end in a list ends a row
	joint     string // a word that stands between states
	wideSpace bool   // no-break spaces separate too
	signed    bool   // states begin with # or %, as comments do
}

var (
	separatorLine = tabular.Regexp(`(?i)\A"?sep=([^\pL\d])"?[ ,;]*$`)
	arrow         = tabular.Regexp(`[^\s,;"]\s*(--?|=)>|[^\s,;"<]>[^\s=]|[^\s,;] +> |→`)
	signedState   = tabular.Regexp(`[\s,;"][#%][\pL\d]+("|,|;|\s|$)`)
	overflow      = tabular.Regexp(`^##+[,;\t]`)
	rule          = tabular.Regexp(`^\|[-:| ]*--[-:| ]*$|^[-+ ]*-----[-+ ]*$|^\(\d+ rows?\)$|^\[\[\d+\]\]$|^Levels: |^(Name: .*)?dtype: \w+$`)
)

// enoughOfLine is the bytes that show what kind of line it is.
const enoughOfLine = 2000

// isComment reports whether a line holds no cells. A spreadsheet's #### and
// #SPILL! are cells, and so is #1.
func (d *dialect) isComment(line string) bool {
	line = line[:min(len(line), enoughOfLine)]
	if len(line) > 1 && (line[0] == '#' || line[0] == '%') &&
		(d.signed && line[1] != ' ' && line[1] != line[0] || tabular.IsDigits(line[1:2]) || overflow().MatchString(line)) {
		return false
	}
	return tabular.IsComment(line) || rule().MatchString(line) || separatorLine().MatchString(line)
}

// findDialect goes by the top of a text.
func findDialect(top string, opt Options) dialect {
	d := dialect{separator: opt.Separator, signed: slices.ContainsFunc(opt.States, func(name string) bool { return strings.IndexAny(name, "#%") == 0 })}
	var lines []string
	for line := range strings.Lines(top) {
		if len(lines) == 200 {
			break
		}
		line = strings.Trim(line, " \r\n")
		if m := separatorLine().FindStringSubmatch(line); m != nil && len(lines) == 0 {
			d.separator = m[1][0]
		} else if strings.TrimSpace(line) != "" && !d.isComment(line) {
			lines = append(lines, line[:min(len(line), enoughOfLine)])
		}
	}
	if len(lines) == 0 {
		return dialect{separator: ','}
	}
	most := func(has func(line string) bool) bool { return 2*count(lines, has) >= len(lines) }
	d.signed = d.signed || opt.States == nil && signedState().MatchString(strings.Join(lines, "\n"))
	if d.separator == 0 {
		d.opening, d.matrix = tabular.Opening(lines[0]), areMatrixRows(lines)
	}
	plain := byte(tabular.Separator(lines))
	switch {
	case d.separator != 0:
	case slices.Contains(opt.States, lines[len(lines)-1]) && most(func(line string) bool { return slices.Contains(opt.States, line) }):
		d.separator, d.opening = '\t', ""
	case d.opening != "":
		if d.separator = ' '; strings.Contains(strings.Split(strings.Join(lines, " "), "dtype")[0], ",") {
			d.separator = ','
		}
	case plain == ' ' && opt.States == nil && opt.Sequences != "columns" && most(arrow().MatchString):
		d.separator, d.shaft = '>', arrow().FindStringSubmatch(strings.Join(lines, "\n"))[1]
	case most(func(line string) bool { return line[0] == '|' || strings.Contains(line, " | ") }):
		d.separator = '|'
	case plain == ' ' && opt.Sequences == "rows" && joiner(lines) != 0:
		d.separator = joiner(lines)
	case plain == ' ' && opt.Sequences != "rows" && opt.States == nil && opt.Columns == nil && joint(lines) == "" && areNamesWithSpaces(lines):
		d.separator = '\t'
	case plain == ' ':
		d.separator, d.joint, d.wideSpace = ' ', joint(lines), strings.ContainsRune(top, '\u00a0')
	default:
		d.separator = plain
	}
	return d
}

// plain rewrites what the scanner does not know: lists in brackets, and separators of several bytes.
func (d *dialect) plain(text io.Reader) io.Reader {
	switch {
	case d.opening != "":
		return tabular.Unwrap(text, d.opening, d.matrix)
	case d.wideSpace:
		return replacing(text, '\u00a0', ' ')
	case d.separator == '>':
		return replacing(text, '→', '>')
	}
	return text
}

func replacing(text io.Reader, old, with rune) io.Reader {
	return transform.NewReader(text, runes.Map(func(r rune) rune {
		if r == old {
			return with
		}
		return r
	}))
}

// areMatrixRows tells MATLAB's rows from the lines of one list that has been wrapped:
// they are of one length, and shorter than NumPy would leave them.
func areMatrixRows(lines []string) bool {
	const wrapWidth = 50
	width := func(line string) int { return len(strings.Fields(strings.Trim(line, "[]; "))) }
	return every(lines, func(line string) bool {
		return len(line) < wrapWidth && width(line) == width(lines[0]) && !strings.HasSuffix(line, ",")
	})
}

// areNamesWithSpaces tells a column of states such as "light rain" from lines that
// are sequences. They are short and they recur, and either some are one word, or
// no word both begins a name and ends one.
func areNamesWithSpaces(lines []string) bool {
	vocabulary, begins, ends, oneWord := map[string]bool{}, map[string]bool{}, []string{}, false
	for _, line := range lines {
		words := strings.Fields(line)
		if len(words) > 5 || !distinct(words) || len(words) > 1 && (strings.Contains(line, `"`) || every(words, isTime)) {
			return false
		}
		for _, word := range words {
			vocabulary[word] = true
		}
		if oneWord = oneWord || len(words) == 1; len(words) > 1 {
			begins[words[0]], ends = true, append(ends, words[len(words)-1])
		}
	}
	different := len(setOf(lines))
	return len(ends) > 0 && different < len(lines) && len(tabular.Find(strings.Fields(lines[0]), "id time t")) == 0 &&
		(oneWord && different <= len(vocabulary) || count(ends, func(word string) bool { return begins[word] }) == 0)
}

var jointWord = tabular.Regexp(`^([^\pL\d<←?*%.]+|to|then)$`)

// joint finds a sign, such as ⇒, that is every second word of every line.
func joint(lines []string) (sign string) {
	joints := 0
	for _, line := range lines {
		for k, word := range strings.Fields(line) {
			if k%2 == 1 && joints < 100 {
				sign, joints = cmp.Or(sign, word), joints+1
			}
			if joints < 100 && (k%2 == 1 && word != sign || (k%2 == 1) != jointWord().MatchString(word)) {
				return ""
			}
		}
	}
	if joints < 2 {
		return ""
	}
	return sign
}

// joiner finds the mark in cells such as A-A-B, which may each be a sequence: they
// have more forms, or are longer, than names made of so few parts would be.
func joiner(cells []string) byte {
	for _, mark := range []byte("-/|:_+~") {
		var parts []string
		repeats := false
		for cell := range setOf(cells) {
			own := strings.Split(cell, string(mark))
			parts, repeats = append(parts, own...), repeats || !distinct(own)
		}
		forms, different := len(setOf(cells)), len(setOf(parts))
		if !slices.Contains(parts, "") && !slices.ContainsFunc(cells, func(cell string) bool { return isTime(cell) || strings.Contains(cell, " ") }) &&
			2*len(parts) > 5*forms && different < len(parts) && (repeats || forms > different || forms == len(cells)) {
			return mark
		}
	}
	return 0
}

func count[Cell any](cells []Cell, test func(Cell) bool) (n int) {
	for _, cell := range cells {
		if test(cell) {
			n++
		}
	}
	return n
}

var every, setOf, distinct = tabular.Every, tabular.Set, tabular.Distinct
