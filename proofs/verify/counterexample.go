package verify

// This file can only reject a rule, never accept one.

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
)

// A Counterexample is a chain of the class on which a rule is biased.
type Counterexample struct {
	Time     int                 `json:"time"`
	Point    map[string]*big.Rat `json:"point,omitempty"`    // in a family, the parameters
	Matrix   [][]*big.Rat        `json:"matrix"`             // the chain; in the class distinct, the first copy's
	Matrices [][][]*big.Rat      `json:"matrices,omitempty"` // in the class distinct, each copy's chain
	Law      []*big.Rat          `json:"law"`                // of the output, given that the rule stops at Time
	Pi       []*big.Rat          `json:"pi"`
}

func biased(time int) rejection {
	return rejection(fmt.Sprintf("the rule is biased when it stops at time %d", time))
}

// maxShownBits bounds the numbers of a counterexample, and so the work of finding π.
const maxShownBits = 20_000

// refute tries the stops of one time on random chains, the smallest first, and
// rejects the rule if one shows a bias. A polynomial that is not zero vanishes at
// few points of a large grid, so a biased rule does not last many tries.
func (c *checker) refute(stops []stop, tries int) error {
	time, random := stops[0].time(), rand.New(rand.NewPCG(1, 1))
	pick := c.randomChains
	if c.Class == familyClass {
		pick = c.nearbyChains
	}
	for try := range tries {
		chains, point, err := pick(func() int64 { return 1 + random.Int64N(int64(1+(try+2)/3)) })
		if err != nil {
			return err
		}
		size := 0 // of an entry, in bits
		for j := range c.States {
			size = max(size, chains[0][0][j].BitLen())
		}
		if err := c.spend((len(stops)*c.Copies*(time+1) + c.States*c.States) * (1 + productWork(c.Copies*time*size, size))); err != nil {
			return err
		}
		law := make([]big.Int, c.States)
		for _, s := range stops {
			chance := new(big.Int).Set(s.scaled)
			for _, t := range s.transitions() {
				chance.Mul(chance, &chains[t.copy][t.from][t.to])
			}
			law[s.Output-1].Add(&law[s.Output-1], chance)
		}
		if keeps(chains[0], law) {
			continue
		}
		if c.States*size <= maxShownBits {
			found := &Counterexample{Time: time, Point: point, Matrix: stochastic(chains[0]), Law: normalised(law), Pi: stationary(chains[0])}
			for n := 0; c.Class == "distinct" && n < c.Copies; n++ {
				found.Matrices = append(found.Matrices, stochastic(chains[n]))
			}
			c.result.Counterexample = found
		}
		return biased(time)
	}
	return nil
}

// keeps says whether a law, up to a factor, is stationary.
func keeps(chain [][]big.Int, law []big.Int) bool {
	for j := range law {
		net, x := new(big.Int), new(big.Int)
		for i := range law {
			net.Add(net, x.Mul(&law[i], &chain[i][j]))
			net.Sub(net, x.Mul(&law[j], &chain[j][i]))
		}
		if net.Sign() != 0 {
			return false
		}
	}
	return true
}

// randomChains returns each copy's chain as whole numbers whose rows all have one sum.
func (c *checker) randomChains(draw func() int64) ([][][]big.Int, map[string]*big.Rat, error) {
	values := make([]int64, len(c.names))
	for v := range values {
		values[v] = draw()
	}
	rows, sums := make([][]big.Int, c.Copies*c.States), make([]int64, c.Copies*c.States)
	for n := range rows {
		rows[n] = make([]big.Int, c.States)
		for _, j := range c.allowed[n%c.States] {
			entry := int64(1)
			for _, v := range c.chance[n/c.States][n%c.States][j] {
				entry *= values[v]
			}
			rows[n][j].SetInt64(entry)
			sums[n] += entry
		}
	}
	total := slices.Max(sums) + draw()
	for n, row := range rows {
		row[n%c.States].SetInt64(total - sums[n])
	}
	return slices.Collect(slices.Chunk(rows, c.States)), nil, nil
}

// nearbyChains is randomChains for a family. It takes a random step from the file's
// point, and shortens it until it stays in the region. If that is too thin, it stays put.
func (c *checker) nearbyChains(draw func() int64) ([][][]big.Int, map[string]*big.Rat, error) {
	for n := uint(0); ; n++ {
		values, point := slices.Clone(c.point), map[string]*big.Rat{}
		for v, x := range c.point {
			if n < 16 {
				up, down := draw(), draw()
				values[v] = new(big.Rat).SetFrac(big.NewInt(up-down), new(big.Int).Lsh(x.Denom(), n*n))
				values[v].Add(values[v], x)
			}
			point[c.parameters[v]] = values[v]
		}
		if chain, outside, err := c.chainAt(values); err != nil || outside < 0 {
			return slices.Repeat([][][]big.Int{chain}, c.Copies), point, err
		}
	}
}

// stationary finds π by taking out one state after another, from the last: the
// method of Grassmann, Taksar and Heyman.
func stationary(chain [][]big.Int) []*big.Rat {
	p := stochastic(chain)
	for k := len(p) - 1; k > 0; k-- {
		out := sum(p[k][:k])
		for i := range k {
			p[i][k].Quo(p[i][k], out)
			for j := range k {
				p[i][j].Add(p[i][j], new(big.Rat).Mul(p[i][k], p[k][j]))
			}
		}
	}
	pi := []*big.Rat{big.NewRat(1, 1)}
	for k := 1; k < len(p); k++ {
		in := new(big.Rat)
		for i := range k {
			in.Add(in, new(big.Rat).Mul(pi[i], p[i][k]))
		}
		pi = append(pi, in)
	}
	return scaleToOne(pi)
}

func stochastic(chain [][]big.Int) (p [][]*big.Rat) {
	for _, row := range chain {
		p = append(p, normalised(row))
	}
	return p
}

func normalised(weights []big.Int) []*big.Rat {
	law := make([]*big.Rat, len(weights))
	for j := range weights {
		law[j] = new(big.Rat).SetInt(&weights[j])
	}
	return scaleToOne(law)
}

func scaleToOne(law []*big.Rat) []*big.Rat {
	total := sum(law)
	for _, x := range law {
		x.Quo(x, total)
	}
	return law
}

func sum(terms []*big.Rat) *big.Rat {
	total := new(big.Rat)
	for _, x := range terms {
		total.Add(total, x)
	}
	return total
}
