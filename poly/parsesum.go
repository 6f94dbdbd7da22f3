package poly

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/polycheck/polycheck/internal/job"
)

// MaxSumLength is the most bytes that [ParseSum] reads.
const MaxSumLength = 64 << 20

// ParseSum is [Parse] for a sum that may be longer than [MaxLength], as an
// expanded polynomial often is. It cuts the text between summands, and the limits
// of Parse hold for each part. Lines must be joined by an operator or a bracket.
func ParseSum(ctx context.Context, text string) (Poly, error) {
	if len(text) > MaxSumLength {
		return Poly{}, job.Limit("the text is longer than the limit of %d MiB", MaxSumLength>>20)
	}
	if line := looseLine(text); line > 0 {
		return Poly{}, fmt.Errorf("line %d: no operator joins it to the line before; give one polynomial", line)
	}
	if len(text) <= MaxLength {
		p, err := Parse(ctx, text)
		return p, placeInLines(err, text, 0)
	}
	var parts []Poly
	for start, terms := 0, 0; start < len(text); {
		end := start + nextSummand(text[start:], MaxLength/4)
		part, err := Parse(ctx, text[start:end])
		if err != nil {
			return Poly{}, placeInLines(err, text, start)
		}
		if terms += part.Len(); terms > MaxSteps {
			return Poly{}, job.Limit("the sum has more than the limit of %d terms", MaxSteps)
		}
		parts, start = append(parts, part), end
	}
	return Sum(parts...), nil
}

// placeInLines turns a column, counted from the given byte, into a line and a column in it.
func placeInLines(err error, text string, start int) error {
	fault, ok := errors.AsType[*ExprError](err)
	if !ok {
		return err
	}
	for range fault.Column - 1 {
		_, size := utf8.DecodeRuneInString(text[start:])
		start += size
	}
	before := text[:min(start, len(strings.TrimRight(text, "\r\n")))]
	fault = &ExprError{1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]), fault.Err}
	return fmt.Errorf("line %d, %w", 1+strings.Count(before, "\n"), fault)
}

// looseLine returns the number of the first line that would be read as multiplying the one before, or 0.
func looseLine(text string) int {
	number, open := 0, true
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		first, _ := utf8.DecodeRuneInString(line)
		last, _ := utf8.DecodeLastRuneInString(line)
		const operators = "+-*/^−–×·÷"
		if !open && !strings.ContainsRune(operators+")]}", first) {
			return number
		}
		open = strings.ContainsRune(operators+"([{", last)
	}
	return 0
}

// nextSummand returns the place of the first sign, from the given one on, that is
// outside all brackets and follows an operand; or else the end.
func nextSummand(text string, from int) int {
	depth, quoted := 0, false
	for i := range len(text) {
		switch c := text[i]; {
		case c == quote || quoted:
			quoted = quoted != (c == quote)
		case isOpening(rune(c)):
			depth++
		case isClosing(rune(c)):
			depth--
		case (c == '+' || c == '-') && i >= from && depth == 0 && text[i-1]|' ' != 'e': // not that of 1e-5
			before := strings.TrimRight(text[:i], " \t\r\n")
			if last := text[max(len(before), 1)-1]; isDigit(last) || last == ')' || isLetter(last) {
				return i
			}
		}
	}
	return len(text)
}
