package chainfile

// What the names of columns, rows and attributes say about them.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/tabular"
)

// The words in a name, as wordsOf gives them.
const (
	fromWords   = "from source src origin orig current start prev previous before old initial today lag lagged"
	toWords     = "to target tgt dst dest destination next end after new final tomorrow lead"
	weightWords = "weight weights w probability probabilities prob proba p pr rate rates intensity count counts cnt n " +
		"freq frequency value percent percentage proportion share transitionprobability transitionrate"
	// These mark a column that changes what the weights, or the directions, mean.
	changingWords = "reverse rev reversible back backward bidirectional oneway direction dir directed undirected " +
		"multiplicity sign log cum cumulative inverse scale factor multiplier exposure kr " +
		"symmetric mutual reciprocal bidir twoway way ways arrows"
	unitWords   = "unit units per"
	errorWords  = "se sd std stderr err error var variance ci lower upper min max"
	twoWayWords = "both two twoway bidirectional undirected mixed reverse reversible reciprocal mutual symmetric"
	// These mark a column that tells apart the edges of one chain, and no more.
	labelWords = "key action reaction " + tabular.Remarks
	indexWords = "rownames index id unnamed type label name"
)

var (
	wordPattern = tabular.Regexp(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\d+`)
	steps       = strings.NewReplacer("t+1", "t next", "t + 1", "t next", "t-1", "t prev", "t - 1", "t prev")
)

// wordsOf splits FromNodeId or from_node_id into from, node and id.
func wordsOf(name string) []string {
	return mapped(wordPattern().FindAllString(steps.Replace(name[:min(len(name), 100)]), -1), strings.ToLower)
}

func isAmong(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

func hasWord(name, list string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return isAmong(word, list) })
}

// isWeight reports whether a name is that of a weight, and not of its error or its reverse.
func isWeight(name string) bool {
	return hasWord(name, weightWords) && !hasWord(name, changingWords+" "+errorWords) && tabular.Key(name) != "pvalue"
}

// A role is the end of an edge that a name stands for.
type role int

const (
	origins      role = 1
	destinations role = -1
)

// roleOf gives the role of a name that has only one, and the rest of the name.
func roleOf(name string) (r role, rest string) {
	if isWord(name) && !strings.ContainsAny(name, " _") { // as fromstate is
		name = runTogether().ReplaceAllString(name, "$1$4 $2$3")
	}
	for _, word := range wordsOf(name) {
		switch {
		case isAmong(word, fromWords):
			r += origins
		case isAmong(word, toWords):
			r += destinations
		default:
			rest += word
		}
	}
	return max(destinations, min(r, origins)), rest
}

var (
	runTogether = tabular.Regexp(`(?i)^(from|to|source|target|current|next)(state|node|nodeid|id)$|^(state|node)(from|to)$`)
	orderedPair = tabular.Regexp(`^(\pL+)([01]) (\pL+)([12])$|^(i j|u v|row col|row column|statet statet1)$`)
)

// edgeColumns are where a list keeps the parts of an edge. The header's row and the weight may be -1.
type edgeColumns struct{ header, from, to, weight int }

// findEnds returns the columns that a header names as origin and destination.
func findEnds(names []string) (from, to int, ok bool) {
	if len(names) > 100 || slices.ContainsFunc(names, func(name string) bool { return isNumber(name) && name != "0" }) { // pandas heads a Series 0
		return 0, 0, false
	}
	roles, rests := make([]role, len(names)), make([]string, len(names))
	for j, name := range names {
		roles[j], rests[j] = roleOf(name)
	}
	only := func(test func(j int) bool) int {
		if found := slices.DeleteFunc(upTo(0, len(names)), func(j int) bool { return !test(j) }); len(found) == 1 {
			return found[0]
		}
		return -1
	}
	end := func(r role) int { // source is preferred to source_label
		if j := only(func(j int) bool { return roles[j] == r && rests[j] == "" }); j >= 0 {
			return j
		}
		return only(func(j int) bool { return roles[j] == r })
	}
	other := func(k int) int { // state, beside next_state or next
		return only(func(j int) bool { return roles[j] == 0 && rests[j] != "" && rests[j] == cmp.Or(rests[k], "state") })
	}
	switch from, to = end(origins), end(destinations); {
	case from < 0 && to >= 0 && !slices.Contains(roles, origins):
		from = other(to)
	case to < 0 && from >= 0 && !slices.Contains(roles, destinations):
		to = other(from)
	case from < 0 && to < 0:
		from = only(func(j int) bool { // Var1 and Var2, with no Var3
			m := orderedPair().FindStringSubmatch(tabular.Key(names[j]) + " " + tabular.Key(tabular.At(names, j+1)))
			return m != nil && m[1] == m[3] && prefixRole(names[j]) == 0 && (m[2] != m[4] || m[2] == "") && len(tabular.Find(names, m[1]+"3")) == 0
		})
		to = from + 1
	}
	return from, to, from >= 0 && to >= 0
}

// edgeHeader finds the row that names an origin and a destination, or returns nil.
func (g *grid) edgeHeader() *edgeColumns {
	for i, r := range g.head() {
		from, to, ok := findEnds(r.cells)
		if !ok {
			continue
		}
		// In a sentence, or as the states of a table, these words head nothing.
		below, weighed := g.rows[min(i+1, len(g.rows)-1):], len(r.cells) > 2 && slices.ContainsFunc(r.cells, isWeight) && !isWeight(r.cells[from])
		isTitle := g.separator == ' ' && len(r.cells) != len(below[0].cells) && (len(r.cells)+1 != len(below[0].cells) || !isWhole(below[0].cells[0]))
		isTitle = isTitle || hasWord(r.cells[from], "rows columns") || hasWord(r.cells[to], "rows columns")
		certain := hasWord(r.cells[from], "from source src origin orig") && hasWord(r.cells[to], "to target tgt dst dest destination")
		isSquare := len(below) == len(r.filled()) && allNumbers(below, upTo(0, len(r.cells)))
		isPlain := certain && weighed && from == 0
		areStates := !isPlain && (recurs(r, g.rows[i+1:], 0, from, to) || !certain && recurs(r, g.rows[:i], from, to))
		isMatrix := isSquare && (!certain && !weighed || hasFractions(below, []int{from, to}))
		if !isTitle && !areStates && !isMatrix {
			return &edgeColumns{i, from, to, -1}
		}
	}
	return nil
}

// recurs reports whether a row's cells in the last two columns come again, in any
// of the columns, other than in a copy of the row.
func recurs(first row, below []row, columns ...int) bool {
	a, b := first.cell(columns[len(columns)-2]), first.cell(columns[len(columns)-1])
	return slices.ContainsFunc(below, func(r row) bool {
		return slices.ContainsFunc(columns, func(j int) bool { return r.cell(j) != "" && (r.cell(j) == a || r.cell(j) == b) }) && !slices.Equal(r.cells, first.cells)
	})
}

// rowsAreDestinations returns the heading by which a table says so, or "". A lone
// "to" in the corner may be about the columns, so it counts only if nothing else can tell.
func (t *table) rowsAreDestinations(g *grid, titles, remarks []row, sumsCanTell bool) string {
	all := func(labels []string, r role) bool {
		return len(labels) > 1 && every(labels, func(label string) bool { return prefixRole(label) == r })
	}
	corner := slices.DeleteFunc(wordsOf(t.rowsAre), func(word string) bool { return !isAmong(word, fromWords+" "+toWords) })
	switch {
	case hasWord(t.columnsAre, fromWords) && !hasWord(t.rowsAre, fromWords):
		return t.columnsAre
	case all(t.top, origins):
		return t.top[0]
	case all(t.side, destinations):
		return t.side[0]
	case len(corner) > 0 && isAmong(corner[0], toWords) && (!sumsCanTell || len(corner) > 1 && isAmong(corner[1], fromWords)):
		return t.rowsAre
	}
	for _, title := range titles { // a word or two over the columns
		if cells := title.filled(); len(cells) == 1 && len(wordsOf(cells[0])) < 3 {
			if r, _ := roleOf(cells[0]); r == origins && (slices.Index(title.cells, cells[0]) >= max(1, t.sideColumn+1) || g.separator == ' ' && t.rowsAre != "" && len(corner) == 0) {
				return cells[0]
			}
		}
	}
	for _, prose := range slices.Concat(titles, g.comments, remarks) {
		if text := strings.Join(prose.filled(), " "); saysTransposed().MatchString(text) {
			return text
		}
	}
	return ""
}

var saysTransposed = tabular.Regexp(`(?i)\(by cols\)|\bfrom (the |each )?col(umn)?s?\b.{0,12}\bto (the |each )?row|\(i[, ]+j\).*\bfrom (state )?j to\b|\bcol(umn)?s?( ?[:=]| are| is) ?(the )?\W?(origin|from|source|current)|\brows?( ?[:=]| are| is) ?(the )?\W?(destination|target|next|to\b)`)

var prefix = tabular.Regexp(`(?i)^(from|to)[ _.:]+(.+)`)

// prefixRole is the role of a label such as "From A".
func prefixRole(label string) role {
	if m := prefix().FindStringSubmatch(label); m != nil {
		r, _ := roleOf(m[1])
		return r
	}
	return 0
}
