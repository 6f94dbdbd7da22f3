package poly

import (
	"context"
	"fmt"
)

// MustParse is [Parse] for a polynomial written in a program. It panics on an error.
func MustParse(text string) Poly {
	var p Poly
	if err := p.UnmarshalText([]byte(text)); err != nil {
		panic(fmt.Errorf("poly: %.80q: %w", text, err))
	}
	return p
}

// GoString writes p, for the verb %#v, as Go code that rebuilds it.
func (p Poly) GoString() string { return fmt.Sprintf("poly.MustParse(%q)", p.String()) }

// MarshalText gives [Poly.String], so in JSON a polynomial is a string. It refuses with
// [ErrTooLarge] one that would not be read back.
func (p Poly) MarshalText() ([]byte, error) {
	text := []byte(p.String())
	if len(text) > maxFlatDigits { // a shorter one is near no limit
		if err := new(Poly).UnmarshalText(text); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// UnmarshalText is [Parse], but a plain sum of terms may be longer than [MaxLength].
// On an error p is unchanged.
func (p *Poly) UnmarshalText(text []byte) error {
	if sum, ok := readFlat(string(text), &byName[Poly]{}); ok {
		*p = wrap(sum)
		return nil
	}
	q, err := Parse(context.Background(), string(text))
	if err == nil {
		*p = q
	}
	return err
}
