package arbor

import (
	"strconv"
	"strings"
	"unicode"
)

// Text writes the tree as its arrows, "b>c c>a", quoting a name that could be misread.
func (t Tree) Text(states []string) string {
	var text []byte
	name := func(i int) []byte {
		if strings.ContainsFunc(states[i], func(r rune) bool { return r == '>' || r == '"' || r == ' ' || unicode.IsControl(r) }) {
			return strconv.AppendQuote(text, states[i])
		}
		return append(text, states[i]...)
	}
	for i, parent := range t {
		if parent >= 0 {
			text = append(name(i), '>')
			text = append(name(parent), ' ')
		}
	}
	return strings.TrimSuffix(string(text), " ")
}
