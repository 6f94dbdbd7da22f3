package chaintest

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/polycheck/polycheck/arbor"
	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/arbitrary"
	"github.com/polycheck/polycheck/poly"
)

// An Option is a [Property], or varies the size or the weights.
type Option interface{ apply(*config) }

type config struct {
	arbitrary.Shape
	bits    int
	rates   bool
	weights *rapid.Generator[poly.Poly]
}

// A Property holds of every value generated. Reversible may be joined to Positive or Periodic.
type Property uint

const (
	// Positive has a step from every state to every state.
	Positive = Property(arbitrary.Complete)
	// Irreducible has a path from every state to every state.
	Irreducible = Property(arbitrary.Strong)
	// Reversible is irreducible, and in detailed balance: a walk on an undirected graph.
	Reversible = Property(arbitrary.Symmetric)
	// Periodic is irreducible, with a period of 2 or more.
	Periodic = Property(arbitrary.Periodic)
	// Reducible has a state that cannot reach some other.
	Reducible = Property(arbitrary.Split)
)

func (p Property) apply(c *config) { c.Kind |= arbitrary.Kind(p) }

type option func(*config)

func (o option) apply(c *config) { o(c) }

// States bounds the number of states, which is by default from 1 to 6.
func States(least, most int) Option { return option(func(c *config) { c.Least, c.Most = least, most }) }

// Sparse allows each state at most so many edges besides those that the properties need.
func Sparse(extra int) Option { return option(func(c *config) { c.Extra = extra }) }

// Bits sets the greatest length of the whole numbers to which a row of a [Chain] is in
// proportion, by default 4. Lengths at the edge of a machine word are favoured.
func Bits(most int) Option { return option(func(c *config) { c.bits = most }) }

// Rates gives a [Chain] in continuous time.
func Rates() Option { return option(func(c *config) { c.rates = true }) }

// Weights draws the weights of a [Graph] or a [Symbolic], with 1 in place of 0. By
// default each edge has a variable of its own, which its reverse shares if Reversible.
func Weights(weights *rapid.Generator[poly.Poly]) Option {
	return option(func(c *config) { c.weights = weights })
}

func configure(options []Option) config {
	c := config{Shape: arbitrary.Shape{Least: 1, Most: 6, Extra: 12}, bits: 4}
	for _, o := range options {
		o.apply(&c)
	}
	has := func(p Property) bool { return c.Kind&arbitrary.Kind(p) != 0 }
	if has(Periodic|Reducible) && c.Least == 1 {
		c.Least = 2
	}
	switch {
	case c.Least < 1 || c.Most < c.Least:
		panic(fmt.Sprintf("chaintest: cannot have at least %d states and at most %d", c.Least, c.Most))
	case c.bits < 1 || c.Extra < 0:
		panic("chaintest: Bits must be positive, and Sparse not negative")
	case has(Reducible) && has(^Reducible):
		panic("chaintest: Reducible goes with no other property")
	case has(Periodic) && (has(Positive) || c.rates):
		panic("chaintest: Periodic goes with neither Positive nor rates")
	}
	return c
}

// Chain generates chains with the properties given, or of any kind.
func Chain(options ...Option) *rapid.Generator[*chain.Chain] {
	c := configure(options)
	if c.weights != nil {
		panic("chaintest: Weights is for Graph and Symbolic")
	}
	return rapid.Custom(func(t *rapid.T) *chain.Chain {
		rows := c.Rows(t, c.rates, arbitrary.Lengths(c.bits)...)
		if c.rates {
			return chain.Must(chain.NewRates(nil, rows))
		}
		return chain.Must(chain.New(nil, rows))
	})
}

// Symbolic generates chains whose rates are polynomials. A weight that is a negative
// number is negated.
func Symbolic(options ...Option) *rapid.Generator[*chain.Symbolic] {
	c := configure(append([]Option{Rates()}, options...))
	return rapid.Custom(func(t *rapid.T) *chain.Symbolic {
		rows := c.polynomials(t)
		for _, row := range rows {
			for k, e := range row {
				if x, ok := e.Weight.Constant(); ok && x.Sign() < 0 {
					row[k].Weight = e.Weight.Neg()
				}
			}
		}
		return chain.Must(chain.NewSymbolic(nil, rows, true))
	})
}

// Graph generates the weighted graphs of such chains, without their loops.
func Graph(options ...Option) *rapid.Generator[*arbor.Graph] {
	c := configure(options)
	return rapid.Custom(func(t *rapid.T) *arbor.Graph {
		rows := c.polynomials(t)
		return arbor.New(len(rows), slices.Concat(rows...))
	})
}

func (c config) polynomials(t *rapid.T) [][]arbor.Edge {
	g, _ := c.Graph(t)
	return arbitrary.Weigh(g, c.Kind, func(i, j int) poly.Poly {
		if c.weights == nil {
			return poly.Var(arbor.Variable(len(g), i, j))
		}
		if w := c.weights.Draw(t, "weight"); !w.IsZero() {
			return w
		}
		return poly.Int(1)
	})
}
