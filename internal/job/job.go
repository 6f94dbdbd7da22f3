// Package job holds what every long or bounded piece of work has in common: the
// error for passing a limit, and the way to report progress.
package job

import "fmt"

// ErrTooLarge is wrapped by every refusal of a job that is past a limit. Each
// public package that has limits gives this same value the same name.
var ErrTooLarge error = tooLarge{}

type tooLarge struct{}

func (tooLarge) Error() string { return "too large" }

// TooLarge lets proofs/verify, which may import nothing of ours, know this error.
func (tooLarge) TooLarge() {}

// Limit returns an error that wraps [ErrTooLarge], and says only the words given.
func Limit(format string, args ...any) error { return &limit{fmt.Sprintf(format, args...)} }

type limit struct{ text string }

func (l *limit) Error() string { return l.text }
func (l *limit) Unwrap() error { return ErrTooLarge }

// A Progress hears that done units of work are finished out of total, which is 0
// if it is not known, and what is under way. It may be nil.
type Progress func(done, total int64, what string)

// Report calls p, unless it is nil.
func (p Progress) Report(done, total int64, what string) {
	if p != nil {
		p(done, total, what)
	}
}
