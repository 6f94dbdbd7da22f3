package doeblin

// The countable examples.
//
// In "fall to 0, then jump", x > 0 steps to x−1, and 0 jumps to least+j with
// probability 2^−(j+1). A slice of the bridge graph of 0 holds 0, and what is left
// of each earlier jump. The jump k steps back is now at y ≥ 1 with probability
// 2^−(y+k−least), and the jumps are independent. So for a set A that holds 0,
//
//	P(B ⊆ A) = ∏ (1 − c·2^−k) over k ≥ 1−least,   c = Σ 2^−y over y ∉ A.
//
// Inclusion and exclusion give the law of B, and A = all but y gives P(y ∈ B).
// The paths from x* fill the states below it on their way down, so its bridge
// graph is that of 0 together with the rows 0, …, x*.

import (
	"context"
	"fmt"
	"math/big"
	"math/bits"
)

const (
	// MaxPlaces is the most decimal places of a countable example's figures.
	MaxPlaces = 100000
	// MaxStar is the highest state of an example that can be given a bridge graph.
	MaxStar = 100
)

// Example finds a countable chain by name:
//
//   - "fall": fall to 0, then jump to k ≥ 0 with probability 2^−(k+1);
//   - "fall-positive": the same, but jump to k ≥ 1 with probability 2^−k;
//   - "queue": up with probability 1/6 and down with 2/3, staying put in place of −1;
//   - "bursts": a queue that goes up if this time's coin and the last are both heads,
//     and otherwise down.
//
// The last has driving that is not independent, and the rest the fully independent coupling.
func Example(name string) (Chain, error) {
	switch name {
	case "fall":
		return (&fall{0}).chain(), nil
	case "fall-positive":
		return (&fall{1}).chain(), nil
	case "queue":
		return queue(), nil
	case "bursts":
		return bursts(), nil
	}
	return Chain{}, fmt.Errorf("unknown example %q: choose from fall, fall-positive, queue, bursts", name)
}

func queue() Chain {
	return Chain{
		Step: func(x int, xi Noise) int { return max(0, x+[...]int{-1, -1, -1, -1, 0, 1}[xi.Of(x).Intn(6)]) },
		// The way down takes 2·star steps on average, and the chance of being n late falls as (5/6)^n.
		Lookback: func(star int) int { return 192 + 4*star },
		Pi:       func(x int) *big.Rat { return dyadic(3, 2*x+2) },
		Move:     queueMove(1, 4, 6),
		creeps:   true,
	}
}

func bursts() Chain {
	return Chain{
		Step: func(x int, xi Noise) int {
			if xi.Shared().OneIn(2) && xi.Back(1).Shared().OneIn(2) {
				return x + 1
			}
			return max(0, x-1)
		},
		// The way down takes 2·star steps on average, and the chance of being n late falls as 0.94^n.
		Lookback: func(star int) int { return 384 + 4*star },
		Move:     queueMove(1, 3, 4),
		creeps:   true,
	}
}

// queueMove has so many ways out of total to go up, and to go down or stay at 0.
func queueMove(up, down, total int64) func(x, y int) *big.Rat {
	return func(x, y int) *big.Rat {
		ways := map[int]int64{x + 1: up, x: total - up - down}
		ways[max(0, x-1)] += down
		return big.NewRat(ways[y], total)
	}
}

// dyadic is num/2^k.
func dyadic(num int64, k int) *big.Rat {
	return new(big.Rat).SetFrac(big.NewInt(num), new(big.Int).Lsh(big.NewInt(1), uint(k)))
}

type fall struct{ least int }

func (f *fall) chain() Chain {
	return Chain{
		Step: func(x int, xi Noise) int {
			if x > 0 {
				return x - 1
			}
			for r, to := xi.Of(0), f.least; ; to += 64 {
				if word := r.Uint64(); word != 0 {
					return to + bits.TrailingZeros64(word)
				}
			}
		},
		// An older jump is still in the air with probability below 2^−126.
		Lookback: func(star int) int { return 128 + star },
		Pi: func(x int) *big.Rat {
			// An excursion takes 2+least steps on average, and visits x if the jump reaches it.
			visits := dyadic(1, max(0, x-f.least))
			return visits.Quo(visits, big.NewRat(int64(2+f.least), 1))
		},
		Move: func(x, y int) *big.Rat {
			switch {
			case x > 0 && y == x-1:
				return big.NewRat(1, 1)
			case x > 0 || y < f.least:
				return new(big.Rat)
			}
			return dyadic(1, y-f.least+1)
		},
		fall: f, creeps: true,
	}
}

// Products are taken in fixed point, as whole numbers of units 2^−K. A factor
// rounds by less than 2 units and shrinks the earlier error, and the factors past
// the K-th change a product by less than 2 units. So a product is out by less than
// 2K+4 units, and a sum of K of them, with its own tail, by less than (2K+4)².
// guardBits makes that less than a quarter of the last decimal place.
const guardBits = 48

// precision is K. It leaves room for the rows up to x*.
func precision(places int) int { return places*10/3 + 1 + MaxStar + guardBits }

// meanSlice is the mean slice of the bridge graph of star, in units of 2^−k.
func (f *fall) meanSlice(ctx context.Context, star, k int) (*big.Int, error) {
	one := new(big.Int).Lsh(big.NewInt(1), uint(k))
	sum, absent, part := new(big.Int).Mul(one, big.NewInt(int64(star+1))), new(big.Int).Set(one), new(big.Int)
	for y := k; y > star; y-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		absent.Sub(absent, part.Rsh(absent, uint(y+1-f.least)))
		sum.Add(sum, part.Sub(one, absent))
	}
	return sum, nil
}

// listedRows is how many rows above x* the listed slices may use.
const listedRows = 3

// sliceLaw gives, in units of 2^−k, the chance that the slice is 0, …, star and
// the states star+1+i for the bits i of each index.
func (f *fall) sliceLaw(ctx context.Context, star, k int) ([]*big.Int, error) {
	law := make([]*big.Int, 1<<listedRows)
	part := new(big.Int)
	for a := range law {
		// c is this many times 2^−(star+listedRows).
		c := big.NewInt(1<<listedRows - int64(bits.Reverse8(uint8(a))>>(8-listedRows)))
		law[a] = new(big.Int).Lsh(big.NewInt(1), uint(k))
		for j := 1 - f.least; j <= k; j++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			law[a].Sub(law[a], part.Mul(part.Rsh(law[a], uint(star+j)), c).Rsh(part, listedRows))
		}
	}
	for i := range listedRows {
		for a := range law {
			if a>>i&1 == 1 {
				law[a].Sub(law[a], law[a&^(1<<i)])
			}
		}
	}
	return law, nil
}
