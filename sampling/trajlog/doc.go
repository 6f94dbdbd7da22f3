// Package trajlog streams a log of trajectories as rows of states, one for each
// time, which is what [sampling.Algorithm.Watch] draws from.
//
// A wide log has a column for each copy. A long one has the columns id, time and
// state. Both are read as they arrive and in fixed memory, except a log that is
// not in order of time, which is read whole and sorted. The rules for headers,
// times, breaks and missing values are those by which chainfile reads sequences.
//
// States count from 0, in the order of [Options.States].
//
// # Files
//
//   - trajlog.go: the options, and the reader of rows
package trajlog
