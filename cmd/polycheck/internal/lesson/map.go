package lesson

// The dependency graph, drawn in layers with each step below all that it uses.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/kernel"
)

const (
	mapWidth, layerPitch = 700, 76
	nodeHeight, nodeGap  = 30, 12
)

// A node is a step, or the place where an arrow crosses a layer.
type node struct {
	id       string // empty for a crossing
	layer    int
	x, width float64
	near     []*node // joined to it, in the layers above and below
}

func (n *node) at() report.Point {
	return report.Point{X: n.x, Y: nodeHeight/2 + 2 + layerPitch*float64(n.layer)}
}

// arrival is how far from the middle of the node an arrow from above comes in.
// The arrows arrive apart, in the order of their sources.
func (n *node) arrival(from *node) (offset float64) {
	for _, other := range n.near {
		if other.layer < n.layer {
			offset += 8 * float64(cmp.Compare(from.x, other.x))
		}
	}
	return offset
}

// statementID is the target of a link to a step's statement, which may stand far
// below the heading of its section.
func statementID(id string) string { return id + "-statement" }

// A footing says what a step rests on. The map and its table are made from these.
type footing struct {
	proofs.Result          // with the Uses of its check
	cites         []string // the further steps that its written proof uses
}

func (f footing) all() []string { return slices.Concat(f.Uses, f.cites) }

// footings reads the written proofs: each uses the earlier steps that it links to.
func footings(w *writer) []footing {
	reader := *w // writing an account names values, which must not leak into the lesson
	reader.values = maps.Clone(w.values)
	var list []footing
	for _, r := range proofs.Results() {
		f, links := footing{Result: r}, topics()[r.ID].write(&reader).proof.Links()
		for _, earlier := range list {
			if slices.Contains(links, earlier.ID) && !slices.Contains(r.Uses, earlier.ID) {
				f.cites = append(f.cites, earlier.ID)
			}
		}
		list = append(list, f)
	}
	return list
}

// directUses leaves out of each step's uses those that another of them implies.
func directUses(results []footing) map[string][]string {
	direct, all := map[string][]string{}, map[string][]string{}
	for _, r := range results {
		var implied []string
		for _, used := range r.all() {
			implied = append(implied, all[used]...)
		}
		direct[r.ID] = slices.DeleteFunc(r.all(), func(id string) bool { return slices.Contains(implied, id) })
		all[r.ID] = append(implied, r.all()...)
	}
	return direct
}

// layersOf puts each step just below the last that it uses, and then sinks it to
// just above the first that uses it. A step with no arrows goes to the bottom.
func layersOf(results []footing, uses map[string][]string) map[string]int {
	layer, bottom := map[string]int{}, 0
	for _, r := range results {
		for _, used := range uses[r.ID] {
			layer[r.ID] = max(layer[r.ID], layer[used]+1)
		}
		bottom = max(bottom, layer[r.ID])
	}
	for _, r := range slices.Backward(results) {
		var users []int
		for _, user := range results {
			if slices.Contains(uses[user.ID], r.ID) {
				users = append(users, layer[user.ID])
			}
		}
		if users != nil {
			layer[r.ID] = slices.Min(users) - 1
		} else if len(r.all()) == 0 {
			layer[r.ID] = bottom
		}
	}
	return layer
}

// layOut returns the nodes of each layer, and those along each arrow. The arrows
// from one step cross a layer together.
func layOut(results []footing) (layers, arrows [][]*node) {
	uses := directUses(results)
	layerOf := layersOf(results, uses)
	layers = make([][]*node, slices.Max(slices.Collect(maps.Values(layerOf)))+1)
	trunks := map[string][]*node{} // a step, and the crossings below it
	add := func(id string, layer int) *node {
		layers[layer] = append(layers[layer], &node{id: id, layer: layer})
		return layers[layer][len(layers[layer])-1]
	}
	join := func(a, b *node) { a.near, b.near = append(a.near, b), append(b.near, a) }
	for _, r := range results {
		n := add(r.ID, layerOf[r.ID])
		n.width, trunks[r.ID] = 32+7*float64(len(topics()[r.ID].short)), []*node{n}
		for _, id := range uses[r.ID] {
			length := n.layer - layerOf[id]
			for len(trunks[id]) < length {
				last := trunks[id][len(trunks[id])-1]
				crossing := add("", last.layer+1)
				join(last, crossing)
				trunks[id] = append(trunks[id], crossing)
			}
			join(trunks[id][length-1], n)
			arrows = append(arrows, append(slices.Clone(trunks[id][:length]), n))
		}
	}
	spread(layers)
	return layers, arrows
}

// spread moves each node again and again towards the mean of its neighbours,
// which untangles the arrows, and then parts the nodes that overlap.
func spread(layers [][]*node) {
	for _, layer := range layers {
		for k, n := range layer {
			n.x = mapWidth * (float64(k) + 0.5) / float64(len(layer))
		}
	}
	for range 40 {
		for _, layer := range layers {
			for _, n := range layer {
				if sum := 0.0; n.near != nil {
					for _, other := range n.near {
						sum += other.x
					}
					n.x = sum / float64(len(n.near))
				}
			}
			slices.SortStableFunc(layer, func(a, b *node) int { return cmp.Compare(a.x, b.x) })
			part(layer)
		}
	}
}

func part(layer []*node) {
	for range 60 {
		for k := 1; k < len(layer); k++ {
			a, b := layer[k-1], layer[k]
			overlap := max(0, (a.width+b.width)/2+nodeGap-(b.x-a.x))
			a.x, b.x = a.x-overlap/2, b.x+overlap/2
		}
		for _, n := range layer {
			n.x = min(max(n.x, n.width/2), mapWidth-n.width/2)
		}
	}
}

func dependencyGraph(w *writer, steps []footing) report.Drawing {
	layers, arrows := layOut(steps)
	d := report.Drawing{Width: mapWidth, Height: layers[len(layers)-1][0].at().Y + nodeHeight/2 + 2, Alt: "What each step uses; the table below says the same"}
	for _, arrow := range arrows {
		from := arrow[0].at().Plus(0, nodeHeight/2)
		points := []report.Point{from}
		for k, n := range arrow[1:] {
			to := n.at().Plus(0, -nodeHeight/2-1)
			to.X += n.arrival(arrow[k])
			points = append(points, from.Plus(0, 26), to.Plus(0, -30), to)
			if from = n.at().Plus(0, nodeHeight/2); n.id == "" {
				points = append(points, to, from, from)
			}
		}
		user, _ := proofs.Lookup(arrow[len(arrow)-1].id)
		d.Add(report.Line{Points: points, Tone: report.Grey, Arrow: true, Dashed: !slices.Contains(user.Uses, arrow[0].id)})
	}
	for _, n := range slices.Concat(layers...) {
		if n.id == "" {
			continue
		}
		v := w.run.Verdict(n.id)
		look := lookOf(v.Status())
		d.Add(report.Group{Link: statementID(n.id), Shapes: []report.Shape{
			report.Rect{Corner: n.at().Plus(-n.width/2, -nodeHeight/2), Width: n.width, Height: nodeHeight, Round: 7,
				Tone: look.tone, Fill: report.Tinted, Dashed: len(v.RestsOn()) > 0},
			report.Label{At: n.at(), Text: append(w.math(look.mark).Text(), report.Words(" "+topics()[n.id].short)...), Size: 14, Tone: look.tone},
		}})
	}
	return d
}

func dependencyMap(w *writer) blocks {
	names := func(ids []string) report.Text {
		short := make([]string, len(ids))
		for k, id := range ids {
			short[k] = topics()[id].short
		}
		return report.Words(strings.Join(short, ", "))
	}
	steps, seen := footings(w), map[kernel.Status]bool{}
	table := report.Table{Align: "llp", Head: w.texts("Step", "Status", "Uses")}
	for _, f := range steps {
		status, uses := w.run.Verdict(f.ID).Status(), names(f.Uses)
		seen[status] = true
		if f.cites != nil {
			uses = slices.Concat(uses, report.Words(" (written proof only: "), names(f.cites), report.Words(")"))
		}
		table.Rows = append(table.Rows, []report.Text{report.Link(topics()[f.ID].short, statementID(f.ID)), w.badge(status), uses})
	}
	legend := report.Table{Align: "lp", Head: w.texts("Status", "Meaning")}
	for _, status := range slices.Backward(slices.Sorted(maps.Keys(seen))) {
		legend.Rows = append(legend.Rows, []report.Text{w.badge(status), report.Words(lookOf(status).meaning)})
	}
	return blocks{
		w.p(`An arrow leads from a step to one that uses it, unless a longer route already does. It is dashed if only the written proof uses the step,
			and the program's check does not. The marks were not typed by an author: they are the verdicts of the run that wrote this lesson, at $N = @N$.
			They cover each step's computations. The reasoning that joins the computations is the prose that you have been reading.`),
		report.Figure{Panels: []report.Panel{{Drawing: dependencyGraph(w, steps)}}, Caption: w.text("A dashed border means that the step's check relies on one that is not marked as proved.")},
		legend,
		report.Fold{Summary: w.text("The same as a table"), Body: blocks{table}, Kind: report.Detail},
	}
}
