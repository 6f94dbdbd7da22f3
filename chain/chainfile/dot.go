package chainfile

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/internal/words"
)

// The parser builds a tree of the whole file, and recurses along it.
const (
	maxDOTBytes = 8 << 20
	maxDOTDepth = 100
)

type attributes map[string]string

func (a attributes) with(more []*ast.Attr) attributes {
	merged := attributes{}
	maps.Copy(merged, a)
	for _, attr := range more {
		merged[unquote(attr.Key)] = unquote(attr.Val)
	}
	return merged
}

// A dotGraph collects the edges of a DOT file, as Graphviz would.
type dotGraph struct {
	*reader
	*ast.Graph
	edges []dotEdge
	seen  map[[3]string]int // the edge with these ends and this key
	nodes map[string]attributes
}

type dotEdge struct {
	from, to string
	attributes
}

// A scope is a graph or a subgraph. One that has a name can be opened again.
type scope struct {
	nodes    []string
	defaults map[ast.Kind]attributes // over those of the scopes around it
	around   *scope
	named    map[string]*scope
}

func newScope(around *scope) *scope {
	return &scope{defaults: map[ast.Kind]attributes{}, around: around, named: map[string]*scope{}}
}

// inherited gives the attributes that a new node or edge takes.
func (s *scope) inherited(kind ast.Kind) attributes {
	if s == nil {
		return attributes{}
	}
	all := s.around.inherited(kind)
	maps.Copy(all, s.defaults[kind])
	return all
}

func (r *reader) dot(text string) error {
	if len(text) > maxDOTBytes {
		return job.Limit("the file is larger than the limit of %d MiB for DOT: give a large chain as an edge list", maxDOTBytes>>20)
	}
	depth := 0
	for _, c := range []byte(text) {
		if c == '{' {
			depth++
		} else if c == '}' && depth > 0 {
			depth--
		}
		if depth > maxDOTDepth {
			return job.Limit("subgraphs are nested deeper than the limit of %d", maxDOTDepth)
		}
	}
	parsed, err := dot.ParseString(text + "\n")
	if err != nil {
		return dotError(err)
	}
	if len(parsed.Graphs) != 1 {
		return fmt.Errorf("the file has %d graphs, and must have one", len(parsed.Graphs))
	}
	d, whole := &dotGraph{reader: r, Graph: parsed.Graphs[0], seen: map[[3]string]int{}, nodes: map[string]attributes{}}, newScope(nil)
	if err := d.statements(d.Stmts, whole); err != nil {
		return err
	}
	return d.finish(whole.nodes)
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

var dotEscapes = strings.NewReplacer(`\\`, `\`, `\"`, `"`, "\\\n", "", `\n`, " ", `\l`, " ", `\r`, " ")

// unquote gives the text of a DOT identifier, whichever way it is written.
func unquote(id string) string {
	switch {
	case len(id) >= 2 && id[0] == '"':
		id = dotEscapes.Replace(id[1 : len(id)-1])
	case len(id) >= 2 && id[0] == '<':
		id = html.UnescapeString(id[1 : len(id)-1])
	}
	return tabular.Clean(id)
}

func (d *dotGraph) statements(statements []ast.Stmt, s *scope) (err error) {
	for k := 0; k < len(statements) && err == nil; k++ {
		switch statement := statements[k].(type) {
		case *ast.AttrStmt:
			s.defaults[statement.Kind] = s.defaults[statement.Kind].with(statement.Attrs)
		case *ast.NodeStmt:
			_, err = d.vertex(statement.Node, s)
			d.nodes[unquote(statement.Node.ID)] = d.nodes[unquote(statement.Node.ID)].with(statement.Attrs)
		case *ast.Subgraph:
			_, err = d.vertex(statement, s)
		case *ast.EdgeStmt:
			err = d.path(statement, s)
		}
	}
	return cmp.Or(err, d.ctx.Err())
}

// vertex reads a node or a subgraph within a scope, and returns its nodes.
func (d *dotGraph) vertex(v ast.Vertex, s *scope) (nodes []string, err error) {
	switch v := v.(type) {
	case *ast.Node:
		if nodes = []string{unquote(v.ID)}; d.nodes[nodes[0]] == nil {
			d.nodes[nodes[0]] = s.inherited(ast.NodeKind)
		}
	case *ast.Subgraph:
		name := unquote(v.ID)
		if name == "" || s.named[name] == nil {
			s.named[name] = newScope(s)
		}
		inner, seen := s.named[name], map[string]bool{}
		err = d.statements(v.Stmts, inner)
		inner.nodes = slices.DeleteFunc(inner.nodes, func(node string) (repeated bool) {
			repeated, seen[node] = seen[node], true
			return repeated
		})
		nodes = slices.Clone(inner.nodes)
	}
	if s.nodes = append(s.nodes, nodes...); len(s.nodes) > MaxEdges {
		return nil, errTooManyEdges
	}
	return nodes, err
}

// path reads a -> b -> {c d}, which joins every node of each part to every node of the next.
func (d *dotGraph) path(statement *ast.EdgeStmt, s *scope) error {
	all := s.inherited(ast.EdgeKind).with(statement.Attrs)
	tails, err := d.vertex(statement.From, s)
	for step := statement.To; step != nil && err == nil; step = step.To {
		var heads []string
		if heads, err = d.vertex(step.Vertex, s); len(d.edges)+len(tails)*len(heads) > MaxEdges {
			return errTooManyEdges
		}
		for _, from := range tails {
			for _, to := range heads {
				d.join(dotEdge{from, to, all}, statement.Attrs)
			}
		}
		tails = heads
	}
	return err
}

// join adds an edge. One that is named again, by its key or in a strict graph,
// takes the attributes that are written with it, and no later defaults.
func (d *dotGraph) join(e dotEdge, written []*ast.Attr) {
	name := [3]string{e.from, e.to, e.attributes["key"]}
	if !d.Directed {
		slices.Sort(name[:2])
	}
	if d.Strict {
		name[2] = "any"
	}
	if k, repeated := d.seen[name]; repeated {
		d.edges[k].attributes = d.edges[k].with(written)
		return
	}
	if name[2] != "" {
		d.seen[name] = len(d.edges)
	}
	d.edges = append(d.edges, e)
}

// drawn leaves out the invisible edges, and the arrows that mark where to start:
// those from an invisible node that no edge enters.
func (d *dotGraph) drawn(nodes []string) ([]string, error) {
	before, entered, left := len(d.edges), map[string]bool{}, map[string]bool{}
	isPoint := func(name string) bool { return d.nodes[name]["shape"] == "point" }
	allPoints := every(nodes, isPoint)
	d.edges = slices.DeleteFunc(d.edges, func(e dotEdge) bool { return strings.Contains(e.attributes["style"], "invis") })
	for _, e := range d.edges {
		left[e.from], entered[e.to], entered[e.from] = true, true, entered[e.from] || !d.Directed || e.from == e.to
	}
	for _, e := range d.edges {
		switch dir := e.attributes["dir"]; {
		case isPoint(e.to) && left[e.to] && d.Directed && !allPoints:
			return nil, fmt.Errorf("the point %s stands for a choice, so this is an MDP, which is not a Markov chain; if it is a state, give it another shape", e.to)
		case e.attributes["arrowhead"] == "none" && (d.Directed && dir == "" || dir == "both") || e.attributes["arrowtail"] == "none" && dir == "both":
			return nil, fmt.Errorf("the edge from %s to %s lacks an arrowhead: give it dir=none if it runs both ways, or dir=forward", e.from, e.to)
		case e.to == "":
			return nil, fmt.Errorf("an edge from %s ends at a node with no name", e.from)
		}
	}
	faint := func(name string) bool {
		own := d.nodes[name]
		label, labelled := own["label"]
		return name == "" || strings.Contains(own["style"], "invis") || isPoint(name) || labelled && label == "" && isAmong(own["shape"], "none plaintext plain")
	}
	allFaint := every(nodes, faint)
	hidden := func(name string) bool { return !entered[name] && faint(name) && !allFaint }
	if d.edges = slices.DeleteFunc(d.edges, func(e dotEdge) bool { return hidden(e.from) }); len(d.edges) < before {
		d.note("skipped %s, invisible or with an invisible end", words.Count(before-len(d.edges), "edge", "edges"))
	}
	return slices.DeleteFunc(nodes, hidden), nil
}

// annotated finds the weight in the labels "p = 0.5" and, with an action, "0.5:go".
var annotated = tabular.Regexp(`^\w+ ?= ?([\d.][^=]*)$|^([\d.][^:]*): ?\pL\w*$`)

func (a attributes) weight(key string) string {
	if text := a[key]; strings.ContainsAny(text, "=:") {
		return annotated().ReplaceAllString(text, "$1$2")
	}
	return a[key]
}

func (d *dotGraph) finish(nodes []string) error {
	nodes, err := d.drawn(nodes)
	for k := 0; k < len(nodes) && err == nil; k++ {
		_, err = d.state(nodes[k])
	}
	if err != nil {
		return err
	}
	key, err := d.weightAttribute()
	if err != nil {
		return err
	}
	d.numbers.cells = slices.Values(mapped(d.edges, func(e dotEdge) string { return e.weight(key) }))
	// Graphviz draws the arrowheads that dir asks for, and they are what the author means.
	bothWays := func(e dotEdge) bool {
		dir := e.attributes["dir"]
		return dir == "both" || dir == "none" || dir == "" && !d.Directed
	}
	d.file.Undirected = !d.Directed && !slices.ContainsFunc(d.edges, func(e dotEdge) bool { return !bothWays(e) })
	for _, e := range d.edges {
		from, _ := d.state(e.from) // both are known
		to, _ := d.state(e.to)
		if e.attributes["dir"] == "back" {
			from, to = to, from
		}
		if err := d.addEdge(from, to, bothWays(e) && !d.file.Undirected, e.weight(key), place{}); err != nil {
			return err
		}
	}
	if !d.listed {
		d.file.orderStates()
	}
	return nil
}

const (
	dotWeights = "label weight probability prob p rate count xlabel taillabel headlabel"
	// dotDrawing are the other attributes of an edge that Graphviz knows, but for those that show a size.
	dotDrawing = "arrowhead arrowsize arrowtail class color colorscheme comment constraint decorate dir fillcolor fontcolor fontname fontsize " +
		"head_lp headclip headport href id key labelangle labeldistance labelfloat labelfontcolor labelfontname labelfontsize layer lhead lp ltail " +
		"minlen nojustify pos samehead sametail style tail_lp tailclip tailport target URL xlp"
)

// weightAttribute chooses the attribute that holds the weights. To Graphviz,
// weight is a hint about layout, so it has no claim above label.
func (d *dotGraph) weightAttribute() (string, error) {
	values := map[string][]string{} // that each attribute takes
	for _, e := range d.edges {
		for key, value := range e.attributes {
			if value != "" {
				values[key] = append(values[key], value)
			}
		}
	}
	if names := d.opt.Columns; slices.Equal(names, []string{"none"}) {
		return "", nil
	} else if len(names) > 0 {
		if len(names) > 1 || values[names[0]] == nil {
			return "", job.Advise("for DOT, %v names the one attribute of the edges that holds their weights, such as label", use("Columns"))
		}
		return names[0], nil
	}
	keys := slices.DeleteFunc(strings.Fields(dotWeights), func(key string) bool { return values[key] == nil })
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(values)), func(key string) bool { return slices.Contains(keys, key) || isAmong(key, dotDrawing) })
	for _, key := range unknown {
		if hasWord(key, weightWords) || len(keys) > 0 && hasWord(key, changingWords) {
			keys = append(keys, key)
		}
	}
	// With no weights, a chain would count each edge once.
	if k := slices.IndexFunc(unknown, func(key string) bool { return len(setOf(values[key])) > 1 || !isAmong(key, "penwidth len") }); k >= 0 && len(keys) == 0 && d.opt.As != "" {
		return "", job.Advise("is the edges' attribute %s their weight? If so use %v; if not, %v", unknown[k], use("Columns", unknown[k]), use("Columns", "none"))
	}
	for k := 1; k < len(keys); k++ {
		for _, e := range d.edges {
			a, b := e.weight(keys[0]), e.weight(keys[k])
			x, errX := d.numbers.parse(d.ctx, a)
			if y, errY := d.numbers.parse(d.ctx, b); a != b && (errors.Join(errX, errY) != nil || d.numbers.formula(x).String() != d.numbers.formula(y).String()) {
				return "", job.Advise("the edge from %s to %s has %s=%s and %s=%s: choose the weights with %v or %v",
					e.from, e.to, keys[0], tabular.Quote(a), keys[k], tabular.Quote(b), use("Columns", keys[0]), use("Columns", keys[k]))
			}
		}
	}
	return append(keys, "")[0], nil
}
