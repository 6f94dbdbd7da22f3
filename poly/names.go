package poly

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// CompareVars is the order of variables: by bytes, except that runs of digits
// compare as numbers, so that p2_9 comes before p2_10.
func CompareVars(a, b string) int {
	for i, j := 0, 0; ; {
		if i == len(a) || j == len(b) {
			if c := cmp.Compare(len(a)-i, len(b)-j); c != 0 {
				return c
			}
			return strings.Compare(a, b) // they differ in leading zeros at most
		}
		if !isDigit(a[i]) || !isDigit(b[j]) {
			if a[i] != b[j] {
				return cmp.Compare(a[i], b[j])
			}
			i, j = i+1, j+1
			continue
		}
		for i < len(a) && a[i] == '0' {
			i++
		}
		for j < len(b) && b[j] == '0' {
			j++
		}
		order := 0
		for ; i < len(a) && j < len(b) && isDigit(a[i]) && isDigit(b[j]); i, j = i+1, j+1 {
			if order == 0 {
				order = int(a[i]) - int(b[j])
			}
		}
		switch {
		case i < len(a) && isDigit(a[i]):
			return 1
		case j < len(b) && isDigit(b[j]):
			return -1
		case order != 0:
			return cmp.Compare(order, 0)
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func skipPlainName(text string, i int) int {
	for i < len(text) && (isLetter(text[i]) || isDigit(text[i]) || text[i] == '_') {
		i++
	}
	return i
}

// readName returns what the lexer makes of text, if that is one name, unquoted.
func readName(text string) (name string, ok bool) {
	if text == "" || isLetter(text[0]) && skipPlainName(text, 0) == len(text) {
		return text, text != ""
	}
	if text[0] == quote || text[0] == '\\' {
		return "", false
	}
	l := lexer{rest: text}
	t := l.next()
	return t.text, t.kind == tokenName && !t.spaced && l.rest == ""
}

// plainName gives each variable one name, that which is read from text: beta for β.
func plainName(name string) string {
	if plain, ok := readName(name); ok {
		return plain
	}
	return name
}

// quote goes on either side of a name that could not be read otherwise. Unlike a
// straight quotation mark, it does not stray into cells from spreadsheets.
const quote = '`'

// spell writes a name so that it is read back.
func spell(name string) string {
	if _, ok := readName(name); ok {
		return name
	}
	quoted := strconv.Quote(name)
	return string(quote) + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, string(quote), `\x60`).Replace(quoted[1:len(quoted)-1]) + string(quote)
}

// byName is a caller's map, whose keys may be spelt in any way.
type byName[V any] struct {
	values   map[string]V
	respelt  map[string]V
	searched bool
}

func (m *byName[V]) get(name string) (V, bool) {
	value, ok := m.values[name]
	if ok {
		return value, true
	}
	if !m.searched {
		m.searched = true
		for key, v := range m.values {
			if plain := plainName(key); plain != key {
				if m.respelt == nil {
					m.respelt = map[string]V{}
				}
				m.respelt[plain] = v
			}
		}
	}
	value, ok = m.respelt[name]
	return value, ok
}

// sortVars sorts names in place and drops repeats.
func sortVars(names []string) []string {
	slices.SortFunc(names, CompareVars)
	return slices.Compact(names)
}

// unionVars merges two sorted lists. It returns one of them if it can.
func unionVars(a, b []string) []string {
	if len(a) < len(b) {
		a, b = b, a
	}
	if hasVars(a, b) {
		return a
	}
	union := make([]string, 0, len(a)+len(b))
	if CompareVars(a[len(a)-1], b[0]) < 0 {
		return append(append(union, a...), b...)
	}
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			union, a, b = append(union, a[0]), a[1:], b[1:]
		case CompareVars(a[0], b[0]) < 0:
			union, a = append(union, a[0]), a[1:]
		default:
			union, b = append(union, b[0]), b[1:]
		}
	}
	return append(append(union, a...), b...)
}

// hasVars reports whether one sorted list includes another.
func hasVars(all, some []string) bool {
	for i, v := range all {
		if len(some) == 0 || len(some) > len(all)-i {
			break
		}
		if v == some[0] {
			some = some[1:]
		}
	}
	return len(some) == 0
}

// positions appends to at the index in all of each of some, which it includes.
func positions(at []int, all, some []string) []int {
	j := 0
	for i, v := range some {
		for len(all)-j > len(some)-i && all[j] != v {
			j++
		}
		at, j = append(at, j), j+1
	}
	return at
}

// splitName splits p2_10 into p and 2_10, and k_on into k and on.
func splitName(name string) (stem, subscript string) {
	i := strings.IndexAny(name, "_0123456789")
	if i <= 0 || strings.HasSuffix(name, "_") || strings.Contains(name, "__") {
		return name, ""
	}
	return name[:i], strings.TrimPrefix(name[i:], "_")
}

// isSymbol reports whether a name is one Latin or Greek letter, with or without
// a subscript. Anything longer might be a function, a unit or a word.
func isSymbol(name string) bool {
	stem, _ := splitName(name)
	if len(stem) == 1 {
		return true
	}
	_, greek := greekRune(stem)
	return greek
}
