package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// Limits on a file and on the work of checking it.
const (
	maxBytes       = 32 << 20
	maxStates      = 12
	maxCopies      = 32
	maxTransitions = 250 // copies × time, so that an exponent, even plus one, fits in a byte
	maxDigits      = 1000
	maxTerms       = 2_000_000
	maxTrees       = 200_000
	maxMonomials   = 10_000_000
	maxExponents   = 200_000_000 // monomials × variables, which is what fills the memory
	maxWork        = 400_000_000 // in look-ups of a monomial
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
	allowed [maxStates][]int                        // the states that each state may move to
	names   []string                                // the variables
	chance  [maxCopies][maxStates][maxStates]factor // by copy, from and to; nil for a hold or a move that is not allowed
	ctx     context.Context
	work    int
	result  Result
}

func (c *checker) check(r io.Reader) error {
	if err := decode(r, &c.file); err != nil {
		return err
	}
	if err := c.validate(); err != nil {
		return err
	}
	if err := c.readSupport(); err != nil {
		return err
	}
	c.parametrise()
	if c.Format == ruleFormat {
		return c.checkRule()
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
	if f.Support != nil {
		entries = "whose positive entries are the holds and"
		for _, e := range f.Support {
			entries += fmt.Sprintf(" %d→%d", e[0], e[1])
		}
	}
	return fmt.Sprintf("%s that watches %s from state 1 and can stop by time %d is an interruptible exact sampler for the class of %s %s",
		subject, copies, time, chains, entries)
}
