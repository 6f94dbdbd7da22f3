package modular

import (
	"math/big"
	"slices"
)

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

// Reduce makes any common denominator the least, in place.
func (v Vector) Reduce() {
	common := new(big.Int).Set(v.Den)
	for k := 0; k < len(v.Num) && common.BitLen() > 1; k++ {
		common.GCD(nil, nil, v.Num[k], common)
	}
	if common.BitLen() > 1 {
		var rest big.Int
		for _, num := range append(slices.Clip(v.Num), v.Den) {
			num.QuoRem(num, common, &rest)
		}
	}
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
