package search

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// MarshalJSON writes a stop as files have it, with states counted from 1.
func (s Stop) MarshalJSON() ([]byte, error) {
	paths := make([][]int, len(s.Paths))
	for c, path := range s.Paths {
		for _, state := range path {
			paths[c] = append(paths[c], state+1)
		}
	}
	return json.Marshal(struct {
		Paths  [][]int `json:"paths"`
		Output int     `json:"output"`
		Weight string  `json:"weight"`
	}{paths, s.Output + 1, s.Weight.RatString()})
}

// MarshalJSON writes a row as files have it, with states counted from 1.
func (r Row) MarshalJSON() ([]byte, error) {
	exponents := make([]int, len(r.Monomial))
	for v, e := range r.Monomial {
		exponents[v] = int(e)
	}
	return json.Marshal(struct {
		Pair     [2]int `json:"pair"`
		Monomial []int  `json:"monomial"`
		Times    string `json:"times"`
	}{[2]int{r.I + 1, r.J + 1}, exponents, r.Times.String()})
}

// Save writes the rule or the certificate, as package verify reads it, with a line for
// each stop or step. It uses version 2 only for a family or other start states.
func (a Answer) Save(w io.Writer) error {
	if a.Verdict == Undecided {
		return errors.New("an undecided search has nothing to save")
	}
	format := "rule"
	if a.Verdict == Impossible {
		format = "certificate"
	}
	var f jsonFile
	version := 1
	if a.Family != nil || a.Starts() != nil {
		version = 2
	}
	fmt.Fprintf(&f, `{"format":"polycheck-%s","version":%d,"states":%d,"copies":%d,"class":%q`, format, version, a.States, a.Copies, a.Class)
	if a.Starts() != nil {
		put(&f, `,"start":`, a.Starts())
	}
	if a.Family != nil {
		putLines(&f, "family", a.Family.Entries())
		put(&f, ",\n \"point\":", a.Family.point)
	}
	if a.Support != nil {
		put(&f, ",\n \"support\":", a.Pairs())
	}
	if c := a.Certificate; a.Verdict == Impossible {
		put(&f, fmt.Sprintf(",\n \"horizon\":%d,\"monomials\":%d,\n \"order\":", a.Horizon, c.Monomials), c.Order)
		if a.Family != nil {
			putLines(&f, "law", texts(a.Family.law))
		}
		putLines(&f, "steps", c.Steps)
	} else {
		putLines(&f, "stops", a.Rule)
	}
	f.WriteString("}\n")
	if f.err != nil {
		return f.err
	}
	_, err := f.WriteTo(w)
	return err
}

type jsonFile struct {
	bytes.Buffer
	err error
}

func put[T any](f *jsonFile, before string, value T) {
	text, err := json.Marshal(value)
	f.err = errors.Join(f.err, err)
	f.WriteString(before)
	f.Write(text)
}

// putLines writes a list, unless it is empty, with a line for each item.
func putLines[T any](f *jsonFile, key string, items []T) {
	before := fmt.Sprintf(",\n %q:[\n  ", key)
	for _, item := range items {
		put(f, before, item)
		before = ",\n  "
	}
	if len(items) > 0 {
		f.WriteString("]")
	}
}
