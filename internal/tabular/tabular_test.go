package tabular_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/polycheck/polycheck/internal/tabular"
)

func TestDecode(t *testing.T) {
	decode := func(data, encoding string) (string, error) {
		r, err := tabular.Decode(strings.NewReader(data), encoding)
		require.NoError(t, err)
		text, err := io.ReadAll(r)
		return string(text), err
	}
	for data, encoding := range map[string]string{"é": "", "\xe9": "windows-1252", "\xef\xbb\xbfé": "windows-1252", "\xfe\xff\x00\xe9": ""} {
		text, err := decode(data, encoding)
		require.NoError(t, err)
		assert.Equal(t, "é", text)
	}
	_, err := decode("caf\xe9,", "")
	assert.ErrorContains(t, err, "invalid UTF-8")
}

func TestSeparator(t *testing.T) {
	for text, want := range map[string]rune{
		"0,1\n1,0":                  ',',
		"0,5;0,5\n1;0":              ';',
		"0,5 0,5\n1 0":              ' ',
		"a, b\tc\nd\te":             '\t',
		"One, two\n1 0\n0 1":        ' ',
		"A title\nNew York,1\nb,1":  ',',
		`"a;b" "c,d"` + "\n(0,1) 1": ' ',
	} {
		assert.Equal(t, string(want), string(tabular.Separator(strings.Split(text, "\n"))), text)
	}
}

func TestPanel(t *testing.T) {
	id, time, state := tabular.Panel([]string{"State", "Subject ID", "year", "month"})
	assert.Equal(t, []int{1, -1, 0}, []int{id, time, state})
}
