package sampling

// A Watcher runs a passive sampler on trajectories that come from elsewhere. It
// never sees a matrix. Each run begins at the row on which the last one ended.
// It trusts its rows: [Algorithm.Watch] is the safe way to draw from a log.
type Watcher struct {
	// Trees keeps the tree of a TreeSampler in each sample.
	Trees bool

	sampler          Passive
	begun            bool // last holds a row
	coins            Coins
	memory           Memory
	last             []int
	steps, abandoned int64
}

// NewWatcher returns a watcher that has seen no rows.
func NewWatcher(sampler Passive, coins Coins) *Watcher {
	return &Watcher{sampler: sampler, last: make([]int, sampler.Copies()), coins: coins, memory: make(Memory, sampler.Size())}
}

// Feed takes the states of the copies at the next time, and returns a sample if
// they complete one. It ignores any copies beyond those that its sampler
// watches, and does not keep the row.
func (w *Watcher) Feed(row []int) (sample Sample, ok bool) {
	if w.observe(row) {
		return w.take(), true
	}
	return Sample{}, false
}

// observe reports whether a row ends the run.
func (w *Watcher) observe(row []int) (ends bool) {
	last := w.last
	if row = row[:len(last)]; w.begun {
		w.steps++
		ends = w.sampler.Observe(&w.memory, last, row, w.coins)
	}
	copy(last, row)
	w.begun = true
	return ends
}

// take returns the sample of the run that has ended, and begins another.
func (w *Watcher) take() Sample {
	sample := sampleOf(w.sampler, w.memory, w.steps, w.Trees)
	w.memory.reset(w.sampler)
	sample.Abandoned, w.steps, w.abandoned = w.abandoned, 0, 0
	return sample
}

// Break drops the run under way, as a deadline does, because the next row does not
// follow the last. That biases a sampler that is not interruptible.
func (w *Watcher) Break() {
	if w.steps > 0 {
		w.memory.reset(w.sampler)
		w.abandoned++
	}
	w.begun, w.steps = false, 0
}

// Pending is the number of ticks spent on the run under way.
func (w *Watcher) Pending() int64 { return w.steps }
