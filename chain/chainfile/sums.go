package chainfile

// A printed decimal is within half a unit in its last place of the true value,
// so a row of them may miss its total by the sum of those halves. A miss that
// this explains is rounding, and dividing the row by its sum spreads it evenly.
// A larger miss is a typo or a different kind of number, and is refused.

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/words"
)

// A tally is a row or a column in whole numbers, over one scale.
type tally struct {
	entries    []entry
	counts     chain.Counts
	sum, scale *big.Int
}

func (t tally) total() *big.Rat { return new(big.Rat).SetFrac(t.sum, t.scale) }

func (t tally) miss(total int64) *big.Rat {
	miss := t.total()
	return miss.Sub(miss, big.NewRat(total, 1))
}

// tens are the powers of ten that fit a word.
var tens = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// tally scales a row of short decimals to its finest place, with no gcd and no
// allocation for an entry. An absent weight counts 1.
func (in *interpreter) tally(row []entry, power func(int16) *big.Int) tally {
	t, finest, large := tally{entries: row}, int16(0), false
	for _, e := range row {
		finest, large = min(finest, e.last), large || e.isLarge()
	}
	t.counts.Grow(len(row))
	if large {
		weights := make([]*big.Rat, len(row))
		for k, e := range row {
			weights[k] = in.numbers.rat(e.weight)
		}
		whole := modular.NewVector(weights)
		for k, e := range row {
			t.counts.AddInt(int(e.to), whole.Num[k])
		}
		t.sum, t.scale = t.counts.Sum(), whole.Den
		return t
	}
	for _, e := range row {
		switch shift := e.last - finest; {
		case e.form == absent:
			t.counts.Add(int(e.to), 1)
		case e.sign < 0 || int(shift) >= len(tens):
			count := new(big.Int).SetUint64(e.digits)
			t.counts.AddInt(int(e.to), count.Mul(count, power(shift)).Mul(count, big.NewInt(int64(e.sign))))
		case shift == 0:
			t.counts.Add(int(e.to), e.digits)
		default:
			high, low := bits.Mul64(e.digits, tens[shift])
			t.counts.AddWords(int(e.to), low, high)
		}
	}
	t.sum, t.scale = t.counts.Sum(), power(-finest)
	return t
}

func (in *interpreter) tallies(rows [][]entry) ([]tally, error) {
	tallies, size, powers := make([]tally, len(rows)), 0, map[int16]*big.Int{}
	power := func(exponent int16) *big.Int {
		if powers[exponent] == nil {
			powers[exponent] = powerOfTen(exponent)
		}
		return powers[exponent]
	}
	for i, row := range rows {
		tallies[i] = in.tally(row, power)
		if size += len(row) * len(tallies[i].sum.Bits()); size > maxWords {
			return nil, errTooManyWords
		}
		if err := in.ctx.Err(); err != nil {
			return nil, err
		}
	}
	return tallies, nil
}

// numeric reads entries that are all numbers. Only a generator has a negative one.
func (in *interpreter) numeric(negative *entry) error {
	rows, err := in.tallies(in.rows)
	if err != nil {
		return err
	}
	switch as := in.out.As; {
	case negative != nil:
		return in.balanced(rows, negative, Rates, 0)
	case as == "" || as == Probabilities:
		return in.balanced(rows, nil, Probabilities, 1, 100)
	case as == Rates:
		return in.build(rows)
	}
	var unseen []string
	for i, t := range rows {
		if in.out.As == Sequence {
			in.out.departures = append(in.out.departures, t.sum.Int64())
		}
		if t.sum.Sign() == 0 {
			unseen = append(unseen, in.States[i])
			rows[i].counts.Add(i, 1)
		}
	}
	if unseen != nil && !in.stay {
		return fmt.Errorf("no transition out of state %s was recorded, even to itself, so the data do not determine the chain", words.List(unseen))
	}
	return in.build(rows)
}

// build makes the chain whose rows are rates, or are divided by their sums.
func (in *interpreter) build(tallies []tally) (err error) {
	rows := make([]chain.Counts, len(tallies))
	for i, t := range tallies {
		if rows[i] = t.counts; in.out.As == Rates {
			rows[i].Scale = t.scale
		}
	}
	in.out.Numeric, err = chain.FromCounts(in.States, rows, in.out.As == Rates)
	return err
}

// A fit is how near a sum comes to what it should be.
type fit int

const (
	perfect fit = iota
	noisy       // by the arithmetic of float64, whatever digits were printed
	rounded
	astray
)

// judge gives the fit of each tally, and counts those that are astray.
func (in *interpreter) judge(tallies []tally, total int64) (fits []fit, strays int) {
	fits = make([]fit, len(tallies))
	wanted, times := new(big.Int), big.NewInt(total)
	for i, t := range tallies {
		if t.sum.Cmp(wanted.Mul(t.scale, times)) == 0 {
			continue
		}
		switch relative := in.relativeMiss(t, total); {
		case relative < 1e-12:
			fits[i] = noisy
		case relative <= 0.02 && (in.digitsExplain(t, total) || in.isSingle(t, relative)):
			fits[i] = rounded
		default:
			fits[i], strays = astray, strays+1
		}
	}
	return fits, strays
}

// relativeMiss measures a miss against the total, or in a generator against the diagonal.
func (in *interpreter) relativeMiss(t tally, total int64) float64 {
	size, miss := big.NewRat(total, 1), t.miss(total)
	for k := 0; total == 0 && k < len(t.entries); k++ {
		if e := t.entries[k]; e.from == e.to {
			size.Sub(size, in.numbers.rat(e.weight))
		}
	}
	if size.Sign() <= 0 {
		return math.Inf(1)
	}
	relative, _ := miss.Quo(miss, size).Float64()
	return math.Abs(relative)
}

func (in *interpreter) digitsExplain(t tally, total int64) bool {
	units, finest := map[int16]int{}, int16(math.MaxInt16) // how many entries end at each power of ten
	integers := 0
	for _, e := range t.entries {
		if e.form == asInteger || e.form == asDecimal && e.sign == 0 {
			integers++
		} else if e.form == asDecimal {
			units[e.last]++
			finest = min(finest, e.last)
		}
	}
	if len(units) == 0 {
		if finest = 0; total != 100 || integers == 0 {
			return false
		}
	}
	// Beside decimals, 1 is 1.000 with its zeros dropped; and a 0 can only have been rounded down.
	gap := t.miss(total)
	if units[finest] += integers; in.dense && gap.Sign() < 0 {
		units[finest] += len(in.States) - len(t.entries)
	}
	gap.Abs(gap)
	for last, n := range units {
		gap.Sub(gap, in.numbers.rat(weight{digits: 5 * uint64(n), last: last - 1, sign: 1}))
	}
	return gap.Sign() <= 0
}

// isSingle reports whether every entry prints a float32, whose arithmetic explains the miss.
func (in *interpreter) isSingle(t tally, relative float64) bool {
	return relative <= float64(len(t.entries))*0x1p-23 && !slices.ContainsFunc(t.entries, func(e entry) bool {
		x := in.numbers.float(e.weight)
		return e.form == asFraction || math.Abs(float64(float32(x))-x) > max(math.Pow10(int(e.last))/2, math.Abs(x)*1e-15)
	})
}

// balanced reads rows that must all sum to one of the totals.
func (in *interpreter) balanced(rows []tally, negative *entry, kind string, totals ...int64) error {
	total := totals[0]
	fits, strays := in.judge(rows, total)
	for _, other := range totals[1:] {
		if strays == 0 {
			break
		}
		if others, fewer := in.judge(rows, other); fewer < strays {
			total, fits, strays = other, others, fewer
		}
	}
	if worst := slices.Max(fits); worst == astray || worst == rounded && in.opt.As == "" && !in.opt.Transpose {
		columns, err := in.tallies(in.columns())
		if err != nil {
			return err
		}
		for _, other := range totals {
			switch across, _ := in.judge(columns, other); {
			case worst == astray && slices.Max(across) < astray:
				return in.errTransposed(other)
			case slices.Max(across) < rounded:
				return job.Advise("%w; if the rows only miss by rounding, %v", in.errTransposed(other), useAs(kind))
			}
		}
	}
	if i := slices.Index(fits, astray); i >= 0 {
		return in.errStray(i, rows[i], total, negative)
	}
	if total == 100 {
		in.note("read as percentages, since the rows sum to 100")
	} else if total == 0 && in.out.As == "" {
		in.note("read as rates, since the diagonal is negative and the rows sum to 0")
	}
	in.out.As = kind
	if err := in.build(rows); err != nil || slices.Max(fits) == perfect {
		return err
	}
	return in.acceptMisses(rows, fits, total)
}

// acceptMisses notes the rows that rounding has moved. It refuses a short one if
// what it lacks might be a way out of its class.
func (in *interpreter) acceptMisses(rows []tally, fits []fit, total int64) error {
	worst, worstMiss, missing, short := 0, -1.0, 0, map[int]bool{}
	for i, t := range rows {
		if fits[i] == perfect {
			continue
		}
		miss := in.relativeMiss(t, total)
		if missing++; miss > worstMiss {
			worst, worstMiss = i, miss
		}
		if miss > float64(len(t.entries))*1e-15 && t.miss(total).Sign() < 0 { // R prints 15 digits
			short[i] = true
		}
	}
	if len(short) > 0 {
		closed, _ := in.out.Numeric.Classes()
		for _, class := range closed {
			if k := slices.IndexFunc(class.States, func(i int) bool { return short[i] }); k >= 0 && len(class.States) < len(rows) {
				i, advice := class.States[k], job.Advise("use %v", useAs(Counts))
				if total == 0 {
					advice = job.Advise("write 0 on the diagonal and use %v", useAs(Rates))
				}
				return fmt.Errorf("%s sums to %s, and what it lacks may be a way out of the closed class %s, lost to rounding or cut off\n"+
					"give the missing entry; if there is none, %w", in.rowName(i), near(rows[i], total), words.List(words.Pick(in.States, class.States)), advice)
			}
		}
	}
	if total == 0 {
		in.note("%s sums to %s, which is only rounding; each diagonal entry was taken from the rest of its row", in.rowName(worst), near(rows[worst], 0))
	} else {
		in.note("rescaled %s to sum to 1, as the miss is only rounding; the worst, %s, sums to %s",
			words.Count(missing, "row", "rows"), in.rowName(worst), near(rows[worst], total))
	}
	return nil
}

func (in *interpreter) errStray(i int, t tally, total int64, negative *entry) error {
	switch {
	case negative != nil && in.relativeMiss(t, 1) < 1e-6:
		return fmt.Errorf("%s: %w", in.where(*negative), in.numbers.errNegative(negative.weight))
	case negative != nil:
		return fmt.Errorf("%s: the entry is negative, which only a generator's diagonal may be, but %s sums to %s, not 0", in.where(*negative), in.rowName(i), near(t, 0))
	case t.sum.Sign() == 0:
		return job.Advise("state %s has no transition, even to itself: if it is absorbing, give it a loop of probability 1; for rates, use %v", in.States[i], useAs(Rates))
	}
	return job.Advise("%s sums to %s, which is further from %d than rounding explains\ncorrect it, or use %v to divide each row by its sum, or %v for continuous time",
		in.rowName(i), near(t, total), total, useAs(Counts), useAs(Rates))
}

// near prints a sum so that its difference from the total shows.
func near(t tally, total int64) string {
	sum, miss, sign := t.total(), t.miss(total), " + "
	if digits, ends := sum.FloatPrec(); ends && digits <= 10 && sum.Num().BitLen() < 64 {
		return sum.FloatString(digits)
	}
	if miss.Sign() < 0 {
		sign = " - "
	}
	if miss.Abs(miss).Cmp(big.NewRat(1, 1e6)) > 0 {
		return exact.Format(sum)
	}
	return strings.TrimPrefix(fmt.Sprint(total, sign, exact.Decimal(miss, 2)), "0 + ")
}
