package chainfile_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/job"
)

type options = chainfile.Options

func read(text string, opt options) (*chainfile.Reading, error) {
	f, err := chainfile.Read(context.Background(), strings.NewReader(text), opt)
	if err != nil {
		return nil, err
	}
	return f.Chain(context.Background())
}

// show writes a chain as "states | row | row", with "rates" first if it has those.
func show(r *chainfile.Reading) string {
	var states []string
	var at func(i, j int) string
	if r.Numeric != nil {
		states, at = r.Numeric.States(), func(i, j int) string { return r.Numeric.At(i, j).RatString() }
	} else {
		states, at = r.Symbolic.States(), func(i, j int) string { return strings.ReplaceAll(r.Symbolic.At(i, j).String(), " ", "") }
	}
	text := strings.Join(states, ",")
	if r.As == chainfile.Rates {
		text = "rates " + text
	}
	for i := range states {
		text += " |"
		for j := range states {
			text += " " + at(i, j)
		}
	}
	return text
}

// showGraph writes a file as "states | from>to:weight …".
func showGraph(f *chainfile.File) string {
	text := strings.Join(f.States, ",") + " |"
	for _, e := range f.Edges() {
		text += fmt.Sprintf(" %s>%s", f.States[e.From], f.States[e.To])
		if !e.Weight.IsZero() {
			text += ":" + strings.ReplaceAll(e.Weight.String(), " ", "")
		}
	}
	return text
}

// An example wants a chain as show writes it, a graph as showGraph does, or,
// after "!", a refusal that has each of the parts between "…".
type example struct {
	name, text string
	opt        options
	want       string
}

func (e example) check(t *testing.T) {
	t.Helper()
	if parts, refused := strings.CutPrefix(e.want, "!"); refused {
		r, err := read(e.text, e.opt)
		if err == nil {
			t.Fatalf("read as %s", show(r))
		}
		assert.NotRegexp(t, `--[a-z]{2}`, err.Error(), "a library names no flag")
		for part := range strings.SplitSeq(parts, "…") {
			assert.Contains(t, job.Respell(err, asFlag), part)
		}
		return
	}
	if strings.Contains(e.want, ">") {
		f, err := chainfile.Read(t.Context(), strings.NewReader(e.text), e.opt)
		require.NoError(t, err)
		assert.Equal(t, e.want, showGraph(f))
		return
	}
	r, err := read(e.text, e.opt)
	require.NoError(t, err)
	assert.Equal(t, e.want, show(r))
}

func asFlag(o job.Option) string {
	return strings.TrimSpace("-" + strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(o.Name, "-$0")) + " " + o.Value)
}

func run(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, e.check)
	}
}

// One chain that is not symmetric in any way, under three sets of names.
const (
	matrix   = " | 1/2 1/4 1/4 | 1/5 0 4/5 | 1/10 3/10 3/5"
	named    = "sun,fog,rain" + matrix
	fromOne  = "1,2,3" + matrix
	fromZero = "0,1,2" + matrix

	bare     = "0.5,0.25,0.25\n0.2,0,0.8\n0.1,0.3,0.6\n"
	sided    = "sun,0.5,0.25,0.25\nfog,0.2,0,0.8\nrain,0.1,0.3,0.6\n"
	labelled = ",sun,fog,rain\n" + sided
	tallies  = ",sun,fog,rain\nsun,2,1,1\nfog,1,0,4\nrain,1,3,6\n"
)

var (
	none       = options{}
	asCounts   = options{As: chainfile.Counts}
	asRates    = options{As: chainfile.Rates}
	asSequence = options{As: chainfile.Sequence}
	edgeFile   = options{Name: "x.edges"}
)

// swap replaces each old string with the new one after it.
func swap(text string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(text) }
