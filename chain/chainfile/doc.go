// Package chainfile reads a Markov chain, or a weighted graph, from the file in
// which its user already has it: a table, a workbook, JSON, an edge list,
// Matrix Market, PRISM, DOT, or observed sequences.
//
// # Two stages
//
// [Read] gives a [File]: the states, and the edges with their weights as written,
// decimals exactly. [File.Graph] takes those weights as they are. [File.Chain]
// decides whether they are probabilities, counts or rates, and gives a [Reading],
// which [Reading.Write] saves.
// States count from 0; lines and columns in messages count from 1.
//
// # Every cell is accounted for
//
// A line, column or attribute is left out only if it cannot change the answer.
// Where two readings of a file would differ, both stages refuse and name the place.
// The error is an [OptionError] if one of the [Options] would settle the matter.
//
// # Files
//
//	chainfile.go   Read and its options
//	format.go      which format a text is in
//	file.go        File, its errors, and the reader that builds one
//	number.go      a cell as a weight
//	states.go      the order and spelling of states
//	graph.go       a File as a graph; undirected edges, and values for variables
//	support.go     its moves alone, unless that would untie its entries
//	reading.go     a File as a chain
//	sums.go        rows in whole numbers, and what rounding explains
//	write.go       a Reading as a file
//
//	grid.go        rows of cells, from text.go, typeset.go, latex.go, xlsx.go or json.go
//	table.go       a grid as a matrix, with layout.go, doubts.go, cells.go and labels.go
//	edges.go       a grid as a list of edges
//	headings.go    what the names of columns and rows say
//	margins.go     totals
//	sequence.go    observed sequences
//	market.go, prism.go, dot.go   formats that have a specification
package chainfile
