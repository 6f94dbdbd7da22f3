package sampling

// WithFixedOdds stops the ε of shared popping from falling, which leaves few enough
// memories for the audit to solve them all.
func WithFixedOdds(s Sampler) Sampler {
	p := s.(sharedPopping)
	p.odds = p.odds[:1]
	return p
}
