package chain

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/digraph"
	"github.com/polycheck/polycheck/poly"
)

// Must returns a chain written in a program, and panics on an error.
func Must[C *Chain | *Symbolic](c C, err error) C {
	if err != nil {
		panic(err)
	}
	return c
}

// A Text is a chain written out: the form that it has in JSON and, unless
// [FromWeights] will do, under the verb %#v.
type Text struct {
	States []string   `json:"states"`
	Rates  bool       `json:"rates,omitempty"`
	Edges  []TextEdge `json:"edges"`
}

// A TextEdge names two states, and gives a number or a formula.
type TextEdge struct {
	From   string `json:"from"`
	To     string `json:"to"`
	Weight string `json:"weight"`
}

// Chain reads the weights as exact numbers.
func (t Text) Chain() (*Chain, error) {
	rows, err := readRows(t, poly.ParseNumber)
	if err != nil {
		return nil, err
	}
	return build(t.States, rows, t.Rates)
}

// Symbolic reads the weights as polynomials or their quotients, within the limits of [poly.Parse].
func (t Text) Symbolic() (*Symbolic, error) {
	ctx := context.Background()
	rows, err := readRows(t, func(text string) (Quotient, error) {
		e, err := poly.ParseExpr(text)
		if err != nil {
			return Quotient{}, err
		}
		num, den, err := e.Fraction(ctx, nil)
		if err != nil {
			return Quotient{}, err
		}
		return NewQuotient(ctx, num, den)
	})
	if err != nil {
		return nil, err
	}
	return FromQuotients(ctx, t.States, rows, t.Rates)
}

func readRows[W any](t Text, read func(string) (W, error)) ([][]digraph.Edge[W], error) {
	names, err := newNames(t.States, len(t.States))
	if err != nil {
		return nil, err
	}
	rows := make([][]digraph.Edge[W], names.N())
	for k, e := range t.Edges {
		for _, name := range []string{e.From, e.To} {
			if _, ok := names.Index(name); !ok {
				return nil, invalid("edge %d names %q, which is not among the states", k+1, name)
			}
		}
		w, err := read(e.Weight)
		if err != nil {
			return nil, fmt.Errorf("the weight from %s to %s: %w", e.From, e.To, err)
		}
		i := names.index[e.From]
		rows[i] = append(rows[i], digraph.Edge[W]{From: i, To: names.index[e.To], Weight: w})
	}
	return rows, nil
}

func writeRows[W any](states []string, rates bool, row func(int) []digraph.Edge[W], write func(W) string) Text {
	t := Text{States: states, Rates: rates, Edges: []TextEdge{}}
	for i, from := range states {
		for _, e := range row(i) {
			t.Edges = append(t.Edges, TextEdge{from, states[e.To], write(e.Weight)})
		}
	}
	return t
}

func (c *Chain) text() Text    { return writeRows(c.states, c.rates, c.Row, (*big.Rat).RatString) }
func (s *Symbolic) text() Text { return writeRows(s.states, s.rates, s.Entries, Quotient.String) }

func (t Text) equal(u Text) bool {
	return t.Rates == u.Rates && slices.Equal(t.States, u.States) && slices.Equal(t.Edges, u.Edges)
}

// Equal reports whether two chains have the same states in the same order, the same
// weights and the same kind of time. Package go-cmp calls it.
func (c *Chain) Equal(d *Chain) bool {
	return c == d || c != nil && d != nil && c.text().equal(d.text())
}

// Equal is as for a Chain.
func (s *Symbolic) Equal(u *Symbolic) bool {
	return s == u || s != nil && u != nil && s.text().equal(u.text())
}

func (t Text) list() string {
	edges := make([]string, len(t.Edges))
	for k, e := range t.Edges {
		edges[k] = fmt.Sprintf("%s→%s: %s", e.From, e.To, e.Weight)
	}
	if t.Rates {
		return fmt.Sprintf("rates on %v {%s}", t.States, strings.Join(edges, ", "))
	}
	return "{" + strings.Join(edges, ", ") + "}"
}

// String lists the edges, as in {1→2: 1, 2→1: 1/3, 2→2: 2/3}.
func (c *Chain) String() string { return c.text().list() }

// String is as for a Chain.
func (s *Symbolic) String() string { return s.text().list() }

func (t Text) code(method string) string {
	edges := make([]string, len(t.Edges))
	for k, e := range t.Edges {
		edges[k] = fmt.Sprintf("{From: %q, To: %q, Weight: %q}", e.From, e.To, e.Weight)
	}
	rates := ""
	if t.Rates {
		rates = " Rates: true,"
	}
	return fmt.Sprintf("chain.Must(chain.Text{States: %#v,%s Edges: []chain.TextEdge{%s}}.%s())", t.States, rates, strings.Join(edges, ", "), method)
}

// GoString writes c, for the verb %#v, as Go code that rebuilds it.
func (c *Chain) GoString() string {
	if c == nil {
		return "(*chain.Chain)(nil)"
	}
	if weights, ok := c.weights(); ok {
		return "chain.Must(chain.FromWeights([][]int64" + strings.ReplaceAll(fmt.Sprintf("%#v", weights), "[]int64{", "{")[len("[]"):] + "))"
	}
	return c.text().code("Chain")
}

// GoString is as for a Chain.
func (s *Symbolic) GoString() string {
	if s == nil {
		return "(*chain.Symbolic)(nil)"
	}
	return s.text().code("Symbolic")
}

// maxMatrix is the most states that are printed as a matrix, zeros and all.
const maxMatrix = 20

// weights is what [FromWeights] would make c from, if anything.
func (c *Chain) weights() (weights [][]int64, ok bool) {
	if plain, err := newNames(nil, c.N()); err != nil || c.rates || c.N() > maxMatrix || !slices.Equal(plain.states, c.states) {
		return nil, false
	}
	for i, row := range c.counts {
		weights = append(weights, make([]int64, c.N()))
		for k, j := range row.Cols {
			count := c.count(i, k)
			if !count.IsInt64() {
				return nil, false
			}
			weights[i][j] = count.Int64()
		}
	}
	return weights, true
}

// marshal refuses what would not be read back the same.
func marshal[C any](t Text, read func(Text) (C, error)) ([]byte, error) {
	for _, name := range t.States {
		if !utf8.ValidString(name) {
			return nil, fmt.Errorf("JSON cannot hold the name %q, which is not UTF-8", name)
		}
	}
	if len(t.States) == 0 || slices.ContainsFunc(t.Edges, func(e TextEdge) bool { return len(e.Weight) > poly.MaxDigits/4 }) {
		if _, err := read(t); err != nil {
			return nil, err
		}
	}
	return json.Marshal(t)
}

func unmarshal[C any](into *C, data []byte, read func(Text) (*C, error)) error {
	var t *Text
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&t); err != nil || t == nil { // null changes nothing, by convention
		return err
	}
	c, err := read(*t)
	if err == nil {
		*into = *c
	}
	return err
}

// MarshalJSON writes c as a [Text].
func (c Chain) MarshalJSON() ([]byte, error) { return marshal(c.text(), Text.Chain) }

// MarshalJSON writes s as a [Text].
func (s Symbolic) MarshalJSON() ([]byte, error) { return marshal(s.text(), Text.Symbolic) }

// UnmarshalJSON reads a [Text], and refuses one that is no chain or has other fields.
// Package chainfile reads JSON in other shapes.
func (c *Chain) UnmarshalJSON(data []byte) error { return unmarshal(c, data, Text.Chain) }

// UnmarshalJSON is as for a Chain.
func (s *Symbolic) UnmarshalJSON(data []byte) error { return unmarshal(s, data, Text.Symbolic) }
