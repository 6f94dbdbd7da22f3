//go:build !amd64

package poly

// generated is false here, so these are never called.

func addMulWordsADX(_, _ *uint, _ int, _ *uint, _ int) uint                     { return 0 }
func addProducts64(_ *uint64, _ *uint, _ int, _ *uint, _ int)                   {}
func addProducts128(_ *uint64, _ *uint, _ int, _ *uint, _ int)                  {}
func lastBlockAVX2(_ []uint64) (int, uint64)                                    { return 0, 0 }
func convolveAVX2(_, _, _ []int64)                                              {}
func moveBitsAVX2(_, _ []uint64, _ *int, _ int)                                 {}
func mergeAMD64(_ *uint64, _ *int64, _, _ *[]uint64, i, j, k int) (_, _, _ int) { return i, j, k }
