// Package words sets counts, lists and paragraphs for people to read.
package words

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Count writes "1 copy" or "4 copies".
func Count[Whole int | int64](n Whole, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// List writes the first few names, and says how many more there are.
func List(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", Join(names[:most]), len(names)-most)
	}
	return Join(names)
}

// Join puts commas between names, and quotes a name that would then read as two.
func Join(names []string) string {
	shown := slices.Clone(names)
	for k, name := range shown {
		if strings.Contains(name, ", ") {
			shown[k] = strconv.Quote(name)
		}
	}
	return strings.Join(shown, ", ")
}

// Pick returns the names that have these places.
func Pick(names []string, places []int) []string {
	picked := make([]string, len(places))
	for k, i := range places {
		picked[k] = names[i]
	}
	return picked
}

// Choices writes "a, b or c".
func Choices(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

// Wrap writes text after a lead, in lines of at most width columns where the words
// allow. Later lines are indented by hang. It breaks only at plain spaces.
func Wrap(lead, text string, hang, width int) string {
	var b strings.Builder
	b.WriteString(lead)
	column := Width(lead)
	for k, word := range strings.Split(text, " ") {
		length := Width(word)
		switch {
		case k == 0:
		case column+1+length > width:
			b.WriteString("\n" + strings.Repeat(" ", hang))
			column = hang
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += length
	}
	return b.String()
}
