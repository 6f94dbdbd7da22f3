package chainfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
)

var otherNames = map[string]string{
	"csv": "table", "tsv": "table", "edgelist": "edges", "edge": "edges", "ncol": "edges", "xlsm": "xlsx",
	"mm": "mtx", "matrix-market": "mtx", "prism": "tra", "pexp": "tra", "gv": "dot",
}

// unread are the extensions of other formats for graphs and models, whose lines could pass for rows.
const unread = "adjlist sif lgl tgf gdf gr aut puml yaml yml sql arff sta lab srew trew"

// formatOf gives the format that an extension or another name stands for.
func formatOf(name string) string {
	if name = strings.ToLower(strings.TrimPrefix(name, ".")); slices.Contains(Formats(), name) {
		return name
	}
	return otherNames[name]
}

// openings are how formats announce themselves. Those that are not among Formats
// are known only so that they can be refused by name.
var openings = []struct {
	format, first string // the pattern starts with one of the bytes in first, which spares compiling most
	pattern       func() *regexp.Regexp
}{
	{"mtx", "%", tabular.Regexp(`(?i)\A%%?MatrixMarket\s`)},
	{"tra", "#dcmDCM", tabular.Regexp(`(?i)\A(# *Transitions *\([A-Z]+\)|dtmc|ctmc|mdp)\s*\n\s*\d+ +\d`)},
	{"dot", "/#sdgSDG", tabular.Regexp(`(?is)\A(\s|//[^\n]*\n|#[^\n]*\n|/\*.*?\*/)*(strict\s+)?(di)?graph(\s+("[^"]*"|[^\s{]+))?\s*\{`)},
	{"edges", "#%", tabular.Regexp(`\A(% a?sym (\w*weighted|positive|\w*signed)\b|(#.*\n)*# Nodes: \d+ Edges: \d)`)}, // KONECT and SNAP
	{"json", "[{", tabular.Regexp(`\A(\[\s*)?\{\s*"`)},
	{"a bipartite graph of KONECT's", "%", tabular.Regexp(`\A% bip `)},
	{"a sparse matrix of Octave's", "#", tabular.Regexp(`\A(#.*\n)*# type: sparse `)},
	{"Storm's DRN", "/@", tabular.Regexp(`\A(//.*\n\s*)*@type:`)},
	{"a model in PRISM's language", "/dcmp", tabular.Regexp(`\A(//.*\n\s*)*(dtmc|ctmc|mdp|probabilistic)\s(?s:.*)\b(module|const|formula)\b`)},
	{"XML, as GraphML and GEXF are", "<", tabular.Regexp(`\A<(\?xml|graphml|gexf)\b`)},
	{"HTML", "<", tabular.Regexp(`(?i)\A<(!doctype|html|table)\b`)},
	{"GML", "gCV", tabular.Regexp(`\A((Creator|Version)\b.*\n\s*)*graph\s*\[`)},
	{"Pajek", "*%", tabular.Regexp(`(?i)\A(%.*\n\s*)*\*(vertices|network)\b`)},
	{"UCINET's DL", "dD", tabular.Regexp(`(?i)\Adl[\s,]+n\s*=`)},
	{"Mermaid", "sgf", tabular.Regexp(`\A(stateDiagram|(graph|flowchart) +(TD|TB|LR|RL|BT)\s)`)},
	{"a sparse matrix as MATLAB or SciPy displays it", "(<ABCPQSans", tabular.Regexp(`\A(.*\n){0,4}( *\(\d+, ?\d+\)\s+[-+\d.e]+(\n|\z)){2}`)},
	{"R's code", "s", tabular.Regexp(`\Astructure\(`)},
	{"a table in a drawn frame", "┌s", tabular.Regexp(`\A(shape: .*\n)?[┌╭]`)},
	{"a MATLAB script", "RPQ", tabular.Regexp(`\A\w+ = sparse\(`)},
}

func declaredFormat(text string) string {
	text = strings.TrimSpace(text)
	for _, o := range openings {
		if text != "" && strings.Contains(o.first, text[:1]) && o.pattern().MatchString(text[:min(len(text), 4096)]) {
			return o.format
		}
	}
	if strings.HasPrefix(text, "[") && json.Valid([]byte(text)) {
		return "json"
	}
	return ""
}

var (
	fence = tabular.Regexp("(?m)^```.*$")
	// A directive is a comment in which Write says what its format has no place for.
	directive = tabular.Regexp(`^(?:#|%|//) polycheck (rates|states|exactly)\b:? *(.*)`)
)

func (r *reader) text(data []byte) error {
	text, err := decode(data, r.opt.Encoding)
	if err != nil {
		return err
	}
	if strings.HasPrefix(strings.TrimSpace(text), "```") { // pasted from Markdown
		text = fence().ReplaceAllString(text, "")
	}
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(r.opt.Name), "."))
	format := cmp.Or(r.opt.Format, declaredFormat(text), formatOf(extension))
	specified := format == "mtx" || format == "tra" || format == "dot"
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("the file is empty")
	case format != "" && formatOf(format) == "":
		return fmt.Errorf("this is %s, which is not read: export a list of edges, a table, Matrix Market, DOT or an explicit .tra file", format)
	case format == "" && isAmong(extension, unread):
		return job.Advise("a .%s file is not read: export a list of edges or a table or, if it is one, use %v", extension, use("Format"))
	case r.opt.Sheet != "":
		return job.Advise("%v is for xlsx workbooks, and this is text", use("Sheet"))
	case specified && r.opt.As == Sequence:
		return job.Advise("a file in %s format holds no sequence: leave out %v", format, useAs(Sequence))
	case specified && format != "dot" && len(r.opt.Columns) > 0:
		return job.Advise("a file in %s format has no columns to choose: leave out %v", format, use("Columns"))
	}
	if err := r.directives(text); err != nil {
		return err
	}
	switch format {
	case "mtx":
		return r.matrixMarket(text)
	case "tra":
		return r.prism(text)
	case "dot":
		return r.dot(text)
	case "json":
		return r.json(text)
	}
	g, err := splitText(r.ctx, text)
	if err != nil {
		return err
	}
	return r.grid(g, format == "edges")
}

// decode gives a file's text, with every line ended by \n alone.
func decode(data []byte, encoding string) (string, error) {
	decoded, err := tabular.Transcode(bytes.NewReader(data), encoding)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	b.Grow(len(data))
	if _, err = io.Copy(&b, decoded); err != nil {
		return "", err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(b.String(), "\r\n", "\n"), "\r", "\n")
	if !utf8.ValidString(text) {
		return "", job.Advise("line %d is not UTF-8 text: name its encoding, as in %v; a binary or compressed file must first be saved as CSV or xlsx",
			1+slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool { return !utf8.ValidString(line) }), use("Encoding", "windows-1252"))
	}
	return text, tabular.CheckText([]byte(text[:min(len(text), 4096)]))
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}

// directives obeys those among the comments that open a file.
func (r *reader) directives(text string) (err error) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && !tabular.IsComment(line) || err != nil {
			break
		}
		var names []string
		switch m := directive().FindStringSubmatch(line); {
		case m == nil:
		case m[1] == "rates":
			r.file.declared = Rates
		case m[1] == "exactly":
			printed, value, _ := strings.Cut(m[2], " is ")
			r.exactly[printed] = value
		case json.Unmarshal([]byte(m[2]), &names) != nil || !distinct(names) || slices.Contains(names, ""):
			return fmt.Errorf("the comment %s needs a JSON array of different names", tabular.Quote(line))
		case strings.ContainsFunc(strings.Join(names, ""), unicode.IsControl): // which would break the lines of a table
			return fmt.Errorf("the comment %s has a control character in a name", tabular.Quote(line))
		default:
			for k := 0; k < len(names) && err == nil; k++ {
				_, err = r.state(names[k])
			}
			r.listed = true
		}
	}
	return err
}

// underHeading is what SQL shells, MATLAB's tables and R's tibbles print below the labels.
var underHeading = tabular.Regexp(`^((_+|<(chr|dbl|int|fct|ord)>) ?)+$|^--[- ]*$`)

// grid reads cells as sequences, as an edge list, or as a matrix.
func (r *reader) grid(g *grid, isEdgeList bool) error {
	r.file.style = g.style
	r.numbers.pointIsSuspect = g.style == byLine && (g.separator == ';' || r.opt.As == Counts)
	if i := slices.IndexFunc(g.head(), func(r row) bool { return len(r.cells) < 100 && underHeading().MatchString(strings.Join(r.cells, " ")) }); i > 0 {
		g.rows = slices.Delete(g.rows, i, i+1)
	}
	switch {
	case len(g.rows) == 0:
		return errors.New("the file has no entries outside its comments")
	case r.opt.As == Sequence:
		return r.sequences(g)
	}
	switch named := g.edgeHeader(); {
	case isEdgeList || len(r.opt.Columns) > 0 || named != nil:
		return r.edgeList(g, named)
	case r.opt.Format != "table" && g.looksLikeEdges():
		r.note("read as an edge list: from, to and any weight")
		return r.edgeList(g, nil)
	}
	// The corner of a matrix is often "state" too, but then its rows all differ.
	for i, row := range g.head()[:len(g.head())-1] {
		id, time, state := tabular.Panel(row.cells[:min(len(row.cells), 20)])
		if below := g.rows[i+1:]; state >= 0 && len(below[0].cells) == len(row.cells) && overlap(row.cells, down(below[:min(len(below), maxSide)], 0)) < 2 &&
			(id >= 0 || time >= 0 || len(row.cells) == 1) && !hasFractions(below, []int{state}) {
			return job.Advise("%s heads a log of observed states: use %v", g.line(row), useAs(Sequence))
		}
	}
	return r.table(g)
}
