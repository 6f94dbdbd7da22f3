package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"slices"
	"strings"
	"unicode"
)

// Limits on a file and on the work of checking it.
const (
	maxBytes        = 32 << 20
	maxStates       = 12
	maxCopies       = 32
	maxTransitions  = 250 // copies × time, so that an exponent, even plus one, fits in a byte
	maxDigits       = 1000
	maxTerms        = 2_000_000
	maxTrees        = 200_000
	maxMonomials    = 10_000_000
	maxExponents    = 200_000_000 // monomials × variables, which is what fills the memory
	maxDegree       = 120         // of a term in a family or its law, so that a product of two fits in a byte
	maxFamilyDigits = 30
	maxWork         = 400_000_000 // in look-ups of a monomial
	termBytes       = 256         // a term of a family counts once more for each so many
)

// ErrTooLarge is wrapped by the error for a file past a limit.
var ErrTooLarge error = tooLarge{}

type tooLarge struct{}

func (tooLarge) Error() string { return "too large to verify" }

// Is matches the other packages' ErrTooLarge, which this one may not import.
func (tooLarge) Is(target error) bool {
	_, is := target.(interface{ TooLarge() })
	return is
}

// A Result is the verdict on a well-formed file.
type Result struct {
	Valid          bool            `json:"valid"`
	Kind           string          `json:"kind"`             // "rule" or "certificate"
	Statement      string          `json:"statement"`        // what the file claims
	Reason         string          `json:"reason,omitempty"` // why it is not valid
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	Impossible     int             `json:"impossible_stops,omitempty"` // stops that leave the support, and so never happen
	Rule           *Rule           `json:"-"`                          // if it is a valid rule
}

// A Rule is what a valid rule's file says. Its states count from 0.
type Rule struct {
	Class  string
	Start  []int      // of each copy
	Steps  [][]bool   // the entries that are positive, holds included; the others are 0
	Family [][]string // the entries as they are written, in the class "family"
	Stops  []Stop     // those that can happen
}

// A Stop says: if the copies have followed Paths, stop with chance Weight and give Output.
type Stop struct {
	Paths  [][]int
	Output int
	Weight *big.Rat
}

// Check reads a rule or a certificate and judges it. An error means that there is
// no verdict: the file is malformed or past a limit, or ctx ended.
func Check(ctx context.Context, r io.Reader) (Result, error) {
	c := &checker{ctx: ctx}
	err := c.check(r)
	if reason, ok := errors.AsType[rejection](err); ok {
		c.result.Reason = string(reason)
		return c.result, nil
	}
	if err != nil {
		return Result{}, err
	}
	c.result.Valid = true
	return c.result, nil
}

// A rejection is the error that makes a well-formed file invalid.
type rejection string

func (r rejection) Error() string { return string(r) }

type checker struct {
	file
	family
	allowed [maxStates][]int                        // the states that each state may move to
	names   []string                                // the variables
	chance  [maxCopies][maxStates][maxStates]factor // by copy, from and to; nil for a step that is not allowed, and for a hold outside a family
	ctx     context.Context
	work    int
	bulk    int // how many more than one a term counts for
	result  Result
}

func (c *checker) check(r io.Reader) error {
	if err := decode(r, &c.file); err != nil {
		return err
	}
	if err := c.validate(); err != nil {
		return err
	}
	if c.Class == familyClass {
		if err := c.readFamily(); err != nil {
			return err
		}
	}
	if err := c.readSupport(); err != nil {
		return err
	}
	c.parametrise()
	if c.Format == ruleFormat {
		return c.checkRule()
	}
	c.result.Kind, c.result.Statement = "certificate", c.statement("no rule", c.Horizon)
	if c.Class == familyClass {
		return c.checkFamilyCertificate()
	}
	return c.checkCertificate()
}

// spend accounts for work, and says when to give up.
func (c *checker) spend(work int) error {
	if c.work += work; c.work > maxWork {
		return fmt.Errorf("%w: it takes more than %d steps", ErrTooLarge, maxWork)
	}
	return c.ctx.Err()
}

// grow accounts for making more terms, beside those that are kept.
func (c *checker) grow(kept, more int) error {
	if most := maxTerms / (1 + c.bulk); kept+more > most {
		return fmt.Errorf("%w: the polynomials would pass %d terms", ErrTooLarge, most)
	}
	return c.spend(10 * more * (1 + c.bulk))
}

// productWork is what it costs, beyond a look-up, to multiply numbers of so many bits.
func productWork(a, b int) int { return a / 64 * (1 + b/64) / 64 }

func (c *checker) export(stops []stop) *Rule {
	fromZero := func(states []int) (less []int) {
		for _, state := range states {
			less = append(less, state-1)
		}
		return less
	}
	rule := &Rule{Class: c.Class, Start: fromZero(c.Start), Family: c.Family, Steps: make([][]bool, c.States)}
	for i := range c.States {
		for j := range c.States {
			rule.Steps[i] = append(rule.Steps[i], c.possible(i, j))
		}
	}
	for _, s := range stops {
		paths := make([][]int, c.Copies)
		for n, path := range s.Paths {
			paths[n] = fromZero(path)
		}
		rule.Stops = append(rule.Stops, Stop{paths, s.Output - 1, s.weight})
	}
	return rule
}

// statement puts a claim into words.
func (f *file) statement(subject string, time int) string {
	copies := fmt.Sprintf("%d copies", f.Copies)
	if f.Copies == 1 {
		copies = "1 copy"
	}
	chains := fmt.Sprintf("chains on %d states", f.States)
	switch f.Class {
	case "reversible":
		chains = "reversible " + chains
	case "distinct":
		chains += ", one for each copy and with a common π,"
	}
	entries := "with positive entries"
	if f.Class == familyClass {
		entries = "with the rows"
		for _, row := range f.Family {
			entries += " (" + strings.Join(strings.Fields(strings.Join(row, ", ")), " ") + ")"
		}
		entries += ", where each entry that is not 0 is positive"
		// Letters of other scripts can pass for one another, and marks can be invisible.
		if names := slices.Sorted(maps.Keys(f.Point)); strings.ContainsFunc(strings.Join(names, ""), func(r rune) bool { return r > unicode.MaxASCII }) {
			entries += " and the parameters are " + strings.Trim(fmt.Sprintf("%+q", names), "[]")
		}
	} else if f.Support != nil {
		entries = "whose positive entries are the holds and"
		for _, e := range f.Support {
			entries += fmt.Sprintf(" %d→%d", e[0], e[1])
		}
	}
	start := fmt.Sprint("state ", f.Start[0])
	if slices.Min(f.Start) != slices.Max(f.Start) {
		start = "the states " + strings.ReplaceAll(strings.Trim(fmt.Sprint(f.Start), "[]"), " ", ", ")
	}
	return fmt.Sprintf("%s that watches %s from %s and can stop by time %d is an interruptible exact sampler for the class of %s %s",
		subject, copies, start, time, chains, entries)
}
