package verify_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/proofs/verify"
)

// A document is a rule or a certificate, open to change.
type document struct {
	Format    string            `json:"format"`
	Version   int               `json:"version"`
	States    int               `json:"states"`
	Copies    int               `json:"copies"`
	Class     string            `json:"class"`
	Support   [][]int           `json:"support,omitzero"`
	Start     []int             `json:"start,omitzero"`
	Family    [][]string        `json:"family,omitzero"`
	Point     map[string]string `json:"point,omitzero"`
	Law       []string          `json:"law,omitzero"`
	Stops     []documentStop    `json:"stops,omitzero"`
	Horizon   int               `json:"horizon,omitzero"`
	Monomials int               `json:"monomials,omitzero"`
	Order     []string          `json:"order,omitzero"`
	Steps     [][]documentRow   `json:"steps,omitzero"`
}

type documentStop struct {
	Paths  [][]int `json:"paths"`
	Output int     `json:"output"`
	Weight string  `json:"weight"`
}

type documentRow struct {
	Pair     []int  `json:"pair"`
	Monomial []int  `json:"monomial"`
	Times    string `json:"times"`
}

func parse(t *testing.T, text string) (d document) {
	require.NoError(t, json.Unmarshal([]byte(text), &d))
	return d
}

func (d document) String() string {
	text, _ := json.Marshal(d) // plain numbers and strings always encode
	return string(text)
}

func (d document) allows(i, j int) bool {
	if d.Family != nil {
		return d.Family[i-1][j-1] != "0"
	}
	return i == j || d.Support == nil || slices.ContainsFunc(d.Support, func(e []int) bool { return e[0] == i && e[1] == j })
}

// tampered changes a valid sample, and demands that it is valid no more.
func tampered(t *testing.T, name string, change func(*document)) verify.Result {
	t.Helper()
	d := parse(t, sample(t, name))
	change(&d)
	result, _ := verify.Check(t.Context(), strings.NewReader(d.String())) // an error rejects too
	assert.False(t, result.Valid, "%s as %.400s", name, d)
	if result.Counterexample != nil {
		confirm(t, d, result.Counterexample)
	}
	return result
}

func TestTamperedHeaders(t *testing.T) {
	other := map[string]string{"polycheck-rule": "polycheck-certificate", "polycheck-certificate": "polycheck-rule"}
	for _, name := range samples(t, "v?/*") {
		require.True(t, judge(t, parse(t, sample(t, name)).String()).Valid, "%s must survive the trip untampered", name)
		tampered(t, name, func(d *document) { d.Format = other[d.Format] })
		for _, by := range []int{-1, 1} {
			tampered(t, name, func(d *document) { d.Version += 2 * by })
			tampered(t, name, func(d *document) { d.States += by })
			tampered(t, name, func(d *document) { d.Copies += by })
			tampered(t, name, func(d *document) { d.Horizon += by })
			tampered(t, name, func(d *document) { d.Monomials += by })
		}
	}
}

func TestTamperedStops(t *testing.T) {
	for _, name := range samples(t, "v?/rule_*") {
		for n, s := range parse(t, sample(t, name)).Stops {
			tampered(t, name, func(d *document) { d.Stops = slices.Delete(d.Stops, n, n+1) })
			tampered(t, name, func(d *document) { d.Stops = append(d.Stops, s) })
			tampered(t, name, func(d *document) { d.Stops[n].Weight = "999/1000" })
			tampered(t, name, func(d *document) { d.Stops[n].Output = s.Output%d.States + 1 })
			for c, path := range s.Paths {
				for time, state := range path {
					tampered(t, name, func(d *document) { d.Stops[n].Paths[c][time] = state%d.States + 1 })
				}
			}
		}
	}
}

func TestRuleClaimedForALargerClass(t *testing.T) {
	assert.NotNil(t, tampered(t, "v1/rule_reversible", func(d *document) { d.Class = "general" }).Counterexample)
	assert.NotNil(t, tampered(t, "v1/by_hand", func(d *document) { d.Class = "distinct" }).Counterexample)
	assert.NotNil(t, tampered(t, "v1/rule_support", func(d *document) { d.Support = nil }).Counterexample)
	assert.NotNil(t, tampered(t, "v1/rule_support", func(d *document) { d.Support = append(d.Support, []int{3, 1}) }).Counterexample)
}

// Each of these claims is false. A careless forger is caught by the count of monomials
// or the names of the variables; these put both right, and are caught by the proof.
func TestForgedCertificates(t *testing.T) {
	for _, c := range []struct {
		name   string
		change func(*document)
	}{
		{"v1/certificate_general", func(d *document) { d.Copies, d.Monomials = 3, 1386 }},
		{"v1/certificate_short_horizon", func(d *document) { d.Horizon, d.Monomials = 2, 84 }},
		{"v1/certificate_reversible", func(d *document) { d.Copies, d.Monomials = 2, 606 }},
		{"v1/certificate_general", func(d *document) {
			d.Class, d.Monomials, d.Order = "reversible", 197, []string{"s12", "s13", "s23", "u1", "u2", "u3"}
		}},
		{"v1/certificate_distinct", func(d *document) { d.Class, d.Monomials, d.Order = "general", 0, []string{"p12", "p21"} }},
		{"v1/certificate_support", func(d *document) { d.Copies, d.Monomials = 3, 0 }},
		{"v1/certificate_general", func(d *document) {
			d.Support, d.Monomials, d.Order = [][]int{{1, 2}, {2, 1}, {2, 3}, {3, 2}}, 0, []string{"p12", "p21", "p23", "p32"}
		}},
	} {
		// Where the count is not given, try them all.
		forged := parse(t, sample(t, c.name))
		c.change(&forged)
		first, last := forged.Monomials, forged.Monomials
		if first == 0 {
			first, last = 1, 100
		}
		reachedTheProof := false
		for count := first; count <= last; count++ {
			result := tampered(t, c.name, func(d *document) { c.change(d); d.Monomials = count })
			reachedTheProof = reachedTheProof || strings.Contains(result.Reason, "could lead")
		}
		assert.True(t, reachedTheProof, "%v", forged)
	}
}

func TestTamperedProofs(t *testing.T) {
	const name = "v1/certificate_steps"
	last := len(parse(t, sample(t, name)).Steps) - 1
	for _, n := range []int{0, last / 2, last} {
		for _, change := range []func(*documentRow){
			func(r *documentRow) { r.Times = "-1" },
			func(r *documentRow) { r.Times = "0" },
			func(r *documentRow) { slices.Reverse(r.Pair) },
			func(r *documentRow) { r.Pair[1] = r.Pair[0] },
			func(r *documentRow) { r.Monomial[0]++ },
			func(r *documentRow) { r.Monomial[0] += 256 },
		} {
			tampered(t, name, func(d *document) { change(&d.Steps[n][0]) })
		}
		tampered(t, name, func(d *document) { d.Steps = slices.Delete(d.Steps, n, n+1) })
	}
	tampered(t, name, func(d *document) { d.Steps = nil })
	tampered(t, name, func(d *document) { slices.Reverse(d.Steps) })
	tampered(t, name, func(d *document) { slices.Reverse(d.Order) })
	tampered(t, name, func(d *document) { d.Order = d.Order[1:] })
	assert.Contains(t, tampered(t, name, func(d *document) { d.Order[0] = d.Order[1] }).Reason, "does not list the variables")
	tampered(t, name, func(d *document) { d.Support = append(d.Support, []int{1, 2}) })
}

// The row of p12²·p21 in w_2·g_1 − w_1·g_2 holds the two stops of the least rule, with
// opposite signs. Were it accepted, it would prove that this rule does not exist.
func TestStepWithBothSigns(t *testing.T) {
	d := document{Format: "polycheck-certificate", Version: 1, States: 2, Copies: 2, Class: "general",
		Horizon: 2, Monomials: 6, Order: []string{"p12", "p21"}, Steps: [][]documentRow{{{[]int{1, 2}, []int{2, 1}, "1"}}}}
	assert.Contains(t, judge(t, d.String()).Reason, "step 1 gives a live unknown a negative coefficient")
}
