package modular

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modp"
	"github.com/polycheck/polycheck/internal/sparse"
)

// A Matrix is a matrix as the tests write it.
type (
	Matrix [][]Entry
	Entry  struct {
		Col   int
		Value *big.Int
	}
)

func (a Matrix) rows() sparse.Matrix {
	rows := make(sparse.Matrix, len(a))
	for i, row := range a {
		for _, e := range row {
			rows[i].AppendInt(e.Col, e.Value)
		}
	}
	return rows
}

// bareiss is the plain determinant, which shares nothing with the package.
func bareiss(a Matrix) *big.Int {
	n := len(a)
	m := make([][]big.Int, n)
	for i, row := range a {
		m[i] = make([]big.Int, n)
		for _, e := range row {
			m[i][e.Col].Add(&m[i][e.Col], e.Value)
		}
	}
	previous, sign := big.NewInt(1), int64(1)
	for k := range n {
		r := slices.IndexFunc(m[k:], func(row []big.Int) bool { return row[k].Sign() != 0 })
		if r < 0 {
			return new(big.Int)
		}
		if r > 0 {
			m[k], m[k+r], sign = m[k+r], m[k], -sign
		}
		for i := k + 1; i < n; i++ {
			for j := k + 1; j < n; j++ {
				v := &m[i][j]
				v.Mul(v, &m[k][k]).Sub(v, new(big.Int).Mul(&m[i][k], &m[k][j])).Quo(v, previous)
			}
		}
		previous = &m[k][k]
	}
	return previous.Mul(previous, big.NewInt(sign))
}

// randomInt has either sign, and is often at the edge of its length.
func randomInt(random *rand.Rand, bits int) *big.Int {
	x := new(big.Int)
	for range bits/64 + 1 {
		x.Lsh(x, 64).Add(x, new(big.Int).SetUint64(random.Uint64()))
	}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	if x.Mod(x, limit); random.IntN(4) == 0 {
		x.Sub(limit, big.NewInt(random.Int64N(2)))
	}
	if random.IntN(2) == 0 {
		x.Neg(x)
	}
	return x
}

// randomMatrix has rows out of order, repeated places and gaps on the diagonal.
func randomMatrix(random *rand.Rand, n, perRow, bits int) Matrix {
	a := make(Matrix, n)
	for i, j := range random.Perm(n) {
		a[i] = append(a[i], Entry{j, randomInt(random, bits)})
		for range random.IntN(perRow + 1) {
			a[i] = append(a[i], Entry{random.IntN(n), randomInt(random, bits)})
		}
	}
	return a
}

func requireSolves(t testing.TB, a Matrix, x Vector, b []*big.Int) {
	t.Helper()
	common := new(big.Int).Set(x.Den)
	for i, row := range a {
		sum := new(big.Int)
		for _, e := range row {
			sum.Add(sum, new(big.Int).Mul(e.Value, x.Num[e.Col]))
		}
		if b[i] != nil {
			sum.Sub(sum, new(big.Int).Mul(b[i], x.Den))
		}
		require.Zero(t, sum.Sign(), "row %d", i)
		common.GCD(nil, nil, common, x.Num[i])
	}
	require.Equal(t, 1, x.Den.Sign())
	require.Equal(t, "1", common.String(), "the denominator is not the least")
}

func TestAgainstPlainElimination(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lengths := []int{1, 2, 7, 15, 17, 18, 19, 57, 58, 60, 61, 62, 63, 64, 65, 125, 126, 127, 128, 400}
	singular := 0
	for trial := range 500 {
		n, bits := random.IntN(12), lengths[trial%len(lengths)]
		if trial%25 == 0 {
			n, bits = 64+random.IntN(9), min(bits, 7)
		}
		a := randomMatrix(random, n, []int{1, 3, 2 * n}[trial%3], bits)
		want := bareiss(a)
		det, err := Det(t.Context(), a.rows(), Effort{})
		require.NoError(t, err)
		require.Equal(t, want.String(), det.String(), "trial %d", trial)

		b := make([]*big.Int, n)
		for i := range b {
			if random.IntN(4) > 0 {
				b[i] = randomInt(random, lengths[random.IntN(len(lengths))])
			}
		}
		x, err := Solve(t.Context(), a.rows(), b, Effort{})
		if want.Sign() == 0 {
			require.ErrorIs(t, err, ErrSingular)
			singular++
			continue
		}
		require.NoError(t, err)
		requireSolves(t, a, x, b)
		for i, r := range x.Rats() {
			require.Equal(t, new(big.Rat).SetFrac(x.Num[i], x.Den).String(), r.String())
		}
		require.Equal(t, x.Den.String(), NewVector(x.Rats()).Den.String())
	}
	assert.Positive(t, singular)
}

func TestUnluckyPrimes(t *testing.T) {
	product := big.NewInt(1)
	for p := range primes {
		if product.Mul(product, new(big.Int).SetUint64(uint64(p))).BitLen() > 150 {
			break
		}
	}
	a, b := make(Matrix, 64+10), make([]*big.Int, 64+10)
	for i := range a {
		b[i] = big.NewInt(int64(i + 1))
		for j := range a {
			a[i] = append(a[i], Entry{j, big.NewInt(int64(min(i, j) + 1))})
		}
	}
	a[len(a)-1] = append(a[len(a)-1], Entry{len(a) - 1, new(big.Int).Sub(product, big.NewInt(1))})
	_, err := Factor(t.Context(), a.rows(), Prime)
	require.ErrorIs(t, err, ErrSingular)
	det, err := Det(t.Context(), a.rows(), Effort{})
	require.NoError(t, err)
	assert.Equal(t, product.String(), det.String())
	x, err := Solve(t.Context(), a.rows(), b, Effort{})
	require.NoError(t, err)
	requireSolves(t, a, x, b)
}

// The solution looks like 1 for the first twenty digits.
func TestShortImpostor(t *testing.T) {
	b := []*big.Int{new(big.Int).Add(newRadix(Prime).power(20), big.NewInt(1))}
	for _, a := range []Matrix{{{{0, big.NewInt(1)}}}, {{{0, b[0]}}}} {
		for _, b := range [][]*big.Int{b, {big.NewInt(1)}} {
			x, err := Solve(t.Context(), a.rows(), b, Effort{})
			require.NoError(t, err)
			requireSolves(t, a, x, b)
		}
	}
}

// laplacian is that of an undirected graph, less its last vertex.
func laplacian(n int, edges func(join func(i, j int))) Matrix {
	a := make(Matrix, n)
	edges(func(i, j int) {
		a[i] = append(a[i], Entry{i, big.NewInt(1)}, Entry{j, big.NewInt(-1)})
		a[j] = append(a[j], Entry{j, big.NewInt(1)}, Entry{i, big.NewInt(-1)})
	})
	for i := range a {
		a[i] = slices.DeleteFunc(a[i], func(e Entry) bool { return e.Col == n-1 })
	}
	return a[:n-1]
}

func grid(side int) Matrix {
	return laplacian(side*side, func(join func(i, j int)) {
		for i := range side * side {
			if i%side > 0 {
				join(i, i-1)
			}
			if i >= side {
				join(i, i-side)
			}
		}
	})
}

func TestSparseStaysSparse(t *testing.T) {
	const n = 2*wideTerms + 100
	wheel := laplacian(n, func(join func(i, j int)) {
		for i := 1; i < n; i++ {
			join(0, i)
			join(i, i%(n-1)+1)
		}
	})
	for name, a := range map[string]Matrix{"wheel": wheel, "grid": grid(50)} {
		f, err := Factor(t.Context(), a.rows(), Prime)
		require.NoError(t, err)
		entries := len(f.core) * len(f.core)
		for s := range a {
			entries += 2 * len(f.lower[s].at)
		}
		assert.Less(t, entries, 60*len(a), name)

		// The hub's row takes more products than a wide can hold.
		b := make([]uint64, len(a))
		for i, row := range a {
			sum := new(big.Int)
			for _, e := range row {
				sum.Sub(sum, e.Value)
			}
			b[i] = modp.Field(Prime).Reduce(sum.Sign() < 0, sum.Bits())
		}
		assert.Equal(t, slices.Repeat([]uint64{Prime - 1}, len(a)), f.Solve(b), name)
	}
	det, err := Det(t.Context(), grid(7).rows(), Effort{})
	require.NoError(t, err)
	assert.Equal(t, "19872369301840986112", det.String())
}

func TestLongSumsDoNotOverflow(t *testing.T) {
	const n = 3*wideTerms + 5
	a := slices.Repeat([]uint64{Prime - 1}, n)
	assert.EqualValues(t, n, scattered{make([]int32, n), a}.dot(a, Prime))
}

func TestFraction(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		steps := 4 + trial
		modulus := newRadix(Prime).power(steps)
		limit := modulus.BitLen()/2 - 2
		den := randomInt(random, limit-random.IntN(limit)*(trial%2))
		want := new(big.Rat).SetFrac(randomInt(random, limit-random.IntN(limit)*(trial/2%2)), den.Add(den.Abs(den), big.NewInt(1)))
		x := new(big.Int).ModInverse(want.Denom(), modulus)
		num, den := fraction(x.Mod(x.Mul(x, want.Num()), modulus), modulus, modulus.BitLen()/2)
		require.Equal(t, want.String(), num.String()+"/"+den.String())
	}
}

func TestRefusals(t *testing.T) {
	var row sparse.Row
	for j := range 1200 {
		row.Append(j, 1)
	}
	_, err := Det(t.Context(), slices.Repeat(sparse.Matrix{row}, maxCore+1), Effort{})
	require.ErrorIs(t, err, job.ErrTooLarge)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Det(ctx, grid(5).rows(), Effort{})
	require.ErrorIs(t, err, context.Canceled)
}

func TestLongAnswerIsForeseen(t *testing.T) {
	// Each unknown is a 60-bit fraction of the next.
	const n = 13_000
	a, b := make(Matrix, n), make([]*big.Int, n)
	for i := range a {
		a[i] = []Entry{{i, big.NewInt(1<<60 + 1)}, {(i + 1) % n, big.NewInt(-1)}}
	}
	s, err := NewSolver(t.Context(), a.rows(), Effort{})
	require.NoError(t, err)
	b[0] = big.NewInt(1)
	_, err = s.Solve(t.Context(), b)
	require.ErrorIs(t, err, ErrTooLarge)
	require.ErrorContains(t, err, "may have 13000 numbers")

	// The same bound does not stop a short answer.
	b = slices.Repeat(b[:1], n)
	x, err := s.Solve(t.Context(), b)
	require.NoError(t, err)
	requireSolves(t, a, x, b)

	// Nor is a short answer sought at the price of a large core.
	filled, ones := slices.Clone(a), make([]Entry, 1200)
	for j := range ones {
		ones[j] = Entry{n - len(ones) + j, b[0]}
	}
	for i := range shortCore + 1 {
		filled[i] = slices.Concat(a[i], ones)
	}
	_, err = NewSolver(t.Context(), filled.rows(), Effort{})
	require.ErrorContains(t, err, "may have 13000 numbers")

	// A single long column is no reason to refuse.
	for i := range a {
		a[i] = []Entry{{i, big.NewInt(1)}, {0, big.NewInt(1 << 60)}}
	}
	_, plan, err := foresee(t.Context(), a.rows().Merged(), Effort{})
	require.NoError(t, err)
	require.NoError(t, plan.refusal)
}

func BenchmarkDet(b *testing.B) {
	for _, n := range []int{30, 60, 120} {
		a := randomMatrix(rand.New(rand.NewPCG(1, 1)), n, 4*n, 7)
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				_, err := Det(b.Context(), a.rows(), Effort{})
				require.NoError(b, err)
			}
		})
	}
}

func BenchmarkSparse(b *testing.B) {
	a := grid(60)
	for b.Loop() {
		_, err := Det(b.Context(), a.rows(), Effort{})
		require.NoError(b, err)
	}
}

// weightedLaplacian has the given edges, and loses the row and column of the last state.
func weightedLaplacian(states int, edges func(add func(i, j int, weight *big.Int))) Matrix {
	a := make(Matrix, states-1)
	edges(func(i, j int, weight *big.Int) {
		if i < len(a) {
			if a[i] = append(a[i], Entry{i, weight}); j < len(a) {
				a[i] = append(a[i], Entry{j, new(big.Int).Neg(weight)})
			}
		}
	})
	return a
}

// boundOf is the lesser of the tight bound and the quick one, so it tests both.
func boundOf(t *testing.T, given Matrix) int {
	a := given.rows().Merged()
	o, err := sparse.NewOrder(t.Context(), a.Pattern(), maxCore)
	require.NoError(t, err)
	quick, err := detBits(t.Context(), o.Fill(a.Pattern()), a, false)
	require.NoError(t, err)
	tight, err := detBits(t.Context(), o.Fill(a.Pattern()), a, true)
	require.NoError(t, err)
	return min(quick, tight)
}

func TestLaplacianBoundHolds(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for trial := range 400 {
		n, longest := 2+random.IntN(16), []int{2, 60, 700, 1500}[trial%4] // the last are past a float64
		a := weightedLaplacian(n, func(add func(i, j int, weight *big.Int)) {
			for k := range n + random.IntN(2*n) {
				weight, to := randomInt(random, 1+random.IntN(longest)), random.IntN(n)
				if k < n && trial%5 > 0 {
					to = (k + 1) % n
				}
				add(k%n, to, weight.Abs(weight))
			}
		})
		want := bareiss(a)
		require.LessOrEqual(t, want.BitLen(), boundOf(t, a), "trial %d", trial)
		det, err := Det(t.Context(), a.rows(), Effort{})
		require.NoError(t, err)
		require.Equal(t, want.String(), det.String(), "trial %d", trial)
	}
}

func TestLongCycleNeedsOnePrime(t *testing.T) {
	const n = 50_000
	a := weightedLaplacian(n, func(add func(i, j int, weight *big.Int)) {
		for i := range n {
			add(i, (i+1)%n, big.NewInt(1))
			add((i+1)%n, i, big.NewInt(1))
		}
	})
	require.Less(t, boundOf(t, a), primeBits-2)
	det, err := Det(t.Context(), a.rows(), Effort{})
	require.NoError(t, err)
	assert.EqualValues(t, n, det.Int64())
}

func TestHoursAreRefusedUnlessForced(t *testing.T) {
	a, many := grid(30).rows(), Effort{Systems: 1e9}
	_, err := NewSolver(t.Context(), a, many)
	require.ErrorIs(t, err, job.ErrTooLarge)
	require.ErrorContains(t, err, "hours; Options.Force")

	var done []int64
	many.Force, many.Progress = true, func(units, total int64, _ string) {
		assert.Less(t, units, total)
		done = append(done, units)
	}
	_, err = NewSolver(t.Context(), a, many)
	require.NoError(t, err)
	assert.True(t, len(done) > 0 && slices.IsSorted(done))
}

func TestRemaindersCoverTheirRange(t *testing.T) {
	want := []int64{0, 1, -1, 31, -31, 17}
	r := NewRemainders(len(want))
	for _, p := range []modp.Field{3, 5, 7} {
		require.False(t, r.Determine(5))
		residues := make([]uint64, len(want))
		for i, x := range want {
			residues[i] = residue([]uint64{uint64(x)}, p)
		}
		r.Add(p, residues)
	}
	require.True(t, r.Determine(5))
	for i, x := range want {
		assert.Equal(t, x, r.Values[i].Int64())
	}
}

// BenchmarkForecast reports the time taken over the time foreseen.
func BenchmarkForecast(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	scattered := func(n, edges, bits int) Matrix {
		return weightedLaplacian(n, func(add func(i, j int, weight *big.Int)) {
			for k := range n * edges {
				weight, to := randomInt(random, bits), random.IntN(n)
				if k < n {
					to = (k + 1) % n
				}
				add(k%n, to, weight.SetBit(weight.Abs(weight), 0, 1))
			}
		})
	}
	for name, given := range map[string]Matrix{"grid": grid(70), "sparse": scattered(3000, 4, 4), "dense": scattered(600, 600, 4), "long": scattered(250, 500, 80)} {
		a, right := given.rows().Merged(), make([]*big.Int, len(given))
		right[0] = big.NewInt(1)
		o, plan, err := foresee(b.Context(), a, Effort{})
		require.NoError(b, err)
		run := func(job string, nanos float64, work func()) {
			b.Run(name+"/"+job, func(b *testing.B) {
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N)/nanos, "taken/foreseen")
			})
		}
		run("factor", plan.factorNanos, func() { _, err = factor(plan.meter(b.Context(), 0), o, a, Prime) })
		run("solve", plan.totalNanos, func() { _, err = Solve(b.Context(), a, right, Effort{}) })
		d := determinant{a: a, fill: o.Fill(a.Pattern())}
		batch, some := NewBatch(d.fill, false), slices.Repeat([]modp.Field{1<<31 - 1}, modp.Width)
		nanos, _ := BatchNanos(o)
		run("batch", nanos, func() { err = d.residues(b.Context(), batch, some, make([]uint64, modp.Width)) })
		require.NoError(b, err)
	}
}

func TestSymmetricDeterminants(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	for trial := range 60 {
		n := 1 + random.IntN(30)
		a := randomMatrix(random, n, []int{1, n}[trial%2], []int{3, 70}[trial/2%2])
		if trial%3 > 0 {
			for i, row := range slices.Clone(a) {
				for _, e := range row {
					a[e.Col] = append(a[e.Col], Entry{i, e.Value})
				}
			}
		}
		for i := range a { // so that a batch has pivots
			a[i] = append(a[i], Entry{i, big.NewInt(101)})
		}
		want := bareiss(a)
		det, err := Det(t.Context(), a.rows(), Effort{})
		require.NoError(t, err)
		require.Equal(t, want.String(), det.String())

		d, plan, err := newDeterminant(t.Context(), a.rows())
		require.NoError(t, err)
		require.True(t, d.symmetric || trial%3 == 0)
		require.NoError(t, d.findDivisor(t.Context(), plan))
		rest, remainder := new(big.Int).QuoRem(want, d.divisor, new(big.Int))
		require.Zero(t, remainder.Sign())
		require.Less(t, rest.BitLen(), 40, "the divisor is most of the determinant")
	}
}
