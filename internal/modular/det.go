package modular

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// Det returns the determinant of a.
//
// It joins residues by the Chinese remainder theorem until their modulus passes
// a bound (bound.go), so the result is certain. The denominator of any solution
// of Ax = b divides the determinant, and for a random b is usually most of it,
// which leaves few primes to try (Abbott, Bronstein and Mulders).
func Det(ctx context.Context, a sparse.Matrix, effort Effort) (*big.Int, error) {
	a = a.Merged()
	pattern := a.Pattern()
	o, err := sparse.NewOrder(ctx, pattern, maxCore)
	if err != nil {
		return nil, err
	}
	d := &determinant{a: a, fill: o.Fill(pattern), divisor: big.NewInt(1), rest: NewRemainders(1)}
	// Rows that sparse steps have filled in have totals far above their pivots.
	if d.bits, err = detBits(ctx, d.fill, a, o.Sparse > 0); err != nil {
		return nil, err
	}
	plan := newForecast(o, a, d.bits)
	plan.progress = effort.Progress
	_, _, nanos := d.method(plan)
	// In a graph with symmetries the divisor is a small part, so it must come cheaply.
	lifts := 3*plan.totalNanos < nanos && CheckAnswerSize(len(a), d.bits) == nil
	if lifts {
		nanos = plan.totalNanos
	}
	if err := checkTime(nanos); err != nil && !effort.Force {
		return nil, err
	}
	if lifts {
		if err := d.findDivisor(ctx, plan); err != nil && !errors.Is(err, ErrSingular) && !errors.Is(err, job.ErrTooLarge) {
			return nil, err
		}
	}
	if err := d.findRest(ctx, plan, effort); err != nil {
		return nil, err
	}
	return d.divisor.Mul(d.divisor, &d.rest.Values[0]), nil
}

// A determinant is sought as a divisor times the rest.
type determinant struct {
	a       sparse.Matrix
	fill    *sparse.Fill
	bits    int // of the bound on the rest
	divisor *big.Int
	rest    *Remainders
}

func (d *determinant) findDivisor(ctx context.Context, plan forecast) error {
	f, err := factor(plan.meter(ctx, 0), d.fill.Order, d.a, Prime)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	b := make([]*big.Int, len(d.a))
	for i := range b {
		b[i] = big.NewInt(random.Int64N(1 << 20))
	}
	x, err := newSolver(d.a, f, plan).Solve(ctx, b)
	if err != nil {
		return err
	}
	d.divisor, d.bits = x.Den, d.bits-x.Den.BitLen()+1
	d.add(Prime, f.Det())
	return nil
}

// add takes in the determinant modulo a prime that does not divide the divisor.
func (d *determinant) add(p modp.Field, det uint64) {
	d.rest.Add(p, []uint64{p.Mul(det, p.Inv(p.Reduce(false, d.divisor.Bits())))})
}

// missing is how many bits the modulus of the rest still lacks.
func (d *determinant) missing() int { return d.bits + 2 - d.rest.modulus.BitLen() }

// method chooses the quicker way to the missing bits: how many primes to take at
// a time, and of what length.
func (d *determinant) method(plan forecast) (width, size int, nanos float64) {
	size = modp.LaneBits(d.fill.Depth() + 1)
	alone := plan.factorNanos * float64(d.missing()/primeBits+1)
	if batch, ok := BatchNanos(d.fill.Order); ok {
		if nanos = batch * float64(d.missing()/(size*modp.Width)+1); nanos < alone+rowNanos*float64(len(d.a)*d.missing()/primeBits) {
			return modp.Width, size, nanos
		}
	}
	return 1, primeBits - 1, alone
}

func (d *determinant) findRest(ctx context.Context, plan forecast, effort Effort) error {
	if d.missing() <= 0 {
		return nil
	}
	width, size, nanos := d.method(plan)
	if err := checkTime(nanos); err != nil && !effort.Force {
		return err
	}
	var primes []modp.Field
	for p := range modp.Primes(size) {
		if p.Reduce(false, d.divisor.Bits()) != 0 {
			primes = append(primes, p)
		}
		// So few are taken that each is above 2^(size − 1/8).
		if len(primes)%width == 0 && len(primes)*(8*size-1) >= 8*d.missing()+8 {
			break
		}
	}
	residues := make([]uint64, len(primes))
	var taken atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(primes)/width) {
		group.Go(func() (err error) {
			var batch *Batch
			if width > 1 {
				batch = NewBatch(d.fill)
			}
			for err == nil {
				k := int(taken.Add(int64(width))) - width
				if k >= len(primes) {
					break
				}
				effort.Progress.Report(int64(k), int64(len(primes)), "finding the determinant")
				err = d.residues(ctx, batch, primes[k:k+width], residues[k:])
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for k, p := range primes {
		d.add(p, residues[k])
	}
	return nil
}

// residues finds the determinant modulo each prime: in the batch, if there is one,
// and with a free choice of pivots wherever that leaves it 0.
func (d *determinant) residues(ctx context.Context, batch *Batch, primes []modp.Field, residues []uint64) error {
	if batch != nil {
		fields := modp.NewFields([modp.Width]modp.Field(primes))
		var t big.Int
		det := batch.Det(fields, func(i int32, row []modp.Lanes) {
			for k, j := range d.a[i].Cols {
				fields.Set(&row[d.fill.Step[j]], d.a[i].Int(k, &t))
			}
		})
		for l := range primes {
			residues[l] = fields.Lane(&det, l)
		}
	}
	for l, p := range primes {
		if residues[l] == 0 {
			if f, err := factor(&meter{ctx: ctx}, d.fill.Order, d.a, p); err == nil {
				residues[l] = f.Det()
			} else if !errors.Is(err, ErrSingular) {
				return err
			}
		}
	}
	return ctx.Err()
}
