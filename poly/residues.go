package poly

// From integers to residues modulo a prime and back, for gcd.go and factor.go.

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/poly/internal/dense"
)

// Long integers are reduced in blocks, by vector operations on pieces of their bits.
const (
	pieceBlock = 128
	pieceBits  = modp.FastBits - 1
)

// pieces returns, for each block, the lowest piece of every integer, then the next.
func (s *integers) pieces() (blocks [][]float64) {
	var x view
	for entries := range slices.Chunk(s.entries, pieceBlock) {
		block := make([]float64, 0, len(entries)+len(entries)*len(s.limbs)*64/pieceBits/len(s.entries))
		for i, c := range entries {
			value, sign := x.of(s, c), math.Copysign(1, float64(c))
			count := (value.BitLen() + pieceBits - 1) / pieceBits
			block = append(block, make([]float64, max(0, count*len(entries)-len(block)))...)
			for k := range count {
				block[k*len(entries)+i] = sign * float64(int64(modp.WordAt(value.Bits(), k*pieceBits)&(1<<pieceBits-1)))
			}
		}
		blocks = append(blocks, block)
	}
	return blocks
}

// residues reduces a list of integers. It may keep their pieces, for the next prime.
func (s *integers) residues(f *modp.Floats, pieces *[][]float64) []float64 {
	out := make([]float64, len(s.entries))
	if *pieces == nil {
		var longest uint64
		for i, c := range s.entries {
			out[i], longest = float64(c), longest|magnitude(c)
		}
		if longest < 1<<pieceBits {
			f.Scale(out, out, dense.Unit)
			return out
		}
		clear(out)
		*pieces = s.pieces()
	}
	radix := f.Balance(1 << pieceBits)
	for i, block := range *pieces {
		sums, power := out[i*pieceBlock:min((i+1)*pieceBlock, len(out))], []float64{1}
		for ; len(block) > 0; block, power[0] = block[len(sums):], f.Times(power[0], radix) {
			f.AddScaled(sums, block[:len(sums)], power)
		}
	}
	return out
}

func residue(x *big.Int, f *modp.Floats) float64 { return f.Float(f.Reduce(x.Sign() < 0, x.Bits())) }

// A function of monomials that turns products into products or sums is one of
// their bits, whatever the fields. So it is found from a table for each chunk of
// bits. eachChunk gives visit a chunk's word and lowest bit, and for each of its
// bits the value of that power of a variable.
func eachChunk[T comparable](l *layout, terms int, values []T, unit T, square func(T) T, visit func(word int, shift uint, bases []T)) {
	size := min(max(bits.Len(uint(terms))-2, 4), 11)
	var bases [64]T
	chunk := make([]T, size) // visit's argument goes on the heap
	for w := range l.words {
		for i := range bases {
			bases[i] = unit
		}
		for v := w * int(l.perWord); v < min((w+1)*int(l.perWord), len(values)); v++ {
			for k, base := 0, values[v]; k < int(l.width) && base != unit; k, base = k+1, square(base) {
				bases[int(l.field(v).shift)+k] = base
			}
		}
		for low := 0; low < 64; low++ {
			if bases[low] != unit {
				high := min(low+size, 64)
				visit(w, uint(low), chunk[:copy(chunk, bases[low:high])])
				low = high - 1
			}
		}
	}
}

// timesMonomials multiplies each of values by its monomial's value at a point.
func (l *layout) timesMonomials(values []float64, exps []uint64, point []float64, f *modp.Floats) {
	if slices.Equal(point, dense.Unit) {
		return
	}
	var table, factors []float64
	eachChunk(l, len(values), point, 1, func(x float64) float64 { return f.Times(x, x) }, func(w int, shift uint, bases []float64) {
		table = append(slices.Grow(table[:0], 1<<len(bases)), 1)
		for k := range bases {
			table = table[:2<<k]
			f.Scale(table[1<<k:], table, bases[k:k+1])
		}
		if factors == nil {
			factors = make([]float64, min(len(values), 512))
		}
		for start := 0; start < len(values); start += len(factors) {
			block := values[start:min(start+len(factors), len(values))]
			gather(factors[:len(block)], table, exps[start*l.words+w:], l.words, shift)
			timesEach(f, block, factors)
		}
	})
}

func gather(out, table []float64, exps []uint64, words int, shift uint) {
	mask := uint64(len(table) - 1)
	for i := range out {
		out[i] = table[exps[i*words]>>(shift&63)&mask]
	}
}

// timesEach multiplies each element of z by that of x.
func timesEach(f *modp.Floats, z, x []float64) {
	whole := len(z) &^ 3
	f.Scale(z[:whole], z, x[:whole])
	for i := whole; i < len(z); i++ {
		z[i] = f.Times(z[i], x[i])
	}
}

// weigh returns each monomial's sum of weights, modulo 2⁶⁴.
func (l *layout) weigh(exps, weights []uint64) []uint64 {
	sums := make([]uint64, len(exps)/l.words)
	var table []uint64
	eachChunk(l, len(sums), weights, 0, func(x uint64) uint64 { return 2 * x }, func(w int, shift uint, bases []uint64) {
		table = append(slices.Grow(table[:0], 1<<len(bases)), 0)
		for _, base := range bases {
			for _, x := range table {
				table = append(table, x+base)
			}
		}
		table, mask, exps, words := table, uint64(len(table)-1), exps[min(w, len(exps)):], l.words
		for i := range sums {
			sums[i] += table[exps[i*words]>>(shift&63)&mask]
		}
	})
	return sums
}

// A sketch is a polynomial modulo a prime. Its terms are in no order.
type sketch struct {
	exps   []uint64
	values []float64
}

// sketchAt returns p with each variable multiplied by its coordinate of a point.
func (p *packed) sketchAt(point []float64, f *modp.Floats) sketch {
	return (&operand{packed: *p}).sketchAt(point, f)
}

func (a *operand) sketchAt(point []float64, f *modp.Floats) sketch {
	m := sketch{a.exps, a.coefs.residues(f, &a.pieces)}
	a.timesMonomials(m.values, m.exps, point, f)
	return m
}

func (p *packed) valueAt(point []float64, f *modp.Floats) float64 {
	return p.sumRows(p.sketchAt(point, f), field{}, 0, f)[0]
}

// unscale undoes sketchAt's multiplication, and puts the terms in order.
func (l *layout) unscale(m sketch, point []float64, f *modp.Floats) (sketch, error) {
	back := slices.Clone(point)
	if !f.Invert(back) {
		return m, dense.ErrUnlucky
	}
	l.timesMonomials(m.values, m.exps, back, f)
	type key struct {
		first uint64
		term  int
	}
	order := make([]key, len(m.values))
	for i := range order {
		order[i] = key{m.exps[i*l.words], i}
	}
	monomial := func(k key) []uint64 { return m.exps[k.term*l.words:][:l.words] }
	slices.SortFunc(order, func(a, b key) int {
		if a.first != b.first {
			return cmp.Compare(b.first, a.first)
		}
		return slices.Compare(monomial(b), monomial(a))
	})
	out := sketch{make([]uint64, 0, len(m.exps)), make([]float64, len(order))}
	for i, k := range order {
		if i > 0 && slices.Equal(monomial(k), monomial(order[i-1])) {
			return m, dense.ErrUnlucky
		}
		out.exps, out.values[i] = append(out.exps, monomial(k)...), m.values[k.term]
	}
	return out, nil
}

// sumRows returns the dense polynomial whose coefficient of each power is the sum
// of the values with that exponent in a field.
func (l *layout) sumRows(m sketch, at field, degree int, f *modp.Floats) []float64 {
	// A word holds this many values. Neighbours go to two sums, so as not to wait for each other.
	const block = 1 << 14
	sums, out, words := make([]int64, 2*(degree+1)), make([]float64, degree+1), l.words
	for start := 0; start < len(m.values); start += block {
		exps := m.exps[start*words+at.word:]
		for i, x := range m.values[start:min(start+block, len(m.values))] {
			sums[2*int(exps[i*words]>>(at.shift&63)&at.mask)+i&1] += int64(x)
		}
		for e := range out {
			if sums[2*e], sums[2*e+1] = sums[2*e]+sums[2*e+1], 0; magnitude(sums[2*e]) > uint64(f.Field) {
				sums[2*e] %= int64(f.Field)
			}
		}
	}
	for e := range out {
		out[e] = float64(sums[2*e])
	}
	f.Scale(out, out, dense.Unit)
	return out
}

// settledBits is how far below a prime every last digit must be before a result
// is tried: a wrong coefficient gets there once in 2^settledBits times.
const settledBits = 12

// remainder finds a polynomial over the integers from its images modulo the
// primes from the first on, by the Chinese remainder theorem, and returns once
// try accepts it. try returns ErrNotDivisible to ask for more primes.
func (s *algebra) remainder(l layout, first, maxBits int, modulo func(dense.Ring) (sketch, error), try func(*packed) error) error {
	var exps []uint64
	var digits [][]float64 // in the mixed radix of the primes (Garner)
	var primes []int64
	for settled := 0; settled < 2 && (len(primes)-2)*(modp.FastBits-1) < maxBits; {
		r := s.ring(first + len(primes))
		m, err := modulo(r)
		if err != nil {
			return err
		}
		if exps == nil {
			exps = m.exps
		} else if !slices.Equal(exps, m.exps) {
			return dense.ErrUnlucky
		}
		below := []float64{1}
		for k, digit := range digits {
			r.SubScaled(m.values, digit, below)
			below[0] = r.Times(below[0], float64(primes[k]-int64(r.Field)))
		}
		below[0] = r.Inverse(below[0])
		r.Scale(m.values, m.values, below)
		digits, primes = append(digits, m.values), append(primes, int64(r.Field))
		if err := s.spend(len(digits) * (10 + len(m.values))); err != nil {
			return err
		}
		if slices.ContainsFunc(m.values, func(d float64) bool { return math.Abs(d) >= 1<<(modp.FastBits-1-settledBits) }) {
			settled = 0
			continue
		}
		settled++
		if err := try(fromDigits(l, exps, digits, primes)); err != ErrNotDivisible { //nolint:errorlint // only try's own answer
			return err
		}
	}
	return dense.ErrUnlucky
}

// fromDigits returns the terms that are not 0, in the given layout.
func fromDigits(l layout, exps []uint64, digits [][]float64, primes []int64) *packed {
	out := newPacked(l, len(digits[0]))
	var sum accumulator
	places := integers{entries: []int64{1}}
	for k, p := range primes[:len(primes)-1] {
		places.pushProduct(&places, places.entries[k], nil, p, nil)
	}
	for i := range digits[0] {
		for k, digit := range digits {
			sum.addProduct(&places, places.entries[k], nil, int64(digit[i]))
		}
		sum.flush(out, exps[i*l.words:][:l.words])
	}
	return out
}
