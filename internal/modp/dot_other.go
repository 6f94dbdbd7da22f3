//go:build !amd64

package modp

// hasAVX2 is false here, so these are never called.

func sumPairsAVX2(_, _ []uint64) (lo, hi uint64) { return 0, 0 }
func wrappingDotAVX2(_, _ []uint32) uint32       { return 0 }
