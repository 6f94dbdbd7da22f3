package lesson

// The opening of the lesson: one rule, served by three copies and by one. The
// replay is a run of the real sampler, and the bars are its exact law.

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/audit"
)

const (
	demoStates   = 3
	lastDeadline = 30
)

// A demo is a chain small enough to solve by hand, and the two samplers.
type demo struct {
	chain      *chain.Chain
	pi         []*big.Rat
	three, one sampling.Passive
}

func newDemo(w *writer) (d demo, err error) {
	if d.chain, err = chain.FromWeights([][]int64{{4, 1, 0}, {0, 0, 5}, {3, 2, 0}}); err != nil {
		return d, err
	}
	if d.pi, err = d.chain.Stationary(w.ctx); err != nil {
		return d, err
	}
	if d.three, err = passive("random-map"); err != nil {
		return d, err
	}
	d.one, err = passive("lovasz-winkler")
	return d, err
}

func passive(name string) (sampling.Passive, error) {
	algorithm, err := sampling.Lookup(name)
	if err != nil {
		return nil, err
	}
	s, err := algorithm.New(demoStates, sampling.Options{})
	if err != nil {
		return nil, err
	}
	return s.(sampling.Passive), nil
}

// picture draws the chain, with its probabilities or else with the copies on it.
func (d demo) picture(alt string, copies []int) report.Drawing {
	r := ring{demoStates, 62, 54, 15}
	drawing := r.blank(alt)
	drawing.Height -= 14
	for i := range demoStates {
		for _, e := range d.chain.Row(i) {
			drawing.Add(r.arrow(i, e.To, d.chain.At(e.To, i).Sign() > 0, report.Line{Tone: report.Grey}))
			at := r.at(i).Plus(30, -34)
			if e.To != i {
				at = r.aside(i, e.To, map[bool]float64{true: 20, false: -16}[d.chain.At(e.To, i).Sign() > 0])
			}
			if copies == nil {
				drawing.Add(report.Label{At: at, Text: report.Rat(e.Weight).Text(), Size: 15})
			}
		}
	}
	drawing.Add(r.states(-1)...)
	for c, state := range copies {
		at := r.at(state).Plus(21*float64(c-1), 28)
		if state == 0 {
			at = r.at(state).Plus(30+21*float64(c), -2)
		}
		drawing.Add(report.Group{Key: report.CopyName(c), Shapes: []report.Shape{
			report.Disc{Centre: at, Radius: 9, Tone: report.Orange, Fill: report.Solid},
			report.Label{At: at, Text: report.Words(report.CopyName(c)), Size: 13, Tone: report.Paper}}})
	}
	return drawing
}

// byDeadline returns the law of the output among the runs that end by a deadline,
// and the chance of that.
func byDeadline(law []audit.Stop[*big.Rat], deadline int) (shares []*big.Rat, finished *big.Rat) {
	finished = new(big.Rat)
	for range demoStates {
		shares = append(shares, new(big.Rat))
	}
	for _, stop := range law {
		if stop.Time <= deadline {
			shares[stop.State].Add(shares[stop.State], stop.Probability)
			finished.Add(finished, stop.Probability)
		}
	}
	for _, share := range shares {
		share.Quo(share, finished)
	}
	return shares, finished
}

// bars draws a law beside the stationary one.
func (d demo) bars(name string, shares []*big.Rat) report.Drawing {
	const base, scale, pitch, width = 146, 230, 80, 50
	drawing := report.Drawing{Width: pitch * demoStates, Height: base + 44, Alt: name + ":"}
	for i, share := range shares {
		got, _ := share.Float64()
		want, _ := d.pi[i].Float64()
		middle := report.Point{X: pitch * (float64(i) + 0.5), Y: base}
		tone := map[bool]report.Tone{true: report.Blue, false: report.Orange}[share.Cmp(d.pi[i]) == 0]
		drawing.Alt += fmt.Sprintf(" state %d has %s;", i+1, share.FloatString(3))
		drawing.Add(
			report.Group{Key: fmt.Sprint(name, i), Shapes: []report.Shape{
				report.Rect{Corner: middle.Plus(-width/2, -scale*got), Width: width, Height: scale * got, Tone: tone, Fill: report.Tinted}}},
			report.Line{Points: []report.Point{middle.Plus(-width/2-8, -scale*want), middle.Plus(width/2+8, -scale*want)}, Dashed: true, Heavy: true},
			report.Label{At: middle.Plus(0, 13), Text: report.Words(share.FloatString(3)), Size: 15, Tone: tone},
			report.Label{At: middle.Plus(0, 31), Text: report.Words(fmt.Sprint("state ", i+1)), Size: 14, Tone: report.Grey})
	}
	return drawing
}

func (d demo) deadlines(w *writer) (frames report.Frames) {
	three, err := audit.Law(w.ctx, d.three, d.chain, audit.Config{Horizon: lastDeadline})
	w.ok(err)
	one, err := audit.Law(w.ctx, d.one, d.chain, audit.Config{Horizon: lastDeadline})
	if !w.ok(err) {
		return frames
	}
	frames = report.Frames{ID: "deadline", Control: report.Slider, Name: "Deadline"}
	first := max(three[0].Time, one[0].Time)
	for deadline := first; deadline <= lastDeadline; deadline++ {
		panel := func(name string, law []audit.Stop[*big.Rat]) report.Panel {
			shares, finished := byDeadline(law, deadline)
			verdict := "biased"
			if slices.EqualFunc(shares, d.pi, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 }) {
				verdict = `exactly $\pi$`
			}
			percent := new(big.Rat).Mul(finished, big.NewRat(100, 1)).FloatString(0)
			return report.Panel{Drawing: d.bars(name, shares), Label: w.text(fmt.Sprintf("**%s**: %s (%s%% finish)", name, verdict, percent))}
		}
		frames.Frames = append(frames.Frames, report.Frame{
			Label: fmt.Sprintf("Only the runs that finish by time %d", deadline), Still: deadline == first || deadline == 10,
			Body: blocks{report.Figure{Panels: []report.Panel{panel("Three copies", three), panel("One copy", one)}}},
		})
	}
	return frames
}

// A quickRun is a trajectory that leaves each state once, and so fills the notebook at once.
type quickRun struct {
	path   []int
	chance *big.Rat
	roots  []int // at which its arrows make a tree
}

// quickRuns lists those from state 1 that continue a path.
func (d demo) quickRuns(path []int, chance *big.Rat) (runs []quickRun) {
	last := path[len(path)-1]
	if len(path) > demoStates {
		arrows, run := make([]int, demoStates), quickRun{path: path, chance: chance}
		for t, state := range path[:demoStates] {
			arrows[state] = path[t+1]
		}
		for root := range demoStates {
			for tree := range arbor.FromChain(d.chain).Trees(root) {
				if tree = slices.Clone(tree); slices.Equal(slices.Replace(tree, root, root+1, arrows[root]), arrows) {
					run.roots = append(run.roots, root)
				}
			}
		}
		return []quickRun{run}
	}
	if slices.Index(path, last) == len(path)-1 {
		for _, e := range d.chain.Row(last) {
			runs = append(runs, d.quickRuns(append(slices.Clip(path), e.To), new(big.Rat).Mul(chance, e.Weight))...)
		}
	}
	return runs
}

// quickestRuns works out by hand what one copy outputs at the first possible time.
func (d demo) quickestRuns(w *writer) report.Box {
	table := report.Table{Align: "lcl", Head: w.texts("Trajectory", "Chance", "Roots that succeed")}
	var stops []audit.Stop[*big.Rat]
	for _, run := range d.quickRuns([]int{0}, big.NewRat(1, 1)) {
		table.Rows = append(table.Rows, []report.Text{trajectory(run.path, `\to`).Text(), report.Rat(run.chance).Text(), trajectory(run.roots, ",").Text()})
		for _, root := range run.roots {
			stops = append(stops, audit.Stop[*big.Rat]{State: root, Probability: new(big.Rat).Quo(run.chance, big.NewRat(demoStates, 1))})
		}
	}
	shares, _ := byDeadline(stops, demoStates)
	w.let("shares", rationals(shares))
	w.let("ticks", report.Int(demoStates))
	w.let("runs", report.Int(len(table.Rows)))
	w.let("hold", report.Rat(d.chain.At(0, 0)))
	return report.Box{Tone: report.Grey, Title: w.text("Why a quick run of one copy is biased"), Body: blocks{
		w.p(`Start one copy in state 1, and give up after @ticks ticks. To finish in time it must note a new arrow at every tick, and only @runs trajectories do:`),
		table,
		w.p(`The die treats all roots alike, so each output comes in proportion to the chances of the rows that list it. That gives the law $(@shares)$, and not $\pi = (@pi)$.`),
		w.p(`What is missing is the arrow $1 \to 1$. It is noted in $@hold$ of all rounds, and such a round can succeed only with the root 1. But a lone copy that holds
			must spend another tick in state 1, where it has nothing more to note. So no quick run has that arrow. With three copies, A can hold while B and C go on their way.`),
	}}
}

func (d demo) law() report.Math { return rationals(d.pi) }

func rationals(list []*big.Rat) report.Math {
	var set []report.Math
	for _, r := range list {
		set = append(set, report.Rat(r))
	}
	return report.Join(set, ",")
}

func question(w *writer, d demo) blocks {
	w.let("pi", d.law())
	return blocks{
		w.p(`A Markov chain hops among $N$ states, going from $i$ to $j$ with probability $p_{ij}$. If it is *irreducible*, so that every state can be reached from
			every other, then in the long run it spends a definite share $\pi_i$ of its time in each. That is its *stationary law*.`),
		report.Figure{Panels: []report.Panel{{Drawing: d.picture("A chain on three states", nil)}}, Caption: w.text(`A chain whose stationary law is $\pi = (@pi)$.`)},
		w.p(`Now suppose that you are told $N$ and nothing else. You cannot see the probabilities, and you cannot restart or steer the chain. You may only watch,
			and toss coins of your own. Can you stop at some point and name a state whose law is *exactly* $\pi$?`),
		w.p(`Waiting a long time and naming the current state may come close, but is not exact. Surprisingly, an exact *sampler* exists.
			Here is one that watches three independent *copies* of the chain, A, B and C, which all take a step at each tick of the clock.`),
		report.Box{Tone: report.Grey, Title: w.text("A sampler"), Body: blocks{w.p(`Wait until copy A is in state 1, and write its next step in a notebook, as an arrow.
			Let B do the same for state 2, and C for state 3. When every state has an arrow, roll a die to pick one state as the *root*.
			If the arrows of the other states all lead to the root, output the root. If not, start again.`)}},
		w.p("Here is one run of it, on the chain above. The sampler sees only the copies, never the probabilities."),
		d.replay(w),
		w.p(`One copy could supply all three arrows, as it passes through the three states. That is Lovász and Winkler's sampler, and it is exact too. So why pay for three?`),
		w.p(`Because nobody waits for ever. If you give up on slow runs, you keep only the quick ones, and they may favour some outputs.`),
		d.quickestRuns(w),
		w.p(`Later deadlines can be worked out in the same way. The bars show the law of the
			output among the runs that meet each one. They are computed exactly, not simulated. The dashed lines mark $\pi$.`),
		d.deadlines(w),
		w.p(`With one copy, the arrow that is noted also decides where the copy goes next, and so how long the run takes. With three, the wait for each arrow is over before
			the arrow is drawn. A sampler whose output is independent of its running time is called *interruptible*: you can stop it whenever you lose patience, and do no harm.`),
		report.Box{Tone: report.Blue, Title: w.text("The question"), Body: blocks{w.p(`How many copies must an interruptible exact sampler watch? Crank and Fill's answer is
			$N$, one for each state. No cleverness can manage with fewer, and this lesson is about why.`)}},
		w.p(`The plan is to turn a supposed sampler into an equation between polynomials, to factor that equation, and to read off from the factors something
			that no trajectory can do. Each proof is a list of claims with their reasons beneath, so you can read the claims alone first.
			The mark beside each result tells how far a program, polycheck, has checked its computations; [the map](#map) near the end explains the marks.
			Under each result is its statement in the language of Coq, a proof assistant, in which it is proved for every $N$; there is [a key](#symbols) to its notation.
			Only unique factorisation has none, since the proofs in Coq do without it.`),
		report.Hint(w.text("Press a letter in a formula of the text to go to its definition. Your browser's Back button returns to the formula.")),
	}
}
