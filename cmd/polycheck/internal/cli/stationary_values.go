package cli

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/exact"
)

// A stationaryTable is all fractions, all decimals or all formulas.
type stationaryTable struct {
	columns [][]stationaryValue
	digits  int // of the decimals, or 0 if the values are exact
}

// A stationaryValue is a number as it is printed, or else a formula.
type stationaryValue struct {
	number  string
	about   string // a fraction's leading digits, where they help
	formula *chain.Quotient
}

const (
	// stationaryShortBits admits denominators of 24 digits, so that a fraction
	// fits a line beside its state and its leading digits.
	stationaryShortBits = 80
	stationaryAbout     = 6
	stationaryInfinite  = "inf"
)

// law finds no more of a class's law than is to be printed.
func (o stationaryOptions) law(ctx context.Context, c *chain.Chain, class chain.Class) (_ stationaryClass, err error) {
	var law chain.Law
	if digits, shortBits := o.rounding(); o.exact {
		law, err = c.Law(ctx, class)
	} else {
		law, err = c.RoundedLaw(ctx, class, digits, shortBits)
	}
	if err != nil {
		return stationaryClass{}, err
	}
	if law.Decimals == nil {
		return stationaryClass{class, law.Reversible, o.numbers(law.Pi)}, nil
	}
	return stationaryClass{class, law.Reversible, o.decimals(law.Decimals)}, nil
}

// times does the same for the times to reach the targets.
func (o stationaryOptions) times(ctx context.Context, c *chain.Chain, targets []int) (_ stationaryTable, err error) {
	var times chain.Fractions
	var decimals []string
	if digits, shortBits := o.rounding(); o.exact {
		times, err = c.HittingTimes(ctx, targets...)
	} else {
		times, decimals, err = c.RoundedHittingTimes(ctx, digits, shortBits, targets...)
	}
	if err != nil || decimals != nil {
		return o.decimals(decimals), err
	}
	return o.numbers(times), nil
}

func (o stationaryOptions) rounding() (digits, shortBits int) {
	if o.digits > 0 {
		return o.digits, 0
	}
	return exact.Digits, stationaryShortBits
}

func (o stationaryOptions) decimals(texts []string) stationaryTable {
	column := make([]stationaryValue, len(texts))
	for i, text := range texts {
		column[i].number = cmp.Or(text, stationaryInfinite)
	}
	digits, _ := o.rounding()
	return stationaryTable{[][]stationaryValue{column}, digits}
}

func (o stationaryOptions) numbers(columns ...chain.Fractions) stationaryTable {
	t := stationaryTable{digits: o.digits}
	if !o.exact && slices.ContainsFunc(columns, func(f chain.Fractions) bool {
		return f.Den.BitLen() > stationaryShortBits ||
			slices.ContainsFunc(f.Num, func(n *big.Int) bool { return n != nil && n.BitLen() > 2*stationaryShortBits })
	}) {
		t.digits = cmp.Or(o.digits, exact.Digits)
	}
	for _, f := range columns {
		column := make([]stationaryValue, len(f.Num))
		var fractions []string
		if t.digits == 0 {
			fractions = f.Strings()
		}
		for i, num := range f.Num {
			switch v := &column[i]; {
			case num == nil:
				v.number = stationaryInfinite
			case num.Cmp(f.Den) == 0:
				v.number = "1" // which tells it from a number that rounds to 1
			case t.digits > 0:
				v.number = exact.Quotient(num, f.Den, t.digits)
			default:
				if v.number = fractions[i]; len(columns) == 1 && !o.exact && strings.Contains(v.number, "/") {
					v.about = exact.Quotient(num, f.Den, stationaryAbout)
				}
			}
		}
		t.columns = append(t.columns, column)
	}
	return t
}

func stationaryFormulas(columns ...[]chain.Quotient) (t stationaryTable) {
	for _, quotients := range columns {
		column := make([]stationaryValue, len(quotients))
		for i, q := range quotients {
			if q.Den.IsZero() {
				column[i].number = stationaryInfinite
			} else {
				column[i].formula = &q
			}
		}
		t.columns = append(t.columns, column)
	}
	return t
}

// formulas returns those of every table.
func (a *stationaryAnswer) formulas() (all []*chain.Quotient) {
	columns := slices.Concat(a.absorption.columns, a.passageTimes.columns, a.hittingTimes.columns)
	for _, c := range a.closed {
		columns = append(columns, c.pi.columns...)
	}
	for _, v := range slices.Concat(columns...) {
		if v.formula != nil {
			all = append(all, v.formula)
		}
	}
	return all
}

func (t stationaryTable) row(i int) []string {
	row := make([]string, len(t.columns))
	for j, column := range t.columns {
		row[j] = column[i].String()
	}
	return row
}

func (v stationaryValue) String() string {
	if v.formula != nil {
		return v.formula.String()
	}
	return v.number
}

func (v stationaryValue) latex() string {
	if v.formula != nil {
		return v.formula.LaTeX()
	}
	if num, den, ok := strings.Cut(v.number, "/"); ok {
		return `\frac{` + num + "}{" + den + "}"
	}
	if digits, power, ok := strings.Cut(v.number, "e"); ok {
		exponent, _ := strconv.Atoi(power) // written by exact.Quotient
		return fmt.Sprintf(`%s \times 10^{%d}`, digits, exponent)
	}
	return strings.Replace(v.number, stationaryInfinite, `\infty`, 1)
}
