// Package knapsack finds the subsets of r items in which each of several lists
// of fractions sums to nearly a whole number: van Hoeij's way to tell which
// factors modulo a prime power belong together, fed gradually as by Hart, van
// Hoeij and Novocin (2011).
//
// A subset is a short vector of a lattice: its indicator, followed by its scaled
// distance from a whole number in each list. Reduction moves the long directions
// to the end of the basis, and those that are longer than any subset are
// dropped. So every subset always lies in the lattice that remains.
//
//	knapsack.go  the lattice, in exact integers
//	reduce.go    its reduction, which floating point steers
//	drop.go      the exact proof that a direction is too long
package knapsack

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
)

var errPrecision = job.Limit("a lattice has outgrown machine words")

// A Lattice holds every subset that fits the lists so far.
type Lattice struct {
	items  int
	weight int64 // of the indicator, and a bound on a subset's other entries
	rows   []vector
	spend  func(steps int) error
}

// A vector's entries are all that is exact about it.
type vector struct {
	entries []int64   // the indicator, not yet weighted, and then a distance for each list
	top     float64   // at least the size of any entry
	frame   []float64 // coordinates along the orthogonalised basis
}

// New returns the lattice of all subsets. spend hears of work done, in about
// nanoseconds, and may stop it.
func New(items int, spend func(steps int) error) *Lattice {
	l := &Lattice{items: items, weight: 4 << bits.Len(uint(items)), spend: spend}
	for i := range items {
		l.rows = append(l.rows, vector{entries: make([]int64, items)})
		l.rows[i].entries[i] = 1
	}
	return l
}

// Rank bounds the number of disjoint subsets.
func (l *Lattice) Rank() int { return len(l.rows) }

// Classes returns the sets of items that no vector tells apart. Every subset is
// a union of them.
func (l *Lattice) Classes() (classes [][]int) {
	hashes := make([]int64, l.items)
	for _, v := range l.rows {
		for i, e := range v.entries[:l.items] {
			hashes[i] = 1_000_003*hashes[i] + e
		}
	}
	for i := range l.items {
		k := slices.IndexFunc(classes, func(class []int) bool {
			return hashes[i] == hashes[class[0]] && !slices.ContainsFunc(l.rows, func(v vector) bool { return v.entries[i] != v.entries[class[0]] })
		})
		if k < 0 {
			k, classes = len(classes), append(classes, nil)
		}
		classes[k] = append(classes[k], i)
	}
	return classes
}

// stepBits is how much of a list enters at once. Reduction loses about twice as
// many of a float's bits.
const stepBits = 20

// Add uses the fact that over any subset the numbers sum, modulo the modulus, to
// less than 2^bound in size. It reports whether that was news.
func (l *Lattice) Add(numbers []*big.Int, modulus *big.Int, bound int) (news bool, err error) {
	// With this many binary places, a subset's distance is under weight/2, and
	// rounding down adds under weight/4.
	places := modulus.BitLen() - 1 - bound + bits.Len64(uint64(l.weight)) - 2
	fractions, digits := make([]big.Int, l.items), make([]int64, l.items)
	for i, n := range numbers {
		f := fractions[i].Mod(n, modulus)
		f.Quo(f.Lsh(f, uint(places)), modulus)
	}
	if l.fits(fractions, places) {
		return false, nil
	}
	last := len(l.rows[0].entries)
	for i := range l.rows {
		l.rows[i].entries = append(l.rows[i].entries, 0)
	}
	l.rows = slices.Insert(l.rows, 0, vector{entries: append(make([]int64, last), 1)})
	var t big.Int
	for step := stepBits + bits.Len64(uint64(l.weight))/2; places > 0 && len(l.rows) > 1; step = stepBits {
		step = min(step, places)
		places -= step
		for i := range digits {
			digits[i] = t.Rsh(&fractions[i], uint(places)).Int64()
			fractions[i].Sub(&fractions[i], t.Lsh(&t, uint(places)))
		}
		var longest int64
		for i := range l.rows {
			v := &l.rows[i]
			if v.measure(); v.top*float64(l.items+1) >= float64(int64(1)<<(62-step)) {
				return true, errPrecision
			}
			distance := v.entries[last] << step
			for k, d := range digits {
				distance += v.entries[k] * d
			}
			v.entries[last], longest = distance, max(longest, distance, -distance)
		}
		if longest > l.weight {
			if err := l.reduce(); err != nil {
				return true, err
			}
		}
		if err := l.drop(places == 0); err != nil {
			return true, err
		}
	}
	return true, nil
}

// fits reports whether every vector's sum is already near a whole number.
func (l *Lattice) fits(fractions []big.Int, places int) bool {
	var sum, t big.Int
	for _, v := range l.rows {
		var size int64
		sum.SetInt64(0)
		for i, e := range v.entries[:l.items] {
			if e != 0 {
				size += max(e, -e) * l.weight
				sum.Add(&sum, t.Mul(t.SetInt64(e), &fractions[i]))
			}
		}
		sum.Add(&sum, t.SetInt64(size))
		sum.Sub(&sum, t.Lsh(t.Rsh(&sum, uint(places)), uint(places)))
		if sum.Cmp(t.SetInt64(2*size)) > 0 {
			return false
		}
	}
	return true
}

func (v *vector) measure() {
	var top int64
	for _, e := range v.entries {
		top = max(top, e, -e)
	}
	v.top = float64(top)
}
