package chainfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// A node is a JSON value that keeps the order of its keys and the digits of its numbers.
type node struct {
	kind  json.Delim // '[', '{', or 0 for a scalar
	text  string
	keys  []string
	items []node
}

func (r *reader) json(text string) error {
	if strings.Count(text, ",") > MaxEdges {
		return job.Limit("there are more values than the limit of %d for JSON", MaxEdges)
	}
	if strings.Contains(text, "}\n{") { // one record a line
		text = "[" + strings.ReplaceAll(text, "}\n{", "},\n{") + "]"
	}
	var raw json.RawMessage
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), &raw)); ok {
		before := text[:max(0, min(int(syntax.Offset), len(text))-1)]
		column := 1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		return fmt.Errorf("line %d, column %d: not valid JSON: %w", lineAt(text, len(before)), column, syntax)
	}
	tokens := json.NewDecoder(strings.NewReader(text))
	tokens.UseNumber()
	root, err := r.jsonValue(tokens, text)
	if err != nil {
		return err
	}
	if r.opt.Decimal == "" {
		r.numbers.mark = '.'
	}
	rows, err := r.jsonRows(root)
	if err != nil {
		return err
	}
	nodes := len(r.file.States)
	g, err := gridOf(rows, byRow)
	if err == nil {
		err = r.grid(g, nodes > 0)
	}
	if err == nil && nodes > 0 && len(r.file.States) > nodes {
		return errors.New("an edge has an end that is not the id of a node or a state")
	}
	return err
}

func gridOf(rows []row, s style) (*grid, error) {
	g := &grid{style: s, rows: rows[:0]}
	for _, row := range rows {
		for j, cell := range row.cells {
			row.cells[j] = tabular.Clean(cell)
		}
		if err := g.addRow(row); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// jsonValue reads one value of a text that is known to be valid.
func (r *reader) jsonValue(tokens *json.Decoder, text string) (node, error) {
	token, err := tokens.Token()
	if err != nil {
		return node{}, err
	}
	switch token := token.(type) {
	case nil:
		return node{text: "null"}, nil
	case json.Delim:
		n, seen := node{kind: token}, map[string]bool{}
		for tokens.More() {
			if token == '{' {
				key, err := r.jsonValue(tokens, text)
				if err != nil {
					return n, err
				}
				if seen[key.text] {
					return n, fmt.Errorf("line %d: the key %s is repeated", lineAt(text, int(tokens.InputOffset())), tabular.Quote(key.text))
				}
				seen[key.text], n.keys = true, append(n.keys, key.text)
			}
			item, err := r.jsonValue(tokens, text)
			if err != nil {
				return n, err
			}
			n.items = append(n.items, item)
		}
		_, err = tokens.Token()
		return n, errors.Join(err, r.ctx.Err())
	}
	return node{text: fmt.Sprint(token)}, nil
}

// holds reports whether a node has items, all of one kind.
func (n node) holds(kind json.Delim) bool {
	return len(n.items) > 0 && !slices.ContainsFunc(n.items, func(item node) bool { return item.kind != kind })
}

// cells returns the items of a node as text.
func (n node) cells() []string { return mapped(n.items, node.cell) }

// cell writes an array as the tuple that NetworkX saved. An object is no number or name.
func (n node) cell() string {
	switch n.kind {
	case '[':
		return "(" + strings.Join(n.cells(), ", ") + ")"
	case '{':
		return "null"
	}
	return n.text
}

// list returns the one array of scalars under any of the names.
func (n node) list(names string) []string {
	if k := tabular.Find(n.keys, names); len(k) == 1 && n.items[k[0]].kind == '[' && n.items[k[0]].holds(0) {
		return n.items[k[0]].cells()
	}
	return nil
}

var (
	continuous = tabular.Regexp(`=(ctmc|continuous|continuoustime)$|^readas=rates$|^(continuous\w*|rates)=true$`)
	byColumns  = tabular.Regexp(`^byrows?=false$|^(transposed?|bycol\w*|col\w*stochastic)=true$|=(by)?col(umn)?s?(stochastic|major|wise)?$`)
)

var errJSONShape = errors.New(`expected an array of rows, an array of edges, {"states": […], "matrix": [[…]]}, or {"from": {"to": weight}}`)

// isByColumns recognises a list of edges given as {"from": […], "to": […]}, or as pandas' objects in their place.
func (n node) isByColumns() bool {
	from, _, ok := findEnds(n.keys)
	return ok && overlap(n.items[from].keys, n.keys) == 0 && !slices.ContainsFunc(n.items, func(column node) bool {
		return !column.holds(0) || len(column.items) != len(n.items[0].items) || !slices.Equal(column.keys, n.items[0].keys)
	}) && (hasWord(n.keys[from], "from source src origin") || n.items[from].kind == '{' && !every(n.items[from].cells(), isNumber))
}

// jsonRows lays a document out as the table that says the same.
func (r *reader) jsonRows(n node) ([]row, error) {
	var rows []row
	switch {
	case n.kind == '[' && n.holds(0):
		return []row{{cells: n.cells(), line: 1}}, nil
	case n.kind == '[' && n.holds('['):
		for i, item := range n.items {
			rows = append(rows, row{cells: item.cells(), line: int32(i + 1)})
		}
		return rows, nil
	case n.kind == '[' && n.holds('{'):
		t := newRecords()
		for i, item := range n.items {
			if err := t.add(i+1, item.keys, item.cells()); err != nil {
				return nil, err
			}
		}
		return t.rows, nil
	case n.kind != '{':
		return nil, errJSONShape
	case n.isByColumns():
		rows = []row{{cells: n.keys}}
		for i := range n.items[0].items {
			rows = append(rows, row{line: int32(i + 1)})
			for _, column := range n.items {
				rows[i+1].cells = append(rows[i+1].cells, column.items[i].cell())
			}
		}
		return rows, nil
	case n.holds('{') && !slices.ContainsFunc(n.items, func(item node) bool { return len(item.items) > 0 && !item.holds(0) }):
		return r.nestedObjects(n)
	}
	tables := slices.DeleteFunc(upTo(0, len(n.items)), func(k int) bool {
		return n.items[k].kind == 0 || !n.items[k].holds('[') && !n.items[k].holds('{') || isAmong(n.keys[k], "nodes schema") || n.keys[k] == "graph" && slices.Contains(n.keys, "nodes")
	})
	if len(tables) == 0 || len(tables) > 1 && n.holds('{') {
		return nil, errJSONShape
	}
	if len(tables) > 1 {
		return nil, fmt.Errorf("both %q and %q could be the chain: keep one", n.keys[tables[0]], n.keys[tables[1]])
	}
	for k, item := range n.items {
		switch says := tabular.Key(n.keys[k]) + "=" + tabular.Key(item.text); {
		case says == "directed=false":
			r.file.Undirected = true
		case says == "undirected=true" || strings.HasSuffix(says, "=undirected"):
			r.opt.Undirected = true
		case continuous().MatchString(says):
			r.file.declared = Rates
		case item.kind == 0 && item.text != "1" && hasWord(n.keys[k], "scale factor multiplier denominator divisor"):
			return nil, fmt.Errorf("%q may change the entries: multiply it in, or delete it", n.keys[k])
		case byColumns().MatchString(says) && !r.opt.Transpose:
			return nil, job.Advise("%q says that the columns are the origins: use %v", n.keys[k], useTranspose)
		}
	}
	table, areEdges := n.items[tables[0]], isAmong(tabular.Key(n.keys[tables[0]]), "edges links")
	top := n.list("states labels names columns cols colnames to nodes")
	if table.holds('[') && len(table.items[0].items) == 3 && r.opt.As != Sequence { // from, to and a weight
		areEdges = areEdges || every(table.items[0].cells()[:2], func(end string) bool { return isWord(end) && slices.Contains(top, end) })
	}
	if areEdges || !table.holds('[') {
		if err := r.jsonNodes(n); err != nil {
			return nil, err
		}
	}
	rows, err := r.jsonRows(table)
	if err != nil || table.kind != '[' || !table.holds('[') || r.opt.As == Sequence {
		return rows, err
	}
	if areEdges {
		header := []string{"from", "to", "weight"}
		return slices.Insert(rows, 0, row{cells: header}), nil
	}
	return withLabels(rows, top, n.list("index rows rownames from"))
}

// jsonNodes adds the states of a node-link document, some of which may have no edges.
func (r *reader) jsonNodes(n node) error {
	k := slices.IndexFunc(n.keys, func(key string) bool { return key == "nodes" || key == "states" })
	if k < 0 {
		return nil
	}
	for _, item := range n.items[k].items {
		if id := slices.Index(item.keys, "id"); id >= 0 {
			item = item.items[id]
		}
		if name := tabular.Clean(item.cell()); item.kind != '{' && name != "" {
			if _, err := r.state(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// withLabels borders rows with the names of the columns and, as pandas gives them apart, of the rows.
func withLabels(rows []row, top, side []string) ([]row, error) {
	if top == nil {
		return rows, nil
	}
	if from, _, areEnds := findEnds(top); side == nil && (!areEnds || len(rows) == len(top) && !hasWord(top[from], "from source")) {
		side = top
	}
	if side == nil {
		return slices.Insert(rows, 0, row{cells: top}), nil
	}
	if len(side) != len(rows) {
		return nil, fmt.Errorf("there are %s for %s", words.Count(len(side), "label", "labels"), words.Count(len(rows), "row", "rows"))
	}
	for i := range rows {
		rows[i].cells, rows[i].shift = slices.Concat(side[i:i+1], rows[i].cells), -1
	}
	return slices.Insert(rows, 0, row{cells: slices.Concat([]string{"state"}, top), shift: -1}), nil
}

// records are rows whose cells have keys. The first row is a header of all the keys.
type records struct {
	rows   []row
	column map[string]int
}

func newRecords() *records { return &records{[]row{{}}, map[string]int{}} }

func (t *records) add(line int, keys, values []string) error {
	header := &t.rows[0].cells
	for _, key := range keys {
		if _, ok := t.column[key]; !ok {
			t.column[key], *header = len(*header), append(*header, key)
		}
	}
	if len(*header)*len(t.rows) > maxCells {
		return errTooManyCells
	}
	cells := make([]string, len(*header))
	for k, key := range keys {
		cells[t.column[key]] = values[k]
	}
	for i := len(t.rows) - 1; i > 0 && len(t.rows[i].cells) < len(cells); i-- { // which lack a new key
		t.rows[i].cells = append(t.rows[i].cells, make([]string, len(cells)-len(t.rows[i].cells))...)
	}
	t.rows = append(t.rows, row{cells: cells, line: int32(line)})
	return nil
}

// nestedObjects gives the edges of {"from": {"to": weight}}.
func (r *reader) nestedObjects(n node) ([]row, error) {
	rows := []row{{cells: []string{"from", "to", "weight"}}}
	if len(r.opt.Columns) > 0 {
		rows[0].cells = []string{"outer", "inner", "weight"}
	} else if r.sumsCannotOrient() && !slices.ContainsFunc(n.items, func(inner node) bool { return len(inner.items) != len(n.items) }) {
		return nil, job.Advise("the outer keys may be rows, or columns as pandas writes them: "+
			"use %v if they are the origins, or %v if they are the destinations", use("Columns", "outer,inner,weight"), useTranspose)
	}
	for i, inner := range n.items {
		from := n.keys[i]
		if len(inner.items) == 0 {
			rows = append(rows, row{cells: []string{from, from, "0"}, line: int32(i + 1)})
		}
		for k, cell := range inner.cells() {
			rows = append(rows, row{cells: []string{from, inner.keys[k], cell}, line: int32(i + 1), shift: int32(k - 2)})
		}
	}
	return rows, nil
}
