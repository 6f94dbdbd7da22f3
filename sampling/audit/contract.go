package audit

import (
	"errors"
	"fmt"
	"hash/maphash"
	"reflect"
	"slices"

	"github.com/polycheck/polycheck/sampling"
)

// ErrContract reports a sampler whose law the audit cannot find, because it is no
// function of its memory, steps and coins, or does not fit the chain.
var ErrContract = errors.New("the sampler breaks its contract")

func breach(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrContract, fmt.Sprintf(format, args...))
}

var errUnrepeatable = breach("one tick, with the same memory, steps and coins, went two ways: " +
	"take all randomness from the coins, and keep all that changes in the memory")

// An ending is how one replay leaves a run.
type ending struct {
	memory sampling.Memory
	ask    int   // of an active sampler
	output []int // the state and any tree, if the run has finished
	coins  int   // that it tossed
}

func (e *ending) equal(other *ending) bool {
	return e.ask == other.ask && e.coins == other.coins && slices.Equal(e.memory, other.memory) && slices.Equal(e.output, other.output)
}

func (e *ending) set(other *ending) {
	*e = ending{append(e.memory[:0], other.memory...), other.ask, append(e.output[:0], other.output...), other.coins}
}

// checkEnding refuses a state that the chain lacks.
func (r *replayer) checkEnding() error {
	n, out := len(r.targets), r.ending.output
	switch {
	case len(out) == 0 && uint(r.ending.ask) >= uint(n):
		return breach("it asked for a step from %d, and the states are 0 to %d", r.ending.ask, n-1)
	case len(out) > 0 && uint(out[0]) >= uint(n):
		return breach("it returned %d, and the states are 0 to %d", out[0], n-1)
	case len(out) > 0 && r.trees != nil && (len(out) != 1+n || slices.Min(out) < -1 || slices.Max(out) >= n):
		return breach("it returned the tree %v, for the states 0 to %d", out[1:], n-1)
	}
	return nil
}

// A witness is a replay that is kept, to be run again when all is over.
type witness struct {
	begins          bool
	saved, from, to []int
	choices         []choice
	ending
}

// A counter that the sampler keeps outside its fields is found if it changes some
// witness within lateReplays more ticks.
const (
	alwaysRepeated   = 1 << 14 // the first replays
	repeatOneIn      = 31      // of the later ones
	witnessesOfAKind = 128     // that finish, and that do not
	lateReplays      = 1 << 15
)

// repeat runs the last replay again, which shows randomness that is not the coins'.
func (r *replayer) repeat() error {
	if !slices.Equal(r.lent[:len(r.from)], r.from) || !slices.Equal(r.lent[len(r.from):], r.to) {
		return breach("it changed the rows that it was shown")
	}
	r.before.set(&r.ending)
	r.tape.rewind()
	if r.play(); !r.ending.equal(&r.before) {
		return errUnrepeatable
	}
	if kind := &r.witnesses[min(len(r.ending.output), 1)]; len(*kind) < witnessesOfAKind {
		w := witness{begins: r.begins, saved: slices.Clone(r.saved), from: slices.Clone(r.from), to: slices.Clone(r.to), choices: slices.Clone(r.tape.choices)}
		w.set(&r.ending)
		*kind = append(*kind, w)
	}
	return nil
}

// repeatLate runs the witnesses many times over, which shows a state that changes slowly.
func (r *replayer) repeatLate() (err error) {
	defer r.rescue(&err)
	all := slices.Concat(r.witnesses[:]...)
	for k, work := 0, 0; len(all) > 0 && work < lateReplays; k++ {
		w := &all[k%len(all)]
		r.begins, r.saved, r.tape.choices = w.begins, append(r.saved[:0], w.saved...), append(r.tape.choices[:0], w.choices...)
		copy(r.from, w.from)
		copy(r.to, w.to)
		r.tape.rewind()
		if r.play(); !r.ending.equal(&w.ending) {
			return errUnrepeatable
		}
		work += 1 + len(w.saved)/16 + len(w.choices)/16
	}
	return nil
}

// An abort is the panic by which the tape ends a tick that the sampler would not.
type abort struct{ err error }

// rescue turns a panic in the sampler into an error.
func (r *replayer) rescue(err *error) {
	if !r.playing {
		return
	}
	r.playing = false
	switch cause := recover().(type) {
	case abort:
		*err = cause.err
	default:
		*err = breach("it panicked, as one made for another number of states may: %v", cause)
	}
}

// changedByOthers are the packages whose values change with no help from the sampler.
var changedByOthers = []string{"context", "testing", "sync"}

// fingerprint hashes all that a sampler's fields lead to, which must never change.
func fingerprint(seed maphash.Seed, s sampling.Sampler) uint64 {
	seen := map[uintptr]bool{}
	var hash func(v reflect.Value) uint64
	hash = func(v reflect.Value) (sum uint64) {
		mix := func(part uint64) { sum = maphash.Comparable(seed, [2]uint64{sum, part}) }
		switch kind := v.Kind(); {
		case !v.IsValid() || slices.Contains(changedByOthers, v.Type().PkgPath()):
		case kind == reflect.Pointer && !seen[v.Pointer()], kind == reflect.Interface:
			if kind == reflect.Pointer {
				seen[v.Pointer()] = true
			}
			mix(hash(v.Elem()))
		case kind == reflect.Struct:
			for i := range v.NumField() {
				mix(hash(v.Field(i)))
			}
		case kind == reflect.Slice || kind == reflect.Array:
			for i := range v.Len() {
				mix(hash(v.Index(i)))
			}
		case kind == reflect.Map: // in any order, and so without what its pointers lead to
			for entry := v.MapRange(); entry.Next(); {
				sum += maphash.String(seed, fmt.Sprintf("%#v %#v", entry.Key(), entry.Value()))
			}
		case v.CanInt():
			mix(uint64(v.Int()))
		case v.CanUint():
			mix(v.Uint())
		case kind != reflect.Pointer:
			mix(maphash.String(seed, fmt.Sprint(v)))
		}
		return sum
	}
	return hash(reflect.ValueOf(s))
}
