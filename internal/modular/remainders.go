package modular

import (
	"math/big"

	"github.com/polycheck/polycheck/internal/modp"
)

// Remainders recover a list of integers from their residues, a prime at a time.
type Remainders struct {
	// Values are the integers of least size that have the residues so far.
	Values  []big.Int
	modulus *big.Int
}

// NewRemainders starts on n integers.
func NewRemainders(n int) *Remainders { return &Remainders{make([]big.Int, n), big.NewInt(1)} }

// Determine reports whether the primes so far determine integers below 2^bits in size.
func (r *Remainders) Determine(bits int) bool { return r.modulus.BitLen() > bits+1 }

// Add takes in the residues modulo an odd prime that has not been used.
func (r *Remainders) Add(p modp.Field, residues []uint64) {
	over := p.Multiplier(p.Inv(p.Reduce(false, r.modulus.Bits())))
	var digit, t big.Int
	for i, residue := range residues {
		x := &r.Values[i]
		d := int64(p.MulBy(p.Sub(residue, p.Reduce(x.Sign() < 0, x.Bits())), over))
		if d > int64(p/2) {
			d -= int64(p)
		}
		if d != 0 {
			x.Add(x, t.Mul(r.modulus, digit.SetInt64(d)))
		}
	}
	r.modulus.Mul(r.modulus, digit.SetUint64(uint64(p)))
}
