package chainfile

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/polycheck/polycheck/chain"
	"github.com/polycheck/polycheck/internal/exact"
	"github.com/polycheck/polycheck/internal/job"
	"github.com/polycheck/polycheck/internal/tabular"
	"github.com/polycheck/polycheck/poly"
)

// A weight is the value of a cell, and how finely it was printed. Most are
// sign·digits·10^last, which takes no allocation.
type weight struct {
	digits uint64 // or firstLarge plus an index of numbers.large
	last   int16  // a decimal's or an integer's last digit is worth 10^last
	form   form
	sign   int8 // 0 unless it is a number
}

// A fifth field would keep a weight out of registers.
const firstLarge = 1e19

func (w weight) isLarge() bool { return w.digits >= firstLarge }

type form uint8

const (
	absent     form = iota
	asFormula       // with a variable
	asFraction      // or any other exact expression
	asInteger       // exact as a probability, but perhaps a rounded percentage
	asDecimal
)

func (w weight) isZero() bool { return w.sign == 0 && w.form > asFormula }

// numbers reads the cells of one file, and holds the values that are large.
type numbers struct {
	mark           byte             // the decimal mark, or 0 while it is unknown
	cells          iter.Seq[string] // where to look for it, if a cell needs it
	pointIsSuspect bool             // 1.250 may mean 1250
	cache          map[string]weight
	large          []value
	size           int // of those, in words
}

type value struct {
	number  *big.Rat // nil for a formula
	formula chain.Quotient
}

// maxWords bounds the memory for weights, since "1e-999" or "(a+b+c)^50" is
// far larger than its text.
const maxWords = 1 << 26

var errTooManyWords = job.Limit("the entries, multiplied out, pass the limit of %d MiB", maxWords>>17)

func newNumbers(decimal string) *numbers {
	return &numbers{mark: map[string]byte{"point": '.', "comma": ','}[decimal], cache: map[string]weight{}}
}

func (p *numbers) keep(v value, w weight) (weight, error) {
	if p.size += 16 * (v.formula.Num.Len() + v.formula.Den.Len()); v.number != nil {
		p.size += len(v.number.Num().Bits()) + len(v.number.Denom().Bits())
		w.sign = int8(v.number.Sign())
	}
	if p.size > maxWords {
		return w, errTooManyWords
	}
	w.digits, p.large = firstLarge+uint64(len(p.large)), append(p.large, v)
	return w, nil
}

func (p *numbers) keepFormula(formula chain.Quotient) (weight, error) {
	if x, ok := formula.Num.Constant(); ok && formula.IsWhole() {
		return p.keep(value{number: x}, weight{form: asFraction})
	}
	return p.keep(value{formula: formula}, weight{form: asFormula})
}

// rat returns a weight that is a number. The caller must not change it.
func (p *numbers) rat(w weight) *big.Rat {
	if w.isLarge() {
		return p.large[w.digits-firstLarge].number
	}
	digits := new(big.Int).SetUint64(w.digits)
	if w.sign < 0 {
		digits.Neg(digits)
	}
	power := powerOfTen(max(w.last, -w.last))
	if w.last < 0 {
		return new(big.Rat).SetFrac(digits, power)
	}
	return new(big.Rat).SetInt(digits.Mul(digits, power))
}

// float returns a weight roughly, and NaN if it is no number.
func (p *numbers) float(w weight) float64 {
	switch {
	case w.form <= asFormula:
		return math.NaN()
	case w.isLarge():
		x, _ := p.rat(w).Float64()
		return x
	}
	return float64(w.sign) * float64(w.digits) * math.Pow10(int(w.last))
}

func powerOfTen(exponent int16) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

// formula returns any weight, and 0 for one that is absent.
func (p *numbers) formula(w weight) chain.Quotient {
	if w.form == asFormula {
		return p.large[w.digits-firstLarge].formula
	}
	return chain.Whole(poly.Rat(p.rat(w)))
}

func (p *numbers) errNegative(w weight) error {
	x := p.rat(w)
	if x.Cmp(big.NewRat(-1, 1e6)) > 0 {
		return fmt.Errorf("the entry %s is negative; if that is only rounding, write 0", exact.Decimal(x, 2))
	}
	return fmt.Errorf("the entry %s is negative", exact.Format(x))
}

// scanShort reads what programs print, such as 12 and -2.5e-03, if its digits fit a word.
func scanShort(s string) (w weight, ok bool) {
	w = weight{form: asInteger, sign: 1}
	i, point, last := 0, -1, 0
	if s != "" && s[0] == '-' {
		w.sign, i = -1, 1
	}
	for ; i < len(s); i++ {
		if digit := s[i] - '0'; digit <= 9 && w.digits < 1e18 {
			w.digits, ok = 10*w.digits+uint64(digit), true
		} else if s[i] == '.' && point < 0 {
			point = i
		} else {
			break
		}
	}
	if point >= 0 {
		w.form, last = asDecimal, point+1-i
	}
	if i < len(s) {
		if s[i]|0x20 != 'e' || len(s) > i+5 {
			return w, false
		}
		exponent, err := strconv.Atoi(s[i+1:])
		w.form, last, ok = asDecimal, last+exponent, ok && err == nil
	}
	if w.last = int16(last); w.digits == 0 {
		w.sign = 0
	}
	return w, ok && max(last, -last) <= maxDigits
}

// plain rewrites typeset signs and digits as they are typed.
func plain(cell string) string {
	if !strings.ContainsFunc(cell, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return cell
	}
	if r, size := utf8.DecodeRuneInString(cell); size == len(cell) && ('¼' <= r && r <= '¾' || '⅐' <= r && r <= '⅞') {
		cell = norm.NFKC.String(cell) // only alone: 1½ must not become 11/2
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '−', '–', '—':
			return '-'
		case '⁄':
			return '/'
		case '’':
			return '\''
		}
		return r
	}, width.Fold.String(cell))
}

// isZeroSign reports whether a cell is the dot or dash that stands for 0 in print.
func isZeroSign(cell string) bool {
	switch cell {
	case ".", "·", "⋅", "-", "–", "—", "−":
		return true
	}
	return false
}

// A numeral is a decimal taken apart.
type numeral struct {
	sign, digits, exponent string // digits keeps its marks
	percent                bool
}

func cutSign(s string) (sign, rest string) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[:1], s[1:]
	}
	return "", s
}

func scanNumeral(s string) (n numeral, ok bool) {
	s, n.percent = strings.CutSuffix(s, "%")
	n.sign, n.digits = cutSign(strings.TrimSpace(s))
	// Fortran writes 1.0D-03, but 2d-1 is a polynomial.
	if e := strings.IndexAny(n.digits, "eED"); e >= 0 && (n.digits[e] != 'D' || strings.Contains(n.digits[:e], ".")) {
		n.digits, n.exponent = n.digits[:e], n.digits[e+1:]
		if _, size := cutSign(n.exponent); !tabular.IsDigits(size) {
			return n, false
		}
	}
	for i, c := range []byte(n.digits) {
		switch {
		case '0' <= c && c <= '9':
			ok = true
		case c == '.' || c == ',':
		case (c == ' ' || c == '\'') && ok && len(n.digits) > i+3 && tabular.IsDigits(n.digits[i+1:i+4]):
		default:
			return n, false
		}
	}
	return n, ok
}

// isNumber reports whether a cell is written as a number, in any convention.
func isNumber(cell string) bool {
	if _, ok := scanShort(cell); ok {
		return true
	}
	above, below, isFraction := strings.Cut(plain(cell), "/")
	_, ok := scanNumeral(above)
	if ok && isFraction {
		_, ok = scanNumeral(below)
	}
	return ok || isZeroSign(cell)
}

// isWord reports whether a cell is a label or a formula.
func isWord(cell string) bool { return cell != "" && !isNumber(cell) }

// decimalMark returns the mark that a numeral proves to be the decimal one. It
// returns 0 for an integer, and for 1,250 and 1.250, which are ambiguous.
func (n numeral) decimalMark() (mark byte, ambiguous bool) {
	at := strings.LastIndexAny(n.digits, ".,")
	if at < 0 {
		return 0, false
	}
	mark = n.digits[at]
	switch {
	case strings.IndexByte(n.digits, mark) < at:
		return '.' + ',' - mark, false // one that repeats groups thousands
	case 1 <= at && at <= 3 && len(n.digits) == at+4 && n.digits[0] != '0' && n.exponent == "" && !n.percent:
		return 0, true
	}
	return mark, false
}

// markFor settles an ambiguous numeral by the other numbers in the file.
func (p *numbers) markFor(n numeral) (byte, error) {
	if p.mark == 0 && p.cells != nil {
		seen := map[byte]bool{}
		for cell := range p.cells {
			if other, ok := scanNumeral(plain(cell)); ok {
				if mark, _ := other.decimalMark(); mark != 0 {
					seen[mark], p.mark = true, mark
				}
			}
		}
		if p.cells = nil; len(seen) > 1 {
			p.mark, p.pointIsSuspect = 0, true
		}
	}
	switch {
	case p.mark != 0:
		return p.mark, nil
	case strings.Contains(n.digits, ".") && !p.pointIsSuspect:
		return '.', nil
	}
	return 0, job.Advise("%s may have decimals or thousands: name the decimal mark with %v or %v", n.digits, use("Decimal", "point"), use("Decimal", "comma"))
}

var grouped = tabular.Regexp(`^[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+|( \d{3})+|('\d{3})+)$`)

func (p *numbers) decimal(n numeral) (w weight, err error) {
	mark, ambiguous := n.decimalMark()
	if ambiguous {
		if mark, err = p.markFor(n); err != nil {
			return w, err
		}
	}
	whole, decimals, hasMark := strings.Cut(n.digits, string(rune(mark)))
	if whole != "" && !tabular.IsDigits(whole) && grouped().MatchString(whole) {
		whole = strings.NewReplacer(",", "", ".", "", " ", "", "'", "").Replace(whole)
	}
	if !tabular.IsDigits(whole + decimals) {
		return w, fmt.Errorf("%s is not a number", tabular.Quote(n.digits))
	}
	power, _ := strconv.ParseInt(n.exponent, 10, 31) // saturates, and is then past the limit
	text, last, written := n.sign+whole+decimals, int(power)-len(decimals), asInteger
	if hasMark || n.exponent != "" || n.percent {
		written = asDecimal
	}
	if n.percent {
		last -= 2
	}
	if max(last, -last, len(text)) > maxDigits {
		return w, job.Limit("a number may have at most %d digits, counting those that its exponent adds", maxDigits)
	}
	text += "e" + strconv.Itoa(last)
	if short, ok := scanShort(text); ok {
		short.form = written
		return short, nil
	}
	x, err := poly.ParseNumber(text)
	if err != nil {
		return w, err
	}
	return p.keep(value{number: x}, weight{form: written, last: int16(last)})
}

// maxDigits leaves room for any float64 printed in full.
const maxDigits = 2000

var (
	notFinite = tabular.Regexp(`(?i)^[-+]?(nan|na|n/a|n\.a\.?|<na>|null|none|nil|missing|inf|infinity|∞|true|false|#.*)$`)
	date      = tabular.Regexp(`(?i)^(\d+-\d\d?-\d+( [\d:.]+)?|\d+/\d\d?/\d+|\d\d?\.\d\d?\.\d+|\d\d?[-. ]+` + month + `([- ]\d+)?|` + month + `[- ]\d+)$`)
)

const (
	month  = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`
	period = `ms|wk|mo|(sec|second|min|minute|hr|hour|day|week|month|yr|year)s?`
	digits = `[\d.,]+([eE][-+]?\d+)?`
)

// short is scanShort but for 1.250 and its like, which depend on the rest of the file.
func (p *numbers) short(cell string) (w weight, ok bool) {
	w, ok = scanShort(cell)
	return w, ok && (w.last != -3 || w.digits < 1000 || p.mark == '.')
}

// parse reads a cell. A blank one has no weight.
func (p *numbers) parse(ctx context.Context, cell string) (weight, error) {
	if w, ok := p.short(cell); ok {
		return w, nil
	}
	w, known := p.cache[cell]
	if known || cell == "" {
		return w, nil
	}
	w, err := p.evaluate(ctx, cell)
	if err == nil && len(p.cache) < 1<<14 {
		p.cache[cell] = w
	}
	return w, err
}

// notPolynomials are cells that the parser of polynomials would give a meaning that
// their writers do not. Each complaint follows the cell.
var notPolynomials = []struct {
	pattern   func() *regexp.Regexp
	complaint string
}{
	{date, "is a date, which is what a spreadsheet makes of a typed fraction: enter =1/2 rather than 1/2"},
	{notFinite, "is not a number; if there is no such transition, write 0"},
	{tabular.Regexp(`(?i)^` + digits + `( ?/ ?(s|h|d|y|` + period + `)| (s|h|d|y|` + period + `)\^?-1| (` + period + `|[km]?hz))$`), "may be a number with its unit: keep the number alone, or put a variable in brackets, as in 1/(s)"},
	{tabular.Regexp(`\pL [\d.]`), "is not a number; a product needs *"}, // about 0.5
	{tabular.Regexp(`^[-+]?` + digits + ` ?%? ?([(\[{](\PL|\d[eE][-+]?\d)*[)\]}]\**([eE][-+]?\d+)?$|\( ?\pL+ ?[=:]|±|\+/?-)`), "is a number with a remark, such as its error: keep the number alone; a product needs *"},
	{tabular.Regexp(`^\([\d.,]+%?\)$`), "is in brackets, which may mark it as negative or doubtful: remove them"},
	{tabular.Regexp(`^(\d*\.\d+|[2-9]|\d\d+)%?-[\d.]+%?$|^[\d.,]+ ?[x×] ?10`), "may be a range, or a power of ten: give one number, such as 2e-3"},
	{tabular.Regexp(`(^|\*)([kK](on|off|[fbr])?|r)([-+]\d+|\([-+]\d+\))($|[*\pL])|\pL_[-+]|^[kKv]\w*-\d+$`), "may be the name of a rate constant: rename it, as in k_r1, or put spaces around the sign"},
}

func (p *numbers) evaluate(ctx context.Context, cell string) (weight, error) {
	if isZeroSign(cell) {
		return weight{form: asFraction}, nil
	}
	text := plain(cell)
	if n, ok := scanNumeral(text); ok {
		return p.decimal(n)
	}
	if above, below, _ := strings.Cut(text, "/"); tabular.IsDigits(above) && tabular.IsDigits(below) {
		x, err := poly.ParseNumber(text)
		if err != nil {
			return weight{}, err
		}
		return p.keep(value{number: x}, weight{form: asFraction})
	}
	for _, not := range notPolynomials {
		if not.pattern().MatchString(text) {
			return weight{}, fmt.Errorf("%s %s", tabular.Quote(cell), not.complaint)
		}
	}
	formula, err := parseFormula(ctx, text)
	if err != nil {
		return weight{}, fmt.Errorf("%s is not a number or a formula: %w", tabular.Quote(cell), err)
	}
	return p.keepFormula(formula)
}

func parseFormula(ctx context.Context, text string) (chain.Quotient, error) {
	p, err := poly.Parse(ctx, text)
	if err == nil || errors.Is(err, ErrTooLarge) {
		return chain.Whole(p), err
	}
	e, err := poly.ParseExpr(text)
	if err != nil {
		return chain.Quotient{}, err
	}
	num, den, err := e.Fraction(ctx, nil)
	if err != nil {
		return chain.Quotient{}, err
	}
	return chain.NewQuotient(ctx, num, den)
}
