package sampling

// A Watcher runs a passive sampler on trajectories that come from elsewhere. It
// never sees a matrix. Each run begins at the row on which the last one ended.
// It trusts its rows: [Algorithm.Watch] is the safe way to draw from a log.
type Watcher struct {
	// Trees keeps the tree of a TreeSampler in each sample.
	Trees bool

	sampler          Passive
	copies           int
	coins            Coins
	memory           Memory
	last             []int
	steps, abandoned int64
}

// NewWatcher returns a watcher that has seen no rows.
func NewWatcher(sampler Passive, coins Coins) *Watcher {
	return &Watcher{sampler: sampler, copies: sampler.Copies(), coins: coins, memory: make(Memory, sampler.Size())}
}

// Feed takes the states of the copies at the next time, and returns a sample if
// they complete one. It ignores any copies beyond those that its sampler
// watches, and does not keep the row.
func (w *Watcher) Feed(row []int) (sample Sample, ok bool) {
	row = row[:w.copies]
	if len(w.last) > 0 {
		w.steps++
		if ok = w.sampler.Observe(&w.memory, w.last, row, w.coins); ok {
			sample = sampleOf(w.sampler, w.memory, w.steps, w.Trees)
			w.memory.reset(w.sampler)
			sample.Abandoned, w.steps, w.abandoned = w.abandoned, 0, 0
		}
	}
	w.last = append(w.last[:0], row...)
	return sample, ok
}

// Break drops the run under way, as a deadline does, because the next row does not
// follow the last. That biases a sampler that is not interruptible.
func (w *Watcher) Break() {
	if w.steps > 0 {
		w.memory.reset(w.sampler)
		w.abandoned++
	}
	w.last, w.steps = w.last[:0], 0
}

// Pending is the number of ticks spent on the run under way.
func (w *Watcher) Pending() int64 { return w.steps }
