package words

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTableAlignsByWidth(t *testing.T) {
	var b strings.Builder
	table := NewTable(&b)
	table.Row("state", "pi")
	table.Row("晴れ", "1/2")
	table.Row("e\u0301te\u0301", "1/2")
	fmt.Fprintln(table, "a sentence parts two tables")
	table.Row("a", "b")
	require.NoError(t, table.Flush())
	assert.Equal(t, "state  pi\n晴れ   1/2\ne\u0301te\u0301    1/2\na sentence parts two tables\na  b\n", b.String())

	b.Reset()
	table.Align = "lr"
	table.Row("x", "1", "22", "")
	table.Row("yy", "333", "4", "")
	require.NoError(t, table.Flush())
	assert.Equal(t, "x     1  22\nyy  333   4\n", b.String())
}
