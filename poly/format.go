package poly

import (
	"io"
	"math/big"
	"strconv"
	"strings"
)

// String writes p as 3/2*x^2*y - y + 1, which [Parse] reads back. So do SymPy,
// Singular and PARI, if the names are ordinary.
func (p Poly) String() string {
	var text strings.Builder
	_, _ = p.WriteTo(&text) // a Builder does not fail
	return text.String()
}

// WriteTo writes the text of [Poly.String] without holding all of it.
func (p Poly) WriteTo(w io.Writer) (int64, error) {
	const block = 32 << 10
	a := p.packed()
	var text []byte
	if a.len() == 0 {
		text = append(text, '0')
	}
	out := printer{packed: a, names: make([]string, len(a.vars))}
	for v, name := range a.vars {
		out.names[v] = spell(name)
	}
	var written int64
	for i := 0; i < a.len() || len(text) > 0; text = text[:0] {
		for ; i < a.len() && len(text) < block; i++ {
			text = out.appendTerm(text, i)
		}
		n, err := w.Write(text)
		if written += int64(n); err != nil {
			return written, err
		}
	}
	return written, nil
}

type printer struct {
	*packed
	names        []string
	x            view
	gcd, q, rest big.Int
}

// appendMagnitude writes the size of a coefficient, in lowest terms.
func (p *printer) appendMagnitude(text []byte, c int64) []byte {
	den := p.denominator()
	if isInline(c) && den.IsUint64() {
		g := uint64(1)
		if p.den != nil {
			g = gcd64(magnitude(c), den.Uint64())
		}
		if text = strconv.AppendUint(text, magnitude(c)/g, 10); g != den.Uint64() {
			text = strconv.AppendUint(append(text, '/'), den.Uint64()/g, 10)
		}
		return text
	}
	num := p.x.of(&p.coefs, max(c, -c))
	if p.den == nil {
		return num.Append(text, 10)
	}
	over := func(x *big.Int) {
		if p.q.QuoRem(x, &p.gcd, &p.rest); p.q.IsUint64() {
			text = strconv.AppendUint(text, p.q.Uint64(), 10)
		} else {
			text = p.q.Append(text, 10)
		}
	}
	p.gcd.GCD(nil, nil, num, den)
	if over(num); p.gcd.Cmp(den) != 0 {
		text = append(text, '/')
		over(den)
	}
	return text
}

func (p *printer) appendTerm(text []byte, i int) []byte {
	c, m := p.coefs.entries[i], p.monomial(i)
	switch {
	case i > 0 && c < 0:
		text = append(text, " - "...)
	case i > 0:
		text = append(text, " + "...)
	case c < 0:
		text = append(text, '-')
	}
	start := len(text)
	text = p.appendMagnitude(text, c)
	if string(text[start:]) == "1" && meets(m, m) {
		text = text[:start]
	}
	for v, e := range p.powers(m) {
		if len(text) > start {
			text = append(text, '*')
		}
		if text = append(text, p.names[v]...); e > 1 {
			text = strconv.AppendInt(append(text, '^'), int64(e), 10)
		}
	}
	return text
}
