//go:build !amd64

package modp

func floatMulAVX2(_, _, _ []float64, _, _ float64)             {}
func floatMulAddAVX2(_, _, _ []float64, _, _ float64)          {}
func floatMulSubAVX2(_, _, _ []float64, _, _ float64)          {}
func floatEliminateAVX2(_, _ []float64, _, _, _, _, _ float64) {}
