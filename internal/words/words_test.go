package words

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWords(t *testing.T) {
	assert.Equal(t, "1 copy, 0 copies", Count(1, "copy", "copies")+", "+Count(0, "copy", "copies"))
	assert.Equal(t, "a, b, c, d, e, f, g, h and 2 more", List(strings.Split("abcdefghij", "")))
	assert.Equal(t, `"Paris, TX", Rome, (1,2)`, List([]string{"Paris, TX", "Rome", "(1,2)"}))
	assert.Equal(t, "a, b or c", Choices([]string{"a", "b", "c"}))
	assert.Equal(t, "a", Choices([]string{"a"}))
	assert.Equal(t, "> π is\n  a\u00a0sum\n  unbreakable", Wrap("> ", "π is a\u00a0sum unbreakable", 2, 8))
}
