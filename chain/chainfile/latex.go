package chainfile

import (
	"fmt"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/poly"
)

var (
	latexFrame = tabular.Regexp(`^.*\\begin\{(array|tabular)\}(\{[^{}]*\})?|^.*\\begin\{\w*matrix\}|\\end\{(array|tabular|\w*matrix)\}.*$|` +
		`^\s*\\(begin|end)\{\w+\*?\}.*$|\\(hline|toprule|midrule|bottomrule|centering)|\\[\[\]]|\$`)
	latexFactor   = tabular.Regexp(`[\d}]\s*(\\left[(\[])?\s*\\begin\{(array|\w*matrix)`)
	latexFraction = tabular.Regexp(`\\[dt]?frac *(?:\{(\d+)\}|(\d)) *(?:\{(\d+)\}|(\d))`)
	latexQuotient = tabular.Regexp(`\\[dt]?frac *\{([^{}]*)\} *\{([^{}]*)\}`)
	latexText     = tabular.Regexp(`\\(?:text\w*|math\w+)\{([^{}]*)\}`)
	latexIndex    = tabular.Regexp(`([^\\])_(?:\{(\w+)\}|(\d+)|(\pL)\b)`)
	latexPower    = tabular.Regexp(`\^\{(\d+)\}`)
	latexMixed    = tabular.Regexp(`(^|[^\w^ ]) *(\d+) *\\[dt]?frac *(?:\{(\d+)\}|(\d)) *(?:\{(\d+)\}|(\d))`)
	latexTimes    = tabular.Regexp(`([\pL\d)]) *(\\[dt]?frac)`)
	latexRowEnd   = tabular.Regexp(`\\\\(\[[^\]]*\])?|\\cr\b`)
	latexCommand  = tabular.Regexp(`\\([a-zA-Z]+|[ ,;:!%])`)
)

// splitLaTeX reads the rows of a matrix, array or tabular environment.
func splitLaTeX(lines []string) (*grid, error) {
	g, text := &grid{separator: '&'}, strings.Join(lines, "\n")
	if at := latexFactor().FindStringIndex(text); at != nil && !strings.Contains(text[:at[0]+1], `\begin{equation}`) {
		return nil, fmt.Errorf("line %d: a factor comes before the matrix: multiply it in", lineAt(text, at[0]))
	}
	for i, line := range lines {
		for _, part := range latexRowEnd().Split(line, -1) {
			if part = latexFrame().ReplaceAllString(part, ""); !strings.Contains(part, "&") && (len(g.rows) == 0 || !isNumber(latexCell(part))) {
				continue
			}
			if err := g.add(i+1, mapped(strings.Split(part, "&"), latexCell)); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

// latexCell rewrites a cell as it would be typed. What stands side by side must
// stay apart: k_{1}k_{2} is a product, and p\frac{1}{2} is not p1/2.
func latexCell(cell string) string {
	cell = latexText().ReplaceAllString(cell, "$1")
	cell = strings.TrimSpace(latexCommand().ReplaceAllStringFunc(cell, latexMeaning))
	cell = latexMixed().ReplaceAllString(cell, "$1$2 $3$4/$5$6") // 2½ or 2·½: the parser refuses it
	cell = latexIndex().ReplaceAllString(cell, "$1$2$3$4 ")
	cell = latexPower().ReplaceAllString(cell, "^$1 ")
	cell = latexTimes().ReplaceAllString(cell, "$1*$2")
	fraction := " ($1$2/$3$4) "
	if latexFraction().FindString(cell) == strings.TrimPrefix(cell, "-") {
		fraction = "$1$2/$3$4"
	}
	cell = latexFraction().ReplaceAllString(cell, fraction)
	cell = latexQuotient().ReplaceAllString(cell, " (($1)/($2)) ")
	return strings.TrimSpace(strings.ReplaceAll(cell, `\_`, "_"))
}

// latexMeaning leaves alone a command that it does not know, so that the entry
// is refused: \sqrt2 and \ldots are not variables.
func latexMeaning(command string) string {
	switch name := command[1:]; name {
	case "cdot", "times":
		return "*"
	case "%":
		return name
	case " ", ",", ";", ":", "!", "quad", "qquad", "left", "right", "displaystyle", "textstyle", "bf", "it", "rm":
		return " "
	default:
		if letter := strings.TrimPrefix(name, "var"); name == "ell" || poly.Var(letter).LaTeX() == `\`+letter {
			return " " + name
		}
		return command
	}
}
