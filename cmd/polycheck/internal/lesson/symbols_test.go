package lesson

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/polycheck/polycheck/cmd/polycheck/internal/report"
	"github.com/polycheck/polycheck/proofs"
)

func captured(pattern, text string) map[string]bool {
	found := map[string]bool{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found[match[1]] = true
	}
	return found
}

// A step that is read alone defines each letter that it uses, but for indices.
func TestEverySymbolIsDefined(t *testing.T) {
	for _, n := range []int{2, 4} {
		w := writerAt(t, n)
		for _, result := range proofs.Results() {
			page := written(t, w.explain(result, Request{ID: result.ID, N: n, Depth: 9}), report.HTML)
			defined := captured(` id="(def-[^"]*)"`, page)
			for link := range captured(`href="#(def-[^"]*)"`, page) {
				assert.True(t, defined[link], "%s at %d uses %s", result.ID, n, link)
			}
			_, page, _ = strings.Cut(page, "<main>")
			for letter := range captured(`<mi>(\pL)</mi>`, page) {
				assert.Contains(t, "ijklmr", letter, "%s at %d leaves a letter undefined", result.ID, n)
			}
		}
	}
}

// No depth can fold away a definition, or anything else that a link leads to.
func TestDefinitionsAreInSight(t *testing.T) {
	for n := proofs.MinN; n <= MaxN; n++ {
		page := written(t, lessonAt(t, n), report.HTML)
		inSight, folds := map[string]bool{}, 0
		for _, tag := range regexp.MustCompile(`<details|</details| id="([^"]*)"`).FindAllStringSubmatch(page, -1) {
			folds += map[string]int{"<details": 1, "</details": -1}[tag[0]]
			inSight[tag[1]] = folds == 0
		}
		assert.Greater(t, len(captured(`href="#(def-[^"]*)"`, page)), 20)
		for link := range captured(`href="#([^"]*)"`, page) {
			assert.True(t, inSight[link], "%s at %d", link, n)
		}
		assert.NotRegexp(t, `<button[^>]*>(<[^/]|</[^b]|[^<])*href=`, page, "a link inside a button")
	}
}
