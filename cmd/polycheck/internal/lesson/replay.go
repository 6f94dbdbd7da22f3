package lesson

// A run of the three-copy sampler, recorded tick by tick.

import (
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/sampling"
)

// longestReplay is the most ticks that the reader is asked to sit through.
const longestReplay = 9

// A tick is one moment of a recorded run.
type tick struct {
	copies []int
	arrows []int // in the sampler's memory, -1 where there is none yet
	root   int   // drawn at this tick, or -1
	done   bool
}

// spy passes on a sampler's coins, and looks at its memory when it draws a root.
// A failed round is erased within the same tick, and would otherwise go unseen.
type spy struct {
	sampling.Coins
	drew func(root int)
}

func (s spy) Intn(n int) int {
	root := s.Coins.Intn(n)
	s.drew(root)
	return root
}

// record runs the three-copy sampler for at most longestReplay ticks.
func (d demo) record(seed uint64) []tick {
	random, simulator := sampling.NewRand(seed, 0), sampling.NewSimulator(d.chain)
	memory := make(sampling.Memory, d.three.Size())
	arrows := func() []int { return d.three.(sampling.TreeSampler).AppendTree(nil, memory) }
	run := []tick{{copies: make([]int, demoStates), arrows: arrows(), root: -1}}
	for last := run[0]; !last.done && len(run) <= longestReplay; last = run[len(run)-1] {
		now := tick{root: -1}
		for _, state := range last.copies {
			now.copies = append(now.copies, simulator.Step(state, random))
		}
		now.done = d.three.Observe(&memory, last.copies, now.copies, spy{random, func(root int) { now.root, now.arrows = root, arrows() }})
		if now.root < 0 {
			now.arrows = arrows()
		}
		run = append(run, now)
	}
	return run
}

// instructiveRun is the first run that fails one round and wins the next.
func (d demo) instructiveRun() []tick {
	for seed := uint64(1); ; seed++ {
		run := d.record(seed)
		rounds := len(slices.DeleteFunc(slices.Clone(run), func(t tick) bool { return t.root < 0 }))
		if run[len(run)-1].done && rounds == 2 {
			return run
		}
	}
}

// narrate says what the sampler did in a tick, given the arrows that it had.
func narrate(had []int, now tick) string {
	words := ""
	for i, j := range now.arrows {
		if j != had[i] {
			words += fmt.Sprintf(`Copy %s was in state %d, so its step is noted: $%d \to %d$. `, report.CopyName(i), i+1, i+1, j+1)
		}
	}
	switch {
	case now.done:
		return words + fmt.Sprintf("The die picks %[1]d as the root, and its arrow is dropped. The other arrows lead to it. **Output %[1]d.**", now.root+1)
	case now.root >= 0:
		return words + fmt.Sprintf("The die picks %d as the root, but the other arrows do not all lead to it. **Erase them, and start again.**", now.root+1)
	case words == "":
		return "No copy was in a state where it still had an arrow to supply. The sampler waits."
	}
	return words
}

func (d demo) replay(w *writer) report.Frames {
	frames := report.Frames{ID: "replay", Control: report.Player, Name: "Time"}
	run := d.instructiveRun()
	had := run[0].arrows
	for time, now := range run {
		words := "All three copies start in state 1, and the notebook is empty."
		if time > 0 {
			words = narrate(had, now)
		}
		shown := slices.Clone(now.arrows)
		if had = now.arrows; now.root >= 0 {
			had, shown[now.root] = run[0].arrows, -1
		}
		notebook := ring{demoStates, 62, 54, 15}.arrows(shown, now.root)
		notebook.Height -= 14
		where := fmt.Sprintf("Copies A, B and C are in states %d, %d and %d", now.copies[0]+1, now.copies[1]+1, now.copies[2]+1)
		title := fmt.Sprint("Time ", time)
		if now.root >= 0 {
			title += map[bool]string{false: ": a round fails", true: ": a round succeeds"}[now.done]
		}
		frames.Frames = append(frames.Frames, report.Frame{Label: title, Still: now.root >= 0, Body: blocks{
			report.Figure{Panels: []report.Panel{{Drawing: d.picture(where, now.copies), Label: w.text("the three copies")}, {Drawing: notebook, Label: w.text("the notebook")}}},
			w.p(words)}})
	}
	return frames
}
