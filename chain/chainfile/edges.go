package chainfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// looksLikeEdges recognises a list by its arrows, by a comment, or by states that are words.
func (g *grid) looksLikeEdges() bool {
	width, head := len(g.rows[0].cells), g.head()
	if header, _, _ := g.commentedHeader(); every(down(head, 1), isArrow) || header.cells != nil && (len(g.rows) != width || slices.ContainsFunc(header.cells, isWeight)) {
		return true
	}
	if width != 2 && width != 3 || slices.ContainsFunc(g.rows, func(r row) bool { return len(r.cells) != width }) {
		return false
	}
	rows := g.rows
	if width == 3 && len(rows) > 2 && (isWord(rows[0].cells[2]) && !recurs(rows[0], rows[1:], 0, 1) || numbersColumns(rows)) { // it may be a header
		rows, head = rows[1:], head[1:]
	}
	from, to, weights := down(rows, 0), down(rows, 1), down(head, 2)
	isName := func(cell string) bool { return isWord(cell) && !isFormula(cell) }
	if !every(from[:len(head)], isName) || !every(to[:len(head)], isName) {
		return false
	}
	shared := overlap(from, to)
	return shared > 0 && (width == 2 && len(rows) > 2 ||
		width == 3 && (len(g.rows) > 4 || every(weights, isNumber) || shared > 1 && overlap(weights, slices.Concat(from, to)) == 0))
}

// numbersColumns recognises pandas' header 0,1,2 over states that are words.
func numbersColumns(rows []row) bool {
	return rows[0].cells[0] == "0" && isCounting(rows[0].cells) && !recurs(rows[0], rows[1:], 0, 1) && isWord(rows[1].cell(0)) && isWord(rows[1].cell(1))
}

func isArrow(cell string) bool { return cell == "->" || cell == "→" }

// edgeList reads a grid as a list, given its edgeHeader.
func (r *reader) edgeList(g *grid, named *edgeColumns) error {
	c, rows, err := r.findEdges(g, named)
	if err != nil {
		return err
	}
	if n := len(rows); n > 1 && isTotal(rows[n-1].filled()[0]) && rows[n-1].cell(c.to) == "" {
		rows = rows[:n-1]
		r.note("skipped the row of totals")
	}
	if len(rows) == 0 {
		return errors.New("the list has no edges")
	}
	var header row
	if c.header >= 0 {
		header = g.rows[c.header]
	}
	kind := directionColumn(header, rows, c)
	if c.header >= 0 && len(r.opt.Columns) == 0 {
		if c.weight, err = r.weightColumn(header, rows, c, kind); err != nil {
			return err
		}
	}
	if g.style != byCell && c.weight >= 0 {
		r.numbers.cells = cellsOf(rows, []int{c.weight})
	}
	bothWays := func(edge row) bool { return runsBothWays(header.cell(kind), edge.cell(kind)) }
	mixed := kind >= 0 && slices.ContainsFunc(rows, func(edge row) bool { return !bothWays(edge) })
	r.opt.Undirected = r.opt.Undirected || kind >= 0 && !mixed || slices.ContainsFunc(g.openingComments(), func(c row) bool {
		return isAmong(strings.ToLower(c.cell(0)), "undirected sym") // as SNAP and KONECT write
	})
	r.file.entries = make([]entry, 0, len(rows))
	for i, row := range rows {
		if width := len(header.cells); width > 0 && len(row.cells) > width && !every(row.cells[width:], isBlank) {
			return r.errorAt(row.place(width), "the row has more cells than the header's %d", width)
		}
		if row.cell(c.from) == header.cell(c.from) && slices.Equal(row.cells, header.cells) {
			return r.errorAt(row.place(0), "the header is repeated: are these two lists?")
		}
		if i > 1 && row.line-rows[i-1].line > rows[1].line-rows[0].line && row.cell(c.weight) != "" && len(r.opt.Columns) == 0 &&
			row.cell(c.from) == rows[0].cell(c.from) && row.cell(c.to) == rows[0].cell(c.to) {
			return r.errorAt(row.place(0), "the first edge comes again after a break: if these are two lists keep one, or add them up with %v", use("Columns", fmt.Sprint(c.from+1, ",", c.to+1, ",", c.weight+1)))
		}
		from, to, err := r.endsAt(row, c.from, c.to)
		if err != nil {
			return err
		}
		if err := r.addEdge(from, to, mixed && bothWays(row), row.cell(c.weight), row.place(max(c.weight, 0))); err != nil {
			return err
		}
	}
	if r.listed {
		return nil
	}
	if err := r.settleSpellings(); err != nil {
		return err
	}
	r.file.orderStates()
	return r.dropMargins()
}

// directionColumn finds the column that says of each edge whether it is directed, or gives -1.
func directionColumn(header row, rows []row, c edgeColumns) int {
	for j, name := range header.cells {
		values := "directed undirected mutual"
		if isAmong(strings.ToLower(name), "directed undirected bidirectional") {
			values = "true false yes no 1 0"
		}
		if j != c.from && j != c.to && rows[0].cell(j) != "" &&
			!slices.ContainsFunc(rows, func(r row) bool { return r.cell(j) != "" && !isAmong(strings.ToLower(r.cell(j)), values) }) {
			return j
		}
	}
	return -1
}

func runsBothWays(heading, cell string) bool {
	if strings.EqualFold(heading, "directed") {
		return isAmong(strings.ToLower(cell), "undirected mutual false no 0")
	}
	return isAmong(strings.ToLower(cell), "undirected mutual true yes 1")
}

// weightColumn finds the weights, or -1, and makes sure that the other columns cannot change the answer.
func (r *reader) weightColumn(header row, rows []row, c edgeColumns, kind int) (int, error) {
	names := header.cells
	others := slices.DeleteFunc(upTo(0, len(names)), func(j int) bool {
		return j == c.from || j == c.to || j == kind || !slices.ContainsFunc(rows, func(r row) bool { return r.cell(j) != "" })
	})
	choice := func(weight string) job.Option {
		return use("Columns", names[c.from], strings.TrimSuffix(names[c.to]+","+weight, ","))
	}
	weight := -1
	if k := slices.IndexFunc(others, func(j int) bool { return isWeight(names[j]) }); k >= 0 {
		weight = others[k]
		others = slices.Delete(others, k, k+1)
	}
	for _, j := range others {
		name, cells := names[j], down(rows, j)
		isIndex := hasWord(name, indexWords) && (tabular.Key(name) != "label" || !every(cells, isNumber)) || name == "" && j == 0
		switch {
		case hasWord(name, changingWords) || hasWord(name, unitWords) && len(setOf(cells)) > 1 || !hasWord(name, labelWords) && qualifies(name, cells):
			return 0, r.errorAt(header.place(j), "%s may change what the edges mean; to ignore it, use %v", tabular.Quote(name), choice(header.cell(weight)))
		case weight < 0 && !isIndex && !hasWord(name, labelWords):
			return 0, r.errorAt(header.place(j), "is %s the weight? If so use %v; for no weights, %v", tabular.Quote(name), choice(name), choice(""))
		case hasWord(name, "action choice") && hasWord(header.cell(weight), "p pr prob proba probability") && isChoice(rows, edgeColumns{0, c.from, c.to, weight}, j):
			return 0, r.errorAt(header.place(j), "each %s has a law of its own, so this is an MDP: keep one for each state, or add them up with %v", name, choice(names[weight]))
		case weight < 0 || hasWord(name, labelWords) || isIndex && distinct(cells):
		case isWeight(name):
			return 0, r.errorAt(header.place(j), "which is the weight? Use %v or %v", choice(names[weight]), choice(name))
		default:
			first := map[[2]string]row{}
			for _, row := range rows {
				ends := [2]string{row.cell(c.from), row.cell(c.to)}
				if before, repeated := first[ends]; repeated && before.cell(j) != row.cell(j) {
					return 0, r.errorAt(row.place(j), "the edge of %s comes again with another %s, so the list may hold several chains: keep one, or add them up with %v",
						r.file.style.line(before.line), tabular.Quote(name), choice(names[weight]))
				}
				first[ends] = row
			}
		}
	}
	return weight, nil
}

// qualifies reports whether a column of a few values has one such as false, two-way or <->.
func qualifies(name string, cells []string) bool {
	values := slices.Collect(maps.Keys(setOf(cells)))
	return len(values) < 10 && slices.ContainsFunc(values, func(value string) bool {
		return hasWord(value, twoWayWords) || isLink(value) && !isArrow(value) && !isZeroSign(value) ||
			isAmong(strings.ToLower(value), "true false yes no") || strings.HasSuffix(tabular.Key(value), "ndirected") || hasWord(name, "type") && strings.EqualFold(value, "u")
	})
}

// isChoice reports whether the edges of the first state's first action are a whole law, and it has more.
func isChoice(rows []row, c edgeColumns, action int) bool {
	sums := map[string]float64{}
	for _, r := range rows {
		if r.cell(c.from) == rows[0].cell(c.from) {
			sums[r.cell(action)] += roughSum([]string{r.cell(c.weight)})
		}
	}
	return len(sums) > 1 && isAbout(sums[rows[0].cell(action)], 1)
}

// findEdges returns the columns, and the rows that are edges.
func (r *reader) findEdges(g *grid, named *edgeColumns) (c edgeColumns, rows []row, err error) {
	switch {
	case len(r.opt.Columns) > 0:
		c, err = g.choose(r.opt.Columns, named)
	case named != nil && r.opt.Header != "no":
		c = *named
	default:
		c = edgeColumns{-1, 0, 1, 2}
		if err = r.tidyBareEdges(g); err == nil {
			c, err = r.obeyCommentedHeader(g, c)
		}
	}
	if err != nil {
		return c, nil, err
	}
	if c.header >= 0 {
		return c, g.withoutRowNames(g.rows[c.header+1:], len(g.rows[c.header].cells)), r.skipTitles(g.rows[:c.header], g.rows[len(g.rows)-1])
	}
	if rows, err = r.belowHeadings(g, c); err != nil || len(r.opt.Columns) > 0 {
		return c, rows, err
	}
	if i := slices.IndexFunc(rows, func(r row) bool { return len(r.cells) > 3 }); i >= 0 {
		err = r.errorAt(rows[i].place(3), "an edge is from, to and weight, but here are %d cells: put quotes around a name that has spaces, or choose cells with %v",
			len(rows[i].cells), use("Columns", "1,2,3"))
	}
	return c, rows, err
}

// commentedHeader finds a comment such as "# target source weight" above a bare list.
func (g *grid) commentedHeader() (header row, from, to int) {
	for _, c := range g.openingComments() {
		if from, to, ok := findEnds(c.cells); ok && len(c.cells) == len(g.rows[0].cells) && len(c.cells) < 4 {
			return c, from, to
		}
	}
	return row{}, 0, 1
}

// obeyCommentedHeader puts the columns in its order, and refuses a third that it says is no weight.
func (r *reader) obeyCommentedHeader(g *grid, c edgeColumns) (edgeColumns, error) {
	header, from, to := g.commentedHeader()
	c.from, c.to, c.weight = from, to, 3-from-to
	if name := header.cell(c.weight); !isWeight(name) && hasWord(name, changingWords+" "+errorWords+" id time timestamp ts unixts date year distance length cost") {
		ends := fmt.Sprint(from+1, ",", to+1)
		return c, fmt.Errorf("line %d: %w", header.line, job.Advise("is %s the weight? If so use %v; for no weights, %v", tabular.Quote(name), use("Columns", ends, strconv.Itoa(c.weight+1)), use("Columns", ends)))
	}
	return c, nil
}

// withoutRowNames removes the first column of R's write.table, whose header is a cell short.
// Among commas, the cell too many is more likely a decimal comma.
func (g *grid) withoutRowNames(rows []row, width int) []row {
	if g.separator == ',' || slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) != width+1 || r.cells[width] == "" || !isWhole(r.cells[0]) }) ||
		!distinct(down(rows, 0)) || len(rows) > 0 && len(rows) < 4 && !isCounting(down(rows, 0)) {
		return rows
	}
	for i := range rows {
		rows[i].cells, rows[i].shift = rows[i].cells[1:], 1
	}
	return rows
}

// isLink reports whether a cell is what is drawn between two states, and would be taken for one.
func isLink(cell string) bool {
	return cell != "" && strings.TrimLeft(cell, "-<=>~–—←↔⇒⇄⇌⟶") == ""
}

// tidyBareEdges brings each row of a list with no header to the form from, to, weight.
func (r *reader) tidyBareEdges(g *grid) error {
	rows, first := g.rows, filledColumns(g.rows)[0]
	for i := range rows {
		cells := rows[i].cells[first:]
		if g.separator == '\t' && len(cells) == 2 && isNumber(cells[1]) && strings.Contains(cells[0], " ") {
			cells = append(strings.Fields(cells[0]), cells[1]) // a space between the states, and a tab before the weight
		}
		if g.separator == '\t' && len(cells) > 3 && len(rows[i].filled()) == 3 {
			cells = rows[i].filled()
		}
		if len(cells) > 2 && isArrow(cells[1]) {
			cells = slices.Concat(cells[:1], []string{strings.TrimSuffix(cells[2], ":")}, cells[3:])
		}
		for len(cells) > 2 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if g.separator == ' ' && len(cells) > 3 && isSpacedFormula(cells[2:]) {
			cells = append(cells[:2:2], strings.Join(cells[2:], " "))
		}
		rows[i].cells, rows[i].shift = cells, int32(first)
	}
	if first := rows[0].cells; len(rows) > 1 && isWhole(first[0]) && first[len(first)-1] == strconv.Itoa(len(rows)-1) && rows[1].cell(2) != "" &&
		(len(first) == 2 || len(first) == 3 && first[0] == first[1] && first[0] == strconv.Itoa(len(setOf(down(rows[1:], 0))))) {
		return r.errorAt(rows[0].place(0), "this line may count the states and edges, or be an edge: "+
			"delete it, move it down, or for a PRISM file use %v", use("Format", "tra"))
	}
	if i := slices.IndexFunc(rows, func(r row) bool { return r.cell(2) != "" && isLink(r.cell(1)) }); i >= 0 && !slices.Contains(down(rows, 0), rows[i].cell(1)) {
		return r.errorAt(rows[i].place(1), "%s stands between the states: write an edge as a b or a -> b, or choose cells with %v; see also %v",
			tabular.Quote(rows[i].cell(1)), use("Columns", "1,3"), use("Undirected"))
	}
	return nil
}

// isSpacedFormula reports whether an operator joins each cell to the next, as in 1 - p.
func isSpacedFormula(cells []string) bool {
	for k := 1; k < len(cells); k++ {
		if strings.TrimRight(cells[k-1], "+-*/^(") == cells[k-1] && strings.Trim(cells[k], "+-") != "" && strings.TrimLeft(cells[k], "*/^)%") == cells[k] {
			return false
		}
	}
	return true
}

// belowHeadings skips the titles of a list, and a header whose names are not known
// to us, if the options say which way its edges run. Such rows name no state.
func (r *reader) belowHeadings(g *grid, c edgeColumns) ([]row, error) {
	rows, last, n := g.rows, g.rows[len(g.rows)-1], 0
	for ; n < min(len(rows)-1, maxTitle) && r.opt.Header != "no"; n++ {
		first, weight := rows[n], rows[n].cell(c.weight)
		if r.opt.Header == "" && numbersColumns(rows[n:]) {
			n++
			break
		}
		if r.opt.Header != "yes" && (!isWord(first.filled()[0]) || isNumber(first.cell(c.to)) && len(first.cells) > 2 || isNumber(weight) ||
			notFinite().MatchString(weight) || recurs(first, rows[n+1:], c.from, c.to)) {
			break
		}
		if from, to, named := findEnds(first.cells); (len(first.filled()) != len(last.filled()) || g.isProse(first.cells[:min(len(first.cells), 2)])) && (!named || from < to || len(first.cells) > 3) {
			continue
		}
		isHeader := r.opt.Header == "yes" || isNumber(last.cell(c.from)) || isNumber(last.cell(c.weight)) && !strings.ContainsAny(weight, "0123456789*+")
		switch {
		case !isHeader:
			return nil, r.errorAt(first.place(0), "this may be a header, or an edge that meets no other: use %v or %v", use("Header", "yes"), use("Header", "no"))
		case len(r.opt.Columns) == 0 && !r.opt.Undirected && r.opt.Header == "":
			return nil, r.errorAt(first.place(0), "which of %s is the origin? Name the columns with %v", words.List(first.filled()), use("Columns", "FROM,TO,WEIGHT"))
		}
		n++
		break
	}
	return rows[n:], r.skipTitles(rows[:n], last)
}

// skipTitles notes the rows above a table or a list. None may be made like one of its rows.
func (r *reader) skipTitles(titles []row, like row) error {
	for _, title := range titles {
		cells, model := title.filled(), like.filled()
		if len(cells) == len(model) && isWord(cells[0]) == isWord(model[0]) && isNumber(cells[len(cells)-1]) && isNumber(model[len(model)-1]) {
			return fmt.Errorf("%s is like the rows of data, but does not fit with those below it: if it is a title, delete it", r.file.style.line(title.line))
		}
	}
	if len(titles) > 0 {
		r.note("skipped %s above the table", words.Count(len(titles), "line", "lines"))
	}
	return nil
}
