//go:build !amd64

package poly

// generated is false here, so these are never called.

func addMulWordsADX(_, _ *uint, _ int, _ uint) uint              { return 0 }
func addProductsAMD64(_ *uint64, _ *uint, _ int, _ *uint, _ int) {}
