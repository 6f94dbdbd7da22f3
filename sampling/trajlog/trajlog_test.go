package trajlog_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/sampling"
	"github.com/polycheck/polycheck/sampling/trajlog"
)

func Example() {
	log := "id,time,state\nann,0,sun\nbob,0,rain\nann,1,rain\nbob,1,rain\n"
	r, _ := trajlog.Open(context.Background(), strings.NewReader(log), trajlog.Options{States: []string{"rain", "sun"}})
	for row, err := r.Next(); err == nil; row, err = r.Next() {
		fmt.Println(row)
	}
	// Output:
	// [1 0]
	// [0 0]
}

// read gives a nil row for a break.
func read(ctx context.Context, log string, opts trajlog.Options) (rows [][]int, notes string, err error) {
	r, err := trajlog.Open(ctx, strings.NewReader(log), opts)
	if err != nil {
		return nil, "", err
	}
	for {
		row, err := r.Next()
		if errors.Is(err, io.EOF) {
			return rows, strings.Join(r.Notes(), "\n"), nil
		} else if err != nil && !errors.Is(err, sampling.ErrBreak) {
			return rows, strings.Join(r.Notes(), "\n"), err
		}
		rows = append(rows, slices.Clone(row))
	}
}

func states(names string) trajlog.Options { return trajlog.Options{States: strings.Split(names, ",")} }

func TestEveryLayoutGivesTheSameRows(t *testing.T) {
	want := [][]int{{0, 0}, {1, 0}, {2, 1}}
	for name, c := range map[string]struct{ states, log string }{
		"bare":             {"a,b,c", "a,a\nb,a\nc,b\n"},
		"no last break":    {"a,b,c", "a,a\nb,a\nc,b"},
		"old Mac":          {"a,b,c", "a,a\rb,a\rc,b\r"},
		"a long preface":   {"a,b,c", strings.Repeat("% remark\n,\n", 99) + "a,a\nb,a\nc,b\n"},
		"a dead column":    {"a,b,c", "x,y,z\na,,a\nb,NA,a\nc,,b\n"},
		"header":           {"a,b,c", "X1,X2\na,a\nb,a\nc,b\n"},
		"excel":            {"a,b,c", "\ufeffMy log;\r\n;\r\nX1;X2\r\na;a\r\nb;a\r\nc;b\r\n;\r\n"},
		"spaces":           {"a,b,c", "# two copies\n  a  a \n b  a\n c  b\n"},
		"trailing commas":  {"a,b,c", "a,a,\nb,a,\nc,b,\n"},
		"names":            {"no rain,rain,hail", "no rain\tno rain\nrain\tno rain\nhail\train\n"},
		"time":             {"1,2,3", "t,X1,X2\n0.1,1,1\n0.2,2,1\n,,\n0.30000000000000004,3,2\n"},
		"dates":            {"1,2,3", "X1,date,X2\n1,2024-02-28,1\n2,2024-02-29,1\n3,2024-03-01,2\n"},
		"pandas":           {"1,2,3", ",0,1\n0,1,1\n1,2,1\n2,3,2\n"},
		"pandas no index":  {"0,1,2", "0,1\n0,0\n1,0\n2,1\n"},
		"write.csv":        {"1,2,3", "\"\",\"V1\",\"V2\"\n\"1\",1,1\n\"2\",2,1\n\"3\",3,2\n"},
		"write.table":      {"1,2,3", "\"V1\" \"V2\"\n\"1\" 1 1\n\"2\" 2 1\n\"3\" 3 2\n"},
		"savetxt":          {"1,2,3", "1.0e+00 1.0e+00\n2.0e+00 1.0e+00\n3.0e+00 2.0e+00\n"},
		"months":           {"a,b,c", "date,X1,X2\n2024-01-01,a,a\n2024-02-01,b,a\n2024-03-01,c,b\n"},
		"month ends":       {"a,b,c", "date,X1,X2\n2023-12-31,a,a\n2024-01-31,b,a\n2024-02-29,c,b\n"},
		"periods":          {"a,b,c", "month,X1,X2\n2024-01,a,a\n2024-02,b,a\n2024-03,c,b\n"},
		"pivot":            {"1,2,3", "time,1,2\n0,1,1\n1,2,1\n2,3,2\n"},
		"letters":          {"A,B,C", "A,B\nA,A\nB,A\nC,B\n"},
		"a state named t":  {"a,c,t", "id,t,state\nx,0,a\ny,0,a\nx,1,c\ny,1,a\nx,2,t\ny,2,c\n"},
		"long, no header":  {"1,2,3", "1,0,1\n2,0,1\n1,1,2\n2,1,1\n1,2,3\n2,2,2\n"},
		"by id, no header": {"a,b,c", "x,0,a\nx,1,b\nx,2,c\ny,0,a\ny,1,a\ny,2,b\n"},
		"long by time":     {"a,b,c", "id,time,state\nx,5,a\ny,5,a\ny,6,a\nx,6,b\nx,7,c\ny,7,b\n"},
		"long by id":       {"a,b,c", "ID,Time,State\nx,0,a\nx,1,b\nx,2,c\ny,0,a\ny,1,a\ny,2,b\n"},
		"long backwards":   {"a,b,c", ",state,t,note,id\n1,c,2,,x\n2,b,2,,y\n3,b,1,,x\n4,a,1,,y\n5,a,0,,x\n6,a,0,,y\n"},
	} {
		rows, _, err := read(t.Context(), c.log, states(c.states))
		require.NoError(t, err, name)
		assert.Empty(t, cmp.Diff(want, rows), name)
	}
}

func TestTheHeaderOfOneTrajectoryIsNotAStep(t *testing.T) {
	for name, c := range map[string]struct{ states, log string }{
		"pandas":          {"0,1,2", ",0\n0,2\n1,1\n2,0\n"},
		"pandas no index": {"0,1,2", "0\n2\n1\n0\n"},
		"write.csv":       {"1,2,3", "\"\",\"x\"\n\"1\",3\n\"2\",2\n\"3\",1\n"},
		"write.table":     {"a,b,c", "\"x\"\n\"1\" \"c\"\n\"2\" \"b\"\n\"3\" \"a\"\n"},
	} {
		rows, _, err := read(t.Context(), c.log, states(c.states))
		require.NoError(t, err, name)
		assert.Equal(t, [][]int{{2}, {1}, {0}}, rows, name)
	}
}

func TestALongLogWithNoHeader(t *testing.T) {
	var inOrder, swapped strings.Builder
	for now := 1; now <= 20; now++ {
		for id := 1; id <= 3; id++ {
			fmt.Fprintf(&inOrder, "%d,%d,%d\n", id, now, 1+id*now%3)
			fmt.Fprintf(&swapped, "%d,%d,%d\n", now, id, 1+id*now%3)
		}
	}
	// Its first nine lines would pass for three trajectories.
	opts := states("1,2,3")
	want, notes, err := read(t.Context(), inOrder.String(), opts)
	require.NoError(t, err)
	assert.Len(t, want, 20)
	assert.Equal(t, []int{1, 2, 0}, want[0])
	assert.Contains(t, notes, "read as id, time, state")

	_, _, err = read(t.Context(), swapped.String(), opts)
	require.ErrorContains(t, err, `Options.Columns="1,2,3"`)
	opts.Columns = []string{"2", "1", "3"}
	rows, _, err := read(t.Context(), swapped.String(), opts)
	require.NoError(t, err)
	assert.Equal(t, want, rows)
}

func TestALogEndsWithItsShortestTrajectory(t *testing.T) {
	for log, note := range map[string]string{
		"1,1\n2,1\n1,\n2,\n":        "ends before line 3",
		"1,1\n2,1\n1":               "may be cut short",
		"1,1\n2,1\n2,1":             "may be cut short",
		"1,1\n2,1\n1,2":             "may be cut short",
		"1,1\n2,1\n2,NA\n":          "ends before line 3",
		"t,x,y\n9,1,1\n10,2,1\n11,": "",
		"id,t,state\nx,0,1\ny,0,1\nx,1,2\ny,1,1\nx,2,1\n":        `ends before line 6`,
		"id,t,state\nx,0,1\nx,1,2\nx,2,1\nx,3,1\ny,0,1\ny,1,1\n": `ends before line 4`,
		"id,t,state\nx,0,1\ny,0,1\nx,1,2\ny,1,1\nx,":             "may be cut short",
	} {
		rows, notes, err := read(t.Context(), log, states("1,2,12"))
		require.NoError(t, err, log)
		assert.Equal(t, [][]int{{0, 0}, {1, 0}}, rows, log)
		assert.Contains(t, notes, note, log)
	}
	_, notes, err := read(t.Context(), "1,1\n2,1\n####,1\n2,2\n", states("1,2"))
	require.ErrorContains(t, err, "missing within")
	assert.NotContains(t, notes, "ends before", "it went on")
}

func TestABreakComesBetweenRowsThatAreNotOneStepApart(t *testing.T) {
	for name, log := range map[string]string{
		"blank line":       "a,a\nb,a\n\nb,b\na,b\n",
		"empty row":        "a,a\r\nb,a\r\n,\r\nb,b\r\na,b\r\n",
		"comment":          "a a\nb a\n# run 2\nb b\na b\n",
		"rule":             "a,a\nb,a\n####\nb,b\na,b\n",
		"repeated header":  "x,y\na,a\nb,a\nx,y\nb,b\na,b\n",
		"logs end to end":  "time,x,y\n0,a,a\n1,b,a\ntime,x,y\n0,b,b\n1,a,b\n",
		"times start over": "time,x,y\n0,a,a\n1,b,a\n\n0,b,b\n1,a,b\n",
		"gap":              "Time (s),x,y\n0,a,a\n0.5,b,a\n2,b,b\n2.5,a,b\n",
		"a month left out": "t,x,y\n2024-01,a,a\n2024-02,b,a\n2024-04,b,b\n2024-05,a,b\n",
		"filtered frame":   ",0,1\n0,a,a\n1,b,a\n7,b,b\n8,a,b\n",
		"one id's gap":     "id,t,state\nx,0,a\ny,0,a\nx,1,b\ny,1,a\nx,2,a\nx,3,b\ny,3,b\nx,4,a\ny,4,b\n",
		"long, end to end": "id,t,state\nx,0,a\ny,0,a\nx,1,b\ny,1,a\n\nx,0,b\ny,0,b\nx,1,a\ny,1,b\n",
		"cut at ####":      "a,a\nb,a\n####,a\nb,b\na,b\n",
		"cut at #SPILL!":   "a,a\nb,a\n#SPILL!,#SPILL!\nb,b\na,b\n",
		"cut at NA":        "NA,a\na,a\nb,a\na,NA\nb,b\na,b\n",
	} {
		opts := states("a,b")
		if strings.HasPrefix(name, "cut") {
			_, _, err := read(t.Context(), log, opts)
			require.ErrorIs(t, err, trajlog.ErrMissing, name)
			opts.CutAtMissing = true
		}
		rows, notes, err := read(t.Context(), log, opts)
		require.NoError(t, err, name)
		assert.Equal(t, [][]int{{0, 0}, {1, 0}, nil, {1, 1}, {0, 1}}, rows, name)
		assert.Contains(t, notes, "the first", name)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const long = "id,time,state\nx,0,a\ny,0,a\nx,1,b\ny,1,a\n"
	var inOrder strings.Builder
	for now := range 50 {
		fmt.Fprintf(&inOrder, "%d,a\n", 2*now)
	}
	for _, c := range []struct {
		log  string
		kind error
		text string
	}{
		{"a,z\na,a\n", trajlog.ErrUnknownState, `line 1, column 2: unknown state "z": Options.States gives a, b`},
		{"X,Y\na,a\n\nz,z\n", trajlog.ErrUnknownState, "line 4, column 1"},
		{"a,a\na,a\na,a,b\n", trajlog.ErrMalformed, "line 3, column 3"},
		{"a a\na\na b\n", trajlog.ErrMalformed, "line 2"},
		{"a,a\n\"a,a\nb,b\n", trajlog.ErrMalformed, "line 2"},
		{"a,a\nb,a\na,a\n\xff,a\n", trajlog.ErrMalformed, "line 4"},
		{"a,a\na,\na,b\n", trajlog.ErrMissing, "line 2, column 2"},
		{"a\n\"\"\nb\n", trajlog.ErrMissing, "line 2"},
		{"t,x\n0,a\n1,a\n0,b\n", trajlog.ErrUneven, "line 4"},
		{"t,x\n0,a\nNaN,a\n", trajlog.ErrUneven, "line 3, column 1"},
		{"t,x\n" + inOrder.String() + "99,a\n", trajlog.ErrUneven, "line 52"},
		{"t,x\n" + inOrder.String() + "3,a\n", trajlog.ErrUneven, "line 52"},
		{long + "y,1,b\n", trajlog.ErrUneven, "line 6"},
		{long + "z,2,a\n", trajlog.ErrUneven, `"z" is missing`},
		{"id,t,state\nx,0,a\nx,1,a\ny,1,a\n", trajlog.ErrUneven, `"y" is missing`},
		{"id,when,state\nx,0,a\n", trajlog.ErrAmbiguous, "Options.Columns"},
		{"id,state\nx,a\nx,b\n", trajlog.ErrAmbiguous, "Options.Columns"},
		{"0h,1h,2h\na,a,b\nb,b,a\n", trajlog.ErrAmbiguous, "along the rows"},
		{"session,x,y\n1,a,b\n1,b,a\n", trajlog.ErrAmbiguous, `"session", tells`},
		{"t1,t2,t3\na,a,b\nb,b,a\n", trajlog.ErrAmbiguous, "along the rows"},
		{"2001,2002\na,a\nb,b\n", trajlog.ErrAmbiguous, "along the rows"},
		{"Jan,Feb\na,a\nb,b\n", trajlog.ErrAmbiguous, "along the rows"},
		{"id,x,y\n1,a,a\n2,b,b\n", trajlog.ErrAmbiguous, "along the rows"},
		{"patient,before,after\n1,a,a\n2,b,b\n", trajlog.ErrAmbiguous, "may be a subject"},
		{strings.Repeat("a,", 40) + "a\n", trajlog.ErrAmbiguous, "along the rows"},
		{strings.Repeat("a,a\n", 50) + strings.Repeat("a", 2*trajlog.MaxLine), trajlog.ErrTooLarge, "line 51"},
	} {
		_, _, err := read(t.Context(), c.log, states("a,b"))
		assert.ErrorIs(t, err, c.kind, "%.60q", c.log)
		assert.ErrorContains(t, err, c.text, "%.60q", c.log)
	}
	_, _, err := read(t.Context(), "a\n", states("a,b,a"))
	assert.ErrorContains(t, err, "given twice")
}

func TestOptionsOfALongLog(t *testing.T) {
	opts := trajlog.Options{States: []string{"a", "b"}, Columns: []string{"who", "when", "what"}, OneCopy: true}
	log := []byte("what,who,when\n")
	for k := range 200 {
		log = fmt.Appendf(log, "%c,%d,%d\n", 'a'+k%2, k/100, k%100)
	}
	rows, _, err := read(t.Context(), string(log), opts)
	require.NoError(t, err)
	assert.Equal(t, slices.Repeat([][]int{{0}, {1}}, 50), rows)
}

func TestARowComesBeforeTheNextIsWritten(t *testing.T) {
	source, pipe := io.Pipe()
	const times = 30
	go func() {
		_, _ = io.WriteString(pipe, "id,time,state\n")
		for now := range times {
			fmt.Fprintf(pipe, "x,%d,a\ny,%[1]d,b\n", now)
		}
	}()
	r, err := trajlog.Open(t.Context(), source, states("a,b"))
	require.NoError(t, err)
	for range times {
		row, err := r.Next()
		require.NoError(t, err)
		assert.Equal(t, []int{0, 1}, row)
	}
}

func TestMemoryDoesNotGrowOnALogInOrder(t *testing.T) {
	const times = 200_000
	source, pipe := io.Pipe()
	go func() {
		chunk := []byte("id,time,state\n")
		for now := range times {
			if chunk = fmt.Appendf(chunk, "x,%d,a\ny,%[1]d,b\n", now); now%1000 == 999 {
				_, _ = pipe.Write(chunk)
				chunk = chunk[:0]
			}
		}
	}()
	r, err := trajlog.Open(t.Context(), source, states("a,b"))
	require.NoError(t, err)
	var heap [2]runtime.MemStats
	for half := range heap {
		for range times / 2 {
			if _, err := r.Next(); err != nil {
				t.Fatal(err)
			}
		}
		runtime.GC()
		runtime.ReadMemStats(&heap[half])
	}
	assert.Less(t, heap[1].HeapAlloc, heap[0].HeapAlloc+times/2, "under a byte a row")
	runtime.KeepAlive(r)
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a,b\nb,a\n", "id,time,state\nx,0,a\nx,1,b\ny,0,a\ny,1", ",0,1\n0,a,b\n", "t;x\n2024-01-01;a\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, log string) {
		rows, _, _ := read(t.Context(), log, states("a,b,1"))
		for _, row := range slices.DeleteFunc(rows, func(row []int) bool { return row == nil }) {
			require.Len(t, row, len(rows[0]))
			require.True(t, slices.Min(row) >= 0 && slices.Max(row) < 3)
		}
	})
}

// BenchmarkWatch3 reads a million rows of three copies into the default sampler.
func BenchmarkWatch3(b *testing.B) {
	names, r := []string{"rain", "nice", "snow"}, rand.New(rand.NewPCG(1, 1))
	var log []byte
	for range 1_000_000 {
		log = fmt.Appendf(log, "%s,%s,%s\n", names[r.IntN(3)], names[r.IntN(3)], names[r.IntN(3)])
	}
	for b.Loop() {
		reader, err := trajlog.Open(b.Context(), bytes.NewReader(log), trajlog.Options{States: names})
		require.NoError(b, err)
		for _, err := range sampling.Algorithms()[0].Watch(reader, sampling.Watch{Seed: 1}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}

// Past its first rows, a log is read a block at a time wherever it is plain.
func TestLongLogsKeepEveryRowAndBreak(t *testing.T) {
	names, r := []string{"a", "rain", "thunderstorm", "a name of over sixteen bytes"}, rand.New(rand.NewPCG(2, 2))
	for _, form := range []struct{ header, row, cut string }{
		{"", "%[2]s,%[3]s\n", "\n"},
		{"x,y\r\n", "%[2]s,%[3]s\r\n", "x,y\r\n"},
		{"time,copy1,copy2\n", "%d,%s,%s\n", ""},
		{"x\tt\ty\n", "%[2]q\t%[1]d\t%[3]s\n", ""},
	} {
		var want [][]int
		log := []byte(form.header)
		for now := range 5000 {
			row := []int{r.IntN(4), r.IntN(4)}
			if now%701 == 700 {
				want, log = append(want, nil), append(log, form.cut...)
			} else {
				want, log = append(want, row), fmt.Appendf(log, form.row, now, names[row[0]], names[row[1]])
			}
		}
		rows, _, err := read(t.Context(), string(log), trajlog.Options{States: names})
		require.NoError(t, err, form.row)
		assert.Equal(t, want, rows, form.row)
		_, _, err = read(t.Context(), string(fmt.Appendf(log, form.row, 5000, "a", "fog")), trajlog.Options{States: names})
		assert.ErrorContains(t, err, fmt.Sprintf("line %d,", 1+bytes.Count(log, []byte("\n"))), form.row)
	}
}

// Watch is the safe way to draw from a log. Here it sees that the copies are one.
func Example_watch() {
	log := strings.Repeat("sun,sun\nsun,sun\nrain,rain\nsun,sun\nrain,rain\nrain,rain\nrain,rain\n", 20)
	r, _ := trajlog.Open(context.Background(), strings.NewReader(log), trajlog.Options{States: []string{"rain", "sun"}})
	algorithm, _ := sampling.Lookup(sampling.Default)
	for sample, err := range algorithm.Watch(r, sampling.Watch{Seed: 1}) {
		if err != nil {
			fmt.Println(errors.Is(err, sampling.ErrDependent))
			break
		}
		fmt.Println(r.States()[sample.State])
	}
	// Output: true
}
