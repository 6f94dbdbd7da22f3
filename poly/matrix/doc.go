// Package matrix finds the minors of matrices of polynomials.
//
// By Cramer's rule, m homogeneous equations in m + 1 unknowns are solved by their
// signed m×m minors. The last of those is the determinant of the first m columns,
// so one computation serves stationary laws and tree polynomials alike.
//
//	minors.go       [Expand], for few rows
//	interpolate.go  [Plan], for few variables
//	shape.go        the bounds that make it certain
//	grid.go         its points, and Newton's formula
package matrix
