package series_test

import (
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/series"
)

type options = series.Options

var (
	byRows    = options{Sequences: "rows"}
	byColumns = options{Sequences: "columns"}
)

// tally counts the transitions of sequences written as "a b a|b b".
func tally(sequences string) map[string]int64 {
	counts := map[string]int64{}
	for sequence := range strings.SplitSeq(sequences, "|") {
		states := strings.Fields(sequence)
		for k := 1; k < len(states); k++ {
			counts[strings.ReplaceAll(states[k-1]+" to "+states[k], "_", " ")]++
		}
	}
	return counts
}

func counted(t *testing.T, text io.Reader, opt options) (map[string]int64, error) {
	c, err := series.Count(t.Context(), text, opt, 1000)
	if err != nil {
		return nil, err
	}
	counts, used := map[string]int64{}, map[string]bool{}
	for _, s := range c.Steps {
		counts[c.States[s.From]+" to "+c.States[s.To]] = s.Count
		used[c.States[s.From]], used[c.States[s.To]] = true, true
	}
	assert.ElementsMatch(t, c.States, slices.Collect(maps.Keys(used)), "a state with no transition")
	return counts, nil
}

const two = "a a b|b b a"

var long = strings.Repeat("0 1 1 ", 10)

var read = []struct {
	name, text string
	opt        options
	want       string
}{
	{"paths", "ad > mail > ad\nPaid Search > ad\n", options{}, "ad mail ad|Paid_Search ad"},
	{"tight paths", "a>a>b\nb>b>a\n", options{}, two},
	{"arrows", "A- -> A -> A-\nA→A\n", options{}, "A- A A-|A A"},
	{"double arrows", "a => a => b\nb => b => a", options{}, two},
	{"any sign", "a ⇒ a ⇒ b\nb ⇒ b ⇒ a\n", options{}, two},
	{"spaced hyphens", "a - a - b\nb - b - a\n", options{}, two},
	{"no-break spaces", "a\u00a0a\u00a0b\n", options{}, "a a b"},
	{"wrapped early", "['a' 'a'\n 'b']\n", options{}, "a a b"},
	{"ids that could be states", "pid,y1,y2\n1,1,2\n2,2,2\n", byRows, "1 2|2 2"},
	{"remarks beside copies", "time,copy1,copy2,note\n1,a,b,x\n2,a,b,\n3,b,a,y\n", options{}, two},
	{"bars", "a | a | b\nb | b | a\n", options{}, two},
	{"ranges", ">50\n<=50\n>50\n", options{}, ">50 <=50 >50"},
	{"hyphens", "a-a-b\nb-b-a\n", byRows, two},
	{"hyphenated names", "part-time\nfull-time\npart-time\n", options{}, "part-time full-time part-time"},
	{"two words", "Low risk\nHigh risk\nLow risk\n", options{}, "Low_risk High_risk Low_risk"},
	{"wrapped by NumPy", "[" + long + "\n " + long + "\n 0]\n", options{}, long + long + "0"},
	{"wrapped rows", "[[" + long + "\n 0]\n [1 0]]\n", options{}, long + "0|1 0"},
	{"repr", "array(['a', 'a',\n       'b'], dtype='<U1')\n", options{}, "a a b"},
	{"Python", "# walks\nwalks = [['a', 'a', 'b', None],\n  ['b', 'b', 'a']]\n", options{}, two},
	{"indented JSON", "[\n [\n  \"a\",\n  \"a\",\n  \"\\u0062\"\n ],\n [\"b\", \"b\", \"a\"]\n]", options{}, two},
	{"R", "x <- c(\"a\", \"a\",\n \"b\")\n", options{}, "a a b"},
	{"R's list", "[[1]]\n[1] a a\n[3] b\nLevels: a b\n\n[[2]]\n[1] b b a\n", options{}, two},
	{"MATLAB", "[a a b\n b b a];", options{}, two},
	{"Markdown", "| day | sky |\n|---|---|\n| 1 | a |\n| 2 | b |\n", options{}, "a b"},
	{"old Mac", "a\ra\rb\r\rb\rb\ra\r", options{}, two},
	{"doubled returns", "a\r\r\na\r\r\nb\r\r\n", options{}, "a a b"},
	{"sep=", "sep=;\nday;sky\n1;a,b\n2;c\n", options{}, "a,b c"},
	{"quotes", "id,t,state,note\n1,1,\"a,\"\"b\"\"\",\"x\ny\"\n1,2,c,\n", options{}, `a,"b" c`},
	{"remarks", "a a b # first\nb b a\n", options{}, two},
	{"states like comments", "#1\n#2\n#1\n", options{}, "#1 #2 #1"},
	{"spins", "1 -1 -1 1", options{}, "1 -1 -1 1"},
	{"signs", "+ - 0 +", options{}, "+ - 0 +"},
	{"a formula made safe", "copy1\n'=a\nb\n", options{}, "=a b"},

	{"ids and times across", "\"\",\"id\",\"time1\",\"time2\"\n\"1\",1,1,2\n\"2\",2,2,2\n", options{}, "1 2|2 2"},
	{"a covariate", "sex,y2001,y2002,y2003\nm,a,a,b\nf,b,b,a\n", options{}, two},
	{"years", "2001,2002,2003\na,a,b\nb,b,a\n", options{}, two},
	{"numbers over words", "0,1,2\na,a,b\nb,b,a\n", byRows, two},
	{"numbers, said to be a header", "0,1,2\n0,1,1\n2,2,0\n", options{Header: "yes", Sequences: "rows"}, "0 1 1|2 2 0"},
	{"numbers, said to be none", "0,1,2\n2,2,0\n", options{Header: "no"}, "0 1 2|2 2 0"},
	{"named rows", "p1 a a b\np2 b b a\n", options{}, two},
	{"a title over a header", "Readings,,\nday,left,right\n1,a,b\n2,a,b\n3,b,a\n", byColumns, two},
	{"a title over one column", "My weather log\nstate\na\nb\n", options{}, "a b"},
	{"simulated", "time,copy1,copy2\n0,1,2\n1,1,2\n", options{}, "1 1|2 2"},
	{"chosen columns", "day,x,y,mood\n1,a,b,good\n2,a,b,bad\n3,b,a,bad\n", options{Columns: []string{"", "day", "x", "y"}}, two},
	{"chosen cells", "age,x,y,z\n1,1,1,2\n1,2,2,1\n", options{Sequences: "rows", Columns: []string{"", "", "2", "3", "4"}}, "1 1 2|2 2 1"},

	{"a gap under any heading", "day,sky\n1,a\n2,a\n3,b\n20,b\n21,b\n22,a\n", options{}, two},
	{"disorder under any heading", "Time (s),sky\n1.0,b\n0.0,a\n0.5,a\n", options{}, "a a b"},
	{"a gap with no heading", "1,a\n2,a\n3,b\n20,b\n21,b\n22,a\n", options{}, two},
	{"compact months", "id,time,state\n1,202011,a\n1,202012,a\n1,202101,b\n", options{}, "a a b"},
	{"quarters", "pid,time,state\n1,2020Q3,a\n1,2020Q4,a\n1,2021Q1,b\n1,2021Q3,b\n1,2021Q4,b\n1,2022Q1,a\n", options{}, two},
	{"pandas' heading over decimals", "0\n1.0\n0.0\n1.0\n", options{}, "1 0 1"},
	{"a printed Series", "0    a\n1    a\n2    b\nName: s, dtype: object\n", options{}, "a a b"},
	{"a group for each id", "site,id,t,state\nx,1,1,a\nx,1,2,b\ny,2,1,b\ny,2,2,a\n", options{}, "a b|b a"},
	{"compact dates", "date,sky\n20240130,a\n20240131,a\n20240201,b\n", options{}, "a a b"},
	{"an id and any heading", "id,wave,job\n1,1,a\n1,2,a\n1,3,b\n2,1,b\n2,2,b\n2,3,a\n", options{}, two},
	{"blank lines among times", "t,state\n1,a\n\n2,a\n\n3,b\n", options{}, "a a b"},
	{"files end to end", "state\na\na\nb\nstate\nb\nb\na\n", options{}, two},
	{"cut", "a a b NA b b a", options{CutAtMissing: true}, two},
	{"marks that pad", "t1,t2,t3,t4\na,a,b,%\n*,b,b,a\n", options{Missing: []string{"*", "%"}}, two},
	{"a mark that cuts", "0 1 -1 1 0", options{Missing: []string{"-1"}, CutAtMissing: true}, "0 1|1 0"},
	{"a state NA", "NA EU NA #N/A", options{Missing: []string{"none"}}, "NA EU NA"},
	{"a state null, and a mark", "null a null NA", options{Missing: []string{"NA", "none"}}, "null a null"},
	{"a short heading", "sky\n" + strings.Repeat("sun\nfog\n", 12), options{}, strings.Repeat("sun fog ", 12)},
	{"a first state like a weekday", "sun\nfog\nfog\n", options{}, "sun fog fog"},
	{"a first state like the others", "A\nB\nC\nB\nC\nC\n", options{}, "A B C B C C"},
	{"a logger's other columns", "time,state,volts,note\n1,a,3.3,\n2,a,3.1,low\n3,b,3.3,\n", options{}, "a a b"},
	{"psql", " state \n-------\n a\n b\n(2 rows)\n", options{}, "a b"},
	{"R's matrix", "     [,1]\n[1,] a\n[2,] a\n[3,] b\n[4,] a\n", options{}, "a a b a"},
	{"the time last", "sky,created_at\nb,2024-01-03\na,2024-01-01\na,2024-01-02\n", options{}, "a a b"},
	{"weekdays", "Mon,Tue,Wed\na,a,b\nb,b,a\n", options{}, two},
	{"no mark", "0 1 -1 0", options{Missing: []string{"none"}}, "0 1 -1 0"},
}

func TestEachWayOfWritingGivesItsTransitions(t *testing.T) {
	for _, c := range read {
		for _, text := range []io.Reader{strings.NewReader(c.text), iotest.OneByteReader(strings.NewReader(c.text))} {
			got, err := counted(t, text, c.opt)
			if assert.NoError(t, err, c.name) {
				assert.Equal(t, tally(c.want), got, c.name)
			}
		}
	}
}

func TestADoubtIsRefused(t *testing.T) {
	for _, c := range []struct {
		text string
		opt  options
		want string
	}{
		{"id,time,state,weight\n1,1,a,5\n1,2,b,5\n2,1,b,1\n2,2,a,1\n", options{}, `"weight"`},
		{"id,session,time,state\n1,1,1,a\n1,1,2,b\n1,2,3,b\n1,2,4,a\n", options{}, `"session"`},
		{"id,job1,job2,mood1,mood2\n1,a,b,x,y\n2,b,a,y,y\n", byRows, `"mood1"`},
		{"a\nb\nunknown\na\nb\n", options{}, "Options.Missing"},
		{"0\n1\n2\n1\n1\n2\n", options{}, "Options.Header"},
		{"a a b a b\nb a a b a\nb a\n", options{}, "wrapped"},
		{"a b % a", options{}, `line 1, column 3: ambiguous: "%" may mark`},
		{"a\n?\nb\na\n", options{}, "Options.Missing"},
		{"0 1 -1 2 0", options{}, "Options.Missing"},
		{"1 2 99 1", options{}, "Options.Missing"},
		{"[0 1 ... 1 0]", options{}, "Options.Missing"},
		{"a a NA b a", options{}, "Options.CutAtMissing"},
		{"a\n#SPILL!\nb\na\n", options{}, "Options.CutAtMissing"},
		{"0,1,2\n0,1,1\n2,2,0\n", options{}, "Options.Header"},
		{"cloudy\nsun\nrain\nsun\n", options{}, "Options.Header"},
		{"A-A-B\nB-B-A\n", options{}, "hyphen"},
		{"path,n\na > b,1\nb > a,1\na > b,2\n", byRows, "ambiguous"},
		{"day,x,y,remark\n1,a,b,\n2,b,a,storm\n3,a,a,calm\n", byColumns, `"remark"`},
		{"day,sky,wind\n1,sun,calm\n2,rain,gale\n3,sun,calm\n", options{}, "no state in common"},
		{"sex,t1,t2\n1,1,2\n2,2,1\n", options{}, `"sex"`},
		{"t1,t10,t2\na,b,a\nb,a,a\n", options{}, "equal steps"},
		{"1,1,2\n2,2,3\n3,4,1\n4,3,3\n", options{}, "may number the rows"},
		{"x,0,a\nx,1,b\ny,0,b\ny,1,a\n", options{}, "id, time and state"},
		{"when,sky\nMon,a\nTue,b\nWed,a\n", options{}, "order of the rows"},
		{"from,to\na,b\nb,a\n", options{}, "counts"},
		{"t1,t2,count\na,b,3\nb,a,1\n", options{}, `"count"`},
		{"age,y1,y2\n1,1,2\n1,2,2\n", byRows, `"age"`},
		{"p1,m,a,b\np2,f,b,a\np3,m,a,a\n", options{}, "column 2 has no state in common"},
		{"101,1,2,1\n102,2,2,1\n", options{}, "may number the rows"},
		{"Site A,Site B\nx,y\na,b\nb,b\nb,a\n", byColumns, "second header"},
		{"a, b, a,\nb, b\n", options{}, "may go on"},
		{"a\n#b\na\na\n", options{}, "comment or a state"},
		{"a,b,None,a\n", options{}, "Options.Missing"},
		{"A-A-B\nB-B-A\nA-A-B\n", options{}, "hyphen"},
		{"a b (missing) a", options{}, "Options.Missing"},
		{"a unknown a NA", options{}, `Options.Missing="NA,none"`},
		{"EU NA EU", options{}, `Options.Missing="none"`},
		{"S\n" + strings.Repeat("A\nB\n", 12), options{}, "Options.Header"},
		{"u1: a > b\nu2: b > a\n", options{}, "name of the sequence"},
		{"sex,2020-01,2020-02\n1,1,2\n2,2,1\n", byRows, `"sex"`},
		{strings.Repeat("rain fog ", 6) + "\n" + strings.Repeat("fog ", 13) + "\nfog rain\n", options{}, "wrapped"},
		{"PK\x03\x04", options{}, "workbook"},
		{"states = ['a', 'b']\nwalk = ['b', 'a']\n", options{}, "second variable"},
		{"left,mid,right\na,a,b\nb,b,a\n", options{}, "Options.Header"},
		{"time,state,mouse\n1,a,7\n2,b,7\n3,a,8\n", options{}, `"mouse"`},
		{"[a b a", options{}, "no closing bracket"},
		{"[a b a] b a", options{}, "outside the brackets"},
		{"", options{}, "two observations"},
	} {
		_, err := counted(t, strings.NewReader(c.text), c.opt)
		assert.ErrorContains(t, err, c.want, "%q", c.text)
	}
}

func TestMemoryDoesNotGrowWithTheText(t *testing.T) {
	const repeats = 200_000 // well past MaxLine
	for _, form := range [][3]string{{"", "sun rain rain ", "sun"}, {"", "sun\nrain\nrain\n", "sun"}, {"[", `"sun", "rain", "rain", `, `"sun"]`}} {
		allocated := func(n int64) int64 {
			text := strings.NewReader(form[0] + strings.Repeat(form[1], int(n)) + form[2])
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			got, err := counted(t, text, options{})
			runtime.ReadMemStats(&after)
			require.NoError(t, err)
			assert.Equal(t, map[string]int64{"sun to rain": n, "rain to rain": n, "rain to sun": n}, got)
			return int64(after.TotalAlloc - before.TotalAlloc)
		}
		assert.Less(t, allocated(3*repeats)-allocated(repeats), int64(6*repeats), "under a byte for each state")
	}
}

func TestTooManyTransitions(t *testing.T) {
	var text strings.Builder
	for k := range 2000 {
		fmt.Fprint(&text, k, " ")
	}
	_, err := counted(t, strings.NewReader(text.String()), options{})
	assert.ErrorIs(t, err, job.ErrTooLarge)
}

func FuzzCount(f *testing.F) {
	for _, c := range read {
		f.Add(c.text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		opt := []options{{}, byRows, byColumns, {Header: "yes"}, {Columns: []string{"1", "2", "3"}}, {CutAtMissing: true}}[choice%6]
		if c, err := series.Count(t.Context(), strings.NewReader(text), opt, 1000); err == nil {
			require.NotEmpty(t, c.Steps)
		}
	})
}
