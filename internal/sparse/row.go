package sparse

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// A Row is a sparse row of integers. They lie side by side, each in the same
// number of words of two's complement, so a large matrix costs the collector
// nothing and a pass over it stays in step with memory. The zero Row is empty.
type Row struct {
	Cols  []int32
	width int
	words []uint64 // entry k is words[k·width:][:width], lowest first
}

// Grow makes room for n more entries of so many words each.
func (r *Row) Grow(n, width int) {
	r.widen(width)
	r.Cols, r.words = slices.Grow(r.Cols, n), slices.Grow(r.words, n*r.width)
}

// Append adds an entry of one word.
func (r *Row) Append(col int, value int64) {
	if r.width != 1 {
		r.appendSigned(col, []uint64{uint64(value)})
		return
	}
	r.Cols, r.words = append(r.Cols, int32(col)), append(r.words, uint64(value))
}

// AppendWords adds the natural number with these words, lowest first.
func (r *Row) AppendWords(col int, words ...uint64) {
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || int64(words[len(words)-1]) < 0 {
		r.widen(len(words) + 1)
	}
	r.put(col, words, 0)
}

// AppendInt adds an entry of any length.
func (r *Row) AppendInt(col int, value *big.Int) {
	if value.IsInt64() && value.Int64() != math.MinInt64 { // which could not be negated
		r.Append(col, value.Int64())
		return
	}
	r.widen(value.BitLen()/64 + 1)
	r.put(col, nil, 0)
	words := r.Words(len(r.Cols) - 1)
	for t, w := range value.Bits() {
		words[t*bits.UintSize/64] |= uint64(w) << (t * bits.UintSize % 64)
	}
	if value.Sign() < 0 {
		negate(words)
	}
}

// AppendFrom adds entry k of another row.
func (r *Row) AppendFrom(col int, other *Row, k int) {
	if r.width != 1 || other.width != 1 {
		r.appendSigned(col, other.Words(k))
		return
	}
	r.Cols, r.words = append(r.Cols, int32(col)), append(r.words, other.words[k])
}

func (r *Row) appendSigned(col int, words []uint64) { r.put(col, words, signOf(words)) }

func (r *Row) put(col int, words []uint64, fill uint64) {
	r.widen(len(words))
	r.Cols, r.words = append(r.Cols, int32(col)), append(r.words, words...)
	for range r.width - len(words) {
		r.words = append(r.words, fill)
	}
}

func (r *Row) widen(width int) {
	if width > r.width {
		r.rewrite(width)
	}
}

func (r *Row) rewrite(width int) {
	if r.width > 4 { // entries that keep getting longer must not cost a copy each
		width = max(width, r.width+r.width/8)
	}
	old := *r
	*r = Row{old.Cols[:0], width, make([]uint64, 0, cap(old.Cols)*width)}
	for k, col := range old.Cols {
		r.AppendFrom(int(col), &old, k)
	}
}

// Words returns entry k in two's complement, lowest word first.
func (r *Row) Words(k int) []uint64 { return r.words[k*r.width:][:r.width] }

// signOf returns the word that continues a number: all ones if it is negative.
func signOf(words []uint64) uint64 { return uint64(int64(words[len(words)-1]) >> 63) }

func negate(words []uint64) {
	var borrow uint64
	for t, w := range words {
		words[t], borrow = bits.Sub64(0, w, borrow)
	}
}

// AddWords adds x to z, in two's complement.
func AddWords(z, x []uint64) {
	var w, carry uint64
	for t := range z {
		if w = uint64(int64(w) >> 63); t < len(x) {
			w = x[t]
		}
		z[t], carry = bits.Add64(z[t], w, carry)
	}
}

// Sign returns the sign of entry k.
func (r *Row) Sign(k int) int {
	words := r.Words(k)
	if signOf(words) != 0 {
		return -1
	}
	for _, w := range words {
		if w != 0 {
			return 1
		}
	}
	return 0
}

// Int sets z to entry k, and returns z.
func (r *Row) Int(k int, z *big.Int) *big.Int { return SetWords(z, r.Words(k)) }

// SetWords sets z to a number in two's complement, lowest word first.
func SetWords(z *big.Int, words []uint64) *big.Int {
	if len(words) == 1 {
		return z.SetInt64(int64(words[0]))
	}
	sign := signOf(words)
	magnitude := slices.Grow(z.Bits()[:0], len(words)*64/bits.UintSize)
	for _, w := range words {
		for shift := 0; shift < 64; shift += bits.UintSize {
			magnitude = append(magnitude, big.Word((w^sign)>>shift))
		}
	}
	if z.SetBits(magnitude); sign != 0 {
		z.Not(z)
	}
	return z
}

// BitLen returns the length of entry k, which is not negative.
func (r *Row) BitLen(k int) int {
	top := (k+1)*r.width - 1
	for top > k*r.width && r.words[top] == 0 {
		top--
	}
	return 64*(top-k*r.width) + bits.Len64(r.words[top])
}

// Float returns entry k over 2^shift, to 51 bits unless it underflows.
func (r *Row) Float(k, shift int) float64 {
	words := r.Words(k)
	sign, top := signOf(words), len(words)-1
	for top > 0 && words[top] == sign {
		top--
	}
	x := float64(words[top] ^ sign)
	if top > 0 {
		x += float64(words[top-1]^sign) * 0x1p-64
	} else {
		x += float64(sign & 1)
	}
	if sign != 0 {
		x = -x
	}
	if exp := 64*top - shift; -1000 < exp && exp < 1000 { // spares Ldexp its special cases
		return x * math.Float64frombits(uint64(1023+exp)<<52)
	}
	return math.Ldexp(x, 64*top-shift)
}

// Sum returns the sum of the entries.
func (r *Row) Sum() *big.Int { return r.sum(false) }

// Norm returns the sum of their magnitudes.
func (r *Row) Norm() *big.Int { return r.sum(true) }

func (r *Row) sum(magnitudes bool) *big.Int {
	if r.width == 1 {
		var lo, hi, carry uint64
		for _, w := range r.words {
			if magnitudes && int64(w) < 0 {
				w = -w
			} else {
				hi -= w >> 63
			}
			lo, carry = bits.Add64(lo, w, 0)
			hi += carry
		}
		return SetWords(new(big.Int), []uint64{lo, hi})
	}
	total := make([]uint64, r.width+1)
	for k := range r.Cols {
		words := r.Words(k)
		sign, flip := signOf(words), uint64(0)
		if magnitudes {
			flip = sign
		}
		carry := flip & 1
		for t, w := range words {
			total[t], carry = bits.Add64(total[t], w^flip, carry)
		}
		total[r.width] += sign ^ flip + carry
	}
	return SetWords(new(big.Int), total)
}

// Negate changes the sign of every entry, in place. None may be the least number of
// its width, as none is that came from a natural number or a big.Int.
func (r *Row) Negate() {
	for k := range r.Cols {
		negate(r.Words(k))
	}
}

// Find returns the place of a column in a row that is in order.
func (r *Row) Find(col int) (k int, ok bool) { return slices.BinarySearch(r.Cols, int32(col)) }

// Merged returns the row in order, with one entry to a column and no zeros. That is
// the row itself if it is so already.
func (r *Row) Merged() Row {
	k := 0
	for k < len(r.Cols) && (k == 0 || r.Cols[k-1] < r.Cols[k]) && r.Sign(k) != 0 {
		k++
	}
	if k == len(r.Cols) {
		return *r
	}
	order := make([]int, len(r.Cols))
	for k := range order {
		order[k] = k
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(r.Cols[a], r.Cols[b]) })
	var merged Row
	merged.Grow(len(order), r.width)
	var sum, t big.Int
	for len(order) > 0 {
		col := r.Cols[order[0]]
		for sum.SetInt64(0); len(order) > 0 && r.Cols[order[0]] == col; order = order[1:] {
			sum.Add(&sum, r.Int(order[0], &t))
		}
		if sum.Sign() != 0 {
			merged.AppendInt(int(col), &sum)
		}
	}
	return merged
}

// Lowest returns the fractions r/den, for den > 0, over their least denominator.
func (r *Row) Lowest(den *big.Int) (Row, *big.Int) {
	var t big.Int
	common := new(big.Int).Set(den)
	if r.width > 2 {
		// Among 1/1, 1/2, 1/3, … the divisor shrinks slowly, and each step is a long
		// division. A mixture of the entries has little in common with den by chance.
		var mixture, weight big.Int
		for k := range r.Cols {
			mixture.Add(&mixture, weight.Mul(r.Int(k, &t), weight.SetUint64(uint64(k+1)*0x9e3779b97f4a7c15)))
		}
		common.GCD(nil, nil, common, &mixture)
	}
	for k := 0; k < len(r.Cols) && common.BitLen() > 1; k++ {
		if r.Int(k, &t); common.IsUint64() && t.IsUint64() {
			a, b := t.Uint64(), common.Uint64()
			for b != 0 {
				a, b = b, a%b
			}
			common.SetUint64(a)
		} else {
			common.GCD(nil, nil, common, &t)
		}
	}
	if common.BitLen() == 1 {
		return *r, den
	}
	var lowest Row
	lowest.Grow(len(r.Cols), 1)
	for k, col := range r.Cols {
		lowest.AppendInt(int(col), t.Quo(r.Int(k, &t), common))
	}
	return lowest, common.Quo(den, common)
}
