package chainfile_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain/chainfile"
)

// fuzz checks that any text, under any options, is refused or makes a sound graph.
func fuzz(f *testing.F, format string, seeds ...[]example) {
	kinds := append(chainfile.Kinds(), "")
	for _, e := range slices.Concat(seeds...) {
		if len(e.text) < 1000 {
			f.Add(e.text, strings.Join(e.opt.Columns, ","), uint8(slices.Index(kinds, e.opt.As)))
		}
	}
	f.Fuzz(func(t *testing.T, text, columns string, choice uint8) {
		opt := options{Format: format, As: kinds[int(choice&15)%len(kinds)], Transpose: choice&16 != 0, ByPosition: choice&32 != 0}
		if columns != "" {
			opt.Columns = strings.Split(columns, ",")
		}
		checkSound(t, text, opt)
	})
}

func checkSound(t *testing.T, text string, opt options) {
	file, err := chainfile.Read(t.Context(), strings.NewReader(text), opt)
	if err != nil {
		require.NotContains(t, strings.ReplaceAll(err.Error(), text, ""), "%!(")
		return
	}
	states := slices.Sorted(slices.Values(file.States))
	require.Len(t, slices.Compact(states), len(file.States))
	require.NotEmpty(t, states[0])
	for _, e := range file.Edges() {
		require.True(t, 0 <= min(e.From, e.To) && max(e.From, e.To) < len(states))
		x, isNumber := e.Weight.Constant()
		require.False(t, e.From != e.To && isNumber && x.Sign() < 0)
	}
	if len(states) < 1000 {
		if reading, err := file.Chain(t.Context()); err == nil {
			require.NotEqual(t, reading.Numeric == nil, reading.Symbolic == nil)
			require.Contains(t, chainfile.Kinds(), reading.As)
		}
	}
}

// Every example, cut off anywhere, is still refused or sound.
func TestEveryPrefix(t *testing.T) {
	for _, e := range slices.Concat(savedTables, symbolicTables, edgeLists, sequences, jsonFiles, marketFiles, prismFiles, dotFiles) {
		for end := range min(len(e.text), 150) {
			checkSound(t, e.text[:end], e.opt)
		}
	}
}

func FuzzTable(f *testing.F)        { fuzz(f, "", savedTables, symbolicTables, damagedTables, sums) }
func FuzzEdges(f *testing.F)        { fuzz(f, "edges", edgeLists) }
func FuzzSequence(f *testing.F)     { fuzz(f, "", sequences) }
func FuzzJSON(f *testing.F)         { fuzz(f, "json", jsonFiles) }
func FuzzMatrixMarket(f *testing.F) { fuzz(f, "mtx", marketFiles) }
func FuzzPRISM(f *testing.F)        { fuzz(f, "tra", prismFiles) }
func FuzzDOT(f *testing.F)          { fuzz(f, "dot", dotFiles) }

// A sample is a random chain in twentieths, and a random way of writing it.
type sample struct {
	twentieths [][]int
	lines      []string // of the table alone
	title      string
	opt        options
}

func randomSample(random *rand.Rand) sample {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	n := 2 + random.IntN(4)
	s := sample{title: pick("", "", "Weather\n", "A chain for the exam\n\n", "# saved today\n")}
	separator, notation := pick(",", ";", "\t", " ", ", "), pick("%g", "%.2f", "%e", "fraction", "percent", "count")
	labels := strings.Fields(pick("a b c d e", "sun fog rain hail snow", "0 1 2 3 4", "1 2 3 4 5", "AAA AA+ A- B-B 2+"))[:n]
	zero, comma := "0", separator[0] != ',' && random.IntN(2) == 0
	if separator != " " && random.IntN(3) == 0 {
		zero = ""
	}
	if notation == "count" {
		s.opt.As = chainfile.Counts
	}
	top, side := random.IntN(2) == 0, random.IntN(2) == 0
	order := random.Perm(n)
	if !top || !side {
		slices.Sort(order)
	}
	var header []string
	if side {
		header = append(header, pick("", "state", "Weather"))
	}
	for _, j := range order {
		header = append(header, labels[j])
	}
	if top {
		s.lines = append(s.lines, strings.Join(header, separator))
	}
	for i := range n {
		row := make([]int, n)
		for left := 20; left > 0; {
			part := 1 + random.IntN(left)
			row[random.IntN(n)] += part
			left -= part
		}
		s.twentieths = append(s.twentieths, row)
		var cells []string
		if side {
			cells = append(cells, labels[i])
		}
		for _, j := range order {
			cell := map[string]string{"fraction": fmt.Sprint(row[j], "/20"), "percent": fmt.Sprint(5*row[j], "%"), "count": fmt.Sprint(row[j])}[notation]
			if cell == "" {
				cell = fmt.Sprintf(notation, float64(row[j])/20)
			}
			if comma {
				cell = swap(cell, ".", ",")
			}
			if row[j] == 0 {
				cell = zero
			}
			cells = append(cells, cell)
		}
		s.lines = append(s.lines, strings.Join(cells, separator))
	}
	return s
}

func (s sample) isReadBy(reading *chainfile.Reading) bool {
	if reading.Numeric == nil || reading.Numeric.N() != len(s.twentieths) {
		return false
	}
	for i, row := range s.twentieths {
		for j, x := range row {
			if reading.Numeric.At(i, j).Cmp(big.NewRat(int64(x), 20)) != 0 {
				return false
			}
		}
	}
	return true
}

// entersBothEnds reports whether the rows but the last fill the first and last
// columns. If not, they can be a sound table beside a blank column.
func (s sample) entersBothEnds() bool {
	rows := s.twentieths[:len(s.twentieths)-1]
	return len(rows) > 1 && slices.ContainsFunc(rows, func(row []int) bool { return row[0] > 0 }) &&
		slices.ContainsFunc(rows, func(row []int) bool { return row[len(rows)] > 0 })
}

// However a table is written it is never misread, and seldom refused as ambiguous.
func TestRandomTables(t *testing.T) {
	const trials = 2000
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		s := randomSample(random)
		text := s.title + strings.Join(s.lines, "\n") + "\n"
		reading, err := read(text, s.opt)
		if err != nil {
			refused++
			t.Logf("refused %q: %v", text, err)
		} else if !s.isReadBy(reading) {
			t.Errorf("misread %q as %s", text, show(reading))
		}
	}
	assert.Less(t, refused, trials/50)
}

// A table of probabilities that has lost its last row is never a chain.
func TestRandomTablesCutOff(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		s := randomSample(random)
		text := s.title + strings.Join(s.lines[:len(s.lines)-1], "\n") + "\n"
		if reading, err := read(text, s.opt); err == nil && s.opt.As == "" && s.entersBothEnds() {
			t.Errorf("read %q as %s", text, show(reading))
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := chainfile.Read(ctx, strings.NewReader(bare), none)
	assert.ErrorIs(t, err, context.Canceled)
}
