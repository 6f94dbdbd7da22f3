package matrix

import (
	"encoding/binary"
	"maps"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/internal/modular"
	"github.com/polycheck/polycheck/internal/sparse"
	"github.com/polycheck/polycheck/poly"
)

// A shape is a matrix taken apart by monomial, with bounds on its minors. A term of a
// minor takes an entry from each row, and from each column but one, so rows and columns
// each give a bound.
type shape struct {
	vars      []string
	monomials [][]int  // the exponents of vars, for each that occurs
	parts     [][]part // by row
	pattern   sparse.Pattern
	terms     int      // in all the entries
	scale     *big.Int // the product of the factors that made the rows whole

	degrees []int   // in each of vars, but for the last if it stays at 1
	total   int     // the degree in those together
	count   float64 // of the monomials within those bounds
	bits    int     // in a coefficient
	// exact, if the minors are homogeneous, has the degree of each.
	exact []int
}

// A part holds a row's coefficients of one monomial.
type part struct {
	monomial int
	sparse.Row
}

// maxVars spares a matrix with many variables the work of measuring it. With more, a
// minor of degree 8 may have too many terms.
const maxVars = 16

// measure reports false if the minors may have more monomials than the limit.
func (s *shape) measure(rows []Row, limit int) bool {
	degree := map[string]int{}
	for _, row := range rows {
		for _, entry := range row {
			for _, v := range entry.Vars() {
				degree[v] += entry.DegreeIn(v)
			}
			if len(degree) > maxVars {
				return false
			}
		}
	}
	// The last variable, which may stay at 1, is the most common.
	s.vars = slices.SortedFunc(maps.Keys(degree), poly.CompareVars)
	slices.SortStableFunc(s.vars, func(a, b string) int { return degree[a] - degree[b] })
	s.takeApart(rows)

	m, vars := len(rows), len(s.vars)
	all := func(exps []int) int { return sum(exps[:vars]) }
	rowMost, columnMost := s.most(all)
	rowLeast, columnLeast := s.most(func(exps []int) int { return poly.MaxExponent - all(exps) })
	for j := range m + 1 {
		switch {
		case isLevel(rowMost, rowLeast):
			s.exact = append(s.exact, sum(rowMost))
		case isLevel(columnMost, columnLeast):
			s.exact = append(s.exact, sum(columnMost)-columnMost[j])
		}
	}
	if s.exact != nil && vars > 0 {
		vars--
	}
	bound := func(byRow, byColumn []int) int { return min(sum(byRow), sum(byColumn)-slices.Min(byColumn)) }
	for v := range vars {
		s.degrees = append(s.degrees, bound(s.most(func(exps []int) int { return exps[v] })))
	}
	s.total = min(bound(s.most(all)), sum(s.degrees))
	s.bits = s.coefficientBits()
	if s.total >= limit || sum(rowMost) > poly.MaxExponent {
		return false
	}
	s.count = countGrid(s.degrees, s.total)
	return s.count <= float64(limit)
}

func sum(terms []int) (total int) {
	for _, t := range terms {
		total += t
	}
	return total
}

// isLevel reports whether each line's terms all have one degree, given their most, and
// the most by which they fall short of MaxExponent. An empty line has 0 for both.
func isLevel(most, short []int) bool {
	return slices.EqualFunc(most, short, func(a, b int) bool { return a+b == poly.MaxExponent || a+b == 0 })
}

func (s *shape) takeApart(rows []Row) {
	s.parts, s.pattern, s.scale = make([][]part, len(rows)), make(sparse.Pattern, len(rows)), big.NewInt(1)
	known, exps := map[string]int{}, make([]int, len(s.vars))
	var key []byte
	for i, row := range rows {
		var coefficients []*big.Rat
		var places [][2]int // monomial and column
		for _, j := range slices.Sorted(maps.Keys(row)) {
			s.pattern[i] = append(s.pattern[i], int32(j))
			for t := range row[j].Terms() {
				clear(exps)
				for _, power := range t.Powers {
					exps[slices.Index(s.vars, power.Var)] = power.Exp
				}
				key = key[:0]
				for _, e := range exps {
					key = binary.AppendUvarint(key, uint64(e))
				}
				if _, ok := known[string(key)]; !ok {
					known[string(key)], s.monomials = len(s.monomials), append(s.monomials, slices.Clone(exps))
				}
				coefficients, places = append(coefficients, t.Coef), append(places, [2]int{known[string(key)], j})
			}
		}
		whole, at := modular.NewVector(coefficients), map[int]int{}
		s.scale.Mul(s.scale, whole.Den)
		s.terms += len(places)
		for k, place := range places {
			if _, ok := at[place[0]]; !ok {
				at[place[0]], s.parts[i] = len(s.parts[i]), append(s.parts[i], part{monomial: place[0]})
			}
			s.parts[i][at[place[0]]].AppendInt(place[1], whole.Num[k])
		}
	}
}

// most returns the most that a measure of monomials reaches in each row and column.
func (s *shape) most(measure func(exps []int) int) (byRow, byColumn []int) {
	byRow, byColumn = make([]int, len(s.parts)), make([]int, len(s.parts)+1)
	for i, parts := range s.parts {
		for _, part := range parts {
			size := measure(s.monomials[part.monomial])
			byRow[i] = max(byRow[i], size)
			for _, j := range part.Cols {
				byColumn[j] = max(byColumn[j], size)
			}
		}
	}
	return byRow, byColumn
}

// coefficientBits bounds the coefficients by the values where every variable has size
// 1, since each is a mean of such values, and those by Hadamard's inequality.
func (s *shape) coefficientBits() int {
	sizes := make(sparse.Matrix, len(s.parts))
	var t big.Int
	for i, parts := range s.parts {
		for _, part := range parts {
			for k, j := range part.Cols {
				sizes[i].AppendInt(int(j), t.Abs(part.Int(k, &t)))
			}
		}
	}
	return sizes.Merged().HadamardBits()
}

// appendPowers adds the powers in a monomial of minor j.
func (s *shape) appendPowers(powers []poly.Power, exps []int32, j int) []poly.Power {
	degree := 0
	for v, e := range exps {
		powers, degree = append(powers, poly.Power{Var: s.vars[v], Exp: int(e)}), degree+int(e)
	}
	if len(exps) < len(s.vars) {
		powers = append(powers, poly.Power{Var: s.vars[len(exps)], Exp: s.exact[j] - degree})
	}
	return powers
}
