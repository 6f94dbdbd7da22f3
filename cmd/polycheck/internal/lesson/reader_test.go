package lesson

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tryScreenReader reads the tree of roles and names that Chromium gives to one.
func tryScreenReader(b tab, c *chromium) {
	text := func(v *accessibility.Value) (s string) {
		if v != nil && v.Value != nil {
			require.NoError(b, json.Unmarshal(v.Value, &s))
		}
		return strings.TrimSpace(s)
	}
	names := map[string][]string{} // of each role
	for _, node := range command(b.T, c, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}).Nodes {
		if node.Ignored {
			continue
		}
		role, name := text(node.Role), text(node.Name)
		names[role] = append(names[role], name)
		if slices.ContainsFunc(node.Properties, func(p *accessibility.Property) bool { return p.Name == "focusable" }) {
			assert.NotEmpty(b, name, "a %s takes the focus", role)
			assert.NotEqual(b, "generic", role, name)
		}
	}
	for _, role := range []string{"image", "heading", "columnheader", "rowheader"} {
		assert.NotContains(b, names[role], "", role)
	}
	assert.Less(b, len(names["link"]), 200, "the letters of formulas are not among the links")
	for role, want := range map[string][]string{
		"navigation": {"Contents"}, "main": {""}, "status": {""}, "MathMLMath": {""},
		"button": {"y₅ = w₁", "Copy A at time 2: state 4"}, "checkbox": {"Edge from 2 to 1"}, "slider": {"Step of the induction"},
		"image": {"2→4, 3→4, 4→1"}, "link": {"✓ Lemma A.2"}, "columnheader": {"Order of α"}, "rowheader": {"from 1"},
		"DisclosureTriangle": {"4. y₄ is irreducible."},
	} {
		assert.Subset(b, names[role], want, role)
	}
}
