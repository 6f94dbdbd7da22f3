// Package mixing says how long is long enough: how far a chain is from its
// stationary law π at each time, in total variation.
//
// The distance at time t is d(t) = max over x of ‖Pᵗ(x,·) − π‖, where ‖μ − π‖ is the
// sum of μ(y) − π(y) over the states at which that is positive. It never rises.
//
// exact.go steps in whole numbers, which lengthen with t. bounds.go squares the
// matrix in fixed point, with proved bounds, to reach far later times. time.go finds
// the mixing time from the two. Floating point only estimates the work.
package mixing
