//go:build !amd64

package modp

// hasAVX2 is false here, so these are never called.

func addMulLanesAVX2(_ []Lanes, _ []int32, _ []Lanes, _ *Lanes, _ *[3]Lanes) {}
func takeLanesAVX2(_ []Lanes, _ []int32, _ []Lanes, _ *Lanes, _ *[3]Lanes)   {}
func dotLanesAVX2(_ *Lanes, _ []int32, _, _ []Lanes, _ *[3]Lanes)            {}
func invLanesAVX2(_ *Lanes, _ *[3]Lanes)                                     {}
