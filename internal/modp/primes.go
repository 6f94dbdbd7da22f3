package modp

import (
	"math/big"
	"math/bits"
	"sync"
	"sync/atomic"
)

const (
	// Every prime is 1 modulo maxPoints, and so has roots of unity of that order.
	maxPoints = 1 << 28
	// Remaindering takes time as the square of the number of primes.
	maxPrimes = 200
	// The k-th prime keeps its tables of roots, for up to keptPoints/k points.
	keptPoints = 1 << 19
	// An integer comes to the vector loops in pieces of this many bits.
	pieceBits = 48
	pieceMask = 1<<pieceBits - 1
)

// A prime is one of the transform's, which are numbered from the largest down.
type prime struct {
	Field
	modulus
	root  uint64                // of order maxPoints
	below *big.Int              // the product of the earlier primes
	over  uint64                // 1/below
	minus []float64             // −below/this one's below, for each earlier prime
	piece float64               // 2^pieceBits
	radix atomic.Pointer[radix] // of the primes up to this one
	kept  atomic.Pointer[transform]
}

var found struct {
	sync.Mutex
	primes []*prime
}

// firstPrimes returns the first n primes.
func firstPrimes(n int) []*prime {
	found.Lock()
	defer found.Unlock()
	for len(found.primes) < n {
		found.primes = append(found.primes, nextPrime(found.primes))
	}
	return found.primes[:n]
}

func nextPrime(earlier []*prime) *prime {
	p, below := Field(1<<FastBits+1), big.NewInt(1)
	if n := len(earlier); n > 0 {
		p = earlier[n-1].Field
		below.Mul(earlier[n-1].below, big.NewInt(int64(p)))
	}
	// By Proth's theorem, since maxPoints > √p, any g with g^((p−1)/2) = −1 proves
	// p prime. A prime with no small g is passed over.
	for {
		p -= maxPoints
		for _, g := range []uint64{3, 5, 7, 11} {
			if half := p.Pow(g, uint64(p)/2); half == uint64(p)-1 {
				q := &prime{Field: p, modulus: newModulus(p), root: p.Pow(g, uint64(p)/maxPoints), below: below}
				q.over, q.piece = p.Inv(p.Reduce(false, below.Bits())), p.balanced(1<<pieceBits)
				product := p.Sub(0, q.over)
				for _, e := range earlier {
					q.minus, product = append(q.minus, p.balanced(product)), p.Mul(product, uint64(e.Field)%uint64(p))
				}
				return q
			} else if half != 1 {
				break
			}
		}
	}
}

// primesFor returns how many primes determine any integer of so many bits. The
// product of k of them passes 0.8·2^(49k), and two bits are for the sign and for
// digits that are a hair too large.
func primesFor(size int) int { return (size + 2 + FastBits - 1) / FastBits }

// transform returns a transform of up to n points, a power of two. Tables
// that are not kept are made in room, of that length.
func (p *prime) transform(n int, room []float64) *transform {
	if t := p.kept.Load(); t != nil && 2*len(t.roots) >= n {
		return t
	}
	keep := n*(len(p.minus)+1) <= keptPoints
	if keep {
		room = make([]float64, n)
	}
	t := &transform{p.modulus, room[:n/2], room[n/2 : n], p.balanced(uint64(p.Field)/2 + 1)}
	p.fillRoots(t.roots, p.root)
	p.fillRoots(t.inverses, p.Inv(p.root))
	if keep {
		p.kept.Store(t)
	}
	return t
}

// fillRoots sets element 2ᵏ + i to element i times a root of order 2ᵏ⁺².
func (p *prime) fillRoots(table []float64, root uint64) {
	table[0] = 1
	for n := 1; n < len(table); n *= 2 {
		p.extend(table, n, p.Pow(root, uint64(maxPoints/(4*n))))
	}
}

// extend sets the second n elements of table to w times the first n.
func (p *prime) extend(table []float64, n int, w uint64) {
	if n >= 4 {
		p.scale(table[n:2*n], table, p.balanced(w))
		return
	}
	for i := range n {
		table[n+i] = p.reduce(p.mul(table[i], p.balanced(w)))
	}
}

// toMixedRadix turns residues of n·x into the digits d with x = Σ dᵢ·belowᵢ
// (Garner), each of size at most half its prime. residues[i*stride:] are those
// modulo prime i, and scales[i] is its 1/(n·below).
func toMixedRadix(primes []*prime, scales, residues []float64, stride, from, to int) {
	for i, p := range primes {
		digits := residues[i*stride+from : i*stride+to]
		p.scale(digits, digits, scales[i])
		for j, w := range p.minus {
			p.addScaled(digits, digits, residues[j*stride+from:], w)
		}
	}
}

// Adding digitOffset to a digit of toMixedRadix makes it positive.
const digitOffset = 1 << FastBits

// A radix turns those digits into words, a column at a time. For each column it
// has a word of minus what the offsets add, a count n, and a word of each of the
// last n belows.
type radix []uint64

// columns is the number of words that hold any result of so many primes.
func columns(primes int) int { return primes*FastBits/64 + 1 }

func radixOf(primes []*prime) radix {
	kept := &primes[len(primes)-1].radix
	if r := kept.Load(); r != nil {
		return *r
	}
	start := new(big.Int).Lsh(big.NewInt(1), uint(64*columns(len(primes))))
	for _, p := range primes {
		start.Sub(start, new(big.Int).Lsh(p.below, FastBits))
	}
	var r radix
	for w := range columns(len(primes)) {
		for len(primes) > 0 && len(primes[0].below.Bits()) <= w {
			primes = primes[1:]
		}
		r = append(r, WordAt(start.Bits(), 64*w), uint64(len(primes)))
		for _, p := range primes {
			r = append(r, uint64(p.below.Bits()[w]))
		}
	}
	kept.Store(&r)
	return r
}

// add adds Σ residues[i·stride]·belowᵢ to z, which has a word for each column, in
// two's complement. digits is room for as many as there are primes.
func (r radix) add(z []big.Word, digits []uint64, residues []float64, stride int) {
	if _ = residues[(len(digits)-1)*stride]; hasAVX2 {
		addRadixAMD64((*uint)(&z[0]), len(z), &r[0], digits, &residues[0], stride)
		return
	}
	for i := range digits {
		digits[i] = uint64(int64(residues[i*stride]) + digitOffset)
	}
	var lo, hi, carry uint64
	for w := range z {
		lo, carry = bits.Add64(hi, uint64(z[w]), 0)
		lo, hi = bits.Add64(lo, r[0], 0)
		hi += carry
		words := r[2 : 2+r[1]]
		for i, d := range digits[len(digits)-len(words):] {
			h, l := bits.Mul64(d, words[i])
			lo, carry = bits.Add64(lo, l, 0)
			hi += h + carry
		}
		z[w], r = big.Word(lo), r[2+len(words):]
	}
}

// setThree is add for three primes and a run of slots that are a word apart, which
// is how the longest integers are cut. The sum stays in registers.
func (r radix) setThree(z []big.Word, first, second, third []float64) {
	var lo, mid, top uint64
	second, third, r = second[:len(first)], third[:len(first)], r[:10]
	for s, d := range first {
		x, y := uint64(int64(second[s])+digitOffset), uint64(int64(third[s])+digitOffset)
		h1, l1 := bits.Mul64(x, r[3])
		h2, l2 := bits.Mul64(y, r[4])
		h3, l3 := bits.Mul64(y, r[7])
		l1, c := bits.Add64(l1, uint64(int64(d)+digitOffset), 0)
		h1, _ = bits.Add64(h1, h2, c)
		l1, c = bits.Add64(l1, l2, 0)
		h1, c = bits.Add64(h1, l3, c)
		h3, _ = bits.Add64(h3, 0, c)
		l1, c = bits.Add64(l1, r[0], 0)
		h1, c = bits.Add64(h1, r[5], c)
		h3, _ = bits.Add64(h3, r[8], c)
		l1, c = bits.Add64(l1, lo, 0)
		lo, c = bits.Add64(h1, mid, c)
		mid, _ = bits.Add64(h3, top, c)
		z[s], top = big.Word(l1), uint64(int64(mid)>>63)
	}
	z[len(first)], z[len(first)+1] = big.Word(lo), big.Word(mid)
}
