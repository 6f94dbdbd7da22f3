package model

import (
	"context"
	"fmt"
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/internal/job"
)

// The limits of a [Batch], which keep it to some 20 MB.
const (
	MaxCount = 1_000_000
	MaxSites = 100_000_000
)

// A Batch holds samples, at a bit for each site.
type Batch struct {
	size  int
	bits  []uint8
	steps []int
}

// Draw takes count samples on all cores; the k-th is that of the run with Index
// k. If one fails there are none, since those that finish are not a fair selection.
func (m *Model) Draw(ctx context.Context, run Run, count int) (*Batch, error) {
	if count < 0 {
		return nil, fmt.Errorf("the number of samples cannot be %d", count)
	}
	if most := min(MaxCount, MaxSites/(m.size*m.size)); count > most {
		return nil, job.Limit("the limit at this size is %d samples, not %d", most, count)
	}
	if m.afford != nil {
		if err := m.afford(ctx, run, count); err != nil {
			return nil, err
		}
	}
	b := &Batch{size: m.size, steps: make([]int, count)}
	b.bits = make([]uint8, count*b.stride())
	var taken, done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		one := run
		one.Progress = func(_, _ int64, what string) { run.Progress.Report(done.Load(), int64(count), what) }
		group.Go(func() error {
			for k := int(taken.Add(1) - 1); k < count; k = int(taken.Add(1) - 1) {
				one.Index = uint64(k)
				sites, steps, err := m.sample(ctx, one)
				if err != nil {
					return err
				}
				b.steps[k] = steps
				packed := b.bits[k*b.stride():]
				for v, site := range sites {
					packed[v/8] |= site << (v % 8)
				}
				run.Progress.Report(done.Add(1), int64(count), "sampling")
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *Batch) stride() int { return (b.size*b.size + 7) / 8 }

// Sample returns the k-th sample, as [Model.Sample] does.
func (b *Batch) Sample(k int) (g Grid, steps int) {
	g, packed := Grid{b.size, make([]uint8, b.size*b.size)}, b.bits[k*b.stride():]
	for v := range g.Sites {
		g.Sites[v] = packed[v/8] >> (v % 8) & 1
	}
	return g, b.steps[k]
}

// All yields the samples in order.
func (b *Batch) All() iter.Seq2[Grid, int] {
	return func(yield func(Grid, int) bool) {
		for k := range b.steps {
			if !yield(b.Sample(k)) {
				return
			}
		}
	}
}
