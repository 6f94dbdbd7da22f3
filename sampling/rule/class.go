package rule

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/poly"
	"github.com/polycheck/polycheck/sampling"
)

// ErrClass is wrapped by the refusal of a chain or a log.
var ErrClass = errors.New("the chain is not of the rule's class")

func outside(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrClass, fmt.Sprintf(format, args...))
}

// Assumes says, to follow "exact only if", what a log cannot show.
func (r *Rule) Assumes() string {
	switch r.file.Class {
	case "reversible":
		return "the chain is reversible and on the rule's support"
	case "family":
		return "the chain is one of the rule's family"
	}
	return "the chain is irreducible and on the rule's support"
}

func (r *Rule) checkStates(n int) error {
	if want := len(r.file.Steps); n != want {
		return outside("it has %d states, and the rule is for %d", n, want)
	}
	return nil
}

func (r *Rule) fits(c *chain.Chain) error {
	if err := r.checkStates(c.N()); err != nil {
		return err
	}
	names := c.States()
	for i, row := range r.file.Steps {
		for j, possible := range row {
			if steps := c.At(i, j).Sign() > 0; steps && !possible {
				return outside("it steps from %s to %s, and no chain of the class does", names[i], names[j])
			} else if possible && !steps {
				var advice string
				if i == j && r.file.Family == nil {
					advice = "; its lazy version (I + P)/2 has every hold, and the same π"
				}
				return outside("it never steps from %s to %s, and every chain of the class can%s", names[i], names[j], advice)
			}
		}
	}
	if r.file.Class == "reversible" && !c.Reversible() {
		return outside("it is not reversible")
	}
	if r.file.Family == nil {
		return nil
	}
	if err := r.solve(c); err != nil {
		return err
	}
	return r.balances(c)
}

// solve looks for the parameters that give c, by taking each in turn from a linear entry.
// The other entries are left to balances: substituting in them could take any time.
func (r *Rule) solve(c *chain.Chain) error {
	gaps := make([]poly.Poly, c.N()*c.N()) // each linear entry less the chain's
	for i, row := range r.file.Family {
		for j, text := range row {
			entry, err := poly.Parse(context.Background(), text) // short, and multiplied out
			if err != nil {
				return fmt.Errorf("row %d, column %d of the rule's family: %w", i+1, j+1, err)
			}
			if entry.Degree() <= 1 {
				gaps[i*c.N()+j] = entry.Sub(poly.Rat(c.At(i, j)))
			}
		}
	}
	for {
		for n, gap := range gaps {
			if x, settled := gap.Constant(); settled && x.Sign() != 0 {
				i, j := n/c.N(), n%c.N()
				return outside("it steps from %s to %s with chance %s, but the family has %s there, which the other entries make %s",
					c.States()[i], c.States()[j], c.At(i, j).RatString(), r.file.Family[i][j], x.Add(x, c.At(i, j)).RatString())
			}
		}
		n := slices.IndexFunc(gaps, func(gap poly.Poly) bool { return gap.Degree() == 1 })
		if n < 0 {
			return nil
		}
		name := gaps[n].Vars()[0]
		slope, _ := gaps[n].Coefficient(name, 1).Constant()
		value := map[string]poly.Poly{name: poly.Var(name).Sub(gaps[n].Scale(slope.Inv(slope)))}
		for n, gap := range gaps {
			gaps[n] = gap.Subst(value)
		}
	}
}

// balances checks the rule on c itself, for a family that solve leaves in doubt.
func (r *Rule) balances(c *chain.Chain) error {
	byTime := r.chances(c)
	for _, time := range slices.Sorted(maps.Keys(byTime)) {
		f, in := byTime[time], make([]big.Rat, c.N())
		for i := range f {
			for _, e := range c.Row(i) {
				in[e.To].Add(&in[e.To], new(big.Rat).Mul(&f[i], e.Weight))
			}
		}
		for j := range f {
			if in[j].Cmp(&f[j]) != 0 {
				return outside("on it the rule is biased at time %d, so no values of the parameters give it", time)
			}
		}
	}
	return nil
}

// Screen passes on a log of the rule's states, and ends it with [ErrClass] at a step
// that no chain of the class makes. Nothing more can be known from a log: see [Rule.Assumes].
func (r *Rule) Screen(log sampling.Recording) sampling.Recording {
	return &screened{Recording: log, rule: r, names: log.States()}
}

type screened struct {
	sampling.Recording
	rule  *Rule
	names []string
	last  []int
}

func (s *screened) Next() ([]int, error) {
	names := s.names
	if err := s.rule.checkStates(len(names)); err != nil {
		return nil, err
	}
	row, err := s.Recording.Next()
	if err != nil {
		s.last = s.last[:0]
		return row, err
	}
	for c := range min(len(s.last), len(row), len(s.rule.file.Start)) {
		// A state out of range is for the watcher to refuse.
		if i, j := s.last[c], row[c]; uint(i) < uint(len(names)) && uint(j) < uint(len(names)) && !s.rule.file.Steps[i][j] {
			return nil, outside("trajectory %d steps from %s to %s, and no chain of the class does", c+1, names[i], names[j])
		}
	}
	s.last = append(s.last[:0], row...)
	return row, nil
}
