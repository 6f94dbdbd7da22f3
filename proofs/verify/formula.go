package verify

// This file reads the polynomials of a family, which are written multiplied out.

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A term is a whole multiple of a product of variables.
type term struct {
	factor
	coefficient *big.Int
}

// A formula is a short polynomial, as a list of its terms.
type formula []term

func (f formula) degree() (d int) {
	for _, t := range f {
		d = max(d, len(t.factor))
	}
	return d
}

// key is the same for two formulas just when they are equal.
func (f formula) key() string {
	var key []byte
	for _, t := range f {
		key = fmt.Append(key, t.factor, t.coefficient)
	}
	return string(key)
}

// bits bounds the length of f's coefficients; that of a product is at most the sum.
func (f formula) bits() int {
	total := new(big.Int)
	for _, t := range f {
		total.Add(total, new(big.Int).Abs(t.coefficient))
	}
	return total.BitLen()
}

// at evaluates f where the first variables are values/over, and multiplies by over^degree.
func (f formula) at(values []*big.Int, over *big.Int, degree int) *big.Int {
	total, product := new(big.Int), new(big.Int)
	for _, t := range f {
		product.Exp(over, big.NewInt(int64(degree-len(t.factor))), nil)
		for _, v := range t.factor {
			product.Mul(product, values[v])
		}
		total.Add(total, product.Mul(product, t.coefficient))
	}
	return total
}

// primitive divides f by the positive number that leaves its coefficients coprime.
func (f formula) primitive() (scaled formula) {
	gcd := new(big.Int)
	for _, t := range f {
		gcd.GCD(nil, nil, gcd, t.coefficient)
	}
	for _, t := range f {
		scaled = append(scaled, term{t.factor, new(big.Int).Quo(t.coefficient, gcd)})
	}
	return scaled
}

const namePattern = `\pL[\pL\pM\d_]*`

var nameSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + namePattern + `$`) })

// factorSyntax matches a decimal, or a name with any exponent, and then any divisor.
var factorSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:(\d+\.?\d*|\.\d+)|(` + namePattern + `)(?:\s*\^\s*(\d{1,3}))?)\s*(?:/\s*(0*[1-9]\d*)\s*)?$`)
})

// readTerm reads a product such as 3/2*a^2*b.
func (c *checker) readTerm(text string, digits int) (product factor, coefficient *big.Rat, err error) {
	if len(text) > maxDigits {
		return nil, nil, fmt.Errorf("%w: a term has over %d characters", ErrTooLarge, maxDigits)
	}
	coefficient = big.NewRat(1, 1)
	for part := range strings.SplitSeq(text, "*") {
		m := factorSyntax().FindStringSubmatch(part)
		if m == nil {
			return nil, nil, fmt.Errorf(`cannot read %.40q: write a polynomial multiplied out, such as "1 - 3/2*a^2*b"`, strings.TrimSpace(text))
		}
		x, _ := new(big.Rat).SetString(cmp.Or(m[1], "1"))
		over, _ := new(big.Rat).SetString(cmp.Or(m[4], "1"))
		coefficient.Mul(coefficient, x.Quo(x, over))
		if m[2] != "" {
			v := slices.Index(c.parameters, m[2])
			if v < 0 {
				return nil, nil, fmt.Errorf(`%.40q has no value in "point"`, m[2])
			}
			exponent, _ := strconv.Atoi(cmp.Or(m[3], "1"))
			product = append(product, slices.Repeat(factor{v}, exponent)...)
		}
	}
	if len(product) > maxDegree || coefficient.Num().BitLen() > 4*digits {
		return nil, nil, fmt.Errorf("%w: a term has a degree over %d, or a coefficient of over %d digits", ErrTooLarge, maxDegree, digits)
	}
	slices.Sort(product)
	return product, coefficient, nil
}

// readFormulas reads sums of terms, whose numbers have at most so many digits, and
// multiplies them all by scale to make them whole. Equal polynomials get equal
// formulas, and 0 gets nil.
func (c *checker) readFormulas(texts []string, digits int, place func(int) string) (formulas []formula, scale *big.Int, err error) {
	type summand struct {
		factor
		coefficient *big.Rat
	}
	sums, scale := make([]map[string]summand, len(texts)), big.NewInt(1)
	for n, text := range texts {
		sums[n] = map[string]summand{}
		if text = strings.TrimSpace(text); strings.HasPrefix(text, "-") {
			text = "0" + text
		}
		for signed := range strings.SplitSeq(strings.ReplaceAll(text, "-", "+-"), "+") {
			unsigned, negative := strings.CutPrefix(signed, "-")
			product, x, err := c.readTerm(unsigned, digits)
			if err := cmp.Or(err, c.spend(400)); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", place(n), err)
			}
			if !widen(scale, x, digits) {
				return nil, nil, fmt.Errorf("%s: %w: the common denominator has over %d digits", place(n), ErrTooLarge, digits)
			}
			if negative {
				x.Neg(x)
			}
			key := fmt.Sprint(product)
			sums[n][key] = summand{product, x.Add(x, cmp.Or(sums[n][key].coefficient, new(big.Rat)))}
		}
	}
	formulas = make([]formula, len(texts))
	for n, sum := range sums {
		for _, key := range slices.Sorted(maps.Keys(sum)) {
			if s := sum[key]; s.coefficient.Sign() != 0 {
				formulas[n] = append(formulas[n], term{s.factor, whole(s.coefficient, scale)})
			}
		}
	}
	return formulas, scale, nil
}

// widen makes common a multiple of x's denominator, and says whether it stays within so many digits.
func widen(common *big.Int, x *big.Rat, digits int) bool {
	gcd := new(big.Int).GCD(nil, nil, common, x.Denom())
	return common.Mul(common, gcd.Quo(x.Denom(), gcd)).BitLen() <= 4*digits
}

// whole multiplies x by a multiple of its denominator.
func whole(x *big.Rat, common *big.Int) *big.Int {
	n := new(big.Int).Quo(common, x.Denom())
	return n.Mul(n, x.Num())
}
