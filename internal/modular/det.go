package modular

import (
	"context"
	"errors"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// Det returns the determinant of a.
//
// It joins residues by the Chinese remainder theorem until their modulus passes
// a bound (bound.go), so the result is certain. The denominator of bᵀA⁻¹b
// divides the determinant, and for a random b is usually most of it,
// which leaves few primes to try (Abbott, Bronstein and Mulders).
func Det(ctx context.Context, a sparse.Matrix, effort Effort) (*big.Int, error) {
	d, plan, err := newDeterminant(ctx, a)
	if err != nil {
		return nil, err
	}
	plan.progress, plan.totalNanos = effort.Progress, plan.factorNanos+float64(d.liftingSteps(plan))*plan.stepNanos
	_, _, nanos := d.method(plan)
	// In a graph with much structure the divisor is a small part, so it must come cheaply.
	lifts := 3*plan.totalNanos < nanos && CheckAnswerSize(len(a), d.bits) == nil
	if lifts {
		nanos = plan.totalNanos
	}
	if err := checkTime(nanos); err != nil && !effort.Force {
		return nil, err
	}
	if lifts {
		if err := d.findDivisor(ctx, plan); err != nil && !errors.Is(err, ErrSingular) {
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
	a         sparse.Matrix
	symmetric bool
	fill      *sparse.Fill
	bits      int // of the bound on the rest
	divisor   *big.Int
	rest      *Remainders
}

func newDeterminant(ctx context.Context, a sparse.Matrix) (*determinant, forecast, error) {
	a = a.Merged()
	pattern := a.Pattern()
	o, err := sparse.NewOrder(ctx, pattern, maxCore)
	if err != nil {
		return nil, forecast{}, err
	}
	d := &determinant{a: a, symmetric: a.Symmetric(), fill: o.Fill(pattern), divisor: big.NewInt(1), rest: NewRemainders(1)}
	if d.symmetric && o.Sparse > o.Core() {
		d.fill = d.fill.Postorder().Fill(pattern)
	}
	// Rows that sparse steps have filled in have totals far above their pivots.
	d.bits, err = detBits(ctx, d.fill, a, 8*o.Sparse > o.Core())
	// Hadamard's bound holds for every minor, so this is one for the numerator of bᵀA⁻¹b.
	return d, newForecast(o, a, a.HadamardBits()+2*(randomBits+bits.Len(uint(len(a))))), err
}

const (
	randomBits = 20 // in each entry of b
	// symmetricShare is the part of a batch's time that symmetry leaves (BenchmarkSparse).
	symmetricShare = 0.75
)

// liftingSteps is how many digits of A⁻¹b determine bᵀA⁻¹b.
func (d *determinant) liftingSteps(plan forecast) int {
	steps := (plan.bits+d.bits+2)/(primeBits-1) + 1
	if d.symmetric {
		return (steps + 1) / 2
	}
	return steps
}

func (d *determinant) findDivisor(ctx context.Context, plan forecast) error {
	work := plan.meter(ctx, 0)
	f, err := factor(work, d.fill.Order, d.a, Prime)
	if err != nil {
		return err
	}
	random, b := rand.New(rand.NewPCG(1, 1)), make([]*big.Int, len(d.a))
	for i := range b {
		b[i] = big.NewInt(random.Int64N(1 << randomBits))
	}
	l := newSolver(d.a, f, plan).newLifting(work, b, big.NewInt(1))
	if err := l.liftTo(d.liftingSteps(plan)); err != nil {
		return err
	}
	x, modulus := l.dot(b), l.radix.power(len(l.digits))
	if d.symmetric {
		// A⁻¹b = X + pᵏA⁻¹r, so bᵀA⁻¹b ≡ bᵀX + pᵏXᵀr modulo p²ᵏ.
		for i, r := range l.residual {
			sparse.SetWords(b[i], r)
		}
		x.Add(x, new(big.Int).Mul(modulus, l.dot(b)))
		modulus = new(big.Int).Mul(modulus, modulus)
	}
	// Only one fraction within the bounds has that residue.
	if num, den := fraction(x.Mod(x, modulus), modulus, plan.bits); den.BitLen() <= d.bits {
		d.divisor = den.Quo(den, num.GCD(nil, nil, num, den))
		d.bits -= d.divisor.BitLen() - 1
	}
	d.add(Prime, f.Det())
	return nil
}

// dot returns Σ weights[i]·X_i, for the digits so far.
func (l *lifting) dot(weights []*big.Int) *big.Int {
	var digit, t, term big.Int
	sum := new(big.Int)
	for _, x := range slices.Backward(l.digits) {
		term.SetInt64(0)
		for i, w := range weights {
			term.Add(&term, t.Mul(w, digit.SetUint64(x[i])))
		}
		sum.Add(t.Mul(sum, l.radix.base), &term)
	}
	return sum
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
		if d.symmetric {
			batch *= symmetricShare
		}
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
				batch = NewBatch(d.fill, d.symmetric)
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
