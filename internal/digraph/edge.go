package digraph

// An Edge leads from one state to another. Every package's Edge is this type.
type Edge[Weight any] struct {
	From, To int
	Weight   Weight
}
