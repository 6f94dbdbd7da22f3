package lesson

// Drawings of states and arrows. The states stand on a ring, with the first at
// the top, and keep their places from one picture to the next.

import (
	"fmt"
	"math"
	"strings"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
)

// A ring lays out n states.
type ring struct {
	n              int
	radius, margin float64
	disc           float64 // the radius of a state
}

func smallRing(n int) ring  { return ring{n, 20 + 2*float64(n), 10, 8} }
func mediumRing(n int) ring { return ring{n, 30 + 10*float64(n), 16, 13} }

func (r ring) centre() report.Point {
	return report.Point{X: r.radius + r.margin, Y: r.radius + r.margin}
}

// out returns the point at a distance from the centre in the direction of state i.
func (r ring) out(i int, distance float64) report.Point {
	sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(r.n))
	return r.centre().Plus(-distance*sin, -distance*cos)
}

func (r ring) at(i int) report.Point { return r.out(i, r.radius) }

func (r ring) blank(alt string) report.Drawing {
	return report.Drawing{Width: 2 * r.centre().X, Height: r.at(r.n/2).Y + r.margin, Alt: alt}
}

// states draws the discs. A root is solid; pass -1 for none.
func (r ring) states(root int) []report.Shape {
	var shapes []report.Shape
	for i := range r.n {
		fill, ink := report.Tinted, report.Ink
		if i == root {
			fill, ink = report.Solid, report.Paper
		}
		shapes = append(shapes, report.Disc{Centre: r.at(i), Radius: r.disc, Fill: fill},
			report.Label{At: r.at(i), Text: report.Int(i + 1).Text(), Size: 4.5 + 0.9*r.disc, Tone: ink})
	}
	return shapes
}

// aside returns the point that lies some way to the left of the middle of i→j.
func (r ring) aside(i, j int, distance float64) report.Point {
	a, b := r.at(i), r.at(j)
	k := distance / math.Hypot(b.X-a.X, b.Y-a.Y)
	return report.Point{X: (a.X+b.X)/2 + k*(b.Y-a.Y), Y: (a.Y+b.Y)/2 - k*(b.X-a.X)}
}

// arrow draws i→j in the style of line. A bent arrow leaves room for j→i.
func (r ring) arrow(i, j int, bent bool, line report.Line) report.Line {
	a, b, gap := r.at(i), r.at(j), r.disc+1.5
	line.Arrow = true
	switch {
	case i == j:
		far := r.out(i, r.radius+3.4*r.disc)
		dx, dy := (far.Y-a.Y)/2, (a.X-far.X)/2
		left, right := far.Plus(dx, dy), far.Plus(-dx, -dy)
		line.Points = []report.Point{a.Towards(left, gap), left, right, a.Towards(right, gap)}
	case bent:
		pull := r.aside(i, j, 1.25*r.disc)
		from, to := a.Towards(pull, gap), b.Towards(pull, gap)
		line.Points = []report.Point{from, between(from, pull, 2.0/3), between(to, pull, 2.0/3), to}
	default:
		line.Points = []report.Point{a.Towards(b, gap), b.Towards(a, gap)}
	}
	return line
}

// namedArrow draws a bent arrow with its name upon it. The name stands near the
// tail: past the crowd of arrows at the state, and short of the first crossing.
func (r ring) namedArrow(i, j int, name report.Text, line report.Line) report.Group {
	line = r.arrow(i, j, true, line)
	p := line.Points
	t := (0.46*r.radius - r.disc) / math.Hypot(p[3].X-p[0].X, p[3].Y-p[0].Y)
	middle := between(p[1], p[2], t)
	at := between(between(between(p[0], p[1], t), middle, t), between(middle, between(p[2], p[3], t), t), t) // de Casteljau
	return report.Group{Shapes: []report.Shape{line, report.Label{At: at.Plus(0, -2), Text: name, Size: 16, Tone: line.Tone, Halo: true}}}
}

func between(a, b report.Point, share float64) report.Point {
	return a.Plus(share*(b.X-a.X), share*(b.Y-a.Y))
}

// arrowList describes a map of the states, in which -1 is no arrow.
func arrowList(parent []int) string {
	var arrows []string
	for i, j := range parent {
		if j >= 0 {
			arrows = append(arrows, fmt.Sprintf("%d→%d", i+1, j+1))
		}
	}
	if arrows == nil {
		return "no arrows"
	}
	return strings.Join(arrows, ", ")
}

// arrows draws a tree, or any other map of the states.
func (r ring) arrows(parent []int, root int) report.Drawing {
	d := r.blank(arrowList(parent))
	for i, j := range parent {
		if j >= 0 {
			d.Add(r.arrow(i, j, parent[j] == i, report.Line{Tone: report.Blue, Heavy: r.disc > 10}))
		}
	}
	d.Add(r.states(root)...)
	return d
}

// graph draws the edges that a tree towards the first state may use. Each is a
// group whose key is its index among [edges]. Those that are off are dashed,
// and those of the tree, which may be nil, are heavy.
func (r ring) graph(alt string, off func(i, j int) bool, tree []int) report.Drawing {
	d := r.blank(alt)
	for k, e := range edges(r.n) {
		line := report.Line{Tone: report.Ink}
		if off(e.From, e.To) {
			line = report.Line{Tone: report.Red, Dashed: true}
		} else if tree != nil && tree[e.From] == e.To {
			line = report.Line{Tone: report.Blue, Heavy: true}
		}
		d.Add(report.Group{Key: fmt.Sprint(k), Shapes: []report.Shape{r.arrow(e.From, e.To, e.To != 0, line)}})
	}
	d.Add(r.states(0)...)
	return d
}
