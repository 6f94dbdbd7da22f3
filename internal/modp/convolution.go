package modp

// Products of lists of integers, read as polynomials in one variable.
//
// The product is found modulo enough primes to determine it. That costs the
// square of their number for each result, so longer integers are first cut into
// digits of a few words. Each integer then takes as many slots of the list as a
// product has digits, and the slots of a result are added up with their carries.

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/cpu"
)

// A Shape is the length of a list, and a bound on its integers' lengths in bits.
type Shape struct{ Len, Bits int }

// A Plan says how to multiply or divide lists of two shapes.
type Plan struct {
	Nanos float64 // a rough time on one core; +Inf if the lists are too long
	Words int     // of memory

	a, b               Shape
	primes, slots      int
	digitWords         int
	length, tree, used int // in slots: the product, and the results of points
}

// Rough times in nanoseconds, from BenchmarkConvolution.
const (
	setupNanos = 700.0 // of a convolution
	primeNanos = 300.0 // of each prime
	levelNanos = 0.45  // a point at one level, in all three transforms
	passNanos  = 0.35  // a point in one other pass
	wordNanos  = 1.5   // a product of words, in reading a result
	slotNanos  = 10.0  // setting and reading a slot
	// A transform past the last cache takes so many times as long.
	farPoints, farFactor = 1 << 20, 1.6
	// Shorter work does not repay waking another core.
	parallelNanos = 300_000
	// Each core needs room of its own, so past two they share so many points.
	maxSharedPoints = 1 << 24
)

// slowness is how many times as long the loops take here as with AVX2: run the
// benchmarks with GODEBUG=cpu.avx2=off, and with cpu.fma=off too.
func slowness() float64 {
	switch {
	case hasAVX2:
		return 1
	case runtime.GOARCH == "amd64" && !cpu.X86.HasFMA:
		return 120
	}
	return 5
}

// PlanProduct plans a product in which at most count products of integers other
// than 0 meet in any one result, and about so many results are not 0.
func PlanProduct(a, b Shape, count, results int) Plan {
	longest := (max(a.Bits, b.Bits) + 63) / 64
	best := newPlan(a, b, a.Len+b.Len-1, longest, 1, a.Bits+b.Bits+bits.Len(uint(count)), results)
	for words := 1; words < longest && words <= 16; words++ {
		size := 64 * words
		x, y := (a.Bits+size-1)/size, (b.Bits+size-1)/size
		sum := min(a.Bits, size) + min(b.Bits, size) + bits.Len(uint(count*min(x, y)))
		if plan := newPlan(a, b, a.Len+b.Len-1, words, x+y-1, sum, results); plan.Nanos < best.Nanos {
			best = plan
		}
	}
	return best
}

// PlanQuotient plans the exact division of a by b, for a quotient whose product
// with b has sums of at most so many bits, and about so many results that are not 0.
func PlanQuotient(a, b Shape, sumBits, results int) Plan {
	size := max(a.Bits, b.Bits, sumBits)
	return newPlan(a, b, a.Len, (size+63)/64, 1, size, results)
}

func newPlan(a, b Shape, length, digitWords, slots, sumBits, results int) Plan {
	p := Plan{Nanos: math.Inf(1), a: a, b: b, primes: primesFor(sumBits), slots: slots, digitWords: digitWords}
	if p.primes > maxPrimes || length > maxPoints/slots {
		return p
	}
	p.length = length * slots
	p.tree, p.used = points(p.length)
	k, inputs := float64(p.primes), p.pieces(a)*p.span(a)+p.pieces(b)*p.span(b)
	vector := k * (float64(p.used)*(levelNanos*float64(bits.Len(uint(p.tree)))+passNanos*(k+5)/2) + passNanos*float64(inputs))
	if p.tree > farPoints {
		vector *= farFactor
	}
	vector *= slowness()
	each := slotNanos + wordNanos*k*k*FastBits/128
	if p.inThreeWords() {
		each /= 2
	}
	p.Nanos = setupNanos + k*primeNanos + vector + float64(results*slots)*each
	p.Words = inputs + (p.primes+3)*p.tree
	return p
}

// inThreeWords reports whether setThree can read the results.
func (p *Plan) inThreeWords() bool { return p.primes == 3 && (p.slots == 1 || p.digitWords == 1) }

func (p *Plan) pieces(s Shape) int {
	return (min(s.Bits, 64*p.digitWords) + pieceBits - 1) / pieceBits
}

func (p *Plan) span(s Shape) int { return (s.Len*p.slots + 3) &^ 3 }

// SumBits is the most bits in a sum that the plan's primes determine.
func (p *Plan) SumBits() int { return p.primes*FastBits - 2 }

// ResultBits bounds the length of a result.
func (p *Plan) ResultBits() int { return p.SumBits() + 64*p.digitWords*(p.slots-1) + 2 }

// A Convolution is a plan under way. Set its operands, which start as all 0,
// call Multiply or Divide, read the results, and Release it.
type Convolution struct {
	A, B Operand

	plan    Plan
	primes  []*prime
	workers int
	memory  []float64
	room    []float64 // for each worker
	results []float64 // for each prime
	scales  []float64
	radix   radix
	digits  []uint64
	seen    [256]uint64
	places  []uint32
	words   []big.Word
}

// An Operand is a list of integers, in pieces.
type Operand struct {
	pieces                  []float64 // the lowest of every slot, then the next
	span, slots, digitWords int
}

var convolutions = sync.Pool{New: func() any { return new(Convolution) }}

// Start takes the memory for a plan whose time is finite.
func (p *Plan) Start() *Convolution {
	c := convolutions.Get().(*Convolution)
	c.plan, c.primes, c.workers = *p, firstPrimes(p.primes), 1
	c.radix, c.digits = radixOf(c.primes), slices.Grow(c.digits[:0], p.primes)[:p.primes]
	words := (p.slots-1)*p.digitWords + columns(p.primes)
	if c.words = slices.Grow(c.words[:0], words)[:words]; p.Nanos > parallelNanos {
		c.workers = min(runtime.GOMAXPROCS(0), p.primes, 2+maxSharedPoints/p.tree)
	}
	a, b, results := p.pieces(p.a)*p.span(p.a), p.pieces(p.b)*p.span(p.b), p.primes*p.stride()
	if size := a + b + results + 3*c.workers*p.tree; size > len(c.memory) {
		c.memory = make([]float64, size)
	} else {
		clear(c.memory[:a+b])
	}
	c.A = Operand{c.memory[:a], p.span(p.a), p.slots, p.digitWords}
	c.B = Operand{c.memory[a : a+b], p.span(p.b), p.slots, p.digitWords}
	c.results, c.room = c.memory[a+b:a+b+results], c.memory[a+b+results:]
	return c
}

// stride keeps one result's residues out of each other's lines of the cache.
func (p *Plan) stride() int { return p.tree + 8 }

// Release gives the memory back.
func (c *Convolution) Release() { convolutions.Put(c) }

// SetInt64 sets element i.
func (o *Operand) SetInt64(i int, x int64) {
	if len(o.pieces) == o.span {
		o.pieces[i*o.slots] = float64(x)
		return
	}
	o.pieces[i*o.slots], o.pieces[i*o.slots+o.span] = float64(x&pieceMask), float64(x>>pieceBits)
}

// Set sets element i by its sign and magnitude.
func (o *Operand) Set(i int, negative bool, words []big.Word) {
	sign := int64(1)
	if negative {
		sign = -1
	}
	pieces, span := o.pieces, o.span
	for slot := i * o.slots; len(words) > 0; slot++ {
		digit := words[:min(len(words), o.digitWords)]
		// Three words are four pieces.
		var rest uint64
		at, held := slot, uint(0)
		for _, w := range digit {
			pieces[at] = float64(sign * int64((rest|uint64(w)<<(held&63))&pieceMask))
			if rest, held, at = uint64(w)>>((pieceBits-held)&63), held+64-pieceBits, at+span; held == pieceBits && at < len(pieces) {
				pieces[at] = float64(sign * int64(rest))
				rest, held, at = 0, 0, at+span
			}
		}
		if rest != 0 {
			pieces[at] = float64(sign * int64(rest))
		}
		words = words[len(digit):]
	}
}

// WordAt returns 64 bits of a magnitude, from the given one up.
func WordAt(words []big.Word, bit int) (x uint64) {
	if i, shift := bit>>6, uint(bit&63); i < len(words) {
		if x = uint64(words[i]) >> shift; i+1 < len(words) {
			x |= uint64(words[i+1]) << (64 - shift)
		}
	}
	return x
}

// values sets x to the first m values of the operand modulo p, at g times the
// transform's points. Unless g is 1, that needs room.
func (o *Operand) values(x, room []float64, p *prime, t *transform, m int, g uint64) {
	top := o.pieces[len(o.pieces)-o.span:]
	if len(o.pieces) == o.span {
		copy(x, top)
	}
	for at := len(o.pieces) - 2*o.span; at >= 0; at, top = at-o.span, x {
		p.addScaled(x[:o.span], o.pieces[at:], top, p.piece)
	}
	if g != 1 {
		p.twist(x[:o.span], room, g)
	}
	t.forwardPadded(x, 0, m, o.span)
}

// Multiply finds A·B or, if square, A·A.
func (c *Convolution) Multiply(ctx context.Context, square bool) error {
	m := c.plan.used
	return c.run(ctx, c.plan.length, func(p *prime, t *transform, x, y, _ []float64) error {
		if !square && c.plan.Nanos > parallelNanos && c.workers < runtime.GOMAXPROCS(0) {
			var other sync.WaitGroup
			second := y
			other.Go(func() { c.B.values(second, nil, p, t, m, 1) })
			c.A.values(x, nil, p, t, m, 1)
			other.Wait()
		} else if c.A.values(x, nil, p, t, m, 1); square {
			y = x
		} else {
			c.B.values(y, nil, p, t, m, 1)
		}
		t.times(x[:m], x, y)
		clear(x[m:])
		t.backward(x, 0, m)
		return nil
	})
}

var (
	// ErrRemainder means that a division is not exact.
	ErrRemainder = errors.New("the division leaves a remainder")
	// ErrUnlucky means that a divisor is 0 at one of the points that were tried.
	ErrUnlucky = errors.New("the divisor vanishes modulo a prime")
)

// Divide finds a list Q of length A's less B's plus 1, with Q·B = A modulo every
// prime, by dividing values. That holds over the integers too if the sums in Q·B
// have at most [Plan.SumBits] bits, which is for the caller to check.
func (c *Convolution) Divide(ctx context.Context) error {
	m, length := c.plan.used, c.plan.a.Len-c.plan.b.Len+1
	return c.run(ctx, length, func(p *prime, t *transform, x, y, room []float64) error {
		// Many divisors vanish at a root of unity. Few do at another number times one.
		g := uint64(1)
		if c.B.values(y, room, p, t, m, g); !p.invert(y[:m], room) {
			g = 0x1234567890ab
			if c.B.values(y, room, p, t, m, g); !p.invert(y[:m], room) {
				return ErrUnlucky
			}
		}
		c.A.values(x, room, p, t, m, g)
		t.times(x[:m], x, y)
		clear(x[m:])
		if t.backward(x, 0, m); g != 1 {
			p.twist(x[:m], room, p.Inv(g))
		}
		for _, high := range x[length:m] {
			if high != 0 && p.reduce(high) != 0 {
				return ErrRemainder
			}
		}
		return nil
	})
}

// run has each prime put its result in x, and then combines the first so many.
func (c *Convolution) run(ctx context.Context, length int, modulo func(p *prime, t *transform, x, y, room []float64) error) error {
	n, stride := c.plan.tree, c.plan.stride()
	err := c.share(ctx, len(c.primes), func(worker, i int) error {
		room := c.room[3*n*worker:]
		return modulo(c.primes[i], c.primes[i].transform(n, room[2*n:]), c.results[i*stride:][:n], room[:n], room[n:2*n])
	})
	if err != nil {
		return err
	}
	c.scales = c.scales[:0]
	for _, p := range c.primes {
		c.scales = append(c.scales, p.balanced(p.Mul(p.over, uint64(p.Field)-uint64(p.Field)/uint64(n))))
	}
	const block = 512
	return c.share(ctx, (length+block-1)/block, func(_, i int) error {
		toMixedRadix(c.primes, c.scales, c.results, stride, i*block, min((i+1)*block, (length+3)&^3))
		return nil
	})
}

// share does n tasks on the convolution's workers.
func (c *Convolution) share(ctx context.Context, n int, task func(worker, i int) error) error {
	if c.workers == 1 {
		var err error
		for i := 0; i < n && err == nil; i++ {
			if err = ctx.Err(); err == nil {
				err = task(0, i)
			}
		}
		return err
	}
	var next atomic.Int64
	work := func(worker int) (err error) {
		for i := next.Add(1); i <= int64(n) && err == nil; i = next.Add(1) {
			if err = ctx.Err(); err == nil {
				err = task(worker, int(i-1))
			}
		}
		return err
	}
	var group errgroup.Group
	for worker := range c.workers {
		group.Go(func() error { return work(worker) })
	}
	return group.Wait()
}

// Short returns the results, if one prime was enough for them.
func (c *Convolution) Short() ([]float64, bool) {
	return c.results, len(c.primes) == 1 && c.plan.slots == 1
}

// At returns the sign and magnitude of result i, with no leading zero. The words
// last until the next call.
func (c *Convolution) At(i int) (negative bool, words []big.Word) {
	slots, stride, step, window := c.plan.slots, c.plan.stride(), c.plan.digitWords, columns(len(c.primes))
	z := c.words
	if len(c.primes) == 2 && slots == 1 {
		low, high := int64(c.results[i]), int64(c.results[i+stride])
		sign := (high | low&((high-1)>>63)) >> 63
		hi, lo := bits.Mul64(uint64(high^sign-sign), uint64(c.primes[0].Field))
		low = low ^ sign - sign
		lo, carry := bits.Add64(lo, uint64(low), 0)
		z[0], z[1] = big.Word(lo), big.Word(hi+uint64(low>>63)+carry)
		return sign != 0, trimmed(z[:2])
	}
	if c.plan.inThreeWords() {
		c.radix.setThree(z, c.results[i*slots:][:slots], c.results[i*slots+stride:], c.results[i*slots+2*stride:])
		return Magnitude(z)
	}
	var sign big.Word
	for s, filled := 0, 0; s < slots; s++ {
		for ; filled < s*step+window; filled++ {
			z[filled] = sign
		}
		c.radix.add(z[s*step:filled], c.digits, c.results[i*slots+s:], stride)
		sign = big.Word(int64(z[filled-1]) >> 63)
	}
	return Magnitude(z)
}

// Support returns the places of the results that may not be 0, among the first n,
// in order. The list lasts until Release.
func (c *Convolution) Support(n int) []uint32 {
	slots, stride, k := c.plan.slots, c.plan.stride(), 0
	places := slices.Grow(c.places[:0], n)[:n]
	for from := 0; from < n; from += len(c.seen) {
		seen := c.seen[:min(len(c.seen), n-from)]
		clear(seen)
		for at := from * slots; at < len(c.results); at += stride {
			if slots == 1 {
				for i, x := range c.results[at:][:len(seen)] {
					seen[i] |= math.Float64bits(x) << 1 // without the sign
				}
				continue
			}
			for i := range seen {
				for s := 0; s < slots && seen[i] == 0; s++ {
					seen[i] = math.Float64bits(c.results[at+i*slots+s]) << 1
				}
			}
		}
		for i, x := range seen {
			places[k] = uint32(from + i)
			k += int((x | -x) >> 63)
		}
	}
	c.places = places[:k]
	return c.places
}

// Magnitude turns two's complement into a sign and a magnitude, in place.
func Magnitude(z []big.Word) (negative bool, words []big.Word) {
	sign := uint64(int64(z[len(z)-1]) >> 63)
	carry := sign & 1
	for k, w := range z {
		var x uint64
		x, carry = bits.Add64(uint64(w)^sign, 0, carry)
		z[k] = big.Word(x)
	}
	return sign != 0, trimmed(z)
}

func trimmed(z []big.Word) []big.Word {
	for len(z) > 0 && z[len(z)-1] == 0 {
		z = z[:len(z)-1]
	}
	return z
}

// minIntWords is about where the transform overtakes math/big: see BenchmarkMulInt.
const minIntWords = 700

// MulInt sets z to x·y and returns it. For long operands it is much quicker than
// [big.Int.Mul].
func MulInt(z, x, y *big.Int) *big.Int {
	if k := slowness(); float64(min(len(x.Bits()), len(y.Bits()))) < k*k*minIntWords {
		return z.Mul(x, y)
	}
	plan := PlanProduct(Shape{1, x.BitLen()}, Shape{1, y.BitLen()}, 1, 1)
	if math.IsInf(plan.Nanos, 1) {
		return z.Mul(x, y)
	}
	c := plan.Start()
	defer c.Release()
	c.A.Set(0, x.Sign() < 0, x.Bits())
	c.B.Set(0, y.Sign() < 0, y.Bits())
	_ = c.Multiply(context.Background(), x == y) // only a context can fail it
	negative, words := c.At(0)
	if z.SetBits(append(z.Bits()[:0], words...)); negative {
		z.Neg(z)
	}
	return z
}
