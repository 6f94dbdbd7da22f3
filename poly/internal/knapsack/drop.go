package knapsack

// Floats propose a lower triangular integer matrix T that makes the basis B
// nearly orthogonal. The rest is exact. Let G be the Gram matrix of C = T·B, and
// let sᵢ = Gᵢᵢ − Σₖ |Gᵢₖ|, over k ≠ i, be at least 0 for every i. A lattice vector
// whose last coordinate other than 0 is the j-th is y·C with |yⱼ| ≥ 1/Tⱼⱼ. Its
// square yᵀGy is at least Σ sᵢ·yᵢ² (Gershgorin), and so at least sⱼ/Tⱼⱼ².

import (
	"math"
	"math/big"
	"math/bits"

	"gonum.org/v1/gonum/floats"
)

// longestSubset bounds the square of a subset's vector.
func (l *Lattice) longestSubset() int64 { return l.weight * l.weight * int64(len(l.rows[0].entries)) }

// drop removes the last rows, if no subset needs them. The proof is costly, so
// unless it is asked to finish it waits for several, or for a very long one.
func (l *Lattice) drop(finish bool) error {
	d, bound := len(l.rows), math.Sqrt(float64(l.longestSubset()))
	if len(l.rows[0].frame) < d {
		return nil
	}
	keep := d
	for keep > 1 && l.rows[keep-1].frame[keep-1] > 1.1*bound {
		keep--
	}
	if keep == d || !finish && d-keep < d/8 && l.rows[d-1].frame[d-1] < 64*bound {
		return nil
	}
	if err := l.orthogonalise(); err != nil {
		return err
	}
	if l.provesLong(keep) {
		l.rows = l.rows[:keep]
	}
	return l.spend(d * d * len(l.rows[0].entries))
}

// provesLong reports whether every vector outside the span of the first rows is
// longer than any subset.
func (l *Lattice) provesLong(keep int) bool {
	d, m := len(l.rows), len(l.rows[0].entries)
	columns, scale := make([]int64, m*d), 0.0 // of B, and the length of C's rows
	for i, v := range l.rows {
		if v.top*float64(l.weight) > maxEntry {
			return false
		}
		for k, e := range v.entries {
			if k < l.items {
				e *= l.weight
			}
			columns[k*d+i] = e
		}
		scale = max(scale, 64*float64(d)*math.Sqrt(float64(d))*floats.Norm(v.frame, 2))
	}
	// With these limits on entries, no sum of products overflows.
	limit := int64(1) << (62 - bits.Len(uint(m+d)))
	c, diagonal, t, x := make([]int64, d*m), make([]int64, d), make([]int64, d), make([]float64, d)
	for i := range d {
		clear(x)
		x[i] = scale
		for j := i; j >= 0; j-- {
			q := math.RoundToEven(x[j] / l.rows[j].frame[j])
			if !(math.Abs(q) < float64(limit)) {
				return false
			}
			t[j] = int64(q)
			floats.AddScaled(x[:j], -q, l.rows[j].frame[:j])
		}
		for k := range m {
			high, low := dot(t[:i+1], columns[k*d:])
			if c[i*m+k] = int64(low); high != int64(low)>>63 || int64(low) >= limit || int64(low) <= -limit {
				return false
			}
		}
		diagonal[i] = t[i]
	}
	slack := make([]big.Int, d)
	var g, low big.Int
	for i := range d {
		for j := range i + 1 {
			h, w := dot(c[i*m:(i+1)*m], c[j*m:])
			if g.Add(g.Lsh(g.SetInt64(h), 64), low.SetUint64(w)); i == j {
				slack[i].Add(&slack[i], &g)
			} else {
				slack[i].Sub(&slack[i], g.Abs(&g))
				slack[j].Sub(&slack[j], &g)
			}
		}
	}
	for i := range d {
		if g.SetInt64(0); i >= keep {
			g.Mul(g.Mul(g.SetInt64(diagonal[i]), &g), low.SetInt64(l.longestSubset()))
		}
		if diagonal[i] == 0 || slack[i].Cmp(&g) <= 0 {
			return false
		}
	}
	return true
}

// dot returns Σ xᵢ·yᵢ in two words.
func dot(x, y []int64) (high int64, low uint64) {
	y = y[:len(x)]
	for i, a := range x {
		h, w := bits.Mul64(uint64(a), uint64(y[i]))
		var carry uint64
		low, carry = bits.Add64(low, w, 0)
		high += int64(h+carry) - a>>63&y[i] - y[i]>>63&a
	}
	return high, low
}
