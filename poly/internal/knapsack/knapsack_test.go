package knapsack

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func free(int) error { return nil }

func TestPlantedClassesAreFound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	modulus := new(big.Int).Exp(big.NewInt(65537), big.NewInt(6), nil)
	for _, items := range []int{2, 5, 17, 40} {
		classes := make([][]int, 1+items/8)
		for i := range items {
			classes[i%len(classes)] = append(classes[i%len(classes)], i)
		}
		l := New(items, free)
		for range 12 {
			numbers := make([]*big.Int, items)
			for _, class := range classes {
				// Each class sums to nearly its share of the bound.
				numbers[class[0]] = big.NewInt(1<<30/int64(len(classes)) - 1 - random.Int64N(1000))
				for _, i := range class[1:] {
					numbers[i] = new(big.Int).Mul(big.NewInt(random.Int64()), big.NewInt(random.Int64()))
					numbers[class[0]].Sub(numbers[class[0]], numbers[i])
				}
			}
			_, err := l.Add(numbers, modulus, 30)
			require.NoError(t, err)
		}
		require.Equal(t, classes, l.Classes())
		require.Equal(t, len(classes), l.Rank())
	}
}

// Floats that claim too much must not get a row dropped.
func TestOnlyALongRowIsProvedLong(t *testing.T) {
	for _, c := range []struct {
		rows [2][]int64
		long bool
	}{
		{[2][]int64{{1, 1}, {9, -9}}, true},
		{[2][]int64{{1, 1}, {1, -1}}, false}, // just as long as a subset can be
		{[2][]int64{{1, 1}, {50, 51}}, false},
	} {
		l := New(2, free)
		l.rows[0].entries, l.rows[1].entries = c.rows[0], c.rows[1]
		require.NoError(t, l.orthogonalise())
		require.Equal(t, c.long, l.provesLong(1))
		if l.rows[1].frame = []float64{0, 1000}; !c.long {
			require.False(t, l.provesLong(1))
		}
	}
}
