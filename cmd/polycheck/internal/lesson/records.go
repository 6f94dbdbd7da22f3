package lesson

// Real records, for the steps that speak of a sampler's: a rule with N copies, and
// the sieves of Lemma 5.2 at work on it.

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/proofs"
	"github.com/polycheck/polycheck/proofs/copies"
	"github.com/polycheck/polycheck/proofs/kernel"
	"github.com/polycheck/polycheck/proofs/search"
	"github.com/polycheck/polycheck/proofs/verify"
)

// A record is a trajectory for each copy, with its states counted from 0.
type record [][]int

func (r record) count(c kernel.Counter) (total int) {
	for _, path := range r {
		for t := 1; t < len(path); t++ {
			total += c.Of(path[t-1], path[t])
		}
	}
	return total
}

// chance is the record's probability in three letters, by the factors of (5.10).
func (r record) chance(w *writer) poly.Poly {
	p := poly.Int(1)
	for _, f := range claimOf[kernel.Factors](w, "eq-5.10").Factors {
		p = p.Mul(w.expand(f.Base.Bind(map[string]int{"N": w.n}), nil).Pow(r.count(f.Counter)))
	}
	return p
}

// written sets the record with each trajectory as one word, as 121, 131.
func (r record) written() report.Math {
	var paths []report.Math
	for _, path := range r {
		digits := ""
		for _, state := range path {
			digits += fmt.Sprint(state + 1)
		}
		paths = append(paths, report.Number(digits))
	}
	return report.Join(paths, ",")
}

// verified refuses to teach a rule that package verify does not accept.
func (w *writer) verified(rule search.Answer) {
	var file bytes.Buffer
	w.ok(rule.Save(&file))
	if result, err := verify.Check(w.ctx, &file); w.ok(err) && !result.Valid {
		w.ok(fmt.Errorf("%w: a rule for %d states is wrong: %s", ErrFalse, rule.States, result.Reason))
	}
}

// detouringRule is a rule with N copies that has two records for each tree: the one of
// package copies, and the same with a detour 1→2→1 in place of two holds. Without the
// detours, the first sieve would have nothing to remove.
func (w *writer) detouringRule() search.Answer {
	count, err := copies.Complete(w.n)
	if !w.ok(err) {
		return search.Answer{}
	}
	rule, err := count.Rule(w.ctx)
	w.ok(err)
	idle := func(path []int) bool { return len(path) > 2 && path[1] == 0 && path[2] == 0 }
	for slices.ContainsFunc(rule.Rule, func(s search.Stop) bool { return !slices.ContainsFunc(s.Paths, idle) }) {
		for _, stop := range rule.Rule {
			for c, path := range stop.Paths {
				stop.Paths[c] = append([]int{0}, path...)
			}
		}
		rule.Horizon++
	}
	for _, stop := range rule.Rule {
		c := slices.IndexFunc(stop.Paths, idle)
		stop.Paths = slices.Clone(stop.Paths)
		stop.Paths[c] = append([]int{0, 1}, stop.Paths[c][2:]...)
		rule.Rule = append(rule.Rule, stop)
	}
	w.verified(rule)
	return rule
}

// A sifting follows a rule's records through Lemma 5.2. Each pair is by output, 1 then 2.
type sifting struct {
	steps                 int
	exits, entries, other kernel.Counter
	all, fewestExits      [2][]record // X and X′
	fewestEntries         [2][]record // within X′
	fewestOther           []record    // X″₁
}

func fewest(records []record, c kernel.Counter) []record {
	var kept []record
	for _, r := range records {
		if kept == nil || r.count(c) < kept[0].count(c) {
			kept = []record{r}
		} else if r.count(c) == kept[0].count(c) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (w *writer) sift() sifting {
	rule, factors := w.detouringRule(), claimOf[kernel.Factors](w, "eq-5.10").Factors
	s := sifting{steps: rule.Horizon, exits: factors[0].Counter, entries: factors[1].Counter, other: factors[2].Counter}
	for l := range s.all {
		for _, stop := range rule.Rule {
			if stop.Output == l {
				s.all[l] = append(s.all[l], stop.Paths)
			}
		}
		s.fewestExits[l] = fewest(s.all[l], s.exits)
		s.fewestEntries[l] = fewest(s.fewestExits[l], s.entries)
	}
	s.fewestOther = fewest(s.fewestExits[0], s.other)
	return s
}

var pairNames = [2]string{"x", "x'"}

// pair returns the records x and x′ of the lemma.
func (s sifting) pair() []record { return []record{s.fewestOther[0], s.fewestEntries[1][0]} }

func (s sifting) balance(r record) int { return r.count(s.exits) - r.count(s.entries) }

func (r record) among(records []record) bool {
	return slices.ContainsFunc(records, func(other record) bool { return slices.EqualFunc(r, other, slices.Equal) })
}

func (s sifting) table(w *writer) report.Table {
	counters, head := []kernel.Counter{s.exits, s.entries}, w.texts("Output", "Record", "Exits", "Entries")
	if w.n > 2 {
		counters, head = append(counters, s.other), append(head, report.Words("Other"))
	}
	table := report.Table{Align: "llccc"[:len(head)], Head: head}
	for l, records := range s.all {
		for _, r := range records {
			row := []report.Text{report.Int(l + 1).Text(), report.Words(r.written().String())}
			if r.among(s.pair()[l : l+1]) {
				row[0] = w.linked(fmt.Sprintf("%d ($%s$)", l+1, pairNames[l]))
			}
			for _, c := range counters {
				row = append(row, report.Int(r.count(c)).Text())
			}
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

// picture puts a mark for each record at its exits and entries. Those that are kept are
// solid, and one that is named has its name beside it.
func (s sifting) picture(kept [2][]record, named [2]bool) report.Drawing {
	const left, top, wide, high, radius = 80.0, 8.0, 84.0, 40.0, 7.0
	columns, rows := 0, 0
	for _, r := range slices.Concat(s.all[:]...) {
		columns, rows = max(columns, r.count(s.exits)), max(rows, r.count(s.entries)+1)
	}
	first := s.fewestExits[0][0].count(s.exits)
	columns -= first - 1
	centre := func(exits, entries int) report.Point {
		return report.Point{X: left + wide*(float64(exits-first)+0.5), Y: top + high*(float64(rows-entries)-0.5)}
	}
	d := report.Drawing{Width: left + wide*float64(columns) + 4, Height: top + high*float64(rows) + 26, Alt: "The records in play, at (exits, entries)"}
	caption := func(at report.Point, text string, side report.Side) {
		d.Add(report.Label{At: at, Text: report.Words(text), Size: 14, Tone: report.Grey, Side: side})
	}
	for exits := first; exits < first+columns; exits++ {
		caption(centre(exits, 0).Plus(0, high/2+13), counted(exits, "exit", "exits").String(), report.Middle)
		for entries := range rows {
			d.Add(report.Rect{Corner: centre(exits, entries).Plus(2-wide/2, 2-high/2), Width: wide - 4, Height: high - 4, Round: 4, Tone: report.Grey, Fill: report.Tinted})
		}
	}
	for entries := range rows {
		caption(centre(first, entries).Plus(-wide/2-6, 0), counted(entries, "entry", "entries").String(), report.End)
	}
	taken := map[report.Point]float64{}
	for l, records := range s.all {
		d.Alt += []string{". Discs:", ". Squares:"}[l]
		for _, r := range kept[l] {
			d.Alt += fmt.Sprintf(" (%d,%d)", r.count(s.exits), r.count(s.entries))
		}
		for _, r := range slices.Backward(records) { // so that a named record, the first in its cell, has room on its right
			cell := centre(r.count(s.exits), r.count(s.entries))
			at, tone, fill := cell.Plus(20*taken[cell]-25, 0), []report.Tone{report.Blue, report.Orange}[l], report.Hollow
			taken[cell]++
			if r.among(kept[l]) {
				fill = report.Solid
			}
			d.Add([]report.Shape{report.Disc{Centre: at, Radius: radius, Tone: tone, Fill: fill},
				report.Rect{Corner: at.Plus(-radius, -radius), Width: 2 * radius, Height: 2 * radius, Tone: tone, Fill: fill}}[l])
			if named[l] && r.among(s.pair()[l:l+1]) {
				d.Add(report.Label{At: at.Plus(radius+5, -1), Text: report.Values{}.Math(pairNames[l]).Text(), Size: 17, Tone: tone, Side: report.Start})
			}
		}
	}
	return d
}

// letPair names the two records that the sieves leave, and what sets them apart.
func (s sifting) letPair(w *writer) {
	x := s.pair()
	for l, r := range x {
		w.let(fmt.Sprint("x", l+1), r.written())
		w.let(fmt.Sprint("d", l+1), report.Int(s.balance(r)))
	}
	w.let("more", counted(x[1].count(s.exits)-x[0].count(s.exits), "more exit", "more exits"))
	w.let("fewer", counted(x[0].count(s.entries)-x[1].count(s.entries), "fewer entry", "fewer entries"))
	w.let("each", report.Int(len(s.all[0])))
}

// sieves shows one sieve in each frame, with the polynomials that it leaves.
func (s sifting) sieves(w *writer) report.Frames {
	var g [2]poly.Poly
	for l, records := range s.all {
		var f poly.Poly
		for _, r := range records {
			f = f.Add(r.chance(w))
		}
		g[l] = f.Coefficient("alpha", f.Order("alpha"))
		w.let(fmt.Sprint("g", l+1), polynomial(g[l]))
		w.let(fmt.Sprint("A", l+1), polynomial(poly.Var("alpha").Pow(f.Order("alpha"))))
		w.let(fmt.Sprint("B", l+1), report.Int(g[l].Order("beta")))
	}
	h, err := g[0].Div(poly.Var("beta").Pow(g[0].Order("beta")))
	w.ok(err)
	w.let("h", polynomial(h))
	w.let("lowest", polynomial(h.Coefficient("gamma", h.Order("gamma"))))
	w.let("entries", report.Int(s.pair()[0].count(s.entries)))

	frames := report.Frames{ID: "sieves", Control: report.Stepper, Name: "Sieve"}
	add := func(title string, kept [2][]record, named [2]bool, words string) {
		figure := report.Figure{Panels: []report.Panel{{Drawing: s.picture(kept, named)}}}
		frames.Frames = append(frames.Frames, report.Frame{Label: title, Still: true, Body: blocks{figure, w.p(words)}})
	}
	add("All the records", s.all, [2]bool{}, `Discs are the records for output 1, and squares those for output 2. Each has a factor $\alpha$ for each exit,
		and $\beta$ for each entry. The discs' probabilities add up to $f_1$, and the squares' to $f_2$.`)
	add("The first sieve: fewest exits", s.fewestExits, [2]bool{}, `Divide $f_1$ by $@A1$ and $f_2$ by $@A2$, the most that will go, and set $\alpha = 0$.
		Of each kind, only those with the fewest exits survive; in a picture the others are hollow. What is left of the two sums is $g_1 = @g1$ and $g_2 = @g2$.
		The squares have one exit more than the discs, because $w_2$ has an $\alpha$ that $w_1$ lacks.`)
	add("The second sieve: fewest entries", s.fewestEntries, [2]bool{w.n == 2, true}, `The order of $\beta$ is @B1 in $g_1$ and @B2 in $g_2$, and those are the fewest entries of a disc
		and of a square that survived. The squares get by with one fewer, because $w_1$ has a $\beta$ that $w_2$ lacks. Take such a square as $x'$`+
		w.ifTwo(", and the disc as $x$.", "."))
	if w.n > 2 {
		add("The third sieve: fewest other moves", [2][]record{s.fewestOther, s.fewestEntries[1]}, [2]bool{true, true},
			`Go back to the discs that passed the first sieve. Without its power of $\beta$, their sum is $h_1 = @h$: the bracket of $w_1$. Set $\gamma = 0$, and $@lowest$ is left.
			So the disc with the fewest other moves must have more entries than the discs of the second sieve. It has @entries, and we take it as $x$.`)
	}
	return frames
}

// mostSifted is the most states at which every record is shown: 4 would have 64.
const mostSifted = 3

// at returns a writer for another number of states, with one step checked, and the same symbols.
func (w *writer) at(n int, id string) *writer {
	other := *w
	other.n, other.values, other.run = n, report.Values{"N": report.Int(n)}, w.rerun(proofs.Options{N: n, Only: []string{id}})
	return &other
}

func siftedRecords(w *writer) blocks {
	small := w.at(min(w.n, mostSifted), "eq-5.10")
	s := small.sift()
	if !w.ok(small.err) {
		return nil
	}
	s.letPair(small)
	small.let("steps", report.Int(s.steps))
	small.let("example", s.pair()[0][:1].written())
	small.let("spelt", trajectory(s.pair()[0][0], `\to`))
	short := "Take"
	if small.n < w.n {
		short = "To keep its list short, take just"
	}
	body := blocks{
		report.Paragraph(report.Strong("A sampler to try it on")),
		small.p(`The lemma holds for any number of copies, so we can watch it at work on a sampler that exists. ` + short + ` @N states and @N copies, all from state 1,
			and watch @steps steps. Stop if the record is on a list that has @each for each output, and otherwise give up. The program has checked that this rule is exact.`),
		small.p(`Here is the list for outputs 1 and 2, with @example short for $@spelt$. Each record holds the arrows of a tree towards its output, and some spare moves.
			The second half of each list repeats the first with a detour $1 \to 2 \to 1$. The sieves will pick out the two that are marked $x$ and $x'$.`),
		s.table(small), s.sieves(small),
		small.p(`So $x'$ has @more than $x$, and @fewer. Their balances are @d1 and @d2, as far apart as @N copies allow.`),
	}
	w.ok(small.err)
	if small.n < w.n && w.n <= MaxN {
		if s = w.sift(); w.err == nil {
			s.letPair(w)
			body = append(body, w.p(`With @N states and @N copies, a rule of the same kind has @each records for each output. The sieves leave $x = (@x1)$ and $x' = (@x2)$,
				where $x'$ has @more and @fewer.`))
		}
	}
	return body
}
