package trajlog

import (
	"fmt"
	"math"
	"time"

	"github.com/polycheck/polycheck/internal/series"
	"github.com/polycheck/polycheck/internal/tabular"
)

// parseTime reads a number, or an ISO 8601 date as seconds.
func parseTime(rec record, column int) (float64, error) {
	cell := ""
	if column < len(rec.cells) {
		cell = tabular.Clean(rec.cells[column])
	}
	if t, _, ok := series.ParseTime(cell); ok {
		return t, nil
	}
	return 0, fmt.Errorf("line %d, column %d: the time %s is neither a number nor a date such as 2024-03-01", rec.line, column+1, tabular.Quote(cell))
}

// A clock demands that times rise in equal steps, or by equal numbers of calendar
// months. The first step sets their size.
type clock struct {
	last, step float64
	months     int // in every step so far, or 0
	uneven     bool
	ticks      int
}

// monthsBetween is 0 unless two times in seconds are at the same point of their months.
func monthsBetween(from, to float64) int {
	const day = 24 * 60 * 60
	if math.Mod(to-from, day) != 0 {
		return 0
	}
	a, b := time.Unix(int64(from), 0).UTC(), time.Unix(int64(to), 0).UTC()
	if bothEnds := a.AddDate(0, 0, 1).Day() == 1 && b.AddDate(0, 0, 1).Day() == 1; a.Day() != b.Day() && !bothEnds {
		return 0
	}
	return 12*(b.Year()-a.Year()) + int(b.Month()-a.Month())
}

func (c *clock) tick(now float64, line int) error {
	// The slack allows for times such as 0.30000000000000004, and for no missed tick.
	const slack = 1e-3
	step := now - c.last
	switch {
	case c.ticks == 0:
	case step <= 0:
		return fmt.Errorf("line %d: time does not move forward here: sort the log by time, and keep separate runs apart", line)
	case c.ticks == 1:
		c.step, c.months = step, monthsBetween(c.last, now)
	default:
		if c.months != 0 && monthsBetween(c.last, now) != c.months {
			c.months = 0
		}
		if c.uneven = c.uneven || math.Abs(step-c.step) > slack*c.step; c.uneven && c.months == 0 {
			return fmt.Errorf("line %d: a gap in time: it moves by %.9g here, but by %.9g at first, and every tick must be in the log", line, step, c.step)
		}
	}
	c.last = now
	c.ticks++
	return nil
}
