package series

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/polycheck/polycheck/internal/tabular"
)

var dateLayouts = []string{
	time.DateOnly, time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05Z0700", "2006-01-02 15:04",
	"2006-01", time.TimeOnly, "15:04", "2006/1/2", "2006/1/2 15:04:05", "2006/1/2 15:04",
}

// A clock reads a column of times. They only order and space the rows, so they
// need not be exact.
type clock struct {
	layout  string // of the last date, or "" if the times are numbers
	compact bool   // 20240131 is a date
}

var (
	compactDate = tabular.Regexp(`^(19|20)\d\d(0[1-9]|1[0-2])([0-3]\d)?$`)
	dateName    = tabular.Regexp(`(?i)date|day|month|period|^(t|time|ym|yyyymm.*)$`)
	quarter     = tabular.Regexp(`^(\d{4})[ -]?[Qq]([1-4])$`)
)

// newClock goes by the heading and the first cells.
func newClock(heading string, cells []string) clock {
	if !dateName().MatchString(heading) || !every(cells[:max(1, len(cells)-1)], compactDate().MatchString) { // the last may be cut short
		return clock{}
	}
	return clock{"20060102"[:len(cells[0])], true}
}

// parse reads a number, or a date with its year first, which gives seconds.
func (c *clock) parse(cell string) (t float64, ok bool) {
	date := func(layout string) bool {
		when, err := time.Parse(layout, strings.Replace(strings.TrimSuffix(cell, " UTC"), "T", " ", 1))
		if t = float64(when.Unix()) + float64(when.Nanosecond())/1e9; err == nil {
			c.layout = layout
		}
		return err == nil
	}
	if ok = c.layout != "" && date(c.layout); ok || c.compact {
		return t, ok
	}
	if x, err := strconv.ParseFloat(strings.Replace(strings.Replace(cell, "−", "-", 1), ",", ".", 1), 64); err == nil {
		return x, c.layout == "" && !math.IsNaN(x) && !math.IsInf(x, 0)
	}
	if m := quarter().FindStringSubmatch(cell); m != nil {
		year, _ := strconv.Atoi(m[1])
		return float64(4*year + int(m[2][0]-'1')), c.layout == ""
	}
	for _, layout := range dateLayouts {
		if date(layout) {
			return t, true
		}
	}
	return 0, false
}

// slack is how far a step may be from the usual one, as a part of it: months differ
// in length, and numbers are rounded.
func (c *clock) slack() float64 {
	if c.layout != "" {
		return 0.12
	}
	return 1e-3
}

func isTime(cell string) bool {
	_, ok := new(clock).parse(cell)
	return ok
}

// riseEvenly reports whether cells are times one step apart.
func riseEvenly(cells []string) bool {
	var c clock
	var last, step float64
	for k, cell := range cells {
		t, ok := c.parse(cell)
		if k == 1 {
			step = t - last
		}
		if !ok || k > 0 && (step <= 0 || math.Abs(t-last-step) > c.slack()*step) {
			return false
		}
		last = t
	}
	return true
}

// wholeNumber is the quick way to read the commonest times.
func wholeNumber(cell []byte) (t float64, ok bool) {
	var n int64
	for _, b := range cell {
		if b-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(b-'0')
	}
	return float64(n), len(cell) > 0 && len(cell) < 19
}
