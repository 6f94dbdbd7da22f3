package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/internal/words"
	"github.com/polycheck/polycheck/sampling/doeblin"
)

// doeblinListed is the most slices in the text; --json has them all.
const doeblinListed = 16

func (r *doeblinRun) print(out io.Writer, report *doeblin.Report) {
	fmt.Fprintf(out, "Bridge graph of x* = %s, under the %s coupling\n", r.graph.Chain.Name(r.options.Star), r.coupling)
	t := figureTable{words.NewTable(out)}
	t.row("mean slice", report.MeanSlice)
	t.row("mean return time, which bounds it", report.MeanReturn)
	t.end()
	r.printSlices(out, report.Slices)
	doeblinTransports(out, report.Balances)
	r.printPath(out, report)
	doeblinTurns(out, report.Turns)
	r.printPast(out, report)
	if len(report.Intersections) > 0 {
		t = figureSection(out, "What the bridge graphs of the first K states have in common", "K", "mean slice")
		for _, common := range report.Intersections {
			t.row(fmt.Sprint(common.Bridges), common.Size)
		}
		t.end(fmt.Sprintf("The bi-recurrent path alone would give %d.", max(1, r.graph.Chain.Period)))
	}
	if len(report.Neighbourhoods) > 0 {
		doeblinDegrees(out, report.Neighbourhoods)
	}
	if report.Window != nil {
		fmt.Fprintf(out, "\nA simulated figure has a %g%% interval.\n", 100*doeblin.Confidence)
	}
}

func (r *doeblinRun) printSlices(out io.Writer, law []doeblin.SliceChance) {
	if len(law) == 0 {
		return
	}
	title := "Law of a slice"
	if r.example != "" {
		title += ", as far as 3 states above x*"
	} else if len(law) > doeblinListed {
		title += fmt.Sprintf(": the likeliest %d of %d (--json has them all)", doeblinListed, len(law))
		law = slices.SortedStableFunc(slices.Values(law), func(a, b doeblin.SliceChance) int {
			x, _ := a.Chance.Value.Float64()
			y, _ := b.Chance.Value.Float64()
			return cmp.Compare(y, x)
		})[:doeblinListed]
	}
	t := figureSection(out, title)
	for _, s := range law {
		names := s.Names
		if star := r.options.Star; r.example != "" && star > 3 {
			names = append([]string{"0", "…"}, names[star:]...)
		}
		t.row("{"+words.Join(names)+"}", s.Chance)
	}
	t.end()
}

func doeblinTransports(out io.Writer, balances []doeblin.Balance) {
	if len(balances) == 0 {
		return
	}
	table := func(title string, flow func(doeblin.Balance) doeblin.Flow) {
		t := figureSection(out, title, "each sends 1 to", "sent", "received")
		for _, b := range balances {
			f, verdict := flow(b), ": unequal"
			if f.Balanced() && f.Excess.Basis == doeblin.Exact {
				verdict = ": equal"
			} else if f.Balanced() {
				verdict = ": no gap seen"
			}
			t.judged(b.Transport, verdict, f.Sent, f.Received)
		}
		t.end()
	}
	table("Mass transport at the size-biased root", func(b doeblin.Balance) doeblin.Flow { return b.SizeBiased })
	table("Control: the plain root (0, x*), which need not balance", func(b doeblin.Balance) doeblin.Flow { return b.Plain })
}

func (r *doeblinRun) printPath(out io.Writer, report *doeblin.Report) {
	if report.Window == nil {
		return
	}
	t := figureSection(out, "The bi-recurrent path at time 0", "state", "probability", "π")
	for _, p := range report.Path {
		t.row(p.Name, p.Chance, p.Pi)
	}
	remarks := []string{fmt.Sprintf("In the graph of seed %d it is at %s.", r.graph.Seed, strings.Join(r.graph.Chain.NameAll(report.Window.PathAt(0)), " and "))}
	if report.Bridges > 1 {
		which, found := "the first", "the same path"
		if report.Bridges == r.graph.Chain.States {
			which = "all"
		}
		if !report.SamePath {
			found = "DIFFERENT PATHS"
		}
		remarks = append(remarks, fmt.Sprintf("There the bridge graphs of %s %d states give %s.", which, report.Bridges, found))
	}
	t.end(remarks...)
}

// doeblinDegrees gives a simulated row its widest margin, once, so that it fits a line.
func doeblinDegrees(out io.Writer, laws []doeblin.Neighbourhood) {
	t := figureSection(out, "In-degree of the root: finite windows approach the size-biased law", "root", "0", "1", "2", "3", "4+")
	for _, n := range laws {
		cells, margin := []string{"  " + n.Root}, 0.0
		if n.Times > 0 {
			cells[0] = fmt.Sprintf("  window of %d", n.Times)
		}
		for _, f := range n.InDegree {
			if margin = max(margin, f.Margin); f.Basis == doeblin.Simulated {
				cells = append(cells, fmt.Sprintf("%.3f", f.Mean))
			} else {
				cells = append(cells, f.String())
			}
		}
		basis := string(n.InDegree[0].Basis)
		if margin > 0 {
			basis += fmt.Sprintf(", ± %.3f", margin+0.001) // with room for the rounding
		}
		t.Row(append(cells, basis)...)
	}
	t.end()
}

func doeblinTurns(out io.Writer, turns []doeblin.Turn) {
	if len(turns) == 0 {
		return
	}
	t := figureSection(out, "Is the path a Markov chain with the matrix P?", "after", "to", "probability", "P")
	for _, turn := range turns {
		verdict := map[bool]string{true: ": no gap seen", false: ": unequal"}[turn.Agrees()]
		t.judged(turn.Before+", "+turn.From+"\t"+turn.To, verdict, turn.Chance, turn.P)
	}
	t.end()
}

func (r *doeblinRun) printPast(out io.Writer, report *doeblin.Report) {
	reached := "states reached at 0"
	if r.example != "" {
		reached = fmt.Sprintf("states below %d reached at 0", doeblin.LowRows)
	}
	t := figureSection(out, "What is left of time -n", "n", "sup ‖Pⁿ(x,·) - π‖", reached)
	for _, p := range report.Past {
		t.row(fmt.Sprint(p.Steps), p.Distance, p.Reached)
	}
	var verdict string
	switch {
	case r.graph.Chain.Period > 1:
		verdict = "Periodic, so not uniformly ergodic; but finite, so there is no spurious path."
	case report.Spurious == "none":
		verdict = "Finite and aperiodic, so uniformly ergodic, and there is no spurious path."
	case report.Spurious == "undecided":
		verdict = "Not uniformly ergodic, which leaves open whether there are spurious paths."
	default:
		verdict = "Not uniformly ergodic. Infinitely many spurious paths fall along diagonals."
	}
	t.end(verdict)
}
