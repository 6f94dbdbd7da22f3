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
}

// Times in nanoseconds for all the lanes, from BenchmarkForecast.
const (
	laneNanos      = 1.6   // for a product
	laneEntryNanos = 8.0   // for an entry of the factors
	lanePivotNanos = 400.0 // for an inverse
)

// maxLaneEntries keeps a Batch to 256 MiB.
const maxLaneEntries = 8 << 20

// BatchNanos is about how long one elimination takes, and ok whether it fits in memory.
func BatchNanos(o sparse.Order) (nanos float64, ok bool) {
	entries := o.Entries + float64(o.Core())*float64(o.Core())
	return laneNanos*(o.Products+o.CoreProducts()) + laneEntryNanos*entries + lanePivotNanos*float64(len(o.Rows)), entries <= maxLaneEntries
}

// NewBatch makes room for the factors.
func NewBatch(f *sparse.Fill) *Batch {
	entries := 0
	for _, upper := range f.Upper {
		entries += len(upper)
	}
	b, store := &Batch{f, make([]modp.Lanes, len(f.Step)), make([][]modp.Lanes, len(f.Upper))}, make([]modp.Lanes, entries)
	for s, upper := range f.Upper {
		b.upper[s], store = store[:len(upper)], store[len(upper):]
	}
	return b
}

// Det eliminates, and returns the determinant of the square part. That is 0 in any
// lane where a pivot was 0, whatever the determinant is.
//
// The function load adds row i to a row of zeros, whose columns are in order of
// their steps. The primes must suit sums of so many terms and the fill's Depth more.
func (b *Batch) Det(fields *modp.Fields, load func(i int32, row []modp.Lanes)) modp.Lanes {
	over := modp.Lanes{1, 1, 1, 1, 1, 1, 1, 1}
	for s, i := range b.fill.Rows {
		load(i, b.row)
		for t := range b.fill.Earlier(s) {
			fields.AddMul(b.row, b.fill.Upper[t], b.upper[t], &b.row[t])
			b.row[t] = modp.Lanes{}
		}
		pivot := &b.row[s]
		fields.Inv(pivot)
		fields.Mul(&over, pivot)
		for l := range pivot {
			pivot[l] = -pivot[l]
		}
		fields.Take(b.upper[s], b.fill.Upper[s], b.row, pivot)
		*pivot = modp.Lanes{}
	}
	fields.Inv(&over)
	return over
}

// Solve completes y, whose last entry is given, to a solution of the equations that
// Det last eliminated. The unknowns are in order of their steps.
func (b *Batch) Solve(fields *modp.Fields, y []modp.Lanes) {
	for s := len(b.upper) - 1; s >= 0; s-- {
		fields.Dot(&y[s], b.fill.Upper[s], b.upper[s], y)
	}
}
