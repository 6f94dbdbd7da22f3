package modular

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/sparse"
)

// ErrTooLarge is wrapped by the refusal of a problem that is past a limit.
var ErrTooLarge = fmt.Errorf("%w to solve exactly", job.ErrTooLarge)

// An Effort says how a caller wants long work to go.
type Effort struct {
	Progress job.Progress
	Force    bool // lifts the limit on time, but not those on memory
	Systems  int  // how many like this one the caller means to solve, if several
}

// MaxTime is the longest that a job may be expected to take, unless it is forced.
const MaxTime = time.Hour

// Limits that keep memory to a few gigabytes.
const (
	// maxCore is the most rows that may be left when elimination has filled the
	// matrix in.
	maxCore = 12_000
	// maxAnswerBits is the most bits in all the numerators of one answer.
	maxAnswerBits = 1 << 33
)

// Most answers are nearly as long as their bound, and the exceptions, such as a
// uniform law, tend to be far shorter. So when the bound is past a limit, only a
// short answer is sought, and only for seconds.
const (
	shortAnswerBits = maxAnswerBits / 64
	shortCore       = 2500
	patience        = float64(2 * time.Second)
)

// Times in nanoseconds, from BenchmarkForecast.
const (
	sparseNanos = 3.0  // for a product in a sparse step, or an entry of its factors
	denseNanos  = 0.2  // the same in the core
	dotNanos    = 15.0 // for each entry of the core, in factoring
	wordNanos   = 0.8  // for a word of a sparse row, in a step of lifting
	rowNanos    = 40.0 // and for a row
)

// numeratorNanos is the time to turn so many digits into a numerator.
func numeratorNanos(steps int) float64 { return 15 * math.Pow(float64(steps), 1.6) }

// CheckAnswerSize refuses an answer of n numbers with so many bits each, if
// that is past maxAnswerBits.
func CheckAnswerSize(n, bits int) error {
	if int64(n)*int64(bits) > maxAnswerBits {
		return fmt.Errorf("%w: the answer has %d numbers of over %d digits, and the limit is 1 GiB in all", ErrTooLarge, n, bits*3/10)
	}
	return nil
}

// A forecast is what solving a system will take if the answer is as long as its bound.
type forecast struct {
	bits                               int
	factorNanos, stepNanos, totalNanos float64
	refusal                            error // of such an answer
	progress                           job.Progress
}

func newForecast(o sparse.Order, a sparse.Matrix, bits int) forecast {
	rows := 0.0
	for i := range a {
		if len(a[i].Cols) > 0 {
			width, each := len(a[i].Words(0)), wordNanos
			if isFull(&a[i], len(a), 64*width) {
				each = denseNanos
			}
			rows += each * float64(len(a[i].Cols)*width)
		}
	}
	n, core, steps := float64(len(a)), float64(o.Core()), bits/primeBits+2
	f := forecast{
		bits:        bits,
		factorNanos: sparseNanos*o.Products + denseNanos*o.CoreProducts() + dotNanos*core*core,
		stepNanos:   sparseNanos*o.Entries + denseNanos*core*core + rows + rowNanos*n,
	}
	// The numerators come by products or by lifting again, as in liftsAgain.
	f.totalNanos = f.factorNanos + 2*float64(steps)*f.stepNanos + min(n*numeratorNanos(steps), n*numeratorNanos(steps)/4+float64(steps)*f.stepNanos)
	return f
}

// SolveNanos is about how long it takes to solve a system like a, for an answer of so
// many bits.
func SolveNanos(o sparse.Order, a sparse.Matrix, bits int) float64 {
	return newForecast(o, a, bits).totalNanos
}

// foresee orders a, and refuses it at once if even a short answer is out of reach.
func foresee(ctx context.Context, a sparse.Matrix, effort Effort) (sparse.Order, forecast, error) {
	n, bits, limit := len(a), a.HadamardBits(), maxCore
	if int64(n)*int64(bits) > shortAnswerBits {
		// One long column spoils the bound by rows, but not that by columns.
		bits = min(bits, a.Transposed().HadamardBits())
	}
	var refusal error
	if CheckAnswerSize(n, bits) != nil {
		limit = shortCore
		refusal = fmt.Errorf("%w: the answer may have %d numbers of %d digits, and the limit is 1 GiB in all", ErrTooLarge, n, bits*3/10)
	}
	o, err := sparse.NewOrder(ctx, a.Pattern(), limit)
	if errors.Is(err, job.ErrTooLarge) {
		if err = fmt.Errorf("%w: %w", ErrTooLarge, err); refusal != nil {
			err = refusal
		}
	}
	if err != nil {
		return o, forecast{}, err
	}
	f, systems := newForecast(o, a, bits), float64(max(effort.Systems, 1))
	if f.refusal, f.progress = refusal, effort.Progress; refusal == nil && !effort.Force {
		f.refusal = checkTime(systems * f.totalNanos)
	}
	if f.refusal != nil && systems*f.factorNanos > 2*patience {
		return o, f, f.refusal
	}
	return o, f, nil
}

func checkTime(nanos float64) error {
	if nanos <= float64(MaxTime) {
		return nil
	}
	return job.Advise("%w: it would take about %.1f hours; %v goes ahead", ErrTooLarge, nanos/float64(time.Hour), job.Option{Name: "Force"})
}

// A meter adds up the time that the work so far was expected to take.
type meter struct {
	ctx         context.Context
	progress    job.Progress
	done, total float64
}

func (f forecast) meter(ctx context.Context, done float64) *meter {
	return &meter{ctx, f.progress, done, f.totalNanos}
}

// spend reports the next piece of work, and returns the context's error.
func (m *meter) spend(nanos float64) error {
	m.done += nanos
	m.progress.Report(int64(min(m.done, 0.99*m.total)), int64(m.total), "solving exactly")
	return m.ctx.Err()
}
