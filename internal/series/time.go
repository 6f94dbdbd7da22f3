package series

import (
	"math"
	"strconv"
	"strings"
	"time"
)

var dateLayouts = []string{
	time.DateOnly, time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04",
	"2006-01", time.TimeOnly, "15:04", "2006/1/2", "2006/1/2 15:04:05", "2006/1/2 15:04",
}

// ParseTime reads a number, or a date with its year first, which gives seconds.
// Times only order and space the rows, so they need not be exact.
func ParseTime(cell string) (t float64, isDate, ok bool) {
	if !strings.Contains(cell, ":") && strings.LastIndexByte(cell, '-') != 7 {
		if t, err := strconv.ParseFloat(strings.Replace(strings.Replace(cell, "−", "-", 1), ",", ".", 1), 64); err == nil {
			return t, false, !math.IsNaN(t) && !math.IsInf(t, 0)
		}
	}
	cell = strings.Replace(strings.TrimSuffix(cell, " UTC"), "T", " ", 1)
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, cell); err == nil {
			return float64(t.Unix()) + float64(t.Nanosecond())/1e9, true, true
		}
	}
	t, err := strconv.ParseFloat(cell, 64) // such as 1.0000e-3
	return t, false, err == nil
}
