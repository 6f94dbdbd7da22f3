package verify

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// decode reads either format, and insists on its keys.
func decode(r io.Reader, into *file) error {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return err
	}
	if len(data) > maxBytes {
		return fmt.Errorf("%w: the file is over %d MiB", ErrTooLarge, maxBytes>>20)
	}
	// The version comes first, since a later one may differ in all the rest.
	var head struct {
		Format  string
		Version json.RawMessage
	}
	switch err := unmarshal(data, &head); {
	case err != nil:
		return err
	case head.Format != ruleFormat && head.Format != certificateFormat:
		return fmt.Errorf(`"format" must be %q or %q, not %.40q`, ruleFormat, certificateFormat, head.Format)
	case head.Version != nil && string(head.Version) != "1" && string(head.Version) != "2":
		return fmt.Errorf("unknown version %.40s: this release reads versions 1 and 2", head.Version)
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	if err := checkKeys(dec, head.Format, string(head.Version) == "1"); err != nil {
		return fmt.Errorf("line %d: %w", line(data, dec.InputOffset()), err)
	}
	return unmarshal(data, into)
}

// unmarshal is json.Unmarshal with errors in the terms of the file.
func unmarshal[T any](data []byte, into *T) error {
	err := json.Unmarshal(data, into)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.HasPrefix(e.Error(), "unexpected end") {
			return fmt.Errorf("line %d: the JSON ends early: the file is empty or cut off", line(data, e.Offset))
		}
		return fmt.Errorf("line %d: not JSON: %w", line(data, e.Offset-1), e)
	}
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		want := map[string]string{"int": "a whole number", "string": "text in quotes", "slice": "a list", "struct": "an object", "map": "an object"}
		return fmt.Errorf("line %d: %s has a JSON %.40s where %s belongs", line(data, e.Offset),
			cmp.Or(strings.ToLower(e.Field), "the file"), e.Value, want[e.Type.Kind().String()])
	}
	return err
}

func line(data []byte, offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// keys lists the keys of a format's top object, and of the objects under a key.
var keys = map[string][]string{
	ruleFormat:        {"format", "version", "comment", "states", "copies", "class", "support", "start", "family", "point", "stops"},
	certificateFormat: {"format", "version", "comment", "states", "copies", "class", "support", "start", "family", "point", "horizon", "monomials", "order", "law", "steps"},
	"stops":           {"paths", "output", "weight", "comment"},
	"steps":           {"pair", "monomial", "times"},
}

func inVersion2(key string) bool {
	return key == "start" || key == "family" || key == "point" || key == "law"
}

func optional(key string) bool {
	return key == "comment" || key == "support" || key == "steps" || inVersion2(key)
}

// checkKeys refuses a key that is unknown, repeated or missing in the next value.
// Left to itself encoding/json ignores case, keeps the last of two keys and takes
// null for 0, so a file could show one claim to a reader and another to this package.
// The text is known to be JSON, so no token fails.
func checkKeys(dec *json.Decoder, place string, version1 bool) error {
	open, _ := dec.Token()
	if open == nil && (!optional(place) || inVersion2(place)) {
		return fmt.Errorf("%q cannot be or hold null", place)
	}
	object := open == json.Delim('{')
	if !object && open != json.Delim('[') {
		return nil
	}
	seen := map[string]bool{}
	for dec.More() {
		inner := place
		if object {
			key, _ := dec.Token()
			switch inner, _ = key.(string); {
			case place != "point" && !slices.Contains(keys[place], inner):
				return fmt.Errorf("unknown key %.40q in %s, which takes the keys %v", inner, place, keys[place])
			case version1 && inVersion2(inner):
				return fmt.Errorf(`the key %q needs "version":2`, inner)
			case seen[inner]:
				return fmt.Errorf("the key %q is given twice", inner)
			}
			seen[inner] = true
		}
		if err := checkKeys(dec, inner, version1); err != nil {
			return err
		}
	}
	for _, key := range keys[place] {
		if object && !optional(key) && !seen[key] {
			return fmt.Errorf("the key %q is missing in %s", key, place)
		}
	}
	_, err := dec.Token()
	return err
}

// numberSyntax matches a fraction, or a decimal whose exponent is short enough to expand.
var numberSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(-?\d+) */ *(0*[1-9]\d*)|-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)$`)
})

// number reads an exact number, quoted or not.
func number(raw json.RawMessage) (*big.Rat, error) {
	text := string(raw)
	_ = json.Unmarshal(raw, &text) // unquotes a string, and leaves anything else as it is
	if len(text) > maxDigits {
		return nil, fmt.Errorf("is %w: it has over %d digits", ErrTooLarge, maxDigits)
	}
	parts := numberSyntax().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return nil, fmt.Errorf(`is %.40s, not a number such as "1", "2/5" or "0.25" (an exponent has at most 3 digits)`, raw)
	}
	// The two halves are read apart, since Rat.SetString takes 010/3 for octal.
	x, _ := new(big.Rat).SetString(cmp.Or(parts[1], parts[0]))
	over, _ := new(big.Rat).SetString(cmp.Or(parts[2], "1"))
	return x.Quo(x, over), nil
}
