//go:build !amd64

package modp

// hasAVX2 is false here, so these are never called.

func forward4AVX2(_, _ []float64, _, _ int, _, _ float64)                    {}
func backward4AVX2(_, _ []float64, _, _ int, _, _ float64)                   {}
func forwardLeavesAVX2(_, _ []float64, _ int, _, _ float64)                  {}
func backwardLeavesAVX2(_, _ []float64, _ int, _, _ float64)                 {}
func forward2AVX2(_, _ []float64, _, _, _ float64)                           {}
func backward2AVX2(_, _ []float64, _, _, _ float64)                          {}
func timesAVX2(_, _, _ []float64, _, _ float64)                              {}
func scaleAVX2(_, _ []float64, _, _, _ float64)                              {}
func addScaledAVX2(_, _, _ []float64, _, _, _ float64)                       {}
func addMulAVX2(_, _ []uint64, _, _, _ float64)                              {}
func addRadixAMD64(_ *uint, _ int, _ *uint64, _ []uint64, _ *float64, _ int) {}
