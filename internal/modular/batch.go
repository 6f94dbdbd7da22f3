package modular

import (
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// A Batch eliminates matrices that share a pattern, one in each lane of some
// [modp.Fields]. Every pivot is on the diagonal, as it can be in a Laplacian unless
// the prime is unlucky. A Batch may be used again and again, by one goroutine.
type Batch struct {
	fill  *sparse.Fill
	row   []modp.Lanes   // by step; all zero between rows
	upper [][]modp.Lanes // by step: its row, divided by minus its pivot
	// In a symmetric matrix, the entries left of the diagonal need not be worked out.
	// They are those above it, times these: minus each pivot.
	minusPivots []modp.Lanes
}

// Times in nanoseconds for all the lanes, from BenchmarkForecast.
const (
	laneNanos      = 1.6   // for a product
	laneEntryNanos = 8.0   // for an entry of the factors
	lanePivotNanos = 400.0 // for an inverse
)

const (
	// With more entries than this, a product waits as long again for memory.
	cachedLaneEntries = 1 << 19
	// maxLaneEntries keeps a Batch to 512 MiB.
	maxLaneEntries = 16 << 20
)

// BatchNanos is about how long one elimination takes, and ok whether it fits in memory.
func BatchNanos(o sparse.Order) (nanos float64, ok bool) {
	entries := o.Entries + float64(o.Core())*float64(o.Core())
	products := o.Products + o.CoreProducts()
	if entries > cachedLaneEntries {
		products *= 2
	}
	return laneNanos*products + laneEntryNanos*entries + lanePivotNanos*float64(len(o.Rows)), entries <= maxLaneEntries
}

// NewBatch makes room for the factors.
func NewBatch(f *sparse.Fill, symmetric bool) *Batch {
	entries := 0
	for _, upper := range f.Upper {
		entries += len(upper)
	}
	b, store := &Batch{f, make([]modp.Lanes, len(f.Step)), make([][]modp.Lanes, len(f.Upper)), nil}, make([]modp.Lanes, entries)
	for s, upper := range f.Upper {
		b.upper[s], store = store[:len(upper)], store[len(upper):]
	}
	if symmetric {
		b.minusPivots = make([]modp.Lanes, len(f.Upper))
	}
	return b
}

// Det eliminates, and returns the determinant of the square part. That is 0 in any
// lane where a pivot was 0, whatever the determinant is.
//
// The function load adds row i to a row of zeros, whose columns are in order of
// their steps. The primes must suit sums of so many terms and the fill's Depth more.
func (b *Batch) Det(fields *modp.Fields, load func(i int32, row []modp.Lanes)) modp.Lanes {
	det, minusOne := modp.Lanes{1, 1, 1, 1, 1, 1, 1, 1}, modp.Lanes{-1, -1, -1, -1, -1, -1, -1, -1}
	used := make([]int32, len(b.minusPivots)) // of the entries above the diagonal, by step
	for s, i := range b.fill.Rows {
		load(i, b.row)
		for t := range b.fill.Earlier(s) {
			steps, upper := b.fill.Upper[t], b.upper[t]
			if b.minusPivots != nil {
				k, at := used[t], [1]int32{int32(t)}
				steps, upper, used[t] = steps[k:], upper[k:], k+1
				fields.Dot(&b.row[t], at[:], upper, b.minusPivots)
			}
			fields.AddMul(b.row, steps, upper, &b.row[t])
			b.row[t] = modp.Lanes{}
		}
		pivot := &b.row[s]
		minus := minusOne
		fields.Mul(&minus, pivot)
		if fields.Mul(&det, pivot); b.minusPivots != nil {
			b.minusPivots[s] = minus
		}
		fields.Inv(&minus)
		fields.Take(b.upper[s], b.fill.Upper[s], b.row, &minus)
		*pivot = modp.Lanes{}
	}
	return det
}

// Solve completes y, whose last entry is given, to a solution of the equations that
// Det last eliminated. The unknowns are in order of their steps.
func (b *Batch) Solve(fields *modp.Fields, y []modp.Lanes) {
	for s := len(b.upper) - 1; s >= 0; s-- {
		fields.Dot(&y[s], b.fill.Upper[s], b.upper[s], y)
	}
}
