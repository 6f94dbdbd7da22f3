// Package modp is arithmetic modulo word-sized primes, and the one
// number-theoretic transform, which multiplies long integers and long lists of
// them.
//
//	field.go        Field: residues, and vectors of them
//	convolution.go  products and exact quotients of lists of integers; MulInt
//	floats.go       Floats and Fourier: residues kept as floats, for long work
//	primes.go       the transform's primes, roots and Chinese remaindering
//	transform.go    the truncated transform
//	vector.go       its inner loops, in Go
//	lanes.go        Fields: the loops of sparse elimination, for eight primes at once
//	dot.go          Paired: exact dot products, for dense elimination and lifting
//	*_amd64.*       the same loops for AVX2, generated
//
// # Assembly
//
// Each generated loop has a portable one beside it, and a test that they agree.
// The choice is made at run time. The generator, in gen, is a module of its own,
// so that the program does not depend on avo. After changing it, run
//
//	go generate ./internal/modp
package modp

//go:generate go run -C gen . -set vector -pkg modp -out ../vector_amd64.s -stubs ../vector_amd64.go
