package model

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/sampling"
)

const (
	// MaxSize is the longest side of a grid.
	MaxSize = 1024
	// MaxEnumerated is the longest side for which [Model.Means] lists every state.
	MaxEnumerated = 4
)

// A Grid is a square of sites, each joined to its nearest neighbours. It does
// not wrap round.
type Grid struct {
	Size  int
	Sites []uint8 // by rows: 1 for a plus spin or an occupied site, and otherwise 0
}

// Ones counts the sites that hold 1.
func (g Grid) Ones() (count int) {
	for _, s := range g.Sites {
		count += int(s)
	}
	return count
}

// Pairs counts the pairs of neighbours that agree, and those that both hold 1.
func (g Grid) Pairs() (agree, bothOnes int) {
	for v, s := range g.Sites {
		for _, w := range [...]int{v + 1, v + g.Size} {
			if w < len(g.Sites) && (w == v+g.Size || w%g.Size != 0) && g.Sites[w] == s {
				agree, bothOnes = agree+1, bothOnes+int(s)
			}
		}
	}
	return agree, bothOnes
}

// A Model is a law on the states of a grid. It is safe for concurrent use.
type Model struct {
	size int
	// A state weighs perOne^ones · perPair^(agreeing pairs).
	perOne, perPair *big.Rat
	exclusive       bool // no two neighbours both hold 1
	method          string
	sample          func(ctx context.Context, run Run) ([]uint8, int, error)
	afford          func(ctx context.Context, run Run, count int) error // if sample never gives up
}

// Method says in a few words how the model is sampled.
func (m *Model) Method() string { return m.method }

// Sample draws a state exactly, and says from how many sweeps back, or how many
// sites the recycler tried.
func (m *Model) Sample(ctx context.Context, run Run) (g Grid, sweeps int, err error) {
	sites, sweeps, err := m.sample(ctx, run)
	if err != nil {
		return Grid{}, 0, err
	}
	return Grid{m.size, sites}, sweeps, nil
}

// Means are the exact means of [Grid.Ones] and of the pairs that agree, from a
// list of all the states. They are nil if the side is more than [MaxEnumerated].
func (m *Model) Means() (ones, agree *big.Rat) {
	if m.size > MaxEnumerated {
		return nil, nil
	}
	g := Grid{m.size, make([]uint8, m.size*m.size)}
	counts := map[[2]int]int64{}
	for state := range 1 << len(g.Sites) {
		for v := range g.Sites {
			g.Sites[v] = uint8(state >> v & 1)
		}
		if pairs, both := g.Pairs(); !m.exclusive || both == 0 {
			counts[[2]int{g.Ones(), pairs}]++
		}
	}
	total, ones, agree := new(big.Rat), new(big.Rat), new(big.Rat)
	for k, count := range counts {
		w := big.NewRat(count, 1)
		w.Mul(w, power(m.perOne, k[0])).Mul(w, power(m.perPair, k[1]))
		total.Add(total, w)
		ones.Add(ones, new(big.Rat).Mul(w, big.NewRat(int64(k[0]), 1)))
		agree.Add(agree, new(big.Rat).Mul(w, big.NewRat(int64(k[1]), 1)))
	}
	return ones.Quo(ones, total), agree.Quo(agree, total)
}

// HardCore is the hard-core gas on a size×size grid: no two neighbours are both
// occupied, and a state with k occupied sites weighs activity^k. More occupied
// neighbours can only empty a site, so its heat bath is anti-monotone.
func HardCore(size int, activity *big.Rat) (*Model, error) {
	if err := checkGrid(size, activity, "activity"); err != nil {
		return nil, err
	}
	occupy := chanceOfOdds(activity)
	spins := binarySpins(size*size, AntiMonotone, func(x []uint8, v int, u sampling.Uniform) uint8 {
		ones, _ := around(x, size, v)
		return bit(ones == 0 && u.Below(occupy))
	})
	return &Model{size, activity, big.NewRat(1, 1), true, "anti-monotone coupling from the past on the sites", spins.Sample, nil}, nil
}

func checkGrid(size int, weight *big.Rat, name string) error {
	if size < 1 || size > MaxSize {
		return fmt.Errorf("the size must be from 1 to %d, not %d", MaxSize, size)
	}
	if weight.Sign() <= 0 {
		return fmt.Errorf("the %s is a weight and must be positive, not %s", name, weight.RatString())
	}
	return nil
}

func binarySpins(sites int, order Order, update func([]uint8, int, sampling.Uniform) uint8) Spins[uint8] {
	return Spins[uint8]{make([]uint8, sites), slices.Repeat([]uint8{1}, sites), order, update}
}

// around counts the neighbours of v that hold 1, and all of them.
func around(x []uint8, size, v int) (ones, degree int) {
	column := int(uint32(v) % uint32(size))
	if column > 0 {
		ones, degree = ones+int(x[v-1]), degree+1
	}
	if column+1 < size {
		ones, degree = ones+int(x[v+1]), degree+1
	}
	if v >= size {
		ones, degree = ones+int(x[v-size]), degree+1
	}
	if v+size < len(x) {
		ones, degree = ones+int(x[v+size]), degree+1
	}
	return ones, degree
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// chanceOfOdds is odds/(1+odds).
func chanceOfOdds(odds *big.Rat) sampling.Chance {
	return sampling.NewChance(new(big.Rat).SetFrac(odds.Num(), new(big.Int).Add(odds.Num(), odds.Denom())))
}

func power(x *big.Rat, k int) *big.Rat {
	if k < 0 {
		x, k = new(big.Rat).Inv(x), -k
	}
	e := big.NewInt(int64(k))
	return new(big.Rat).SetFrac(new(big.Int).Exp(x.Num(), e, nil), new(big.Int).Exp(x.Denom(), e, nil))
}
