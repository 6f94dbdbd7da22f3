package sampling

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/ALTree/bigfloat"
	"gonum.org/v1/gonum/floats"

	"github.com/polycheck/polycheck/chain"
)

// A Forecast is the cost of one sample, worked out without drawing it. It is in
// floating point, and decides only whether a run is worth starting.
type Forecast struct {
	Ticks   *big.Float // the mean, which can be far past the range of float64
	Copies  int        // the chain steps in a tick
	Basis   string     // what it was worked out from
	AtLeast bool       // the true mean may be much larger

	// For Algorithms 4.1 and 4.3: the ticks in a window, and the chances of
	// success of the first window and of a later one.
	window       int64
	first, later *big.Float
}

// hopelessSteps is a minute or so of simulation on one core.
const hopelessSteps = 1e10

// Steps is the mean number of chain steps, over all copies.
func (f Forecast) Steps() *big.Float {
	return new(big.Float).Mul(f.Ticks, big.NewFloat(float64(f.Copies)))
}

// Hopeless reports whether one sample takes too long to wait for.
func (f Forecast) Hopeless() bool { return f.Steps().Cmp(big.NewFloat(hopelessSteps)) > 0 }

// Forecast estimates the mean ticks of one sample on c, which has passed
// [Algorithm.Prepare]. For Algorithms 4.1 and 4.3 it is the length of a window
// over its long-run success rate, and for Wilson's algorithm with a root it is
// the mean itself. The rest come from passage times and give the order of
// magnitude: TestForecastsMatchSimulation measures their factors. A sampler from
// another package is given a pilot run.
func (a Algorithm) Forecast(ctx context.Context, c *chain.Chain, o Options) (Forecast, error) {
	sampler, err := a.New(c.N(), o)
	if err != nil {
		return Forecast{}, err
	}
	f := Forecast{Copies: 1, Basis: "the chain's passage times"}
	if p, ok := sampler.(Passive); ok {
		f.Copies = p.Copies()
	}
	if s, ok := sampler.(naive); ok {
		f.Ticks, f.Basis = big.NewFloat(float64(s.length)), "its fixed length"
		return f, nil
	}
	if c = c.Uniformised(); a.MeanTicks != nil {
		f.Basis = "its success rate"
		f.Ticks, err = a.MeanTicks(ctx, c)
		return f, err
	}
	rows, n := floatRows(c), float64(c.N())
	t, err := measure(ctx, rows, o.root())
	if err != nil {
		return Forecast{}, err
	}
	harmonic := math.Log(n) + 0.58 + 0.5/n // Matthews's factor from hitting a state to covering all
	longest := max(t.out, t.back, 1)
	logTicks := 0.0
	scale := func(time, factor float64) {
		logTicks = math.Log(max(time, 1)) + math.Log(factor)
		f.AtLeast = t.rough || time >= huge/2
	}
	switch sampler.(type) {
	case crankFill41:
		return f.ofWindows(2, firstRow(c), t), nil
	case crankFill43:
		return f.ofWindows(3*int64(c.N()), averagedRow(rows), t), nil
	case randomMap, lovaszWinkler:
		scale(longest, harmonic)
		logTicks += math.Log(n) - t.logTrees
		f.Basis = "the success rate of a round"
	case *popping:
		scale(longest, 2.5*harmonic)
	case sharedPopping:
		scale(longest, 2*harmonic/float64(min(f.Copies, c.N())))
	case proppWilson:
		scale(longest, 4*harmonic)
	case twoCopy:
		scale(longest, 3*n*harmonic)
	case aldousBroder:
		scale(max(t.out, n-1), harmonic)
	case *wilson:
		if scale(t.visits, 1); !o.Rooted {
			scale(t.visits, 3)
		}
	case cftp, fill, intoTheFuture:
		// Coupling from the past and its kin follow every state until all have met.
		meeting, atLeast, err := meetingTime(ctx, c, t)
		if err != nil {
			return Forecast{}, err
		}
		f.Basis = "the time that two copies take to meet"
		if scale(meeting, couplingFactor*n); a.Interruptible {
			scale(meeting, 6*n) // Fill's algorithm draws each horizon afresh
		}
		f.AtLeast = f.AtLeast || atLeast
	default:
		ticks, _, samples := pilot(ctx, c, sampler, Run{}, math.MaxInt64)
		f.Ticks, f.Basis, f.AtLeast = big.NewFloat(max(1, float64(ticks)/float64(max(samples, 1)))), "a pilot run", samples == 0
		return f, ctx.Err()
	}
	f.Ticks = exp(logTicks)
	return f, nil
}

func exp(x float64) *big.Float { return bigfloat.Exp(big.NewFloat(x)) }

// ofWindows completes the forecast for a window of Crank and Fill's. Given that
// all copies are in the first state, it succeeds with probability
// (N-1)!·p₁₁·∏ p₁ₗ·w; in the long run they are there with probability π₁^N.
func (f Forecast) ofWindows(ticks int64, row []float64, t timescales) Forecast {
	n := float64(len(row))
	logFirst, _ := math.Lgamma(n)
	logFirst += math.Log(max(row[0], tiny)) + t.logTrees
	for _, p := range row {
		logFirst += math.Log(max(p, tiny))
	}
	logLater := logFirst + n*math.Log(max(t.pi[0], tiny))
	f.window, f.first, f.later = ticks, exp(min(logFirst, 0)), exp(min(logLater, 0))
	f.Ticks = new(big.Float).Quo(big.NewFloat(float64(ticks)), f.later)
	f.Basis, f.AtLeast = "the success rate of a window", t.rough || min(t.pi[0], floats.Min(row)) <= tiny
	return f
}

func firstRow(c *chain.Chain) []float64 {
	row := make([]float64, c.N())
	for _, e := range c.Row(0) {
		row[e.To], _ = e.Weight.Float64()
	}
	return row
}

// averagedRow is the first row of (P + P² + … + P^N)/N. On a large chain the
// last power that can be afforded stands for the rest.
func averagedRow(rows [][]step) []float64 {
	const maxWork = 1e8
	n := len(rows)
	sum, law, next := make([]float64, n), make([]float64, n), make([]float64, n)
	law[0] = 1
	k := 0
	for work := 0; k < n && work < maxWork; k++ {
		copy(next, law)
		for i, row := range rows {
			for _, s := range row {
				next[i] -= law[i] * s.p
				next[s.to] += law[i] * s.p
			}
			work += 1 + len(row)
		}
		law, next = next, law
		floats.Add(sum, law)
	}
	floats.AddScaled(sum, float64(n-k), law)
	floats.Scale(1/float64(n), sum)
	return sum
}

// within is the chance that one of the windows that fit in a deadline succeeds:
// 1 - (1-first)(1-later)^(k-1).
func (f Forecast) within(deadline int64) *big.Float {
	k := deadline / f.window
	if k == 0 {
		return new(big.Float)
	}
	rest := new(big.Float).Mul(f.later, big.NewFloat(float64(k-1)))
	// Below 2^-40, 1-(1-q)^k is kq to more digits than are shown. Above it q is at
	// least 2^-103, so 192 bits hold 1-q.
	if one := big.NewFloat(1).SetPrec(192); rest.MantExp(nil) > -40 && rest.Sign() > 0 {
		if rest.Cmp(big.NewFloat(50)) > 0 || f.later.Cmp(one) >= 0 {
			return one
		}
		miss := bigfloat.Pow(new(big.Float).Sub(one, f.later), big.NewFloat(float64(k-1)).SetPrec(192))
		rest = miss.Sub(one, miss)
	}
	rest.Mul(rest, new(big.Float).Sub(big.NewFloat(1), f.first))
	return rest.Add(rest, f.first)
}

// FormatTicks writes a positive number to two digits, as 16, 2100 or 1.3e109.
func FormatTicks(x *big.Float) string {
	if small, _ := x.Float64(); small < 99_500 {
		rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.1e", small), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	if x.IsInf() {
		return "∞"
	}
	// Printing x itself would write out all its digits first.
	ln, _ := bigfloat.Log(new(big.Float).SetPrec(64).Set(x)).Float64()
	power := math.Floor(ln/math.Ln10 - math.Log10(0.995))
	return fmt.Sprintf("%.1fe%.0f", max(1, math.Exp(ln-power*math.Ln10)), power)
}
