package chainfile

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/poly"
)

// A Reading is a file taken as a Markov chain.
type Reading struct {
	Numeric  *chain.Chain    // nil if an entry has a variable
	Symbolic *chain.Symbolic // nil otherwise
	As       string          // one of Kinds; from a Sequence, the chain is an estimate
	Notes    []string        // the file's own, then those of this reading; never nil

	departures []int64 // from each state of a sequence
}

// States returns the name of each state.
func (r *Reading) States() []string {
	if r.Numeric == nil {
		return r.Symbolic.States()
	}
	return r.Numeric.States()
}

// Entries returns the transitions out of a state, whether or not they have variables.
func (r *Reading) Entries(i int) []chain.QuotientEdge {
	if r.Numeric == nil {
		return r.Symbolic.Entries(i)
	}
	return mapped(r.Numeric.Row(i), func(e chain.Edge) chain.QuotientEdge {
		return chain.QuotientEdge{From: i, To: e.To, Weight: chain.Whole(poly.Rat(e.Weight))}
	})
}

// Observed says, of a Sequence only, how often a transition was seen among the n out of
// its state, and gives the standard error √(p(1 − p)/n) of its estimated probability p.
func (r *Reading) Observed(from, to int) (count int64, standardError float64) {
	p, _ := r.Numeric.At(from, to).Float64()
	n := float64(r.departures[from])
	return int64(math.Round(p * n)), math.Sqrt(p * (1 - p) / n)
}

// Chain makes a chain of the file. Unless Options.As said what the weights are,
// they must be probabilities, percentages, or a generator of rates.
func (f *File) Chain(ctx context.Context) (*Reading, error) { return f.interpret(ctx, f.opt.As, false) }

// Walk is Chain for drawing trees towards a given root, whose law does not depend on
// the sums of the rows. So where Chain would refuse those, it gives the random walk
// on the weighted graph, in which a state with no way out stays put.
func (f *File) Walk(ctx context.Context) (*Reading, error) {
	reading, err := f.Chain(ctx)
	if advice, ok := errors.AsType[*OptionError](err); err == nil || f.opt.As == Probabilities || ok && slices.Contains(advice.Options, useTranspose) {
		return reading, err
	}
	walk, failure := f.interpret(ctx, Counts, true)
	if failure != nil {
		return nil, err
	}
	walk.Notes = append(walk.Notes, "read as the weights of a graph, since the trees towards a given root do not depend on the row sums")
	return walk, nil
}

// An interpreter decides what a file's weights are.
type interpreter struct {
	*File
	ctx  context.Context
	stay bool // a state with no way out is absorbing
	rows [][]entry
	out  *Reading
}

func (f *File) interpret(ctx context.Context, as string, stay bool) (*Reading, error) {
	in := &interpreter{File: f, ctx: ctx, stay: stay, out: &Reading{As: as, Notes: append([]string{}, f.Notes...)}}
	err := in.run()
	if err == nil {
		return in.out, nil
	}
	if len(f.opt.Set) > 0 {
		err = job.Advise("after %v, %w", useSet, err)
	}
	return nil, f.refuse(ctx, err, chain.ErrInvalid)
}

func (in *interpreter) note(format string, args ...any) {
	in.out.Notes = append(in.out.Notes, fmt.Sprintf(format, args...))
}

func (in *interpreter) run() error {
	if in.declared == Rates {
		if in.out.As != "" && in.out.As != Rates {
			return job.Advise("the file says that it is a CTMC, so the entries are rates, not %s: leave out %v", in.out.As, useAs(""))
		}
		in.out.As = Rates
		in.note("read as rates, since the file says that it is a CTMC")
	}
	var bare, given, formula, negative *entry // the first of each
	for k := len(in.entries) - 1; k >= 0; k-- {
		switch e := &in.entries[k]; {
		case e.form == absent:
			bare = e
		case e.form == asFormula:
			given, formula = e, e
		case e.sign < 0:
			given, negative = e, e
		default:
			given = e
		}
	}
	in.rows = in.group(in.arcs(), origin)
	switch as := in.out.As; {
	case bare != nil && given != nil:
		return fmt.Errorf("%s: the weight is missing, though other edges have one", in.where(*bare))
	case bare != nil && as != Counts && as != Rates:
		return job.Advise("the edges have no weights: use %v to count each once, as a random walk does", useAs(Counts))
	case formula != nil:
		return in.symbolic(*formula)
	case negative != nil && as != "" && as != Rates:
		return job.Advise("%s: %w; for a generator, use %v", in.where(*negative), in.numbers.errNegative(negative.weight), useAs(Rates))
	}
	return in.numeric(negative)
}

func (in *interpreter) columns() [][]entry { return in.group(in.arcs(), destination) }

// rowName names a state's row, with its place in the file.
func (in *interpreter) rowName(i int) string {
	name := "the row of state " + in.States[i]
	if row := in.rows[i]; in.dense && in.opt.Transpose {
		return "the column of state " + in.States[i]
	} else if len(row) > 0 && row[0].at.line > 0 {
		return name + " (" + in.style.line(row[0].at.line) + ")"
	}
	return name
}

// errTransposed says that the columns have the sum that the rows should.
func (in *interpreter) errTransposed(sum int64) error {
	if in.opt.Transpose {
		return job.Advise("the rows sum to %d as they are, and the columns do not: leave out %v", sum, useTranspose)
	}
	return job.Advise("the columns sum to %d and the rows do not: if each column holds the transitions out of a state, use %v", sum, useTranspose)
}

// symbolic reads entries of which one, at least, has a variable.
func (in *interpreter) symbolic(example entry) (err error) {
	as := in.out.As
	if as == Counts {
		return job.Advise("%s: %s is not a count; for symbolic weights, use %v", in.where(example), in.numbers.formula(example.weight), useAs(Rates))
	}
	sums, err := in.formulaSums(in.rows)
	if err != nil {
		return err
	}
	columnsSumTo := func(total int64) bool {
		sums, err := in.formulaSums(in.columns())
		return err == nil && firstOther(sums, total) < 0
	}
	switch {
	case as == Rates:
		// A diagonal that is written as a generator's must be one.
		for _, e := range in.entries {
			if e.from != e.to || sums[e.from].Num.IsZero() || !isNegative(in.numbers.formula(e.weight).Num) {
				continue
			}
			if columnsSumTo(0) {
				return in.errTransposed(0)
			}
			return fmt.Errorf("%s: the diagonal is negative, but its row sums to %.200s, not 0", in.where(e), sums[e.from])
		}
	case firstOther(sums, 1) < 0:
		in.out.As = Probabilities
	case as == "" && firstOther(sums, 0) < 0:
		in.out.As = Rates
		in.note("read as rates, since every row sums to 0")
	default:
		for _, total := range []int64{1, 0} {
			if columnsSumTo(total) {
				return in.errTransposed(total)
			}
		}
		i := firstOther(sums, 1)
		return job.Advise("%s sums to %.200s, not identically 1: if the entries are rates, use %v\nthe first entry with a variable is at %s",
			in.rowName(i), sums[i], useAs(Rates), in.where(example))
	}
	in.out.Symbolic, err = chain.FromQuotients(in.ctx, in.States, mapped(in.rows, in.edges), in.out.As == Rates)
	return err
}

func isNegative(p poly.Poly) bool {
	for term := range p.Terms() {
		if term.Coef.Sign() > 0 {
			return false
		}
	}
	return !p.IsZero()
}

func (in *interpreter) formulaSums(rows [][]entry) (sums []chain.Quotient, err error) {
	sums = make([]chain.Quotient, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		sums[i], err = chain.Total(in.ctx, in.edges(rows[i]))
	}
	return sums, err
}

// firstOther returns the first sum that is not the total, or -1.
func firstOther(sums []chain.Quotient, total int64) int {
	return slices.IndexFunc(sums, func(sum chain.Quotient) bool { return !sum.IsWhole() || !sum.Num.Equal(poly.Int(total)) })
}
