package report

import (
	"fmt"
	"html"
	"slices"
)

func (d Drawing) svg() string {
	role := "img"
	if slices.ContainsFunc(d.Shapes, func(s Shape) bool { g, ok := s.(Group); return ok && g.Link != "" }) {
		role = "group" // the children of an image are hidden from screen readers
	}
	w, h := decimal(d.Width), decimal(d.Height)
	return fmt.Sprintf(`<svg viewBox="0 0 %s %s" width="%s" height="%s" role="%s" aria-label="%s">%s</svg>`,
		w, h, w, h, role, html.EscapeString(d.Alt), joined(d.Shapes, "", Shape.svg))
}

func (p Point) svg() string { return decimal(p.X) + " " + decimal(p.Y) }

// classes lists a tone and those of the named classes that apply.
func classes(tone Tone, fill Fill, dashed bool) string {
	s := tone.String() + [...]string{"", " tinted", " solid"}[fill]
	if dashed {
		s += " dashed"
	}
	return s
}

func (l Line) svg() string {
	points, head := l.Points, ""
	if l.Arrow {
		var corners [3]Point
		corners, points = l.head()
		head = fmt.Sprintf(`<path class="%s head" d="M%sZ"/>`, l.Tone, joined(corners[:], " ", Point.svg))
	}
	class, command := classes(l.Tone, Hollow, l.Dashed), "C"
	if l.Heavy {
		class += " heavy"
	}
	if len(points) == 2 {
		command = "L"
	}
	return fmt.Sprintf(`<path class="%s" d="M%s%s%s"/>%s`, class, points[0].svg(), command, joined(points[1:], " ", Point.svg), head)
}

func (d Disc) svg() string {
	return fmt.Sprintf(`<circle class="%s" cx="%s" cy="%s" r="%s"/>`,
		classes(d.Tone, d.Fill, false), decimal(d.Centre.X), decimal(d.Centre.Y), decimal(d.Radius))
}

func (r Rect) svg() string {
	return fmt.Sprintf(`<rect class="%s" x="%s" y="%s" width="%s" height="%s" rx="%s"/>`, classes(r.Tone, r.Fill, r.Dashed),
		decimal(r.Corner.X), decimal(r.Corner.Y), decimal(r.Width), decimal(r.Height), decimal(r.Round))
}

func (l Label) svg() string {
	text := func(class string) string {
		return fmt.Sprintf(`<text class="%s%s" x="%s" y="%s" font-size="%s">%s</text>`, class, [...]string{"", " start", " end"}[l.Side],
			decimal(l.At.X), decimal(l.At.Y+0.35*l.Size), decimal(l.Size), html.EscapeString(l.Text.glyphs()))
	}
	if l.Halo { // a copy beneath: with paint-order, Firefox lets a subscript's halo erase the letter before it
		return text("halo") + text(l.Tone.String())
	}
	return text(l.Tone.String())
}

// glyphs returns the text in bare Unicode.
func (t Text) glyphs() string {
	return joined(t, "", func(s Span) string {
		if s.math != nil && s.style != badge {
			return s.math.glyphs()
		}
		return s.words
	})
}

func (g Group) svg() string {
	s := element("g"+attribute("data-key", g.Key), joined(g.Shapes, "", Shape.svg))
	if g.Link != "" {
		s = `<a href="#` + html.EscapeString(g.Link) + `">` + s + "</a>"
	}
	return s
}
