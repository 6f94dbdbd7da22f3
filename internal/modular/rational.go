package modular

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// slackBits is how much shorter than the modulus a fraction must be to be worth
// trying. A lucky miss costs time and cannot give a wrong answer.
const slackBits = 32

// solution returns the solution, if the digits so far determine it.
func (l *lifting) solution(random *rand.Rand) (Vector, bool, error) {
	modulus := l.radix.power(len(l.digits))
	probe, size := l.probe(random), modulus.BitLen()
	// A solution that is nearly whole shows sooner, and is quick to look for.
	for _, numBits := range []int{size - 2*slackBits, size / 2} {
		if num, den := fraction(probe, modulus, numBits); num.BitLen()+den.BitLen()+slackBits <= size {
			if x, ok, err := l.solutionLike(num, den); ok || err != nil {
				return x, ok, err
			}
		}
	}
	return Vector{}, false, nil
}

// solutionLike returns the solution, if it is about as long as the probe's num/den.
func (l *lifting) solutionLike(num, den *big.Int) (Vector, bool, error) {
	// The probe may have cancelled a small factor of the common denominator.
	numBits, denBits := num.BitLen()+slackBits, den.BitLen()+slackBits
	needed := max(numBits+max(l.normBits, 2*slackBits), denBits+l.bBits) + 2
	steps := needed/(primeBits-1) + 1
	if steps > len(l.digits) {
		return Vector{}, false, nil
	}
	if den.IsUint64() || !l.liftsAgain(steps) {
		return l.numerators(steps, den, den, numBits, denBits)
	}
	scaled := l.newLifting(l.work, l.given, den)
	if err := scaled.liftTo(steps); err != nil {
		return Vector{}, false, err
	}
	return scaled.numerators(steps, big.NewInt(1), den, numBits, denBits)
}

// liftsAgain reports whether to find the numerators by lifting Ay = db for so many
// steps, instead of multiplying each unknown by d. For each step, the first costs
// a solve, and a pass over each entry of db that is not 0; the
// second costs about half of such a pass for every unknown (BenchmarkSparse in chain).
func (l *lifting) liftsAgain(steps int) bool {
	cost := l.lu.Core()*l.lu.Core() + int(l.lu.Entries) + 32*len(l.b) // the last for each row's divisions
	for _, v := range l.given {
		if v != nil && v.Sign() != 0 {
			cost += steps
		}
	}
	return cost < len(l.given)*steps/2
}

// numerators multiplies each unknown by the scale, modulo p^steps, to find its
// numerator over den. It fails if a result does not have the expected length.
func (l *lifting) numerators(steps int, scale, den *big.Int, numBits, denBits int) (Vector, bool, error) {
	modulus := l.radix.power(steps)
	x := Vector{make([]*big.Int, len(l.b)), new(big.Int).Set(den)}
	digits, q, y := make([]uint64, steps), new(big.Int), new(big.Int)
	for i := range x.Num {
		if err := l.work.spend(numeratorNanos(steps)); err != nil {
			return Vector{}, false, err
		}
		for k := range digits {
			digits[k] = l.digits[k][i]
		}
		q.QuoRem(y.Mul(l.radix.join(digits), scale), modulus, y)
		if centre(y, modulus).BitLen() > numBits {
			var missed *big.Int
			y, missed = fraction(y.Mod(y, modulus), modulus, numBits)
			if x.Den.Mul(x.Den, missed).BitLen() > denBits {
				return Vector{}, false, nil
			}
			scale = new(big.Int).Mul(scale, missed)
			for _, earlier := range x.Num[:i] {
				earlier.Mul(earlier, missed)
			}
		}
		x.Num[i] = new(big.Int).Set(y)
	}
	return x, !slices.ContainsFunc(x.Num, func(y *big.Int) bool { return y.BitLen() > numBits }), nil
}

// probe returns a random combination of the unknowns, modulo p^k.
func (l *lifting) probe(random *rand.Rand) *big.Int {
	weights := make([]uint64, len(l.b))
	for i := range weights {
		weights[i] = 1 + random.Uint64N(1<<20)
	}
	p := uint64(l.lu.p)
	digits := make([]uint64, len(l.digits))
	var carry uint64
	for k, x := range l.digits {
		w := wide{0, carry}
		for i, weight := range weights {
			w = w.addMul(weight, x[i])
		}
		carry, digits[k] = bits.Div64(w.hi, w.lo, p)
	}
	return l.radix.join(digits)
}

// A radix turns digits in base p into numbers.
type radix struct {
	base   *big.Int
	powers map[int]*big.Int
}

func newRadix(p uint64) *radix { return &radix{new(big.Int).SetUint64(p), map[int]*big.Int{}} }

func (r *radix) power(k int) *big.Int {
	if r.powers[k] == nil {
		r.powers[k] = new(big.Int).Exp(r.base, big.NewInt(int64(k)), nil)
	}
	return r.powers[k]
}

// hornerDigits is the length up to which halving gains nothing, since math/big
// multiplies such numbers by the school method.
const hornerDigits = 64

// join returns the number with these digits, lowest first.
func (r *radix) join(digits []uint64) *big.Int {
	if half := len(digits) / 2; len(digits) > hornerDigits {
		high := new(big.Int).Mul(r.join(digits[half:]), r.power(half))
		return high.Add(high, r.join(digits[:half]))
	}
	words := make([]uint64, 0, hornerDigits)
	p := r.base.Uint64()
	for _, carry := range slices.Backward(digits) {
		for k, w := range words {
			sum := wide{0, carry}.addMul(w, p)
			carry, words[k] = sum.hi, sum.lo
		}
		words = append(words, carry)
	}
	bytes := make([]byte, 0, 8*hornerDigits)
	for _, w := range slices.Backward(words) {
		bytes = binary.BigEndian.AppendUint64(bytes, w)
	}
	return new(big.Int).SetBytes(bytes)
}

// fraction returns num and den > 0 with num ≡ den·x, where num is the first
// remainder of at most numBits bits in Euclid's algorithm on the modulus and x.
func fraction(x, modulus *big.Int, numBits int) (num, den *big.Int) {
	_, last := euclid(modulus, x, numBits)
	if last.t.Sign() < 0 {
		return last.r.Neg(last.r), last.t.Neg(last.t)
	}
	return last.r, last.t
}

// A remainder of Euclid's algorithm on a and b is r = sa + tb ≥ 0.
type remainder struct{ r, s, t *big.Int }

// euclid runs Euclid's algorithm on a ≥ b ≥ 0 until a remainder has at most
// stop bits, and returns the last two.
//
// The quotients that remove k bits depend on little more than the leading 2k,
// so it finds them on short numbers and applies them at once, as Lehmer and
// Schönhage do. If the last of them is off, the remainders still have the form
// sa + tb, and the next steps mend it.
func euclid(a, b *big.Int, stop int) (u, v remainder) {
	if a.IsInt64() {
		return wordEuclid(a.Int64(), b.Int64(), stop)
	}
	u = remainder{new(big.Int).Set(a), big.NewInt(1), big.NewInt(0)}
	v = remainder{new(big.Int).Set(b), big.NewInt(0), big.NewInt(1)}
	var q, t, top, next big.Int
	for v.r.BitLen() > stop {
		length := u.r.BitLen()
		k := min(length-stop-guardBits, length/4)
		if k < 4*wordGain {
			k = min(k, wordGain)
		}
		if k >= wordGain && v.r.BitLen() > length-k {
			shift := uint(length - 2*k - guardBits)
			x, y := euclid(top.Rsh(u.r, shift), next.Rsh(v.r, shift), k+guardBits)
			if transform(x, y, u, v, &q, &t); u.r.Cmp(v.r) < 0 {
				u, v = v, u
			}
			if v.r.BitLen() <= stop {
				break
			}
		}
		q.QuoRem(u.r, v.r, u.r)
		u.s.Sub(u.s, t.Mul(&q, v.s))
		u.t.Sub(u.t, t.Mul(&q, v.t))
		u, v = v, u
	}
	return u, v
}

// With guardBits to spare, one word holds the quotients that remove wordGain bits.
const (
	guardBits = 11
	wordGain  = (63 - guardBits) / 2
)

func wordEuclid(a, b int64, stop int) (u, v remainder) {
	var s0, t0, s1, t1 int64 = 1, 0, 0, 1
	for b>>stop != 0 {
		q := a / b
		a, s0, t0, b, s1, t1 = b, s1, t1, a-q*b, s0-q*s1, t0-q*t1
	}
	return remainder{big.NewInt(a), big.NewInt(s0), big.NewInt(t0)}, remainder{big.NewInt(b), big.NewInt(s1), big.NewInt(t1)}
}

// transform replaces u by ±(x.s·u + x.t·v), and v likewise by y. The rest is scratch.
func transform(x, y, u, v remainder, first, t *big.Int) {
	for _, pair := range [...][2]*big.Int{{u.r, v.r}, {u.s, v.s}, {u.t, v.t}} {
		a, b := pair[0], pair[1]
		first.Add(first.Mul(x.s, a), t.Mul(x.t, b))
		t.Mul(y.s, a)
		b.Add(t, a.Mul(y.t, b))
		a.Set(first)
	}
	for _, w := range [...]remainder{u, v} {
		if w.r.Sign() < 0 {
			w.r.Neg(w.r)
			w.s.Neg(w.s)
			w.t.Neg(w.t)
		}
	}
}

// centre moves the residue x to its representative nearest to 0.
func centre(x, modulus *big.Int) *big.Int {
	if new(big.Int).Lsh(x, 1).Cmp(modulus) > 0 {
		x.Sub(x, modulus)
	}
	return x
}
