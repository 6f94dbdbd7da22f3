package matrix

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/poly"
)

func unlimited(int, int) error { return nil }

// randomRows has entries in so many variables, of the degree that it is told.
func randomRows(random *rand.Rand, m, perRow, vars int, degree func(i, j int) int) []Row {
	rows := make([]Row, m)
	for i := range rows {
		rows[i] = Row{}
		for k := range perRow + 1 {
			j := random.IntN(m + 1)
			if k == 0 {
				j = i
			}
			entry := poly.Rat(big.NewRat((1+random.Int64N(1<<random.IntN(62)))*(1-2*random.Int64N(2)), 1+random.Int64N(3)))
			for range degree(i, j) {
				entry = entry.Mul(poly.Var(fmt.Sprint("x", random.IntN(vars))))
			}
			rows[i].Add(j, entry)
		}
	}
	return rows
}

func TestExpandByHand(t *testing.T) {
	v := poly.Var
	y, err := Expand(t.Context(), []Row{{0: v("a"), 1: v("b"), 2: v("c")}, {0: v("d"), 1: v("e"), 2: v("f")}}, unlimited)
	require.NoError(t, err)
	require.Equal(t, "[b*f - c*e -a*f + c*d a*e - b*d]", fmt.Sprint(y))
}

func TestInterpolationAgreesWithExpansion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for trial := range 200 {
		rows := randomRows(random, 1+random.IntN(6), random.IntN(8), 1+random.IntN(3), []func(i, j int) int{
			func(_, _ int) int { return random.IntN(3) },
			func(i, _ int) int { return i % 3 }, // homogeneous, by rows and by columns
			func(_, j int) int { return j % 3 },
			func(_, _ int) int { return 0 },
		}[trial%4])
		want, err := Expand(t.Context(), rows, unlimited)
		require.NoError(t, err)
		det := trial%5 == 0
		if det {
			want = want[len(rows):]
		}
		plan, err := Plan(t.Context(), rows, det)
		require.NoError(t, err)
		got, err := plan.Minors(t.Context())
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint(want), fmt.Sprint(got), "trial %d", trial)
	}
}

func TestInterpolationDeclines(t *testing.T) {
	x := poly.Var("x")
	plan, err := Plan(t.Context(), []Row{{1: x}, {0: x}}, true)
	require.NoError(t, err)
	_, err = plan.Minors(t.Context())
	require.ErrorIs(t, err, ErrZeroPivot)

	plan, err = Plan(t.Context(), randomRows(rand.New(rand.NewPCG(1, 1)), 40, 20, 10, func(_, _ int) int { return 1 }), false)
	require.NoError(t, err)
	require.Nil(t, plan)
}

// BenchmarkInterpolation reports the time taken over the time foreseen.
func BenchmarkInterpolation(b *testing.B) {
	for _, size := range [][3]int{{60, 60, 1}, {40, 3, 2}, {14, 14, 3}} {
		random := rand.New(rand.NewPCG(1, 1))
		plan, err := Plan(b.Context(), randomRows(random, size[0], size[1], size[2], func(_, _ int) int { return random.IntN(2) }), false)
		require.NoError(b, err)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_, err := plan.Minors(b.Context())
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/plan.Nanos(), "taken/foreseen")
		})
	}
}
