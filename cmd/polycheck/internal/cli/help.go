package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/polycheck/polycheck/internal/words"
)

// The width of text in a pipe, and the least and the most on a terminal.
const pipedWidth, leastWidth, mostWidth = 80, 50, 100

// terminalWidth is the width of f, if that is a terminal.
func terminalWidth(f *os.File) (int, bool) {
	columns, _, err := term.GetSize(int(f.Fd()))
	return min(max(columns, leastWidth), mostWidth), err == nil && columns > 0
}

// width is the columns that results should fit.
func width() int {
	if columns, ok := terminalWidth(os.Stdout); ok {
		return columns
	}
	return pipedWidth
}

// printSentence prints a long sentence in lines that fit.
func printSentence(out io.Writer, text string) { fmt.Fprintln(out, words.Wrap("", text, 2, width())) }

// tell prints a note or an error. It is wrapped only on a terminal, so that a log
// keeps each on a line that can be searched for.
func tell(stderr io.Writer, lead, text string) {
	if f, isFile := stderr.(*os.File); isFile {
		if columns, ok := terminalWidth(f); ok {
			for line := range strings.SplitSeq(text, "\n") {
				fmt.Fprintln(stderr, words.Wrap(lead, line, 2, columns))
				lead = ""
			}
			return
		}
	}
	fmt.Fprintln(stderr, lead+text)
}

// readingFlag is the annotation of a flag that says how a file is read.
const readingFlag = "reading"

// forReading marks the flags that add adds, for help to list after a command's own.
func forReading(cmd *cobra.Command, add func()) {
	flags, earlier := cmd.Flags(), map[string]bool{}
	flags.SortFlags = false
	flags.VisitAll(func(f *pflag.Flag) { earlier[f.Name] = true })
	add()
	flags.VisitAll(func(f *pflag.Flag) {
		if !earlier[f.Name] {
			_ = flags.SetAnnotation(f.Name, readingFlag, []string{}) // the flag exists
		}
	})
}

// A helpPage sets a command's help to a width.
type helpPage struct {
	out   io.Writer
	width int
}

func printHelp(cmd *cobra.Command, _ []string) {
	h := helpPage{cmd.OutOrStdout(), width()}
	h.text(cmp.Or(cmd.Long, cmd.Short))
	if cmd.HasParent() {
		h.text("\nUsage:\n  " + cmd.UseLine())
	}
	if cmd.HasExample() {
		h.text("\nExamples:\n" + cmd.Example)
	}
	for _, group := range append(cmd.Groups(), &cobra.Group{Title: "Other commands:"}) {
		var rows [][2]string
		for _, sub := range cmd.Commands() {
			if sub.GroupID == group.ID && sub.IsAvailableCommand() {
				rows = append(rows, [2]string{sub.Name(), sub.Short})
			}
		}
		h.list(group.Title, rows)
	}
	var own, common, reading [][2]string
	cmd.Flags().SortFlags = false
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, is := f.Annotations[readingFlag]; is {
			reading = append(reading, flagRow(f))
		} else if slices.Contains([]string{"output", "seed", "json"}, f.Name) {
			common = append(common, flagRow(f))
		} else if f.Name != "help" && !f.Hidden {
			own = append(own, flagRow(f))
		}
	})
	h.list("Flags:", append(own, common...))
	h.list("How a file is read, where it does not say:", reading)
	if !cmd.HasParent() {
		h.text("\nFor a command's flags and examples: polycheck help COMMAND")
	}
}

func flagRow(f *pflag.Flag) [2]string {
	value, usage := pflag.UnquoteUsage(f)
	name := strings.TrimSpace("--" + f.Name + " " + value)
	if f.Shorthand != "" {
		name = "-" + f.Shorthand + ", " + name
	}
	switch f.DefValue {
	case "", "0", "0s", "false", "[]":
	default:
		usage += " (default " + f.DefValue + ")"
	}
	return [2]string{name, strings.ReplaceAll(usage, "\n", " ")}
}

// text fills the lines that are not indented into paragraphs. An indented line is
// filled in its last column, with any lines that begin there.
func (h helpPage) text(text string) {
	lines := strings.Split(text, "\n")
	isProse := func(k int) bool { return k < len(lines) && lines[k] != "" && lines[k][0] != ' ' }
	for k := 0; k < len(lines); k++ {
		line := lines[k]
		for isProse(k) && isProse(k+1) {
			k++
			line += " " + lines[k]
		}
		column := 0
		if gap := strings.LastIndex(line, "  "); !isProse(k) && gap >= 0 {
			column = gap + 2
		}
		for column > 2 && k+1 < len(lines) && len(lines[k+1])-len(strings.TrimLeft(lines[k+1], " ")) == column {
			k++
			line += lines[k][column-1:]
		}
		lead, rest := line[:column], line[column:]
		if words.Width(line) > h.width && words.Width(lead) > h.width/2 {
			fmt.Fprintln(h.out, strings.TrimRight(lead, " "))
			lead = "      "
		}
		fmt.Fprintln(h.out, words.Wrap(lead, rest, words.Width(lead), h.width))
	}
}

func (h helpPage) list(title string, rows [][2]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(h.out, "\n%s\n", title)
	widest := 0
	for _, row := range rows {
		widest = max(widest, words.Width(row[0]))
	}
	for _, row := range rows {
		lead := "  " + row[0] + strings.Repeat(" ", widest+2-words.Width(row[0]))
		fmt.Fprintln(h.out, words.Wrap(lead, row[1], widest+4, h.width))
	}
}
