package sampling

// Each step of a trajectory waits for the one before, so its speed is the delay
// from one state to the next. For a small chain a guide cuts that to one load.
// The guide is indexed by a state and by 11 random bits, which pick a cell and
// give the leading bits of U. It holds the draw if they settle it; if they tie
// with the cut, it holds the extra state n, and Step's own comparison goes on
// from there. State n leads only to itself, so one test serves a run of steps.

const (
	guideBits = 11             // at N=10, the most that stays in the first cache: see BenchmarkSteps10
	perWord   = 64 / guideBits // steps that one random word serves
	maxGuided = 128            // states; past this too few bits are left for U
)

// A guide holds, for each index, the draws from states 0 to n.
type guide struct {
	draws []uint8 // nil for a chain that does not suit one
	n     int
}

func (s *Simulator) newGuide() guide {
	g := guide{n: s.chain.N()}
	if s.rows != nil || g.n > maxGuided {
		return g
	}
	for index := range uint64(1 << guideBits) {
		low, high := s.widen(index, 0), s.widen(index, 1<<64-1)
		for from := range g.n {
			to, lowSure := s.cell(from, low).draw(low)
			if last, highSure := s.cell(from, high).draw(high); !lowSure || !highSure || to != last {
				to = g.n
			}
			g.draws = append(g.draws, uint8(to))
		}
		g.draws = append(g.draws, uint8(g.n))
	}
	return g
}

// draw takes its index from the low bits of word.
func (g guide) draw(from int, word uint64) int {
	return int(g.draws[int(word&(1<<guideBits-1))*(g.n+1)+from])
}

// follow fills path, a word at a time, until too little is left or a word does
// not settle all its steps. It returns what is left, the state before it, and
// that word. It is unrolled and calls nothing, so that all stays in registers.
func (g guide) follow(path []int32, from int, r *Rand) (rest []int32, at int, word uint64) {
	for ; len(path) >= perWord; path = path[perWord:] {
		word = r.Uint64()
		to := from
		step := func(t int) {
			to = g.draw(to, word>>(t*guideBits))
			path[t] = int32(to)
		}
		step(0)
		step(1)
		step(2)
		step(3)
		step(4)
		if to == g.n {
			break
		}
		from = to
	}
	return path, from, word
}

// widen makes a whole word of an index to the guide and the bits that follow it in U.
func (s *Simulator) widen(index, more uint64) uint64 {
	known := guideBits - s.k
	cell := index & (1<<s.k - 1)
	return index>>s.k<<(64-known) | more>>known>>32<<32 | cell
}

// Walk fills path with the states that follow from, one after another.
func (s *Simulator) Walk(path []int32, from int, r *Rand) {
	for g := s.guide(); g.draws != nil; path = path[perWord:] {
		var word uint64
		if path, from, word = g.follow(path, from, r); len(path) < perWord {
			break
		}
		for t := range perWord {
			to := g.draw(from, word)
			if to == g.n {
				to = s.stepWith(from, s.widen(word&(1<<guideBits-1), r.Uint64()), r.Uint64)
			}
			from, path[t], word = to, int32(to), word>>guideBits
		}
	}
	for t := range path {
		from = s.Step(from, r)
		path[t] = int32(from)
	}
}

// A larger chain's table is too big for the first cache, and each step would wait
// for a load from it. So draws from one row are made many at once, when their loads
// can overlap, and wait on a stack for the visits that will use them.
const (
	stackDepth = 32
	maxStacked = 1 << 13 // states; past this the stacks themselves leave the cache
)

// walker returns a function like Walk, for many calls on one stream.
func (s *Simulator) walker(r *Rand) func(path []int32, from int) {
	n := s.chain.N()
	if n > maxStacked || s.guide().draws != nil {
		return func(path []int32, from int) { s.Walk(path, from, r) }
	}
	stacks, left := make([][stackDepth]uint16, n), make([]uint8, n)
	var sources, draws [stackDepth]int
	return func(path []int32, from int) {
		for t := range path {
			if left[from] == 0 {
				for k := range sources {
					sources[k] = from
				}
				s.stepAll(sources[:], draws[:], r)
				for k, to := range draws {
					stacks[from][k] = uint16(to)
				}
				left[from] = stackDepth
			}
			left[from]--
			from = int(stacks[from][left[from]%stackDepth])
			path[t] = int32(from)
		}
	}
}
