package chainfile

// A matrix is often copied from where it was shown or typed: a Python, MATLAB,
// Julia or Mathematica literal, a Markdown table, or a LaTeX environment.

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

var (
	lineComment  = tabular.Regexp(`(?m)(^|\s)(#.*|% [\pL].*)$|\.\.\.\n`)
	wideGap      = tabular.Regexp(`([^\s|])  +([^\s|])`)
	markdownRule = tabular.Regexp(`^\s*[|+]?\s*:?[-=]{2,}[-=:|+\s]*$|^\s*\|[-:|\s]*-[-:|\s]*$`)
)

// splitTypeset splits those forms, and returns nil for any other. The sample is
// the first lines that are not blank.
func splitTypeset(text string, sample []string) (*grid, error) {
	lines := func() []string {
		return mapped(strings.Split(text, "\n"), func(line string) string {
			if tabular.IsComment(line) {
				return ""
			}
			return line
		})
	}
	switch {
	case len(sample) == 0:
		return nil, nil
	case isLiteral(sample):
		return splitLiteral(strings.Join(lines(), "\n"), tabular.Opening(strings.TrimSpace(sample[0])))
	case strings.Contains(sample[0], "{") && edgeData().MatchString(sample[0]):
		return splitEdgeData(lines())
	case slices.ContainsFunc(sample, func(line string) bool { return strings.Contains(line, "&") && strings.Contains(line, `\\`) }):
		return splitLaTeX(lines())
	}
	barred := 0
	for _, line := range sample {
		if strings.HasPrefix(strings.TrimSpace(line), "|") || strings.Contains(line, " | ") || strings.Count(line, "|") > 1 && !strings.ContainsAny(line, " \t,;") {
			barred++
		}
	}
	if 2*barred > len(sample) {
		return splitBars(lines())
	}
	return nil, nil
}

// isLiteral tells a matrix in brackets from labels such as [0,5] and {a}.
func isLiteral(sample []string) bool {
	first := strings.TrimSpace(sample[0])
	opening := tabular.Opening(first)
	if opening == "" {
		return false
	}
	rest := strings.TrimSpace(first[len(opening):])
	closing := strings.IndexAny(rest, "]})")
	return strings.HasPrefix(rest, "[") || strings.HasPrefix(rest, "{") || strings.Contains(opening, "=") ||
		closing < 0 || strings.Trim(rest[closing:], "]});, ") == "" || strings.ContainsAny(rest[:closing], "(;")
}

// splitLiteral reads [[a, b], [c, d]], {{a, b}, {c, d}} or [a b; c d].
func splitLiteral(text, opening string) (*grid, error) {
	lists, err := io.ReadAll(tabular.Unwrap(strings.NewReader(lineComment().ReplaceAllString(text, " ")), opening, true))
	g := &grid{style: byRow}
	for list := range strings.Lines(string(lists)) {
		cells := strings.Fields(list)
		if strings.Contains(list, ",") {
			cells = strings.Split(strings.Trim(list, ", \t\n"), ",")
		}
		err = cmp.Or(err, g.add(len(g.rows)+1, mapped(cells, func(cell string) string { return strings.Trim(cell, " \t\"") })))
	}
	return g, err
}

// splitBars reads a table ruled with | and -.
func splitBars(lines []string) (*grid, error) {
	g := &grid{separator: '|'}
	for i, line := range lines {
		if markdownRule().MatchString(line) {
			continue
		}
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "|") {
			line = strings.TrimSuffix(line[1:], "|")
		} else { // Stata rules off the labels and the totals, and spaces the rest
			line = wideGap().ReplaceAllString(lines[i], "$1|$2")
			line = wideGap().ReplaceAllString(line, "$1|$2") // cells of one character overlap
		}
		cells := mapped(strings.Split(line, "|"), func(cell string) string { return strings.Trim(cell, " *`$") })
		if err := g.add(i+1, cells); err != nil {
			return nil, err
		}
	}
	return g, nil
}

var (
	edgeData = tabular.Regexp(`^\s*(.+?)([ ,;\t])\{(['"x].*|\})\s*$`)
	datum    = tabular.Regexp(`^['"]([^'"]*)['"]: ?(?:'([^']*)'|"([^"]*)"|np\.\w+\(([^()]*)\)|(\([^()]*\)|\[[^\[\]]*\]|[^,{}()\[\]]+))(?:, ?|\}$)`)
)

// splitEdgeData reads the lines u v {'weight': 1} of NetworkX, as the records that they are.
func splitEdgeData(lines []string) (*grid, error) {
	edges := newRecords()
	for i, line := range lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		m := append(edgeData().FindStringSubmatch(strings.TrimSpace(line)), "", "", " ", "")
		if strings.HasSuffix(m[1], ",") {
			m[1], m[2] = m[1][:len(m[1])-1], ","+m[2]
		}
		ends, rest := strings.Split(m[1], m[2]), m[3]
		if from, to, areTuples := strings.Cut(m[1], ")"+m[2]+"("); areTuples {
			ends = []string{from + ")", "(" + to}
		}
		keys := []string{"from", "to"}
		for d := datum().FindStringSubmatch(rest); d != nil; d = datum().FindStringSubmatch(rest) {
			keys, ends, rest = append(keys, d[1]), append(ends, strings.Join(d[2:], "")), rest[len(d[0]):]
		}
		if len(ends) != len(keys) || rest != "" && m[3] != "}" || !strings.HasSuffix(m[3], "}") {
			return nil, fmt.Errorf("line %d: expected two states and their data, as in a b {'weight': 1}", i+1)
		}
		if err := edges.add(i+1, keys, ends); err != nil {
			return nil, err
		}
	}
	return gridOf(edges.rows, byLine)
}
