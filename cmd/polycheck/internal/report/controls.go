package report

// The interactive blocks in HTML. The page holds every control and all that it
// can show; page.js only connects the two.

import (
	"fmt"
	"html"
	"strconv"
	"strings"
)

func mask(edges []int) string {
	m := 0
	for _, e := range edges {
		m |= 1 << e
	}
	return strconv.Itoa(m)
}

func (h Hint) html(place) string { return element(`p class="live hint"`, htmlText(Text(h))) }

func (f Frames) html(at place) string {
	var frames, tabs strings.Builder
	for i, frame := range f.Frames {
		class := "frame"
		if frame.Still {
			class += " still"
		}
		if i == f.First {
			class += " current"
		}
		tag := "div" + attribute("class", class)
		if frame.Board != "" {
			tag += attribute("data-board", frame.Board) + attribute("data-off", mask(frame.Off))
		}
		label := html.EscapeString(frame.Label)
		frames.WriteString(element(tag, element(`p class="label"`, label)+htmlBlocks(frame.Body, at)) + "\n")
		tabs.WriteString(element(fmt.Sprintf(`button data-frame="%d"`, i), label))
	}
	controls := fmt.Sprintf(`<input type="range" min="0" max="%d" value="%d" autocomplete="off"%s>`, len(f.Frames)-1, f.First, attribute("aria-label", f.Name))
	switch f.Control {
	case Slider:
		controls = element("span", html.EscapeString(f.Name)) + controls
	case Stepper, Player:
		controls = `<button data-move="-1">Back</button>` + controls + `<button data-move="1">Next</button>`
		if f.Control == Player {
			controls = `<button data-play>Play</button>` + controls
		}
	case Tabs:
		controls = tabs.String()
	}
	return element(`div class="widget frames"`+attribute("id", f.ID),
		element(`div class="control" role="group"`+attribute("aria-label", f.Name), controls)+element(`div aria-live="polite"`, frames.String()))
}

func (b Board) html(place) string {
	var terms []string
	var trees strings.Builder
	for i, tree := range b.Trees {
		terms = append(terms, element(fmt.Sprintf(`span class="summand" data-tree="%d"`, i), mathElement(tree.Term, "")))
		trees.WriteString(element(fmt.Sprintf(`div class="tree" data-tree="%d" data-edges="%s" role="img"`, i, mask(tree.Edges))+attribute("aria-label", tree.Drawing.Alt),
			element(`div aria-hidden="true"`, tree.Drawing.svg()+mathElement(tree.Term, ""))))
	}
	gallery := func(name string) string {
		return element(`div class="trees" role="group"`+attribute("aria-label", name), trees.String())
	}
	if b.Switches != nil {
		return element(`div class="widget board switched"`+attribute("id", b.ID)+b.Switches.data(), b.Switches.html()+gallery("The trees that survive"))
	}
	sum := mathElement(b.Name, "") + "<math><mo>=</mo></math>" + strings.Join(terms, "<math><mo>+</mo></math>")
	return element(`div class="widget board"`+attribute("id", b.ID), element(`div class="sum"`, sum)+gallery("The trees; the arrow keys move between them"))
}

// data writes the factorisations: a letter for each mask, with A for Factors[0].
func (s *Switches) data() string {
	letters := make([]byte, len(s.Split))
	for i, index := range s.Split {
		letters[i] = 'A' + index
	}
	ways := make([]string, len(s.Factors))
	for i, masks := range s.Factors {
		ways[i] = "[" + joined(masks, ",", strconv.Itoa) + "]"
	}
	return attribute("data-states", strconv.Itoa(s.States)) + attribute("data-split", string(letters)) + attribute("data-factors", "["+strings.Join(ways, ",")+"]")
}

func (s *Switches) html() string {
	var switches strings.Builder
	for i, e := range s.Edges {
		switches.WriteString(element(fmt.Sprintf(`label style="grid-area:%d/%d"`, e.From+1, e.To+1),
			fmt.Sprintf(`<input type="checkbox" checked autocomplete="off" data-edge="%d" aria-label="Edge from %d to %d">`, i, e.From+1, e.To+1)+mathElement(e.Name, "")))
	}
	presets := joined(s.Presets, "", func(p Preset) string {
		return element("button"+attribute("data-off", mask(p.Off))+spoken(p.Label), htmlText(p.Label))
	})
	return `<div class="outcome" role="status"><p class="setting"></p><p class="verdict"></p></div>` +
		element(`div class="control" role="group" aria-label="Settings from the proof"`, presets) +
		element(`div class="panels"`, element(`div class="graph"`, s.Graph.svg())+element(`div class="switches" role="group" aria-label="Edges"`, switches.String())) +
		`<div class="sum"></div>`
}

func (t Tape) html(at place) string {
	counts := `<td class="c out"></td><td class="c in"></td><td class="c difference"></td>`
	var rows strings.Builder
	for i, path := range t.Paths {
		var cells strings.Builder
		for time, state := range path {
			tag := fmt.Sprintf(`button data-name="Copy %s at time %d"`, CopyName(i), time)
			if time == 0 {
				tag += " disabled"
			}
			cells.WriteString(element(tag, strconv.Itoa(state+1)))
		}
		rows.WriteString(element("tr", element("th", CopyName(i))+element(`td class="path"`, cells.String())+counts))
	}
	table := element("table", `<thead><tr><td></td><th>Trajectory</th><th class="c">Out</th><th class="c">In</th><th class="c">Balance</th></tr></thead>`+
		element("tbody", rows.String())+element(`tfoot aria-live="polite" aria-atomic="true"`, element("tr", `<th colspan="2">All copies</th>`+counts)))
	return element(fmt.Sprintf(`div class="widget tape" data-states="%d"`, t.States)+attribute("id", t.ID),
		element(`div class="live scroll"`, table)+element(`div class="still"`, htmlBlocks(t.still(), at)))
}
