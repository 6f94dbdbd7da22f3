package cli

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/words"
)

type stationaryDocument struct {
	States       []string                                     `json:"states"`
	ReadAs       string                                       `json:"read_as"`
	Estimate     bool                                         `json:"estimate,omitempty"`
	Notes        []string                                     `json:"notes"`
	Rounded      bool                                         `json:"rounded"`
	Transient    []string                                     `json:"transient"`
	Classes      []stationaryClassDocument                    `json:"classes"`
	Absorption   stationaryByState[[]string]                  `json:"absorption,omitzero"`
	PassageTimes stationaryByState[stationaryByState[string]] `json:"passage_times,omitzero"`
	Targets      []string                                     `json:"targets,omitempty"`
	HittingTimes stationaryByState[string]                    `json:"hitting_times,omitzero"`
}

type stationaryClassDocument struct {
	States     []string                  `json:"states"`
	Period     int                       `json:"period"`
	Reversible *bool                     `json:"reversible"` // null for an estimate
	Pi         stationaryByState[string] `json:"pi"`
}

func (a *stationaryAnswer) document(r *chainfile.Reading) stationaryDocument {
	column := func(states []string, t stationaryTable) stationaryByState[string] {
		return stationaryByState[string]{states, func(i int) string { return t.columns[0][i].String() }}
	}
	doc := stationaryDocument{
		States: a.states, ReadAs: r.As, Estimate: a.estimate, Notes: r.Notes, Rounded: a.rounded(),
		Transient: words.Pick(a.states, a.transient), Targets: words.Pick(a.states, a.targets),
	}
	for _, c := range a.closed {
		states := words.Pick(a.states, c.States)
		reversible := &c.reversible
		if a.estimate {
			reversible = nil
		}
		doc.Classes = append(doc.Classes, stationaryClassDocument{states, c.Period, reversible, column(states, c.pi)})
	}
	if a.leftOut == nil {
		doc.Absorption = stationaryByState[[]string]{doc.Transient, a.absorption.row}
	}
	if len(a.closed) == 1 {
		doc.Absorption.value = func(int) []string { return []string{"1"} }
	}
	if a.passageTimes.columns != nil {
		doc.PassageTimes.states = a.states
		doc.PassageTimes.value = func(i int) stationaryByState[string] {
			return stationaryByState[string]{a.states, func(j int) string { return a.passageTimes.columns[j][i].String() }}
		}
	}
	if a.hittingTimes.columns != nil {
		doc.HittingTimes = column(a.states, a.hittingTimes)
	}
	return doc
}

// A stationaryByState is a JSON object that keeps the states in their order,
// where a map would put 10 before 2.
type stationaryByState[Value any] struct {
	states []string
	value  func(i int) Value
}

func (s stationaryByState[Value]) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	enc := json.NewEncoder(out)
	enc.SetEscapeHTML(false)
	for i, state := range s.states {
		if i > 0 {
			out.WriteByte(',')
		}
		err := enc.Encode(state)
		out.WriteByte(':')
		if err := cmp.Or(err, enc.Encode(s.value(i))); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}
