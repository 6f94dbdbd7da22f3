package matrix

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
)

func unlimited(int, int) error { return nil }

// drawRows has entries in so many variables, of the degree that it is told.
func drawRows(t *rapid.T, m, perRow, vars int, degree func(i, j int) int) []Row {
	rows := make([]Row, m)
	for i := range rows {
		rows[i] = Row{}
		for k := range perRow + 1 {
			j := arbitrary.Int(t, 0, m)
			if k == 0 {
				j = i
			}
			entry := poly.Rat(arbitrary.Ring{Lengths: arbitrary.Lengths(62), Fractions: true}.Number(t))
			for range degree(i, j) {
				entry = entry.Mul(poly.Var(fmt.Sprint("x", arbitrary.Int(t, 0, vars-1))))
			}
			rows[i].Add(j, entry)
		}
	}
	return rows
}

func linearRows(m, perRow, vars int) []Row {
	return rapid.Custom(func(t *rapid.T) []Row { return drawRows(t, m, perRow, vars, func(_, _ int) int { return 1 }) }).Example(1)
}

func TestExpandByHand(t *testing.T) {
	v := poly.Var
	y, err := Expand(t.Context(), []Row{{0: v("a"), 1: v("b"), 2: v("c")}, {0: v("d"), 1: v("e"), 2: v("f")}}, unlimited)
	require.NoError(t, err)
	require.Equal(t, "[b*f - c*e -a*f + c*d a*e - b*d]", fmt.Sprint(y))
}

func TestInterpolationAgreesWithExpansion(t *testing.T) {
	arbitrary.Check(t, 200, func(t *rapid.T) {
		rows := drawRows(t, arbitrary.Int(t, 1, 6), arbitrary.Int(t, 0, 7), arbitrary.Int(t, 1, 3), []func(i, j int) int{
			func(_, _ int) int { return arbitrary.Int(t, 0, 2) },
			func(i, _ int) int { return i % 3 }, // homogeneous, by rows and by columns
			func(_, j int) int { return j % 3 },
			func(_, _ int) int { return 0 },
		}[arbitrary.Int(t, 0, 3)])
		want, err := Expand(t.Context(), rows, unlimited)
		require.NoError(t, err)
		det := arbitrary.Int(t, 0, 4) == 4
		if det {
			want = want[len(rows):]
		}
		plan, err := Plan(t.Context(), rows, det)
		require.NoError(t, err)
		got, err := plan.Minors(t.Context())
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint(want), fmt.Sprint(got))
	})
}

func TestInterpolationDeclines(t *testing.T) {
	x := poly.Var("x")
	plan, err := Plan(t.Context(), []Row{{1: x}, {0: x}}, true)
	require.NoError(t, err)
	_, err = plan.Minors(t.Context())
	require.ErrorIs(t, err, ErrZeroPivot)

	plan, err = Plan(t.Context(), linearRows(40, 20, 10), false)
	require.NoError(t, err)
	require.Nil(t, plan)
}

// BenchmarkInterpolation reports the time taken over the time foreseen.
func BenchmarkInterpolation(b *testing.B) {
	for _, size := range [][3]int{{60, 60, 1}, {40, 3, 2}, {14, 14, 3}} {
		rows := rapid.Custom(func(t *rapid.T) []Row {
			return drawRows(t, size[0], size[1], size[2], func(_, _ int) int { return arbitrary.Int(t, 0, 1) })
		})
		plan, err := Plan(b.Context(), rows.Example(1), false)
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
