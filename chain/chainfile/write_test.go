package chainfile_test

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/poly"
)

var awkwardNames = strings.Split(`a·A·sun·Sun·sun.·1·2·0·10·-1·0.5·1/2·NA·null·Total·All·Sum·from·to·weight·state·time·id·V1·V2·From a·To a·next·`+
	`#1·# 2·%·//·=1+1·-2+3·+1+1·@SUM(A1)·'=x·+·-·->·a,b·a;b·a | b·x & y \\·"·5"·"q"·\·\n·a\·{·{'w': 1}·[1,]·[0,5)·(0, 1)·a:·é·雨·digraph·node·<b>·k-1·1-p·sep=;`, "·")

func randomReading(t *testing.T, random *rand.Rand) *chainfile.Reading {
	n, rates, formulas := 1+random.IntN(5), random.IntN(2) == 0, random.IntN(3) == 0
	if rates {
		n++
	}
	weights := []string{"1/3", "1/8", "1/7", "0.001", "1e-45", "1/30", "1/30+1e-30", "0.125"}
	if rates {
		weights = append(weights, "1", "1.234", "1000000", "22/7")
	}
	states, rows := make([]string, n), make([][]chainfile.Edge, n)
	for i, k := range random.Perm(len(awkwardNames))[:n] {
		states[i] = awkwardNames[k]
		rest := poly.Int(1)
		for k := range random.IntN(3) + max(0, 1-i) {
			text := weights[random.IntN(len(weights))]
			if formulas && (i == 0 || k == 0) {
				text = []string{"p", "k-1/5", "2*a*b^2", "e1", "1-λ"}[random.IntN(5)]
			}
			weight, err := poly.Parse(t.Context(), text)
			require.NoError(t, err)
			rows[i], rest = append(rows[i], chainfile.Edge{To: (i + 1 + random.IntN(max(1, n-1))) % n, Weight: weight}), rest.Sub(weight)
		}
		rows[i] = append(rows[i], chainfile.Edge{To: i, Weight: rest})
	}
	r := &chainfile.Reading{As: map[bool]string{true: chainfile.Rates, false: chainfile.Probabilities}[rates]}
	var err error
	r.Symbolic, err = chain.NewSymbolic(states, rows, rates)
	require.NoError(t, err)
	if len(r.Symbolic.Vars()) == 0 {
		r.Numeric, err = r.Symbolic.Set(nil)
		require.NoError(t, err)
	}
	return r
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		r := randomReading(t, random)
		for _, ending := range []string{".csv", ".edges", ".mtx", ".dot"} {
			var saved bytes.Buffer
			err := r.Write(t.Context(), &saved, ending)
			if ending == ".mtx" && r.Numeric == nil {
				require.ErrorContains(t, err, "only numbers")
				continue
			}
			if !assert.NoError(t, err, "%s: %s", ending, show(r)) {
				continue
			}
			back, err := read(saved.String(), options{Name: "saved" + ending})
			require.NoError(t, err, saved.String())
			require.Equal(t, show(r), show(back), saved.String())
			if ending == ".csv" {
				checkNoFormulas(t, &saved)
			}
		}
	}
}

func checkNoFormulas(t *testing.T, saved *bytes.Buffer) {
	rows, err := csv.NewReader(saved).ReadAll()
	require.NoError(t, err)
	for _, row := range rows {
		for _, cell := range row {
			if strings.ContainsAny(cell[:1], "=@+-") {
				require.Regexp(t, `^[-+][\d.]*$`, cell)
			}
		}
	}
}

func TestWriteRefusesWhatWouldNotReadBack(t *testing.T) {
	c, err := chain.NewRates([]string{"1", "1.0"}, make([][]chain.Edge, 2))
	require.NoError(t, err)
	var saved bytes.Buffer
	require.ErrorContains(t, (&chainfile.Reading{Numeric: c, As: chainfile.Rates}).Write(t.Context(), &saved, "edges"), "would not read back")
	assert.Zero(t, saved.Len())
}

func TestWriteStopsAtTheLimitOfAFile(t *testing.T) {
	names, rows := make([]string, 40), make([]chain.Counts, 40)
	for i := range names {
		names[i] = strings.Repeat("s", 30_000+i)
		for j := range names {
			rows[i].Add(j, 1)
		}
	}
	c, err := chain.FromCounts(names, rows, false)
	require.NoError(t, err)
	var saved bytes.Buffer
	require.ErrorContains(t, (&chainfile.Reading{Numeric: c}).Write(t.Context(), &saved, "edges"), "would pass the limit")
	assert.Zero(t, saved.Len())
}
