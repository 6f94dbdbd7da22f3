package lesson

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMapShowsWhatTheWrittenProofsUse(t *testing.T) {
	layers, arrows := layOut(footings(writerAt(t, 3)))
	var drawn []string
	for _, arrow := range arrows {
		drawn = append(drawn, arrow[0].id+" "+arrow[len(arrow)-1].id)
	}
	// No check uses these, and no other route implies them.
	assert.Subset(t, drawn, []string{
		"thm-5.1 thm-6.1", "tree-theorem thm-4.2", "thm-4.2 thm-4.4", "short-proof remark-4.6", "tree-theorem eq-5.13", "eq-5.12 eq-5.13",
	})
	assert.NotContains(t, drawn, "prop-A.1 thm-6.1", "Theorem 5.1 lies between them")
	assert.NotContains(t, drawn, "lemma-A.2 short-proof", "it is mentioned, but not used")

	for _, layer := range layers {
		for k := 1; k < len(layer); k++ {
			a, b := layer[k-1], layer[k]
			assert.Greater(t, b.x-a.x, (a.width+b.width)/2+4, "%s and %s", a.id, b.id)
		}
	}
}
