package model

// The Ising model, with weight w = e^{2β} for each pair of neighbours that agree
// and h = e^{2H} for each plus spin.
//
// The heat bath on the spins is monotone for w ≥ 1, but above the critical
// w = 1+√2 the all-plus and all-minus states stay apart for a time exponential
// in the side. So, as Propp and Wilson did, we sample Fortuin and Kasteleyn's
// bonds, which do not know which way a cluster points. Join every site to a
// ghost, whose spin is plus, by a bond of weight h ≥ 1. Given the others, a bond of
// weight w is open with probability
//
//	(w−1)/w      if its ends are joined without it,
//	(w−1)/(w+1)  if they are not.
//
// That is monotone. Each cluster but the ghost's then takes a fair spin.
//
// Two symmetries bring other cases to this one: turning every spin over inverts
// h, and if h = 1, turning over the black squares of a chessboard inverts w.
// What is left, w < 1 in a field, has an anti-monotone heat bath.

import (
	"context"
	"math/big"

	"github.com/polycheck/polycheck/sampling"
)

// Ising is the Ising model on a size×size grid. A state weighs coupling for each
// pair of neighbours that agree, times field for each plus spin.
func Ising(size int, coupling, field *big.Rat) (*Model, error) {
	if err := checkGrid(size, coupling, "coupling"); err != nil {
		return nil, err
	}
	if err := checkGrid(size, field, "field"); err != nil {
		return nil, err
	}
	m := &Model{size: size, perOne: field, perPair: coupling}
	w, repels := atLeastOne(coupling)
	h, down := atLeastOne(field)
	if repels && h.Cmp(big.NewRat(1, 1)) != 0 {
		m.method, m.sample = "anti-monotone coupling from the past on the spins", repellingSpins(size, coupling, field).Sample
		return m, nil
	}
	m.method = "monotone coupling from the past on the random-cluster bonds"
	blank := newClusters(size, w, h)
	m.sample = func(ctx context.Context, run Run) ([]uint8, int, error) {
		c := new(*blank)
		c.mark = make([]uint64, size*size)
		bonds, sweeps, err := binarySpins(c.bonds(), Monotone, c.update).Sample(ctx, run)
		if err != nil {
			return nil, 0, err
		}
		// The bonds use the first word of this stream, and no other.
		coins := sampling.NewRand(run.Seed, run.Index)
		coins.Uint64()
		spins := c.spins(bonds, coins)
		for v := range spins {
			spins[v] ^= bit(down || repels && (v/size+v%size)%2 == 1)
		}
		return spins, sweeps, nil
	}
	return m, nil
}

func atLeastOne(x *big.Rat) (y *big.Rat, inverted bool) {
	if x.Num().Cmp(x.Denom()) < 0 {
		return new(big.Rat).Inv(x), true
	}
	return x, false
}

// repellingSpins is the heat bath for w < 1.
func repellingSpins(size int, w, h *big.Rat) Spins[uint8] {
	var plus [9]sampling.Chance // by the sum of the neighbours' spins, from −4
	for k := range plus {
		plus[k] = chanceOfOdds(new(big.Rat).Mul(h, power(w, k-4)))
	}
	return binarySpins(size*size, AntiMonotone, func(x []uint8, v int, u sampling.Uniform) uint8 {
		ones, degree := around(x, size, v)
		return bit(u.Below(plus[4+2*ones-degree]))
	})
}

// The bonds of a site, which lie side by side in a state. One that would leave
// the grid is always closed.
const (
	bondRight = iota
	bondDown
	bondGhost // absent without a field
)

// clusters is one run's view of the bonds, with room for its searches.
type clusters struct {
	size, stride  int
	joined, apart [3]sampling.Chance // of opening each kind of bond
	mark          []uint64           // stamp or stamp+1, on the sites that a search has reached
	stamp         uint64
	queues        [2][]int
}

func newClusters(size int, w, h *big.Rat) *clusters {
	c := &clusters{size: size, stride: 3}
	if h.Cmp(big.NewRat(1, 1)) == 0 {
		c.stride = 2
	}
	for kind, weight := range []*big.Rat{bondRight: w, bondDown: w, bondGhost: h} {
		odds := new(big.Rat).Sub(weight, big.NewRat(1, 1))
		c.joined[kind] = chanceOfOdds(odds)
		c.apart[kind] = chanceOfOdds(odds.Quo(odds, big.NewRat(2, 1)))
	}
	return c
}

func (c *clusters) bonds() int { return c.stride * c.size * c.size }

// ghost stands for the ghost among the sites.
const ghost = -1

func (c *clusters) update(x []uint8, bond int, u sampling.Uniform) uint8 {
	v, kind := bond/2, bond%2
	if c.stride == 3 {
		v, kind = bond/3, bond%3
	}
	w := ghost
	switch kind {
	case bondRight:
		if w = v + 1; uint32(w)%uint32(c.size) == 0 {
			return 0
		}
	case bondDown:
		if w = v + c.size; w >= len(c.mark) {
			return 0
		}
	}
	return bit(u.Below(c.apart[kind]) || u.Below(c.joined[kind]) && c.connected(x, bond, v, w))
}

// open lists the sites that the open bonds of v lead to, leaving out one bond.
// The top state opens even the bonds that leave the grid, until its first sweep
// closes them, and a bound may safely have too many: only the ends are checked.
func (c *clusters) open(x []uint8, v, without int, sites []int) []int {
	at := v * c.stride
	if b := at + bondRight; b != without && x[b] == 1 && v+1 < len(c.mark) {
		sites = append(sites, v+1)
	}
	if b := at + bondDown; b != without && x[b] == 1 && v+c.size < len(c.mark) {
		sites = append(sites, v+c.size)
	}
	if b := at - c.stride + bondRight; b >= 0 && b != without && x[b] == 1 {
		sites = append(sites, v-1)
	}
	if b := at - c.size*c.stride + bondDown; b >= 0 && b != without && x[b] == 1 {
		sites = append(sites, v-c.size)
	}
	return sites
}

func (c *clusters) haunted(x []uint8, v, without int) bool {
	b := v*c.stride + bondGhost
	return c.stride > bondGhost && b != without && x[b] == 1
}

// connected reports whether the ends v and w of a bond are joined without it.
// It searches from both in turn, so the cost is that of the smaller cluster or
// of the shortest way round. A side that has found the ghost waits for the other.
func (c *clusters) connected(x []uint8, bond, v, w int) bool {
	c.stamp += 2
	var head [2]int
	var waiting [2]bool
	for side, start := range [2]int{v, w} {
		if waiting[side] = start == ghost; !waiting[side] {
			c.queues[side], c.mark[start] = append(c.queues[side][:0], start), c.stamp+uint64(side)
		}
	}
	var room [4]int
	for side := 0; !waiting[0] || !waiting[1]; side ^= 1 {
		if waiting[side] {
			continue
		}
		if head[side] == len(c.queues[side]) {
			return false
		}
		site := c.queues[side][head[side]]
		head[side]++
		waiting[side] = c.haunted(x, site, bond)
		for _, next := range c.open(x, site, bond, room[:0]) {
			if mine := c.stamp + uint64(side); c.mark[next] < c.stamp {
				c.queues[side], c.mark[next] = append(c.queues[side], next), mine
			} else if c.mark[next] != mine {
				return true
			}
		}
	}
	return true
}

// spins gives plus to the ghost's cluster, and a fair spin to each of the others.
func (c *clusters) spins(x []uint8, coins *sampling.Rand) []uint8 {
	const none = -1
	spins := make([]uint8, len(c.mark))
	c.stamp += 2
	var cluster []int
	var room [4]int
	for v := range spins {
		if c.mark[v] == c.stamp {
			continue
		}
		cluster, c.mark[v] = append(cluster[:0], v), c.stamp
		plus := coins.OneIn(2)
		for k := 0; k < len(cluster); k++ {
			plus = plus || c.haunted(x, cluster[k], none)
			for _, next := range c.open(x, cluster[k], none, room[:0]) {
				if c.mark[next] != c.stamp {
					cluster, c.mark[next] = append(cluster, next), c.stamp
				}
			}
		}
		for _, site := range cluster {
			spins[site] = bit(plus)
		}
	}
	return spins
}
