package audit

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/polycheck/polycheck/sampling"
)

// A node is all that the future of an unfinished run depends on: the states that
// the next steps leave from, a byte each, and the sampler's memory. It is kept as a string,
// so that equal nodes merge in a map. A finished run is kept in the same way, as
// its output state followed by any tree.

// A replayer runs one tick of a sampler under every step and every coin. It
// knows nothing of the steps' weights.
type replayer struct {
	sampler sampling.Sampler
	passive sampling.Passive // or nil
	active  sampling.Active  // or nil
	trees   sampling.TreeSampler
	targets [][]int // the states that each state can step to
	start   []int

	budget    int64 // the replays that are left
	surcharge int64 // on each, for the length of the numbers
	replays   int64

	tape           tape
	from, to, pick []int // copy c steps from from[c] to to[c], which is targets[from[c]][pick[c]]
	sameSteps      int   // so many of the first picks are as they were at the last look
	lent           []int // the sampler's copy of from and to
	saved          sampling.Memory
	begins         bool // the tick is the one at time 0
	playing        bool // the sampler's code is running
	ending, before ending
	key            []byte

	wary      bool // replays are repeated
	witnesses [2][]witness
}

// A visitor is told where one replay ends, and the chance of its coins. It must
// copy the key to keep it.
type visitor func(key []byte, finished bool, coins *odds) error

func newReplayer(s sampling.Sampler, targets [][]int, cfg Config) (*replayer, error) {
	r := &replayer{sampler: s, targets: targets, budget: cfg.budget(), tape: newTape()}
	copies := 1
	switch s := s.(type) {
	case sampling.Passive:
		r.passive, copies = s, s.Copies()
	case sampling.Active:
		if r.active = s; cfg.Start != nil {
			return nil, errors.New("an active sampler chooses its own start")
		}
	default:
		return nil, breach("it is neither Passive nor Active")
	}
	if sized, ok := s.(sampling.ForStates); ok && sized.States() != len(targets) {
		return nil, breach("it was made for %d states, and the chain has %d", sized.States(), len(targets))
	}
	if copies < 1 || s.Size() < 0 {
		return nil, breach("it has %d copies and a memory of size %d", copies, s.Size())
	}
	if cfg.Horizon < 0 || cfg.Horizon > MaxHorizon {
		return nil, fmt.Errorf("the horizon must be from 0 to %d, not %d", MaxHorizon, cfg.Horizon)
	}
	if cfg.Start != nil && len(cfg.Start) != copies {
		return nil, fmt.Errorf("the start must give a state for each of the %d copies, not for %d", copies, len(cfg.Start))
	}
	for _, x := range cfg.Start {
		if x < 0 || x >= len(targets) {
			return nil, fmt.Errorf("the start is not among the %d states", len(targets))
		}
	}
	if r.trees, _ = s.(sampling.TreeSampler); !cfg.Trees {
		r.trees = nil
	} else if r.trees == nil {
		return nil, errors.New("this sampler draws a state, and no tree")
	}
	r.start = make([]int, copies)
	copy(r.start, cfg.Start)
	r.from, r.to, r.pick, r.lent = make([]int, copies), make([]int, copies), make([]int, copies), make([]int, 2*copies)
	return r, nil
}

// begin visits every way that a run can stand at time 0.
func (r *replayer) begin(ctx context.Context, visit visitor) (err error) {
	defer r.rescue(&err)
	r.begins, r.saved, r.tape.choices = true, make(sampling.Memory, r.sampler.Size()), nil
	r.tape.rewind()
	copy(r.to, r.start)
	return r.tossAll(ctx, false, visit)
}

// expand visits every way that a node can stand one tick later. If final, it
// visits only those that have finished.
func (r *replayer) expand(ctx context.Context, node string, final bool, visit visitor) (err error) {
	defer r.rescue(&err)
	for steps := r.load(node); steps && err == nil; steps = r.nextSteps() {
		err = r.tossAll(ctx, final, visit)
	}
	return err
}

// load makes ready to replay a node's first steps, and reports whether it has any.
func (r *replayer) load(node string) bool {
	r.begins, r.saved, r.sameSteps = false, decode(r.saved[:0], node[len(r.from):]), 0
	r.tape.choices = r.tape.choices[:0]
	r.tape.rewind()
	for c := range r.from {
		x := int(node[c])
		if len(r.targets[x]) == 0 {
			return false
		}
		r.from[c], r.pick[c], r.to[c] = x, 0, r.targets[x][0]
	}
	return true
}

// tossAll replays the present steps under every coin.
func (r *replayer) tossAll(ctx context.Context, final bool, visit visitor) error {
	for more := true; more; more = r.tape.next() {
		r.play()
		if err := r.checkEnding(); err != nil {
			return err
		}
		if err := r.spend(ctx, 1+r.surcharge+int64(len(r.saved)/128+r.tape.used/16)); err != nil {
			return err
		}
		if r.wary && (r.replays < alwaysRepeated || r.replays%repeatOneIn == 0) {
			if err := r.repeat(); err != nil {
				return err
			}
		}
		if finished := len(r.ending.output) > 0; finished || !final {
			if err := visit(r.encode(), finished, r.tape.odds); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *replayer) spend(ctx context.Context, price int64) error {
	if r.budget -= price; r.budget < 0 {
		return errReplays
	}
	if r.replays++; r.replays%256 == 0 {
		return ctx.Err()
	}
	return nil
}

var errReplays = fmt.Errorf("%w of replays", ErrBudget)

// play runs the sampler for one tick, and sets the ending.
func (r *replayer) play() {
	e, copies, finished := &r.ending, len(r.from), false
	e.memory, e.output, r.playing = append(e.memory[:0], r.saved...), e.output[:0], true
	for c, x := range r.from {
		r.lent[c], r.lent[copies+c] = x, r.to[c]
	}
	switch {
	case r.passive != nil:
		finished = !r.begins && r.passive.Observe(&e.memory, r.lent[:copies:copies], r.lent[copies:], &r.tape)
	case r.begins:
		e.ask = r.active.Begin(&e.memory, &r.tape)
	default:
		e.ask = r.active.Resume(&e.memory, r.from[0], r.to[0], &r.tape)
	}
	if finished || e.ask == sampling.Done {
		if e.output = append(e.output, r.sampler.State(e.memory)); r.trees != nil {
			e.output = r.trees.AppendTree(e.output, e.memory)
		}
	}
	e.coins, r.playing = r.tape.used, false
}

// glancesInAReplay is how many ticks that are only compared take the time of one that is weighed.
const glancesInAReplay = 4

// ignoresSteps reports whether a passive sampler goes on from a node to one and the
// same memory, with no coin, whatever the copies do. It tries every step.
func (r *replayer) ignoresSteps(ctx context.Context, node string) (ignores bool, err error) {
	defer r.rescue(&err)
	for k, steps := 0, r.load(node); steps; k, steps = k+1, r.nextSteps() {
		if r.play(); k == 0 {
			r.before.set(&r.ending)
		}
		if r.ending.coins > 0 || len(r.ending.output) > 0 || !slices.Equal(r.ending.memory, r.before.memory) {
			return false, nil
		}
		if k%glancesInAReplay == 0 {
			if err := cmp.Or(r.checkEnding(), r.spend(ctx, 1+int64(len(r.saved)/64))); err != nil {
				return false, err
			}
		}
	}
	return true, nil
}

// nextSteps moves on to the next choice of a step for every copy.
func (r *replayer) nextSteps() bool {
	for c := len(r.pick) - 1; c >= 0; c-- {
		targets := r.targets[r.from[c]]
		if r.pick[c]++; r.pick[c] == len(targets) {
			r.pick[c] = 0
		}
		r.to[c], r.sameSteps = targets[r.pick[c]], min(r.sameSteps, c)
		if r.pick[c] > 0 {
			return true
		}
	}
	return false
}

// encode gives the node, or the output, in which the last replay ended.
func (r *replayer) encode() []byte {
	switch e := &r.ending; {
	case len(e.output) > 0:
		r.key = appendInts(r.key[:0], e.output)
	case r.active != nil:
		r.key = appendInts(append(r.key[:0], byte(e.ask)), e.memory)
	default:
		r.key = r.key[:0]
		for _, x := range r.to {
			r.key = append(r.key, byte(x))
		}
		r.key = appendInts(r.key, e.memory)
	}
	return r.key
}

// appendInts writes varints, but a run of zeros as a zero and its length.
func appendInts(key []byte, ints []int) []byte {
	for i := 0; i < len(ints); i++ {
		key = binary.AppendVarint(key, int64(ints[i]))
		if first := i; ints[i] == 0 {
			for i+1 < len(ints) && ints[i+1] == 0 {
				i++
			}
			key = binary.AppendVarint(key, int64(i-first))
		}
	}
	return key
}

func decode(ints []int, key string) []int {
	for rest := []byte(key); len(rest) > 0; {
		x, size := binary.Varint(rest)
		ints, rest = append(ints, int(x)), rest[size:]
		if x == 0 {
			more, size := binary.Varint(rest)
			ints, rest = append(ints, make([]int, more)...), rest[size:]
		}
	}
	return ints
}
