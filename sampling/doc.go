// Package sampling draws exactly from the stationary law of a Markov chain, and
// from its law on spanning trees.
//
// A sampler is exact if its output has the law π, and interruptible if it has
// that law given the time it took, so that slow runs may be thrown away.
//
// # Drawing
//
// [Draw] takes samples from a chain in one call. To choose among the [Algorithms],
// or to stream, use [Algorithm.Plan]. Both first refuse a chain on which the
// sampler would be wrong or might not finish, and a run that would take too long.
//
// # One sampler, three drivers
//
// Each sampler is written once. It is immutable, knows only the number of
// states, and keeps all that changes in a [Memory] that its driver owns. A
// [Passive] sampler watches copies of the chain and cannot steer them; an
// [Active] one asks for a step from any state it likes. All other randomness
// comes through [Coins]. So the same code serves a [Simulator], a [Watcher] of
// recorded trajectories, and package audit, which replays every step and coin.
//
// States count from 0. A tree gives each state's parent, and -1 at the root.
//
// # Files
//
//   - The contract: sampler.go and states.go. The algorithms: algorithms.go, and their
//     options: options.go.
//   - Before a run: plan.go, prepare.go, afford.go. Its cost: forecast.go, from
//     timescales.go, envelope.go and meeting.go.
//   - Passive samplers: popping.go, shared.go, randommap.go, crankfill.go, twocopy.go,
//     proppwilson.go, naive.go. Active ones: wilson.go, cftp.go, fill.go. Wrong ones,
//     for the audit to catch: controls.go. Their trees: arrows.go.
//   - Drivers: simulate.go, and watch.go with watcher.go, watch_pace.go and watch_screen.go.
//     Logs to watch: record.go.
//   - Exact randomness: rand.go, uniform.go, draw.go, deal.go, walk.go.
package sampling
