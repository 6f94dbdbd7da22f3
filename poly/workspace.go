package poly

import (
	"math/big"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A workspace is the scratch memory of one product or quotient. Workspaces are
// reused, since a small operation would otherwise spend most of its time allocating.
type workspace struct {
	a, b    packed // the operands, in one layout
	degrees []int  // of the product or the dividend
	exps    []uint64
	m       []uint64
	merged  []uint64
	dense   []int64
	draft   packed
	sum     accumulator
	table   table
	pairs   pairs
	grid    grid
	box     kronecker

	evaluator evaluator

	divider
	quotientDegrees []int
	room            []uint64 // their monomial
	word            [1]big.Word
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func newWorkspace() *workspace { return workspaces.Get().(*workspace) }
func (w *workspace) release()  { workspaces.Put(w) }

// zeroed returns n zeros, in the memory of s if they fit.
func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// load makes p and q the operands, in a layout that has room for them.
func (w *workspace) load(l *layout, p, q *packed) {
	n := p.len() * l.words
	w.exps = slices.Grow(w.exps[:0], n+(q.len()+1)*l.words)[:n+(q.len()+1)*l.words]
	w.m = w.exps[len(w.exps)-l.words:]
	w.a = packed{*l, p.monomialsIn(l, w.exps), p.coefs, p.den}
	w.b = packed{*l, q.monomialsIn(l, w.exps[n:]), q.coefs, q.den}
}

// maxDraftWords is the longest result that is copied from reused memory. A longer
// one keeps the memory that it grew in.
const maxDraftWords = 1 << 20

// startDraft returns an empty polynomial, for a result of unknown length.
func (w *workspace) startDraft() *packed {
	w.draft.layout, w.draft.exps = w.a.layout, w.draft.exps[:0]
	w.draft.coefs.clear()
	return &w.draft
}

func (w *workspace) finishDraft() *packed {
	d := &w.draft
	if len(d.exps)+d.len()+len(d.coefs.limbs) > maxDraftWords {
		out := *d
		*d = packed{}
		return &out
	}
	if len(d.exps) > maxSmallWords {
		return &packed{d.layout, slices.Clone(d.exps), integers{slices.Clone(d.coefs.entries), append([]big.Word(nil), d.coefs.limbs...)}, nil}
	}
	out := newPacked(d.layout, d.len())
	out.pushTerms(d, 0, d.len(), 1)
	return out
}

// minSharedNanos is about the shortest work that repays another core: see
// BenchmarkMulMethods, with -cpu.
const minSharedNanos = 1e6

// A partFunc finds one of so many consecutive parts of a product of w's operands.
type partFunc func(w *workspace, work *meter, part, parts int) (*packed, error)

// inParts shares work of so many nanoseconds among the cores.
func (w *workspace) inParts(work *meter, nanos float64, find partFunc) (*packed, error) {
	if nanos < 2*minSharedNanos || runtime.GOMAXPROCS(0) == 1 {
		return find(w, work, 0, 1)
	}
	n := int(min(float64(runtime.GOMAXPROCS(0)), nanos/minSharedNanos))
	parts := make([]*packed, n)
	var group errgroup.Group
	for k := range parts {
		group.Go(func() (err error) {
			own := newWorkspace()
			defer own.release()
			own.load(&w.a.layout, &w.a, &w.b)
			own.degrees, own.grid.choice = append(own.degrees[:0], w.degrees...), w.grid.choice
			parts[k], err = find(own, work.watcher(), k, n)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	terms, limbs := 0, 0
	for _, p := range parts {
		terms, limbs = terms+p.len(), limbs+len(p.coefs.limbs)
	}
	out := newPacked(w.a.layout, terms)
	out.coefs.limbs = reserve(out.coefs.limbs, limbs)
	// Copying is much of a sparse product's time, so that is shared too.
	var copying sync.WaitGroup
	for _, p := range parts {
		end := *out
		copying.Go(func() { end.pushTerms(p, 0, p.len(), 1) })
		out.truncate(out.len() + p.len())
		out.coefs.limbs = out.coefs.limbs[:len(out.coefs.limbs)+len(p.coefs.limbs)]
	}
	copying.Wait()
	return out, nil
}
