package sparse

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRowAgainstBigIntegers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var row Row
		var values []*big.Int
		sum, norm, byColumn := new(big.Int), new(big.Int), make([]big.Int, 5)
		for range random.IntN(8) {
			// Near a power of two, and often at the edge of a word.
			x := new(big.Int).Lsh(big.NewInt(1), uint([]int{0, 62, 63, 64, 127, 128, random.IntN(600)}[random.IntN(7)]))
			x.Add(x, big.NewInt(random.Int64N(3)-1))
			j := random.IntN(len(byColumn))
			norm.Add(norm, x)
			if random.IntN(2) == 0 {
				row.AppendInt(j, x.Neg(x))
			} else {
				var words []uint64
				for rest := new(big.Int).Set(x); rest.Sign() > 0; rest.Rsh(rest, 64) {
					words = append(words, rest.Uint64())
				}
				row.AppendWords(j, words...)
			}
			values = append(values, x)
			sum.Add(sum, x)
			byColumn[j].Add(&byColumn[j], x)
		}
		require.Equal(t, sum.String(), row.Sum().String())
		require.Equal(t, norm.String(), row.Norm().String())
		for k, x := range values {
			require.Equal(t, x.String(), row.Int(k, new(big.Int)).String())
			require.Equal(t, x.Sign(), row.Sign(k))
			require.True(t, x.Sign() < 0 || x.BitLen() == row.BitLen(k))
			if want, _ := x.Float64(); want != 0 {
				require.InEpsilon(t, want/8, row.Float(k, 3), 0x1p-51)
			}
		}
		merged := row.Merged()
		for j := range byColumn {
			k, ok := merged.Find(j)
			if require.Equal(t, byColumn[j].Sign() != 0, ok); ok {
				require.Equal(t, byColumn[j].String(), merged.Int(k, new(big.Int)).String())
			}
		}
	}
}

// Elimination on a table of booleans says where the entries must be.
func TestFillHoldsEveryEntry(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		n := 1 + random.IntN(40)
		p := make(Pattern, n)
		for i := range p {
			for _, j := range random.Perm(n + 1)[:min(random.IntN(5), n)] {
				p[i] = append(p[i], int32(j))
			}
		}
		o, err := NewOrder(t.Context(), p, n)
		require.NoError(t, err)
		f, has := o.Fill(p), make([][]bool, n)
		for s, i := range o.Rows {
			has[s] = make([]bool, n+1)
			for _, j := range p[i] {
				has[s][f.Step[j]] = true
			}
			earlier := slices.Collect(f.Earlier(s))
			require.True(t, slices.IsSorted(earlier) && len(earlier) <= f.Depth())
			for step := range has[s] {
				if has[s][step] && step > s {
					require.Contains(t, f.Upper[s], int32(step))
				} else if has[s][step] && step < s {
					require.Contains(t, earlier, step)
					for later := step + 1; later <= n; later++ {
						has[s][later] = has[s][later] || has[step][later]
					}
				}
			}
		}
	}
}

func TestFillIsForeseen(t *testing.T) {
	spent := make([]int, 1000)
	for k := range spent {
		spent[k] = 100_000 * k
	}
	assert.True(t, isHopeless(spent, 25_000, 5000))
	assert.False(t, isHopeless(spent, 6000, 5000))
}
