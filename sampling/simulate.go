package sampling

import (
	"context"
	"fmt"
	"iter"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A Run says which samples a [Simulator] is to draw.
type Run struct {
	Count int
	Seed  uint64
	Trees bool  // keep the tree of a TreeSampler
	Start []int // where the copies begin each run; by default all in the first state
	// MaxSteps, if positive, abandons a run that takes more ticks, and starts
	// another. That biases a sampler that is not interruptible.
	MaxSteps int64
	Force    bool // let [Algorithm.Plan] start a run that looks hopeless
}

const (
	// batchTime is long enough to hide the cost of starting workers, and short
	// enough that samples appear as they are drawn.
	batchTime = 20 * time.Millisecond
	// pollSteps is the number of steps, some 100 µs of work, between looks at the context.
	pollSteps = 1 << 14
)

// Samples draws run.Count samples on all cores, and yields them in order. The
// k-th uses stream k of the seed alone, so the cores make no difference to it.
// An error is the context's, or a state out of range. Samples never ends on a chain
// that its sampler cannot finish on: [Draw] and [Algorithm.Plan] refuse those.
func (s *Simulator) Samples(ctx context.Context, sampler Sampler, run Run) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		workers := make([]*runner, runtime.GOMAXPROCS(0))
		for w := range workers {
			workers[w] = s.newRunner(sampler, run)
		}
		batch := make([]Sample, len(workers))
		for done := 0; done < run.Count; {
			batch = batch[:min(len(batch), run.Count-done)]
			began := time.Now()
			drawBatch(ctx, workers, batch, done)
			quick := time.Since(began) < batchTime
			if err := ctx.Err(); err != nil {
				yield(Sample{}, err)
				return
			}
			for _, sample := range batch {
				if n := s.chain.N(); sample.State < 0 || sample.State >= n {
					yield(Sample{}, fmt.Errorf("the sampler returned %d, and the states are 0 to %d", sample.State, n-1))
					return
				}
				if !yield(sample, nil) {
					return
				}
			}
			if done += len(batch); quick {
				batch = make([]Sample, 2*len(batch))
			}
		}
	}
}

// drawBatch fills batch with the samples from number first on.
func drawBatch(ctx context.Context, workers []*runner, batch []Sample, first int) {
	var taken atomic.Int64
	var group sync.WaitGroup
	chunk := 1 + len(batch)/(16*len(workers))
	for _, w := range workers {
		group.Go(func() {
			for ctx.Err() == nil {
				from := int(taken.Add(int64(chunk))) - chunk
				if from >= len(batch) {
					return
				}
				for k := from; k < min(from+chunk, len(batch)); k++ {
					batch[k] = w.sample(ctx, first+k)
				}
			}
		})
	}
	group.Wait()
}

// A runner is one worker's memory and randomness.
type runner struct {
	sim      *Simulator
	sampler  Sampler
	run      Run
	rand     Rand
	memory   Memory
	from, to []int
	ask      int
	_        [64]byte // keeps the next worker's randomness off this cache line
}

func (s *Simulator) newRunner(sampler Sampler, run Run) *runner {
	// The spare capacity, too, keeps workers off each other's cache lines.
	const spare = 16
	r := &runner{sim: s, sampler: sampler, run: run, memory: make(Memory, 0, sampler.Size()+spare)}
	if p, ok := sampler.(Passive); ok {
		r.from, r.to = make([]int, p.Copies(), p.Copies()+spare), make([]int, p.Copies(), p.Copies()+spare)
	}
	return r
}

// sample draws the k-th sample, or rubbish if the context ends.
func (r *runner) sample(ctx context.Context, k int) Sample {
	r.rand.seed(r.run.Seed, uint64(k))
	deadline := r.run.MaxSteps
	if deadline <= 0 {
		deadline = math.MaxInt64
	}
	for abandoned := int64(0); ctx.Err() == nil; abandoned++ {
		if steps, finished := r.attempt(ctx, deadline); finished {
			sample := sampleOf(r.sampler, r.memory, steps, r.run.Trees)
			sample.Abandoned = abandoned
			return sample
		}
	}
	return Sample{}
}

// attempt makes one run of at most deadline ticks.
func (r *runner) attempt(ctx context.Context, deadline int64) (steps int64, finished bool) {
	r.memory.reset(r.sampler)
	passive, isPassive := r.sampler.(Passive)
	active, _ := r.sampler.(Active)
	if isPassive {
		clear(r.from[copy(r.from, r.run.Start):])
	} else if r.ask = active.Begin(&r.memory, &r.rand); r.ask == Done {
		return 0, true
	}
	stretch := int64(1 + pollSteps/max(1, len(r.from)))
	for !finished && steps < deadline && (steps == 0 || ctx.Err() == nil) {
		var ticks int64
		if isPassive {
			ticks, finished = r.watch(passive, min(stretch, deadline-steps))
		} else {
			ticks, finished = r.answer(active, min(stretch, deadline-steps))
		}
		steps += ticks
	}
	return steps, finished
}

// watch steps every copy, for limit ticks at most.
func (r *runner) watch(p Passive, limit int64) (ticks int64, finished bool) {
	for ticks < limit && !finished {
		r.sim.stepAll(r.from, r.to, &r.rand)
		finished = p.Observe(&r.memory, r.from, r.to, &r.rand)
		r.from, r.to = r.to, r.from
		ticks++
	}
	return ticks, finished
}

// answer plays the oracle, for limit ticks at most.
func (r *runner) answer(a Active, limit int64) (ticks int64, finished bool) {
	ask := r.ask
	for ticks < limit && ask != Done {
		// This is Step, which is too long for the compiler to inline.
		word := r.rand.Uint64()
		to, sure := r.sim.cell(ask, word).draw(word)
		if !sure {
			to = r.sim.breakTie(ask, word, r.rand.Uint64)
		}
		ask = a.Resume(&r.memory, ask, to, &r.rand)
		ticks++
	}
	r.ask = ask
	return ticks, ask == Done
}
