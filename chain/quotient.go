package chain

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/polycheck/polycheck/poly"
)

// A Quotient is a ratio of polynomials with whole coefficients, in lowest
// terms. The first of Den's terms of least degree is positive. An infinite time
// is 1/0.
type Quotient struct {
	Num, Den poly.Poly
	factors  []poly.Poly // of Den, if two or more are known; they need not be prime
	writer   *sharedText
	// top and bottom are Num and Den after [Factor].
	top, bottom *poly.Factorization
}

// String writes q as b/(a + b), with only the brackets that it needs.
func (q Quotient) String() string {
	if q.top == nil && q.IsWhole() {
		return q.Num.String()
	}
	num, den := q.Num.String(), q.denominator(q.writer.write, "*")
	bracketNum, bracketDen := q.Num.Len() > 1, strings.ContainsAny(den, " *")
	if q.top != nil {
		num, bracketNum = q.top.String(), isSum(q.top)
	}
	if q.bottom != nil {
		den, bracketDen = q.bottom.String(), isSum(q.bottom) || !isOneFactor(q.bottom)
	}
	if den == "1" {
		return num
	}
	if bracketNum {
		num = "(" + num + ")"
	}
	if bracketDen {
		den = "(" + den + ")"
	}
	return num + "/" + den
}

// LaTeX writes q for math mode.
func (q Quotient) LaTeX() string {
	num, den := q.Num.LaTeX(), q.denominator(poly.Poly.LaTeX, "")
	if q.top != nil {
		num = q.top.Expr().LaTeX()
	}
	if q.bottom != nil {
		den = q.bottom.Expr().LaTeX()
	}
	if den == "1" {
		return num
	}
	return `\frac{` + num + "}{" + den + "}"
}

func (q Quotient) denominator(write func(poly.Poly) string, times string) string {
	if q.factors == nil {
		return write(q.Den)
	}
	texts := make([]string, len(q.factors))
	for k, f := range q.factors {
		texts[k] = "(" + write(f) + ")"
	}
	return strings.Join(texts, times)
}

// A sharedText remembers how one polynomial is written, as a long denominator may be
// for every state.
type sharedText struct {
	poly.Poly
	text func() string
}

func (s *sharedText) write(p poly.Poly) string {
	if s != nil && s.Equal(p) {
		return s.text()
	}
	return p.String()
}

// quotients divides each of nums by den.
func (r *ring) quotients(nums []poly.Poly, den poly.Poly) []Quotient {
	if den.IsZero() {
		r.err = cmp.Or(r.err, errNeverPositive)
	}
	qs, negative := make([]Quotient, len(nums)), looksNegative(den)
	if negative {
		den = den.Neg()
	}
	shared := &sharedText{den, sync.OnceValue(den.String)}
	for k, num := range nums {
		if negative {
			num = num.Neg()
		}
		q := Quotient{writer: shared}
		if q.Num, q.Den = r.lowest(num, den); !q.Den.Equal(den) && looksNegative(q.Den) {
			q.Num, q.Den = q.Num.Neg(), q.Den.Neg()
		}
		qs[k] = q
	}
	return qs
}

// looksNegative goes by the lowest degree, which prefers 2 − a to a − 2.
func looksNegative(p poly.Poly) bool {
	content, _ := p.Lightest(func(string) int { return 1 }).Primitive()
	return content.Sign() < 0
}

// Denominators are split only in a law that is short enough to be read.
const (
	splitStates = 50
	splitTerms  = 500
)

// splitDenominators finds the factors that one denominator shares with another.
// That is enough to show a product form, without factoring anything.
func (r *ring) splitDenominators(qs []Quotient) {
	if len(qs) > splitStates || slices.ContainsFunc(qs, func(q Quotient) bool { return q.Den.Len() > splitTerms }) {
		return
	}
	var distinct []poly.Poly
	places := make([]int, len(qs))
	for i, q := range qs {
		if places[i] = slices.IndexFunc(distinct, q.Den.Equal); places[i] < 0 {
			places[i], distinct = len(distinct), append(distinct, q.Den)
		}
	}
	factors := make([][]poly.Poly, len(distinct))
	for k, den := range distinct {
		factors[k] = r.split(den, distinct)
	}
	for i, k := range places {
		qs[i].factors = factors[k]
	}
}

// split returns the factors that the others show in den, or nil if they show none.
func (r *ring) split(den poly.Poly, others []poly.Poly) []poly.Poly {
	factors := []poly.Poly{den}
	_, primitive := den.Primitive()
	for _, other := range others {
		if _, p := other.Primitive(); p.Equal(primitive) {
			continue
		}
		for k := 0; k < len(factors) && r.err == nil; k++ {
			var g poly.Poly
			if g, r.err = poly.GCD(r.ctx, factors[k], other); g.Len() < 2 || g.Degree() == factors[k].Degree() {
				continue
			}
			if looksNegative(g) {
				g = g.Neg()
			}
			if rest := r.div(factors[k], g); rest.Len() > 1 {
				factors = slices.Replace(factors, k, k+1, g, rest)
			}
		}
	}
	if len(factors) == 1 || !poly.Product(factors...).Equal(den) {
		return nil
	}
	slices.SortStableFunc(factors, func(a, b poly.Poly) int { return b.Len() - a.Len() })
	return factors
}
