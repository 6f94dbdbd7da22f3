package verify

// This file refuses what is malformed or past a limit, before any proof begins.

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
)

const (
	ruleFormat        = "polycheck-rule"
	certificateFormat = "polycheck-certificate"
	familyClass       = "family"
)

// A file is either format. Its states count from 1.
type file struct {
	Format, Class  string
	States, Copies int
	Support        [][]int
	Start          []int
	Family         [][]string
	Point          map[string]json.RawMessage

	Stops       []stop
	denominator *big.Int // of all the stops' weights

	Horizon, Monomials int
	Order, Law         []string
	Steps              [][]row
}

type stop struct {
	Paths  [][]int
	Output int
	Weight json.RawMessage
	weight *big.Rat
	scaled *big.Int // the weight times the common denominator
}

type row struct {
	Pair, Monomial []int
	Times          json.RawMessage
	times          *big.Rat
}

func within(numbers []int, low, high int) bool {
	return !slices.ContainsFunc(numbers, func(x int) bool { return x < low || x > high })
}

func (f *file) validate() error {
	switch {
	case !slices.Contains([]string{"general", "reversible", "distinct", familyClass}, f.Class):
		return fmt.Errorf(`"class" must be "general", "reversible", "distinct" or "family", not %.40q`, f.Class)
	case f.States < 2 || f.States > maxStates:
		return fmt.Errorf(`"states" must be from 2 to %d, not %d`, maxStates, f.States)
	case f.Copies < 1 || f.Copies > maxCopies:
		return fmt.Errorf(`"copies" must be from 1 to %d, not %d`, maxCopies, f.Copies)
	case f.Class == "distinct" && f.States != 2:
		return fmt.Errorf("the class distinct has 2 states, not %d", f.States)
	case f.Horizon < 0 || f.Format == certificateFormat && f.Monomials < 1:
		return errors.New(`"horizon" must be at least 0, and "monomials" at least 1`)
	case f.Horizon > maxTransitions/f.Copies:
		return fmt.Errorf("%w: copies × horizon is over %d", ErrTooLarge, maxTransitions)
	case f.Monomials > maxMonomials || f.Monomials*len(f.Order) > maxExponents:
		return fmt.Errorf("%w: it has over %d monomials, or over %d exponents in them", ErrTooLarge, maxMonomials, maxExponents)
	}
	if f.Start == nil {
		f.Start = slices.Repeat([]int{1}, f.Copies)
	}
	if len(f.Start) != f.Copies || !within(f.Start, 1, f.States) {
		return fmt.Errorf(`"start" must be a state from 1 to %d for each of the %d copies`, f.States, f.Copies)
	}
	if err := f.validateFamily(); err != nil {
		return err
	}
	f.denominator = big.NewInt(1)
	for n := range f.Stops {
		if err := f.validateStop(&f.Stops[n]); err != nil {
			return fmt.Errorf("stop %d: %w", n+1, err)
		}
	}
	for n, rows := range f.Steps {
		for r := range rows {
			if err := f.validateRow(&rows[r]); err != nil {
				return fmt.Errorf("step %d: %w", n+1, err)
			}
		}
	}
	return nil
}

func (f *file) validateFamily() error {
	switch isFamily := f.Class == familyClass; {
	case isFamily != (f.Family != nil) || isFamily != (f.Point != nil) || isFamily && f.Support != nil:
		return errors.New(`the class family, and no other, has the keys "family" and "point", in version 2; it has no "support"`)
	case !isFamily && f.Law != nil:
		return errors.New(`only the class family has a "law"`)
	case isFamily && len(f.Family) != f.States || slices.ContainsFunc(f.Family, func(row []string) bool { return len(row) != f.States }):
		return fmt.Errorf(`"family" must have %d rows of %[1]d entries`, f.States)
	case len(f.Point) > maxStates*maxStates:
		return fmt.Errorf("%w: there are over %d parameters", ErrTooLarge, maxStates*maxStates)
	}
	return nil
}

// latest is the last time that the file speaks of.
func (f *file) latest() int {
	time := f.Horizon
	for _, s := range f.Stops {
		time = max(time, s.time())
	}
	return time
}

func (f *file) validateStop(s *stop) (err error) {
	switch s.weight, err = number(s.Weight); {
	case err != nil:
		return fmt.Errorf(`"weight" %w`, err)
	case s.weight.Sign() < 0:
		return errors.New(`"weight" is a chance, and cannot be negative`)
	case s.Output < 1 || s.Output > f.States:
		return fmt.Errorf(`"output" must be a state from 1 to %d, not %d`, f.States, s.Output)
	case len(s.Paths) != f.Copies:
		return fmt.Errorf(`"paths" needs one path for each of the %d copies, and has %d`, f.Copies, len(s.Paths))
	case f.Copies*s.time() > maxTransitions:
		return fmt.Errorf("%w: copies × time is over %d", ErrTooLarge, maxTransitions)
	}
	for n, path := range s.Paths {
		switch {
		case len(path) != len(s.Paths[0]):
			return fmt.Errorf("path %d has %d states and path 1 has %d, but the copies move in step", n+1, len(path), len(s.Paths[0]))
		case len(path) == 0 || path[0] != f.Start[n]:
			return fmt.Errorf("path %d must begin with %d, the state of that copy at time 0", n+1, f.Start[n])
		case !within(path, 1, f.States):
			return fmt.Errorf("path %d has a state outside 1 to %d", n+1, f.States)
		}
	}
	if !widen(f.denominator, s.weight, maxDigits) {
		return fmt.Errorf("%w: the weights' common denominator has over %d digits", ErrTooLarge, maxDigits)
	}
	return nil
}

func (f *file) validateRow(r *row) (err error) {
	switch r.times, err = number(r.Times); {
	case err != nil:
		return fmt.Errorf(`"times" %w`, err)
	case !r.times.IsInt():
		return errors.New(`"times" must be a whole number`)
	case len(r.Pair) != 2 || !within(r.Pair, 1, f.States):
		return fmt.Errorf(`"pair" must be two states from 1 to %d`, f.States)
	case len(r.Monomial) != len(f.Order) || !within(r.Monomial, 0, 255):
		return fmt.Errorf(`"monomial" must be %d exponents from 0 to 255`, len(f.Order))
	}
	return nil
}
