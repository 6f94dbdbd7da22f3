package report

import (
	"math"
	"strconv"
)

// A Tone is one of the few colours of a document. None is ever the only sign
// of a meaning.
type Tone int

// The tones.
const (
	Ink Tone = iota
	Grey
	Blue
	Orange
	Green
	Red
	Paper
)

func (t Tone) String() string {
	return [...]string{"ink", "grey", "blue", "orange", "green", "red", "paper"}[t]
}

// A Fill says how the inside of a shape is painted in its tone.
type Fill int

// The fills.
const (
	Hollow Fill = iota
	Tinted
	Solid
)

// A Point is measured in pixels from the top left corner.
type Point struct{ X, Y float64 }

// Plus returns the point moved right by dx and down by dy.
func (p Point) Plus(dx, dy float64) Point { return Point{p.X + dx, p.Y + dy} }

// Towards returns the point at a distance from p in the direction of q.
func (p Point) Towards(q Point, distance float64) Point {
	k := distance / math.Hypot(q.X-p.X, q.Y-p.Y)
	return p.Plus(k*(q.X-p.X), k*(q.Y-p.Y))
}

// A Drawing becomes SVG in HTML and TikZ in LaTeX. Alt says the same in words,
// for plain text, Markdown and screen readers.
type Drawing struct {
	Width, Height float64
	Alt           string
	Shapes        []Shape
}

// Add draws shapes on top of those already there.
func (d *Drawing) Add(shapes ...Shape) { d.Shapes = append(d.Shapes, shapes...) }

// A Shape is a part of a drawing.
type Shape interface {
	svg() string
	tikz() string
}

// A Line is straight if it has two points. Otherwise it is a chain of cubic
// Bézier curves: a start, then two controls and an end for each.
type Line struct {
	Points        []Point
	Tone          Tone
	Dashed, Arrow bool
	Heavy         bool
}

// head returns the corners of the arrowhead, and the line cut short to meet it.
func (l Line) head() (corners [3]Point, shaft []Point) {
	length, half := 7.0, 3.0
	if l.Heavy {
		length, half = 9, 4.2
	}
	last := len(l.Points) - 1
	tip := l.Points[last]
	base := tip.Towards(l.Points[last-1], length)
	dx, dy := (tip.Y-base.Y)*half/length, (base.X-tip.X)*half/length
	return [3]Point{tip, base.Plus(dx, dy), base.Plus(-dx, -dy)}, append(l.Points[:last:last], base)
}

// A Disc is a circle.
type Disc struct {
	Centre Point
	Radius float64
	Tone   Tone
	Fill   Fill
}

// A Rect is a rectangle, given by its top left corner.
type Rect struct {
	Corner        Point
	Width, Height float64
	Round         float64
	Tone          Tone
	Fill          Fill
	Dashed        bool
}

// A Label is a line of text, centred on a point unless it has a Side.
type Label struct {
	At   Point
	Text Text
	Size float64
	Tone Tone
	Side Side
	Halo bool // clears the lines behind it
}

// A Side is the end of a label that lies at its point.
type Side int

// The sides.
const (
	Middle Side = iota
	Start
	End
)

// A Group is several shapes that act as one. Groups with the same Key in two
// [Frames] are one object, which is seen to move. Link is the ID of a section.
type Group struct {
	Key, Link string
	Shapes    []Shape
}

// decimal prints a length to a tenth of a pixel.
func decimal(x float64) string {
	return strconv.FormatFloat(math.Round(x*10)/10+0, 'f', -1, 64)
}
