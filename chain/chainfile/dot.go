package chainfile

import (
	"errors"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// The parser builds a tree of the whole file, and recurses along it.
const (
	maxDOTBytes = 8 << 20
	maxDOTDepth = 100
)

// A dotGraph collects the edges of a DOT file, with their attributes.
type dotGraph struct {
	*reader
	strict bool
	edges  []dotEdge
	seen   map[[2]string]int // in a strict graph, the edge between two nodes
	nodes  []string
	hidden map[string]bool // nodes that are only the tail of a start arrow
}

type dotEdge struct {
	from, to   string
	attributes map[string]string
}

func (r *reader) dot(text string) error {
	if len(text) > maxDOTBytes {
		return fmt.Errorf("the file is larger than the limit of %d MiB for DOT: give a large chain as an edge list", maxDOTBytes>>20)
	}
	if nesting(text) > maxDOTDepth {
		return fmt.Errorf("subgraphs are nested deeper than the limit of %d", maxDOTDepth)
	}
	parsed, err := dot.ParseString(unfenced(text) + "\n")
	if err != nil {
		return dotError(err)
	}
	if len(parsed.Graphs) != 1 {
		return fmt.Errorf("the file has %d graphs, and must have one", len(parsed.Graphs))
	}
	graph := parsed.Graphs[0]
	r.file.Undirected = !graph.Directed
	d := &dotGraph{reader: r, strict: graph.Strict, seen: map[[2]string]int{}, hidden: map[string]bool{}}
	if _, err := d.statements(graph.Stmts, map[string]string{}); err != nil {
		return err
	}
	return d.finish()
}

func nesting(text string) (deepest int) {
	depth := 0
	for _, c := range []byte(text) {
		switch c {
		case '{':
			depth++
			deepest = max(deepest, depth)
		case '}':
			depth = max(0, depth-1)
		}
	}
	return deepest
}

var dotPosition = tabular.Regexp(`line=(\d+), column=(\d+)|^(\d+):(\d+):`)

func dotError(err error) error {
	m := dotPosition().FindStringSubmatch(err.Error())
	if m == nil {
		return fmt.Errorf("not valid DOT: %.200s", err.Error())
	}
	if strings.Contains(err.Error(), "␚") || strings.Contains(err.Error(), "end-of-file") || strings.Contains(err.Error(), " $(1,") {
		return fmt.Errorf("line %s, column %s: the graph is not closed; is it cut off?", m[1]+m[3], m[2]+m[4])
	}
	return fmt.Errorf("line %s, column %s: not valid DOT; a name or a weight such as 1/2 or 1e-3 needs quotes", m[1]+m[3], m[2]+m[4])
}

// unquote gives the text of a DOT identifier, whichever way it is written.
func unquote(id string) string {
	switch {
	case len(id) >= 2 && id[0] == '"':
		id = strings.NewReplacer(`\"`, `"`, "\\\n", "", `\n`, " ", `\l`, " ", `\r`, " ").Replace(id[1 : len(id)-1])
	case len(id) >= 2 && id[0] == '<':
		id = html.UnescapeString(id[1 : len(id)-1])
	}
	return tabular.Clean(id)
}

func withAttributes(base map[string]string, attributes []*ast.Attr) map[string]string {
	merged := maps.Clone(base)
	for _, a := range attributes {
		merged[unquote(a.Key)] = unquote(a.Val)
	}
	return merged
}

// statements reads a graph or a subgraph, given the default attributes of its
// edges, and returns its nodes.
func (d *dotGraph) statements(statements []ast.Stmt, defaults map[string]string) (nodes []string, err error) {
	for _, statement := range statements {
		var named []string
		switch s := statement.(type) {
		case *ast.AttrStmt:
			if s.Kind == ast.EdgeKind {
				defaults = withAttributes(defaults, s.Attrs)
			}
		case *ast.NodeStmt:
			named, err = d.vertex(s.Node, defaults)
			own := withAttributes(map[string]string{}, s.Attrs)
			if label, ok := own["label"]; strings.Contains(own["style"], "invis") || ok && label == "" && (own["shape"] == "none" || own["shape"] == "plaintext") {
				d.hidden[unquote(s.Node.ID)] = true
			}
		case *ast.Subgraph:
			named, err = d.vertex(s, defaults)
		case *ast.EdgeStmt:
			named, err = d.path(s, defaults)
		}
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, named...)
	}
	return nodes, d.ctx.Err()
}

func (d *dotGraph) vertex(v ast.Vertex, defaults map[string]string) ([]string, error) {
	if node, ok := v.(*ast.Node); ok {
		d.nodes = append(d.nodes, unquote(node.ID))
		return []string{unquote(node.ID)}, nil
	}
	nodes, err := d.statements(v.(*ast.Subgraph).Stmts, defaults)
	slices.Sort(nodes)
	return slices.Compact(nodes), err
}

// path reads a -> b -> {c d}, which joins every node of each part to every node of the next.
func (d *dotGraph) path(s *ast.EdgeStmt, defaults map[string]string) ([]string, error) {
	attributes := withAttributes(defaults, s.Attrs)
	tails, err := d.vertex(s.From, defaults)
	nodes := slices.Clone(tails)
	for step := s.To; step != nil && err == nil; step = step.To {
		var heads []string
		heads, err = d.vertex(step.Vertex, defaults)
		if len(d.edges)+len(tails)*len(heads) > MaxEdges {
			return nil, fmt.Errorf("there are more edges than the limit of %d", MaxEdges)
		}
		for _, from := range tails {
			for _, to := range heads {
				d.join(dotEdge{from, to, attributes})
			}
		}
		nodes, tails = append(nodes, heads...), heads
	}
	return nodes, err
}

func (d *dotGraph) join(e dotEdge) {
	if d.strict {
		ends := [2]string{e.from, e.to}
		if d.file.Undirected {
			slices.Sort(ends[:])
		}
		if k, repeated := d.seen[ends]; repeated {
			d.edges[k].attributes = maps.Clone(d.edges[k].attributes)
			maps.Copy(d.edges[k].attributes, e.attributes)
			return
		}
		d.seen[ends] = len(d.edges)
	}
	d.edges = append(d.edges, e)
}

// annotated finds the weight in the labels "p = 0.5" and, with an action, "0.5:go".
var annotated = tabular.Regexp(`^\w+ ?= ?([\d.][^=]*)$|^([\d.][^:]*): ?\pL\w*$`)

// finish adds the nodes and edges that are drawn.
func (d *dotGraph) finish() error {
	for _, name := range d.nodes {
		if name != "" && !d.hidden[name] {
			if _, err := d.state(name); err != nil {
				return err
			}
		}
	}
	before := len(d.edges)
	d.edges = slices.DeleteFunc(d.edges, func(e dotEdge) bool {
		return strings.Contains(e.attributes["style"], "invis") || e.from == "" || e.to == "" || d.hidden[e.from] || d.hidden[e.to]
	})
	if skipped := before - len(d.edges); skipped > 0 {
		d.note("skipped %s, invisible or with an invisible end", words.Count(skipped, "edge", "edges"))
	}
	key, err := d.weightAttribute()
	if err != nil {
		return err
	}
	for _, e := range d.edges {
		if m := annotated().FindStringSubmatch(e.attributes[key]); m != nil {
			e.attributes[key] = m[1] + m[2]
		}
	}
	d.numbers.cells = func(yield func(string) bool) {
		for _, e := range d.edges {
			if !yield(e.attributes[key]) {
				return
			}
		}
	}
	for _, e := range d.edges {
		from, to := d.index[tabular.StateName(e.from)], d.index[tabular.StateName(e.to)]
		// Graphviz draws the arrowheads that dir asks for, and they are what the author means.
		dir := e.attributes["dir"]
		if dir == "back" {
			from, to = to, from
		}
		if err := d.add(from, to, e.attributes[key], place{}); err != nil {
			return err
		}
		if (dir == "both" || dir == "none") && from != to && !d.file.Undirected {
			if err := d.add(to, from, e.attributes[key], place{}); err != nil {
				return err
			}
		}
	}
	d.file.orderStates()
	return nil
}

// weightAttribute chooses the attribute that holds the weights. To Graphviz,
// weight is a hint about layout, so it has no claim above label.
func (d *dotGraph) weightAttribute() (string, error) {
	used := func(key string) bool {
		return slices.ContainsFunc(d.edges, func(e dotEdge) bool { return e.attributes[key] != "" })
	}
	if names := d.opt.Columns; len(names) > 0 {
		if len(names) > 1 || !used(names[0]) {
			return "", errors.New("for DOT, --columns names the one attribute of the edges that holds their weights, such as label")
		}
		return names[0], nil
	}
	keys := slices.DeleteFunc(strings.Fields("label weight probability prob p rate xlabel taillabel headlabel"), func(key string) bool { return !used(key) })
	if len(keys) == 0 {
		return "", nil
	}
	for _, other := range keys[1:] {
		for _, e := range d.edges {
			if a, b := e.attributes[keys[0]], e.attributes[other]; !d.sameValue(a, b) {
				return "", fmt.Errorf("the edge from %s to %s has %s=%s and %s=%s: choose the weights with --columns %s or --columns %s",
					e.from, e.to, keys[0], tabular.Quote(a), other, tabular.Quote(b), keys[0], other)
			}
		}
	}
	return keys[0], nil
}

func (d *dotGraph) sameValue(a, b string) bool {
	if a == b || !isNumber(a) || !isNumber(b) {
		return a == b
	}
	x, errX := d.numbers.parse(d.ctx, a)
	y, errY := d.numbers.parse(d.ctx, b)
	return errX == nil && errY == nil && d.numbers.poly(x).Equal(d.numbers.poly(y))
}
