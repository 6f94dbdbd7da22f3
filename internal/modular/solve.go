package modular

// Dixon's method solves Ax = b with a single factoring of A modulo a prime p.
// Write b = b₀ + b₁p + … and start from the residual r = 0. The step
//
//	x_k = A⁻¹(r + b_k) mod p,    r ← (r + b_k − A·x_k)/p
//
// divides exactly, and after k steps X = x₀ + x₁p + … has AX ≡ b modulo p^k.
// For 3x = 1 and p = 7 the digits are 5, 4, 4, …, and 3·(5 + 4·7) ≡ 1 mod 49.
//
// Once p^k is longer than a numerator and a denominator together, Euclid's
// algorithm recovers the fraction (rational.go). That is tried from time to time
// on one random combination of the unknowns, so a short answer is found early.
// Its denominator d is nearly always the common one, and then each numerator is
// just y ≡ dX, which needs only half of the digits. For a sparse A it is
// cheaper still to lift again, with db on the right.
//
// The result is certain, however d was guessed: Ay − db is a multiple of the
// modulus, and y is accepted only if it is so short that the multiple must be 0.

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/polycheck/polycheck/internal/sparse"
)

// A Solver solves Ax = b for one A and any number of b. It is safe for
// concurrent use.
type Solver struct {
	lu       *LU
	rows     []liftedRow
	normBits int    // the length of the largest sum of magnitudes in a row
	pInverse uint64 // of the prime, modulo 2^64
	forecast
	lastDen atomic.Pointer[big.Int] // of the latest solution
}

// Solve returns the x with Ax = b, or ErrSingular. A nil in b stands for 0.
func Solve(ctx context.Context, a sparse.Matrix, b []*big.Int, effort Effort) (Vector, error) {
	s, err := NewSolver(ctx, a, effort)
	if err != nil {
		return Vector{}, err
	}
	return s.Solve(ctx, b)
}

// NewSolver prepares to solve with a, or returns ErrSingular.
func NewSolver(ctx context.Context, a sparse.Matrix, effort Effort) (*Solver, error) {
	a = a.Merged()
	o, plan, err := foresee(ctx, a, effort)
	if err != nil {
		return nil, err
	}
	// Primes that divide a determinant cannot outgrow it, unless it is 0.
	spent := 0
	for p := range primes {
		f, err := factor(plan.meter(ctx, 0), o, a, p)
		if err == nil {
			return newSolver(a, f, plan), nil
		}
		if !errors.Is(err, ErrSingular) {
			return nil, err
		}
		if spent += primeBits - 1; spent >= plan.bits {
			break
		}
	}
	return nil, ErrSingular
}

func newSolver(a sparse.Matrix, f *LU, plan forecast) *Solver {
	s := &Solver{lu: f, rows: make([]liftedRow, len(a)), pInverse: uint64(f.p), forecast: plan}
	for range 5 { // Newton's step doubles the 3 bits that are right at first
		s.pInverse *= 2 - uint64(f.p)*s.pInverse
	}
	for i := range a {
		norm := a[i].Norm().BitLen()
		s.normBits = max(s.normBits, norm)
		s.rows[i] = newLiftedRow(&a[i], len(a), norm)
	}
	return s
}

// Solve returns the x with Ax = b. A nil in b stands for 0.
func (s *Solver) Solve(ctx context.Context, b []*big.Int) (Vector, error) {
	// Solutions tend to share a denominator, and whole numbers need half the digits.
	den := s.lastDen.Load()
	if den != nil {
		b = slices.Clone(b)
		for i, v := range b {
			if v != nil {
				b[i] = new(big.Int).Mul(v, den)
			}
		}
	}
	x, err := s.lift(ctx, b)
	if err != nil {
		return Vector{}, err
	}
	if den != nil {
		x.Den.Mul(x.Den, den)
		x.Reduce()
	}
	s.lastDen.Store(new(big.Int).Set(x.Den))
	return x, nil
}

func (s *Solver) lift(ctx context.Context, b []*big.Int) (Vector, error) {
	l := s.newLifting(s.meter(ctx, s.factorNanos), b, big.NewInt(1))
	random := rand.New(rand.NewPCG(1, 1))
	for steps := max(4, (l.bBits+5*slackBits)/(primeBits-1)+1); ; steps = l.nextAttempt(steps) {
		if err := l.checkSize(); err != nil {
			return Vector{}, err
		}
		if err := l.liftTo(steps); err != nil {
			return Vector{}, err
		}
		if x, ok, err := l.solution(random); ok || err != nil {
			return x, err
		}
	}
}

// nextAttempt is when to try for the solution again. To lift an eighth further overshoots
// by a sixteenth on average, but where steps are cheap the attempts that fail would then
// cost more than the lifting. A dense system's answer is about as long as its bound.
func (l *lifting) nextAttempt(steps int) int {
	next := steps + max(steps/8, 2, min(steps, int(attemptCost*numeratorNanos(steps)/l.stepNanos)))
	if enough := (2*l.bits+max(l.bBits-l.normBits, 0)+4*slackBits)/primeBits + 1; steps < enough && enough < next+steps/8 {
		return enough
	}
	return next
}

// attemptCost is the lifting, in the time of a numerator, that is worth doing between attempts.
const attemptCost = 40

// A lifting is a solution known to some power of the prime.
type lifting struct {
	*Solver
	work     *meter
	given    []*big.Int // the right side, before it was scaled
	b        []big.Int  // the digits that have not been used yet
	bBits    int        // the length of the longest entry of b
	residual [][]uint64 // of each row, in words of two's complement
	digits   [][]uint64 // x₀, x₁, …
	radix    *radix

	digit           []int64 // of b, in this step
	target, scratch []uint64
	x               digitVector
}

// newLifting starts on Ax = scale·b.
func (s *Solver) newLifting(work *meter, b []*big.Int, scale *big.Int) *lifting {
	n := len(b)
	l := &lifting{
		Solver: s, work: work, given: b, b: make([]big.Int, n), residual: make([][]uint64, n), radix: newRadix(uint64(s.lu.p)),
		digit: make([]int64, n), target: make([]uint64, n), scratch: make([]uint64, n),
		x: digitVector{p: uint64(s.lu.p), pInverse: s.pInverse},
	}
	for i, v := range b {
		if v != nil {
			l.bBits = max(l.bBits, l.b[i].Mul(v, scale).BitLen())
		}
		l.residual[i] = make([]uint64, s.rows[i].width())
	}
	return l
}

// checkSize may refuse a solution that the digits so far have failed to give, and
// whose numbers are therefore at least half as long as they are.
func (l *lifting) checkSize() error {
	n, bits := len(l.b), len(l.digits)*primeBits/2
	if l.refusal != nil && (int64(n)*int64(bits) > shortAnswerBits || float64(len(l.digits))*l.stepNanos > patience) {
		return l.refusal
	}
	return CheckAnswerSize(n, bits)
}

func (l *lifting) liftTo(steps int) error {
	for len(l.digits) < steps {
		if err := l.work.spend(l.stepNanos); err != nil {
			return err
		}
		l.step()
	}
	return nil
}

func (l *lifting) step() {
	p, digit, target := l.lu.p, l.digit, l.target
	clear(digit)
	var t big.Int
	for i, r := range l.residual {
		if b := &l.b[i]; b.Sign() != 0 {
			b.QuoRem(b, l.radix.base, &t)
			digit[i] = t.Int64()
		}
		target[i] = p.Add(residue(r, p), p.Signed(digit[i]))
	}
	x := l.lu.solve(target, l.scratch)
	l.x.set(x)
	for i, r := range l.residual {
		l.rows[i].advance(r, digit[i], &l.x)
	}
	l.digits = append(l.digits, x)
}
