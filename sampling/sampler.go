package sampling

// Memory is all that a run remembers between ticks. A run starts with Size
// zeros, and may append to them or cut them short. A sampler zeroes what it no
// longer needs, because the audit merges runs whose memories are equal.
type Memory []int

// Coins is a sampler's own randomness.
type Coins interface {
	// Intn is uniform on 0, …, n-1.
	Intn(n int) int
	// OneIn is true with probability 1/n. It has the law of Intn(n) == 0, but
	// gives the audit two cases to follow and not n.
	OneIn(n int) bool
}

// A Sampler is also either [Passive] or [Active].
type Sampler interface {
	// Size is the length of a fresh memory.
	Size() int
	// State is the output of a finished run: the root, if it drew a tree.
	State(m Memory) int
}

// A TreeSampler draws a whole tree, with probability in proportion to the
// product of its edges' transition probabilities.
type TreeSampler interface {
	Sampler
	// AppendTree appends the tree of a finished run to dst.
	AppendTree(dst []int, m Memory) []int
}

// FixedRoot returns the root of a sampler that was told which root to use.
func FixedRoot(s Sampler) (root int, ok bool) {
	if r, can := s.(interface{ fixedRoot() int }); can && r.fixedRoot() >= 0 {
		return r.fixedRoot(), true
	}
	return 0, false
}

// A Passive sampler watches independent copies of the chain.
type Passive interface {
	Sampler
	// Copies is the length of the rows that it watches.
	Copies() int
	// Observe takes one tick, in which copy c went from from[c] to to[c], and
	// reports whether the run has finished. It neither keeps nor changes the rows.
	Observe(m *Memory, from, to []int, coins Coins) bool
}

// Done is what an [Active] sampler asks for when its run has finished.
const Done = -1

// An Active sampler asks an oracle for steps of the chain, one in each tick.
// Both methods return the state from which it wants the next step, or [Done].
type Active interface {
	Sampler
	// Begin starts a run on a fresh memory.
	Begin(m *Memory, coins Coins) int
	// Resume takes the step that was asked for.
	Resume(m *Memory, from, to int, coins Coins) int
}

// A Sample is the result of one run.
type Sample struct {
	State     int
	Tree      []int // nil unless trees were asked for
	Steps     int64 // the ticks that this run took
	Abandoned int64 // the runs before it that missed their deadline
}

// reset gives m the contents of a fresh memory of s.
func (m *Memory) reset(s Sampler) {
	*m = append((*m)[:0], make(Memory, s.Size())...)
}

// sampleOf reads the result of a finished run.
func sampleOf(s Sampler, m Memory, steps int64, withTree bool) Sample {
	sample := Sample{State: s.State(m), Steps: steps}
	if t, ok := s.(TreeSampler); ok && withTree {
		sample.Tree = t.AppendTree(nil, m)
	}
	return sample
}
