package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/polycheck/polycheck/chain/chainfile"
	"github.com/polycheck/polycheck/internal/words"
)

// writeJSON streams the answer, which may be most of the command's time and memory.
func (a *stationaryAnswer) writeJSON(out io.Writer, r *chainfile.Reading) {
	w := newJSONStream(out)
	byState := func(states []string, value func(i int)) {
		w.nest("{", "}", func() {
			for i, state := range states {
				w.key(state)
				value(i)
			}
		})
	}
	column := func(states []string, t stationaryTable) {
		byState(states, func(i int) { w.text(t.columns[0][i].String()) })
	}
	transient := words.Pick(a.states, a.transient)
	w.nest("{", "}", func() {
		w.key("states").texts(a.states)
		w.key("read_as").text(r.As)
		if a.estimate {
			w.key("estimate").raw("true")
		}
		w.key("notes").texts(r.Notes)
		w.key("rounded").raw(strconv.FormatBool(a.rounded()))
		w.key("transient").texts(transient)
		w.key("classes").nest("[", "]", func() {
			for _, c := range a.closed {
				states, reversible := words.Pick(a.states, c.States), strconv.FormatBool(c.reversible)
				if a.estimate {
					reversible = "null"
				}
				w.item().nest("{", "}", func() {
					w.key("states").texts(states)
					w.key("period").raw(strconv.Itoa(c.Period))
					w.key("reversible").raw(reversible)
					w.key("pi")
					column(states, c.pi)
				})
			}
		})
		if len(a.closed) == 1 {
			w.key("absorption")
			byState(transient, func(int) { w.texts([]string{"1"}) })
		} else if a.leftOut == nil {
			w.key("absorption")
			byState(transient, func(i int) { w.texts(a.absorption.row(i)) })
		}
		if a.passageTimes.columns != nil {
			w.key("passage_times")
			byState(a.states, func(i int) {
				byState(a.states, func(j int) { w.text(a.passageTimes.columns[j][i].String()) })
			})
		}
		if a.hittingTimes.columns != nil {
			w.key("targets").texts(words.Pick(a.states, a.targets))
			w.key("hitting_times")
			column(a.states, a.hittingTimes)
		}
	})
	w.raw("\n")
}

// A jsonStream lays JSON out as printJSON does, without that one's two passes over the
// whole text. Its writer must remember a failure, as the command's does.
type jsonStream struct {
	out     io.Writer
	indent  string
	empty   bool // whether the innermost list or object is, so far
	quoted  bytes.Buffer
	encoder *json.Encoder
}

func newJSONStream(out io.Writer) *jsonStream {
	w := &jsonStream{out: out, indent: "\n"}
	w.encoder = json.NewEncoder(&w.quoted)
	w.encoder.SetEscapeHTML(false)
	return w
}

func (w *jsonStream) raw(text string) { _, _ = io.WriteString(w.out, text) }

func (w *jsonStream) text(s string) {
	w.quoted.Reset()
	_ = w.encoder.Encode(s) // any string can be
	_, _ = w.out.Write(bytes.TrimSpace(w.quoted.Bytes()))
}

func (w *jsonStream) texts(list []string) {
	w.nest("[", "]", func() {
		for _, s := range list {
			w.item().text(s)
		}
	})
}

func (w *jsonStream) item() *jsonStream {
	if !w.empty {
		w.raw(",")
	}
	w.empty = false
	w.raw(w.indent)
	return w
}

func (w *jsonStream) key(name string) *jsonStream {
	w.item().text(name)
	w.raw(": ")
	return w
}

func (w *jsonStream) nest(open, end string, items func()) {
	w.raw(open)
	w.indent, w.empty = w.indent+"  ", true
	items()
	if w.indent = strings.TrimSuffix(w.indent, "  "); !w.empty {
		w.raw(w.indent)
	}
	w.empty = false
	w.raw(end)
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
