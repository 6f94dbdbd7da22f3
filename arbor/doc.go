// Package arbor works with the arborescences of a directed graph: the spanning
// trees in which every edge points towards a root.
//
// The weight of a tree is the product of its edges' weights, and the tree
// polynomial w of a root is the sum of the weights of its trees. By the Markov
// chain tree theorem the stationary law of a chain is in proportion to these sums.
//
// # Making a graph
//
// [New] takes edges with polynomials for weights, [Unweighted] bare lists of
// neighbours, and [FromChain] a chain. [Complete] gives every edge a variable.
//
// # Asking about it
//
// [Graph.Trees] lists the trees. [Graph.Polynomial] builds w by the quickest route;
// [Graph.Expand], which enumerates, and [Graph.Determinant], which uses the
// matrix-tree theorem, check each other. [Graph.Write] prints a w too long to hold.
// [Graph.Count], [Graph.Factors] and [Graph.Certify] answer questions about w without
// building it.
//
// Graphs are immutable and safe for concurrent use. States count from 0; only
// the names of variables count from 1. A state out of range is a programmer's
// mistake, and panics.
//
// # Files
//
//	graph.go, edges.go, variables.go  graphs, undirected edges, and their variables
//	encode.go                         graphs as Go code and JSON, and their equality
//	enumerate.go, tops.go, text.go    the trees, one by one
//	expand.go, write.go               w from the trees, in memory or as a stream
//	determinant.go, count.go          w and the number of trees, from the Laplacian
//	polynomial.go                     the choice of route
//	blocks.go, factor.go              the factors that the graph's shape gives
//	certificate.go                    the proof that a factor is prime
//	abc.go                            Crank and Fill's graph with three weights
package arbor
