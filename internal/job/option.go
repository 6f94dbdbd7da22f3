package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Option is a field of a library's Options, such as ByPosition, and a value for
// it. The Value is empty for a switch, or where the user must choose.
type Option struct{ Name, Value string }

func (o Option) String() string {
	if o.Value == "" {
		return "Options." + o.Name
	}
	return fmt.Sprintf("Options.%s=%q", o.Name, o.Value)
}

// An OptionError is a refusal that one of its Options would settle.
type OptionError struct {
	Options []Option // in the order that the message has them
	Err     error
}

func (e *OptionError) Error() string { return e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

// Advise is [fmt.Errorf] for a message that may have Options among its arguments.
// If it has, the result is an [OptionError].
func Advise(format string, args ...any) error {
	var options []Option
	for _, arg := range args {
		switch arg := arg.(type) {
		case Option:
			options = append(options, arg)
		case error:
			if inner, ok := errors.AsType[*OptionError](arg); ok {
				options = append(options, inner.Options...)
			}
		}
	}
	err := fmt.Errorf(format, args...)
	if options == nil {
		return err
	}
	return &OptionError{options, err}
}

// Respell gives the message of any error, with its Options as the caller spells them.
func Respell(err error, spell func(Option) string) string {
	advice, ok := errors.AsType[*OptionError](err)
	if !ok {
		return err.Error()
	}
	var pairs []string
	longestFirst := func(a, b Option) int { return len(b.String()) - len(a.String()) }
	for _, o := range slices.SortedFunc(slices.Values(advice.Options), longestFirst) {
		pairs = append(pairs, o.String(), spell(o))
	}
	return strings.NewReplacer(pairs...).Replace(err.Error())
}
