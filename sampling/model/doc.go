// Package model draws exactly from chains with too many states to list, by
// monotone and anti-monotone coupling from the past.
//
// If the states have a least and a greatest, and an update keeps their order
// whatever its randomness, then all states have coalesced once those two have
// (Propp and Wilson, 1996). If it reverses the order, the two bounds are still
// enough, each being updated from the other (Häggström and Nelander, 1998).
//
// A [Chain] updates its whole state at once, and [Spins] one site at a time.
// [Ising] and [HardCore] are two such systems on a square grid. A [Recycler] draws
// the hard-core model on any graph by another method, which is interruptible.
//
// # Files
//
// coupling.go has coupling from the past, and recycler.go the recycler. grid.go and
// ising.go have the models, batch.go draws many samples, and picture.go shows one.
package model
