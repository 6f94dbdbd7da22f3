// Package rule runs a saved rule as a passive sampler. [Read] passes it through
// package verify first, and [Rule.Algorithm] makes a [sampling.Algorithm] of it.
//
// A rule is one trial. A trial begins whenever the copies are in the rule's start
// states and none is under way. It ends with an output, or as soon as the paths can
// meet no further stop; the next may begin on that very row.
//
// That is exact and interruptible. Whether a trial begins at time s, with no output
// so far, is settled by time s. So the chance of output j at time T is a sum over s of
// that event's chance times the rule's f_j at time T − s, and each f is in proportion
// to π. Trials must not overlap: an earlier one, still under way, would take the
// place of a later one on some of its paths and not on others.
//
// States count from 0.
//
// # The files
//
//	rule.go     reading, and the algorithm
//	sampler.go  the trials, and coins with any rational chance
//	phase.go    copies of a periodic chain that would never be at the start together
//	class.go    whether a chain, or a log, is of the rule's class
package rule
