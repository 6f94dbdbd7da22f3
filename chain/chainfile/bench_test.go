package chainfile_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain/chainfile"
)

func benchmark(b *testing.B, text string, opt options) {
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, err := read(text, opt)
		require.NoError(b, err)
	}
}

func denseTable(n int, cell func(count, sum int) string) string {
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for range n {
		counts, cells, sum := make([]int, n), make([]string, n), 0
		for j := range counts {
			counts[j] = 1 + random.IntN(100)
			sum += counts[j]
		}
		for j, count := range counts {
			cells[j] = cell(count, sum)
		}
		fmt.Fprintln(&text, strings.Join(cells, ","))
	}
	return text.String()
}

func BenchmarkCounts500(b *testing.B) {
	benchmark(b, denseTable(500, func(count, _ int) string { return fmt.Sprint(count) }), asCounts)
}

func BenchmarkFloats500(b *testing.B) {
	benchmark(b, denseTable(500, func(count, sum int) string { return fmt.Sprintf("%.18e", float64(count)/float64(sum)) }), none)
}

func edgeList(n, reach int) string {
	var text strings.Builder
	text.WriteString("from,to,weight\n")
	for i := range n {
		for j := max(0, i-reach); j <= min(i+reach, n-1); j++ {
			fmt.Fprintf(&text, "%d,%d,%d\n", i, j, 1+(i+7*j)%99)
		}
	}
	return text.String()
}

func BenchmarkBirthAndDeath20000(b *testing.B) { benchmark(b, edgeList(20000, 1), asCounts) }

func BenchmarkUnweighted500(b *testing.B) {
	text := edgeList(500, 150)
	for b.Loop() {
		f, err := chainfile.Read(b.Context(), strings.NewReader(text), none)
		require.NoError(b, err)
		f.Unweighted()
	}
}
