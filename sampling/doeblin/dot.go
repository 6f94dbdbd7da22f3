package doeblin

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
)

// WriteDOT is WriteSVG for Graphviz. Every node is pinned to its place, and the
// vertex (t, x) is named "t,x" with x counted from 0.
func (w *Window) WriteDOT(out io.Writer, rows int) error {
	p, err := w.layOut(rows)
	if err != nil {
		return err
	}
	var b bytes.Buffer
	b.WriteString("digraph doeblin {\n  layout=nop; splines=false; outputorder=edgesfirst; pad=0.15\n  node [shape=point]; edge [arrowhead=none]\n")
	node := func(name string, x, y int, attributes string) {
		fmt.Fprintf(&b, "  %q [pos=\"%d,%d!\"%s]\n", name, x, p.height-y, attributes)
	}
	const unseen = ", style=invis, width=0"
	// Nodes come first, since an edge would give a new node the colour then in force.
	for l, vertices := range p.vertices {
		pen := layer(l).pen()
		fmt.Fprintf(&b, "  node [color=%q, width=%.3f]\n", pen.colour, 2*pen.radius/72)
		for _, v := range vertices {
			x, y := p.at(v)
			node(v.id(), x, y, "")
			if x, y, whole := p.arrow(v); !whole && v.T < w.To {
				node("above "+v.id(), x, y, unseen)
			}
		}
		if k := slices.Index(p.legend(), layer(l)); k >= 0 {
			x, y := p.keyAt(k)
			node(fmt.Sprint("key ", l), x, y, "")
			node(fmt.Sprint("key end ", l), x+keyLength, y, unseen)
		}
	}
	for l, vertices := range p.vertices {
		pen, style := layer(l).pen(), "solid"
		if pen.dashed {
			style = "dashed"
		}
		fmt.Fprintf(&b, "  edge [color=%q, penwidth=%g, style=%s]\n", pen.colour, pen.width, style)
		for _, v := range vertices {
			to := p.after(v).id()
			if _, _, whole := p.arrow(v); !whole {
				to = "above " + v.id()
			}
			if v.T < w.To {
				fmt.Fprintf(&b, "  %q -> %q\n", v.id(), to)
			}
		}
		if slices.Contains(p.legend(), layer(l)) {
			fmt.Fprintf(&b, "  \"key %d\" -> \"key end %[1]d\"\n", l)
		}
	}
	b.WriteString("  node [shape=plaintext, fontname=\"sans-serif\", fontsize=13, margin=0, height=0]\n")
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	for k, l := range p.labels {
		// A node is placed by its centre, so give the text a box and push it to one side.
		box := charWidth * words.Width(l.text)
		x, side := l.x, `\n`
		switch l.anchor {
		case "start":
			x, side = x+box/2, `\l`
		case "end":
			x, side = x-box/2, `\r`
		}
		node(fmt.Sprint("label ", k), x, l.y, fmt.Sprintf(`, width=%.2f, label="%s%s"`, float64(box)/72, escape.Replace(l.text), side))
	}
	b.WriteString("}\n")
	_, err = b.WriteTo(out)
	return err
}

func (v Vertex) id() string { return fmt.Sprintf("%d,%d", v.T, v.X) }
