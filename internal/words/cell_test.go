package words

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCellsAreNeverFormulas(t *testing.T) {
	for _, text := range []string{"=A1", "@SUM(1)", "-2+3", "+1+1", "-A1", "-inf", "-(1)", " =1", "\t=1", "'=A1", "-1/2"} {
		assert.Equal(t, "'"+text, Cell(text))
		assert.Equal(t, text, FromCell(Cell(text)))
	}
	for _, text := range []string{"", "rain", "-1", "+2.5e-3", "+-+", "a=b", "'tis", "'-1"} {
		assert.Equal(t, text, Cell(text))
		assert.Equal(t, text, FromCell(text))
	}
}
