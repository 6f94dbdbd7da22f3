// Package compare runs the samplers side by side on one chain: what each costs,
// how well it fits the exact stationary law, and what a deadline does to it.
//
// Its figures are simulated or forecast, and are statistics, not verdicts.
// Package audit decides exactly whether a sampler is interruptible.
//
// [Samplers] takes every built-in algorithm, or those in [Options.Algorithms],
// among which may be your own. [Comparison.WriteChart] draws the result.
//
// # Files
//
//	compare.go     runs each sampler within a budget, or forecasts its cost
//	statistics.go  mean cost, and the fit to π at each deadline
//	chart.go       the picture
package compare
