package job

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRespell(t *testing.T) {
	inner := Advise("%w: leave out %v", ErrTooLarge, Option{Name: "As"})
	err := fmt.Errorf("p.csv: %w", Advise("%w, or use %v", inner, Option{"As", "rates"}))
	assert.EqualError(t, err, `p.csv: too large: leave out Options.As, or use Options.As="rates"`)
	assert.ErrorIs(t, err, ErrTooLarge)
	assert.Equal(t, "p.csv: too large: leave out <As>, or use <Asrates>", Respell(err, func(o Option) string { return "<" + o.Name + o.Value + ">" }))
	_, advises := errors.AsType[*OptionError](Advise("line %d", 1))
	assert.False(t, advises)
}
