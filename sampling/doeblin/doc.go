// Package doeblin studies the random graph behind coupling from the past, after
// Baccelli, Haji-Mirsadeghi and Murphy, "Doeblin Trees" (arXiv 1811.10058).
//
// Give each time t its own randomness ξ_t. The Doeblin graph has a vertex (t, x)
// for every time and state, and an arrow from it to (t+1, h(x, ξ_t)), so that paths
// that meet go on together. The bridge graph of a state x* is the part reached
// from x* at any time. It holds one path that returns to every state in both
// directions of time, and that bi-recurrent path is the stationary chain.
//
// A [Graph] is one such graph, fixed by a seed, and a [Window] a finite piece of
// it. [SliceLaw] is the exact law of a bridge graph's slices, and [Survey] gathers
// all the figures about a chain. States count from 0.
//
// # Files
//
//   - Chains and couplings: chain.go, examples.go. Graphs and windows: graph.go.
//   - Exact figures: solve.go, from slices.go, moments.go and transport.go.
//   - Simulated ones: simulate.go, memory.go. All together: survey.go, figure.go.
//   - Pictures: picture.go, dot.go.
package doeblin
