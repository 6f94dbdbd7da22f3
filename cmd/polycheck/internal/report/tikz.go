package report

import (
	"fmt"
	"strings"
)

// pointsPerPixel makes a drawing of the page's full width, 700 pixels, fit the
// handout's 16 cm of text.
const pointsPerPixel = 0.64

func (d Drawing) tikz() string {
	return fmt.Sprintf("\\begin{tikzpicture}[x=%[1]gpt,y=-%[1]gpt,line width=0.6pt]\n\\useasboundingbox (0,0) rectangle %s;\n%s\n\\end{tikzpicture}",
		pointsPerPixel, Point{d.Width, d.Height}.tikz(), joined(d.Shapes, "\n", Shape.tikz))
}

func (p Point) tikz() string { return "(" + decimal(p.X) + "," + decimal(p.Y) + ")" }

func tikzLength(pixels float64) string { return decimal(pixels*pointsPerPixel) + "pt" }

func (t Tone) latex() string { return "tone" + t.String() }

func tikzStyle(tone Tone, fill Fill, dashed bool) string {
	s := "draw=" + tone.latex() + [...]string{"", ",fill=" + tone.latex() + "!12", ",fill=" + tone.latex()}[fill]
	if dashed {
		s += ",densely dashed"
	}
	return s
}

func (l Line) tikz() string {
	var b strings.Builder
	points := l.Points
	if l.Arrow {
		var corners [3]Point
		corners, points = l.head()
		fmt.Fprintf(&b, "\\fill[%s] %s--cycle; ", l.Tone.latex(), joined(corners[:], "--", Point.tikz))
	}
	style := tikzStyle(l.Tone, Hollow, l.Dashed)
	if l.Heavy {
		style += ",line width=1.2pt"
	}
	fmt.Fprintf(&b, "\\path[%s] %s", style, points[0].tikz())
	if len(points) == 2 {
		b.WriteString("--" + points[1].tikz())
	}
	for i := 1; i+2 < len(points); i += 3 {
		fmt.Fprintf(&b, "..controls %s and %s..%s", points[i].tikz(), points[i+1].tikz(), points[i+2].tikz())
	}
	return b.String() + ";"
}

func (d Disc) tikz() string {
	return fmt.Sprintf("\\path[%s] %s circle[radius=%s];", tikzStyle(d.Tone, d.Fill, false), d.Centre.tikz(), tikzLength(d.Radius))
}

func (r Rect) tikz() string {
	return fmt.Sprintf("\\path[%s,rounded corners=%s] %s rectangle %s;",
		tikzStyle(r.Tone, r.Fill, r.Dashed), tikzLength(r.Round), r.Corner.tikz(), r.Corner.Plus(r.Width, r.Height).tikz())
}

func (l Label) tikz() string {
	style := [...]string{"", ",anchor=west", ",anchor=east"}[l.Side]
	if l.Halo {
		style += ",fill=white"
	}
	return fmt.Sprintf("\\node[text=%s,inner sep=0.5pt,font=\\sffamily\\fontsize{%[2]s}{%[2]s}\\selectfont%s] at %s {%s};",
		l.Tone.latex(), tikzLength(l.Size), style, l.At.tikz(), latexText(l.Text))
}

func (g Group) tikz() string { return joined(g.Shapes, "\n", Shape.tikz) }
