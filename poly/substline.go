package poly

// Horner's rule in one variable, with nothing allocated along the way.
//
// Each coefficient is a row of signed 32-bit digits, held in whole words. A product
// by a short polynomial is then a few flat loops, and carries wait until a word
// could overflow.

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/polycheck/polycheck/internal/modp"
)

const (
	lineDigitBits = 32
	lineSpareBits = 29
	// maxLineProducts is about where splitting in halves catches up.
	maxLineProducts = 1 << 19
)

// substLine puts q for the one variable in a range of p's numerators, and divides
// by q to the power low. It returns nil unless q is a short sum in one variable,
// and the work is little.
func substLine(work *meter, p *packed, from, to, low int, q *packed) (*packed, error) {
	if len(q.vars) != 1 || q.len() < 2 || q.den != nil || q.coefs.bitLen() > lineSpareBits {
		return nil, nil
	}
	var norm float64
	for _, c := range q.coefs.entries {
		norm += math.Abs(float64(c))
	}
	f, g, growth := p.field(0), q.field(0), math.Log2(norm)
	n, degree, size := f.get(p.monomial(from))-low, g.get(q.exps), 0
	if n > 4*(to-from) || degree > 4*q.len() || growth > lineSpareBits-1 {
		return nil, nil
	}
	var room [1]big.Word
	for _, c := range p.coefs.entries[from:to] {
		words := p.coefs.magnitude(c, &room)
		size = max(size, 64*(len(words)-1)+bits.Len(uint(words[len(words)-1])))
	}
	width := (size+int(float64(n)*growth)+3)/lineDigitBits + 1
	products := float64(n) * float64(n) * float64(degree*q.len()) * float64(width) / 4
	if products > maxLineProducts {
		return nil, nil
	}
	w := newWorkspace()
	defer w.release()
	length := (n*degree + 1) * width
	w.dense = zeroed(w.dense, 2*length)
	// The highest power comes first.
	total, next, used := w.dense[:width], w.dense[length:], 0.0
	for e := n; ; e-- {
		if from < to && f.get(p.monomial(from)) == low+e {
			c, last := p.coefs.entries[from], total[len(total)-width:]
			words := p.coefs.magnitude(c, &room)
			for k := range min(width, 2*len(words)) {
				last[k] += int64(uint32(words[k/2]>>(k%2*lineDigitBits))) * (c>>63 | 1)
			}
			from++
		}
		if used += growth; e == 0 || used > lineSpareBits {
			carryDigits(total, width)
			used = growth
		}
		if e == 0 {
			break
		}
		next = next[:len(total)+degree*width]
		at := func(k int) int { return (degree - g.get(q.exps[k:])) * width }
		total = total[:len(next)] // by zeros
		combine(next[:at(1)], total, total, q.coefs.entries[0], 0)
		combine(next[at(1):], total[at(1):], total, q.coefs.entries[0], q.coefs.entries[1])
		for k := 2; k < q.len(); k++ {
			combine(next[at(k):], next[at(k):], total, 1, q.coefs.entries[k])
		}
		total, next = next, total
	}
	out := newPacked(newLayout(q.vars, n*degree), n*degree+1)
	if width > 2 {
		out.coefs.limbs = reserve(out.coefs.limbs, (n*degree+1)*(width/2+2))
	}
	for e := n * degree; e >= 0; e, total = e-1, total[width:] {
		if out.coefs.pushDigits(total[:width]); out.coefs.entries[out.len()-1] == 0 {
			out.coefs.pop()
		} else {
			out.exps = append(out.exps, uint64(e)<<(64-out.width))
		}
	}
	return out.canonical(), work.spend(1 + int(products/stepNanos))
}

// combine sets z to a·x + b·y.
//
//go:noinline
func combine(z, x, y []int64, a, b int64) {
	x, y = x[:len(z)], y[:len(z)]
	i := 0
	for ; a == 1 && i+4 <= len(z); i += 4 {
		z, x, y := (*[4]int64)(z[i:i+4]), (*[4]int64)(x[i:i+4]), (*[4]int64)(y[i:i+4])
		z[0], z[1], z[2], z[3] = x[0]+b*y[0], x[1]+b*y[1], x[2]+b*y[2], x[3]+b*y[3]
	}
	for ; i < len(z); i++ {
		z[i] = a*x[i] + b*y[i]
	}
}

// carryDigits leaves each row in two's complement, with the sign in its last digit.
func carryDigits(rows []int64, width int) {
	for ; len(rows) > 0; rows = rows[width:] {
		var carry int64
		for k, d := range rows[:width-1] {
			rows[k], carry = int64(uint32(d+carry)), (d+carry)>>lineDigitBits
		}
		rows[width-1] += carry
	}
}

// pushDigits appends the number in a row that carryDigits has left.
func (s *integers) pushDigits(row []int64) {
	last := len(row) - 1
	if last < 2 {
		s.pushInt64(row[0] + row[last]<<lineDigitBits*int64(last))
		return
	}
	z := s.open(last/2 + 1)
	z[last/2] = big.Word(row[last])
	for k := range len(row) / 2 {
		z[k] = big.Word(row[2*k] + row[2*k+1]<<lineDigitBits)
	}
	s.close(modp.Magnitude(z))
}
