package doeblin

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/polycheck/polycheck/internal/words"
)

// MaxDrawn is the most times × rows in a picture.
const MaxDrawn = 20000

// CheckPicture refuses a picture of so many times and rows if it is too large.
func CheckPicture(times, rows int) error {
	if times > MaxDrawn/max(rows, 1) {
		return fmt.Errorf("%w: a picture may hold %d vertices, and this has %d times by %d states", ErrLimit, MaxDrawn, times, rows)
	}
	return nil
}

// A layer is a part of the graph. Each is drawn over those before it.
type layer int

const (
	layerDoeblin layer = iota
	layerSpurious
	layerBridge
	layerPath
	layers
)

// A pen differs from the others in width as well as in colour.
type pen struct {
	colour        string
	width, radius float64
	dashed        bool
}

func (l layer) pen() pen {
	return [layers]pen{{"#b4b4b4", 1, 2, false}, {"#008a66", 2.2, 3, true}, {"#1f6fc4", 2, 3.4, false}, {"#d1401f", 4, 4.8, false}}[l]
}

// A picture is a window laid out in pixels, with y running down.
type picture struct {
	*Window
	rows          int
	spurious      map[Vertex]bool
	left, bottom  int // where the first time and the first state are
	width, height int
	vertices      [layers][]Vertex
	labels        []label
}

// A label is text whose middle is at the height y, and which starts at x, or
// ends there, or is centred there.
type label struct {
	x, y   int
	text   string
	anchor string
}

const (
	pitchX, pitchY = 28, 32
	topMargin      = 60
	charWidth      = 8 // generous, for 13 px sans-serif
	longestLabel   = 24
	keyLength      = 30
)

func (w *Window) layOut(rows int) (*picture, error) {
	p := &picture{Window: w, rows: cmp.Or(w.Chain.States, rows)}
	if p.rows <= 0 { // enough for the bridge graph, and some of what lies above it
		p.rows = LowRows
		for _, slice := range w.slices {
			p.rows = max(p.rows, slices.Max(slice)+2)
		}
	}
	if err := CheckPicture(w.To-w.From+1, p.rows); err != nil {
		return nil, err
	}
	p.findSpurious()
	for t := w.From; t <= w.To; t++ {
		for x := range p.rows {
			l := p.layerOf(Vertex{t, x})
			p.vertices[l] = append(p.vertices[l], Vertex{t, x})
		}
	}
	p.bottom = topMargin + (p.rows-1)*pitchY
	for x := range p.rows {
		p.left = max(p.left, 30+charWidth*words.Width(p.name(x)), 72)
	}
	title := fmt.Sprintf("Doeblin graph, seed %d", w.Seed)
	p.labels = []label{{12, 18, title, "start"}, {p.left - 14, topMargin - 20, "state", "end"}, {p.left - 28, p.bottom + 24, "time", "end"}}
	for x := range p.rows {
		p.labels = append(p.labels, label{p.left - 14, p.bottom - x*pitchY, p.name(x), "end"})
	}
	for t := w.From; t <= w.To; t++ {
		if x, _ := p.at(Vertex{T: t}); t%5 == 0 || w.To-w.From < 5 {
			p.labels = append(p.labels, label{x, p.bottom + 24, strings.Replace(fmt.Sprint(t), "-", "−", 1), "middle"})
		}
	}
	p.width = max(p.left+(w.To-w.From)*pitchX+24, 12+charWidth*len(title))
	for k, l := range p.legend() {
		x, y := p.keyAt(k)
		text := p.caption(l)
		p.labels = append(p.labels, label{x + keyLength + 10, y, text, "start"})
		p.width, p.height = max(p.width, x+keyLength+10+charWidth*words.Width(text)), y+18
	}
	return p, nil
}

// findSpurious picks out one diagonal of the falling chain, down to the bridge graph.
func (p *picture) findSpurious() {
	p.spurious = map[Vertex]bool{}
	if p.Chain.fall == nil {
		return
	}
	// Prefer one that reaches the bottom without meeting the bridge graph on the way.
	for start := p.From; start <= p.From+(p.To-p.From)/2; start++ {
		path := map[Vertex]bool{}
		for v := (Vertex{start, p.rows - 1}); v.T <= p.To && !p.InBridge(v.T, v.X); v = p.after(v) {
			path[v] = true
		}
		if len(path) > len(p.spurious) {
			p.spurious = path
		}
	}
}

func (p *picture) layerOf(v Vertex) layer {
	switch {
	case slices.Contains(p.PathAt(v.T), v.X):
		return layerPath
	case p.InBridge(v.T, v.X):
		return layerBridge
	case p.spurious[v]:
		return layerSpurious
	}
	return layerDoeblin
}

func (p *picture) legend() []layer {
	if len(p.spurious) > 0 {
		return []layer{layerPath, layerBridge, layerSpurious, layerDoeblin}
	}
	return []layer{layerPath, layerBridge, layerDoeblin}
}

func (p *picture) caption(l layer) string {
	if l == layerPath && len(p.Paths) > 1 {
		return fmt.Sprintf("the %d bi-recurrent paths of a periodic chain", len(p.Paths))
	}
	return [layers]string{"the rest of the Doeblin graph", "a spurious path, falling from infinity",
		"the rest of the bridge graph of " + p.name(p.Star), "the bi-recurrent path"}[l]
}

func (p *picture) keyAt(k int) (x, y int) { return p.left, p.bottom + 56 + 20*k }

// name is short, and has none of the characters that XML forbids.
func (p *picture) name(x int) string {
	name := []rune(p.Chain.Name(x))
	for k, r := range name {
		if !unicode.IsGraphic(r) {
			name[k] = ' '
		}
	}
	if len(name) > longestLabel {
		name = append(name[:longestLabel-1], '…')
	}
	return string(name)
}

func (p *picture) at(v Vertex) (x, y int) { return p.left + (v.T-p.From)*pitchX, p.bottom - v.X*pitchY }

// arrow is where the arrow from v ends. One that leaves by the top is cut off there.
func (p *picture) arrow(v Vertex) (x, y int, whole bool) {
	to := p.after(v)
	if to.X < p.rows {
		x, y = p.at(to)
		return x, y, true
	}
	x, y = p.at(v)
	top := topMargin - pitchY/2
	return x + pitchX*(y-top)/pitchY/(to.X-v.X), top, false
}

// WriteSVG draws the window with time across and states up. A countable chain
// shows so many rows, or if that is 0 enough for the bridge graph.
func (w *Window) WriteSVG(out io.Writer, rows int) error {
	p, err := w.layOut(rows)
	if err != nil {
		return err
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13">
<title>%s</title>
<rect width="100%%" height="100%%" fill="white"/>
`, p.width, p.height, p.labels[0].text)
	for l, vertices := range p.vertices {
		var lines, dots strings.Builder
		pen := layer(l).pen()
		dot := func(x, y int) { fmt.Fprintf(&dots, `<circle cx="%d" cy="%d" r="%g"/>`+"\n", x, y, pen.radius) }
		for _, v := range vertices {
			x, y := p.at(v)
			if dot(x, y); v.T < w.To {
				toX, toY, _ := p.arrow(v)
				fmt.Fprintf(&lines, "M%d %dL%d %d\n", x, y, toX, toY)
			}
		}
		if k := slices.Index(p.legend(), layer(l)); k >= 0 {
			x, y := p.keyAt(k)
			dot(x, y)
			fmt.Fprintf(&lines, "M%d %dh%d", x, y, keyLength)
		}
		dashes := "none"
		if pen.dashed {
			dashes = "6 4"
		}
		fmt.Fprintf(&b, `<g fill="%s"><path fill="none" stroke="%[1]s" stroke-width="%g" stroke-dasharray="%s" d="%s"/>`+"\n%s</g>\n",
			pen.colour, pen.width, dashes, &lines, &dots)
	}
	for _, l := range p.labels {
		fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="%s">%s</text>`+"\n", l.x, l.y+4, l.anchor, html.EscapeString(l.text))
	}
	b.WriteString("</svg>\n")
	_, err = b.WriteTo(out)
	return err
}
