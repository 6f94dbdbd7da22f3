package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling/doeblin"
)

// A figureTable is a section of the text. Each row ends with the bases of its figures.
type figureTable struct{ *words.Table }

func figureSection(out io.Writer, title string, header ...string) figureTable {
	fmt.Fprintf(out, "\n%s\n", title)
	t := figureTable{words.NewTable(out)}
	if len(header) > 0 {
		fmt.Fprintf(t, "  %s\tbasis\n", strings.Join(header, "\t"))
	}
	return t
}

func (t figureTable) row(name string, figures ...doeblin.Figure) { t.judged(name, "", figures...) }

func (t figureTable) judged(name, verdict string, figures ...doeblin.Figure) {
	var bases []string
	fmt.Fprintf(t, "  %s\t", name)
	for _, f := range figures {
		if fmt.Fprintf(t, "%s\t", f); f.Known() {
			bases = append(bases, string(f.Basis))
		}
	}
	fmt.Fprintf(t, "%s%s\n", strings.Join(slices.Compact(bases), ", "), verdict)
}

// end writes the table, and any remarks under it.
func (t figureTable) end(remarks ...string) {
	for _, remark := range remarks {
		fmt.Fprintf(t, "  %s\n", remark)
	}
	_ = t.Flush() // the command's buffer keeps the error
}
