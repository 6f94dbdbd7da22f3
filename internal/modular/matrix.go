// Package modular does exact linear algebra over the integers through
// word-sized primes: determinants, factorings modulo a prime, and solutions of
// square systems by p-adic lifting. Sparse matrices stay sparse.
//
// No function changes its arguments, and the caller owns every result.
package modular

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/job"
)

// ErrSingular reports a system without a unique solution.
var ErrSingular = errors.New("the matrix is singular")

// ErrTooLarge is wrapped by the refusal of a problem that is past a limit.
var ErrTooLarge = fmt.Errorf("%w to solve exactly", job.ErrTooLarge)

// Limits that keep memory to a few gigabytes.
const (
	// maxCore is the most rows that may be left when elimination has filled the
	// matrix in.
	maxCore = 5000
	// maxAnswerBits is the most bits in all the numerators of one answer.
	maxAnswerBits = 1 << 33
	// shortAnswerBits is how far an answer is sought when its bound is past
	// maxAnswerBits. Most answers are nearly as long as their bound, and lifting
	// to the limit would take minutes; the exceptions, such as a uniform law, tend
	// to be far shorter.
	shortAnswerBits = maxAnswerBits / 64
	// shortCore takes the place of maxCore in that search, and keeps it to seconds.
	shortCore = maxCore / 2
)

// CheckAnswerSize refuses an answer of n numbers with so many bits each, if
// that is past maxAnswerBits.
func CheckAnswerSize(n, bits int) error {
	if int64(n)*int64(bits) > maxAnswerBits {
		return fmt.Errorf("%w: the answer has %d numbers of over %d digits, and the limit is 1 GiB in all", ErrTooLarge, n, bits*3/10)
	}
	return nil
}

// foreseeAnswerSize returns a refusal if the bound on a solution's denominator
// is past maxAnswerBits.
func (a Matrix) foreseeAnswerSize() error {
	n, bits := len(a), a.hadamardBits()
	if CheckAnswerSize(n, bits) != nil {
		// One long column spoils the bound by rows, but not that by columns.
		bits = min(bits, a.transposed().hadamardBits())
	}
	if CheckAnswerSize(n, bits) != nil {
		return fmt.Errorf("%w: the answer may have %d numbers of %d digits, and the limit is 1 GiB in all", ErrTooLarge, n, bits*3/10)
	}
	return nil
}

// An Entry is a value in a row of a Matrix.
type Entry struct {
	Col   int
	Value *big.Int
}

// A Matrix is a square integer matrix, given by the entries of each row in any
// order. Entries left out are 0, and entries in the same place are added.
type Matrix [][]Entry

// merged returns a with each row in order, and one entry to a place.
func (a Matrix) merged() Matrix {
	a = slices.Clone(a)
	for i, row := range a {
		k := 1
		for k < len(row) && row[k-1].Col < row[k].Col {
			k++
		}
		if k >= len(row) {
			continue
		}
		row = slices.Clone(row)
		slices.SortFunc(row, func(x, y Entry) int { return cmp.Compare(x.Col, y.Col) })
		a[i] = row[:1]
		for _, e := range row[1:] {
			if last := &a[i][len(a[i])-1]; last.Col == e.Col {
				last.Value = new(big.Int).Add(last.Value, e.Value)
			} else {
				a[i] = append(a[i], e)
			}
		}
	}
	return a
}

func (a Matrix) transposed() Matrix {
	t := make(Matrix, len(a))
	for i, row := range a {
		for _, e := range row {
			t[e.Col] = append(t[e.Col], Entry{i, e.Value})
		}
	}
	return t
}

// A Vector of rationals has the entries Num[i]/Den, where Den is their least
// common denominator.
type Vector struct {
	Num []*big.Int
	Den *big.Int
}

// NewVector puts rationals over their least common denominator.
func NewVector(x []*big.Rat) Vector {
	v := Vector{make([]*big.Int, len(x)), big.NewInt(1)}
	var q, t big.Int
	for _, r := range x {
		d := r.Denom()
		if q.QuoRem(v.Den, d, &t); t.Sign() != 0 {
			v.Den.Mul(v.Den, t.Quo(d, t.GCD(nil, nil, v.Den, d)))
		}
	}
	// Side by side, short numerators are quicker to read and to collect.
	nums, words := make([]big.Int, len(x)), make([]big.Word, len(x))
	for i, r := range x {
		q.QuoRem(v.Den, r.Denom(), &t)
		v.Num[i] = nums[i].SetBits(words[i : i : i+1]).Set(t.Mul(r.Num(), &q))
	}
	return v
}

// Rats returns the entries in lowest terms. A nil numerator stays nil.
//
// A gcd costs many multiplications, so it takes one long gcd for all: whatever
// a numerator shares with Den, the product of the numerators shares too.
func (v Vector) Rats() []*big.Rat {
	shared := big.NewInt(1)
	var q, t big.Int
	for _, num := range v.Num {
		if num != nil && num.Sign() != 0 && shared.Sign() != 0 {
			q.QuoRem(t.Mul(shared, num), v.Den, shared)
		}
	}
	shared.GCD(nil, nil, shared, v.Den)
	x := make([]*big.Rat, len(v.Num))
	for i, num := range v.Num {
		if num == nil {
			continue
		}
		x[i] = new(big.Rat).SetInt64(0)
		if num.Sign() != 0 {
			// Num and Denom are references, and SetFrac would repeat the gcd.
			t.GCD(nil, nil, num, shared)
			x[i].Num().Quo(num, &t)
			x[i].Denom().Quo(v.Den, &t)
		}
	}
	return x
}
